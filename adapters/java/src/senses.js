// What a bot has and sees, in few words.

const { Vec3 } = require("vec3");

/** @import { Bot, Entity } from "./types.js" */

const SIGHT = 32;
/** How far `surroundings` looks for blocks: sideways, and up or down. */
const [WIDTH, HEIGHT] = [12, 5];
const NOTABLE = /_(log|ore|bed|door)$|^(water|lava|fire|stone|sand|gravel|clay|crafting_table|furnace|chest|barrel|wheat|sugar_cane|pumpkin|melon|(crimson|warped)_stem)$/;
const NOT_MOBS = /^(item|experience_orb|.*arrow|.*item_frame|painting|armor_stand|falling_block|.*_display|marker|.*boat|.*minecart)$/;
/** Below comes first: it is the side that a block is best placed against. */
const SIDES = [new Vec3(0, -1, 0), new Vec3(1, 0, 0), new Vec3(-1, 0, 0), new Vec3(0, 0, 1), new Vec3(0, 0, -1), new Vec3(0, 1, 0)];

/** @param {Vec3} position */
const spot = (position) => position.floored().toArray().join(",");
/** @param {Entity} entity */
const label = (entity) => entity.username ?? entity.name ?? "unknown";
/** @param {{name: string}} block */
const isAir = (block) => /^(cave_|void_)?air$/.test(block.name);
/** @param {Bot} bot */
const eyes = (bot) => bot.entity.position.offset(0, 1.62, 0);

/**
 * Whether a side of the block is open, so that it can be seen and dug.
 * @param {Bot} bot
 * @param {Vec3} position
 */
function isExposed(bot, position) {
  return SIDES.some((side) => {
    const neighbour = position.plus(side);
    return bot.world.getColumnAt(neighbour) && bot.registry.blocksByStateId[bot.world.getBlockStateId(neighbour)]?.boundingBox === "empty";
  });
}

/**
 * How many of each item the bot carries.
 * @param {Bot} bot
 */
function stock(bot) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { name, count } of bot.inventory.items()) counts.set(name, (counts.get(name) ?? 0) + count);
  return counts;
}

/** @param {Map<string, number>} counts */
function listItems(counts) {
  return [...counts].map(([name, count]) => `${count} ${name}`).join(", ");
}

/**
 * Everything else in sight, nearest first.
 * @param {Bot} bot
 */
function entitiesAround(bot) {
  return Object.values(bot.entities)
    .filter((entity) => entity !== bot.entity && (entity.name || entity.username))
    .map((entity) => ({ entity, distance: entity.position.distanceTo(bot.entity.position) }))
    .filter(({ distance }) => distance <= SIGHT)
    .sort((a, b) => a.distance - b.distance);
}

/**
 * The nearest exposed block of each notable kind.
 * @param {Bot} bot
 */
function landmarks(bot) {
  const feet = bot.entity.position.floored();
  /** @type {Map<string, {position: Vec3, distance: number}>} */
  const nearest = new Map();
  const at = feet.clone();
  for (at.x = feet.x - WIDTH; at.x <= feet.x + WIDTH; at.x++) {
    for (at.z = feet.z - WIDTH; at.z <= feet.z + WIDTH; at.z++) {
      for (at.y = feet.y - HEIGHT; at.y <= feet.y + HEIGHT; at.y++) {
        const name = bot.registry.blocksByStateId[bot.world.getBlockStateId(at)]?.name;
        if (!name || !NOTABLE.test(name)) continue;
        const distance = at.distanceSquared(feet);
        if (distance < (nearest.get(name)?.distance ?? Infinity) && isExposed(bot, at)) nearest.set(name, { position: at.clone(), distance });
      }
    }
  }
  return [...nearest].sort(([, a], [, b]) => a.distance - b.distance).map(([name, { position }]) => `${name} ${spot(position)}`);
}

/**
 * As many entries as fit.
 * @param {string} title
 * @param {string[]} entries
 * @param {number} room
 */
function section(title, entries, room) {
  const kept = entries.filter((entry) => (room -= entry.length + 2) >= 0);
  return kept.length > 0 ? `. ${title}: ${kept.join("; ")}` : "";
}

/** @param {Bot} bot */
function surroundings(bot) {
  const ground = bot.blockAt(bot.entity.position.offset(0, -0.1, 0))?.name ?? "unknown";
  const others = entitiesAround(bot).map(({ entity }) => entity);
  const placed = (/** @type {Entity} */ entity) => `${label(entity)} ${spot(entity.position)}`;
  const players = others.filter((entity) => entity.username).map(placed);
  const mobs = others.filter((entity) => !entity.username && !NOT_MOBS.test(label(entity)));
  const kinds = mobs.filter((entity, index) => mobs.findIndex((other) => other.name === entity.name) === index).map(placed);
  return `On ${ground}${section("Blocks", landmarks(bot), 180)}${section("Players", players, 90)}${section("Mobs", kinds, 90)}`;
}

/**
 * The fields of a `status_report`. Numbers are whole, so that a bot at rest has nothing new to report.
 * @param {Bot} bot
 */
function status(bot) {
  const { x, y, z } = bot.entity.position.floored();
  return {
    health: { health: Math.ceil(bot.health), hunger: bot.food },
    position: { x, y, z, dimension: bot.game.dimension },
    inventory_summary: { items: [...stock(bot)].map(([name, count]) => ({ name, count })) },
    equipment: { hand: bot.heldItem?.name ?? null },
    surroundings: surroundings(bot),
  };
}

module.exports = { NOT_MOBS, SIDES, SIGHT, entitiesAround, eyes, isAir, isExposed, label, listItems, spot, status, stock };
