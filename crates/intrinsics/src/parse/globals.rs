//! The global names that an operand may use.

use std::collections::BTreeSet;

use spvlens_glsl::{Constants, Folded, Token, TokenKind, evaluate, type_named};

use super::declaration::Head;
use super::tokens::{Tokens, span_of, split_at_commas};

#[derive(Default)]
pub(super) struct Globals {
    constants: Constants,
    variables: BTreeSet<String>,
}

impl Globals {
    /// Notes what a global statement declares. A specialization constant stays unknown, as does a
    /// constant that depends on one.
    pub(super) fn declare(&mut self, head: &Head<'_>) {
        let (Some(name), Some([ty])) = (head.name, head.ty) else {
            return;
        };
        if !head.has_word("const") {
            self.variables.insert(name.text.to_string());
            return;
        }
        if head.is_specialization || type_named(&ty.text).is_none() {
            return;
        }
        for (index, declarator) in split_at_commas(head.rest).enumerate() {
            let (name, initializer) = match declarator {
                [equals, initializer @ ..] if index == 0 && equals.is("=") => (name, initializer),
                [name, equals, initializer @ ..] if equals.is("=") => (name, initializer),
                _ => continue,
            };
            // As a constructor's argument, the initializer is converted to the declared type.
            let bracket = |text| Token::new(TokenKind::Punctuator, text, name.span);
            let converted = [&[ty.clone(), bracket("(")], initializer, &[bracket(")")]].concat();
            if let Some(value) = self.fold(&converted).value() {
                self.constants.define(&*name.text, value);
            }
        }
    }

    pub(super) fn fold(&self, expression: Tokens<'_>) -> Folded {
        evaluate(expression, &self.constants, span_of(expression))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.is_variable(name) || self.constants.get(name).is_some()
    }

    pub(super) fn is_variable(&self, name: &str) -> bool {
        self.variables.contains(name)
    }
}
