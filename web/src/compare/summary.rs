//! What matters about two modules, most serious first.

use leptos::prelude::*;
use spvlens_protocol::compare::{Change, Compare, Compared, Impact};
use web_sys::{Element, MouseEvent};

use super::differences::Differences;
use super::size;
use crate::components::{Diagnostics, counted, grouped, on_demand, token};
use crate::engine::Answer;
use crate::workspace::{Document, Side};

/// How many changes of one impact are shown at first.
const FIRST_CHANGES: usize = 5;

const IMPACTS: [Impact; 3] = [Impact::Host, Impact::Device, Impact::Results];

/// The word for the stylesheet, and the title.
pub(super) fn words_for(impact: Impact) -> (&'static str, &'static str) {
    let class = match impact {
        Impact::Host => "host",
        Impact::Device => "device",
        Impact::Results => "results",
    };
    (class, impact.title())
}

/// `shows_same` says whether the lines of two modules that are the same are shown.
pub(super) fn view(
    answer: Answer<Compare>,
    differences: Differences,
    shows_same: RwSignal<bool>,
) -> AnyView {
    let shows_details = RwSignal::new(true);
    let different = move || answer.latest.get().filter(|it| !it.answer.same);
    let headline = move || match answer.latest.get() {
        Some(latest) => latest.answer.headline.clone(),
        None if answer.progress.failure().is_some() => "Not compared".to_owned(),
        None => "Comparing…".to_owned(),
    };
    let counts = move || {
        let compared = &different()?.answer;
        Some(view! {
            <p class="counts">
                <span data-mark="removed">"−" {grouped(compared.removed)} " removed"</span> " "
                <span data-mark="added">"+" {grouped(compared.added)} " added"</span>
            </p>
        })
    };
    let switch = move || match different() {
        Some(_) => (shows_details, "the summary"),
        None => (shows_same, "the lines"),
    };
    let label = move || {
        let (is_shown, what) = switch();
        format!("{} {what}", if is_shown.get() { "Hide" } else { "Show" })
    };
    let details = move || {
        let compared = &different()?.answer;
        Some(untrack(|| {
            view! {
                <div class="details" tabindex="0" role="group" aria-label="Changes and size" hidden=move || !shows_details.get()>
                    {changes(compared, differences)}
                    {size::view(&compared.size, differences)}
                </div>
            }
        }))
    };
    view! {
        <section class="change-summary" aria-label="Summary">
            <header>
                <h2 aria-live="polite">{headline}</h2>
                {counts}
                <button class="button small repeats" hidden=move || answer.latest.read().is_none() on:click=move |_| untrack(switch).0.update(|it| *it = !*it)>{label}</button>
            </header>
            <div class="module-findings">{Side::BOTH.map(|side| parse_diagnostics(differences.documents[side as usize], side))}</div>
            {details}
        </section>
    }
    .into_any()
}

/// What was found when the file was read.
fn parse_diagnostics(document: Document, side: Side) -> Option<AnyView> {
    let diagnostics = document.opened()?.diagnostics.clone();
    let title = format!("In the {} file, ", side.key());
    (!diagnostics.is_empty()).then(|| {
        view! { <h3>{title} <code>{document.label.clone()}</code></h3> <Diagnostics diagnostics /> }.into_any()
    })
}

fn changes(compared: &Compared, differences: Differences) -> AnyView {
    let selected = untrack(|| differences.address.at());
    let group = |impact: Impact| {
        let all = compared.changes.iter().filter(|it| it.impact == impact);
        let (all, (word, title)) = (Vec::from_iter(all.cloned()), words_for(impact));
        let count = all.len() as u32;
        // After Back from the inspector, the line that led there is shown again.
        let current = all
            .iter()
            .position(|it| it.rows == selected && selected != [None; 2]);
        let first = FIRST_CHANGES.max(current.map_or(0, |index| index + 1));
        let (items, more) = on_demand(all, first, move |it| change(it, differences));
        (count > 0).then(|| {
            view! {
                <section data-impact=word aria-label=title>
                    <h3>{title} " " <span class="quiet">{grouped(count)}</span></h3>
                    <ul>{items}</ul>
                    {more}
                </section>
            }
        })
    };
    let omitted = (compared.omitted_changes > 0).then(|| {
        view! { <p class="quiet">{format!("The summary leaves out {}.", counted(compared.omitted_changes, "more change"))}</p> }
    });
    request_animation_frame(scroll_to_current);
    view! { <div class="changes" hidden=compared.changes.is_empty()>{IMPACTS.map(group)} {omitted}</div> }.into_any()
}

fn scroll_to_current() {
    let current = document().query_selector(".changes [aria-current]");
    let Some((line, Ok(Some(frame)))) = current
        .ok()
        .flatten()
        .map(|it| (it.clone(), it.closest(".details")))
    else {
        return;
    };
    let beyond =
        line.get_bounding_client_rect().bottom() - frame.get_bounding_client_rect().bottom();
    frame.set_scroll_top(frame.scroll_top() + beyond.max(0.0).ceil() as i32);
}

/// The message has links of its own, so it is no button. A click anywhere else in the line does what "Show" does.
fn change(change: &Change, differences: Differences) -> AnyView {
    let rows = change.rows;
    let has_place = rows != [None; 2];
    let click = move |event: MouseEvent| {
        if has_place && event_target::<Element>(&event).matches("a, [data-side]") == Ok(false) {
            differences.reveal(rows);
        }
    };
    let place = move |side: Side| {
        let row = rows[side as usize]?;
        let open = move |_| {
            differences.address.set_at(rows);
            differences.inspect(side, row);
        };
        let text = format!("{} {}", side.key(), grouped(row + 1));
        let title = format!("Open {text} in the inspector");
        Some(
            view! { <button class="place" data-side=side.key() title=title.clone() aria-label=title on:click=open>{text}</button> },
        )
    };
    let current = move || (has_place && differences.at.get() == rows).then_some("true");
    view! {
        <li class:has-place=has_place aria-current=current on:click=click>
            <p class="tokens lines">{change.tokens.iter().map(|it| token(it, true)).collect_view()}</p>
            " "
            {has_place.then(|| view! { <div class="places"><button class="button small">"Show"</button> " " {Side::BOTH.map(place)}</div> })}
        </li>
    }
    .into_any()
}
