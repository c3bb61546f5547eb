// The service worker. It keeps one build whole, for when there is no network.
//
// A build's files are in a folder named after it, so a page can only ever get its own.

/** `cargo xtask build` fills this in. @type {{ folder: string, files: string[] }} */
const BUILD = { folder: "", files: [] };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** How long the server has to send the page before the stored one is shown. */
const PATIENCE_MS = 1000;

/** Several sites may share an origin, and so its caches. */
const PREFIX = `spvlens ${worker.registration.scope} `;
const CACHE = PREFIX + BUILD.folder;

async function install() {
  const page = await fetch("./", { cache: "no-cache" });
  if (!(await page.clone().text()).includes(BUILD.folder)) throw new Error("another build is being deployed");
  const cache = await caches.open(CACHE);
  try {
    await cache.addAll(BUILD.files);
    await cache.put("./", page);
  } catch (error) {
    await caches.delete(CACHE);
    throw error;
  }
  await worker.skipWaiting();
}

/** The build before this one stays, because its pages may still be open and need more of their chunks. */
async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * The page comes from the network if that answers soon, so that a new deployment shows at once.
 * @param {Request} request
 */
async function respond(request) {
  const path = request.url.slice(worker.registration.scope.length).split(/[?#]/)[0];
  if (path !== "" && path !== "index.html") {
    const options = { ignoreVary: true };
    return (await caches.match(request, { ...options, cacheName: CACHE })) ?? (await caches.match(request, options)) ?? fetch(request);
  }
  const stored = await caches.match("./", { cacheName: CACHE });
  if (!stored) return fetch(request);
  try {
    const fresh = await fetch(request.url, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE_MS) });
    // A server may stall after the headers too.
    const body = await fresh.blob();
    return fresh.ok && !fresh.redirected ? new Response(body, fresh) : stored;
  } catch {
    return stored;
  }
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(worker.registration.scope)) event.respondWith(respond(event.request));
});
