//! One qualifier, piece by piece, with its numbers as names.

use spvlens_grammar::{self as grammar, Category, Entry, Quantifier};
use spvlens_intrinsics::{self as core, Argument, Keyword, Operand, Passing};
use spvlens_protocol::intrinsics::Field;
use spvlens_protocol::{Style, Token};

use crate::token;

pub(super) fn fields(qualifier: &core::Qualifier) -> Vec<Field> {
    let passes = |what| vec![field("passes", "", vec![token::plain(what)])];
    let mut fields = match qualifier.keyword {
        Keyword::Literal => passes("the argument's value as a literal word, not an id"),
        Keyword::ByReference => passes("a pointer to the argument, not its value"),
        _ => selection(qualifier),
    };
    if let Some(prototype) = &qualifier.prototype {
        fields.push(field("returns", &prototype.return_type.text, Vec::new()));
    }
    fields.extend(qualifier.operands.given.iter().map(given));
    let is_repeated = |operand: &grammar::Operand| {
        let last = qualifier.operands.given.last().and_then(|last| last.role);
        operand.quantifier == Quantifier::Any && last.is_some_and(|last| last.name == operand.name)
    };
    let left = qualifier
        .operands
        .absent
        .iter()
        .filter(|operand| qualifier.is_well_formed && !is_repeated(operand));
    fields.extend(left.map(|operand| absent(qualifier, operand)));
    for capability in &qualifier.capabilities {
        let meaning = named(capability.entry, "capability");
        fields.push(field("capability", &capability.written.text, vec![meaning]));
    }
    for extension in &qualifier.extensions {
        fields.push(field(
            "extension",
            "",
            vec![token::extension(&extension.value)],
        ));
    }
    fields
}

/// The number, and the set that it belongs to.
fn selection(qualifier: &core::Qualifier) -> Vec<Field> {
    let set = qualifier
        .set
        .as_ref()
        .filter(|_| qualifier.keyword == Keyword::Instruction);
    let label = set.map_or(qualifier.keyword.noun(), |_| "instruction");
    let number = qualifier.number.iter().map(|number| {
        field(
            label,
            &number.written.text,
            vec![named(number.entry, label)],
        )
    });
    let set = set.map(|set| match qualifier.table {
        Some(table) if table.name() == set.value => field("set", "", vec![token::item(table)]),
        Some(table) => field("set", &set.written.text, vec![token::item(table)]),
        None => field(
            "set",
            &set.written.text,
            vec![unknown("not in the grammar")],
        ),
    });
    number.chain(set).collect()
}

fn given(operand: &Operand) -> Field {
    let mut meaning = selected(&operand.meaning, " | ", |value| {
        format!("unknown value {value}")
    });
    if meaning.is_empty() {
        meaning = match &operand.argument {
            Argument::Constant(value) => vec![
                token::plain("id of the constant "),
                token::styled(&value.literal(), Style::Number),
            ],
            Argument::Type => vec![token::plain("id of a type")],
            Argument::Name => described("id", operand.role),
            Argument::Parameter(Passing::Reference) => vec![token::plain("id of a pointer")],
            Argument::Parameter(Passing::Literal) => described("literal", operand.role),
            Argument::Parameter(_) => described("id", operand.role),
            _ => Vec::new(),
        };
    }
    field(
        operand.role.as_ref().map_or("operand", token::operand_name),
        &operand.written.text,
        meaning,
    )
}

/// An operand of the grammar that nothing is given for.
fn absent(qualifier: &core::Qualifier, operand: &grammar::Operand) -> Field {
    let is_undeclared = qualifier.keyword == Keyword::Instruction && qualifier.prototype.is_none();
    let encoding = match operand.kind.category() {
        Category::Id => "id",
        Category::Pair(..) => "pair",
        _ => "literal",
    };
    let mut meaning = described(encoding, Some(*operand));
    match operand.quantifier {
        Quantifier::One if is_undeclared => {}
        Quantifier::One => meaning.extend([token::plain(", "), unknown("missing")]),
        Quantifier::Optional => meaning.push(token::plain(", optional")),
        Quantifier::Any => meaning.push(token::plain(", any number")),
    }
    field(token::operand_name(operand), "", meaning)
}

/// How an operand is encoded, and the table of its values if it has one.
fn described(encoding: &str, role: Option<grammar::Operand>) -> Vec<Token> {
    let table = role.map(|role| core::value_table(role.kind));
    match table.filter(|table| table.entries().len() > 0) {
        Some(table) => vec![
            token::plain(&format!("{encoding} from ")),
            token::item(table),
        ],
        None => vec![token::plain(encoding)],
    }
}

fn named(entry: Option<Entry>, what: &str) -> Token {
    entry.map_or_else(|| unknown(&format!("unknown {what}")), token::item)
}

fn unknown(text: &str) -> Token {
    token::styled(text, Style::Unknown)
}

fn field(label: &str, written: &str, meaning: Vec<Token>) -> Field {
    Field {
        label: label.to_owned(),
        written: written.to_owned(),
        meaning,
    }
}

/// An enumerant, or the bits of a mask with `separator` between them.
pub(super) fn selected(
    parts: &[Result<Entry, u32>],
    separator: &str,
    number: fn(u32) -> String,
) -> Vec<Token> {
    let part =
        |part: &Result<Entry, u32>| part.map_or_else(|value| unknown(&number(value)), token::item);
    parts
        .iter()
        .flat_map(|it| [token::plain(separator), part(it)])
        .skip(1)
        .collect()
}
