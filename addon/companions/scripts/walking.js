// The game's navigation never says that it has arrived or given up, so these watch it.

import { playerInSight, playerNamed } from "./entities.js";
import { ahead, cellOf, distance, flatDistance, floorOf, spell, yawTowards } from "./space.js";
import { attempt, Failure, SECOND, wait } from "./task.js";
import { groundNear } from "./terrain.js";

/** @typedef {import("./bot.js").Bot} Bot */
/** @typedef {import("./space.js").Point} Point */
/**
 * @template [T=void]
 * @typedef {import("./task.js").Task<T>} Task
 */

/** How far to head for a goal to which the game finds no path at all. */
export const LEG = 12;
const BESIDE = 2;
const PATIENCE = 4 * SECOND;
const STEER_EVERY = SECOND / 2;
const QUARTER_TURNS = { forward: 0, right: 1, backward: 2, left: 3 };

/**
 * Gives whether the way is known to its end.
 * @param {Bot} bot
 * @param {Point} goal
 */
function steer({ player }, goal) {
  const { location, dimension } = player;
  if (!player.isOnGround) {
    // Navigation only starts on the ground, so a swimmer heads straight on.
    player.moveToLocation(goal);
    return false;
  }
  const route = player.navigateToLocation(goal);
  if (route.getPath().length === 0 && flatDistance(location, goal) > LEG) {
    const waypoint = groundNear(dimension, ahead(location, yawTowards(location, goal), LEG));
    if (waypoint) player.navigateToLocation(waypoint);
  } else if (route.isFullPath && distance(location, goal) < 1.5) {
    // A path ends anywhere in its last block or beside it.
    player.moveToLocation(goal);
  }
  return route.isFullPath;
}

/**
 * @param {Bot} bot
 * @param {() => Point} goal It may move.
 * @param {() => boolean} hasArrived
 * @param {number} patience Ticks without headway before it fails.
 * @returns {Task}
 */
export function* walk(bot, goal, hasArrived, patience = PATIENCE) {
  const { player } = bot;
  /** Headway is a cell not yet trodden, so going in circles is none. */
  const trodden = new Set();
  let [previous, aim, releases] = [player.location, player.location, bot.releases];
  let [stalled, sinceSteering, hasPath] = [0, Infinity, true];
  while (!hasArrived()) {
    const { location } = player;
    if (releases !== bot.releases) {
      trodden.clear();
      [sinceSteering, releases, previous] = [Infinity, bot.releases, location];
    }
    const column = spell({ ...location, y: 0 });
    if (!trodden.has(column)) stalled = 0;
    trodden.add(column);
    if (++stalled > patience) {
      player.stopMoving();
      const why = hasPath ? "Stuck on the way to" : "No path on foot to";
      throw new Failure(hasPath ? "STUCK" : "NO_PATH", `${why} ${spell(goal())}; stopped at ${spell(player.location)}. Try another spot, or clear the way.`);
    }
    // A path that is being walked is kept, since each new one may choose the other way round an obstacle.
    const [hasHalted, hasGoalMoved] = [flatDistance(previous, location) < 0.01, distance(aim, goal()) > 1];
    if (++sinceSteering >= STEER_EVERY && (hasHalted || hasGoalMoved) && (player.isOnGround || player.isInWater)) {
      if (hasGoalMoved) trodden.clear();
      trodden.add(column);
      aim = goal();
      [hasPath, sinceSteering] = [steer(bot, aim), 0];
    }
    previous = location;
    yield;
  }
  player.stopMoving();
}

/**
 * @param {Bot} bot
 * @param {Point} point
 * @returns {Task<string>}
 */
export function* moveTo(bot, point) {
  const { player } = bot;
  const total = Math.round(distance(player.location, point));
  // A model often names the ground itself, or guesses the height. Far ground is not loaded until the bot nears it.
  let ground = groundNear(player.dimension, point);
  const goal = () => (ground ??= groundNear(player.dimension, point)) ?? floorOf(cellOf(point));
  yield* walk(bot, goal, () => {
    const target = ground ?? floorOf(cellOf(point));
    bot.reportProgress(Math.max(0, total - Math.round(distance(player.location, target))), total);
    return flatDistance(player.location, target) < 0.5 && Math.abs(player.location.y - target.y) < 1.3;
  });
  return `At ${spell(player.location)}.`;
}

/**
 * Ends facing as it began, so that a series of moves shares one meaning of "left".
 * @param {Bot} bot
 * @param {keyof typeof QUARTER_TURNS} direction
 * @param {number} blocks
 * @returns {Task<string>}
 */
export function* move(bot, direction, blocks) {
  const degrees = bot.player.getRotation().y;
  const said = yield* moveTo(bot, ahead(bot.player.location, ((degrees + 90 * QUARTER_TURNS[direction]) * Math.PI) / 180, blocks));
  bot.player.setBodyRotation(degrees);
  return said;
}

/**
 * @param {Bot} bot
 * @param {string} name
 * @returns {Task<import("@minecraft/server").Player>}
 */
export function* goToPlayer(bot, name) {
  let other = playerInSight(bot.player, name);
  const place = () => {
    if (!other.isValid || other.dimension.id !== bot.player.dimension.id) other = playerInSight(bot.player, name);
    return other.location;
  };
  const total = Math.round(distance(bot.player.location, place()));
  yield* walk(bot, place, () => {
    const away = distance(bot.player.location, place());
    bot.reportProgress(Math.max(0, total - Math.round(away)), total);
    return away <= BESIDE;
  });
  bot.player.lookAtEntity(other);
  return other;
}

/**
 * Never ends: a player who is away or out of reach is waited for.
 * @param {Bot} bot
 * @param {string} name
 * @returns {Task}
 */
export function* follow(bot, name) {
  for (;;) {
    const other = playerNamed(name);
    const isAway = other?.dimension.id === bot.player.dimension.id && distance(bot.player.location, other.location) > BESIDE;
    if (isAway && !(yield* attempt(goToPlayer(bot, name)))) {
      bot.player.stopMoving();
      yield* wait(SECOND);
    }
    yield* wait(5);
  }
}
