//! The macros that a build is assumed to define, and the search for those that turn a branch on.

use std::collections::BTreeMap;

use spvlens_diagnostic::Span;

use super::branches::{Branches, Constraint, SkippedBranch};
use super::condition::{self, Variable};
use crate::limits::{MAX_SEARCH_TOKENS, MAX_SEARCHED_NAMES, WORK_PER_TOKEN};
use crate::{Stage, TokenKind};

/// Macros that a build defines besides those of its [`Environment`](super::Environment).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Assumptions(BTreeMap<String, Assumed>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Assumed {
    /// The conditions ask only whether it is defined.
    Defined,
    /// This value meets them, and so do others. It is a guess, so it counts in conditions alone.
    Example(i32),
    /// They ask for this very value.
    Exactly(i32),
}

/// Whether some build takes a skipped branch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reachability {
    /// One with these macros does.
    With(Assumptions),
    /// None does, as long as the text defines its own macros as it did in this one.
    Never,
    /// None was found, but the conditions are too involved to rule one out.
    Unknown,
}

impl Assumptions {
    /// The names of the macros.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The stage whose macro is among them.
    pub fn stage(&self) -> Option<Stage> {
        Stage::all().find(|stage| self.0.contains_key(stage.macro_name()))
    }

    /// As a condition, such as `defined(FAST) && WIDTH == 64`, cut short once it has `length` bytes.
    pub fn condition(&self, length: usize) -> String {
        let mut text = String::new();
        for (name, assumed) in &self.0 {
            text += if text.is_empty() { "" } else { " && " };
            if text.len() > length {
                return text + "…";
            }
            text += &match assumed {
                Assumed::Defined => format!("defined({name})"),
                Assumed::Example(value) | Assumed::Exactly(value) => format!("{name} == {value}"),
            };
        }
        text
    }

    /// Adds `other`, unless it has another stage or another value for a macro, and says if it did.
    pub fn join(&mut self, other: &Self) -> bool {
        let agrees = |(name, assumed)| self.0.get::<String>(name).is_none_or(|own| own == assumed);
        let may_join = other.0.iter().all(agrees) && other.stage() == self.stage();
        if may_join {
            self.0.extend(other.0.clone());
        }
        may_join
    }

    pub(super) fn value(&self, name: &str) -> Option<i32> {
        self.0.get(name).map(|assumed| match *assumed {
            Assumed::Defined => 1,
            Assumed::Example(value) | Assumed::Exactly(value) => value,
        })
    }

    /// Those whose values are certain, and so are expanded in the text too.
    pub(super) fn exact(&self) -> impl Iterator<Item = (&str, i32)> {
        self.0.iter().filter_map(|(name, assumed)| match *assumed {
            Assumed::Exactly(value) => Some((name.as_str(), value)),
            _ => None,
        })
    }
}

impl Branches {
    /// Looks for a build that takes `branch` and differs little from this one, which assumed
    /// `current`. Also gives the cost of the search, in the unit of [`work`](Self::work).
    pub fn reach(&self, branch: &SkippedBranch, current: &Assumptions) -> (Reachability, usize) {
        if branch.is_impossible {
            return (Reachability::Never, 0);
        }
        let mut search = Search {
            branches: self,
            current,
            constraints: self.constraints_of(branch).collect(),
            names: Vec::new(),
            chosen: Vec::new(),
            is_exhaustive: true,
            tokens: current.0.len(),
        };
        search.gather();
        let reachability = match search.extend() {
            true => Reachability::With(search.assumptions()),
            false if search.is_exhaustive => Reachability::Never,
            false => Reachability::Unknown,
        };
        (reachability, WORK_PER_TOKEN * search.tokens)
    }
}

/// An open name, and what to try for it. `None` leaves it undefined.
struct Name<'a> {
    text: &'a str,
    candidates: Vec<Option<i32>>,
    is_value_used: bool,
}

/// A depth-first search. A test may fail before all of its names have values, which cuts it short.
struct Search<'a> {
    branches: &'a Branches,
    current: &'a Assumptions,
    constraints: Vec<&'a Constraint>,
    /// Those of the branch's own directive come first.
    names: Vec<Name<'a>>,
    /// The values of the first few of them.
    chosen: Vec<Option<i32>>,
    /// Whether the candidates cover every case.
    is_exhaustive: bool,
    /// How many have been looked at.
    tokens: usize,
}

