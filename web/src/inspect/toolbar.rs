//! The bar above the panes: the views, the search box, the panes to fold, and the listing's options.

use leptos::html::Nav;
use leptos::prelude::*;
use spvlens_protocol::inspect::ListSections;

use super::save::Saver;
use crate::components::{keep_current_in_view, menu};
use crate::workspace::{Document, Folds, Pane, Panes, View};

pub(super) fn toolbar(
    document: Document,
    saver: Saver,
    panes: Panes,
    can_fold: Callback<Pane, bool>,
    rows: u32,
    search_box: AnyView,
) -> AnyView {
    let (nav, chosen) = (
        NodeRef::<Nav>::new(),
        Memo::new(move |_| document.chosen_view()),
    );
    keep_current_in_view(nav, Signal::derive(move || chosen.track()));
    let tab = move |view: View| {
        let current = move || (chosen.get() == view).then_some("true");
        view! { <button aria-current=current on:click=move |_| document.show_view(view)>{view.title()}</button> }
    };
    let fold_button = move |(pane, name): (Pane, &'static str)| {
        let is_folded = Memo::new(move |_| panes.is_folded(pane));
        let label = move || format!("{} {name}", if is_folded.get() { "Show" } else { "Hide" });
        view! {
            <button class="pane-switch repeats" data-pane=name class:shown=move || !is_folded.get() hidden=move || !can_fold.run(pane) aria-label=label title=label
                on:click=move |_| panes.set_folded(pane, !is_folded.get_untracked())>
                <span>{name}</span>
            </button>
        }
    };
    let foldable = [
        (Pane::Outline, "outline"),
        (Pane::Listing, "listing"),
        (Pane::Side, "selection"),
    ];
    let options = Callback::new(move |()| {
        view! {
            {document.workspace.switches.view()}
            <div class="actions">{collapse_button(document, saver, rows)} {saver.copy_button()}</div>
        }
        .into_any()
    });
    view! {
        <div class="view-bar">
            <nav node_ref=nav aria-label="Views">{View::ALL.map(tab)}</nav>
            <div class="tools">
                {search_box}
                {foldable.map(fold_button)}
                {menu("menu options", "Options".to_owned().into(), false, options)}
            </div>
        </div>
    }
    .into_any()
}

fn collapse_button(document: Document, saver: Saver, rows: u32) -> AnyView {
    let has_closed = move || document.view.folds.read().has_closed();
    let toggle = move |_| {
        if untrack(has_closed) {
            return document.view.change_folds(&Folds::open_all);
        }
        let request = ListSections {
            module: document.number(),
        };
        let connection = document.connection();
        connection.ask(request, None, move |sections| match sections {
            // The document may have been read again since.
            _ if saver.failure.is_disposed() => {}
            Ok(sections) => {
                (document.view).change_folds(&|it| it.close_all(&sections.starts, rows))
            }
            Err(reason) => saver.failure.set(Some(reason)),
        });
    };
    view! { <button class="button small closes" on:click=toggle>{move || if has_closed() { "Expand all" } else { "Collapse all" }}</button> }.into_any()
}
