// Validation in the page.
import { answer, choose, elsewhere, example, expect, fixture, listing, moduleOf, open, selected, share, showView, test } from "./site.js";

const BROKEN = "#/inspect?example=broken.frag.spv";
const verdict = (page) => page.locator(".module-header .validity");
const problems = (page) => page.getByRole("list", { name: "Problems" }).getByRole("listitem");
const problem = (page, text) => problems(page).filter({ hasText: text });
const menu = (page) => page.getByLabel("Environment");

test("each example is validated unasked, for what it is evidently for", async ({ page }) => {
  const verdicts = { "blur.comp": "Vulkan 1.2", "shadow.frag": "Vulkan 1.2", "particles.comp": "Vulkan 1.2", "skinning.vert": "Vulkan 1.0", "histogram.cl": "OpenCL 2.2 with SPIR-V 1.4" };
  for (const [name, environment] of Object.entries(verdicts)) {
    await page.goto(`#/inspect?example=${name}.spv`);
    await expect(verdict(page)).toHaveText(new RegExp(`^valid for ${environment}[^:]*$`));
  }
});

test("a problem has its operand, its source line and its rule, and leads to its row", async ({ page }) => {
  await page.goto(BROKEN);
  await page.getByRole("button", { name: "invalid for Vulkan 1.2: 4 errors" }).click();
  await expect(problems(page)).toHaveCount(4);
  await expect(problem(page, "Flat").getByRole("link")).toHaveAttribute("href", /^https:.*#VUID-StandaloneSpirv-Flat-04744$/);
  const product = problem(page, "%28 = OpFMul");
  await expect(product.locator("mark")).toHaveText("%int_1");
  await product.getByRole("button", { name: "%28 = OpFMul" }).click();
  await expect(selected(page).locator("mark")).toHaveText("%int_1");
  await product.getByRole("button", { name: "%int_1 = OpConstant" }).click();
  await expect(selected(page)).toContainText("OpConstant %int 1");
  await product.getByRole("button", { name: "broken.frag:14" }).click();
  await expect(page.getByRole("region", { name: "Source lines" }).locator("[aria-current]")).toContainText("vec3 lit");
});

test("keys step through the marked rows, and the selection explains each", async ({ page }) => {
  await page.goto(BROKEN);
  await expect(verdict(page)).toContainText("4 errors");
  const selection = page.getByRole("complementary", { name: "Selection" });
  for (const [key, row] of [["F8", "%material = OpVariable"], ["n", "%28 = OpFMul"], ["p", "%material = OpVariable"], ["Shift+F8", ""], ["F8", "%material = OpVariable"], ["F8", "%28 = OpFMul"]]) {
    await page.keyboard.press(key);
    await expect(selected(page)).toContainText(row);
    await expect(selected(page).locator(".gutter")).toHaveAttribute("data-fault", "error");
    await expect(problems(page)).toHaveCount(1);
  }
  await expect(selection.locator(".operand-type")).toHaveText(["vec3<float32>", "vec3<float32>", "int32"]);
  await page.getByRole("searchbox", { name: "Find in the module" }).pressSequentially("np");
  await expect(page.getByRole("searchbox", { name: "Find in the module" })).toHaveValue("np");
});

test("the graph marks the block of a use and that of its definition", async ({ page }) => {
  await open(page, fixture("validation/dominance.spv"), "Problems");
  await page.getByRole("button", { name: "Show in the graph" }).click();
  await expect(page.locator(".node[data-fault=error]")).toContainText(/OpStore %\w+ %doubled/);
  await expect(page.locator(".node.related")).toContainText("%doubled = OpFAdd");
  await expect(page.getByRole("region", { name: "Graph" }).getByRole("alert")).toContainText("%doubled");
});

test("the chosen environment lasts over a reload and in a link, and is one module's alone", async ({ page }) => {
  await page.goto(`${BROKEN}&view=problems`);
  await menu(page).selectOption("SPIR-V 1.6");
  await expect(problems(page)).toHaveCount(3);
  await page.reload();
  await expect(menu(page)).toHaveValue("spv1.6");
  await expect(verdict(page)).toHaveText("invalid for SPIR-V 1.6: 3 errors");

  await choose(page, "scalar.spvasm", fixture("validation/scalar-layout.spvasm"));
  await expect(verdict(page)).toHaveText("valid for Vulkan 1.2 with scalarBlockLayout");
  await menu(page).selectOption("Vulkan 1.3");
  await expect(problems(page)).toContainText("the feature scalarBlockLayout would allow this");
  const other = await elsewhere(page, (await share(page)).link);
  await expect(verdict(other)).toHaveText("invalid for Vulkan 1.3: 1 error");
  await other.goto(`${BROKEN}&env=vulkan9`);
  await expect(verdict(other)).toHaveText("invalid for Vulkan 1.2: 4 errors");
});

test("the editor underlines as one types, and passes its environment on", async ({ page }) => {
  await page.goto("#/assemble");
  await expect(answer(page)).toContainText("valid for Vulkan 1.1");
  const editor = page.getByRole("textbox");
  await editor.fill((await editor.inputValue()).replace("%old %two", "%old %zero"));
  await expect(page.locator("[data-finding=error]")).toHaveText("%zero");
  await problems(page).getByRole("button", { name: "%zero = OpConstant" }).click();
  expect(await editor.evaluate((it) => it.value.slice(0, it.selectionStart).split("\n").length)).toBe(19);
  await menu(page).selectOption("Vulkan 1.3");
  await expect(answer(page)).toContainText("invalid for Vulkan 1.3: 1 error");
  await page.getByRole("button", { name: "Inspect or save it" }).click();
  await expect(verdict(page)).toHaveText("invalid for Vulkan 1.3: 1 error");
  await page.goto("#/assemble?q=");
  await page.getByRole("link", { name: "Broken rules" }).click();
  await expect(problems(page)).toHaveCount(3);
});

test("no profile runs an invalid module or a project that has one", async ({ page }) => {
  await page.goto(`${BROKEN}&view=requirements`);
  await expect(page.locator(".fit .verdict")).toHaveText(Array(9).fill("no"));
  await page.getByRole("button", { name: "Show the problems" }).click();
  await expect(problems(page)).toHaveCount(4);

  await page.goto("#/project");
  const files = { "a.spv": fixture("reference.spv"), "b.spv": example("broken.frag.spv"), "c.spv": fixture("reports/bin-unknown-capability.spv") };
  await page.getByLabel("Choose files").setInputFiles(Object.entries(files).map(([name, buffer]) => ({ name, buffer, mimeType: "" })));
  await expect(page.locator("td[data-valid]")).toHaveText(["valid", "invalid: 4 errors", "cannot tell"]);
  await expect(page.getByRole("row", { name: "b.spv" }).locator("[data-runs]")).toHaveText(Array(9).fill("no"));
  await page.getByRole("button", { name: "invalid: 4 errors" }).click();
  await expect(problems(page)).toHaveCount(4);
});

test("what is newer than the tables is neither valid nor invalid", async ({ page }) => {
  await open(page, fixture("reports/bin-unknown-capability.spv"), "Problems");
  await expect(verdict(page)).toContainText("cannot tell");
  await expect(page.getByText("not everything could be checked")).toContainText("64999");
});

test("the rows do not wait for the validator, whose failure to load is no verdict", async ({ page, context }) => {
  await context.route("**/engine-validation.pack.wasm", (route) => route.abort());
  await open(page, fixture("reference.spv"));
  await expect(verdict(page)).toHaveText("could not be validated");
  await context.unrouteAll();
  await showView(page, "Problems");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(verdict(page)).toHaveText("valid for Vulkan 1.0");
});

test("a large module is validated in a worker that then ends, and its errors are counted", async ({ page }) => {
  // Shader, Linkage, a memory model, a float, and then matrices of that float.
  const matrices = Array.from({ length: 50_000 }, (_, index) => [0x00040018, index + 2, 1, 4]).flat();
  const workers = [];
  page.on("worker", (worker) => workers.push(worker));
  await open(page, moduleOf([0x00020011, 1, 0x00020011, 5, 0x0003000e, 0, 1, 0x00030016, 1, 32, ...matrices], 50_002), "Problems");
  await expect(verdict(page)).toHaveText("invalid for SPIR-V 1.0: 50,000 errors");
  await expect(page.getByText("Only the first 1,000 are listed")).toBeVisible();
  await expect.poll(() => workers.length - page.workers().length).toBe(1);
  await menu(page).selectOption("SPIR-V 1.3");
  await expect(verdict(page)).toHaveText("invalid for SPIR-V 1.3: 50,000 errors");
  await expect(listing(page).locator(".gutter[data-fault=error]").first()).toBeAttached();
});
