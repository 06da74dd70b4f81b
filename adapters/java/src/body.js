// A bot while it is in the game. It decides who has the legs: a flight, else the action, else following.

const { once } = require("node:events");

const { Failure } = require("./failure.js");
const { Fear, SCAN_INTERVAL } = require("./fear.js");
const { Legs } = require("./legs.js");
const { isAction, timeoutOf } = require("./schema.js");
const { Task } = require("./task.js");
const { Voice } = require("./voice.js");

/** @import { Args, Bot, Call, Tool } from "./types.js" */
/** @typedef {{name: string, foe?: string, stop: AbortController, attempt?: {task: Task, stop: AbortController}}} Action */

const FOLLOW_INTERVAL = 500;
/** An action that leads back to the same danger fails after this many flights. */
const MAX_FLIGHTS = 3;
const INTERRUPTED = new Failure("INTERRUPTED", "Interrupted by a threat.");

class Body {
  /** @type {Action | undefined} */
  #action;

  /**
   * @param {Bot} bot
   * @param {{leader?: string}} orders Whom to follow. It outlasts the connection.
   */
  constructor(bot, orders) {
    this.bot = bot;
    this.orders = orders;
    this.voice = new Voice(bot);
    this.legs = new Legs(bot);
    this.fear = new Fear(bot, this.legs).on("flee", () => this.#interrupt());
    this.timers = [setInterval(() => this.#watch(), SCAN_INTERVAL), setInterval(() => this.#follow(), FOLLOW_INTERVAL)];
    bot.on("death", () => this.#drop(new Failure("DIED", "The bot died, and respawns without its items.")));
  }

  get doing() {
    if (this.fear.flight) return `fleeing a ${this.fear.flight.threat}`;
    return this.#action?.name ?? (this.orders.leader && `following ${this.orders.leader}`);
  }

  /**
   * @param {Tool} tool
   * @param {Args} args
   * @param {Call} call
   */
  async run(tool, args, call) {
    call.signal.throwIfAborted();
    if (!isAction(tool)) {
      const stop = new AbortController();
      return execute(tool, args, new Task(this, stop.signal, {}, call), stop, call.signal, timeoutOf(tool));
    }
    if (this.#action) throw new Failure("BUSY", `The bot is busy with ${this.#action.name}. Wait for it, or stop it.`);
    const action = { name: tool.name, foe: tool.foe?.(args), stop: new AbortController() };
    const cancel = () => this.#abort(call.signal.reason);
    this.#action = action;
    call.signal.addEventListener("abort", cancel);
    try {
      if (action.foe && action.foe === this.fear.flight?.threat) this.fear.end();
      return await this.#persist(action, tool, args, call);
    } finally {
      call.signal.removeEventListener("abort", cancel);
      if (this.#action === action) this.#action = undefined;
    }
  }

  halt() {
    this.orders.leader = undefined;
    this.fear.giveUp();
    this.#drop(new Failure("CANCELLED", "Stopped."));
  }

  close() {
    this.timers.forEach(clearInterval);
    this.voice.close();
    this.#abort(new Failure("OFFLINE", "The bot has left the game."));
  }

  /**
   * Runs the action, and again after each flight.
   * @param {Action} action
   * @param {Tool} tool
   * @param {Args} args
   * @param {Call} call
   */
  async #persist(action, tool, args, call) {
    const { signal } = action.stop;
    const memory = {};
    let timeLeft = timeoutOf(tool);
    for (let flights = 0; ; flights++) {
      const threat = this.fear.flight?.threat;
      if (threat) {
        call.report({ phase: "fleeing", threat });
        await once(this.fear, "safe", { signal }).catch(() => {});
        signal.throwIfAborted();
        if (flights >= MAX_FLIGHTS) throw new Failure("UNSAFE", `A ${threat} keeps driving the bot away. Attack it, or work elsewhere.`);
        call.report({ phase: "resuming" });
      }
      signal.throwIfAborted();
      const [stop, start] = [new AbortController(), performance.now()];
      const task = new Task(this, stop.signal, memory, call);
      task.mayFlee = tool.resumes === true;
      action.attempt = { task, stop };
      stop.signal.addEventListener("abort", () => this.#freeze());
      this.legs.stopFollowing();
      try {
        return await execute(tool, args, task, stop, signal, timeLeft);
      } catch (error) {
        if (error !== INTERRUPTED) throw error;
        timeLeft -= performance.now() - start;
      } finally {
        action.attempt = undefined;
      }
    }
  }

  /** The bot is free at once, so that a call right behind a `cancel` is not BUSY. */
  #abort(/** @type {unknown} */ reason) {
    this.#action?.stop.abort(reason);
    this.#action = undefined;
  }

  #drop(/** @type {Failure} */ reason) {
    this.#abort(reason);
    this.fear.end();
    this.#freeze();
    this.legs.letGo();
  }

  #freeze() {
    this.legs.stand();
    this.bot.stopDigging();
  }

  #interrupt() {
    this.#action?.attempt?.stop.abort(INTERRUPTED);
  }

  #watch() {
    if (this.bot.health > 0 && this.#action?.attempt?.task.mayFlee !== false) this.fear.scan(this.#action?.foe);
  }

  #follow() {
    if (this.orders.leader && !this.#action && !this.fear.flight) this.legs.follow(this.orders.leader);
  }
}

/**
 * Ends at the abort or the deadline even if the tool looks at neither.
 * @param {Tool} tool
 * @param {Args} args
 * @param {Task} task
 * @param {AbortController} stop The controller of the task's signal.
 * @param {AbortSignal} outer
 * @param {number} milliseconds
 */
async function execute(tool, args, task, stop, outer, milliseconds) {
  const pass = () => stop.abort(outer.reason);
  const expire = () => stop.abort(new Failure("TIMEOUT", `${tool.name} did not finish in ${timeoutOf(tool) / 1000} s.`));
  const timer = setTimeout(expire, Math.max(milliseconds, 1));
  task.deadline = performance.now() + milliseconds;
  outer.addEventListener("abort", pass);
  try {
    return await new Promise((resolve, reject) => {
      stop.signal.addEventListener("abort", () => reject(stop.signal.reason));
      Promise.resolve(tool.execute(task.bot, args, task)).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    outer.removeEventListener("abort", pass);
  }
}

exports.Body = Body;
