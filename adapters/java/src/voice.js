// Chat that no server kicks a player for.

const { Failure } = require("./failure.js");

/** A server allows about ten lines at once, and forgives one a second. */
const BURST = 6;
const PAUSE = 1100;
const MAX_WAITING = 60;
/** How the core begins each line of an answer. */
const ADDRESS = /^→ [\w.]+: /;

/**
 * Cuts a line between words where it can, and never inside a character.
 * @param {string} line
 * @param {number} limit In UTF-16 units, as the server counts.
 */
function wrap(line, limit) {
  const pieces = [];
  while (line.length > limit) {
    const space = line.lastIndexOf(" ", limit);
    const end = space > limit / 2 ? space : limit - Number(/[\ud800-\udbff]/.test(line[limit - 1]));
    pieces.push(line.slice(0, end));
    // A piece that began with a slash would run as a command.
    line = line.slice(end).trimStart().replace(/^\//, "…/");
  }
  return [...pieces, line];
}

class Voice {
  /** @type {string[]} */
  #waiting = [];
  /** When the server will have forgiven every line so far. */
  #forgivenAt = 0;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  /** @param {import("./types.js").Bot} bot */
  constructor(bot) {
    this.bot = bot;
  }

  /** @param {string} message */
  say(message) {
    const clean = (/** @type {string} */ line) => line.replace(/§[0-9a-fk-or]?/gi, "").replace(/\p{Cc}/gu, " ").trim();
    const lines = message.split(/[\r\n]/).map(clean).filter(Boolean);
    if (lines.length === 0) throw new Failure("INVALID_PARAMS", "The message is empty.");
    if (lines.some((line) => line.startsWith("/"))) throw new Failure("NO_PERMISSION", "A line of chat must not begin with /.");
    const pieces = lines.flatMap((line) => wrap(line, this.#limit));
    if (this.#waiting.length + pieces.length > MAX_WAITING) throw new Failure("TOO_LONG", "That is too much chat at once. Say less.");
    this.#waiting.push(...pieces);
    this.#speak();
  }

  close() {
    clearTimeout(this.#timer);
  }

  get #limit() {
    return this.bot.supportFeature("lessCharsInChat") ? 100 : 256;
  }

  /** Waiting lines to one player are joined, or a long list would hold up every answer behind it. */
  #nextLine() {
    let line = /** @type {string} */ (this.#waiting.shift());
    const address = ADDRESS.exec(line)?.[0];
    while (address && this.#waiting[0]?.startsWith(address)) {
      const joined = `${line} | ${this.#waiting[0].slice(address.length)}`;
      if (joined.length > this.#limit) break;
      line = joined;
      this.#waiting.shift();
    }
    return line;
  }

  #speak() {
    clearTimeout(this.#timer);
    while (this.#waiting.length > 0) {
      const now = performance.now();
      const wait = this.#forgivenAt - now - (BURST - 1) * PAUSE;
      if (wait > 0) {
        this.#timer = setTimeout(() => this.#speak(), wait);
        return;
      }
      this.#forgivenAt = Math.max(this.#forgivenAt, now) + PAUSE;
      this.bot.chat(this.#nextLine());
    }
  }
}

exports.Voice = Voice;
