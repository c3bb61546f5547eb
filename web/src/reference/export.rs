//! Export: the tables as C, Rust or JSON.
//!
//! The view's text in the address is a format, then a colon and the kinds unless they are the
//! defaults: `rust:Capability,Op`.

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::Diagnostic;
use spvlens_protocol::export::{self, Choice, Exported, Format};
use spvlens_protocol::share::BundledFile;
use web_sys::File;

use crate::components::{
    Diagnostics, Intro, Prose, Status, file_of, grouped, on_pick, source_file, text_of,
};
use crate::engine::{Stale, use_answer_about};
use crate::route::Tool;
use crate::router::Router;
use crate::storage::Store;

/// Holds the name of a grammar that came in a link, and on the lines after that its text.
const SHARED_KEY: &str = "v2.grammar";

/// The visitor's own grammar. It lasts while other tools are shown.
#[derive(Clone, Copy)]
pub(crate) struct GrammarFile(RwSignal<Option<File>, LocalStorage>);

impl GrammarFile {
    pub(crate) fn new() -> Self {
        Self(RwSignal::new_local(None))
    }

    pub(crate) fn file(self) -> Option<File> {
        self.0.get()
    }

    pub(crate) fn set(self, file: Option<File>) {
        Store::Tab.remove(SHARED_KEY);
        self.0.set(file);
    }

    /// A link's grammar is on no disk, so it is stored.
    pub(crate) fn set_shared(self, shared: Option<&BundledFile>) {
        let file = shared.and_then(|it| file_of(&it.name, &it.bytes));
        self.set(file.clone());
        spawn_local(async move {
            if let Some(file) = file
                && let Ok(text) = text_of(&file).await
            {
                Store::Tab.set(SHARED_KEY, &format!("{}\n{text}", file.name()));
            }
        });
    }

    fn restore(self) {
        let stored = Store::Tab
            .get(SHARED_KEY)
            .filter(|_| self.0.read_untracked().is_none());
        if let Some((name, text)) = stored.as_ref().and_then(|it| it.split_once('\n')) {
            self.0.set(file_of(name, text.as_bytes()));
        }
    }
}

#[component]
pub(crate) fn Export(grammar: GrammarFile) -> impl IntoView {
    let router = expect_context::<Router>();
    grammar.restore();
    let request = Memo::new(move |_| parse(&router.text(Tool::Export).read()));
    // Kinds that were ticked for one grammar may not be in the next.
    Effect::watch(
        move || grammar.0.track(),
        move |(), _, _| {
            let export::Export { format, kinds, .. } = request.get_untracked();
            ask(router, format, kinds.filter(|kinds| *kinds == ["all"]));
        },
        false,
    );
    let format_button = move |&format: &Format| {
        let choose = move |_| ask(router, format, request.get_untracked().kinds);
        view! {
            <label>
                <input type="radio" name="format" prop:checked=move || request.read().format == format on:change=choose />
                {label(format)}
            </label>
        }
    };
    let pick = on_pick(move |files| grammar.set(files.get(0)));
    view! {
        <div class="page reference export">
            <Intro tool=Tool::Export purpose="The tables as source code, from the built-in grammar or from yours." />
            <div class="export-bar">
                <div class="segments" role="radiogroup" aria-label="Format">
                    {Format::ALL.iter().map(format_button).collect_view()}
                </div>
                <label class="button picker">
                    <input class="visually-hidden" type="file" on:change=pick />
                    "Use a grammar file…"
                </label>
                <button class="button" hidden=move || grammar.0.read().is_none() on:click=move |_| grammar.set(None)>
                    "Use the built-in tables"
                </button>
            </div>
            {move || view! { <Sheet request file=grammar.0.get() /> }}
        </div>
    }
}

