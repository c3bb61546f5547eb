//! The branches of conditionals that one build skips, and that another build could take.
//!
//! A name is *open* if the text has neither defined nor undefined it and a build could define it. So
//! is one that has only a default, as `#ifndef N` and `#define N 4` give it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use spvlens_diagnostic::Span;

use super::assumptions::Assumptions;
use super::condition::{self, Variable};
use super::expand::Expander;
use crate::limits::{MAX_CONDITION_CHARS, MAX_SEARCHED_NAMES};
use crate::{Stage, Token, TokenKind};

/// What compilers of other languages predefine, and what else no build of a shader defines.
const NEVER_DEFINED: &str = "true false __FILE__ __cplusplus __STDC__ __GNUC__ _MSC_VER __CUDACC__ \
__HLSL_VERSION __hlsl_dx_compiler __spirv__ __SLANG__ __METAL_VERSION__ __OPENCL_VERSION__";

/// What one build made of the conditionals of a text.
#[derive(Debug, Default)]
pub struct Branches {
    /// The skipped ones that bear on a keyword, in order.
    pub skipped: Vec<SkippedBranch>,
    /// The directives of those that were taken.
    pub taken: Vec<Span>,
    /// The cost of the build, as a number of bytes read.
    pub work: usize,
    pub(super) tests: Vec<Test>,
    pub(super) constraints: Vec<Constraint>,
    pub(super) defaults: BTreeMap<String, i32>,
    /// By its start, each stretch of text that is active because of an assumption: its end, and the
    /// conditions around it.
    conditions: BTreeMap<usize, (usize, Rc<str>)>,
}

/// A branch that was not taken.
#[derive(Debug)]
pub struct SkippedBranch {
    /// The directive that begins it.
    pub directive: Span,
    /// Whether it has a keyword, or a macro or a statement with one. If not, it only defines a
    /// macro that such text depends on, or includes a file that may have one.
    pub has_keyword: bool,
    /// The last of the constraints under which it is taken.
    pub(super) constraint: usize,
    /// Whether only another definition of some macro could turn it on.
    pub(super) is_impossible: bool,
    has_include: bool,
    /// The macros that it defines or undefines.
    pub defines: Vec<String>,
}

/// The condition of one directive. An empty one is false.
#[derive(Debug, Default)]
pub(super) struct Test {
    /// With the macros expanded, and the open names left as they are.
    pub(super) tokens: Vec<Token<'static>>,
    /// The names in it as it is written.
    pub(super) names: Vec<String>,
    /// As it is written, and its negation.
    pub(super) spellings: [String; 2],
}

/// That a test has some outcome. Those of one branch make a chain, the innermost first.
#[derive(Debug)]
pub(super) struct Constraint {
    pub(super) test: usize,
    pub(super) outcome: bool,
    pub(super) next: Option<usize>,
}

impl Branches {
    /// The names in the innermost conditions that lead to `branch`, as they are written.
    pub fn names(&self, branch: &SkippedBranch) -> impl Iterator<Item = &str> {
        let tests = self.constraints_of(branch).map(|it| &self.tests[it.test]);
        let names = tests.take(MAX_SEARCHED_NAMES).flat_map(|it| &it.names);
        names.take(MAX_SEARCHED_NAMES).map(String::as_str)
    }

    pub(super) fn constraints_of(
        &self,
        branch: &SkippedBranch,
    ) -> impl Iterator<Item = &Constraint> {
        let next = |it: &&Constraint| it.next.map(|next| &self.constraints[next]);
        std::iter::successors(Some(&self.constraints[branch.constraint]), next)
    }

    /// The conditions around `place` as they are written, if one holds only by an assumption.
    pub fn condition_at(&self, place: Span) -> Option<&str> {
        let (_, (end, condition)) = self.conditions.range(..=place.start).next_back()?;
        (place.start < *end).then_some(condition)
    }
}

/// What it takes to get to some place in the text.
#[derive(Clone, Default)]
struct Path {
    constraint: Option<usize>,
    /// Whether a test without an open name rules it out.
    is_impossible: bool,
    /// Those of its tests that depend on an assumption, as they are written.
    condition: Option<Rc<str>>,
}

struct Conditional {
    /// To the next branch: past all so far.
    rest: Path,
    current: Path,
}

/// Follows the preprocessor through the conditionals that stand in active text.
pub(super) struct Tracker<'b> {
    assumptions: &'b Assumptions,
    is_keyword: fn(&str) -> bool,
    is_stage_open: bool,
    undefined: BTreeSet<String>,
    conditionals: Vec<Conditional>,
    /// Whether the text that comes now belongs to the last skipped branch.
    is_skipping: bool,
    /// Whether the statement that the active text has begun has a keyword.
    is_in_statement: bool,
    /// The macros that expand to a keyword.
    keyword_macros: BTreeSet<String>,
    /// The names that statements with a keyword depend on.
    inputs: BTreeSet<String>,
    branches: Branches,
}

