// Documents from disk, the clipboard, the editor and links, side by side and over reloads.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { answer, choose, dropPaths, elsewhere, expect, fileTab, fileTabs, fixture, goTo, heading, listing, notices, onDisk, open, paste, selected, share, showView, tab, test } from "./site.js";

const editor = (page) => page.getByRole("textbox", { name: "A module as text" });
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const saying = (text) => `%1 = OpString "${text}"\n`;
const topRow = (page) => listing(page).locator(".row .offset").first();

/** About so many bytes of assembly. Only if `isRandom` does it not compress. */
function assemblyOf(bytes, isRandom) {
  const line = (_, id) => `%${id + 1} = OpString "${isRandom ? randomBytes(750).toString("base64") : `${id} `.repeat(1000).slice(0, 1000)}"`;
  return Array.from({ length: bytes / 1000 }, line).join("\n");
}

async function pasteModule(page, text, name) {
  await paste(page, text);
  await expect(heading(page)).toHaveText(name);
}

async function typeAtEnd(page, text) {
  await editor(page).press("ControlOrMeta+End");
  await editor(page).pressSequentially(text);
}

test("each edit has its own tab, named after its origin, and nothing typed is replaced", async ({ page }) => {
  await page.goto("#/inspect");
  for (const name of ["a", "b"]) {
    await choose(page, `${name}.spvasm`, Buffer.from(saying(name)));
    await expect(heading(page)).toHaveText(`${name}.spvasm`);
    await press(page, "Edit as text");
    await typeAtEnd(page, `%2 = OpString "typed into ${name}"`);
    await press(page, "Inspect or save it");
    await expect(listing(page)).toContainText(`typed into ${name}`);
  }
  await expect(fileTabs(page)).toHaveText(["a.spvasm", "a.spvasm (edited)", "b.spvasm", "b.spvasm (edited)"]);

  await fileTab(page, "a.spvasm").click();
  await press(page, "Edit as text");
  await expect(editor(page)).toHaveValue(/typed into a/);
  await fileTab(page, "a.spvasm").click();
  await press(page, "New edit");
  await expect(editor(page)).toHaveValue(saying("a"));
  await typeAtEnd(page, "; the last key");
  await page.reload();
  await expect(editor(page)).toHaveValue(/the last key$/);

  await page.getByRole("link", { name: "A hex dump" }).click();
  await expect(answer(page)).toContainText("a hex dump");
  await fileTab(page, "a.spvasm (edited)").click();
  await expect(editor(page)).toHaveValue(/typed into a/);
  await fileTab(page, "b.spvasm (edited)").click();
  await expect(listing(page)).toContainText("typed into b");
  await fileTab(page, "a.spvasm (edited) (2)").click();
  await expect(editor(page)).toHaveValue(/the last key$/);
});

test("what is typed into the empty editor is kept beside an edit, and becomes a tab when inspected", async ({ page }) => {
  await page.goto("#/assemble");
  await editor(page).fill(saying("from scratch"));
  await tab(page, "Inspect").click();
  await choose(page, "a.spv", fixture("reference.spv"));
  await press(page, "Edit as text");
  await expect(editor(page)).toHaveValue(/OpEntryPoint/);
  await press(page, "Close");
  await page.goto("#/assemble");
  await expect(editor(page)).toHaveValue(saying("from scratch"));
  await press(page, "Inspect or save it");
  await expect(heading(page)).toHaveText("typed text");
  await page.goBack();
  await expect(editor(page)).toHaveValue(saying("from scratch"));
});

