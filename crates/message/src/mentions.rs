//! What a validation layer's message points at: rules, bindings, locations, variables and versions.

use spvlens_grammar::Version;

/// What the layer puts before the text of a rule, which ends with its line.
const QUOTATION: &str = "The Vulkan spec states:";

/// Something that a message points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mention<'t> {
    /// A valid-usage rule.
    Rule(Vuid<'t>),
    /// A set, and a binding in it.
    Binding(u32, u32),
    /// A location of inputs or outputs.
    Location(u32),
    /// A variable's name.
    Variable(&'t str),
    /// The push constants.
    PushConstants,
    /// A version of SPIR-V that is refused.
    Version(Version),
}

/// The id of a valid-usage rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vuid<'t> {
    /// The five digits at its end.
    pub number: &'t str,
    /// All of it, if the text has more than the number.
    pub whole: Option<&'t str>,
}

/// The first `limit` different ones, with the rules first.
pub fn mentions(text: &str, limit: usize) -> Vec<Mention<'_>> {
    let own_words = text
        .lines()
        .map(|it| it.split(QUOTATION).next().unwrap_or(it));
    let mut found = Vec::new();
    for it in vuids(text)
        .map(Mention::Rule)
        .chain(own_words.flat_map(in_line))
    {
        if found.len() < limit && !found.contains(&it) {
            found.push(it);
        }
    }
    found
}

/// Those of `VUID-RuntimeSpirv-x-06432`, or of `VUID 06432`.
pub fn vuids(text: &str) -> impl Iterator<Item = Vuid<'_>> {
    let is_part = |it: char| it.is_ascii_alphanumeric() || "-_:".contains(it);
    let starts = text.match_indices("VUID").chain(text.match_indices("vuid"));
    // No id is as long as this, and a text of nothing but `VUID` must not be read again for each.
    let rests = starts.map(|(at, _)| &text[at..text.floor_char_boundary(at + 200)]);
    rests.filter_map(move |rest| {
        let first = |text| {
            str::split(text, |it| !is_part(it))
                .next()
                .map(|it| it.trim_end_matches([':', '-']))
        };
        let (whole, after) = (
            first(rest)?,
            first(rest[4..].trim_start_matches([' ', '-', ':']))?,
        );
        let number = after
            .rsplit('-')
            .next()
            .filter(|it| it.len() == 5 && it.bytes().all(|it| it.is_ascii_digit()))?;
        Some(Vuid {
            number,
            whole: Some(whole).filter(|it| it.matches('-').count() > 2),
        })
    })
}

/// `text` without the rules that it quotes, whose words are about no module in particular.
pub fn without_quotations(text: &str) -> String {
    let lines = text
        .lines()
        .map(|it| it.split(QUOTATION).next().unwrap_or(it));
    Vec::from_iter(lines).join("\n")
}

fn in_line(line: &str) -> Vec<Mention<'_>> {
    let words = line.split(|it: char| !it.is_alphanumeric() && !"_.\"'".contains(it));
    let words = Vec::from_iter(
        words
            .map(|it| it.trim_end_matches('.'))
            .filter(|it| !it.is_empty()),
    );
    let (mut found, mut set) = (Vec::new(), None);
    for pair in words.windows(2) {
        let (key, value) = (pair[0].to_ascii_lowercase(), pair[1]);
        found.extend(match (&*key, value.parse().ok()) {
            ("set" | "descriptorset", Some(number)) => {
                set = Some(number);
                None
            }
            ("binding", Some(binding)) => set.map(|set| Mention::Binding(set, binding)),
            // An older layer's `descriptor slot 0.3`.
            ("slot", _) => dotted(value).map(|(set, binding)| Mention::Binding(set, binding)),
            // It wrote a component after the dot.
            ("location", number) => number
                .or(dotted(value).map(|it| it.0))
                .map(Mention::Location),
            ("variable", _) => unquoted(value).map(Mention::Variable),
            ("push", _) if value.to_ascii_lowercase().starts_with("constant") => {
                Some(Mention::PushConstants)
            }
            ("version", _) if line.contains("SPIR-V") => {
                let mut known = Version::all();
                known
                    .find(|it| it.to_string() == value)
                    .map(Mention::Version)
            }
            _ => None,
        });
    }
    found
}

fn dotted(word: &str) -> Option<(u32, u32)> {
    let (first, second) = word.split_once('.')?;
    first.parse().ok().zip(second.parse().ok())
}

fn unquoted(word: &str) -> Option<&str> {
    word.strip_prefix(['"', '\''])?
        .strip_suffix(['"', '\''])
        .filter(|it| !it.is_empty())
}
