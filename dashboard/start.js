// The first page: a model, the line to type, and the game's arrival.

import { api, change, messageOf } from "./api.js";
import { copyable } from "./copy.js";
import { aside, button, card, h, redraw, row, tag, wideCard } from "./dom.js";
import { checkModel, modelCard } from "./model.js";
import { serverCard } from "./server-pack.js";
import { say } from "./words.js";

/** @typedef {{providers: import("./model.js").Provider[], default: string, mcp: string[], addresses: string[], worlds: {id: string, builds: boolean}[]}} Start */

let [isBlocked, checked] = [false, ""];
let trial = { isRunning: false, report: "", problem: "" };

async function lookForBlock() {
  isBlocked = (await api("api/loopback").catch(() => ({}))).isBlocked === true;
  redraw();
}

/** @param {string[]} addresses */
function connectCard(addresses) {
  const lift = () => change("api/loopback", {}).then(lookForBlock);
  return wideCard(
    `2. ${say("connect")}`,
    h("p", "", say("connectHow")),
    ...addresses.map((address, place) => h("div", "", aside(say(place ? "onLan" : "onThisMachine")), copyable(`copy-${place}`, "code", `/wsserver ${address}`))),
    isBlocked && row(h("span", "grow bad", say("loopbackBlocked")), button("lift-block", say("loopbackAllow"), lift)),
  );
}

/** @param {string} world */
async function runTrial(world) {
  if (trial.isRunning) return;
  trial = { isRunning: true, report: "", problem: "" };
  redraw();
  const outcome = await api("api/game-trial", { world }).catch((problem) => ({ problem: messageOf(problem) }));
  trial = { isRunning: false, report: outcome.report ?? "", problem: outcome.problem ?? "" };
  redraw();
}

/** @param {Start["worlds"]} worlds */
function playCard(worlds) {
  const connected = worlds.map(({ id, builds }) => row(h("span", "grow", id), tag("connected"), builds && button(`trial-${id}`, say("runTrial"), () => runTrial(id))));
  return wideCard(
    `3. ${say("ask")}`,
    h("div", { id: "arrivals", role: "status" }, ...(worlds.length ? connected : [row(h("span", "grow", say("waitingForGame")), h("a", { href: "#try" }, say("tryInstead")))])),
    worlds.length > 0 && h("p", "", `${say("askHow")} `, h("code", "", say("askExample"))),
    worlds.length > 0 && aside(say(trial.isRunning ? "trialRunning" : "trialWhat")),
    trial.problem && h("p", { key: "problem", className: "bad", role: "alert" }, trial.problem),
    trial.report && copyable("copy-report", "pre", trial.report),
  );
}

export const start = {
  everyMs: 1000,
  enter() {
    checked = "";
    void lookForBlock();
  },
  async load() {
    /** @type {Start} */
    const data = await api("api/start");
    // The files may have changed it too.
    const model = JSON.stringify(data.providers.find((it) => it.name === data.default));
    if (model !== checked) void checkModel(checked === "");
    checked = model;
    return data;
  },
  /** @param {Start} data */
  draw: (data) => [
    modelCard(`1. ${say("aModel")}`, data),
    connectCard(data.addresses),
    playCard(data.worlds),
    card(
      say("addon"),
      h("p", "", say("addonWhy")),
      row(h("a", { href: "/addon.mcpack" }, say("download"))),
      row(h("a", { href: "/addon.mcpack?classic" }, say("downloadClassic"))),
    ),
    serverCard(),
    card(say("mcp"), ...(data.mcp.length ? data.mcp.map((line) => row(line)) : [aside(say("noMcp"))])),
  ],
};
