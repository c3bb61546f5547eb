import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { choose, expect, fixture, open, selected, test } from "./site.js";

const pane = (page) => page.getByRole("region", { name: "Requirements" });
const verdict = (page, label) => page.locator(".fit", { hasText: label });
const path = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

async function drop(page, ...names) {
  const files = names.map((name) => [name.split("/").at(-1), Array.from(fixture(name))]);
  const dataTransfer = await page.evaluateHandle((all) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of all) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, files);
  await page.locator("main").dispatchEvent("drop", { dataTransfer });
}

test("a dropped file leads to its feature, its source line and a device's verdict", async ({ page }) => {
  await page.goto("#/inspect");
  await expect(page.getByText("Choose a file")).toBeVisible();
  await drop(page, "reports/cap-int64-blame.spv");
  await page.getByRole("button", { name: "needs Vulkan 1.0, shaderInt64" }).click();
  await pane(page).getByRole("button", { name: "for Int64" }).click();
  const chain = pane(page).locator("[data-name=Int64]");
  await expect(chain).toContainText("VkPhysicalDeviceFeatures::shaderInt64");
  await chain.getByRole("button", { name: "OpTypeInt 64 0" }).click();
  await expect(selected(page)).toContainText("OpTypeInt 64 0");

  await chain.getByRole("button", { name: "input.comp:8" }).last().click();
  await expect(page.getByRole("region", { name: "Source lines" }).locator("[aria-current]")).toContainText("UL");
  await expect(selected(page)).toContainText("OpIMul");
  await page.goBack();

  await expect(verdict(page, "Roadmap 2024")).toContainText("Lacks shaderInt64, for Int64");
  await drop(page, "profiles/phone.json");
  await expect(verdict(page, "A phone")).toContainText(/^no.*only the profile's alternative wide.*input\.comp:8.*VP_TEST_elder, which was not supplied/);
  await drop(page, "profiles/elder.json");
  await expect(verdict(page, "A phone")).toHaveText("yes A phone · Vulkan 1.1");
  await page.getByRole("button", { name: "Remove phone.json" }).click();
  await expect(verdict(page, "An elder")).toContainText("yes");
});

test("the plan follows the version, and is copied as C", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, fixture("reports/cap-int64-image.spv"), "Requirements");
  await expect(pane(page).locator(".plan li")).toHaveCount(4);
  await page.getByLabel("Version of Vulkan").selectOption("Vulkan 1.3");
  await expect(pane(page).locator(".plan li a")).toHaveText(["shaderImageInt64Atomics", "shaderInt64", "VK_EXT_shader_image_atomic_int64"]);
  await page.getByRole("button", { name: "Copy as C" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("features.shaderInt64 = VK_TRUE;");
});

test("what is missing or unused says so, a bad profile too, and a kernel gets OpenCL's terms", async ({ page }) => {
  await open(page, fixture("needs/descriptors.vert.spv"), "Requirements");
  await expect(pane(page).locator("[data-verdict=missing] summary")).toHaveText("UniformBufferArrayDynamicIndexingmissing");
  await pane(page).locator("input[type=file]").setInputFiles({ name: "cut.json", mimeType: "", buffer: Buffer.from('{\n"profiles": ') });
  await expect(page.getByRole("alert")).toContainText("cut.json:2:12: this is not JSON");
  await choose(page, "unused.spv", fixture("reports/cap-unused.spv"));
  await expect(pane(page).locator("[data-name=Float64]")).toContainText("the host must enable it for as long as it is declared");
  await choose(page, "kernel.spvasm", fixture("needs/kernel.spvasm"));
  await expect(pane(page).locator(".plan")).toContainText("or cl_khr_fp64");
});

test("a folder gives a table, the union and a download, whatever bad files it has", async ({ page }) => {
  await page.goto("#/project");
  await page.getByLabel("Choose a folder").setInputFiles(path("reports"));
  const table = page.getByRole("region", { name: "Files" });
  await expect(table.getByRole("heading")).toHaveText("14 modules");
  await expect(table.getByRole("row", { name: "bin-not-spirv" })).toContainText("DXBC");
  await expect(page.locator(".plan")).toContainText("shaderImageInt64Atomics");
  await drop(page, "profiles/elder.json");
  await expect(table.getByRole("row", { name: "cap-int64-blame" }).locator("[data-runs]")).toHaveText(["yes", "no", "no", "no", "no", "no", "yes", "no", "no", "no"]);

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download CSV" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain("\r\nreports/cap-unused.spv,1.0,Vulkan 1.0,,,Int64 Float64,");
  await table.getByRole("button", { name: "cap-unused.spv" }).click();
  await expect(pane(page).locator("[data-verdict=unused]")).toHaveCount(2);
  await page.goBack();
  await page.getByRole("button", { name: "Clear" }).click();
  await expect(table).toHaveCount(0);
});

test("a folder is dropped on any page", async ({ page, context }) => {
  await page.goto("#/fold");
  await expect(page.getByRole("textbox")).toBeVisible();
  const session = await context.newCDPSession(page);
  const data = { items: [], files: [path("needs")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 600, y: 600, data });
  await expect(page.getByRole("region", { name: "Files" }).getByRole("heading")).toHaveText("11 modules");
  await expect(page.locator(".plan h2")).toHaveText([/Vulkan 1.3/, /OpenCL/]);
});
