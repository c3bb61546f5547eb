//! Planned structs as source, each followed by checks of its offsets and its size.

use spvlens_fold::ScalarKind;

use super::{Base, Member, Struct};

pub(super) fn c(structs: &[Struct]) -> String {
    let mut lines = [
        "#include <assert.h>",
        "#include <stddef.h>",
        "#include <stdint.h>",
    ]
    .map(str::to_owned)
    .to_vec();
    for it in structs {
        let name = &it.name;
        lines.push(String::new());
        lines.extend(it.is_packed.then(|| "#pragma pack(push, 1)".to_owned()));
        lines.push(format!("typedef struct {name} {{"));
        for member in &it.members {
            let base = match member.ty.base {
                Base::Number(ScalarKind::Float, 32) => "float".to_owned(),
                Base::Number(ScalarKind::Float, _) => "double".to_owned(),
                Base::Number(ScalarKind::Signed, width) => format!("int{width}_t"),
                Base::Number(_, width) => format!("uint{width}_t"),
                // In C++ a member could otherwise not share the name of its type.
                Base::Struct(ref name) => format!("struct {name}"),
            };
            // A flexible array can be neither alone, nor in another struct, nor in C++.
            let lengths: String = member
                .ty
                .lengths
                .iter()
                .map(|it| format!("[{}]", it.unwrap_or(1)))
                .collect();
            lines.push(format!(
                "    {base} {}{lengths};{}",
                member.name,
                comment(member)
            ));
        }
        lines.push(format!("}} {name};"));
        lines.extend(it.is_packed.then(|| "#pragma pack(pop)".to_owned()));
        lines.extend(offsets(it).map(|(member, offset)| {
            format!("static_assert(offsetof({name}, {member}) == {offset}, \"offset\");")
        }));
        lines.extend(
            (!it.is_open)
                .then(|| format!("static_assert(sizeof({name}) == {}, \"size\");", it.size)),
        );
    }
    lines.join("\n") + "\n"
}

pub(super) fn rust(structs: &[Struct]) -> String {
    let mut lines = Vec::new();
    for it in structs {
        let name = &it.name;
        lines.extend((!lines.is_empty()).then(String::new));
        let has_capital = it
            .members
            .iter()
            .any(|it| it.name.contains(|it: char| it.is_ascii_uppercase()));
        let is_camel_case =
            name.starts_with(|it: char| it.is_ascii_uppercase()) && !name.contains('_');
        let lints = Vec::from_iter(
            [
                (has_capital, "non_snake_case"),
                (!is_camel_case, "non_camel_case_types"),
            ]
            .iter()
            .filter(|it| it.0)
            .map(|it| it.1),
        );
        lines.extend((!lints.is_empty()).then(|| format!("#[allow({})]", lints.join(", "))));
        lines.push(format!(
            "#[derive(Clone, Copy)]\n#[repr({})]\npub struct {name} {{",
            if it.is_packed { "C, packed" } else { "C" }
        ));
        for member in &it.members {
            let base = match member.ty.base {
                Base::Number(ScalarKind::Float, width) => format!("f{width}"),
                Base::Number(ScalarKind::Signed, width) => format!("i{width}"),
                Base::Number(_, width) => format!("u{width}"),
                Base::Struct(ref name) => name.clone(),
            };
            let ty = member.ty.lengths.iter().rfold(base, |element, length| {
                format!("[{element}; {}]", length.unwrap_or(0))
            });
            lines.push(format!("    pub {}: {ty},{}", member.name, comment(member)));
        }
        lines.push("}\nconst _: () = {".to_owned());
        lines.extend(offsets(it).map(|(member, offset)| {
            format!("    assert!(core::mem::offset_of!({name}, {member}) == {offset});")
        }));
        lines.extend((!it.is_open).then(|| {
            format!(
                "    assert!(core::mem::size_of::<{name}>() == {});",
                it.size
            )
        }));
        lines.push("};".to_owned());
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn offsets(it: &Struct) -> impl Iterator<Item = (&str, u64)> {
    it.members
        .iter()
        .filter_map(|member| Some((&*member.name, member.offset?)))
}

fn comment(member: &Member) -> String {
    let open = member
        .ty
        .lengths
        .contains(&None)
        .then_some("as many as the buffer holds");
    let parts = Vec::from_iter(
        Some(&*member.comment)
            .filter(|it| !it.is_empty())
            .into_iter()
            .chain(open),
    );
    if parts.is_empty() {
        String::new()
    } else {
        format!(" // {}", parts.join(", "))
    }
}
