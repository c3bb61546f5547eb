import { answer, choose, expect, findings, fixture, listing, showView, tab, test } from "./site.js";

const open = (page, text, settings = "") => page.goto(`#/mangle?${settings}q=${encodeURIComponent(text)}`);
const headline = (page) => answer(page).locator(".headline output");
const region = (page, name) => page.getByRole("region", { name, exact: true });
const dialects = (page) => region(page, "Dialects").getByRole("listitem");
const parts = (page) => page.getByRole("list", { name: "Parts" }).getByRole("listitem");

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("a signature gives its symbol, which is copied and gives it back", async ({ page }) => {
  await page.goto("#/mangle");
  await page.getByRole("textbox").fill("");
  await page.getByRole("textbox").pressSequentially("atomic_and(volatile __global uint *p, uint value)");
  await expect(headline(page)).toHaveText("_Z10atomic_andPU3AS1Vjj");
  await expect(parts(page).locator(".code")).toHaveText(["_Z", "10", "atomic_and", "P", "U3AS1", "V", "j", "j"]);

  await page.getByRole("button", { name: "Copy" }).first().click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  await page.getByRole("textbox").press("ControlOrMeta+a");
  await page.getByRole("textbox").press("ControlOrMeta+v");
  await expect(headline(page)).toHaveText("atomic_and(volatile __global uint *, uint)");
});

test("a misspelt type is underlined and fixed, and the fix can be undone", async ({ page }) => {
  await open(page, "/* 😀 */ mix2(flaot4, float4)");
  await expect(page.locator("[data-finding=warning]")).toHaveText("flaot4");
  await findings(page).getByRole("button", { name: /float4/ }).click();
  await expect(headline(page)).toHaveText("_Z4mix2Dv4_fS_");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(page.getByRole("textbox")).toHaveValue("/* 😀 */ mix2(flaot4, float4)");
});

test("the dialects stand side by side, with what differs marked and what is refused explained", async ({ page }) => {
  await open(page, "f(const global float *, queue_t)");
  await expect(dialects(page).locator(".symbol")).toHaveText([
    "_Z1fPU3AS1Kf9ocl_queue",
    "no symbol",
    "_Z1fPKU3AS1f9ocl_queue",
    "no symbol",
    "_Z1fPU3AS1KfP13__spirv_Queue",
  ]);
  await expect(dialects(page).locator("mark")).toHaveText(["KU3AS1", "P13__spirv_Queue"]);
  await expect(dialects(page).nth(3)).toContainText(/parameter 2.*queue_t.*SPIR 2\.0/);
});

