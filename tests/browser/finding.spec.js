import { dropPaths, expect, fixture, goTo, listing, moduleOf, onDisk, open, option, selected, test } from "./site.js";

const selection = (page) => page.getByRole("complementary", { name: "Selection" });
const box = (page) => page.getByRole("searchbox", { name: "Find in the module" });

test("a line of a driver's log leads to its instruction, from the keyboard", async ({ page }) => {
  await open(page, fixture("reports/log-byte-offset.spv"));
  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.type("SPIR-V offset 1516");
  await page.keyboard.press("Enter");
  await expect(selected(page)).toContainText("0x05ec%37 = OpIMul");
  await expect(selection(page).locator(".written")).toHaveText("uint64");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowUp");
  await expect(selected(page)).toContainText("%35 = OpUConvert");
  await expect(box(page)).toHaveValue("");
});

test("Enter steps through all matches, and the uses come a page at a time", async ({ page }) => {
  const values = Array.from({ length: 120 }, (_, index) => [0x00030001, 1, index + 2]);
  await open(page, moduleOf([0x00020014, 1, ...values.flat()], 122));
  await box(page).fill("opundef");
  for (let count = 1; count <= 52; count++) {
    await box(page).press("Enter");
    await expect(selected(page)).toContainText(`%${count + 1} =`);
  }
  await box(page).press("Shift+Enter");
  await expect(selected(page)).toContainText("%52 =");
  await box(page).press("Shift+Enter");
  await expect(selected(page)).toContainText("%51 =");
  await box(page).fill("%bool");
  await box(page).press("Enter");
  // Both clicks come before the answer, and so turn one page.
  await selection(page).getByRole("button", { name: "Later" }).evaluate((button) => [button.click(), button.click()]);
  await expect(selection(page)).toContainText("Uses 51 to 100 of 120");
  await selection(page).getByRole("button", { name: "Earlier" }).click();
  await expect(selection(page)).toContainText("Uses 1 to 50 of 120");
  await box(page).fill("nothing");
  await expect(page.getByRole("status")).toContainText("No row has this text");
});

test("each Enter before the answer counts, and the last match is followed by the first", async ({ page }) => {
  const values = Array.from({ length: 120 }, (_, index) => [0x00030001, 1, index + 2]);
  await open(page, moduleOf([0x00020014, 1, ...values.flat()], 122));
  await box(page).evaluate((input) => {
    input.value = "opundef";
    input.dispatchEvent(new InputEvent("input", { bubbles: true }));
    for (let count = 0; count < 120; count++) input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  });
  await expect(selected(page)).toContainText("%121 =");
  await box(page).press("Enter");
  await expect(selected(page)).toContainText("%2 =");
});

test("a search starts over when the rows are written another way", async ({ page }) => {
  await open(page, moduleOf([0x00020014, 1, ...Array(260_000).fill(0x00010000)], 2));
  await box(page).fill("1 = optypebool");
  await expect(page.getByRole("status")).toContainText("No row has this text");
  await (await option(page, "Names or ids")).selectOption("Ids");
  await expect(page.getByRole("region", { name: "Found" })).toContainText("%1 = OpTypeBool");
});

test("Back returns from a definition and from a use, and a link keeps the row", async ({ page }) => {
  await page.goto("#/inspect?at=4&example=shadow.frag.spv");
  await expect(selection(page)).toContainText("instruction 4");
  await listing(page).locator(".row", { hasText: "OpEntryPoint" }).getByRole("link", { name: "%main" }).click();
  await expect(selected(page)).toContainText("%main = OpFunction");
  await expect(selection(page).getByRole("list", { name: "Decorations" })).toContainText('OpName %main "main"');
  await selection(page).getByRole("button", { name: "OpExecutionMode" }).click();
  await expect(selected(page)).toContainText("OpExecutionMode");
  await page.goBack();
  await expect(selected(page)).toContainText("%main = OpFunction");
  await page.goBack();
  await expect(selected(page)).toContainText("OpEntryPoint");
});

test("a change of view keeps the selection, and Back undoes a search", async ({ page }) => {
  await page.goto("#/inspect?at=4&example=shadow.frag.spv");
  await expect(selected(page)).toBeVisible();
  await goTo(page, "OpTypeBool");
  await goTo(page, "OpReturn");
  await page.keyboard.press("ArrowDown");
  await page.getByRole("button", { name: "Bytes" }).click();
  await page.getByRole("button", { name: "Words" }).click();
  await expect(page.locator(".digits .chosen")).toHaveText("00010038");
  await page.getByRole("button", { name: "Hide listing" }).click();
  await page.keyboard.press("ControlOrMeta+f");
  await expect(box(page)).toBeFocused();
  await page.goBack();
  await page.goBack();
  await expect(selected(page)).toContainText("OpTypeBool");
});

test("two files of one name stay open, each at its own place", async ({ page }) => {
  const tabs = page.getByRole("navigation", { name: "Open files" }).getByRole("button");
  const [first, second] = [onDisk("one/a.spv", fixture("reference.spv")), onDisk("two/a.spv", fixture("control/lines.spv"))];
  await page.goto("#/inspect");
  await dropPaths(page, first);
  await goTo(page, "OpReturn");
  await dropPaths(page, second);
  await expect(tabs).toHaveText(["a.spv", "a.spv (2)"]);
  await expect(listing(page)).toContainText("%total = OpVariable");
  await goTo(page, "OpKill");
  await tabs.first().click();
  await expect(selected(page)).toContainText("OpReturn");
  await page.goBack();
  await expect(selected(page)).toContainText("OpKill");
});
