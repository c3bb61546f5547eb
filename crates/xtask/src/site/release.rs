//! The release build. Unlike Trunk, it splits the page and the engine into parts that load on demand.

use std::path::Path;

use anyhow::Result;

use super::page;
use super::split::Split;
use crate::tools::{self, Run, Shell, WASM_TARGET, catalogue};

/// A program's name in the site, its package and its binary, and whether it has parts.
const PROGRAMS: [(&str, &str, &str, bool); 3] = [
    ("page", "spvlens-web", "spvlens-web", true),
    ("engine", "spvlens-wasm", "engine", true),
    ("layout", "spvlens-graph-layout", "layout", false),
];

pub(super) fn build(shell: &mut Shell) -> Result<()> {
    shell.provide(&catalogue::wasm_bindgen()?)?;
    let shrinker = Shrinker::provide(shell);
    let built = shell
        .metadata()?
        .target_directory
        .join(WASM_TARGET)
        .join("page");
    let (scratch, assets) = (tempfile::tempdir()?, tempfile::tempdir()?);
    for (name, package, binary, has_parts) in PROGRAMS {
        let mut cargo = shell.command("cargo")?;
        cargo.args([
            "rustc",
            "--profile=page",
            "--no-default-features",
            "--target",
            WASM_TARGET,
            "--package",
            package,
            "--bin",
            binary,
        ]);
        // The splitter follows relocations to see what refers to what.
        cargo
            .args(
                has_parts
                    .then_some(["--features=split", "--", "-Clink-arg=--emit-relocs"])
                    .into_iter()
                    .flatten(),
            )
            .run()?;

        let whole = built.join(format!("{binary}.wasm"));
        let split = has_parts
            .then(|| Split::of(name, &whole, scratch.path()))
            .transpose()?;
        let mut bindgen = shell.command("wasm-bindgen")?;
        bindgen
            .args([
                "--target=web",
                "--no-typescript",
                "--no-demangle",
                "--out-name",
                name,
                "--out-dir",
            ])
            .arg(assets.path());
        bindgen
            .arg(split.as_ref().map_or(&whole, |it| &it.main))
            .args(has_parts.then_some("--keep-lld-exports"))
            .read()?;
        let main = assets.path().join(format!("{name}_bg.wasm"));
        for file in split.iter().flat_map(|it| &it.pieces).chain([&main]) {
            shrinker.shrink(shell, file)?;
        }
        split.map_or(Ok(()), |it| it.pack(name, assets.path()))?;
    }
    page::write(&tools::root(), assets.path(), &tools::root().join("dist"))
}

/// wasm-opt, if it can be had. A build works without it.
pub(crate) struct Shrinker(bool);

impl Shrinker {
    pub(crate) fn provide(shell: &mut Shell) -> Self {
        let outcome = shell.provide(&catalogue::binaryen());
        Self(
            outcome
                .inspect_err(|error| {
                    tools::say(format!(
                        "without wasm-opt the download will be larger: {error:#}"
                    ))
                })
                .is_ok(),
        )
    }

    pub(crate) fn shrink(&self, shell: &Shell, file: &Path) -> Result<()> {
        let features = [
            "--enable-bulk-memory",
            "--enable-nontrapping-float-to-int",
            "--enable-reference-types",
            "--enable-multivalue",
        ];
        if self.0 {
            shell
                .command("wasm-opt")?
                .args([
                    "-Oz",
                    "--strip-debug",
                    "--strip-producers",
                    "--strip-target-features",
                ])
                .args(features)
                .arg(file)
                .arg("-o")
                .arg(file)
                .read()?;
        }
        Ok(())
    }
}
