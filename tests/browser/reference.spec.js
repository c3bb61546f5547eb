import { answer, expect, findings, test } from "./site.js";

const look = (page, term) => page.goto(`#/reference?q=${encodeURIComponent(term)}`);
const open = (page) => answer(page).locator("details[open]");
const names = (page) => answer(page).locator("summary .name code");
const fact = (entry, title) => entry.locator(`dt:text-is("${title}") + dd`);
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

async function filter(page, facet, label) {
  const menu = page.getByRole("combobox", { name: facet });
  await menu.selectOption(await menu.locator("option", { hasText: label }).first().getAttribute("value"));
}

test.describe("search", () => {
  test("a capability is looked up, and leads on to its extension", async ({ page }) => {
    await page.goto("#/reference");
    await expect(page.getByRole("searchbox")).toBeFocused();
    await page.keyboard.type("rayquerykhr");
    await expect(open(page).locator("summary")).toHaveText("RayQueryKHR 4472 Capability Extension only Vulkan");
    await expect(fact(open(page), "Implies")).toHaveText("Shader Matrix");
    await expect(fact(open(page), "Enables Op")).toContainText("OpRayQueryProceedKHR");

    await fact(open(page), "Availability").getByRole("link", { name: "SPV_KHR_ray_query" }).click();
    await expect(fact(open(page), "Adds Capability")).toContainText("RayQueryKHR");
    await page.goBack();
    await expect(page.getByRole("searchbox")).toHaveValue("rayquerykhr");
  });

  test("a bare number shows each of its meanings", async ({ page }) => {
    await look(page, "4460");
    await expect(names(page)).toHaveText(["OpCooperativeMatrixLengthKHR", "DenormFlushToZero"]);
    await expect(fact(open(page).last(), "Availability")).toHaveText(
      "Core since 1.4, or earlier with SPV_KHR_float_controls",
    );
    await expect(fact(open(page).last(), "Parameters")).toHaveText("Target Width: LiteralInteger");
  });

  test("a Vulkan name finds what it unlocks", async ({ page }) => {
    await look(page, "shaderInt64");
    await expect(open(page).locator("summary")).toContainText("Int64 unlocked by VkPhysicalDeviceFeatures::shaderInt64");
    await expect(fact(open(page), "OpenCL")).toContainText("cles_khr_int64");
    await look(page, "Float16");
    await open(page).getByRole("link", { name: "VK_KHR_shader_float16_int8" }).click();
    await expect(names(page)).toHaveText(["Float16", "Int8"]);
  });

  test("an unknown number is reported as unknown, and a wrong table is mended", async ({ page }) => {
    await look(page, "Capability:60000");
    await expect(findings(page)).toContainText("unknown value");
    await look(page, "Decoration:Int64");
    await findings(page).getByRole("button", { name: "Search for Int64" }).click();
    await expect(page.getByRole("searchbox")).toHaveValue("Int64");
    await expect(names(page).first()).toHaveText("Int64");
  });

  test("a string gives its words, the words give it back, and markup stays text", async ({ page }) => {
    await look(page, '"<b>main"');
    await expect(answer(page).locator("output")).toHaveText(["<b>main", "0x6d3e623c, 0x006e6961"]);
    await page.getByRole("searchbox").fill("0x6e69616d, 0");
    await expect(answer(page).locator("output").first()).toHaveText("main");
  });
});

