// The add-on's end of the bridge, with a server that has stopped reading.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Link } from "../../addon/scripts/link.js";

test("a message and the outbox are bounded, and an acknowledgement makes room", () => {
  const link = new Link(() => 0);
  const { run } = JSON.parse(link.poll("key", "", 0, "world"));
  const sent = [100_000, 99_000, 99_000, 9_000].map((length) => link.send("x".repeat(length)));
  assert.deepEqual(sent, [false, true, true, false]);

  const page = JSON.parse(link.poll("key", run, 10_000, "world"));
  assert.deepEqual([page.data.length, page.more, link.send("x".repeat(9_000))], [2000, true, true]);
});

test("200 ticks with no poll count as no server", () => {
  let tick = 0;
  const link = new Link(() => tick);
  link.poll("key", "", 0, "world");
  tick = 199;
  assert.equal(link.isConnected, true);
  tick = 200;
  assert.equal(link.isConnected, false);
});
