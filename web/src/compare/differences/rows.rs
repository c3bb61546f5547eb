//! The list of lines. Long lines scroll sideways together, under gutters that stay.

use std::ops::Range;

use leptos::html::Div;
use leptos::prelude::*;
use spvlens_protocol::Style;
use spvlens_protocol::compare::{Cell, Line, Mark, Piece};
use web_sys::{Element, Event, KeyboardEvent, MouseEvent};

use super::{Differences, keys};
use crate::components::{VirtualList, counted, token};
use crate::gestures::attribute_around;
use crate::workspace::Side;

/// How many lines a gap's smaller buttons unfold.
const STEP: u32 = 20;

/// The pixels that show after a changed operand that has been scrolled into view.
const MARGIN: f64 = 48.0;

#[derive(Clone, PartialEq)]
enum Content {
    Line(Line),
    /// With the section or the function that comes after it.
    Gap(Range<u32>, String),
}

pub(super) fn view(differences: Differences) -> AnyView {
    let element = NodeRef::<Div>::new();
    let is_unified = Memo::new(move |_| {
        differences
            .laid_out
            .get()
            .is_some_and(|it| it.layout.unified)
    });
    let row = Callback::new(move |position| row(differences, position, is_unified));
    let rows = Signal::derive(move || differences.folding.read().position_count());
    // The side that the pointer last went down on. Only its text can be selected.
    let pressed_side = RwSignal::new(None);
    // A line that is pressed must stay where it is under the pointer.
    let pressed_line = StoredValue::new(None);
    let press = move |event: MouseEvent| {
        pressed_side.set(attribute_around(&event, "data-side"));
        let position = attribute_around(&event, "data-position").and_then(|it| it.parse().ok());
        if let Some(position) = position.filter(|_| event.button() == 0) {
            let line = differences.folding.read_untracked().line_at(position);
            pressed_line.set_value(Some(line));
            differences.select(line);
        }
    };
    let on_key = move |event: KeyboardEvent| {
        if untrack(|| keys::in_list(differences, &event)).is_some() {
            event.prevent_default();
        }
    };
    let shift = RwSignal::new(0);
    let on_scroll = move |event: Event| shift.set(event_target::<Element>(&event).scroll_left());
    let columns = use_columns(differences);
    let style = move || {
        let lines = differences
            .hunks
            .latest
            .get()
            .map_or(0, |it| it.answer.line_count);
        let (digits, columns) = (lines.to_string().len(), columns.get());
        format!(
            "--digits:{digits};--columns:{columns};--shift:{}px",
            shift.get()
        )
    };
    let selected = Memo::new(move |_| differences.line(differences.cursor.get()?));
    Effect::new(move || {
        let line = selected.read().as_ref().map(|it| it.index);
        if line.is_some() && line != pressed_line.get_value() {
            pressed_line.set_value(None);
            request_animation_frame(move || {
                _ = element
                    .try_get_untracked()
                    .flatten()
                    .and_then(|it| show_changed_operand(&it))
            });
        }
    });
    view! {
        <div
            node_ref=element
            class="rows tokens"
            class:unified=is_unified
            data-pressed=pressed_side
            prop:style=style
            hidden=move || differences.laid_out.read().is_none()
            on:mousedown=press
            on:click=move |event| _ = follow_id(differences, &event)
            on:keydown=on_key
            on:scroll:capture=on_scroll
        >
            <VirtualList label="Lines of both modules" rows scroll=differences.scroll row />
        </div>
    }
    .into_any()
}

/// The characters of the longest line that this layout has fetched. It never shrinks, or else the list
/// would jump sideways as it scrolls.
fn use_columns(differences: Differences) -> RwSignal<usize> {
    let columns = RwSignal::new(0);
    Effect::new(move || {
        differences.laid_out.track();
        columns.set(0);
    });
    Effect::new(move || {
        let Some(latest) = differences.lines.latest.get() else {
            return;
        };
        let cells = latest
            .answer
            .lines
            .iter()
            .flat_map(|it| it.cells.iter().flatten());
        let width = |cell: &Cell| {
            cell.pieces
                .iter()
                .map(|it| it.token.text.chars().count())
                .sum()
        };
        let longest = cells.map(width).max().unwrap_or(0);
        columns.update(|it| *it = (*it).max(longest));
    });
    columns
}

