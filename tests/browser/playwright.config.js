import { defineConfig } from "@playwright/test";

const executablePath = process.env.SPVLENS_CHROMIUM;
if (!executablePath) {
  throw new Error("SPVLENS_CHROMIUM must name a Chromium; `cargo xtask test site` sets it");
}

const disabledFeatures = [
  // Chromium draws the address bar of each window as a page of its own, which costs as much as a short test.
  ["PreloadTopChromeWebUI", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI", "WebUIReloadButton"],
  // This list replaces Playwright's. Of that, these keep Chromium off the network,
  ["AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"],
  // and these keep navigation and input predictable.
  ["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "PaintHolding"],
].flat();

export default defineConfig({
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  // On a machine that is busy with the rest of CI, a wait can run out. The report lists such a test as flaky.
  retries: process.env.CI ? 1 : 0,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: {
    // It would download the whole site in every test. `offline.spec.js` allows it.
    serviceWorkers: "block",
    viewport: { width: 1440, height: 900 },
    launchOptions: {
      executablePath,
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        `--disable-features=${disabledFeatures}`,
        "--disable-gpu",
        "--disable-quic",
        "--disable-sync",
        "--no-first-run",
      ],
    },
  },
});
