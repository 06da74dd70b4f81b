// The frame: login, language, theme, and the page that the address names.

import { audit } from "./audit.js";
import { builds } from "./builds.js";
import { classroom } from "./class.js";
import { NotLoggedIn, api, aside, button, card, h, notify, row } from "./dom.js";
import { guarded } from "./guard.js";
import { start } from "./start.js";
import { traces } from "./traces.js";
import { usage } from "./usage.js";
import { language, say } from "./words.js";
import { worlds } from "./worlds.js";

/** @typedef {{load: (argument: string) => Promise<any>, draw: (data: any) => import("./dom.js").Child[], everyMs?: number}} Page */

/** @type {Record<string, Page>} */
const PAGES = { start, worlds, class: classroom, usage, builds, traces, audit };

const root = document.documentElement;
let [isReadOnly, visit, timer, shown] = [false, 0, 0, ""];
/** Draws what the server said last. */
let redraw = () => {};

function route() {
  const [name, argument = ""] = location.hash.slice(1).split("/");
  return { name: isReadOnly ? "traces" : Object.hasOwn(PAGES, name) ? name : "start", argument };
}

/**
 * @param {"header" | "main"} place
 * @param {import("./dom.js").Child[]} children
 */
function fill(place, children) {
  const focused = document.activeElement?.id;
  guarded(() => {
    document.querySelector(place)?.replaceChildren(...children.flatMap((child) => child || []));
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  });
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

function drawLogin() {
  const token = h("input", { id: "token", type: "password", className: "grow", ariaLabel: "API_TOKEN", placeholder: "API_TOKEN" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    api("login", { code: token.value }).then(enter, notify);
  };
  // The page before must not be drawn again over a half-typed token.
  clearTimeout(timer);
  [visit, shown, redraw] = [visit + 1, "", () => {}];
  drawHeader(false);
  fill("main", [card(say("login"), aside(say("loginHow")), h("form", { onsubmit }, row(token, h("button", "primary", say("login")))))]);
}

async function draw() {
  const [{ name, argument }, own] = [route(), ++visit];
  const page = PAGES[name];
  clearTimeout(timer);
  try {
    const data = await page.load(argument);
    const state = JSON.stringify([name, data]);
    // A slower answer for an earlier page must not replace this one, nor an unchanged one close a menu.
    if (own === visit && state !== shown) {
      redraw = () => {
        fill("main", page.draw(data));
        shown = state;
      };
      redraw();
    }
  } catch (problem) {
    if (problem instanceof NotLoggedIn) return drawLogin();
    notify(problem);
    if (own === visit && !shown) redraw();
  }
  if (own === visit && page.everyMs) timer = setTimeout(drawWhenSeen, page.everyMs);
}

function drawWhenSeen() {
  requestAnimationFrame(draw);
}

async function enter() {
  notify(null);
  try {
    isReadOnly = (await api("api/config")).read_only;
  } catch (problem) {
    return problem instanceof NotLoggedIn ? drawLogin() : notify(problem);
  }
  drawHeader(true);
  await draw();
}

root.lang = language;
root.dataset.theme = localStorage.getItem("theme") ?? "";
addEventListener("hashchange", enter);
addEventListener("changed", () => {
  // A change that failed leaves the data as it was, but not the menu that asked for it.
  shown = "";
  void draw();
});
await enter();
