// Talks to the agent that runs this server: script events come down its console, and log lines go up.

import { system } from "@minecraft/server";

import { plainJson } from "./link.js";

/** @typedef {import("./protocol.js").Down} Down */
/** @typedef {import("./protocol.js").Up} Up */

const PART = 1900;

export class ConsoleLink {
  /** @param {{down: string, up: string}} keys The second never goes down, so no echo of the console can pass for a line of ours. */
  constructor(keys) {
    this.keys = keys;
    this.isConnected = false;
    /** @type {Up[]} */
    this.outbox = [];
    this.batches = 0;
    this.unfinished = { batch: "", parts: /** @type {string[]} */ ([]) };
  }

  /** @param {(message: Down) => void} receive */
  open(receive) {
    system.afterEvents.scriptEventReceive.subscribe(({ id, message }) => {
      if (id === "mcbeagent:down") this.join(message).forEach(receive);
    });
    this.send({ type: "loaded" });
  }

  /** @param {Up} message */
  send(message) {
    if (this.outbox.push(message) === 1) void Promise.resolve().then(() => this.flush());
    return true;
  }

  /** @private */
  flush() {
    const [json, batch] = [plainJson(this.outbox.splice(0)), this.batches++];
    const count = Math.ceil(json.length / PART);
    for (let index = 0; index < count; index++) {
      console.log(`mcbeagent|${this.keys.up}|${batch}|${index}|${count}|${json.slice(index * PART, (index + 1) * PART)}|`);
    }
  }

  /**
   * The messages that a part completes. A batch with a gap is dropped whole.
   * @private
   * @param {string} part
   * @returns {Down[]}
   */
  join(part) {
    const [, key, batch, index, count, text] = /^(\w+)\|(\d+)\|(\d+)\|(\d+)\|(.*)\|$/.exec(part) ?? [];
    if (key !== this.keys.down) return [];
    this.isConnected = true;
    if (batch !== this.unfinished.batch) this.unfinished = { batch, parts: [] };
    const { parts } = this.unfinished;
    if (Number(index) !== parts.length || parts.push(text) !== Number(count)) return [];
    return JSON.parse(parts.join(""));
  }
}
