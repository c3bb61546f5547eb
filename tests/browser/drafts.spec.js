// What was typed is never replaced without a choice.
import { answer, dropPaths, expect, onDisk, tab, test } from "./site.js";

const drafts = (page) => page.getByRole("region", { name: "Drafts" });
const shader = (page) => page.getByRole("textbox", { name: "A shader" });
const DRAFT = "spirv_instruction(id = 5056) uvec2 mine(uint scope);";

async function openInCheck(page) {
  await page.goto("#/intrinsics");
  await shader(page).fill(DRAFT);
  await page.getByRole("link", { name: "Write", exact: true }).click();
  await page.getByRole("link", { name: "Open in Check" }).click();
}

test("Open in Check can add to a draft", async ({ page }) => {
  await openInCheck(page);
  await page.getByRole("button", { name: "Add this to it" }).click();
  await expect(shader(page)).toHaveValue(/mine\(uint scope\);\n\n.*id = 6035/s);
  await expect(answer(page)).toContainText(/OpReadClockKHR.*OpAtomicFAddEXT/);
  await expect(drafts(page)).toHaveCount(0);
});

test("Open in Check can set a draft aside, which lasts over a reload", async ({ page }) => {
  await openInCheck(page);
  await page.getByRole("button", { name: "Set the draft aside" }).click();
  await expect(shader(page)).not.toHaveValue(/mine/);
  await tab(page, "Fold").click();
  await page.reload();
  await tab(page, "Intrinsics").click();
  await drafts(page).getByRole("button", { name: /^spirv_instruction/ }).click();
  await expect(shader(page)).toHaveValue(DRAFT);
  await expect(drafts(page)).toHaveCount(0);
});

test("an example, a link, a pasted text and a dropped file each set a typed text aside", async ({ page }) => {
  const editor = page.locator(".editor textarea");
  const kept = drafts(page).locator("code");
  await page.goto("#/fold");
  await page.getByRole("link", { name: "A matrix" }).click();
  await editor.fill("1 + 1");
  await page.getByRole("link", { name: "A matrix" }).click();
  await expect(kept).toHaveText(["1 + 1"]);
  await editor.fill("2 + 2");
  await page.goto("#/fold?q=9");
  await editor.fill("3 + 3");
  await page.keyboard.press("Control+k");
  await page.getByRole("textbox", { name: "Paste anything" }).fill("1.0 / 3.0");
  await page.keyboard.press("Enter");
  await expect(kept).toHaveText(["3 + 3", "2 + 2", "1 + 1"]);
  await page.getByRole("button", { name: "Discard the draft 2 + 2" }).click();
  await page.goBack();
  await expect(editor).toHaveValue("3 + 3");
  await expect(kept).toHaveText(["1 + 1"]);

  await tab(page, "Intrinsics").click();
  await shader(page).fill("// mine");
  await dropPaths(page, onDisk("a.frag", DRAFT));
  await expect(shader(page)).toHaveValue(DRAFT);
  await expect(kept).toHaveText(["// mine"]);
});

test("the last key before a reload is not lost", async ({ page }) => {
  await page.goto("#/fold?q=");
  await page.getByRole("textbox").pressSequentially("40 + 2");
  await page.reload();
  await expect(page.getByRole("textbox")).toHaveValue("40 + 2");
  await expect(drafts(page)).toHaveCount(0);
});
