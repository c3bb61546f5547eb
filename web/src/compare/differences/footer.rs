//! What is said of the selected line: where it is, the way to the inspector, and its text for screen readers.

use leptos::prelude::*;
use spvlens_protocol::compare::{Cell, Line, Mark};

use super::Differences;
use crate::components::{counted, grouped};
use crate::workspace::Side;

pub(super) fn view(differences: Differences) -> AnyView {
    let line = Memo::new(move |last: Option<&Option<Line>>| {
        let cursor = differences.cursor.get()?;
        // It may have been scrolled out of what is fetched.
        let last = last.cloned().flatten().filter(|it| it.index == cursor);
        differences.line(cursor).or(last)
    });
    let spoken = Memo::new(move |_| {
        let line = line.get()?;
        Some(match differences.folding.read().gap_with(line.index) {
            Some(gap) => format!(
                "{}. Enter unfolds them.",
                counted(gap.len() as u32, "unchanged line")
            ),
            None => in_words(&line),
        })
    });
    let open = move |side: Side| {
        let row = move || differences.at.get()[side as usize];
        let label = move || {
            let number = row().map(|row| format!(" {}", grouped(row + 1)));
            format!("Inspect {}{}", side.key(), number.unwrap_or_default())
        };
        view! {
            <button class="button small" aria-disabled=move || row().is_none().to_string() on:click=move |_| untrack(row).into_iter().for_each(|row| differences.inspect(side, row))>
                {label}
            </button>
        }
    };
    let place = move || match line.get() {
        Some(line) => line.within,
        None if differences.cursor.read().is_some() => String::new(),
        None if differences.at.get() != [None; 2] && differences.target.read().is_none() => {
            "This view has no line for the selected instruction.".to_owned()
        }
        None => "Press N for the next change, and P for the previous one.".to_owned(),
    };
    view! {
        <footer class="actions" hidden=move || differences.laid_out.read().is_none()>
            <p class="quiet">{place}</p>
            <p class="visually-hidden" aria-live="polite">{spoken}</p>
            {Side::BOTH.map(open)}
        </footer>
    }
    .into_any()
}

fn in_words(line: &Line) -> String {
    let [old, new] = line.cells.each_ref().map(|cell| {
        let pieces = cell.iter().flat_map(|it: &Cell| &it.pieces);
        String::from_iter(pieces.map(|it| &*it.token.text))
            .trim()
            .to_owned()
    });
    match line.mark {
        Mark::Same => format!("Unchanged: {new}"),
        Mark::Removed => format!("Removed: {old}"),
        Mark::Added => format!("Added: {new}"),
        Mark::Changed => format!("Changed from {old} to {new}"),
    }
}
