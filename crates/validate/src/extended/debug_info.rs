//! `OpenCL.DebugInfo.100` and `NonSemantic.Shader.DebugInfo`. They name their operands alike, and
//! where the first has a literal the second has the id of a constant.

use spvlens_grammar::{Entry, Kind};

use super::source_text::check_position;
use super::{expect_literal, sibling, wrong_source};
use crate::operands::operands;
use crate::prelude::*;

/// What an operand must be.
#[derive(Clone, Copy)]
enum Wanted {
    Anything,
    /// The result of one of these core instructions, or of one of these from the same set.
    From(&'static [Opcode], &'static [&'static str]),
    Literal,
    /// That, from 1 to 4.
    VectorSize,
    /// That, or a specialization constant.
    SpecializableLiteral,
    Positive,
    Type,
    TypeOrParameter,
    ReturnType,
    /// A class or a struct.
    Class,
    ArrayLength,
    ConstantIndex,
    Integer,
    GlobalValue,
}

const STRING: Wanted = Wanted::From(&[Opcode::String], &[]);
const CONSTANT: Wanted = Wanted::From(&[Opcode::Constant], &[]);

const fn from(names: &'static [&'static str]) -> Wanted {
    Wanted::From(&[], names)
}

/// The instructions that spirv-val does not look into.
#[rustfmt::skip]
const ONLY_SPECIFIED: [&str; 9] = [
    "DebugTypePtrToMember", "DebugTypeTemplateTemplateParameter", "DebugTypeTemplateParameterPack", "DebugLexicalBlockDiscriminator",
    "DebugInlinedVariable", "DebugMacroDef", "DebugMacroUndef", "DebugImportedEntity", "DebugModuleINTEL",
];

/// The values of `DebugBaseTypeAttributeEncoding` and of `DebugCompositeType` that the rules name.
const SIGNED: u32 = 4;
const UNSIGNED: u32 = 6;
const LAST_CLASS_TAG: u32 = 1;

#[rustfmt::skip]
fn wanted(instruction: &str, operand: &str) -> Wanted {
    match (instruction, operand) {
        (_, "Source") => from(&["DebugSource"]),
        (_, "Line Start" | "Line End" | "Column Start" | "Column End") => Wanted::Literal,
        ("DebugGlobalVariable", "Flags") | ("DebugTypeComposite", "Tag") | ("DebugValue", "Value") => Wanted::Anything,
        (_, "Line" | "Column" | "Scope Line" | "Flags" | "Version" | "DWARF Version" | "Language" | "Encoding" | "FPEncoding" | "Tag"
            | "Storage Class" | "Type Qualifier" | "Arg Number" | "Discriminator") => Wanted::Literal,
        ("DebugOperation", _) => Wanted::Literal,
        (_, "Name" | "Linkage Name" | "File" | "Text" | "Identifier" | "Path" | "Compiler Signature" | "Command-line Arguments") => STRING,
        ("DebugTypeCooperativeMatrixKHR" | "DebugTypeVectorIdEXT", "Component Type") => from(&["DebugTypeBasic"]),
        ("DebugTypeCooperativeMatrixKHR" | "DebugTypeVectorIdEXT", _) => Wanted::SpecializableLiteral,
        ("DebugTypeInheritance", "Child" | "Parent") => Wanted::Class,
        ("DebugTypeMember" | "DebugTypePtrToMember", "Parent") => from(&["DebugTypeComposite"]),
        ("DebugImportedEntity" | "DebugModuleINTEL" | "DebugLexicalBlockDiscriminator", "Parent") => Wanted::Anything,
        (_, "Parent" | "Scope") => from(&["DebugCompilationUnit", "DebugFunction", "DebugLexicalBlock", "DebugTypeComposite"]),
        (_, "Inlined At" | "Inlined") => from(&["DebugInlinedAt"]),
        ("DebugTypeVector" | "DebugTypedef", "Base Type") => from(&["DebugTypeBasic"]),
        ("DebugFunction" | "DebugFunctionDeclaration", "Type") => from(&["DebugTypeFunction"]),
        ("DebugTypeMember" | "DebugLocalVariable", "Type") | (_, "Parameter Types") => Wanted::TypeOrParameter,
        (_, "Type" | "Base Type" | "Underlying Type" | "Actual Type" | "Member Type") => Wanted::Type,
        (_, "Return Type") => Wanted::ReturnType,
        (_, "Vector Type") => from(&["DebugTypeVector"]),
        (_, "Component Count" | "Vector Count") => Wanted::VectorSize,
        (_, "Component Counts") => Wanted::ArrayLength,
        ("DebugTypeEnum", "Size") => Wanted::Positive,
        ("DebugTypeComposite", "Size") | ("DebugTypeTemplateParameter", "Value") => Wanted::From(&[Opcode::Constant], &["DebugInfoNone"]),
        (_, "Size" | "Offset") | ("DebugTypeMember", "Value") => CONSTANT,
        (_, "Members") => from(&["DebugTypeMember", "DebugFunction", "DebugTypeInheritance"]),
        (_, "Target") => from(&["DebugTypeComposite", "DebugFunction"]),
        (_, "Parameters") => from(&["DebugTypeTemplateParameter", "DebugTypeTemplateTemplateParameter"]),
        (_, "Static Member Declaration") => from(&["DebugTypeMember"]),
        (_, "Declaration") => from(&["DebugFunctionDeclaration"]),
        ("DebugFunction", "Function") => Wanted::From(&[Opcode::Function], &["DebugInfoNone"]),
        (_, "Function" | "Entry Point") => from(&["DebugFunction"]),
        (_, "Definition") => Wanted::From(&[Opcode::Function], &[]),
        (_, "Compilation Unit") => from(&["DebugCompilationUnit"]),
        ("DebugGlobalVariable", "Variable") => Wanted::GlobalValue,
        ("DebugDeclare", "Variable") => Wanted::From(&[Opcode::Variable, Opcode::FunctionParameter], &[]),
        (_, "Local Variable" | "Variable") => from(&["DebugLocalVariable"]),
        (_, "Expression") => from(&["DebugExpression"]),
        ("DebugExpression", _) => from(&["DebugOperation"]),
        ("DebugValue", "Indexes") => Wanted::ConstantIndex,
        (_, "Indexes") => Wanted::Integer,
        (_, "Macro") => from(&["DebugMacroDef"]),
        _ => Wanted::Anything,
    }
}

pub(super) fn check(c: Check<'_>, entry: Entry) -> Checked {
    c.expect_result(Opcode::TypeVoid.into())?;
    let outcome = instruction(c, entry);
    if outcome.is_err() && ONLY_SPECIFIED.contains(&entry.name()) {
        c.warn_if_broken(outcome);
        return Ok(());
    }
    outcome
}

fn instruction(c: Check<'_>, entry: Entry) -> Checked {
    let mut pairs = [CONSTANT, STRING].into_iter().cycle();
    for (id, declared) in operands(c.instruction) {
        match declared.kind {
            Kind::IdRef => operand(c, id, declared.name, wanted(entry.name(), declared.name))?,
            Kind::PairIdRefIdRef => {
                operand(c, id, declared.name, pairs.next().unwrap_or(CONSTANT))?
            }
            _ if declared.name == "Component Count" => vector_size(c, id.0)?,
            _ => {}
        }
    }
    match entry.name() {
        "DebugFunctionDefinition" => function_definition(c),
        _ => check_position(c),
    }
}

fn operand(c: Check<'_>, id: Id, name: &'static str, wanted: Wanted) -> Checked {
    let (opcode, sibling) = (c.opcode_of(id), sibling(c, id).unwrap_or_default());
    let is_parameter = || {
        matches!(
            sibling,
            "DebugTypeTemplateParameter" | "DebugTypeTemplateTemplateParameter"
        )
    };
    let is_type = || {
        sibling == "DebugInfoNone"
            || (sibling.starts_with("DebugType") && !sibling.contains("Parameter"))
    };
    let is_integer = || c.type_of(id).is(INT);
    let (holds, expected) = match wanted {
        Wanted::Anything => return Ok(()),
        Wanted::From(opcodes, names) => {
            let all = opcodes
                .iter()
                .map(|&it| crate::check::opcode_name(it))
                .chain(names.iter().copied());
            require!(
                opcodes.contains(&opcode) || names.contains(&sibling),
                wrong_source(c, id, name, format_args!("from {}", any_of(all)))
            );
            return Ok(());
        }
        Wanted::Literal => return expect_literal(c, id, name),
        Wanted::VectorSize => {
            return expect_literal(c, id, name).and_then(|()| {
                vector_size(c, c.model.integer(id).unwrap_or(0)).map_err(|it| it.operand(id))
            });
        }
        Wanted::Integer => return c.expect_operand(id, name, INT.into()),
        Wanted::SpecializableLiteral => (
            c.type_of(id).is(UINT32) && (opcode == Opcode::Constant || c.is_spec_constant(id)),
            "a 32-bit unsigned integer constant",
        ),
        Wanted::Positive => (
            opcode == Opcode::Constant && c.integer(id).is_some_and(|it| it != 0),
            "an integer constant above 0",
        ),
        Wanted::Type => (is_type(), "a debug type"),
        Wanted::TypeOrParameter => (
            is_type() || is_parameter(),
            "a debug type or a template's parameter",
        ),
        Wanted::ReturnType => (
            is_type() || is_parameter() || opcode == Opcode::TypeVoid,
            "a debug type, a template's parameter or `OpTypeVoid`",
        ),
        Wanted::Class => (
            sibling == "DebugTypeComposite"
                && number(c, id, "Tag").is_some_and(|it| it <= LAST_CLASS_TAG),
            "a `DebugTypeComposite` that is a class or a struct",
        ),
        Wanted::ArrayLength => {
            // Only the shaders' set has arrays without a length, and specialization.
            let is_for_shaders = c
                .instruction
                .extended()
                .is_some_and(|it| it.kind().is_non_semantic());
            let is_constant = match opcode {
                Opcode::Constant => is_for_shaders || c.integer(id) != Some(0),
                _ => is_for_shaders && c.is_spec_constant(id),
            };
            let holds = (is_constant && c.type_of(id).is(INT32.or_bits(64)))
                || matches!(basic_variable(c, id), Some((UNSIGNED, Some(32 | 64))));
            (
                holds,
                "an integer constant of 32 or 64 bits that gives a length, or a debug variable of such an unsigned type",
            )
        }
        Wanted::ConstantIndex => (
            (opcode == Opcode::Constant && is_integer())
                || matches!(basic_variable(c, id), Some((SIGNED | UNSIGNED, _))),
            "an integer constant, or a debug variable of an integer type",
        ),
        Wanted::GlobalValue => (
            opcode == Opcode::Variable || c.model.is_constant(id) || sibling == "DebugInfoNone",
            "a variable, a constant or `DebugInfoNone`",
        ),
    };
    require!(holds, wrong_source(c, id, name, expected));
    Ok(())
}

fn vector_size(c: Check<'_>, count: u32) -> Checked {
    require!(
        (1..=4).contains(&count),
        fault!(
            "debug-vector-size",
            "the component count in {c} is {count}; it must be 1 to 4"
        )
    );
    Ok(())
}

/// The operand called `name` of the instruction that defines `id`, and whether that is an id itself.
fn part(c: Check<'_>, id: Id, name: &str) -> Option<(Id, bool)> {
    let declared = c.model.definition(id)?.extended()?.operands().len();
    let (part, declared) = operands(c.model.definition(id)?)
        .take(declared)
        .find(|it| it.1.name == name)?;
    Some((part, declared.kind == Kind::IdRef))
}

/// Its value, as a literal or as a constant.
fn number(c: Check<'_>, id: Id, name: &str) -> Option<u32> {
    let (part, is_id) = part(c, id, name)?;
    if is_id {
        c.model.integer(part)
    } else {
        Some(part.0)
    }
}

/// The encoding and the bits of a debug variable whose type is basic.
fn basic_variable(c: Check<'_>, id: Id) -> Option<(u32, Option<u32>)> {
    sibling(c, id).filter(|&it| it == "DebugLocalVariable" || it == "DebugGlobalVariable")?;
    let (ty, _) = part(c, id, "Type").filter(|it| sibling(c, it.0) == Some("DebugTypeBasic"))?;
    Some((number(c, ty, "Encoding")?, number(c, ty, "Size")))
}

fn function_definition(c: Check<'_>) -> Checked {
    let (Some(function), Some((named, _))) = (c.function(), operands(c.instruction).nth(1)) else {
        return Ok(());
    };
    let own = function
        .instructions()
        .next()
        .and_then(Instruction::result_id)
        .unwrap_or(named);
    require!(
        named == own,
        fault!(
            "debug-function-definition",
            "{c} names {}; it must name {}, the function that contains it",
            c.name(named),
            c.name(own)
        )
        .operand(named)
    );
    require!(
        c.block_number(c.instruction).is_none_or(|it| it.1 == 0),
        fault!(
            "debug-function-definition",
            "{c} is in a later block of {}; it must be in the first block",
            c.name(own)
        )
    );
    Ok(())
}
