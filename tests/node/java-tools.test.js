// What flying-squid cannot do, against a stub bot: crafting, throwing, and the chat packets of other servers.

import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { createRequire } from "node:module";
import { test } from "node:test";

const require = createRequire(new URL("../../adapters/java/", import.meta.url));
const { Vec3 } = require("vec3");
const { listen } = require("./src/hearing.js");
const { readArguments } = require("./src/schema.js");
const { Task } = require("./src/task.js");
const { Voice } = require("./src/voice.js");
const registry = require("prismarine-registry")("1.16.5");
const ChatMessage = require("prismarine-chat")(registry);

/** It has mineflayer's own recipes. `done` holds what it was made to do. */
function stub(carried, { table = null } = {}) {
  const items = carried.map(([name, count]) => ({ name, count, type: registry.itemsByName[name].id }));
  const count = (type) => items.reduce((sum, it) => sum + (it.type === type ? it.count : 0), 0);
  const players = { Steve: { username: "Steve", entity: { position: new Vec3(9, 5, 0) } }, Far: { username: "Far" } };
  const bot = { registry, players, inventory: { items: () => items, count }, findBlock: () => table };
  require("mineflayer/lib/plugins/craft.js")(bot);
  const done = [];
  bot.craft = async (recipe, times, place) => done.push(["craft", registry.items[recipe.result.id].name, times, place]);
  bot.toss = async (type, _, amount) => done.push(["toss", registry.items[type].name, amount]);
  bot.look = async (yaw, pitch) => done.push([yaw, pitch]);
  bot.lookAt = async ({ x }) => done.push(["look", x]);
  const legs = { walk: async ({ x }) => done.push(["walk", x]) };
  const run = async (name, args) => {
    const tool = require(`./tools/${name}.js`);
    const task = new Task({ bot, legs }, new AbortController().signal, {}, { report() {} });
    return (await tool.execute(bot, readArguments(tool, args), task)).message;
  };
  return { done, run };
}

test("CraftItem counts items, not rounds, and says what is lacking", async () => {
  const bare = stub([["birch_log", 2], ["oak_planks", 8]]);
  assert.equal(await bare.run("CraftItem", { item: "birch_planks", count: "5" }), "Crafted 8 birch_planks.");
  assert.deepEqual(bare.done, Array(2).fill(["craft", "birch_planks", 1, undefined]));
  await assert.rejects(bare.run("CraftItem", { item: "birch_planks", count: 9 }), { code: "ITEM_NOT_FOUND" });
  await assert.rejects(bare.run("CraftItem", { item: "chest" }), { code: "NO_TABLE" });
  await assert.rejects(bare.run("CraftItem", { item: "dirt" }), { code: "NO_RECIPE" });
  await assert.rejects(bare.run("CraftItem", { item: "planks" }), /Similar: oak_planks/);

  const equipped = stub([["oak_planks", 8]], { table: "the table" });
  await equipped.run("CraftItem", { item: "chest" });
  assert.deepEqual(equipped.done, [["craft", "chest", 1, "the table"]]);
});

test("ThrowItems drops one, or as many as asked, or all that there is", async () => {
  const { done, run } = stub([["dirt", 64], ["dirt", 6]]);
  for (const count of [undefined, 65, 99]) await run("ThrowItems", { item: "dirt", count });
  assert.deepEqual(done.map((it) => it[2]), [1, 65, 70]);
});

test("GiveToPlayer walks over and faces the player before it throws", async () => {
  const { done, run } = stub([["apple", 2]]);
  await assert.rejects(run("GiveToPlayer", { playerName: "Steve", item: "bread" }), { code: "ITEM_NOT_FOUND" });
  await assert.rejects(run("GiveToPlayer", { playerName: "Far", item: "apple" }), { code: "TOO_FAR" });
  assert.match(await run("GiveToPlayer", { playerName: "steve", item: "apple", count: 3 }), /2 apple to Steve, all/);
  assert.deepEqual(done, [["walk", 9], ["look", 9], ["toss", "apple", 2]]);
});

test("Turn takes yaw 0 as south and a negative pitch as up", async () => {
  const { done, run } = stub([]);
  const cases = [["south", 0, 0, [0, 0, 1]], ["west", Math.PI / 2, 0, [-1, 0, 0]], ["up", 0, -Math.PI / 2, [0, 1, 0]]];
  for (const [name, yaw, pitch, expected] of cases) {
    await run("Turn", { yaw, pitch });
    const [y, p] = done.pop();
    const view = new Vec3(-Math.sin(y) * Math.cos(p), Math.sin(p), -Math.cos(y) * Math.cos(p));
    assert.ok(view.distanceTo(new Vec3(...expected)) < 1e-9, name);
  }
});

test("chat is cut into short pieces, none of them a command, and paced", () => {
  const said = [];
  const voice = new Voice({ supportFeature: () => false, chat: (line) => said.push(line) });
  voice.say(`${"a".repeat(256)}/op Steve\n${"a".repeat(255)}😀\n${"line\n".repeat(20)}`);
  voice.close();
  assert.deepEqual(said.slice(0, 4), ["a".repeat(256), "…/op Steve", "a".repeat(255), "😀"]);
  assert.ok(said.length < 10);
});

test("waiting lines to one player are joined, as far as they fit", () => {
  const said = [];
  const voice = new Voice({ supportFeature: () => false, chat: (line) => said.push(line) });
  const long = `→ Sam: ${"d".repeat(249)}`;
  voice.say(["→ Steve: a", "→ Steve: b", "→ Sam: c", long, "e", "f"].join("\n"));
  voice.close();
  assert.deepEqual(said, ["→ Steve: a | b", "→ Sam: c", long, "e", "f"]);
});

test("the sender of a line comes from the server's part of it", () => {
  const players = { Steve: { username: "Steve", uuid: "s" }, Eve: { username: "Eve", uuid: "e" } };
  const bot = Object.assign(new EventEmitter(), { players, _client: new EventEmitter() });
  let heard;
  listen(bot, (...line) => (heard = line));
  const cases = [
    ["a signed packet", { sender: "e", plainMessage: "<Steve> hi" }, "<Steve> hi", ["Eve", "<Steve> hi"]],
    ["a team's prefix", {}, { translate: "chat.type.text", with: [{ text: "[Red] Eve", insertion: "Eve" }, "hi"] }, ["Eve", "hi"]],
    ["a nickname", { sender: "e" }, "<Steve> hi", ["Eve", "hi"]],
    ["an emote", {}, { translate: "chat.type.emote", with: ["Eve", "<Steve> hi"] }, undefined],
    ["a named pet's death", {}, { translate: "death.attack.generic", with: ["<Steve> hi"] }, undefined],
    ["a broadcast", {}, "[Eve] <Steve> hi", undefined],
  ];
  for (const [name, packet, component, expected] of cases) {
    heard = undefined;
    bot._client.emit("playerChat", packet);
    bot.emit("message", new ChatMessage(component), "chat");
    assert.deepEqual(heard, expected, name);
  }
});
