// Places or checks a build's packed boxes over several ticks. A cell changes only if it still holds the block that the server saw there.

import { BlockPermutation, system, world } from "@minecraft/server";

/** @typedef {{id: string, states: Record<string, boolean | number | string>}} Kind */
/** @typedef {{from?: Kind, to: Kind, low: number[], size: number[]}} Box */
/** @typedef {{reached: number, missed: number[]}} Report */

/** Five bits of a number to a digit. The second half of them say that more follow. */
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const CHECK_MODULUS = 1_000_000_007;
const MAX_CELLS = 8192;
/** A slow device then answers with what it has done, before the server gives up on it. So no queue builds up either. */
const MAX_TICKS = 40;

/**
 * The numbers give the blocks, then the changes from one to another, then the boxes, each after their count.
 * @param {{words: string[], digits: string, check: number}} payload
 * @returns {Box[]}
 */
function unpack({ words, digits, check }) {
  const text = words.join("") + digits;
  let [sum, at] = [0, 0];
  for (let index = 0; index < text.length; index++) sum = (sum * 257 + text.charCodeAt(index)) % CHECK_MODULUS;
  if (sum !== check) throw new Error("the blocks were changed on the way");

  const number = () => {
    for (let [value, unit] = [0, 1]; ; unit *= 32) {
      const digit = DIGITS.indexOf(digits[at++]);
      if (digit < 0) throw new Error("the blocks end too soon");
      value += (digit % 32) * unit;
      if (digit < 32) return value;
    }
  };
  /** @type {<T>(item: () => T) => T[]} */
  const list = (item) => {
    const all = [];
    for (let left = number(); left > 0; left--) all.push(item());
    return all;
  };
  /** @type {<T>(all: T[], place?: number) => T} */
  const oneOf = (all, place = number()) => {
    if (!(place in all)) throw new Error("the blocks name something that they lack");
    return all[place];
  };
  /** @param {string} word */
  const typed = (word) => (/^(true|false|0|-?[1-9]\d*)$/.test(word) ? JSON.parse(word) : word);

  const kinds = list(() => {
    const id = oneOf(words);
    return { id: id.includes(":") ? id : `minecraft:${id}`, states: Object.fromEntries(list(() => [oneOf(words), typed(oneOf(words))])) };
  });
  // A box with no `from` is only checked.
  const kindsOrNone = [undefined, ...kinds];
  const changes = list(() => ({ from: oneOf(kindsOrNone), to: oneOf(kinds, number() - 1) }));
  let low = [0, 0, 0];
  const boxes = list(() => {
    const head = number();
    low = low.map((last) => {
      const step = number();
      return last + (step % 2 ? -(step + 1) : step) / 2;
    });
    return { ...oneOf(changes, Math.floor(head / 2)), low, size: low.map(() => (head % 2 ? number() + 1 : 1)) };
  });
  const cells = boxes.reduce((all, { size }) => all + size[0] * size[1] * size[2], 0);
  if (!(cells <= MAX_CELLS)) throw new Error(`the boxes have ${cells} cells, and the most is ${MAX_CELLS}`);
  return boxes;
}

/**
 * @param {import("@minecraft/server").Block} block
 * @param {Kind} kind
 */
function holds(block, { id, states }) {
  if (block.typeId !== id) return false;
  const wanted = Object.entries(states);
  const actual = wanted.length > 0 ? block.permutation.getAllStates() : {};
  return wanted.every(([name, value]) => actual[name] === value);
}

/**
 * It pauses after each cell.
 * @param {import("@minecraft/server").Dimension} dimension
 * @param {Box[]} boxes
 * @param {number} lastTick
 * @returns {Generator<void, Report, void>}
 */
function* place(dimension, boxes, lastTick) {
  /** @type {Report} */
  const report = { reached: 0, missed: [] };
  /** @type {Map<Kind, BlockPermutation>} */
  const permutations = new Map();
  /** @param {Kind} kind */
  const permutationOf = (kind) => {
    const permutation = permutations.get(kind) ?? BlockPermutation.resolve(kind.id, kind.states);
    permutations.set(kind, permutation);
    return permutation;
  };
  try {
    for (const { from, to, low, size } of boxes) {
      if (system.currentTick > lastTick) break;
      const [width, height, depth] = size;
      let isWhole = true;
      for (let at = 0; at < width * height * depth; at++) {
        const block = dimension.getBlock({ x: low[0] + (at % width), y: low[1] + Math.floor(at / (width * depth)), z: low[2] + (Math.floor(at / width) % depth) });
        if (!block) return report;
        if (from && holds(block, from)) block.setPermutation(permutationOf(to));
        // Boxes of one block may overlap.
        else isWhole &&= holds(block, to);
        yield;
      }
      if (!isWhole) report.missed.push(report.reached);
      report.reached++;
    }
  } catch {
    // The server goes on from this box with commands, which can say what is wrong.
  }
  return report;
}

/**
 * One that throws has placed nothing.
 * @param {{dimension: string, words: string[], digits: string, check: number}} payload
 * @param {number} tick When the call came.
 */
export function placeBlocks(payload, tick) {
  return place(world.getDimension(payload.dimension), unpack(payload), tick + MAX_TICKS);
}