impl Search<'_> {
    /// A comparison changes its outcome only at the numbers in it, so those and their neighbours do.
    fn gather(&mut self) {
        for constraint in &self.constraints {
            let tokens = &self.branches.tests[constraint.test].tokens;
            self.tokens += tokens.len();
            let numbers = tokens.iter().filter_map(|it| condition::integer(it).ok());
            let near = numbers.flat_map(|n| [0, 1, -1].map(|step| n.wrapping_add(step)));
            let values = Vec::from_iter(near.chain([2, 0, -1]).take(3 * MAX_SEARCHED_NAMES));
            self.is_exhaustive &= values.len() < 3 * MAX_SEARCHED_NAMES
                && (tokens.iter().filter(|it| it.kind == TokenKind::Punctuator))
                    .all(|it| "( ) ! && || == != < > <= >=".split(' ').any(|op| it.is(op)));
            // A later name gives way first, so in `A || B` it is `A` that gets defined.
            for variable in tokens.iter().rev().filter_map(Variable::of) {
                let known = self.names.iter().position(|it| it.text == variable.name);
                if known.is_none() && self.names.len() == MAX_SEARCHED_NAMES {
                    self.is_exhaustive = false;
                    continue;
                }
                let index = known.unwrap_or_else(|| {
                    self.names.push(Name {
                        text: variable.name,
                        candidates: vec![self.current.value(variable.name), Some(1), None],
                        is_value_used: false,
                    });
                    self.names.len() - 1
                });
                if !variable.is_tested_for_definition && Stage::with_macro(variable.name).is_none()
                {
                    self.names[index].is_value_used = true;
                    (self.names[index].candidates).extend(values.iter().copied().map(Some));
                    self.tokens += values.len();
                }
            }
        }
        for name in &mut self.names {
            let mut seen = std::collections::BTreeSet::new();
            name.candidates.retain(|value| seen.insert(*value));
        }
    }

    /// Chooses further values until the constraints are met, if they can be.
    fn extend(&mut self) -> bool {
        if self.tokens > MAX_SEARCH_TOKENS {
            self.is_exhaustive = false;
            return false;
        }
        if !self.may_hold(false) {
            return false;
        }
        if self.may_hold(true) {
            return true;
        }
        let Some(name) = self.names.get(self.chosen.len()) else {
            return false;
        };
        for candidate in name.candidates.clone() {
            self.chosen.push(candidate);
            if self.extend() {
                return true;
            }
            self.chosen.pop();
        }
        false
    }

    /// Whether no constraint is broken. Names without a choice yet are unknown, or else, if
    /// `keeps_rest`, stay as they are.
    fn may_hold(&mut self, keeps_rest: bool) -> bool {
        let assumed = |name: &str| match self.names.iter().position(|it| it.text == name) {
            Some(index) if index < self.chosen.len() => Some(self.chosen[index]),
            Some(_) if !keeps_rest => None,
            _ => Some(self.current.value(name)),
        };
        let value = |it: Variable<'_>| Some(it.value(assumed(it.name)?, &self.branches.defaults));
        let stages = Stage::all().filter(|it| matches!(assumed(it.macro_name()), Some(Some(_))));
        let mut tokens = self.names.len() + 1;
        let may_hold = stages.count() <= 1
            && self.constraints.iter().all(|constraint| {
                let test = &self.branches.tests[constraint.test].tokens;
                tokens += test.len();
                match condition::evaluate(test, &value, Span::default()) {
                    Ok(value) => value.is_none_or(|it| (it != 0) == constraint.outcome),
                    Err(_) => !constraint.outcome,
                }
            });
        self.tokens += tokens;
        may_hold
    }

    /// The current ones, changed as was chosen.
    fn assumptions(&mut self) -> Assumptions {
        let mut assumptions = self.current.clone();
        for (index, choice) in self.chosen.clone().into_iter().enumerate() {
            let name = self.names[index].text;
            let assumed = match choice {
                _ if choice == self.current.value(name) => continue,
                None => {
                    assumptions.0.remove(name);
                    continue;
                }
                Some(_) if !self.names[index].is_value_used => Assumed::Defined,
                Some(value) => {
                    let has_others = [1, -1].into_iter().any(|step| {
                        self.chosen[index] = Some(value.wrapping_add(step));
                        self.may_hold(true)
                    });
                    self.chosen[index] = choice;
                    match has_others {
                        true => Assumed::Example(value),
                        false => Assumed::Exactly(value),
                    }
                }
            };
            assumptions.0.insert(name.to_owned(), assumed);
        }
        assumptions
    }
}
