// Every pack, through Mojang's own validator.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";

import { BINARY } from "./support.js";

/** The validator allows only the two stable script modules, and simulated players are in neither. */
const BETA_MODULE = ["Test Fail: Found 1 error in Manifest Validation check", "Module Name Not Allowed: @minecraft/server-gametest"];

for (const [flags, expected] of [[[], []], [["--classic"], []], [["--companions"], BETA_MODULE]]) {
  test(`mct validate accepts addon ${flags}${expected.length > 0 ? ", but for its beta module" : ""}`, { timeout: 300_000 }, (t) => {
    const folder = mkdtempSync(join(tmpdir(), "mcbe-agent-"));
    t.after(() => rmSync(folder, { recursive: true }));
    assert.equal(spawnSync(BINARY, ["--dir", folder, "addon", "--deploy", folder, ...flags]).status, 0);
    cpSync(join(folder, "development_behavior_packs"), join(folder, "project/behavior_packs"), { recursive: true });
    const words = ["--no", "mct", "validate", "--offline", "-i", join(folder, "project"), "-o", join(folder, "report")];
    const { status, stdout, stderr } = spawnSync("npx", words, { encoding: "utf8" });
    const output = stripVTControlCharacters(stdout + stderr);
    const errors = [...output.matchAll(/^Error: (.*?)(?: - \/.*)?$/gm)].map((it) => it[1]);
    assert.deepEqual([status, errors], [expected.length > 0 ? 4 : 0, expected], output);
  });
}
