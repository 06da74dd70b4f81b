// The newest builds, with their pictures, and the files that can be built.

import { api, change } from "./api.js";
import { aside, button, card, h, row, tag, when } from "./dom.js";
import { uploadCard } from "./upload.js";
import { say } from "./words.js";

/** @typedef {{world: string, at: number, name: string, player: string, undone: boolean, hasPicture: boolean, place: string, canChange: boolean}} Build */

/** @param {Build} build */
function buildCard({ world, at, name, player, undone, hasPicture, place, canChange }) {
  return card(
    name,
    hasPicture && h("img", { src: `api/picture?${new URLSearchParams({ world, at: String(at) })}`, alt: name, loading: "lazy" }),
    aside(`${player} · ${world} · ${when(at / 1000)}`),
    aside(place.replace(/^(\S+ \S+ \S+) /, "$1 → ")),
    row(undone && tag("undone"), canChange && button(`undo-${at}`, say(undone ? "redo" : "undo"), () => change("api/undo", { world, at }))),
  );
}

export const builds = {
  everyMs: 2000,
  load: async () => ({ all: await api("api/builds"), files: await api("api/blueprints") }),
  /** @param {{all: Build[], files: import("./upload.js").Files}} data */
  draw: ({ all, files }) => [uploadCard(files), ...(all.length ? all.map(buildCard) : [card(say("builds"), aside(say("nothingYet")))])],
};
