import { answer, expect, expectAccessible, expectFocusKept, tab, test } from "./site.js";

/** A route, and text that shows when it has settled. */
const VIEWS = [
  ["#/", "Is it valid?"],
  ["#/?q=4460", "Look it up"],
  ["#/?q=Capability%20Int64%20needs%20shaderInt64%20for%20_Z3absi", "abs(int)"],
  ["#/?q=error%3A%20OpTypeInt%20needs%20PhysicalStorageBufferAddresses%20here", "bufferDeviceAddress"],
  ["#/share?q=1.AAAA", "cut short"],
  ["#/inspect?view=interface&spec=2%3Dx&example=particles.comp.spv", "floorHeight"],
  ["#/inspect", "Choose a file"],
  ["#/inspect?example=shadow.frag.spv", "OpFunction"],
  ["#/inspect?at=60&example=shadow.frag.spv", "Words"],
  ["#/inspect?view=requirements&example=shadow.frag.spv", "Runs on"],
  ["#/inspect?view=problems&example=broken.frag.spv", "VUID-StandaloneSpirv"],
  ["#/compare", "Only renumbered"],
  ["#/compare?old=material-1.frag.spv&new=material-2.frag.spv", "OpMemberDecorate"],
  ["#/compare?old=blur.comp.spv&new=blur-optimized.comp.spv&view=code&layout=unified", "imageSize"],
  ["#/project", "Choose a folder"],
  ["#/inspect?view=graph&example=blur.comp.spv", "Fold all"],
  ["#/inspect?view=source&example=skinning.vert.spv", "Blends four"],
  ["#/inspect?view=bytes&at=3&example=shadow.frag.spv", "03 02 23 07"],
  ["#/inspect?view=bytes&bytes=size&example=shadow.frag.spv", "By opcode"],
  ["#/assemble?q=OpCapability%20Shadre%0AOpName%20%25a%20%22b%22", "did you mean"],
  ["#/reference", "Enumerations"],
  ["#/reference?q=4460", "Target Width"],
  ["#/reference?q=Capability:Geometry", "ShaderStereoViewNV"],
  ["#/reference?q=ImageOperands:0x80000022", "unknown bit"],
  ["#/reference?q=Extension:%20env=opencl", "Copy as lines"],
  ["#/reference?q=%22GLSL.std.450%22", "0x4c534c47"],
  ["#/export?q=c:Dim", "SpvDimCube"],
  ["#/mangle?q=dot(flaot4,global%20int*,image2d_t)", "parameter 3"],
  ["#/mangle?q=_Z4blur11ocl_samplerDv4_fS_", "read this symbol differently"],
  ["#/mangle?q=_Z35__spirv_ConvertFToU_Ruchar4_sat_rteDv4_f", "OpConvertFToU"],
  ["#/mangle?q=_Z3dotDv4_fDv3_f%20_Z3absi%20_Z3abs", "Demangled text"],
  ["#/mangle?q=_Z6vload4mPKU3A", "cannot be read"],
  ["#/builtins?q=vload%20half", "vloada_half16"],
  ["#/types", "ocl_image2darray"],
  ["#/fold?q=dvec2(1/0,0.1lf)", "0x3fb999999999999a"],
  ["#/fold?q=mat3(ir::rcp(0.0)%2B0.1*0.1)", "In today's Mesa"],
  ["#/fold?q=x*(true?1u-2u:3u)%2Bsqrt(1<2)", "skipped"],
  ["#/operations?q=pack", "ir_unop_pack_snorm_2x16"],
  ["#/export-c", "ir_last_opcode"],
  ["#/intrinsics", "OpReadClockKHR"],
  ["#/intrinsics?stage=rgen&q=spirv_decorate(11,4440)%20in%20int%20v;", "not declared"],
  ["#/write?q=atomic%20add", "Other matches"],
];

const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

for (const [colorScheme, width] of [["light", 1440], ["dark", 1440], ["light", 390], ["dark", 1024]]) {
  test(`every view fits and is accessible in the ${colorScheme} theme at ${width} px`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 844 });
    for (const [route, text, key] of [...VIEWS, ["#/types", "Collapse or expand", "?"], ["#/fold", "A validation error", "Control+k"]]) {
      await page.goto(route);
      if (key) for (const each of ["Escape", key]) await page.keyboard.press(each);
      await expect(page.getByText(text).first()).toBeVisible();
      await expectAccessible(page, route);
    }
  });
}

