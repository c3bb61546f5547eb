//! Pairs of modules for the tests, from assembly with one instruction on each line.

use spvlens_diff::{Comparison, Likeness, Options, Row};
use spvlens_model::Model;

/// A fragment shader with a helper, a branch, two variables of one type and two textures.
pub(crate) const SHADER: &str = include_str!("shader.spvasm");

/// The assembler numbers ids as they first come, so most edits renumber the module.
pub(crate) fn model(text: &str) -> Model {
    let loaded = spvlens_container::load(text.as_bytes());
    let module = loaded.module.unwrap();
    assert_eq!(module.form_error(), None);
    assert_eq!(module.instructions().len(), lines(text).len());
    Model::new(module)
}

pub(crate) fn lines(text: &str) -> Vec<&str> {
    text.lines()
        .map(str::trim)
        .filter(|it| !it.is_empty() && !it.starts_with(';'))
        .collect()
}

/// Each of `edits` replaces a text that comes once.
pub(crate) fn edited(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (before, after)| {
        assert_eq!(text.matches(before).count(), 1, "{before}");
        text.replace(before, after)
    })
}

pub(crate) fn stripped(text: &str) -> String {
    let is_debug = |line: &&str| {
        ["OpName", "OpMemberName", "OpSource", "OpLine", "%file ="]
            .iter()
            .any(|it| line.starts_with(it))
    };
    Vec::from_iter(lines(text).into_iter().filter(|it| !is_debug(it))).join("\n")
}

/// The likeness, and the marked lines as a unified diff has them.
pub(crate) fn compare_with(old: &str, new: &str, options: Options) -> (Likeness, Vec<String>) {
    let comparison = Comparison::new([&model(old), &model(new)], options);
    let texts = [lines(old), lines(new)];
    let mut marked = Vec::new();
    for row in comparison
        .rows()
        .iter()
        .filter(|it| !matches!(it, Row::Same(..)))
    {
        for ((index, text), sign) in row.instructions().into_iter().zip(&texts).zip(['-', '+']) {
            marked.extend(index.map(|it| format!("{sign} {}", text[usize::from(it)])));
        }
    }
    assert_eq!(comparison.removed() + comparison.added(), marked.len());
    (comparison.likeness(), marked)
}

pub(crate) fn compare(old: &str, new: &str) -> (Likeness, Vec<String>) {
    compare_with(old, new, Options::default())
}
