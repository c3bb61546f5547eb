// The Code view: a module as GLSL, linked to the listing and the source.
import { readFileSync } from "node:fs";
import { choose, elsewhere, example, expect, fileTab, fixture, goTo, listing, open, option, selected, share, showView, test } from "./site.js";

const SHADOW = "#/inspect?view=code&example=shadow.frag.spv";
const pane = (page) => page.getByRole("region", { name: "Code", exact: true });
const code = (page) => page.getByRole("region", { name: "Lines of code" });
const line = (page, text) => code(page).locator(".row", { hasText: text });
const token = (within, text) => within.getByText(text, { exact: true });
const cursor = (page) => code(page).locator(".cursor");
const current = (page) => code(page).locator(".row[aria-current]");
const button = (page, name) => page.getByRole("button", { name, exact: true });
const box = (page) => page.getByRole("searchbox", { name: "Find in the module" });
const chosen = async (page) => (await code(page).locator(".chosen").allTextContents()).join("");

// A small shader's code is then all in view.
test.use({ viewport: { width: 1700, height: 1500 } });

async function rename(page, name, to) {
  await token(code(page), name).last().click({ modifiers: ["Shift"] });
  await expect(cursor(page)).toHaveText(name);
  await page.keyboard.press("F2");
  const input = page.getByRole("textbox", { name: `New name for ${name}` });
  await expect(input).toBeFocused();
  await input.fill(to);
  await input.press("Enter");
}

/** Assembly of 150,000 instructions, which is several pages. Only the last function has `needle`. */
function largeModule() {
  const numbers = [...Array(60).keys()];
  const body = (index) => "OpStore %total %one\n".repeat(2500) + (index === 59 ? "OpStore %needle %one\n" : "");
  return `OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main "main"\nOpExecutionMode %main LocalSize 1 1 1
    OpName %total "total"\nOpName %needle "needle"
    %void = OpTypeVoid\n%signature = OpTypeFunction %void\n%int = OpTypeInt 32 1\n%pointer = OpTypePointer Private %int
    %one = OpConstant %int 1\n%total = OpVariable %pointer Private\n%needle = OpVariable %pointer Private
    ${numbers.map((it) => `%f${it} = OpFunction %void None %signature\n%l${it} = OpLabel\n${body(it)}OpReturn\nOpFunctionEnd`).join("\n")}
    %main = OpFunction %void None %signature\n%start = OpLabel
    ${numbers.map((it) => `%c${it} = OpFunctionCall %void %f${it}`).join("\n")}\nOpReturn\nOpFunctionEnd`;
}

