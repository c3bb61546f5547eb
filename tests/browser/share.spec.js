// Links, and what the browser stores.
import { randomBytes } from "node:crypto";
import { answer, choose, dropPaths, elsewhere, expect, fileTab, fileTabs, fixture, goTo, heading, listing, onDisk, open, option, paste, scrollToTop, selected, share, showView, tab, test } from "./site.js";

/** Presses Share, and opens the link where nothing of this visit is known. */
async function passOn(page) {
  const { link } = await share(page);
  return [await elsewhere(page, link), link];
}

test("a module is shared with its view and its selection, and lasts over a reload", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, fixture("reports/bin-spec-constant-op.spv"), "Interface");
  await page.getByLabel("ROWS").fill("10");
  await goTo(page, "OpSpecConstantOp");
  const [other, link] = await passOn(page);
  for (const isReloaded of [false, true]) {
    if (isReloaded) {
      await other.waitForFunction(() => Object.keys(sessionStorage).some((key) => key.includes("content/")));
      await other.reload();
    }
    await expect(other.getByRole("heading", { name: "a.spv" })).toBeVisible();
    await expect(selected(other)).toContainText("OpSpecConstantOp");
    await expect(other.getByRole("row", { name: /^CELLS/ }).locator(".number")).toHaveText("70");
  }
  await page.bringToFront();
  await page.getByRole("button", { name: "Copy link" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(link);
});

test("a short text stays readable in its link, and a long one is packed", async ({ page }) => {
  for (const [text, route] of [["6*7", "#/fold?q=6%2A7"], [`/* ${"é😀 ".repeat(5000)}*/ 6 * 7`, "#/share?q=1."]]) {
    await page.goto("#/fold");
    await page.getByRole("textbox").fill(text);
    const [other, link] = await passOn(page);
    expect([link.includes(route), link.length < 400]).toEqual([true, true]);
    await expect(other.getByRole("textbox")).toHaveValue(text);
    await expect(answer(other).locator("output")).toHaveText("42");
    await page.keyboard.press("Escape");
  }
});

test("a device and the chosen version of Vulkan go along", async ({ page }) => {
  await open(page, fixture("reports/cap-int64-blame.spv"), "Requirements");
  await page.getByLabel("Version of Vulkan").selectOption("1.3");
  await choose(page, "elder.json", fixture("profiles/elder.json"));
  await expect(page.getByRole("button", { name: "Remove elder.json" })).toBeVisible();
  const [other] = await passOn(page);
  for (const isReloaded of [false, true]) {
    if (isReloaded) await other.reload();
    await expect(other.locator(".fit", { hasText: "An elder" })).toBeVisible();
    await expect(other.getByLabel("Version of Vulkan")).toHaveValue("1.3");
    await expect(other.locator(".plan h2")).toContainText("Vulkan 1.3");
  }

  // The sender's profile is a file on disk, of which only the name is stored.
  await page.reload();
  await choose(page, "a.spv", fixture("reports/cap-int64-blame.spv"));
  await expect(page.locator(".plan h2")).toContainText("Vulkan 1.3");
  await expect(page.getByRole("button", { name: "Remove elder.json" })).toContainText("add it again");
  await expect(page.locator(".fit", { hasText: "An elder" })).toHaveCount(0);
});

test("a selected range survives sharing and a reload", async ({ page }) => {
  await page.goto("#/inspect?example=blur.comp.spv");
  const row = (index) => listing(page).locator(".row .offset").nth(index);
  await row(3).click();
  await row(7).click({ modifiers: ["Shift"] });
  await page.reload();
  await expect(listing(page).locator(".in-range")).toHaveCount(5);

  await choose(page, "a.spv", fixture("reference.spv"));
  await expect(heading(page)).toHaveText("a.spv");
  await scrollToTop(page);
  await row(2).click();
  for (let step = 0; step < 3; step++) await page.keyboard.press("Shift+ArrowDown");
  const [other] = await passOn(page);
  for (const isReloaded of [false, true]) {
    if (isReloaded) await other.reload();
    await expect(await option(other, "Copy 4 rows")).toBeVisible();
  }
});

