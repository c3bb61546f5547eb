import { answer, expect, findings, test } from "./site.js";

const FINDINGS_IN_EXAMPLES = { "A typo": 1, "No such overload": 1, "A SYCL atomic": 1, "Syntax errors": 4, Mistakes: 4, "glslang's traps": 4, "A mistake": 1 };

for (const tool of ["reference", "mangle", "builtins", "fold", "operations", "intrinsics", "write", "assemble"]) {
  test(`every ${tool} example has an answer, and only the findings that it is there to show`, async ({ page }) => {
    await page.goto(`#/${tool}`);
    const examples = page.getByRole("navigation", { name: "Examples" }).getByRole("link");
    await expect(examples.nth(3)).toBeVisible();
    for (const example of await examples.all()) {
      await example.click();
      await expect(example).toHaveAttribute("aria-current", "true");
      await expect(answer(page)).toHaveAttribute("aria-busy", "false");
      await expect(answer(page).locator("output, details, .lowered a, .template pre, .draft, td a, .steps:visible li").first()).toBeVisible();
      const expected = FINDINGS_IN_EXAMPLES[await example.textContent()] ?? 0;
      await expect(findings(page).getByRole("listitem")).toHaveCount(expected);
    }
  });
}
