// The bots of this world, and the adapter protocol that drives them.

import { Bot } from "./bot.js";
import { dropEverything } from "./inventory.js";
import { readAll } from "./parameters.js";
import { summon } from "./summoning.js";
import { failed, Failure } from "./task.js";
import { announcedTools, TOOLS } from "./tools.js";

/** @typedef {import("./task.js").Result} Result */
/** @typedef {{tool_name?: string, parameters?: unknown, bot_id?: string}} ToolCall */
/** @typedef {{action?: string, bot_name?: string, near?: string}} Control */
/** @typedef {{id?: unknown, method?: string, params?: ToolCall & Control & {id?: unknown, calls?: ToolCall[]}}} Message */

const MAX_BOTS = 8;
const METHOD_NOT_FOUND = -32601;

export class Crew {
  /** @param {(message: object) => void} send */
  constructor(send) {
    this.send = send;
    /** @type {Bot[]} */
    this.bots = [];
    /** Counts connections, since one's request ids mean nothing to the next. */
    this.connection = 0;
  }

  /** Starts over with a core that has just connected. */
  greet() {
    this.connection++;
    this.notify("register_tools", { tools: announcedTools() });
    for (const bot of this.bots) {
      bot.tellEvent("bot_created");
      bot.tellEvent("bot_online");
      bot.abort(new Failure("CANCELLED", "The server has reconnected."));
      bot.reportStatus(true);
    }
  }

  /** @param {boolean} isHeard */
  tick(isHeard) {
    for (const bot of this.bots) {
      if (bot.player.isValid) bot.tick(isHeard);
      else this.forget(bot);
    }
  }

  /** @param {Message} message */
  handle({ id, method, params = {} }) {
    const { connection } = this;
    /** @param {object} result */
    const answer = (result) => connection === this.connection && this.send({ id, result });
    switch (method) {
      case "tool_call":
        return this.call(id, params, answer);
      case "tool_call_batch":
        return this.callEach(id, (params.calls ?? []).map((it) => ({ bot_id: params.bot_id, ...it })), [], answer);
      case "bot_control":
        return void answer(this.control(params));
      case "cancel":
        return this.bots.forEach((bot) => bot.abort(new Failure("CANCELLED", "Cancelled."), (job) => job.id === params.id));
      case "halt":
        return this.find(params.bot_id)?.halt();
      default:
        if (method && id !== undefined) this.send({ id, error: { code: METHOD_NOT_FOUND, message: `There is no method ${method}.` } });
    }
  }

  /**
   * @private
   * @param {string} method
   * @param {object} params
   */
  notify(method, params) {
    this.send({ method, params });
  }

  /**
   * @private
   * @param {string | undefined} name Without it, the first.
   */
  find(name) {
    return this.bots.find((it) => !name || it.name.toLowerCase() === name.toLowerCase());
  }

  /**
   * @private
   * @param {unknown} id
   * @param {ToolCall} call
   * @param {(result: Result) => void} answer
   */
  call(id, { tool_name: name = "", parameters, bot_id }, answer) {
    const bot = this.find(bot_id);
    try {
      const tool = TOOLS.find((it) => it.name.toLowerCase() === name.toLowerCase());
      if (!tool) throw new Failure("NOT_FOUND", `There is no tool called ${name}.`);
      if (!bot) throw new Failure("NOT_FOUND", `${bot_id ?? "The bot"} is not in the world. It has to be summoned first.`);
      bot.start({ id, tool, values: readAll(tool.parameters, parameters), answer });
    } catch (error) {
      bot?.reportStatus(true);
      answer(failed(error));
    }
  }

  /**
   * @private
   * @param {unknown} id
   * @param {ToolCall[]} calls
   * @param {Result[]} results So far.
   * @param {(results: Result[]) => void} answer
   */
  callEach(id, calls, results, answer) {
    if (results.length === calls.length || results.some((it) => !it.success)) answer(results);
    else this.call(id, calls[results.length], (result) => this.callEach(id, calls, [...results, result], answer));
  }

  /**
   * @private
   * @param {Control} control
   */
  control({ action, bot_name, near }) {
    try {
      if (!bot_name) throw new Failure("INVALID_PARAMS", "bot_name is missing.");
      const bot = this.find(bot_name);
      if (action === "online") {
        const present = bot ?? this.add(bot_name, near);
        present.tellEvent("bot_online");
        present.reportStatus(true);
      } else if (action === "offline") {
        if (bot) this.dismiss(bot);
      } else if (action !== "status") {
        throw new Failure("INVALID_PARAMS", "action must be online, offline or status.");
      }
      return { success: true, bot_name, online: this.find(bot_name) !== undefined };
    } catch (error) {
      return { success: false, bot_name, message: error instanceof Error ? error.message : String(error) };
    }
  }

  /**
   * @private
   * @param {string} name
   * @param {string | undefined} near
   */
  add(name, near) {
    if (this.bots.length >= MAX_BOTS) throw new Failure("TOO_MANY", `A world holds at most ${MAX_BOTS} bots.`);
    const bot = new Bot(name, summon(name, near), (method, params) => this.notify(method, params));
    // Shorter names first puts AIPlayer10 after AIPlayer9.
    this.bots = [...this.bots, bot].sort((a, b) => a.name.length - b.name.length || (a.name < b.name ? -1 : 1));
    bot.tellEvent("bot_created");
    return bot;
  }

  /**
   * @private
   * @param {Bot} bot
   */
  dismiss(bot) {
    if (bot.player.isValid) {
      dropEverything(bot.player);
      bot.player.disconnect();
    }
    this.forget(bot);
  }

  /**
   * @private
   * @param {Bot} bot
   */
  forget(bot) {
    this.bots = this.bots.filter((it) => it !== bot);
    bot.abort(new Failure("CANCELLED", `${bot.name} has left the world.`));
    bot.tellEvent("bot_offline");
  }
}
