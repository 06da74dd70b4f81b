// From no model to a first answer, the settings, and the simulated world, in a real browser.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { LAN_HOST, PHONE, visit } from "./browser.js";
import { LAST_WORDS, connect, eventually, listen, scriptedModel, serve } from "./support.js";

const OPTIONS = { timeout: 180_000 };
const KEY = "sk-the-right-key";
/** The local programs' usual ports are not ours to try. */
const NO_LOCAL = { ollama: { base_url: "http://127.0.0.1:1" }, lmstudio: { base_url: "http://127.0.0.1:1" } };

const file = (stage, name) => readFileSync(join(stage.folder, name), "utf8");

test("with no model, a phone is led through every wrong turn to a connected game", OPTIONS, async (t) => {
  const refusal = ({ key, model }) => (key === "sk-no-money" ? 402 : key !== KEY ? 401 : model === "no-such" ? 404 : null);
  const { base_url, requests } = await scriptedModel(t, () => [], refusal);
  const stage = await serve(t, { providers: { default: "ollama", ...NO_LOCAL } });
  const { page, sees } = await visit(t, stage.link.replace("127.0.0.1", LAN_HOST), PHONE);
  await sees(/A short question costs about \$0\.0008/, "setup-first");
  assert.equal(await page.locator("#key-page").getAttribute("href"), "https://platform.deepseek.com/api_keys");
  await page.getByLabel("Provider", { exact: true }).selectOption("anthropic");
  await sees("Get a key from Anthropic");

  await page.getByLabel("Provider", { exact: true }).selectOption("deepseek");
  await page.locator("#more").click();
  await page.getByLabel("Address", { exact: true }).fill(base_url);
  const before = file(stage, ".env") + file(stage, "config.json");
  const tries = async (key, model, words) => {
    await page.getByLabel("API key").fill(key);
    await page.getByLabel("Model", { exact: true }).fill(model);
    await page.keyboard.press("Enter");
    await sees(words);
  };
  await tries("密钥：sk-1", "", "no spaces and no Chinese");
  await tries("sk-mistyped", "", "refused this key");
  await tries("sk-no-money", "", "no balance left");
  await tries(KEY, "no-such", "does not take the model no-such");
  assert.equal(file(stage, ".env") + file(stage, "config.json"), before);
  await tries(` ${KEY} `, "", /It works.*Saved/);
  assert.match(file(stage, ".env"), new RegExp(`DEEPSEEK_API_KEY=${KEY}\n`));

  assert.equal(await page.evaluate(() => isSecureContext), false);
  await page.locator("#copy-0").tap();
  await sees("Copied ✓");
  await page.locator("#server-name").clear();
  await page.keyboard.press("Control+V");
  const line = await page.locator("#server-name").inputValue();
  await sees("Waiting for a game");
  const game = await connect(line.replace("/wsserver ", "ws://"));
  await sees("host:Steve", "setup-done");
  await game.types("Steve", "@ai hello", LAST_WORDS);
  assert.equal(requests.at(-1).model, "deepseek-flash");

  const answers = [];
  page.on("response", (response) => answers.push(response.text().catch(() => "")));
  await page.reload();
  await page.locator(".tag.good").waitFor();
  await page.locator("#change-model").tap();
  assert.equal(await page.getByLabel("API key").inputValue(), "");
  assert.ok(!(await Promise.all(answers)).join().includes(KEY));

  // This game says yes to everything, so nothing may be placed in it.
  await page.getByRole("button", { name: "Test this game" }).tap();
  await sees("so nothing was placed");
});

test("a local program is found, and taken with one press", OPTIONS, async (t) => {
  const { base_url } = await scriptedModel(t, () => []);
  const stage = await serve(t, { providers: { ...NO_LOCAL, default: "ollama", lmstudio: { base_url } } });
  const { page, sees } = await visit(t, stage.link, { locale: "zh-CN" });
  await sees("正在运行 LM Studio，有模型 scripted", "setup-local");
  await page.getByRole("button", { name: "使用 LM Studio" }).press("Enter");
  await sees("已保存");
  await sees("LM Studio / scripted");
});

test("a wrong address does not read as working, and a hanging one holds nothing up", OPTIONS, async (t) => {
  const website = await listen(t, (request, response) => response.writeHead(404).end("<h1>Not found</h1>"));
  const stage = await serve(t, { providers: { ...NO_LOCAL, default: "own", own: { base_url: website, model: "m" } } });
  const { page, sees } = await visit(t, stage.link);
  await sees("does not take the model m at this address");
  assert.equal(await page.locator(".tag.good").count(), 0);

  const silent = await listen(t, () => {});
  writeFileSync(join(stage.folder, "config.json"), file(stage, "config.json").replace(website, silent));
  await page.locator(`#base-url[placeholder="${silent}"]`).waitFor();
  await page.reload();
  await sees("/wsserver 127.0.0.1");
  assert.equal(await page.locator(".tag.checking").count(), 1);
});

