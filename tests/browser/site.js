// What every test starts with: the built site under a sub-path, watched for stray requests and errors.
import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { serve } from "./serve.js";

export { expect };

export const test = base.extend({
  site: [
    async ({}, use) => {
      const { server, url } = await serve();
      await use(url);
      server.closeAllConnections();
      server.close();
    },
    { scope: "worker" },
  ],

  baseURL: ({ site }, use) => use(site),

  /** Uncaught errors, and what the policy had to stop. A test that causes one on purpose empties this. */
  errors: [
    async ({ context, site }, use) => {
      const [errors, foreign] = [[], []];
      context.on("weberror", (error) => errors.push(error.error().message));
      context.on("console", (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
      context.on("request", (request) => {
        if (!request.url().startsWith(site)) foreign.push(request.url());
      });
      await use(errors);
      expect(foreign, "requests beyond the site's own files").toEqual([]);
      expect(errors, "uncaught errors").toEqual([]);
    },
    { auto: true },
  ],
});

export const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url));

export const answer = (page) => page.getByRole("region", { name: "Answer" });

export const findings = (page) => page.getByRole("list", { name: "Findings" });

export const listing = (page) => page.getByRole("region", { name: "Listing" });

export const tab = (page, name) =>
  page.getByRole("navigation", { name: "Tools" }).getByRole("link", { name });

export const choose = (page, name, buffer) =>
  page.locator("input[type=file]").first().setInputFiles({ name, mimeType: "application/octet-stream", buffer });

/** A module with `words` after its header. */
export function moduleOf(words, bound) {
  const all = new Uint32Array(5 + words.length);
  all.set([0x07230203, 0x00010000, 0, bound, 0]);
  all.set(words, 5);
  return Buffer.from(all.buffer);
}

export const selected = (page) => listing(page).locator(".row[aria-current]");

/** Opens a module in the inspector, in the view of that name. */
export async function open(page, bytes, view = "Listing") {
  await page.goto("#/inspect");
  await choose(page, "a.spv", Buffer.from(bytes));
  await expect(listing(page).locator(".keyword").first()).toBeVisible();
  await page.getByRole("navigation", { name: "Views" }).getByRole("button", { name: view }).click();
}

/** Selects the first row that the search box finds for `term`. */
export async function goTo(page, term) {
  const box = page.getByRole("searchbox", { name: "Find in the module" });
  await box.fill(term);
  await box.press("Enter");
  await expect(selected(page)).toContainText(term);
  await box.press("Escape");
}
