import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { answer, choose, expect, findings, fixture, listing, moduleOf, option, test } from "./site.js";

const header = (page) => page.getByRole("list", { name: "Header" });
const tabs = (page) => page.getByRole("navigation", { name: "Open files" }).getByRole("button");

async function saved(page, format) {
  await page.getByRole("button", { name: "Save as" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: format }).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

test("each form is recognised and named, and the files stay open side by side", async ({ page }) => {
  await page.goto("#/inspect");
  const forms = {
    "dxc-Fh.h": "a list of bytes",
    "xxd.txt": "a hex dump",
    "reference.spv.gz": "binary with gzip",
    "dis-utf16le-bom.spvasm": "assembly text",
  };
  for (const [name, form] of Object.entries(forms)) {
    await choose(page, name, fixture(`forms/${name}`));
    await expect(header(page)).toContainText(new RegExp(`read from ${form}.*86 instructionsid bound 561,448 bytes`));
  }
  await tabs(page).filter({ hasText: "xxd.txt" }).click();
  await expect(header(page)).toContainText("a hex dump");
  await page.getByRole("button", { name: "Close" }).click();
  await expect(header(page)).toContainText("binary with gzip");
  await expect(tabs(page)).toHaveCount(3);
});

test("pasted text opens, and its bad line leads to the editor", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("#/inspect");
  await expect(page.getByText("Choose a file")).toBeVisible();
  await page.evaluate(() => navigator.clipboard.writeText('OpCapability Shader\r\nOpCapability Int46\r\n%1 = OpString "é"'));
  await page.keyboard.press("ControlOrMeta+v");
  await expect(listing(page)).toContainText('OpString "é"');
  await findings(page).getByRole("button", { name: "2:14" }).click();
  await findings(page).getByRole("button", { name: "Change to Int64" }).click();
  await expect(findings(page)).toHaveCount(0);
  await page.getByRole("button", { name: "Inspect or save it" }).click();
  await expect(listing(page)).toContainText("OpCapability Int64");
});

test("a module is edited as text, with findings as one types", async ({ page }) => {
  await page.goto("#/inspect");
  await choose(page, "a.spv", fixture("reference.spv"));
  await page.getByRole("button", { name: "Edit as text" }).click();
  await expect(answer(page)).toContainText("86 instructions");
  await page.getByRole("textbox").press("ControlOrMeta+End");
  await page.getByRole("textbox").pressSequentially("OpStore %nowhere %uv");
  await expect(page.locator("[data-finding]")).toHaveText(["OpStore", "%nowhere"]);
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("%nowhere");
});

test("gzipped assembly is saved and edited as the text that was written", async ({ page }) => {
  const text = "; my comment\nOpCapability Shader\nOpCapability Int46\n";
  await page.goto("#/inspect");
  await choose(page, "a.spvasm.gz", gzipSync(text));
  await expect(header(page)).toContainText("assembly text with gzip");
  expect((await saved(page, "Assembly")).bytes.toString()).toBe(text);
  await page.getByRole("button", { name: "Edit as text" }).click();
  await expect(page.getByRole("textbox")).toHaveValue(text);
});

test("a module of several pieces is saved in each form, and each opens as the same words", async ({ page }) => {
  const words = Array.from({ length: 70_000 }, (_, index) => [0x00020013, index + 1]).flat();
  const module = moduleOf(words, 70_001);
  await page.goto("#/inspect");
  await choose(page, "voids.comp.spv", module);
  await (await option(page, "Names or ids")).selectOption("Ids");
  const files = [await saved(page, "C array"), await saved(page, "Assembly")];
  expect(files.map((file) => file.name)).toEqual(["voids.comp.h", "voids.comp.spvasm"]);
  await page.getByRole("button", { name: "Edit as text" }).click();
  await expect(page.getByRole("alert")).toContainText("too large for the editor: it has 547 KiB, and the limit is 256 KiB");
  for (const { name, bytes } of files) {
    await choose(page, name, bytes);
    await expect(page.getByRole("heading", { name })).toBeVisible();
    expect((await saved(page, "Binary")).bytes.equals(module)).toBe(true);
  }
});
