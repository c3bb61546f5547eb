import { readFileSync } from "node:fs";
import { answer, expect, findings, tab, test } from "./site.js";

const open = (page, text) => page.goto(`#/fold?q=${encodeURIComponent(text)}`);
const steps = (page) => page.getByRole("region", { name: "Steps" }).getByRole("listitem");
const selection = (page) =>
  page.getByRole("textbox").evaluate((box) => box.value.slice(box.selectionStart, box.selectionEnd));

test("a result is shown as a literal, in hex, as bits and as SPIR-V", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("#/fold?q=");
  await page.getByRole("textbox").pressSequentially("vec2(0.1, -0.375)");
  await expect(answer(page).locator("output")).toHaveText("vec2(0.1, -0.375)");
  await expect(answer(page).locator(".tag")).toHaveText("vec2");
  await expect(answer(page).locator(".hex")).toHaveText(["0x3dcccccd", "0xbec00000"]);
  await expect(answer(page).locator(".exponent code").last()).toHaveText("01111101");
  await expect(answer(page).locator(".exact")).toHaveText("exactly 0.100000001490116119384765625");
  await page.getByRole("region", { name: "SPIR-V" }).getByRole("button", { name: "Copy" }).click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toMatch(/^%float = OpTypeFloat 32\n.*OpConstant %float -0.375\n.*OpConstantComposite/s);
});

test("each step is tied to its text, and shows where glslang parts ways", async ({ page }) => {
  await open(page, "/* 😀 */ const float a = 0.1;\r\na + 0.2 == 0.3");
  await expect(answer(page).locator("output")).toHaveText("true");
  await expect(answer(page).locator(".opinion")).toContainText(/glslang gives false.*double precision/);
  const sum = steps(page).nth(3);
  await expect(sum).toHaveText(/^a \+ 0.2 operator add float 0.3.*glslang 0.30000000000000004 rounded$/);
  await expect(sum).toHaveAttribute("aria-level", "2");
  await sum.hover();
  await expect.poll(async () => (await page.locator(".mirror .pointed").allTextContents()).join("")).toBe("a + 0.2");
  await sum.getByRole("button").press("Enter");
  expect(await selection(page)).toBe("a + 0.2");
  await sum.getByRole("link", { name: "add" }).click();
  await expect(answer(page).locator("details[open]")).toContainText("ir_binop_add");
});

test("an undefined result says why and where", async ({ page }) => {
  await open(page, "2 + 1 / 0");
  await expect(answer(page).locator(".finding")).toContainText(/Undefined.*division by zero/);
  await expect(answer(page).locator(".opinion")).toContainText("-2147483647");
  await expect(steps(page).filter({ hasText: /undefined$/ })).toHaveText([/^2 \+ 1 \/ 0/, /^1 \/ 0/]);
  await page.getByRole("button", { name: "Show where" }).click();
  expect(await selection(page)).toBe("1 / 0");
});

test("a type error has its span and the signatures, and what was folded stays", async ({ page }) => {
  await page.goto("#/fold");
  await expect(answer(page).locator("output")).toBeVisible();
  await page.getByRole("textbox").fill("2 * 3 + cross(vec2(1), vec2(2))");
  await expect(findings(page)).toContainText("vec3 cross(vec3, vec3)");
  await expect(answer(page).locator("output")).toHaveCount(0);
  await expect(steps(page).filter({ hasText: /^2 \* 3 operator/ })).toContainText("int 6");
  await findings(page).getByRole("button", { name: "1:9" }).click();
  expect(await selection(page)).toBe("cross(vec2(1), vec2(2))");
});

test("an unknown variable stays, and has no bits", async ({ page }) => {
  await open(page, "x * (2.0 + 1.0)");
  await expect(answer(page).locator("output")).toHaveText("x * 3.0");
  await expect(page.getByRole("list", { name: "Bits" })).toHaveCount(0);
});

test("a large result shows its start until more is asked for", async ({ page }) => {
  await open(page, `int[](${[...Array(100).keys()]})`);
  const pictures = page.getByRole("list", { name: "Bits" }).getByRole("listitem");
  await expect(pictures).toHaveCount(4);
  await page.getByRole("button", { name: "Show 32 of 100 components" }).click();
  await expect(pictures).toHaveCount(32);
  await expect(steps(page)).toHaveCount(60);
  await page.getByRole("button", { name: "Show 101 steps" }).click();
  await expect(steps(page).last()).toContainText("99");
});

test("an operation is found, and its example runs with Mesa's oddity noted", async ({ page }) => {
  await page.goto("#/fold");
  await page.getByRole("link", { name: "Operations" }).click();
  await expect(tab(page, "Fold")).toHaveAttribute("aria-current", "page");
  await expect(answer(page).locator("details")).toHaveCount(183);
  await answer(page).getByText("vote_any", { exact: true }).click();
  await expect(answer(page).locator("details[open]")).toContainText("other invocations");
  await page.getByRole("searchbox").fill("reciprocal zero");
  await answer(page).getByRole("link", { name: "ir::rcp(" }).click();
  await expect(answer(page).locator("output")).toHaveText("vec2(0.25, 0.0)");
  await expect(page.getByRole("region", { name: "Mesa's oddities" })).toContainText("infinity of its sign");
});

test("the operations are downloaded as C, whole or in part", async ({ page }) => {
  await page.goto("#/export-c");
  const source = answer(page).locator("pre");
  await expect(source).toContainText("ir_fold_unary");
  await page.getByRole("radio", { name: "Enum" }).check();
  await expect(source).not.toContainText("ir_fold_unary");
  await expect(page).toHaveURL(/#\/export-c\?q=enum$/);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download" }).click()]);
  expect(readFileSync(await download.path(), "utf8")).toContain("ir_last_unop = ir_unop_vote_eq");
});

test("a step that uses an undefined value is not called exact", async ({ page }) => {
  await open(page, "5 + (1 << 32)");
  await expect(steps(page).locator(".result")).toHaveText(["undefined", "exact", "undefined", "exact", "exact"]);
  await expect(steps(page).first()).toContainText("uses an undefined value");
  await open(page, "0.1 + float(1 / 0)");
  await expect(answer(page).locator(".exact")).toHaveText(/^in full 0\.1000/);
});

test("a type of HLSL is changed to GLSL's with one click", async ({ page }) => {
  await open(page, "float3(1, 2, 3)");
  await findings(page).getByRole("button", { name: "Change to vec3" }).click();
  await expect(answer(page).locator("output")).toHaveText("vec3(1.0, 2.0, 3.0)");
});
