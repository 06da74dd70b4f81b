// The dashboard in a real browser. Set SCREENSHOTS to a folder to keep a picture of each page.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { openBrowser } from "./browser.js";
import { BINARY, LAST_WORDS, connect, eventually, serve } from "./support.js";

const MARKUP = "<img src=x onerror=document.title='hacked'>";
const SCREENS = [
  { name: "desktop", viewport: { width: 1200, height: 720 }, locale: "en-GB", colorScheme: "light", approve: "Approve", undo: "Undo", undone: "undone" },
  { name: "phone", viewport: { width: 375, height: 740 }, locale: "zh-CN", colorScheme: "dark", approve: "同意", undo: "撤销", undone: "已撤销" },
];

for (const { name, approve, undo, undone, ...options } of SCREENS) {
  test(`on a ${name}: log in, watch a turn, approve it and undo a build`, { timeout: 180_000 }, async (t) => {
    const stage = await serve(t, { agent: { agent_trace_enabled: true }, prices: { scripted: { input: 2, output: 10 } } });
    const [game, page, faults] = [await connect(stage.address), await openBrowser(t, options), []];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Content Security/.test(line.text()) && faults.push(line.text()));
    page.on("request", (request) => request.url().startsWith(new URL(stage.link).origin) || faults.push(request.url()));
    const look = async (what, text) => {
      await page.locator("main").getByText(text).first().waitFor();
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${what} is too wide`);
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${what}.png`) });
    };
    const go = (to) => page.locator(`#to-${to}`).press("Enter");

    await page.goto(stage.link);
    await look("start", "/wsserver 127.0.0.1");

    await go("worlds");
    stage.calls.push(["run_minecraft_command", { command: `say ${MARKUP}` }]);
    await game.types("Guest", "@ai shout", "AGENT trust");
    await look("worlds", MARKUP);
    await page.locator(".tag.approval").waitFor();
    await page.getByRole("button", { name: approve, disabled: false }).press("Enter");
    await eventually(() => game.commands.includes(`execute as Guest at @s run say ${MARKUP}`));
    await page.getByRole("combobox", { name: "Guest" }).selectOption("member");
    await eventually(async () => (await game.types("Steve", "AGENT trust", "Trusted")).includes("Trusted: guest"));

    for (const build of ["lighthouse", "cottage", "castle"]) {
      // The audit keeps a program's text, and leaves out what `say` said.
      const program = `// ${MARKUP}\n${readFileSync(`examples/builds/${build}.js`, "utf8")}`;
      // This game has no ground to fit it to.
      stage.calls.push(["build", { name: build, program, fit: false }]);
      await game.types("Steve", "@ai build", LAST_WORDS);
    }
    await go("builds");
    await page.waitForFunction(() => document.images.length === 3 && document.images[0].naturalWidth && [...document.images].every((it) => it.complete));
    await look("builds", "castle");
    await page.getByRole("button", { name: undo }).click();
    await page.locator("main").getByText(undone).waitFor();
    assert.ok(game.commands.some((line) => line.includes("air replace stone_bricks")));

    await go("usage");
    await look("usage", "$0.0624");
    await go("audit");
    await page.getByText(name === "phone" ? "程序" : "Program", { exact: true }).first().click();
    await look("audit", MARKUP);
    await go("traces");
    await page.getByRole("link", { name: "Guest" }).click();
    await page.locator(".track.approval").waitFor();
    await look("trace", name === "phone" ? "工具执行完成 · 命令" : "A tool finished · command");

    await page.locator("#logout").click();
    await page.goto(stage.link);
    const logIn = async () => {
      await page.locator("#token").fill(/API_TOKEN=(\w+)/.exec(readFileSync(join(stage.folder, ".env"), "utf8"))[1]);
      await page.keyboard.press("Enter");
    };
    await logIn();
    await page.locator("nav").waitFor();
    assert.deepEqual([faults, await page.title()], [[], "mcbe-agent"]);

    const viewer = spawn(BINARY, ["--dir", stage.folder, "trace", "serve", "--port", "0"]);
    t.after(() => viewer.kill());
    await page.goto(String((await once(viewer.stdout, "data"))[0]).trim());
    await logIn();
    await page.getByRole("link", { name: "Guest" }).click();
    await page.locator(".track.tool").waitFor();
    assert.equal(await page.locator("nav").count(), 0);
    await page.locator("#logout").click();
    await page.locator("#token").waitFor();
  });
}

