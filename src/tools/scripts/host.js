// What stands between a script tool and the agent. Values cross as JSON.

/** @typedef {new () => {metadata(): object, execute(params: object, ctx: object): unknown}} ToolClass */
/** @typedef {(kind: string, words: string) => string} Ask */

/** @param {ToolClass} Tool */
export function describe(Tool) {
  const tool = typeof Tool === "function" ? new Tool() : undefined;
  if (typeof tool?.metadata !== "function" || typeof tool.execute !== "function") {
    throw new TypeError("export default class { metadata() {…} async execute(params, ctx) {…} }");
  }
  return JSON.stringify(tool.metadata() ?? null);
}

/**
 * @param {ToolClass} Tool
 * @param {string} params
 * @param {string} name Of the player who asked.
 * @param {Ask} ask
 */
export async function execute(Tool, params, name, ask) {
  const began = Date.now();
  /** @type {(level: string) => (...parts: unknown[]) => void} */
  const log = (level) => (...parts) => void ask(level, parts.map((it) => (typeof it === "string" ? it : JSON.stringify(it))).join(" "));
  const logger = { debug: log("debug"), info: log("info"), warn: log("warn"), error: log("error") };
  Object.assign(globalThis, { console: { ...logger, log: logger.info } });
  const ctx = {
    player: { name },
    logger,
    getElapsedMs: () => Date.now() - began,
    /** @param {{type?: string, data?: {message?: string}}} event */
    sendEvent: (event) => void ask("event", String(event?.data?.message ?? event?.type)),
    /** @param {string} line */
    runCommand: async (line) => JSON.parse(ask("command", String(line))),
  };
  return JSON.stringify((await new Tool().execute(JSON.parse(params), ctx)) ?? null);
}
