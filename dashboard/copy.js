// A text with a button that copies it, and says whether it has.

import { button, h, redraw } from "./dom.js";
import { say } from "./words.js";

const SHOWN_MS = 3000;

let [last, timer] = [{ id: "", word: "" }, 0];

/** @param {string} id */
function copy(id) {
  const text = document.getElementById(`${id}-text`);
  if (text) getSelection()?.selectAllChildren(text);
  // The clipboard's API is closed to a page that came over plain HTTP from the LAN. If this fails too, the text stays selected.
  last = { id, word: document.execCommand("copy") ? "copied" : "copyByHand" };
  clearTimeout(timer);
  timer = setTimeout(() => {
    last = { id: "", word: "" };
    redraw();
  }, SHOWN_MS);
  redraw();
}

/**
 * @param {string} id
 * @param {"code" | "pre"} kind
 * @param {string} text
 */
export function copyable(id, kind, text) {
  const copier = button(id, say(last.id === id ? last.word : "copy"), () => copy(id));
  copier.ariaLive = "polite";
  return h("div", "row", h(kind, { id: `${id}-text`, className: "grow" }, text), copier);
}
