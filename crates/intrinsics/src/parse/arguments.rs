//! One qualifier: its parentheses, its keys and its number.

use spvlens_diagnostic::{Diagnostic, Severity, Span, closest};
use spvlens_fold::ScalarType;
use spvlens_glsl::{Token, TokenKind, number};
use spvlens_grammar::Kind;

use super::names::Constness;
use super::tokens::{Tokens, is_name, span_of, split_at_commas, unquote};
use super::{Parser, syntax};
use crate::limits::MAX_ARGUMENTS;
use crate::report::alternatives;
use crate::{Keyword, Number, Qualifier, Site, Text};

const KEYS: [&str; 4] = ["extensions", "capabilities", "set", "id"];

/// The parts of an argument list, in the order in which they must come.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Part {
    #[default]
    Requirements,
    SetAndId,
    Operands,
}

/// What the arguments so far have held.
#[derive(Default)]
struct Progress {
    part: Part,
    keys: Vec<&'static str>,
    has_number: bool,
}

impl Parser<'_> {
    /// Reads the qualifier that `tokens` starts with, inside `depth` types, and gives what follows.
    pub(super) fn qualifier<'t>(
        &mut self,
        keyword: Keyword,
        tokens: Tokens<'t>,
        site: Site,
        depth: usize,
    ) -> Tokens<'t> {
        // It takes its place now, so that it comes before the types within it.
        let mut qualifier = Qualifier::new(keyword, self.written(&tokens[..1]), site);
        qualifier.statement = self.statement;
        let index = self.qualifiers.len();
        self.qualifiers.push(qualifier.clone());
        if keyword.table().is_none() {
            return &tokens[1..];
        }
        let mut length = 1;
        if tokens.get(1).is_some_and(|open| open.is("(")) {
            let (arguments, is_closed) = self.parenthesised(&tokens[2..]);
            length = 2 + arguments.len() + usize::from(is_closed);
            qualifier.span = span_of(&tokens[..length]);
            qualifier.opening = Some(self.written(&tokens[1..2]).after());
            qualifier.has_foreign_name = is_closed && self.has_unknown_name(arguments);
            if is_closed {
                qualifier.closing = Some(self.written(&tokens[length - 1..length]).before());
                self.arguments(&mut qualifier, arguments, depth);
            } else {
                self.unclosed(&mut qualifier, arguments, tokens[1].span());
            }
        } else {
            self.refuse(
                &mut qualifier,
                syntax(format!("expected `(` after `{keyword}`"), tokens[0].span()),
            );
        }
        // A list starts with room for four, and most have one entry.
        qualifier.extensions.shrink_to_fit();
        qualifier.capabilities.shrink_to_fit();
        qualifier.operands.given.shrink_to_fit();
        self.qualifiers[index] = qualifier;
        &tokens[length..]
    }

    /// The tokens up to the matching `)`, and whether there is one before the next qualifier.
    fn parenthesised<'t>(&self, tokens: Tokens<'t>) -> (Tokens<'t>, bool) {
        let mut depth = 0_usize;
        for (index, token) in tokens.iter().enumerate() {
            match &*token.text {
                ")" if depth == 0 => return (&tokens[..index], true),
                ")" => depth -= 1,
                "(" => depth += 1,
                _ if self
                    .keyword(&tokens[index..])
                    .is_some_and(|keyword| keyword != Keyword::Type) =>
                {
                    return (&tokens[..index], false);
                }
                _ => {}
            }
        }
        (tokens, false)
    }

    /// Where the arguments end is unknown, so their other faults would be guesses.
    fn unclosed(&mut self, qualifier: &mut Qualifier, arguments: Tokens<'_>, open: Span) {
        let string = arguments
            .iter()
            .find(|token| token.kind == TokenKind::Other && token.text.starts_with('"'));
        let error = match string {
            Some(string) => syntax("this string has no closing `\"`", string.span()),
            None if arguments.iter().any(|token| token.is("struct")) => Diagnostic::note(
                "not-read",
                "a type that defines a structure among its operands is not checked",
                open,
            ),
            None => syntax(
                format!("the `(` of `{}` has no `)`", qualifier.keyword),
                open,
            ),
        };
        self.refuse(qualifier, error);
    }

    fn has_unknown_name(&self, tokens: Tokens<'_>) -> bool {
        tokens.iter().enumerate().any(|(index, token)| {
            let is_key = tokens.get(index + 1).is_some_and(|next| next.is("="));
            is_name(token)
                && !is_key
                && self.names.get(&token.text).is_none()
                && Keyword::from_name(&token.text).is_none()
                && self.may_be_macro(&token.text)
        })
    }

    fn refuse(&mut self, qualifier: &mut Qualifier, mut error: Diagnostic) {
        if qualifier.has_foreign_name && matches!(error.code, "syntax" | "literal-required") {
            error.severity = Severity::Note;
            error.message.push_str(match self.has_includes {
                true => ", unless a macro from an `#include` supplies it",
                false => ", unless a define supplies it; set that define to check this",
            });
            error.fix = None;
        }
        qualifier.is_well_formed = false;
        self.report.push(error);
    }

    fn arguments(&mut self, qualifier: &mut Qualifier, tokens: Tokens<'_>, depth: usize) {
        let keyword = qualifier.keyword;
        let mut progress = Progress::default();
        for (index, argument) in split_at_commas(tokens).enumerate() {
            let outcome = match argument {
                _ if index == MAX_ARGUMENTS => {
                    return self.refuse(qualifier, too_many(qualifier.span));
                }
                [] => Err(syntax(
                    "expected an argument on each side of every `,`",
                    qualifier.span,
                )),
                [key, equals, value @ ..] if is_name(key) && equals.is("=") => {
                    self.keyed(qualifier, key, value, &mut progress)
                }
                // It may stand for requirements, so no later argument has a known place.
                [name]
                    if qualifier.has_foreign_name
                        && progress.part == Part::Requirements
                        && self.has_unknown_name(argument) =>
                {
                    let message = format!("expected a key or a number, found {}", name.quoted());
                    return self.refuse(qualifier, syntax(message, name.span()));
                }
                _ => self.positional(qualifier, argument, &mut progress, depth),
            };
            if let Err(error) = outcome {
                self.refuse(qualifier, error);
            }
        }
        if !qualifier.is_well_formed {
            return;
        }
        if qualifier.number.is_none() {
            let wanted = if keyword.has_id() {
                "`id = N`".to_owned()
            } else {
                format!("the number of the {}", keyword.noun())
            };
            let message = format!("`{keyword}` needs {wanted}");
            self.refuse(
                qualifier,
                Diagnostic::error("missing-id", message, qualifier.span),
            );
        } else if qualifier.operands.given.is_empty()
            && matches!(
                keyword,
                Keyword::ExecutionModeId | Keyword::DecorateId | Keyword::DecorateString
            )
        {
            let message = format!(
                "`{keyword}` needs at least one operand after the {}",
                keyword.noun()
            );
            self.refuse(qualifier, syntax(message, qualifier.span));
        }
    }

    fn keyed(
        &mut self,
        qualifier: &mut Qualifier,
        key: &Token<'_>,
        value: Tokens<'_>,
        progress: &mut Progress,
    ) -> Result<(), Diagnostic> {
        let keys = if qualifier.keyword.has_id() {
            &KEYS[..]
        } else {
            &KEYS[..2]
        };
        let Some(&name) = keys.iter().find(|name| key.is(name)) else {
            return Err(self.unknown_key(qualifier, key, value, keys));
        };
        if value.is_empty() {
            return Err(syntax(
                format!("expected a value after `{name} =`"),
                key.span(),
            ));
        }
        // An empty set counts as none, and may be repeated.
        let is_empty_set = name == "set" && matches!(value, [only] if only.is("\"\""));
        if !is_empty_set {
            if progress.keys.contains(&name) {
                let message = format!("`{name}` is given twice; a qualifier takes it once");
                return Err(Diagnostic::error(
                    "repeated-key",
                    message,
                    key.span().join(span_of(value)),
                ));
            }
            progress.keys.push(name);
        }
        let part = if KEYS[..2].contains(&name) {
            Part::Requirements
        } else {
            Part::SetAndId
        };
        if part < progress.part {
            let later = match progress.part {
                Part::SetAndId => "`set` and `id`",
                _ => "the arguments without a key",
            };
            self.refuse(
                qualifier,
                syntax(format!("`{name}` must come before {later}"), key.span()),
            );
        } else {
            progress.part = part;
        }
        match name {
            "id" => {
                let table = qualifier
                    .set
                    .as_ref()
                    .map_or(Some(Kind::Op), |set| Kind::extended_set(&set.value));
                qualifier.number = Some(self.integer(value, "`id`", table)?);
            }
            "set" if is_empty_set => {}
            "set" => qualifier.set = Some(Box::new(self.string(value, "`set`")?)),
            _ => self.requirements(qualifier, name, value)?,
        }
        Ok(())
    }

    fn unknown_key(
        &self,
        qualifier: &Qualifier,
        key: &Token<'_>,
        value: Tokens<'_>,
        keys: &[&'static str],
    ) -> Diagnostic {
        let message = format!(
            "`{}` has no key {}; expected {}",
            qualifier.keyword,
            key.quoted(),
            alternatives(keys)
        );
        let error = Diagnostic::error("unknown-key", message, key.span());
        let by_value = match value {
            [only] if only.kind == TokenKind::Number && qualifier.number.is_none() => Some("id"),
            _ => None,
        };
        match closest(&key.text, keys.iter().copied()).or(by_value.filter(|key| keys.contains(key)))
        {
            Some(near) => self.written(std::slice::from_ref(key)).offer(error, near),
            None => error,
        }
    }

    fn requirements(
        &mut self,
        qualifier: &mut Qualifier,
        key: &str,
        value: Tokens<'_>,
    ) -> Result<(), Diagnostic> {
        let entries = match value {
            [open, entries @ .., close] if open.is("[") && close.is("]") => entries,
            _ => {
                let found = self.written(value);
                let error = syntax(
                    format!("expected a list in `[` and `]` after `{key} =`, found {found}"),
                    found.span,
                );
                return Err(match value {
                    [only] if !only.is("[") => found.offer(error, &format!("[{}]", only.text)),
                    _ => error,
                });
            }
        };
        let gap = || {
            syntax(
                format!(
                    "the list of `{key}` cannot be empty, or have a `,` without an entry on each side"
                ),
                span_of(value),
            )
        };
        if entries.is_empty() {
            return Err(gap());
        }
        let opening = match key {
            "capabilities" => &mut qualifier.capabilities_opening,
            _ => &mut qualifier.extensions_opening,
        };
        *opening = Some(self.written(&value[..1]).after());
        // Its grammar takes any literals here, and then reads them as the wrong kind.
        let crashing = if key == "capabilities" {
            TokenKind::String
        } else {
            TokenKind::Number
        };
        for (index, entry) in split_at_commas(entries).enumerate() {
            let outcome = match key {
                _ if index == MAX_ARGUMENTS => return Err(too_many(span_of(value))),
                _ if entry.is_empty() => return Err(gap()),
                "capabilities" => self
                    .integer(entry, "a capability", Some(Kind::Capability))
                    .map(|number| qualifier.capabilities.push(number)),
                _ => self
                    .string(entry, "an extension")
                    .map(|text| qualifier.extensions.push(text)),
            };
            if let Err(mut error) = outcome {
                if matches!(entry, [only] if only.kind == crashing) {
                    error.message += ", on which glslang crashes";
                }
                self.refuse(qualifier, error);
            }
        }
        Ok(())
    }

    fn positional(
        &mut self,
        qualifier: &mut Qualifier,
        tokens: Tokens<'_>,
        progress: &mut Progress,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        let keyword = qualifier.keyword;
        if keyword == Keyword::Instruction {
            let found = self.written(tokens);
            let error = syntax(
                format!("expected a key and a value, such as `id = 1`, found {found}"),
                found.span,
            );
            return Err(match tokens {
                [only] if only.kind == TokenKind::Number && qualifier.number.is_none() => {
                    found.offer(error, &format!("id = {}", only.text))
                }
                _ => error,
            });
        }
        progress.part = Part::Operands;
        if !keyword.has_id() && !std::mem::replace(&mut progress.has_number, true) {
            let what = format!("the {}", keyword.noun());
            qualifier.number = Some(self.integer(tokens, &what, keyword.table())?);
        } else {
            let operand = self.operand(qualifier, tokens, depth)?;
            qualifier.operands.given.push(operand);
        }
        Ok(())
    }

    /// glslang takes one `int` token here, although the specification allows an expression.
    fn integer(
        &self,
        tokens: Tokens<'_>,
        what: &str,
        table: Option<Kind>,
    ) -> Result<Number, Diagnostic> {
        let written = self.written(tokens);
        if let [only] = tokens
            && only.kind == TokenKind::Number
            && let scalar = number(only)?
            && scalar.ty() == ScalarType::Int
        {
            return Ok(Number {
                written,
                value: scalar.bits() as u32,
                entry: None,
            });
        }
        let message = format!(
            "{what} must be a plain integer, with no suffix, sign, parentheses or name; found {written}"
        );
        let error = Diagnostic::error("literal-required", message, written.span);
        let folded = match self.names.constness(tokens) {
            Constness::Constant(value) => value.as_scalar(),
            _ => None,
        };
        let value = match folded.filter(|scalar| scalar.ty().is_integer()) {
            Some(scalar) => u32::try_from(scalar.to_integer()).ok(),
            None => table
                .and_then(|table| table.by_name(written.text.trim_matches('"')))
                .map(|entry| entry.value()),
        };
        Err(match value {
            Some(value) => written.offer(error, &value.to_string()),
            None => error,
        })
    }

    pub(super) fn string(&self, tokens: Tokens<'_>, what: &str) -> Result<Text, Diagnostic> {
        let written = self.written(tokens);
        match tokens {
            [only] if only.kind == TokenKind::String => Ok(Text {
                written,
                value: unquote(&only.text),
            }),
            _ => {
                let message =
                    format!("{what} must be one string in double quotes; found {written}");
                Err(Diagnostic::error("literal-required", message, written.span))
            }
        }
    }
}

pub(super) fn too_many(span: Span) -> Diagnostic {
    Diagnostic::error(
        "too-many-arguments",
        format!("this list has more than {MAX_ARGUMENTS} entries"),
        span,
    )
}
