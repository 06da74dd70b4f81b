// Chromium, for the dashboard's tests. Set SCREENSHOTS to a folder to keep a picture of each page.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { join } from "node:path";

import { chromium } from "playwright-core";

export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true };
/** A name that leads to this machine, and that the browser trusts as little as any address of a LAN. */
export const LAN_HOST = "computer.test";

export async function openBrowser(t, options) {
  const executablePath = execSync("command -v chromium || command -v google-chrome", { encoding: "utf8" }).trim();
  const args = ["--disable-quic", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--no-proxy-server", `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`];
  const browser = await chromium.launch({ executablePath, args });
  t.after(() => browser.close());
  return browser.newPage(options);
}

/** A page that has logged in. The test fails if it has an error, breaks its policy or asks another host. */
export async function visit(t, link, options = {}) {
  const [page, faults] = [await openBrowser(t, { locale: "en-GB", ...options }), []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => /Content Security/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith(new URL(link).origin) || faults.push(request.url()));
  t.after(() => assert.deepEqual(faults, []));
  await page.goto(link);
  const sees = async (text, picture) => {
    await page.getByText(text).first().waitFor();
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth), `too wide at ${text}`);
    if (picture && process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${picture}.png`), fullPage: true });
  };
  return { page, sees, go: (to) => page.locator(`#to-${to}`).press("Enter") };
}