test.describe("browsing", () => {
  test("a table is listed from the index, and an entry opens", async ({ page }) => {
    await page.goto("#/reference");
    await answer(page).getByRole("link", { name: "Capability 303" }).click();
    await page.getByRole("button", { name: "Show all 303 matches" }).click();
    await expect(names(page)).toHaveCount(1 + 303);
    await answer(page).getByText("Geometry", { exact: true }).click();
    await expect(open(page)).toContainText("OpEmitVertex");

    await page.getByRole("searchbox").fill("Decoration:");
    await expect(names(page).nth(1)).toHaveText("RelaxedPrecision");
    await expect(open(page)).toHaveCount(0);
  });

  test("filters narrow the list, show in the term, and go back one by one", async ({ page }) => {
    await page.goto("#/reference");
    await filter(page, "Kind", /^StorageClass/);
    await expect(answer(page).getByRole("status")).toHaveText("29 matches");
    await filter(page, "Version", "New in 1.5");
    await expect(names(page)).toHaveText(["StorageClass", "PhysicalStorageBuffer"]);
    await expect(page.getByRole("searchbox")).toHaveValue("version=new-1.5 StorageClass:");
    await page.goBack();
    await expect(page.getByRole("combobox", { name: "Version" })).toHaveValue("0");
    await filter(page, "Vendor", "QCOM");
    await expect(names(page)).toHaveText(["StorageClass", "TileAttachmentQCOM"]);
  });

  test("typing goes on after a filter is chosen", async ({ page }) => {
    await page.goto("#/reference");
    await filter(page, "Environment", /^OpenCL/);
    await page.getByRole("searchbox").click();
    await page.keyboard.type("kernel");
    await expect(names(page).first()).toHaveText("Kernel");
    await expect(findings(page)).toHaveCount(0);
  });

  test("a link opens at the top, and Back returns to the entry that was open", async ({ page }) => {
    await look(page, "Op:");
    await answer(page).getByText("OpTypeMatrix", { exact: true }).click();
    const link = fact(open(page), "Capability").getByRole("link");
    await link.click();
    await expect(open(page).locator("summary")).toContainText("Matrix 0");
    await expect(page.getByRole("searchbox")).toBeInViewport();
    await expect(answer(page)).toBeFocused();
    await page.goBack();
    await expect(open(page).locator("summary")).toContainText("OpTypeMatrix");
    await expect(link).toBeInViewport();
    await expect(page.getByRole("searchbox")).not.toBeInViewport();
  });

  test("Enter makes a step in the history", async ({ page }) => {
    await page.goto("#/reference");
    await page.getByRole("searchbox").pressSequentially("OpLoad\n");
    await page.getByRole("searchbox").fill("OpStore");
    // `goBack` asks the browser for its history, and that hears of a new step a moment after the page.
    await expect(page).toHaveURL(/q=OpStore$/);
    await page.goBack();
    await expect(page.getByRole("searchbox")).toHaveValue("OpLoad");
  });

  test("Vulkan's extensions are listed beside LLVM's view of them, and copied", async ({ page, context }) => {
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await look(page, "Extension:");
    await filter(page, "Environment", /^Vulkan/);
    await page.getByRole("button", { name: "Show all 115 matches" }).click();
    const row = answer(page).locator("summary", { hasText: "SPV_KHR_untyped_pointers" });
    await expect(row.locator(".allowed, .llvm")).toHaveText(["Vulkan", "OpenCL"], { useInnerText: true });
    await page.getByRole("button", { name: "Copy as lines" }).click();
    await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
    const copied = (await clipboard(page)).split("\n");
    expect(copied).toHaveLength(115);
    expect(copied).not.toContain("SPV_KHR_linkonce_odr");
  });
});

