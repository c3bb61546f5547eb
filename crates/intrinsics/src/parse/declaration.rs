//! Declarations, read only as far as needed to tell what each qualifier belongs to.

use std::ops::Range;

use spvlens_glsl::Token;

use super::arguments::too_many;
use super::tokens::{Tokens, is_name, item_length, span_of, split_at_commas};
use super::{Parser, syntax};
use crate::limits::MAX_ARGUMENTS;
use crate::{Argument, Keyword, Operand, Passing, Prototype, Site};

/// GLSL's own qualifiers, as far as they can stand before a type whose name or absence matters: on
/// parameters, return types and constants.
const QUALIFIER_WORDS: [&str; 15] = [
    "const",
    "in",
    "out",
    "inout",
    "highp",
    "mediump",
    "lowp",
    "precise",
    "coherent",
    "volatile",
    "restrict",
    "readonly",
    "writeonly",
    "nonuniformEXT",
    "invariant",
];

/// A declaration up to its first name.
#[derive(Default)]
pub(super) struct Head<'t> {
    /// The indices of the `spirv_*` qualifiers that stand directly in it.
    pub(super) qualifiers: Vec<usize>,
    /// Every name and keyword of GLSL in it.
    pub(super) words: Vec<&'t Token<'t>>,
    pub(super) is_specialization: bool,
    pub(super) ty: Option<Tokens<'t>>,
    pub(super) name: Option<&'t Token<'t>>,
    /// What follows: parameters, an initializer or more names.
    pub(super) rest: Tokens<'t>,
}

impl Head<'_> {
    pub(super) fn has_word(&self, word: &str) -> bool {
        self.words.iter().any(|token| token.is(word))
    }

    pub(super) fn is_function(&self) -> bool {
        self.name.is_some() && self.rest.first().is_some_and(|token| token.is("("))
    }
}

