// Above every page, the requests that wait: alike ones in one card, and one answer for all of a world's.

import { change, refresh } from "./api.js";
import { aside, button, fill, h, row } from "./dom.js";
import { approving, hold } from "./guard.js";
import { say } from "./words.js";

/** @typedef {{connection: string, id: string, number: number, world: string | null, player: string, lines: string[], brief: string[], pictures: number, seconds_left: number | null}} Approval */

/** The expired requests that the host has seen. */
const dismissed = new Set(sessionStorage.getItem("dismissed")?.split(" "));

/** @type {(approval: Approval) => string} */
const nameOf = ({ connection, id }) => `${connection}-${id}`;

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
  const [{ connection, id, number, world, lines, brief, pictures, seconds_left }] = alike;
  const picture = (/** @type {unknown} */ _, /** @type {number} */ place) => h("img", { src: `api/approval-picture?${new URLSearchParams({ connection, id, number: String(place) })}`, alt: lines[0] });
  const [players, isOne] = [alike.map((it) => it.player).join(", "), alike.length === 1];
  return h(
    "section",
    { key: alike.map(nameOf).join(), className: "wide urgent" },
    h("h2", "", `${players} ${say(isOne ? "wantsToRun" : "wantToRun")}`),
    aside(`${number}. ${world ?? ""}${isOne ? ` · ${id}` : ""}`),
    h("pre", "", (isOne ? lines : brief).join("\n")),
    ...Array.from({ length: pictures }, picture),
    buttons(alike, ""),
    seconds_left !== null && aside(say("expiresIn", { time: `${Math.floor(seconds_left / 60)}:${String(seconds_left % 60).padStart(2, "0")}` })),
  );
}

/** @param {Approval[]} all */
function waitingCards(all) {
  return grouped(all, (it) => it.connection).flatMap((ofWorld) => {
    const cards = grouped(ofWorld, (it) => it.number).map(requestCard);
    const summary = cards.length > 1 && h("section", "wide", h("h2", "", say("waiting", { count: String(ofWorld.length), world: ofWorld[0].world ?? "" })), buttons(ofWorld, "All"));
    return [...cards, summary];
  });
}

/** @param {Approval[]} unseen */
function expiredCard(unseen) {
  const dismiss = () => {
    unseen.forEach((it) => dismissed.add(nameOf(it)));
    sessionStorage.setItem("dismissed", [...dismissed].slice(-200).join(" "));
    refresh();
  };
  const rows = unseen.map(({ player, world, brief }) => row(h("div", "grow", h("b", "", player), aside(world ?? ""), h("pre", "", brief.join("\n")))));
  return h("section", { key: "expired", className: "wide" }, h("h2", "", say("expiredUnanswered")), ...rows, aside(say("askAgain")), button("dismiss", say("dismiss"), dismiss));
}

/** @param {{waiting: Approval[], expired: Approval[], refusedSettings: string | null}} news */
export function showRequests({ waiting, expired, refusedSettings }) {
  const unseen = expired.filter((it) => !dismissed.has(nameOf(it)));
  const refusal = refusedSettings && h("section", { key: "refusal", className: "wide urgent", role: "alert" }, refusedSettings);
  fill("#requests", [...waitingCards(waiting), unseen.length > 0 && expiredCard(unseen), refusal]);
  // For whoever has scrolled past them, or looks at another tab.
  const isOutOfSight = (document.querySelector("#requests")?.getBoundingClientRect().bottom ?? 0) < 0;
  fill("#waiting", [waiting.length > 0 && isOutOfSight && button("to-requests", say("requestsWait", { count: String(waiting.length) }), () => scrollTo(0, 0))]);
  document.title = `${waiting.length ? `(${waiting.length}) ` : ""}mcbe-agent`;
}
