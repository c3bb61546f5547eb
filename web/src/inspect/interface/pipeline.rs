//! The layouts of the pipeline that this module and the chosen stages make, and where that runs.

use js_sys::JSON;
use leptos::prelude::*;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use spvlens_protocol::Diagnostic;
use spvlens_protocol::pipeline::{
    Binding, LayOut, Origin, Pipeline, PoolSize, PushConstantRange, SpecializationEntry,
    VertexInput, describe_stages,
};
use spvlens_protocol::reflect::Reflect;
use wasm_bindgen::JsValue;

use super::stages::{count_stages, documents_of};
use super::table::{
    self, FIRST_NESTED, checkbox, group, link, list, live, number, prose, table, text,
};
use crate::components::{CopyButton, Diagnostics, Status};
use crate::engine::{Answer, Stale, use_answer};
use crate::inspect::needs::{limits, plan, profiles};
use crate::workspace::{Document, ENTRY_POINTS};

/// Larger modules are laid out only when that is asked for, since their rows wait meanwhile.
const MAX_UNASKED_BYTES: u32 = 4 << 20;

/// The rows that each of its tables starts with.
const FIRST_ROWS: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct LaidOut {
    pub(super) answer: Answer<LayOut>,
    document: Document,
    has_stages: Memo<bool>,
    is_asked: RwSignal<bool>,
}

impl LaidOut {
    pub(super) fn new(document: Document, reflected: Answer<Reflect>) -> Self {
        let has_stages = Memo::new(move |_| {
            reflected
                .latest
                .get()
                .is_some_and(|it| count_stages(&it.answer) > 0)
        });
        let is_small = untrack(|| document.opened()).is_some_and(|it| {
            it.summary
                .as_ref()
                .is_some_and(|it| it.bytes <= MAX_UNASKED_BYTES)
        });
        let is_asked = RwSignal::new(is_small);
        let answer = use_answer(document.connection(), Stale::Drop, move || {
            let all = [vec![document], document.other_stages()].concat();
            (has_stages.get()
                && (is_asked.get() || all.len() > 2)
                && all.iter().all(|it| it.opened().is_some()))
            .then(|| LayOut {
                modules: all.iter().map(|it| it.number()).collect(),
                entry_points: document
                    .setting(ENTRY_POINTS)
                    .lines()
                    .map(str::to_owned)
                    .collect(),
                spec: document.spec(),
                host: document.workspace.profiles.host(),
                plan_only: false,
            })
        });
        Self {
            answer,
            document,
            has_stages,
            is_asked,
        }
    }
}

pub(super) fn section(
    LaidOut {
        answer,
        document,
        has_stages,
        is_asked,
    }: LaidOut,
    reflected: Answer<Reflect>,
) -> AnyView {
    let names = Memo::new(move |_| {
        let all = reflected.latest.get().map(|it| {
            it.answer
                .entry_points
                .iter()
                .map(|it| it.name.clone())
                .collect()
        });
        let mut names: Vec<String> = all.unwrap_or_default();
        names.dedup();
        names
    });
    live(move || {
        let choices = move || {
            (names.read().len() > 1).then(|| {
                group(
                    "actions",
                    list(names.get(), FIRST_NESTED, move |it| {
                        entry_point(document, it)
                    }),
                )
            })
        };
        let ask = view! { <button class="button small reset" hidden=move || is_asked.get() || answer.latest.get().is_some() on:click=move |_| is_asked.set(true)>"Lay out the pipeline"</button> };
        let drawn = move || {
            let (latest, own) = (answer.latest.get()?, reflected.latest.get()?);
            let documents = documents_of(document, &latest.request);
            Some(
                view! { {findings(documents, &latest.answer, &own.answer.diagnostics)} {report(documents, &latest.answer)} },
            )
        };
        let children =
            view! { {choices} {ask} <Status progress=answer.progress /> {drawn} }.into_any();
        table::section(
            "Pipeline",
            Vec::from_iter(has_stages.get().then_some(children)),
        )
    })
}

/// With none ticked, all are in the pipeline.
fn entry_point(document: Document, name: &str) -> AnyView {
    let own = StoredValue::new(name.to_owned());
    let is_ticked = Signal::derive(move || {
        document
            .setting(ENTRY_POINTS)
            .lines()
            .any(|it| it == *own.read_value())
    });
    let tick = move |is_in: bool| {
        let (old, own) = (untrack(|| document.setting(ENTRY_POINTS)), own.get_value());
        let names = old
            .lines()
            .filter(|it| *it != own)
            .chain(is_in.then_some(&*own));
        document.set(ENTRY_POINTS, &Vec::from_iter(names).join("\n"));
    };
    checkbox(format!("Only {name}"), is_ticked, Callback::new(tick))
}