test("a link holds only what the view uses, and the dialog names each file", async ({ page }) => {
  const stages = page.getByRole("region", { name: "Stages together" });
  await page.goto("#/inspect");
  await paste(page, 'OpEntryPoint Vertex %main "secret"');
  await expect(heading(page)).toHaveText("pasted text");
  await choose(page, "unrelated.spv", fixture("reports/cap-int64-blame.spv"));
  await choose(page, "elder.json", fixture("profiles/elder.json"));
  await choose(page, "scene.frag.spv", fixture("interface/scene.frag.spv"));
  await expect(heading(page)).toHaveText("scene.frag.spv");
  await showView(page, "Interface");
  await expect(stages).toContainText("Add the stages before or after");
  const alone = await share(page);
  expect(alone.files).toEqual(["scene.frag.spv"]);
  const first = await elsewhere(page, alone.link);
  await expect(heading(first)).toHaveText("scene.frag.spv");
  await expect(first.getByRole("navigation", { name: "Open files" })).toBeHidden();

  await page.keyboard.press("Escape");
  await choose(page, "scene.vert.spv", fixture("interface/scene.vert.spv"));
  await expect(stages).toContainText("Vertex main → Fragment main");
  const both = await share(page);
  expect(both.files).toEqual(["scene.vert.spv", "scene.frag.spv"]);
  const second = await elsewhere(page, both.link);
  await expect(second.locator("main")).toContainText("Vertex main → Fragment main");
  await expect(fileTabs(second)).toHaveText(both.files);

  await page.getByRole("dialog").getByRole("checkbox", { name: "scene.frag.spv" }).uncheck();
  await expect(page.getByRole("dialog")).toContainText("and 1 file,");
  const third = await elsewhere(page, await page.getByRole("textbox", { name: "Link" }).inputValue());
  await expect(third.locator("main")).toContainText("Add the stages before or after");
});

test("a shader's link holds the files that it includes and no others, and they last over a reload", async ({ page }) => {
  await page.goto("#/intrinsics");
  await expect(page.getByRole("textbox", { name: "A shader" })).toBeVisible();
  const file = (name, text) => ({ name, mimeType: "", buffer: Buffer.from(text) });
  await page.locator("input[type=file]").last().setInputFiles([file("outer.h", '#include "inner.h"'), file("inner.h", "#define CLOCK 5056"), file("secret.h", "int x;")]);
  await expect(page.getByRole("button", { name: "Remove secret.h" })).toBeVisible();
  await page.getByRole("textbox", { name: "A shader" }).fill('#include "lib/outer.h"\nspirv_instruction(id = CLOCK) uvec2 clock(uint scope);');
  const { link, files } = await share(page);
  expect(files).toEqual(["outer.h", "inner.h"]);
  const other = await elsewhere(page, link);
  await expect(answer(other)).toContainText("OpReadClockKHR");
  await other.reload();
  await expect(answer(other)).toContainText("OpReadClockKHR");
});

test("Back from a second shared link shows the first, be it a module or a project", async ({ page }) => {
  const links = [];
  for (const name of ["first", "second"]) {
    const sender = await elsewhere(page, "#/inspect");
    await choose(sender, `${name}.spvasm`, Buffer.from(`%1 = OpString "${name}"`));
    await expect(listing(sender)).toContainText(name);
    const module = (await share(sender)).link;
    await sender.keyboard.press("Escape");
    await dropPaths(sender, onDisk(`${name}/a.spv`, fixture("reference.spv")).replace(/.a\.spv$/, ""));
    await expect(sender.getByRole("row", { name: `${name}/a.spv` })).toBeVisible();
    links.push({ name, module, project: (await share(sender)).link });
    await sender.close();
  }
  for (const { name, module } of links) {
    // As from a chat program, the page is loaded afresh in the same tab.
    await page.goto("about:blank");
    await page.goto(module);
    await expect(listing(page)).toContainText(name);
    await page.waitForFunction((count) => Object.keys(sessionStorage).filter((key) => key.includes("content/")).length === count, name === "first" ? 1 : 2);
  }
  await page.goBack();
  await page.goBack();
  await expect(listing(page)).toContainText("first");
  await expect(fileTab(page, "second.spvasm")).toBeVisible();

  for (const { name, project } of links) {
    await page.goto(project);
    await expect(page.getByRole("rowheader")).toHaveText([`${name}/a.spv`]);
  }
  await page.goBack();
  await expect(page.getByRole("rowheader")).toHaveText(["first/a.spv"]);
});

test("what is too large for a link is offered as a download", async ({ page }) => {
  const strings = Array.from({ length: 8 }, (_, id) => `%${id + 1} = OpString "${randomBytes(40_000).toString("hex")}"`);
  await open(page, strings.join("\n"));
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("dialog")).toContainText("too large for a link");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download a.spv" }).click();
  expect((await download).suggestedFilename()).toBe("a.spv");
});

