//! The extended instruction sets, and their imports.

mod clspv;
mod debug_info;
mod glsl;
mod graph_debug_info;
mod opencl;
mod source_text;

use spvlens_grammar::Kind;

pub(crate) use self::clspv::Kernels;
pub(crate) use self::source_text::SourceTexts;
use crate::operands::operands;
use crate::prelude::*;

/// The bytes of an import's name that are read for its revision.
const MAX_NAME_LENGTH: usize = 64;

/// The sets whose names end in a revision.
struct Revised {
    prefix: &'static str,
    oldest: u32,
    /// Whether a revision that is newer than the tables is allowed.
    is_open: bool,
    /// Whether spirv-val checks the name only where the set is used.
    is_lazy: bool,
}

#[rustfmt::skip]
const REVISED: [Revised; 4] = [
    Revised { prefix: "NonSemantic.ClspvReflection.", oldest: 1, is_open: false, is_lazy: true },
    Revised { prefix: "NonSemantic.Shader.DebugInfo.", oldest: 100, is_open: true, is_lazy: false },
    Revised { prefix: "NonSemantic.Graph.DebugInfo.", oldest: 1, is_open: false, is_lazy: false },
    Revised { prefix: "Arm.ExperimentalMLOperations.", oldest: 1, is_open: false, is_lazy: false },
];

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    let it = match op {
        Op::ExtInstImport(it) => return import(c, it),
        Op::ExtInst(it) => it,
        Op::ExtInstWithForwardRefsKHR(it) => forward_references(c, it).and(Ok(it))?,
        _ => return Ok(()),
    };
    let Some(entry) = c.instruction.extended() else {
        return unknown_number(c, it);
    };
    match entry.kind().family() {
        "GLSL.std.450" => glsl::check(c),
        "OpenCL.std" => opencl::check(c),
        "OpenCL.DebugInfo.100" | "NonSemantic.Shader.DebugInfo" => debug_info::check(c, entry),
        "NonSemantic.ClspvReflection" => clspv::check(c, entry, it.set),
        "NonSemantic.Graph.DebugInfo" => graph_debug_info::check(c),
        "NonSemantic.DebugPrintf" => {
            c.expect_result(Opcode::TypeVoid.into())?;
            let format = it
                .operands
                .get(0)
                .map(|it| c.expect_definition(it, "format", &[Opcode::String]));
            format.transpose().map(drop)
        }
        _ => Ok(()),
    }
}

fn import(c: Check<'_>, it: &op::ExtInstImport<'_>) -> Checked {
    let name = it.name.to_string();
    for Revised {
        prefix,
        oldest,
        is_open,
        is_lazy,
    } in REVISED
    {
        let Some(revision) = name.strip_prefix(prefix) else {
            continue;
        };
        let set = Kind::extended_set(&format!("{prefix}{oldest}")).filter(|_| !is_open);
        let newest = set.and_then(|it| it.name().strip_prefix(prefix)?.parse().ok());
        if revision
            .parse()
            .is_ok_and(|it| (oldest..=newest.unwrap_or(u32::MAX)).contains(&it))
        {
            continue;
        }
        let known = match newest {
            Some(newest) if newest == oldest => oldest.to_string(),
            Some(newest) => format!("a number from {oldest} to {newest}"),
            None => format!("a number from {oldest} on"),
        };
        let fault = fault!(
            "import-revision",
            "`{name}` does not end in a valid revision of that instruction set; it must end in {known}"
        );
        require!(
            is_lazy && c.model.uses(it.result).all(|it| it.as_ext_inst().is_none()),
            fault
        );
        c.warn(c.instruction, fault);
    }
    Ok(())
}

fn forward_references(c: Check<'_>, it: &op::ExtInst<'_>) -> Checked {
    require!(
        c.instruction.is_non_semantic(),
        fault!(
            "semantic-forward-references",
            "{c} is a semantic instruction; `OpExtInstWithForwardRefsKHR` is only for non-semantic sets"
        )
        .operand(it.set)
    );
    require!(
        it.operands.iter().any(|id| c
            .model
            .definition(id)
            .is_none_or(|it| it.index() >= c.instruction.index())),
        fault!(
            "no-forward-reference",
            "`OpExtInstWithForwardRefsKHR` has no forward reference"
        )
        .fix("use `OpExtInst`")
    );
    Ok(())
}

/// An instruction that the imported revision lacks may be ignored, unless a later revision has it.
fn unknown_number(c: Check<'_>, it: &op::ExtInst<'_>) -> Checked {
    const PREFIX: &str = "NonSemantic.Shader.DebugInfo.";
    let import = c
        .model
        .definition(it.set)
        .and_then(Instruction::as_ext_inst_import);
    let is_debug_info =
        import.is_some_and(|it| it.name.bytes().take(PREFIX.len()).eq(PREFIX.bytes()));
    if !is_debug_info {
        return Ok(());
    }
    let newest = Kind::all()
        .filter(|set| set.import() == Some(*set) && set.name().starts_with(PREFIX))
        .last();
    match newest.and_then(|set| Some((set, set.by_value(it.instruction)?))) {
        Some((set, entry)) => Err(fault!(
            "newer-than-import",
            "`{}` is not in revision {} of its set",
            entry.name(),
            revision(c, it.set)
        )
        .operand(it.set)
        .fix(format!("import `{}`", set.name()))),
        None => Ok(()),
    }
}

/// The number at the end of the name under which `set` is imported.
fn revision(c: Check<'_>, set: Id) -> u32 {
    let name = c
        .model
        .definition(set)
        .and_then(Instruction::as_ext_inst_import)
        .into_iter()
        .flat_map(|it| it.name.bytes().take(MAX_NAME_LENGTH));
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
