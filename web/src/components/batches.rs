//! A list that is built over several tasks, so that none takes long.

use leptos::prelude::*;

use crate::time_slice::queue_task;

/// How many items are added in one task.
const BATCH: usize = 16;

/// The view of each item, a batch at a time, and none in the task that asks for them.
pub(crate) fn in_batches<T: Send + Sync + 'static>(
    items: Vec<T>,
    view: impl Fn(&T) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let length = items.len();
    render_in_batches(length, Callback::new(move |index| view(&items[index])))
}

/// Not generic, so that the page has its code once.
fn render_in_batches(length: usize, item: Callback<usize, AnyView>) -> AnyView {
    let shown = RwSignal::new(0);
    Effect::new(move || {
        if shown.get() < length {
            queue_task(move || _ = shown.try_update(|it| *it += BATCH));
        }
    });
    let each = move || 0..shown.get().min(length);
    view! { <For each key=|index| *index children=move |index| item.run(index) /> }.into_any()
}

/// The views of a list that changes. Each task draws a few of the items that differ, and the others stay as they are.
pub(crate) fn update_in_batches<T: Clone + PartialEq + Send + Sync + 'static>(
    items: Memo<Vec<T>>,
    view: impl Fn(&T) -> AnyView + Copy + Send + Sync + 'static,
) -> AnyView {
    let shown = RwSignal::new(Vec::<T>::new());
    let is_scheduled = StoredValue::new(false);
    let advance = move || {
        *is_scheduled.try_write_value()? = false;
        let (items, mut shown) = (items.try_read_untracked()?, shown.try_write()?);
        shown.truncate(items.len());
        let differing = (0..items.len()).filter(|&it| shown.get(it) != items.get(it));
        for index in Vec::from_iter(differing.take(BATCH / 2)) {
            match shown.get_mut(index) {
                Some(old) => old.clone_from(&items[index]),
                None => shown.push(items[index].clone()),
            }
        }
        Some(())
    };
    Effect::new(move || {
        let is_behind = *shown.read() != *items.read();
        if is_behind && !std::mem::replace(&mut *is_scheduled.write_value(), true) {
            queue_task(move || _ = advance());
        }
    });
    let item = move |index: usize| {
        let own = Memo::new(move |_| shown.read().get(index).cloned());
        move || own.read().as_ref().map(view)
    };
    view! { <For each=move || 0..shown.read().len() key=|index| *index children=item /> }.into_any()
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;
    use crate::testing::Mounted;

    #[wasm_bindgen_test]
    async fn every_item_comes_once_and_in_order() {
        let texts = Vec::from_iter((0..2 * BATCH + 3).map(|it| it.to_string()));
        let items = texts.clone();
        let page =
            Mounted::new(move || in_batches(items, |it| view! { <p>{it.clone()}</p> }.into_any()));
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        page.wait_for("p", &texts).await;
    }
}
