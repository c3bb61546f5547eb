// The start, and the box on every page that takes anything.
import { answer, choose, expect, fixture, listing, open, paste, selected, tab, test } from "./site.js";

const box = (page) => page.getByRole("textbox", { name: "Paste anything" });
const offers = (page) => page.getByRole("list", { name: "Tools for it" }).getByRole("button");
const clues = (page) => page.getByRole("list", { name: "In this message" }).getByRole("listitem");

test("each kind of text leads to its tool, and Back returns to it", async ({ page }) => {
  const cases = [
    ["OpTypeInt", "Reference", "Signedness"],
    ["`_Z3dotDv4_fS_'", "Mangle", "dot(float4, float4)"],
    ["fract(float4, float4 *)", "Mangle", "_Z5fractDv4_fPU3AS4S_"],
    ["1.0 / 3.0", "Fold", "0x3eaaaaab"],
    ["spirv_instruction(id = 5056) uvec2 clock(uint scope);", "Intrinsics", "OpReadClockKHR"],
    [fixture("forms/xxd.txt").toString(), "Inspect", "read from a hex dump"],
  ];
  await page.goto("");
  for (const [text, tool, shown] of cases) {
    await box(page).fill(text);
    await box(page).press("Enter");
    await expect(page).toHaveTitle(`${tool} · spvlens`);
    await expect(page.locator("main")).toContainText(shown);
    await page.goBack();
    await expect(box(page)).toHaveValue(text);
  }
});

test("the box opens anywhere from the keyboard, and offers both readings of a number", async ({ page }) => {
  await page.goto("#/fold?q=8");
  await page.getByRole("textbox").press("End");
  await page.keyboard.type("/2");
  await expect(answer(page).locator("output")).toHaveText("4");
  await page.keyboard.press("Control+k");
  await box(page).pressSequentially("4460");
  await expect(offers(page)).toHaveText([/Reference.*DenormFlushToZero/, /Fold.*= 4460/]);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("textbox")).toBeFocused();

  await tab(page, "Mangle").click();
  await page.keyboard.press("/");
  await expect(box(page)).toHaveValue("4460");
  expect(await box(page).evaluate((it) => it.selectionEnd - it.selectionStart)).toBe(4);
  await expect(offers(page)).toHaveCount(2);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(answer(page).locator("output")).toHaveText("4460");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.locator("main")).toBeFocused();
});

test("a message is explained, and against the module once one is open", async ({ page }) => {
  const message = "SPIR-V Capability Int64 was declared, but VkPhysicalDeviceFeatures::shaderInt64 is not enabled.\nFAILED 1516 bytes into the SPIR-V binary: _Z3absi";
  await page.goto("");
  await box(page).fill(message);
  await expect(clues(page)).toHaveText([/byte 1516.*Open the module/, /Int64.*shaderInt64/, /shaderInt64.*allows Int64/, /abs\(int\)/]);

  await choose(page, "a.spv", fixture("reports/log-byte-offset.spv"));
  await expect(listing(page)).toBeVisible();
  await tab(page, "Fold").click();
  await page.getByRole("button", { name: "Paste anything" }).click();
  await box(page).fill(message);
  await expect(clues(page).nth(1)).toContainText(/The open module needs Int64.*OpTypeInt 64 0/);
  await expect(clues(page).first()).toContainText("input.comp:8");
  await clues(page).first().getByRole("button", { name: "OpIMul" }).click();
  await expect(selected(page)).toContainText("%37 = OpIMul");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("a message that is pasted over a module is explained against it, whatever it quotes", async ({ page }) => {
  await open(page, fixture("reports/cap-int64-blame.spv"));
  const quotes = ["", "\n  OpCapability Int64", "\n8: layout(binding = 0) buffer B { uint64_t total; };"];
  for (const quote of quotes) {
    await listing(page).press("Home");
    await paste(page, `vkCreateShaderModule(): SPIR-V Capability Int64 was declared, but the feature is not enabled.${quote}`);
    await expect(clues(page).first()).toContainText("The open module needs Int64");
    await expect(offers(page).first()).toContainText("Go to the instruction");
    const instruction = await offers(page).first().locator("code").textContent();
    await page.keyboard.press("Enter");
    await expect(page.getByRole("dialog")).toHaveCount(0);
    await expect(selected(page)).toContainText(instruction);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("a.spv");
  }
});

test("without a module, Enter looks up what a message names", async ({ page }) => {
  await page.goto("");
  await box(page).fill("error: line 2: Capability Int64 is not allowed here\n  OpCapability Int64");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("searchbox")).toHaveValue("Capability:Int64");
});

test("what is nothing of the kind says so, and ? lists the shortcuts", async ({ page }) => {
  await page.goto("");
  await box(page).fill("<b>good morning</b>, is anyone there?");
  await expect(page.getByText("Nothing here was recognised")).toBeVisible();
  await box(page).blur();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Find a text");
  await page.getByRole("button", { name: "Close" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
});
