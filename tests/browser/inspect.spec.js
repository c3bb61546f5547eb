import { readFileSync } from "node:fs";
import { choose, expect, findings, fixture, listing, moduleOf, option, outline, scrollToTop, selected, tab, test } from "./site.js";

const rows = (page) => listing(page).locator(".row");
const selection = (page) => page.getByRole("complementary", { name: "Selection" });

/** A float type, then `count` undefined values of it. */
function longModule(count) {
  const words = new Uint32Array(3 + 3 * count);
  words.set([(3 << 16) | 22, 1, 32]);
  for (let index = 1; index <= count; index++) words.set([(3 << 16) | 1, 1, index + 1], 3 * index);
  return moduleOf(words, count + 2);
}

test("a chosen file shows its header and a coloured listing", async ({ page }) => {
  await page.goto("");
  const chooser = page.waitForEvent("filechooser");
  await page.getByText("Choose a file").click();
  await (await chooser).setFiles({ name: "tint.spv", mimeType: "", buffer: fixture("reference.spv") });

  await expect(page.getByRole("heading", { level: 1 })).toHaveText("tint.spv");
  await expect(page.getByRole("list", { name: "Header" }).getByRole("listitem")).toHaveText([
    "SPIR-V 1.0",
    "glslang",
    "86 instructions",
    "id bound 56",
    "1,448 bytes",
  ]);
  await scrollToTop(page);
  await expect(rows(page).nth(1)).toContainText('%1 = OpExtInstImport "GLSL.std.450"');
  const colours = await rows(page)
    .nth(1)
    .locator(".id, .keyword, .string")
    .evaluateAll((tokens) => tokens.map((token) => getComputedStyle(token).color));
  expect(new Set(colours).size).toBe(3);
});

test("a file dropped on any tool opens in the inspector", async ({ page }) => {
  await page.goto("#/fold");
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "dropped.spv"));
    transfer.items.add(new File([], "second.spv"));
    return transfer;
  }, Array.from(fixture("reference.spv")));
  await page.getByRole("textbox").dispatchEvent("dragenter", { dataTransfer });
  await expect(page.getByText("Drop to inspect")).toBeVisible();
  await page.getByRole("textbox").dispatchEvent("drop", { dataTransfer });

  await expect(listing(page)).toContainText("%main = OpFunction");
  await expect(page.getByRole("navigation", { name: "Open files" }).getByRole("button")).toHaveText(["dropped.spv", "second.spv"]);
  await expect(page.getByText("Drop to inspect")).toBeHidden();
});

test("each example opens without findings, and its link opens it again", async ({ page }) => {
  await page.goto("#/inspect");
  const cards = page.getByRole("navigation", { name: "Examples" }).getByRole("link");
  // The sixth is the invalid one of `problems.spec.js`.
  await expect(cards).toHaveCount(6);
  for (const [index, stage] of ["GLCompute", "Fragment", "Vertex", "Kernel", "GLCompute"].entries()) {
    await cards.nth(index).click();
    await expect(outline(page)).toContainText(stage);
    await expect(page.getByRole("list", { name: "Findings" })).toHaveCount(0);
    await page.reload();
    await expect(outline(page)).toContainText(stage);
    await page.getByRole("button", { name: "Close" }).click();
  }
});

test("a reader follows an id, looks up a name and comes back to the same place", async ({ page }) => {
  await page.goto("#/inspect?example=blur.comp.spv");
  await page.getByRole("button", { name: "gaussian(float)" }).click();
  await expect(selected(page)).toContainText("%gaussian_f1_ = OpFunction %float");
  await expect(selection(page)).toContainText("opcode 54");

  await selected(page).getByRole("link", { name: "%float" }).click();
  await expect(selected(page)).toContainText("%float = OpTypeFloat 32");
  await expect(selection(page)).toContainText(/Width\s*32/);

  await page.keyboard.press("ArrowDown");
  await expect(selected(page)).toContainText("OpTypePointer");
  await page.keyboard.press("ArrowUp");

  const name = selected(page).getByRole("link", { name: "OpTypeFloat" });
  await name.hover();
  await expect(page.getByRole("tooltip")).toContainText("Type-Declaration instruction");
  await name.click();
  await expect(page.getByRole("searchbox")).toHaveValue("Op:OpTypeFloat");
  await page.goBack();
  await expect(selected(page)).toContainText("%float = OpTypeFloat 32");
  await expect(selected(page)).toBeInViewport();

  await (await option(page, "Names or ids")).selectOption("Ids");
  await expect(selected(page)).toContainText("%6 = OpTypeFloat 32");
});

