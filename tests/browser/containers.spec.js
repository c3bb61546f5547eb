// Modules inside other files, and text as it was copied.
import { rmSync, truncateSync } from "node:fs";
import { dirname } from "node:path";
import { choose, dropPaths, elsewhere, example, expect, expectAccessible, fileTab, fileTabs, findings, fixture, heading, notices, onDisk, outline, paste, share, test } from "./site.js";

const header = fixture("containers/two-modules.h");
const list = (page, name = "") => page.getByRole("region", { name: `Modules in ${name}` });
const names = (page, name) => list(page, name).getByRole("rowheader").getByRole("button");
const rows = (page) => page.getByRole("region", { name: "Files" }).getByRole("rowheader");
const click = (place, name) => place.getByRole("button", { name, exact: true }).click();

test("a header lists its modules, which open as tabs, and come back after a reload and a rebuild", async ({ page }) => {
  await page.goto("#/inspect");
  await dropPaths(page, onDisk("gui.h", header));
  await expect(list(page).getByRole("row")).toHaveText([/Module/, /plot_vert\s*Vertex\s*1\.0\s*664/, /plot_frag\s*Fragment\s*1\.0\s*560/]);
  await expectAccessible(page, "the list");

  await click(list(page), "plot_frag");
  await expect(heading(page)).toHaveText("gui.h/plot_frag");
  await expect(page.locator(".verdicts")).toContainText("shaderFloat64");
  await page.goBack();
  await click(list(page), "Open all in tabs");
  await expect(fileTabs(page)).toHaveText(["gui.h", "gui.h/plot_frag", "gui.h/plot_vert"]);

  await page.reload();
  await expect(page.getByText("is no longer open")).toBeVisible();
  await dropPaths(page, onDisk("gui.h", header));
  await expect(names(page)).toHaveCount(2);
  await fileTab(page, "gui.h/plot_frag").click();
  await expect(outline(page)).toContainText("Float64");

  await dropPaths(page, onDisk("gui.h", header.toString().replace("0x00020011,\n\t0x0000000a", "0x00020011,\n\t0x0000000b")));
  await expect(names(page)).toHaveCount(2);
  await fileTab(page, "gui.h/plot_frag").click();
  await expect(outline(page)).toContainText("Int64");
  await dropPaths(page, onDisk("gui.h", header.toString().replace("plot_frag", "renamed")));
  await expect(fileTab(page, "gui.h/plot_frag")).toHaveAttribute("data-remark", "earlier build");
  await expect(fileTabs(page)).toHaveCount(3);
});

test("archives within each other open as a project, whose rows lead to their modules", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto("#/inspect");
  await choose(page, "bundle.tar.gz", fixture("containers/bundle.tar.gz"));
  await expect(names(page)).toHaveCount(5);
  await expectAccessible(page, "the list on a phone");
  await click(list(page), "Open as a project");
  await expect(rows(page)).toHaveCount(5);
  await click(rows(page), "bundle.tar.gz/app.zip/lib/arm64/gui.o/gui::plot_frag");
  await expect(page.getByRole("region", { name: "Requirements" })).toContainText("shaderFloat64");
});

test("one module in a program opens at once, and modules in a row are listed with their damage", async ({ page }) => {
  const [blur, shade] = [example("blur.comp.spv"), fixture("reference.spv")];
  await page.goto("#/inspect");
  await choose(page, "cache.bin", Buffer.concat([Buffer.alloc(33), blur, Buffer.alloc(50, 0xee)]));
  await expect(page.locator(".module-header")).toContainText("found inside it as 0x21");
  await expect(outline(page)).toContainText("Int64");

  await choose(page, "all.spv", Buffer.concat([blur, shade.subarray(0, 1400), ...Array(70).fill(shade)]));
  await expect(list(page)).toContainText(/72 modules.*1 damaged/);
  await expect(list(page).getByRole("row", { name: "Damaged" })).toContainText("cut short");
  await page.getByRole("searchbox", { name: "Filter by name or stage" }).fill("compute");
  await expect(names(page)).toHaveText(["0x0"]);

  await choose(page, "empty.a", fixture("containers/static.a").subarray(0, 8));
  await expect(list(page, "empty.a")).toContainText("no SPIR-V module was found");
});

