//! Where glslang lets each qualifier stand.

use std::collections::BTreeSet;

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_glsl::{Token, type_named};

use super::declaration::Head;
use super::names::Meaning;
use super::operand::fits_operand;
use super::tokens::Tokens;
use super::{Parser, syntax};
use crate::{Keyword, Site};

const STORAGE_WORDS: [&str; 7] = ["const", "in", "out", "inout", "uniform", "buffer", "shared"];

impl Parser<'_> {
    pub(super) fn place_mode(&mut self, index: usize, has_semicolon: bool) {
        let mode = &self.qualifiers[index];
        if mode.site != Site::Global {
            self.misplaced(index, "must stand outside every function and block");
        } else if !has_semicolon && mode.is_well_formed && !self.is_fragment {
            let message = format!(
                "expected `;` after `{}`, which is a statement of its own",
                mode.keyword
            );
            self.report.push(syntax(message, mode.span));
        }
    }

    /// Checks that the prototype of an instruction, whose last token is `last`, has its `;`.
    pub(super) fn end_prototype(
        &mut self,
        head: &Head<'_>,
        last: &Token<'_>,
        end: Option<&Token<'_>>,
    ) {
        let instruction = self.find(head, Keyword::Instruction);
        if instruction.is_some_and(|index| self.qualifiers[index].is_well_formed)
            && end.is_none_or(|end| end.is("}"))
        {
            let message = "`spirv_instruction` needs a `;` after its prototype";
            let error = Diagnostic::error("misplaced", message, last.span());
            let after = Span::new(last.span().end, last.span().end);
            let written = self.written(std::slice::from_ref(last));
            self.report
                .push(written.offer_edit(error, "Add `;`", after, ";"));
        }
    }

    /// Checks the qualifiers of a variable, a block, a member or a function.
    pub(super) fn place(&mut self, head: &Head<'_>, end: Option<&Token<'_>>, site: Site) {
        // A structure may be defined in the place of a type.
        let has_structure = head.has_word("struct");
        let opens_braces = end.is_some_and(|end| end.is("{")) && !has_structure;
        let has_storage = STORAGE_WORDS.iter().any(|word| head.has_word(word));
        let is_initialized = head.rest.iter().any(|token| token.is("="));
        let first_storage_class = self.find(head, Keyword::StorageClass);
        let mut decorations = BTreeSet::new();
        for &index in &head.qualifiers {
            let qualifier = &self.qualifiers[index];
            let number = qualifier.number.as_ref().map(|number| number.value);
            let fault = match qualifier.keyword {
                _ if !qualifier.is_well_formed => continue,
                Keyword::Instruction
                    if !head.is_function()
                        && (has_structure || (self.is_fragment && head.ty.is_none())) =>
                {
                    continue;
                }
                Keyword::Instruction if !head.is_function() => {
                    "must be followed by a function's prototype"
                }
                Keyword::Instruction if opens_braces => {
                    "declares a function that cannot have a body"
                }
                Keyword::Literal | Keyword::ByReference => "can only qualify a parameter",
                Keyword::DecorateId if site == Site::BlockMember => {
                    "cannot qualify a member of a block"
                }
                Keyword::StorageClass
                    if site != Site::Global || (opens_braces && !is_initialized) =>
                {
                    "can only qualify a global variable that is not a block"
                }
                Keyword::StorageClass if has_storage || first_storage_class != Some(index) => {
                    "cannot be combined with another storage qualifier"
                }
                Keyword::StorageClass if is_initialized => {
                    "cannot qualify a variable with an initializer"
                }
                // A string after a plain decoration counts as its repetition.
                Keyword::DecorateString if decorations.contains(&(Keyword::Decorate, number)) => {
                    self.repeated(index, Keyword::Decorate);
                    continue;
                }
                keyword @ (Keyword::Decorate | Keyword::DecorateId)
                    if !decorations.insert((keyword, number)) =>
                {
                    self.repeated(index, keyword);
                    continue;
                }
                _ => continue,
            };
            self.misplaced(index, fault);
        }
    }

    pub(super) fn place_on_parameter(&mut self, head: &Head<'_>, is_of_instruction: bool) {
        for &index in &head.qualifiers {
            match self.qualifiers[index].keyword {
                Keyword::Literal if !is_of_instruction => {
                    self.misplaced(
                        index,
                        "can only qualify a parameter of a `spirv_instruction`",
                    );
                }
                Keyword::StorageClass => self.misplaced(index, "cannot qualify a parameter"),
                _ => {}
            }
        }
        let is_allowed = |ty: Tokens<'_>| match type_named(&ty[0].text) {
            Some(ty) => fits_operand(ty.scalar()),
            None => !ty[0].is("spirv_type") && self.names.get(&ty[0].text) != Some(Meaning::Type),
        };
        if let Some(ty) = head
            .ty
            .filter(|ty| head.position(Keyword::Literal) == Some(0) && !is_allowed(ty))
        {
            let found = self.written(ty);
            let message =
                format!("`spirv_literal` needs an int, uint, float or bool, found {found}");
            self.report
                .push(Diagnostic::error("type-not-allowed", message, found.span));
        }
        self.find_traps_in_parameter(head, is_of_instruction);
    }

    fn repeated(&mut self, index: usize, earlier: Keyword) {
        let qualifier = &self.qualifiers[index];
        let number = qualifier.number.as_ref().map_or(0, |number| number.value);
        let message = format!("this declaration already has `{earlier}` with decoration {number}");
        self.report.push(Diagnostic::error(
            "repeated-decoration",
            message,
            qualifier.span,
        ));
    }

    fn misplaced(&mut self, index: usize, fault: &str) {
        let qualifier = &self.qualifiers[index];
        let message = format!("`{}` {fault}", qualifier.keyword);
        self.report
            .push(Diagnostic::error("misplaced", message, qualifier.span));
    }
}
