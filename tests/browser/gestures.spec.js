// Double clicks, and shortcuts with Caps Lock.
import { choose, expect, fileTabs, findings, fixture, heading, listing, open, selected, test } from "./site.js";

/** A double click as slow as a hand's, in which the page has changed before the second click. */
async function doubleClick(page, target, hasChanged) {
  const box = await target.boundingBox();
  await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
  await hasChanged();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
}

test("a double click on a fix applies one", async ({ page }) => {
  await page.goto(`#/assemble?q=${encodeURIComponent("OpCapability Int46\nOpCapability Int46\n")}`);
  const fixes = findings(page).getByRole("button", { name: "Change to Int64" });
  await expect(fixes).toHaveCount(2);
  await doubleClick(page, fixes.first(), () => expect(fixes).toHaveCount(1));
  await expect(page.getByRole("textbox")).toHaveValue("OpCapability Int64\nOpCapability Int46\n");
});

test("a double click on an id goes to its definition, and no further", async ({ page }) => {
  await open(page, fixture("reference.spv"));
  await listing(page).evaluate((it) => it.scrollTo(0, it.scrollHeight));
  await expect(listing(page)).toContainText("OpFunctionEnd");
  const last = listing(page).locator(".row", { hasText: "OpLoad" }).last().locator("[data-row]").first();
  await doubleClick(page, last, () => expect(selected(page)).toContainText("= OpType"));
  await expect(selected(page)).toContainText("= OpType");
  await page.goBack();
  await expect(selected(page)).toContainText("OpLoad");
});

test("a double click on Close closes one file", async ({ page }) => {
  await page.goto("#/inspect");
  for (const name of ["a", "b", "c"]) {
    await choose(page, `${name}.spv`, fixture("reference.spv"));
    await expect(page.getByRole("button", { name: "needs Vulkan" })).toBeVisible();
    await expect(heading(page)).toHaveText(`${name}.spv`);
  }
  await doubleClick(page, page.getByRole("button", { name: "Close" }), () => expect(heading(page)).toHaveText("b.spv"));
  await expect(fileTabs(page)).toHaveText(["a.spv", "b.spv"]);
});

test("shortcuts work with Caps Lock", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, fixture("reference.spv"));
  await listing(page).press("Control+A");
  await page.keyboard.press("Control+C");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/OpCapability Shader.*OpFunctionEnd/s);
  await page.keyboard.press("Control+F");
  await expect(page.getByRole("searchbox", { name: "Find in the module" })).toBeFocused();
  await page.keyboard.press("Control+K");
  await expect(page.getByRole("dialog", { name: "Paste anything" })).toBeVisible();
});
