// What the core asks for.

const { Failure, reasonOf } = require("./failure.js");
const { readArguments } = require("./schema.js");

/** @import { Call, Result } from "./types.js" */

const MAX_RESULT = 4000;

class Requests {
  /** @type {Map<unknown, AbortController>} By request id. */
  #running = new Map();

  /**
   * @param {import("./link.js").Link} link
   * @param {import("./crew.js").Crew} crew
   * @param {import("./toolbox.js").Toolbox} toolbox
   */
  constructor(link, crew, toolbox) {
    this.link = link;
    this.crew = crew;
    this.toolbox = toolbox;
  }

  /** @param {{id?: unknown, method: string, params?: any}} message */
  async handle({ id, method, params }) {
    params ??= {};
    if (method === "cancel") return this.#cancel(params.id);
    if (method === "halt") return this.crew.find(params.bot_id)?.body?.halt();
    if (id === undefined) return;

    const stop = new AbortController();
    this.#running.set(id, stop);
    // The next connection counts its ids from the start, and must not get this one's answers.
    const isAwaited = () => this.#running.get(id) === stop;
    /** @type {Call} */
    const call = { signal: stop.signal, report: (progress) => this.link.notify("progress", { id, ...progress }) };
    const answer = await this.#answer(method, params, call);
    if (!isAwaited()) return;
    this.#running.delete(id);
    this.link.send({ id, ...answer });
  }

  /** Without the core, nobody could stop an action. */
  abandon() {
    for (const id of this.#running.keys()) this.#cancel(id);
    this.#running.clear();
  }

  /** @param {unknown} id */
  #cancel(id) {
    this.#running.get(id)?.abort(new Failure("CANCELLED", "Stopped."));
  }

  /**
   * @param {string} method
   * @param {any} params
   * @param {Call} call
   */
  async #answer(method, params, call) {
    switch (method) {
      case "tool_call":
        return { result: await this.#call(params, call) };
      case "tool_call_batch": {
        if (!Array.isArray(params.calls)) return { error: { code: -32602, message: "calls must be a list" } };
        const result = [];
        for (const each of params.calls) {
          result.push(await this.#call({ bot_id: params.bot_id, ...each }, call));
          if (!result.at(-1)?.success) break;
        }
        return { result };
      }
      case "bot_control":
        return this.#control(params);
      default:
        return { error: { code: -32601, message: `unknown method ${method}` } };
    }
  }

  /**
   * @param {{tool_name?: string, parameters?: unknown, bot_id?: string}} params
   * @param {Call} call
   * @returns {Promise<Result>}
   */
  async #call({ tool_name, parameters, bot_id }, call) {
    const companion = bot_id ? this.crew.find(bot_id) : this.crew.first;
    const tool = this.toolbox.find(String(tool_name));
    try {
      if (!tool) throw new Failure("NOT_FOUND", `There is no tool ${tool_name}.`);
      if (!companion?.body) throw new Failure("OFFLINE", `${bot_id ?? "The bot"} is not in the game.`);
      return { success: true, data: textOf(await companion.body.run(tool, readArguments(tool, parameters), call)) };
    } catch (error) {
      return { success: false, error: { code: error instanceof Failure ? error.code : "FAILED", message: reasonOf(error).slice(0, MAX_RESULT) } };
    } finally {
      if (tool?.name !== "Chat") companion?.report();
    }
  }

  /** @param {{action?: string, bot_name?: string}} params */
  async #control({ action, bot_name }) {
    const companion = this.crew.find(bot_name);
    if (!["online", "offline", "status"].includes(String(action))) return { error: { code: -32602, message: `unknown action ${action}` } };
    if (!companion) return { result: { success: false, bot_name, message: `There is no bot ${bot_name}.` } };
    if (action === "offline") companion.dismiss();
    const message = action === "online" ? await companion.summon() : undefined;
    return { result: { success: message === undefined, bot_name: companion.name, online: companion.body !== undefined, message } };
  }
}

/** @param {any} value What a tool returned: usually `{message}`. */
function textOf(value) {
  if (value?.success === false) throw new Failure("FAILED", reasonOf(value.error ?? value.message ?? "The tool failed."));
  const content = (value?.message !== undefined && Object.keys(value).length === 1 ? value.message : value) ?? "Done.";
  const text = typeof content === "string" ? content : (JSON.stringify(content) ?? "Done.");
  return text.length > MAX_RESULT ? `${text.slice(0, MAX_RESULT)}…` : text;
}

exports.Requests = Requests;
