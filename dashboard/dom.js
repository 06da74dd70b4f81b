// Builds elements. Strings only ever become text nodes.

import { guarded } from "./guard.js";
import { give, patch } from "./patch.js";
import { language, say } from "./words.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown> | string} properties A string is the class.
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties, ...children) {
  const element = document.createElement(tag);
  element.append(...children.flatMap((child) => child || []));
  return give(element, typeof properties === "string" ? { className: properties } : properties);
}

/**
 * Shows these in one of the page's places.
 * @param {string} selector
 * @param {Child[]} children
 */
export function fill(selector, children) {
  const [place, focused] = [document.querySelector(selector), document.activeElement];
  guarded(() => {
    if (place) patch(place, [...h("div", "", ...children).childNodes]);
    // One that has changed places has lost it.
    if (focused?.id && focused !== document.activeElement) document.getElementById(focused.id)?.focus({ preventScroll: true });
  });
}

/** Has the page drawn again from what it knows, after a change of its own state. */
export const redraw = () => void dispatchEvent(new Event("redraw"));

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const card = (title, ...children) => h("section", { key: title }, h("h2", "", title), ...children);

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const wideCard = (title, ...children) => h("section", { key: title, className: "wide" }, h("h2", "", title), ...children);

/** @type {(...children: Child[]) => HTMLElement} */
export const row = (...children) => h("div", "row", ...children);

/** @type {(words: string) => HTMLElement} */
export const aside = (words) => h("p", "soft", words);

/** @type {(state: string) => HTMLElement} */
export const tag = (state) => h("span", `tag ${/^\w+$/.test(state) ? state : ""}`, say(state));

/** @type {(time: string | number) => string} */
export const when = (time) => new Date(time).toLocaleString(language, { dateStyle: "short", timeStyle: "medium" });

/**
 * A labelled bar. `share` and `start` are parts of the whole width.
 * @param {string} label
 * @param {string} value
 * @param {number} share
 */
export function bar(label, value, share, colour = "good", start = 0) {
  const filled = h("div", "");
  Object.assign(filled.style, { width: `${Math.min(share, 1) * 100}%`, minWidth: share || start ? "3px" : "", marginLeft: `${Math.min(start, 0.995) * 100}%` });
  return h("div", "bar", h("span", "", label), h("span", "soft", value), h("div", `track ${colour}`, filled));
}

/**
 * @param {string} id Tells it from others when the page is drawn again.
 * @param {string} label
 * @param {() => unknown} action
 */
export function button(id, label, action) {
  return h("button", { id, type: "button", onclick: () => void action() }, label);
}

/**
 * A form that stays on the page.
 * @param {() => unknown} submit
 * @param {...Child} children
 */
export function form(submit, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    void submit();
  };
  return h("form", { onsubmit }, ...children);
}

/**
 * A field that shows and changes one entry of `state`.
 * @param {Record<string, string>} state
 * @param {string} name
 * @param {Record<string, unknown>} properties
 */
export function field(state, name, properties) {
  const oninput = (/** @type {Event & {target: HTMLInputElement}} */ event) => (state[name] = event.target.value);
  return h("input", { ...properties, value: state[name] ?? "", oninput });
}

/**
 * @param {Record<string, unknown>} properties
 * @param {string[][]} choices Each value with its label.
 * @param {(value: string) => unknown} choose
 */
export function menu(properties, choices, choose) {
  const onchange = (/** @type {Event & {target: HTMLSelectElement}} */ event) => void choose(event.target.value);
  return h("select", { ...properties, onchange }, ...choices.map(([value, label]) => h("option", { key: value, value }, label)));
}

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export const labelled = (label, control) => h("div", "stacked", h("label", { htmlFor: control.id }, label), control);

/** @type {(text: string | Record<string, string> | null | undefined) => string} A stored reason is in both languages, or if older in one. */
export const worded = (text) => (typeof text === "string" ? text : (text?.[language] ?? ""));
