// Takes the manual's screenshots from dist/, in both themes. Run it with SPVLENS_CHROMIUM set.
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import config from "./playwright.config.js";
import { serve } from "./serve.js";

/** For each picture: its route, text that shows when it is ready, and its height. */
const PICTURES = {
  start: ["#/", "Is it valid?", 780],
  inspect: ["#/inspect?at=151&example=blur.comp.spv", "What it does", 740],
  code: ["#/inspect?view=code&at=139&example=shadow.frag.spv", "void main", 640],
  validation: ["#/inspect?view=problems&example=broken.frag.spv", "cannot be interpolated", 640],
  requirements: ["#/inspect?view=requirements&example=blur.comp.spv", "Runs on", 640],
  interface: ["#/inspect?view=interface&example=particles.comp.spv", "floorHeight", 700],
  compare: ["#/compare?old=material-1.frag.spv&new=material-2.frag.spv", "exposure", 860],
  containers: ["#/inspect?example=shaders.h", "Open all in tabs", 360],
  reference: ["#/reference?q=OpFMod", "mod(x, y)", 680],
  mangle: ["#/mangle?q=_Z6remquoDv4_fS_PU3AS4Dv4_i", "remquo(float4", 680],
  fold: ["#/fold?q=0.1%20%2B%200.2", "0x3e99999a", 680],
  intrinsics: ["#/intrinsics", "OpReadClockKHR", 680],
};

const { server, url } = await serve();
const browser = await chromium.launch(config.use.launchOptions);
try {
  for (const [name, [route, text, height]] of Object.entries(PICTURES)) {
    const context = await browser.newContext({ viewport: { width: 1360, height }, serviceWorkers: "block" });
    const page = await context.newPage();
    await page.goto(url + route);
    await page.getByText(text).first().waitFor();
    await page.waitForLoadState("networkidle");
    await page.waitForTimeout(1000);
    await page.evaluate(() => document.querySelector("main").focus());
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: fileURLToPath(new URL(`../../docs/pictures/${name}-${colorScheme}.png`, import.meta.url)) });
    }
    await context.close();
  }
} finally {
  await browser.close();
  server.close();
}
