//! Printed text as the tokens of a reply.

use spvlens_grammar::InstructionClass;
use spvlens_grammar::Kind;
use spvlens_module::{Id, Module, Role};
use spvlens_protocol::{Style, Token};

use crate::limits::MAX_LABEL_BYTES;
use crate::token;

/// A name that stands alone.
pub(crate) fn label(text: &[u8]) -> String {
    let shown = String::from_utf8_lossy(&text[..text.len().min(MAX_LABEL_BYTES)]);
    let ellipsis = if text.len() > MAX_LABEL_BYTES {
        "…"
    } else {
        ""
    };
    on_one_line(&shown) + ellipsis
}

/// Rows have one height, so line breaks and other control characters become their pictures. That
/// also keeps out of a drawing what XML does not allow.
pub(crate) fn on_one_line(text: &str) -> String {
    let picture = |c: char| match c {
        '\n' | '\u{85}' | '\u{2028}' | '\u{2029}' => '↵',
        '\t' => ' ',
        '\0'..'\x20' => char::from_u32(0x2400 + u32::from(c)).unwrap_or(c),
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        // These would turn the rest of the row around.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.replace("\r\n", "\n").chars().map(picture).collect()
}

/// Collects printed tokens until its room is used up, then ends in an ellipsis.
pub(crate) struct Line<'m> {
    module: &'m Module,
    pub(crate) tokens: Vec<Token>,
    pub(super) room: usize,
}

impl<'m> Line<'m> {
    pub(crate) fn new(module: &'m Module, room: usize) -> Self {
        Self {
            module,
            tokens: Vec::new(),
            room,
        }
    }

    pub(crate) fn push(&mut self, role: Role, text: &[u8]) {
        if self.room == 0 {
            return;
        }
        let mut token = match role {
            Role::Name(entry) => token::item(entry),
            Role::ResultId(_) => token::styled("", Style::Id),
            Role::ResultType(id) | Role::Id(id) => {
                let definition = self.module.definition(id);
                let style = match definition.map(|i| i.opcode().class()) {
                    Some(Some(InstructionClass::TypeDeclaration)) => Style::Type,
                    Some(_) => Style::Id,
                    None => Style::Unknown,
                };
                let row = self.module.definition_index(id);
                Token {
                    style,
                    row: row.map(|row| row as u32),
                    text: String::new(),
                    term: None,
                }
            }
            Role::Number => token::styled("", Style::Number),
            Role::String => Token {
                style: Style::String,
                term: string_term(text),
                text: String::new(),
                row: None,
            },
            Role::Separator => Token::default(),
            _ => token::styled("", Style::Unknown),
        };
        let shown = text.len().min(self.room);
        token.text = String::from_utf8_lossy(&text[..shown]).into_owned();
        self.room -= shown;
        if self.room == 0 {
            token.text.truncate(
                token
                    .text
                    .trim_end_matches(char::REPLACEMENT_CHARACTER)
                    .len(),
            );
            token.text.push('…');
        }
        self.tokens.push(token);
    }

    /// Pushes what stands in the place of the id of `constant`, and so leads to its definition.
    pub(super) fn push_for(&mut self, constant: Option<Id>, role: Role, text: &[u8]) {
        let before = self.tokens.len();
        self.push(role, text);
        if let (Some(id), Some(token), Role::Number | Role::String) =
            (constant, self.tokens.get_mut(before), role)
        {
            token.row = self.module.definition_index(id).map(|row| row as u32);
        }
    }

    pub(super) fn comment(&mut self, text: &str) {
        let before = self.tokens.len();
        self.push(Role::Separator, text.as_bytes());
        self.tokens[before..]
            .iter_mut()
            .for_each(|token| token.style = Style::Comment);
    }

    pub(crate) fn on_one_line(mut self) -> Vec<Token> {
        let is_free = |token: &&mut Token| matches!(token.style, Style::String | Style::Comment);
        self.tokens
            .iter_mut()
            .filter(is_free)
            .for_each(|token| token.text = on_one_line(&token.text));
        self.tokens
    }
}

/// The term for a string that names an extension or an extended set.
fn string_term(text: &[u8]) -> Option<String> {
    let name = str::from_utf8(text).ok()?.trim_matches('"');

    token::extension(name)
        .term
        .or_else(|| token::item(Kind::extended_set(name)?).term)
}
