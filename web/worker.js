// Starts the engine in a worker, or the layout of graphs if the worker has that name.

// The page hears of an error but not of a rejection, be it a failure to load or a crash.
addEventListener("unhandledrejection", (event) => reportError(event.reason));

const program = self.name === "layout" ? "layout" : "engine";

import(`./${program}.js`).then((/** @type {{ default: () => Promise<unknown> }} */ loaded) => loaded.default());
