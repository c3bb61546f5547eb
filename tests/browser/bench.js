// The page's part of `cargo xtask bench`. Its arguments are a large module, and the seconds that spirv-dis takes on it.
import { copyFileSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import config from "./playwright.config.js";
import { serve } from "./serve.js";

const [file, peerSeconds] = process.argv.slice(2);
const RUNS = 3;

/** For each text tool, an input and what is then typed at its end. */
const TYPING = {
  "reference?q=": "OpImageSampleImplicitLod",
  "mangle?q=": "fract(float4, global float4 *)",
  "fold?q=length(vec3(1, 2, 3))": " * 1234567.0 + 89.25 / 3.0",
  intrinsics: "const int width = 12345 + 678;",
};

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const list = (tasks) => tasks.join(", ") || "none";

const { server, url } = await serve();
const browser = await chromium.launch(config.use.launchOptions);

/** A page with nothing cached, which notes each task of over 50 ms. */
async function visit(route) {
  const page = await (await browser.newContext({ viewport: config.use.viewport, serviceWorkers: "block" })).newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(`${url}#/${route}`);
  await page.locator("main h1").waitFor();
  await page.waitForLoadState("networkidle");
  await page.evaluate(noteLongTasks);
  return page;
}

function noteLongTasks() {
  window.longTasks = [];
  new PerformanceObserver((tasks) => window.longTasks.push(...tasks.getEntries().map((it) => Math.round(it.duration)))).observe({ type: "longtask" });
}

/** Notes how long the page's own code ran in each slow frame. The browser leaves out scripts of under 5 ms. */
function noteScripts() {
  window.scripts = [];
  const inScripts = (frame) => Math.round(frame.scripts.reduce((sum, it) => sum + it.duration, 0));
  new PerformanceObserver((frames) => window.scripts.push(...frames.getEntries().map(inScripts))).observe({ type: "long-animation-frame" });
}

async function drop(page, files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 300, y: 20, data });
}

/** The long tasks from the drop until all files are in the project's table, and the page's share of them. */
async function readProject(files) {
  const page = await visit("project");
  await page.evaluate(noteScripts);
  await drop(page, files);
  const isDone = () => document.querySelector(".sheet h2")?.textContent.endsWith("of 1,000") && document.querySelectorAll("tbody tr").length === 100;
  await page.waitForFunction(isDone, null, { polling: 250 });
  await page.waitForTimeout(500);
  const [longTasks, scripts] = await page.evaluate(() => [window.longTasks, window.scripts]);
  await page.context().close();
  return longTasks.length ? `${list(longTasks)}, with at most ${Math.max(5, ...scripts)} ms of the page's code in one frame` : "none";
}

/** What the browser itself spends on such a drop: the page only accepts it. */
async function dropOnEmptyPage(files) {
  const page = await (await browser.newContext()).newPage();
  await page.evaluate(noteLongTasks);
  await page.evaluate(() => ["dragenter", "dragover", "drop"].forEach((type) => addEventListener(type, (event) => event.preventDefault())));
  await drop(page, files);
  await page.waitForTimeout(1000);
  const longTasks = await page.evaluate(() => window.longTasks);
  await page.context().close();
  return longTasks;
}

async function dropManyFiles() {
  const examples = new URL("../../web/examples/", import.meta.url);
  const [folder, modules] = [mkdtempSync(join(tmpdir(), "spvlens-")), readdirSync(examples).filter((name) => name.endsWith(".spv"))];
  try {
    const files = Array.from({ length: 1000 }, (_, index) => join(folder, `${index}.spv`));
    files.forEach((path, index) => copyFileSync(new URL(modules[index % modules.length], examples), path));
    console.log(`tasks of over 50 ms for a dropped folder of 1,000 files: ${await readProject([folder])}`);
    console.log(`for the same as loose files: ${await readProject(files)}; on an empty page: ${list(await dropOnEmptyPage(files))}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function readLargeModule() {
  const page = await visit("inspect");
  const [listing, nodes] = [page.getByRole("region", { name: "Listing" }), []];
  const count = async () => nodes.push(await page.evaluate(() => document.querySelectorAll("*").length));
  await page.evaluate(() => {
    addEventListener("change", () => (window.chosen = performance.now()), true);
    new MutationObserver(() => (window.shown ??= document.querySelector(".row .keyword") ? performance.now() : undefined)).observe(document.body, { childList: true, subtree: true });
  });
  await page.locator("input[type=file]").first().setInputFiles(file);
  await page.waitForFunction(() => window.shown);
  const seconds = await page.evaluate(() => (window.shown - window.chosen) / 1000);
  await listing.hover();
  for (let step = 1; step <= 20; step++) {
    await listing.evaluate((list, part) => list.scrollTo(0, part * list.scrollHeight), step / 20);
    await page.mouse.wheel(0, 400);
    await page.waitForTimeout(100);
    await count();
  }
  await listing.locator(".row").last().getByText("OpFunctionEnd").waitFor();
  const box = page.getByRole("searchbox", { name: "Find in the module" });
  await box.pressSequentially("OpFMul", { delay: 80 });
  await box.press("Enter");
  await listing.locator(".row[aria-current]").getByText("OpFMul").waitFor();
  await box.fill("no such text");
  await page.getByText("No row has this text").waitFor();
  const longTasks = await page.evaluate(() => window.longTasks);
  await page.context().close();
  return { seconds, nodes, longTasks };
}

/** The milliseconds from each key until the page has the answer and is no longer busy. */
async function type(route, text) {
  const page = await visit(route);
  await page.locator("main :is(.editor textarea, input.search)").press("Control+End");
  await page.keyboard.type(" ");
  await page.waitForLoadState("networkidle");
  await page.waitForTimeout(500);
  await page.evaluate(() => {
    [window.waiting, window.delays] = [[], []];
    addEventListener("input", () => window.waiting.push(performance.now()), true);
    const answer = document.querySelector("main .answer");
    new MutationObserver(() => {
      if (answer.ariaBusy === "false") window.delays.push(...window.waiting.splice(0).map((typed) => performance.now() - typed));
    }).observe(answer, { attributeFilter: ["aria-busy"] });
  });
  await page.keyboard.type(text, { delay: 120 });
  await page.waitForFunction((keys) => window.delays.length === keys, text.length);
  const delays = await page.evaluate(() => window.delays);
  await page.context().close();
  return delays;
}

try {
  const runs = [];
  for (let run = 0; run < RUNS; run++) runs.push(await readLargeModule());
  const [seconds, nodes, longTasks] = [median(runs.map((it) => it.seconds)), runs.flatMap((it) => it.nodes), runs.flatMap((it) => it.longTasks)];
  console.log(`the page has its first rows after ${seconds.toFixed(2)} s, and spirv-dis ends after ${Number(peerSeconds).toFixed(1)} s: ${(peerSeconds / seconds).toFixed(1)}x`);
  console.log(`elements from the first row to the last: ${Math.min(...nodes)} to ${Math.max(...nodes)}`);
  console.log(`tasks of over 50 ms in ${RUNS} runs of loading, scrolling and searching: ${list(longTasks)}`);
  await dropManyFiles();
  for (const [route, text] of Object.entries(TYPING)) {
    const delays = await type(route, text);
    console.log(`keystroke to answer in ${route.split("?")[0]}: median ${median(delays).toFixed(1)} ms, worst ${Math.max(...delays).toFixed(1)} ms`);
  }
} finally {
  await browser.close();
  server.close();
}
