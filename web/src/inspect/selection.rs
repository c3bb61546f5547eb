//! The selected instruction in full.

use leptos::prelude::*;
use spvlens_protocol::inspect::{NamedOperand, Row, Select, Selection};
use spvlens_protocol::reference::Preview;

use super::listing::row_button;
use super::outline::more;
use super::problems::Problems;
use crate::chunks::{self, Chunk};
use crate::components::{Code, Status, counted, grouped, pager, sentences, with_breaks};
use crate::engine::{Stale, use_answer};
use crate::workspace::Document;
use crate::workspace::View;

pub(super) fn view(document: Document) -> AnyView {
    // The row whose uses are being paged through, and where each page after the first starts.
    let pages = RwSignal::new((0, Vec::<u32>::new()));
    let skipped = move |row| {
        pages.with(|(of, starts)| starts.last().copied().filter(|_| *of == row).unwrap_or(0))
    };
    let answer = use_answer(document.connection(), Stale::Drop, move || {
        Some(Select {
            module: document.number(),
            row: document.view.selected.get()?,
            skipped_uses: skipped(document.view.selected.get()?),
            look: document.look(),
        })
    });
    let content = move || {
        let latest = answer.latest.get()?;
        let references = references(document, &latest.answer, latest.request.skipped_uses, pages);
        Some(details(document, latest.answer.clone(), references))
    };
    let problems: Problems = expect_context();
    let has_problem = Memo::new(move |_| {
        let selected = document.view.selected.get();
        problems.mark(&|row| Some(row) == selected).is_some()
    });
    view! {
        <Status progress=answer.progress />
        {move || has_problem.get().then(|| chunks::show(Chunk::Problems))}
        {content}
        {explanation(Signal::derive(move || answer.latest.get()?.answer.name.term.clone()))}
    }
    .into_any()
}

/// What the Reference says of the instruction. It arrives last, so it stands last and moves nothing.
fn explanation(term: Signal<Option<String>>) -> AnyView {
    let answer = use_answer(expect_context(), Stale::Drop, move || {
        Some(Preview { term: term.get()? })
    });
    let text = move || {
        let latest = answer.latest.get()?;
        let is_current = Some(&latest.request.term) == term.read().as_ref();
        let row = latest.answer.row.as_ref().filter(|_| is_current)?;
        let text = Some(row.explanation.as_ref()?.sentences.clone()).filter(|it| !it.is_empty())?;
        Some(
            view! { <h3 class="label">"What it does"</h3> <div class="tokens lines">{sentences(&[text])}</div> },
        )
    };
    text.into_any()
}

/// The instructions that name, decorate or use the result.
fn references(
    document: Document,
    selection: &Selection,
    skipped: u32,
    pages: RwSignal<(u32, Vec<u32>)>,
) -> AnyView {
    let list = |rows: &[Row]| {
        rows.iter()
            .map(|row| row_button(document, row))
            .collect_view()
    };
    let (row, end, count) = (
        selection.row,
        skipped + selection.uses.len() as u32,
        selection.use_count,
    );
    let title = match count.unwrap_or(0) {
        0 => "No uses".to_owned(),
        count if count == selection.uses.len() as u32 => counted(count, "use"),
        count => format!(
            "Uses {} to {} of {}",
            grouped(skipped + 1),
            grouped(end),
            grouped(count)
        ),
    };
    let turn = Callback::new(move |is_later| {
        pages.update(|(of, starts)| {
            let shown = if is_later { end } else { skipped };
            starts.retain(|&start| *of == row && start < shown);
            starts.extend(is_later.then_some(end));
            *of = row;
        });
    });
    view! {
        <div class="row-lists">
            <h3 class="label" hidden=selection.decorations.is_empty()>"Names and decorations"</h3>
            <ul aria-label="Decorations">{list(&selection.decorations)} {more(selection.decoration_count, selection.decorations.len())}</ul>
            <h3 class="label" hidden=count.is_none()>{title}</h3>
            <ul aria-label="Uses">{list(&selection.uses)}</ul>
            {pager(["Earlier", "Later"], skipped > 0, end < count.unwrap_or(0), turn)}
        </div>
    }
    .into_any()
}

fn details(document: Document, selection: Selection, references: AnyView) -> impl IntoView {
    let Selection {
        row,
        offset,
        name,
        opcode,
        operands,
        operand_count,
        type_text,
        path,
        source,
        words,
        word_count,
        ..
    } = selection;
    let (more_operands, more_words) = (
        more(operand_count, operands.len()),
        more(word_count, words.len()),
    );
    let operand = |NamedOperand {
                       name,
                       tokens,
                       meaning,
                       type_text,
                   }| {
        let meaning = (!meaning.is_empty())
            .then(|| view! { <span class="meaning">"= " <Code tokens=meaning /></span> });
        let type_text =
            type_text.map(|text| view! { <code class="operand-type">{with_breaks(&text)}</code> });
        view! { <li><span class="quiet">{name}</span> <Code tokens /> {meaning} {type_text}</li> }
    };
    let word = |(index, word): (u32, u32)| {
        let (severity, message) = document
            .fault(&|at, _| at / 4 == offset / 4 + index)
            .unzip();
        view! { <li data-fault=severity title=message>{format!("{word:08x}")}</li> }
    };
    let written = |title: &'static str, class: &'static str, text: Option<String>| {
        text.map(|text| view! { <h3 class="label">{title}</h3> <code class=class>{with_breaks(&text)}</code> })
    };
    let source = source.map(|origin| {
        view! {
            <h3 class="label">"Source"</h3>
            <button class="place" on:click=move |_| document.show_view(View::Source)>{origin.label}</button>
            <p class="source-line"><Code tokens=origin.tokens /></p>
        }
    });
    view! {
        <h2><Code tokens=vec![name] /></h2>
        <ul class="facts">
            <li>{format!("opcode {opcode}")}</li>
            <li>{format!("instruction {}", grouped(row + 1))}</li>
            <li>{format!("byte {offset:#x}")}</li>
        </ul>
        {written("Path", "written", path)}
        {written("Type", "type written", type_text)}
        <h3 class="label" hidden=operand_count == 0>"Operands"</h3>
        <ul class="operands">{operands.into_iter().map(operand).collect_view()} {more_operands}</ul>
        {source}
        {references}
        <h3 class="label">"Words"</h3>
        <ul class="words">{(0..).zip(words).map(word).collect_view()} {more_words}</ul>
    }
}
