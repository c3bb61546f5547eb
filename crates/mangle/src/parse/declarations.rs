//! The declarations that were pasted along with a prototype. Only typedefs bear on its symbol.

use spvlens_diagnostic::Diagnostic;

use super::{Parser, Result};
use crate::lexer::{Kind, Token};
use crate::limits::MAX_TYPEDEF_TAG_BYTES;
use crate::signature::{Pointee, Qualifiers, Type};
use crate::vocabulary::tagged_type;

impl Parser<'_> {
    /// Passes over what is declared before the first function, and remembers the typedefs.
    pub(super) fn declarations(&mut self) {
        loop {
            while self.skip_namespace() {}
            let rest = &self.tokens[self.at..];
            let Some(length) = rest.iter().position(|token| token.text == ";") else {
                return;
            };
            let first_mark = (rest[..length].iter()).find(|token| matches!(token.text, "(" | "="));
            let is_typedef = rest[0].text == "typedef";
            // A template's `=` gives a default argument.
            let is_template =
                rest[0].text == "template" && rest[..length].iter().any(|it| it.text == "(");
            let is_function =
                is_template || !is_typedef && first_mark.is_some_and(|mark| mark.text == "(");
            if is_function || rest[length + 1].kind == Kind::End {
                return;
            }
            self.declaration();
        }
    }

    /// Passes over one declaration that is no function, up to and including its `;`.
    pub(super) fn declaration(&mut self) {
        let rest = &self.tokens[self.at..];
        let Some(length) = rest.iter().position(|token| token.text == ";") else {
            return;
        };
        let end = self.at + length + 1;
        let is_typedef = self.eat("typedef");
        let is_simple = (rest[..length].iter()).all(|token| {
            matches!(token.kind, Kind::Word | Kind::Members | Kind::Scope)
                && token.text.len() <= MAX_TYPEDEF_TAG_BYTES
                || matches!(token.text, "*" | ",")
        });
        if (rest[..length].iter()).any(|token| token.text == "typedef")
            && !(is_typedef && is_simple && self.typedef().is_some())
        {
            // Any of the words may be a name that is declared, and the last one is.
            let words = rest[..length].iter().filter(|it| it.kind == Kind::Word);
            for word in words.clone() {
                self.scope
                    .typedefs
                    .entry(word.text.to_owned())
                    .or_insert(None);
            }
            let last = words.map(|name| (name.text.to_owned(), None)).next_back();
            self.scope.typedefs.extend(last);
        }
        (self.at, self.depth) = (end, 0);
    }

    /// Reads what follows `typedef`; `None` if that is not understood.
    fn typedef(&mut self) -> Option<()> {
        let start = self.peek().span;
        let (qualifiers, ty) = match &self.tokens[self.at..] {
            // A struct, union or enum without a tag is known by its first typedef's name.
            [_, members, name, ..] if members.kind == Kind::Members && name.kind == Kind::Word => {
                self.at += 2;
                (Qualifiers::default(), tagged_type(name.text))
            }
            _ => self.specifiers().ok()?,
        };
        loop {
            let before = self.at;
            let declared = self.derived(start, qualifiers, ty.clone()).ok()?;
            let name = self.tokens[before..self.at].last()?;
            let (Pointee::Object(own, ty), Kind::Word) = (declared, name.kind) else {
                return None;
            };
            self.scope
                .typedefs
                .insert(name.text.to_owned(), Some((own, ty)));
            if !self.eat(",") {
                return (self.peek().text == ";").then_some(());
            }
        }
    }

    /// The type that `word` is a typedef of, if it is one. Its qualifiers join `qualifiers`.
    pub(super) fn aliased(
        &self,
        word: Token<'_>,
        qualifiers: &mut Qualifiers,
    ) -> Result<Option<Type>> {
        let Some(meaning) = self.scope.typedefs.get(word.text) else {
            return Ok(None);
        };
        let (own, ty) = meaning.as_ref().ok_or_else(|| {
            let message = format!(
                "the typedef of `{}` is not a plain type or pointer; write out its definition instead",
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
