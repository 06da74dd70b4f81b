// How a dedicated server gets the agent, and the download of a rented server's packs.

import { api, aside, card, h, notify, row } from "./dom.js";
import { say } from "./words.js";

// These outlast a redraw.
const name = h("input", { id: "server-name", value: "server", required: true });
const address = h("input", { id: "server-address", value: location.origin, required: true, className: "grow" });
const steps = h("div", { role: "status" });

/** @param {Event} event */
async function download(event) {
  event.preventDefault();
  /** @type {{zip: string, entries: object[], id: string}} */
  const { zip, entries, id } = await api("api/server-pack", { name: name.value, address: address.value });
  const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(zip), (it) => it.charCodeAt(0))], { type: "application/zip" }));
  h("a", { href, download: "mcbe-agent-server.zip" }).click();
  const listed = h("pre", "", entries.map((it) => JSON.stringify(it)).join(",\n"));
  const items = [h("li", "", say("rentedUnpack")), h("li", "", say("rentedList"), listed), h("li", "", say("rentedCheats")), h("li", "", say("rentedStart"))];
  steps.replaceChildren(h("ol", "", ...items), aside(say("rentedKey", { id })));
}

export function serverCard() {
  const onsubmit = (/** @type {Event} */ event) => void download(event).then(notify, notify);
  return card(
    say("dedicated"),
    h("p", "", say("dedicatedOwn")),
    row(h("code", "grow", say("dedicatedCommand"))),
    h("p", "", say("rentedWhat")),
    h(
      "form",
      { onsubmit },
      row(h("label", { htmlFor: name.id }, say("rentedName")), name),
      row(h("label", { htmlFor: address.id }, say("rentedAddress")), address),
      aside(say("rentedReach")),
      row(h("button", { id: "server-pack" }, say("rentedDownload"))),
    ),
    steps,
  );
}
