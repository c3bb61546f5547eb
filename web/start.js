// Starts the release build of the page, and then keeps the whole site for when there is no network.

/** The page's own downloads come first. */
const OFFLINE_DELAY_MS = 3000;

const program = "./page.js";
try {
  await (await import(program)).default();
} catch (error) {
  document.getElementById("loading")?.replaceChildren("spvlens could not be loaded. Check the connection, and reload.");
  throw error;
}

// Without HTTPS there are no service workers, and with storage blocked even asking throws.
setTimeout(() => Promise.resolve().then(() => navigator.serviceWorker.register("offline.js")).catch(() => {}), OFFLINE_DELAY_MS);