fn row(differences: Differences, position: u32, is_unified: Memo<bool>) -> AnyView {
    let content = Memo::new(move |_| {
        let folding = differences.folding.read();
        let index = folding.line_at(position);
        let Some(gap) = folding.gap_with(index) else {
            return differences.line(index).map(Content::Line);
        };
        let within = differences.line(gap.end).map(|it| it.within);
        Some(Content::Gap(gap, within.unwrap_or_default()))
    });
    // Which side of it is selected. Of two lines, the cursor's is the old side's.
    let selected = Memo::new(move |_| {
        let [cursor, partner] = [differences.cursor, differences.partner]
            .map(|line| Some(differences.folding.read().position_of(line.get()?) == position));
        match (cursor?, partner) {
            (true, None | Some(true)) => Some("both"),
            (true, Some(false)) => Some(Side::Old.key()),
            (false, Some(true)) => Some(Side::New.key()),
            (false, _) => None,
        }
    });
    let drawn = move || {
        content.read().as_ref().map(|content| match content {
            Content::Gap(lines, within) => gap(differences, lines.clone(), within),
            Content::Line(line) if is_unified.get() => {
                let side = if line.cells[Side::New as usize].is_some() && line.mark != Mark::Removed
                {
                    Side::New
                } else {
                    Side::Old
                };
                cell(line, side, &Side::BOTH)
            }
            Content::Line(line) => Side::BOTH.map(|side| cell(line, side, &[side])).into_any(),
        })
    };
    view! { <div class="row" aria-current=move || selected.get().map(|_| "true") data-selected=selected data-position=position>{drawn}</div> }.into_any()
}

/// The text of one side, after the line numbers of the `numbered` sides.
fn cell(line: &Line, side: Side, numbered: &[Side]) -> AnyView {
    let Some(Cell { pieces, .. }) = &line.cells[side as usize] else {
        return view! { <div class="cell" data-mark="absent"></div> }.into_any();
    };
    let (mark, sign) = match (line.mark, side) {
        (Mark::Same, _) => (None, ""),
        (_, Side::Old) => (Some("removed"), "−"),
        (_, Side::New) => (Some("added"), "+"),
    };
    let number = |&side: &Side| {
        let number = line.cells[side as usize].as_ref().map(|it| it.number);
        view! { <span class="offset">{number}</span> }
    };
    let piece = |piece: &Piece| {
        let text = match piece.token.style {
            Style::Plain if piece.token.term.is_none() => piece.token.text.clone().into_any(),
            _ => token(&piece.token, false),
        };
        match (piece.is_changed, side) {
            (false, _) => text,
            (true, Side::Old) => view! { <del>{text}</del> }.into_any(),
            (true, Side::New) => view! { <ins>{text}</ins> }.into_any(),
        }
    };
    view! {
        <div class="cell" data-side=side.key() data-mark=mark>
            {numbered.iter().map(number).collect_view()}
            <span class="sign">{sign}</span>
            <span class="text"><span>{pieces.iter().map(piece).collect_view()}</span></span>
        </div>
    }
    .into_any()
}

fn gap(differences: Differences, lines: Range<u32>, within: &str) -> AnyView {
    let (start, end, count) = (lines.start, lines.end, lines.len() as u32);
    let button = move |label: String, lines: Range<u32>| {
        view! { <button class="repeats" tabindex="-1" on:click=move |_| differences.unfold(lines.clone())>{label}</button> }
    };
    let steps = (count > 2 * STEP).then(|| {
        [
            button(format!("first {STEP}"), start..start + STEP),
            button(format!("last {STEP}"), end - STEP..end),
        ]
    });
    view! {
        <div class="gap">
            {button(format!("Show {}", counted(count, "unchanged line")), lines)}
            {steps}
            <span>{within.to_owned()}</span>
        </div>
    }
    .into_any()
}

/// Goes to the definition, if the click was on an id.
fn follow_id(differences: Differences, event: &MouseEvent) -> Option<()> {
    let row = attribute_around(event, "data-row")?.parse().ok()?;
    let key = attribute_around(event, "data-side")?;
    event.prevent_default();
    differences.reveal(Side::BOTH.map(|side| (side.key() == key).then_some(row)));
    Some(())
}

/// Scrolls sideways if the first changed operand of the selected line is out of view.
fn show_changed_operand(rows: &Element) -> Option<()> {
    let find = |selector| rows.query_selector(selector).ok()?;
    let (list, operand) = (
        find(".virtual-list")?,
        find("[aria-current] :is(del, ins)")?,
    );
    let frame = operand.closest(".text").ok()??.get_bounding_client_rect();
    let operand = operand.get_bounding_client_rect();
    if operand.left() < frame.left() || operand.right() > frame.right() {
        let by = (operand.right() + MARGIN - frame.right()).min(operand.left() - frame.left());
        list.set_scroll_left(list.scroll_left() + by as i32);
    }
    Some(())
}
