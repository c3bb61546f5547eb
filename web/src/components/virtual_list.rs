//! A list of any length that renders only the rows in view.

use std::ops::Range;

use leptos::html::Div;
use leptos::prelude::*;
use leptos_use_element_size::use_element_size;
use web_sys::{HtmlDivElement, WheelEvent};

use super::viewport::{ROW_HEIGHT, Viewport};
use crate::time_slice::queue_urgent_task;

/// How many rows are drawn before the browser gets a turn.
const ROWS_PER_TASK: u32 = 8;

/// Where a list is scrolled to. It may outlive the list, which then comes back to the same place.
#[derive(Clone, Copy, Default)]
pub(crate) struct ScrollPosition {
    position: RwSignal<f64>,
    viewport: RwSignal<Viewport>,
    element: RwSignal<Option<NodeRef<Div>>>,
}

impl ScrollPosition {
    /// The rows that are wholly or partly in view.
    pub(crate) fn visible(self) -> Range<u32> {
        self.viewport.get().visible(self.position())
    }

    /// The first row and the number of rows to fetch: whole blocks, with one to spare on each side,
    /// so that most scrolling needs none.
    pub(crate) fn wanted(self) -> (u32, u32) {
        const BLOCK: u32 = 32;
        let visible = self.visible();
        let start = (visible.start / BLOCK).saturating_sub(1) * BLOCK;
        (start, (visible.end / BLOCK + 2) * BLOCK - start)
    }

    /// Brings `row` to near the top, unless it is in view.
    pub(crate) fn show(self, row: u32) {
        if untrack(|| self.visible().contains(&row)) {
            self.reveal(row);
        } else {
            self.jump(row);
        }
    }

    /// How many whole rows fit.
    pub(crate) fn page(self) -> u32 {
        (self.viewport.get_untracked().rows_in_view() as u32).max(1)
    }

    /// Scrolls as little as will bring `row` into view.
    pub(crate) fn reveal(self, row: u32) {
        let lowest = f64::from(row) + 1.0 - self.viewport.get_untracked().rows_in_view();
        self.position
            .set(untrack(|| self.position()).max(lowest).min(row.into()));
    }

    /// Scrolls `row` to near the top, with a little context above it.
    pub(crate) fn jump(self, row: u32) {
        self.position
            .set(f64::from(row.saturating_sub(self.page().min(12) / 4)));
    }

    /// The row that `key` moves the selection to, which may be past the last. With no selection in view
    /// it starts from the top of the view.
    pub(crate) fn row_after_key(self, key: &str, selected: Option<u32>) -> Option<u32> {
        let visible = untrack(|| self.visible());
        let selected = selected.filter(|row| visible.contains(row));
        let from = selected.unwrap_or(visible.start);
        Some(match key {
            "ArrowDown" => selected.map_or(from, |row| row + 1),
            "ArrowUp" => from.saturating_sub(1),
            "PageDown" => from + self.page(),
            "PageUp" => from.saturating_sub(self.page()),
            "Home" => 0,
            "End" => u32::MAX,
            _ => return None,
        })
    }

    /// The row at the top edge, with its fraction.
    pub(crate) fn top(self) -> f64 {
        self.position.get_untracked()
    }

    pub(crate) fn set_top(self, row: f64) {
        self.position.set(row);
    }

    /// The row at this height in the window, which may be out of view. Near the top and the bottom it is
    /// the next one, since the pointer cannot leave a list that ends with the screen.
    pub(crate) fn row_toward(self, y: f64) -> Option<u32> {
        let (viewport, list) = (self.viewport.get_untracked(), self.list()?);
        let rows = (y - list.get_bounding_client_rect().top()) / viewport.row_height;
        let beyond = f64::from(rows > viewport.rows_in_view() - 0.5) - f64::from(rows < 0.5);
        let row = untrack(|| self.position()) + rows + beyond;
        Some((row as u32).min(viewport.rows.checked_sub(1)?))
    }

    /// Sends the keys to the list.
    pub(crate) fn focus(self) {
        self.list().into_iter().for_each(|it| _ = it.focus());
    }