/// The kinds to choose from and the result, for one source.
#[component]
fn Sheet(request: Memo<export::Export>, file: Option<File>) -> impl IntoView {
    let router = expect_context::<Router>();
    let name = file.as_ref().map(File::name);
    let origin = name
        .clone()
        .unwrap_or_else(|| "the built-in tables".to_owned());
    let answer = use_answer_about(
        expect_context(),
        Stale::Drop,
        file.map(Into::into),
        move || {
            let mut request = request.get();
            request.grammar.clone_from(&name);
            Some(request)
        },
    );
    let choices = Signal::derive(move || {
        let latest = answer.latest.get();
        latest.map_or_else(Vec::new, |latest| latest.answer.kinds.clone())
    });
    // It runs ahead of the answer, so that a second tick does not undo the first.
    let chosen = RwSignal::new(Vec::new());
    Effect::new(move || {
        let chosen_ones = choices.get().into_iter().filter(|choice| choice.chosen);
        chosen.set(chosen_ones.map(|choice| choice.name).collect());
    });
    let choose = move |kinds| ask(router, request.read_untracked().format, kinds);

    let tick_box = move |(name, entries): (String, u32)| {
        let name = StoredValue::new(name);
        let on_change = move |event| {
            chosen.write().retain(|other| *other != *name.read_value());
            if event_target_checked(&event) {
                chosen.write().push(name.get_value());
            }
            choose(Some(chosen.get_untracked()));
        };
        view! {
            <label>
                <input type="checkbox" prop:checked=move || chosen.read().contains(&name.read_value()) on:change=on_change />
                <code>{name.get_value()}</code>
                " "
                <small>{grouped(entries)}</small>
            </label>
        }
    };
    let groups = Memo::new(move |_| by_group(&choices.read()));
    let group = move |(heading, kinds): (String, Vec<_>)| {
        view! {
            <fieldset class="tick-boxes">
                <legend class="label">{heading}</legend>
                {kinds.into_iter().map(tick_box).collect_view()}
            </fieldset>
        }
    };
    // Kinds that were ticked for another format or grammar may have no box to untick now.
    let asks_too_much = move || {
        let latest = answer.latest.get();
        latest.is_some_and(|latest| latest.answer.text.is_empty()) && !chosen.read().is_empty()
    };
    let preset = move |label: &'static str, kinds: Option<Vec<String>>| {
        view! { <button class="button small" on:click=move |_| choose(kinds.clone())>{label}</button> }
    };
    view! {
        <div class="export-panes">
            <section class="panel kinds" aria-label="Kinds" hidden=move || groups.read().is_empty()>
                <div class="list-head">
                    <h2 class="label">"Kinds"</h2>
                    {preset("Defaults", None)}
                    {preset("All", Some(vec!["all".to_owned()]))}
                    {preset("None", Some(Vec::new()))}
                </div>
                {move || groups.get().into_iter().map(group).collect_view()}
            </section>
            <section class="answer" aria-label="Answer" aria-busy=move || answer.progress.is_busy().to_string()>
                <Status progress=answer.progress />
                {move || answer.latest.get().map(|latest| result(&latest.answer, latest.request.format, &origin))}
                <button class="button" hidden=move || !asks_too_much() on:click=move |_| choose(Some(chosen.get_untracked()))>
                    "Export only the ticked kinds"
                </button>
            </section>
        </div>
    }
}

fn by_group(choices: &[Choice]) -> Vec<(String, Vec<(String, u32)>)> {
    let group = |same: &[Choice]| {
        let kinds = same
            .iter()
            .map(|choice| (choice.name.clone(), choice.entries));
        (same[0].group.clone(), kinds.collect())
    };
    choices
        .chunk_by(|a, b| a.group == b.group)
        .map(group)
        .collect()
}

fn result(exported: &Exported, format: Format, origin: &str) -> AnyView {
    let Exported {
        file_name,
        text,
        source,
        diagnostics,
        ..
    } = exported;
    // There is no editor to point into, so a place in the grammar is said in the message.
    let with_place = |diagnostic: &Diagnostic| {
        let mut diagnostic = diagnostic.clone();
        if diagnostic.line.is_some() {
            diagnostic.message = format!("{origin}:{}: {}", diagnostic.place(), diagnostic.message);
        }
        diagnostic
    };
    let findings =
        view! { <Diagnostics diagnostics=diagnostics.iter().map(with_place).collect() /> };
    if text.is_empty() {
        return view! {
            {findings}
            <p class="empty" hidden=!diagnostics.is_empty()>"Tick the kinds to export."</p>
        }
        .into_any();
    }
    let about = format!("From {origin}: {source}.");
    let needs = includes(format)
        .map(|text| view! { <p class="includes"><Prose text=text.to_owned() /></p> });
    (findings, needs, source_file(file_name, &about, text)).into_any()
}

/// What else it takes to compile the file.
fn includes(format: Format) -> Option<&'static str> {
    match format {
        Format::C => Some(
            "To compile this you need `spirv_info.h`, from “C header” above, and Khronos's `spirv.h`, from SPIRV-Headers. `spirv.h` must be at least as new as the grammar.",
        ),
        Format::Header => Some(
            "This includes Khronos's `spirv.h`. Put its folder on the include path: `include/spirv/unified1` in SPIRV-Headers.",
        ),
        Format::Rust | Format::Json => None,
    }
}

fn label(format: Format) -> &'static str {
    match format {
        Format::C => "C",
        Format::Header => "C header",
        Format::Rust => "Rust",
        Format::Json => "JSON",
    }
}

fn parse(text: &str) -> export::Export {
    let (format, kinds) = text
        .split_once(':')
        .map_or((text, None), |(f, k)| (f, Some(k)));
    let is_named = |known: &&Format| known.name().eq_ignore_ascii_case(format);
    let names = |kinds: &str| kinds.split_terminator(',').map(str::to_owned).collect();
    export::Export {
        format: Format::ALL
            .iter()
            .find(is_named)
            .copied()
            .unwrap_or_default(),
        kinds: kinds.map(names),
        ..Default::default()
    }
}

fn ask(router: Router, format: Format, kinds: Option<Vec<String>>) {
    let kinds = kinds.map(|kinds| format!(":{}", kinds.join(",")));
    router.edit(
        Tool::Export,
        format.name().to_owned() + &kinds.unwrap_or_default(),
    );
}
