// A chat with a simulated world, beside a view of its blocks.

import { api, change, messageOf } from "./api.js";
import { aside, button, field, form, h, redraw, row } from "./dom.js";
import { say } from "./words.js";

/** @typedef {{world: number, lines: {number: number, own: boolean, text: string}[], isBusy: boolean, version: number}} Chat */

const EXAMPLES = ["tryHouse", "tryQuestion", "tryUndo"];

const typed = { line: "" };
/** @type {ReturnType<typeof import("./viewer.js").open> | null} */
let viewer = null;
let [shownBlocks, isLoading, problem, lastLine] = ["", false, "", ""];
/** The layers that are taken off the top, as a share of all. */
let cut = 0;

/** @param {string} line */
async function send(line) {
  if (!line.trim()) return;
  const wasTyped = line === typed.line;
  if (wasTyped) typed.line = "";
  redraw();
  // What was refused can be mended.
  if (!(await change("api/try", { line })) && wasTyped) typed.line ||= line;
}

/**
 * The library is large, so only this page loads it.
 * @param {Chat} chat
 */
async function showBlocks({ world, version }) {
  const place = document.getElementById("view");
  if (!place || problem) return;
  viewer?.moveTo(place);
  if (isLoading || shownBlocks === `${world} ${version}`) return;
  isLoading = true;
  try {
    viewer ??= (await import("./viewer.js")).open(place);
  } catch (error) {
    problem = `${say("no3d")} ${messageOf(error)}`;
    return redraw();
  }
  // The next look at the chat tries again, and tells if the server is down.
  const solid = await api("api/try-blocks").catch(() => null);
  if (solid) viewer.show(solid);
  [shownBlocks, isLoading] = [solid ? `${world} ${version}` : "", false];
}

/** @param {Chat} chat */
function chatCard({ lines, isBusy }) {
  const line = field(typed, "line", { id: "line", className: "grow", autocomplete: "off", enterKeyHint: "send", ariaLabel: say("tryLine"), placeholder: say("tryLine") });
  return h(
    "section",
    { key: "chat" },
    h("h2", "", say("tryTitle")),
    aside(say("tryWhat")),
    h("div", { id: "chat", role: "log", tabIndex: 0, ariaLabel: say("tryTitle") }, ...lines.map(({ number, own, text }) => h("p", { key: String(number), className: own ? "own" : "" }, text))),
    form(() => send(typed.line), row(line, isBusy && button("stop", say("stop"), () => send("AGENT stop")), h("button", { id: "send", className: "primary" }, say("send")))),
    row(...EXAMPLES.map((it) => button(it, say(it), () => send(say(it))))),
  );
}

function viewCard() {
  const oninput = (/** @type {Event & {target: HTMLInputElement}} */ event) => viewer?.cut((cut = Number(event.target.value) / 100));
  /** @type {(name: string, sign: string, move: () => unknown) => HTMLElement} */
  const control = (name, sign, move) => Object.assign(button(name, sign, move), { ariaLabel: say(name), title: say(name) });
  return h(
    "section",
    { key: "view" },
    problem ? h("p", "bad", problem) : h("div", { id: "view", isKept: true, role: "img", ariaLabel: say("viewHow") }),
    !problem && aside(say("viewHow")),
    !problem && h("label", "stacked", say("lookInside"), h("input", { id: "cut", type: "range", min: "0", max: "100", value: String(Math.round(cut * 100)), oninput })),
    row(
      control("turnLeft", "↺", () => viewer?.turn(1)),
      control("turnRight", "↻", () => viewer?.turn(-1)),
      control("zoomIn", "+", () => viewer?.zoom(1 / 1.3)),
      control("zoomOut", "−", () => viewer?.zoom(1.3)),
      button("new-world", say("newWorld"), () => change("api/try-reset", {})),
    ),
  );
}

export const trying = {
  everyMs: 400,
  enter: () => void (lastLine = ""),
  load: () => api("api/try"),
  /** @param {Chat} chat */
  draw: (chat) => [h("div", "wide halves", chatCard(chat), viewCard())],
  /** @param {Chat} chat */
  drawn(chat) {
    const [log, newest] = [document.getElementById("chat"), `${chat.world} ${chat.lines.at(-1)?.number}`];
    if (newest !== lastLine) log?.scrollTo(0, log.scrollHeight);
    lastLine = newest;
    void showBlocks(chat);
  },
};
