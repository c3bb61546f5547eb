//! The list of the modules within a header, a program or an archive.

use leptos::prelude::*;
use spvlens_protocol::extract::ExtractedModule;

use super::PICKER;
use crate::components::{Diagnostics, ON_DEMAND_STEP, Prose, counted, grouped, on_demand};
use crate::intake::MAX_TABS_AT_ONCE;
use crate::route::Tool;
use crate::workspace::{Document, Side};

pub(super) fn view(document: Document) -> AnyView {
    let Some(container) = untrack(|| document.container()) else {
        return ().into_any();
    };
    let workspace = document.workspace;
    let is_comparing = untrack(|| workspace.router.tool()) == Some(Tool::Compare);
    let count = container.modules.len();
    let damaged = container
        .modules
        .iter()
        .filter(|it| it.damage.is_some())
        .count() as u32;
    let facts = [
        (count > 0).then(|| counted(count as u32, "module")),
        (count > 0).then(|| {
            counted(
                container
                    .modules
                    .iter()
                    .map(|it| it.size)
                    .fold(0, u32::saturating_add),
                "byte",
            )
        }),
        (damaged > 0).then(|| format!("{} damaged", grouped(damaged))),
    ];
    let open_all = move |_| {
        let opened = Vec::from_iter((0..count).filter_map(|index| document.open_inner(index)));
        opened.first().inspect(|it| it.show());
    };
    let term = RwSignal::new(String::new());
    let title = match is_comparing {
        true => view! { <h2>{document.label.clone()}</h2> }.into_any(),
        false => view! { <h1 tabindex="-1">{document.label.clone()}</h1> }.into_any(),
    };
    let inspecting = (!is_comparing).then(|| view! {
        <button class="button primary" hidden=count == 0 on:click=move |_| workspace.show_as_project(document)>"Open as a project"</button>
        <button class="button" hidden=!(2..=MAX_TABS_AT_ONCE).contains(&count) on:click=open_all>"Open all in tabs"</button>
        <label class="button picker" for=PICKER>"Open…"</label>
    });
    view! {
        <section class="container panel" aria-label=format!("Modules in {}", document.label)>
            <header>
                {title}
                <ul class="facts">{facts.into_iter().flatten().map(|it| view! { <li>{it}</li> }).collect_view()}</ul>
                <div class="actions">
                    {inspecting}
                    {is_comparing.then_some(move || pairwise(document))}
                    <button class="button" on:click=move |_| workspace.close(document)>"Close"</button>
                </div>
            </header>
            <Diagnostics diagnostics=container.diagnostics.clone() />
            <p class="quiet" hidden=!is_comparing || count == 0>"Choose the module to compare."</p>
            <input class="search" type="search" hidden=count <= MAX_TABS_AT_ONCE aria-label="Filter by name or stage" placeholder="Filter by name or stage"
                spellcheck="false" autocapitalize="off" on:input=move |event| term.set(event_target_value(&event).trim().to_lowercase()) />
            {move || (count > 0).then(|| table(document, &term.read()))}
        </section>
    }
    .into_any()
}

fn table(document: Document, term: &str) -> AnyView {
    let Some(container) = untrack(|| document.container()) else {
        return ().into_any();
    };
    let fits = |it: &ExtractedModule| {
        let mut texts = [&it.name].into_iter().chain(&it.stages);
        term.is_empty() || texts.any(|it| it.to_lowercase().contains(term))
    };
    let indexes =
        Vec::from_iter((0..container.modules.len()).filter(|&it| fits(&container.modules[it])));
    if indexes.is_empty() {
        return view! { <p class="empty" role="status">"No module's name or stage matches."</p> }
            .into_any();
    }
    let (rows, more) = on_demand(indexes, ON_DEMAND_STEP, move |&index| {
        row(document, index).into_any()
    });
    view! {
        <table>
            <thead><tr><th>"Module"</th><th>"Stage"</th><th class="detail">"SPIR-V"</th><th class="amount">"Bytes"</th><th class="amount detail">"Offset"</th></tr></thead>
            <tbody>{rows}</tbody>
        </table>
        {more}
    }
    .into_any()
}

fn row(document: Document, index: usize) -> Option<AnyView> {
    let module = untrack(|| document.container())?
        .modules
        .get(index)?
        .clone();
    let damage = module
        .damage
        .map(|text| view! { <p class="damage"><strong>"Damaged: "</strong> <Prose text /></p> });
    let stages = if module.stages.is_empty() {
        "no entry point".to_owned()
    } else {
        module.stages.join(", ")
    };
    let name = module
        .name
        .split_inclusive('/')
        .map(|step| view! { {step.to_owned()} <wbr /> });
    let row = view! {
        <tr>
            <th scope="row"><button on:click=move |_| choose(document, index)>{name.collect_view()}</button> {damage}</th>
            <td>{stages}</td>
            <td class="detail">{module.version}</td>
            <td class="amount">{grouped(module.size)}</td>
            <td class="amount detail">{format!("{:#x}", module.offset as u64)}</td>
        </tr>
    };
    Some(row.into_any())
}

/// Opens a module, in Compare on the side of its container. A container on both sides fills the old one first.
fn choose(container: Document, index: usize) {
    let (workspace, Some(module)) = (container.workspace, container.open_inner(index)) else {
        return;
    };
    let mut sides = untrack(|| Side::BOTH.map(|side| workspace.on_side(side)));
    let side = sides.iter().position(|it| *it == Some(container));
    match side.filter(|_| untrack(|| workspace.router.tool()) == Some(Tool::Compare)) {
        Some(side) => {
            sides[side] = Some(module);
            workspace.compare(sides);
        }
        None => module.show(),
    }
}

/// The button that compares two containers as two folders are, on the old one of them. A table of
/// pairs would pass for all there is, so both must have been searched in full.
fn pairwise(document: Document) -> Option<AnyView> {
    let workspace = document.workspace;
    let [old, new] = Side::BOTH.map(|side| workspace.on_side(side));
    let both = [
        old.filter(|it| *it == document)?,
        new.filter(|it| *it != document)?,
    ];
    both.iter().try_for_each(|it| {
        it.container()
            .filter(|it| it.incomplete_reason().is_none())
            .map(drop)
    })?;
    let compare = move |_| {
        for (side, it) in Side::BOTH.into_iter().zip(both) {
            let folder = untrack(|| it.container()).map(|all| all.as_folder(&it.label));
            workspace.folder_pair().set(side, folder);
        }
        workspace.compare_folders();
    };
    Some(view! { <button class="button primary" on:click=compare>"Compare all modules by name"</button> }.into_any())
}
