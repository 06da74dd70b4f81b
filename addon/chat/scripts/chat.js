// Hands chat to the server's pack. Only a beta module can read chat, and if a game update breaks it, only this pack stops loading.

import { system, world } from "@minecraft/server";

/** A script event holds 2,048 characters, and JSON may double a line. */
const MAX_LINE = 900;

/** @param {string} key Shows the server's pack that a line is from here, since operators can send script events too. */
export function forwardChat(key) {
  /** @param {object} heard */
  const send = (heard) => system.sendScriptEvent("mcbeagent:chat", `${key}|${JSON.stringify(heard)}`);
  world.afterEvents.worldLoad.subscribe(() => send({}));
  // A simulated player is undefined to a pack that lacks their module.
  world.afterEvents.chatSend.subscribe(({ sender, message }) => sender && send({ player: sender.name, text: message.slice(0, MAX_LINE) }));
}
