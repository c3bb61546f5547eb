/** Loads a worker's WebAssembly and runs its `main`. The generated scripts declare it. */
declare function wasm_bindgen(from: { module_or_path: string }): Promise<unknown>;
