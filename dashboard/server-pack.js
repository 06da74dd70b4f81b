// How a dedicated server gets the agent, and the download of a rented server's packs.

import { api, notify } from "./api.js";
import { aside, card, field, form, h, labelled, redraw, row } from "./dom.js";
import { say } from "./words.js";

const typed = { name: "server", address: location.origin };
/** @type {{entries: object[], id: string} | null} Of the last download. */
let made = null;

async function download() {
  /** @type {{zip: string, entries: object[], id: string}} */
  const { zip, entries, id } = await api("api/server-pack", typed);
  const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(zip), (it) => it.charCodeAt(0))], { type: "application/zip" }));
  h("a", { href, download: "mcbe-agent-server.zip" }).click();
  made = { entries, id };
  redraw();
}

/** @param {{entries: object[], id: string}} pack */
function steps({ entries, id }) {
  const listed = h("pre", "", entries.map((it) => JSON.stringify(it)).join(",\n"));
  const items = [h("li", "", say("rentedUnpack")), h("li", "", say("rentedList"), listed), h("li", "", say("rentedCheats")), h("li", "", say("rentedStart"))];
  return [h("ol", "", ...items), aside(say("rentedKey", { id }))];
}

export function serverCard() {
  return card(
    say("dedicated"),
    h("p", "", say("dedicatedOwn")),
    row(h("code", "grow", say("dedicatedCommand"))),
    h("p", "", say("rentedWhat")),
    form(
      () => download().then(notify, notify),
      labelled(say("rentedName"), field(typed, "name", { id: "server-name", required: true })),
      labelled(say("rentedAddress"), field(typed, "address", { id: "server-address", required: true })),
      aside(say("rentedReach")),
      row(h("button", { id: "server-pack" }, say("rentedDownload"))),
    ),
    h("div", { key: "steps", role: "status" }, ...(made ? steps(made) : [])),
  );
}
