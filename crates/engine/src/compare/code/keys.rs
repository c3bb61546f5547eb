//! What each token of the two texts is compared by, so that id numbers make no difference.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use spvlens_decompile::{Code, Symbol, Token, TokenKind};
use spvlens_diff::Comparison;
use spvlens_model::{Model, Target};
use spvlens_module::{Id, InstructionIndex};

use crate::compare::SIDES;
use crate::limits::MAX_LABEL_BYTES;

/// What the decompiler puts before the number of an id that has no name.
const ID_PREFIXES: [&str; 4] = ["%", "_", "Struct", "Reference"];

pub(super) struct Keys<'a> {
    pub(super) models: [&'a Model; 2],
    pub(super) codes: &'a [Code; 2],
    pub(super) comparison: &'a Comparison,
    pub(super) ignore_debug: bool,
}

/// A token, or what stands between two.
pub(super) struct Segment<'a> {
    pub(super) text: &'a str,
    pub(super) token: Option<&'a Token>,
}

impl Segment<'_> {
    pub(super) fn is_blank(&self) -> bool {
        self.text.trim_ascii().is_empty()
    }
}

pub(super) fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// The two parts of a name such as `index_12`.
fn numbered(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once('_')
        .filter(|it| it.1.parse::<u32>().is_ok())
}

impl<'a> Keys<'a> {
    /// All of a line. Each mark of punctuation stands alone, so that one more bracket changes no other.
    pub(super) fn segments(&self, side: usize, line: usize) -> impl Iterator<Item = Segment<'a>> {
        let code = &self.codes[side];
        let (mut bytes, mut tokens) = (code.line_range(line), code.tokens(line).iter().peekable());
        std::iter::from_fn(move || {
            let rest = code.text.get(bytes.clone())?;
            let token = tokens.next_if(|it| it.start as usize <= bytes.start);
            let length = match token {
                Some(it) => (it.end as usize).clamp(bytes.start, bytes.end) - bytes.start,
                None => match rest.chars().next()? {
                    ' ' => rest.len() - rest.trim_start_matches(' ').len(),
                    other => other.len_utf8(),
                },
            };
            bytes.start += length;
            let text = rest.get(..length)?;
            Some(Segment { text, token })
        })
    }

    /// The indent does not count, so that a new `if` around some lines leaves them unmarked.
    pub(super) fn of_line(&self, side: usize, line: usize) -> u64 {
        let segments = self.segments(side, line).filter(|it| !it.is_blank());
        segments.fold(0, |before, it| hash((before, self.of(side, &it))))
    }

    pub(super) fn of(&self, side: usize, segment: &Segment<'_>) -> u64 {
        let symbol = segment
            .token
            .and_then(|it| Some((it, self.symbol(side, it)?)));
        match symbol {
            // GLSL gives such a name its meaning.
            Some((token, symbol)) if !segment.text.starts_with("gl_") => {
                self.of_name(side, token, symbol)
            }
            _ => match segment.token.map(|it| it.kind) {
                Some(TokenKind::Comment | TokenKind::Type | TokenKind::Unknown) => {
                    self.of_words(side, segment.text)
                }
                // A variable that the decompiler adds ends in an id where its name is taken.
                Some(TokenKind::Variable) if symbol.is_none() => {
                    hash(numbered(segment.text).map_or(segment.text, |it| it.0))
                }
                _ => hash(segment.text.trim_ascii()),
            },
        }
    }

    /// A text without symbols, in which an id may stand as `%12`, `_12`, `Struct12` or `SpvBufferEXT_12`.
    fn of_words(&self, side: usize, text: &str) -> u64 {
        let key = |word: &str| {
            let of_type = || Some(numbered(word).filter(|it| it.0.starts_with("Spv"))?.1);
            let number = ID_PREFIXES
                .iter()
                .find_map(|it| word.strip_prefix(it))
                .or_else(of_type)?;
            let row = self.models[side]
                .definition(Id(number.parse().ok()?))?
                .index();
            Some(match self.comparison.partner(SIDES[side], row) {
                Some(partner) => hash([partner, row][side].0),
                None => hash((side, row.0)),
            })
        };
        let is_in_word = |it: &u8| it.is_ascii_alphanumeric() || b"%_".contains(it);
        let words = text
            .as_bytes()
            .chunk_by(|a, b| is_in_word(a) && is_in_word(b));
        words.fold(0, |before, word| {
            let own = str::from_utf8(word).ok().and_then(key);
            hash((before, own.unwrap_or_else(|| hash(word))))
        })
    }

    pub(super) fn text(&self, side: usize, token: &Token) -> &'a str {
        let bytes = token.start as usize..token.end as usize;
        self.codes[side].text.get(bytes).unwrap_or_default()
    }

    /// What precedes the number in a name that ends in its own id, as `_12` and `color_12` do.
    pub(super) fn stem(&self, side: usize, token: &Token) -> Option<&'a str> {
        let symbol = token.symbol.filter(|it| it.member.is_none())?;
        let id = self.models[side].instruction(symbol.row)?.result_id()?;
        let text = self.text(side, token);
        let stem = text.trim_end_matches(|it: char| it.is_ascii_digit());
        (text[stem.len()..].parse() == Ok(id.0)).then_some(stem)
    }

    /// The name of a block has no symbol of its own, and stands for its struct.
    fn symbol(&self, side: usize, token: &Token) -> Option<Symbol> {
        let rest = self.codes[side].text.get(token.end as usize..)?;
        let is_block = token.kind == TokenKind::Type && rest.starts_with(" {\n");
        (token.symbol).or(token.row.filter(|_| is_block).map(Symbol::from))
    }

    fn of_name(&self, side: usize, token: &Token, symbol: Symbol) -> u64 {
        let partner = self.comparison.partner(SIDES[side], symbol.row);
        let own = self.name(side, symbol);
        let other = partner.and_then(|row| self.name(1 - side, Symbol { row, ..symbol }));
        match (symbol.member, partner, own) {
            (Some(_), _, Some(name)) if other.is_some() || !self.has_unnamed(1 - side, partner) => {
                name
            }
            (Some(member), ..) => hash(member),
            (None, Some(partner), _) if own.is_none() || other.is_none() || own == other => {
                hash([partner, symbol.row][side].0)
            }
            (None, _, Some(name)) => name,
            // The other text may have this very number for something else.
            (None, _, None) if self.stem(side, token).is_some() => hash((side, symbol.row.0)),
            (None, _, None) if token.symbol.is_none() => hash(()),
            (None, _, None) => hash(self.text(side, token)),
        }
    }

    /// Whether there is such a struct, and its members have no names.
    fn has_unnamed(&self, side: usize, row: Option<InstructionIndex>) -> bool {
        let member = Some(0);
        row.is_some_and(|row| self.name(side, Symbol { row, member }).is_none())
    }

    /// A hash of the name that the module gives, unless names are ignored. Assembly's own are no part of it.
    fn name(&self, side: usize, symbol: Symbol) -> Option<u64> {
        if self.ignore_debug {
            return None;
        }
        let model = self.models[side];
        let target = Target {
            id: model.instruction(symbol.row)?.result_id()?,
            member: symbol.member,
        };
        let name = model.name(target).or_else(|| model.debug_name(target))?;
        // glslang adds the types of a function's parameters, which the text leaves out.
        let bytes = name.bytes().take_while(|&it| it != b'(');
        let bytes = bytes.take(MAX_LABEL_BYTES);
        bytes.fold(None, |before, byte| Some(hash((before, byte))))
    }
}
