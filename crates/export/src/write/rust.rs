//! A Rust newtype for each table, so that a value from a later grammar still fits.
//!
//! The text uses only `core` and has no inner attribute, so it serves as a crate, as a module and
//! in `include!`.

use std::fmt::{Result, Write};

use crate::model::{Shape, Table};

/// The keywords of every edition, then the names that the generated code uses itself.
const RESERVED: &str = "Self abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield \
    ALL None Option Some bitand bitor bool contains core from_name name other std str u32";

pub(super) fn module(banner: &str, tables: &[&Table], out: &mut String) -> Result {
    writeln!(out, "// {banner}")?;
    tables.iter().try_for_each(|table| newtype(table, out))
}

fn newtype(table: &Table, out: &mut String) -> Result {
    let (kind, type_name) = (table.name(), identifier(&table.identifier()));
    writeln!(
        out,
        "
/// A value of `{kind}`, which may be one that has no name here.
#[allow(dead_code, non_camel_case_types)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct {type_name}(pub u32);

#[allow(dead_code, missing_docs, non_upper_case_globals)]
#[rustfmt::skip]
impl {type_name} {{"
    )?;
    let (mut all, mut names, mut values) = (String::new(), String::new(), String::new());
    for entry in &table.entries {
        let value = table.literal(entry.value);
        writeln!(all, "        Self({value}),")?;
        writeln!(names, "            {value} => Some(\"{}\"),", entry.name)?;
        for name in entry.names() {
            let constant = member(name);
            writeln!(out, "    pub const {constant}: Self = Self({value});")?;
            writeln!(values, "            \"{name}\" => Some(Self({value})),")?;
        }
    }
    writeln!(
        out,
        "
    /// Every value that has a name, lowest first.
    pub const ALL: &'static [Self] = &[
{all}    ];

    /// The grammar's first name for this value.
    pub const fn name(self) -> Option<&'static str> {{
        match self.0 {{
{names}            _ => None,
        }}
    }}

    /// The value that has this name or alias.
    pub fn from_name(name: &str) -> Option<Self> {{
        match name {{
{values}            _ => None,
        }}
    }}"
    )?;
    if table.shape != Shape::Mask {
        return writeln!(out, "}}");
    }
    writeln!(
        out,
        "
    /// Whether every bit of `other` is set.
    pub const fn contains(self, other: Self) -> bool {{
        self.0 & other.0 == other.0
    }}
}}"
    )?;
    for (operation, method, operator) in [("BitOr", "bitor", '|'), ("BitAnd", "bitand", '&')] {
        writeln!(
            out,
            "
impl core::ops::{operation} for {type_name} {{
    type Output = Self;

    fn {method}(self, other: Self) -> Self {{
        Self(self.0 {operator} other.0)
    }}
}}"
        )?;
    }
    Ok(())
}

/// A constant's name. Within a type `None` hides nothing, and most masks call their zero that.
fn member(name: &str) -> String {
    match name.trim_end_matches('_') {
        "None" => name.to_owned(),
        _ => identifier(name),
    }
}

/// `name`, with `_` before a digit or after a reserved word. A name that already looks like the
/// result gets one more, so that two names never become one.
fn identifier(name: &str) -> String {
    let stem = name.trim_end_matches('_');
    let mut letters = name.bytes().skip_while(|&byte| byte == b'_');
    if letters.next().is_none_or(|first| first.is_ascii_digit()) {
        format!("_{name}")
    } else if RESERVED.split(' ').any(|word| word == stem) {
        format!("{name}_")
    } else {
        name.to_owned()
    }
}
