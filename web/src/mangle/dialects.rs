//! The dialects side by side, the readings of a symbol, and the settings that choose among them.

use leptos::prelude::*;
use spvlens_protocol::mangle::{
    Direction, Explanation, Reading, Run, Spelling, Switch, Translate, Translation,
};

use super::runs;
use crate::components::{CopyButton, Prose};
use crate::route::{Settings, Tool};
use crate::router::Router;

const DIALECT: &str = "dialect";
const SWITCHES: &str = "switches";

/// `request` with the dialect and the switches that the address gives.
pub(super) fn adjusted(mut request: Translate, settings: &Settings) -> Translate {
    request.dialect = settings.get(DIALECT).map(str::to_owned);
    request.switches = switches_in(settings);
    request
}

/// The link that opens `text` in this dialect and with these switches.
pub(super) fn link(text: &str, dialect: Option<&str>, switches: &[String]) -> String {
    let mut settings = Settings::default();
    settings.set(DIALECT, dialect.unwrap_or_default());
    settings.set(SWITCHES, &switches.join(","));
    Tool::Mangle.address(&settings, Some(text))
}

/// The settings that are in effect, whatever the text is, and the button that clears them.
#[component]
pub(super) fn InEffect(translation: Memo<Translation>) -> impl IntoView {
    let router = expect_context::<Router>();
    let words = Memo::new(move |_| translation.read().settings.join(", "));
    let clear = move |_| router.adjust(Tool::Mangle, |settings| *settings = Settings::default());
    move || {
        let text = Some(words.get()).filter(|text| !text.is_empty())?;
        Some(view! {
            <p class="in-effect" role="group" aria-label="Settings">
                <span>"Chosen: " <Prose text /></span>
                <button class="button small" on:click=clear>"Clear"</button>
            </p>
        })
    }
}

pub(super) fn switches_in(settings: &Settings) -> Vec<String> {
    let names = settings
        .get(SWITCHES)
        .into_iter()
        .flat_map(|names| names.split(','));
    names.map(str::to_owned).collect()
}

/// A radio button that chooses a dialect.
fn radio(group: &'static str, dialect: Signal<String>, is_chosen: Signal<bool>) -> AnyView {
    let router = expect_context::<Router>();
    let choose = move |_| {
        router.adjust(Tool::Mangle, |settings| {
            settings.set(DIALECT, &dialect.read_untracked())
        })
    };
    view! { <input type="radio" name=group prop:checked=is_chosen on:change=choose /> }.into_any()
}

/// A view for each of `items`. The views outlast an answer, so that a control keeps the focus.
fn lasting<T>(items: Memo<Vec<T>>, view: impl Fn(Signal<T>) -> AnyView + Send + 'static) -> AnyView
where
    T: Clone + Default + PartialEq + Send + Sync + 'static,
{
    let count = Memo::new(move |_| items.read().len());
    let item =
        move |index| Signal::derive(move || items.read().get(index).cloned().unwrap_or_default());
    (move || {
        (0..count.get())
            .map(|index: usize| view(item(index)))
            .collect_view()
    })
    .into_any()
}

/// The tick boxes for the switches in the settings of `tool`.
#[component]
pub(super) fn Switches(tool: Tool, switches: Memo<Vec<Switch>>) -> impl IntoView {
    let router = expect_context::<Router>();
    let tick_box = move |switch: Signal<Switch>| {
        let toggle = move |event| {
            let (all, own) = (switches.read_untracked(), switch.get_untracked().name);
            let is_on = |each: &&Switch| {
                if each.name == own {
                    event_target_checked(&event)
                } else {
                    each.is_on
                }
            };
            let names: Vec<_> = all
                .iter()
                .filter(is_on)
                .map(|each| each.name.as_str())
                .collect();
            router.adjust(tool, |settings| {
                // A link may name the switch as part of its dialect.
                let dialect = settings
                    .get(DIALECT)
                    .unwrap_or_default()
                    .replace(&format!("-{own}"), "");
                settings.set(DIALECT, &dialect);
                settings.set(SWITCHES, &names.join(","));
            });
        };
        view! {
            <label>
                <input type="checkbox" prop:checked=move || switch.read().is_on on:change=toggle />
                {move || view! { <Prose text=switch.get().title /> }}
            </label>
        }
        .into_any()
    };
    view! { <div class="switches">{lasting(switches, tick_box)}</div> }
}

/// Each signature that a symbol can stand for, if there are several.
#[component]
pub(super) fn Readings(translation: Memo<Translation>) -> impl IntoView {
    let readings = Memo::new(move |_| translation.read().readings.clone());
    let item = move |reading: Signal<Reading>| {
        let dialect =
            Signal::derive(move || reading.read().dialects.first().cloned().unwrap_or_default());
        let is_chosen = Signal::derive(move || {
            translation.read().signature == Some(Run::join(&reading.read().signature))
        });
        view! {
            <label class="spelling">
                <span class="who">{radio("reading", dialect, is_chosen)}<code>{move || reading.read().dialects.join(", ")}</code></span>
                <code>{move || runs(&reading.read().signature)}</code>
            </label>
        }
        .into_any()
    };
    let has_several = Memo::new(move |_| readings.read().len() > 1);
    move || {
        has_several.get().then(|| {
            view! {
                <section class="panel sheet" aria-label="Readings">
                    <header><h2 class="label">"The dialects read this symbol differently"</h2></header>
                    {lasting(readings, item)}
                </section>
            }
        })
    }
}

/// The signature in every dialect. For a prototype, each row can be made the answer.
#[component]
pub(super) fn Dialects(
    translation: Memo<Translation>,
    explanation: Memo<Explanation>,
) -> impl IntoView {
    let spellings = Memo::new(move |_| explanation.read().spellings.clone());
    let switches = Memo::new(move |_| explanation.read().switches.clone());
    let is_choice = Memo::new(move |_| translation.read().direction == Direction::Mangle);
    let item = move |spelling: Signal<Spelling>| {
        let dialect = Signal::derive(move || spelling.get().dialect);
        let is_chosen = Signal::derive(move || spelling.read().is_chosen);
        let content = move || {
            let Spelling { symbol, remark, .. } = spelling.get();
            let text = Run::join(&symbol);
            view! {
                <div>
                    <code class="symbol" class:missing=text.is_empty()>
                        {runs(&symbol)}{text.is_empty().then_some("no symbol")}
                    </code>
                    <small><Prose text=remark /></small>
                </div>
                {(!text.is_empty()).then(|| view! { <CopyButton text /> })}
            }
        };
        view! {
            <li class="spelling" class:chosen=is_chosen>
                <label class="who">
                    {move || is_choice.get().then(|| radio("dialect", dialect, is_chosen))}
                    <span><code>{dialect}</code><small>{move || spelling.get().title}</small></span>
                </label>
                {content}
            </li>
        }
        .into_any()
    };
    let is_shown = Memo::new(move |_| !spellings.read().is_empty());
    move || {
        is_shown.get().then(|| {
            view! {
                <section class="panel sheet" aria-label="Dialects">
                    <header>
                        <h2 class="label">"In each dialect"</h2>
                        <Switches tool=Tool::Mangle switches />
                    </header>
                    <ul>{lasting(spellings, item)}</ul>
                </section>
            }
        })
    }
}