impl<'b> Tracker<'b> {
    pub(super) fn new(
        assumptions: &'b Assumptions,
        is_keyword: fn(&str) -> bool,
        is_stage_open: bool,
    ) -> Self {
        Self {
            assumptions,
            is_keyword,
            is_stage_open,
            undefined: BTreeSet::new(),
            conditionals: Vec::new(),
            is_skipping: false,
            is_in_statement: false,
            keyword_macros: BTreeSet::new(),
            inputs: BTreeSet::new(),
            branches: Branches::default(),
        }
    }

    /// Whether a build could define `name`, which is not a macro here.
    pub(super) fn is_open(&self, name: &str) -> bool {
        if name.starts_with("GL_") {
            return self.is_stage_open && Stage::with_macro(name).is_some();
        }
        !self.undefined.contains(name) && !NEVER_DEFINED.split(' ').any(|never| never == name)
    }

    /// The value of an open name in this build.
    pub(super) fn value(&self, variable: Variable<'_>) -> i32 {
        let assumed = self.assumptions.value(variable.name);
        variable.value(assumed, &self.branches.defaults)
    }

    /// At an `#if`.
    pub(super) fn enter(&mut self) {
        let outer = self.conditionals.last().map(|it| it.current.clone());
        let rest = outer.unwrap_or_default();
        self.conditionals.push(Conditional {
            current: rest.clone(),
            rest,
        });
    }

    /// Whether some build could get as far as the next branch of the current conditional.
    pub(super) fn may_reach_next(&self) -> bool {
        (self.conditionals.last()).is_some_and(|it| !it.rest.is_impossible)
    }

    /// At the start of a branch. `test` is `None` for an `#else`.
    pub(super) fn branch(&mut self, directive: Span, test: Option<Test>, is_taken: bool) {
        let Some(mut conditional) = self.conditionals.pop() else {
            return;
        };
        conditional.current = conditional.rest.clone();
        if let Some(test) = test {
            let index = self.branches.tests.len();
            self.branches.tests.push(test);
            self.extend(&mut conditional.current, index, true);
            self.extend(&mut conditional.rest, index, false);
        }
        let current = &conditional.current;
        self.is_skipping = !is_taken && current.constraint.is_some();
        match current.constraint {
            _ if is_taken => self.branches.taken.push(directive),
            Some(constraint) => self.branches.skipped.push(SkippedBranch {
                is_impossible: current.is_impossible,
                directive,
                has_keyword: self.is_in_statement,
                constraint,
                has_include: false,
                defines: Vec::new(),
            }),
            None => {}
        }
        self.conditionals.push(conditional);
    }

    /// At an `#endif`.
    pub(super) fn leave(&mut self) {
        self.conditionals.pop();
        self.is_skipping = false;
    }

    fn extend(&mut self, path: &mut Path, index: usize, outcome: bool) {
        let test = &self.branches.tests[index];
        let mut open = test.tokens.iter().filter_map(Variable::of).peekable();
        if open.peek().is_none() {
            let value = condition::evaluate(&test.tokens, &|_| None, Span::default());
            path.is_impossible |= matches!(value, Ok(Some(it)) if it != 0) != outcome;
        }
        if open.any(|it| self.assumptions.value(it.name).is_some()) {
            let own = &test.spellings[usize::from(!outcome)];
            path.condition = Some(conjunction(path.condition.as_deref(), own).into());
        }
        self.branches.constraints.push(Constraint {
            test: index,
            outcome,
            next: path.constraint,
        });
        path.constraint = Some(self.branches.constraints.len() - 1);
    }

    fn expands_to_keyword(&self, token: &Token<'_>) -> bool {
        token.kind == TokenKind::Identifier
            && ((self.is_keyword)(&token.text) || self.keyword_macros.contains(&*token.text))
    }

