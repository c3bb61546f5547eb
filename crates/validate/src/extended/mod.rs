//! The extended instruction sets, and their imports.

mod clspv;
mod debug_info;
mod glsl;
mod graph_debug_info;
mod opencl;
mod source_text;

use spvlens_grammar::{Extension, Kind};

pub(crate) use self::clspv::Kernels;
pub(crate) use self::source_text::SourceTexts;
use crate::operands::operands;
use crate::prelude::*;

/// The sets whose names end in a revision, with the oldest. One that only adds debug information may be newer than the tables.
const REVISED: [(&str, u32, bool); 4] = [
    ("NonSemantic.ClspvReflection.", 1, false),
    ("NonSemantic.Shader.DebugInfo.", 100, true),
    ("NonSemantic.Graph.DebugInfo.", 1, false),
    ("Arm.ExperimentalMLOperations.", 1, false),
];

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    let set = match op {
        Op::ExtInstImport(it) => return import(c, &it.name.to_string()),
        Op::ExtInst(it) | Op::ExtInstWithForwardRefsKHR(it) => it.set,
        _ => return Ok(()),
    };
    let Some(entry) = c.instruction.extended() else {
        return Ok(());
    };
    match entry.kind().family() {
        "GLSL.std.450" => glsl::check(c),
        "OpenCL.std" => opencl::check(c),
        "OpenCL.DebugInfo.100" | "NonSemantic.Shader.DebugInfo" => debug_info::check(c, entry),
        "NonSemantic.ClspvReflection" => clspv::check(c, entry, set),
        "NonSemantic.Graph.DebugInfo" => graph_debug_info::check(c),
        _ => Ok(()),
    }
}

fn import(c: Check<'_>, name: &str) -> Checked {
    require!(
        !name.starts_with("NonSemantic.") || c.is_at_least(6) || c.has_extension(Extension::SPV_KHR_non_semantic_info),
        fault!("non-semantic-import", "`{name}` is imported in SPIR-V {}; before 1.6 a non-semantic set needs `SPV_KHR_non_semantic_info`", c.version)
            .fix("add `OpExtension \"SPV_KHR_non_semantic_info\"`")
    );
    for (prefix, oldest, is_open) in REVISED {
        let Some(revision) = name.strip_prefix(prefix) else {
            continue;
        };
        let newest = Kind::extended_set(&format!("{prefix}{oldest}"))
            .filter(|_| !is_open)
            .and_then(|it| it.name().strip_prefix(prefix)?.parse().ok());
        let is_known = revision
            .parse()
            .is_ok_and(|it| (oldest..=newest.unwrap_or(u32::MAX)).contains(&it));
        let known = newest.map_or(format!("from {oldest} on"), |it| {
            format!("from {oldest} to {it}")
        });
        require!(
            is_known,
            fault!(
                "import-revision",
                "`{name}` does not end in a revision of that set, which is a number {known}"
            )
        );
    }
    Ok(())
}

/// The number at the end of the name under which `set` is imported.
fn revision(c: Check<'_>, set: Id) -> u32 {
    let name = c
        .model
        .definition(set)
        .and_then(Instruction::as_ext_inst_import)
        .into_iter()
        .flat_map(|it| it.name.bytes());
    name.fold(0, |number: u32, byte| {
        char::from(byte)
            .to_digit(10)
            .map_or(0, |digit| number.saturating_mul(10).saturating_add(digit))
    })
}

/// Requires one type of the result, and another of every operand.
fn operands_are(c: Check<'_>, result: Numeric, operand: Expected<'_>) -> Checked {
    c.expect_result(result.into())?;
    operands(c.instruction)
        .try_for_each(|(id, declared)| c.expect_operand(id, declared.name, operand))
}

/// Requires a pointer into one of `classes` that is untyped or points to `pointee`.
fn points_to(
    c: Check<'_>,
    id: Id,
    field: &'static str,
    classes: &[StorageClass],
    pointee: Expected<'_>,
) -> Checked {
    let found = c.expect_pointer(id, field, classes)?.pointee();
    require!(
        found.is_none_or(|it| it.is(pointee)),
        c.wrong_operand(id, field, format_args!("a pointer to {pointee}"))
    );
    Ok(())
}

/// The name of the extended instruction that defines `id`, if that is of the same set as `c`.
fn sibling(c: Check<'_>, id: Id) -> Option<&'static str> {
    let (own, other) = (
        c.instruction.extended()?,
        c.model.definition(id)?.extended()?,
    );
    (own.kind() == other.kind() || own.kind().family() == other.kind().family())
        .then(|| other.name())
}

/// The fault of an operand that the wrong kind of instruction defines.
#[cold]
fn wrong_source(
    c: Check<'_>,
    id: Id,
    field: &'static str,
    expected: impl std::fmt::Display,
) -> Fault {
    let extended = c.model.definition(id).and_then(Instruction::extended);
    let found = extended.map_or(crate::check::opcode_name(c.opcode_of(id)), |it| it.name());
    fault!(
        "operand-kind",
        "{} comes from `{found}`; it must be {expected}",
        c.operand_name(id, field)
    )
    .named_operand(id, field)
}

/// Requires an `OpConstant` of 32 unsigned bits, which is how a non-semantic set passes a literal.
fn expect_literal(c: Check<'_>, id: Id, field: &'static str) -> Checked {
    c.expect_definition(id, field, &[Opcode::Constant])?;
    c.expect_operand(id, field, UINT32.into())
}
