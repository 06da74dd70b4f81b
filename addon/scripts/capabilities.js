// What the server can ask of the world. Names and shapes are those of the Python server's add-on.

import { EquipmentSlot, world } from "@minecraft/server";

import { putContents, takeContents } from "./contents.js";

/** @typedef {import("@minecraft/server").Player} Player */
/** @typedef {import("@minecraft/server").Vector3} Vector3 */
/** @typedef {import("@minecraft/server").ItemStack} ItemStack */
/** @typedef {import("@minecraft/server").Block} Block */
/** @typedef {[number, number, number]} Cell */

const MAX_PLAYERS = 10;
const MAX_ENTITIES = 20;
/** A survey has this many steps from the player to each side, so that it fits in one tick. */
const STEPS = 4;
const HILL = 48;
/** A box is read in one tick, so a larger one would hold up the game. */
const MAX_CELLS = 2048;
const DIMENSIONS = ["overworld", "nether", "the_end"];
const WORN = [EquipmentSlot.Mainhand, EquipmentSlot.Offhand, EquipmentSlot.Head, EquipmentSlot.Chest, EquipmentSlot.Legs, EquipmentSlot.Feet];

/** @param {Vector3} place */
const cell = ({ x, y, z }) => ({ x: Math.floor(x), y: Math.floor(y), z: Math.floor(z) });

/** @param {ItemStack} item */
const described = ({ typeId, amount, nameTag }) => ({ typeId, amount, nameTag });

/** @param {string} name */
function named(name) {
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

/** @param {Block} block */
function holdsItems(block) {
  const container = block.getComponent("minecraft:inventory")?.container;
  return container !== undefined && container.emptySlotsCount < container.size;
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

  /** @param {{dimension: string, from: Cell, to: Cell}} payload */
  read_blocks({ dimension: id, from, to }) {
    if (!DIMENSIONS.includes(id)) throw new Error(`dimension must be one of ${DIMENSIONS.join(", ")}`);
    const dimension = world.getDimension(id);
    /** @type {Map<string, number>} Each entry of the palette as JSON, and its place. */
    const places = new Map();
    /** @type {number[]} A place in the palette and a length, in turn. */
    const runs = [];
    /** @type {Cell[]} */
    const filled = [];
    for (const [x, y, z] of cellsOf(from, to)) {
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
  },
};

/**
 * @param {string} name
 * @param {unknown} payload
 * @returns {{ok: boolean, payload: object}}
 */
export function answer(name, payload) {
  try {
    if (!Object.keys(CAPABILITIES).includes(name)) throw new Error(`this add-on has no ${name}`);
    return { ok: true, payload: CAPABILITIES[name](payload) };
  } catch (error) {
    return { ok: false, payload: { error: error instanceof Error ? error.message : String(error) } };
  }
}
