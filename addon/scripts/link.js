// The add-on's end of the bridge, with no call into the game. docs/reference/addon.md has the protocol.

const VERSION = 1;
const PAGE = 2000;
const MAX_OUTBOX = 200_000;
const MAX_MESSAGE = 100_000;
/** Parts that may wait for an earlier one. */
const MAX_EARLY = 64;
/** The server polls every second, so after this many ticks it has gone. */
const SILENCE = 200;

/** It starts with a letter, so that a command reads it as a word. */
export function randomId() {
  return `r${Math.random().toString(36).slice(2, 12)}`;
}

/**
 * ASCII with no `%`, which the game's text formatting cannot change.
 * @param {unknown} value
 */
export function plainJson(value) {
  return JSON.stringify(value).replace(/[^ -$&-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Both directions of one server's connection to one run of this script. */
class Streams {
  /** @param {string} key */
  constructor(key) {
    this.key = key;
    this.run = randomId();
    /** What the server has not acknowledged, and its offset in all that was ever sent. */
    this.outbox = "";
    this.offset = 0;
    this.nextPart = 0;
    /** @type {Map<number, {isLast: boolean, text: string}>} */
    this.early = new Map();
    this.unfinished = "";
  }
}

/**
 * Both packs use this, each with messages of its own.
 * @template [Up=import("./messages.js").Up]
 * @template [Down=import("./messages.js").Down]
 */
export class Link {
  /** @param {() => number} now The game's tick. */
  constructor(now) {
    this.now = now;
    this.polledAt = -Infinity;
    this.streams = new Streams("");
  }

  get isConnected() {
    return this.now() - this.polledAt < SILENCE;
  }

  /**
   * @param {Up} message
   * @returns {boolean} Whether there was room for it.
   */
  send(message) {
    const line = `${plainJson(message)}\n`;
    const fits = line.length <= MAX_MESSAGE && this.streams.outbox.length + line.length <= MAX_OUTBOX;
    if (fits) this.streams.outbox += line;
    return fits;
  }

  /**
   * Drops what the server has acknowledged, and gives it the next page.
   * @param {string} key
   * @param {string} run
   * @param {number} offset
   * @param {string} world
   * @param {object} [abilities] What the server must know that this pack can do.
   */
  poll(key, run, offset, world, abilities) {
    this.polledAt = this.now();
    if (key !== this.streams.key) this.streams = new Streams(key);
    const streams = this.streams;
    if (run === streams.run && offset > streams.offset) {
      streams.outbox = streams.outbox.slice(offset - streams.offset);
      streams.offset = offset;
    }
    const [data, more] = [streams.outbox.slice(0, PAGE), streams.outbox.length > PAGE];
    return plainJson({ version: VERSION, world, run: streams.run, next: streams.nextPart, offset: streams.offset, data, more, ...abilities });
  }

  /**
   * Takes one part, in any order and however often, and gives the messages that it completes.
   * @param {string} part
   * @returns {Down[]}
   */
  receive(part) {
    const streams = this.streams;
    const [, key, run, number, last, text] = /^(\w+)\|(\w+)\|(\d+)\|([01])\|(.*)\|$/s.exec(part) ?? [];
    const ahead = Number(number) - streams.nextPart;
    // Any operator or command block can send a script event, but only the server has the key.
    if (key !== streams.key || run !== streams.run || ahead < 0 || ahead > MAX_EARLY) return [];
    streams.early.set(Number(number), { isLast: last === "1", text });

    const whole = [];
    for (let next; (next = streams.early.get(streams.nextPart)); ) {
      streams.early.delete(streams.nextPart++);
      streams.unfinished = (streams.unfinished + next.text).slice(0, MAX_MESSAGE);
      if (next.isLast) {
        whole.push(streams.unfinished);
        streams.unfinished = "";
      }
    }
    return whole.map((json) => JSON.parse(json));
  }
}
