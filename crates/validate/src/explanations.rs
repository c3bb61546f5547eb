//! What a VUID that validation checks asks for, without a module.

const TABLE: &str = include_str!("explanations.tsv");

/// The whole VUID that ends in the five digits of `number`, and what it asks for, with names in backticks.
pub fn explain_rule(number: &str) -> Option<(String, String)> {
    let mut rows = TABLE
        .lines()
        .filter(|it| !it.starts_with('#'))
        .filter_map(|it| it.split_once('\t'));
    let listed = rows.find_map(|(ids, text)| {
        let id = ids
            .split(' ')
            .find(|it| it.rsplit('-').next() == Some(number))?;
        Some((whole_vuid(id), text.to_owned()))
    });
    listed.or_else(|| crate::built_ins::explain(number.parse().ok()?))
}

/// An id with one dash is a rule for a module alone.
pub(crate) fn whole_vuid(id: &str) -> String {
    match id.matches('-').count() {
        1 => format!("VUID-StandaloneSpirv-{id}"),
        _ => format!("VUID-{id}"),
    }
}
