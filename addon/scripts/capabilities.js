// What the server can ask of the world. Names and shapes are those of the Python server's add-on.

import { EquipmentSlot, system, world } from "@minecraft/server";

import { putContents, takeContents } from "./contents.js";
import { takeDeeds } from "./deeds.js";
import { placeBlocks } from "./placing.js";
import { readBlocks } from "./reading.js";

/** @typedef {import("@minecraft/server").Player} Player */
/** @typedef {import("@minecraft/server").Vector3} Vector3 */
/** @typedef {import("@minecraft/server").ItemStack} ItemStack */

const MAX_PLAYERS = 10;
const MAX_ENTITIES = 20;
/** A survey has this many steps from the player to each side, so that it fits in one tick. */
const STEPS = 4;
const HILL = 48;
const WORN = [EquipmentSlot.Mainhand, EquipmentSlot.Offhand, EquipmentSlot.Head, EquipmentSlot.Chest, EquipmentSlot.Legs, EquipmentSlot.Feet];

/** @param {Vector3} place */
const cell = ({ x, y, z }) => ({ x: Math.floor(x), y: Math.floor(y), z: Math.floor(z) });

/** @param {ItemStack} item */
const described = ({ typeId, amount, nameTag }) => ({ typeId, amount, nameTag });

/** @param {string} name */
export function named(name) {
  const player = world.getAllPlayers().find((it) => it.name.toLowerCase() === name.toLowerCase());
  if (!player) throw new Error(`${name} is not in the world`);
  return player;
}

/** @param {string} target */
const selected = (target) => (target === "@a" ? world.getAllPlayers().slice(0, MAX_PLAYERS) : [named(target)]);

/**
 * The ground in one column: a cave's floor if the player is in one, and never a tree.
 * @param {Player} player
 * @param {number} x
 * @param {number} z
 */
function groundAt({ dimension, location }, x, z) {
  /** @param {number} height */
  const below = (height) => {
    const y = Math.min(Math.floor(location.y) + height, dimension.heightRange.max - 1);
    let block = dimension.getBlockBelow({ x, y, z }, { includeLiquidBlocks: true });
    for (let tries = 0; block && tries < HILL && /leaves|_log$/.test(block.typeId); tries++) {
      block = dimension.getBlockBelow({ x, y: block.y - 1, z }, { includeLiquidBlocks: true });
    }
    return { block, isBuried: block !== undefined && block.y >= y - 1 };
  };
  try {
    const near = below(2);
    const far = near.isBuried ? below(HILL) : near;
    return far.isBuried ? undefined : far.block;
  } catch {
    // The chunk is not loaded.
    return undefined;
  }
}

/** @type {Record<string, (payload: any) => object>} */
const CAPABILITIES = {
  /** @param {{target: string}} payload */
  get_player_snapshot: ({ target }) => ({
    players: selected(target).map((player) => ({
      name: player.name,
      health: player.getComponent("minecraft:health")?.currentValue,
      level: player.level,
      location: cell(player.location),
      facing: ["south", "west", "north", "east"][Math.round(player.getRotation().y / 90) & 3],
      dimension: player.dimension.id,
      gameMode: player.getGameMode(),
      tags: player.getTags().slice(0, 10),
    })),
  }),

  /** @param {{target: string}} payload */
  get_inventory_snapshot: ({ target }) => ({
    inventories: selected(target).map((player) => {
      const container = player.getComponent("minecraft:inventory")?.container;
      const items = Array.from({ length: container?.size ?? 0 }, (_, slot) => container?.getItem(slot));
      const worn = WORN.map((slot) => [slot, player.getComponent("minecraft:equippable")?.getEquipment(slot)?.typeId]);
      return { player: player.name, items: items.flatMap((item) => (item ? [described(item)] : [])), equipment: Object.fromEntries(worn) };
    }),
  }),

  /** @param {{target: string, max_distance: number, include_liquid_blocks: boolean, include_passable_blocks: boolean}} payload */
  get_look_block({ target, max_distance, include_liquid_blocks, include_passable_blocks }) {
    const options = { maxDistance: max_distance, includeLiquidBlocks: include_liquid_blocks, includePassableBlocks: include_passable_blocks };
    const hit = named(target).getBlockFromViewDirection(options);
    if (!hit) return { hit: false };
    const { typeId, location, permutation } = hit.block;
    return { hit: true, block: { typeId, location, states: permutation.getAllStates() }, face: hit.face };
  },

  /** @param {{target: string, entity_type?: string, radius: number}} payload */
  find_entities({ target, entity_type, radius }) {
    const { dimension, location } = named(target);
    const found = dimension.getEntities({ location, maxDistance: radius, closest: MAX_ENTITIES, ...(entity_type ? { type: entity_type } : {}) });
    return { entities: found.map((it) => ({ typeId: it.typeId, position: cell(it.location), nameTag: it.nameTag || undefined })) };
  },

  /** @param {{command: string}} payload */
  run_world_command({ command }) {
    const { successCount } = world.getDimension("overworld").runCommand(command);
    if (!successCount) throw new Error("the command changed nothing");
    return { successCount };
  },

  /** @param {{target: string, radius: number}} payload */
  survey_area({ target, radius }) {
    const player = named(target);
    const [centre, step] = [cell(player.location), Math.ceil(radius / STEPS)];
    const offsets = Array.from({ length: 2 * STEPS + 1 }, (_, index) => (index - STEPS) * step);
    const rows = offsets.map((dz) => offsets.map((dx) => groundAt(player, centre.x + dx, centre.z + dz)));
    /** @type {Record<string, number>} */
    const surface = {};
    for (const block of rows.flat()) if (block) surface[block.typeId] = (surface[block.typeId] ?? 0) + 1;
    const firstColumn = { x: centre.x + offsets[0], z: centre.z + offsets[0] };
    return { firstColumn, step, groundY: rows.map((row) => row.map((block) => block?.y ?? "?").join(" ")), surface };
  },

  put_contents: putContents,
  take_contents: takeContents,
  take_deeds: takeDeeds,
};

/**
 * The work of one call, which never throws.
 * @param {string} name
 * @param {any} payload
 * @param {number} tick When the call came, which may be well before its first step.
 * @returns {import("./jobs.js").Work}
 */
export function* perform(name, payload, tick = system.currentTick) {
  try {
    if (name === "place_blocks") return { ok: true, payload: yield* placeBlocks(payload, tick) };
    if (name === "read_blocks") return { ok: true, payload: yield* readBlocks(payload) };
    if (!Object.keys(CAPABILITIES).includes(name)) throw new Error(`this add-on has no ${name}`);
    return { ok: true, payload: CAPABILITIES[name](payload) };
  } catch (error) {
    return { ok: false, payload: { error: error instanceof Error ? error.message : String(error) } };
  }
}
