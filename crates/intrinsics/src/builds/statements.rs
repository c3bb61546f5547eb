//! The statements of all builds in the order of the text. Of those too late to be listed, only the names stay.

use std::collections::BTreeMap;

use spvlens_diagnostic::Span;

use crate::limits::MAX_QUALIFIERS;
use crate::{Qualifier, TypeName};

#[derive(Default)]
pub(super) struct Statements {
    /// The first ones in the order of the text, with enough qualifiers for the list.
    kept: Vec<Statement>,
    /// How many qualifiers all have.
    count: usize,
    /// Where each name first stands: the offset of its statement, and how many names were added before it.
    names: BTreeMap<&'static str, (usize, usize)>,
    name_count: usize,
}

struct Statement {
    /// Its offset in the source.
    offset: usize,
    /// The index of its first qualifier among those of its build.
    first: usize,
    qualifiers: Vec<Qualifier>,
}

/// What is left of the qualifiers of all builds.
#[derive(Default)]
pub(crate) struct Listed {
    /// In order, up to one more than [`MAX_QUALIFIERS`].
    pub(crate) qualifiers: Vec<Qualifier>,
    /// How many there were.
    pub(crate) count: usize,
    /// The SPIR-V names in all of them, each once.
    pub(crate) names: Vec<&'static str>,
}

impl Statements {
    /// Adds the new statements of one build, each with its offset and the index of its first qualifier.
    pub(super) fn add(
        &mut self,
        mut statements: Vec<(usize, usize, &mut [Qualifier])>,
        pass: Option<u32>,
        condition_at: impl Fn(Span) -> Option<String>,
    ) {
        statements.sort_by_key(|&(offset, ..)| offset);
        let mut room = MAX_QUALIFIERS + 1;
        for (offset, first, all) in statements {
            self.count += all.len();
            for entry in all.iter().flat_map(Qualifier::entries) {
                let place = (offset, self.name_count);
                let first = self.names.entry(entry.name()).or_insert(place);
                *first = place.min(*first);
                self.name_count += 1;
            }
            if room == 0 {
                continue;
            }
            // One qualifier can have more calls than is worth copying.
            let take = |it: &mut Qualifier| {
                let calls = std::mem::take(&mut it.calls);
                Qualifier {
                    calls,
                    ..it.clone()
                }
            };
            let mut qualifiers = Vec::from_iter(all.iter_mut().take(room).map(take));
            room -= qualifiers.len();
            for qualifier in &mut qualifiers {
                (qualifier.pass, qualifier.condition) = (pass, condition_at(all[0].span));
            }
            self.kept.push(Statement {
                offset,
                first,
                qualifiers,
            });
        }
        self.kept.sort_by_key(|statement| statement.offset);
        let mut before = 0;
        self.kept.retain(|statement| {
            let is_listed = before <= MAX_QUALIFIERS;
            before += statement.qualifiers.len();
            is_listed
        });
    }

    pub(super) fn finish(self) -> Listed {
        let mut names = Vec::from_iter(self.names);
        names.sort_by_key(|&(_, place)| place);
        let mut listed = Listed {
            qualifiers: Vec::new(),
            count: self.count,
            names: names.into_iter().map(|(name, _)| name).collect(),
        };
        for (number, statement) in self.kept.into_iter().enumerate() {
            let start = listed.qualifiers.len();
            let room = MAX_QUALIFIERS + 1 - start;
            for mut qualifier in statement.qualifiers.into_iter().take(room) {
                qualifier.statement = number;
                let types = qualifier.operands.given.iter_mut().map(|it| &mut it.ty);
                for ty in types.chain([&mut qualifier.ty]) {
                    if let Some(TypeName::Spirv(index)) = ty {
                        *index = (*index + start).saturating_sub(statement.first);
                    }
                }
                listed.qualifiers.push(qualifier);
            }
        }
        listed
    }
}
