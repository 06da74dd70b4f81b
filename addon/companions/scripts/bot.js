// One companion. Its controls go to a flight first, then to its action, then to following.

import { system } from "@minecraft/server";

import { isAlive, kindOf } from "./entities.js";
import { status } from "./senses.js";
import { failed, Failure, SECOND } from "./task.js";
import { SCAN_EVERY, ThreatWatch } from "./threats.js";
import { follow } from "./walking.js";

/** @typedef {import("./task.js").Result} Result */
/** @typedef {import("./tools.js").Tool} Tool */

/**
 * @typedef {object} Call
 * @property {unknown} id The request's.
 * @property {Tool} tool
 * @property {Record<string, unknown>} values
 * @property {(result: Result) => void} answer
 */

/** @typedef {Call & {task: import("./task.js").Task<string>, age: number, reportedAt: number, reported: number}} Job */

const PROGRESS_EVERY = 3 * SECOND;

/** @type {(tool: Tool) => boolean} */
const isAction = ({ category }) => category !== "perception" && category !== "chat";

/**
 * @param {Bot} bot
 * @param {Call} call
 * @returns {import("./task.js").Task<string>}
 */
function* perform(bot, { tool, values }) {
  const outcome = tool.run(bot, values);
  return typeof outcome === "string" ? outcome : yield* outcome;
}

export class Bot {
  /**
   * @param {string} name
   * @param {import("@minecraft/server-gametest").SimulatedPlayer} player
   * @param {(method: string, params: object) => void} notify
   */
  constructor(name, player, notify) {
    this.name = name;
    this.player = player;
    this.notify = notify;
    /** In ticks. Counting from its own arrival spreads the bots' scans over different ticks. */
    this.age = 0;
    /** @type {Set<Job>} */
    this.jobs = new Set();
    this.watch = new ThreatWatch(this);
    /** @type {{threat: string, task: import("./task.js").Task} | undefined} */
    this.flight = undefined;
    /** @type {string | undefined} */
    this.leader = undefined;
    /** @type {import("./task.js").Task | undefined} */
    this.following = undefined;
    /** How often the controls were let go. A paused task that sees this change gives its orders again. */
    this.releases = 0;
    this.jumpUntil = 0;
    this.likesToSprint = false;
    this.ticksDead = 0;
    this.lastStatus = "";
  }

  get action() {
    return [...this.jobs].find((it) => isAction(it.tool));
  }

  /** The kind of mob that it was told to fight, and so does not flee. */
  get quarry() {
    return this.action?.tool.category === "combat" ? this.action.values.entity : undefined;
  }

  get doing() {
    if (this.flight) return `fleeing ${this.flight.threat}`;
    return this.action?.tool.name ?? (this.leader && `following ${this.leader}`);
  }

  /** @param {Call} call */
  start(call) {
    const { action } = this;
    if (isAction(call.tool)) {
      if (action) throw new Failure("BUSY", `Still busy with ${action.tool.name}.`);
      if (!this.flight) this.release();
    }
    this.jobs.add({ ...call, task: perform(this, call), age: 0, reportedAt: 0, reported: 0 });
    if (!this.flight || !isAction(call.tool)) return;
    if (this.flight.threat !== this.quarry) return this.tellPhase({ phase: "fleeing", threat: this.flight.threat });
    this.flight = undefined;
    this.release();
  }

  /**
   * Fails the calls that `matches` picks.
   * @param {Failure} failure
   * @param {(job: Job) => boolean} matches
   */
  abort(failure, matches = () => true) {
    for (const job of [...this.jobs].filter(matches)) this.finish(job, failed(failure));
  }

  halt() {
    this.follow(undefined);
    [this.flight, this.jumpUntil, this.likesToSprint] = [undefined, 0, false];
    this.abort(new Failure("CANCELLED", "Told to stop."), (it) => isAction(it.tool));
    this.release();
    if (this.player.isValid) this.player.isSneaking = false;
  }

  /** @param {string | undefined} leader */
  follow(leader) {
    this.leader = leader;
    this.following = undefined;
  }

