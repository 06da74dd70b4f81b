// The frame: login, language, theme, and the page that the address names.

import { NotLoggedIn, Unreachable, api, notify } from "./api.js";
import { showRequests } from "./approvals.js";
import { audit } from "./audit.js";
import { builds } from "./builds.js";
import { classroom } from "./class.js";
import { aside, button, card, field, fill, form, h, row } from "./dom.js";
import { settings } from "./settings.js";
import { start } from "./start.js";
import { traces } from "./traces.js";
import { trying } from "./try.js";
import { usage } from "./usage.js";
import { language, say } from "./words.js";
import { worlds } from "./worlds.js";

/**
 * @typedef {object} Page
 * @property {(argument: string) => Promise<any>} load
 * @property {(data: any) => import("./dom.js").Child[]} draw
 * @property {number} [everyMs]
 * @property {() => void} [enter] Runs on each arrival.
 * @property {(data: any) => void} [drawn] Runs once the elements are on the page.
 */

/** @type {Record<string, Page>} */
const PAGES = { start, try: trying, worlds, class: classroom, usage, builds, traces, audit, settings };
const REQUESTS_MS = 1000;
const RETRY_MS = 2000;

const root = document.documentElement;
let [isReadOnly, visit, timer, requestsVisit, requestsTimer] = [false, 0, 0, 0, 0];
/** Draws what the server said last. */
let redraw = () => {};

function route() {
  const [name, argument = ""] = location.hash.slice(1).split("/");
  return { name: isReadOnly ? "traces" : Object.hasOwn(PAGES, name) ? name : "start", argument };
}

/** @param {boolean} isLoggedIn */
function drawHeader(isLoggedIn) {
  const link = (/** @type {string} */ name) => h("a", { id: `to-${name}`, href: `#${name}`, ariaCurrent: name === route().name ? "page" : null }, say(name));
  const switchLanguage = () => {
    localStorage.setItem("language", language === "zh" ? "en" : "zh");
    location.reload();
  };
  const switchTheme = () => {
    const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.setItem("theme", (root.dataset.theme = isDark ? "light" : "dark"));
  };
  fill("header", [
    h("h1", "", "mcbe-agent"),
    button("language", language === "zh" ? "English" : "中文", switchLanguage),
    button("theme", say("theme"), switchTheme),
    isLoggedIn && button("logout", say("logout"), () => api("logout", {}).then(enter, notify)),
    isLoggedIn && !isReadOnly && h("nav", "", ...Object.keys(PAGES).map(link)),
  ]);
}

/** An answer that is still on its way is then ignored. */
function stopAsking() {
  clearTimeout(timer);
  clearTimeout(requestsTimer);
  [visit, requestsVisit, redraw] = [visit + 1, requestsVisit + 1, () => {}];
}

function drawLogin() {
  const typed = { token: "" };
  const token = field(typed, "token", { id: "token", type: "password", className: "grow", ariaLabel: "API_TOKEN", placeholder: "API_TOKEN" });
  stopAsking();
  drawHeader(false);
  showRequests({ waiting: [], expired: [], refusedSettings: null });
  fill("#page", [card(say("login"), aside(say("loginHow")), form(() => api("login", { code: typed.token }).then(enter, notify), row(token, h("button", "primary", say("login")))))]);
}

async function draw() {
  const [{ name, argument }, own] = [route(), ++visit];
  const page = PAGES[name];
  let pause = page.everyMs;
  clearTimeout(timer);
  try {
    const data = await page.load(argument);
    // A slower answer for an earlier page must not replace this one.
    if (own !== visit) return;
    redraw = () => {
      fill("#page", page.draw(data));
      page.drawn?.(data);
    };
  } catch (problem) {
    if (own !== visit) return;
    if (problem instanceof NotLoggedIn) return drawLogin();
    if (problem instanceof Unreachable) pause ??= RETRY_MS;
    notify(problem);
  }
  redraw();
  // A page that nobody sees asks for nothing.
  if (pause) timer = setTimeout(() => requestAnimationFrame(() => own === visit && void draw()), pause);
}

/** It goes on in a hidden tab, whose title then tells of a request. */
async function watchRequests() {
  const own = ++requestsVisit;
  clearTimeout(requestsTimer);
  const answer = await api("api/approvals").catch((problem) => problem);
  if (own !== requestsVisit) return;
  if (answer instanceof NotLoggedIn) return drawLogin();
  if (answer instanceof Error) notify(answer);
  else showRequests(answer);
  requestsTimer = setTimeout(watchRequests, REQUESTS_MS);
}

async function enter() {
  stopAsking();
  const [own, answer] = [visit, await api("api/config").catch((problem) => problem)];
  if (own !== visit) return;
  notify(answer instanceof NotLoggedIn ? null : answer);
  if (answer instanceof NotLoggedIn) return drawLogin();
  if (answer instanceof Error) return void (timer = setTimeout(enter, RETRY_MS));
  isReadOnly = answer.read_only;
  drawHeader(true);
  if (!isReadOnly) void watchRequests();
  PAGES[route().name].enter?.();
  await draw();
}

root.lang = language;
root.dataset.theme = localStorage.getItem("theme") ?? "";
addEventListener("hashchange", enter);
addEventListener("redraw", () => redraw());
addEventListener("changed", () => {
  if (document.getElementById("token")) return;
  void draw();
  if (!isReadOnly) void watchRequests();
});
await enter();