test("disk, pasted, edited and shared documents are all there after a reload on another tool", async ({ page }) => {
  const sender = await elsewhere(page, "#/inspect");
  await choose(sender, "sent.spvasm", Buffer.from(saying("sent")));
  await expect(listing(sender)).toContainText("sent");
  await page.goto((await share(sender)).link);
  await sender.close();
  await expect(listing(page)).toContainText("sent");
  await pasteModule(page, saying("small"), "pasted text");
  await pasteModule(page, assemblyOf(3_600_000), "pasted text (2)");
  await pasteModule(page, saying("smaller"), "pasted text (3)");
  await press(page, "Edit as text");
  await typeAtEnd(page, "; typed");
  await dropPaths(page, onDisk("disk.spv", fixture("reference.spv")));
  await expect(heading(page)).toHaveText("disk.spv");
  await goTo(page, "OpFunctionEnd");
  await showView(page, "Bytes");
  const [address, top] = [page.url(), await topRow(page).textContent()];

  await tab(page, "Fold").click();
  await page.reload();
  await tab(page, "Inspect").click();
  await expect(fileTabs(page)).toHaveText(["sent.spvasm", "pasted text", "pasted text (2)", "pasted text (3)", "pasted text (3) (edited)", "disk.spv"]);
  await expect(page.getByRole("status")).toContainText("disk.spv is no longer open");
  expect(await page.evaluate(() => Object.keys(sessionStorage).filter((key) => key.includes("content/")).length)).toBe(5);
  for (const [name, text] of [["sent.spvasm", "sent"], ["pasted text", '"small"'], ["pasted text (2)", '"7 7 7'], ["pasted text (3)", "smaller"]]) {
    await fileTab(page, name).click();
    await expect(listing(page)).toContainText(text);
  }
  await fileTab(page, "pasted text (3) (edited)").click();
  await expect(editor(page)).toHaveValue(/; typed$/);

  await dropPaths(page, onDisk("disk.spv", fixture("reference.spv")));
  await expect(selected(page)).toContainText("OpFunctionEnd");
  await expect(topRow(page)).toHaveText(top);
  await expect(page.getByRole("region", { name: "Hex" })).toBeVisible();
  await expect(page).toHaveURL(address);
  await expect(fileTabs(page)).toHaveCount(6);
});

test("a text that the storage cannot take says so beforehand, and costs the others nothing", async ({ page }) => {
  await page.goto("#/inspect");
  await pasteModule(page, saying("small"), "pasted text");
  const large = assemblyOf(6_000_000, true);
  await pasteModule(page, large, "pasted text (2)");
  await expect(page.getByRole("status").filter({ hasText: "A reload would lose" })).toContainText("pasted text (2)", { timeout: 60_000 });
  const download = page.waitForEvent("download");
  await press(page, "Download it");
  expect(readFileSync(await (await download).path(), "utf8") === large).toBe(true);
  await pasteModule(page, saying("later"), "pasted text (3)");

  await page.reload();
  await expect(listing(page)).toContainText("later");
  await fileTab(page, "pasted text (2)").click();
  await expect(page.getByRole("status")).toContainText("The storage was full");
  await fileTab(page, "pasted text").click();
  await expect(listing(page)).toContainText("small");
});

test("an address means one document, after Close, after a reload and in another browser tab", async ({ page }) => {
  await page.goto("#/inspect");
  await pasteModule(page, saying("first"), "pasted text");
  await pasteModule(page, saying("second"), "pasted text (2)");
  const second = page.url();
  await press(page, "Close");
  await expect(listing(page)).toContainText("first");
  await page.goBack();
  await expect(page).toHaveURL(second);
  await expect(listing(page)).toContainText("second");

  await press(page, "Close");
  await page.reload();
  await pasteModule(page, saying("third"), "pasted text (2)");
  await page.goto(second);
  await expect(page.getByText("names a file that is not open")).toBeVisible();

  const other = await elsewhere(page, "#/inspect");
  await pasteModule(other, saying("fourth"), "pasted text");
  await pasteModule(other, saying("fifth"), "pasted text (2)");
  await other.goto(second);
  await expect(other.getByText("names a file that is not open")).toBeVisible();
});