test("the code is downloaded on demand, and linked to the listing both ways", async ({ page }) => {
  const loaded = [];
  page.context().on("request", (request) => request.serviceWorker() || loaded.push(request.url()));
  await open(page, example("shadow.frag.spv"));
  await (await option(page, "Access paths")).check();
  await goTo(page, "Distance");
  expect(loaded.join()).not.toContain("-code.pack");
  await showView(page, "Code");
  await expect.poll(() => chosen(page)).toMatch(/distance\(light\.position, position\)$/);
  expect(loaded.join()).toContain("engine-code.pack");

  await token(code(page), "normalize").click();
  await expect(selected(page)).toContainText("Normalize");
  await expect.poll(() => chosen(page)).toBe("normalize(normal)");
  await listing(page).locator(".row", { hasText: "OpDot" }).locator(".offset").click();
  await expect.poll(() => chosen(page)).toMatch(/^dot\(normalize\(normal\), /);
  await expect(cursor(page)).toHaveCount(0);
});

test("a name lights up its uses and leads to its definition, and Back returns to the use", async ({ page }) => {
  await page.goto(SHADOW);
  const use = token(line(page, "lights.items[index]"), "items");
  await token(code(page), "received").first().hover();
  await expect(code(page).locator(".lit")).toHaveCount(await token(code(page), "received").count());
  await use.click();
  await expect(current(page)).toContainText("items[8]");
  await expect(selected(page)).toContainText("OpTypeStruct");
  await page.goBack();
  await expect(current(page)).toContainText("lights.items[index]");
  await expect(cursor(page)).toHaveText("items");
  await expect(selected(page)).toContainText("OpAccessChain");
  await page.reload();
  await expect(cursor(page)).toHaveText("items");

  await token(line(page, "!isBlocked"), "isBlocked").click({ modifiers: ["Shift"] });
  await expect(selected(page)).toContainText("OpFunctionCall");
  await button(page, "Definition").click();
  await expect(current(page)).toContainText("bool isBlocked(");
});

test("the keys move by lines and tokens, and go to definitions", async ({ page }) => {
  await page.goto(SHADOW);
  await token(code(page), "normalize").click();
  await page.keyboard.press("ArrowRight");
  await expect(cursor(page)).toHaveText("normal");
  await page.keyboard.press("Enter");
  await expect(current(page)).toContainText("in vec3 normal");
  await page.goBack();
  await expect(current(page)).toContainText("normalize");
  await page.keyboard.press("ArrowLeft");
  await expect(cursor(page)).toHaveText("normalize");
  await page.keyboard.press("Home");
  await expect(current(page)).toContainText("#version 460");
  await page.keyboard.press("ArrowDown");
  await expect(current(page).locator(".offset")).toHaveText("2");
});

test("the code and the source lead to each other", async ({ page }) => {
  await open(page, fixture("control/lines.spv"), "Code");
  await token(code(page), "discard").click();
  await expect(pane(page).locator("footer")).toContainText("discard;");
  await button(page, "control.frag:17").click();
  const source = page.getByRole("region", { name: "Source lines" });
  await expect(source.locator("[aria-current]")).toContainText("discard;");
  await source.getByText("continue").click();
  await showView(page, "Code");
  await expect(current(page).first()).toContainText("step");
});

test("names last over Back, a reload and a link, can be cleared, and stay with their module", async ({ page }) => {
  await open(page, example("shadow.frag.spv"), "Code");
  const uses = token(code(page), "received");
  await uses.last().click();
  await expect(current(page)).toContainText("vec3 received");
  const count = await uses.count();
  await rename(page, "received", "sum");
  await expect(token(code(page), "sum")).toHaveCount(count);
  await expect(code(page)).toBeFocused();
  await page.goBack();
  await expect(cursor(page)).toHaveText("sum");
  await expect(page).toHaveURL(/sum/);
  await rename(page, "isBlocked", "<b>hits</b>");
  await expect(line(page, "hits")).toHaveCount(2);
  await expect(code(page).locator("b")).toHaveCount(0);

  const other = await elsewhere(page, (await share(page)).link);
  await expect(token(code(other), "sum")).toHaveCount(count);
  await other.reload();
  await rename(other, "sum", "");
  await expect(token(code(other), "received")).toHaveCount(count);
  await expect(line(other, "hits")).toHaveCount(2);
  await other.close();

  await page.keyboard.press("Escape");
  await choose(page, "b.spv", example("shadow.frag.spv"));
  await expect(uses).toHaveCount(count);
  await fileTab(page, "a.spv").click();
  await expect(token(code(page), "sum")).toHaveCount(count);
});

test("names are set aside when the file is replaced by another module", async ({ page }) => {
  await open(page, example("shadow.frag.spv"), "Code");
  await rename(page, "normal", "facing");
  await expect(token(code(page), "facing").first()).toBeVisible();
  await choose(page, "a.spv", example("particles.comp.spv"));
  await expect(code(page)).toContainText("particles.count");
  await expect(code(page)).not.toContainText("facing");
  await code(page).press("Home");
  await expect(pane(page).locator("footer")).toContainText("another version of this file");
});

test("the search box finds lines of code, and leaves places to the listing", async ({ page }) => {
  await page.goto(SHADOW);
  await box(page).fill("LIGHT.position");
  await box(page).press("Enter");
  await expect(current(page)).toContainText("distance(");
  await expect(page.getByRole("list", { name: "Lines of code with this text" }).getByRole("button")).toHaveCount(2);
  await box(page).press("Enter");
  await expect(current(page)).toContainText("light.position - position");
  await box(page).press("Enter");
  await expect(current(page)).toContainText("distance(");
  await box(page).press("Escape");
  await expect(code(page)).toBeFocused();

  await goTo(page, "OpDot");
  await expect(current(page)).toContainText("dot(");
  await box(page).fill("#3");
  await box(page).press("Enter");
  await expect(page).toHaveURL(/at=3&/);
});

test("problems are marked, and the text says that it is for reading only", async ({ page }) => {
  await page.goto("#/inspect?view=code&example=broken.frag.spv");
  await expect(code(page).locator(".row").first()).toContainText("reading only");
  await expect(line(page, "in int material").locator(".gutter")).toHaveAttribute("data-fault", "error");
  await page.keyboard.press("F8");
  await expect(current(page)).toContainText("in int material");
  await expect(pane(page).locator("footer")).toContainText("cannot be interpolated");
});

test("an entry point is chosen, and the whole text is copied and saved", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, fixture("device/together/two.spvasm"), "Code");
  await expect(code(page)).toContainText("local_size_x");
  const first = await line(page, "local_size_x").textContent();
  await pane(page).getByLabel("Entry point").selectOption("large");
  await expect(line(page, "local_size_x")).not.toHaveText(first);
  await expect(page).toHaveURL(/code=large/);
  await expect(code(page)).not.toContainText("#if 0");
  const shown = (await line(page, "local_size_x").textContent()).replace(/^\d+/, "");

  await button(page, "Copy code").click();
  await expect(button(page, "Copied")).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toContain(shown);
  const download = page.waitForEvent("download");
  await button(page, "Save code").click();
  expect((await download).suggestedFilename()).toBe("a.glsl");
  expect(readFileSync(await (await download).path(), "utf8")).toBe(copied);

  await page.goto("#/inspect?view=code&code=absent&example=shadow.frag.spv");
  await expect(line(page, "void main(")).toBeVisible();
  await expect(pane(page).getByLabel("Entry point")).toBeHidden();
});

