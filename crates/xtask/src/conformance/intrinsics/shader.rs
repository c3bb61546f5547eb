//! One shader, given to the product, to glslang and to spirv-val.

use anyhow::Result;
use serde_json::Value;

use crate::conformance::workbench::{Workbench, items};

pub(super) const PRELUDE: &str = "#version 460\n#extension GL_EXT_spirv_intrinsics : require\n";

/// A shader, and how it is to be compiled.
pub(super) struct Shader<'a> {
    pub(super) text: &'a str,
    pub(super) stage: &'a str,
    pub(super) target: &'a str,
}

impl Shader<'_> {
    /// The first version of Vulkan that takes the target.
    pub(super) fn environment(&self) -> &'static str {
        match self.target {
            "1.0" => "vulkan1.0",
            "1.1" | "1.2" | "1.3" => "vulkan1.1",
            "1.4" | "1.5" => "vulkan1.2",
            _ => "vulkan1.3",
        }
    }

    pub(super) fn check(&self, bench: &Workbench<'_>) -> Result<Value> {
        let arguments = [
            "intrinsics",
            "-",
            "--stage",
            self.stage,
            "--target",
            self.target,
        ];
        Ok(bench.ask(&arguments, self.text, 1)?.remove(0))
    }

    /// What glslang prints, as an error if it wrote no module.
    pub(super) fn compile(
        &self,
        bench: &Workbench<'_>,
        switches: &[&str],
    ) -> Result<Result<String, String>> {
        let source = bench.write(&format!("shader.{}", self.stage), self.text)?;
        let mut glslang = bench.tool("glslang");
        glslang.args([
            "--target-env",
            self.environment(),
            "--target-env",
            &format!("spirv{}", self.target),
        ]);
        let output = glslang
            .args(switches)
            .arg(source)
            .arg("-o")
            .arg(bench.module())
            .output()?;
        let printed =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Ok(if output.status.success() {
            Ok(printed)
        } else {
            Err(printed)
        })
    }

    /// spirv-val's complaint about the module that was compiled last.
    pub(super) fn validate(&self, bench: &Workbench<'_>) -> Result<Option<String>> {
        let output = bench
            .tool("spirv-val")
            .args(["--target-env", self.environment()])
            .arg(bench.module())
            .output()?;
        Ok(
            (!output.status.success())
                .then(|| String::from_utf8_lossy(&output.stderr).into_owned()),
        )
    }
}

/// The messages of a reply's errors.
pub(super) fn errors(reply: &Value) -> Vec<String> {
    let errors = items(&reply["diagnostics"])
        .iter()
        .filter(|it| it["severity"] == "error");
    errors
        .map(|it| format!("line {}: {}", it["line"], it["message"]))
        .collect()
}