/// Those that are not among the `shown` ones of the first module. Of the others, each starts with its file's name.
fn findings(
    documents: StoredValue<Vec<Document>>,
    pipeline: &Pipeline,
    shown: &[Diagnostic],
) -> AnyView {
    let is_new =
        |it: &&Diagnostic| it.file != Some(0) || !shown.iter().any(|own| own.message == it.message);
    let named = |it: &Diagnostic| match it.file {
        Some(file @ 1..) => Diagnostic {
            message: format!(
                "`{}`: {}",
                documents.read_value()[file as usize].label,
                it.message
            ),
            ..it.clone()
        },
        _ => it.clone(),
    };
    view! { <Diagnostics diagnostics=pipeline.diagnostics.iter().filter(is_new).map(named).collect() /> }.into_any()
}

fn json_text(pipeline: &Pipeline) -> String {
    let value = pipeline
        .serialize(&Serializer::json_compatible())
        .unwrap_or_default();
    let text = JSON::stringify_with_replacer_and_space(&value, &JsValue::NULL, &2.into());
    text.map(String::from).unwrap_or_default()
}

fn report(documents: StoredValue<Vec<Document>>, it: &Pipeline) -> AnyView {
    let origin = move |it: &Origin| {
        link(
            documents.read_value()[it.file as usize],
            &it.name,
            it.row,
            0,
        )
    };
    let stages = |flags: &[String]| text("kind", describe_stages(flags));
    let short = |name: &str| {
        text(
            "kind",
            name.trim_start_matches("VK_DESCRIPTOR_TYPE_")
                .trim_start_matches("VK_FORMAT_"),
        )
    };
    let binding = move |it: &Binding| {
        let names = it
            .names()
            .into_iter()
            .take(FIRST_NESTED)
            .filter_map(|name| it.variables.iter().find(|it| it.name == name));
        vec![
            number(Some(it.set)),
            number(Some(it.binding)),
            group("stack", names.map(origin).collect()),
            text("kind", it.describe()),
            stages(&it.stages),
        ]
    };
    let range = move |it: &PushConstantRange| {
        vec![
            number(Some(it.offset)),
            number(Some(it.size)),
            stages(&it.stages),
        ]
    };
    let attribute = move |it: &VertexInput| {
        vec![
            number(Some(it.location)),
            origin(&it.variable),
            short(&it.format),
            number(Some(it.offset)),
        ]
    };
    let size = move |it: &PoolSize| vec![number(Some(it.count)), short(&it.descriptor_type)];
    let entry = move |it: &SpecializationEntry| {
        vec![
            number(Some(it.constant_id)),
            origin(&it.constant),
            text("number", &it.value),
            number(Some(it.offset)),
            number(Some(it.size)),
        ]
    };
    let tables = [
        (
            "Descriptor set layouts",
            table(
                &["#Set", "#Binding", "Name", "Type", "Stages"],
                it.bindings.clone(),
                FIRST_ROWS,
                binding,
            ),
        ),
        (
            "Push-constant ranges",
            table(
                &["#Offset", "#Size", "Stages"],
                it.push_constants.clone(),
                FIRST_ROWS,
                range,
            ),
        ),
        (
            "Vertex attributes",
            table(
                &["#Location", "Name", "Format", "#Offset"],
                it.vertex_inputs.clone(),
                FIRST_ROWS,
                attribute,
            ),
        ),
        (
            "Pool sizes, for one set of each layout",
            table(&["#Count", "Type"], it.pool_sizes.clone(), FIRST_ROWS, size),
        ),
        (
            "Specialization entries",
            table(
                &["#Id", "Name", "Value", "#Offset", "#Size"],
                it.specializations.clone(),
                FIRST_ROWS,
                entry,
            ),
        ),
    ];
    let tables = tables
        .into_iter()
        .filter_map(|(title, table)| Some(view! { <h3>{title}</h3> {table?} }));
    let unused = (!it.unused.is_empty()).then(|| {
        group(
            "fact",
            vec![
                text("quiet", "Not used"),
                group("items", list(it.unused.clone(), FIRST_NESTED, origin)),
            ],
        )
    });
    let has_layout = !it.c.is_empty();
    let code = |language: &'static str, code: String| {
        view! {
            <details class="block panel" hidden=!has_layout>
                <summary><span class="title">"As " {language}</span></summary>
                <div class="body">
                    <div class="actions"><CopyButton text=code.clone() label=format!("Copy as {language}") /></div>
                    <pre tabindex="0">{code}</pre>
                </div>
            </details>
        }
    };
    let heaps = (!it.heaps.is_empty()).then(|| prose("quiet", "With descriptor heaps a pipeline takes no layout, and the host maps any bindings to the heaps.".to_owned()));
    view! {
        {heaps}
        {tables.collect_view()}
        {unused}
        {code("C", it.c.clone())}
        {code("Rust", it.rust.clone())}
        {code("JSON", json_text(it))}
        <div class="needs">{plan::plan(&it.enable, false)} {profiles::verdicts(None, &it.profiles)} {limits::conditions(documents.read_value()[0], &it.conditions)}</div>
    }
    .into_any()
}
