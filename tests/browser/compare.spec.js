// Compare: choosing the two sides, the summary, and links.
import { utimesSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { MATERIAL, NEW, OLD, button, chain, compare, expectSides, fileOf, lines, movedMember, selectedLines, summary, verdict } from "./comparing.js";
import { choose, dropPaths, elsewhere, example, expect, expectFocusKept, fileTab, fileTabs, findings, fixture, heading, listing, onDisk, open, paste, selected, share, tab, test } from "./site.js";

test("two dropped files lead to a moved member's offset on both sides", async ({ page }) => {
  await page.goto("#/compare");
  await dropPaths(page, onDisk("before.spv", OLD), onDisk("after.spv", NEW));
  await expect(verdict(page)).toContainText("break the host");
  await expect(summary(page).getByRole("heading", { level: 3 })).toHaveText([/^Breaks the host/, /^Changes where it runs/, /^Silently changes results/, /^Size/]);
  await expect(page.getByRole("region", { name: "Silently changes results" })).toContainText("NoContraction");

  await movedMember(page).getByRole("button", { name: "Show" }).click();
  await expect(selectedLines(page).locator(".text")).toHaveText(["OpMemberDecorate %Material 2 Offset 20", "OpMemberDecorate %Material 2 Offset 24"]);
  await expect(selectedLines(page).locator("del, ins")).toHaveText(["20", "24"]);
  await expect(selectedLines(page)).toBeInViewport();
  await expect(lines(page)).toBeFocused();

  for (const [side, name, offset] of [["old", "before.spv", "Offset 20"], ["new", "after.spv", "Offset 24"]]) {
    await movedMember(page).getByRole("button", { name: `Open ${side}` }).click();
    await expect(heading(page)).toHaveText(name);
    await expect(selected(page)).toContainText(offset);
    await page.goBack();
    await expect(movedMember(page)).toHaveAttribute("aria-current", "true");
    await expect(selectedLines(page).filter({ hasText: "Offset 24" })).toBeInViewport();
  }
});

test("two instructions that are far apart are selected on their own sides, and shown in turn", async ({ page }) => {
  await page.goto(MATERIAL);
  const show = page.getByRole("region", { name: "Silently changes results" }).getByRole("button", { name: "Show" });
  for (const [side, text] of [["old", "NoContraction"], ["new", "OpFMul"], ["old", "NoContraction"]]) {
    await show.click();
    await expect(lines(page).locator(`[data-selected=${side}] [data-side=${side}]`)).toContainText(text);
    await expect(selectedLines(page)).toHaveCount(1);
  }
  await button(page, "Hide the summary").click();
  await expect(page.getByRole("region", { name: "Size" })).toHaveCount(0);
});

test("each example opens with one click", async ({ page }) => {
  await page.goto("#/");
  await tab(page, "Compare").click();
  const examples = page.getByRole("navigation", { name: "Examples" }).getByRole("link");
  for (const [index, text] of ["break the host", "Different", "The same except for id numbers", "The same except for debug information"].entries()) {
    await examples.nth(index).click();
    await expect(verdict(page)).toContainText(text);
    await expectFocusKept(page);
  }
  await button(page, "Clear").click();
  await expect(page.getByText("Drop two modules or two folders anywhere")).toBeVisible();
});

test("modules that are the same get one line, and debug information can be ignored", async ({ page }) => {
  await page.goto("#/compare?old=skinning.vert.spv&new=skinning-stripped.vert.spv");
  await expect(lines(page).locator("[data-mark=removed]").first()).toContainText("OpString");
  await page.getByLabel("Ignore debug information").check();
  await expect(summary(page)).toHaveText(/^The same except for debug information\s*Show the lines$/);
  await expect(lines(page)).toHaveCount(0);
  await page.reload();
  await button(page, "Show the lines").click();
  await expect(page.getByText("No line differs")).toBeVisible();
  await expect(lines(page)).toContainText("OpCapability Shader");
});

test("the size chart has numbers, and a function leads to its lines", async ({ page }) => {
  await compare(page, chain(30), chain(42));
  const row = page.getByRole("table", { name: "By function" }).locator("tbody tr");
  await expect(row.getByRole("cell")).toHaveText(["", "34", "46", "+12"]);
  await row.getByRole("button").click();
  await expect(selectedLines(page)).toContainText("OpFunction");
});

test("a long group starts with a few of its changes", async ({ page }) => {
  const constants = (first) => {
    const ids = Array.from({ length: 9 }, (_, id) => id);
    return chain(1)
      .replace("%void =", `${ids.map((id) => `OpDecorate %c${id} SpecId ${id}`).join("\n")}\n%void =`)
      .replace("%s0 =", `${ids.map((id) => `%c${id} = OpSpecConstant %uint ${first + id}`).join("\n")}\n%s0 =`);
  };
  await compare(page, constants(100), constants(200));
  const items = page.getByRole("region", { name: "Breaks the host" }).getByRole("listitem");
  await expect(items).toHaveCount(5);
  await button(page, "Show 4 more").click();
  await items.last().getByRole("button", { name: "Open new" }).click();
  await expect(selected(page)).toContainText("OpSpecConstant");
  await page.goBack();
  await expect(items.nth(8)).toBeInViewport();
});

test("one file at a time fills the empty side, even under the same name, and then the new one", async ({ page }) => {
  await page.goto("#/compare");
  await dropPaths(page, onDisk("a.spv", OLD));
  await expect(page.getByText("Now drop or paste the new module")).toBeVisible();
  await dropPaths(page, onDisk("a.spv", NEW));
  await expectSides(page, "a.spv", "a.spv (2)");
  await expect(movedMember(page)).toBeVisible();
  await choose(page, "b.spv", OLD);
  await expectSides(page, "a.spv", "b.spv");
  await expect(verdict(page)).toContainText("The same");
  await page.getByLabel("Old file").setInputFiles(fileOf("c.spv", NEW));
  await expectSides(page, "c.spv", "b.spv");
});

test("of two files the earlier is the old one, and three are refused", async ({ page }) => {
  const [later, earlier] = [onDisk("a.spv", NEW), onDisk("b.spv", OLD)];
  utimesSync(earlier, 1e9, 1e9);
  await page.goto("#/compare");
  await dropPaths(page, later, earlier);
  await expectSides(page, "b.spv", "a.spv");
  await dropPaths(page, later, earlier, onDisk("c.spv", OLD));
  await expect(page.getByRole("alert")).toContainText("Compare takes one or two files");
  await expectSides(page, "b.spv", "a.spv");
});

test("pasted texts of any form are compared, and last over a reload", async ({ page }) => {
  await page.goto("#/compare");
  await paste(page, OLD.toString("base64"));
  await expectSides(page, "pasted text", "Nothing chosen");
  await paste(page, chain(3));
  await expect(verdict(page)).toContainText("break the host");
  await page.reload();
  await expectSides(page, "pasted text", "pasted text (2)");
  await expect(verdict(page)).toContainText("break the host");
});

test("the inspector leads to Compare, where the sides can be swapped and chosen", async ({ page }) => {
  await open(page, OLD);
  await button(page, "Compare…").click();
  await expectSides(page, "a.spv", "Nothing chosen");
  await page.goBack();
  await choose(page, "b.spv", NEW);
  await expect(heading(page)).toHaveText("b.spv");
  await button(page, "Compare…").click();
  await expectSides(page, "a.spv", "b.spv");
  await expect(movedMember(page)).toContainText(/20.*24/);
  await button(page, "Swap").click();
  await expect(movedMember(page)).toContainText(/24.*20/);
  await page.getByLabel("New module").selectOption("b.spv");
  await expect(verdict(page)).toContainText("The same");
  await page.goBack();
  await expectSides(page, "b.spv", "a.spv");
  await page.goBack();
  await expectSides(page, "a.spv", "b.spv");
});

test("closing a document empties its side, and Back to the comparison opens it again", async ({ page }) => {
  await compare(page, OLD, NEW);
  await movedMember(page).getByRole("button", { name: "Open new" }).click();
  await button(page, "Close").click();
  await expect(heading(page)).toHaveText("old.spv");
  await tab(page, "Compare").click();
  await expectSides(page, "old.spv", "Nothing chosen");
  await page.evaluate(() => history.go(-3));
  await expectSides(page, "old.spv", "new.spv");
  await expect(selectedLines(page).filter({ hasText: "Offset 24" })).toBeVisible();
});

test("files from disk are asked for after a reload, and return to their sides", async ({ page }) => {
  await compare(page, OLD, NEW);
  await expect(movedMember(page)).toBeVisible();
  await page.reload();
  await expect(page.getByText("is no longer open")).toHaveCount(2);
  await dropPaths(page, onDisk("new.spv", NEW), onDisk("old.spv", OLD));
  await expect(movedMember(page)).toContainText(/20.*24/);
  await tab(page, "Inspect").click();
  await expect(fileTabs(page)).toHaveText(["old.spv", "new.spv"]);
  await fileTab(page, "old.spv").click();
  await expect(listing(page)).toContainText("OpFunction");
});

test("an address that names nothing says so", async ({ page }) => {
  await page.goto("#/compare?old=11111111&new=22222222");
  await expect(page.getByText("not open in this browser tab")).toHaveCount(1);
  await page.goto("#/compare?old=blur.comp.spv&new=..%2Findex.html");
  await expect(page.getByRole("alert")).toContainText("there is no example of that name");
});

test("a file that holds no module is named, and a damaged one is compared with its findings", async ({ page }) => {
  await compare(page, OLD, "%PDF-1.7\n\0\0\0");
  await expect(page.getByRole("alert")).toContainText("Cannot open new.spv");
  await button(page, "Close").click();
  await expectSides(page, "old.spv", "Nothing chosen");
  await expectFocusKept(page);
  await choose(page, "cut.spv", OLD.subarray(0, OLD.length - 10));
  await expect(verdict(page)).toContainText("Different");
  await expect(summary(page)).toContainText("In the new file, cut.spv");
  await expect(findings(page)).toContainText("error");
});

test("a link carries both modules, the settings and the selection", async ({ page }) => {
  await compare(page, OLD, NEW);
  await page.getByLabel("Ignore debug information").check();
  await button(page, "Unified").click();
  await movedMember(page).getByRole("button", { name: "Show" }).click();
  const { link, files } = await share(page);
  expect(files).toEqual(["old.spv", "new.spv"]);
  const other = await elsewhere(page, link);
  for (const isReloaded of [false, true]) {
    if (isReloaded) {
      await other.waitForFunction(() => Object.keys(sessionStorage).filter((key) => key.includes("content/")).length === 2);
      await other.reload();
    }
    await expectSides(other, "old.spv", "new.spv");
    await expect(other.getByLabel("Ignore debug information")).toBeChecked();
    await expect(selectedLines(other)).toHaveText([/−.*Offset 20/, /\+.*Offset 24/]);
  }
});

test("a link that is written by hand in format 1 opens", async ({ page }) => {
  const fields = ["#/compare?layout=unified", "", "new", "b.spv", NEW, "old", "a.spv", OLD].map((it) => Buffer.from(it));
  const content = Buffer.concat(fields.flatMap((it) => [Buffer.from(new Uint32Array([it.length]).buffer), it]));
  await page.goto(`#/share?q=1.${deflateSync(content).toString("base64url")}`);
  await expectSides(page, "a.spv", "b.spv");
  await expect(movedMember(page)).toContainText(/20.*24/);
});

test("documents that an earlier release stored can be compared", async ({ page }) => {
  await page.addInitScript((stored) => Object.assign(sessionStorage, stored), JSON.parse(fixture("stored/v1.json")).sessionStorage);
  await page.goto("#/compare?old=3&new=blur.comp.spv");
  await expectSides(page, "pasted text", "blur.comp.spv");
  await expect(verdict(page)).toContainText("Different");
});

test("a link names an example, and carries only the other module", async ({ page }) => {
  await page.goto(MATERIAL);
  await expect(movedMember(page)).toBeVisible();
  expect((await share(page)).link).toContain(MATERIAL);
  await page.keyboard.press("Escape");
  await page.getByLabel("Old file").setInputFiles(fileOf("mine.spv", example("blur.comp.spv")));
  await expectSides(page, "mine.spv", "material-2.frag.spv");
  const { link, files } = await share(page);
  expect(files).toEqual(["mine.spv"]);
  await expectSides(await elsewhere(page, link), "mine.spv", "material-2.frag.spv");
});

test("names in files and modules stay text", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const named = (name, count) => chain(count).replace('"main"', `"${name}"`).replace("%void =", `OpName %main "${name}"\n%void =`);
  await page.goto("#/compare");
  await page.getByLabel("Open two files to compare").setInputFiles([fileOf(`${markup}.spv`, named("main", 2)), fileOf("b.spv", named(markup, 3))]);
  await expectSides(page, `${markup}.spv`, "b.spv");
  await expect(page.getByRole("region", { name: "Breaks the host" })).toContainText(markup);
  await expect(lines(page)).toContainText(markup);
  await expect(page.locator("main img")).toHaveCount(0);
});
