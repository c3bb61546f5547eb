//! Valid Vulkan shaders, and the tools that compile, optimize and validate them.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Result, bail};
use tempfile::NamedTempFile;

use crate::conformance::workbench::{FEATURES, Workbench, run_with_input};

const MAGIC: u32 = 0x0723_0203;

const SCALAR_LAYOUT: [&str; 1] = ["--scalar-block-layout"];

/// What a module is compiled for and validated against.
#[derive(Clone, Copy)]
pub(super) struct Target {
    /// The minor version of SPIR-V.
    minor: u32,
    /// spirv-val's flags.
    features: &'static [&'static str],
}

pub(super) struct Shader {
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
    pub(super) target: Target,
}

impl Shader {
    /// None if no features make it valid in the first Vulkan that takes its version of SPIR-V.
    pub(super) fn if_valid(
        bench: &Workbench<'_>,
        name: String,
        bytes: Vec<u8>,
    ) -> Result<Option<Self>> {
        let Some(minor) = minor_version(&bytes) else {
            return Ok(None);
        };
        // The other features are allowed only to the text of a module that needs them itself.
        for features in [&SCALAR_LAYOUT[..], &FEATURES] {
            let target = Target { minor, features };
            if target.validate(bench, &bytes)?.is_ok() {
                return Ok(Some(Self {
                    name,
                    bytes,
                    target,
                }));
            }
        }
        Ok(None)
    }

    /// Compiles one of our own sources, which must be right. Its extension names the stage.
    pub(super) fn from_source(
        bench: &Workbench<'_>,
        name: String,
        source: &Path,
        target: Target,
    ) -> Result<Self> {
        let (stage, scratch) = (source.extension().unwrap_or_default(), tempfile::tempdir()?);
        let module = scratch.path().join("module.spv");
        if let Err(error) = target.compile(bench, source, &stage.to_string_lossy(), &module)? {
            bail!("{name}: {error}");
        }
        Ok(Self {
            name,
            bytes: fs::read(module)?,
            target,
        })
    }

    /// None if spirv-opt fails, or writes an invalid module.
    pub(super) fn optimized(&self, bench: &Workbench<'_>) -> Result<Option<Self>> {
        let arguments = ["-O", "--strip-debug", "--skip-validation", "-", "-o", "-"];
        let output = run_with_input(bench.tool("spirv-opt").args(arguments), &self.bytes)?;
        let is_valid =
            output.status.success() && self.target.validate(bench, &output.stdout)?.is_ok();
        Ok(is_valid.then(|| Self {
            name: format!("{} optimized", self.name),
            bytes: output.stdout,
            target: self.target,
        }))
    }
}

/// A file with glslang's own limits, but for those that are below what a device may have.
fn limits(bench: &Workbench<'_>) -> Result<NamedTempFile> {
    const RAISED: &str =
        "MinProgramTexelOffset -1024\nMaxProgramTexelOffset 1024\nMaxTransformFeedbackBuffers 16\n";
    static DEFAULTS: OnceLock<Vec<u8>> = OnceLock::new();
    if DEFAULTS.get().is_none() {
        _ = DEFAULTS.set(bench.tool("glslang").arg("-c").output()?.stdout);
    }
    let file = NamedTempFile::with_suffix(".conf")?;
    fs::write(
        &file,
        [
            DEFAULTS.get().map_or(&[][..], Vec::as_slice),
            RAISED.as_bytes(),
        ]
        .concat(),
    )?;
    Ok(file)
}

impl Target {
    pub(super) const VULKAN_1_1: Self = Self {
        minor: 3,
        features: &SCALAR_LAYOUT,
    };
    pub(super) const VULKAN_1_3: Self = Self {
        minor: 6,
        features: &SCALAR_LAYOUT,
    };

    /// Writes `module` and validates it, or gives the first error of glslang or spirv-val.
    pub(super) fn compile(
        self,
        bench: &Workbench<'_>,
        source: &Path,
        stage: &str,
        module: &Path,
    ) -> Result<Result<(), String>> {
        let limits = limits(bench)?;
        let output = bench
            .tool("glslang")
            .args(["-V", "--quiet", "-S", stage, "--target-env", self.vulkan()])
            .args(["--target-env", &format!("spirv1.{}", self.minor), "-o"])
            .args([module, source, limits.path()])
            .output()?;
        if !output.status.success() {
            let said = first_error(&[output.stdout, output.stderr].concat());
            let said = said.map(|it| it.replace(&*source.to_string_lossy(), "line"));
            return Ok(Err(format!(
                "glslang: {}",
                said.unwrap_or(output.status.to_string())
            )));
        }
        self.validate(bench, &fs::read(module)?)
    }

    fn validate(self, bench: &Workbench<'_>, module: &[u8]) -> Result<Result<(), String>> {
        let environment = if self.minor == 4 {
            "vulkan1.1spv1.4"
        } else {
            self.vulkan()
        };
        let mut command = bench.tool("spirv-val");
        command
            .args(["--target-env", environment])
            .args(self.features);
        let output = run_with_input(command.arg("-"), module)?;
        if output.status.success() {
            return Ok(Ok(()));
        }
        let said = first_error(&[output.stderr, output.stdout].concat());
        Ok(Err(format!(
            "spirv-val: {}",
            said.unwrap_or(output.status.to_string())
        )))
    }

    fn vulkan(self) -> &'static str {
        match self.minor {
            0 => "vulkan1.0",
            1..=4 => "vulkan1.1",
            5 => "vulkan1.2",
            _ => "vulkan1.3",
        }
    }
}

fn minor_version(module: &[u8]) -> Option<u32> {
    let &[magic, version, ..] = module.as_chunks().0 else {
        return None;
    };
    let byte_orders = [u32::from_le_bytes, u32::from_be_bytes];
    let word = byte_orders.iter().find(|word| word(magic) == MAGIC)?;
    Some((word(version) >> 8) & 0xff)
}

fn first_error(output: &[u8]) -> Option<String> {
    let output = String::from_utf8_lossy(output);
    let line = output
        .lines()
        .find(|it| it.to_lowercase().starts_with("error"));
    line.map(|it| it.trim().to_owned())
}
