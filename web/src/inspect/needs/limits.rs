//! How much of each limit a module takes, as bars, and what rests on the host's state.

use leptos::prelude::*;
use spvlens_protocol::needs::{Condition, Fit, LimitUse, Measure};

use super::chain::site;
use crate::components::{Prose, grouped, on_demand};
use crate::workspace::{Document, LIMITS};

/// The bars that are shown at first, beside all that do not fit.
const FIRST_BARS: usize = 5;

/// The value of the setting that stands for no profile.
const GUARANTEED: &str = "minimum";

/// Against a profile that the visitor chooses. At first that is `first_choice`, or else what `api` guarantees.
pub(super) fn limits(
    document: Document,
    uses: Vec<LimitUse>,
    fits: &[Fit],
    first_choice: Option<&Fit>,
    api: String,
) -> AnyView {
    if uses.is_empty() {
        return ().into_any();
    }
    let guaranteed = uses.iter().map(|it| it.guaranteed.clone()).collect();
    let mut choices = vec![(
        GUARANTEED.to_owned(),
        format!("What {api} guarantees"),
        guaranteed,
    )];
    choices.extend(
        fits.iter()
            .map(|it| (it.name.clone(), it.label.clone(), it.limits.clone())),
    );
    let index_of = {
        let names = Vec::from_iter(choices.iter().map(|it| it.0.clone()));
        move |name: &str| names.iter().position(|it| it == name)
    };
    let first = first_choice.and_then(|it| index_of(&it.name)).unwrap_or(0);
    let chosen = Memo::new(move |_| index_of(&document.setting(LIMITS)).unwrap_or(first));
    let option = |(index, it): (usize, &(String, String, _))| view! { <option value=it.0.clone() prop:selected=move || chosen.get() == index>{it.1.clone()}</option> };
    let options = choices.iter().enumerate().map(option).collect_view();
    let bars = move || {
        let mut all: Vec<(LimitUse, Measure)> = uses
            .iter()
            .cloned()
            .zip(choices[chosen.get()].2.clone())
            .collect();
        all.sort_by(|a, b| b.1.share().total_cmp(&a.1.share()));
        let first = FIRST_BARS.max(all.iter().filter(|it| !it.1.fits).count());
        on_demand(all, first, move |(it, measure)| bar(document, it, measure))
    };
    view! {
        <section class="limits" aria-label="Limits">
            <header>
                <h2 class="label">"Limits"</h2>
                <select aria-label="Whose limits" on:change=move |event| document.set(LIMITS, &event_target_value(&event))>{options}</select>
            </header>
            {bars}
        </section>
    }
    .into_any()
}

fn bar(document: Document, it: &LimitUse, measure: &Measure) -> AnyView {
    let amount = |it: i64| u32::try_from(it).map_or_else(|_| it.to_string(), grouped);
    let (used, allowed) = (amount(measure.used), amount(measure.allowed));
    // A bar is as long as the larger of the two, and what goes past the limit has another colour.
    let share = measure.share();
    let within = format!(
        "{:.1}%",
        100.0 * if measure.fits { share } else { share.recip() }
    );
    view! {
        <details class="limit" data-runs=measure.fits.to_string()>
            <summary>
                <code>{measure.name.clone()}</code>
                <span class="amount">{used.clone()} {if measure.fits { " of " } else { ", past " }} {allowed}</span>
                <span class="bar" style=("--within", within)></span>
            </summary>
            <p>{used} " " {it.counts.clone()} <small class="quiet">" · " {it.source.clone()}</small></p>
            {it.sites.iter().map(|it| site(document, it)).collect_view()}
        </details>
    }
    .into_any()
}

pub(crate) fn conditions(document: Document, all: &[Condition]) -> AnyView {
    let condition = |it: &Condition| {
        view! {
            <li>
                <Prose text=it.text.clone() /> " "
                <a class="outside" href=it.url.clone() target="_blank" rel="noreferrer">{it.vuid.clone()}</a>
                {it.sites.iter().take(1).map(|it| site(document, it)).collect_view()}
            </li>
        }
    };
    view! {
        <section class="conditions" aria-label="Conditions" hidden=all.is_empty()>
            <h2 class="label">"It runs only if these conditions hold"</h2>
            <ul>{all.iter().map(condition).collect_view()}</ul>
        </section>
    }
    .into_any()
}
