import { readFileSync } from "node:fs";
import { answer, choose, expect, findings, tab, test } from "./site.js";

const source = (page) => answer(page).locator("pre");
const kind = (page, name) => page.getByRole("checkbox", { name: new RegExp(`^${name} `) });

/** As old files have it: an alias is a second entry, and a mask's values are strings. */
const GRAMMAR = JSON.stringify(
  {
    operand_kinds: [
      { kind: "Dim", enumerants: [{ enumerant: "1D", value: 0 }, { enumerant: "Line", value: 0 }] },
      { kind: "LoopControl", category: "BitEnum", enumerants: [{ enumerant: "Unroll", value: "0x0001" }] },
    ],
  },
  null,
  1,
);

test("the default kinds are shown as C, and downloaded whole", async ({ page }) => {
  await page.goto("#/reference?q=Int8");
  await page.getByRole("link", { name: "Export" }).click();
  await expect(tab(page, "Reference")).toHaveAttribute("aria-current", "page");
  await expect(page.getByRole("checkbox", { checked: true })).toHaveCount(10);
  await expect(source(page)).toContainText('case SpvCapabilityInt64: return "SpvCapabilityInt64";');

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download" }).click()]);
  expect(download.suggestedFilename()).toBe("spirv_info.c");
  expect(readFileSync(await download.path(), "utf8")).toBe(await source(page).textContent());

  await page.getByRole("link", { name: "Look up" }).click();
  await expect(page.getByRole("searchbox")).toHaveValue("Int8");
});

test("the C says which headers it needs", async ({ page }) => {
  await page.goto("#/export");
  await expect(answer(page).locator(".includes")).toContainText(/spirv_info\.h.*spirv\.h.*SPIRV-Headers/);
  await page.getByRole("radio", { name: "Rust" }).check();
  await expect(source(page)).toContainText("pub struct");
  await expect(answer(page).locator(".includes")).toHaveCount(0);
});

test("the format and the kinds are chosen, copied, and kept in the address", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("#/export");
  await page.getByRole("button", { name: "None" }).click();
  await expect(answer(page)).toContainText("Tick the kinds to export");
  await kind(page, "Scope").check();
  await expect(source(page)).toContainText("spirv_scope_to_string");
  await expect(kind(page, "Scope")).toBeFocused();
  await page.getByRole("radio", { name: "JSON" }).check();
  await expect(page).toHaveURL(/#\/export\?q=json%3AScope$/);

  await page.reload();
  await page.getByRole("button", { name: "Copy" }).click();
  const copied = JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
  expect(copied.operand_kinds.map(({ kind }) => kind)).toEqual(["Scope"]);
});

test("a kind that the format cannot hold is named, and can be left out", async ({ page }) => {
  await page.goto("#/export?q=rust:Dim,GLSL.std.450");
  await expect(source(page)).toContainText("Pow");
  await page.getByRole("radio", { name: "C", exact: true }).check();
  await expect(findings(page)).toContainText("GLSL.std.450");
  await page.getByRole("button", { name: "Export only the ticked kinds" }).click();
  await expect(source(page)).toContainText("spirv_dim_to_string");
});

test("a supplied grammar is exported, whichever way it was saved", async ({ page }) => {
  await page.goto("#/export?q=c:all");
  await choose(page, "old.json", Buffer.from(`\ufeff${GRAMMAR.replaceAll("\n", "\r\n")}`, "utf16le"));
  await expect(page.getByRole("checkbox")).toHaveCount(2);
  await expect(source(page)).toContainText("spirv_loopcontrol_to_string(SpvLoopControlMask v)");
  await expect(source(page)).toContainText("SpvDim1D");
  await expect(source(page)).not.toContainText("SpvDimLine");

  await page.getByRole("button", { name: "Use the built-in tables" }).click();
  await expect(kind(page, "Capability")).toBeChecked();
});

test("a malformed grammar that is dropped gets an error that names the entry", async ({ page }) => {
  await page.goto("#/export");
  await expect(source(page)).toBeVisible();
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "broken.json"));
    return transfer;
  }, GRAMMAR.replace("0x0001", "one"));
  await page.locator("main").dispatchEvent("drop", { dataTransfer });
  await expect(findings(page)).toContainText(/broken\.json:\d+:\d+: .*Unroll.*LoopControl/);
  await expect(source(page)).toHaveCount(0);
});
