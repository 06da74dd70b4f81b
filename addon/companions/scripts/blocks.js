// Digging, placing and collecting. The game lets a simulated player reach any distance, so reach is checked here.

import { Direction } from "@minecraft/server";

import { countOf, equip, equipBest, mustCarry } from "./inventory.js";
import { cellOf, centreOf, distance, flatDistance, floorOf, moved, nearestFirst, spell } from "./space.js";
import { attempt, Failure, SECOND, until, wait } from "./task.js";
import { blockAt, blockType, canStandIn, isPassable, isSolid, LIQUID, REPLACEABLE, search, SEARCH_RADIUS } from "./terrain.js";
import { walk } from "./walking.js";

/** @typedef {import("./bot.js").Bot} Bot */
/** @typedef {import("./space.js").Point} Point */
/**
 * @template [T=void]
 * @typedef {import("./task.js").Task<T>} Task
 */

const REACH = 5;
const LONGEST_DIG = 25 * SECOND;
const CANDIDATES = 400;
const CANDIDATES_PER_TICK = 20;
/** Blocks in a row that may be out of reach or give nothing. */
const MAX_MISSES = 4;
const UNBREAKABLE = /^(bedrock|barrier|end_portal_frame)$|command_block$/;
/** These drop nothing without a pickaxe. */
const ROCK = /(^|_)(ore|(cobble|sand|black|end_)?stone|deepslate|granite|diorite|andesite|tuff|basalt|netherrack|obsidian|bricks|furnace|terracotta|concrete)$/;
const WOOD = /(log|wood|stem|planks|crafting_table|chest|fence)$/;
const SOIL = /(dirt|grass_block|sand|gravel|clay|snow|mud|podzol)$/;
/** Each neighbour, below first, with its face that looks back. */
const SIDES = /** @type {const} */ ([
  [0, -1, 0, Direction.Up],
  [0, 0, -1, Direction.South],
  [0, 0, 1, Direction.North],
  [-1, 0, 0, Direction.East],
  [1, 0, 0, Direction.West],
  [0, 1, 0, Direction.Down],
]);

/** @type {(bot: Bot, cell: Point) => boolean} */
const canReach = ({ player }, cell) => distance(player.getHeadLocation(), centreOf(cell)) <= REACH;

/** @type {(name: string) => string | undefined} */
const toolFor = (name) => (ROCK.test(name) ? "pickaxe" : WOOD.test(name) ? "axe" : SOIL.test(name) ? "shovel" : undefined);

/**
 * Gives the block that is there.
 * @param {Bot} bot
 * @param {Point} cell
 */
function mustReach(bot, cell) {
  if (!canReach(bot, cell)) throw new Failure("TOO_FAR", `${spell(cell)} is beyond your reach of ${REACH} blocks. MoveTo a spot beside it first.`);
  const name = blockAt(bot.player.dimension, cell);
  if (name === undefined) throw new Failure("NOT_FOUND", `${spell(cell)} is outside the loaded world.`);
  return name;
}

/**
 * Walks until the block is within reach.
 * @param {Bot} bot
 * @param {Point} cell
 * @returns {Task}
 */
function* approach(bot, cell) {
  if (canReach(bot, cell)) return;
  const steps = [-1, 0, 1];
  const columns = nearestFirst(bot.player.location, steps.flatMap((x) => steps.map((z) => moved(cell, x, 0, z))));
  const spots = [0, 1, -1, -2, -3, -4, -5].flatMap((up) => columns.map((it) => moved(it, 0, up, 0)));
  const goal = floorOf(spots.find((it) => canStandIn(bot.player.dimension, it)) ?? cell);
  yield* walk(bot, () => goal, () => canReach(bot, cell));
}

/**
 * @param {Bot} bot
 * @param {Point} cell
 * @returns {Task<string>}
 */
export function* dig(bot, cell) {
  const { player } = bot;
  const name = mustReach(bot, cell);
  if (name === "air" || LIQUID.test(name)) throw new Failure("NOT_FOUND", `There is only ${name} at ${spell(cell)}.`);
  if (UNBREAKABLE.test(name)) throw new Failure("UNBREAKABLE", `${name} cannot be broken.`);
  const tool = toolFor(name);
  if (tool) equipBest(player, tool);
  // Redstone ore changes its id when it is struck.
  const isGone = () => ![name, `lit_${name}`, undefined].includes(blockAt(player.dimension, cell));
  while (!isGone()) {
    // After a flight the bot is elsewhere, and has to start again.
    yield* approach(bot, cell);
    const { releases } = bot;
    player.lookAtBlock(cell);
    player.breakBlock(cell);
    const hasEnded = yield* until(() => isGone() || releases !== bot.releases, LONGEST_DIG);
    player.stopBreakingBlock();
    if (!hasEnded) throw new Failure("STUCK", `The ${name} at ${spell(cell)} does not break. It may need a better tool, or be protected.`);
  }
  return `Broke ${name} at ${spell(cell)}.`;
}