/** The Worlds page on a phone, with a waiting request of each of these players. `ran` gives those that were carried out. */
async function withRequests(t, ...players) {
  const stage = await serve(t);
  const [game, page] = [await connect(stage.address), await openBrowser(t, { viewport: SCREENS[1].viewport, locale: "en-GB", hasTouch: true, isMobile: true })];
  for (const player of players) {
    stage.calls.push(["run_minecraft_command", { command: `say hello from ${player}` }]);
    await game.types(player, "@ai shout", "Waiting up to");
  }
  await page.goto(stage.link);
  await page.locator("#to-worlds").tap();
  const approve = (disabled) => page.getByRole("button", { name: "Approve", exact: true, disabled });
  const cards = (count) => eventually(async () => (await approve().count()) === count);
  const ran = () => game.commands.flatMap((line) => /^execute as (\w+) at @s run say hello/.exec(line)?.[1] ?? []);
  await cards(players.length);
  return { page, approve, cards, ran };
}

async function middleOf(button) {
  // A redraw may replace the button while it is measured.
  const { x, y, width, height } = await eventually(() => button.boundingBox());
  return [x + width / 2, y + height / 2];
}

test("a double tap approves one request, not also the one that slides under the finger", { timeout: 60_000 }, async (t) => {
  const { page, approve, cards, ran } = await withRequests(t, "Guest", "Alex");
  const finger = await middleOf(approve(false).first());
  await page.touchscreen.tap(...finger);
  await cards(1);
  await page.touchscreen.tap(...finger);
  assert.deepEqual(await middleOf(approve(false)), finger);
  assert.deepEqual(ran(), ["Guest"]);

  await page.touchscreen.tap(...finger);
  await eventually(() => ran().includes("Alex"));
});

test("a held key or a press that began too early approves nothing more", { timeout: 60_000 }, async (t) => {
  const { page, approve, cards, ran } = await withRequests(t, "Guest", "Alex");
  await approve(false).first().focus();
  await page.keyboard.down("Enter");
  await cards(1);
  await page.mouse.move(...(await middleOf(approve(true))));
  await page.mouse.down();
  await approve(false).waitFor();
  assert.equal(await page.locator("button:focus").count(), 0);
  await page.mouse.up();
  await approve(false).focus();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await sleep(300);
  assert.deepEqual(ran(), ["Guest"]);

  await page.keyboard.press("Enter");
  await eventually(() => ran().includes("Alex"));
});

test("a role change that failed is not shown as done, and its notice holds Approve", { timeout: 60_000 }, async (t) => {
  const { page, approve } = await withRequests(t, "Guest");
  const menu = page.getByRole("combobox", { name: "Guest" });
  const failToBlock = async () => {
    await menu.selectOption("blocked");
    await eventually(async () => (await menu.inputValue()) === "guest", 5);
  };
  await approve(false).waitFor();
  await page.route("**/api/role?*", (route) => route.fulfill({ status: 409, json: { detail: "The disk is full." } }));
  await failToBlock();
  assert.deepEqual([await page.locator("#notice").textContent(), await approve().isDisabled()], ["The disk is full.", true]);

  // The same notice again moves nothing.
  await approve(false).waitFor();
  await failToBlock();
  assert.ok(await approve().isEnabled());

  await page.route("**/api/**", (route) => route.abort());
  await failToBlock();
});

