//! `cargo xtask serve` and `cargo xtask build`.

mod release;
mod serve;

pub(crate) use self::release::{BUNDLER, Shrinker, build};
pub(crate) use self::serve::serve;

/// A WebAssembly program of the site. `index.html` names the same ones for Trunk.
struct Program {
    /// Its name in the release site.
    name: &'static str,
    package: &'static str,
    binary: &'static str,
    /// Whether the release build splits it.
    has_chunks: bool,
}

const PROGRAMS: [Program; 3] = [
    Program {
        name: "page",
        package: "spvlens-web",
        binary: "spvlens-web",
        has_chunks: true,
    },
    Program {
        name: "engine",
        package: "spvlens-wasm",
        binary: "engine",
        has_chunks: true,
    },
    Program {
        name: "layout",
        package: "spvlens-graph-layout",
        binary: "layout",
        has_chunks: false,
    },
];

impl Program {
    /// The arguments that make cargo build it.
    fn selection(&self) -> [&str; 7] {
        let (package, binary) = (self.package, self.binary);
        let target = crate::tools::WASM_TARGET;
        [
            "--no-default-features",
            "--target",
            target,
            "--package",
            package,
            "--bin",
            binary,
        ]
    }
}
