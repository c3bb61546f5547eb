// Starts the engine in a worker, or the layout of graphs if the worker has that name.

const program = self.name === "layout" ? "layout" : "engine";

importScripts(`${program}.js`);

// A failure to load is reported as an error, so that the page hears of it.
wasm_bindgen({ module_or_path: `${program}_bg.wasm` }).catch(reportError);
