// The threat watch.

const { EventEmitter } = require("node:events");

const { goals } = require("mineflayer-pathfinder");

const { entitiesAround, eyes } = require("./senses.js");

/** @import { Bot, Entity } from "./types.js" */

const HOSTILE = /zombie|husk|drowned|skeleton|stray|creeper|spider|enderman|witch|slime|blaze|ghast|magma_cube|silverfish|vex|evoker/;
const HARMLESS = /_horse$|^happy_/;
const SCAN_INTERVAL = 2000;
const RANGE = 16;
const MAX_HEIGHT = 6;
const FLIGHT_LENGTH = 30;
const CLEAR_SCANS = 3;
/** A flight is given up after this many scans, and the watch then rests, so that a cornered bot still works. */
const FLIGHT_SCANS = 10;
const RESTING_SCANS = 15;

/**
 * @param {Bot} bot
 * @param {Entity} entity
 */
function isInView(bot, entity) {
  const line = entity.position.offset(0, entity.height / 2, 0).minus(eyes(bot));
  const distance = line.norm();
  return distance < 1 || !bot.world.raycast(eyes(bot), line.normalize(), distance);
}

/**
 * @param {Bot} bot
 * @param {string} [foe] A kind to overlook.
 */
function nearestThreat(bot, foe) {
  return entitiesAround(bot).find(({ entity, distance }) => {
    const name = entity.name?.toLowerCase() ?? "";
    if (distance > RANGE || !HOSTILE.test(name) || HARMLESS.test(name) || name === foe) return false;
    return Math.abs(entity.position.y - bot.entity.position.y) <= MAX_HEIGHT && isInView(bot, entity);
  })?.entity;
}

/** Emits `flee` with the threat's name, before the legs are taken, and `safe` after they are given back. */
class Fear extends EventEmitter {
  /** @type {{threat: string, scans: number, clear: number} | undefined} */
  flight;
  #resting = 0;

  /**
   * @param {Bot} bot
   * @param {import("./legs.js").Legs} legs
   */
  constructor(bot, legs) {
    super();
    this.bot = bot;
    this.legs = legs;
  }

  /** @param {string} [foe] A kind of mob that the bot is fighting. */
  scan(foe) {
    if (this.#resting-- > 0) return;
    const threat = nearestThreat(this.bot, foe);
    if (!this.flight) {
      if (!threat) return;
      this.flight = { threat: threat.name?.toLowerCase() ?? "mob", scans: 0, clear: 0 };
      this.emit("flee", this.flight.threat);
    }
    this.flight.clear = threat ? 0 : this.flight.clear + 1;
    if (this.flight.clear >= CLEAR_SCANS) this.end();
    else if (++this.flight.scans > FLIGHT_SCANS) this.giveUp();
    else if (threat) this.#runFrom(threat);
  }

  end() {
    if (!this.flight) return;
    this.flight = undefined;
    this.legs.stand();
    this.emit("safe");
  }

  giveUp() {
    if (this.flight) this.#resting = RESTING_SCANS;
    this.end();
  }

  /** @param {Entity} threat */
  #runFrom(threat) {
    const { x, z } = this.bot.entity.position;
    const angle = Math.atan2(z - threat.position.z, x - threat.position.x);
    this.legs.head(new goals.GoalNearXZ(x + FLIGHT_LENGTH * Math.cos(angle), z + FLIGHT_LENGTH * Math.sin(angle), 3));
  }
}

exports.Fear = Fear;
exports.SCAN_INTERVAL = SCAN_INTERVAL;
