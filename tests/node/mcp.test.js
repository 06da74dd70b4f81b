// The MCP client against a server made with the official SDK.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

import { peer } from "./mcp-peer.js";
import { LAST_WORDS, connect, eventually, listen, serve } from "./support.js";

const STDIO = { command: process.execPath, args: [fileURLToPath(new URL("mcp-peer.js", import.meta.url))] };
const LONG = { timeout: 60_000 };

async function overHttp(t, path) {
  let events;
  const base = await listen(t, async (request, response) => {
    if (request.headers.authorization !== "Bearer peer-token") return response.writeHead(401).end();
    if (request.url === "/sse") return peer().connect((events = new SSEServerTransport("/messages", response)));
    if (request.url !== "/mcp") return events.handlePostMessage(request, response);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await peer().connect(transport);
    await transport.handleRequest(request, response);
  });
  return { url: base + path, headers: { Authorization: "Bearer peer-token" } };
}

async function start(t, servers, env) {
  const agent = { runtime_harness: { mcp_tool_allowlist: ["ore.depth", "hang"] } };
  const stage = await serve(t, { agent, mcp: { enabled: true, servers } }, env);
  stage.reports = (words) => eventually(async () => (await stage.run("mcp", "status")).out.includes(words));
  stage.offered = () => stage.requests.at(-1).tools.map((tool) => tool.function.name);
  stage.result = () => stage.requests.at(-1).messages.at(-1).content;
  await stage.reports("peer: active");
  return [stage, await connect(stage.address)];
}

for (const path of ["stdio", "/mcp", "/sse"]) {
  test(`over ${path}, a guest gets the allowlisted tools alone`, LONG, async (t) => {
    const [stage, game] = await start(t, { mcpServers: { peer: path === "stdio" ? STDIO : await overHttp(t, path) } });
    stage.calls.push(["ore_depth", { ore: "diamond" }]);
    await game.types("Guest", "@ai where", LAST_WORDS);
    assert.match(stage.result(), /diamond at -58/);
    assert.deepEqual(stage.offered().slice(-2), ["hang", "ore_depth"]);
    stage.calls.push(["peer_remember", {}]);
    await game.types("Guest", "@ai sneak", LAST_WORDS);
    assert.match(stage.result(), /no tool/);
  });
}

test("a child sees no secret, comes back when it dies, and dies with us", LONG, async (t) => {
  const [stage, game] = await start(t, { peer: { ...STDIO, env: { OWN: 7 } } }, { OPENAI_API_KEY: "sk-our-secret" });
  const callPeer = async () => {
    stage.calls.push(["peer_remember", {}]);
    await game.types("Steve", "@ai who", "AGENT approve");
    await sleep(520);
    await game.types("Steve", "AGENT approve", LAST_WORDS);
    return JSON.parse(stage.result());
  };
  const first = await callPeer();
  assert.deepEqual([first.env.OWN, first.env.OPENAI_API_KEY], ["7", undefined]);

  process.kill(first.pid);
  await stage.reports("peer: error");
  await stage.reports("peer: active");
  await game.types("Guest", "AGENT MCP reload peer", "Only the host");
  const { pid } = await callPeer();
  stage.server.kill("SIGKILL");
  const living = () => execFileSync("ps", ["-Ao", "pid=,stat="], { encoding: "utf8" });
  await eventually(() => !new RegExp(`^ *${pid} +[^Z ]`, "m").test(living()));
  await stage.reports("not running");
});

test("dead and hung servers and calls are reported, and hold nothing up", LONG, async (t) => {
  const node = (code) => ({ command: process.execPath, args: ["-e", code], timeout: 2 });
  const dead = { missing: { command: "no-such-program" }, mute: node("setInterval(() => {}, 1000)"), off: {} };
  const [stage, game] = await start(t, { peer: { ...STDIO, timeout: 3 }, crash: node("throw Error('no licence')"), ...dead });
  stage.calls.push(["hang", {}]);
  await game.types("Guest", "@ai wait", LAST_WORDS);
  assert.match(stage.result(), /Outcome unknown/);
  const { ok, out } = await stage.run("mcp", "test");
  assert.equal(ok, false);
  for (const line of [/crash: error.*no licence/, /missing: error/, /mute: error: no answer/, /off: disabled/]) {
    assert.match(out, line);
  }
  assert.equal((await stage.run("mcp", "test", "peer")).ok, true);
});
