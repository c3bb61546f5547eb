// What the site downloads, and what it may not do.
import { readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { choose, expect, fixture, listing, test } from "./site.js";

const sizes = new Map();

/** Gives a function for the kilobytes, as Brotli, of what has been requested so far. */
function meter(context, site) {
  const paths = new Set();
  context.on("request", (request) => paths.add(request.url().slice(site.length).split("#")[0] || "index.html"));
  const size = (path) => sizes.get(path) ?? sizes.set(path, brotliCompressSync(readFileSync(new URL(`../../dist/${path}`, import.meta.url))).length).get(path);
  return () => Math.ceil([...paths].reduce((sum, path) => sum + size(path), 0) / 1000);
}

for (const tool of ["home", "inspect", "compare", "reference", "mangle", "fold", "intrinsics"]) {
  test(`${tool} is painted after at most 250 KB`, async ({ page, context, site }) => {
    const downloaded = meter(context, site);
    // The tool must appear without its engine, and without what is fetched ahead of need.
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 1000);
    await page.addInitScript(() => (window.Worker = class { postMessage() {} }));
    await page.goto(`#/${tool}`);
    await expect(page.locator("main h1")).toBeVisible();
    console.log(`${tool}: ${downloaded()} KB`);
    expect(downloaded()).toBeLessThanOrEqual(250);
  });
}

test("a module is open after at most 600 KB in all", async ({ page, context, site }) => {
  const downloaded = meter(context, site);
  // These follow the first rows: the header's words on validity and requirements, and what is fetched ahead of need.
  await page.addInitScript(() => {
    const wait = window.setTimeout;
    window.setTimeout = (work, delay) => (delay >= 3000 ? 0 : wait(work, delay));
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (!["needs", "validate", "read_cpp_names"].some((kind) => kind in message[1])) post.call(this, message);
    };
  });
  await page.goto("#/inspect");
  await choose(page, "a.spv", fixture("reference.spv"));
  await expect(listing(page).locator(".keyword").first()).toBeVisible();
  console.log(`a module: ${downloaded()} KB`);
  expect(downloaded()).toBeLessThanOrEqual(600);
});

test("the policy stops inline code and any other origin", async ({ page, errors, site }) => {
  await page.goto("#/fold");
  // The same server under another name is another origin.
  const other = site.replace("127.0.0.1", "localhost");
  const outcome = await page.evaluate(async (address) => {
    document.head.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
    return [window.ran, await fetch(address, { mode: "no-cors" }).then(() => "sent", () => "stopped")];
  }, other);
  expect(outcome).toEqual([undefined, "stopped"]);
  await expect.poll(() => errors.filter((it) => it.includes("Content Security Policy")).length).toBeGreaterThanOrEqual(2);
  errors.length = 0;
});

test("a chunk that cannot be downloaded says so, and can be tried again", async ({ page, context }) => {
  await context.route("**/page-*.pack.wasm", (route) => route.abort());
  await page.goto("#/fold?q=6*7");
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  await context.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.locator("output")).toHaveText("42");
});
