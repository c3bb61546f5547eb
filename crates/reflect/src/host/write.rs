//! A planned struct as source, followed by checks of its offsets and its size.

use std::fmt::{Result, Write};

use spvlens_fold::ScalarKind;

use super::plan::{Base, Field, Struct};
use crate::glsl::chosen;

pub(super) const C_INCLUDES: &str =
    "#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n";

pub(super) fn c(it: &Struct, out: &mut String) -> Result {
    let name = &it.name;
    let (pack, unpack) = if it.is_packed {
        ("#pragma pack(push, 1)\n", "#pragma pack(pop)\n")
    } else {
        ("", "")
    };
    writeln!(out, "\n{pack}typedef struct {name} {{")?;
    for field in &it.fields {
        let base = match field.ty.base {
            Base::Number(ScalarKind::Float, 32) => "float".to_owned(),
            Base::Number(ScalarKind::Float, _) => "double".to_owned(),
            Base::Number(ScalarKind::Signed, width) => format!("int{width}_t"),
            Base::Number(_, width) => format!("uint{width}_t"),
            // In C++ a member could otherwise not share the name of its type.
            Base::Struct(ref name) => format!("struct {name}"),
        };
        // A flexible array can be neither alone, nor in another struct, nor in C++.
        let lengths = String::from_iter(
            field
                .ty
                .lengths
                .iter()
                .map(|it| format!("[{}]", it.unwrap_or(1))),
        );
        writeln!(out, "    {base} {}{lengths};{}", field.name, comment(field))?;
    }
    write!(out, "}} {name};\n{unpack}")?;
    for (field, offset) in offsets(it) {
        writeln!(
            out,
            "static_assert(offsetof({name}, {field}) == {offset}, \"offset\");"
        )?;
    }
    if !it.is_open {
        writeln!(
            out,
            "static_assert(sizeof({name}) == {}, \"size\");",
            it.size
        )?;
    }
    Ok(())
}

pub(super) fn rust(it: &Struct, out: &mut String) -> Result {
    let (name, is_capital) = (&it.name, |it: char| it.is_ascii_uppercase());
    if !out.is_empty() {
        writeln!(out)?;
    }
    let lints = Vec::from_iter(chosen([
        (
            it.fields.iter().any(|it| it.name.contains(is_capital)),
            "non_snake_case",
        ),
        (
            !name.starts_with(is_capital) || name.contains('_'),
            "non_camel_case_types",
        ),
    ]));
    if !lints.is_empty() {
        writeln!(out, "#[allow({})]", lints.join(", "))?;
    }
    let repr = if it.is_packed { "C, packed" } else { "C" };
    writeln!(
        out,
        "#[derive(Clone, Copy)]\n#[repr({repr})]\npub struct {name} {{"
    )?;
    for field in &it.fields {
        let base = match field.ty.base {
            Base::Number(ScalarKind::Float, width) => format!("f{width}"),
            Base::Number(ScalarKind::Signed, width) => format!("i{width}"),
            Base::Number(_, width) => format!("u{width}"),
            Base::Struct(ref name) => name.to_string(),
        };
        let ty = field.ty.lengths.iter().rfold(base, |element, length| {
            format!("[{element}; {}]", length.unwrap_or(0))
        });
        writeln!(out, "    pub {}: {ty},{}", field.name, comment(field))?;
    }
    writeln!(out, "}}\nconst _: () = {{")?;
    for (field, offset) in offsets(it) {
        writeln!(
            out,
            "    assert!(core::mem::offset_of!({name}, {field}) == {offset});"
        )?;
    }
    if !it.is_open {
        writeln!(
            out,
            "    assert!(core::mem::size_of::<{name}>() == {});",
            it.size
        )?;
    }
    writeln!(out, "}};")
}

fn offsets(it: &Struct) -> impl Iterator<Item = (&str, u64)> {
    it.fields
        .iter()
        .filter_map(|field| Some((&*field.name, field.offset?)))
}

fn comment(field: &Field) -> String {
    let parts = [
        (!field.comment.is_empty(), &*field.comment),
        (
            field.ty.lengths.contains(&None),
            "as many as the buffer holds",
        ),
    ];
    match Vec::from_iter(chosen(parts)).join(", ") {
        text if text.is_empty() => text,
        text => format!(" // {text}"),
    }
}
