// Writes on signs and fills containers and frames for a build, and takes that back. Nothing of a player's is replaced.

import { ItemStack, world } from "@minecraft/server";

/** @typedef {import("@minecraft/server").Block} Block */
/** @typedef {{text?: string, items?: [string, number][], framed?: string}} Contents */
/** @typedef {{dimension: string, cells: [[number, number, number], Contents][]}} Payload */

/** These can hold more than their id shows. */
const WITH_DATA = /shulker_box|bundle|book|map|potion|bucket|crossbow|stew|horn/;

/** @param {Block} block */
const containerOf = (block) => block.getComponent("minecraft:inventory")?.container;

/**
 * @param {Block} block
 * @param {Contents} contents
 */
function put(block, { text, items, framed }) {
  const [sign, container] = [block.getComponent("minecraft:sign"), containerOf(block)];
  if (text !== undefined && sign && !sign.getText()) {
    sign.setText(text);
    return true;
  }
  if (framed && block.typeId === "minecraft:frame") {
    const { dimension, location, permutation } = block;
    world.structureManager.place(`mcbeagent:frame_${framed}`, dimension, location);
    // The structure's frame lies on the floor.
    dimension.setBlockPermutation(location, permutation);
    return true;
  }
  if (!items || !container || container.emptySlotsCount < container.size) return false;
  return items.every(([id, amount]) => {
    const { maxAmount } = new ItemStack(id);
    const stacks = Array.from({ length: Math.ceil(amount / maxAmount) }, (_, index) => Math.min(maxAmount, amount - index * maxAmount));
    return stacks.every((size) => !container.addItem(new ItemStack(id, size)));
  });
}

/**
 * Whether it is as a build makes it.
 * @param {ItemStack} item
 */
function isPlain(item) {
  if (item.isStackable) return item.isStackableWith(new ItemStack(item.typeId));
  return !item.nameTag && !item.getComponent("minecraft:enchantable")?.getEnchantments().length && !WITH_DATA.test(item.typeId);
}

/**
 * @param {Block} block
 * @param {Contents} contents
 */
function take(block, { text, items }) {
  const [sign, container] = [block.getComponent("minecraft:sign"), containerOf(block)];
  if (text !== undefined && sign?.getText() === text) {
    sign.setText("");
    return true;
  }
  if (!items || !container) return false;
  const held = Array.from({ length: container.size }, (_, slot) => container.getItem(slot) ?? []).flat();
  /** @type {Map<string, number>} */
  const spare = new Map();
  for (const [id, amount] of items) spare.set(`minecraft:${id}`, (spare.get(`minecraft:${id}`) ?? 0) + amount);
  for (const { typeId, amount } of held) spare.set(typeId, (spare.get(typeId) ?? 0) - amount);
  if (!held.every(isPlain) || Math.min(...spare.values()) < 0) return false;
  container.clearAll();
  return true;
}

/**
 * A capability that answers with the cells for which a step has worked.
 * @param {(block: Block, contents: Contents) => boolean} step
 * @returns {(payload: Payload) => object}
 */
function forEachCell(step) {
  return ({ dimension, cells }) => {
    const done = cells.filter(([[x, y, z], contents]) => {
      try {
        const block = world.getDimension(dimension).getBlock({ x, y, z });
        return block !== undefined && step(block, contents);
      } catch {
        // This game lacks the item, or the chunk has been unloaded.
        return false;
      }
    });
    return { done: done.map(([cell]) => cell) };
  };
}

export const putContents = forEachCell(put);
export const takeContents = forEachCell(take);
