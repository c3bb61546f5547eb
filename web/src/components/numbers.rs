//! Counts as people read them.

/// A count with its thousands apart: `1,234,567`.
pub(crate) fn grouped(count: u32) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

/// A count and its noun: `1 overload`, `2,000 overloads`.
pub(crate) fn counted(count: u32, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(count))
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::grouped;

    #[wasm_bindgen_test]
    fn thousands_are_set_apart() {
        assert_eq!(
            [0, 999, 1000, 12_003_040].map(grouped),
            ["0", "999", "1,000", "12,003,040"]
        );
    }
}