test("a large module has pages, which a selection, a definition and a search turn", async ({ page }) => {
  test.slow();
  await open(page, largeModule(), "Code");
  const menu = page.getByLabel("Page of the code");
  await expect(line(page, "int needle")).toBeVisible();
  await button(page, "Next").click();
  await expect(menu).toHaveValue("1");
  await expect(line(page, "int needle")).toHaveCount(0);
  await button(page, "Previous").click();
  await expect(line(page, "int needle")).toBeVisible();

  await box(page).fill("needle = ");
  await box(page).press("Enter");
  await expect(current(page)).toContainText("needle = 1");
  await expect(menu).not.toHaveValue("0");
  expect(await code(page).locator(".row").count()).toBeLessThan(100);
  await token(current(page), "needle").click();
  await expect(current(page)).toContainText("int needle");
  await expect(menu).toHaveValue("0");
  await goTo(page, "OpFunctionCall");
  await expect(current(page)).toContainText("();");
  await expect(current(page)).toBeInViewport();

  const download = page.waitForEvent("download");
  await button(page, "Save code").click();
  const saved = readFileSync(await (await download).path(), "utf8");
  expect(saved.match(/total = 1;/g)).toHaveLength(150_000);
});

test("code that cannot be downloaded says so, and can be tried again", async ({ page, context }) => {
  await context.route("**/engine-code.pack.wasm", (route) => route.abort());
  await page.goto(SHADOW);
  await expect(pane(page).getByRole("alert")).toContainText("could not be loaded");
  await context.unrouteAll();
  await pane(page).getByRole("button", { name: "Try again" }).click();
  await expect(line(page, "void main(")).toBeVisible();
});

test("an access chain has its path in the selection, and by a switch on its row", async ({ page }) => {
  await page.addInitScript(() => (localStorage["spvlens.v1.listing"] ??= "names plain no-offsets medium"));
  await page.goto("#/inspect?example=shadow.frag.spv");
  await expect(await option(page, "Offsets")).toHaveValue("no-offsets");
  await goTo(page, "%68");
  await expect(page.getByRole("complementary", { name: "Selection" })).toContainText("lights.items[index]");
  await expect(selected(page)).not.toContainText("lights.items");
  await (await option(page, "Access paths")).check();
  await expect(selected(page)).toContainText("; lights.items[index]");
  await page.reload();
  await expect(selected(page)).toContainText("; lights.items[index]");
});
