import { defineConfig } from "@playwright/test";

const executablePath = process.env.SPVLENS_CHROMIUM;
if (!executablePath) {
  throw new Error("SPVLENS_CHROMIUM must name a Chromium; `cargo xtask test site` sets it");
}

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
        "--disable-quic",
        "--disable-sync",
        "--no-first-run",
      ],
    },
  },
});
