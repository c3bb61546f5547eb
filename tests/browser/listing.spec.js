import { expect, fixture, goTo, listing, moduleOf, open, option, outline, scrollToTop, selected, test } from "./site.js";

const rows = (page) => listing(page).locator(".row");
const row = (page, text) => rows(page).filter({ hasText: text });
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("a loop is tagged, indented and collapses, and a search opens it again", async ({ page }) => {
  await open(page, fixture("control/lines.spv"));
  await goTo(page, "%49");
  await expect(selected(page).locator(".tag")).toHaveText("loop");
  const left = async (text) => (await row(page, text).locator(".keyword").boundingBox()).x;
  expect(await left("%53 = OpLabel")).toBeGreaterThan(await left("%49 = OpLabel"));

  await page.keyboard.press("ArrowLeft");
  await expect(selected(page)).toContainText("46 more rows");
  await page.keyboard.press("ArrowDown");
  await expect(selected(page)).toContainText("%51 = OpLabelreturn");
  await expect(row(page, "OpSwitch")).toHaveCount(0);
  await goTo(page, "OpSwitch");
  await expect(listing(page).getByRole("button", { name: "more rows" })).toHaveCount(0);
});

test("everything collapses to a row for each section and function", async ({ page }) => {
  await open(page, fixture("control/lines.spv"));
  await (await option(page, "Collapse all")).click();
  await expect(rows(page)).toHaveCount(8);
  await expect(rows(page).last()).toContainText("; weigh(vec3, float[2])");
  await row(page, "Decorations").getByRole("button", { name: "Expand" }).click();
  await expect(row(page, "OpDecorate")).toHaveCount(3);
  await (await option(page, "Expand all")).click();
  await expect(row(page, "OpLabel").first()).toBeVisible();
});

test("the switches change the rows, and last over a reload", async ({ page }) => {
  await page.goto("#/inspect?example=histogram.cl.spv");
  await goTo(page, "OpControlBarrier");
  const height = (await selected(page).boundingBox()).height;
  await (await option(page, "Inline constants")).check();
  await expect(selected(page)).toContainText("OpControlBarrier Workgroup Workgroup");
  await (await option(page, "Names or ids")).selectOption("Names and ids");
  await (await option(page, "Offsets")).selectOption("Never");
  await (await option(page, "Text size")).selectOption("Large text");
  expect(await page.evaluate(() => localStorage["spvlens.v1.listing"])).toBe("both inline no-offsets large no-paths debug");

  await page.reload();
  await expect(selected(page)).toContainText("OpControlBarrier Workgroup Workgroup");
  await goTo(page, "OpEntryPoint");
  await expect(row(page, "OpEntryPoint")).toContainText(/%__spirv_BuiltInLocalInvocationId\[\d+\]/);
  await expect(rows(page).first().locator(".offset")).toBeHidden();
  expect((await rows(page).first().boundingBox()).height).toBeGreaterThan(height);
  await expect(await option(page, "Inline constants")).toBeChecked();
});

test("copying gives the selected rows or all, on screen or not", async ({ page }) => {
  const values = Array.from({ length: 40_000 }, (_, index) => [0x00030001, 1, index + 2]);
  await open(page, moduleOf([0x00020014, 1, ...values.flat()], 40_002));
  await row(page, "%2 =").locator(".offset").click();
  await page.keyboard.press("Shift+ArrowDown");
  await page.keyboard.press("ControlOrMeta+c");
  await expect.poll(() => clipboard(page)).toBe("          %2 = OpUndef %bool\n          %3 = OpUndef %bool\n");

  await page.keyboard.press("Shift+End");
  await (await option(page, "Copy 40,000 rows")).click();
  await expect.poll(async () => (await clipboard(page)).split("\n").length).toBe(40_001);
  await page.keyboard.press("Escape");
  await rows(page).nth(3).locator(".offset").click();
  await (await option(page, "Copy all")).click();
  await expect.poll(async () => (await clipboard(page)).slice(0, 8)).toBe("; SPIR-V");
  expect(await clipboard(page)).toMatch(/%40001 = OpUndef %bool\n$/);
});

