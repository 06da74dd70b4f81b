// Walking, following and held keys. Anyone may ask for these, so no path digs or builds.

const { setTimeout: sleep } = require("node:timers/promises");

const { Movements, goals } = require("mineflayer-pathfinder");

const { Failure } = require("./failure.js");
const { spot } = require("./senses.js");

/** @import { Bot, Goal } from "./types.js" */
/** @import { ControlState } from "mineflayer" */

/** Longer than the pathfinder may think, which is 5 s. */
const PATIENCE = 8000;
/** How much dearer than the straight line a path may be. It ends a hopeless search early. */
const DETOUR = 64;

class Legs {
  /** @type {Map<ControlState, number>} The keys that are held, and until when. */
  #held = new Map();
  /** @type {InstanceType<typeof goals.GoalFollow> | undefined} */
  #trail;

  /** @param {Bot} bot */
  constructor(bot) {
    this.bot = bot;
    this.movements = Object.assign(new Movements(bot), { canDig: false, allow1by1towers: false, scafoldingBlocks: [], maxDropDown: 4 });
    Object.assign(bot.pathfinder, { searchRadius: DETOUR, tickTimeout: 20 });
    bot.pathfinder.setMovements(this.movements);
    bot.on("physicsTick", () => this.#press());
  }

  /**
   * @param {Goal} goal
   * @param {boolean} isLasting Whether to keep the goal after reaching it.
   */
  head(goal, isLasting = false) {
    // A user's tool may have left movements that dig.
    this.bot.pathfinder.setMovements(this.movements);
    this.bot.pathfinder.setGoal(goal, isLasting);
  }

  /**
   * @param {Goal} goal
   * @param {AbortSignal} signal Whoever aborts it also calls `stand`.
   * @param {() => void} [onHeadway]
   */
  async walk(goal, signal, onHeadway) {
    signal.throwIfAborted();
    const { bot } = this;
    const remaining = () => goal.heuristic(/** @type {any} */ (bot.entity.position.floored()));
    let [hasArrived, isPlanned, atPlanning] = [false, false, remaining()];
    let mark = { position: bot.entity.position.clone(), time: performance.now() };
    const arrive = () => void (hasArrived = true);
    const plan = (/** @type {{status: string}} */ { status }) => void (isPlanned = status !== "partial");
    bot.on("goal_reached", arrive).on("path_update", plan);
    try {
      this.head(goal);
      for (;;) {
        await sleep(50, undefined, { signal });
        // A search that took several ticks may outlive the arrival, and would pin the bot to its goal for seconds.
        if (hasArrived) return this.stand();
        const { position } = bot.entity;
        if (position.distanceTo(mark.position) > 1.5) {
          mark = { position: position.clone(), time: performance.now() };
          onHeadway?.();
        }
        if (performance.now() - mark.time > PATIENCE) throw new Failure("STUCK", `Stuck at ${spot(position)}. Try another place, or clear the way.`);
        if (!isPlanned || bot.pathfinder.isMoving() || !(bot.entity.onGround || isSwimming(bot))) continue;
        if (goal.isEnd(/** @type {any} */ (position.floored()))) return;
        // A far goal is reached in legs, each to the edge of what is loaded.
        if (remaining() > atPlanning - 1) throw new Failure("NO_PATH", `No path without digging or building. Got as far as ${spot(position)}.`);
        [isPlanned, atPlanning] = [false, remaining()];
        this.head(goal);
      }
    } finally {
      bot.off("goal_reached", arrive).off("path_update", plan);
      if (bot.pathfinder.goal === goal) this.stand();
    }
  }

  /**
   * Call it often: a player who comes back into sight is a new entity.
   * @param {string} name
   */
  follow(name) {
    const entity = this.bot.players[name]?.entity;
    if (!entity || (this.#trail?.entity === entity && this.bot.pathfinder.goal === this.#trail)) return;
    this.#trail = new goals.GoalFollow(entity, 2);
    this.head(this.#trail, true);
  }

  stopFollowing() {
    if (this.bot.pathfinder.goal === this.#trail) this.stand();
  }

  /**
   * @param {ControlState} control
   * @param {number} milliseconds 0 lets go.
   */
  hold(control, milliseconds) {
    this.#held.set(control, performance.now() + milliseconds);
    this.bot.setControlState(control, milliseconds > 0);
  }

  /** Ends the walk. Held keys stay. */
  stand() {
    this.bot.pathfinder.setGoal(null);
  }

  letGo() {
    this.#held.clear();
    this.bot.clearControlStates();
  }

  /** The pathfinder lets go of every key, so they are pressed again when it rests. */
  #press() {
    if (this.bot.pathfinder.isMoving()) return;
    // Standing still under water would drown it.
    if (isSwimming(this.bot) && !this.#held.has("jump")) this.hold("jump", 200);
    for (const [control, until] of this.#held) {
      const isDown = performance.now() < until;
      this.bot.setControlState(control, isDown);
      if (!isDown) this.#held.delete(control);
    }
  }
}

/** @param {Bot} bot */
function isSwimming(bot) {
  return bot.blockAt(bot.entity.position.offset(0, 1, 0))?.name === "water" || (!bot.entity.onGround && bot.blockAt(bot.entity.position)?.name === "water");
}

exports.Legs = Legs;
