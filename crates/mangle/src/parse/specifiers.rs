//! The words at the start of a parameter, which C lets stand in any order.

use std::sync::Arc;

use spvlens_diagnostic::{Diagnostic, Span};

use super::{Parser, Result};
use crate::lexer::{Kind, Token};
use crate::signature::{Access, Qualifiers, Scalar, Type};
use crate::vocabulary::{
    Keyword, builtin_type, closest_qualifier, closest_type, keyword, sized_type, tagged_type,
};

/// The words that modify an integer type.
#[derive(Default, PartialEq)]
struct Modifiers {
    signed: bool,
    unsigned: bool,
    shorts: usize,
    longs: usize,
}

impl Modifiers {
    /// The type that the words make of `base`, which is `int` if missing.
    fn apply(&self, base: Option<Type>) -> Option<Type> {
        if *self == Self::default() {
            return base;
        }
        let Type::Scalar(base) = base.unwrap_or(Type::Scalar(Scalar::Int)) else {
            return None;
        };
        let (signed, unsigned) = match (base, self.shorts, self.longs) {
            _ if self.signed && self.unsigned => return None,
            (Scalar::Char, 0, 0) => (Scalar::SignedChar, Scalar::UChar),
            (Scalar::Int, 1, 0) => (Scalar::Short, Scalar::UShort),
            (Scalar::Int, 0, 0) => (Scalar::Int, Scalar::UInt),
            (Scalar::Int, 0, 1) => (Scalar::Long, Scalar::ULong),
            (Scalar::Int, 0, 2) => (Scalar::LongLong, Scalar::ULongLong),
            _ => return None,
        };
        Some(Type::Scalar(if self.unsigned { unsigned } else { signed }))
    }
}