test("a pasted header lasts over a reload, and a link holds one of its modules", async ({ page }) => {
  await page.goto("#/inspect");
  await paste(page, header.toString());
  await click(list(page), "plot_frag");
  await page.waitForFunction(() => Object.keys(sessionStorage).filter((key) => key.includes("content/")).length === 2);
  await page.reload();
  await expect(outline(page)).toContainText("Float64");
  const { link, files } = await share(page);
  expect(files).toEqual(["pasted text/plot_frag"]);
  await expect(outline(await elsewhere(page, link))).toContainText("Float64");
  await page.keyboard.press("Escape");
  await fileTab(page, "pasted text").click();
  await expect(names(page)).toHaveText(["plot_vert", "plot_frag"]);
});

test("a project takes the modules within its files, and a folder's other files on request", async ({ page }) => {
  await page.goto("#/project");
  const zip = fixture("containers/app.zip");
  await dropPaths(page, onDisk("gui.h", header), onDisk("cut.zip", zip.subarray(0, 600)));
  await expect(rows(page)).toHaveText(["cut.zip", "gui.h/plot_frag", "gui.h/plot_vert"]);
  await expect(page.getByRole("row", { name: "cut.zip" })).toContainText("modules may be missing");
  await dropPaths(page, onDisk("gui.h", header.toString().replace("plot_frag", "renamed")));
  await expect(rows(page)).toHaveText(["cut.zip", "gui.h/plot_vert", "gui.h/renamed"]);

  await click(page, "Clear");
  onDisk("game/notes.txt", "nothing");
  onDisk("game/lib/gui.o", fixture("containers/elf.o"));
  await dropPaths(page, dirname(onDisk("game/a.spv", fixture("reference.spv"))));
  await expect(rows(page)).toHaveText(["game/a.spv"]);
  await click(notices(page), "Search all its files");
  await expect(rows(page)).toHaveText(["game/a.spv", "game/lib/gui.o/gui::plot_frag", "game/lib/gui.o/plot_vert"]);
});

test("Compare takes a module of each of two files, or all of them by name", async ({ page }) => {
  await page.goto("#/compare");
  await dropPaths(page, onDisk("old.h", header), onDisk("new.h", header.toString().replace("0x00020011,\n\t0x0000000a", "0x00020011,\n\t0x0000000b")));
  await click(page, "Compare all modules by name");
  await expect(page.getByRole("row", { name: "plot_vert" })).toContainText("The same");
  await expect(page.getByRole("row", { name: "plot_frag" })).not.toContainText("The same");
  await page.goBack();
  await click(list(page, "old.h"), "plot_vert");
  await click(list(page, "new.h"), "plot_vert");
  await expect(page.locator("main")).toContainText("The same");
});

test("the search of a file that is larger than any module shows its progress, and can be cancelled", async ({ page }) => {
  const path = onDisk("capture.bin", Buffer.concat([Buffer.alloc(5), fixture("reference.spv")]));
  truncateSync(path, 32 * 2 ** 30);
  try {
    await page.goto("#/inspect");
    await dropPaths(page, path);
    await expect.poll(() => page.getByRole("progressbar", { name: "Searched" }).evaluate((bar) => bar.value)).toBeGreaterThan(0);
    await click(page, "Cancel");
  } finally {
    rmSync(path);
  }
  await expect(heading(page)).toHaveText("Read a SPIR-V module");
  await page.getByRole("link", { name: "a header of three shaders" }).click();
  await expect(names(page)).toHaveText(["blur_comp", "shadow_frag", "particles_comp"]);
});

test("a listing from a log opens, and the page says what it stripped", async ({ page }) => {
  await page.goto("#/inspect");
  await paste(page, "```\n" + fixture("copied/logcat.txt").toString().replaceAll("OpCapability", "\x1b[1mOpCapability\x1b[0m") + "```\n");
  await expect(outline(page)).toContainText("Shader");
  await expect(findings(page)).toContainText(/terminal colours were stripped.*D Renderer:.*was stripped from each line/);
  await expect(page.locator(".verdicts")).toContainText(/Valid/i);
});

test("shader source is named with the command that compiles it, pasted or dropped", async ({ page }) => {
  await page.goto("#/");
  const [box, answer] = [page.getByRole("textbox", { name: "Paste anything" }), page.getByRole("region", { name: "What it is" })];
  await box.fill(example("blur.comp").toString());
  await expect(answer).toContainText(/GLSL source.*glslang -V -gVS shader\.comp/);
  await expect(answer.getByRole("button", { name: "Intrinsics" })).toHaveCount(0);
  await expectAccessible(page, "the answer for source");
  await box.fill(fixture("copied/glslang-H.txt").toString());
  await expect(answer).toContainText("glslang -H");
  await dropPaths(page, onDisk("a.wgsl", "@compute @workgroup_size(8) fn main() {}"));
  await expect(page.getByRole("alert")).toContainText(/WGSL source.*naga -g/);
});
