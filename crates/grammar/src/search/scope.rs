//! The part of a term that says where to look.

use spvlens_diagnostic::{Diagnostic, closest};

use super::index::fold;
use super::query::{is_blank, trim};
use super::span_of;
use crate::{Category, Item, Kind, Table, number};

/// Other names for tables, folded: plurals, the specification's headings, and C++ namespaces.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("capabilities", "Capability"),
    ("extensions", "Extension"),
    ("glsl", "GLSL.std.450"),
    ("imageoperand", "ImageOperands"),
    ("instruction", "Op"),
    ("memoryoperand", "MemoryAccess"),
    ("memoryoperands", "MemoryAccess"),
    ("opcode", "Op"),
    ("opencl", "OpenCL.std"),
    ("opencllib", "OpenCL.std"),
    ("openclstd100", "OpenCL.std"),
    ("string", "LiteralString"),
];

/// Where to look.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Scope {
    All,
    /// Several if extended sets have kinds of the same name.
    Tables(Vec<Table>),
    /// The instructions that `OpSpecConstantOp` allows.
    SpecConstantOp,
}

impl Scope {
    /// Takes on each table that `term` starts with, and returns what follows them.
    pub(super) fn read<'t>(
        &mut self,
        term: &'t str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<&'t str, Diagnostic> {
        let mut rest = trim(term);
        if let Some(label) = rest.strip_prefix("case ") {
            rest = trim(label).trim_end_matches(':');
        }
        while let Some((name, after)) = rest.split_once(':') {
            let (name, is_path) = (trim(name), after.starts_with(':'));
            // `VkPhysicalDeviceFeatures::shaderInt64` is one name, and each bit may have a path.
            if fold(name).starts_with("vk") || name.contains('|') {
                break;
            }
            let within = self.kinds().next().and_then(Kind::import);
            match Self::named(name, within) {
                Some(scope) => *self = scope,
                // Words before a colon are a message, and are searched with the rest of it.
                None if name.contains(is_blank) => break,
                // Any other part of a path is some project's namespace.
                None if is_path || name.is_empty() => {}
                None => *self = Self::nearly_named(name, within, term, diagnostics)?,
            }
            rest = after.trim_start_matches(':');
        }
        if let Some((scope, value)) = Self::without_colon(trim(rest)).filter(|_| *self == Self::All)
        {
            (*self, rest) = (scope, value);
        }
        // The value of a scope operand is that of the constant whose id it is.
        let held = self.kinds().find_map(Kind::constant_kind);
        if let Some(kind) = held.filter(|_| !trim(rest).is_empty()) {
            *self = Self::Tables(vec![Table::Kind(kind)]);
        }
        Ok(rest)
    }

    /// `storage class 12`, `Capability(11)`, and as in assembly `OpCapability Int64`. A table's name
    /// before any other word may be just a word: `scope memory`.
    fn without_colon(text: &str) -> Option<(Self, &str)> {
        let is_between = |c| is_blank(c) || "=(#".contains(c);
        let (table, value) = text.trim_end_matches(')').rsplit_once(is_between)?;
        let is_value = number::parse(value).is_some() || value.contains('|');
        let declared = Kind::Op.by_name(trim(table)).and(table.strip_prefix("Op"));
        let table = declared.or(is_value.then_some(table))?;
        Some((Self::named(table, None)?, value))
    }

    pub(super) fn holds(&self, item: Item) -> bool {
        match (self, item) {
            (Self::All, _) => true,
            (Self::Tables(tables), _) => tables.contains(&item.table()),
            (Self::SpecConstantOp, Item::Entry(entry)) => entry.in_spec_constant_op().is_some(),
            (Self::SpecConstantOp, _) => false,
        }
    }

    pub(super) fn tables(&self) -> &[Table] {
        match self {
            Self::Tables(tables) => tables,
            _ => &[],
        }
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.tables().iter().filter_map(|table| table.kind())
    }

    /// `within` is the extended set that an earlier part of the term named.
    pub(super) fn named(name: &str, within: Option<Kind>) -> Option<Self> {
        let folded = fold(name);
        let other = OTHER_NAMES.iter().find(|(other, _)| *other == folded);
        let revised = Kind::extended_set(name).map(Kind::name);
        let folded = other
            .map(|&(_, name)| name)
            .or(revised)
            .map_or(folded, fold);
        let bare = folded.strip_prefix("spv").unwrap_or(&folded);
        if bare.strip_prefix("op").unwrap_or(bare) == "specconstantop" {
            return Some(Self::SpecConstantOp);
        }
        let of_mask = bare.strip_suffix("mask").or(bare.strip_suffix("shift"));
        let is_named = |table: &Table| {
            let (own, kind) = (fold(table.name()), table.kind());
            let is_mask = kind.is_some_and(|kind| kind.category() == Category::Mask);
            (own == folded || own == bare || (is_mask && of_mask == Some(&own)))
                && (within.is_none() || kind.and_then(Kind::set) == within)
        };
        let tables: Vec<_> = Table::all().filter(is_named).collect();
        (!tables.is_empty()).then_some(Self::Tables(tables))
    }

    /// The table that `name`, a slice of `term`, is a misspelling of.
    pub(super) fn nearly_named(
        name: &str,
        within: Option<Kind>,
        term: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let span = span_of(name, term);
        let owner = within.map_or("the grammar", Kind::name);
        let message = format!("{owner} has no table called `{name}`");
        let near = closest(name, Table::all().map(Table::name));
        let Some((near, scope)) = near.and_then(|near| Some((near, Self::named(near, within)?)))
        else {
            let tables = "a table is `Op`, `Extension`, an operand kind or an extended set";
            return Err(Diagnostic::error(
                "unknown-table",
                format!("{message}; {tables}"),
                span,
            ));
        };
        let warning = Diagnostic::warning(
            "unknown-table",
            format!("{message}; this is `{near}`"),
            span,
        );
        diagnostics.push(warning.with_fix(format!("Change to `{near}`"), span, near));
        Ok(scope)
    }
}
