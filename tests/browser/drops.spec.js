// Every drop gets a response, and a project follows its folders.
import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { dropPaths, expect, fileTabs, fixture, notices, onDisk, open, tab, test } from "./site.js";

const rows = (page) => page.getByRole("region", { name: "Files" }).getByRole("rowheader");
const profile = () => onDisk("elder.json", fixture("profiles/elder.json"));

/** Writes modules of these names into a folder, and gives its path. */
const folder = (path, ...names) => dirname(names.map((name) => onDisk(`${path}/${name}`, fixture("reference.spv")))[0]);

test("a profile is answered with nothing open, and then holds for what is opened", async ({ page }) => {
  await page.goto("#/fold");
  await dropPaths(page, profile());
  await expect(notices(page)).toContainText(/Added elder\.json.*Open a module/);
  await open(page, fixture("reference.spv"), "Requirements");
  await expect(page.locator(".fit", { hasText: "An elder" })).toBeVisible();
});

test("a profile is answered with a kernel open", async ({ page }) => {
  await open(page, fixture("needs/kernel.spvasm"));
  await dropPaths(page, profile());
  await expect(page.getByRole("region", { name: "Requirements" })).toContainText("not checked against the devices");
});

test("a profile that comes with a folder gets its column", async ({ page }) => {
  await page.goto("#/");
  await dropPaths(page, folder("shaders", "a.spv", "._a.spv"), profile());
  await expect(rows(page)).toHaveText(["shaders/a.spv"]);
  await expect(page.getByRole("columnheader", { name: "An elder" })).toBeVisible();
});

test("JSON that is no profile, and a folder without modules, are told so", async ({ page }) => {
  await page.goto("#/inspect");
  await dropPaths(page, onDisk("package.json", '{ "name": "x" }'));
  await expect(page.getByRole("alert")).toContainText("package.json was not added as a device or profile");
  await dropPaths(page, dirname(onDisk("notes/a.txt", "")));
  await expect(page.getByRole("alert")).toContainText("The folder notes has no .spv");
  await page.getByRole("button", { name: "Dismiss" }).click();
  await expect(notices(page)).toHaveCount(0);
});

test("a folder that is dropped again loses its deleted files, and a namesake replaces none", async ({ page }) => {
  await page.goto("#/project");
  const first = folder("one/shaders", "a.spv", "b.spv", "gone.spv");
  await dropPaths(page, first);
  await expect(rows(page)).toHaveText(["shaders/a.spv", "shaders/b.spv", "shaders/gone.spv"]);

  await dropPaths(page, folder("two/shaders", "a.spv", "c.spv"));
  await expect(notices(page)).toContainText("this one is shaders (2)");
  await expect(rows(page)).toHaveText(["shaders (2)/a.spv", "shaders (2)/c.spv", "shaders/a.spv", "shaders/b.spv", "shaders/gone.spv"]);

  rmSync(`${first}/gone.spv`);
  onDisk("one/shaders/b.spv", fixture("reports/cap-int64-blame.spv"));
  await page.getByLabel("Choose a folder").setInputFiles(first);
  await expect(rows(page)).toHaveText(["shaders (2)/a.spv", "shaders (2)/c.spv", "shaders/a.spv", "shaders/b.spv"]);
  await expect(page.getByRole("row", { name: "shaders/b.spv" })).toContainText("shaderInt64");

  for (const name of ["shaders/a.spv", "shaders (2)/a.spv"]) {
    await rows(page).getByRole("button", { name, exact: true }).click();
    await expect(page.getByRole("heading", { name, exact: true })).toBeVisible();
    await page.goBack();
  }
  await page.getByRole("button", { name: "Remove shaders (2)" }).click();
  await expect(rows(page)).toHaveText(["shaders/a.spv", "shaders/b.spv"]);
  await page.reload();
  await expect(page.getByRole("status")).toContainText("this project had shaders.");
  await tab(page, "Inspect").click();
  await expect(fileTabs(page)).toHaveText(["shaders/a.spv", "shaders (2)/a.spv"]);
});

test("loose files of one name each get a row, and a recompiled one keeps its own", async ({ page }) => {
  const [one, two] = ["one", "two"].map((name, index) => onDisk(`${name}/a.spv`, fixture(["reference.spv", "reports/cap-unused.spv"][index])));
  await page.goto("#/project");
  await dropPaths(page, one);
  await dropPaths(page, two);
  await expect(rows(page)).toHaveText(["a.spv", "a.spv (2)"]);
  await dropPaths(page, onDisk("two/a.spv", fixture("reports/cap-int64-image.spv")));
  await expect(page.getByRole("row", { name: "a.spv (2)" })).toContainText("shaderImageInt64Atomics");
  await expect(rows(page)).toHaveCount(2);
});

test("a damaged module gets no yes, and neither does its project", async ({ page }) => {
  const cut = fixture("reference.spv").subarray(0, 700);
  await open(page, cut, "Requirements");
  await expect(page.locator(".fit .verdict")).toHaveText(Array(9).fill("cannot tell"));

  onDisk("shaders/cut.spv", cut);
  await dropPaths(page, folder("shaders", "a.spv"));
  await expect(page.getByRole("row", { name: "a.spv" }).locator("[data-runs]")).toHaveText(Array(9).fill("yes"));
  await expect(page.getByRole("row", { name: "cut.spv" }).locator("[data-runs]")).toHaveText(Array(9).fill("cannot tell"));
  await expect(page.locator(".fit .verdict")).toHaveText(Array(9).fill("cannot tell"));
});
