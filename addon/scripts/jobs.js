// Spreads work over ticks, so that the game stays smooth and its watchdog quiet.

import { system } from "@minecraft/server";

/** @typedef {{ok: boolean, payload: object}} Result */
/** @typedef {Generator<void, Result, void>} Work It pauses after each small step. */
/** @typedef {{work: Work, reply: (result: Result) => void}} Job */

const STEPS_PER_TICK = 1024;

export class Jobs {
  /** @param {number} milliseconds The time that they may take in one tick. */
  constructor(milliseconds) {
    this.milliseconds = milliseconds;
    /** @type {Job[]} */
    this.urgent = [];
    /** @type {Job[]} */
    this.others = [];
    this.spent = { tick: -1, milliseconds: 0, steps: 0 };
    this.isScheduled = false;
  }

  /**
   * It begins at once if this tick has time left. Urgent jobs go first, and each kind keeps its order.
   * @param {Job} job
   */
  add(job, isUrgent = false) {
    (isUrgent ? this.urgent : this.others).push(job);
    this.work();
  }

  /** @private */
  work() {
    if (this.spent.tick !== system.currentTick) this.spent = { tick: system.currentTick, milliseconds: 0, steps: 0 };
    const [{ spent }, began] = [this, Date.now()];
    const queue = () => (this.urgent.length > 0 ? this.urgent : this.others);
    for (; queue().length > 0 && spent.steps < STEPS_PER_TICK && spent.milliseconds + Date.now() - began < this.milliseconds; spent.steps++) {
      const step = queue()[0].work.next();
      if (step.done) queue().shift()?.reply(step.value);
    }
    spent.milliseconds += Date.now() - began;
    if (queue().length === 0 || this.isScheduled) return;
    this.isScheduled = true;
    system.runTimeout(() => {
      this.isScheduled = false;
      this.work();
    }, 1);
  }
}

/**
 * Does it all in this tick.
 * @param {Work} work
 */
export function finish(work) {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
