// Keeps the deaths, broken blocks and pressed buttons that standing orders wait for, until the agent takes them.

import { Player, system, world } from "@minecraft/server";

/** @typedef {{on: string, player: string, block?: string, at: number[], dimension: string}} Deed */

const MAX_KEPT = 100;
/** The agent asks twice a second while an order waits. After this many ticks none does, and nothing is kept. */
const WANTED_TICKS = 100;

/** @type {Map<string, number>} When each kind was last asked for. */
const asked = new Map();
/** @type {{deed: Deed, tick: number}[]} */
let kept = [];

/** @param {number} tick */
const isRecent = (tick) => system.currentTick - tick < WANTED_TICKS;

/**
 * @param {string} on
 * @param {import("@minecraft/server").Entity | undefined} entity
 * @param {{location: import("@minecraft/server").Vector3, dimension: {id: string}}} place
 * @param {string} [block]
 */
function keep(on, entity, place, block) {
  if (!isRecent(asked.get(on) ?? -Infinity) || kept.length >= MAX_KEPT) return;
  if (!(entity instanceof Player)) return;
  const { x, y, z } = place.location;
  kept.push({ deed: { on, player: entity.name, block, at: [x, y, z].map(Math.floor), dimension: place.dimension.id }, tick: system.currentTick });
}

world.afterEvents.entityDie.subscribe(({ deadEntity }) => keep("death", deadEntity, deadEntity), { entityTypes: ["minecraft:player"] });
world.afterEvents.playerBreakBlock.subscribe(({ player, block, brokenBlockPermutation }) => keep("break", player, block, brokenBlockPermutation.type.id));
world.afterEvents.buttonPush.subscribe(({ source, block }) => keep("button", source, block));

/**
 * With no kinds it takes nothing, which is how the agent finds out that the add-on can do this.
 * @param {{kinds: string[]}} payload
 */
export function takeDeeds({ kinds }) {
  if (kinds.length === 0) return { deeds: [] };
  for (const kind of kinds) asked.set(kind, system.currentTick);
  const deeds = kept.filter((it) => isRecent(it.tick)).map((it) => it.deed);
  kept = [];
  return { deeds };
}
