// The Interface view: bindings, layouts, constants and two stages together.
import { expect, fixture, open, selected, test } from "./site.js";

const part = (page, name) => page.getByRole("region", { name, exact: true });
const block = (page, name) => part(page, "Layouts").locator("details", { has: page.locator("summary", { hasText: name }) });
const EXAMPLE = "#/inspect?example=particles.comp.spv&view=interface";

test("a layout is drawn byte by byte, and leads to its instructions", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, fixture("reports/layout-struct-array.spv"), "Interface");
  await expect(part(page, "Descriptors").getByRole("row").last()).toContainText(/1\s*3\s*m\s*Mixer\s*STORAGE_BUFFER/);
  const map = page.getByRole("figure", { name: "Byte map" });
  const [gain, lag, direction] = await Promise.all(
    ["taps[2][1].gain", "taps[2][1].lag", "dir"].map((name) => map.getByText(name, { exact: true }).locator("..").boundingBox()),
  );
  expect([lag.y, gain.x]).toEqual([gain.y, direction.x]);
  expect(direction.width / gain.width).toBeCloseTo(3, 1);
  await expect(map.getByTitle("padding, bytes 104 to 111")).toHaveText("8");
  await expect(block(page, "Mixer").locator(".rule").first()).toContainText(/std140\s*exactly/);

  await map.getByText("basis[1]").click();
  await expect(selected(page)).toContainText("OpMemberDecorate %Mixer 3 Offset 112");
  await page.getByRole("button", { name: "Show Rust" }).click();
  await expect(block(page, "Mixer").locator("pre")).toContainText("pub taps: [[Tap; 2]; 3],");
  await part(page, "Layouts").getByRole("button", { name: "Copy as C" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("static_assert(sizeof(Mixer) == 192");
});

test("what depends on a constant follows it as it is typed, and after a reload", async ({ page }) => {
  await page.goto(EXAMPLE);
  const constants = part(page, "Specialization constants");
  await expect(block(page, "World").locator("summary")).toContainText("128 bytes");
  await constants.getByLabel("ATTRACTORS").pressSequentially("10");
  await constants.getByRole("row", { name: /^0/ }).getByRole("textbox").fill("64");
  for (const isReloaded of [false, true]) {
    if (isReloaded) await page.reload();
    await expect(constants.getByLabel("ATTRACTORS")).toHaveValue("10");
    await expect(constants.getByRole("row", { name: "WEIGHTS" }).locator(".number")).toHaveText("11");
    await expect(part(page, "Descriptors")).toContainText("sampler3D[11]");
    await expect(block(page, "World").locator("summary")).toContainText("384 bytes");
    await expect(block(page, "World").getByText("attractors[2 to 9]")).toBeVisible();
    await expect(part(page, "Entry points")).toContainText("64 × 1 × 1");
  }
  await page.getByRole("button", { name: "Back to the defaults" }).click();
  await expect(part(page, "Descriptors")).toContainText("sampler3D[3]");
});

test("a value that does not fit is refused and stays typed, and an undefined result is marked", async ({ page }) => {
  const text = `OpDecorate %n SpecId 0  %uint = OpTypeInt 32 0  %six = OpConstant %uint 6
    %n = OpSpecConstant %uint 2  %share = OpSpecConstantOp %uint UDiv %six %n`;
  await open(page, text, "Interface");
  const [box, share] = [page.getByRole("textbox", { name: "n" }), page.getByRole("row", { name: "share" })];
  await box.fill("-1");
  await expect(part(page, "Specialization constants")).toContainText("Refused: -1 is not a whole number from 0 to 4294967295");
  await expect(box).toHaveValue("-1");
  await expect(box).toBeFocused();
  await expect(share.locator(".number")).toHaveText("3");
  await box.fill("0");
  await expect(share).toContainText("Undefined: SPIR-V does not define integer division by zero");
});

test("two stages are held against each other", async ({ page }) => {
  await open(page, fixture("interface/scene.frag.spv"), "Interface");
  const stages = part(page, "Stages together");
  await stages.getByLabel("Add another stage").setInputFiles({ name: "scene.vert.spv", mimeType: "application/octet-stream", buffer: fixture("interface/scene.vert.spv") });
  await expect(stages).toContainText("Vertex main → Fragment main");
  await expect(stages.getByRole("row", { name: "inShadow" })).toContainText(/error.*location 7.*no output there/);
  await expect(stages.getByRole("row", { name: "binding 1" })).toContainText(/COMBINED_IMAGE_SAMPLER.*STORAGE_IMAGE/);
  await stages.getByRole("button", { name: "inMaterial" }).click();
  await expect(selected(page)).toContainText("%inMaterial = OpVariable");
});

test("300 entry points that each use 300 buffers take few elements, and the rest is there on demand", async ({ page }) => {
  await open(page, fixture("interface/300-entry-points.spv"), "Interface");
  const cards = part(page, "Entry points").locator(".entry-point");
  await expect(part(page, "Layouts").getByRole("figure")).toHaveCount(3);
  expect(await page.locator("*").count()).toBeLessThan(5000);

  const uses = cards.first().locator(".fact", { hasText: "Uses" });
  await expect(uses.locator(".name")).toHaveCount(12);
  for (const count of [62, 112, 162, 212, 262, 300]) {
    await uses.getByRole("button", { name: /^Show \d+/ }).click();
    await expect(uses.locator(".name")).toHaveCount(count);
  }
  await part(page, "Entry points").getByRole("button", { name: "Show 50 of 288 more" }).last().click();
  await expect(cards).toHaveCount(62);
});

test("a kernel shows its arguments, and a malformed type its cause", async ({ page }) => {
  await open(page, fixture("interface/kernel.spvasm"), "Interface");
  await expect(page.getByRole("row", { name: "items" })).toContainText(/global Item\*.*read-only, restrict/);
  await expect(part(page, "Imports")).toContainText("clamp(float3, float, float)");
  await open(page, 'OpName %1 "<img src=x>"  %1 = OpTypeStruct %1', "Interface");
  await expect(part(page, "Interface").getByRole("list", { name: "Findings" })).toContainText("<img src=x> contains itself");
});