    fn list(self) -> Option<HtmlDivElement> {
        self.element.get_untracked()?.try_get_untracked()?
    }

    fn position(self) -> f64 {
        self.viewport.get().clamp(self.position.get())
    }
}

/// A scrolling list of rows of one height.
#[component]
pub(crate) fn VirtualList(
    label: &'static str,
    #[prop(into)] rows: Signal<u32>,
    #[prop(into, default = ROW_HEIGHT.into())] row_height: Signal<f64>,
    scroll: ScrollPosition,
    /// The rows that have anything to show yet. The others are left blank.
    #[prop(into, default = (0..u32::MAX).into())]
    available: Signal<Range<u32>>,
    /// The view of one row. It is called when the row comes into view.
    row: Callback<u32, AnyView>,
) -> impl IntoView {
    let element = NodeRef::<Div>::new();
    scroll.element.set(Some(element));
    let height = use_element_size(element).height;
    Effect::new(move || {
        scroll.viewport.set(Viewport {
            rows: rows.get(),
            height: height.get(),
            row_height: row_height.get(),
        })
    });

    // The offset that the position accounts for, to tell the visitor's scrolling from our own.
    let known_top = StoredValue::new(0);
    Effect::new(move || {
        let top = scroll
            .viewport
            .get()
            .scroll_top_at(scroll.position())
            .round() as i32;
        // Reading the offset forces a layout, which a list that stays at its start can do without.
        if let Some(element) = element
            .get()
            .filter(|_| top != 0 || known_top.get_value() != 0)
        {
            if (element.scroll_top() - top).abs() > 1 {
                element.set_scroll_top(top);
            }
            known_top.set_value(element.scroll_top());
        }
    });
    let on_scroll = move |_| {
        let top = element
            .get_untracked()
            .map_or(0, |element| element.scroll_top());
        if top != known_top.get_value() {
            known_top.set_value(top);
            scroll
                .position
                .set(scroll.viewport.get_untracked().position_at(top.into()));
        }
    };
    let on_wheel = move |event: WheelEvent| {
        let viewport = scroll.viewport.get_untracked();
        let is_vertical = event.delta_y().abs() > event.delta_x().abs() && !event.shift_key();
        if viewport.is_compressed() && is_vertical && !event.ctrl_key() {
            event.prevent_default();
            let rows_per_unit = match event.delta_mode() {
                WheelEvent::DOM_DELTA_LINE => 1.0,
                WheelEvent::DOM_DELTA_PAGE => viewport.rows_in_view(),
                _ => 1.0 / viewport.row_height,
            };
            scroll.position.update(|p| {
                *p = viewport.clamp(viewport.clamp(*p) + event.delta_y() * rows_per_unit)
            });
        }
    };

    let pixels = |length: f64| format!("{}px", length.round() as i32);
    let spacer = move || {
        Viewport {
            rows: rows.get(),
            height: 0.0,
            row_height: row_height.get(),
        }
        .spacer_height()
    };
    let drawn = use_drawn_rows(scroll, available);
    let shift = move || (f64::from(drawn.read().start) - scroll.position()) * row_height.get();
    view! {
        <div
            class="virtual-list"
            node_ref=element
            role="region"
            aria-label=label
            tabindex="0"
            style=("--row-height", move || pixels(row_height.get()))
            on:scroll=on_scroll
            on:wheel=on_wheel
        >
            <div class="spacer" style:height=move || pixels(spacer())>
                <div class="window" style:height=move || pixels(height.get().min(spacer()))>
                    <div style:translate=move || format!("0 {}", pixels(shift()))>
                        <For each=move || drawn.get() key=|index| *index children=move |index| row.run(index) />
                    </div>
                </div>
            </div>
        </div>
    }
}

