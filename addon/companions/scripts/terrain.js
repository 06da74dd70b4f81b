// Reads blocks, a bounded number in each tick.

import { BlockTypes, BlockVolume } from "@minecraft/server";

import { bare, cellOf, distance, floorOf, moved, nearestFirst } from "./space.js";
import { Failure } from "./task.js";

/** @typedef {import("@minecraft/server").Dimension} Dimension */
/** @typedef {import("./space.js").Point} Point */

export const SEARCH_RADIUS = 32;
/** A search reads cubes that reach this far from their middles. Five of them span it. */
const CUBE_RADIUS = 6;
const CUBE_STEPS = [-2, -1, 0, 1, 2].map((it) => it * (2 * CUBE_RADIUS + 1));
const ORIGIN = { x: 0, y: 0, z: 0 };
const CUBES = nearestFirst(ORIGIN, CUBE_STEPS.flatMap((x) => CUBE_STEPS.flatMap((y) => CUBE_STEPS.map((z) => ({ x, y, z })))));
const CUBES_PER_TICK = 5;

export const LIQUID = /^(flowing_)?(water|lava)$/;
/** What a placed block takes the place of. */
export const REPLACEABLE = /^(air|(flowing_)?water|(short|tall)_grass|(large_)?fern|deadbush|snow_layer|vine)$/;
/** The stable API does not say which blocks are solid. */
const PASSABLE = /^(air|(short|tall)_(dry_)?grass|(large_)?fern|deadbush|bush|snow_layer|vine|leaf_litter|dandelion|poppy|wheat)$|(torch|sapling|carpet|tulip|daisy|rail|flowers?|petals)$/;

/**
 * The block's bare id, or nothing where the world is not loaded.
 * @param {Dimension} dimension
 * @param {Point} cell
 */
export function blockAt(dimension, cell) {
  try {
    const block = dimension.getBlock(cell);
    return block && bare(block.typeId);
  } catch {
    return undefined;
  }
}

/** @type {(name: string | undefined) => boolean} */
export const isPassable = (name) => name !== undefined && PASSABLE.test(name);

/** @type {(name: string | undefined) => boolean} */
export const isSolid = (name) => name !== undefined && !PASSABLE.test(name) && !LIQUID.test(name);

/** @type {(dimension: Dimension, cell: Point) => boolean} */
export const canStandIn = (dimension, cell) =>
  isPassable(blockAt(dimension, cell)) && isSolid(blockAt(dimension, moved(cell, 0, -1, 0))) && isPassable(blockAt(dimension, moved(cell, 0, 1, 0)));

/**
 * Somewhere to stand in the point's column, near its height.
 * @param {Dimension} dimension
 * @param {Point} point
 */
export function groundNear(dimension, point) {
  const cell = [0, 1, -1, 2, -2, 3, -3, 4, -4].map((up) => moved(cellOf(point), 0, up, 0)).find((it) => canStandIn(dimension, it));
  return cell && floorOf(cell);
}

/**
 * The full id of a kind of block that the game knows.
 * @param {string} name
 */
export function blockType(name) {
  const type = BlockTypes.get(name.includes(":") ? name : `minecraft:${name}`);
  if (!type) throw new Failure("INVALID_PARAMS", `There is no block called ${name}. Use a Bedrock id such as oak_log.`);
  return type.id;
}

/**
 * The loaded cells in a box that hold one of these kinds. The game does the reading.
 * @param {Dimension} dimension
 * @param {Point} middle
 * @param {number} radius
 * @param {number} height How far up and down.
 * @param {string[]} includeTypes
 * @returns {Point[]}
 */
export function blocksAround(dimension, middle, radius, height, includeTypes) {
  const [low, high] = [moved(middle, -radius, -height, -radius), moved(middle, radius, height, radius)];
  low.y = Math.max(low.y, dimension.heightRange.min);
  high.y = Math.min(high.y, dimension.heightRange.max - 1);
  if (low.y > high.y) return [];
  return [...dimension.getBlocks(new BlockVolume(low, high), { includeTypes }, true).getBlockLocationIterator()];
}

/**
 * The nearest blocks of one kind, nearest first.
 * @param {Dimension} dimension
 * @param {Point} point
 * @param {string} type
 * @param {number} most
 * @returns {import("./task.js").Task<Point[]>}
 */
export function* search(dimension, point, type, most) {
  const middle = cellOf(point);
  /** @type {Point[]} */
  let found = [];
  for (const [index, cube] of CUBES.entries()) {
    const horizon = found.length < most ? SEARCH_RADIUS : distance(middle, found[most - 1]);
    const gap = Math.hypot(...[cube.x, cube.y, cube.z].map((it) => Math.max(0, Math.abs(it) - CUBE_RADIUS)));
    if (gap > horizon) continue;
    const cells = blocksAround(dimension, moved(middle, cube.x, cube.y, cube.z), CUBE_RADIUS, CUBE_RADIUS, [type]);
    if (cells.length > 0) found = nearestFirst(middle, [...found, ...cells.filter((it) => distance(middle, it) <= horizon)]).slice(0, most);
    if (cells.length > 100 || index % CUBES_PER_TICK === 0) yield;
  }
  return found;
}