test("a dialect and a switch are chosen from the keyboard, and are kept by the link", async ({ page }) => {
  await open(page, "f(size_t, const global int *)");
  await page.getByRole("radio", { name: /^clang / }).first().focus();
  await page.keyboard.press("ArrowDown");
  await expect(answer(page).locator(".tag")).toHaveText("clang-cl1.2");
  await page.keyboard.press("ArrowDown");
  await expect(headline(page)).toHaveText("_Z1fmPKU3AS1i");
  await page.getByRole("checkbox", { name: /32-bit/ }).check();
  await expect(headline(page)).toHaveText("_Z1fjPKU3AS1i");
  await expect(page.getByRole("checkbox", { name: /32-bit/ })).toBeFocused();

  await tab(page, "Fold").click();
  await tab(page, "Mangle").click();
  await page.reload();
  await expect(page).toHaveURL(/#\/mangle\?dialect=spir-2\.0&switches=32bit&q=f/);
  await expect(headline(page)).toHaveText("_Z1fjPKU3AS1i");
});

test("a switch that a link names with the dialect can be turned off", async ({ page }) => {
  await open(page, "f(size_t)", "dialect=clang-32bit&");
  await expect(headline(page)).toHaveText("_Z1fj");
  await page.getByRole("checkbox", { name: /32-bit/ }).uncheck();
  await expect(headline(page)).toHaveText("_Z1fm");
});

test("a part points at its piece of the signature, and a back-reference at its slot", async ({ page }) => {
  await open(page, "fract(float4 x, local float4 *whole)");
  await parts(page).last().locator(".back-reference").hover();
  await expect(answer(page).locator(".other-form .lit")).toHaveText("__local float4 *");
  await expect(parts(page).nth(2).locator(".slot.lit")).toHaveText("S_");
  await expect(region(page, "Substitutions").locator(".lit > *")).toHaveText(["S_", "float4", "Dv4_f", "once"]);

  await page.getByRole("button", { name: "parameter 2" }).click();
  const picked = (box) => box.value.slice(box.selectionStart, box.selectionEnd);
  expect(await page.getByRole("textbox").evaluate(picked)).toBe("local float4 *whole");
});

test("a symbol that the dialects read differently shows each reading", async ({ page }) => {
  await open(page, "_Z1f11ocl_samplerDv4_fS_");
  await expect(region(page, "Readings").locator("mark")).toHaveText(["sampler_t", "float4"]);
  await expect(headline(page)).toHaveText("f(sampler_t, float4, sampler_t)");
  await page.getByRole("radio", { name: /spir-2\.0/ }).check();
  await expect(headline(page)).toHaveText("f(sampler_t, float4, float4)");
  await expect(region(page, "Substitutions").locator("tbody tr")).toHaveCount(1);
});

test("a truncated symbol is explained, and has parts but no signature", async ({ page }) => {
  await open(page, "_Z6vload4mPU3A");
  await expect(findings(page)).toContainText("cut short in parameter 2");
  await expect(parts(page).locator(".unread .code")).toHaveText("PU3A");
  await expect(headline(page)).toHaveCount(0);
});

test("a friendly name leads to its instruction in the Reference", async ({ page }) => {
  await open(page, "_Z34__spirv_ConvertFToS_Rint16_sat_rtzDv16_f");
  await expect(answer(page)).toContainText("rounds toward zero");
  await answer(page).getByRole("link", { name: "OpConvertFToS" }).click();
  await expect(answer(page).locator("details[open]")).toContainText("Float Value");
});

test("a pasted log is demangled and copied, and its symbols can be followed", async ({ page }) => {
  const log = [
    "<b>ld</b>: undefined reference to `_Z6vload4mPKU3AS2f'",
    "in _ZN3foo3barEv: _Z18get_sub_group_size",
  ].join("\n");
  const demangled = log
    .replace("_Z6vload4mPKU3AS2f", "vload4(ulong, const __constant float *)")
    .replace("_ZN3foo3barEv", "foo::bar()");
  await page.goto("#/mangle");
  await page.evaluate((text) => navigator.clipboard.writeText(text), log.replace("\n", "\r\n"));
  await page.getByRole("textbox").press("ControlOrMeta+a");
  await page.getByRole("textbox").press("ControlOrMeta+v");
  await expect(region(page, "Demangled text").locator("output")).toHaveText(demangled);
  await region(page, "Demangled text").getByRole("button", { name: "Copy" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(demangled);

  const symbols = region(page, "Symbols").getByRole("listitem");
  await expect(symbols).toHaveText([/no parameter list/, /spir-2\.0, spir-1\.2.*_Z6vload4mPU3AS2Kf/, /foo::bar\(\)C\+\+/]);
  await symbols.first().getByRole("link").click();
  await findings(page).getByRole("button", { name: /Add/ }).click();
  await expect(headline(page)).toHaveText("get_sub_group_size(void)");
  await page.goBack();
  await expect(page.getByRole("textbox")).toHaveValue(log);
});

test("a symbol that is no overload gets the nearest ones, and leads to all", async ({ page }) => {
  await open(page, "_Z6vload4mPKf");
  await expect(findings(page)).toContainText("the pointer is private here; the overloads take generic or constant");
  await expect(page.getByRole("list", { name: "The nearest" }).locator("mark")).toHaveText([
    "const __constant float *",
    "const __generic float *",
  ]);
  await region(page, "Built-in").getByRole("link", { name: /overloads/ }).click();
  await page.getByRole("searchbox").fill("vload4 half local");
  await expect(region(page, "Overloads").locator("td")).toHaveText([
    "half4 vload4(size_t, const __local half *)",
    "_Z6vload4mPU3AS3KDh",
    "1.2, 3.0",
  ]);
  await region(page, "Overloads").getByRole("link").click();
  await expect(headline(page)).toHaveText("_Z6vload4mPU3AS3KDh");
});

test("a built-in in a spelling that clang's library lacks matches only once it is fixed", async ({ page }) => {
  await open(page, "_Z6vload4mPKU3AS4f");
  await expect(findings(page)).toContainText("does not link: a library built by clang for SPIR has _Z6vload4mPU3AS4Kf");
  await expect(region(page, "Built-in").getByRole("heading", { level: 3 })).toHaveText(["The nearest"]);
  await findings(page).getByRole("button", { name: /Change/ }).click();
  await expect(region(page, "Built-in").getByRole("heading", { level: 3 })).toHaveText(["It matches"]);
});

test("the link of an overload opens the symbol that stands beside it", async ({ page }) => {
  await open(page, "_Z6vload4jPU3AS4Kf");
  await page.getByRole("list", { name: /It matches only in a 32-bit library/ }).getByRole("link").click();
  await expect(headline(page)).toHaveText("_Z6vload4jPU3AS4Kf");

  await open(page, "vload4(size_t, const private float3 *)", "dialect=spir-2.0&switches=32bit&");
  await expect(headline(page)).toHaveText("_Z6vload4jPKDv3_f");
  const nearest = page.getByRole("list", { name: "The nearest" }).getByRole("listitem").first();
  const symbol = await nearest.locator("small code").textContent();
  await nearest.getByRole("link").click();
  await expect(headline(page)).toHaveText(symbol);
});

test("a code in the table of types opens in its dialect, with the switches", async ({ page }) => {
  await page.goto("#/types?switches=32bit,int-enums");
  await page.getByRole("link", { name: "size_t", exact: true }).click();
  await expect(headline(page)).toHaveText("_Z1fj");
  await page.goBack();
  await page.getByRole("row", { name: /^memory_order/ }).getByRole("cell").nth(2).getByRole("link").click();
  await expect(headline(page)).toHaveText("_Z1fi");
  await expect(answer(page).locator(".tag")).toHaveText("spir-2.0-32bit-int-enums");
});

test("a dialect chosen earlier counts for a log's text, list and links alike, until it is cleared", async ({ page }) => {
  const [text, symbols] = [region(page, "Demangled text").locator("output"), region(page, "Symbols").getByRole("listitem")];
  await open(page, "f(int)");
  await page.getByRole("radio", { name: /^spir-2\.0/ }).check();
  await page.getByRole("textbox").fill("_Z1f11ocl_samplerDv4_fS_ _Z3absi");
  await expect(text).toHaveText("f(sampler_t, float4, float4) abs(int)");
  await expect(symbols.first()).toContainText("f(sampler_t, float4, float4)");
  await expect(symbols.first().getByRole("link")).toHaveAttribute("href", /dialect=spir-2\.0/);

  const settings = answer(page).getByRole("group", { name: "Settings" });
  await expect(settings).toContainText("spir-2.0");
  await settings.getByRole("button", { name: "Clear" }).click();
  await expect(text).toHaveText("f(sampler_t, float4, sampler_t) abs(int)");
  await expect(symbols.first()).toContainText("f(sampler_t, float4, sampler_t)");
  await expect(settings).toHaveCount(0);
});

test("the catalogue is fetched on first use, and a failure costs only the check", async ({ page, context }) => {
  let fetches = 0;
  await context.route("**/builtins.txt", (route) => (++fetches === 1 ? route.abort() : route.continue()));
  await page.goto("#/fold");
  await expect(answer(page).locator("output")).toBeVisible();
  expect(fetches).toBe(0);

  await open(page, "_Z3absi");
  await expect(headline(page)).toHaveText("abs(int)");
  await expect(findings(page)).toContainText("could not be loaded");
  await page.getByRole("link", { name: "Built-ins" }).click();
  await expect(region(page, "Overloads").locator("tbody tr")).toHaveCount(100);
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(region(page, "Overloads").locator("tbody tr")).toHaveCount(200);
  expect(fetches).toBe(2);
});

test("the table of types follows its switches", async ({ page }) => {
  await page.goto("#/mangle");
  await page.getByRole("link", { name: "Types" }).click();
  const codes = page.getByRole("row", { name: /^memory_order/ }).getByRole("cell");
  const named = "12memory_order";
  await expect(codes).toHaveText([named, "none", named, named, named, "2.0"]);
  await page.getByRole("checkbox", { name: /memory_order/ }).check();
  await expect(codes).toHaveText([named, "none", "i", "i", named, "2.0"]);
});

test("a SYCL symbol is taken apart, says why it does not link, and leads to its instruction", async ({ page }) => {
  await page.goto("#/mangle");
  await page.getByRole("link", { name: "A SYCL atomic" }).click();
  await expect(headline(page)).toHaveText(
    "__spirv_AtomicSMax(__global long *, __spv::Scope::Flag, __spv::MemorySemanticsMask::Flag, long)",
  );
  await expect(parts(page).locator(".code").nth(4)).toHaveText("NS1_19MemorySemanticsMask4FlagE");
  await expect(findings(page)).toContainText("_Z18__spirv_AtomicSMaxPU3AS1liil");
  await answer(page).getByRole("link", { name: "OpAtomicSMax" }).click();
  await expect(answer(page).locator("details[open]")).toContainText("Semantics");
});

test("a template gives its symbol for SYCL and for C++ for OpenCL", async ({ page }) => {
  await open(page, "template <class T> T __spirv_Load<int>(const T *, int &)");
  await expect(headline(page)).toHaveText("_Z12__spirv_LoadIiET_PKS0_Ri");
  await dialects(page).first().getByRole("radio").check();
  await expect(headline(page)).toHaveText("_Z12__spirv_LoadIiET_PKS0_RU3AS4i");
});

test("a C++ symbol in the paste box is read", async ({ page }) => {
  await page.goto("#/fold");
  await page.getByRole("button", { name: "Paste anything" }).click();
  await page.getByRole("textbox", { name: "Paste anything" }).fill("_ZTSZ4mainE4Blur");
  await expect(page.getByText("main::Blur").first()).toBeVisible();
});

test("a kernel's C++ names reach the outline, the listing and Code", async ({ page }) => {
  await page.goto("#/inspect");
  await choose(page, "a.spvasm", fixture("mangle/sycl-kernel.spvasm"));
  const signature = "sycl::_V1::id<1>::operator[](int) const";
  const outline = page.getByRole("complementary", { name: "Outline" });
  await expect(outline).toContainText("Kernel main::'lambda'(sycl::_V1::handler &)");
  await expect(outline.getByRole("button", { name: signature })).toBeVisible();
  await expect(listing(page)).toContainText(signature);
  await showView(page, "Code");
  await expect(page.getByText("id_index").first()).toBeVisible();
});