impl Parser<'_> {
    /// Reads one statement, which `end` closes unless the text or the next statement cuts it short.
    pub(super) fn statement(
        &mut self,
        mut tokens: Tokens<'_>,
        end: Option<&Token<'_>>,
        site: Site,
    ) {
        let has_keyword = tokens.iter().any(|token| token.text.starts_with("spirv_"));
        if !has_keyword && site != Site::Global {
            return;
        }
        if let Some(keyword) = self.keyword(tokens).filter(|keyword| keyword.is_mode()) {
            let index = self.qualifiers.len();
            tokens = self.qualifier(keyword, tokens, site, 0);
            self.place_mode(
                index,
                tokens.is_empty() && end.is_some_and(|end| end.is(";")),
            );
        }
        let first = self.qualifiers.len();
        let mut head = self.head(tokens, site);
        if end.is_some_and(|end| end.is("{")) && head.rest.is_empty() {
            head.name = head.words.last().copied();
        }
        self.name_subjects(first..self.qualifiers.len(), head.name);
        self.place(&head, end, site);

        let mut rest = head.rest;
        if head.is_function() {
            let (list, after) = rest.split_at(item_length(rest));
            let instruction = self.find(&head, Keyword::Instruction);
            self.prototype(&head, list, instruction);
            rest = after;
        } else if site == Site::Global {
            self.globals.declare(&head);
        }
        self.expression(rest, site);
    }

    /// The index of the first such qualifier in `head`.
    pub(super) fn find(&self, head: &Head<'_>, keyword: Keyword) -> Option<usize> {
        head.qualifiers
            .iter()
            .copied()
            .find(|&index| self.qualifiers[index].keyword == keyword)
    }

    fn head<'t>(&mut self, mut tokens: Tokens<'t>, site: Site) -> Head<'t> {
        let mut head = Head::default();
        // The last two things that are no qualifier are the type and the name.
        let (mut before_last, mut last) = (None, None);
        while let Some(first) = tokens.first() {
            let mut length = item_length(tokens);
            if let Some(keyword) = self.keyword(tokens) {
                head.qualifiers.push(self.qualifiers.len());
                length = tokens.len() - self.qualifier(keyword, tokens, site, 0).len();
                if keyword == Keyword::Type {
                    before_last = last.replace(&tokens[..length]);
                }
            } else if first.is("layout") {
                length += item_length(&tokens[1..]);
                head.is_specialization |=
                    tokens[..length].iter().any(|token| token.is("constant_id"));
            } else if is_name(first) && !matches!(&*first.text, "return" | "else") {
                head.words.push(first);
                if !QUALIFIER_WORDS.contains(&&*first.text) {
                    before_last = last.replace(&tokens[..length]);
                }
            } else if !first.is("[") {
                break;
            }
            tokens = &tokens[length..];
        }
        (head.ty, head.name) = match (before_last, last) {
            (Some(ty), Some([name])) => (Some(ty), Some(name)),
            _ => (last, None),
        };
        head.rest = tokens;
        head
    }

    fn name_subjects(&mut self, qualifiers: Range<usize>, name: Option<&Token<'_>>) {
        let name = name.map(|name| self.written(std::slice::from_ref(name)).text);
        for qualifier in &mut self.qualifiers[qualifiers] {
            qualifier.subject.clone_from(&name);
        }
    }

    /// Reads a function's parameter list, and gives it to its instruction if it has one.
    fn prototype(&mut self, function: &Head<'_>, list: Tokens<'_>, instruction: Option<usize>) {
        let (inner, is_closed) = match list {
            [_, only, close] if only.is("void") && close.is(")") => (&list[..0], true),
            [_, inner @ .., close] if close.is(")") => (inner, true),
            _ => (&list[1..], false),
        };
        let mut fault = (!is_closed).then(|| syntax("this `(` has no `)`", list[0].span));
        let mut operands = Vec::new();
        for tokens in split_at_commas(inner) {
            if operands.len() == MAX_ARGUMENTS {
                fault = Some(too_many(span_of(list)));
                break;
            }
            let first = self.qualifiers.len();
            let head = self.head(tokens, Site::Parameter);
            self.name_subjects(first..self.qualifiers.len(), head.name);
            self.place_on_parameter(&head, instruction.is_some());
            self.expression(head.rest, Site::Parameter);
            if head.ty.is_none() || !head.rest.is_empty() {
                let span = span_of(if tokens.is_empty() { list } else { tokens });
                fault.get_or_insert(syntax(
                    "expected a parameter: a type, and perhaps a name",
                    span,
                ));
            }
            let passing = match (
                self.find(&head, Keyword::Literal),
                self.find(&head, Keyword::ByReference),
            ) {
                (Some(_), _) => Passing::Literal,
                (_, Some(_)) => Passing::Reference,
                _ => Passing::Value,
            };
            operands.push(Operand {
                written: self.written(tokens),
                argument: Argument::Parameter(passing),
                role: None,
                meaning: Vec::new(),
            });
        }
        let Some((index, ty)) = instruction.zip(function.ty) else {
            return;
        };
        let prototype = Prototype {
            return_type: self.written(ty),
            parameters: span_of(list),
        };
        let qualifier = &mut self.qualifiers[index];
        qualifier.prototype = Some(prototype);
        qualifier.operands = operands;
        if let Some(fault) = fault {
            qualifier.is_well_formed = false;
            self.report.push(fault);
        }
    }

    /// Reads the qualifiers in what is no declaration's head: a type may stand there, as in a `for`
    /// loop, and so may the qualifiers of that loop's variable.
    fn expression(&mut self, mut tokens: Tokens<'_>, site: Site) {
        while !tokens.is_empty() {
            let Some(keyword) = self.keyword(tokens) else {
                tokens = &tokens[1..];
                continue;
            };
            let first = self.qualifiers.len();
            let head = self.head(tokens, site);
            self.name_subjects(first..self.qualifiers.len(), head.name);
            let qualifier = &self.qualifiers[first];
            if head.name.is_none()
                && keyword != Keyword::Type
                && qualifier.is_well_formed
                && !self.is_fragment
            {
                let message = format!("`{keyword}` qualifies a declaration, not an expression");
                self.report.push(syntax(message, qualifier.span));
            }
            tokens = head.rest;
        }
    }
}