impl Parser<'_> {
    /// The type that a parameter's leading words give, and its qualifiers.
    pub(super) fn specifiers(&mut self) -> Result<(Qualifiers, Type)> {
        let start = self.peek().span;
        let (mut qualifiers, mut modifiers) = (Qualifiers::default(), Modifiers::default());
        let (mut base, mut unknown, mut access, mut pipe) = (None, None, None, None);
        loop {
            self.qualifiers(&mut qualifiers)?;
            // In C++ a name may begin with the global scope.
            self.at += usize::from(base.is_none() && self.peek().kind == Kind::Scope);
            let token = self.peek();
            if token.kind != Kind::Word {
                break;
            }
            let (word, builtin) = (keyword(token.text), builtin_type(token.text));
            let has_type = base.is_some() || modifiers != Modifiers::default();
            if word.is_none() && builtin.is_none() && has_type {
                break;
            }
            if let Some(unknown) = unknown
                && !matches!(word, Some(Keyword::Access(_)))
            {
                return Err(stray_word(unknown));
            }
            if base.is_some() && matches!(word, None | Some(Keyword::Base(_) | Keyword::Tag)) {
                return Err(self.unexpected("a parameter's name or `,`"));
            }
            self.at += 1;
            match word {
                Some(Keyword::Signed) => modifiers.signed = true,
                Some(Keyword::Unsigned) => modifiers.unsigned = true,
                Some(Keyword::Short) => modifiers.shorts += 1,
                Some(Keyword::Long) => modifiers.longs += 1,
                Some(Keyword::Base(scalar)) => base = Some(Type::Scalar(scalar)),
                Some(Keyword::Tag) => base = Some(self.tag()?),
                Some(Keyword::Pipe) if has_type => {
                    let message =
                        "`pipe` is a keyword since OpenCL C 2.0, and goes before the packet type";
                    return Err(self.invalid(token.span, message));
                }
                Some(Keyword::Pipe) => pipe = Some(token.span),
                Some(Keyword::Access(new)) => {
                    if access
                        .replace((new, token.span))
                        .is_some_and(|(old, _)| old != new)
                    {
                        return Err(self.invalid(token.span, "this is a second access qualifier"));
                    }
                }
                Some(Keyword::Atomic) => {
                    let message = "OpenCL C has no `_Atomic`; it has types such as `atomic_int`";
                    return Err(self.invalid(token.span, message));
                }
                _ if token.text == "typename" => {}
                _ => {
                    let known = match builtin {
                        None if let Some(ty) = self.cpp_type(token)? => Some(ty),
                        None if self.is_template_parameter(token.text) => {
                            Some(Type::User(token.text.into()))
                        }
                        None => self.aliased(token, &mut qualifiers)?,
                        builtin => builtin,
                    };
                    unknown = known.is_none().then_some(token);
                    let ty = known.unwrap_or_else(|| Type::User(token.text.into()));
                    base = Some(self.maybe_vector(ty));
                }
            }
        }
        if base.is_none() && modifiers == Modifiers::default() {
            return Err(self.unexpected("a type"));
        }
        if let Some(unknown) = unknown {
            self.check_user_type(unknown)?;
        }
        let ty = (modifiers.apply(base))
            .ok_or_else(|| self.invalid(start, "these specifiers do not form an OpenCL C type"))?;
        let misplaced = |message, span| Err(Diagnostic::error("invalid-type", message, span));
        match (pipe, access, ty) {
            (Some(_), Some((Access::ReadWrite, span)), _) => {
                misplaced("a pipe is either `read_only` or `write_only`", span)
            }
            (Some(_), _, packet) => {
                let access = access.map_or(Access::ReadOnly, |(access, _)| access);
                let of_pipe = Qualifiers {
                    space: qualifiers.space.take(),
                    ..Qualifiers::default()
                };
                Ok((of_pipe, Type::Pipe(access, qualifiers, Arc::new(packet))))
            }
            (None, Some((access, _)), Type::Image(image, _)) => {
                Ok((qualifiers, Type::Image(image, Some(access))))
            }
            (None, Some((_, span)), _) => {
                misplaced("only images and pipes take an access qualifier", span)
            }
            (None, None, ty) => Ok((qualifiers, ty)),
        }
    }

    /// Adds the qualifiers that come next to `qualifiers`.
    pub(super) fn qualifiers(&mut self, qualifiers: &mut Qualifiers) -> Result<()> {
        loop {
            let token = self.peek();
            match keyword(token.text) {
                Some(Keyword::Const) => qualifiers.is_const = true,
                Some(Keyword::Volatile) => qualifiers.is_volatile = true,
                Some(Keyword::Restrict) => qualifiers.is_restrict = true,
                Some(Keyword::Space(space)) => {
                    if let Some(other) = qualifiers.space.replace(space).filter(|&old| old != space)
                    {
                        let message =
                            format!("this type already has the address space `{}`", other.name());
                        return Err(Diagnostic::error("invalid-type", message, token.span));
                    }
                }
                _ => return Ok(()),
            }
            self.at += 1;
        }
    }

    /// The name after `struct`, `union` or `enum`.
    fn tag(&mut self) -> Result<Type> {
        let token = self.peek();
        if token.kind != Kind::Word || keyword(token.text).is_some() {
            return Err(self.unexpected("the name of a struct, union or enum"));
        }
        self.at += 1;
        self.at += usize::from(self.peek().kind == Kind::Members);
        Ok((self.cpp_type(token)?).unwrap_or_else(|| tagged_type(token.text)))
    }

    /// Looks at a word that was taken for a user type, for signs that it is not one.
    fn check_user_type(&mut self, word: Token<'_>) -> Result<()> {
        let (next, second) = (self.peek(), self.peek_second());
        if next.kind == Kind::Word && (second.kind == Kind::Word || second.text == "*") {
            return Err(stray_word(word));
        }
        let sized = sized_type(word.text).map(|ty| (ty, "OpenCL C calls that type"));
        if let Some((builtin, relation)) =
            sized.or_else(|| Some((closest_type(word.text)?, "it is close to")))
        {
            let message = format!(
                "`{}` is assumed to be a struct, union or enum, but {relation} `{builtin}`",
                word.text
            );
            let warning = Diagnostic::warning("unknown-type", message, word.span);
            self.diagnostics
                .push(change_to(warning, word.span, &builtin));
        } else if self.scope.has_includes {
            let message = format!(
                "`{}` is assumed to be a struct, union or enum; if an included file has a typedef or a macro for it, paste that definition first",
                word.text
            );
            (self.diagnostics).push(Diagnostic::warning("unknown-type", message, word.span));
        }
        Ok(())
    }
}

/// The error for an unknown word that stands before a type.
fn stray_word(word: Token<'_>) -> Diagnostic {
    let message = format!(
        "`{}` comes before a type but is not a qualifier; if it is a macro, write out its definition instead",
        word.text
    );
    let error = Diagnostic::error("unknown-qualifier", message, word.span);
    match closest_qualifier(word.text) {
        Some(qualifier) => change_to(error, word.span, qualifier),
        None => error,
    }
}

fn change_to(diagnostic: Diagnostic, span: Span, word: &str) -> Diagnostic {
    diagnostic.with_fix(format!("Change to `{word}`"), span, word)
}
