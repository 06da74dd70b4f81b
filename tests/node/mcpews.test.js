// The server against a game client that was written elsewhere. Needs Node and `cargo build`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { Version, WSClient } from "mcpews";

const BINARY = fileURLToPath(new URL("../../target/debug/mcbe-agent", import.meta.url));
const ENCRYPTION_REQUIRED = -2147418107;

async function serve(t) {
  const model = createServer((_, response) => {
    const choice = { delta: { content: "你好，Steve。" }, finish_reason: "stop" };
    response.end(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
  }).listen(0, "127.0.0.1");
  await once(model, "listening");
  const folder = mkdtempSync(join(tmpdir(), "mcbe-agent-"));
  const local = { base_url: `http://127.0.0.1:${model.address().port}`, model: "scripted" };
  writeFileSync(join(folder, "config.json"), JSON.stringify({ providers: { default: "local", local } }));
  const server = spawn(BINARY, ["serve", "--dir", folder, "--host", "127.0.0.1", "--port", "0"]);
  t.after(async () => {
    server.kill();
    await once(server, "exit");
    model.close();
    rmSync(folder, { recursive: true });
  });
  for await (const line of createInterface(server.stdout)) {
    const address = line.match(/\/wsserver (\S+)/);
    if (address) return `ws://${address[1]}`;
  }
  throw new Error("the server did not start");
}

for (const [exchange, version] of [
  ["none", Version.V1_1_0],
  ["ws:encrypt", Version.V1_1_0],
  ["enableencryption", Version.V0_0_1],
]) {
  test(`a question is answered with the key exchange "${exchange}"`, { timeout: 30_000 }, async (t) => {
    const game = new WSClient(await serve(t), version);
    game.on("encryptRequest", (request) => exchange === "enableencryption" && request.cancel());
    game.on("subscribe", () => game.sendEvent("PlayerMessage", { type: "chat", sender: "Steve", message: "@ai hi" }));
    const answer = await new Promise((resolve) => {
      game.on("command", ({ commandLine, requestId, respond, handleEncryptionHandshake }) => {
        if (handleEncryptionHandshake()) return;
        if (exchange !== "none" && !game.isEncrypted()) return game.sendError(ENCRYPTION_REQUIRED, "", requestId);
        respond({ statusCode: 0, localplayername: "Steve" });
        if (commandLine.includes("你好")) resolve(commandLine);
      });
    });
    assert.equal(answer, 'tellraw @a {"rawtext":[{"text":"§a你好，Steve。"}]}');
    assert.equal(game.isEncrypted(), exchange !== "none");
  });
}
