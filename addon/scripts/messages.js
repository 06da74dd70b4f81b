// The shapes of what crosses the bridge.

/**
 * A setting with its choices. A choice's `value` is what the server is sent.
 * @typedef {{action: string, chosen: number, choices: {label: string, value: string}[]}} Setting
 */

/**
 * What a panel shows beside its log.
 * @typedef {object} View
 * @property {"en" | "zh"} language
 * @property {string} usage
 * @property {Setting[]} settings
 * @property {{id: string, text: string} | null} approval
 */

/**
 * @typedef {{type: "call", id: string, name: string, payload: unknown}
 *   | {type: "view", player: string, view: View, history?: string[]}
 *   | {type: "line", player: string, text: string}} Down
 */

/**
 * @typedef {{type: "answer", id: string, ok: boolean, payload: object}
 *   | {type: "panel", player: string, action: string, text: string}} Up
 */

/**
 * What a form needs from its panel.
 * @typedef {object} Controls
 * @property {() => View} view
 * @property {() => string} log
 * @property {(action: string, text?: string) => void} act
 */

/**
 * @typedef {object} Form
 * @property {() => void} update The view or the log has changed.
 * @property {Promise<void>} closed
 */

export {};
