//! What braces open and close: function bodies, blocks and structures.

use std::ops::Range;

use super::Parser;
use super::declaration::Head;
use super::names::Meaning;
use super::tokens::{Tokens, is_name, split_at_commas};
use super::traps::dropped;
use crate::Site;
use crate::limits::MAX_ARGUMENTS;

pub(super) struct Scope {
    pub(super) site: Site,
    /// Where the names stood before it.
    mark: usize,
    /// The name of the block or the structure, or of the function that it lies in.
    pub(super) name: String,
    members: Vec<String>,
    /// The qualifiers before its `{`.
    qualifiers: Range<usize>,
}

impl Parser<'_> {
    pub(super) fn site(&self) -> Site {
        self.scopes.last().map_or(Site::Global, |scope| scope.site)
    }

    /// Enters the braces after `head`, whose qualifiers start at `first`.
    pub(super) fn open(&mut self, head: &Head<'_>, first: usize) {
        let is_named = head.name.is_some() && head.rest.is_empty();
        let site = match self.site() {
            _ if head.has_word("struct") => Site::StructMember,
            Site::Global if is_named => Site::BlockMember,
            _ => Site::Local,
        };
        let own_name = head
            .name
            .map(|name| self.written(std::slice::from_ref(name)).text);
        let name = match (site, self.scopes.last()) {
            (Site::Local, Some(outer)) => outer.name.clone(),
            _ => own_name.unwrap_or_default(),
        };
        if let Some(name) = head.name.filter(|_| site != Site::Local) {
            self.names.bind(&name.text, Meaning::Type);
        }
        let (mark, qualifiers) = (self.names.mark(), first..self.qualifiers.len());
        self.scopes.push(Scope {
            site,
            mark,
            name,
            members: Vec::new(),
            qualifiers,
        });
    }

    /// Leaves the innermost braces. `after` is the statement that follows, where a block or a
    /// structure has its variables.
    pub(super) fn close(&mut self, after: Tokens<'_>) {
        let Some(scope) = self.scopes.pop() else {
            return;
        };
        self.names.leave(scope.mark);
        if scope.site == Site::Local {
            return;
        }
        let names = split_at_commas(after)
            .filter_map(<[_]>::first)
            .filter(|it| is_name(it));
        let variables = Vec::from_iter(names);
        for variable in &variables {
            self.names.bind(&variable.text, Meaning::Variable);
        }
        match variables.first() {
            Some(&variable) => {
                self.name_subjects(scope.qualifiers.clone(), Some(variable));
                let further = variables[1..].iter().take(MAX_ARGUMENTS);
                let further =
                    Vec::from_iter(further.map(|it| self.written(std::slice::from_ref(it)).text));
                for qualifier in self.qualifiers[scope.qualifiers]
                    .iter_mut()
                    .take(MAX_ARGUMENTS)
                {
                    qualifier.further_subjects.clone_from(&further);
                }
            }
            None if scope.site == Site::BlockMember => {
                scope
                    .members
                    .iter()
                    .for_each(|name| self.names.bind(name, Meaning::Member));
            }
            None => {
                for qualifier in &mut self.qualifiers[scope.qualifiers] {
                    dropped(
                        qualifier,
                        "a structure that declares no variable",
                        self.report,
                    );
                }
            }
        }
    }

    /// Notes the members that `head` declares, and tells its qualifiers which they are.
    pub(super) fn declare_members(&mut self, head: &Head<'_>) {
        let Some(scope) = self.scopes.last_mut() else {
            return;
        };
        for &index in &head.qualifiers {
            self.qualifiers[index].member =
                Some(Box::new((scope.name.clone(), scope.members.len() as u32)));
        }
        scope
            .members
            .extend(head.declarators().map(|(name, _)| name.text.to_string()));
    }

    /// A loop's variable is not told from the end of its loop, so it hides no constant for certain.
    pub(super) fn declare_loop_variable(&mut self, tokens: Tokens<'_>) {
        let Some(start) = tokens.iter().rposition(|token| token.is("for")) else {
            return;
        };
        let words = tokens.get(start + 2..).unwrap_or_default();
        if let [others @ .., _, name] =
            &words[..words.iter().take_while(|token| is_name(token)).count()]
        {
            let hides = self
                .names
                .get(&name.text)
                .is_some_and(|it| it != Meaning::Variable);
            let is_open = hides || others.iter().any(|word| word.is("const"));
            self.names.bind(
                &name.text,
                if is_open {
                    Meaning::Other
                } else {
                    Meaning::Variable
                },
            );
        }
    }
}
