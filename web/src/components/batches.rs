//! A list that is built over several frames, so that no frame takes long.

use leptos::prelude::*;

/// How many items are added in one frame.
const BATCH: usize = 16;

/// The view of each item, a batch in each frame, and none in the task that asks for them.
pub(crate) fn in_batches<T: Send + Sync + 'static>(
    items: Vec<T>,
    view: impl Fn(&T) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let length = items.len();
    gradually(length, Callback::new(move |index| view(&items[index])))
}

/// Not generic, so that the page has its code once.
fn gradually(length: usize, item: Callback<usize, AnyView>) -> AnyView {
    let shown = RwSignal::new(0);
    Effect::new(move || {
        if shown.get() < length {
            request_animation_frame(move || _ = shown.try_update(|it| *it += BATCH));
        }
    });
    let each = move || 0..shown.get().min(length);
    view! { <For each key=|index| *index children=move |index| item.run(index) /> }.into_any()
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
