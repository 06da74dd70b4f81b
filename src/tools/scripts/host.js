// What stands between a script tool and the agent. Values cross as JSON.

/** @typedef {new () => {metadata(): object, execute(params: object, ctx: object): unknown}} ToolClass */
/** @typedef {(kind: string, words: string) => string} Ask */

// A file may log while it loads, before there is a call to take the line.
Object.assign(globalThis, { console: Object.fromEntries(["debug", "info", "log", "warn", "error"].map((level) => [level, () => {}])) });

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
  /** Refusals that the script has not looked at. @type {Set<unknown>} */
  const unseen = new Set();
  /** @type {(lines: unknown[]) => PromiseLike<any>} */
  const run = (lines) => {
    try {
      return Promise.resolve(JSON.parse(ask("commands", JSON.stringify(lines.map(String)))));
    } catch (refusal) {
      unseen.add(refusal);
      const refused = Promise.reject(refusal);
      const then = refused.then.bind(refused);
      // `await` calls `then` only on what is not a plain promise.
      return Object.assign(refused, { constructor: undefined, then: (/** @type {[]} */ ...handlers) => (unseen.delete(refusal), then(...handlers)) });
    }
  };
  const ctx = {
    player: { name },
    logger,
    getElapsedMs: () => Date.now() - began,
    /** @param {{type?: string, data?: {message?: string}}} event */
    sendEvent: (event) => void ask("event", String(event?.data?.message ?? event?.type)),
    /** @param {string} line */
    runCommand: (line) => run([line]),
    /** @param {string[]} lines */
    runCommands: (lines) => run(lines),
  };
  try {
    const result = await new Tool().execute(JSON.parse(params), ctx);
    for (const refusal of unseen) throw refusal;
    return JSON.stringify(result ?? null);
  } catch (thrown) {
    throw thrown instanceof Error ? thrown : new Error(typeof thrown === "string" ? thrown : JSON.stringify(thrown));
  }
}
