//! The files in `descriptions/`, which say what entries do.
//!
//! Only `explained.rs` may reach this code, or the texts would be in the page's earlier downloads.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use spvlens_grammar::{Entry, Kind};

/// Each table's name and its file.
const FILES: [(&str, &str); 7] = [
    ("Op", include_str!("../../descriptions/instructions.tsv")),
    (
        "GLSL.std.450",
        include_str!("../../descriptions/glsl-std-450.tsv"),
    ),
    ("BuiltIn", include_str!("../../descriptions/built-ins.tsv")),
    (
        "Decoration",
        include_str!("../../descriptions/decorations.tsv"),
    ),
    (
        "StorageClass",
        include_str!("../../descriptions/storage-classes.tsv"),
    ),
    (
        "ExecutionMode",
        include_str!("../../descriptions/execution-modes.tsv"),
    ),
    (
        "Capability",
        include_str!("../../descriptions/capabilities.tsv"),
    ),
];

/// By the names of the table and of the entry.
static DESCRIPTIONS: LazyLock<BTreeMap<(&str, &str), Description>> = LazyLock::new(|| {
    let keyed = lines().map(|(table, name, description)| ((table, name), description));
    keyed.collect()
});

/// The entries whose spellings in GLSL have each keyword, in the order of the files.
static BY_KEYWORD: LazyLock<BTreeMap<&str, Vec<(&str, &str)>>> = LazyLock::new(|| {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for (table, name, description) in lines() {
        for keyword in description.spellings().flat_map(keywords) {
            all.entry(keyword).or_default().push((table, name));
        }
    }
    all.values_mut().for_each(Vec::dedup);
    all
});

/// One line of a file.
#[derive(Clone, Copy, Default)]
pub(super) struct Description {
    /// With code and SPIR-V names in backticks.
    pub(super) sentences: &'static str,
    glsl: &'static str,
    /// An expression for Fold.
    pub(super) example: Option<&'static str>,
}

fn lines() -> impl Iterator<Item = (&'static str, &'static str, Description)> {
    FILES.into_iter().flat_map(|(table, text)| {
        text.lines().map(move |line| {
            let mut columns = line.split('\t');
            let [name, sentences, glsl, example] =
                [(); 4].map(|()| columns.next().unwrap_or_default());
            let example = Some(example).filter(|it| !it.is_empty());
            (
                table,
                name,
                Description {
                    sentences,
                    glsl,
                    example,
                },
            )
        })
    })
}

impl Description {
    pub(super) fn of(entry: Entry) -> Option<Self> {
        DESCRIPTIONS
            .get(&(entry.kind().name(), entry.name()))
            .copied()
    }

    /// The ways to write the entry in GLSL.
    pub(super) fn spellings(self) -> impl Iterator<Item = &'static str> {
        self.glsl.split(" | ").filter(|it| !it.is_empty())
    }

    /// The first spelling that `word` stands for.
    pub(super) fn spelling_with(self, word: &str) -> Option<&'static str> {
        self.spellings()
            .find(|spelling| keywords(spelling).any(|it| it == word))
    }
}

/// The entries that GLSL spells with `word`, best first.
pub(super) fn spelt_with(word: &str) -> Vec<Entry> {
    let names = BY_KEYWORD.get(word).into_iter().flatten();
    let found = names.filter_map(|&(table, name)| {
        let description = DESCRIPTIONS.get(&(table, name))?;
        let spelling = description.spelling_with(word)?;
        let entry = Kind::all()
            .find(|kind| kind.name() == table)?
            .by_name(name)?;
        let rest = spelling.strip_prefix(word);
        let is_whole = rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('('));
        // `OpDecorate` has `layout(location = 0)` only as an example, and `Location` is what is meant.
        let is_example = !is_whole && entry.kind() == Kind::Op;
        let is_later = description.spellings().next() != Some(spelling);
        Some((
            (
                is_example,
                entry.kind() == Kind::Capability,
                !is_whole,
                is_later,
            ),
            entry,
        ))
    });
    let mut found = Vec::from_iter(found);
    found.sort_by_key(|&(rank, _)| rank);
    let has_only_examples = found.iter().all(|&((is_example, ..), _)| is_example);
    found.retain(|&((is_example, ..), _)| has_only_examples || !is_example);
    found.into_iter().map(|(_, entry)| entry).collect()
}

/// The words that a spelling is known by, and not the made-up names of its operands: the function
/// that it calls, a `gl_` variable, a layout qualifier, or the word that it starts with.
fn keywords(spelling: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let layout = spelling
        .strip_prefix("layout(")
        .and_then(|it| it.split(')').next());
    let qualifiers = layout.into_iter().flat_map(|it| it.split(", "));
    let first_words = layout
        .is_none()
        .then_some(spelling)
        .into_iter()
        .chain(qualifiers);
    let first_words =
        first_words.filter_map(move |it| it.split(|c| !is_in_word(c)).find(|it| !it.is_empty()));
    let predefined = spelling.split(move |c| !is_in_word(c));
    let predefined = predefined.filter(|it| it.starts_with("gl_") || it.starts_with("GL_"));
    first_words.filter(|it| it.len() > 1).chain(predefined)
}