test("each tab keeps its view and its scroll positions, and is not read again", async ({ page }) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    window.opened = 0;
    Worker.prototype.postMessage = function (message) {
      window.opened += "open" in message[1];
      post.call(this, message);
    };
  });
  const pane = page.locator(".scrolled");
  await open(page, fixture("interface/scene.frag.spv"), "Interface");
  await expect(page.getByRole("region", { name: "Layouts" }).getByRole("figure").first()).toBeVisible();
  await pane.evaluate((it) => it.scrollTo(0, 400));
  await listing(page).evaluate((it) => it.scrollTo(0, 600));
  await expect(listing(page).locator(".row").first()).toHaveAttribute("data-position", /29|30/);
  const top = await topRow(page).textContent();

  await choose(page, "b.spv", fixture("reports/cap-int64-blame.spv"));
  await expect(heading(page)).toHaveText("b.spv");
  await expect(listing(page)).toContainText("%main = OpFunction");
  await expect(topRow(page)).not.toHaveText(top);
  await showView(page, "Graph");
  await fileTab(page, "a.spv").click();
  await expect(topRow(page)).toHaveText(top);
  await expect.poll(() => pane.evaluate((it) => it.scrollTop)).toBe(400);
  await fileTab(page, "b.spv").click();
  await expect(page.getByRole("region", { name: "Graph" })).toBeVisible();
  expect(await page.evaluate(() => window.opened)).toBe(2);
});

test("the current tab is in view", async ({ page }) => {
  await page.setViewportSize({ width: 720, height: 844 });
  await page.goto("#/inspect");
  for (let index = 0; index < 12; index++) {
    await choose(page, `shader-${index}.spv`, fixture("reference.spv"));
    await expect(heading(page)).toHaveText(`shader-${index}.spv`);
  }
  await expect(fileTab(page, "shader-11.spv")).toBeInViewport({ ratio: 1 });
  for (let index = 0; index < 10; index++) await page.goBack();
  await expect(fileTab(page, "shader-1.spv")).toBeInViewport({ ratio: 1 });
});

test("a recompiled file takes the old one's place, also as the other stage", async ({ page }) => {
  const stages = page.getByRole("region", { name: "Stages together" });
  await page.goto("#/inspect");
  await dropPaths(page, onDisk("scene.frag.spv", fixture("interface/scene.frag.spv")), onDisk("scene.vert.spv", fixture("interface/scene.vert.spv")));
  await showView(page, "Interface");
  await expect(stages).toContainText("Vertex main → Fragment main");

  await dropPaths(page, onDisk("scene.vert.spv", 'OpEntryPoint Vertex %1 "recompiled"'));
  await expect(listing(page)).toContainText("recompiled");
  await expect(notices(page)).toContainText("scene.vert.spv was read again");
  await expect(fileTabs(page)).toHaveText(["scene.frag.spv", "scene.vert.spv"]);
  await fileTab(page, "scene.frag.spv").click();
  await expect(stages).toContainText("Vertex recompiled → Fragment main");

  await press(page, "Keep the earlier one too");
  await expect(heading(page)).toHaveText("scene.vert.spv (earlier)");
  await expect(page.getByRole("region", { name: "Interface" })).toContainText(/main\s*Vertex/);
});

test("a namesake from another folder gets a tab of its own", async ({ page }) => {
  const [debug, release] = ["debug", "release"].map((name) => onDisk(`${name}/a.spvasm`, saying(name)));
  await page.goto("#/inspect");
  await dropPaths(page, debug);
  await expect(listing(page)).toContainText("debug");
  await dropPaths(page, release);
  await expect(listing(page)).toContainText("release");
  await dropPaths(page, onDisk("debug/a.spvasm", saying("debug again")));
  await expect(listing(page)).toContainText("debug again");
  await expect(fileTabs(page)).toHaveText(["a.spvasm", "a.spvasm (2)"]);
  await expect(heading(page)).toHaveText("a.spvasm");
});

test("a text with errors is saved only as it was written", async ({ page }) => {
  const text = "OpCapability Shader\n%1 = OpTypeFlaot 32\n";
  await open(page, text);
  let downloads = 0;
  page.on("download", () => downloads++);
  for (const format of ["Binary", "C array"]) {
    await page.getByRole("button", { name: "Save as" }).click();
    await page.getByRole("button", { name: format }).click();
    await expect(page.getByRole("alert")).toContainText(/not written.*OpTypeFlaot/);
  }
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save as" }).click();
  await page.getByRole("button", { name: "Assembly" }).click();
  expect([readFileSync(await (await download).path(), "utf8"), downloads]).toEqual([text, 1]);
});
