// The site without a network, and across a deployment.
import { cpSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { DIST, serve } from "./serve.js";

test.use({ serviceWorkers: "allow" });

let folder, server, url;
const stop = () => (server.close(), server.closeAllConnections());
test.beforeEach(async ({ page }) => {
  folder = mkdtempSync(join(tmpdir(), "spvlens-"));
  cpSync(DIST, folder, { recursive: true });
  ({ server, url } = await serve(folder));
  await page.goto(url);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
});
test.afterEach(() => (stop(), rmSync(folder, { recursive: true })));

/** Makes the served site another build, and removes the files of the last. */
function deploy(name) {
  const old = readdirSync(folder, { withFileTypes: true }).find((it) => it.isDirectory()).name;
  renameSync(join(folder, old), join(folder, name));
  for (const file of ["index.html", "offline.js"]) writeFileSync(join(folder, file), readFileSync(join(folder, file), "utf8").replaceAll(old, name));
  return old;
}

const builds = (page) => page.evaluate(async () => (await caches.keys()).map((name) => name.split(" ").at(-1)));

test("after one visit every tool works with no network, and the site can be installed", async ({ page, context }) => {
  const { installabilityErrors } = await (await context.newCDPSession(page)).send("Page.getInstallabilityErrors");
  expect(installabilityErrors.map((it) => it.errorId).filter((id) => id !== "in-incognito")).toEqual([]);
  stop();
  const views = [["inspect?view=graph&example=blur.comp.spv", "continue"], ["builtins?q=vload4", "_Z6vload4"], ["fold?q=6*7", "0x0000002a"], ["reference?q=5056", "OpReadClockKHR"]];
  for (const [route, text] of views) {
    const other = await context.newPage();
    await other.goto(`${url}#/${route}`);
    await expect(other.locator("main")).toContainText(text);
  }
});

for (const [when, stall] of [["never answers", () => {}], ["stops after the headers", (response) => response.writeHead(200).write("<!doctype html>")]]) {
  test(`the stored site loads from a server that ${when}`, async ({ context }) => {
    server.removeAllListeners("request").on("request", (_, response) => stall(response));
    const other = await context.newPage();
    await other.goto(`${url}#/fold?q=6*7`);
    await expect(other.locator("output")).toHaveText("42");
  });
}

test("a new deployment replaces the old whole, while an open page keeps its own", async ({ page, context }) => {
  const first = deploy("second");
  const fresh = await context.newPage();
  await fresh.goto(`${url}#/fold?q=6*7`);
  await expect(fresh.locator("output")).toHaveText("42");
  expect(fresh.workers().map((it) => it.url())).toEqual([`${url}second/worker.js`]);
  await expect.poll(() => fresh.evaluate(() => caches.keys().then(async (all) => all.length === 2 && !!(await caches.match("./", { cacheName: all[1] }))))).toBe(true);

  await page.evaluate(() => (location.hash = "#/mangle?q=_Z3absi"));
  await expect(page.locator("main")).toContainText("abs(int)");
  expect(page.workers().map((it) => it.url())).toEqual([`${url}${first}/worker.js`]);

  deploy("third");
  await fresh.reload();
  await expect.poll(() => builds(fresh), { timeout: 60_000 }).toEqual(["second/", "third/"]);
  stop();
  await fresh.reload();
  await expect(fresh.locator("output")).toHaveText("42");
  await expect(fresh.locator("html")).toHaveAttribute("data-assets", "third/");
});
