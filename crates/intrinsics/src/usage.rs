//! What the specifications say of entries and operands, and the grammar shows only in their names.

use spvlens_grammar::{Category, Entry, InstructionClass, Kind, Opcode, Operand, Quantifier};

use crate::Keyword;
use crate::resolve::given_operands;

/// The operands that are pointers wherever they occur.
const POINTERS: &str = "Pointer,Ptr,Src Pointer,Dst Pointer,Src Base Pointer,Dst Base Pointer,RayQuery,Ray Query,\
Hit Object,HitObject Attributes,Hit Object Attribute,Hit Object Attributes,Callable Data,interpolant,ptr";

/// Other pointers: how the instruction's name ends, and the operand.
const OTHER_POINTERS: [(&str, &str); 19] = [
    ("AccessChain", "Base"),
    ("AccessChainKHR", "Base"),
    ("AccessChainNV", "Base"),
    ("ArrayLength", "Structure"),
    ("CopyMemory", "Source"),
    ("CopyMemory", "Target"),
    ("CopyMemorySized", "Source"),
    ("CopyMemorySized", "Target"),
    ("Frexp", "exp"),
    ("ImageTexelPointer", "Image"),
    ("MatrixMulAddNV", "Bias"),
    ("MatrixMulAddNV", "Matrix"),
    ("MatrixMulNV", "Matrix"),
    ("Modf", "i"),
    ("PtrDiff", "Operand 1"),
    ("PtrDiff", "Operand 2"),
    ("OpEmitMeshTasksEXT", "Payload"),
    ("OpTraceRayKHR", "Payload"),
    ("OpTraceRayMotionNV", "Payload"),
];

const TERMINATORS: [Opcode; 9] = [
    Opcode::Kill,
    Opcode::Return,
    Opcode::ReturnValue,
    Opcode::Unreachable,
    Opcode::TerminateInvocation,
    Opcode::AbortKHR,
    Opcode::IgnoreIntersectionKHR,
    Opcode::TerminateRayKHR,
    Opcode::EmitMeshTasksEXT,
];

/// Whether `operand` of the instruction `entry` must be a pointer.
pub(crate) fn is_pointer(entry: Entry, operand: &Operand) -> bool {
    let is_listed = |&(end, name): &(&str, &str)| {
        entry.name().ends_with(end) && operand.name.eq_ignore_ascii_case(name)
    };
    operand.kind == Kind::IdRef
        && (POINTERS
            .split(',')
            .any(|name| operand.name.eq_ignore_ascii_case(name))
            || OTHER_POINTERS.iter().any(is_listed)
            || (operand.name == "Payload" && entry.name().starts_with("OpHitObject")))
}

/// Whether `entry` is an instruction that declares a type.
pub(crate) fn declares_type(entry: Entry) -> bool {
    Opcode::of(entry).is_some_and(Opcode::declares_type)
}

/// Whether an id operand of a type declaration is a type, as against a constant.
pub(crate) fn is_type(operand: &Operand) -> bool {
    operand.name.contains("Type") || operand.name.contains("type")
}

/// The operand of a core instruction or a mode that must be a type, which only `spirv_type` can pass.
pub(crate) fn type_operand(entry: Entry) -> Option<&'static str> {
    let names = ["Type", "Data Type", "Base Type", "Target Type"];
    let is_type = |it: &Operand| {
        it.kind == Kind::IdRef && it.quantifier == Quantifier::One && names.contains(&it.name)
    };
    let is_core = [Kind::Op, Kind::ExecutionMode].contains(&entry.kind()) && !declares_type(entry);
    given_operands(entry)
        .find(is_type)
        .filter(|_| is_core)
        .map(|operand| operand.name)
}

/// Whether the instruction must be the last of its block.
pub(crate) fn is_terminator(entry: Entry) -> bool {
    Opcode::of(entry).is_some_and(|it| TERMINATORS.contains(&it))
}

/// Whether the instruction stands outside functions, by section 2.4 of SPIR-V.
pub(crate) fn is_module_level(entry: Entry) -> bool {
    match entry.class() {
        Some(
            InstructionClass::Annotation
            | InstructionClass::ModeSetting
            | InstructionClass::ConstantCreation,
        ) => true,
        Some(InstructionClass::Debug) => {
            !matches!(Opcode::of(entry), Some(Opcode::Line | Opcode::NoLine))
        }
        Some(InstructionClass::Extension) => !matches!(
            Opcode::of(entry),
            Some(Opcode::ExtInst | Opcode::ExtInstWithForwardRefsKHR)
        ),
        _ => false,
    }
}

/// A consumer may ignore the instructions of such a set, so spirv-val accepts any of them.
pub(crate) fn is_non_semantic(set: &str) -> bool {
    set.starts_with("NonSemantic.")
}

/// The keyword that declares `entry`, and for a mode or a decoration what decides it. `None` if its
/// operands are a mixture that no keyword takes.
pub(crate) fn keyword_for(entry: Entry) -> Option<(Keyword, &'static str)> {
    let categories = || given_operands(entry).map(|operand| operand.kind.category());
    let all =
        |category| categories().next().is_some() && categories().all(|other| other == category);
    let has = |category| categories().any(|other| other == category);
    Some(match entry.kind() {
        Kind::Op if declares_type(entry) => (Keyword::Type, ""),
        Kind::ExecutionMode if all(Category::Id) => (Keyword::ExecutionModeId, "ids"),
        Kind::ExecutionMode if !has(Category::Id) => (Keyword::ExecutionMode, "no ids"),
        Kind::Decoration if all(Category::Id) => (Keyword::DecorateId, "ids"),
        Kind::Decoration if all(Category::String) => (Keyword::DecorateString, "strings"),
        Kind::Decoration if !has(Category::Id) && !has(Category::String) => {
            (Keyword::Decorate, "no ids or strings")
        }
        Kind::StorageClass => (Keyword::StorageClass, ""),
        kind if matches!(
            kind.category(),
            Category::Instruction | Category::ExtendedSet
        ) =>
        {
            (Keyword::Instruction, "")
        }
        _ => return None,
    })
}

/// The specification's name for an operand, or else its kind.
pub(crate) fn label(operand: &Operand) -> &'static str {
    if operand.name.is_empty() {
        operand.kind.name()
    } else {
        operand.name
    }
}
