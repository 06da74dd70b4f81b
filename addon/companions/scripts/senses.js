// What a bot knows of itself and its surroundings, in few words.

import { BlockTypes, Player } from "@minecraft/server";

import { isAlive, kindOf, othersAround } from "./entities.js";
import { carried, held } from "./inventory.js";
import { bare, cellOf, distance, moved, nearestFirst, spell } from "./space.js";
import { Failure } from "./task.js";
import { blockAt, blocksAround, blockType, search, SEARCH_RADIUS } from "./terrain.js";

/** @typedef {import("./task.js").Task<string>} Task */

const NOTABLE = /(_log|_ore|:crafting_table|:chest|:furnace|:bed)$/;
const LIQUIDS = ["minecraft:water", "minecraft:lava"];
const MAX_BLOCKS_READ = 80;
/** For each of the two lists in a report. */
const MAX_LIST_LENGTH = 170;

/**
 * Filled at first use, since the game's types cannot be read before the world loads.
 * @type {string[] | undefined}
 */
let notableTypes;

/** @type {(entity: import("@minecraft/server").Entity) => string} */
const spellEntity = (entity) => `${entity instanceof Player ? entity.name : kindOf(entity)} ${spell(entity.location)}`;

/** @param {string[]} entries */
function shortList(entries) {
  while (entries.join(", ").length > MAX_LIST_LENGTH) entries.pop();
  return entries.join(", ") || "none";
}

/** @param {Player} player */
function surroundings(player) {
  const [{ dimension }, feet] = [player, cellOf(player.location)];
  notableTypes ??= BlockTypes.getAll().map((it) => it.id).filter((id) => NOTABLE.test(id));
  const cells = [
    ...nearestFirst(feet, blocksAround(dimension, feet, 12, 3, notableTypes)).slice(0, MAX_BLOCKS_READ),
    ...LIQUIDS.flatMap((type) => nearestFirst(feet, blocksAround(dimension, feet, 4, 1, [type])).slice(0, 1)),
  ];
  const nearest = new Map();
  for (const cell of nearestFirst(feet, cells)) {
    const name = blockAt(dimension, cell);
    if (name && !nearest.has(name)) nearest.set(name, `${name} ${spell(cell)}`);
  }
  const others = othersAround(player, SEARCH_RADIUS).filter(isAlive).slice(0, 8).map(spellEntity);
  return `on ${blockAt(dimension, moved(feet, 0, -1, 0)) ?? "unloaded ground"}; blocks: ${shortList([...nearest.values()])}; nearby: ${shortList(others)}`;
}

/** @param {Player} player */
function vitals(player) {
  const health = Math.ceil(player.getComponent("minecraft:health")?.currentValue ?? 0);
  return { health, hunger: player.getComponent("minecraft:player.hunger")?.currentValue };
}

/** @param {import("./bot.js").Bot} bot */
export function status({ name, player, doing }) {
  const hand = held(player);
  return {
    bot_id: name,
    health: vitals(player),
    position: { ...cellOf(player.location), dimension: bare(player.dimension.id) },
    inventory_summary: { items: carried(player) },
    equipment: { hand: hand ? bare(hand.typeId) : null },
    doing,
    surroundings: surroundings(player),
  };
}

/** @param {Player} player */
export function describeState(player) {
  const { health, hunger = "unknown" } = vitals(player);
  return `Health ${health}, food ${hunger}, at ${spell(player.location)} in ${bare(player.dimension.id)}.`;
}

/** @param {Player} player */
export function describeInventory(player) {
  return carried(player).map(({ name, count }) => `${count} ${name}`).join(", ") || "Nothing.";
}

/** @param {Player} player */
export function describeHand(player) {
  const stack = held(player);
  return stack ? `${stack.amount} ${bare(stack.typeId)}` : "Nothing.";
}

/** @param {Player} player */
export function describeEntities(player) {
  const others = othersAround(player, SEARCH_RADIUS).slice(0, 20);
  return others.map((it) => `${spellEntity(it)} (${Math.round(distance(player.location, it.location))} away)`).join(", ") || "Nobody.";
}

/**
 * The 7×7×7 cube by kind, since a list of every block would swamp the model.
 * @param {Player} player
 * @returns {Task}
 */
export function* describeBlocks({ dimension, location }) {
  const [feet, steps] = [cellOf(location), [-3, -2, -1, 0, 1, 2, 3]];
  /** @type {Map<string, import("./space.js").Point[]>} */
  const kinds = new Map();
  for (const y of steps) {
    for (const cell of steps.flatMap((x) => steps.map((z) => moved(feet, x, y, z)))) {
      const name = blockAt(dimension, cell);
      if (name && name !== "air") kinds.set(name, [...(kinds.get(name) ?? []), cell]);
    }
    yield;
  }
  return [...kinds].map(([name, cells]) => `${cells.length} ${name}: ${nearestFirst(feet, cells).slice(0, 4).map(spell).join(", ")}`).join("; ") || "Only air.";
}

/**
 * @param {Player} player
 * @param {string} name
 * @returns {Task}
 */
export function* describeNearest({ dimension, location }, name) {
  const cells = yield* search(dimension, location, blockType(name), 10);
  if (cells.length === 0) throw new Failure("NOT_FOUND", `No ${name} is within ${SEARCH_RADIUS} blocks.`);
  return cells.map(spell).join(", ");
}
