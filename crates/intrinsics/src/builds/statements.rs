//! The statements of all builds in the order of the text. Those too late to be listed keep only their names.

use std::collections::BTreeSet;

use spvlens_diagnostic::Span;

use crate::limits::MAX_QUALIFIERS;
use crate::{Qualifier, TypeName};

#[derive(Default)]
pub(super) struct Statements(Vec<Statement>);

struct Statement {
    /// Its offset in the source.
    offset: usize,
    /// The index of its first qualifier among those of its build.
    first: usize,
    /// None if it is known that too many come before them.
    qualifiers: Vec<Qualifier>,
    count: usize,
    names: Box<[&'static str]>,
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
            let entries = all.iter().flat_map(Qualifier::entries);
            self.0.push(Statement {
                offset,
                first,
                qualifiers,
                count: all.len(),
                names: entries.map(|entry| entry.name()).collect(),
            });
        }
    }

    pub(super) fn finish(mut self) -> Listed {
        self.0.sort_by_key(|statement| statement.offset);
        let (mut listed, mut seen) = (Listed::default(), BTreeSet::new());
        for (number, statement) in self.0.into_iter().enumerate() {
            let start = listed.qualifiers.len();
            listed.count += statement.count;
            (listed.names).extend(statement.names.iter().filter(|&&name| seen.insert(name)));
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
