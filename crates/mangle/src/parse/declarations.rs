//! The declarations that were pasted along with a prototype. Only typedefs bear on its symbol.

use spvlens_diagnostic::Diagnostic;

use super::{Parser, Result};
use crate::lexer::{Kind, Token};
use crate::limits::MAX_TYPEDEF_TAG_BYTES;
use crate::signature::{Pointee, Qualifiers, Type};
use crate::vocabulary::tagged_type;

impl<'a> Parser<'a> {
    /// Passes over what is declared before the first function, and remembers the typedefs.
    pub(super) fn declarations(&mut self) {
        loop {
            let rest = &self.tokens[self.at..];
            let Some(length) = rest.iter().position(|token| token.text == ";") else {
                return;
            };
            let first_mark = (rest[..length].iter()).find(|token| matches!(token.text, "(" | "="));
            let is_typedef = rest[0].text == "typedef";
            let is_function = !is_typedef && first_mark.is_some_and(|mark| mark.text == "(");
            if is_function || rest[length + 1].kind == Kind::End {
                return;
            }
            let end = self.at + length + 1;
            if is_typedef {
                self.at += 1;
                self.typedef(&rest[1..length]);
            }
            (self.at, self.depth) = (end, 0);
        }
    }

    fn typedef(&mut self, tokens: &'a [Token<'a>]) {
        let is_simple = (tokens.iter()).all(|token| {
            matches!(token.kind, Kind::Word | Kind::Members)
                && token.text.len() <= MAX_TYPEDEF_TAG_BYTES
                || token.text == "*"
        });
        let meaning = match tokens {
            _ if !is_simple => None,
            // A struct, union or enum without a tag is known by its typedef's name.
            [_, members, name] if members.kind == Kind::Members => Some(Pointee::Object(
                Qualifiers::default(),
                tagged_type(name.text),
            )),
            _ => self.declared().ok().filter(|_| self.peek().text == ";"),
        };
        let words = tokens.iter().filter(|token| token.kind == Kind::Word);
        match (meaning, words.clone().next_back()) {
            (Some(Pointee::Object(qualifiers, ty)), Some(name)) => {
                self.typedefs.insert(name.text, Some((qualifiers, ty)));
            }
            (_, last) => {
                // Any of the words may be a name that is declared, and the last one is.
                for word in words {
                    self.typedefs.entry(word.text).or_insert(None);
                }
                self.typedefs.extend(last.map(|name| (name.text, None)));
            }
        }
    }

    /// The type that `word` is a typedef of, if it is one. Its qualifiers join `qualifiers`.
    pub(super) fn aliased(
        &self,
        word: Token<'_>,
        qualifiers: &mut Qualifiers,
    ) -> Result<Option<Type>> {
        let Some(meaning) = self.typedefs.get(word.text) else {
            return Ok(None);
        };
        let (own, ty) = meaning.as_ref().ok_or_else(|| {
            let message = format!(
                "the typedef of `{}` is more than a type and its stars; write what it stands for",
                word.text
            );
            Diagnostic::error("invalid-type", message, word.span)
        })?;
        qualifiers.space = qualifiers.space.or(own.space);
        qualifiers.is_const |= own.is_const;
        qualifiers.is_volatile |= own.is_volatile;
        qualifiers.is_restrict |= own.is_restrict;
        Ok(Some(ty.clone()))
    }
}
