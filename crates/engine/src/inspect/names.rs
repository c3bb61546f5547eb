//! What a function or a value is called outside the listing.

use spvlens_grammar::{Kind, LiteralString};
use spvlens_mangle::{cpp_signature_of, has_prefix, short_name_of, signature_in_c, signature_of};
use spvlens_model::Model;
use spvlens_module::{Instruction, Printer, Role, Section, Value};
use spvlens_protocol::inspect::{CppNames, Declarations};

use super::line::{Line, label};
use super::{DECLARATIONS, declaration};
use crate::limits::{
    MAX_DECLARATIONS, MAX_LABEL_BYTES, MAX_MANGLED_BYTES, MAX_OUTLINE_FUNCTIONS, MAX_TRIED_SYMBOLS,
};
use crate::token;

/// The outline shows only the start of a longer signature, so a C++ one gets its short name first.
const LONG_SIGNATURE_BYTES: usize = 48;

/// Gives the signature that a name stands for.
pub(super) type Demangler = fn(&str) -> Option<String>;

/// What the result of the instruction at `row` is called: its signature if its name is mangled,
/// and otherwise its name in the listing, or as an entry point.
pub(crate) fn title(model: &Model, row: usize) -> String {
    title_by(model, row, signature_of)
}

/// The same without the code for C++ names, which a module's first rows should not wait for.
pub(super) fn title_in_c(model: &Model, row: usize) -> String {
    title_by(model, row, signature_in_c)
}

fn title_by(model: &Model, row: usize, demangler: Demangler) -> String {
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
    name.and_then(|name| demangled(name, demangler))
        .or(unlisted)
        .unwrap_or(listed)
}

/// The outline's entry points and functions again, if the module has names that only C++ gives.
pub(crate) fn cpp_names(model: &Model) -> CppNames {
    let mut symbols = Vec::new();
    for instruction in model.preamble() {
        instruction.for_each_operand(|operand| match operand.value {
            Value::String(it) if has_prefix(it.bytes()) => symbols.push(it),
            _ => {}
        });
        if symbols.len() >= MAX_TRIED_SYMBOLS {
            break;
        }
    }
    let is_cpp = |&it: &LiteralString<'_>| demangled(it, cpp_signature_of).is_some();
    if !symbols.iter().any(is_cpp) {
        return CppNames::default();
    }
    let functions = model
        .sections()
        .iter()
        .filter(|it| it.0 == Section::Function);
    let functions = functions.take(MAX_OUTLINE_FUNCTIONS);
    CppNames {
        has_any: true,
        entry_points: entry_points(model),
        functions: functions
            .map(|(_, rows)| label(title_by(model, rows.start, outline_name).as_bytes()))
            .collect(),
    }
}

fn entry_points(model: &Model) -> Declarations {
    let module = model.module();
    let all = || {
        model
            .preamble()
            .filter_map(|it| Some((it, it.as_entry_point()?.name)))
    };
    let item = |(instruction, name): (Instruction<'_>, LiteralString<'_>)| {
        let mut line = Line::new(module, MAX_LABEL_BYTES);
        let name = demangled(name, signature_of).unwrap_or_else(|| name.to_string());
        line.push(Role::String, name.as_bytes());
        let stage = declaration(module, instruction, &[Kind::ExecutionModel]);
        [stage, vec![token::plain(" ")], line.on_one_line()].concat()
    };
    Declarations {
        title: DECLARATIONS[0].0.to_owned(),
        items: all().take(MAX_DECLARATIONS).map(item).collect(),
        count: all().count() as u32,
    }
}

fn outline_name(name: &str) -> Option<String> {
    let signature = signature_of(name)?;
    let short = (signature.len() > LONG_SIGNATURE_BYTES).then(|| short_name_of(name));
    Some(
        match short.flatten().filter(|it| !signature.starts_with(it)) {
            Some(short) => format!("{short} · {signature}"),
            None => signature,
        },
    )
}

/// The signature that a name stands for, if it is mangled.
pub(super) fn demangled(name: LiteralString<'_>, demangler: Demangler) -> Option<String> {
    demangler(&(name.word_count() <= MAX_MANGLED_BYTES / 4).then(|| name.to_string())?)
}
