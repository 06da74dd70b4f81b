// Reads a box of blocks as runs of one kind.

import { world } from "@minecraft/server";

/** @typedef {[number, number, number]} Cell */

/** A pack may read a box in one tick, so a larger one would hold up the game. */
const MAX_CELLS = 2048;
export const CELLS_PER_STEP = 32;
export const DIMENSIONS = ["overworld", "nether", "the_end"];

/** @param {unknown} value */
const isCell = (value) => Array.isArray(value) && value.length === 3 && value.every(Number.isSafeInteger);

/**
 * The cells of a box, with x running fastest and y slowest.
 * @param {Cell} from
 * @param {Cell} to
 * @returns {Cell[]}
 */
function cellsOf(from, to) {
  if (!isCell(from) || !isCell(to)) throw new Error("from and to must each be three whole numbers");
  const [width, height, depth] = to.map((it, axis) => it - from[axis] + 1);
  if (Math.min(width, height, depth) < 1) throw new Error("from must not be greater than to on any axis");
  const length = width * height * depth;
  if (length > MAX_CELLS) throw new Error(`the box has ${length} cells, and the most is ${MAX_CELLS}`);
  return Array.from({ length }, (_, at) => [from[0] + (at % width), from[1] + Math.floor(at / (width * depth)), from[2] + (Math.floor(at / width) % depth)]);
}

/** @param {import("@minecraft/server").Block} block */
function holdsItems(block) {
  const container = block.getComponent("minecraft:inventory")?.container;
  return container !== undefined && container.emptySlotsCount < container.size;
}

/** @param {{dimension: string, from: Cell, to: Cell}} payload */
export function* readBlocks({ dimension: id, from, to }) {
  if (!DIMENSIONS.includes(id)) throw new Error(`dimension must be one of ${DIMENSIONS.join(", ")}`);
  const dimension = world.getDimension(id);
  /** @type {Map<string, number>} Each entry of the palette as JSON, and its place. */
  const places = new Map();
  /** @type {number[]} A place in the palette and a length, in turn. */
  const runs = [];
  /** @type {Cell[]} */
  const filled = [];
  for (const [count, [x, y, z]] of cellsOf(from, to).entries()) {
    if (count % CELLS_PER_STEP === 0) yield;
    const block = dimension.getBlock({ x, y, z });
    // Taken for air, it would be built over.
    if (!block) throw new Error(`the block at ${x} ${y} ${z} is not loaded`);
    const entry = JSON.stringify([block.typeId, block.permutation.getAllStates()]);
    const place = places.get(entry) ?? places.size;
    places.set(entry, place);
    if (runs[runs.length - 2] === place) runs[runs.length - 1]++;
    else runs.push(place, 1);
    if (holdsItems(block)) filled.push([x, y, z]);
  }
  return { palette: Array.from(places.keys(), (it) => JSON.parse(it)), runs, filled };
}
