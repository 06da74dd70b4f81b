// The connection to the core: one JSON-RPC message a line, opened again whenever it ends.

const { EventEmitter } = require("node:events");
const { connect } = require("node:net");

const { reasonOf } = require("./failure.js");
const { log, words } = require("./words.js");

const HANDSHAKE_ID = 1;
const WRONG_TOKEN = -32001;
/** The core pings every 10 s, so after this long it has gone. */
const SILENCE = 35_000;
const FIRST_RETRY = 500;
const LAST_RETRY = 8000;

/** Emits `open` after each handshake, then `message`s, then `close`; or `refused`, and ends. */
class Link extends EventEmitter {
  /** @type {import("node:net").Socket | undefined} Set between `open` and `close`. */
  #socket;
  #retry = FIRST_RETRY;

  /**
   * @param {{host: string, port: number, token: string}} agent
   * @param {string} instance
   */
  constructor(agent, instance) {
    super();
    this.agent = agent;
    this.instance = instance;
    this.address = `${agent.host}:${agent.port}`;
  }

  get isOpen() {
    return this.#socket !== undefined;
  }

  open() {
    const socket = connect(this.agent.port, this.agent.host).setNoDelay().setEncoding("utf8");
    let reason = words("closed");
    let unfinished = "";
    socket.setTimeout(SILENCE, () => socket.destroy());
    socket.on("error", (error) => (reason = reasonOf(error)));
    socket.on("close", () => this.#reopen(reason));
    socket.on("data", (text) => {
      const lines = (unfinished + text).split("\n");
      unfinished = lines.pop() ?? "";
      for (const message of lines.map(parse)) if (message) this.#receive(socket, message);
    });
    const params = { instance_id: this.instance, auth_token: this.agent.token, version: { protocol: "1.0.0", edition: "java" } };
    write(socket, { id: HANDSHAKE_ID, method: "handshake", params });
  }

  /** @param {object} message Dropped while there is no connection. */
  send(message) {
    if (this.#socket) write(this.#socket, message);
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  notify(method, params) {
    this.send({ method, params });
  }

  /**
   * @param {string} type
   * @param {{player_name: string, message?: string}} data
   */
  event(type, data) {
    this.notify("event", { event_type: type, severity: "info", timestamp: new Date().toISOString(), data });
  }

  /**
   * @param {import("node:net").Socket} socket
   * @param {any} message
   */
  #receive(socket, message) {
    if (message.method === "ping") {
      this.notify("pong", { timestamp: new Date().toISOString() });
    } else if (this.isOpen) {
      if (message.method) this.emit("message", message);
    } else if (message.error?.code === WRONG_TOKEN) {
      this.emit("refused");
    } else if (message.error) {
      socket.destroy(new Error(message.error.message));
    } else if (message.id === HANDSHAKE_ID) {
      this.#socket = socket;
      this.#retry = FIRST_RETRY;
      log(words("agentReached"));
      this.emit("open");
    }
  }

  /** @param {string} reason */
  #reopen(reason) {
    if (this.#retry === FIRST_RETRY) log(words("agentLost", { address: this.address, reason }));
    const wasOpen = this.isOpen;
    this.#socket = undefined;
    if (wasOpen) this.emit("close");
    setTimeout(() => this.open(), this.#retry);
    this.#retry = Math.min(this.#retry * 2, LAST_RETRY);
  }
}

/**
 * @param {import("node:net").Socket} socket
 * @param {object} message
 */
function write(socket, message) {
  // Half of a surrogate pair would make the core skip the whole line.
  const whole = (/** @type {string} */ _, /** @type {unknown} */ value) => (typeof value === "string" ? value.replace(/\p{Cs}/gu, "?") : value);
  socket.write(`${JSON.stringify({ jsonrpc: "2.0", ...message }, whole)}\n`);
}

/** @param {string} line */
function parse(line) {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

exports.Link = Link;
