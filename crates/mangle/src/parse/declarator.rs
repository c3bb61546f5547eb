//! The stars, brackets and name that follow a parameter's leading words.

use std::sync::Arc;

use spvlens_diagnostic::{Diagnostic, Span};

use super::{Parser, Result};
use crate::lexer::Kind;
use crate::limits::{self, MAX_NESTING};
use crate::signature::{AddressSpace, Parameters, Pointee, Qualifiers, Scalar, Type};
use crate::support::{misplaced_restrict, no_pointers_to};
use crate::vocabulary::keyword;

/// One step from a type to a type derived from it.
enum Step {
    Pointer(Qualifiers),
    /// A reference of C++, with its code.
    Reference(char),
    Array(Length),
    Block(Parameters),
}

enum Length {
    Missing,
    Number(u64),
    /// A macro or an expression, at this span.
    Unknown(Span),
}

impl Parser<'_> {
    /// One parameter's type, adjusted as C adjusts it (C11 6.7.6.3).
    pub(super) fn parameter(&mut self) -> Result<Type> {
        let start = self.peek().span;
        let declared = self.declared()?;
        self.adjusted(declared, start)
    }

    /// The type that the next words and their declarator give.
    pub(super) fn declared(&mut self) -> Result<Pointee> {
        let start = self.peek().span;
        let (qualifiers, ty) = self.specifiers()?;
        self.derived(start, qualifiers, ty)
    }

    /// The type that the next declarator makes of the one whose words began at `start`.
    pub(super) fn derived(
        &mut self,
        start: Span,
        qualifiers: Qualifiers,
        ty: Type,
    ) -> Result<Pointee> {
        let depth = self.depth;
        // A typedef brings its own levels.
        self.depth += (0..MAX_NESTING)
            .take_while(|&levels| ty.is_deeper_than(levels))
            .count();
        if self.depth > MAX_NESTING {
            return Err(limits::too_deep(self.since(start)));
        }
        let steps = self.declarator()?;
        self.depth = depth;

        let mut declared = Pointee::Object(qualifiers, ty);
        let mut unknown_length = None;
        for step in steps {
            // Only the outermost length vanishes from the type.
            if let Some(span) = unknown_length {
                let message = "this length is part of the symbol, so it must be a plain number";
                return Err(Diagnostic::error("invalid-type", message, span));
            }
            if let Some(fault) = fault_of_step(&declared, &step) {
                return Err(self.invalid(start, fault));
            }
            if self.is_reference(declared.element().1) {
                return Err(self.invalid(start, "a reference cannot be part of another type"));
            }
            declared = match step {
                Step::Reference(code) => {
                    Pointee::Object(Qualifiers::default(), self.reference(code, declared))
                }
                Step::Pointer(own) => Pointee::Object(own, Type::Pointer(Arc::new(declared))),
                Step::Block(parameters) => {
                    Pointee::Object(Qualifiers::default(), Type::Block(Arc::new(parameters)))
                }
                Step::Array(Length::Number(n)) => Pointee::Array(Some(n), Arc::new(declared)),
                Step::Array(length) => {
                    if let Length::Unknown(span) = length {
                        unknown_length = Some(span);
                    }
                    Pointee::Array(None, Arc::new(declared))
                }
            };
        }
        Ok(declared)
    }

    fn adjusted(&self, declared: Pointee, start: Span) -> Result<Type> {
        match declared {
            Pointee::Array(_, element) if self.scope.is_sycl => Ok(Type::Pointer(element)),
            // The parameter is private, and an array's address space is that of its elements.
            Pointee::Array(_, element) => Ok(Type::Pointer(Arc::new(
                element.in_space(AddressSpace::Private, &Type::clone),
            ))),
            Pointee::Object(
                Qualifiers {
                    space: Some(space), ..
                },
                _,
            ) if space != AddressSpace::Private => {
                let message = format!(
                    "a parameter itself cannot be `{}`; only what it points at can",
                    space.name()
                );
                Err(self.invalid(start, message))
            }
            Pointee::Object(own, ty) if own.is_restrict && !matches!(ty, Type::Pointer(_)) => {
                Err(self.invalid(start, misplaced_restrict(&ty)))
            }
            Pointee::Object(_, ty) => Ok(ty),
        }
    }

    /// The steps that a declarator takes, innermost first.
    fn declarator(&mut self) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        while self.peek().text == "*" {
            self.descend()?;
            self.at += 1;
            let mut qualifiers = Qualifiers::default();
            self.qualifiers(&mut qualifiers)?;
            steps.push(Step::Pointer(qualifiers));
        }
        if self.peek().text == "&" {
            self.descend()?;
            self.at += 1;
            steps.push(Step::Reference(if self.eat("&") { 'O' } else { 'R' }));
        }
        let mut enclosed = Vec::new();
        match (self.peek().text, self.peek_second().text) {
            ("(", "^") => {
                self.descend()?;
                self.at += 2;
                self.qualifiers(&mut Qualifiers::default())?;
                self.skip_name();
                self.expect(")")?;
                steps.push(Step::Block(self.parameters()?.0));
            }
            ("(", "*" | "&") => {
                self.at += 1;
                enclosed = self.declarator()?;
                self.expect(")")?;
            }
            _ => self.skip_name(),
        }
        let pointers = steps.len();
        while self.peek().text == "[" {
            self.descend()?;
            steps.insert(pointers, Step::Array(self.length()?));
        }
        if self.peek().text == "(" {
            let message = "OpenCL C has no function pointers, and no macro is expanded here";
            return Err(Diagnostic::error("invalid-type", message, self.peek().span));
        }
        steps.append(&mut enclosed);
        Ok(steps)
    }

    fn skip_name(&mut self) {
        let token = self.peek();
        self.at += usize::from(token.kind == Kind::Word && keyword(token.text).is_none());
    }

    /// An array's length, in its brackets.
    fn length(&mut self) -> Result<Length> {
        let (start, span) = (self.at, self.peek().span);
        self.skip_brackets("[", "]")?;
        let number = match &self.tokens[start + 1..self.at - 1] {
            [] => return Ok(Length::Missing),
            [token] if token.kind == Kind::Number => integer(token.text),
            _ => None,
        };
        Ok(number.map_or(Length::Unknown(self.since(span)), Length::Number))
    }

    pub(super) fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(limits::too_deep(self.peek().span));
        }
        Ok(())
    }
}

/// Why `step` cannot be taken from `declared`, if it cannot.
fn fault_of_step(declared: &Pointee, step: &Step) -> Option<String> {
    let is_void = matches!(declared, Pointee::Object(_, Type::Scalar(Scalar::Void)));
    match step {
        Step::Block(_) if !is_void => Some("a block parameter must return `void`".to_owned()),
        Step::Array(_) if is_void || matches!(declared, Pointee::Array(None, _)) => {
            Some("the elements of this array have no size".to_owned())
        }
        _ => {
            let (_, ty) = declared.element();
            (!ty.can_be_target()).then(|| no_pointers_to(ty))
        }
    }
}

/// The value of a C integer constant.
pub(super) fn integer(text: &str) -> Option<u64> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    match digits
        .strip_prefix("0x")
        .or_else(|| digits.strip_prefix("0X"))
    {
        Some(hex) => u64::from_str_radix(hex, 16).ok(),
        None => u64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }).ok(),
    }
}
