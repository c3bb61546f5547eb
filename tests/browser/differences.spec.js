// Compare: the lines of both modules.
import { MATERIAL, NEW, OLD, button, chain, compare, lines, movedMember, selectedLines, verdict } from "./comparing.js";
import { expect, expectFocusKept, heading, moduleOf, selected, test } from "./site.js";

const counter = (page) => page.getByRole("group", { name: "Changes", exact: true }).getByRole("status");
const gaps = (page) => lines(page).getByRole("button", { name: /unchanged lines$/ });
const footer = (page) => page.getByRole("region", { name: "Differences" }).locator("footer");

/** Two chains of 400 steps that differ in three. */
async function compareChains(page) {
  await compare(page, chain(400), chain(400, [100, 200, 300]));
  await expect(counter(page)).toHaveText("3 changes");
}

/** A module of `count` constants, of which the last has the value `last`. */
function constants(count, last) {
  const words = new Uint32Array(4 + 4 * count);
  words.set([0x00040015, 1, 32, 0]);
  for (let index = 0; index < count; index++) words.set([0x0004002b, 1, index + 2, index], 4 + 4 * index);
  words[words.length - 1] = last;
  return moduleOf(words, count + 2);
}

test("a changed operand is marked on both sides, in two columns or in one", async ({ page }) => {
  await compareChains(page);
  const changed = lines(page).locator(".row:has([data-mark=removed])").first();
  await expect(changed.locator(".sign")).toHaveText(["−", "+"]);
  await expect(changed.locator("del, ins")).toHaveText(["OpIAdd", "OpISub"]);
  await expect(changed.locator("ins")).toHaveCSS("text-decoration-line", "underline");
  await changed.locator("ins a").hover();
  await expect(page.getByRole("tooltip")).toContainText("OpISub");

  await button(page, "Unified").click();
  await expect(lines(page).locator(".row:has([data-mark])").nth(1)).toHaveText(/^111\+%\w+ = OpISub/);
  await expect(changed.locator(".cell")).toHaveCount(1);
  await expect(page).toHaveURL(/layout=unified/);
});

test("the code is compared too, and the selection stays on its instruction", async ({ page }) => {
  await page.goto(MATERIAL);
  await page.getByRole("region", { name: "Silently changes results" }).getByRole("button", { name: "Show" }).first().click();
  await expect(selectedLines(page).first()).toBeVisible();
  await page.getByRole("table", { name: "By function" }).getByRole("button", { name: "main" }).click();
  await expect(selectedLines(page)).toContainText("OpFunction");
  await button(page, "Code").click();
  await expect(selectedLines(page)).toContainText("void main()");
  await expect(lines(page).locator("[data-mark=added]").filter({ hasText: "demote;" })).toBeVisible();
  await page.reload();
  await expect(selectedLines(page)).toContainText("void main()");
  await page.goBack();
  await expect(selectedLines(page)).toContainText("OpFunction");
});

test("keys and buttons go from change to change, and round", async ({ page }) => {
  await compareChains(page);
  for (const [key, number] of [["n", 1], ["j", 2], ["n", 3], ["n", 1], ["p", 3], ["k", 2]]) {
    await page.keyboard.press(key);
    await expect(counter(page)).toHaveText(`Change ${number} of 3`);
    await expect(selectedLines(page).locator(".offset").first()).toHaveText(`${number}11`);
    await expect(selectedLines(page)).toBeInViewport();
  }
  await expect(footer(page).locator("[aria-live]")).toHaveText(/^Changed from .*OpIAdd.* to .*OpISub/);
  await button(page, "Next").dblclick();
  await expect(counter(page)).toHaveText("Change 1 of 3");
  await expect(button(page, "Next")).toBeFocused();
  await button(page, "Previous").click();
  await expect(page).toHaveURL(/at=311%2C311/);
});

test("unchanged lines are folded, and unfold by pointer or by key", async ({ page }) => {
  await compareChains(page);
  await expect(gaps(page).first()).toHaveText("Show 107 unchanged lines");
  await lines(page).getByRole("button", { name: "last 20" }).first().click();
  await expect(gaps(page).first()).toHaveText("Show 87 unchanged lines");
  await expect(lines(page)).toBeFocused();
  for (const key of ["Home", "Enter"]) await page.keyboard.press(key);
  await expect(selectedLines(page)).toContainText("OpCapability Shader");
  await page.keyboard.press("End");
  await expect(selectedLines(page)).toContainText("Show 98 unchanged lines");
  await button(page, "Unfold all").click();
  await expect(gaps(page)).toHaveCount(0);
  await button(page, "Fold unchanged").click();
  await lines(page).press("Home");
  await expect(gaps(page).first()).toHaveText("Show 107 unchanged lines");
});

