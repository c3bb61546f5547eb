// The main jobs and a large module, in Firefox. `node --test` runs this; the details are tested in Chromium.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Key } from "selenium-webdriver";
import { labelled, launch } from "./firefox-page.js";

const [ANSWER, LISTING] = ["Answer", "Listing"].map(labelled);

const fixture = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));
const example = (name) => fileURLToPath(new URL(`../../web/examples/${name}`, import.meta.url));

const page = await launch();
after(() => page.close());

/** A test that also fails on an uncaught error in the page. */
const job = (name, steps) =>
  test(name, async (context) => {
    page.takeErrors();
    await steps(context);
    assert.deepEqual(page.takeErrors(), [], "uncaught errors");
  });

async function open(path) {
  await page.visit("inspect");
  await page.choose(labelled("Open a SPIR-V file"), path);
  await page.shows(LISTING, /\bOp[A-Z]/);
}

/** Shows another view of the open module by its route. */
const showView = (name) =>
  page.evaluate((name) => {
    const settings = new URLSearchParams(location.hash.split("?")[1]);
    settings.set("view", name);
    location.hash = `#/inspect?${settings}`;
  }, name);

async function typeInto(tool, text, box = "textarea") {
  await page.visit(`${tool}?q=`);
  await (await page.find(`main ${box}`)).sendKeys(text);
}

/** A valid compute shader of at least `bytes`, whose function builds one vector again and again. */
function largeModule(bytes) {
  const instruction = (opcode, ...operands) => [((operands.length + 1) << 16) | opcode, ...operands];
  const [main, voidType, signature, uint, vector, constant, label, firstResult] = [1, 2, 3, 4, 5, 6, 7, 8];
  const construct = (result) => instruction(80, vector, result, constant, constant, constant, constant); // OpCompositeConstruct
  const size = construct(0).length;
  const count = Math.ceil(bytes / (4 * size));
  const start = [
    [0x07230203, 0x00010000, 0, firstResult + count, 0],
    instruction(17, 1), // OpCapability Shader
    instruction(14, 0, 1), // OpMemoryModel Logical GLSL450
    instruction(15, 5, main, Buffer.from("main").readUInt32LE(), 0), // OpEntryPoint GLCompute
    instruction(16, main, 17, 1, 1, 1), // OpExecutionMode LocalSize
    instruction(19, voidType), // OpTypeVoid
    instruction(33, signature, voidType), // OpTypeFunction
    instruction(21, uint, 32, 0), // OpTypeInt
    instruction(23, vector, uint, 4), // OpTypeVector
    instruction(43, uint, constant, 7), // OpConstant
    instruction(54, voidType, main, 0, signature), // OpFunction
    instruction(248, label), // OpLabel
  ].flat();
  const end = [instruction(253), instruction(56)].flat(); // OpReturn, OpFunctionEnd
  const words = new Uint32Array(start.length + size * count + end.length);
  words.set(start);
  for (let index = 0; index < count; index++) words.set(construct(firstResult + index), start.length + size * index);
  words.set(end, words.length - end.length);
  return words;
}

job("a valid module is called valid", async () => {
  await open(example("blur.comp.spv"));
  await page.shows("main", /(?<!in)valid for Vulkan 1\.2/i);
});

job("an invalid module is called invalid, and Problems says why", async () => {
  await open(example("broken.frag.spv"));
  await page.shows("main", /invalid for Vulkan 1\.2/i, "4 errors");
  await showView("problems");
  await page.shows(labelled("Problems"), "%28 = OpFMul", "Flat-04744");
});

job("Requirements judges a module against a profile", async () => {
  const pane = labelled("Requirements");
  await open(fixture("reports/cap-int64-blame.spv"));
  await showView("requirements");
  await page.shows(pane, "Roadmap 2024", "Lacks shaderInt64, for Int64");
  await page.choose("input[type=file][accept='.json']", fixture("profiles/elder.json"));
  await page.shows(pane, /yes An elder/i);
});

job("Code shows a module as GLSL", async () => {
  await open(example("shadow.frag.spv"));
  await showView("code");
  await page.shows(labelled("Lines of code"), /layout\(location = 0\)|void main\(\)/);
});

job("Compare finds the member that has moved", async () => {
  await page.visit("compare");
  await page.choose(labelled("Open two files to compare"), example("material-1.frag.spv"), example("material-2.frag.spv"));
  await page.shows(labelled("Summary"), "break the host", "exposure", "NoContraction");
  await page.shows(labelled("Lines of both modules"), /\bOp[A-Z]/);
});

job("Reference looks up a capability", async () => {
  await typeInto("reference", "rayquerykhr", "input[type=search]");
  await page.shows(ANSWER, "RayQueryKHR 4472", "SPV_KHR_ray_query");
});

job("Mangle gives a signature's symbol", async () => {
  await typeInto("mangle", "fract(float4, float4 *)");
  await page.shows(ANSWER, "_Z5fractDv4_fPU3AS4S_");
});

job("Fold gives an expression's bits", async () => {
  await typeInto("fold", "1.0 / 3.0");
  await page.shows(ANSWER, "0x3eaaaaab");
});

job("Intrinsics names a declaration's instruction", async () => {
  await typeInto("intrinsics", "spirv_instruction(id = 5056) uvec2 clock(uint scope);");
  await page.shows(ANSWER, "OpReadClockKHR");
});

job("a pasted error message is explained", async () => {
  // The clipboard is filled as a user fills it, from a box.
  const modifier = process.platform === "darwin" ? Key.COMMAND : Key.CONTROL;
  await typeInto("fold", "SPIR-V Capability Int64 was declared, but VkPhysicalDeviceFeatures::shaderInt64 is not enabled.");
  await (await page.find("main textarea")).sendKeys(modifier, "a", "x");
  await open(fixture("reports/cap-int64-blame.spv"));
  await (await page.find(LISTING)).sendKeys(modifier, "v");
  await page.shows(labelled("In this message"), "The open module needs Int64", "OpTypeInt 64 0");
});

job("a module of 100 MB opens, scrolls to its last row and is searched", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "spvlens-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "large.spv");
  writeFileSync(path, largeModule(100_000_000));
  await open(path);

  // Firefox lays out no element as tall as these rows, so the text must be in view and not only there.
  const isInView = (selector, text) => {
    const listing = document.querySelector(selector);
    const holders = Array.from(listing.querySelectorAll("*")).filter((it) => it.textContent.includes(text));
    const [row, frame] = [holders.at(-1)?.getBoundingClientRect(), listing.getBoundingClientRect()];
    return row !== undefined && row.top >= frame.top - 1 && row.bottom <= Math.min(frame.bottom, innerHeight) + 1;
  };
  const comesIntoView = (text) => page.waitFor(() => page.evaluate(isInView, LISTING, text), () => `${text} is not in view`);
  await page.evaluate((listing) => listing.scrollTo(0, listing.scrollHeight), await page.find(LISTING));
  await comesIntoView("OpFunctionEnd");
  assert((await page.evaluate(() => document.querySelectorAll("*").length)) < 5000, "more than the visible rows are elements");

  await (await page.find(labelled("Find in the module"))).sendKeys("%2345678", Key.ENTER);
  await page.shows(`${LISTING} [aria-current]`, "%2345678 = OpCompositeConstruct");
  await comesIntoView("%2345678");
});
