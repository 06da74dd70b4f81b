// Each player's panel: its log and its view, and what its buttons send.

import { system } from "@minecraft/server";

import { showForm } from "./form.js";

/** @typedef {import("@minecraft/server").Player} Player */
/** @typedef {{player: Player, lines: string[], view?: import("./messages.js").View, form?: import("./messages.js").Form, isStale?: boolean}} Panel */

const MAX_LINES = 30;
const MAX_QUESTION = 4000;
/** Usage and approvals are fetched this many ticks after a line. */
const REFRESH_DELAY = 6;

export class Panels {
  /**
   * @param {{readonly isConnected: boolean, send: (message: import("./messages.js").Up) => boolean}} link
   * @param {string} notConnected What a player is told while no server listens.
   */
  constructor(link, notConnected) {
    this.link = link;
    this.notConnected = notConnected;
    /** @type {Map<string, Panel>} */
    this.byName = new Map();
  }

  /**
   * The form is shown once the server has sent its view.
   * @param {Player} player
   */
  open(player) {
    if (!this.byName.get(player.name)?.form && this.send(player, "open")) this.byName.set(player.name, { player, lines: [] });
  }

  /** @param {string} name */
  close(name) {
    if (this.byName.delete(name)) this.link.send({ type: "panel", player: name, action: "close", text: "" });
  }

  /**
   * It changes nothing in this tick, so a command's callback may call it and the question loses no time.
   * @param {Player} player
   * @param {string} question
   * @param {"ask" | "slash"} action What follows `/ai` may also be a chat command.
   */
  ask(player, question, action) {
    const line = `§f> ${question.replace(/§/g, "")}`;
    if (!this.send(player, action, question.slice(0, MAX_QUESTION + 1))) return;
    system.run(() => {
      if (!player.isValid) return;
      player.sendMessage(line);
      this.handle({ type: "line", player: player.name, text: line });
    });
  }

  /** @param {Exclude<import("./messages.js").Down, {type: "call"}>} message */
  handle(message) {
    const panel = this.byName.get(message.player);
    if (!panel) return;
    if (message.type === "view") {
      panel.view = message.view;
      panel.lines = message.history ?? panel.lines;
      panel.form ??= this.show(panel, message.view);
    } else {
      panel.lines = [...panel.lines, message.text].slice(-MAX_LINES);
      this.refreshSoon(panel);
    }
    panel.form?.update();
  }

  /**
   * @param {Panel} panel
   * @param {import("./messages.js").View} first
   */
  show(panel, first) {
    const { player } = panel;
    const name = player.name;
    const form = showForm(player, {
      view: () => panel.view ?? first,
      log: () => panel.lines.join("§r\n"),
      act: (action, text = "") => (action === "ask" ? this.ask(player, text, action) : void this.send(player, action, text)),
    });
    // A form fails when its player leaves.
    const close = () => void (this.byName.get(name) === panel && this.close(name));
    form.closed.then(close, close);
    return form;
  }

  /** @param {Panel} panel */
  refreshSoon(panel) {
    if (panel.isStale) return;
    panel.isStale = true;
    system.runTimeout(() => {
      panel.isStale = false;
      if (panel.player.isValid && this.byName.get(panel.player.name) === panel) this.send(panel.player, "refresh");
    }, REFRESH_DELAY);
  }

  /**
   * The sender is always the player whom the game named.
   * @param {Player} player
   * @param {string} action
   */
  send(player, action, text = "") {
    if (!player.isValid) return false;
    const isSent = this.link.isConnected && this.link.send({ type: "panel", player: player.name, action, text });
    if (!isSent) system.run(() => player.isValid && player.sendMessage(this.notConnected));
    return isSent;
  }
}
