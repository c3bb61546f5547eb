//! The user's own text inside a message.

use crate::limits::MAX_QUOTED_CHARACTERS;

/// `text` in backticks, on one line and cut short.
pub(crate) fn quote(text: &str) -> String {
    let mut quoted = String::from('`');
    let mut characters = text.chars();
    for character in characters.by_ref().take(MAX_QUOTED_CHARACTERS) {
        match character {
            '`' => quoted.push('\''),
            _ if character.is_control() => quoted.extend(character.escape_default()),
            _ => quoted.push(character),
        }
    }
    if characters.next().is_some() {
        quoted.push('…');
    }
    quoted + "`"
}

/// Names in backticks, as a sentence lists them: the last follows `conjunction`.
pub(crate) fn list(names: &[&str], conjunction: &str) -> String {
    match names {
        [] => String::new(),
        [only] => quote(only),
        [rest @ .., last] => format!("`{}` {conjunction} `{last}`", rest.join("`, `")),
    }
}
