// The Windows program under Wine. `run` beside this file prepares it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { LAST_WORDS, eventually, scriptedFolder, scriptedModel } from "../node/support.js";

const DRIVE = join(process.env.WINEPREFIX, "drive_c");
const LOCAL = join(DRIVE, "users", userInfo().username, "AppData/Local");
const DOWNLOADS = join(DRIVE, "下载 的 文件");
const PROGRAM = join(DOWNLOADS, "mcbe-agent.exe");
const OPTIONS = { timeout: 120_000 };

mkdirSync(DOWNLOADS);
copyFileSync(process.env.MCBE_AGENT_EXE, PROGRAM);
copyFileSync(join(DRIVE, "stand-in.exe"), join(DRIVE, "windows/system32/CheckNetIsolation.exe"));
execFileSync("wine", ["reg", "add", String.raw`HKCR\http\shell\open\command`, "/ve", "/d", String.raw`C:\stand-in.exe browse "%1"`, "/f"], { stdio: "ignore" });

const read = (...path) => (existsSync(join(...path)) ? readFileSync(join(...path), "utf8") : "");
const opened = () => read(DRIVE, "opened.txt").split(/\s+/).filter(Boolean);

function start(t, ...words) {
  const child = spawn("wine", [PROGRAM, ...words], { cwd: DOWNLOADS });
  const program = { child, said: "", exit: once(child, "exit") };
  for (const output of [child.stdout, child.stderr]) output.setEncoding("utf8").on("data", (it) => (program.said += it));
  program.says = (pattern) => eventually(() => pattern.exec(program.said), 30).catch(() => assert.fail(`${pattern} in ${program.said}`));
  t.after(() => child.kill("SIGKILL"));
  return program;
}

/** The dashboard's own requests, logged in by a link. */
async function logIn(link) {
  const { origin } = new URL(link.replace("localhost", "127.0.0.1"));
  const cookie = (await fetch(link.replace("localhost", "127.0.0.1"), { redirect: "manual" })).headers.get("set-cookie").split(";")[0];
  const headers = { cookie, origin, "content-type": "application/json" };
  return async (route, body) => (await fetch(`${origin}/dashboard/api/${route}?lang=en`, { headers, method: body ? "POST" : "GET", body: JSON.stringify(body) })).json();
}

async function ctrlC({ child, exit }) {
  child.kill("SIGINT");
  assert.deepEqual(await exit, [0, null]);
}

test("a double click leads to a model, an answer, a build and its undo, and ends with Ctrl-C", OPTIONS, async (t) => {
  const calls = [];
  const { base_url } = await scriptedModel(t, () => calls.splice(0, 1));
  mkdirSync(join(LOCAL, "Packages/Microsoft.MinecraftUWP_8wekyb3d8bbwe"), { recursive: true });
  // Some other program has the usual port.
  const other = createServer((socket) => socket.destroy()).on("error", () => {}).listen(8080, "0.0.0.0");
  t.after(() => other.close());

  const program = start(t);
  await program.says(/Settings and data are in C:\\users\\.*\\AppData\\Local\\mcbe-agent/);
  await program.says(/keeps Minecraft on this computer from connecting/);
  const api = await logIn(await eventually(() => opened()[0], 20));
  assert.deepEqual(readdirSync(DOWNLOADS), ["mcbe-agent.exe"]);
  assert.match((await api("start")).addresses[0], /^localhost:808[1-9]\/\w{12}$/);

  assert.deepEqual([await api("loopback"), await api("loopback", {}), await api("loopback")], [{ isBlocked: true }, null, { isBlocked: false }]);
  assert.match((await api("model", { provider: "own", base_url, key: "a-key-for-windows" })).report, /It works/);
  assert.match(read(LOCAL, "mcbe-agent/.env"), /OWN_API_KEY=a-key-for-windows/);

  const types = async (line, words) => {
    const skip = (await api("try")).lines.length;
    await api("try", { line });
    await eventually(async () => (await api("try")).lines.slice(skip + 1).some((it) => it.text.includes(words)), 40);
  };
  await types("你好", LAST_WORDS);
  const land = await api("try-blocks");
  calls.push(["build", { name: "小屋", program: "box(0,0,0,4,3,4,'bricks')" }]);
  await types("build", LAST_WORDS);
  assert.notDeepEqual((await api("try-blocks")).runs, land.runs);
  await types("AGENT undo", "小屋");
  await eventually(async () => (await api("builds"))[0].undone);

  const second = start(t);
  assert.deepEqual(await second.exit, [0, null]);
  await eventually(() => opened().length === 2);
  const later = start(t, "info");
  await later.says(/Default provider: own/);
  await ctrlC(program);
  assert.match(read(LOCAL, "mcbe-agent/logs/app.log"), /has stopped/);
});

test("an error stays on the screen until Enter", OPTIONS, async (t) => {
  writeFileSync(join(DOWNLOADS, "config.json"), "{ oops");
  t.after(() => rmSync(join(DOWNLOADS, "config.json")));
  const program = start(t);
  await program.says(/config\.json[^]*Press Enter/);
  assert.equal(program.child.exitCode, null);
  program.child.stdin.write("\n");
  assert.deepEqual(await program.exit, [1, null]);
});

/** The processes of this prefix that run the stand-in as an MCP server. */
function mcpServers() {
  const of = (id, file) => {
    try {
      return readFileSync(`/proc/${id}/${file}`, "utf8");
    } catch {
      return "";
    }
  };
  return readdirSync("/proc").filter((id) => of(id, "cmdline").includes(`mcp-of-${process.pid}`));
}

for (const [ending, end] of [["Ctrl-C", ctrlC], ["a kill", ({ child }) => child.kill("SIGKILL")]]) {
  test(`in a folder with Chinese and spaces, an edit holds and an MCP child ends with ${ending}`, OPTIONS, async (t) => {
    const mcp = { enabled: true, servers: { own: { command: "./工具 箱/server.exe", args: [`mcp-of-${process.pid}`] } } };
    const [{ folder }, name] = [await scriptedFolder(t, { mcp }, () => []), `我的 世界 ${ending}`];
    mkdirSync(join(DRIVE, name, "工具 箱"), { recursive: true });
    copyFileSync(join(DRIVE, "stand-in.exe"), join(DRIVE, name, "工具 箱/server.exe"));
    copyFileSync(join(folder, "config.json"), join(DRIVE, name, "config.json"));
    rmSync(folder, { recursive: true });

    const program = start(t, "--dir", `C:\\${name}`, "serve", "--host", "127.0.0.1", "--port", "0");
    const port = (await program.says(/wsserver 127.0.0.1:(\d+)/))[1];
    const [link] = await start(t, "--dir", `C:\\${name}`, "show-login", "--host", "127.0.0.1", "--port", port).says(/http\S+code=\w{32}/);
    const api = await logIn(link);
    await eventually(async () => /1 tool|tools: 1/i.test((await api("start")).mcp[0]), 20).catch(async () => assert.fail((await api("start")).mcp[0]));
    assert.equal(mcpServers().length, 1);

    // As Notepad saves it.
    writeFileSync(join(DRIVE, name, "config.json"), `\uFEFF${read(DRIVE, name, "config.json").replace('"scripted"', '"another"\r\n')}`);
    await program.says(/changed settings are in force/);
    assert.ok(existsSync(join(DRIVE, name, "data/mcbe-agent.db")));
    await end(program);
    await eventually(() => mcpServers().length === 0);
  });
}
