//! The arguments after a qualifier's number. Each keyword takes its own forms of them.

use spvlens_diagnostic::Diagnostic;
use spvlens_fold::{Scalar, ScalarType};
use spvlens_glsl::{TokenKind, number, type_named};

use super::tokens::{Tokens, is_name, is_template, span_of};
use super::{Parser, syntax};
use crate::limits::MAX_TYPE_NESTING;
use crate::{Argument, Keyword, Operand, Site, Written};

impl Parser<'_> {
    pub(super) fn operand(
        &mut self,
        keyword: Keyword,
        tokens: Tokens<'_>,
        site: Site,
        depth: usize,
    ) -> Result<Operand, Diagnostic> {
        let written = self.written(tokens);
        let is_string = matches!(tokens, [only] if only.kind == TokenKind::String);
        let takes_strings = keyword.is_mode() || keyword == Keyword::Type;
        let argument = match (keyword, literal(tokens)?) {
            (Keyword::StorageClass, _) => {
                return Err(syntax(
                    format!("expected `)` after the storage class, found {written}"),
                    written.span,
                ));
            }
            _ if keyword == Keyword::DecorateString || (is_string && takes_strings) => {
                Argument::String(
                    self.string(tokens, "an operand of `spirv_decorate_string`")?
                        .value,
                )
            }
            (Keyword::ExecutionModeId | Keyword::DecorateId, Some(value)) => {
                Argument::Constant(value)
            }
            (_, Some(value)) => Argument::Literal(value),
            (Keyword::Type, None) => self.type_operand(tokens, &written, site, depth)?,
            (Keyword::ExecutionModeId, None) => self.constant(tokens, &written)?,
            (Keyword::DecorateId, None) => match tokens {
                [name] if self.globals.is_variable(&name.text) => Argument::Name,
                [name] if is_name(name) => {
                    self.constant(tokens, &written).unwrap_or(Argument::Name)
                }
                _ => {
                    return Err(self.not_literal(
                        keyword,
                        "one literal or one name",
                        tokens,
                        &written,
                    ));
                }
            },
            _ if is_string => {
                let message = format!(
                    "a string such as {written} needs `spirv_decorate_string`, not `{keyword}`"
                );
                return Err(Diagnostic::error("wrong-form", message, written.span));
            }
            _ => {
                return Err(self.not_literal(
                    keyword,
                    "one int, uint, float or bool literal, with no sign",
                    tokens,
                    &written,
                ));
            }
        };
        Ok(Operand {
            written,
            argument,
            role: None,
            meaning: Vec::new(),
        })
    }

    fn not_literal(
        &self,
        keyword: Keyword,
        expected: &str,
        tokens: Tokens<'_>,
        written: &Written,
    ) -> Diagnostic {
        let message = format!("an operand of `{keyword}` must be {expected}; found {written}");
        let error = Diagnostic::error("literal-required", message, written.span);
        match self.constant(tokens, written) {
            Ok(Argument::Constant(value))
                if value.to_real() >= 0.0 && value.to_real().is_finite() =>
            {
                written.offer(error, &value.literal())
            }
            _ => error,
        }
    }

    fn type_operand(
        &mut self,
        tokens: Tokens<'_>,
        written: &Written,
        site: Site,
        depth: usize,
    ) -> Result<Argument, Diagnostic> {
        if self.keyword(tokens) == Some(Keyword::Type) {
            if depth == MAX_TYPE_NESTING {
                let message = format!("types nest more than {MAX_TYPE_NESTING} deep");
                return Err(Diagnostic::error("too-deep", message, tokens[0].span));
            }
            return match self.qualifier(Keyword::Type, tokens, site, depth + 1) {
                [] => Ok(Argument::Type),
                rest => Err(syntax(
                    format!(
                        "expected `,` or `)` after the type, found {}",
                        rest[0].quoted()
                    ),
                    span_of(rest),
                )),
            };
        }
        match tokens {
            [name] if name.is("void") || type_named(&name.text).is_some() => Ok(Argument::Type),
            _ if is_template(tokens) => Ok(Argument::Type),
            _ => self.constant(tokens, written),
        }
    }

    /// An expression that becomes the id of a constant.
    fn constant(&self, tokens: Tokens<'_>, written: &Written) -> Result<Argument, Diagnostic> {
        if matches!(tokens, [name] if self.globals.is_variable(&name.text)) {
            let message = format!("expected a constant, found the variable {written}");
            return Err(Diagnostic::error(
                "constant-required",
                message,
                written.span,
            ));
        }
        let folded = self.globals.fold(tokens);
        let Some(value) = folded.value() else {
            // Such a name may be a specialization constant, a local one, a structure, or declared
            // in an include.
            let mut errors = folded.diagnostics.into_iter().filter(Diagnostic::is_error);
            return errors
                .find(|error| error.code != "unknown-name")
                .map_or(Ok(Argument::Name), Err);
        };
        value
            .as_scalar()
            .filter(|&scalar| fits_operand(scalar))
            .map(Argument::Constant)
            .ok_or_else(|| {
                let message = format!(
                    "expected an int, uint, float or bool, found {written} of type `{}`",
                    value.ty()
                );
                Diagnostic::error("type-not-allowed", message, written.span)
            })
    }
}

/// The value of one bare int, uint, float or bool token.
fn literal(tokens: Tokens<'_>) -> Result<Option<Scalar>, Diagnostic> {
    Ok(match tokens {
        [only] if only.kind == TokenKind::Number => {
            Some(number(only)?).filter(|&value| fits_operand(value))
        }
        [only] => only.text.parse::<bool>().ok().map(Scalar::from),
        _ => None,
    })
}

fn fits_operand(value: Scalar) -> bool {
    matches!(
        value.ty(),
        ScalarType::Int | ScalarType::Uint | ScalarType::Float | ScalarType::Bool
    )
}
