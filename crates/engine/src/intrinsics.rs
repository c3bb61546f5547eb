//! The qualifiers of `GL_EXT_spirv_intrinsics`, with their numbers as names.

use spvlens_diagnostic::Positions;
use spvlens_grammar::{self as grammar, Category, Entry, Quantifier};
use spvlens_intrinsics::{self as core, Argument, Environment, Keyword, Operand, Passing, Stage};
use spvlens_protocol::intrinsics::{Check, Checked, Field, Qualifier};
use spvlens_protocol::{Diagnostic, Span, Style, Token, record};

use crate::{highlight, token};

/// Explains and checks the qualifiers in a shader, or in a piece of one.
pub fn check(request: &Check) -> Checked {
    let text = &request.text;
    let positions = Positions::new(text);
    let mut environment = Environment::default();
    environment.stage = request.file_name.as_deref().and_then(Stage::of_file);
    environment.defines.clone_from(&request.defines);
    let shader = core::analyse(text, &environment);
    record!(Checked {
        names: shader.names.into_iter().map(str::to_owned).collect(),
        qualifiers: shader
            .qualifiers
            .iter()
            .map(|found| qualifier(found, &positions))
            .collect(),
        highlights: if request.explain {
            highlight::glsl(text, &positions)
        } else {
            Vec::new()
        },
        diagnostics: shader
            .diagnostics
            .iter()
            .map(|found| Diagnostic::in_text(found, &positions))
            .collect(),
    })
}

fn qualifier(qualifier: &core::Qualifier, positions: &Positions<'_>) -> Qualifier {
    record!(Qualifier {
        keyword: qualifier.keyword.name().to_owned(),
        line: positions.at(qualifier.span.start).line as u32,
        span: Span::of(qualifier.span, positions),
        subject: qualifier.subject.clone(),
        fields: fields(qualifier),
    })
}

fn fields(qualifier: &core::Qualifier) -> Vec<Field> {
    let passes = |what| vec![field("passes", "", vec![words(what)])];
    let mut fields = match qualifier.keyword {
        Keyword::Literal => passes("the argument's value as a literal word, not an id"),
        Keyword::ByReference => passes("a pointer to the argument, not its value"),
        _ => selection(qualifier),
    };
    if let Some(prototype) = &qualifier.prototype {
        fields.push(field("returns", &prototype.return_type.text, Vec::new()));
    }
    fields.extend(qualifier.operands.iter().map(given));
    let is_repeated = |operand: &grammar::Operand| {
        let last = qualifier.operands.last().and_then(|last| last.role);
        operand.quantifier == Quantifier::Any && last.is_some_and(|last| last.name == operand.name)
    };
    let left = qualifier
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
    let mut meaning = Vec::new();
    for part in &operand.meaning {
        if !meaning.is_empty() {
            meaning.push(words(" | "));
        }
        meaning.push(part.map_or_else(
            |value| unknown(&format!("unknown value {value}")),
            token::item,
        ));
    }
    if meaning.is_empty() {
        meaning = match &operand.argument {
            Argument::Constant(value) => vec![
                words("id of the constant "),
                token::styled(&value.literal(), Style::Number),
            ],
            Argument::Type => vec![words("id of a type")],
            Argument::Name => described("id", operand.role),
            Argument::Parameter(Passing::Reference) => vec![words("id of a pointer")],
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
        Quantifier::One => meaning.extend([words(", "), unknown("missing")]),
        Quantifier::Optional => meaning.push(words(", optional")),
        Quantifier::Any => meaning.push(words(", any number")),
    }
    field(token::operand_name(operand), "", meaning)
}

/// How an operand is encoded, and the table of its values if it has one.
fn described(encoding: &str, role: Option<grammar::Operand>) -> Vec<Token> {
    let table = role.map(|role| token::item(core::value_table(role.kind)));
    match table.filter(|table| table.term.is_some()) {
        Some(table) => vec![table, words(&format!(" {encoding}"))],
        None => vec![words(encoding)],
    }
}

fn named(entry: Option<Entry>, what: &str) -> Token {
    entry.map_or_else(|| unknown(&format!("unknown {what}")), token::item)
}

fn unknown(text: &str) -> Token {
    token::styled(text, Style::Unknown)
}

fn words(text: &str) -> Token {
    token::styled(text, Style::Plain)
}

fn field(label: &str, written: &str, meaning: Vec<Token>) -> Field {
    record!(Field {
        label: label.to_owned(),
        written: written.to_owned(),
        meaning
    })
}