test("a listed model with an empty balance does not read as working", OPTIONS, async (t) => {
  const { base_url } = await scriptedModel(t, () => [], ({ model }) => model && 402);
  const stage = await serve(t, { providers: { ...NO_LOCAL, default: "own", own: { base_url, model: "scripted" } } });
  const { page, sees } = await visit(t, stage.link);
  await sees("no balance left");
  assert.equal(await page.locator("#test-model").count(), 1);
});

test("budgets, roles and the language hold from the next question, and a bad edit is told", OPTIONS, async (t) => {
  const stage = await serve(t, { prices: { scripted: { input: 2, output: 10 } } });
  const [game, { page, sees, go }] = [await connect(stage.address), await visit(t, stage.link, PHONE)];
  writeFileSync(join(stage.folder, "config.json"), `// Mine.\n${file(stage, "config.json")}`);
  await go("settings");
  const saves = async (label, value, words) => {
    await page.getByLabel(label).fill(value);
    await page.keyboard.press("Enter");
    await page.locator(words ? "#notice" : "section:focus-within").getByText(words ?? "Saved").waitFor();
  };
  await saves("US dollars a day", "1,5", "limits.cost_per_day");
  await saves("US dollars a day", "-1", "below 0");
  await saves("US dollars a day", "$0.005");
  await game.types("Guest", "@ai one", LAST_WORDS);
  await game.types("Guest", "@ai two", "budget");
  await saves("US dollars a day", "");
  await saves("Admins besides the host", "Guest， Big Ann");
  await game.types("Guest", "cmd time set day", "run time set day");
  await page.getByLabel("The agent's own messages").selectOption("zh");
  await page.locator("#save-languageCard").tap();
  await eventually(() => file(stage, "config.json").includes('"zh"'));
  await eventually(() => game.types("Steve", "AGENT usage", "tellraw").then((line) => /今/.test(line)));
  await sees("Saved", "settings");
  assert.match(file(stage, "config.json"), /^\/\/ Mine\.\n[^]*"Guest",\s*"Big Ann"/);

  const good = file(stage, "config.json");
  writeFileSync(join(stage.folder, "config.json"), good.slice(0, -20));
  await sees("the earlier settings stay");
  await game.types("Guest", "@ai three", LAST_WORDS);
  writeFileSync(join(stage.folder, "config.json"), good);
  await page.getByText("the earlier settings stay").waitFor({ state: "detached" });
});

test("with no game, a house is built, turned, looked into and undone", OPTIONS, async (t) => {
  const stage = await serve(t);
  const { page, sees, go } = await visit(t, stage.link, { viewport: { width: 1200, height: 720 } });
  await go("try");
  let last = Buffer.alloc(0);
  const changes = () =>
    eventually(async () => {
      const [before, now] = [last, await page.locator("#view canvas").screenshot()];
      // An empty view is a small file.
      return (last = now).length > 20_000 && !now.equals(before);
    });
  await changes();

  stage.calls.push(["build", { name: "cottage", program: "house({ seed: 3 })" }]);
  await page.getByRole("button", { name: "Build me a cottage" }).click();
  await page.locator("#chat").getByText(LAST_WORDS).waitFor({ timeout: 120_000 });
  assert.ok(JSON.stringify(stage.requests[0]).includes("Build me a cottage"));
  await page.locator("#stop").waitFor({ state: "detached" });
  await page.waitForTimeout(2000);
  await changes();
  await sees(LAST_WORDS, "try");
  await page.getByRole("button", { name: "Turn left" }).press("Enter");
  await changes();
  await page.locator("#view").hover();
  await page.mouse.down();
  await page.mouse.move(1000, 350, { steps: 3 });
  await page.mouse.up();
  await changes();
  await page.getByLabel("Look inside").fill("55");
  await changes();
  await sees(LAST_WORDS, "try-inside");

  await page.getByRole("textbox").fill("x".repeat(2001));
  await page.keyboard.press("Enter");
  await sees("at most 2000 characters");
  await page.getByRole("textbox").fill("AGENT undo");
  await page.keyboard.press("Enter");
  await page.locator("#chat").getByText("Undone").waitFor({ timeout: 120_000 });
  await changes();
  await page.getByRole("button", { name: "Clear the world" }).click();
  await page.locator("#chat").getByText("Undone").waitFor({ state: "detached" });
  await page.getByRole("button", { name: "How do I find diamonds?" }).click();
  await page.locator("#chat").getByText(LAST_WORDS).waitFor();
  assert.doesNotMatch(JSON.stringify(stage.requests.at(-1).messages), /Build me a cottage/);
  // It is no game of the host's.
  await go("start");
  await sees("Waiting for a game");
});

test("without the 3D library the chat still works on a phone, and tells of a missing model", OPTIONS, async (t) => {
  const stage = await serve(t, { providers: { default: "ollama", ...NO_LOCAL } });
  const { page, sees, go } = await visit(t, stage.link, { ...PHONE, locale: "zh-CN" });
  await page.route("**/three.module.min.js", (route) => route.abort());
  await go("try");
  await sees("3D 视图需要 WebGL");
  await page.getByRole("textbox").fill("<b>你好</b>");
  await page.keyboard.press("Enter");
  await sees("<b>你好</b>");
  await sees("No model is set up", "try-phone");
});
