import { answer, expect, findings, tab, test } from "./site.js";

const HEAD = "#version 460\n#extension GL_EXT_spirv_intrinsics : require\n";

const open = (page, text) => page.goto(`#/intrinsics?q=${encodeURIComponent(text)}`);
const editor = (page) => page.getByRole("textbox");
const requirements = (page) => page.getByRole("region", { name: "Requirements" });
const cards = (page) => page.getByRole("list", { name: "Declarations" }).getByRole("listitem");
const file = (name, text, encoding) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text, encoding) });

test("numbers have their names in place, and a declaration its SPIR-V", async ({ page }) => {
  await open(page, "");
  await editor(page).pressSequentially("spirv_instruction(capabilities = [63], id = 349)\nint sum(uint s, spirv_literal int op, int v);\nint a = sum(3u, 1, 7);");
  const hints = () => page.locator(".hints").evaluateAll((all) => all.map((hint) => hint.dataset.hints));
  await expect.poll(hints).toEqual(["GroupNonUniformArithmetic · OpGroupNonUniformIAdd", "Subgroup · InclusiveScan"]);
  await expect(answer(page).locator(".lowered p")).toHaveText([
    "%result = OpGroupNonUniformIAdd %int %s <op> %v",
    "%result = OpGroupNonUniformIAdd %int %uint_3 InclusiveScan %int_7 ; the call in line 3",
  ]);
  await expect(requirements(page)).toContainText("VK_SUBGROUP_FEATURE_ARITHMETIC_BIT");
  await requirements(page).getByRole("link", { name: "GroupNonUniformArithmetic" }).click();
  await expect(tab(page, "Reference")).toHaveAttribute("aria-current", "page");
});

test("a wrong number is underlined, and the rest is still explained", async ({ page }) => {
  await open(page, "spirv_instruction(id = 9) void a();\r\nspirv_decorate(30, 2) spirv_decorate(14) in float b;");
  await expect(page.locator("[data-finding=error]")).toHaveText("9");
  await expect(findings(page).getByRole("listitem")).toHaveCount(1);
  await expect(answer(page).locator(".canonical code")).toHaveText("spirv_decorate(14) spirv_decorate(30, 2)");
});

test("a fix is applied in one click, and can be undone", async ({ page }) => {
  const shader = `${HEAD}// é😀\nspirv_instruction(id = 5056) uvec2 now(uint scope);\nvoid main() { now(3u); }`;
  await open(page, shader);
  await expect(findings(page)).toContainText(/error.*needs the capability ShaderClockKHR/);
  await expect(requirements(page)).toContainText(/ShaderClockKHR capability not declared.*VK_KHR_shader_clock/);
  await findings(page).getByRole("button", { name: "Declare" }).click();
  const fixed = 'spirv_instruction(extensions = ["SPV_KHR_shader_clock"], capabilities = [5055], id = 5056)';
  await expect(editor(page)).toHaveValue(shader.replace("spirv_instruction(id = 5056)", fixed));
  await expect(findings(page)).toHaveCount(0);
  await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).toHaveValue(shader);
});

test("the stage, the target and the defines count, and the link keeps them", async ({ page }) => {
  await open(page, "#if defined(GL_FRAGMENT_SHADER) && WIDE\nspirv_execution_mode(capabilities = [4464], 4459, WIDE);\n#endif");
  await expect(cards(page).locator(".applicability")).toHaveText("if defined(GL_FRAGMENT_SHADER) && WIDE");
  await page.getByLabel("Stage").selectOption("vert");
  await expect(findings(page)).toContainText("nothing was checked");
  await page.getByLabel("Stage").selectOption("frag");
  await page.getByLabel("Defines").pressSequentially("-DWIDE=64 OTHER");
  await expect(answer(page).locator(".lowered")).toHaveText("OpExecutionMode %main DenormPreserve 64");
  await expect(findings(page)).toHaveCount(0);
  await page.getByLabel("Target").selectOption("1.3");
  await page.reload();
  await expect(findings(page)).toContainText("SPIR-V 1.4 or the extension SPV_KHR_float_controls");
  await expect(page.getByLabel("Stage")).toHaveValue("frag");
});