test("dragging over rows selects them", async ({ page }) => {
  await open(page, fixture("reference.spv"));
  await scrollToTop(page);
  await rows(page).nth(1).locator(".keyword").hover();
  await page.mouse.down();
  await rows(page).nth(4).locator(".offset").hover();
  await page.mouse.up();
  await expect(await option(page, "Copy 4 rows")).toBeVisible();
  await listing(page).getByRole("link", { name: "%main" }).nth(2).click({ modifiers: ["Shift"] });
  await expect(selected(page)).toContainText("OpName %main");
});

test("dragging past the listing's edge scrolls it, until the button is released", async ({ page }) => {
  const values = Array.from({ length: 2000 }, (_, index) => [0x00030001, 1, index + 2]);
  await open(page, moduleOf([0x00020014, 1, ...values.flat()], 2002));
  await rows(page).nth(5).locator(".offset").hover();
  await page.mouse.down();
  await page.mouse.move(600, page.viewportSize().height - 1, { steps: 3 });
  await expect.poll(async () => Number(await selected(page).getAttribute("data-position"))).toBeGreaterThan(80);
  await page.mouse.up();
  const end = Number(await selected(page).getAttribute("data-position"));
  await expect(await option(page, `Copy ${end - 4} rows`)).toBeVisible();
});

test("a module opens at its entry point, and after a reload where it was left", async ({ page }) => {
  await page.goto("#/inspect?example=blur.comp.spv");
  await expect(rows(page).first()).toContainText("%main = OpFunction");
  await expect(selected(page)).toHaveCount(0);
  await scrollToTop(page);
  await page.reload();
  await expect(rows(page).first()).toContainText("OpCapability Shader");
});

test("a click in the outline is a step for Back", async ({ page }) => {
  await page.goto("#/inspect?example=blur.comp.spv");
  for (const name of ["Decorations", "gaussian(float)"]) await outline(page).getByRole("button", { name }).click();
  await expect(selected(page)).toContainText("%gaussian_f1_ = OpFunction");
  await page.goBack();
  await expect(selected(page)).toContainText("OpDecorate");
  await page.goBack();
  await expect(selected(page)).toContainText("%main = OpFunction");
});

test("the gutter fits the names in view", async ({ page }) => {
  const width = async () => (await rows(page).first().locator(".result").boundingBox()).width;
  await page.goto("#/inspect?example=blur.comp.spv");
  await expect(rows(page).first()).toContainText("%main");
  await expect.poll(width).toBeLessThan(100);
  await goTo(page, "OpTypeVoid");
  await expect.poll(width).toBeGreaterThan(180);
});

for (const name of ["lines", "debug-info"]) {
  test(`debug instructions can be hidden, but for one that is searched for: ${name}`, async ({ page }) => {
    const debug = row(page, /OpLine|OpName|OpSource|OpString|Debug[A-Z]/).filter({ hasNotText: "OpExtInstImport" });
    await open(page, fixture(`control/${name}.spv`));
    await expect(debug.first()).toBeVisible();
    await (await option(page, "Hide debug instructions")).check();
    await expect(debug).toHaveCount(0);
    await expect(row(page, "%main = OpFunction")).toBeVisible();
    await scrollToTop(page);
    await expect(row(page, "OpDecorate").first()).toBeVisible();
    await expect(debug).toHaveCount(0);
    await goTo(page, "OpName");
    await expect(debug).toHaveCount(1);
    await (await option(page, "Hide debug instructions")).uncheck();
    await expect(debug.nth(5)).toBeVisible();
  });
}

test("a bad word is marked in its row, in the selection and in the hex", async ({ page }) => {
  await open(page, fixture("reports/bin-id-zero.spv"));
  await page.getByRole("button", { name: "0xb4" }).click();
  await expect(selected(page).locator("[data-fault=error]")).toHaveCount(1);
  await expect(page.locator(".words [data-fault]")).toHaveText("00000000");
  await page.getByRole("button", { name: "Bytes" }).click();
  await expect(page.locator(".digits [data-fault]")).toHaveAttribute("title", /^0xb4/);
});
