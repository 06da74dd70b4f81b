// `mcbe-agent bots` from end to end: players type in a real server's chat, and the outcome is read on the server's side.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { VERSION, at, startServer } from "./java-server.js";
import { BINARY, LAST_WORDS, eventually, scriptedFolder } from "./support.js";

const [ONE, TWO] = ["AIPlayer1", "AIPlayer2"];

/** A tool file as AIPlayer's users write them. */
const plainTool = (word) => `
const { Vec3 } = require("vec3");
const { goals } = require("mineflayer-pathfinder");
module.exports = {
  name: "Probe", args: ["depth"], class: "MyTools", description: "Names a block below",
  async execute(bot, args) {
    return { message: "${word} " + bot.blockAt(bot.entity.position.minus(new Vec3(0, args.depth, 0))).name + " " + goals.GoalNear.name };
  },
};`;

async function startBots(t, world) {
  /** The calls that the model makes, once, when it sees these words. */
  const plans = new Map();
  const { folder, requests } = await scriptedFolder(t, { server: { host: "127.0.0.1", port: 0 } }, ({ messages }) => {
    const [words, calls = []] = [...plans].find(([words]) => JSON.stringify(messages).includes(words)) ?? [];
    plans.delete(words);
    return calls.map(([name, input]) => [name, JSON.stringify(input)]);
  });
  const flags = ["--host", "127.0.0.1", "--port", world.port, "--game-version", VERSION, "--admin", "Steve"];
  const child = spawn(BINARY, ["--dir", folder, "bots", "2", ...flags], { env: { ...process.env, LC_ALL: "en_US.UTF-8" } });
  const bots = { folder, requests, plans, output: "", exit: once(child, "exit"), type: (line) => child.stdin.write(`${line}\n`) };
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (bots.output += text));
  t.after(async () => {
    child.kill();
    await bots.exit;
    rmSync(folder, { recursive: true });
  });
  await eventually(() => child.exitCode !== null || bots.output.match(/\] Joined/g)?.length === 2, 300).catch(() => {});
  assert.equal(bots.output.match(/\] Joined/g)?.length, 2, bots.output);
  return bots;
}

