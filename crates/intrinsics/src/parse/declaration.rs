//! Declarations, read only as far as needed to tell what each qualifier belongs to.

use std::ops::Range;

use spvlens_glsl::Token;

use super::tokens::{Tokens, is_name, item_length, split_at_commas};
use super::{Parser, syntax};
use crate::limits::MAX_ARGUMENTS;
use crate::{Keyword, Site, TypeName};

/// GLSL's own qualifiers, as far as they can stand before a type whose name or absence matters: on
/// parameters, return types and constants.
const QUALIFIER_WORDS: &str = "const in out inout highp mediump lowp precise invariant coherent \
devicecoherent queuefamilycoherent workgroupcoherent subgroupcoherent shadercallcoherent nonprivate \
nontemporal volatile restrict readonly writeonly nonuniformEXT";

/// A declaration up to its first name.
#[derive(Default)]
pub(super) struct Head<'t> {
    /// The indices of the `spirv_*` qualifiers that stand directly in it.
    pub(super) qualifiers: Vec<usize>,
    /// Every name and keyword of GLSL in it.
    pub(super) words: Vec<&'t Token<'t>>,
    /// Each qualifier, type, name and array size in it.
    pub(super) items: Vec<Tokens<'t>>,
    pub(super) is_specialization: bool,
    pub(super) has_location: bool,
    pub(super) is_array: bool,
    pub(super) ty: Option<Tokens<'t>>,
    pub(super) name: Option<&'t Token<'t>>,
    /// What follows: parameters, an initializer or more names.
    pub(super) rest: Tokens<'t>,
}

impl<'t> Head<'t> {
    /// Where `keyword` stands among the items.
    pub(super) fn position(&self, keyword: Keyword) -> Option<usize> {
        self.items
            .iter()
            .position(|item| item[0].is(keyword.name()))
    }

    /// The type with its array sizes, wherever those stand.
    pub(super) fn whole_type(&self) -> Vec<Token<'t>> {
        let sizes = self.items.iter().copied().filter(|item| item[0].is("["));
        self.ty
            .into_iter()
            .chain(sizes)
            .flatten()
            .cloned()
            .collect()
    }

    /// The variables that it declares, each with its initializer unless it is an array.
    pub(super) fn declarators(
        &self,
    ) -> impl Iterator<Item = (&'t Token<'t>, Option<Tokens<'t>>)> + use<'t> {
        let initializer = |tokens: Tokens<'t>| {
            tokens
                .split_first()
                .filter(|(first, _)| first.is("="))
                .map(|(_, rest)| rest)
        };
        let mut pieces = split_at_commas(if self.name.is_some() { self.rest } else { &[] });
        let own = pieces.next().and_then(initializer);
        let first = self.name.map(|name| (name, own));
        let others = pieces
            .filter_map(<[_]>::split_first)
            .filter(|(name, _)| is_name(name));
        first
            .into_iter()
            .chain(others.map(move |(name, rest)| (name, initializer(rest))))
    }

    pub(super) fn has_word(&self, word: &str) -> bool {
        self.words.iter().any(|token| token.is(word))
    }

    pub(super) fn is_function(&self) -> bool {
        self.name.is_some() && self.rest.first().is_some_and(|token| token.is("("))
    }
}

