//! Suggestions for misspelt names.

/// A comparison costs the square of the length, and no real name is longer.
const MAX_WORD_BYTES: usize = 128;

/// The candidate that `word` is most likely a misspelling of, if any is close.
///
/// Letter case is ignored, and one edit (a swap of neighbours counts as one) is allowed for every
/// three characters, up to three. The first of equally close candidates wins.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > MAX_WORD_BYTES {
        return None;
    }
    let allowed = (word.len() / 3).min(3);
    let mut lower = None;
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| {
            let word = lower.get_or_insert_with(|| word.to_ascii_lowercase());
            (
                strsim::osa_distance(word, &candidate.to_ascii_lowercase()),
                candidate,
            )
        })
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn prefers_the_nearest_candidate() {
        assert_eq!(closest("flaot4", ["float", "float4"]), Some("float4"));
        assert_eq!(closest("VEC3", ["vec2", "vec3"]), Some("vec3"));
    }

    #[test]
    fn offers_nothing_for_a_very_long_word() {
        let long = "a".repeat(1 << 20);
        assert_eq!(closest(&long, [&long[1..]]), None);
    }

    #[test]
    fn offers_nothing_for_an_unrelated_or_very_short_word() {
        assert_eq!(closest("particle", ["float", "sampler_t"]), None);
        assert_eq!(closest("x", ["y"]), None);
    }
}
