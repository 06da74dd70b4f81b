// Who said what. Roles hang on the name, so it never comes from text that a player wrote.

/** @import { Bot } from "./types.js" */

/**
 * @param {Bot} bot
 * @param {unknown} uuid
 */
function nameOf(bot, uuid) {
  return uuid ? Object.values(bot.players).find((player) => player.uuid === uuid)?.username : undefined;
}

/**
 * Reads a line that the server has put together.
 * @param {any} message A component of prismarine-chat.
 * @returns {(string | undefined)[]} The name and the text, if it is a player's chat.
 */
function readLine(message) {
  if (message.translate === "chat.type.text") {
    const [who, text] = message.with ?? [];
    // A team's prefix is in the shown name, and not in `insertion`.
    return [who?.json?.insertion ?? who?.toString(), text?.toString()];
  }
  // Emotes, deaths and the like have keys of their own. With no key, the line's start is still the server's.
  return message.translate ? [] : (/^<([\w.]+)> (.*)$/.exec(message.toString())?.slice(1) ?? []);
}

/**
 * @param {Bot} bot
 * @param {(name: string, text: string) => void} hear
 */
function listen(bot, hear) {
  // From 1.19.1 on, the packet holds the sender and the bare text.
  /** @type {{sender?: string, plainMessage?: string} | undefined} */
  let packet;
  bot._client.prependListener("playerChat", (data) => (packet = data));
  bot.on("message", (message, position) => {
    if (position === "game_info") return;
    const { sender, plainMessage } = (position === "chat" && packet) || {};
    const [shown, text] = plainMessage === undefined ? readLine(message) : [undefined, plainMessage];
    const name = nameOf(bot, sender) ?? shown;
    if (name && text && /^[\w.]+$/.test(name)) hear(name, text);
  });
}

module.exports = { listen };
