// Links, and what the browser stores.
import { randomBytes } from "node:crypto";
import { answer, choose, expect, fixture, goTo, listing, open, selected, tab, test } from "./site.js";

/** Presses Share, and opens the link where nothing of this visit is known. */
async function passOn(page) {
  await page.getByRole("button", { name: "Share" }).click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  const other = await page.context().newPage();
  await other.goto(link);
  return [other, link];
}

test("a module is shared with its view and its selection, and lasts over a reload", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, fixture("reports/bin-spec-constant-op.spv"), "Interface");
  await page.getByLabel("ROWS").fill("10");
  await goTo(page, "OpSpecConstantOp");
  const [other, link] = await passOn(page);
  for (const isReloaded of [false, true]) {
    if (isReloaded) {
      await other.waitForFunction(() => sessionStorage["spvlens.v1.modules"]);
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
  await expect(other.getByRole("button", { name: "Remove elder.json" })).toBeVisible();
  await expect(other.locator(".plan h2")).toContainText("Vulkan 1.3");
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
  await expect(page.getByLabel("Inline constants")).toBeChecked();
  await tab(page, "Mangle").click();
  await expect(answer(page)).toContainText("_Z6vload4mPKU3AS1f");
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
    const stored = await page.evaluate(() => sessionStorage["spvlens.v1.modules"]);
    await page.getByRole("textbox").fill(text);
    await page.keyboard.press("Enter");
    await expect(listing(page)).toContainText(text);
    await page.waitForFunction((last) => sessionStorage["spvlens.v1.modules"] !== last, stored);
  }
  await choose(page, "a.spv", fixture("reference.spv"));
  await expect(listing(page)).toContainText("OpEntryPoint");
  await page.reload();
  await expect(page.getByText("Choose the file again")).toBeVisible();
  await page.goBack();
  await expect(listing(page)).toContainText("OpCapability Kernel");
  await page.getByRole("button", { name: "pasted text", exact: true }).click();
  await expect(listing(page)).toContainText("OpCapability Shader");

  await page.goto("#/project");
  await page.getByRole("button", { name: "Try the examples" }).click();
  await expect(page.getByRole("heading", { name: "5 files" })).toBeVisible();
  const [other] = await passOn(page);
  await expect(other.getByRole("heading", { name: "5 files" })).toBeVisible();
  await other.reload();
  await expect(other.getByRole("heading", { name: "5 files" })).toBeVisible();
});
