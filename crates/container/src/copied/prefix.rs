//! What a log, a quotation or a numbered listing puts before each line.
//!
//! No list of logs' formats is kept. The prefix is what stands before a module's start and also
//! begins the lines after it, where any number matches any other.

use spvlens_diagnostic::Span;
use spvlens_module::{quoted, starts_with_instruction};

use super::rewrite::Rewrite;
use super::{Step, module_starts};
use crate::text::{line_start, lines};

const MAX_PREFIX_BYTES: usize = 240;

/// The lines after a module's first that are asked whether they have its prefix.
const SAMPLE_LINES: usize = 16;

/// So many starts of modules that turn out to have no new prefix end the search for more.
const MAX_FALSE_STARTS: usize = 64;

/// Modules may come from so many sources in one log, each with a prefix of its own.
const MAX_PREFIXES: usize = 32;

/// A line that shares so many numbers with a log's prefix, as a time has, is from the same log.
const NUMBERS_OF_A_TIME: usize = 3;

/// A prefix may end with one of these and no space.
const FIELD_ENDS: &str = ">:|]+";

/// A module behind one of these is commented out.
const COMMENTS: [&[u8]; 5] = [b"//", b"/*", b"*", b";", b"# "];

pub(super) fn strip(text: &[u8]) -> Option<Step> {
    if starts_with_instruction(text) {
        return None;
    }
    let (mut prefixes, mut false_starts) = (Vec::<Prefix<'_>>::new(), 0);
    for start in module_starts(text) {
        let line = line_start(text, start, MAX_PREFIX_BYTES).unwrap_or(start);
        let before = &text[line..start];
        let is_known = |prefix: &[u8]| {
            prefixes
                .iter()
                .any(|it| matched(it.example, prefix) == Ok(prefix.trim_ascii_end().len()))
        };
        if before.trim_ascii().is_empty() || is_known(before) {
            continue;
        }
        let following = lines(&text[start..]).skip(1).map(|it| it.1);
        let length = shared_length(
            before,
            text[start],
            &Vec::from_iter(following.take(SAMPLE_LINES)),
        );
        match length.filter(|&it| !is_known(&before[..it])) {
            Some(length) => prefixes.push(Prefix::new(text, line, length)),
            None => false_starts += 1,
        }
        if prefixes.len() == MAX_PREFIXES || false_starts == MAX_FALSE_STARTS {
            break;
        }
    }
    let first = prefixes.first()?;
    let (mut rewrite, mut kept, mut foreign_lines) = (Rewrite::default(), 0, 0);
    for (start, line) in lines(text) {
        let stripped = match prefixes
            .iter()
            .map(|it| it.length_in(line))
            .max_by_key(|it| (it.ok(), it.err()))?
        {
            Ok(length) => length,
            Err(numbers) if numbers >= NUMBERS_OF_A_TIME && !may_be_of_a_module(line) => {
                foreign_lines += 1;
                line.len()
            }
            Err(_) => continue,
        };
        rewrite.put(&text[kept..start], kept);
        kept = start + stripped;
    }
    rewrite.put(&text[kept..], kept);
    Some(Step {
        rewrite,
        message: first.message(foreign_lines),
        first: first.place,
    })
}

/// How much of `before`, which precedes a module on its first line, most `following` lines have too.
/// The module starts with the byte `first`.
fn shared_length(before: &[u8], first: u8, following: &[&[u8]]) -> Option<usize> {
    let code = before.trim_ascii_start();
    // LLVM's test runner quotes what a program prints with `# |`.
    if COMMENTS.iter().any(|it| code.starts_with(it)) && !code.starts_with(b"# |") {
        return None;
    }
    let is_boundary = |&end: &usize| {
        let (last, next) = (before[end - 1], before.get(end).unwrap_or(&b' '));
        !last.is_ascii_whitespace()
            && (next.is_ascii_whitespace() || FIELD_ENDS.as_bytes().contains(&last))
    };
    (1..=before.len()).rev().filter(is_boundary).find(|&end| {
        let prefix = &before[..end];
        let split = following
            .iter()
            .filter_map(|line| Some(line.split_at(matched(prefix, line).ok()?)));
        let (same, rests): (Vec<_>, Vec<_>) = split.unzip();
        same.len() * 2 > following.len()
            && !ends_with_data(prefix, &same)
            && rests
                .iter()
                .take(3)
                .any(|rest| goes_on(first, rest.trim_ascii()))
    })
}

/// Whether `line` may go on with a module that starts with the byte `first`. Declarations of one line
/// each start alike too, and that is no prefix.
fn goes_on(first: u8, line: &[u8]) -> bool {
    let mut words = line.split(u8::is_ascii_whitespace);
    let word = words.next().unwrap_or_default();
    let is_time = word.contains(&b'.')
        || word.strip_suffix(b":").unwrap_or(word).contains(&b':') && word[0] != b's';
    let is_hex = word.len() > 1 && word.iter().all(|it| it.is_ascii_hexdigit() || *it == b':');
    match first {
        b';' | b'O' => true,
        _ if module_starts(line).next().is_some() => false,
        b'0'..=b'9' if is_time => false,
        b'"' | b'\'' => word.contains(&first),
        b'0'..=b'9' => {
            is_hex
                || matches!(
                    word,
                    [b'0'..=b'9' | b'-' | b'(', ..] | [b's', b't', b'd', b':', ..]
                )
        }
        _ => words.next().is_none(),
    }
}

/// The length of `prefix` at the start of `line`. If it is not there, how many of its numbers were.
fn matched(prefix: &[u8], line: &[u8]) -> Result<usize, usize> {
    let run = |text: &[u8], is_in: fn(&u8) -> bool| text.iter().take_while(|it| is_in(it)).count();
    let (mut prefix, mut at, mut numbers) = (prefix, 0, 0);
    loop {
        // Columns are padded, so spaces come and go.
        prefix = prefix.trim_ascii_start();
        let Some(&expected) = prefix.first() else {
            return Ok(at);
        };
        at += run(&line[at..], u8::is_ascii_whitespace);
        let lengths = match expected.is_ascii_digit() {
            true => [prefix, &line[at..]].map(|it| run(it, u8::is_ascii_digit)),
            false => [1, usize::from(line.get(at) == Some(&expected))],
        };
        if lengths[1] == 0 {
            return Err(numbers);
        }
        numbers += usize::from(expected.is_ascii_digit());
        (prefix, at) = (&prefix[lengths[0]..], at + lengths[1]);
    }
}

/// Whether the last field of `prefix` is a dump's offset or a list's item. A number that belongs to
/// a prefix stays as it is in the `same` prefixes of the next lines, or counts them.
fn ends_with_data(prefix: &[u8], same: &[&[u8]]) -> bool {
    let field = last_field(prefix);
    if field.ends_with(',') {
        return true;
    }
    let digits = field.trim_start_matches("0x");
    if digits.is_empty() || !digits.bytes().all(|it| it.is_ascii_hexdigit()) {
        return false;
    }
    let fields = Vec::from_iter([prefix].iter().chain(same).map(|it| last_field(it)));
    let value = |field: &str| field.parse::<u64>().ok();
    let is_next = |pair: &&[String]| {
        let step = value(&pair[1]).zip(value(&pair[0]));
        pair[0] == pair[1] || step.is_some_and(|(next, last)| next.wrapping_sub(last) == 1)
    };
    fields.windows(2).filter(is_next).count() * 2 <= same.len()
}

fn last_field(prefix: &[u8]) -> String {
    let prefix = String::from_utf8_lossy(prefix);
    // gdb puts `<symbol+8>:` after an address.
    let address = prefix
        .rsplit_once(" <")
        .map(|it| it.0)
        .filter(|it| it.contains("0x"));
    let fields = address.unwrap_or(&prefix).trim_end_matches(':');
    let last = fields
        .rsplit(|it: char| it.is_whitespace() || FIELD_ENDS.contains(it))
        .next();
    last.unwrap_or_default().to_owned()
}

struct Prefix<'t> {
    /// As the module's first line has it.
    example: &'t [u8],
    place: Span,
    /// The spaces between it and the line's own text, which are the fewest that any line has.
    gap: usize,
}

