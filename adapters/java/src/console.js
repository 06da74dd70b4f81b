// The `!` commands of the terminal. They are never taken from game chat.

const { reasonOf } = require("./failure.js");
const { entitiesAround, label, listItems, spot, stock } = require("./senses.js");
const { log, words } = require("./words.js");

/** @import { Bot } from "./types.js" */
/** @import { Companion } from "./companion.js" */

const ENGLISH_NAMES = new Map([
  ["背包", "inventory"],
  ["物品", "item"],
  ["状态", "status"],
  ["坐标", "position"],
  ["附近实体", "entities"],
  ["保存技能", "saveskill"],
  ["注册工具", "registertool"],
]);

/** @type {Record<string, (bot: Bot) => string>} */
const QUERIES = {
  inventory: (bot) => words("inventory", { items: listItems(stock(bot)) || words("nothing") }),
  item: ({ heldItem }) => words("item", { item: heldItem ? `${heldItem.count} ${heldItem.name}` : words("nothing") }),
  status: (bot) => words("status", { health: Math.ceil(bot.health), food: bot.food, position: spot(bot.entity.position) }),
  position: (bot) => words("position", { position: spot(bot.entity.position) }),
  entities(bot) {
    const nearest = entitiesAround(bot).slice(0, 10).map(({ entity, distance }) => `${label(entity)} (${Math.round(distance)})`);
    return words("entities", { entities: nearest.join(", ") || words("nothing") });
  },
};

/**
 * @param {Companion} companion
 * @param {string} text
 */
function answer(companion, text) {
  log(text, companion.number);
  companion.body?.voice.say(text);
}

/**
 * @param {string} line
 * @param {import("./crew.js").Crew} crew
 * @param {import("./toolbox.js").Toolbox} toolbox
 */
function obey(line, crew, toolbox) {
  if (!line.trim()) return;
  const [, word = "", argument, number] = /^[!！]([^\s@]+)\s*(.*?)\s*(?:@bot(\d+))?$/i.exec(line.trim()) ?? [];
  const command = ENGLISH_NAMES.get(word) ?? word.toLowerCase();
  const chosen = crew.all.filter((companion) => !number || companion.number === Number(number));
  if (chosen.length === 0) return log(words("noSuchBot", { number }));

  if (Object.hasOwn(QUERIES, command)) {
    for (const companion of chosen) answer(companion, companion.body ? QUERIES[command](companion.body.bot) : words("offline"));
  } else if (command === "saveskill") {
    if (!argument) return log(words("saveUsage"));
    if (!crew.link.isOpen) return log(words("agentMissing"));
    for (const companion of chosen) crew.link.notify("save_skill", { bot_id: companion.name, name: argument });
  } else if (command === "registertool") {
    if (!argument) return log(words("registerUsage"));
    try {
      const definition = JSON.parse(argument);
      toolbox.register(definition);
      answer(chosen[0], words("toolRegistered", { name: definition.name }));
    } catch (error) {
      log(words("toolRefused", { reason: reasonOf(error) }));
    }
  } else {
    log(words("help"));
  }
}

module.exports = { obey };
