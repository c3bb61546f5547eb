//! Where a name that is too long for its line may be broken.

use leptos::prelude::*;

/// A shorter name fits any line, and a longer text is no name.
const LENGTHS: std::ops::Range<usize> = 20..200;

/// More code than this is not worth an element for each word.
const MAX_DIVIDED_BYTES: usize = 1000;

/// `name` as text that moves to the next line whole, and breaks between its words if it does not fit there either.
pub(crate) fn long_name(name: &str) -> AnyView {
    if !LENGTHS.contains(&name.len()) || name.contains(char::is_whitespace) {
        return name.to_owned().into_any();
    }
    view! { <span class="long-name">{with_breaks(name)}</span> }.into_any()
}

/// Code that may wrap between the words of its names, and after its end.
pub(crate) fn with_breaks(code: &str) -> AnyView {
    if code.len() > MAX_DIVIDED_BYTES {
        return code.to_owned().into_any();
    }
    let words = words(code).map(|word| view! { {word.to_owned()} <wbr /> });
    words.collect_view().into_any()
}

fn words(mut name: &str) -> impl Iterator<Item = &str> {
    let is_boundary = |pair: &[u8]| {
        b"_./:-(<".contains(&pair[0]) && pair[1].is_ascii_alphanumeric()
            || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
    };
    std::iter::from_fn(move || {
        let boundary = name.as_bytes().windows(2).position(is_boundary);
        let word;
        (word, name) = name.split_at(boundary.map_or(name.len(), |it| it + 1));
        Some(word).filter(|it| !it.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    #[wasm_bindgen_test]
    fn a_name_is_divided_at_its_capitals_and_its_punctuation() {
        let words = Vec::from_iter(super::words("Vk12Features::shaderInt64KHR_é_x.spv"));
        assert_eq!(
            words,
            ["Vk12Features::", "shader", "Int64KHR_é_", "x.", "spv"]
        );
    }
}