    /// At an active `#define`. Tells whether that only gives an open name its default.
    pub(super) fn define(&mut self, name: &str, body: &[Token<'_>]) -> bool {
        if body.iter().any(|token| self.expands_to_keyword(token)) {
            self.keyword_macros.insert(name.to_owned());
        }
        let guard = (self.conditionals.last())
            .and_then(|it| it.current.constraint)
            .map(|index| &self.branches.tests[self.branches.constraints[index].test]);
        let is_guarded = guard.is_some_and(|test| {
            matches!(&test.tokens[..], [not, only] if not.is("!")
                && Variable::of(only).is_some_and(|it| it.is_tested_for_definition && it.name == name))
        });
        let value = is_guarded.then(|| condition::evaluate(body, &|_| None, Span::default()));
        let Some(Ok(Some(default))) = value else {
            return false;
        };
        self.branches.defaults.insert(name.to_owned(), default);
        true
    }

    pub(super) fn undefine(&mut self, name: &str) {
        self.undefined.insert(name.to_owned());
    }

    /// At active text, before its macros are expanded.
    pub(super) fn written_text(&mut self, written: &[Token<'_>], expander: &Expander<'_>) {
        for (index, statement) in written.split(ends_statement).enumerate() {
            if (index == 0 && self.is_in_statement)
                || statement.iter().any(|token| self.expands_to_keyword(token))
            {
                self.add_inputs(condition::names(statement), expander);
            }
        }
        let around = (self.conditionals.last()).and_then(|it| it.current.condition.clone());
        if let (Some(condition), Some(first), Some(last)) =
            (around, written.first(), written.last())
        {
            (self.branches.conditions).insert(first.span().start, (last.span().end, condition));
        }
    }

    /// At the same text, once its macros are expanded.
    pub(super) fn expanded_text(&mut self, expanded: &[Token<'_>]) {
        let last = expanded.rsplit(ends_statement).next().unwrap_or_default();
        self.is_in_statement &= last.len() == expanded.len();
        self.is_in_statement |= last.iter().any(|token| (self.is_keyword)(&token.text));
    }

    /// Adds `names`, and those in the bodies of the macros among them.
    fn add_inputs(&mut self, mut names: Vec<String>, expander: &Expander<'_>) {
        while let Some(name) = names.pop() {
            if !self.inputs.contains(&name) {
                names.extend(expander.names_in(&name));
                self.inputs.insert(name);
            }
        }
    }

    /// Whether the text that comes now belongs to a skipped branch.
    pub(super) fn is_skipping(&self) -> bool {
        self.is_skipping
    }

    /// Whether other values of the open names could have that text read.
    pub(super) fn is_skipping_open_branch(&self) -> bool {
        self.is_skipping && (self.branches.skipped.last()).is_some_and(|it| !it.is_impossible)
    }

    /// At skipped text or a skipped directive.
    pub(super) fn skip(&mut self, tokens: &[Token<'_>]) {
        let has_keyword =
            self.is_skipping && tokens.iter().any(|token| self.expands_to_keyword(token));
        if let Some(branch) = (self.branches.skipped.last_mut()).filter(|_| self.is_skipping) {
            branch.has_keyword |= has_keyword;
            if let [hash, directive, name, ..] = tokens
                && hash.is("#")
                && (directive.is("define") || directive.is("undef"))
            {
                branch.defines.push(name.text.to_string());
            }
        }
    }

    /// At a skipped `#include` of a file that may have a keyword.
    pub(super) fn skip_include(&mut self) {
        if let Some(branch) = self.branches.skipped.last_mut() {
            branch.has_include = true;
        }
    }

    /// A macro is defined before it is used, so one pass from the end finds every branch that counts.
    pub(super) fn finish(mut self, expander: &Expander<'_>, work: usize) -> Branches {
        let mut is_followed = vec![false; self.branches.constraints.len()];
        let mut kept = Vec::new();
        while let Some(branch) = self.branches.skipped.pop() {
            let defines_input = branch.defines.iter().any(|it| self.inputs.contains(it));
            if !(branch.has_keyword || branch.has_include || defines_input) {
                continue;
            }
            let mut next = Some(branch.constraint);
            while let Some(index) = next.filter(|&index| !is_followed[index]) {
                is_followed[index] = true;
                let constraint = &self.branches.constraints[index];
                next = constraint.next;
                let names = self.branches.tests[constraint.test].names.clone();
                self.add_inputs(names, expander);
            }
            kept.extend((branch.has_keyword || !branch.is_impossible).then_some(branch));
        }
        kept.reverse();
        Branches {
            skipped: kept,
            work,
            ..self.branches
        }
    }
}

fn ends_statement(token: &Token<'_>) -> bool {
    matches!(&*token.text, ";" | "{" | "}")
}

/// `first && second`, cut short if it is long.
fn conjunction(first: Option<&str>, second: &str) -> String {
    let operand = |text: &str| match text.contains("||") {
        true => format!("({text})"),
        false => text.to_owned(),
    };
    let mut text = match first {
        Some(first) => format!("{} && {}", operand(first), operand(second)),
        None => second.to_owned(),
    };
    if let Some((end, _)) = text.char_indices().nth(MAX_CONDITION_CHARS) {
        text.replace_range(end.., "…");
    }
    text
}
