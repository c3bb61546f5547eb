// What the tests of Compare share.
import { example, expect } from "./site.js";

export const MATERIAL = "#/compare?old=material-1.frag.spv&new=material-2.frag.spv";

export const [OLD, NEW] = ["material-1.frag.spv", "material-2.frag.spv"].map(example);

export const summary = (page) => page.getByRole("region", { name: "Summary" });

export const verdict = (page) => summary(page).getByRole("heading", { level: 2 });

export const lines = (page) => page.getByRole("region", { name: "Lines of both modules" });

export const selectedLines = (page) => lines(page).locator(".row[aria-current]");

export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** The line of the summary about the member that has moved. */
export const movedMember = (page) =>
  page.getByRole("region", { name: "Breaks the host" }).getByRole("listitem").filter({ hasText: "exposure" }).first();

export const expectSides = (page, ...names) => expect(page.locator(".side option:checked")).toHaveText(names);

export const fileOf = (name, bytes) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) });

/** Chooses the contents of `old.spv` and `new.spv` at once. */
export async function compare(page, ...contents) {
  await page.goto("#/compare");
  await page.getByLabel("Open two files to compare").setInputFiles(["old.spv", "new.spv"].map((name, index) => fileOf(name, contents[index])));
}

/** The assembly of a shader that adds `count` times in a chain, and subtracts in the steps that are `changed`. */
export function chain(count, changed = []) {
  const steps = Array.from({ length: count }, (_, step) => `%s${step + 1} = ${changed.includes(step) ? "OpISub" : "OpIAdd"} %uint %s${step} %s0`);
  return `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%s0 = OpConstant %uint 7
%main = OpFunction %void None %signature
%entry = OpLabel
${steps.join("\n")}
OpReturn
OpFunctionEnd`;
}
