// The first-run page, with the state of providers and MCP servers.

import { api, aside, button, card, h, row, tag } from "./dom.js";
import { serverCard } from "./server-pack.js";
import { say } from "./words.js";

/** @typedef {{providers: {name: string, model: string, problem: string | null}[], mcp: string[], addresses: string[]}} Start */

/** @type {(address: string, place: number) => HTMLElement} */
function connectLine(address, place) {
  const line = h("code", "grow", `/wsserver ${address}`);
  const copy = () => {
    getSelection()?.selectAllChildren(line);
    // The clipboard's API is closed to a page that came over plain HTTP from the LAN.
    document.execCommand("copy");
  };
  return h("div", "", aside(say(place ? "onLan" : "onThisMachine")), row(line, button(`copy-${place}`, say("copy"), copy)));
}

export const start = {
  load: () => api("api/start"),
  /** @param {Start} data */
  draw: ({ providers, mcp, addresses }) => [
    card(
      `1. ${say("aModel")}`,
      ...providers.map(({ name, model, problem }) => row(h("span", "grow", `${name} / ${model}`), tag(problem ? "bad" : "good"), problem && aside(problem))),
    ),
    card(`2. ${say("connect")}`, h("p", "", say("connectHow")), ...addresses.map(connectLine)),
    card(
      `3. ${say("addon")}`,
      h("p", "", say("addonWhy")),
      row(h("a", { href: "/addon.mcpack" }, say("download"))),
      row(h("a", { href: "/addon.mcpack?classic" }, say("downloadClassic"))),
    ),
    serverCard(),
    card(say("mcp"), ...(mcp.length ? mcp.map((line) => row(line)) : [aside(say("noMcp"))])),
  ],
};
