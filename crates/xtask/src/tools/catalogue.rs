//! The tools that can be installed without privileges: their versions and where they come from.

use std::fs;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{WASM_TARGET, root};

const RUST: &str = "1.96.0";
const TRUNK: &str = "0.21.14";
const BINARYEN: &str = "121";
const CARGO_FUZZ: &str = "0.13.2";
const VULKAN_HEADERS: &str = "1.4.341.0";
const VULKAN_REGISTRY: &str = "1.4.366";
const LAVAPIPE: &str = "26.2.3";
const VALIDATION_LAYER: &str = "1.4.341";
const SPIRV_TOOLS: &str = "2026.4";
const GLSLANG: &str = "16.6.0";

/// What wasm-bindgen spends its time in. The rest of it is for HTTP, and needs no speed.
const WASM_BINDGEN_OPTIMIZED: &[&str] = &[
    "walrus",
    "wasmparser",
    "wasm-encoder",
    "wasm-bindgen-cli-support",
];

pub(crate) struct Tool {
    /// Its folder in the cache, and its name in messages.
    pub(super) name: String,
    /// The programs that it brings, all in one folder.
    pub(super) programs: &'static [&'static str],
    /// The versions of the first program that will do, as a requirement in cargo's syntax.
    pub(super) versions: String,
    /// Where it can come from, in order of preference.
    pub(super) sources: Vec<Source>,
}

pub(super) enum Source {
    /// Packages on conda-forge, with spaces between them.
    Conda(String),
    /// The binaries that the makers of a crate, as `name@version`, have released.
    Binstall(String),
    /// A crate to compile, as `name@version`, and the packages in it that are worth optimizing.
    Cargo(String, &'static [&'static str]),
    /// A package on PyPI, as `name==version`, of which only the files are wanted.
    Pip(String),
}

impl Tool {
    /// A tool whose first choice is `package` on conda-forge, at `version`, with `others`.
    fn conda(package: &str, version: &str, others: &str) -> Self {
        let source = Source::Conda(format!("{package}={version} {others}"));
        Self::new(format!("{package}-{version}"), source)
    }

    fn new(name: String, source: Source) -> Self {
        Self {
            name,
            programs: &[],
            versions: String::new(),
            sources: vec![source],
        }
    }

    fn or(mut self, source: Source) -> Self {
        self.sources.push(source);
        self
    }

    fn bringing(mut self, programs: &'static [&'static str], versions: &str) -> Self {
        (self.programs, self.versions) = (programs, versions.to_owned());
        self
    }
}

/// The toolchain for machines on which rustup cannot complete the user's own.
pub(super) fn rust() -> Tool {
    Tool::conda("rust", RUST, &format!("rust-std-{WASM_TARGET}={RUST}"))
        .bringing(&["cargo", "rustc"], &format!("={RUST}"))
}

pub(crate) fn trunk() -> Tool {
    Tool::conda("trunk", TRUNK, "")
        .or(Source::Binstall(format!("trunk@{TRUNK}")))
        .or(Source::Cargo(format!("trunk@{TRUNK}"), &[]))
        .bringing(&["trunk"], &format!(">={TRUNK}"))
}

pub(crate) fn binaryen() -> Tool {
    Tool::conda("binaryen", BINARYEN, "").bringing(&["wasm-opt"], &format!(">={BINARYEN}"))
}

/// wasm-bindgen's programs, which read only what the same version of its crate wrote.
pub(crate) fn wasm_bindgen() -> Result<Tool> {
    let version = locked_version("wasm-bindgen")?;
    let package = format!("wasm-bindgen-cli@{version}");
    let programs = &["wasm-bindgen", "wasm-bindgen-test-runner"];
    let released = Source::Binstall(package.clone());
    Ok(Tool::new(format!("wasm-bindgen-{version}"), released)
        .or(Source::Cargo(package, WASM_BINDGEN_OPTIMIZED))
        .bringing(programs, &format!("={version}")))
}

pub(crate) fn cargo_fuzz() -> Tool {
    let source = Source::Cargo(format!("cargo-fuzz@{CARGO_FUZZ}"), &[]);
    Tool::new(format!("cargo-fuzz-{CARGO_FUZZ}"), source)
        .bringing(&["cargo-fuzz"], &format!(">={CARGO_FUZZ}"))
}

pub(crate) fn geckodriver() -> Tool {
    let name = || "geckodriver".to_owned();
    Tool::new(name(), Source::Conda(name()))
        .or(Source::Cargo(name(), &[]))
        .bringing(&["geckodriver"], "*")
}

pub(super) fn node() -> Tool {
    Tool::conda("nodejs", "22", "").bringing(&["node"], ">=20.16")
}

pub(super) fn vulkan_headers() -> Tool {
    Tool::conda("libvulkan-headers", VULKAN_HEADERS, "")
}

/// The registry's maintainers publish vk.xml in this package. conda-forge has none as new.
pub(super) fn vulkan_registry() -> Tool {
    let source = Source::Pip(format!("vulkan-object=={VULKAN_REGISTRY}"));
    Tool::new(format!("vulkan-object-{VULKAN_REGISTRY}"), source)
}

/// A Vulkan driver that needs no GPU, with the loader, the validation layer and vulkaninfo.
pub(super) fn lavapipe() -> Tool {
    let others = "libvulkan-loader vulkan-validation-layers vulkan-tools".split(' ');
    let others = String::from_iter(others.map(|name| format!(" {name}={VALIDATION_LAYER}")));
    let source = Source::Conda(format!("mesa-lavapipe={LAVAPIPE}{others}"));
    Tool::new(format!("lavapipe-{LAVAPIPE}"), source)
}

pub(super) fn spirv_tools() -> Tool {
    let programs = &["spirv-val", "spirv-dis", "spirv-as", "glslang"];
    Tool::conda("spirv-tools", SPIRV_TOOLS, &format!("glslang={GLSLANG}"))
        .bringing(programs, &format!("={SPIRV_TOOLS}"))
}

fn locked_version(name: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct Lock {
        package: Vec<Locked>,
    }
    #[derive(Deserialize)]
    struct Locked {
        name: String,
        version: String,
    }
    let text = fs::read(root().join("Cargo.lock")).context("cannot read Cargo.lock")?;
    let lock: Lock = toml::from_slice(&text).context("cannot parse Cargo.lock")?;
    let locked = lock.package.into_iter().find(|it| it.name == name);
    let locked = locked.with_context(|| format!("Cargo.lock has no {name}"))?;
    Ok(locked.version)
}