/// The available rows in view. After a jump they come a few at a time, since a screenful would be one long task.
fn use_drawn_rows(scroll: ScrollPosition, available: Signal<Range<u32>>) -> Memo<Range<u32>> {
    let (resume, turn) = (Trigger::new(), StoredValue::new(Turn::None));
    Memo::new(move |drawn: Option<&Range<u32>>| {
        resume.track();
        let wanted = overlap(&scroll.visible(), &available.read());
        let (drawn, this_turn) = (drawn.cloned().unwrap_or_default(), turn.get_value());
        let leaves_it_to_a_turn = match this_turn {
            // The task that jumps has enough to do, and so has the one that receives the rows.
            Turn::None => wanted.is_empty() != drawn.is_empty(),
            // Rows that were added before the turn would escape the queue's time budget.
            Turn::Scheduled => true,
            Turn::Due => false,
        };
        let next = match leaves_it_to_a_turn {
            true => drawn,
            false => grown(&drawn, &wanted, ROWS_PER_TASK),
        };
        match this_turn {
            Turn::Scheduled => {}
            _ if next == wanted => turn.set_value(Turn::None),
            _ => {
                turn.set_value(Turn::Scheduled);
                queue_urgent_task(move || {
                    if turn.try_set_value(Turn::Due).is_none() {
                        resume.notify();
                    }
                });
            }
        }
        next
    })
}

/// The task in which a list goes on drawing.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    None,
    Scheduled,
    Due,
}

/// The rows that are in both. If there are none, it is the empty range at the start of `a`.
fn overlap(a: &Range<u32>, b: &Range<u32>) -> Range<u32> {
    let common = a.start.max(b.start)..a.end.min(b.end);
    match common.is_empty() {
        true => a.start..a.start,
        false => common,
    }
}

/// What is `drawn` of the `wanted` rows, and at most so many `more` beside them.
fn grown(drawn: &Range<u32>, wanted: &Range<u32>, more: u32) -> Range<u32> {
    let kept = overlap(wanted, drawn);
    let above = (kept.start - wanted.start).min(more);
    kept.start - above..wanted.end.min(kept.end + (more - above))
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;
    use web_sys::WheelEventInit;

    use super::*;
    use crate::testing::Mounted;

    /// Far more than a browser could lay out: 200M pixels.
    const ROWS: u32 = 10_000_000;

    async fn mount() -> Mounted {
        let page = Mounted::new(|| {
            let row = Callback::new(|index: u32| view! { <p>{index}</p> }.into_any());
            view! {
                <style>".virtual-list { height: 100px; overflow: auto } .window { overflow: clip }"</style>
                <VirtualList label="Rows" rows=ROWS scroll=ScrollPosition::default() row />
            }
        });
        page.wait_for("p", &["0", "1", "2", "3", "4"]).await;
        page
    }

    #[wasm_bindgen_test]
    fn rows_are_added_a_few_at_a_time_next_to_those_that_stay() {
        assert_eq!(grown(&(10..50), &(30..70), 14), 30..64);
        assert_eq!(grown(&(30..70), &(10..50), 14), 16..50);
        assert_eq!(grown(&(30..40), &(26..70), 14), 26..50);
        assert_eq!(grown(&(10..50), &(900..940), 14), 900..914);
        assert_eq!(grown(&(10..50), &(12..52), 14), 12..52);
        assert_eq!(grown(&(10..50), &(70..70), 14), 70..70);
    }

    #[wasm_bindgen_test]
    async fn the_scroll_bar_reaches_the_last_row() {
        let page = mount().await;
        let list = page.one(".virtual-list");
        list.set_scroll_top(list.scroll_height());
        page.wait_for(
            "p",
            &["9999995", "9999996", "9999997", "9999998", "9999999"],
        )
        .await;
    }

    #[wasm_bindgen_test]
    async fn the_wheel_moves_by_rows_however_long_the_list_is() {
        let page = mount().await;
        let turn = WheelEventInit::new();
        turn.set_delta_y(3.0 * ROW_HEIGHT);
        let wheel = WheelEvent::new_with_event_init_dict("wheel", &turn).unwrap();
        page.one(".virtual-list").dispatch_event(&wheel).unwrap();
        page.wait_for("p", &["3", "4", "5", "6", "7"]).await;
    }
}
