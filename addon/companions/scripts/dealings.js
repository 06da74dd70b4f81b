// What a bot does to players and mobs.

import { canSee, isAlive, kindOf, othersAround } from "./entities.js";
import { equipBest, mustCarry, store, take } from "./inventory.js";
import { distance } from "./space.js";
import { Failure, SECOND, wait } from "./task.js";
import { goToPlayer, walk } from "./walking.js";

/** @typedef {import("./bot.js").Bot} Bot */
/** @typedef {import("./task.js").Task<string>} Task */

const CHAT_PIECE = /.{1,200}/gu;
const MAX_CHAT_LINES = 20;
const ATTACK_REACH = 3;
const CHASE_RANGE = 16;

/**
 * @param {Bot} bot
 * @param {string} message
 * @returns {Task}
 */
export function* chat({ player }, message) {
  const lines = (message.match(CHAT_PIECE) ?? []).map((it) => it.trim()).filter(Boolean);
  if (/^\s*\//m.test(message)) throw new Failure("INVALID_PARAMS", "No line may begin with /. Chat runs no commands.");
  if (lines.length > MAX_CHAT_LINES) throw new Failure("INVALID_PARAMS", `Say it in at most ${MAX_CHAT_LINES} lines.`);
  for (const line of lines) {
    // A long line may have been cut just before a slash.
    player.chat(line.replace(/^\//, "… /"));
    yield* wait(2);
  }
  return "Said.";
}

/**
 * Hands the items over, since thrown ones go to whoever is nearest.
 * @param {Bot} bot
 * @param {string} name
 * @param {string} item
 * @param {number} count
 * @returns {Task}
 */
export function* give(bot, name, item, count) {
  mustCarry(bot.player, item);
  const other = yield* goToPlayer(bot, name);
  const stacks = take(bot.player, (it) => it === item, count);
  const given = stacks.reduce((sum, it) => sum + it.amount, 0);
  const fitted = stacks.map((it) => store(other, it)).every(Boolean);
  return `Gave ${other.name} ${given} ${item}${given < count ? ", all you had" : ""}.${fitted ? "" : " Some lies at their feet: their inventory is full."}`;
}

/**
 * The game lets a simulated player hit at any distance and through walls, so both are checked here.
 * @param {Bot} bot
 * @param {string} kind
 * @returns {Task}
 */
export function* attack(bot, kind) {
  const { player } = bot;
  if (kind === "player") throw new Failure("NO_PERMISSION", "Players are never attacked.");
  const mob = othersAround(player, CHASE_RANGE).find((it) => kindOf(it) === kind && isAlive(it));
  if (!mob) throw new Failure("NOT_FOUND", `No ${kind} is within ${CHASE_RANGE} blocks.`);
  if (!equipBest(player, "sword")) equipBest(player, "axe");
  const canHit = () => distance(player.location, mob.location) <= ATTACK_REACH && canSee(player, mob);
  for (;;) {
    yield* walk(bot, () => mob.location, () => !isAlive(mob) || canHit());
    if (!isAlive(mob)) return `The ${kind} is dead or gone.`;
    player.lookAtEntity(mob);
    player.attackEntity(mob);
    yield* wait(SECOND / 2);
  }
}
