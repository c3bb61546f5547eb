/** Loads the engine's WebAssembly and runs its `main`. The generated `engine.js` declares it. */
declare function wasm_bindgen(from: { module_or_path: string }): Promise<unknown>;
