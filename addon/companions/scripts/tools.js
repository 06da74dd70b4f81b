// Every tool. The descriptions go into each model request, so they are terse.

import { system } from "@minecraft/server";

import { collect, dig, place } from "./blocks.js";
import { craft, describeRecipes } from "./crafting.js";
import { attack, chat, give } from "./dealings.js";
import { playerInSight } from "./entities.js";
import { equip, held, throwItems } from "./inventory.js";
import { between, COUNT, ID, NUMBER, oneOf, schemaOf, TEXT } from "./parameters.js";
import { describeBlocks, describeEntities, describeHand, describeInventory, describeNearest, describeState } from "./senses.js";
import { ahead, bare, cellOf, moved } from "./space.js";
import { Failure, SECOND, wait } from "./task.js";
import { goToPlayer, move, moveTo } from "./walking.js";

/** @typedef {import("./bot.js").Bot} Bot */
/** @typedef {string | import("./task.js").Task<string>} Outcome */

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {"perception" | "chat" | "movement" | "block" | "inventory" | "combat"} category The first three are open to guests.
 * @property {number} seconds The deadline.
 * @property {string} description
 * @property {Record<string, import("./parameters.js").Parameter<unknown>>} parameters
 * @property {(bot: Bot, values: any) => Outcome} run
 */

/**
 * Ties the values that `run` takes to the parameters.
 * @template {Record<string, unknown>} Values
 * @param {string} name
 * @param {Tool["category"]} category
 * @param {number} seconds
 * @param {string} description
 * @param {{[Name in keyof Values]: import("./parameters.js").Parameter<Values[Name]>}} parameters
 * @param {(bot: Bot, values: Values) => Outcome} run
 * @returns {Tool}
 */
function tool(name, category, seconds, description, parameters, run) {
  return { name, category, seconds, description, parameters, run };
}

const POINT = { x: NUMBER, y: NUMBER, z: NUMBER };
const STATE = oneOf("on", "off");
/** Eating and drinking take 32 ticks. */
const USE_TICKS = 35;

