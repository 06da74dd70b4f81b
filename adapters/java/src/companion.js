// One bot's stay on the server: joining, joining again, and telling the core how it is.

const { EventEmitter, once } = require("node:events");

const { createBot } = require("mineflayer");
const { pathfinder } = require("mineflayer-pathfinder");

const { Body } = require("./body.js");
const { reasonOf } = require("./failure.js");
const { listen } = require("./hearing.js");
const { status } = require("./senses.js");
const { host, port, version } = require("./settings.js");
const { log, words } = require("./words.js");

/** @import { Bot } from "./types.js" */

const JOIN_TIMEOUT = 30_000;
const FIRST_RETRY = 1000;
const LAST_RETRY = 60_000;
const REPORT_INTERVAL = 2000;

/** Emits `chat` with a name and a text, `players` when their list may have changed, and `settled` after each try to join. */
class Companion extends EventEmitter {
  /** @type {Body | undefined} Set while the bot is in the game. */
  body;
  /** @type {Bot | undefined} Set from the first packet of a try. */
  #bot;
  /** @type {{leader?: string}} */
  #orders = {};
  /** @type {NodeJS.Timeout | undefined} The next try, or the end of this one. */
  #timer;
  #retry = FIRST_RETRY;
  #joinedAt = 0;
  #lastReport = "";

  /**
   * @param {number} number
   * @param {import("./link.js").Link} link
   */
  constructor(number, link) {
    super();
    this.number = number;
    this.name = `AIPlayer${number}`;
    this.link = link;
    setInterval(() => this.report({ onlyNews: true }), REPORT_INTERVAL);
  }

  /** @param {number} delay */
  joinAfter(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#join(), delay);
  }

  /** @returns {Promise<string | undefined>} Why it is not in the game, if so. */
  async summon() {
    if (this.body) return undefined;
    if (!this.#bot) this.joinAfter(0);
    const [reason] = await once(this, "settled");
    return reason;
  }

  dismiss() {
    this.#orders.leader = undefined;
    this.#leave("dismissed");
    log(words("left"), this.number);
  }

  announce() {
    this.link.event(this.body ? "bot_online" : "bot_offline", { player_name: this.name });
  }

  report({ onlyNews = false } = {}) {
    if (!this.body || !this.link.isOpen) return;
    const report = { bot_id: this.name, ...status(this.body.bot), doing: this.body.doing };
    const text = JSON.stringify(report);
    if (!onlyNews || text !== this.#lastReport) this.link.notify("status_report", report);
    this.#lastReport = text;
  }

  #join() {
    this.#timer = setTimeout(() => this.#lose(words("noAnswer")), JOIN_TIMEOUT);
    let bot;
    try {
      bot = createBot({ host, port, version, username: this.name, auth: "offline", hideErrors: true, logErrors: false, plugins: { pathfinder } });
    } catch (error) {
      this.#lose(reasonOf(error));
      return;
    }
    this.#bot = bot;
    const lose = (/** @type {string} */ reason) => void (this.#bot === bot && this.#lose(reason));
    bot.on("kicked", (reason) => lose(plainText(bot, reason)));
    bot.on("end", () => lose(words("closed")));
    // In the game, an error that matters is followed by `end`.
    bot.on("error", (error) => (this.body?.bot === bot ? log(words("fault", { reason: reasonOf(error) }), this.number) : lose(reasonOf(error))));
    bot.once("spawn", () => {
      // Physics starts when the ground has loaded.
      bot.once("physicsTick", () => void (this.#bot === bot && this.#arrive(bot)));
    });
  }

  /** @param {Bot} bot */
  #arrive(bot) {
    clearTimeout(this.#timer);
    this.#joinedAt = performance.now();
    this.body = new Body(bot, this.#orders);
    this.body.fear.on("flee", (threat) => log(words("fleeing", { threat }), this.number));
    listen(bot, (name, text) => this.emit("chat", name, text));
    bot.on("playerJoined", () => void this.emit("players")).on("playerLeft", () => void this.emit("players"));
    bot.on("death", () => {
      log(words("died"), this.number);
      this.link.event("bot_death", { player_name: this.name });
    });
    this.announce();
    this.report();
    this.emit("players");
    this.emit("settled");
    log(words("joined", { address: `${host}:${port}`, name: this.name, number: this.number }), this.number);
  }

  /** @param {string} reason */
  #lose(reason) {
    // A bot that is kicked as soon as it joins must still slow down.
    if (this.body && performance.now() - this.#joinedAt > LAST_RETRY) this.#retry = FIRST_RETRY;
    log(words(this.body ? "dropped" : "cannotJoin", { address: `${host}:${port}`, reason, seconds: this.#retry / 1000 }), this.number);
    this.#leave(reason);
    this.joinAfter(this.#retry);
    this.#retry = Math.min(this.#retry * 2, LAST_RETRY);
  }

  /** @param {string} reason */
  #leave(reason) {
    const [bot, body] = [this.#bot, this.body];
    this.#bot = this.body = undefined;
    clearTimeout(this.#timer);
    body?.close();
    bot?.end();
    if (body) this.announce();
    this.emit("players");
    this.emit("settled", reason);
  }
}

/**
 * @param {Bot} bot
 * @param {unknown} component JSON, or NBT from 1.20.3 on.
 */
function plainText(bot, component) {
  try {
    const ChatMessage = /** @type {any} */ (require("prismarine-chat"))(bot.registry);
    return ChatMessage.fromNotch(component).toString().replace(/\s+/g, " ");
  } catch {
    return JSON.stringify(component);
  }
}

exports.Companion = Companion;
