import { answer, expect, findings, test } from "./site.js";

async function type(page, text) {
  await page.getByRole("textbox").fill("");
  await page.getByRole("textbox").pressSequentially(text);
}

test.describe("Intrinsics", () => {
  test("the numbers of a spirv_instruction are shown as names", async ({ page }) => {
    await page.goto("#/intrinsics");
    await type(page, "spirv_instruction(capabilities = [5055], id = 5056) uvec2 now(uint scope);");
    await expect(answer(page).locator("a[data-term]").first()).toHaveText("OpReadClockKHR");
    await answer(page).getByRole("link", { name: "ShaderClockKHR" }).click();
    await expect(answer(page).locator("details[open]")).toContainText("SPV_KHR_shader_clock");
  });

  test("a wrong number is underlined, and the rest is still explained", async ({ page }) => {
    const shader = "spirv_instruction(id = 9) void a();\r\nspirv_instruction(id = 127) float b(float x);";
    await page.goto(`#/intrinsics?q=${encodeURIComponent(shader)}`);
    await expect(page.locator("[data-finding=error]")).toHaveText("9");
    await expect(findings(page).getByRole("listitem")).toHaveCount(1);
    await expect(answer(page).getByRole("link", { name: "OpFNegate" })).toBeVisible();
  });
});

const FINDINGS_IN_EXAMPLES = { "A typo": 1, "No such overload": 1, Mistakes: 3, "A mistake": 1 };

for (const tool of ["reference", "mangle", "builtins", "fold", "operations", "intrinsics"]) {
  test(`every ${tool} example has an answer, and only the findings that it is there to show`, async ({ page }) => {
    await page.goto(`#/${tool}`);
    const examples = page.getByRole("navigation", { name: "Examples" }).getByRole("link");
    await expect(examples.nth(3)).toBeVisible();
    for (const example of await examples.all()) {
      await example.click();
      await expect(example).toHaveAttribute("aria-current", "true");
      await expect(answer(page)).toHaveAttribute("aria-busy", "false");
      await expect(answer(page).locator("output, details, .qualifiers a, td a, .steps:visible li").first()).toBeVisible();
      const expected = FINDINGS_IN_EXAMPLES[await example.textContent()] ?? 0;
      await expect(findings(page).getByRole("listitem")).toHaveCount(expected);
    }
  });
}
