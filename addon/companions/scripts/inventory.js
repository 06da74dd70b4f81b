// What a player carries. No edit spans a tick, so stopping an action loses nothing.

import { EquipmentSlot } from "@minecraft/server";

import { bare } from "./space.js";
import { Failure } from "./task.js";

/** @typedef {import("@minecraft/server").ItemStack} ItemStack */
/** @typedef {import("@minecraft/server").Player} Player */

const HOTBAR = 9;
const GRADES = ["wooden", "golden", "stone", "copper", "iron", "diamond", "netherite"];

/** @param {Player} player */
function containerOf(player) {
  const container = player.getComponent("minecraft:inventory")?.container;
  if (!container) throw new Failure("NOT_FOUND", `${player.name}'s inventory cannot be reached now.`);
  return container;
}

/** @param {Player} player */
function stacksOf(player) {
  const container = containerOf(player);
  return Array.from({ length: container.size }, (_, slot) => container.getItem(slot)).flatMap((stack, slot) =>
    stack ? [{ slot, stack, name: bare(stack.typeId) }] : [],
  );
}

/** @param {Player} player */
export function carried(player) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { name, stack } of stacksOf(player)) counts.set(name, (counts.get(name) ?? 0) + stack.amount);
  return [...counts].map(([name, count]) => ({ name, count }));
}

/** @type {(player: Player, matches: (name: string) => boolean) => number} */
export const countOf = (player, matches) => carried(player).reduce((sum, { name, count }) => sum + (matches(name) ? count : 0), 0);

/** @type {(player: Player) => ItemStack | undefined} */
export const held = (player) => containerOf(player).getItem(player.selectedSlotIndex);

/**
 * The slot of the first such stack.
 * @param {Player} player
 * @param {string} item
 */
export function mustCarry(player, item) {
  const found = stacksOf(player).find((it) => it.name === item);
  if (!found) throw new Failure("ITEM_NOT_FOUND", `You carry no ${item}.`);
  return found.slot;
}

/**
 * @param {Player} player
 * @param {string} item
 */
export function equip(player, item) {
  const [slot, container] = [mustCarry(player, item), containerOf(player)];
  if (slot < HOTBAR) player.selectedSlotIndex = slot;
  else container.swapItems(slot, player.selectedSlotIndex, container);
}

/**
 * Gives whether it carries one.
 * @param {Player} player
 * @param {string} tool Such as `pickaxe`.
 */
export function equipBest(player, tool) {
  const names = carried(player).map((it) => it.name);
  const best = GRADES.map((grade) => `${grade}_${tool}`).filter((it) => names.includes(it)).pop();
  if (best) equip(player, best);
  return best !== undefined;
}

/**
 * Removes at most `count` items, and gives them with their names and enchantments.
 * @param {Player} player
 * @param {(name: string) => boolean} matches
 * @param {number} count
 */
export function take(player, matches, count) {
  const container = containerOf(player);
  /** @type {ItemStack[]} */
  const taken = [];
  for (const { slot, stack, name } of stacksOf(player)) {
    if (count === 0 || !matches(name)) continue;
    const part = stack.clone();
    part.amount = Math.min(count, stack.amount);
    count -= part.amount;
    const left = stack.amount - part.amount;
    if (left > 0) stack.amount = left;
    container.setItem(slot, left > 0 ? stack : undefined);
    taken.push(part);
  }
  return taken;
}

/**
 * What does not fit falls at the player's feet. Gives whether it all fitted.
 * @param {Player} player
 * @param {ItemStack} stack
 */
export function store(player, stack) {
  const rest = containerOf(player).addItem(stack);
  if (rest) player.dimension.spawnItem(rest, player.location);
  return !rest;
}

/**
 * Throws through the hand, since a spawned item would be picked straight up again. Gives how many left it.
 * @param {import("@minecraft/server-gametest").SimulatedPlayer} player
 * @param {string} item
 * @param {number} count
 */
export function throwItems(player, item, count) {
  mustCarry(player, item);
  const [container, slot] = [containerOf(player), player.selectedSlotIndex];
  let thrown = 0;
  for (const stack of take(player, (it) => it === item, count)) {
    const kept = held(player);
    container.setItem(slot, stack);
    // This works whether the game drops one item at a time or the whole stack.
    for (let drops = 0; drops < stack.amount && held(player); drops++) player.dropSelectedItem();
    const rest = held(player);
    container.setItem(slot, kept);
    if (rest) store(player, rest);
    thrown += stack.amount - (rest?.amount ?? 0);
  }
  return thrown;
}

/** @param {Player} player */
export function dropEverything(player) {
  const { dimension, location } = player;
  for (const { slot, stack } of stacksOf(player)) {
    dimension.spawnItem(stack, location);
    containerOf(player).setItem(slot);
  }
  const worn = player.getComponent("minecraft:equippable");
  for (const slot of [EquipmentSlot.Head, EquipmentSlot.Chest, EquipmentSlot.Legs, EquipmentSlot.Feet, EquipmentSlot.Offhand]) {
    const stack = worn?.getEquipment(slot);
    if (!stack) continue;
    dimension.spawnItem(stack, location);
    worn?.setEquipment(slot);
  }
}
