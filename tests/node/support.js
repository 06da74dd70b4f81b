// The binary in a scratch folder, with a scripted model. Needs `cargo build`.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { Version, WSClient } from "mcpews";

export const BINARY = process.env.MCBE_AGENT_BINARY ?? fileURLToPath(new URL("../../target/debug/mcbe-agent", import.meta.url));
export const LAST_WORDS = "你好，Steve。";

export async function eventually(holds, seconds = 20) {
  for (let tries = 0; tries < seconds * 50; tries++) {
    const result = await holds();
    if (result) return result;
    await sleep(20);
  }
  throw new Error(`never happened: ${holds}`);
}

export async function listen(t, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * A model that makes the tool calls that `next` gives for a request, or else says its last words.
 * If `refusal` gives a status for a request's key, path and model, that is the answer.
 */
export async function scriptedModel(t, next, refusal = () => null) {
  const requests = [];
  const base_url = await listen(t, async (request, response) => {
    const body = request.method === "POST" ? await json(request) : null;
    const status = refusal({ key: request.headers.authorization?.slice("Bearer ".length), path: request.url, model: body?.model });
    if (status) return response.writeHead(status).end("{}");
    if (!body) return response.end(JSON.stringify({ data: [{ id: "scripted" }] }));
    const answer = (delta, usage) => response.end(`data: ${JSON.stringify({ choices: [{ delta, finish_reason: "stop" }], usage })}\n\n`);
    // The dashboard's own test is no part of a script.
    if (body.messages.at(-1).content === "Say OK.") return answer({ content: "OK" }, { prompt_tokens: 1, completion_tokens: 1 });
    requests.push(body);
    const tool_calls = next(body).map(([name, input], index) => ({ index, function: { name, arguments: input } }));
    const delta = tool_calls.length > 0 ? { tool_calls } : { content: LAST_WORDS };
    answer(delta, { prompt_tokens: 2400, completion_tokens: 300 });
  });
  return { base_url, requests };
}

/** A folder with such a model. */
export async function scriptedFolder(t, config, next) {
  const { base_url, requests } = await scriptedModel(t, next);
  const folder = mkdtempSync(join(tmpdir(), "mcbe-agent-"));
  const providers = { default: "local", local: { base_url, model: "scripted", context_window: 32768 } };
  writeFileSync(join(folder, "config.json"), JSON.stringify({ language: "en", providers, model_metadata: { enabled: false }, ...config }));
  return { folder, requests };
}

/** `calls` holds the next tool calls as [name, arguments], one for each request. */
export async function serve(t, config = {}, env = {}) {
  const calls = [];
  const { folder, requests } = await scriptedFolder(t, config, () => calls.splice(0, 1));
  const options = { env: { ...process.env, ...env } };
  let server, exit;
  const start = (port) => {
    server = spawn(BINARY, ["serve", "--dir", folder, "--host", "127.0.0.1", "--port", port], options);
    exit = once(server, "exit");
  };
  const stop = () => (server.kill(), exit);
  start("0");
  t.after(async () => {
    await stop();
    rmSync(folder, { recursive: true });
  });
  const run = (...words) =>
    new Promise((resolve) => {
      execFile(BINARY, ["--dir", folder, ...words], options, (error, out) => resolve({ ok: !error, out }));
    });
  for await (const line of createInterface(server.stdout)) {
    const port = /\/wsserver \S+:(\d+)/.exec(line)?.[1];
    if (!port) continue;
    const { out } = await run("show-login", "--host", "127.0.0.1", "--port", port);
    const [, address, link] = /\/wsserver (\S+).*(http\S+code=\w+)/s.exec(out);
    return { address: `ws://${address}`, link, server, folder, requests, calls, run, stop, startAgain: () => start(port) };
  }
  throw new Error("the server did not start");
}

/** A game whose host is Steve. `types` waits for a command that holds these words. */
export async function connect(address) {
  const [game, commands] = [new WSClient(address, Version.V1_1_0), []];
  let [objective, isEmptied] = [undefined, false];
  game.on("command", ({ commandLine, respond }) => {
    commands.push(commandLine);
    objective ??= commandLine.match(/^scoreboard objectives add (\S+)/)?.[1];
    if (commandLine === "scoreboard objectives list") return respond({ statusCode: 0, statusMessage: objective ?? "" });
    // It keeps no blocks: every test of one holds, until an undo has taken them all away.
    isEmptied ||= commandLine.includes(" air replace ");
    if (isEmptied && /if block \S+ \S+ \S+ (?!air)/.test(commandLine)) return respond({ statusCode: -2147352576 });
    const details = JSON.stringify([{ dimension: 0, position: { x: 0.5, y: 65.62, z: 0.5 }, yRot: 0 }]);
    respond({ statusCode: 0, localplayername: "Steve", players: "Steve, Guest", details });
  });
  await once(game, "subscribe");
  const types = async (sender, message, words) => {
    const skip = commands.length;
    game.sendEvent("PlayerMessage", { type: "chat", sender, message });
    return eventually(() => commands.slice(skip).find((line) => line.includes(words)));
  };
  return { commands, types };
}
