// The built site in a stock Firefox, which Playwright cannot drive.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { By, error } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import logInspector from "selenium-webdriver/bidi/logInspector.js";
import { serve } from "./serve.js";

/** Long enough for the large module on a machine that is busy with the rest of CI. */
const WAIT_MILLISECONDS = 120_000;

/** Firefox has no one switch for its services. With these it resolves no name, and the site has a numeric address. */
const PREFERENCES = JSON.parse(readFileSync(new URL("firefox-preferences.json", import.meta.url)));

/** What a worker says if its page is left while it starts. If an import fails otherwise, an answer is missing. */
const ABORTED_IMPORT = /error loading dynamically imported module/;

function program(variable) {
  assert(process.env[variable], `${variable} must name a program; \`cargo xtask test site\` sets it`);
  return process.env[variable];
}

/** The selector of the element with this accessible name. */
export const labelled = (name) => `[aria-label="${name}"]`;

/** Starts the server and the browser. */
export async function launch() {
  const options = new firefox.Options().setBinary(program("SPVLENS_FIREFOX")).addArguments("--headless", "--width=1440", "--height=1000").enableBidi();
  for (const [name, value] of Object.entries(PREFERENCES)) options.setPreference(name, value);
  // The service worker would download the whole site.
  options.setPreference("dom.serviceWorkers.enabled", false);
  const driver = firefox.Driver.createSession(options, new firefox.ServiceBuilder(program("GECKODRIVER")).setHostname("127.0.0.1").build());
  const errors = [];
  await (await logInspector(driver)).onJavascriptException(({ text }) => ABORTED_IMPORT.test(text) || errors.push(text));
  const { server, url } = await serve();

  /** Polls until `probe` gives something, and gives that. `failure` says what was there instead. */
  const waitFor = (probe, failure) =>
    driver.wait(probe, WAIT_MILLISECONDS, undefined, 50).catch(async (cause) => {
      throw cause instanceof error.TimeoutError ? new Error(`${await failure()}\nUncaught errors: ${errors.join("\n") || "none"}`) : cause;
    });
  const find = (selector) => waitFor(async () => (await driver.findElements(By.css(selector)))[0], () => `there is no ${selector}`);
  const textOf = (selector) =>
    driver.executeScript((it) => Array.from(document.querySelectorAll(it), (element) => element.innerText).join(" ").replace(/\s+/g, " "), selector);

  return {
    find,
    waitFor,
    evaluate: (script, ...parameters) => driver.executeScript(script, ...parameters),

    /** Loads the page afresh, at the route after `#/`. */
    async visit(route) {
      await driver.get("about:blank");
      await driver.get(`${url}#/${route}`);
    },

    /** Gives files on the disk to a file input. */
    choose: async (selector, ...paths) => (await find(selector)).sendKeys(paths.join("\n")),

    /** Waits until the rendered text of `selector` has each of `expected`, which are strings or patterns. */
    async shows(selector, ...expected) {
      const lacking = (text) => expected.filter((it) => !(it instanceof RegExp ? it.test(text) : text.includes(it)));
      const failure = (text) => `${selector} lacks ${lacking(text).join(" and ")}. It shows: ${text.slice(0, 2000)}`;
      await waitFor(async () => lacking(await textOf(selector)).length === 0, () => textOf(selector).then(failure));
    },

    /** Gives the uncaught errors since the last call. */
    takeErrors: () => errors.splice(0),

    async close() {
      server.closeAllConnections();
      server.close();
      await driver.quit();
    },
  };
}
