// The JavaScript package, installed in an empty folder.
import { execFileSync, execSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "@playwright/test";
import { serve } from "./serve.js";

const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const example = readFileSync(inCheckout("docs/package.md"), "utf8").split("```js\n")[1].split("```")[0];
/** What the example's comments say that it prints. */
const printed = [...example.matchAll(/; \/\/ (.*)/g)].map((it) => JSON.parse(it[1]));

let folder;
test.describe.configure({ mode: "serial" });
test.beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), "spvlens-"));
  const { version } = JSON.parse(readFileSync(inCheckout("crates/wasm/package/package.json")));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  execSync(`npm install --offline --no-audit --no-fund "${inCheckout(`target/npm/spvlens-${version}.tgz`)}"`, { cwd: folder });
});
test.afterAll(() => rmSync(folder, { recursive: true }));

/** The values that a script logs in Node. */
function run(script) {
  writeFileSync(join(folder, "script.js"), `console.log = (value) => process.stdout.write(JSON.stringify(value) + "\\n");\n${script}`);
  return execFileSync(process.execPath, ["script.js"], { cwd: folder, encoding: "utf8" }).trim().split("\n").map((line) => JSON.parse(line));
}

test("the manual's example runs in Node", () => {
  expect(printed).toHaveLength(6);
  expect(run(example)).toEqual(printed);
});

test("it runs in a browser too", async ({ page }) => {
  const imports = JSON.stringify({ imports: { spvlens: "./node_modules/spvlens/index.js" } });
  writeFileSync(join(folder, "index.html"), `<script type="importmap">${imports}</script><script type="module">window.logged = []; console.log = (it) => logged.push(it); ${example}</script>`);
  const { server, url } = await serve(folder);
  await page.goto(url);
  await expect.poll(() => page.evaluate(() => window.logged)).toEqual(printed);
  server.closeAllConnections();
  server.close();
});

test("modules go both ways, 64 bits are kept, and errors have their places", () => {
  const [text, isSame, bits, signature, damage, refusal] = run(`
    import { readFileSync } from "node:fs";
    import { load } from "spvlens";
    const [engine, file] = [await load(), readFileSync(${JSON.stringify(inCheckout("tests/fixtures/disassembly/operands.spv"))})];
    const caught = (work) => { try { work(); } catch (error) { return [error.name, error.code, error.message, error.diagnostics]; } };
    console.log(engine.disassemble(new Uint32Array(new Uint8Array(file).buffer)));
    console.log(file.subarray(20).equals(engine.assemble(engine.disassemble(file, { raw_ids: true })).subarray(20)));
    console.log(engine.reflect("OpDecorate %n SpecId 1  %t = OpTypeInt 64 0  %n = OpSpecConstant %t 0", { n: 2n ** 64n - 3n }).spec_constants[0].bits);
    console.log(engine.demangle("_Z3absi"));
    console.log(caught(() => engine.disassemble(file.subarray(0, 30))));
    console.log(caught(() => engine.ask("rows", { module: 7 })));`);
  expect(text).toBe(readFileSync(inCheckout("tests/fixtures/disassembly/default.txt"), "utf8"));
  expect([isSame, bits, signature]).toEqual([true, ["0xfffffffffffffffd"], "abs(int)"]);
  expect(damage).toEqual(["SpvlensError", "truncated", expect.stringContaining("cut short"), [expect.objectContaining({ code: "truncated", offset: 28 })]]);
  expect(refusal).toEqual(["SpvlensError", "module-not-open", "module 7 is not open", []]);
});

test("extract gives each module as a file, and the other methods do not take the first for all", () => {
  const [modules, several, none] = run(`
    import { readFileSync } from "node:fs";
    import { load } from "spvlens";
    const [engine, header] = [await load(), readFileSync(${JSON.stringify(inCheckout("tests/fixtures/containers/two-modules.h"))})];
    const codeOf = (work) => { try { work(); } catch (error) { return error.code; } };
    console.log(engine.extract(header).modules.map((it) => [it.name, it.size, engine.needs(it.file).declared]));
    console.log([codeOf(() => engine.needs(header)), engine.validate(header).valid]);
    console.log(codeOf(() => engine.extract("nothing")));`);
  expect(modules).toEqual([["plot_vert", 664, ["Shader"]], ["plot_frag", 560, ["Shader", "Float64"]]]);
  expect([several, none]).toEqual([["several-modules", false], "not-spirv"]);
});

test("validate takes spirv-val's flags, and throws only for a wrong call", () => {
  const path = (name) => JSON.stringify(inCheckout(`tests/fixtures/${name}`));
  const [flat, layouts, foreign, refusal, runs] = run(`
    import { readFileSync } from "node:fs";
    import { load } from "spvlens";
    const [engine, flat, scalar] = [await load(), readFileSync(${path("validation/flat.spv")}), readFileSync(${path("validation/scalar-layout.spvasm")}, "utf8")];
    console.log(engine.validate(flat, { target_env: "vulkan1.3" }).diagnostics[0]);
    console.log([false, true].map((scalar_block_layout) => engine.validate(scalar, { target_env: "vulkan1.2", scalar_block_layout }).valid));
    console.log(engine.validate("no module").valid);
    try { engine.validate(flat, { target_env: "vulkan9" }); } catch (error) { console.log(error.code); }
    console.log(engine.needs(flat, { with_roadmap: true }).profiles.map((it) => it.runs));`);
  expect(flat).toMatchObject({ severity: "error", instruction: 17, vuid: "VUID-StandaloneSpirv-Flat-04744" });
  expect([layouts, foreign, refusal, runs]).toEqual([[false, true], false, "unknown-name", [false, false, false]]);
});

