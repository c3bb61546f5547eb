//! The chunks of the engine, each of which the release build downloads when it is first asked.

use spvlens_engine::Chunk;
use spvlens_protocol::extract::Extract;
use wasm_bindgen::JsValue;
use web_sys::Blob;

use crate::{Posted, search};

type Answerer = spvlens_engine::Answerer<Posted>;

/// An async function that downloads what `$value` can reach, and gives that.
macro_rules! loader {
    ($visibility:vis $name:ident: $type:ty = $value:expr) => {
        #[cfg(feature = "split")]
        #[wasm_split_helpers::wasm_split($name, fallible)]
        $visibility fn $name() -> Result<$type, wasm_split_helpers::SplitLoaderError> {
            Ok($value)
        }

        #[cfg(not(feature = "split"))]
        $visibility async fn $name() -> Result<$type, ()> {
            Ok($value)
        }
    };
}

type Searcher = fn(&Extract, &Blob, &JsValue) -> Posted;

loader!(pub(crate) extraction: Searcher = search::answer);

macro_rules! chunks {
    ($($name:ident: $chunk:ident,)*) => {
        $(loader!($name: Answerer = const { Chunk::$chunk.answerer() });)*

        /// None if it cannot be downloaded.
        pub(crate) async fn load(chunk: Chunk) -> Option<Answerer> {
            match chunk {
                $(Chunk::$chunk => $name().await.ok(),)*
                // Its file need not fit in memory, so it has an entry of its own.
                Chunk::Extraction => None,
            }
        }
    };
}

chunks! {
    reading: Reading,
    details: Details,
    views: Views,
    validation: Validation,
    code: Code,
    needs: Needs,
    interface: Interface,
    pipeline: Pipeline,
    compare: Compare,
    reference: Reference,
    descriptions: Descriptions,
    mangle: Mangle,
    glsl: Glsl,
    paste: Paste,
    share: Share,
}
