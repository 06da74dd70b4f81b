// Budgets, roles and the language, which hold from the next question.

import { api, change } from "./api.js";
import { aside, card, field, form, h, labelled, menu, redraw, row } from "./dom.js";
import { say } from "./words.js";

/** @typedef {{values: Record<string, any>, warnings: string[], folder: string}} Settings */

const LIMITS = ["cost_per_day", "player_tokens_per_day", "world_tokens_per_day", "requests_per_minute"].map((it) => `limits.${it}`);
const ADMINS = "permissions.admins";

/** @type {Record<string, string>} What has been typed and not saved, by its path. */
let draft = {};
let savedCard = "";

/** @type {(path: string, typed: string) => unknown} */
function valueOf(path, typed) {
  if (path === ADMINS) return typed.split(/[,，、;；]/).map((it) => it.trim()).filter(Boolean);
  if (!LIMITS.includes(path)) return typed;
  // What is no number goes as it is, so that the server refuses it and no limit is lifted by mistake.
  const plain = typed.normalize("NFKC").trim().replace(/^\$/, "").replace(/^[1-9]\d{0,2}([, ]\d{3})+$/, (it) => it.replace(/\D/g, ""));
  return typed.trim() === "" ? null : /^-?\d*\.?\d+$/.test(plain) ? Number(plain) : typed;
}

/**
 * Only what was touched is sent, so that other lines of the file stay as they are.
 * @param {string} name
 * @param {string[]} paths
 * @param {...import("./dom.js").Child} children
 */
function savingCard(name, paths, ...children) {
  const save = async () => {
    const touched = paths.filter((it) => Object.hasOwn(draft, it));
    savedCard = (await change("api/settings", Object.fromEntries(touched.map((it) => [it, valueOf(it, draft[it])])))) ? name : "";
    if (savedCard) touched.forEach((it) => delete draft[it]);
  };
  const isSaved = savedCard === name && !paths.some((it) => Object.hasOwn(draft, it));
  return card(say(name), form(save, ...children, row(h("button", { id: `save-${name}`, className: "primary" }, say("save")), h("span", { className: "good", role: "status" }, isSaved && say("savedInForce")))));
}

export const settings = {
  everyMs: 2000,
  enter: () => void ([draft, savedCard] = [{}, ""]),
  load: () => api("api/settings"),
  /** @param {Settings} data */
  draw({ values, warnings, folder }) {
    // A field shows what is in force until something is typed into it.
    Object.setPrototypeOf(draft, Object.fromEntries(Object.entries(values).map(([path, value]) => [path, Array.isArray(value) ? value.join(", ") : String(value ?? "")])));
    /** @type {(path: string, properties: object) => HTMLElement} */
    const typed = (path, properties) => labelled(say(path), field(draft, path, { id: path, autocomplete: "off", ...properties }));
    /** @type {(path: string, choices: string[][]) => HTMLElement} */
    const chosen = (path, choices) => labelled(say(path), menu({ id: path === "language" ? "chat-language" : path, value: draft[path] }, choices, (value) => ((draft[path] = value), redraw())));
    const roles = [...new Set(["guest", "member", "blocked", values["permissions.default_role"]])].map((it) => [it, say(it)]);
    return [
      savingCard("budgets", LIMITS, ...LIMITS.map((path) => typed(path, { inputMode: "decimal", placeholder: say("noLimit") }))),
      savingCard("roles", [ADMINS, "permissions.default_role"], typed(ADMINS, {}), chosen("permissions.default_role", roles)),
      savingCard("languageCard", ["language"], chosen("language", [["auto", say("eachTheirOwn")], ["en", "English"], ["zh", "中文"]])),
      card(say("otherSettings"), h("p", "", h("a", { href: "#start" }, say("modelIsOnStart"))), h("p", "", say("settingsFiles")), h("code", "", folder), ...warnings.map(aside)),
    ];
  },
};
