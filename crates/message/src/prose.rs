//! Telling a message that quotes code from the code itself.

/// A text is a message if it has at most this many other lines for each line of prose.
const QUOTED_LINES: usize = 8;

/// Words that stand in most English sentences, and that neither GLSL nor assembly has.
const COMMON_WORDS: &str = "are be been but cannot could declared does expected failed found has have \
    invalid is may must not of only requires required should that the to was were when which with";

/// What a compiler, a driver or a validation layer writes before a colon.
const SEVERITIES: [&str; 4] = ["error", "warning", "failed", "fatal"];

/// Whether `text` is mainly prose, leaving its comments and strings aside.
pub fn is_message(text: &str) -> bool {
    let code = without_comments_and_strings(text);
    let lines = code.lines().map(str::trim).filter(|it| !it.is_empty());
    let (prose, other): (Vec<_>, Vec<_>) = lines.partition(|line| is_prose(line));
    !prose.is_empty() && other.len() <= QUOTED_LINES * prose.len()
}

fn is_prose(line: &str) -> bool {
    if line.starts_with("#error") || line.starts_with("#pragma") {
        return false;
    }
    let lower = line.to_ascii_lowercase();
    let has_severity = lower.split_whitespace().any(|word| {
        word.strip_suffix(':')
            .is_some_and(|word| SEVERITIES.contains(&word))
    });
    let words = lower
        .split_whitespace()
        .map(|word| word.trim_end_matches(['.', ':']));
    let common = words.filter(|word| COMMON_WORDS.split(' ').any(|it| it == *word));
    has_severity || line.contains("VUID-") || common.count() >= 2
}

/// Drops the comments of C and of assembly, and what stands between double quotes.
fn without_comments_and_strings(mut rest: &str) -> String {
    let (mut kept, mut is_after_space) = (String::new(), true);
    while let Some(next) = rest.chars().next() {
        let skipped = match rest.as_bytes() {
            [b'/', b'*', ..] => rest.find("*/").map_or(rest.len(), |at| at + 2),
            // Within a sentence or an address, neither follows a space.
            [b'/', b'/', ..] | [b';', ..] if is_after_space => {
                rest.find('\n').unwrap_or(rest.len())
            }
            [b'"', ..] => rest[1..].find('"').map_or(0, |at| at + 2),
            _ => 0,
        };
        if skipped == 0 {
            kept.push(next);
            is_after_space = next.is_whitespace() || ";,{})".contains(next);
        }
        rest = &rest[skipped.max(next.len_utf8())..];
    }
    kept
}
