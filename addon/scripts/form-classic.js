// The panel in classic forms, which cannot change while they are open. `addon --classic` packs it as form.js.

import { system } from "@minecraft/server";
import { ActionFormData, FormCancelationReason, ModalFormData } from "@minecraft/server-ui";

import { WORDS } from "./words.js";

/** @typedef {import("@minecraft/server").Player} Player */
/** @typedef {import("./messages.js").Controls} Controls */

/** Chat is still open for a moment after a slash command. */
const BUSY_TRIES = 20;
const BUSY_TICKS = 10;
/** Time for the server's answer to a button, before the menu comes back. */
const ANSWER_TICKS = 20;

/**
 * @template {import("@minecraft/server-ui").FormResponse} Response
 * @param {{show: (player: Player) => Promise<Response>}} form
 * @param {Player} player
 * @returns {Promise<Response>}
 */
async function shown(form, player) {
  for (let tries = 1; ; tries++) {
    const response = await form.show(player);
    if (response.cancelationReason !== FormCancelationReason.UserBusy || tries === BUSY_TRIES) return response;
    await system.waitTicks(BUSY_TICKS);
  }
}

/**
 * @param {Player} player
 * @param {Controls} controls
 */
async function changeSettings(player, controls) {
  const { language, settings } = controls.view();
  const form = new ModalFormData().title(WORDS[language].settings);
  for (const { action, chosen, choices } of settings) {
    form.dropdown(WORDS[language][action], choices.map(({ label }) => label), { defaultValueIndex: chosen });
  }
  const { formValues = [] } = await shown(form, player);
  settings.forEach(({ action, chosen, choices }, place) => {
    const index = Number(formValues[place] ?? chosen);
    if (index !== chosen) controls.act(action, choices[index].value);
  });
}

/**
 * @param {Player} player
 * @param {Controls} controls
 * @returns {Promise<boolean>} Whether to show the menu again.
 */
async function showMenu(player, controls) {
  const { language, usage, approval } = controls.view();
  const words = WORDS[language];
  const actions = [...(approval ? ["approve", "deny"] : []), "question", "refresh", "stop", "undo", "new", "settings"];
  const menu = new ActionFormData().title(words.title).body([controls.log(), approval?.text, usage].filter(Boolean).join("§r\n\n"));
  actions.forEach((action) => menu.button(words[action]));
  const { selection } = await shown(menu, player);
  if (selection === undefined) return false;

  const action = actions[selection];
  if (action === "question") {
    const { formValues = [] } = await shown(new ModalFormData().title(words.title).textField(words.question, "").submitButton(words.ask), player);
    const question = String(formValues[0] ?? "").trim();
    if (question) controls.act("ask", question);
    // The answer streams into chat, which the menu would hide.
    return !question;
  }
  if (action === "settings") await changeSettings(player, controls);
  else controls.act(action, action === "approve" || action === "deny" ? approval?.id : "");
  await system.waitTicks(ANSWER_TICKS);
  return true;
}

/**
 * @param {Player} player
 * @param {Controls} controls
 * @returns {import("./messages.js").Form}
 */
export function showForm(player, controls) {
  const keepShowing = async () => {
    while (await showMenu(player, controls));
  };
  return { update() {}, closed: keepShowing() };
}
