// The requests that wait: alike ones in one card, and one answer for all of a world's.

import { aside, button, change, h, row } from "./dom.js";
import { approving, hold } from "./guard.js";
import { say } from "./words.js";

/** @typedef {{connection: string, id: string, number: number, world: string | null, player: string, lines: string[], brief: string[], pictures: number}} Approval */

/** @type {(all: Approval[], key: (approval: Approval) => unknown) => Approval[][]} */
const grouped = (all, key) => [...new Set(all.map(key))].map((value) => all.filter((it) => key(it) === value));

/**
 * They answer exactly these requests, and none that comes later.
 * @param {Approval[]} shown
 * @param {"" | "All"} scope
 */
function buttons(shown, scope) {
  const [{ connection }, ids] = [shown[0], shown.map((it) => it.id)];
  /** @type {(approve: boolean) => () => unknown} */
  const decide = (approve) => () => {
    hold();
    return change("api/decide", { connection, id: ids[0], others: ids.slice(1), approve });
  };
  // Two worlds can have the same id. The focus follows a button's, and a new one holds all presses for a moment.
  const key = `${scope}-${connection}-${ids.join("-")}`;
  return row(h("button", { id: `approve${key}`, type: "button", ...approving(decide(true)) }, say(`approve${scope}`)), button(`deny${key}`, say(`deny${scope}`), decide(false)));
}

/** @param {Approval[]} alike */
function requestCard(alike) {
  const [{ connection, id, number, world, lines, brief, pictures }] = alike;
  const picture = (/** @type {unknown} */ _, /** @type {number} */ place) => h("img", { src: `api/approval-picture?${new URLSearchParams({ connection, id, number: String(place) })}`, alt: lines[0] });
  const [players, isOne] = [alike.map((it) => it.player).join(", "), alike.length === 1];
  return h(
    "section",
    "wide urgent",
    h("h2", "", `${players} ${say(isOne ? "wantsToRun" : "wantToRun")}`),
    aside(`${number}. ${world ?? ""}${isOne ? ` · ${id}` : ""}`),
    h("pre", "", (isOne ? lines : brief).join("\n")),
    ...Array.from({ length: pictures }, picture),
    buttons(alike, ""),
  );
}

/** @param {Approval[]} all */
export function approvalCards(all) {
  return grouped(all, (it) => it.connection).flatMap((ofWorld) => {
    const cards = grouped(ofWorld, (it) => it.number).map(requestCard);
    const summary = cards.length > 1 && h("section", "wide", h("h2", "", say("waiting", { count: String(ofWorld.length), world: ofWorld[0].world ?? "" })), buttons(ofWorld, "All"));
    return [...cards, summary];
  });
}
