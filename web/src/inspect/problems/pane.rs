//! The Problems view: the environment, the verdict, and each finding.

use leptos::html::Section;
use leptos::prelude::*;
use spvlens_protocol::validate::{ENVIRONMENTS, Validated};
use web_sys::Element;

use super::{LinkTarget, Problems, cards, problems_with_rows, verdict};
use crate::components::{Prose, Status, finding, grouped};
use crate::inspect::pane_scroll;
use crate::workspace::{ENVIRONMENT, View};

pub(crate) fn pane() -> AnyView {
    let problems: Problems = expect_context();
    let (document, element) = (problems.document, NodeRef::<Section>::new());
    // Any setting makes this run again, and the list must outlast that.
    let latest = Memo::new_with_compare(
        move |_| problems.latest(),
        |old, new| {
            old.map(|it| it.as_ref().map(std::sync::Arc::as_ptr))
                != new.map(|it| it.as_ref().map(std::sync::Arc::as_ptr))
        },
    );
    let report = move || {
        let Some(latest) = latest.get() else {
            let has_failed = move || problems.answer.progress.failure().is_some();
            return view! { <p class="empty" hidden=has_failed>"Validating…"</p> }.into_any();
        };
        let list = cards(
            LinkTarget::Listing(document),
            latest.answer.diagnostics.clone(),
        );
        view! { {verdict_line(&latest.answer)} {list} }.into_any()
    };
    Effect::new(move || {
        document.view.selected.track();
        request_animation_frame(move || {
            _ = element
                .try_get_untracked()
                .flatten()
                .and_then(|it| reveal_current(&it))
        });
    });
    let chosen = Signal::derive(move || document.setting(ENVIRONMENT));
    let choose = Callback::new(move |name: String| document.set(ENVIRONMENT, &name));
    let has_no_rows = move || {
        latest
            .get()
            .is_none_or(|it| problems_with_rows(&it.answer).next().is_none())
    };
    view! {
        <section node_ref=element class="pane" aria-label="Problems">
            <Status progress=problems.answer.progress />
            <header>
                {environment_menu(chosen, choose)}
                <div class="actions repeats last">
                    <button class="button small" title="Shift+F8 or P" disabled=has_no_rows on:click=move |_| problems.step(false)>"Previous"</button>
                    <button class="button small" title="F8 or N" disabled=has_no_rows on:click=move |_| problems.step(true)>"Next"</button>
                </div>
            </header>
            {pane_scroll::scrolled(document, View::Problems, "scrolled problems", report.into_any())}
        </section>
    }
    .into_any()
}

/// Scrolls the pane, and not the page, to the problem of the selected row if none of that is in view.
fn reveal_current(pane: &Element) -> Option<()> {
    let list = pane.query_selector(".scrolled").ok()??;
    let card = list.query_selector(".problem[aria-current]").ok()??;
    let (card, frame) = (
        card.get_bounding_client_rect(),
        list.get_bounding_client_rect(),
    );
    if card.top() < frame.top() || card.bottom() > frame.bottom() {
        let by = (card.bottom() - frame.bottom())
            .max(0.0)
            .min(card.top() - frame.top());
        list.set_scroll_top(list.scroll_top() + by as i32);
    }
    Some(())
}

/// The problems of the selected row.
pub(crate) fn of_selection() -> AnyView {
    let problems: Problems = expect_context();
    let own = Memo::new(move |_| {
        let (selected, latest) = (problems.document.view.selected.get(), problems.latest());
        let all = latest.iter().flat_map(|it| problems_with_rows(&it.answer));
        Vec::from_iter(
            all.filter(|it| Some(it.0) == selected)
                .map(|it| it.1.clone()),
        )
    });
    (move || cards(LinkTarget::Listing(problems.document), own.get())).into_any()
}

/// `choose` gets the name of an environment, or nothing for the evident one.
pub(crate) fn environment_menu(chosen: Signal<String>, choose: Callback<String>) -> AnyView {
    let option = move |(name, title): (&'static str, &'static str)| view! { <option value=name prop:selected=move || *chosen.read() == name>{title}</option> };
    let is_automatic = move || ENVIRONMENTS.iter().all(|it| *chosen.read() != it.0);
    view! {
        <label class="switch">
            "Environment"
            <select on:change=move |event| choose.run(event_target_value(&event))>
                <option value="" prop:selected=is_automatic>"Automatic"</option>
                {ENVIRONMENTS.map(option)}
            </select>
        </label>
    }
    .into_any()
}

/// The verdict, and what it leaves open.
pub(crate) fn verdict_line(validated: &Validated) -> AnyView {
    let note = |text: String| finding("note", view! { <Prose text /> }.into_any());
    let unchecked = validated.cannot_tell.as_ref();
    let unchecked = unchecked.map(|why| {
        note(format!(
            "No error was found, but not everything could be checked: {why}"
        ))
    });
    let listed = validated.diagnostics.len() as u32;
    let cut = (listed
        < validated
            .error_count
            .saturating_add(validated.warning_count))
    .then(|| {
        note(format!(
            "Only the first {} are listed and marked.",
            grouped(listed)
        ))
    });
    view! {
        <p class="verdict-line" role="status">
            <span class="validity" data-valid=spvlens_protocol::validate::verdict(validated.valid)>{verdict(validated)}</span>
        </p>
        {unchecked}
        {cut}
    }
    .into_any()
}
