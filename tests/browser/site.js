// What every test starts with: the built site under a sub-path, watched for stray requests and errors.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { serve } from "./serve.js";

export { expect };

export const test = base.extend({
  site: [
    async ({}, use) => {
      const { server, url } = await serve();
      await use(url);
      server.closeAllConnections();
      server.close();
    },
    { scope: "worker" },
  ],

  baseURL: ({ site }, use) => use(site),

  /** Uncaught errors, and what the policy had to stop. A test that causes one on purpose empties this. */
  errors: [
    async ({ context, site }, use) => {
      const [errors, foreign] = [[], []];
      context.on("weberror", (error) => errors.push(error.error().message));
      context.on("console", (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
      context.on("request", (request) => {
        if (!request.url().startsWith(site)) foreign.push(request.url());
      });
      await use(errors);
      expect(foreign, "requests beyond the site's own files").toEqual([]);
      expect(errors, "uncaught errors").toEqual([]);
    },
    { auto: true },
  ],
});

export const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url));

export const example = (name) => readFileSync(new URL(`../../web/examples/${name}`, import.meta.url));

export const answer = (page) => page.getByRole("region", { name: "Answer" });

export const findings = (page) => page.getByRole("list", { name: "Findings" });

export const listing = (page) => page.getByRole("region", { name: "Listing" });

export const outline = (page) => page.getByRole("complementary", { name: "Outline" });

/** Opens the listing's menu, unless it is open, and gives its control of that name. */
export async function option(page, name) {
  const button = page.getByRole("button", { name: "Options" });
  if ((await button.getAttribute("aria-expanded")) === "false") await button.click();
  return page.locator(".options").getByLabel(name).or(page.locator(".options").getByRole("button", { name }));
}

/** A module opens at its entry point, and this scrolls to its first row. */
export async function scrollToTop(page) {
  await expect(listing(page).locator(".keyword").first()).toBeVisible();
  await expect(async () => {
    await listing(page).evaluate((list) => list.scrollTo(0, 0));
    await expect(listing(page).locator('[data-position="0"] .offset')).toBeAttached({ timeout: 1000 });
  }).toPass();
}

export const tab = (page, name) =>
  page.getByRole("navigation", { name: "Tools" }).getByRole("link", { name });

export const choose = (page, name, buffer) =>
  page.locator("input[type=file]").first().setInputFiles({ name, mimeType: "application/octet-stream", buffer });

/** A module with `words` after its header. */
export function moduleOf(words, bound) {
  const all = new Uint32Array(5 + words.length);
  all.set([0x07230203, 0x00010000, 0, bound, 0]);
  all.set(words, 5);
  return Buffer.from(all.buffer);
}

export const selected = (page) => listing(page).locator(".row[aria-current]");

/** Opens a module in the inspector, in the view of that name. */
export async function open(page, bytes, view = "Listing") {
  await page.goto("#/inspect");
  await choose(page, "a.spv", Buffer.from(bytes));
  await expect(listing(page).locator(".keyword").first()).toBeVisible();
  await page.getByRole("navigation", { name: "Views" }).getByRole("button", { name: view }).click();
}

/** Selects the first row that the search box finds for `term`. */
export async function goTo(page, term) {
  const box = page.getByRole("searchbox", { name: "Find in the module" });
  await box.fill(term);
  await box.press("Enter");
  await expect(selected(page)).toContainText(term);
  await box.press("Escape");
}

export const fileTabs = (page) => page.getByRole("navigation", { name: "Open files" }).getByRole("button");

export const fileTab = (page, name) => page.getByRole("navigation", { name: "Open files" }).getByRole("button", { name, exact: true });

export const heading = (page) => page.getByRole("heading", { level: 1 });

export const notices = (page) => page.getByRole("region", { name: "Notices" });

export const showView = (page, name) => page.getByRole("navigation", { name: "Views" }).getByRole("button", { name }).click();

/** Writes a file in the test's own folder, and gives its path. */
export function onDisk(name, bytes) {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  return path;
}

/** Drags files or folders from the disk onto the page. */
export async function dropPaths(page, ...files) {
  await expect(page.locator("main h1").first()).toBeVisible();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 300, y: 20, data });
  await session.detach();
}

/** Presses Ctrl+V outside any box, with `text` on the clipboard. */
export async function paste(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await heading(page).click();
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+v");
}

/** Presses Share, and gives the link and the names of the files that the dialog lists. */
export async function share(page) {
  await page.getByRole("button", { name: "Share" }).click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  const files = await page.getByRole("region", { name: "Files in the link" }).locator("code").allTextContents();
  return { link, files };
}

/** Opens a link where nothing of this visit is known. */
export async function elsewhere(page, link) {
  const other = await page.context().newPage();
  await other.goto(link);
  return other;
}

export async function expectFocusKept(page) {
  await expect.poll(() => page.evaluate(() => document.activeElement.tagName)).not.toBe("BODY");
}

/** The words and names that are broken across lines. One that is too long for any line does not count. */
function brokenWords() {
  const [texts, range, broken] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), document.createRange(), []];
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (text.parentElement.closest(".editor, .virtual-list, svg")) continue;
    for (const { 0: word, index } of text.data.matchAll(/(?<!\w)\w{2,32}(?!\w)/g)) {
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      if (new Set([...range.getClientRects()].filter((it) => it.width > 0).map((it) => Math.round(it.top))).size > 1) broken.push(word);
    }
  }
  return broken;
}

/** Checks that what is shown fits the window, breaks no word and passes axe. `name` stands for it in a failure. */
export async function expectAccessible(page, name) {
  const overflow = await page.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth);
  expect(overflow, `${name} scrolls sideways`).toBe(0);
  expect.soft(await page.evaluate(brokenWords), `${name} breaks words`).toEqual([]);
  // The page has no frames, so axe needs no second page to join their results in.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] }).analyze();
  const counts = ({ impact, tags }) => ["serious", "critical"].includes(impact) || tags.some((tag) => /^wcag2a+$/.test(tag));
  expect(violations.filter(counts).flatMap(({ id, nodes }) => nodes.map((node) => `${name} ${id}: ${node.html}`))).toEqual([]);
}
