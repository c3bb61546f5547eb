// Loads the chunks that the release build splits from the page and from the engine.
//
// A chunk is many small WebAssembly modules, its pieces, of which other chunks need some too. They come
// in packs, where each follows its number and its length as 32-bit words.

/**
 * @param {() => WebAssembly.Exports} exportsOf Gives what the main module shares with its pieces.
 * @returns {(packs: string[]) => (callback: number, data: number) => Promise<void>} Makes the function that the main module imports for a chunk.
 */
export function loader(exportsOf) {
  /** @type {Map<string | number, Promise<unknown>>} */
  const started = new Map();

  /**
   * A piece holds data, so it must never be instantiated twice. Only a failure is forgotten.
   * @param {string | number} key
   * @param {() => Promise<unknown>} work
   */
  function once(key, work) {
    const outcome = started.get(key) ?? work();
    started.set(key, outcome);
    outcome.catch(() => started.delete(key));
    return outcome;
  }

  /** @param {string} name */
  async function load(name) {
    const response = await fetch(new URL(name, import.meta.url));
    if (!response.ok) throw new Error(`${name}: ${response.status}`);
    const pack = new DataView(await response.arrayBuffer());
    const pieces = [];
    for (let at = 0; at < pack.byteLength; at += 8 + pack.getUint32(at + 4, true)) {
      const code = new Uint8Array(pack.buffer, at + 8, pack.getUint32(at + 4, true));
      pieces.push(once(pack.getUint32(at, true), () => WebAssembly.instantiate(code, { __wasm_split: exportsOf() })));
    }
    await Promise.all(pieces);
  }

  return (packs) => async (callback, data) => {
    const loads = Promise.all(packs.map((name) => once(name, () => load(name))));
    const isLoaded = await loads.then(() => true, () => false);
    const table = /** @type {WebAssembly.Table} */ (exportsOf().__indirect_function_table);
    table.get(callback)(data, isLoaded);
  };
}