test("it decompiles, with other names and entry points, and throws for damage", () => {
  const [text, renamed, unknown, damage, partial] = run(`
    import { readFileSync } from "node:fs";
    import { load } from "spvlens";
    const [engine, file] = [await load(), readFileSync(${JSON.stringify(inCheckout("web/examples/shadow.frag.spv"))})];
    const code = (work) => { try { work(); } catch (error) { return error.code; } };
    console.log(engine.decompile(file));
    const id = /OpName %(\\d+) "received"/.exec(engine.disassemble(file, { raw_ids: true }))[1];
    console.log(engine.decompile(file, { entry: "main", names: { [id]: "brightness" } }));
    console.log(code(() => engine.decompile(file, { entry: "absent" })));
    console.log(code(() => engine.decompile(file.subarray(0, file.length - 6))));
    console.log(engine.ask("decompile", {}, file.subarray(0, file.length - 6)));`);
  expect(text).toContain("lights.items[index]");
  expect(renamed).toBe(text.replaceAll("received", "brightness"));
  expect([unknown, damage]).toEqual(["unknown-entry-point", "truncated"]);
  expect(partial).toMatchObject({ text: expect.stringContaining("isBlocked"), reading_only: expect.any(String) });
});

test("it lays out a pipeline and explains a message", () => {
  const paths = ["vert", "geom", "frag"].map((stage) => inCheckout(`tests/fixtures/device/scene/scene.${stage}.spv`));
  const [bindings, value, clue] = run(`
    import { readFileSync } from "node:fs";
    import { load } from "spvlens";
    const [engine, files] = [await load(), ${JSON.stringify(paths)}.map((path) => readFileSync(path))];
    const pipeline = engine.pipeline(files, { constants: { EXPOSURE: 2 } });
    console.log(pipeline.bindings.map((it) => [it.set, it.binding, it.stages.length]));
    console.log(pipeline.specializations[0].value);
    console.log(engine.explain("error: nothing is at Set 0, Binding 3", files)[0]);`);
  expect([bindings, value]).toEqual([[[0, 0, 2], [0, 3, 1], [2, 1, 1]], "2.0"]);
  expect(clue).toMatchObject({ kind: "binding", module: 2 });
});

test("its types are exact", () => {
  writeFileSync(
    join(folder, "user.ts"),
    `${example}
    import type { Diagnostic, reflect } from "spvlens";
    const bindings: reflect.Binding[] = spvlens.reflect(binary, { 0: 1n }).bindings;
    const found: Diagnostic[] = spvlens.ask("open", {}, binary).diagnostics;
    // @ts-expect-error: a binding may have no set.
    const set: number = bindings[0].set;
    // @ts-expect-error: there is no such severity.
    found[0].severity === "fatal";
    // @ts-expect-error: this request has no such field.
    spvlens.ask("fold", { term: "1" });`,
  );
  const tsc = inCheckout("tests/browser/node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "user.ts"], { cwd: folder, stdio: "inherit" });
  const home = join(folder, "node_modules/spvlens");
  const declarations = readdirSync(home, { recursive: true }).filter((name) => name.endsWith(".d.ts"));
  expect(declarations).toHaveLength(3);
  for (const name of declarations) expect(readFileSync(join(home, name), "utf8").replace(/\/\*[^]*?\*\//g, "")).not.toMatch(/\bany\b/);
});

test("diff gives the summary and the unified lines, and takes an invalid module but not a cut one", () => {
  const path = (name) => JSON.stringify(inCheckout(name));
  const [listing, code, same, cut] = run(`
    import { readFileSync } from "node:fs";
    import { load } from "spvlens";
    const [engine, before, after] = [await load(), readFileSync(${path("web/examples/material-1.frag.spv")}), readFileSync(${path("web/examples/material-2.frag.spv")})];
    const invalid = readFileSync(${path("tests/fixtures/damaged/id-zero.spv")});
    console.log(engine.diff(before, after, { context: 0 }));
    console.log(engine.diff(before, after, { as_code: true }).lines);
    console.log(engine.diff(invalid, invalid));
    try { engine.diff(before, after.subarray(0, 30)); } catch (error) { console.log(error.code); }`);
  expect([listing.same, listing.breaking, listing.changes[0].impact]).toEqual([false, true, "host"]);
  expect(["removed", "added", "same"].map((mark) => listing.lines.filter((it) => it.mark === mark).length)).toEqual([listing.removed, listing.added, 0]);
  expect(code).toContainEqual({ mark: "added", text: "    vec2 roughness;", old: null, new: expect.any(Number), within: "Declarations" });
  expect(code.map((it) => it.mark)).toContain("same");
  expect([same.same, same.lines, cut]).toEqual([true, [], "truncated"]);
});