const { links, localStorage: lasting, sessionStorage: passing } = JSON.parse(fixture("stored/v1.json"));

test("a broken link says what is wrong", async ({ page }) => {
  const whole = links.find((it) => it.link.startsWith("#/share")).link;
  for (const [link, reason] of [[whole.slice(0, -30), "cut short"], [whole.replace("q=1.", "q=2."), "format 2"], [`${whole.slice(0, 20)}*`, "is *"], ["#/share?q=", "does not start"]]) {
    await page.goto(link);
    await page.reload();
    await expect(page.getByRole("alert")).toContainText(reason);
  }
});

test("each link of format 1 opens", async ({ context, site }) => {
  for (const { link, shows } of links) {
    const page = await context.newPage();
    await page.goto(site + link);
    for (const text of shows) await expect(page.locator("main"), link).toContainText(text);
    await page.close();
  }
});

test("stored state of format 1 opens", async ({ page }) => {
  await page.addInitScript((stores) => [localStorage, sessionStorage].forEach((store, index) => Object.assign(store, stores[index])), [lasting, passing]);
  await page.goto("#/inspect?file=3");
  await expect(listing(page)).toContainText("OpTypeFloat 32");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(await option(page, "Inline constants")).toBeChecked();
  await tab(page, "Mangle").click();
  await expect(answer(page)).toContainText("_Z6vload4mPKU3AS1f");
});

test("the modules of format 1 move to keys of their own, and still open", async ({ page }) => {
  await page.goto("#/fold");
  await page.evaluate((stored) => Object.assign(sessionStorage, stored), passing);
  await page.goto("#/inspect?file=3");
  await expect(listing(page)).toContainText("OpTypeFloat 32");
  await page.waitForFunction(() => !sessionStorage["spvlens.v1.modules"]);
  await page.reload();
  await expect(listing(page)).toContainText("OpTypeFloat 32");
  await expect(heading(page)).toHaveText("pasted text");
});

test("a shared project that format 1 left in the address opens", async ({ page }) => {
  const { link } = links.find((it) => it.shows.includes("a/b.spvasm"));
  await page.goto(link.replace("#/share?q=", "#/project?link="));
  await expect(page.getByRole("rowheader", { name: "a/b.spvasm" })).toBeVisible();
});

test("stored state of format 2 opens", async ({ page }) => {
  const { sessionStorage: stored, routes } = JSON.parse(fixture("stored/v2.json"));
  await page.addInitScript((stored) => Object.assign(sessionStorage, stored), stored);
  for (const { route, shows } of routes) {
    await page.goto(route);
    for (const text of shows) await expect(page.locator("main"), route).toContainText(text);
  }
});

test("every tool's text survives a reload in another", async ({ page }) => {
  await page.goto("#/fold");
  await page.getByRole("textbox").fill("40 + 2");
  await tab(page, "Reference").click();
  await page.reload();
  await tab(page, "Fold").click();
  await expect(page.getByRole("textbox")).toHaveValue("40 + 2");
});

test("the page works when storage is full", async ({ page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await page.goto("#/fold");
  await page.getByRole("textbox").fill("40 + 2");
  await page.getByRole("button", { name: "Switch to the dark theme" }).click();
  await page.reload();
  await expect(answer(page).locator("output")).toHaveText("42");
});

test("pasted modules and a shared project survive a reload, and a file from disk is asked for", async ({ page }) => {
  for (const text of ["OpCapability Shader", "OpCapability Kernel"]) {
    await page.goto("#/");
    await page.getByRole("textbox").fill(text);
    await page.keyboard.press("Enter");
    await expect(listing(page)).toContainText(text);
  }
  await choose(page, "a.spv", fixture("reference.spv"));
  await expect(listing(page)).toContainText("%main = OpFunction");
  await page.reload();
  await expect(page.getByText("Choose the file again")).toBeVisible();
  await page.goBack();
  await expect(listing(page)).toContainText("OpCapability Kernel");
  await page.getByRole("button", { name: "pasted text", exact: true }).click();
  await expect(listing(page)).toContainText("OpCapability Shader");

  await page.goto("#/project");
  await page.getByRole("button", { name: "Try the examples" }).click();
  await expect(page.getByRole("heading", { name: "5 modules" })).toBeVisible();
  const [other] = await passOn(page);
  await expect(other.getByRole("heading", { name: "5 modules" })).toBeVisible();
  await other.reload();
  await expect(other.getByRole("heading", { name: "5 modules" })).toBeVisible();
});