/**
 * @param {Bot} bot
 * @param {string} item
 * @param {Point} cell
 * @returns {Task<string>}
 */
export function* place(bot, item, cell) {
  const { player } = bot;
  mustCarry(player, item);
  const before = mustReach(bot, cell);
  if (!REPLACEABLE.test(before)) throw new Failure("OCCUPIED", `There is already ${before} at ${spell(cell)}.`);
  const supports = SIDES.filter(([x, y, z]) => isSolid(blockAt(player.dimension, moved(cell, x, y, z))));
  if (supports.length === 0) throw new Failure("NO_SUPPORT", `${spell(cell)} touches no block to place against.`);
  for (const [x, y, z, face] of supports) {
    yield* approach(bot, cell);
    equip(player, item);
    player.lookAtBlock(cell);
    player.useItemInSlotOnBlock(player.selectedSlotIndex, moved(cell, x, y, z), face);
    if (yield* until(() => blockAt(player.dimension, cell) !== before, SECOND / 2)) return `Placed ${item} at ${spell(cell)}.`;
  }
  throw new Failure("BLOCKED", `${item} would not go at ${spell(cell)}. You or someone else may be standing there, or it is no block.`);
}

/**
 * Digs one block and walks over what it drops.
 * @param {Bot} bot
 * @param {Point} cell
 * @returns {Task}
 */
function* harvest(bot, cell) {
  const { player } = bot;
  const itemsNear = () => player.dimension.getEntities({ type: "minecraft:item", location: centreOf(cell), maxDistance: REACH + 2 });
  yield* approach(bot, cell);
  const old = new Set(itemsNear().map((it) => it.id));
  yield* dig(bot, cell);
  // The drop has to land, and cannot be picked up at once.
  yield* wait(SECOND / 2);
  for (const drop of itemsNear().filter((it) => !old.has(it.id))) {
    yield* attempt(walk(bot, () => (drop.isValid ? drop : player).location, () => !drop.isValid, 2 * SECOND));
  }
}

/**
 * The first of the cells that shows a side. Those passed over are removed.
 * @param {Bot} bot
 * @param {Point[]} cells
 * @param {string} name
 * @returns {Task<Point | undefined>}
 */
function* firstExposed({ player }, cells, name) {
  for (let cell; (cell = cells.shift()); ) {
    const at = cell;
    // Digging straight down ends in a pit with no way out.
    const isUnderfoot = at.y < player.location.y && flatDistance(at, cellOf(player.location)) === 0;
    const isOpen = () => SIDES.some(([x, y, z]) => isPassable(blockAt(player.dimension, moved(at, x, y, z))));
    if (!isUnderfoot && blockAt(player.dimension, at) === name && isOpen()) return at;
    if (cells.length % CANDIDATES_PER_TICK === 0) yield;
  }
  return undefined;
}

/**
 * @param {Bot} bot
 * @param {string} name
 * @param {number} count
 * @returns {Task<string>}
 */
export function* collect(bot, name, count) {
  const { player } = bot;
  const type = blockType(name);
  const load = () => countOf(player, (it) => !it.endsWith(`_${toolFor(name)}`));
  const tried = new Set();
  /** @type {Point[]} */
  let cells = [];
  let [got, misses] = [0, 0];
  /** @type {(code: string, why: string) => Failure} */
  const shortfall = (code, why) => new Failure(code, `Collected ${got} of ${count} ${name}. ${why}`);
  while (got < count) {
    if (ROCK.test(name) && !equipBest(player, "pickaxe")) throw shortfall("NO_TOOL", "It drops nothing without a pickaxe.");
    cells = nearestFirst(player.location, cells);
    let cell = yield* firstExposed(bot, cells, name);
    if (!cell) {
      cells = (yield* search(player.dimension, player.location, type, CANDIDATES)).filter((it) => !tried.has(spell(it)));
      const [nearest] = cells;
      cell = yield* firstExposed(bot, cells, name);
      if (!cell) throw shortfall("NOT_FOUND", nearest ? `The nearest, at ${spell(nearest)}, is buried.` : `No more can be had within ${SEARCH_RADIUS} blocks.`);
    }
    tried.add(spell(cell));
    const before = load();
    yield* attempt(harvest(bot, cell));
    if (load() > before) [got, misses] = [got + 1, 0];
    else if (++misses === MAX_MISSES) throw shortfall("STUCK", "The rest is out of reach, needs a better tool, or does not fit in the inventory.");
    bot.reportProgress(got, count);
  }
  return `Collected ${got} ${name}.`;
}