test("Back and Forward move between the start, an example and one's own file", async ({ page }) => {
  const title = page.getByRole("heading", { level: 1 });
  await page.goto("#/inspect");
  await page.getByRole("link", { name: "blur.comp.spv" }).click();
  await expect(title).toHaveText("blur.comp.spv");
  await page.goBack();
  await expect(title).toHaveText("Read a SPIR-V module");
  await page.goForward();

  await choose(page, "mine.spv", fixture("reference.spv"));
  await expect(title).toHaveText("mine.spv");
  await page.goBack();
  await expect(outline(page)).toContainText("GLCompute");
  await page.goForward();
  await expect(outline(page)).toContainText("Fragment");
  await expect(title).toHaveText("mine.spv");
});

test("a file that is not SPIR-V is named, and the next one opens", async ({ page }) => {
  await page.goto("#/inspect");
  await choose(page, "shader.dxil", fixture("damaged/dxil-container.bin"));
  await expect(page.getByRole("alert")).toContainText("Cannot open shader.dxil");
  await expect(page.getByRole("alert")).toContainText("it is DXIL in a Direct3D container");
  await choose(page, "empty.spv", Buffer.alloc(0));
  await expect(page.getByRole("alert")).toContainText("the file is empty");
  await choose(page, "good.spv", fixture("reference.spv"));
  await expect(listing(page)).toContainText("%main = OpFunction");
});

test("a damaged module is listed, and its finding leads to the row", async ({ page }) => {
  await page.goto("#/inspect");
  await choose(page, "new.spv", fixture("damaged/unknown-opcode.spv"));
  await expect(page.getByRole("list", { name: "Findings" })).toContainText("opcode 60000 is unknown");
  await page.getByRole("button", { name: "0x528" }).click();
  await expect(selected(page)).toContainText("OpUnknown(60000, 5)");
});

test("markup in a module or a file name stays text", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const text = new Uint32Array(new Uint8Array([...Buffer.from(markup), 0, 0, 0, 0]).buffer);
  await page.goto("#/inspect");
  await choose(page, markup, moduleOf([((2 + text.length) << 16) | 7, 1, ...text], 2));
  await expect(rows(page).first()).toContainText(`OpString "${markup}"`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(markup);
  await expect(page.locator("main img")).toHaveCount(0);
});

test("two million rows take a screenful of elements, and any can be reached", async ({ page }) => {
  await page.goto("#/inspect");
  await choose(page, "long.spv", longModule(2_000_000));
  await expect(rows(page).first()).toContainText("%float = OpTypeFloat 32");

  await listing(page).hover();
  await page.mouse.wheel(0, 200);
  await expect(rows(page).first()).toContainText("%11 = OpUndef");

  await listing(page).focus();
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowUp");
  await expect(selected(page)).toContainText("%2000000 = OpUndef");
  await expect(rows(page).last()).toContainText("%2000001 = OpUndef");
  await expect(rows(page).last()).toBeInViewport({ ratio: 0.9 });
  expect(await rows(page).count()).toBeLessThan(50);

  await listing(page).evaluate((list) => list.scrollTo(0, list.scrollHeight / 2));
  await expect(rows(page).first()).toContainText(/%(99|100)\d{4} = OpUndef/);
});

test("the open module survives another tool, and a worker that dies", async ({ page, errors }) => {
  await page.goto("#/inspect");
  await choose(page, "long.spv", longModule(5000));
  await tab(page, "Mangle").click();
  await tab(page, "Inspect").click();
  await expect(rows(page).first()).toContainText("OpTypeFloat");
  // Otherwise the request that finds the worker dead could be the validation.
  await expect(page.locator(".validity")).toContainText("valid for");

  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      self.onmessage = () => {
        throw new Error("out of memory");
      };
    });
  }
  await listing(page).evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await expect(page.getByRole("alert")).toContainText("out of memory");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(rows(page).last()).toContainText("%5001 = OpUndef");
  errors.length = 0;
});

