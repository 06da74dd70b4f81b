// Finds players and mobs.

import { world } from "@minecraft/server";

import { bare, distance } from "./space.js";
import { Failure } from "./task.js";

/** @typedef {import("@minecraft/server").Entity} Entity */

/** @param {string} name */
export function playerNamed(name) {
  return world.getAllPlayers().find((it) => it.isValid && it.name.toLowerCase() === name.toLowerCase());
}

/**
 * Another player in the seeker's dimension.
 * @param {Entity} seeker
 * @param {string} name
 */
export function playerInSight(seeker, name) {
  const player = playerNamed(name);
  if (!player || player.dimension.id !== seeker.dimension.id) throw new Failure("NOT_FOUND", `No player called ${name} is in this dimension.`);
  if (player.id === seeker.id) throw new Failure("INVALID_PARAMS", `${name} is you. Name another player.`);
  return player;
}

/** @type {(entity: Entity) => boolean} */
export const isAlive = (entity) => entity.isValid && (entity.getComponent("minecraft:health")?.currentValue ?? 0) > 0;

/** @type {(entity: Entity) => string} */
export const kindOf = (entity) => bare(entity.typeId);

/**
 * Nearest first.
 * @param {Entity} seeker
 * @param {number} maxDistance
 */
export function othersAround({ id, dimension, location }, maxDistance) {
  return dimension
    .getEntities({ location, maxDistance, closest: 64 })
    .filter((it) => it.isValid && it.id !== id)
    .map((entity) => ({ entity, away: distance(location, entity.location) }))
    .sort((a, b) => a.away - b.away)
    .map((it) => it.entity);
}

/**
 * Whether no block stands between their heads.
 * @param {Entity} seeker
 * @param {Entity} other
 */
export function canSee(seeker, other) {
  const [eye, head] = [seeker.getHeadLocation(), other.getHeadLocation()];
  const away = distance(eye, head);
  if (away < 1) return true;
  const direction = { x: (head.x - eye.x) / away, y: (head.y - eye.y) / away, z: (head.z - eye.z) / away };
  const hit = seeker.dimension.getBlockFromRay(eye, direction, { maxDistance: Math.ceil(away), includePassableBlocks: false });
  return !hit || distance(eye, hit.block.center()) > away;
}
