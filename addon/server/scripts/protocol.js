// The shapes of what a dedicated server's pack and the agent tell each other.

/**
 * `to` is a player's name, or `null` for everyone.
 * @typedef {import("./messages.js").Down
 *   | {type: "greet"}
 *   | {type: "test", id: string}
 *   | {type: "run", id: string, lines: string[], isBulk: boolean}
 *   | {type: "say", to: string | null, text: string}
 *   | {type: "status", player: string, text: string}
 *   | {type: "data", text: string}
 *   | {type: "bots", message: import("./crew.js").Message}} Down
 */

/** @typedef {{players: string[], operators: string[], hearsChat: boolean}} Presence */

/**
 * @typedef {import("./messages.js").Up
 *   | {type: "loaded"}
 *   | {type: "hello", version: number, hasCompanions: boolean, presence: Presence}
 *   | {type: "presence", presence: Presence}
 *   | {type: "joined", player: string}
 *   | {type: "chat", player: string, text: string}
 *   | {type: "bots", message: object}} Up
 */

/**
 * The console, or HTTP.
 * @typedef {object} Link
 * @property {boolean} isConnected
 * @property {(receive: (message: Down) => void) => void} open Once the world has loaded.
 * @property {(message: Up) => boolean} send Whether there was room for it.
 */

export const VERSION = 1;
