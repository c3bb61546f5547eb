//! The built-in tables as a [`Grammar`].

use spvlens_grammar::{self as tables, Category, Kind, Quantifier, REVISION, VERSION};

use crate::model::{Entry, Grammar, NEVER_CORE, Operand, Shape, Table};

impl Grammar {
    /// The core grammar and every extended instruction set that spvlens knows.
    pub fn built_in() -> Self {
        Self {
            is_extended_set: false,
            version: Some((VERSION.major.into(), VERSION.minor.into())),
            revision: Some(REVISION),
            tables: Kind::all().map(table).collect(),
        }
    }
}

/// The shape of the built-in kind that has this name in any letter case.
pub(crate) fn shape_of(name: &str) -> Option<Shape> {
    Kind::all()
        .find(|kind| kind.name().eq_ignore_ascii_case(name))
        .map(shape)
}

fn shape(kind: Kind) -> Shape {
    match kind.category() {
        Category::Instruction | Category::ExtendedSet => Shape::Instructions,
        Category::Value => Shape::Enumeration,
        Category::Mask => Shape::Mask,
        _ => Shape::Opaque,
    }
}

fn table(kind: Kind) -> Table {
    let set = match kind.category() {
        Category::ExtendedSet => Some(kind),
        _ => kind.set(),
    };
    let entries = kind.entries().map(|row| entry(row, set.is_none()));
    Table::new(
        set.map(Kind::name),
        kind.name(),
        shape(kind),
        entries.collect(),
    )
}

fn entry(row: tables::Entry, is_core: bool) -> Entry {
    let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    Entry {
        name: row.name().to_owned(),
        value: row.value(),
        aliases: owned(row.aliases()),
        // The grammar's tag for the chapter, which the tables hold in words.
        class: row.class().map(|class| class.name().replace(' ', "_")),
        version: match row.min_version() {
            Some(version) => Some(version.to_string()),
            None => is_core.then(|| NEVER_CORE.to_owned()),
        },
        last_version: row.max_version().map(|version| version.to_string()),
        capabilities: owned(row.capabilities()),
        extensions: owned(row.extensions()),
        provisional: row.is_provisional(),
        operands: row.operands().iter().map(operand).collect(),
    }
}

fn operand(operand: &tables::Operand) -> Operand {
    Operand {
        kind: operand.kind.name().to_owned(),
        quantifier: match operand.quantifier {
            Quantifier::One => None,
            Quantifier::Optional => Some("?".to_owned()),
            Quantifier::Any => Some("*".to_owned()),
        },
        name: (!operand.name.is_empty()).then(|| operand.name.to_owned()),
    }
}
