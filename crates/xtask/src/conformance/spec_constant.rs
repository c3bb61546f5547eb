//! Which instructions spirv-as and spirv-val allow in `OpSpecConstantOp`, found by trying them all.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::codegen::khronos::{Entry, Grammar};
use crate::tools;

/// The rules that `query` should give for an instruction; `None` if it is refused.
type Rules<'g> = Option<Vec<&'g str>>;

/// Each instruction's name, with its rules.
pub(super) fn rules(core: &Grammar) -> Result<Vec<(&str, Rules<'_>)>> {
    let (programs, scratch) = (tools::spirv_tools()?, tempfile::tempdir()?);
    let mut rules = Vec::new();
    for entry in &core.instructions {
        let complaint =
            |capability, version| complaint(entry, capability, version, &programs, scratch.path());
        let as_shader = complaint("Shader", "spv1.6")?;
        let own_capability = entry.capabilities.first().map(String::as_str);
        let rule = if as_shader.contains("Invalid OpSpecConstantOp opcode") {
            None
        } else if as_shader.contains("requires Kernel capability") {
            Some(vec!["Kernel"])
        } else if complaint("Kernel", "spv1.6")?.contains("requires Shader capability") {
            Some(vec!["Shader"])
        } else if complaint("Shader", "spv1.3")?.contains(UCONVERT_COMPLAINT) {
            Some(vec!["1.4", "Kernel", "SPV_AMD_gpu_shader_int16"])
        } else {
            Some(vec![own_capability.unwrap_or("always")])
        };
        rules.push((entry.name.as_str(), rule));
    }
    Ok(rules)
}

const UCONVERT_COMPLAINT: &str = "Prior to SPIR-V 1.4, specialization constant operation UConvert \
    requires Kernel capability or extension SPV_AMD_gpu_shader_int16";

/// What the tools say of a module that applies `entry`. Its operands make no sense, but the
/// validator looks at the operation first.
fn complaint(
    entry: &Entry,
    capability: &str,
    version: &str,
    programs: &Path,
    scratch: &Path,
) -> Result<String> {
    let required = entry
        .operands
        .iter()
        .filter(|operand| operand.quantifier.is_none());
    let operands = " %one".repeat(required.count().saturating_sub(2));
    let model = if capability == "Shader" {
        "GLSL450"
    } else {
        "OpenCL"
    };
    let (source, module) = (scratch.join("module.spvasm"), scratch.join("module.spv"));
    fs::write(
        &source,
        format!(
            "OpCapability {capability}\nOpCapability Linkage\nOpMemoryModel Logical {model}\n\
             %uint = OpTypeInt 32 0\n%one = OpConstant %uint 1\n\
             %result = OpSpecConstantOp %uint {}{operands}\n",
            entry.name.trim_start_matches("Op")
        ),
    )?;
    let mut assembler = Command::new(programs.join("spirv-as"));
    let mut output = assembler
        .args(["--target-env", version])
        .arg(&source)
        .arg("-o")
        .arg(&module)
        .output()?;
    if output.status.success() {
        output = Command::new(programs.join("spirv-val"))
            .arg(&module)
            .output()?;
    }
    Ok(String::from_utf8_lossy(&output.stderr).into_owned())
}
