// The server against a game client that was written elsewhere. Needs Node and `cargo build`.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Version, WSClient } from "mcpews";

import { serve } from "./support.js";

const ENCRYPTION_REQUIRED = -2147418107;

for (const [exchange, version] of [
  ["none", Version.V1_1_0],
  ["ws:encrypt", Version.V1_1_0],
  ["enableencryption", Version.V0_0_1],
]) {
  test(`a question is answered with the key exchange "${exchange}"`, { timeout: 30_000 }, async (t) => {
    const game = new WSClient((await serve(t)).address, version);
    game.on("encryptRequest", (request) => exchange === "enableencryption" && request.cancel());
    // Left to guess, mcpews takes the first ciphertext for plain JSON whenever it happens to begin with "{".
    game.on("encryptionEnabled", () => (game.encrypted = true));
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
