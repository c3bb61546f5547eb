//! The keys that move the cursor and act on the name under it.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::Pane;
use super::cursor::is_stop;

/// The handler for the list of lines.
pub(super) fn handler(pane: Pane) -> impl Fn(KeyboardEvent) {
    // The line and the column that a key has asked for. The line may not be fetched yet.
    let wanted = RwSignal::new(None);
    Effect::new(move || {
        if let Some((line, column)) = wanted.get().filter(|&(line, _)| pane.line(line).is_some()) {
            wanted.set(None);
            pane.choose(line, column);
        }
    });
    move |event| {
        if event.alt_key() || event.ctrl_key() || event.meta_key() {
            return;
        }
        let key = event.key();
        match &*key {
            "Enter" => {
                if let Some((place, symbol, _)) = untrack(|| pane.name()) {
                    pane.go_to_definition(place, symbol);
                }
            }
            "F2" => pane.start_renaming(),
            _ => {
                let Some((line, column)) = untrack(|| target(pane, &key, wanted.get())) else {
                    return;
                };
                wanted.set(Some((line, column)));
                pane.scroll.reveal(line);
            }
        }
        event.prevent_default();
    }
}

/// The line and the column that `key` leads to. With no place in view it starts from the top of the view.
fn target(pane: Pane, key: &str, wanted: Option<(u32, u32)>) -> Option<(u32, u32)> {
    let last = pane.of_page(|it| it.line_count)?.checked_sub(1)?;
    let mut visible = pane.scroll.visible();
    let top = visible.start;
    let cursor = pane.cursor.get().map(|it| (it.line, it.column));
    let cursor = cursor.filter(|it| visible.contains(&it.0));
    let here = wanted.or(cursor).or_else(|| {
        visible.find_map(|line| {
            let piece = pane.line(line)?.into_iter().find(|it| it.is_selected)?;
            Some((line, piece.column))
        })
    });
    let (line, column) = here.unwrap_or((top, 0));
    let pieces = pane.line(line).unwrap_or_default();
    let mut stops = pieces.iter().filter(|it| is_stop(it)).map(|it| it.column);
    let (line, column) = match key {
        "ArrowDown" | "ArrowUp" | "ArrowLeft" | "ArrowRight" if here.is_none() => (line, 0),
        "ArrowDown" => (line + 1, 0),
        "ArrowUp" => (line.saturating_sub(1), 0),
        "ArrowRight" => match stops.find(|&it| it > column) {
            Some(column) => (line, column),
            None if line < last => (line + 1, 0),
            None => (line, column),
        },
        "ArrowLeft" => match stops.rfind(|&it| it < column) {
            Some(column) => (line, column),
            None if line > 0 => (line - 1, u32::MAX),
            None => (line, column),
        },
        "PageDown" => (line + pane.scroll.page(), 0),
        "PageUp" => (line.saturating_sub(pane.scroll.page()), 0),
        "Home" => (0, 0),
        "End" => (last, 0),
        _ => return None,
    };
    Some((line.min(last), column))
}
