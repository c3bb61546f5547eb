// Compare: two folders.
import { NEW, OLD, button, chain, expectSides, lines, movedMember } from "./comparing.js";
import { dropPaths, elsewhere, example, expect, expectAccessible, fileTabs, onDisk, share, tab, test } from "./site.js";

const table = (page) => page.getByRole("region", { name: "Files", exact: true });
const column = (page, number) => table(page).locator(`tbody tr > :nth-child(${number})`);

/** Writes the files into a folder, and gives its path. */
function folder(path, files) {
  for (const [name, bytes] of Object.entries(files)) onDisk(`${path}/${name}`, bytes);
  return test.info().outputPath(path);
}

const folders = () => [
  folder("one/shaders", { "a.spv": example("shadow.frag.spv"), "b.spvasm": chain(3), "bad.spv": OLD, "deep/c.spv": OLD, "d.spv": example("skinning.vert.spv"), "gone.spv": OLD, "notes.txt": "" }),
  folder("two/shaders", { "a.spv": example("shadow-renumbered.frag.spv"), "b.spvasm": chain(4), "bad.spv": "%PDF-1.7\n\0\0\0", "deep/c.spv": NEW, "d.spv": example("skinning-stripped.vert.spv"), "c.spv": OLD }),
];

const PATHS = ["bad.spv", "deep/c.spv", "b.spvasm", "gone.spv", "c.spv", "d.spv", "a.spv"];

test("two dropped folders give a row for each path, most serious first", async ({ page }) => {
  await page.goto("#/compare");
  await dropPaths(page, ...folders());
  await expect(column(page, 1)).toHaveText(PATHS);
  await expect(column(page, 2)).toHaveText(["Not compared", "Breaks the host", "Different", "Only in old", "Only in new", "Debug information", "Same"]);
  await expect(page.getByRole("row", { name: "bad.spv" })).toContainText("the new file");
  await expect(page.getByRole("row", { name: "b.spvasm" })).toContainText(/−0\s*\+1/);
  for (const width of [390, 1440]) {
    await page.setViewportSize({ width, height: 844 });
    await expectAccessible(page, "two folders");
  }

  await page.getByLabel("Ignore debug information").check();
  await expect(page.getByRole("list", { name: "Totals" })).toContainText("Same: 2");
  await button(page, "Swap").click();
  await expect(page.getByRole("row", { name: "gone.spv" })).toContainText("Only in new");
  await tab(page, "Inspect").click();
  await expect(page.getByText("Read a SPIR-V module")).toBeVisible();
  await expect(fileTabs(page)).toHaveCount(0);
});

test("a row opens its pair, and Back returns to that row", async ({ page }) => {
  const [one, two] = folders();
  await page.goto("#/compare");
  await page.getByLabel("New folder").setInputFiles(two);
  await expect(page.getByText("Now drop the old folder")).toBeVisible();
  await page.getByLabel("Old folder").setInputFiles(one);
  for (const back of [() => page.goBack(), () => button(page, "← All files of both folders").click()]) {
    await button(page, "deep/c.spv").click();
    await expectSides(page, "shaders (old)/deep/c.spv", "shaders (new)/deep/c.spv");
    await expect(movedMember(page)).toContainText(/20.*24/);
    await back();
    await expect(column(page, 1)).toHaveText(PATHS);
    await expect(button(page, "deep/c.spv")).toBeFocused();
  }
  await page.reload();
  await expect(page.getByText("Folders from your disk are never stored")).toBeVisible();
});

test("a link carries both folders, which last over a reload", async ({ page }) => {
  await page.goto("#/compare");
  await dropPaths(page, ...folders());
  await expect(column(page, 1)).toHaveText(PATHS);
  const other = await elsewhere(page, (await share(page)).link);
  await expect(column(other, 1)).toHaveText(PATHS);
  await other.reload();
  await button(other, "b.spvasm").click();
  await expect(lines(other).locator("[data-mark=added]")).toContainText("OpIAdd");
});

test("the work shows how far it is, and can be cancelled and taken up again", async ({ page }) => {
  // The third comparison is held back, and the others are not.
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    let count = 0;
    Worker.prototype.postMessage = function (message) {
      if (!("compare" in message[1]) || ++count !== 3) post.call(this, message);
    };
  });
  const files = (steps) => Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`${index}.spvasm`, chain(steps)]));
  await page.goto("#/compare");
  await dropPaths(page, folder("one", files(1)), folder("two", files(2)));
  await expect(page.getByText("2 of 120 files")).toBeVisible();
  await button(page, "Cancel").click();
  await expect(column(page, 1)).toHaveCount(2);
  await expect.poll(() => page.workers().length).toBe(0);
  await button(page, "Go on").click();
  await expect(page.getByRole("list", { name: "Totals" })).toHaveText("Different: 120");
  await button(page, "Show 20 more").click();
  await expect(column(page, 1)).toHaveCount(120);
});

test("a folder without modules is told so", async ({ page }) => {
  await page.goto("#/compare");
  await dropPaths(page, folder("notes", { "a.txt": "" }));
  await expect(page.getByRole("alert")).toContainText("The folder notes has no .spv");
});
