//! Entry points, descriptors, inputs, outputs and symbols.

use leptos::prelude::*;
use spvlens_protocol::reflect::{
    Argument, Binding, EntryPoint, Heap, Mention, Reflect, Reflected, Symbol, Variable,
};

use super::table::{
    FIRST_NESTED, FIRST_ROWS, enumerant, group, link, list, live, number, prose, section, table,
    text,
};
use crate::components::{ON_DEMAND_STEP, label_for_more};
use crate::engine::{Stale, use_answer};
use crate::workspace::Document;

/// The entry points that are named at first beside a variable.
const FIRST_OWNERS: usize = 3;

pub(super) fn entry_points(document: Document, all: &Reflected) -> AnyView {
    let first = if all.entry_points.len() > 2 {
        FIRST_NESTED
    } else {
        FIRST_ROWS
    };
    let mut cards = list(all.entry_points.clone(), FIRST_NESTED, move |it| {
        entry_point(document, it, first)
    });
    cards.extend(
        cards
            .is_empty()
            .then(|| prose("quiet", "The module has no entry point.".to_owned())),
    );
    section("Entry points", cards)
}

/// Each of its lists starts with its `first` items.
fn entry_point(document: Document, it: &EntryPoint, first: usize) -> AnyView {
    let mention = move |it: &Mention| link(document, &it.name, it.row, 0);
    let mut children = vec![group(
        "title",
        vec![
            link(document, &it.name, it.row, 0),
            enumerant("ExecutionModel", &it.stage),
        ],
    )];
    let mut fact = |title: &'static str, items: Vec<AnyView>| {
        children.extend(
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
    fact("Modes", list(it.modes.clone(), first, mention));
    fact("Uses", resources(document, it, first));
    let argument = move |(index, it): &(u32, Argument)| {
        let remarks = Vec::from_iter(
            it.access
                .map(|it| it.name().to_owned())
                .into_iter()
                .chain(it.qualifiers.clone()),
        );
        vec![
            number(Some(*index)),
            link(document, &it.name, it.row, 0),
            text("type", &it.type_name),
            text("", &it.address_space),
            text("quiet", remarks.join(", ")),
        ]
    };
    children.extend(table(
        &["#Argument", "Name", "Type", "Space", "Access"],
        (0..).zip(it.arguments.clone()).collect(),
        first,
        argument,
    ));
    group("panel entry-point", children)
}

/// With many entry points the report has only the first resources of each, and the rest are asked for.
fn resources(document: Document, it: &EntryPoint, first: usize) -> Vec<AnyView> {
    let mention = move |it: &Mention| link(document, &it.name, it.row, 0);
    let Some(unlisted) = it.unlisted_resources else {
        return list(it.resources.clone(), first, mention);
    };
    let (row, listed, is_asked) = (it.row, it.resources.clone(), RwSignal::new(false));
    let answer = use_answer(document.connection(), Stale::Drop, move || {
        is_asked.get().then(|| Reflect {
            module: document.number(),
            is_brief: true,
            entry_point: Some(row),
            ..Default::default()
        })
    });
    let (count, total) = (first.min(listed.len()), listed.len() + unlisted as usize);
    let ask = move |_| {
        is_asked.set(true);
        answer.progress.retry();
    };
    let all = live(move || {
        match answer.latest.get().and_then(|it| it.answer.entry_points.first().cloned()) {
        Some(whole) => list(whole.resources, count + ON_DEMAND_STEP, mention).into_any(),
        None => view! {
            {listed[..count].iter().map(mention).collect_view()}
            <button class="button small more" on:click=ask>{label_for_more(total - count)}</button>
            {answer.progress.failure().map(|reason| prose("fault", reason))}
        }
        .into_any(),
    }
    });
    vec![all]
}

pub(super) fn heaps(document: Document, heaps: &[Heap]) -> AnyView {
    let row = move |it: &Heap| {
        let contents = it
            .describe_contents()
            .into_iter()
            .map(|it| text("type", it));
        vec![
            link(document, &it.name, it.row, 0),
            enumerant("BuiltIn", &it.builtin),
            group("stack", contents.collect()),
        ]
    };
    section(
        "Descriptor heaps",
        Vec::from_iter(table(
            &["Name", "Heap", "Read as"],
            heaps.to_vec(),
            FIRST_ROWS,
            row,
        )),
    )
}

pub(super) fn descriptors(document: Document, bindings: &[Binding]) -> AnyView {
    let row = move |it: &Binding| {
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
                    link(document, &it.name, it.row, 0),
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
            bindings.to_vec(),
            FIRST_ROWS,
            row,
        )),
    )
}

pub(super) fn variables_and_symbols(document: Document, all: &Reflected) -> AnyView {
    let mut sections = Vec::new();
    for (title, variables) in [
        ("Inputs", &all.inputs),
        ("Outputs", &all.outputs),
        ("Payloads", &all.payloads),
    ] {
        let mut rows = Vec::new();
        variables.iter().for_each(|it| flatten(it, 0, &mut rows));
        let has_many = all.entry_points.len() > 1;
        let row = move |(it, depth): &(Variable, usize)| {
            variable(document, it, *depth, has_many && *depth == 0)
        };
        sections.push(section(
            title,
            Vec::from_iter(table(
                &["#Location", "Name", "Type", "Details"],
                rows,
                FIRST_ROWS,
                row,
            )),
        ));
    }
    let symbol = move |it: &Symbol| {
        vec![
            link(
                document,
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
                symbols.clone(),
                FIRST_ROWS,
                symbol,
            )),
        ));
    }
    sections.into_any()
}

/// A variable and all its members, each with its depth.
fn flatten(it: &Variable, depth: usize, rows: &mut Vec<(Variable, usize)>) {
    let mut alone = it.clone();
    let members = std::mem::take(&mut alone.members);
    rows.push((alone, depth));
    members.iter().for_each(|it| flatten(it, depth + 1, rows));
}

fn variable(
    document: Document,
    it: &Variable,
    depth: usize,
    names_entry_points: bool,
) -> Vec<AnyView> {
    let owners = if names_entry_points {
        it.entry_points.clone()
    } else {
        Vec::new()
    };
    let owners = list(owners, FIRST_OWNERS, |it| {
        text("quiet", format!("in {}", it.name))
    });
    let remarks = Vec::from_iter(
        it.component
            .map(|it| format!("component {it}"))
            .into_iter()
            .chain(it.qualifiers.iter().cloned()),
    );
    let details = it
        .builtin
        .iter()
        .map(|it| enumerant("BuiltIn", it))
        .chain([text("quiet", remarks.join(", "))])
        .chain(owners);
    vec![
        text("", it.locations().unwrap_or_default()),
        link(document, &it.name, it.row, depth),
        text("type", &it.type_name),
        group("items", details.collect()),
    ]
}
