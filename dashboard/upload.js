// The files of blueprints/, and the upload of one more.

import { api, notify, refresh } from "./api.js";
import { aside, button, card, h, redraw, row } from "./dom.js";
import { say } from "./words.js";

/** @typedef {{names: string[], mostBytes: number, tooLarge: string}} Files */

let report = "";

/** @param {string} words */
function tell(words) {
  report = words;
  redraw();
}

/**
 * @param {File} file
 * @param {Files} files
 */
async function upload(file, { mostBytes, tooLarge }) {
  notify(null);
  tell(say("uploading", { name: file.name }));
  try {
    if (file.size > mostBytes) throw new Error(tooLarge);
    tell((await api(`api/blueprints?${new URLSearchParams({ name: file.name })}`, file)).report);
  } catch (problem) {
    tell("");
    notify(problem);
  }
  refresh();
}

/** @param {Files} files */
export function uploadCard(files) {
  const onchange = (/** @type {Event & {target: HTMLInputElement}} */ { target }) => {
    const file = target.files?.[0];
    // The same file may be chosen again.
    target.value = "";
    if (file) void upload(file, files);
  };
  // No `accept`: phones then refuse endings they do not know.
  const chooser = h("input", { id: "file", type: "file", hidden: true, onchange });
  const names = files.names.length > 0 && h("p", "", files.names.join(", "));
  return card(say("files"), aside(say("filesHow")), names, row(button("upload", say("upload"), () => document.getElementById("file")?.click()), chooser), h("p", { key: "report", role: "status" }, report));
}
