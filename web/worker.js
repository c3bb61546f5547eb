// Starts the engine in a worker. A failure to load it is reported, so that the page hears of it.
/* global wasm_bindgen */
importScripts("engine.js");
wasm_bindgen({ module_or_path: "engine_bg.wasm" }).catch(reportError);
