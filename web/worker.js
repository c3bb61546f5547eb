// Starts the engine in a worker.

importScripts("engine.js");

// A failure to load is reported as an error, so that the page hears of it.
wasm_bindgen({ module_or_path: "engine_bg.wasm" }).catch(reportError);
