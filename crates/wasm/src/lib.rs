//! WebAssembly exports of the spvlens engine, and its worker.
