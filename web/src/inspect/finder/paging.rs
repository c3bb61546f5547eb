//! The place in the results of a search, which come a page at a time.

use leptos::prelude::*;

use crate::components::pager;

/// `Start` is where the engine starts to search: a row, or a place in the code.
#[derive(Clone, Copy)]
pub(in crate::inspect) struct Paging<Start: 'static> {
    /// Where each page so far starts, after the first.
    pages: RwSignal<Vec<Start>>,
    /// Where the search of the current page goes on, if it has had no result so far.
    resume_from: RwSignal<Option<Start>>,
    /// By how many results Enter has asked to move. Steps that come before the answer wait for it.
    steps: RwSignal<isize>,
    /// The result of the page that Enter last went to.
    position: StoredValue<Option<usize>>,
    has_moved: StoredValue<bool>,
}

/// The result that Enter leads to.
pub(in crate::inspect) struct Target {
    pub(in crate::inspect) index: usize,
    /// One search is one step in the history, however many results are looked at.
    pub(in crate::inspect) is_first: bool,
}

impl<Start: Copy + Default + Send + Sync> Paging<Start> {
    /// It starts over whenever a signal changes that `track` reads.
    pub(in crate::inspect) fn new(steps: RwSignal<isize>, track: impl Fn() + 'static) -> Self {
        let paging = Self {
            pages: RwSignal::default(),
            resume_from: RwSignal::default(),
            steps,
            position: StoredValue::default(),
            has_moved: StoredValue::default(),
        };
        let start_over = move |_: &_, _: Option<&_>, _: Option<()>| {
            paging.turn(&Vec::clear);
            paging.has_moved.set_value(false);
        };
        Effect::watch(track, start_over, false);
        // Steps that were never taken must not move the selection when the search is shown again.
        on_cleanup(move || _ = steps.try_update_untracked(|it| *it = 0));
        paging
    }

    /// Where the next request starts.
    pub(in crate::inspect) fn start(self) -> Start {
        let page = self.pages.read().last().copied();
        self.resume_from.get().or(page).unwrap_or_default()
    }

    pub(in crate::inspect) fn is_first_page(self) -> bool {
        self.pages.read_untracked().is_empty()
    }

    /// Goes on with the current page, which has no result before `start`.
    pub(in crate::inspect) fn resume_at(self, start: Start) {
        self.resume_from.set(Some(start));
    }

    /// Takes the waiting steps on a page of `count` results, after which the page at `next` follows.
    /// Steps that lead beyond it turn the page, and wait for that one.
    pub(in crate::inspect) fn step(self, count: usize, next: Option<Start>) -> Option<Target> {
        let (by, count) = (self.steps.get_untracked(), count.cast_signed());
        if by == 0 {
            return None;
        }
        let outside = if by > 0 { -1 } else { count };
        let from = self
            .position
            .get_value()
            .map_or(outside, usize::cast_signed);
        let (to, is_first_page) = (from + by, self.is_first_page());
        let left_over = if to < 0 && !is_first_page {
            self.turn(&|pages| _ = pages.pop());
            to
        } else if to >= count && (next.is_some() || !is_first_page) {
            self.turn(&|pages| match next {
                Some(next) => pages.push(next),
                None => pages.clear(),
            });
            to - count + 1
        } else {
            self.steps.set(0);
            // Before the first result comes the last one, but only if it is on this page.
            let to = if next.is_some() { to.max(0) } else { to };
            let index = to.checked_rem_euclid(count)?.cast_unsigned();
            self.position.set_value(Some(index));
            let is_first = !std::mem::replace(&mut *self.has_moved.write_value(), true);
            return Some(Target { index, is_first });
        };
        self.steps.update_untracked(|it| *it = left_over);
        None
    }

    /// The buttons for the page before and the one at `next`.
    pub(in crate::inspect) fn buttons(
        self,
        labels: [&'static str; 2],
        next: Option<Start>,
    ) -> AnyView {
        // The buttons stay until the next page is there, and a second click must not turn another.
        let shown = self.pages.read_untracked().len();
        let turn = Callback::new(move |is_later: bool| {
            self.turn(&|pages| {
                pages.truncate(shown.saturating_sub(usize::from(!is_later)));
                pages.extend(next.filter(|_| is_later));
            });
        });
        pager(labels, !self.is_first_page(), next.is_some(), turn)
    }

    fn turn(self, change: &dyn Fn(&mut Vec<Start>)) {
        self.position.set_value(None);
        self.resume_from.set(None);
        self.pages.update(change);
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;
    use crate::testing::Mounted;

    /// The results that each run of presses leads to, among seven that come in pages of three.
    fn visited(presses: &'static [isize]) -> Vec<usize> {
        let visited = StoredValue::new(Vec::new());
        let _page = Mounted::new(move || {
            let steps = RwSignal::new(0);
            let paging = Paging::<usize>::new(steps, || ());
            for &by in presses {
                steps.set(by);
                while steps.get_untracked() != 0 {
                    let start = untrack(|| paging.start());
                    let target =
                        paging.step(3.min(7 - start), Some(start + 3).filter(|&it| it < 7));
                    visited
                        .write_value()
                        .extend(target.map(|it| start + it.index));
                }
            }
        });
        visited.get_value()
    }

    #[wasm_bindgen_test]
    fn single_steps_cross_pages_and_start_over_at_the_end() {
        assert_eq!(visited(&[1; 8]), [0, 1, 2, 3, 4, 5, 6, 0]);
        assert_eq!(visited(&[4, -1, -1, -1, -1]), [3, 2, 1, 0, 0]);
    }

    #[wasm_bindgen_test]
    fn steps_that_waited_for_an_answer_all_count() {
        assert_eq!(visited(&[2]), [1]);
        assert_eq!(visited(&[7, -5]), [6, 1]);
        assert_eq!(visited(&[9]), [1]);
    }
}
