const { goals } = require("mineflayer-pathfinder");

/** @import { Block, Goal } from "../src/types.js" */
/** @import { Task } from "../src/task.js" */
/** @import { Vec3 } from "vec3" */

/**
 * What is kept over a flight.
 * @typedef {object} Haul
 * @property {Map<string, number>} before The inventory at the start.
 * @property {Vec3} start
 * @property {Set<string>} tried Blocks that could not be had.
 * @property {number} dug
 * @property {Vec3} [drop] Where something still lies.
 */

/** No block is begun this close to the deadline, so that the answer can say how many it got. */
const LAST_BLOCK = 20_000;
const MAX_MISSES = 5;

/** @param {Map<string, number>} counts */
const sum = (counts) => [...counts.values()].reduce((a, b) => a + b, 0);

/**
 * @param {Map<string, number>} before
 * @param {Map<string, number>} after
 */
function increase(before, after) {
  const gained = new Map();
  for (const [item, count] of after) if (count > (before.get(item) ?? 0)) gained.set(item, count - (before.get(item) ?? 0));
  return gained;
}

/**
 * @param {Task} task
 * @param {number} id
 * @param {Haul} haul
 */
function nextBlock({ bot, senses }, id, { start, tried }) {
  const isOpen = (/** @type {Block} */ block) => !tried.has(String(block.position)) && senses.isExposed(bot, block.position);
  // Depth costs extra, or the bot would dig itself into a pit.
  const cost = (/** @type {Vec3} */ place) => place.distanceTo(bot.entity.position) + 4 * Math.max(0, start.y - 1 - place.y);
  const places = bot.findBlocks({ point: start, matching: id, useExtraInfo: /** @type {any} */ (isOpen), maxDistance: senses.SIGHT, count: 64 });
  const [best] = places.sort((a, b) => cost(a) - cost(b));
  return best && bot.blockAt(best);
}

/**
 * Digging it lets in no lava, and opens no fall under the bot.
 * @param {Task} task
 * @param {Block} block
 */
function isSafe({ bot, senses }, { position }) {
  const neighbours = senses.SIDES.map((side) => bot.blockAt(position.plus(side)));
  const isFloor = position.equals(bot.entity.position.floored().offset(0, -1, 0));
  return !neighbours.some((it) => it?.name === "lava") && !(isFloor && neighbours[0]?.boundingBox !== "block");
}

/**
 * @param {Task} task
 * @param {Goal} goal
 */
async function tryWalk(task, goal) {
  try {
    await task.walk(goal);
    return true;
  } catch {
    task.signal.throwIfAborted();
    return false;
  }
}

/**
 * @param {Task} task
 * @param {Vec3} place
 */
async function pickUp(task, place) {
  const { bot } = task;
  const lying = () => Object.values(bot.entities).find((it) => it.name?.toLowerCase() === "item" && it.position.xzDistanceTo(place) < 3 && Math.abs(it.position.y - place.y) < 8);
  if (bot.entity.position.distanceTo(place) > 8) await tryWalk(task, new goals.GoalNear(place.x, place.y, place.z, 4));
  // A drop falls for a moment, and cannot be picked up for half a second.
  await task.wait(400);
  for (let tries = 0, drop; tries < 3 && (drop = lying()); tries++) {
    const { x, y, z } = drop.position;
    // A drop under a tree's trunk lies where nobody can stand, so beside it comes first.
    const isNear = await tryWalk(task, new goals.GoalNear(x, y, z, tries === 0 ? 1 : 0));
    for (let ticks = 0; ticks < 10 && drop.isValid; ticks++) await task.wait(50);
    if (!isNear && tries > 0) break;
  }
  // The inventory is updated after the drop has gone.
  await task.wait(100);
}

/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "CollectBlock",
  class: "block",
  description: "Find, dig and pick up count blocks",
  args: [
    { name: "block", type: "string", required: true },
    { name: "count", type: "integer", minimum: 1 },
  ],
  timeout: 300_000,
  resumes: true,
  async execute(bot, { block: name, count = 1 }, task) {
    const type = task.blockType(name);
    const { listItems, stock } = task.senses;
    /** @type {Haul} */
    const haul = (task.memory.haul ??= { before: stock(bot), start: bot.entity.position.floored(), tried: new Set(), dug: 0 });
    const gains = () => increase(haul.before, stock(bot));
    // One block may drop several items, and stray items are picked up too.
    const got = () => Math.min(haul.dug, sum(gains()));
    const fallShort = (/** @type {string} */ code, /** @type {string} */ why) => task.failure(code, `Got ${got()} of ${count} ${type.name}. ${why}`);

    for (let misses = 0; got() < count; task.progress(got(), count)) {
      if (task.deadline - performance.now() < LAST_BLOCK) throw fallShort("TIMEOUT", "Time ran out; call again for the rest.");
      if (haul.dug - got() >= MAX_MISSES) {
        if (bot.inventory.emptySlotCount() === 0) throw fallShort("INVENTORY_FULL", "The inventory is full.");
        throw fallShort("NO_DROPS", "It drops nothing, or the drops are out of reach.");
      }
      if (!haul.drop) {
        const block = nextBlock(task, type.id, haul);
        if (!block) throw fallShort("NOT_FOUND", `No more lies open within ${task.senses.SIGHT} blocks.`);
        if (!block.canHarvest(task.toolFor(block)?.type ?? null)) {
          const tool = bot.registry.items[Number(Object.keys(block.harvestTools ?? {})[0])]?.name;
          throw fallShort("NO_TOOL", `It drops nothing without a tool such as ${tool}.`);
        }
        const isReached = await tryWalk(task, new goals.GoalLookAtBlock(block.position, bot.world, { reach: 4 }));
        if (!isReached || !isSafe(task, block)) {
          haul.tried.add(String(block.position));
          if (++misses >= MAX_MISSES) throw fallShort("NO_PATH", "The rest cannot be reached safely.");
          continue;
        }
        // Somebody else may have been quicker.
        if (bot.blockAt(block.position)?.type !== type.id) continue;
        await task.dig(block);
        [haul.dug, haul.drop, misses] = [haul.dug + 1, block.position, 0];
      }
      if (haul.drop) await pickUp(task, haul.drop);
      haul.drop = undefined;
    }
    return { message: `Collected ${listItems(gains())}.` };
  },
};
