//! The tools that can be installed without privileges: their versions and where they come from.

use std::fs;

use anyhow::{Context, Result};

use super::checkout::{WASM_TARGET, root};
use super::version::Wanted;

const RUST: &str = "1.96.0";
const TRUNK: &str = "0.21.14";
pub(crate) const BINARYEN: &str = "121";
const CARGO_FUZZ: &str = "0.13.2";
const VULKAN_HEADERS: &str = "1.4.341.0";
const VULKAN_REGISTRY: &str = "1.4.366";
const LAVAPIPE: &str = "26.2.3";
const VALIDATION_LAYER: &str = "1.4.341";
const SPIRV_TOOLS: &str = "2026.4";
const GLSLANG: &str = "16.6.0";

pub(crate) struct Tool {
    /// Its folder in the cache, and its name in messages.
    pub(super) name: String,
    /// The programs that it brings, all in one folder.
    pub(super) programs: Vec<(&'static str, Wanted)>,
    /// Where it can come from, in order of preference.
    pub(super) sources: Vec<Source>,
}

pub(super) enum Source {
    /// A crate for `cargo install`, as `name@version`, and further arguments.
    Cargo(String, Vec<String>),
    /// Packages on conda-forge.
    Conda(Vec<String>),
    /// A package on PyPI, as `name==version`, of which only the files are wanted.
    Pip(String),
}

/// The toolchain for machines on which rustup cannot complete the user's own.
pub(super) fn rust() -> Tool {
    let packages = vec![
        format!("rust={RUST}"),
        format!("rust-std-{WASM_TARGET}={RUST}"),
    ];
    Tool {
        name: format!("rust-{RUST}"),
        programs: ["cargo", "rustc"]
            .map(|name| (name, Wanted::Exactly(RUST.to_owned())))
            .into(),
        sources: vec![Source::Conda(packages)],
    }
}

pub(crate) fn trunk() -> Tool {
    Tool {
        name: format!("trunk-{TRUNK}"),
        programs: vec![("trunk", Wanted::AtLeast(TRUNK))],
        sources: vec![
            Source::Cargo(format!("trunk@{TRUNK}"), Vec::new()),
            Source::Conda(vec![format!("trunk={TRUNK}")]),
        ],
    }
}

pub(crate) fn binaryen() -> Tool {
    Tool {
        name: format!("binaryen-{BINARYEN}"),
        programs: vec![("wasm-opt", Wanted::AtLeast(BINARYEN))],
        sources: vec![Source::Conda(vec![format!("binaryen={BINARYEN}")])],
    }
}

/// wasm-bindgen's programs, which read only what the same version of its crate wrote.
pub(crate) fn wasm_bindgen() -> Result<Tool> {
    let lock = fs::read_to_string(root().join("Cargo.lock")).context("cannot read Cargo.lock")?;
    let version =
        locked_version(&lock, "wasm-bindgen").context("Cargo.lock has no wasm-bindgen")?;
    let programs = ["wasm-bindgen", "wasm-bindgen-test-runner"];
    // Most of what it depends on is for HTTP and TLS, which are slow to compile and need no speed.
    let optimised = [
        "walrus",
        "wasmparser",
        "wasm-encoder",
        "wasm-bindgen-cli-support",
    ]
    .map(|name| format!("--config=profile.release.package.{name}.opt-level=1"));
    let settings = optimised
        .into_iter()
        .chain(["--config=profile.release.opt-level=0".to_owned()]);
    Ok(Tool {
        name: format!("wasm-bindgen-{version}"),
        programs: programs
            .map(|name| (name, Wanted::Exactly(version.to_owned())))
            .into(),
        sources: vec![Source::Cargo(
            format!("wasm-bindgen-cli@{version}"),
            settings.collect(),
        )],
    })
}

pub(crate) fn cargo_fuzz() -> Tool {
    Tool {
        name: format!("cargo-fuzz-{CARGO_FUZZ}"),
        programs: vec![("cargo-fuzz", Wanted::AtLeast(CARGO_FUZZ))],
        sources: vec![Source::Cargo(
            format!("cargo-fuzz@{CARGO_FUZZ}"),
            Vec::new(),
        )],
    }
}

pub(crate) fn geckodriver() -> Tool {
    let name = "geckodriver";
    Tool {
        name: name.to_owned(),
        programs: vec![(name, Wanted::Any)],
        sources: vec![
            Source::Conda(vec![name.to_owned()]),
            Source::Cargo(name.to_owned(), Vec::new()),
        ],
    }
}

pub(super) fn node() -> Tool {
    Tool {
        name: "nodejs-22".to_owned(),
        programs: vec![("node", Wanted::AtLeast("20"))],
        sources: vec![Source::Conda(vec!["nodejs=22".to_owned()])],
    }
}

pub(super) fn vulkan_headers() -> Tool {
    Tool {
        name: format!("libvulkan-headers-{VULKAN_HEADERS}"),
        programs: Vec::new(),
        sources: vec![Source::Conda(vec![format!(
            "libvulkan-headers={VULKAN_HEADERS}"
        )])],
    }
}

/// The registry's maintainers publish vk.xml in this package. conda-forge has none as new.
pub(super) fn vulkan_registry() -> Tool {
    Tool {
        name: format!("vulkan-object-{VULKAN_REGISTRY}"),
        programs: Vec::new(),
        sources: vec![Source::Pip(format!("vulkan-object=={VULKAN_REGISTRY}"))],
    }
}

/// A Vulkan driver that needs no GPU, with the loader, the validation layer and vulkaninfo.
pub(super) fn lavapipe() -> Tool {
    let packages = [
        "libvulkan-loader",
        "vulkan-validation-layers",
        "vulkan-tools",
    ]
    .map(|name| format!("{name}={VALIDATION_LAYER}"));
    let driver = format!("mesa-lavapipe={LAVAPIPE}");
    Tool {
        name: format!("lavapipe-{LAVAPIPE}"),
        programs: Vec::new(),
        sources: vec![Source::Conda(
            packages.into_iter().chain([driver]).collect(),
        )],
    }
}

pub(super) fn spirv_tools() -> Tool {
    let pinned = ["spirv-dis", "spirv-as", "spirv-val"]
        .map(|name| (name, Wanted::Exactly(SPIRV_TOOLS.to_owned())));
    let packages = vec![
        format!("spirv-tools={SPIRV_TOOLS}"),
        format!("glslang={GLSLANG}"),
    ];
    Tool {
        name: format!("spirv-tools-{SPIRV_TOOLS}"),
        programs: pinned
            .into_iter()
            .chain([("glslang", Wanted::Any)])
            .collect(),
        sources: vec![Source::Conda(packages)],
    }
}

/// The version of `package` in a lock file, where it stands on the line after the name.
fn locked_version<'a>(lock: &'a str, package: &str) -> Option<&'a str> {
    let name = format!("name = \"{package}\"");
    let line = lock.lines().skip_while(|line| *line != name).nth(1)?;
    line.strip_prefix("version = \"")?.strip_suffix('"')
}
