//! What glslang accepts and then loses, because of where a qualifier stands.

use std::collections::BTreeMap;

use spvlens_diagnostic::Diagnostic;
use spvlens_grammar::enumerants::Decoration;

use super::Parser;
use super::declaration::Head;
use super::tokens::{Tokens, span_of};
use crate::report::Report;
use crate::{Keyword, Qualifier, Site};

/// Marks `qualifier` as lost if it is a decoration, which `place` cannot have.
pub(super) fn dropped(qualifier: &mut Qualifier, place: &str, report: &mut Report) {
    if qualifier.keyword.is_decoration() && qualifier.is_well_formed {
        qualifier.is_dropped = true;
        let message = format!("glslang silently drops `{}` on {place}", qualifier.keyword);
        report.push(Diagnostic::warning("dropped", message, qualifier.span));
    }
}

impl Parser<'_> {
    /// Looks at the qualifiers of a whole declaration that is not a parameter.
    pub(super) fn find_traps(&mut self, head: &Head<'_>, site: Site) {
        let is_requalified = head.name.is_none()
            && matches!(head.ty, Some([name]) if self.names.get(&name.text).is_some());
        let mut strings = BTreeMap::new();
        for &index in &head.qualifiers {
            let qualifier = &mut self.qualifiers[index];
            let number = qualifier.number.as_ref().map(|number| number.value);
            match qualifier.keyword {
                _ if head.is_function() => dropped(qualifier, "a return type", self.report),
                _ if is_requalified => dropped(
                    qualifier,
                    "a variable that is already declared",
                    self.report,
                ),
                Keyword::DecorateId if site == Site::StructMember => {
                    dropped(qualifier, "a member of a structure", self.report)
                }
                Keyword::DecorateString if *strings.entry(number).or_insert(index) != index => {
                    dropped(
                        qualifier,
                        "a declaration that already has this decoration",
                        self.report,
                    );
                }
                Keyword::Decorate
                    if number == Some(Decoration::Location.0) && head.has_location =>
                {
                    let message =
                        "`layout` also gives a `Location`, and a variable may have only one";
                    self.report
                        .push(Diagnostic::warning("also-emitted", message, qualifier.span));
                }
                _ => {}
            }
        }
        let storage = head.position(Keyword::StorageClass);
        let ty = head
            .items
            .iter()
            .position(|item| head.ty.is_some_and(|ty| std::ptr::eq(*item, ty)));
        if let Some((storage, ty)) = storage.zip(ty).filter(|&(storage, ty)| storage + 1 < ty) {
            let message = "`spirv_storage_class` must be the last qualifier, or glslang emits the class 4294967295";
            let warning =
                Diagnostic::warning("qualifier-order", message, span_of(head.items[storage]));
            self.offer_swap(warning, "Move it to the end", &head.items[storage..ty], 1);
        }
    }

    pub(super) fn find_traps_in_parameter(&mut self, head: &Head<'_>, is_of_instruction: bool) {
        for &index in &head.qualifiers {
            dropped(&mut self.qualifiers[index], "a parameter", self.report);
        }
        if !is_of_instruction {
            return;
        }
        let passing = head
            .position(Keyword::Literal)
            .or(head.position(Keyword::ByReference));
        let writes = head
            .words
            .iter()
            .find(|word| word.is("out") || word.is("inout"));
        match (passing, writes) {
            (Some(position @ 1..), _) => {
                let keyword = &head.items[position][0];
                let message = format!(
                    "{} must be the first qualifier, or glslang ignores it",
                    keyword.quoted()
                );
                let warning = Diagnostic::warning("qualifier-order", message, keyword.span());
                self.offer_swap(
                    warning,
                    "Move it to the front",
                    &head.items[..=position],
                    position,
                );
            }
            (None, Some(word)) => {
                let message = format!(
                    "{} alone passes the value, so the instruction cannot write to it",
                    word.quoted()
                );
                let warning = Diagnostic::warning("pointer-expected", message, word.span());
                self.report.push(
                    self.written(head.items[0])
                        .offer_prefix(warning, Keyword::ByReference),
                );
            }
            _ => {}
        }
    }

    /// Offers to exchange the first `count` of `items` with the rest.
    fn offer_swap(&mut self, warning: Diagnostic, label: &str, items: &[Tokens<'_>], count: usize) {
        let [front, back] =
            [&items[..count], &items[count..]].map(|items| self.written(&items.concat()));
        // Within a qualifier a macro does no harm, as long as the keyword and the end are in the text.
        let is_in_text = |item: &Tokens<'_>| {
            [&item[..1], &item[item.len() - 1..]]
                .iter()
                .all(|end| self.written(end).is_verbatim)
        };
        let texts = self
            .source
            .get(front.span.range())
            .zip(self.source.get(back.span.range()));
        self.report.push(
            match texts
                .filter(|_| items.iter().all(is_in_text) && front.span.end <= back.span.start)
            {
                Some((first, second)) => warning.with_fix(
                    label,
                    front.span.join(back.span),
                    format!("{second} {first}"),
                ),
                None => warning,
            },
        );
    }
}
