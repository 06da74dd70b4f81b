// A .mcstructure, read by an NBT parser that was written elsewhere.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import nbt from "prismarine-nbt";

import { serve } from "./support.js";

test("a structure holds each block at its index, and void where none was set", async (t) => {
  const { folder, run } = await serve(t);
  const [program, output] = [join(folder, "it.js"), join(folder, "it.mcstructure")];
  writeFileSync(program, "\ufeffblock(-1, 0, 0, 'bricks');\r\nblock(0, 1, 2, 'oak_stairs[facing=north,half=top]')");
  assert.ok((await run("build", program, "-o", output)).ok);
  const { size, structure } = nbt.simplify(nbt.parseUncompressed(readFileSync(output), "little"));
  assert.deepEqual(size, [2, 2, 3]);
  assert.deepEqual(structure.block_indices[0], [0, ...Array(10).fill(-1), 1]);
  const { name, states } = structure.palette.default.block_palette[1];
  assert.deepEqual([name, states], ["minecraft:oak_stairs", { upside_down_bit: 1, weirdo_direction: 3 }]);
});

test("the pack has a structure of a frame for an item", async (t) => {
  const { folder, run } = await serve(t);
  assert.ok((await run("addon", "--deploy", folder)).ok);
  const file = join(folder, "development_behavior_packs/mcbe-agent/structures/mcbeagent/frame_clock.mcstructure");
  const { block_palette, block_position_data } = nbt.simplify(nbt.parseUncompressed(readFileSync(file), "little")).structure.palette.default;
  assert.equal(block_palette[0].name, "minecraft:frame");
  assert.deepEqual(block_position_data[0].block_entity_data.Item, { Name: "minecraft:clock", Count: 1, Damage: 0 });
});