test("a text in which nothing is read never looks checked", async ({ page }) => {
  await open(page, "[[vk::ext_instruction(5364)]] void enter();");
  await expect(findings(page)).toContainText(/error.*this looks like HLSL/);
  await editor(page).fill("void main() { spirv_asm { OpNop }; }");
  await expect(findings(page)).toContainText(/error.*this looks like Slang/);
  await editor(page).fill(`${HEAD}void main() {}`);
  await expect(findings(page)).toContainText("nothing was checked");
});

test("a misspelt qualifier and a missing semicolon each have a fix", async ({ page }) => {
  await open(page, "spirv_instuction(id = 127) float flip(float x)\nvoid main() {}");
  await findings(page).getByRole("button", { name: /spirv_instruction/ }).click();
  await expect(findings(page).getByRole("listitem")).toHaveCount(1);
  await findings(page).getByRole("button", { name: /Add/ }).click();
  await expect(editor(page)).toHaveValue("spirv_instruction(id = 127) float flip(float x);\nvoid main() {}");
  await expect(findings(page)).toHaveCount(0);
});

test("a declaration, its finding and its requirement name their pass and their condition", async ({ page }) => {
  const pass = (gain) => `//!HOOK MAIN\n#define GAIN ${gain}\n`;
  await open(page, `${pass(1)}${pass(2)}#ifdef FAST\nspirv_instruction(capabilities = [11], id = 133) float f(float x);\n#endif`);
  await expect(cards(page).locator(".applicability")).toHaveText("in pass 2, if defined(FAST)");
  await expect(requirements(page).locator(".applicability")).toHaveText("in pass 2, if defined(FAST)");
  await expect(findings(page).getByRole("listitem")).toHaveText([/if defined\(FAST\): OpFMul takes 2/]);
});

test("a shader is opened with its include, in any encoding, and its name gives the stage", async ({ page }) => {
  await open(page, "typed");
  await page.getByLabel("Open a shader").setInputFiles([
    file("numbers.h", "\ufeff#define PAYLOAD 5342\r\nspirv_decorate(9999) int a;\r\n", "utf16le"),
    file("sky.rmiss.glsl", `\ufeff${HEAD}#include "lib/numbers.h"\r\nspirv_storage_class(PAYLOAD) vec4 colour;`),
  ]);
  await expect(page.getByLabel("Stage")).toHaveValue("rmiss");
  await expect(answer(page)).toContainText("%colour = OpVariable %ptr_vec4 IncomingRayPayloadKHR");
  await expect(findings(page)).toContainText("in numbers.h, line 2: no decoration has the number 9999");
  await page.getByRole("button", { name: "Remove numbers.h" }).click();
  await expect(findings(page)).toContainText("this file is not supplied");
  await page.getByLabel("Add includes").setInputFiles(file("a.bin", "\0\0"));
  await expect(page.getByRole("alert")).toContainText("a.bin is not text");
  await page.goBack();
  await expect(editor(page)).toHaveValue("typed");
});

test("the Reference leads to the writer, whose declaration checks clean", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("#/reference?q=OpAtomicFAddEXT");
  await page.getByRole("link", { name: "Write its declaration" }).click();
  const template = page.getByRole("region", { name: "Declaration" });
  await expect(template.locator("pre .placeholder")).toHaveText(["RESULT_TYPE", "POINTEE_TYPE", "VALUE_TYPE"]);
  await expect(requirements(page)).toContainText("shaderBufferFloat32AtomicAdd");
  await template.getByRole("button", { name: "Copy" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/\[6033\], id = 6035\).*spirv_by_reference/s);
  await template.getByRole("link", { name: "Open in Check" }).click();
  await expect(answer(page).locator(".lowered")).toContainText("OpAtomicFAddEXT");
  await expect(findings(page)).toHaveCount(0);
});

test("the writer offers other matches, and says what cannot be declared", async ({ page }) => {
  await page.goto("#/write?q=SPV_KHR_ray_query");
  await page.getByRole("link", { name: "OpRayQueryProceedKHR" }).click();
  await expect(answer(page).locator("pre")).toContainText("spvRayQueryProceedKHR(spirv_by_reference");
  await page.getByRole("searchbox").fill("OpBranch");
  await expect(findings(page)).toContainText("glslang writes itself");
  await expect(answer(page).locator("pre")).toHaveCount(0);
});
