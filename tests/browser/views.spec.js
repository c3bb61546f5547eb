import { readFileSync } from "node:fs";
import { expect, fixture, goTo, listing, open, selected, test } from "./site.js";

const graph = (page) => page.getByRole("region", { name: "Graph" });
const nodes = (page) => graph(page).locator(".node");
const button = (page, name) => page.getByRole("button", { name, exact: true });

test("the control flow is drawn and linked to the listing both ways", async ({ page }) => {
  const loaded = [];
  page.context().on("request", (request) => loaded.push(request.url()));
  await open(page, fixture("control/lines.spv"));
  expect(loaded.join()).not.toContain("layout");
  await button(page, "Graph").click();
  await expect(nodes(page)).toHaveCount(11);
  for (const [kind, count] of [["merge", 3], ["continue", 1], ["back", 1]]) {
    await expect(graph(page).locator(`.arrow.${kind}`)).toHaveCount(count);
  }
  await expect(graph(page).locator(".in-loop")).toHaveCount(8);

  await graph(page).getByText("OpLoopMerge").click();
  await expect(selected(page)).toContainText("OpLoopMerge %51 %52");
  await goTo(page, "OpReturnValue");
  await expect(graph(page).getByRole("status")).toHaveText("Control flow of weigh(vec3, float[2])");
  await expect(graph(page).locator(".node[aria-current]")).toContainText("OpReturnValue");
  await expect(graph(page).locator(".node[aria-current]")).toBeInViewport();
  await page.goBack();
  await expect(selected(page)).toContainText("OpLoopMerge");
  await page.goBack();
  await expect(graph(page)).toHaveCount(0);
});

test("a graph pans and zooms by pointer and by key, and downloads", async ({ page }) => {
  await page.goto("#/inspect?view=graph&example=blur.comp.spv");
  const first = nodes(page).first();
  await first.hover();
  const start = await first.boundingBox();
  await page.mouse.down();
  await page.mouse.move(start.x + start.width / 2 + 50, start.y + start.height / 2 + 30, { steps: 2 });
  await page.mouse.up();
  await expect.poll(async () => (await first.boundingBox()).x).toBeCloseTo(start.x + 50, -1);
  await expect(selected(page)).toHaveCount(0);
  await page.keyboard.press("+");
  await expect.poll(async () => (await first.boundingBox()).width / start.width).toBeCloseTo(1.25, 1);
  await button(page, "Fit").click();
  // The browser rounds the share of a scaled box, which can then fall a millionth short of 1.
  await expect(nodes(page).last()).toBeInViewport({ ratio: 0.9999 });

  const download = page.waitForEvent("download");
  await button(page, "Download SVG").click();
  expect((await download).suggestedFilename()).toBe("blur.comp.svg");
  const parsed = await page.evaluate((text) => {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml");
    return [svg.querySelectorAll("parsererror").length, svg.querySelectorAll(".node").length, svg.querySelector(".shaft").getAttribute("fill")];
  }, readFileSync(await (await download).path(), "utf8"));
  expect(parsed).toEqual([0, await nodes(page).count(), "none"]);
});

test("inputs and users go to a chosen depth, and calls lead to functions", async ({ page }) => {
  await open(page, fixture("control/lines.spv"), "Graph");
  await button(page, "Inputs").click();
  await expect(graph(page)).toContainText("Select an instruction");
  await goTo(page, "OpSLessThan");
  await page.getByLabel("Depth").fill("1");
  await expect(nodes(page)).toHaveText(["%54 = OpLoad %step", "%57 = OpLoad %mode", "%58 = OpSLessThan %54 %57"]);
  await nodes(page).first().dblclick();
  await expect(graph(page).getByRole("status")).toHaveText("Inputs of %54");
  await button(page, "Users").click();
  await expect(nodes(page)).toHaveText(["%54 = OpLoad %step", "%58 = OpSLessThan %54 %57"]);

  await button(page, "Calls").click();
  await nodes(page).filter({ hasText: "weigh" }).press("Enter");
  await expect(selected(page)).toContainText("= OpFunction %float");
});

