//! The entry point of the page's worker.

fn main() {
    if let Err(error) = spvlens_wasm::serve() {
        wasm_bindgen::throw_val(error);
    }
}
