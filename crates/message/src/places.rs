//! The places in a module that a text names, as logs, spvlens's messages and the page write them.

/// A place in a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place<'t> {
    /// The definition of the id with this number.
    Id(u32),
    /// The definition of the id with this name, which starts with `%`.
    Name(&'t str),
    /// A byte offset.
    Byte(usize),
    /// A word offset.
    Word(usize),
    /// An instruction, counted from 1 as spirv-val counts its "lines".
    Instruction(usize),
    /// A text that ends with the name of a source file, and a line of that file.
    SourceLine(&'t str, u32),
}

/// The places that `text` names, in its order. A number alone may be several kinds of place.
pub fn places(text: &str) -> Vec<Place<'_>> {
    let (words, mut places) = (words(text), Vec::new());
    // The offsets that a validation layer speaks of are in blocks or in images.
    let is_of_layer = text.contains("VUID-");
    for (index, &(start, word)) in words.iter().enumerate() {
        let beside = |distance: isize| {
            let word = index
                .checked_add_signed(distance)
                .and_then(|at| words.get(at));
            word.map(|it| it.1.to_ascii_lowercase()).unwrap_or_default()
        };
        let Some(number) = number(word) else {
            places.extend(word.starts_with('%').then_some(Place::Name(word)));
            continue;
        };
        let (place, before) = (number as usize, &text[..start]);
        // A hex number may as well be a mask, a handle or a word of a dump.
        let is_offset = is_hex(word)
            && (matches!(&*beside(-1), "at" | "error" | "warning" | "note")
                || before.ends_with(':')
                || before.ends_with("; ")
                || (index == 0 && !is_hex(&beside(1))));
        // A count of bytes may as well be a size.
        let is_distance = beside(1) == "bytes"
            && (words.len() == 2
                || matches!(&*beside(-1), "at" | "after")
                || (beside(2) == "into" && !matches!(&*beside(3), "it" | "an")));
        places.extend(match (word.as_bytes()[0], &*beside(-2), &*beside(-1)) {
            (b'%', ..) | (_, _, "id") => vec![Place::Id(number)],
            // That is the number of an extended instruction.
            (_, "selects", "instruction") => Vec::new(),
            (b'#', ..) | (_, _, "instruction" | "line") => vec![Place::Instruction(place)],
            // The JSON counts rows from 0.
            (_, _, "row") => vec![Place::Instruction(place.saturating_add(1))],
            (_, "word", "offset") | (_, _, "word") => vec![Place::Word(place)],
            (_, _, "offset") if is_of_layer => Vec::new(),
            (_, _, "offset" | "byte") => vec![Place::Byte(place)],
            _ if is_offset || is_distance => vec![Place::Byte(place)],
            _ if words.len() == 1 => vec![
                Place::Id(number),
                Place::Instruction(place),
                Place::Byte(place),
            ],
            _ => {
                let file = before
                    .strip_suffix(':')
                    .filter(|it| it.ends_with(char::is_alphabetic));
                Vec::from_iter(file.map(|file| Place::SourceLine(file, number)))
            }
        });
    }
    places
}

/// Each word with its offset. A number whose digits are grouped, such as `1,234`, is one word.
fn words(text: &str) -> Vec<(usize, &str)> {
    let is_in_word = |it: char| it.is_ascii_alphanumeric() || "%#_".contains(it);
    let word_end = |start: usize| {
        start
            + text[start..]
                .find(|it| !is_in_word(it))
                .unwrap_or(text.len() - start)
    };
    let are_digits = |start, end| text[start..end].bytes().all(|it: u8| it.is_ascii_digit());
    let (mut words, mut end) = (Vec::new(), 0);
    while let Some(start) = text[end..].find(is_in_word).map(|it| end + it) {
        end = word_end(start);
        let digits = start + usize::from(text[start..].starts_with('#'));
        let may_be_grouped = (1..=3).contains(&(end - digits)) && are_digits(digits, end);
        while may_be_grouped
            && text[end..].starts_with(',')
            && word_end(end + 1) == end + 4
            && are_digits(end + 1, end + 4)
        {
            end += 4;
        }
        words.push((start, &text[start..end]));
    }
    words
}

fn is_hex(word: &str) -> bool {
    word.starts_with("0x") || word.starts_with("0X")
}

fn number(word: &str) -> Option<u32> {
    if is_hex(word) {
        u32::from_str_radix(&word[2..], 16).ok()
    } else {
        word.trim_start_matches(['%', '#'])
            .replace(',', "")
            .parse()
            .ok()
    }
}
