// The Java body on a real server, with the test in the core's place: the wire, the reflexes and the failures.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { at, startServer } from "./java-server.js";
import { eventually } from "./support.js";

const MAIN = fileURLToPath(new URL("../../adapters/java/src/main.js", import.meta.url));
const TOKEN = "the token of this test";
const BOT = "AIPlayer1";

async function startCore(t) {
  const core = { received: [], socket: undefined, lastId: 0 };
  core.send = (message) => core.socket.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  core.ask = (method, params) => {
    const id = `c${++core.lastId}`;
    core.send({ id, method, params });
    return Object.assign(eventually(() => core.received.find((it) => it.id === id), 90).then((it) => it.result ?? it.error), { id });
  };
  core.call = (tool_name, parameters = {}) => core.ask("tool_call", { tool_name, parameters, bot_id: BOT });
  core.all = (method) => core.received.filter((it) => it.method === method).map((it) => it.params);
  core.events = (type) => core.all("event").filter((it) => it.event_type === type).map((it) => it.data);
  const listener = createServer((socket) => {
    core.socket = socket;
    createInterface(socket).on("error", () => {}).on("line", (line) => {
      const message = JSON.parse(line);
      core.received.push(message);
      if (message.method !== "handshake") return;
      core.send({ id: message.id, ...(message.params.auth_token === TOKEN ? { result: { success: true } } : { error: { code: -32001 } }) });
    });
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  t.after(() => listener.close());
  return Object.assign(core, { port: listener.address().port });
}

function startBody(t, world, core, env) {
  const folder = mkdtempSync(join(tmpdir(), "mcbe-agent-"));
  const tools = join(folder, "tools");
  const settings = { BOTS_COUNT: 2, BOTS_HOST: "127.0.0.1", BOTS_PORT: world.port, BOTS_TOOLS: tools, BOTS_LANGUAGE: "zh" };
  const child = spawn(process.execPath, [MAIN], { env: { ...settings, AGENT_HOST: "127.0.0.1", AGENT_PORT: core.port, AGENT_TOKEN: TOKEN, ...env } });
  const body = { child, tools, output: "", exit: once(child, "close") };
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (body.output += text));
  t.after(async () => {
    child.kill();
    await body.exit;
    rmSync(folder, { recursive: true });
  });
  return body;
}

test("the Java body", async (t) => {
  const [world, core] = [await startServer(t), await startCore(t)];
  const steve = await world.join("Steve");
  const body = startBody(t, world, core);
  await eventually(() => core.events("bot_online").length === 2, 90);
  const fails = async (code, ...call) => assert.equal((await core.call(...call)).error?.code, code, JSON.stringify(call));
  const does = async (...call) => {
    const result = await core.call(...call);
    assert.ok(result.success, JSON.stringify(result));
    return result.data;
  };
  const goHome = () => does("MoveTo", at(0, 4));

  await t.test("registers 26 small tools, of which those for anyone change nothing", () => {
    const { tools } = core.all("register_tools")[0];
    assert.equal(tools.length, 26);
    assert.ok(JSON.stringify(tools.map((it) => [it.name, it.description, it.input_schema])).length < 4500);
    const guarded = tools.filter((it) => !["perception", "movement", "chat"].includes(it.category)).map((it) => it.name);
    assert.equal(guarded.join(" "), "Attack BreakBlock CollectBlock CraftItem EquipItemInHand GiveToPlayer PlaceBlock ThrowItems UseItemInHand");
  });

  await t.test("passes chat on once, under the name of who typed it", async () => {
    await does("Chat", { message: "@bot2 hello" });
    for (const line of ["/me <Admin> @bot1 dig", "<AIPlayer2> 你好", "last"]) steve.say(line);
    await eventually(() => core.events("player_chat").at(-1)?.message === "last");
    assert.deepEqual(core.events("player_chat").map(Object.values), [["Steve", "<AIPlayer2> 你好"], ["Steve", "last"]]);
    assert.deepEqual(core.events("player_join"), [{ player_name: "Steve" }]);
  });

  await t.test("answers queries, and sends its state first", async () => {
    await world.setBlock(at(2, 6), "oak_log");
    await goHome();
    assert.match(core.all("status_report").findLast((it) => it.bot_id === BOT).surroundings, /^On grass_block. Blocks: oak_log 2,5,6.*Steve 0,5,0/);
    assert.match(await does("getstate"), /at 0,5,4/);
    assert.match(await does("GetAroundBlocks"), /oak_log: 2,5,6/);
    assert.match(await does("GetAroundEntities"), /Steve 0,5,0/);
    assert.equal(await does("GetAroundNearestTargetBlocks", '{"targetBlock":"minecraft:oak_log"}'), "2,5,6");
    assert.match(await does("GetRecipesForItem", { item: "stick" }), /2 oak_planks -> 4/);
    await world.setBlock(at(2, 6), "air");
  });

  await t.test("turns and walks as the model is told", async () => {
    await does("Turn", { yaw: Math.PI / 2, pitch: 0 });
    await does("Move", { direction: "backward", blocks: "2" });
    await eventually(() => world.isNear(BOT, at(2, 4)));
    await does("Jump", { lastTime: 500 });
    await eventually(() => world.player(BOT).position.y > 5.5);
  });

  await t.test("says why a call cannot be done", async () => {
    await fails("NOT_FOUND", "Fly");
    await fails("INVALID_PARAMS", "MoveTo", { x: "here", y: 5, z: 0 });
    await fails("INVALID_PARAMS", "ThrowItems", { item: "dirt", count: -1 });
    await fails("NOT_FOUND", "EquipItemInHand", { item: "constructor" });
    await fails("ITEM_NOT_FOUND", "EquipItemInHand", { item: "diamond" });
    await fails("TOO_FAR", "BreakBlock", { x: 30, y: 4, z: 0 });
    await fails("NO_PERMISSION", "Chat", { message: "hello\n §a/op Steve" });
    await fails("NOT_FOUND", "Attack", { entity: "player" });
    await fails("NOT_FOUND", "CollectBlock", { block: "diamond_ore" });
    const calls = ["GetInventory", "UseItemInHand", "GetState"].map((tool_name) => ({ tool_name }));
    assert.deepEqual((await core.ask("tool_call_batch", { calls })).map((it) => it.success), [true, false]);
  });

  await t.test("neither digs nor builds its way out, and does not flee what is behind a wall", async () => {
    await goHome();
    await world.give(BOT, "dirt", 9);
    const walls = [at(1, 4), at(-1, 4), at(0, 3), at(0, 5)].flatMap((it) => [it, it.offset(0, 1, 0)]);
    for (const place of walls) await world.setBlock(place, "dirt");
    const zombie = world.spawn("zombie", at(6, 4));
    await eventually(() => /zombie/.test(core.all("status_report").findLast((it) => it.bot_id === BOT).surroundings));
    await fails("NO_PATH", "MoveTo", at(0, 9));
    await fails("STUCK", "Move", { direction: "forward", blocks: 3 });
    assert.deepEqual(core.all("progress").filter((it) => it.phase === "fleeing"), []);
    zombie.destroy();
    assert.equal(world.count(BOT, "dirt"), 9);
    for (const place of walls) assert.equal(await world.blockAt(place), "dirt");
    for (const place of walls) await world.setBlock(place, "air");
  });

  await t.test("does one action at a time, and is free right after a cancel", async () => {
    const walk = core.call("MoveTo", at(40, 4));
    await fails("BUSY", "Jump");
    await does("GetState");
    core.send({ method: "cancel", params: { id: walk.id } });
    await goHome();
    assert.equal((await walk).error.code, "CANCELLED");
  });

  await t.test("ends a user's tool at its deadline", async () => {
    writeFileSync(join(body.tools, "Hang.js"), 'module.exports = { name: "Hang", class: "Mine", timeout: 50, execute: () => new Promise(() => {}) };');
    await eventually(() => core.all("register_tools").at(-1).tools.find((it) => it.name === "Hang")?.category === "custom");
    await fails("TIMEOUT", "Hang");
    await goHome();
  });

  await t.test("walks on after a path that took several ticks to find, as on a busy machine", async () => {
    const think = 'module.exports = { name: "Think", args: ["ms"], execute: (bot, { ms }) => ({ message: `${(bot.pathfinder.tickTimeout = +ms)}` }) };';
    writeFileSync(join(body.tools, "Think.js"), think);
    await eventually(() => core.all("register_tools").at(-1).tools.some((it) => it.name === "Think"));
    await does("MoveTo", at(0, 0));
    await does("Think", { ms: 0.05 });
    await goHome();
    await does("Move", { direction: "forward", blocks: 2 });
    await does("Think", { ms: 20 });
    await goHome();
  });

  await t.test("attacks a mob that it would otherwise flee", async () => {
    const zombie = Object.assign(world.spawn("zombie", at(6, 4)), { health: 4 });
    await eventually(async () => /zombie/.test(await does("GetAroundEntities")));
    await does("Attack", { entity: "zombie" });
    assert.ok(zombie.health <= 0);
    zombie.destroy();
  });

  await t.test("fails its action when it dies, respawns, and goes on following", async () => {
    await does("FollowPlayer", { playerName: "steve", state: "on" });
    const walk = core.call("MoveTo", at(40, 4));
    await eventually(() => world.player(BOT).position.x > 10);
    world.player(BOT).takeDamage({ damage: 20 });
    assert.equal((await walk).error.code, "DIED");
    assert.deepEqual(core.events("bot_death"), [{ player_name: BOT }]);
    await world.player("Steve").teleport(at(-8, 0));
    await eventually(() => world.isNear(BOT, at(-8, 0), 3));
    core.send({ method: "halt", params: { bot_id: BOT } });
  });

  await t.test("comes back after a kick, and leaves and joins when told", async () => {
    world.player(BOT).kick("Not today");
    await eventually(() => core.events("bot_online").length === 3, 60);
    assert.match(body.output, /\[Bot1\] 连接已断开：Not today/);
    assert.equal((await core.ask("bot_control", { action: "offline", bot_name: BOT })).success, true);
    await eventually(() => !world.player(BOT));
    await fails("OFFLINE", "GetState");
    steve.say("anyone?");
    await eventually(() => core.events("player_chat").at(-1).message === "anyone?");
    assert.equal((await core.ask("bot_control", { action: "online", bot_name: BOT })).success, true);
    assert.ok(world.player(BOT));
  });

  await t.test("introduces itself again to a core that comes back", async () => {
    core.socket.destroy();
    core.received.length = 0;
    await eventually(() => core.events("player_join").length > 0);
    const order = core.received.slice(0, 7).map((it) => it.params.event_type ?? it.method);
    assert.equal(order.join(" "), "handshake register_tools bot_created bot_online bot_created bot_online status_report");
  });

  await t.test("exits with 0 when its input ends, and with 2 on a wrong token", async (t) => {
    body.child.stdin.end();
    assert.equal((await body.exit)[0], 0);
    assert.doesNotMatch(body.output, /意外错误/);
    const refused = startBody(t, world, core, { AGENT_TOKEN: "another", BOTS_LANGUAGE: "en" });
    assert.equal((await refused.exit)[0], 2);
    assert.match(refused.output, /refused the token/);
  });
});
