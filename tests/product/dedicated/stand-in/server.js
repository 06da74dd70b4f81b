// A stand-in for bedrock_server. It prints a real one's console lines, and runs the packs that its world lists.
// Its blocks and players are those of the test's simulated game, which it asks through two named pipes.

import { existsSync, openSync, readdirSync, readFileSync, readSync, writeFileSync, writeSync } from "node:fs";
import { register } from "node:module";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

register("./hooks.js", import.meta.url);

const MAX_MESSAGE = 2048;
const DEFAULT_MODULES = ["@minecraft/server", "@minecraft/server-ui", "@minecraft/server-gametest"];
const BODIES = new URL("../../companions/fakes/server.js", import.meta.url);

const json = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined);
const properties = Object.fromEntries(readFileSync("server.properties", "utf8").split(/\r?\n/).map((it) => it.split("=")));
const level = `worlds/${properties["level-name"]}`;
const logsContent = properties["content-log-console-output-enabled"] === "true";

/** As for the real one, a closed pipe is fatal. */
function print(line) {
  for (let bytes = Buffer.from(`${line}\r\n`); bytes.length > 0; ) {
    try {
      bytes = bytes.subarray(writeSync(1, bytes));
    } catch (error) {
      if (error.code !== "EAGAIN") process.exit(141);
    }
  }
}
const log = (words, kind = "INFO") => print(`[2026-10-18 13:55:12:647 ${kind}] ${words}`);
const scriptLog = (kind) => (words) => logsContent && (log(`[Scripting] ${words}`, kind), print(""));
Object.assign(console, { log: scriptLog("INFO"), warn: scriptLog("WARN") });

const [questions, answers, buffer] = [openSync("questions", "w"), openSync("answers", "r"), Buffer.alloc(1 << 16)];
function ask(...question) {
  try {
    writeSync(questions, `${JSON.stringify([process.pid, ...question])}\n`);
  } catch {
    // Its test has ended.
    process.exit(1);
  }
  for (let bytes = Buffer.alloc(0); ; ) {
    bytes = Buffer.concat([bytes, buffer.subarray(0, readSync(answers, buffer))]);
    if (bytes.length === 0) process.exit(1);
    // An answer to a stand-in that was killed may come first.
    const [asker, answer] = bytes.at(-1) === 10 ? JSON.parse(bytes.toString().trim().split("\n").at(-1)) : [];
    if (asker === process.pid) return answer;
  }
}

// Scripts see a clock that only their calls move, so a tick's work is the same on every machine.
let [clock, tickBegan, longestTick] = [0, 0, 0];
Date.now = () => Math.floor(clock);

globalThis.game = {
  operators: new Set(["Alex"]),
  away: existsSync("away") ? [readFileSync("away", "utf8")] : [],
  spend: (milliseconds) => (clock += milliseconds),
  execute: (line) => ask("execute", line),
  executeForScript: (line) => (properties["allow-cheats"] === "true" ? game.execute(line) : { statusCode: -1 }),
  run: (line) => game.execute(line).statusMessage ?? "",
  written: (...cell) => ask("block", cell),
  block: (...cell) => game.written(...cell).split(" ")[0],
  changed: () => JSON.stringify(ask("changed")),
  given: () => [],
  chat: () => {},
};

let [loads, stages] = [0, []];

async function loadPacks() {
  const [query, listed] = [`?load=${loads++}`, json(`${level}/world_behavior_packs.json`) ?? []];
  const hasBeta = existsSync(`${level}/level.dat`) && readFileSync(`${level}/level.dat`).includes("gametest\x01");
  const [loaded, bodies] = [[], {}];
  globalThis.stage = bodies;
  await import(BODIES + query);
  globalThis.stage = { longestTick: () => longestTick, process: () => process.pid, console: (line) => typed.push(line), bodies: (name, ...rest) => bodies[name](...rest) };
  await import(`./fake-server.js${query}`);
  for (const folder of existsSync("behavior_packs") ? readdirSync("behavior_packs") : []) {
    const { header, modules, dependencies } = json(`behavior_packs/${folder}/manifest.json`);
    if (!listed.some((it) => it.pack_id === header.uuid && `${it.version}` === `${header.version}`)) continue;
    const allowed = json(`config/${modules[0].uuid}/permissions.json`)?.allowed_modules ?? DEFAULT_MODULES;
    const refused = dependencies.find((it) => !allowed.includes(it.module_name) || (it.version.includes("beta") && !hasBeta));
    log(`Pack Stack - [0${loaded.push(folder) - 1}] ${header.name} (id: ${header.uuid}) @ behavior_packs/${folder}`);
    if (refused || existsSync("breaks-packs")) scriptLog("ERROR")(`Plugin [${header.name}] - cannot load ${refused?.module_name ?? "its script"}`);
    else await import(pathToFileURL(`behavior_packs/${folder}/${modules[0].entry}`) + query);
  }
  if (loaded.length === 0) log("Pack Stack - None");
  stages = hasBeta ? [bodies, stage] : [stage];
  stages.forEach((it) => it.start());
}

async function obey(line) {
  const [name, ...words] = line.split(" ");
  if (name === "scriptevent") {
    if (/[^ -~]/.test(line)) throw new Error(`Windows would garble ${line}`);
    if (words.slice(1).join(" ").length > MAX_MESSAGE) return log("Message length exceeds (2048) character limit!", "ERROR");
    stage.command("", line);
    log(`Script event ${words[0]} has been sent`);
  } else if (name === "stop") {
    log("Server stop requested.");
    log("Stopping server...");
    await new Promise((resolve) => setTimeout(resolve, 300));
    print("Quit correctly");
    writeFileSync("saved", "");
    process.exit(0);
  } else if (name === "op" || name === "deop") {
    game.operators[name === "op" ? "add" : "delete"](words[0]);
    log(`Changed: ${words[0]}`);
  } else if (name === "reload") {
    await loadPacks();
  } else if (name === "flood") {
    for (let count = 0; count < 100_000; count++) log("x".repeat(100));
    writeFileSync("flooded", "");
  } else if (name) {
    log(game.run(line));
  }
}

const typed = [];
let isGarbled = true;
createInterface({ input: process.stdin }).on("line", (line) => typed.push(line));

log("Starting Server");
log("Version: 1.26.30.5");
log(`Level Name: ${properties["level-name"]}`);
log(`Content logging to console is ${logsContent ? "enabled" : "disabled"}.`);
await loadPacks();
print("NO LOG FILE! - [2026-10-18 13:55:13:001 INFO] Server started.");

// Commands wait for a tick, and their script events for the one after, which is the slowest that the game may be.
const tickTime = Number(properties["stand-in-tick"]);
for (let next = performance.now(); ; await new Promise((resolve) => setTimeout(resolve, (next = Math.max(next + tickTime, performance.now())) - performance.now()))) {
  [longestTick, tickBegan] = [Math.max(longestTick, clock - tickBegan), clock];
  stages.forEach((it) => it.tick());
  for (const line of typed.splice(0)) {
    if (isGarbled && line.startsWith("scriptevent")) log(`Unknown command: ${line.slice(3)}`, "ERROR");
    else await obey(line);
    isGarbled = false;
  }
  for (const [name, ...rest] of ask("orders")) ask("result", stage[name](...rest) ?? null);
}
