// How the inspector shares out the window.
import { expect, listing, outline, selected, showView, test } from "./site.js";

const EXAMPLE = "#/inspect?example=blur.comp.spv";
const button = (page, name) => page.getByRole("button", { name, exact: true });
const side = (page) => page.locator(".side-pane");
const width = async (locator) => (await locator.boundingBox()).width;

test("at 1440 px the header has one line, a graph most of the window, and no view cuts off operands", async ({ page }) => {
  await page.goto(EXAMPLE);
  await expect(page.getByRole("button", { name: "needs Vulkan" })).toBeVisible();
  expect((await page.locator(".module-header").boundingBox()).height).toBeLessThan(45);
  for (const view of ["Listing", "Code", "Problems", "Requirements", "Interface", "Source", "Bytes", "Graph"]) {
    await showView(page, view);
    await expect.poll(() => listing(page).evaluate((it) => it.scrollWidth - it.clientWidth), view).toBe(0);
  }
  expect(await width(side(page))).toBeGreaterThan(0.6 * 1440);
});

test("panes are resized by pointer and key and folded, and each view remembers its own", async ({ page }) => {
  await page.goto(EXAMPLE);
  const divider = page.getByRole("separator", { name: "Resize the view" });
  await button(page, "Hide outline").click();
  await showView(page, "Code");
  const first = await width(side(page));
  await divider.hover();
  await page.mouse.down();
  await page.mouse.move(1000, 500, { steps: 2 });
  await page.mouse.up();
  await expect.poll(() => width(side(page))).toBeCloseTo(440, -1);
  await divider.press("ArrowLeft");
  await expect.poll(() => width(side(page))).toBeCloseTo(469, -1);
  await showView(page, "Graph");
  await button(page, "Hide listing").click();
  await expect(page).toHaveURL(/wide=1/);

  const later = await page.context().newPage();
  await later.goto("#/inspect?example=shadow.frag.spv");
  await expect(listing(later)).toBeVisible();
  await expect(outline(later)).toBeHidden();
  await showView(later, "Graph");
  await expect(listing(later)).toBeHidden();
  await showView(later, "Code");
  await expect.poll(() => width(side(later))).toBeCloseTo(469, -1);
  await later.getByRole("separator", { name: "Resize the view" }).dblclick();
  await expect.poll(() => width(side(later))).toBeCloseTo(first, -1);
});

test("a menu closes on Escape and on a click elsewhere", async ({ page }) => {
  await page.goto(EXAMPLE);
  await button(page, "Options").click();
  await page.getByLabel("Offsets").press("Escape");
  await expect(button(page, "Options")).toBeFocused();
  await expect(page.getByLabel("Offsets")).toBeHidden();
  await button(page, "Options").click();
  await page.getByRole("heading", { level: 1 }).click();
  await expect(page.getByLabel("Offsets")).toBeHidden();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 } });

  test("the controls take at most a quarter of the height in every view", async ({ page }) => {
    await page.goto(EXAMPLE);
    await expect(listing(page)).toBeVisible();
    await page.goto("#/inspect?example=broken.frag.spv");
    await expect(page.getByRole("combobox", { name: "Shown file" })).toBeVisible();
    expect((await listing(page).boundingBox()).y).toBeLessThan(844 / 4);
    for (const view of ["Code", "Requirements", "Interface", "Graph", "Source", "Bytes", "Problems"]) {
      await showView(page, view);
      await expect(page.getByRole("region", { name: view, exact: true }).first()).toBeVisible();
      const bottoms = await page.locator(".view-bar nav, .pane > header").evaluateAll((all) => all.map((it) => it.getBoundingClientRect().bottom));
      expect(Math.max(...bottoms), view).toBeLessThan(844 / 4);
      for (const control of await page.locator(":is(.view-bar nav, .pane > header) :is(button, .button, select, input:not(.visually-hidden)):visible").all()) {
        await expect(control, view).toBeInViewport({ ratio: 1 });
      }
    }
    await page.locator(".problem .instruction").first().click();
    await expect(selected(page)).toBeInViewport();
    await button(page, "File").click();
    await button(page, "Close").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("blur.comp.spv");
  });

  test("a menu leads to the other files, and to their project", async ({ page }) => {
    const files = page.getByRole("combobox", { name: "Shown file" });
    await page.goto(EXAMPLE);
    await expect(listing(page)).toBeVisible();
    await page.goto("#/inspect?example=broken.frag.spv");
    await expect(files).toHaveValue("broken.frag.spv");
    await files.selectOption("blur.comp.spv");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("blur.comp.spv");
    await page.goBack();
    await expect(files).toHaveValue("broken.frag.spv");
    await files.selectOption("Requirements of both files");
    await expect(page.getByRole("heading", { name: "2 modules", exact: true })).toBeVisible();
  });

  test("each text tool's input starts within a quarter of the height", async ({ page }) => {
    for (const tool of ["reference", "mangle", "fold", "intrinsics", "assemble"]) {
      await page.goto(`#/${tool}`);
      await page.reload();
      const input = page.locator("main :is(.editor, input.search)");
      await expect(input).toBeVisible();
      expect((await input.boundingBox()).y, tool).toBeLessThan(844 / 4);
    }
  });

  test("a project's verdicts are in view", async ({ page }) => {
    await page.goto("#/project");
    await button(page, "Try the examples").click();
    await expect(page.getByRole("heading", { name: "5 modules" })).toBeVisible();
    await expect(page.getByRole("region", { name: "Failures" }).getByRole("heading")).toBeInViewport({ ratio: 1 });
    const verdicts = page.getByRole("row", { name: "blur.comp.spv" }).locator(".verdict");
    await expect(verdicts).toHaveCount(10);
    await verdicts.last().scrollIntoViewIfNeeded();
    for (const verdict of await verdicts.all()) await expect(verdict).toBeInViewport({ ratio: 1 });
  });
});
