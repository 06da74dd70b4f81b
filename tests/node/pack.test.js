// Every pack, through Mojang's own validator.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { BINARY } from "./support.js";

for (const flags of [[], ["--classic"], ["--companions"]]) {
  test(`mct validate accepts addon ${flags}`, { timeout: 300_000 }, (t) => {
    const folder = mkdtempSync(join(tmpdir(), "mcbe-agent-"));
    t.after(() => rmSync(folder, { recursive: true }));
    assert.equal(spawnSync(BINARY, ["--dir", folder, "addon", "--deploy", folder, ...flags]).status, 0);
    cpSync(join(folder, "development_behavior_packs"), join(folder, "project/behavior_packs"), { recursive: true });
    const words = ["--no", "mct", "validate", "--offline", "-i", join(folder, "project"), "-o", join(folder, "report")];
    const { status, stdout, stderr } = spawnSync("npx", words, { encoding: "utf8" });
    assert.equal(status, 0, stdout + stderr);
  });
}