test("companions on a Java Edition server", async (t) => {
  const world = await startServer(t);
  const [steve, guest] = [await world.join("Steve"), await world.join("Guest")];
  // Out of the way, so that the drops are left to the bots.
  await world.player("Guest").teleport(at(-20, -20));
  const bots = await startBots(t, world);

  /** Resolves with what the model was last sent, once the bot has said the answer. */
  const tell = async (number, words, calls, player = steve) => {
    const skip = player.heard.length;
    bots.plans.set(words, calls);
    player.say(`@bot${number} ${words}`);
    await eventually(() => player.heard.slice(skip).some((it) => it.startsWith(`<AIPlayer${number}>`) && it.includes(LAST_WORDS)), 90);
    const { messages } = bots.requests.findLast((it) => JSON.stringify(it.messages).includes(words));
    return JSON.stringify(messages.slice(messages.findLastIndex((it) => it.tool_calls)));
  };
  const hears = (pattern, skip = 0) => eventually(() => steve.heard.slice(skip).some((it) => pattern.test(it)), 60);
  const stop = async () => {
    const skip = steve.heard.length;
    steve.say("@bot1 stop");
    await hears(/^<AIPlayer1>.*stopped/i, skip);
  };
  /** Another bot's walk is the clock: the first has had the time to go as far. */
  const letTimePass = (words, place) => tell(2, words, [["MoveTo", place]]);

  await t.test("follows, with no model request for that or for idling, until told to stop", async () => {
    assert.equal(bots.requests.length, 0);
    await tell(1, "follow me", [["FollowPlayer", { playerName: "Steve", state: "on" }]]);
    assert.match(JSON.stringify(bots.requests[0].messages), /On grass_block/);
    for (const place of [at(10, 0), at(10, -10)]) {
      await world.player("Steve").teleport(place);
      await eventually(() => world.isNear(ONE, place, 3));
    }
    assert.equal(bots.requests.length, 2);

    await stop();
    await world.player("Steve").teleport(at(-10, -10));
    await letTimePass("go south", at(0, 10));
    assert.ok(world.isNear(ONE, at(10, -10), 4));
  });

  await t.test("walks to a place, digs and places, from one reply", async () => {
    await world.give(ONE, "stone", 2);
    const [hole, pillar] = [at(14, 0).offset(0, -1, 0), at(12, 2)];
    await tell(1, "do some work", [["MoveTo", at(12, 0)], ["BreakBlock", hole], ["PlaceBlock", { block: "stone", ...pillar }]]);
    assert.ok(world.isNear(ONE, at(12, 0)));
    assert.deepEqual([await world.blockAt(hole), await world.blockAt(pillar)], ["air", "stone"]);
  });

  await t.test("does not dig for a guest", async () => {
    const ground = at(12, -2).offset(0, -1, 0);
    bots.plans.set("dig here", [["BreakBlock", ground]]);
    guest.say("@bot1 dig here");
    await hears(/Guest wants to run/);
    await letTimePass("go back", at(0, 0));
    assert.equal(await world.blockAt(ground), "grass_block");
    const skip = steve.heard.length;
    guest.say("@bot1 stop");
    await hears(/^<AIPlayer1> → Guest.*stopped/i, skip);
  });

  await t.test("collects, and says how many it got when there are too few", async () => {
    const logs = [at(18, 6), at(18, 6).offset(0, 1, 0)];
    for (const place of logs) await world.setBlock(place, "oak_log");
    assert.match(await tell(1, "get me some wood", [["CollectBlock", { block: "oak_log", count: 3 }]]), /Got 2 of 3 oak_log/);
    assert.equal(world.count(ONE, "oak_log"), 2);
    for (const place of logs) assert.equal(await world.blockAt(place), "air");
  });

  await t.test("flees a zombie, and then ends its walk without asking the model again", async () => {
    const [before, goal] = [bots.requests.length, at(18, 46)];
    const zombie = world.spawn("zombie", at(18, 34));
    const told = tell(1, "go far", [["MoveTo", goal]]);
    await hears(/zombie/);
    await eventually(() => !world.isNear(ONE, zombie.position, 20));
    zombie.destroy();
    await told;
    assert.ok(world.isNear(ONE, goal));
    assert.equal(bots.requests.length, before + 2);
  });

  await t.test("stops in the middle of a walk", async () => {
    bots.plans.set("run off", [["MoveTo", at(18, -60)]]);
    steve.say("@bot1 run off");
    await eventually(() => world.player(ONE).position.z < 35);
    await stop();
    const place = world.player(ONE).position.clone();
    await letTimePass("go west", at(-12, 0));
    assert.ok(world.isNear(ONE, place, 3) && place.z > -50);
  });

  await t.test("two bots work at once for one player", async () => {
    const [starts, goal] = [[ONE, TWO].map((name) => world.player(name).position.clone()), at(-20, 30)];
    const told = [tell(1, "come here", [["GoToPlayer", { playerName: "Steve" }]]), tell(2, "go there", [["MoveTo", goal]])];
    const isUnderWay = (name, start, end) => !world.isNear(name, start, 3) && !world.isNear(name, end, 5);
    await eventually(() => isUnderWay(ONE, starts[0], at(-10, -10)) && isUnderWay(TWO, starts[1], goal));
    await Promise.all(told);
    assert.ok(world.isNear(ONE, at(-10, -10), 3.5) && world.isNear(TWO, goal));
  });

  await t.test("loads a user's tool file, keeps it when it breaks, and drops it when it goes", async () => {
    const file = join(bots.folder, "bots/tools/Probe.js");
    const change = async (act, words) => {
      const skip = bots.output.length;
      act();
      await eventually(() => bots.output.includes(words, skip));
    };
    const probe = (words) => tell(1, words, [["Probe", { depth: 1 }]]);
    await change(() => writeFileSync(file, plainTool("first")), "27 tools");
    assert.match(await probe("probe once"), /first grass_block GoalNear/);
    assert.equal(JSON.parse(readFileSync(join(bots.folder, "bots/tools.json"))).at(-1).class, "MyTools");
    await change(() => writeFileSync(file, plainTool("second")), "27 tools");
    await change(() => writeFileSync(file, "module.exports = {"), "Skipped");
    assert.match(await probe("probe twice"), /second grass_block/);
    await change(() => rmSync(file), "26 tools");
    await tell(1, "just talk", []);
    assert.ok(!bots.requests.at(-1).tools.some((it) => it.function.name === "Probe"));
  });

  await t.test("obeys the console, and answers in chat", async () => {
    const answers = async (line, pattern) => {
      const skip = bots.output.length;
      bots.type(line);
      await eventually(() => pattern.test(bots.output.slice(skip)));
    };
    bots.type("!背包 @bot1");
    await hears(/^<AIPlayer1> I carry: .*2 oak_log/);
    bots.type("!position");
    await hears(/^<AIPlayer2> I am at -20,5,30/);
    assert.ok(!steve.heard.some((it) => it.startsWith("<AIPlayer2> I carry")));
    await answers("!dance", /Commands: .*!restart/);
    await answers("!saveskill", /Usage/);
    await answers('!registertool {"name":"../Up","code":""}', /not registered/);
    await answers('!registertool {"name":"Bad","code":"return ("}', /not registered/);
    await answers('!注册工具 {"name":"Who","code":"return { message: `I am ${bot.username}` }"}', /Registered the tool Who/);
    assert.match(await tell(2, "who are you", [["Who", {}]]), /I am AIPlayer2/);
    bots.type("!保存技能 intro @bot2");
    await hears(/Saved intro: Who/);
    bots.type("!quit");
    assert.equal((await bots.exit)[0], 0);
    await eventually(() => !world.player(ONE) && !world.player(TWO));
  });
});
