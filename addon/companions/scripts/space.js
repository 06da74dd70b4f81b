// Points, cells and names, with no call into the game.

/** @typedef {import("@minecraft/server").Vector3} Point */

/** @type {(point: Point, x: number, y: number, z: number) => Point} */
export const moved = (point, x, y, z) => ({ x: point.x + x, y: point.y + y, z: point.z + z });

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

/** @type {(a: Point, b: Point) => number} */
export const flatDistance = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

/** @type {(point: Point) => Point} */
export const cellOf = ({ x, y, z }) => ({ x: Math.floor(x), y: Math.floor(y), z: Math.floor(z) });

/** @type {(cell: Point) => Point} */
export const centreOf = (cell) => moved(cell, 0.5, 0.5, 0.5);

/** @type {(cell: Point) => Point} */
export const floorOf = (cell) => moved(cell, 0.5, 0, 0.5);

/**
 * Yaw is in radians: 0 is south, and a quarter turn is west.
 * @type {(point: Point, yaw: number, blocks: number) => Point}
 */
export const ahead = (point, yaw, blocks) => moved(point, -Math.sin(yaw) * blocks, 0, Math.cos(yaw) * blocks);

/** @type {(origin: Point, target: Point) => number} */
export const yawTowards = (origin, target) => Math.atan2(origin.x - target.x, target.z - origin.z);

/** @type {(origin: Point, points: Point[]) => Point[]} */
export const nearestFirst = (origin, points) =>
  points
    .map((point) => ({ point, away: distance(origin, point) }))
    .sort((a, b) => a.away - b.away)
    .map((it) => it.point);

/** @type {(point: Point) => string} */
export const spell = ({ x, y, z }) => [x, y, z].map(Math.floor).join(" ");

/** @type {(id: string) => string} */
export const bare = (id) => id.replace(/^minecraft:/, "");
