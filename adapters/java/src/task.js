// The third argument of a tool's `execute`. The shipped tools need nothing else of ours, so a copy works in the user's folder.

const { setTimeout: sleep } = require("node:timers/promises");

const { Vec3 } = require("vec3");

const { Failure } = require("./failure.js");
const senses = require("./senses.js");

/** @import { Block, Call, Goal } from "./types.js" */

const PROGRESS_INTERVAL = 3000;
const REACH = 5;
/** Time for the server to put back a block that may not be dug. */
const VERDICT = 200;

class Task {
  senses = senses;
  /** A tool that `resumes` clears this before a step that must not happen twice. */
  mayFlee = false;
  /** When the call fails with TIMEOUT, by `performance.now()`. */
  deadline = Infinity;
  #call;
  #reported = { time: performance.now(), done: 0 };

  /**
   * @param {import("./body.js").Body} body
   * @param {AbortSignal} signal
   * @param {Record<string, any>} memory What the tool keeps over a flight.
   * @param {Call} call
   */
  constructor(body, signal, memory, call) {
    this.body = body;
    this.bot = body.bot;
    this.signal = signal;
    this.memory = memory;
    this.#call = call;
  }

  /**
   * An error to throw.
   * @param {string} code
   * @param {string} message
   */
  failure(code, message) {
    return new Failure(code, message);
  }

  /**
   * May be called at any rate.
   * @param {number} done
   * @param {number} total
   */
  progress(done, total) {
    const time = performance.now();
    if (this.signal.aborted || done <= this.#reported.done || time - this.#reported.time < PROGRESS_INTERVAL) return;
    this.#reported = { time, done };
    this.#call.report({ phase: "working", done, total });
  }

  /** @param {number} milliseconds */
  wait(milliseconds) {
    return sleep(milliseconds, undefined, { signal: this.signal });
  }

  /** @param {Goal} goal */
  walk(goal) {
    return this.body.legs.walk(goal, this.signal);
  }

  /**
   * Walks, and reports the blocks covered as progress.
   * @param {Goal} goal
   * @param {Vec3} place
   */
  travel(goal, place) {
    const left = () => Math.round(this.bot.entity.position.distanceTo(place));
    const total = left();
    return this.body.legs.walk(goal, this.signal, () => this.progress(total - left(), total));
  }

  /** @param {string} name */
  bareId(name) {
    return name.trim().toLowerCase().replace(/^minecraft:/, "").replaceAll(" ", "_");
  }

  /** @param {string} name */
  itemType(name) {
    return lookUp(this.bot.registry.itemsByName, this.bareId(name), "item");
  }

  /** @param {string} name */
  blockType(name) {
    return lookUp(this.bot.registry.blocksByName, this.bareId(name), "block");
  }

  /**
   * One stack of the item, and the count in all stacks.
   * @param {string} name
   */
  carried(name) {
    const type = this.itemType(name);
    const stack = this.bot.inventory.items().find((item) => item.type === type.id);
    if (!stack) throw new Failure("ITEM_NOT_FOUND", `The bot carries no ${type.name}.`);
    return { stack, count: senses.stock(this.bot).get(stack.name) ?? 0 };
  }

  /** @param {string} name */
  player(name) {
    const player = Object.values(this.bot.players).find((it) => it.username.toLowerCase() === name.toLowerCase());
    if (!player || player.username === this.bot.username) throw new Failure("NOT_FOUND", `No other player is named ${name}.`);
    if (!player.entity) throw new Failure("TOO_FAR", `${player.username} is out of sight. Ask for coordinates, and use MoveTo.`);
    return player;
  }

  /** @param {Record<string, any>} place With `x`, `y` and `z`. */
  blockInReach({ x, y, z }) {
    const position = new Vec3(x, y, z).floored();
    const block = this.bot.blockAt(position);
    if (block && position.offset(0.5, 0.5, 0.5).distanceTo(senses.eyes(this.bot)) <= REACH) return block;
    throw new Failure("TOO_FAR", `${senses.spot(position)} is out of reach. Move within 4 blocks first.`);
  }

  /**
   * What digs the block fastest, among what makes it drop if there is any. Nothing if the hand is as good.
   * @param {Block} block
   */
  toolFor(block) {
    const time = (/** @type {number | null} */ type) => block.digTime(type, false, false, false) + (block.canHarvest(type) ? 0 : 1e7);
    const [best] = this.bot.inventory.items().sort((a, b) => time(a.type) - time(b.type));
    return best && time(best.type) < time(null) ? best : undefined;
  }

  /** @param {Block} block */
  async dig(block) {
    const where = `${block.name} at ${senses.spot(block.position)}`;
    if (!block.diggable) throw new Failure("UNBREAKABLE", `The ${where} cannot be dug.`);
    const tool = this.toolFor(block);
    if (tool) await this.bot.equip(tool, "hand");
    // Digging in mid-air takes five times as long.
    for (let ticks = 0; ticks < 10 && !this.bot.entity.onGround; ticks++) await this.wait(50);
    this.signal.throwIfAborted();
    const isRefilled = this.bot.blockAt(block.position.offset(0, 1, 0))?.type === block.type && /sand$|gravel$|_powder$/.test(block.name);
    await this.bot.dig(block, true);
    await this.wait(VERDICT);
    if (!isRefilled && this.bot.blockAt(block.position)?.type === block.type) throw new Failure("NO_PERMISSION", `The server protects the ${where}.`);
  }
}

/**
 * @template T
 * @param {Record<string, T>} table
 * @param {string} id
 * @param {string} kind
 */
function lookUp(table, id, kind) {
  if (Object.hasOwn(table, id)) return table[id];
  const similar = Object.keys(table).filter((name) => name.includes(id)).slice(0, 6);
  throw new Failure("NOT_FOUND", `There is no ${kind} ${id}.${similar.length > 0 ? ` Similar: ${similar.join(", ")}.` : ""}`);
}

exports.Task = Task;