test("250 blocks are drawn whole, and constructs fold", async ({ page }) => {
  const selection = (n) => `%h${n} = OpLabel
OpSelectionMerge %h${n + 1} None
OpBranchConditional %true %a${n} %b${n}
%a${n} = OpLabel
OpBranch %h${n + 1}
%b${n} = OpLabel
OpBranch %h${n + 1}
`;
  const body = Array.from({ length: 83 }, (_, n) => selection(n)).join("");
  await open(page, `%bool = OpTypeBool\n%true = OpConstantTrue %bool\n%f = OpFunction %bool None %bool\n${body}%h83 = OpLabel\nOpReturn\nOpFunctionEnd`, "Graph");
  await expect(nodes(page)).toHaveCount(250);
  await expect(graph(page).getByRole("status")).toHaveText("Control flow of %f");
  const isOnItsArrow = await graph(page).locator(".arrow:has(text)").evaluateAll((arrows) =>
    arrows.map((it) => {
      const [x, y] = ["x", "y"].map((axis) => Number(it.querySelector("text").getAttribute(axis)));
      const shaft = it.querySelector(".shaft");
      shaft.style.strokeDasharray = "none";
      return shaft.isPointInStroke({ x, y: y - 4 });
    }),
  );
  expect(isOnItsArrow).toEqual(Array(249).fill(true));

  const second = button(page, "The construct of %h1");
  const place = await second.boundingBox();
  await second.click();
  await expect(nodes(page)).toHaveCount(248);
  await expect(nodes(page).nth(3)).toContainText("3 blocks");
  expect((await second.boundingBox()).x).toBeCloseTo(place.x, -1);
  await button(page, "Unfold all").click();
  await button(page, "Fold all").click();
  await expect(nodes(page)).toHaveCount(84);
  await second.press("Enter");
  await expect(nodes(page)).toHaveCount(86);
});

test("a graph that is too large shows the selection's neighbourhood", async ({ page }) => {
  const blocks = Array.from({ length: 3000 }, (_, index) => `%${index + 10} = OpLabel\nOpBranch %${index + 11}\n`);
  await open(page, `%1 = OpTypeVoid\n%2 = OpFunction %1 None %1\n${blocks.join("")}%3010 = OpLabel\nOpReturn\nOpFunctionEnd`, "Graph");
  await expect(graph(page).getByRole("status")).toContainText("too large to draw whole");
  await expect(nodes(page).first()).toBeInViewport();
  await goTo(page, "%2000");
  await expect(graph(page).locator(".node[aria-current]")).toContainText("OpBranch %2001");
  await expect(graph(page).locator(".node[aria-current]")).toBeInViewport();
  await expect(nodes(page)).toHaveCount(300);
});

for (const name of ["lines", "debug-info"]) {
  test(`source and listing lead to each other, by ${name}`, async ({ page }) => {
    const lines = page.getByRole("region", { name: "Source lines" });
    await open(page, fixture(`control/${name}.spv`));
    await goTo(page, "OpKill");
    await button(page, "control.frag:17").click();
    await expect(lines.locator("[aria-current]")).toContainText("discard;");
    await lines.getByText("total +=").click();
    await expect(listing(page).locator(".from-line", { hasText: "OpFAdd" })).toBeVisible();
    await goTo(page, "OpFOrdGreaterThan");
    await expect(lines.locator("[aria-current]")).toContainText("return colour.r > limit[0]");
  });
}

test("a module without source says how to get one", async ({ page }) => {
  await open(page, fixture("reference.spv"), "Source");
  await expect(page.getByRole("region", { name: "Source" })).toContainText("no source and no line numbers");
});

test("the hex and the sizes are linked to the listing", async ({ page }) => {
  const bytes = page.getByRole("region", { name: "Bytes" });
  await open(page, fixture("reports/log-byte-offset.spv"), "Bytes");
  await expect(bytes.locator(".word").first()).toHaveText("03 02 23 07");
  await bytes.locator(".digits").getByTitle("0x18 ").click();
  await expect(selected(page)).toContainText("OpCapability Shader");
  await goTo(page, "OpIMul");
  await button(page, "Words").click();
  await expect(bytes.locator(".digits .chosen")).toHaveText(["00050084", "00000022", "00000025", "00000023", "00000024"]);

  await button(page, "Size").click();
  await expect(bytes.getByRole("table")).toHaveCount(3);
  await bytes.getByRole("row", { name: "Decorations" }).getByRole("button").click();
  await expect(selected(page)).toContainText("OpDecorate");
});

test("the hex stays at its start for a selection in view, even if it is measured late", async ({ page }) => {
  await page.addInitScript(() => {
    window.ResizeObserver = class extends ResizeObserver {
      constructor(callback) {
        super((...sizes) => setTimeout(() => callback(...sizes), 1000));
      }
    };
  });
  await page.goto("#/inspect?view=bytes&at=3&example=shadow.frag.spv");
  const hex = page.getByRole("region", { name: "Hex" });
  await expect(hex.locator(".word.chosen").first()).toBeInViewport();
  await expect(hex.getByText("03 02 23 07")).toBeInViewport();
});