test("each job of the start page is one click from its answer", async ({ page }) => {
  const jobs = {
    "Is it valid?": "cannot be interpolated",
    "Will it run on this device?": "Roadmap 2024",
    "What does it do?": "bool isBlocked(",
    "What changed?": "exposure",
    "What does this error mean?": "In this message",
    "What does this symbol mean?": "remquo(float4",
  };
  await page.goto("");
  for (const [job, text] of Object.entries(jobs)) {
    await page.getByRole("link", { name: job }).click();
    await expect(page.getByText(text).or(page.getByRole("list", { name: text })).first()).toBeInViewport();
    await page.goBack();
  }
  const others = page.getByRole("navigation", { name: "More jobs" }).getByRole("link");
  await expect(others).toHaveCount(8);
  for (const link of await others.all()) {
    await link.click();
    await expect(page.getByRole("navigation", { name: "Tools" }).locator("[aria-current]")).toBeVisible();
    await expect(page.locator("main h1")).toBeVisible();
    await expect(page.getByRole("alert")).toHaveCount(0);
    await page.goBack();
  }
});

test("the focus never falls to the body", async ({ page }) => {
  const press = async (role, name) => {
    await page.locator("main").getByRole(role, { name }).first().press("Enter");
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    await expectFocusKept(page);
  };
  await page.goto("#/reference?q=Op:");
  await press("button", "Show all");
  await press("link", "Export");
  await press("link", "Look up");
  await page.goto("#/mangle");
  await page.getByRole("link", { name: "A linker log" }).click();
  await press("link", /^_Z/);
  await page.goto("#/inspect");
  await press("link", "Open a header of three shaders");
  await press("button", "Open all in tabs");
  await press("button", "Code");
  await press("button", "Close");
});

test("the theme follows the system until it is changed, and the choice is kept", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto("");
  const dark = await background(page);
  await page.getByRole("button", { name: "Switch to the light theme" }).click();
  await expect.poll(() => background(page)).not.toBe(dark);
  expect(await page.evaluate(() => ({ ...localStorage }))).toEqual({ "spvlens.v1.theme": "light" });
  await page.reload();
  await page.getByRole("button", { name: "Switch to the dark theme" }).click();
  await expect.poll(() => background(page)).toBe(dark);
});

test("the page works when storage is blocked", async ({ page }) => {
  await page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("blocked", "SecurityError");
        },
      });
    }
  });
  await page.goto("#/fold?q=1%2B2");
  await page.getByRole("button", { name: "Switch to the dark theme" }).click();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(answer(page).locator("output")).toHaveText("3");
});

test("typed text survives another tool, an example and a reload", async ({ page }) => {
  const text = "7 % 4 + (6 & 3) // 100% #1 é";
  await page.goto("#/fold");
  await page.getByRole("textbox").clear();
  await page.getByRole("textbox").pressSequentially(text);
  await tab(page, "Mangle").click();
  await expect(page).toHaveURL(/#\/mangle\?q=/);
  await page.goBack();
  await expect(page.getByRole("textbox")).toHaveValue(text);
  await page.goForward();
  await expect(page).toHaveTitle("Mangle · spvlens");
  await tab(page, "Fold").click();
  await expect(page.getByRole("textbox")).toHaveValue(text);
  await page.getByRole("link", { name: "A matrix" }).click();
  await expect(page.getByRole("textbox")).not.toHaveValue(text);
  await page.goBack();
  await page.reload();
  await expect(page.getByRole("textbox")).toHaveValue(text);
  await expect(answer(page).locator("output")).toHaveText("5");
});

test("the address catches up once typing pauses", async ({ page }) => {
  await page.goto("#/fold?q=");
  await page.getByRole("textbox").pressSequentially("123456");
  await expect(page).toHaveURL(/#\/fold\?q=123456$/);
});

test("a text too long for the address survives an example and a reload", async ({ page }) => {
  const text = `/* ${"long ".repeat(60_000)}*/ 6 * 7`;
  await page.goto("#/fold");
  await page.getByRole("textbox").fill(text);
  await expect(page).toHaveURL(/#\/fold$/);
  await page.getByRole("link", { name: "A matrix" }).click();
  await expect(answer(page).locator("output")).toContainText("mat2");
  await page.goBack();
  await expect(answer(page).locator("output")).toHaveText("42");
  await page.reload();
  await expect(answer(page).locator("output")).toHaveText("42");
});

test("an engine that cannot be loaded is reported, and can be tried again", async ({ page, context, errors }) => {
  await context.route("**/engine_bg.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto("#/fold?q=1%2B2");
  await expect(page.getByRole("alert")).toContainText("the engine could not be loaded");
  await expect(page.getByRole("textbox")).toHaveValue("1+2");
  await context.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(answer(page).locator("output")).toHaveText("3");
  errors.length = 0;
});

test("a link to nothing says so", async ({ page }) => {
  await page.goto("#/compile");
  await expect(page.getByRole("heading")).toHaveText("No such page");
  await page.goto("#/inspect?example=..%2Findex.html");
  await expect(page.getByRole("alert")).toContainText("there is no example of that name");
});