test.describe("an entry", () => {
  test("an instruction has its words, a link of its own and one to the specification", async ({ page }) => {
    await look(page, "load");
    await expect(page.getByRole("list", { name: "Word layout" }).locator("b")).toHaveText([
      "Word count",
      "Opcode",
      "Result Type",
      "Result",
      "Pointer",
      "MemoryAccess",
    ]);
    await expect(fact(open(page), "Specification").getByRole("link")).toHaveAttribute(
      "href",
      "https://registry.khronos.org/SPIR-V/specs/unified1/SPIRV.html#OpLoad",
    );
    await fact(open(page), "Link").getByRole("link").click();
    await expect(page).toHaveURL(/#\/reference\?q=Op%3AOpLoad$/);
    await page.reload();
    await expect(open(page).locator("summary")).toContainText("OpLoad 61");
  });

  test("a capability's graph runs from what implies it to what it implies", async ({ page }) => {
    await look(page, "Capability:Tessellation");
    const graph = page.getByRole("figure", { name: "Implication graph" });
    const lefts = [];
    for (const name of ["TessellationPointSize", "Tessellation", "Shader", "Matrix"]) {
      lefts.push((await graph.getByRole("link", { name, exact: true }).boundingBox()).x);
    }
    expect(lefts).toEqual(lefts.toSorted((a, b) => a - b));
    expect((await graph.locator("path").getAttribute("d")).match(/M/g)).toHaveLength(3);
    await graph.getByRole("link", { name: "Matrix" }).hover();
    await expect(page.getByRole("tooltip")).toContainText("Core since 1.0");
    await graph.getByRole("link", { name: "Matrix" }).click();
    await expect(fact(open(page), "Enables Op")).toContainText("OpTypeMatrix");
  });
});

test.describe("what an entry does", () => {
  const text = (page) => open(page).first().locator(".explanation");
  const TEXTS = "**/engine-descriptions.pack.wasm";

  test("an instruction has its sentences, its GLSL, and an example that opens in Fold", async ({ page }) => {
    await look(page, "OpFMod");
    await expect(text(page)).toContainText("sign");
    await expect(fact(open(page), "GLSL")).toContainText("mod(");
    const example = fact(open(page), "Example").getByRole("link");
    const expression = await example.textContent();
    await example.click();
    await expect(page).toHaveURL(/#\/fold\?q=/);
    await expect(page.getByRole("textbox")).toHaveValue(expression);
    await expect(page.locator("output")).toBeVisible();
  });

  test("a name in the sentences has a card with sentences of its own, and leads to its entry", async ({ page }) => {
    await look(page, "OpFUnordGreaterThan");
    const link = text(page).getByRole("link", { name: "OpFOrdLessThanEqual" });
    await link.hover();
    await expect(page.getByRole("tooltip").locator(".explanation")).toContainText("NaN");
    await expect(fact(page.getByRole("tooltip"), "GLSL")).toContainText("lessThanEqual(");
    await link.click();
    await expect(open(page).locator("summary")).toContainText("OpFOrdLessThanEqual 188");
  });

  test("a capability says what needs it", async ({ page }) => {
    await look(page, "Capability:Int64");
    await expect(fact(open(page), "Needed for")).toContainText("declares a 64-bit integer type");
  });

  test("an entry that is opened in a list is explained too", async ({ page }) => {
    await look(page, "StorageClass:");
    await answer(page).locator("summary").getByText("Workgroup", { exact: true }).click();
    await expect(fact(open(page), "GLSL")).toContainText("shared");
  });

  test("a function of GLSL finds its instruction", async ({ page }) => {
    await look(page, "textureLod");
    await expect(open(page).first().locator("summary")).toContainText("OpImageSampleExplicitLod in GLSL: textureLod(");
    await expect(findings(page)).toHaveCount(0);
  });

  test("the first answer does not wait for the texts", async ({ page, context }) => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await context.route(TEXTS, (route) => released.then(() => route.continue()));
    await look(page, "OpFMod");
    await expect(fact(open(page), "Availability")).toHaveText("Core since 1.0");
    await page.getByRole("searchbox").fill("OpFRem");
    await expect(open(page).locator("summary")).toContainText("OpFRem");
    await expect(text(page)).toHaveCount(0);
    release();
    await expect(text(page)).toContainText("dividend");
  });
});

test.describe("the calculator", () => {
  const box = (page, name) => page.getByRole("checkbox", { name: new RegExp(`^${name} `) });

  test("ticks make a number, and keep the keyboard's place", async ({ page }) => {
    await look(page, "MemorySemantics:");
    await box(page, "WorkgroupMemory").check();
    await box(page, "AcquireRelease").press("Space");
    await expect(answer(page).locator("output")).toHaveText("AcquireRelease|WorkgroupMemory");
    await expect(page.getByRole("searchbox")).toHaveValue("MemorySemantics:0x108");
    await expect(box(page, "AcquireRelease")).toBeFocused();
    await expect(page).toHaveURL(/MemorySemantics%3A0x108$/);
  });

  test("ticks that come faster than the answers all count", async ({ page }) => {
    await look(page, "FunctionControl:0");
    await expect(box(page, "Inline")).toBeVisible();
    await page.getByRole("checkbox").evaluateAll((boxes) => boxes.slice(0, 4).forEach((box) => box.click()));
    await expect(answer(page).locator("output")).toHaveText("Inline|DontInline|Pure|Const");
  });

  test("a number ticks its boxes, and an unknown bit stays until it is cleared", async ({ page }) => {
    await look(page, "LoopControl:0x80000001");
    await expect(page.getByRole("checkbox", { checked: true })).toHaveCount(2);
    await expect(findings(page)).toContainText("0x80000000");
    await box(page, "Unroll").uncheck();
    await expect(page.getByRole("searchbox")).toHaveValue("LoopControl:0x80000000");
    await box(page, "unknown bit").click();
    await expect(answer(page).locator("output")).toHaveText("None");
    await expect(box(page, "unknown bit")).toBeFocused();
  });
});