test("work that takes long can be cancelled, and the module stays open", async ({ page }) => {
  await page.goto("#/inspect");
  await choose(page, "long.spv", longModule(5000));
  await expect(page.getByRole("button", { name: "needs at least Vulkan" })).toBeVisible();
  for (const worker of page.workers()) await worker.evaluate(() => (self.onmessage = null));
  await page.getByRole("searchbox", { name: "Find in the module" }).fill("%4321 =");
  const found = page.getByRole("region", { name: "Found" });
  await found.getByRole("button", { name: "Cancel" }).click();
  await expect(found.getByRole("alert")).toContainText("you cancelled it");
  await found.getByRole("button", { name: "Try again" }).click();
  await expect(found).toContainText("%4321 = OpUndef");
});

test("saving a large module shows how far it is, and can be cancelled", async ({ page }) => {
  await page.goto("#/inspect");
  await choose(page, "long.spv", longModule(600_000));
  await expect(rows(page).first()).toBeVisible();
  // The worker answers one request for a piece, and no more.
  await page.workers()[0].evaluate(() => {
    const answer = self.onmessage;
    let pieces = 0;
    self.onmessage = (event) => (/"save"/i.test(JSON.stringify(event.data)) && pieces++ === 1 ? undefined : answer(event));
  });
  const save = async () => {
    await page.getByRole("button", { name: "Save as" }).click();
    await page.getByRole("button", { name: "Assembly" }).click();
  };
  await save();
  await expect(page.getByRole("button", { name: /^Writing… \d+ MiB$/ })).toBeVisible();
  await page.locator(".module-header").getByRole("button", { name: "Cancel" }).click();
  const download = page.waitForEvent("download");
  await save();
  expect(readFileSync(await (await download).path(), "utf8").match(/OpUndef/g)).toHaveLength(600_000);
});

for (const [way, lacking] of [["as a stream", "FileReaderSync"], ["in a browser without byte streams", "ReadableStreamBYOBReader"]]) {
  test(`a large file is read to its last byte ${way}`, async ({ page }) => {
    const started = page.waitForEvent("worker");
    await page.goto("#/inspect");
    await (await started).evaluate((name) => delete self[name], lacking);
    await choose(page, "long.spv", Buffer.concat([longModule(600_000), Buffer.from("\n")]));
    await expect(findings(page)).toContainText("ignored 1 byte of padding");
    await listing(page).press("End");
    await expect(rows(page).last()).toContainText("%600001 = OpUndef");
    expect(await page.workers()[0].evaluate((name) => name in self, lacking)).toBe(false);
  });
}

test("the worker ends once it has found that a file is no module", async ({ page }) => {
  await page.goto("#/inspect");
  await choose(page, "short.spv", longModule(5));
  await expect(page.getByRole("button", { name: "needs at least Vulkan" })).toBeVisible();
  const ended = page.workers()[0].waitForEvent("close");
  await choose(page, "zeros.spv", Buffer.alloc(4096));
  await ended;
  await expect(findings(page)).toContainText("this is not a SPIR-V binary");
});

test("a long search goes on to the end, and a large file's worker ends when another is shown", async ({ page }) => {
  await page.goto("#/inspect");
  await choose(page, "long.spv", longModule(600_000));
  const box = page.getByRole("searchbox", { name: "Find in the module" });
  await box.fill("599999 = OpUndef");
  await expect(page.getByRole("region", { name: "Found" }).getByRole("listitem").last()).toContainText("%599999 = OpUndef");
  await box.fill("nothing of the kind");
  await expect(page.getByText("No row has this text")).toBeVisible();
  const ended = page.workers()[0].waitForEvent("close");
  await choose(page, "short.spv", longModule(5));
  await ended;
  await expect(rows(page).last()).toContainText("%6 = OpUndef");
});
