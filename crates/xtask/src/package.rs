//! `cargo xtask package`: the engine as a tarball for npm.

use std::fs;

use anyhow::{Result, ensure};

use crate::site;
use crate::tools::{self, Component, Run, Shell, WASM_TARGET, catalogue};

const SOURCE: &str = "crates/wasm/package";

/// Each file of the checkout that goes in, with its name there.
const FILES: [(&str, &str); 8] = [
    ("crates/wasm/package/package.json", "package.json"),
    ("crates/wasm/package/index.js", "index.js"),
    ("crates/wasm/package/types.d.ts", "types.d.ts"),
    (
        "crates/wasm/package/generated/protocol.d.ts",
        "generated/protocol.d.ts",
    ),
    ("docs/package.md", "README.md"),
    ("NOTICE.md", "NOTICE.md"),
    ("LICENSE-MIT", "LICENSE-MIT"),
    ("LICENSE-APACHE", "LICENSE-APACHE"),
];

pub(crate) fn run() -> Result<()> {
    let (mut shell, root, folder) = (
        Shell::with_rust(&[Component::Wasm])?,
        tools::root(),
        tempfile::tempdir()?,
    );
    let manifest: serde_json::Value =
        serde_json::from_slice(&fs::read(root.join(SOURCE).join("package.json"))?)?;
    ensure!(
        manifest["version"] == env!("CARGO_PKG_VERSION"),
        "{SOURCE}/package.json has another version than the crates"
    );
    shell.provide(&catalogue::wasm_bindgen()?)?;
    let shrinker = site::Shrinker::provide(&mut shell);

    let library = ["--package=spvlens-wasm", "--lib", "--crate-type=cdylib"];
    shell
        .command("cargo")?
        .args(["rustc", "--profile=page", "--target", WASM_TARGET])
        .args(library)
        .run()?;
    let built = shell
        .metadata()?
        .target_directory
        .join(WASM_TARGET)
        .join("page/spvlens_wasm.wasm");
    shell
        .command("wasm-bindgen")?
        .args([
            "--target=web",
            "--no-typescript",
            "--out-name=engine",
            "--out-dir",
        ])
        .arg(folder.path())
        .arg(built)
        .read()?;
    shrinker.shrink(&shell, &folder.path().join("engine_bg.wasm"))?;

    fs::create_dir(folder.path().join("generated"))?;
    for (source, name) in FILES {
        fs::copy(root.join(source), folder.path().join(name))?;
    }
    shell
        .npm()?
        .args([
            "exec",
            "--no",
            "--",
            "tsc",
            "--emitDeclarationOnly",
            "--project",
        ])
        .arg(root.join(SOURCE))
        .arg("--outDir")
        .arg(folder.path())
        .run()?;
    let output = root.join("target/npm");
    fs::create_dir_all(&output)?;
    let name = shell
        .npm()?
        .args(["pack", "--silent", "--pack-destination"])
        .arg(&output)
        .arg(folder.path())
        .read()?;
    tools::say(format!("wrote {}", output.join(name.trim()).display()));
    Ok(())
}
