//! Graphs of control flow, of values and of calls, linked to the listing.

mod camera;
mod export;
mod picture;

use std::sync::Arc;

use leptos::html::Div;
use leptos::prelude::*;
use spvlens_protocol::inspect::{DrawGraph, GraphFolds, GraphKind, MAX_GRAPH_DEPTH};

use self::camera::Camera;
use self::picture::{LayoutRequest, Links};
use super::problems::Problems;
use super::views;
use crate::components::{Status, finding};
use crate::engine::{Stale, use_answer};
use crate::workspace::Document;

const KINDS: [GraphKind; 4] = [
    GraphKind::ControlFlow,
    GraphKind::Inputs,
    GraphKind::Users,
    GraphKind::Calls,
];
const DEFAULT_DEPTH: u32 = 3;

/// The setting that holds another.
const DEPTH: &str = "depth";

/// The setting that names the kind of graph, unless that is control flow.
pub(super) const KIND: &str = "graph";

pub(super) fn pane(document: Document) -> AnyView {
    let (buttons, chosen) = views::choice(
        document,
        KIND,
        "Kind of graph",
        &["Control flow", "Inputs", "Users", "Calls"],
    );
    let kind = move || KINDS[chosen.get()];
    let first_depth = untrack(|| document.setting(DEPTH))
        .parse()
        .unwrap_or(DEFAULT_DEPTH)
        .clamp(1, MAX_GRAPH_DEPTH);
    let (depth, labels_only) = (RwSignal::new(first_depth), RwSignal::new(false));

    // The graph follows the selection, but not a click in the graph itself, which would move it
    // from under the pointer.
    let (root, clicked) = (
        RwSignal::new(document.view.selected.get_untracked()),
        StoredValue::new(None),
    );
    Effect::new(move || {
        chosen.track();
        let selected = document.view.selected.get();
        if clicked
            .write_value()
            .take()
            .is_none_or(|row| Some(row) != selected)
        {
            root.set(selected);
        }
    });
    let choose = Callback::new(move |(row, is_new_root): (u32, bool)| {
        clicked.set_value((!is_new_root).then_some(row));
        document.view.select(row);
    });

    let folds = document.view.graph_folds;
    let drawn = use_answer(document.connection(), Stale::Drop, move || {
        Some(DrawGraph {
            module: document.number(),
            kind: kind(),
            row: root.get(),
            depth: depth.get(),
            labels_only: labels_only.get(),
            folds: folds.get(),
            look: document.look(),
        })
    });
    let layout_request =
        Memo::new(move |_| Some(LayoutRequest(Arc::new(drawn.latest.get()?.answer.clone()))));
    let arranged = use_answer(document.workspace.layout, Stale::Drop, move || {
        layout_request.get().filter(|it| !it.0.nodes.is_empty())
    });

    let frame = NodeRef::<Div>::new();
    let camera = Camera::new(frame);
    let focus = move || {
        let latest = arranged.latest.get()?;
        let place = |row| latest.request.place_of(&latest.answer, row);
        root.get()
            .and_then(place)
            .or_else(|| place(latest.request.0.nodes.first()?.rows.start))
    };
    // The row of the box that was last folded or unfolded, and its place before that.
    let pinned = StoredValue::new(None);
    let place_of = move |row| {
        let latest = arranged.latest.get_untracked()?;
        latest.request.place_of(&latest.answer, row)
    };
    let last_toggled = StoredValue::new(None);
    let fold = Callback::new(move |row: u32| {
        last_toggled.set_value(Some(row));
        pinned.set_value(place_of(row).map(|place| (row, place)));
        folds.write().toggle(row);
    });
    Effect::new(move || {
        let Some(size) = arranged.latest.get().map(|it| it.answer.size) else {
            return;
        };
        let pinned = pinned.write_value().take();
        match pinned.and_then(|(row, before)| Some((before, place_of(row)?))) {
            Some((before, after)) => camera.follow(size, before, after),
            None => camera.frame(size, untrack(focus)),
        }
    });
    Effect::new(move || {
        root.track();
        untrack(focus).inspect(|&place| camera.reveal(place));
    });
    let has_constructs = move || {
        layout_request
            .get()
            .is_some_and(|it| it.0.nodes.iter().any(|it| it.can_fold))
    };
    let has_folds = move || {
        layout_request
            .get()
            .is_some_and(|it| it.0.nodes.iter().any(|it| it.folded_blocks > 0))
    };
    let fold_all = move |_| {
        folds.set(GraphFolds {
            all: !untrack(has_folds),
            exceptions: Vec::new(),
        })
    };

    let caption = move || {
        let LayoutRequest(drawing) = layout_request.get()?;
        let cut = if drawing.is_partial {
            " · too large to draw whole: select a row to see what is around it, or fold constructs"
        } else {
            ""
        };
        Some(format!("{}{cut}", drawing.caption))
    };
    let is_empty = move || arranged.latest.read().is_none();
    let download = move |_| {
        frame
            .get_untracked()
            .into_iter()
            .for_each(|frame| export::download(&frame, &document.file_stem()))
    };
    let follows_values = move || matches!(kind(), GraphKind::Inputs | GraphKind::Users);
    let deepen = move |event| {
        event_target_value(&event)
            .parse()
            .into_iter()
            .for_each(|it: u32| {
                depth.set(it.clamp(1, MAX_GRAPH_DEPTH));
                document.set(DEPTH, &it.to_string());
            })
    };
    let problems: Problems = expect_context();
    let mark = Memo::new(move |_| {
        let selected = document.view.selected.get()?;
        problems.mark(&|row| row == selected).or_else(|| {
            let LayoutRequest(drawing) = layout_request.get()?;
            let own = drawing.nodes.iter().find(|it| it.has_row(selected))?;
            problems.mark(&|row| own.has_row(row))
        })
    });
    let problem = move || {
        mark.get().map(|it| {
            finding(
                it.severity,
                view! { <span class="prose">{it.message}</span> }.into_any(),
            )
        })
    };
    let picture = move || {
        arranged.latest.get().map(|it| {
            let links = Links {
                selected: document.view.selected,
                choose,
                fold,
                last_toggled: last_toggled.write_value().take(),
                problems,
            };
            it.request.view(&it.answer, links)
        })
    };
    view! {
        <section class="pane graph-pane" aria-label="Graph">
            <header>
                {buttons}
                <div class="options-row">
                    <label class="switch" hidden=move || kind() != GraphKind::ControlFlow><input type="checkbox" bind:checked=labels_only />"Labels only"</label>
                    <button class="button small" hidden=move || !has_constructs() on:click=fold_all>{move || if has_folds() { "Unfold all" } else { "Fold all" }}</button>
                    <label class="switch" hidden=move || !follows_values()>
                        "Depth" <input type="number" min="1" max=MAX_GRAPH_DEPTH value=first_depth on:input=deepen />
                    </label>
                    <button class="button small last" disabled=is_empty on:click=download>"Download SVG"</button>
                </div>
            </header>
            <Status progress=drawn.progress />
            <Status progress=arranged.progress />
            <p class="caption" role="status">{caption}</p>
            {problem}
            {camera.view(Signal::derive(is_empty), (view! { {picture} }).into_any())}
        </section>
    }
    .into_any()
}
