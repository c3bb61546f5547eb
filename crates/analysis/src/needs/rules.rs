//! Reads `rules.tsv`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use spvlens_grammar::{Entry, Kind, Version};

/// How firmly a use asks for something, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Doubt,
    Keep,
    Warning,
    Error,
}

#[derive(Debug)]
pub(super) struct Rule {
    /// Any one will do.
    pub(super) capabilities: Vec<Entry>,
    pub(super) version: Option<Version>,
    pub(super) level: Level,
    pub(super) vulkan: Option<String>,
    pub(super) reason: String,
    pub(super) source: String,
}

pub(super) static RULES: LazyLock<BTreeMap<String, Rule>> =
    LazyLock::new(|| rows().filter_map(|row| rule(&row)).collect());

pub(super) fn lines() -> impl Iterator<Item = &'static str> {
    include_str!("rules.tsv")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// A line with each of its lists in braces written out.
pub(super) fn rows_of(line: &str) -> Vec<String> {
    expand(line.to_owned(), 1)
}

fn rows() -> impl Iterator<Item = String> {
    lines().flat_map(rows_of)
}

fn expand(row: String, number: u8) -> Vec<String> {
    let Some((before, (list, after))) = row
        .split_once('{')
        .and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    else {
        return vec![row];
    };
    let with = |item: &str| format!("{before}{item}{after}").replace(&format!("${number}"), item);
    list.split(',')
        .flat_map(|item| expand(with(item), number + 1))
        .collect()
}

fn rule(row: &str) -> Option<(String, Rule)> {
    let [key, needs, level, vulkan, reason, source] =
        Vec::from_iter(row.split('\t')).try_into().ok()?;
    let version = needs
        .strip_prefix("1.")
        .and_then(|minor| Some(Version::new(1, minor.parse().ok()?)));
    let names = needs
        .split('|')
        .filter(|&name| name != "-" && version.is_none());
    let rule = Rule {
        capabilities: names
            .map(|name| Kind::Capability.by_name(name))
            .collect::<Option<_>>()?,
        version,
        level: match level {
            "doubt" => Level::Doubt,
            "keep" => Level::Keep,
            "warning" => Level::Warning,
            "error" => Level::Error,
            _ => return None,
        },
        vulkan: (vulkan != "-").then(|| vulkan.to_owned()),
        reason: reason.to_owned(),
        source: source.to_owned(),
    };
    Some((key.to_owned(), rule))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_row_is_read_and_has_its_own_key() {
        for row in super::rows() {
            let (_, rule) = super::rule(&row).expect(&row);
            assert!(
                rule.vulkan
                    .is_none_or(|name| spvlens_device::Demand::of_member(&name).is_some()),
                "{row}"
            );
        }
        assert_eq!(super::rows().count(), super::RULES.len());
    }
}
