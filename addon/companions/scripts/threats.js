// The threat watch: what to run from, and when to stop running.

import { system } from "@minecraft/server";

import { canSee, isAlive, kindOf, othersAround } from "./entities.js";
import { ahead, flatDistance, yawTowards } from "./space.js";
import { attempt, SECOND } from "./task.js";
import { groundNear } from "./terrain.js";
import { LEG, walk } from "./walking.js";

/** @typedef {import("@minecraft/server").Entity} Entity */

const HOSTILE = /zombie|husk|drowned|skeleton|stray|bogged|creeper|spider|enderman|witch|slime|blaze|ghast|magma_cube|silverfish|vex|evocation_illager/;
const HARMLESS = /horse|happy_ghast/;
export const SCAN_EVERY = 2 * SECOND;
const RANGE = 16;
const HEIGHT = 5;
const SAFE_DISTANCE = 30;
const CLEAR_SCANS = 3;
const LONGEST_FLIGHT = 20 * SECOND;
/** A mob that sits by the work would otherwise keep the bot going to and fro. */
const FLIGHTS_PER_MOB = 2;
const MEMORY = 60 * SECOND;
/** Straight away first, then ever more to the side. In radians. */
const SWERVES = [0, 0.8, -0.8, 1.6, -1.6];

export class ThreatWatch {
  /** @param {import("./bot.js").Bot} bot */
  constructor(bot) {
    this.bot = bot;
    /** @type {Map<string, {flights: number, forgetAt: number}>} */
    this.fled = new Map();
  }

  /** The nearest mob worth running from. */
  scan() {
    const { player, quarry } = this.bot;
    for (const [id, { forgetAt }] of this.fled) if (forgetAt <= system.currentTick) this.fled.delete(id);
    return othersAround(player, RANGE).find((mob) => {
      const kind = kindOf(mob);
      if (!HOSTILE.test(kind) || HARMLESS.test(kind) || kind === quarry) return false;
      const isOldNews = (this.fled.get(mob.id)?.flights ?? 0) >= FLIGHTS_PER_MOB;
      return !isOldNews && isAlive(mob) && Math.abs(mob.location.y - player.location.y) <= HEIGHT && canSee(player, mob);
    });
  }

  /**
   * @param {Entity} first
   * @returns {import("./task.js").Task}
   */
  *flee(first) {
    const met = new Set([first.id]);
    let [danger, clear] = [first.location, 0];
    const running = this.keepAway(() => danger);
    for (let tick = 1; tick <= LONGEST_FLIGHT && clear < CLEAR_SCANS; tick++) {
      if (running.next().done) break;
      yield;
      if (tick % SCAN_EVERY > 0) continue;
      const threat = this.scan();
      clear = threat ? 0 : clear + 1;
      if (threat) {
        met.add(threat.id);
        danger = threat.location;
      }
    }
    for (const id of met) {
      const flights = clear < CLEAR_SCANS ? FLIGHTS_PER_MOB : (this.fled.get(id)?.flights ?? 0) + 1;
      this.fled.set(id, { flights, forgetAt: system.currentTick + MEMORY });
    }
  }

  /**
   * Ends only when the bot is cornered.
   * @param {() => import("./space.js").Point} danger
   * @returns {import("./task.js").Task}
   */
  *keepAway(danger) {
    const { player } = this.bot;
    const isSafe = () => flatDistance(player.location, danger()) >= SAFE_DISTANCE;
    player.isSprinting = true;
    for (let swerve = 0; swerve < SWERVES.length; yield) {
      if (isSafe()) continue;
      const point = ahead(player.location, yawTowards(danger(), player.location) + SWERVES[swerve], LEG);
      const goal = groundNear(player.dimension, point) ?? point;
      const leg = walk(this.bot, () => goal, () => isSafe() || flatDistance(player.location, goal) < 2, SECOND);
      swerve = (yield* attempt(leg)) ? 0 : swerve + 1;
    }
  }
}
