//! Entry points, descriptors, inputs, outputs and symbols.

use leptos::prelude::*;
use spvlens_protocol::reflect::{
    Argument, Binding, EntryPoint, Mention, Reflected, Symbol, Variable,
};

use super::table::{enumerant, group, link, number, prose, section, table, text};
use crate::inspect::Session;

pub(super) fn entry_points(session: Session, all: &Reflected) -> AnyView {
    let mut cards = Vec::from_iter(all.entry_points.iter().map(|it| entry_point(session, it)));
    cards.extend(
        cards
            .is_empty()
            .then(|| prose("quiet", "The module has no entry point.".to_owned())),
    );
    section("Entry points", cards)
}

fn entry_point(session: Session, it: &EntryPoint) -> AnyView {
    let mention = |it: &Mention| link(session, &it.name, it.row, 0);
    let mut parts = vec![group(
        "title",
        vec![
            link(session, &it.name, it.row, 0),
            enumerant("ExecutionModel", &it.stage),
        ],
    )];
    let mut fact = |title: &'static str, items: Vec<AnyView>| {
        parts.extend(
            (!items.is_empty())
                .then(|| group("fact", vec![text("quiet", title), group("items", items)])),
        )
    };
    let size = it
        .workgroup_size
        .map_or("not known".to_owned(), |[x, y, z]| {
            format!("{x} × {y} × {z}")
        });
    fact(
        "Workgroup",
        it.workgroup_source
            .as_ref()
            .map(|source| vec![text("size", size), text("quiet", "by"), mention(source)])
            .unwrap_or_default(),
    );
    fact("Modes", it.modes.iter().map(mention).collect());
    fact("Uses", it.resources.iter().map(mention).collect());
    let argument = |(index, it): (u32, &Argument)| {
        let remarks = Vec::from_iter(it.access.iter().chain(&it.qualifiers).cloned());
        vec![
            number(Some(index)),
            link(session, &it.name, it.row, 0),
            text("type", &it.type_name),
            text("", &it.address_space),
            text("quiet", remarks.join(", ")),
        ]
    };
    parts.extend(table(
        &["#Argument", "Name", "Type", "Space", "Access"],
        (0..).zip(&it.arguments).map(argument).collect(),
    ));
    group("panel entry-point", parts)
}

pub(super) fn descriptors(session: Session, bindings: &[Binding]) -> AnyView {
    let row = |it: &Binding| {
        let kind = it
            .descriptor_type
            .as_deref()
            .map_or("none in Vulkan", |it| {
                it.trim_start_matches("VK_DESCRIPTOR_TYPE_")
            });
        let remarks = text(
            if it.aliases.is_empty() {
                "quiet"
            } else {
                "caution"
            },
            it.remarks().join(", "),
        );
        vec![
            number(it.set),
            number(it.binding),
            group(
                "stack",
                vec![
                    link(session, &it.name, it.row, 0),
                    text("type", &it.type_name),
                ],
            ),
            group("stack", vec![text("kind", kind), remarks]),
        ]
    };
    section(
        "Descriptors",
        Vec::from_iter(table(
            &["#Set", "#Binding", "Name", "Descriptor type"],
            bindings.iter().map(row).collect(),
        )),
    )
}

pub(super) fn variables_and_symbols(session: Session, all: &Reflected) -> AnyView {
    let mut sections = Vec::new();
    for (title, variables) in [
        ("Inputs", &all.inputs),
        ("Outputs", &all.outputs),
        ("Payloads", &all.payloads),
    ] {
        let mut rows = Vec::new();
        variables
            .iter()
            .for_each(|it| variable(session, it, 0, all.entry_points.len() > 1, &mut rows));
        sections.push(section(
            title,
            Vec::from_iter(table(&["#Location", "Name", "Type", "Details"], rows)),
        ));
    }
    let symbol = |it: &Symbol| {
        vec![
            link(
                session,
                it.demangled.as_ref().unwrap_or(&it.name),
                it.row,
                0,
            ),
            text("type", &it.type_name),
        ]
    };
    for (title, symbols) in [("Imports", &all.imports), ("Exports", &all.exports)] {
        sections.push(section(
            title,
            Vec::from_iter(table(
                &["Name", "Type"],
                symbols.iter().map(symbol).collect(),
            )),
        ));
    }
    sections.into_any()
}

/// Rows that one table has room for.
const MAX_ROWS: usize = 1000;

fn variable(
    session: Session,
    it: &Variable,
    depth: usize,
    names_entry_points: bool,
    rows: &mut Vec<Vec<AnyView>>,
) {
    let owners = it
        .entry_points
        .iter()
        .filter(|_| names_entry_points)
        .map(|it| format!("in {}", it.name));
    let remarks = Vec::from_iter(
        it.component
            .map(|it| format!("component {it}"))
            .into_iter()
            .chain(it.qualifiers.iter().cloned())
            .chain(owners),
    );
    let details = it
        .builtin
        .iter()
        .map(|it| enumerant("BuiltIn", it))
        .chain([text("quiet", remarks.join(", "))]);
    rows.push(vec![
        text("", it.locations().unwrap_or_default()),
        link(session, &it.name, it.row, depth),
        text("type", &it.type_name),
        group("items", details.collect()),
    ]);
    for member in &it.members {
        if rows.len() >= MAX_ROWS {
            return rows.push(vec![number(None), text("quiet", "and more")]);
        }
        variable(session, member, depth + 1, false, rows);
    }
}
