// Worlds, players, running turns and standing orders, live.

import { api, change } from "./api.js";
import { aside, button, card, h, menu, row, tag } from "./dom.js";
import { say } from "./words.js";

/**
 * @typedef {{name: string, online: boolean, role: string}} Player
 * @typedef {{id: string, paused: boolean, addon: boolean, builds: boolean, players: Player[]}} World
 * @typedef {{world: string, at: number, player: string, line: string, hindrance: string | null, connected: boolean}} Order
 * @typedef {{world: string, player: string, stage: string, detail: string, characters: number}} Turn
 */

/** @type {(world: string, player: Player) => HTMLElement} */
function playerRow(world, { name, online, role }) {
  const choices = ["member", "guest", "blocked"].map((it) => [it, say(it)]);
  const roles = menu({ id: `role-${world}-${name}`, value: role, ariaLabel: `${say("role")}: ${name}` }, choices, (it) => change("api/role", { world, player: name, role: it }));
  return row(h("span", "grow", name), !online && tag("away"), role === "admin" ? tag("admin") : roles);
}

/** The choice of how far back to undo, which must outlast a redraw. Empty for no limit. */
let minutes = "60";

/** @param {string} world */
function undoAllRow(world) {
  const choices = ["15", "60", "240", ""].map((it) => [it, it ? say("lastMinutes", { minutes: it }) : say("anyTime")]);
  const undo = () => {
    // Its request for approval appears at the top.
    scrollTo(0, 0);
    return change("api/undo-all", { world, minutes: Number(minutes) || null });
  };
  return row(button(`undo-all-${world}`, say("undoAll"), undo), menu({ id: `minutes-${world}`, value: minutes, ariaLabel: say("period") }, choices, (it) => (minutes = it)));
}

/** @param {World} world */
function worldCard({ id, paused, addon, builds, players }) {
  const trust = (/** @type {string} */ key, /** @type {boolean} */ trusted) => button(`${key}-${id}`, say(key), () => change("api/role-all", { world: id, trusted }));
  const isClass = players.some((it) => it.online && it.role !== "admin");
  return card(
    id,
    (paused || addon) && row(paused && tag("paused"), addon && tag("addon")),
    isClass && row(trust("trustAll", true), trust("untrustAll", false)),
    ...players.map((player) => playerRow(id, player)),
    builds && undoAllRow(id),
  );
}

/** @param {Order} order */
function orderRow({ world, at, player, line, hindrance, connected }) {
  const about = h("div", "grow", line, aside(`${player} · ${world}`), hindrance && aside(hindrance));
  return row(about, !connected && tag("away"), button(`cancel-${at}`, say("cancel"), () => change("api/cancel-order", { world, at })));
}

/** @param {Turn} turn */
function turnRow({ world, player, stage, detail, characters }) {
  const written = characters > 0 && aside(`${characters} ${say("characters")}`);
  return row(h("span", "grow", `${player} `, h("span", "soft", world)), tag(stage), written, detail && h("code", "", detail));
}

export const worlds = {
  everyMs: 1000,
  load: async () => ({ ...(await api("api/live")), orders: await api("api/orders") }),
  /** @param {{worlds: World[], turns: Turn[], orders: Order[]}} data */
  draw: ({ worlds, turns, orders }) => [
    ...(worlds.length ? worlds.map(worldCard) : [card(say("worlds"), aside(say("noWorlds")))]),
    card(say("now"), ...(turns.length ? turns.map(turnRow) : [aside(say("idle"))])),
    card(say("orders"), ...(orders.length ? orders.map(orderRow) : [aside(say("noOrders"))])),
  ],
};