test("an id leads to its definition in a folded run, and the address to any instruction", async ({ page }) => {
  await compareChains(page);
  await lines(page).locator("[data-side=new]").getByRole("link", { name: "%s0", exact: true }).first().click();
  await expect(selectedLines(page)).toContainText("OpConstant %uint 7");
  await page.goto(page.url().replace(/&at=.*|$/, "&at=160,"));
  await expect(selectedLines(page).locator(".offset")).toHaveText(["160", "160"]);
  await expect(gaps(page).filter({ hasText: "Show 42 unchanged lines" })).toHaveCount(1);
});

test("Back from the inspector returns to the same lines", async ({ page }) => {
  await compareChains(page);
  await gaps(page).nth(1).click();
  await lines(page).press("End");
  await page.keyboard.press("p");
  await page.keyboard.press("ArrowUp");
  await expect(button(page, "Inspect old 310")).toBeVisible();
  await expect(lines(page)).toContainText(/%s304 =.*unchanged lines/);
  const before = await lines(page).innerText();
  for (const [key, name] of [["Enter", "new.spv"], ["Shift+Enter", "old.spv"]]) {
    await page.keyboard.press(key);
    await expect(heading(page)).toHaveText(name);
    await expect(selected(page)).toContainText("OpIAdd");
    await page.goBack();
    await expect.poll(() => lines(page).innerText()).toBe(before);
    await expect(lines(page)).toBeFocused();
  }
});

test("a change far along a line is scrolled into view", async ({ page }) => {
  const named = (end) => chain(1).replace("%s0 =", `%list = OpTypeStruct ${"%uint ".repeat(24)}${end}\n%s0 =`).replace("%uint =", "%float = OpTypeFloat 32\n%uint =").replace("%void =", 'OpName %list "list"\n%void =');
  await compare(page, named("%uint"), named("%float"));
  await expect(counter(page)).toHaveText("1 change");
  await expect(lines(page).locator("ins")).not.toBeInViewport();
  await page.keyboard.press("n");
  await expect(lines(page).locator("ins")).toBeInViewport({ ratio: 1 });
  await expect(selectedLines(page).locator(".offset").first()).toBeInViewport();
});

test("a phone gets one column, and a line of the summary scrolls to it", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(MATERIAL);
  await expect(button(page, "Unified")).toHaveAttribute("aria-current", "true");
  await movedMember(page).getByRole("button", { name: "Show" }).click();
  await expect(selectedLines(page)).toHaveText([/Offset 20/, /Offset 24/]);
  await expect(selectedLines(page).last()).toBeInViewport();
});

test("two large modules stay open, have virtual rows, and are refused as code", async ({ page }) => {
  test.slow();
  await compare(page, constants(1_000_001, 2_000_000), constants(1_000_001, 3_000_000));
  await expect(lines(page).locator("[data-mark=added]")).toContainText("3000000", { timeout: 120_000 });
  const workers = page.workers();
  await button(page, "Unfold all").click();
  await lines(page).press("End");
  await expect(selectedLines(page)).toContainText("3000000");
  expect(await lines(page).locator(".row").count()).toBeLessThan(60);

  await button(page, "Code").click();
  await expect(page.getByRole("alert")).toContainText("instructions");
  await button(page, "Listing").click();
  await footer(page).getByRole("button", { name: "Inspect new" }).click();
  await expect(selected(page)).toContainText("3000000", { timeout: 60_000 });
  await page.goBack();
  await expect(selectedLines(page)).toContainText("3000000");
  expect(page.workers()).toEqual(expect.arrayContaining(workers));
});

test("a comparison can be cancelled and tried again, and survives a crash", async ({ page, errors }) => {
  await compare(page, OLD, NEW);
  await expect(lines(page)).toContainText("OpCapability");
  for (const worker of page.workers()) await worker.evaluate(() => (self.onmessage = null));
  await page.getByLabel("Ignore debug information").check();
  await button(page, "Cancel").click();
  await expect(page.getByRole("alert")).toContainText("you cancelled it");
  await expectFocusKept(page);
  await button(page, "Try again").click();
  await expect(verdict(page)).toContainText("break the host");
  await expect(lines(page)).toContainText("OpCapability");

  for (const worker of page.workers()) await worker.evaluate(() => (self.onmessage = () => self.reportError(new Error("out of memory"))));
  await button(page, "Code").click();
  await expect(page.getByRole("alert")).toContainText("the engine stopped");
  await button(page, "Try again").click();
  await expect(lines(page)).toContainText("exposure");
  await expectFocusKept(page);
  errors.length = 0;
});
