// The add-on's `read_blocks`, called over the bridge, with the product tests' fakes of the game's modules.

import assert from "node:assert/strict";
import { register } from "node:module";
import { beforeEach, test } from "node:test";

const fakes = new URL("../product/addon/fakes/", import.meta.url);
const hook = `export const resolve = (name, context, next) => next(name.replace(/^@minecraft.(.*)/, ${JSON.stringify(`${fakes}$1.js`)}), context);`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);

/** @type {[number[], string][]} The blocks that differ from flat ground, as a command writes them. */
let changed = [];
const stage = {};
Object.assign(globalThis, { stage, game: { worldId: "world", changed: () => JSON.stringify(changed) } });
await import("../../addon/scripts/main.js");
const { world } = await import("@minecraft/server");
stage.start();
beforeEach(() => (changed = []));

let connections = 0;

/** Sends the calls in one tick of a new connection, and reads the answers page by page. */
function call(...payloads) {
  const key = `k${connections++}`;
  const poll = (run, offset) => JSON.parse(stage.command("Alex", `mcbeagent:ailink ${key} ${run} ${offset}`));
  const { run } = poll("none", 0);
  payloads.forEach((payload, number) => {
    const message = JSON.stringify({ type: "call", id: `${number}`, name: "read_blocks", payload });
    stage.command("Alex", `scriptevent mcbeagent:part ${key}|${run}|${number}|1|${message}|`);
  });
  stage.tick();
  let lines = "";
  for (let data; (data = poll(run, lines.length).data); ) lines += data;
  return lines.split("\n").slice(0, -1).map((it) => JSON.parse(it));
}

const box = (from, to, dimension = "overworld") => ({ dimension, from, to });
const LARGEST = box([0, 64, 0], [15, 71, 15]);
const read = (payload) => call(payload)[0].payload;

function assertFails(payload, words) {
  const [answer] = call(payload);
  assert.equal(answer.ok, false);
  assert.match(answer.payload.error, words);
}

/** Fills the largest box with this many kinds of block, no two alike in a row. */
function roughen(kinds) {
  const block = (kind) => `polished_blackstone_brick_stairs ["minecraft:corner"="none","upside_down_bit"=false,"weirdo_direction"=${kind}]`;
  changed = Array.from({ length: 2048 }, (_, at) => [[at & 15, 64 + (at >> 8), (at >> 4) & 15], block(at % kinds)]);
}

test("x runs fastest and y slowest, and states tell blocks apart", () => {
  changed = [[[-1, 64, -5], 'oak_log ["pillar_axis"="x"]'], [[-2, 64, -4], 'oak_log ["pillar_axis"="y"]']];
  assert.deepEqual(read(box([-2, 62, -5], [0, 65, -4])), {
    palette: [["minecraft:dirt", {}], ["minecraft:grass_block", {}], ["minecraft:air", {}], ["minecraft:oak_log", { pillar_axis: "x" }], ["minecraft:oak_log", { pillar_axis: "y" }]],
    runs: [0, 6, 1, 6, 2, 1, 3, 1, 2, 1, 4, 1, 2, 8],
    filled: [],
  });
});

test("only a container that holds something is filled", () => {
  changed = [[[0, 64, 0], "chest"], [[1, 64, 0], "chest"], [[2, 64, 0], "barrel"]];
  stage.stock([1, 64, 0], 1);
  stage.stock([2, 64, 0], 27);
  assert.deepEqual(read(LARGEST).filled, [[1, 64, 0], [2, 64, 0]]);
  assert.deepEqual(read(box([1, 64, 0], [1, 64, 0])).filled, [[1, 64, 0]]);
});

test("the dimension that is named is read", (t) => {
  const { mock } = t.mock.method(world, "getDimension");
  const names = ["overworld", "nether", "the_end"];
  assert.ok(call(...names.map((it) => box([0, 64, 0], [0, 64, 0], it))).every((it) => it.ok));
  assert.deepEqual(mock.calls.map((it) => it.arguments[0]), names);
});

test("one cell that cannot be read fails the call", () => {
  stage.unload(160, 0);
  assertFails(box([158, 64, 0], [160, 64, 0]), /160 64 0 is not loaded/);
  assertFails(box([0, 319, 0], [0, 320, 0]), /outside of the world/);
});

test("a box that is too large or malformed is refused", () => {
  assertFails(box([0, 64, 0], [2048, 64, 0]), /2049 cells, and the most is 2048/);
  assertFails(box([1, 64, 1], [-1, 64, -1]), /must not be greater/);
  assertFails(box([0, 64, 0], [0, 64, 0], "custom"), /dimension must be/);
  for (const corner of [undefined, "abc", [0, 64], [0, 64, 0, 0], [0.5, 64, 0], ["0", 64, 0], [1e300, 64, 0]]) {
    assertFails(box(corner, [0, 64, 0]), /three whole numbers/);
    assertFails(box([0, 64, 0], corner), /three whole numbers/);
  }
});

test("four rough boxes at once fit through the bridge, and a fifth is an error", () => {
  roughen(300);
  const answers = call(...Array(5).fill(LARGEST));
  assert.deepEqual(answers.map((it) => it.ok), [true, true, true, true, false]);
  assert.deepEqual([answers[3].payload.palette.length, answers[3].payload.runs.length], [300, 4096]);
});

test("an answer that is too large for one message is an error", () => {
  roughen(2048);
  assertFails(LARGEST, /too large to send/);
});
