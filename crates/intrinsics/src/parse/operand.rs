//! The arguments after a qualifier's number. Each keyword takes its own forms of them.

use spvlens_diagnostic::Diagnostic;
use spvlens_fold::{Scalar, ScalarType};
use spvlens_glsl::{Token, TokenKind, number, type_named};

use super::names::{Constness, Meaning};
use super::tokens::{Tokens, is_name, is_template, span_of};
use super::{Parser, syntax};
use crate::limits::MAX_TYPE_NESTING;
use crate::{Argument, Keyword, Operand, Qualifier, Site, TypeName, Written};

impl Parser<'_> {
    pub(super) fn operand(
        &mut self,
        qualifier: &Qualifier,
        tokens: Tokens<'_>,
        depth: usize,
    ) -> Result<Operand, Diagnostic> {
        let Qualifier { keyword, site, .. } = *qualifier;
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
            (Keyword::Type, None) => return self.type_operand(tokens, written, site, depth),
            (Keyword::ExecutionModeId, None) => self.constant(keyword, tokens, &written)?,
            (Keyword::DecorateId, None) => match tokens {
                [name] if self.names.get(&name.text) == Some(Meaning::Member) => {
                    let message = format!(
                        "{written} is a member of a block; `{keyword}` takes only constants and whole variables"
                    );
                    return Err(Diagnostic::error(
                        "variable-required",
                        message,
                        written.span,
                    ));
                }
                [name] if is_name(name) => self
                    .constant(keyword, tokens, &written)
                    .unwrap_or(Argument::Name),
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
                let error = Diagnostic::error("wrong-form", message, written.span);
                return Err(match keyword {
                    Keyword::Decorate => qualifier
                        .keyword_written
                        .offer(error, Keyword::DecorateString.name()),
                    _ => error,
                });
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
        Ok(Operand::new(written, argument))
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
        let scalar = match self.names.constness(tokens) {
            Constness::Constant(value) => value.as_scalar(),
            _ => None,
        };
        match scalar.filter(|it| {
            fits_operand(it.ty()) && it.to_real().is_sign_positive() && it.to_real().is_finite()
        }) {
            Some(value) => written.offer(error, &value.literal()),
            None => error,
        }
    }

    fn type_operand(
        &mut self,
        tokens: Tokens<'_>,
        written: Written,
        site: Site,
        depth: usize,
    ) -> Result<Operand, Diagnostic> {
        let is_type = |name: &Token<'_>| {
            name.is("void")
                || type_named(&name.text).is_some()
                || self.names.get(&name.text) == Some(Meaning::Type)
        };
        let ty = match tokens {
            _ if self.keyword(tokens) == Some(Keyword::Type) => {
                self.nested_type(tokens, site, depth)?
            }
            [name] if is_type(name) => TypeName::Glsl(written.text.clone()),
            _ if is_template(tokens) => TypeName::Glsl(written.text.clone()),
            [name, open, .., close] if is_type(name) && open.is("[") && close.is("]") => {
                let message = format!(
                    "an array type such as {written} cannot be an operand; write it as `OpTypeArray`"
                );
                return Err(Diagnostic::error("type-not-allowed", message, written.span));
            }
            [first, _, ..] if first.is("spirv_id") => {
                let message = "glslang has no `spirv_id`, and crashes on it; a constant in parentheses becomes an id";
                let inner = self.written(&tokens[1..]).text;
                return Err(written.offer(syntax(message, first.span()), &format!("({inner})")));
            }
            _ => {
                let argument = self.constant(Keyword::Type, tokens, &written)?;
                return Ok(Operand::new(written, argument));
            }
        };
        Ok(Operand {
            ty: Some(ty),
            ..Operand::new(written, Argument::Type)
        })
    }

    fn nested_type(
        &mut self,
        tokens: Tokens<'_>,
        site: Site,
        depth: usize,
    ) -> Result<TypeName, Diagnostic> {
        if depth == MAX_TYPE_NESTING {
            let message = format!("types nest more than {MAX_TYPE_NESTING} deep");
            return Err(Diagnostic::error("too-deep", message, tokens[0].span()));
        }
        let index = self.qualifiers.len();
        match self.qualifier(Keyword::Type, tokens, site, depth + 1) {
            [] => Ok(TypeName::Spirv(index)),
            rest => Err(syntax(
                format!(
                    "expected `,` or `)` after the type, found {}",
                    rest[0].quoted()
                ),
                span_of(rest),
            )),
        }
    }

    /// An expression that becomes the id of a constant.
    fn constant(
        &mut self,
        keyword: Keyword,
        tokens: Tokens<'_>,
        written: &Written,
    ) -> Result<Argument, Diagnostic> {
        let not_constant = |message: String| {
            Err(Diagnostic::error(
                "constant-required",
                message,
                written.span,
            ))
        };
        let is_bare = tokens
            .iter()
            .filter(|token| !token.is("(") && !token.is(")"))
            .count()
            == 1;
        let warning = match self.names.constness(tokens) {
            Constness::Constant(value) => {
                let scalar = value.as_scalar().filter(|scalar| fits_operand(scalar.ty()));
                return scalar.map(Argument::Constant).ok_or_else(|| {
                    let message = format!(
                        "expected an int, uint, float or bool, found {written} of type `{}`",
                        value.ty()
                    );
                    Diagnostic::error("type-not-allowed", message, written.span)
                });
            }
            Constness::Varying(name) => {
                return not_constant(format!(
                    "expected a constant, but {} is not constant",
                    name.quoted()
                ));
            }
            Constness::Unfolded(name) => {
                return not_constant(format!(
                    "expected a constant, but glslang does not fold `{name}`"
                ));
            }
            Constness::Faulty(error) => return Err(error),
            Constness::Specialized(name) if keyword == Keyword::Type => format!(
                "glslang 16.6 crashes on a specialization constant, such as {}, in a type",
                name.quoted()
            ),
            Constness::Specialized(name) if !is_bare => format!(
                "glslang 16.6 crashes on an expression over the specialization constant {}; give it a `const` name first",
                name.quoted()
            ),
            // In a type, an unknown name may be one of GLSL's opaque types.
            Constness::Unknown if keyword != Keyword::Type && self.is_undeclared(tokens) => {
                let message = format!("{written} is not declared before this");
                self.report
                    .push(Diagnostic::error("undeclared", message, written.span));
                return Ok(Argument::Name);
            }
            _ => return Ok(Argument::Name),
        };
        self.report
            .push(Diagnostic::warning("glslang-crash", warning, written.span));
        Ok(Argument::Name)
    }

    fn is_undeclared(&self, tokens: Tokens<'_>) -> bool {
        matches!(tokens, [name] if !self.is_fragment && !self.may_be_macro(&name.text) && !name.text.starts_with("gl_") && self.names.get(&name.text).is_none())
    }
}

/// The value of one bare int, uint, float or bool token.
fn literal(tokens: Tokens<'_>) -> Result<Option<Scalar>, Diagnostic> {
    Ok(match tokens {
        [only] if only.kind == TokenKind::Number => {
            Some(number(only)?).filter(|value| fits_operand(value.ty()))
        }
        [only] => only.text.parse::<bool>().ok().map(Scalar::from),
        _ => None,
    })
}

/// Whether glslang takes a constant of this type as an operand.
pub(super) fn fits_operand(ty: ScalarType) -> bool {
    matches!(
        ty,
        ScalarType::Int | ScalarType::Uint | ScalarType::Float | ScalarType::Bool
    )
}