export const TOOLS = [
  tool("Chat", "chat", 10, "Say in chat", { message: TEXT }, (bot, { message }) => chat(bot, message)),

  tool("Move", "movement", 30, "Walk some blocks", { direction: oneOf("forward", "backward", "left", "right"), blocks: between(0, 100) }, (bot, { direction, blocks }) => {
    bot.follow(undefined);
    return move(bot, direction, blocks);
  }),
  tool("MoveTo", "movement", 120, "Walk to a block", POINT, (bot, point) => {
    bot.follow(undefined);
    return moveTo(bot, point);
  }),
  tool("GoToPlayer", "movement", 120, "Walk to a player", { playerName: TEXT }, function* (bot, { playerName }) {
    const { name } = playerInSight(bot.player, playerName);
    if (name !== bot.leader) bot.follow(undefined);
    yield* goToPlayer(bot, name);
    return `Beside ${name}.`;
  }),
  tool("FollowPlayer", "movement", 10, "Keep following a player", { playerName: TEXT, state: { ...STATE, fallback: "on" } }, (bot, { playerName, state }) => {
    bot.follow(state === "on" ? playerInSight(bot.player, playerName).name : undefined);
    return bot.leader ? `Following ${bot.leader}.` : "Not following.";
  }),
  tool("Jump", "movement", 10, "Keep jumping for lastTime ms", { lastTime: { ...between(0, 60_000), fallback: 5000 } }, (bot, { lastTime }) => {
    bot.jumpUntil = system.currentTick + Math.ceil((lastTime / 1000) * SECOND);
    bot.player.jump();
    return "Jumping.";
  }),
  tool("Sneak", "movement", 10, "Crouch", { state: STATE }, (bot, { state }) => {
    bot.player.isSneaking = state === "on";
    return `Sneaking is ${state}.`;
  }),
  tool("run", "movement", 10, "Sprint when walking", { state: STATE }, (bot, { state }) => {
    bot.likesToSprint = state === "on";
    return `Sprinting is ${state}.`;
  }),
  tool("Turn", "movement", 10, "Face, in radians: yaw 0 south, 1.57 west; pitch -1.57 up", { yaw: NUMBER, pitch: { ...NUMBER, fallback: 0 } }, ({ player }, { yaw, pitch }) => {
    const tilt = Math.max(-1.57, Math.min(1.57, pitch));
    player.setBodyRotation(((yaw * 180) / Math.PI) % 360);
    player.lookAtLocation(moved(ahead(player.getHeadLocation(), yaw, 10 * Math.cos(tilt)), 0, -10 * Math.sin(tilt), 0));
    return "Turned.";
  }),
  tool("LookAt", "movement", 10, "Face a point", POINT, ({ player }, point) => {
    player.lookAtLocation(point);
    return "Looking.";
  }),

  tool("EquipItemInHand", "inventory", 10, "Hold an item", { item: ID }, ({ player }, { item }) => {
    equip(player, item);
    return `Holding ${item}.`;
  }),
  tool("UseItemInHand", "inventory", 10, "Use or eat the held item", {}, function* ({ player }) {
    const stack = held(player);
    if (!stack) throw new Failure("ITEM_NOT_FOUND", "Your hand is empty. EquipItemInHand first.");
    if (!player.useItemInSlot(player.selectedSlotIndex)) throw new Failure("BLOCKED", `${bare(stack.typeId)} cannot be used now.`);
    yield* wait(USE_TICKS);
    return `Used ${bare(stack.typeId)}.`;
  }),
  tool("ThrowItems", "inventory", 10, "Drop items", { item: ID, count: COUNT }, ({ player }, { item, count }) => `Dropped ${throwItems(player, item, count)} ${item}.`),
  tool("GiveToPlayer", "inventory", 120, "Walk to a player and hand over items", { playerName: TEXT, item: ID, count: COUNT }, (bot, { playerName, item, count }) =>
    give(bot, playerName, item, count),
  ),
  tool("CraftItem", "inventory", 10, "Craft count of an item", { item: ID, count: COUNT }, ({ player }, { item, count }) => craft(player, item, count)),

  tool("PlaceBlock", "block", 30, "Place a carried block within 5 blocks", { block: ID, ...POINT }, (bot, { block, ...point }) => place(bot, block, cellOf(point))),
  tool("BreakBlock", "block", 45, "Dig a block within 5 blocks", POINT, (bot, point) => dig(bot, cellOf(point))),
  tool("CollectBlock", "block", 300, "Find, walk to, dig and pick up blocks", { block: ID, count: COUNT }, (bot, { block, count }) => collect(bot, block, count)),
  tool("Attack", "combat", 45, "Fight the nearest mob of a kind", { entity: ID }, (bot, { entity }) => attack(bot, entity)),

  tool("GetState", "perception", 10, "Health, food, position", {}, ({ player }) => describeState(player)),
  tool("GetInventory", "perception", 10, "What you carry", {}, ({ player }) => describeInventory(player)),
  tool("GetItemInHand", "perception", 10, "What you hold", {}, ({ player }) => describeHand(player)),
  tool("GetAroundBlocks", "perception", 10, "Blocks within 3", {}, ({ player }) => describeBlocks(player)),
  tool("GetAroundEntities", "perception", 10, "Players, mobs and drops within 32", {}, ({ player }) => describeEntities(player)),
  tool("GetAroundNearestTargetBlocks", "perception", 15, "Find blocks of a kind within 32", { targetBlock: ID }, ({ player }, { targetBlock }) => describeNearest(player, targetBlock)),
  tool("GetRecipesForItem", "perception", 10, "How to craft an item", { item: ID }, (_, { item }) => describeRecipes(item)),
];

/** The list for `register_tools`. */
export function announcedTools() {
  return TOOLS.map(({ name, category, seconds, description, parameters }) => ({
    name,
    category,
    description,
    input_schema: schemaOf(parameters),
    execution: { timeout_max_ms: seconds * 1000 },
  }));
}
