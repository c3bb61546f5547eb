// Limits, pipelines and a layer's messages.
import { choose, dropPaths, elsewhere, expect, fileTab, fileTabs, fixture, heading, onDisk, open, selected, share, showView, test } from "./site.js";

const region = (page, name) => page.getByRole("region", { name, exact: true });

const SCENE = ["scene.frag.spv", "scene.vert.spv", "scene.geom.spv"];

async function openScene(page) {
  await page.goto("#/inspect");
  await dropPaths(page, ...SCENE.map((name) => onDisk(name, fixture(`device/scene/${name}`))));
  await expect(fileTabs(page)).toHaveCount(3);
  await fileTab(page, "scene.frag.spv").click();
}

test("a limit is a bar that leads to its instruction, and follows the profile and the constants", async ({ page }) => {
  await open(page, fixture("device/greedy/a.comp.spv"), "Requirements");
  const shared = region(page, "Limits").locator(".limit", { hasText: "maxComputeSharedMemorySize" });
  const android = region(page, "Will it run there?").locator(".fit", { hasText: "Android profile 2022" });
  await expect(shared).toContainText("65,536, past 16,384");
  await expect(android).toHaveAttribute("data-answer", "no");
  await shared.locator("summary").click();
  await shared.getByRole("button", { name: "%partial" }).click();
  await expect(selected(page)).toContainText("%partial = OpVariable");

  await choose(page, "lavapipe.json", fixture("device/lavapipe.json"));
  await expect(shared).toContainText("65,536, past 32,768");
  await showView(page, "Interface");
  await region(page, "Specialization constants").getByRole("row", { name: "WORDS" }).getByRole("textbox").fill("8192");
  await showView(page, "Requirements");
  await expect(shared).toContainText("32,768 of 32,768");
  await expect(region(page, "Will it run there?").locator(".fit").first()).toHaveAttribute("data-answer", "yes");

  await page.getByRole("combobox", { name: "Whose limits" }).selectOption({ label: "Android profile 2022" });
  await expect(shared).toContainText("32,768, past 16,384");
  await page.reload();
  await choose(page, "a.spv", fixture("device/greedy/a.comp.spv"));
  await expect(shared).toContainText("32,768, past 16,384");
});

test("what rests on the host's state stands with the verdict", async ({ page }) => {
  await open(page, fixture("device/scene/scene.geom.spv"), "Requirements");
  await expect(region(page, "Conditions")).toContainText("multiviewGeometryShader");
  await expect(region(page, "Conditions").getByRole("link").first()).toHaveAttribute("href", /#VUID-/);
});

test("any set of stages is laid out as one pipeline, which a link holds", async ({ page }) => {
  await openScene(page);
  await showView(page, "Interface");
  await expect(region(page, "Stages together")).toContainText("→ Fragment main");
  for (const name of SCENE.slice(1)) await region(page, "Stages together").getByRole("checkbox", { name }).check();
  const check = async (page) => {
    await expect(region(page, "Stages together")).toContainText(/Vertex main → Geometry main.*Geometry main → Fragment main/);
    await expect(region(page, "Pipeline").getByRole("row", { name: "camera" })).toContainText("VERTEX | FRAGMENT");
    await expect(region(page, "Pipeline")).toContainText("geometryShader");
  };
  await check(page);
  for (const [language, code] of [["C", "vkCreatePipelineLayout"], ["Rust", "create_pipeline_layout"], ["JSON", '"pool_sizes"']]) {
    await region(page, "Pipeline").getByText(`As ${language}`, { exact: true }).click();
    await expect(region(page, "Pipeline").locator("pre", { hasText: code }).first()).toBeVisible();
  }
  const { link, files } = await share(page);
  expect(files.toSorted()).toEqual(SCENE.toSorted());
  await check(await elsewhere(page, link));

  await page.keyboard.press("Escape");
  await region(page, "Pipeline").getByRole("button", { name: "corner" }).click();
  await expect(heading(page)).toHaveText("scene.vert.spv");
  await expect(selected(page)).toContainText("%corner = OpVariable");
  await page.goBack();
  await check(page);
});

test("descriptor heaps are shown", async ({ page }) => {
  await open(page, fixture("device/descriptor-heap/a.comp.spv"), "Interface");
  await expect(region(page, "Descriptor heaps")).toContainText(/ResourceHeapEXT.*texture2D/);
});

test("a message finds its variable in a module that is not the shown one", async ({ page }) => {
  await openScene(page);
  await fileTab(page, "scene.vert.spv").click();
  await page.keyboard.press("ControlOrMeta+k");
  const box = page.getByRole("textbox", { name: "Paste anything" });
  await box.fill("VUID-VkGraphicsPipelineCreateInfo-layout-07988: (VK_SHADER_STAGE_FRAGMENT_BIT) lacks [Set 0, Binding 3]");
  const clues = page.getByRole("list", { name: "In this message" });
  await expect(clues).toContainText("{3, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL}");
  await expect(clues.getByRole("link", { name: "In the specification" })).toHaveAttribute("href", /pipelines\.html#VUID-.*07988$/);
  await box.press("Enter");
  await expect(heading(page)).toHaveText("scene.frag.spv");
  await expect(selected(page)).toContainText("%albedo = OpVariable");
});

test("the Reference explains a VUID", async ({ page }) => {
  await page.goto("#/reference?q=VUID-StandaloneSpirv-Flat-04744");
  await expect(page.locator("main")).toContainText("cannot be interpolated");
  await expect(page.getByRole("link", { name: "In the specification" })).toHaveAttribute("href", /spirvenv\.html#VUID-StandaloneSpirv-Flat-04744$/);
});

test("a project leads with how many files fail, and why", async ({ page }) => {
  await page.goto("#/project");
  const names = ["greedy/a.comp.spv", "workgroup-size/b.comp.spv", "scene/scene.vert.spv"];
  await page.locator("input[type=file]").first().setInputFiles(names.map((name) => onDisk(name, fixture(`device/${name}`))));
  await region(page, "Failures").getByRole("combobox").selectOption("VP_ANDROID_vulkan_profile_2022");
  await expect(region(page, "Failures").getByRole("heading")).toHaveText("2 of 3 shaders fail on Android profile 2022");
  const commonest = region(page, "Failures").getByRole("listitem").first();
  await expect(commonest).toContainText(/2 modules.*maxComputeWorkGroupInvocations/);
  await commonest.getByRole("button", { name: "b.comp.spv" }).click();
  await expect(region(page, "Limits")).toContainText("1,024");
});
