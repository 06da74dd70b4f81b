import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { FOLDER, tables } from "./game-data.js";

for (const [file, text] of tables()) {
  test(`${file} is what the pinned packages give`, () => {
    assert.ok(readFileSync(new URL(file, FOLDER), "utf8") === text, "run `npm run game-data`");
  });
}