test("on a phone, a teacher answers a class, ends an order, undoes all and exports the lesson", { timeout: 180_000 }, async (t) => {
  const stage = await serve(t);
  const [game, page] = [await connect(stage.address), await openBrowser(t, { viewport: { width: 375, height: 740 }, locale: "en-GB" })];
  const press = (name) => page.getByRole("button", { name, exact: true, disabled: false }).click();
  const look = async (what, text) => {
    await page.locator("main").getByText(text).first().waitFor();
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${what} is too wide`);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `class-${what}.png`), fullPage: true });
  };
  const asks = (player, call, awaited) => (stage.calls.push(call), game.types(player, "@ai go", awaited));
  await asks("Steve", ["set_order", { name: "hello", when: { on: "join" }, say: MARKUP }], LAST_WORDS);
  await asks("Steve", ["build", { name: "=hut", program: "box(0,0,0,2,2,2,'stone_bricks')", fit: false }], LAST_WORDS);
  for (const [player, item] of [["Ann", "bread"], ["Ben", "bread"], ["Cy", "cake"]]) await asks(player, ["run_minecraft_command", { command: `give @s ${item}` }], "Waiting up to");
  await page.goto(stage.link);
  await page.locator("#to-worlds").click();
  await look("requests", "Ann, Ben want to run");
  await press("Approve all");
  await eventually(() => game.commands.filter((line) => line.includes("run give @s")).length === 3);

  await press("Trust all");
  await eventually(async () => (await game.types("Steve", "AGENT trust", "Trusted")).includes("Trusted: guest"));
  await look("orders", MARKUP);
  await press("Cancel");
  await look("no-orders", "greet everyone who joins");
  await press("Undo all builds");
  await look("undo", "Take back 1 build(s)");
  await press("Approve");
  await eventually(() => game.commands.some((line) => line.includes("air replace stone_bricks")));

  await page.locator("#to-class").click();
  await page.getByRole("textbox", { name: "House rules" }).fill("Give hints.");
  await press("Save");
  await look("report", "In force: Give hints.");
  await page.locator("section", { hasText: "Cy" }).getByText("Commands: 1").click();
  await page.getByText("give @s cake").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#class-csv").click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /host:Steve,Steve,1,0,0,\d+,[\d.]+,'=hut,\r\n/);
  await page.locator("#period-until").fill("2001-01-01T00:00");
  await press("Show");
  await look("empty", "Nothing yet.");
});

test("an uploaded picture is built by name, and a second upload does not replace it", { timeout: 60_000 }, async (t) => {
  const stage = await serve(t);
  const [game, page] = [await connect(stage.address), await openBrowser(t, { viewport: SCREENS[1].viewport, locale: "zh-CN" })];
  await page.goto(stage.link);
  await page.locator("#to-builds").click();
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 4, height: 2 } });
  const upload = async () => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByRole("button", { name: "上传文件" }).click()]);
    await chooser.setFiles({ name: "小 图.png", mimeType: "image/png", buffer });
  };
  await upload();
  await page.getByText("已上传，尺寸为 4×2×1").waitFor();
  await page.getByText("小 图.png", { exact: true }).waitFor();
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, "phone-upload.png") });
  await upload();
  await page.locator("#notice").getByText("已经有名为").waitFor();

  stage.calls.push(["build", { program: "picture('小 图', 0, 0, 0)", fit: false }]);
  await game.types("Steve", "@ai build", LAST_WORDS);
  assert.ok(game.commands.some((line) => /fill .* (snow|smooth_quartz)/.test(line)));
});

test("a rented server's pack is downloaded with its steps, and a wrong address is refused", { timeout: 120_000 }, async (t) => {
  const [stage, page] = [await serve(t, {}), await openBrowser(t, { locale: "en-GB", viewport: { width: 375, height: 740 } })];
  await page.goto(stage.link);
  const address = page.getByLabel("This agent's address");
  await address.fill("ftp://example.com");
  await address.press("Enter");
  await page.getByText("Give an address such as").waitFor();
  await address.fill("agent.example.com:8080");
  const [download] = await Promise.all([page.waitForEvent("download"), address.press("Enter")]);
  assert.equal(download.suggestedFilename(), "mcbe-agent-server.zip");
  assert.ok(readFileSync(await download.path()).includes("http://agent.example.com:8080/dedicated/pack"));
  await page.getByText("pack_id").waitFor();
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, "phone-server.png"), fullPage: true });
});