impl<'t> Prefix<'t> {
    fn new(text: &'t [u8], start: usize, length: usize) -> Self {
        let example = &text[start..start + length];
        let gaps = lines(&text[start..]).filter_map(|(_, line)| {
            let rest = &line[matched(example, line).ok()?..];
            rest.iter().position(|it| !it.is_ascii_whitespace())
        });
        Self {
            example,
            place: Span::new(start, start + length),
            gap: gaps.min().unwrap_or(0),
        }
    }

    /// As [`matched`], with the gap.
    fn length_in(&self, line: &[u8]) -> Result<usize, usize> {
        let length = matched(self.example, line)?;
        let gap = line[length..].iter().take(self.gap);
        Ok(length + gap.take_while(|it| it.is_ascii_whitespace()).count())
    }

    fn message(&self, foreign_lines: usize) -> String {
        let example = self.example.trim_ascii();
        let is_of = |bytes: &[u8]| example.iter().all(|it| bytes.contains(it));
        let stripped = if is_of(b"> ") {
            "`>` quoting was stripped".to_owned()
        } else if is_of(b"0123456789 :|") && !example.ends_with(b":") {
            "line numbers were stripped".to_owned()
        } else {
            let example = quoted(example);
            format!("a prefix such as {example} was stripped from each line")
        };
        match foreign_lines {
            0 => stripped,
            1 => format!("{stripped}, and 1 line of the log with another prefix was left out"),
            count => {
                format!(
                    "{stripped}, and {count} lines of the log with another prefix were left out"
                )
            }
        }
    }
}

/// Such a line stays, so that it is reported rather than lost.
fn may_be_of_a_module(line: &[u8]) -> bool {
    module_starts(line).next().is_some() || line.windows(4).any(|it| {
        matches!(
            it,
            [b' ', b'O', b'p', b'A'..=b'Z'] | [b'0'..=b'9' | b'a'..=b'f', b',', b' ' | b'0', b'0' | b'x']
        )
    })
}
