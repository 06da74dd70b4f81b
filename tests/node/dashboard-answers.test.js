// What a host asks of the dashboard, in a real browser.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PHONE, visit } from "./browser.js";
import { LAST_WORDS, connect, eventually, scriptedModel, serve } from "./support.js";

const OPTIONS = { timeout: 120_000 };

test("who spent most today is the first, however few their tokens", OPTIONS, async (t) => {
  const { base_url } = await scriptedModel(t, () => []);
  const providers = { default: "cheap", cheap: { base_url, model: "scripted" }, dear: { base_url, model: "dear" } };
  const stage = await serve(t, { providers, prices: { scripted: { input: 1, output: 1 }, dear: { input: 60, output: 60 } } });
  const game = await connect(stage.address);
  for (const player of ["Ann", "Ben", "Cy", "Di"].flatMap((it) => [it, it])) await game.types(player, "@ai hi", LAST_WORDS);
  await game.types("Zoe", "AGENT model dear", "dear");
  await game.types("Zoe", "@ai hi", LAST_WORDS);
  const { page, sees, go } = await visit(t, stage.link, PHONE);
  await go("usage");
  await sees("Zoe", "usage");
  for (const title of ["Who spent most today", "14 days by player"]) {
    assert.match(await page.locator("section", { hasText: title }).locator(".bar").first().textContent(), /^Zoe.*\$0\.1620/);
  }
});

test("why a turn failed reads in Chinese after a restart, and the outage's notice goes", OPTIONS, async (t) => {
  const { base_url } = await scriptedModel(t, () => [], ({ model }) => model && 402);
  const stage = await serve(t, { providers: { default: "own", own: { base_url, model: "scripted" } } });
  await (await connect(stage.address)).types("Guest", "@ai hi", "no balance");
  const { page, sees, go } = await visit(t, stage.link, { ...PHONE, locale: "zh-CN" });
  await go("class");
  await sees("时间段");
  await stage.stop();
  await sees("服务器没有回应");
  stage.startAgain();
  await page.getByText("服务器没有回应").waitFor({ state: "detached" });

  await go("traces");
  await sees("账户余额不足");
  await page.getByRole("link", { name: "Guest" }).tap();
  await sees("失败 · own 账户余额不足", "trace-failed");
  for (const name of await page.locator("summary").allTextContents()) assert.match(name, /^\p{Script=Han}/u);
});

test("who ran what reads as commands, comes by itself, and is found by a slash or a name", OPTIONS, async (t) => {
  const stage = await serve(t, { permissions: { default_role: "member" } });
  const [game, { page, sees, go }] = [await connect(stage.address), await visit(t, stage.link, PHONE)];
  await go("audit");
  await sees("Nothing yet");
  await page.locator("#search").focus();
  await game.types("Guest", "cmd give @s bread", "run give");
  await game.types("Steve", "cmd time set day", "time set day");
  await sees("/time set day", "audit");
  assert.doesNotMatch(await page.locator("#calls").textContent(), /[{"]/);

  const finds = (...names) => eventually(async () => `${await page.locator("#calls b").allTextContents()}` === `${names}`);
  await page.keyboard.type("/give");
  await finds("Guest");
  await page.keyboard.press("Control+A");
  await page.keyboard.type("steve");
  await finds("Steve");
  await page.keyboard.type(" /give");
  await sees("Nothing was found");
});

test("a request shows on every page and in the title, and its expiry is told", OPTIONS, async (t) => {
  const stage = await serve(t);
  const [game, { page, sees, go }] = [await connect(stage.address), await visit(t, stage.link, PHONE)];
  await page.getByText("MCP servers").scrollIntoViewIfNeeded();
  await game.types("Guest", "cmd give @s cake", "Waiting up to");
  await page.getByRole("button", { name: "Waiting for approval: 1" }).tap();
  for (const to of ["try", "worlds", "class", "usage", "builds", "traces", "audit", "settings"]) {
    await go(to);
    await page.locator(`#to-${to}[aria-current]`).waitFor();
    await sees(/Expires in [12]:\d\d/);
  }
  assert.equal(await page.title(), "(1) mcbe-agent");
  await page.getByRole("button", { name: "Deny" }).tap();

  const path = join(stage.folder, "config.json");
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path)), agent: { runtime_harness: { approval_ttl: 1 } } }));
  await eventually(() => readFileSync(join(stage.folder, "logs/app.log"), "utf8").includes("are in force"));
  await game.types("Guest", "cmd give @s apple", "Waiting up to");
  await sees("Expired with no answer");
  await page.reload();
  await sees("give @s apple", "expired");
  assert.doesNotMatch(await page.locator("#requests").textContent(), /cake/);
  await page.getByRole("button", { name: "Got it" }).press("Enter");
  await page.getByText("Expired with no answer").waitFor({ state: "detached" });
});

test("a redraw leaves an open menu and the focus, and the add-ons have two names", OPTIONS, async (t) => {
  const stage = await serve(t);
  const [game, { page, sees, go }] = [await connect(stage.address), await visit(t, stage.link)];
  const download = async (name) => (await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name, exact: true }).click()]))[0].suggestedFilename();
  assert.deepEqual([await download("Download"), await download("Download for older games and Education Edition")], ["mcbe-agent.mcpack", "mcbe-agent-classic.mcpack"]);

  await go("worlds");
  await page.getByRole("combobox", { name: "Guest" }).click();
  const openMenu = () => page.evaluate(() => document.querySelector("select:open:focus")?.id);
  assert.equal(await openMenu(), "role-host:Steve-Guest");
  stage.calls.push(["set_order", { name: "hello", when: { on: "join" }, say: "Welcome" }]);
  await game.types("Steve", "@ai greet", LAST_WORDS);
  await sees("Welcome");
  assert.equal(await openMenu(), "role-host:Steve-Guest");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await eventually(async () => (await game.types("Steve", "AGENT block", "tellraw")).includes("guest"));
});
