//! What a function or a value is called outside the listing.

use spvlens_grammar::LiteralString;
use spvlens_mangle::signature_of;
use spvlens_model::Model;
use spvlens_module::{Instruction, Printer, Value};

use crate::limits::MAX_MANGLED_BYTES;

/// What the result of the instruction at `row` is called: its signature if its name is mangled,
/// and otherwise its name in the listing, or as an entry point.
pub(crate) fn title(model: &Model, row: usize) -> String {
    let Some(id) = model
        .module()
        .instruction(row)
        .and_then(Instruction::result_id)
    else {
        return String::new();
    };
    let mut listed = String::new();
    Printer::with_names(model.module()).print_value(Value::Id(id), &mut |_, text| {
        listed += &String::from_utf8_lossy(text)
    });
    let name = model.name(id).filter(|name| {
        (1..MAX_MANGLED_BYTES).contains(&name.bytes().take(MAX_MANGLED_BYTES).count())
    });
    let unlisted = name
        .filter(|_| listed == id.to_string())
        .map(|name| format!("{id} {name}"));
    name.and_then(demangled).or(unlisted).unwrap_or(listed)
}

/// The signature that a name stands for, if it is mangled as in OpenCL or by glslang.
pub(super) fn demangled(name: LiteralString<'_>) -> Option<String> {
    signature_of(&(name.word_count() <= MAX_MANGLED_BYTES / 4).then(|| name.to_string())?)
}
