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

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::explain_rule;

    /// The five digits at the end of each string in the folder's files that looks like a VUID.
    fn cited(folder: &Path) -> Vec<String> {
        let of_file = |path: &Path| {
            let text = fs::read_to_string(path).unwrap();
            let ends = text
                .split('"')
                .filter_map(|it| Some(it.rsplit_once('-')?.1));
            Vec::from_iter(
                ends.filter(|it| it.len() == 5 && it.parse::<u32>().is_ok())
                    .map(str::to_owned),
            )
        };
        let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
        paths
            .flat_map(|it| {
                if it.is_dir() {
                    cited(&it)
                } else {
                    of_file(&it)
                }
            })
            .collect()
    }

    #[test]
    fn each_rule_that_is_cited_is_explained() {
        let mut numbers = cited(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        assert!(numbers.len() > 150);
        numbers
            .retain(|it| explain_rule(it).is_none() && spvlens_device::explain_rule(it).is_none());
        assert_eq!(numbers, [""; 0]);
    }

    #[test]
    fn that_of_a_built_in_follows_from_its_table() {
        let (vuid, text) = explain_rule("04212").unwrap();
        assert!(
            vuid.starts_with("VUID-FragCoord-FragCoord-")
                && text.contains("an input of `Fragment`"),
            "{vuid}: {text}"
        );
    }
}