  /**
   * @param {number} done
   * @param {number} total
   */
  reportProgress(done, total) {
    const { action } = this;
    if (!action || action.age - action.reportedAt < PROGRESS_EVERY || done <= action.reported) return;
    [action.reportedAt, action.reported] = [action.age, done];
    this.tellPhase({ phase: "working", done, total });
  }

  /** @param {boolean} evenIfUnchanged */
  reportStatus(evenIfUnchanged) {
    let report;
    try {
      report = status(this);
    } catch {
      // The player cannot be read while it leaves or changes dimension. The last report stands.
      return;
    }
    const text = JSON.stringify(report);
    if (evenIfUnchanged || text !== this.lastStatus) this.notify("status_report", report);
    this.lastStatus = text;
  }

  /** @param {string} type */
  tellEvent(type) {
    this.notify("event", { event_type: type, data: { player_name: this.name } });
  }

  /** @param {boolean} isHeard Whether the core is there to read reports. */
  tick(isHeard) {
    this.age++;
    const isLiving = isAlive(this.player);
    if (isLiving) this.react();
    else this.recover();
    for (const job of [...this.jobs]) if (!isAction(job.tool) || (isLiving && !this.flight)) this.step(job);
    if (isHeard && this.age % (2 * SECOND) === SECOND) this.reportStatus(false);
  }

  /** @private */
  react() {
    const { player } = this;
    this.ticksDead = 0;
    try {
      // Jumping also keeps its head above water.
      if (system.currentTick < this.jumpUntil || player.isInWater) player.jump();
      if (!this.flight && player.isSprinting !== this.likesToSprint) player.isSprinting = this.likesToSprint;
      const threat = !this.flight && this.age % SCAN_EVERY === 0 && this.watch.scan();
      if (threat) {
        this.release();
        this.flight = { threat: kindOf(threat), task: this.watch.flee(threat) };
        this.tellPhase({ phase: "fleeing", threat: this.flight.threat });
      }
      if (this.flight) {
        if (this.flight.task.next().done) this.endFlight();
      } else if (this.leader && !this.action) {
        (this.following ??= follow(this, this.leader)).next();
      }
    } catch {
      // The game throws at the edge of the loaded world. The reflexes start afresh.
      this.following = undefined;
      if (this.flight) this.endFlight();
    }
  }

  /** @private */
  recover() {
    if (this.ticksDead++ === 0) {
      [this.flight, this.following] = [undefined, undefined];
      this.tellEvent("bot_death");
      this.abort(new Failure("DIED", "You died, and will respawn. What you carried may lie where you fell."), (it) => isAction(it.tool));
    }
    if (this.ticksDead % SECOND === 0) this.player.respawn();
  }

  /** @private */
  endFlight() {
    this.flight = undefined;
    this.release();
    this.tellPhase({ phase: "resuming" });
  }

  /**
   * @private
   * @param {Job} job
   */
  step(job) {
    /** @type {Result | undefined} */
    let result;
    try {
      if (++job.age > job.tool.seconds * SECOND) throw new Failure("TIMEOUT", `${job.tool.name} was not done in ${job.tool.seconds} s. See how far it got, and go on from there.`);
      const next = job.task.next();
      if (next.done) result = { success: true, data: next.value };
    } catch (error) {
      result = failed(error);
    }
    if (result) this.finish(job, result);
  }

  /**
   * @private
   * @param {Job} job
   * @param {Result} result
   */
  finish(job, result) {
    this.jobs.delete(job);
    if (isAction(job.tool) && !this.flight) this.release();
    if (job.tool.category !== "chat") this.reportStatus(true);
    job.answer(result);
  }

  /** @private */
  release() {
    this.releases++;
    if (!isAlive(this.player)) return;
    this.player.stopMoving();
    this.player.stopBreakingBlock();
    this.player.stopUsingItem();
  }

  /**
   * @private
   * @param {object} progress
   */
  tellPhase(progress) {
    if (this.action) this.notify("progress", { id: this.action.id, ...progress });
  }
}
