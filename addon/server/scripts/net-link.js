// Talks to an agent on another machine. One request always waits for its messages, and another takes ours.
// Both ends count what they have had, so a request can be repeated and no command runs twice.

import { system } from "@minecraft/server";
import { http, HttpRequest, HttpRequestMethod } from "@minecraft/server-net";

import { plainJson, randomId } from "./link.js";

/** @typedef {import("./protocol.js").Down} Down */
/** @typedef {{run: string, received: number, sent: number, outbox: string[], isSending: boolean}} Exchange */

/** The agent holds a request for 20 seconds. */
const TIMEOUT_SECONDS = 30;
const RETRY_TICKS = 40;
const MAX_WAITING = 1000;
const MAX_BODY = 500_000;
const [OK, REFUSED, FORGOTTEN] = [200, 401, 409];
/** Its spelling differs between versions of the module. */
const POST = HttpRequestMethod.Post ?? Reflect.get(HttpRequestMethod, "POST");

/** @returns {Exchange} */
const newExchange = () => ({ run: randomId(), received: 0, sent: 0, outbox: [], isSending: false });

export class NetLink {
  /** @param {{url: string, key: string}} agent */
  constructor(agent) {
    this.agent = agent;
    this.isConnected = false;
    this.exchange = newExchange();
    this.lastWarning = "";
  }

  /** @param {(message: Down) => void} receive */
  open(receive) {
    void this.keepReceiving(receive);
  }

  /** @param {import("./protocol.js").Up} message */
  send(message) {
    const { exchange } = this;
    // The agent speaks first.
    if (exchange.received === 0 || exchange.outbox.length >= MAX_WAITING) return false;
    exchange.outbox.push(plainJson(message));
    if (!exchange.isSending) void this.sendAll(exchange);
    return true;
  }

  /**
   * @private
   * @param {(message: Down) => void} receive
   */
  async keepReceiving(receive) {
    for (;;) {
      const { exchange } = this;
      /** @type {Down[] | undefined} */
      const messages = await this.post(exchange, []);
      if (exchange !== this.exchange) continue;
      exchange.received += messages?.length ?? 0;
      messages?.forEach(receive);
    }
  }

  /**
   * @private
   * @param {Exchange} exchange
   */
  async sendAll(exchange) {
    exchange.isSending = true;
    // A command's callback may make no request. Whatever else is sent in this tick goes along.
    await new Promise((resolve) => system.run(() => resolve(undefined)));
    while (exchange === this.exchange && exchange.outbox.length > 0) {
      let length = 0;
      const batch = exchange.outbox.filter((it, index) => (length += it.length) <= MAX_BODY || index === 0);
      if (await this.post(exchange, batch)) exchange.sent += exchange.outbox.splice(0, batch.length).length;
    }
    exchange.isSending = false;
  }

  /**
   * The agent's answer, or after a pause nothing.
   * @private
   * @param {Exchange} exchange
   * @param {string[]} messages
   */
  async post(exchange, messages) {
    const { run, received, sent } = exchange;
    try {
      const request = new HttpRequest(this.agent.url).setMethod(POST).setTimeout(TIMEOUT_SECONDS);
      request.addHeader("Authorization", `Bearer ${this.agent.key}`).addHeader("Content-Type", "application/json");
      const { status, body } = await http.request(request.setBody(`{"run":"${run}","received":${received},"sent":${sent},"messages":[${messages}]}`));
      if (status === FORGOTTEN) {
        if (exchange === this.exchange) [this.exchange, this.isConnected] = [newExchange(), false];
        return undefined;
      }
      if (status !== OK) throw new Error(status === REFUSED ? "download the pack again / 请重新下载行为包" : `HTTP ${status}`);
      const answer = JSON.parse(body);
      if (!Array.isArray(answer)) throw new Error("not mcbe-agent / 对方不是 mcbe-agent");
      [this.isConnected, this.lastWarning] = [true, ""];
      return answer;
    } catch (error) {
      const warning = `No connection to mcbe-agent / 无法连接 mcbe-agent: ${this.agent.url} (${error})`;
      if (warning !== this.lastWarning) console.warn(warning);
      [this.isConnected, this.lastWarning] = [false, warning];
      await system.waitTicks(RETRY_TICKS);
      return undefined;
    }
  }
}
