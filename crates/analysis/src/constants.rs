//! What the id of a constant stands for.

use spvlens_grammar::{Category, Entry, Kind, Opcode};
use spvlens_module::{Id, Instruction, Operand, Value};

use crate::Analysis;

/// The operands of NonSemantic.Shader.DebugInfo whose constant holds an enumerant, which its grammar
/// does not say: the instruction or any, the operand, and the kind. The first row that fits counts.
const DEBUG_ENUMERANTS: [(Option<&str>, &str, &str); 9] = [
    (
        Some("DebugBuildIdentifier"),
        "Flags",
        "BuildIdentifierFlags",
    ),
    (None, "Flags", "DebugInfoFlags"),
    (Some("DebugCompilationUnit"), "Language", "SourceLanguage"),
    (
        Some("DebugTypeBasic"),
        "Encoding",
        "DebugBaseTypeAttributeEncoding",
    ),
    (Some("DebugTypePointer"), "Storage Class", "StorageClass"),
    (
        Some("DebugTypeQualifier"),
        "Type Qualifier",
        "DebugTypeQualifier",
    ),
    (Some("DebugTypeComposite"), "Tag", "DebugCompositeType"),
    (Some("DebugImportedEntity"), "Tag", "DebugImportedEntity"),
    (Some("DebugOperation"), "OpCode", "DebugOperation"),
];

/// Whether an extended instruction belongs to one of the sets of debug information.
pub fn is_debug_info(entry: Entry) -> bool {
    entry.kind().name().contains("DebugInfo")
}

impl Analysis {
    /// The value of an integer constant of up to 32 bits that cannot be specialized.
    pub fn integer(&self, id: Id) -> Option<u32> {
        let constant = self.module.definition(id)?;
        let type_ = self.module.definition(constant.result_type()?)?;
        match (type_.opcode(), constant.opcode(), constant.words()) {
            (Opcode::TypeInt, Opcode::Constant, &[_, _, _, value] | &[_, _, _, value, 0]) => {
                Some(value)
            }
            (Opcode::TypeInt, Opcode::ConstantNull, _) => Some(0),
            _ => None,
        }
    }

    /// The enumerant or mask that an operand passes as the id of a constant: a scope, memory
    /// semantics, or one of debug information.
    pub fn enumerant(
        &self,
        instruction: Instruction<'_>,
        operand: &Operand<'_>,
    ) -> Option<Value<'static>> {
        let (Value::Id(id), Some(declared)) = (operand.value, operand.declared) else {
            return None;
        };
        let kind = declared
            .kind
            .constant_kind()
            .or_else(|| debug_kind(instruction.extended()?, declared.name))?;
        let value = self.integer(id)?;
        match kind.category() {
            Category::Mask => Some(Value::Mask(kind, value)),
            _ => kind.by_value(value).map(Value::Named),
        }
    }
}

fn debug_kind(entry: Entry, operand: &str) -> Option<Kind> {
    let fits = |row: &&(Option<&str>, &str, &str)| {
        row.1 == operand && row.0.is_none_or(|name| name == entry.name())
    };
    let &(.., name) = DEBUG_ENUMERANTS
        .iter()
        .find(fits)
        .filter(|_| is_debug_info(entry))?;
    Kind::all().find(|kind| kind.name() == name && kind.set().is_none_or(|set| set == entry.kind()))
}
