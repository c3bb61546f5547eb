//! Where spirv-dis 2026.4, which was built from a later grammar, disagrees with the pinned one.
//!
//! `cargo xtask conformance` finds each of these. Remove an entry when the pinned files catch up.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::khronos::{Entry, Grammar, Operand, Registry};

impl Registry {
    /// Reads the `include/spirv` folder of SPIRV-Headers, and applies the corrections.
    pub(crate) fn load(headers: &Path) -> Result<Self> {
        let mut registry = Self::read(headers)?;
        apply(&mut registry)?;
        Ok(registry)
    }
}

/// Instructions and capabilities that have since been promoted, and the names that they took.
const RENAMED: &[(&str, &str)] = &[
    ("OpControlBarrierArriveINTEL", "OpControlBarrierArriveEXT"),
    ("OpControlBarrierWaitINTEL", "OpControlBarrierWaitEXT"),
    (
        "OpCooperativeMatrixConvertNV",
        "OpCooperativeMatrixConvertUseEXT",
    ),
    (
        "OpCooperativeMatrixPerElementOpNV",
        "OpCooperativeMatrixPerElementOpEXT",
    ),
    (
        "OpCooperativeMatrixReduceNV",
        "OpCooperativeMatrixReduceEXT",
    ),
    (
        "CooperativeMatrixPerElementOperationsNV",
        "CooperativeMatrixPerElementOperationsEXT",
    ),
    (
        "CooperativeMatrixReductionsNV",
        "CooperativeMatrixReductionsEXT",
    ),
    (
        "RayTracingOpacityMicromapEXT",
        "RayTracingOpacityMicromapKHR",
    ),
    ("SplitBarrierINTEL", "SplitBarrierEXT"),
];

/// Instructions that have no result, although the grammar gives them a result type and a result
/// id, with the ids that stand in those places.
const WITHOUT_RESULT: &[(&str, &[&str])] = &[
    ("OpCompositeConstructContinuedINTEL", &[]),
    ("OpReadPipeBlockingALTERA", &["Pipe", "Pointer"]),
    ("OpWritePipeBlockingALTERA", &["Pipe", "Pointer"]),
];

/// Generators that have since been renamed or registered.
const GENERATORS: &[(u16, &str)] = &[
    (16, "X-LEGEND Mesa3D GLSL-IR/SPIR-V Translator"),
    (50, "Isochron Pred"),
    (51, "apilatosba Apila Jai Compiler"),
];

fn apply(registry: &mut Registry) -> Result<()> {
    for &(name, latest) in RENAMED {
        entry(&mut registry.core, name)?.latest_name = Some(latest);
    }
    for &(name, ids) in WITHOUT_RESULT {
        let operands = &mut entry(&mut registry.core, name)?.operands;
        ensure!(
            operands.get(1).is_some_and(|o| o.kind == "IdResult"),
            "{name} needs no correction"
        );
        let id = |&name: &&str| Operand {
            kind: "IdRef".into(),
            quantifier: None,
            name: name.into(),
        };
        operands.splice(..2, ids.iter().map(id));
    }
    registry.generators.extend(
        GENERATORS
            .iter()
            .map(|&(value, name)| (value, name.to_owned())),
    );
    Ok(())
}

fn entry<'g>(core: &'g mut Grammar, name: &str) -> Result<&'g mut Entry> {
    let capabilities = core
        .operand_kinds
        .iter_mut()
        .filter(|kind| kind.name == "Capability");
    let mut entries = core
        .instructions
        .iter_mut()
        .chain(capabilities.flat_map(|k| &mut k.enumerants));
    entries
        .find(|entry| entry.name == name)
        .with_context(|| format!("{name} needs no correction"))
}
