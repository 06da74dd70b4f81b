// Worlds, players, running turns and approvals, live.

import { api, aside, button, card, change, h, row, tag } from "./dom.js";
import { approving, hold } from "./guard.js";
import { say } from "./words.js";

/**
 * @typedef {{name: string, online: boolean, role: string}} Player
 * @typedef {{id: string, paused: boolean, addon: boolean, players: Player[]}} World
 * @typedef {{connection: string, id: string, world: string | null, player: string, lines: string[], pictures: number}} Approval
 * @typedef {{world: string, player: string, stage: string, detail: string, characters: number}} Turn
 */

/** @param {Approval} approval */
export function approvalCard({ connection, id, world, player, lines, pictures }) {
  /** @type {(approve: boolean) => () => unknown} */
  const decide = (approve) => () => {
    hold();
    return change("api/decide", { connection, id, approve });
  };
  // Two worlds can have the same id, and the focus follows a button's.
  const key = `${connection}-${id}`;
  const buttons = row(h("button", { id: `approve-${key}`, type: "button", ...approving(decide(true)) }, say("approve")), button(`deny-${key}`, say("deny"), decide(false)));
  const shown = Array.from({ length: pictures }, (_, number) => h("img", { src: `api/approval-picture?${new URLSearchParams({ connection, id, number: String(number) })}`, alt: lines[0] }));
  return h("section", "wide urgent", h("h2", "", `${player} ${say("wantsToRun")}`), aside(`${world ?? ""} · ${id}`), h("pre", "", lines.join("\n")), ...shown, buttons);
}

/** @type {(world: string, player: Player) => HTMLElement} */
function playerRow(world, { name, online, role }) {
  const options = ["member", "guest", "blocked"].map((value) => h("option", { value, selected: value === role }, say(value)));
  const menu = h("select", { id: `role-${world}-${name}`, ariaLabel: `${say("role")}: ${name}` }, ...options);
  menu.onchange = () => change("api/role", { world, player: name, role: menu.value });
  return row(h("span", "grow", name), !online && tag("away"), role === "admin" ? tag("admin") : menu);
}

/** @param {World} world */
function worldCard({ id, paused, addon, players }) {
  return card(id, (paused || addon) && row(paused && tag("paused"), addon && tag("addon")), ...players.map((player) => playerRow(id, player)));
}

/** @param {Turn} turn */
function turnRow({ world, player, stage, detail, characters }) {
  const written = characters > 0 && aside(`${characters} ${say("characters")}`);
  return row(h("span", "grow", `${player} `, h("span", "soft", world)), tag(stage), written, detail && h("code", "", detail));
}

export const worlds = {
  everyMs: 1000,
  load: () => api("api/live"),
  /** @param {{worlds: World[], approvals: Approval[], turns: Turn[]}} data */
  draw: ({ worlds, approvals, turns }) => [
    ...approvals.map(approvalCard),
    ...(worlds.length ? worlds.map(worldCard) : [card(say("worlds"), aside(say("noWorlds")))]),
    card(say("now"), ...(turns.length ? turns.map(turnRow) : [aside(say("idle"))])),
  ],
};