impl Parser<'_> {
    /// Reads one statement, which `end` closes unless the text or the next statement cuts it short.
    /// `is_last` if it ends a function.
    pub(super) fn statement(
        &mut self,
        mut tokens: Tokens<'_>,
        end: Option<&Token<'_>>,
        is_last: bool,
    ) {
        let (site, opens_braces) = (self.site(), end.is_some_and(|end| end.is("{")));
        if let Some(keyword) = self.keyword(tokens).filter(|keyword| keyword.is_mode()) {
            let index = self.qualifiers.len();
            tokens = self.qualifier(keyword, tokens, site, 0);
            self.place_mode(
                index,
                tokens.is_empty() && end.is_some_and(|end| end.is(";")),
            );
            self.statement += 1;
        }
        let first = self.qualifiers.len();
        let mut head = self.head(tokens, site);
        if opens_braces && head.rest.is_empty() {
            head.name = head.words.last().copied();
        }
        self.name_subjects(first..self.qualifiers.len(), head.name);
        self.describe_subjects(&head);
        // A fragment may be loose qualifiers, or one parameter.
        if !self.is_fragment || end.is_some() {
            self.place(&head, end, site);
            self.find_traps(&head, site);
        }

        let (mut rest, mut parameters) = (head.rest, Vec::new());
        if head.is_function() {
            let list;
            (list, rest) = rest.split_at(item_length(rest));
            parameters = self.prototype(&head, list);
            self.end_prototype(&head, &tokens[tokens.len() - 1], end);
        } else if matches!(site, Site::BlockMember | Site::StructMember) {
            self.declare_members(&head);
        } else {
            self.declare_loop_variable(tokens);
            self.calls(if head.name.is_some() { rest } else { tokens }, is_last);
            if !opens_braces || !rest.is_empty() {
                self.names.declare(&head);
            }
        }
        self.expression(rest, site);
        if opens_braces {
            self.open(&head, first);
            self.enter_function(&head, &parameters);
        }
    }

    fn describe_subjects(&mut self, head: &Head<'_>) {
        if head.qualifiers.is_empty() {
            return;
        }
        let further = head.declarators().skip(1).take(MAX_ARGUMENTS);
        let further =
            Vec::from_iter(further.map(|(name, _)| self.written(std::slice::from_ref(name)).text));
        let ty = self.type_name(head);
        for &index in head.qualifiers.iter().take(MAX_ARGUMENTS) {
            self.qualifiers[index].further_subjects.clone_from(&further);
            self.qualifiers[index].ty.clone_from(&ty);
        }
    }

    /// The index of the first such qualifier in `head`.
    pub(super) fn find(&self, head: &Head<'_>, keyword: Keyword) -> Option<usize> {
        head.qualifiers
            .iter()
            .copied()
            .find(|&index| self.qualifiers[index].keyword == keyword)
    }

    pub(super) fn head<'t>(&mut self, mut tokens: Tokens<'t>, site: Site) -> Head<'t> {
        let mut head = Head::default();
        // The last two things that are not qualifiers are the type and the name.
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
                let has = |word| tokens[..length].iter().any(|token| token.is(word));
                head.is_specialization |= has("constant_id");
                head.has_location |= has("location");
            } else if is_name(first) && !matches!(&*first.text, "return" | "else" | "do") {
                head.words.push(first);
                if !QUALIFIER_WORDS.split(' ').any(|word| first.is(word)) {
                    before_last = last.replace(&tokens[..length]);
                }
            } else if first.is("[") {
                head.is_array = true;
            } else {
                break;
            }
            head.items.push(&tokens[..length]);
            tokens = &tokens[length..];
        }
        (head.ty, head.name) = match (before_last, last) {
            (Some(ty), Some([name])) => (Some(ty), Some(name)),
            _ => (last, None),
        };
        head.rest = tokens;
        head
    }

    pub(super) fn name_subjects(&mut self, qualifiers: Range<usize>, name: Option<&Token<'_>>) {
        let name = name.map(|name| self.written(std::slice::from_ref(name)).text);
        for qualifier in &mut self.qualifiers[qualifiers] {
            qualifier.subject.clone_from(&name);
        }
    }

    pub(super) fn type_name(&self, head: &Head<'_>) -> Option<TypeName> {
        let own = head
            .qualifiers
            .iter()
            .rfind(|&&index| self.qualifiers[index].keyword == Keyword::Type);
        let named = || {
            head.ty
                .map(|_| TypeName::Glsl(self.written(&head.whole_type()).text))
        };
        own.map(|&index| TypeName::Spirv(index)).or_else(named)
    }

    /// Reads the qualifiers outside the head of a declaration: a type may stand there, as in a `for`
    /// loop, and so may the qualifiers of that loop's variable.
    pub(super) fn expression(&mut self, mut tokens: Tokens<'_>, site: Site) {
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
