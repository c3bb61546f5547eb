//! The parts of the engine, each of which the release build downloads when it is first asked.

use spvlens_engine::Part;

type Answerer = spvlens_engine::Answerer<crate::Posted>;

macro_rules! parts {
    ($($name:ident: $part:ident,)*) => {
        $(
            #[cfg(feature = "split")]
            #[wasm_split_helpers::wasm_split($name, fallible)]
            fn $name() -> Result<Answerer, wasm_split_helpers::SplitLoaderError> {
                Ok(const { Part::$part.answerer() })
            }

            #[cfg(not(feature = "split"))]
            async fn $name() -> Result<Answerer, ()> {
                Ok(Part::$part.answerer())
            }
        )*

        /// None if it cannot be downloaded.
        pub(crate) async fn load(part: Part) -> Option<Answerer> {
            match part {
                $(Part::$part => $name().await.ok(),)*
            }
        }
    };
}

parts! {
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
    mangle: Mangle,
    glsl: Glsl,
    paste: Paste,
    share: Share,
}
