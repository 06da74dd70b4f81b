// The panel as a form that changes while it is open. Needs game 1.26.30.

import { system } from "@minecraft/server";
import { CustomForm, DataDrivenScreenClosedReason, ObservableBoolean, ObservableNumber, ObservableString } from "@minecraft/server-ui";

import { WORDS } from "./words.js";

/** @typedef {import("@minecraft/server").Player} Player */
/** @typedef {import("./messages.js").Controls} Controls */

/** Chat is still open for a moment after a slash command. */
const BUSY_TRIES = 20;
const BUSY_TICKS = 10;
const WRITABLE = { clientWritable: true };

/**
 * A dropdown's choices cannot change, so the form is made again when they do.
 * @param {Controls} controls
 */
function shapeOf(controls) {
  const { language, settings } = controls.view();
  return JSON.stringify([language, settings.map(({ choices }) => choices.map(({ value }) => value))]);
}

/**
 * @param {Player} player
 * @param {Controls} controls
 */
function make(player, controls) {
  const { language, settings } = controls.view();
  const words = WORDS[language];
  const [log, usage, request] = [0, 1, 2].map(() => new ObservableString(""));
  const [question, isAsked] = [new ObservableString("", WRITABLE), new ObservableBoolean(false)];
  const showsSettings = new ObservableBoolean(false, WRITABLE);
  const send = () => {
    if (question.getData().trim()) controls.act("ask", question.getData());
    question.setData("");
  };
  // The id is that of the request on the screen, so a yes covers what was read.
  let shownId = "";

  const form = new CustomForm(player, words.title).label(log).divider().label(request, { visible: isAsked });
  for (const action of ["approve", "deny"]) form.button(words[action], () => controls.act(action, shownId), { visible: isAsked });
  form.textField(words.question, question).button(words.ask, send);
  for (const action of ["stop", "undo"]) form.button(words[action], () => controls.act(action));
  form.label(usage).toggle(words.settings, showsSettings).button(words.new, () => controls.act("new"), { visible: showsSettings });
  const chosenNow = () => controls.view().settings.map((it) => it.chosen);
  let known = chosenNow();
  const dropdowns = settings.map(({ action, chosen, choices }, place) => {
    const choice = new ObservableNumber(chosen, WRITABLE);
    choice.subscribe((index) => index !== chosenNow()[place] && choices[index] && controls.act(action, choices[index].value));
    form.dropdown(words[action], choice, choices.map(({ label }, value) => ({ label, value })), { visible: showsSettings });
    return choice;
  });

  const update = () => {
    const { usage: spent, approval } = controls.view();
    log.setData(controls.log());
    usage.setData(spent);
    request.setData(approval?.text ?? "");
    isAsked.setData(approval !== null);
    shownId = approval?.id ?? "";
    // A setting may also be changed in chat.
    chosenNow().forEach((index, place) => index !== known[place] && dropdowns[place].setData(index));
    known = chosenNow();
  };
  update();
  return { form: form.closeButton(), update, shape: shapeOf(controls) };
}

/**
 * @param {Player} player
 * @param {Controls} controls
 * @returns {import("./messages.js").Form}
 */
export function showForm(player, controls) {
  let current = make(player, controls);
  const keepShowing = async () => {
    for (let tries = 0; tries < BUSY_TRIES; ) {
      const reason = await current.form.show();
      if (reason === DataDrivenScreenClosedReason.ClientClosed) return;
      if (reason === DataDrivenScreenClosedReason.UserBusy) tries++;
      else if (current.shape === shapeOf(controls)) return;
      await system.waitTicks(reason === DataDrivenScreenClosedReason.UserBusy ? BUSY_TICKS : 1);
      current = make(player, controls);
    }
  };
  const update = () => {
    current.update();
    if (current.shape !== shapeOf(controls) && current.form.isShowing()) current.form.close();
  };
  return { update, closed: keepShowing() };
}
