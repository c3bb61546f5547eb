//! The result of comparing two modules: their lines, and the verdict that follows from those.

use std::collections::BTreeMap;
use std::ops::Range;

use spvlens_model::Model;
use spvlens_module::{Id, InstructionIndex};

use crate::doubts::{Obstacle, mark_doubtful_lines, obstacle};
use crate::graph::{Graph, Node};
use crate::matching;
use crate::pairing::{NEW, OLD, Pairing, SIDES};
use crate::rows::{Line, line_up};
use crate::shapes::Shapes;

/// What to compare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Leave out names, source text, lines and the other debug information, with what only they use.
    pub ignore_debug: bool,
}

/// One of the two modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Side {
    Old,
    New,
}

/// How alike two modules are. The generator, the id bound and the byte order never count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// The same instructions, word for word.
    Identical,
    /// The same but for id numbers.
    Renumbered,
    /// The same but for those and the order of declarations.
    Reordered,
    /// The same but for those and debug information, whether or not that is ignored.
    DebugOnly,
    /// Anything else, and what cannot be shown to be the same.
    Different,
}

/// A line of the two listings side by side. An instruction that has moved is removed and added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Row {
    Same(InstructionIndex, InstructionIndex),
    Changed(InstructionIndex, InstructionIndex),
    Removed(InstructionIndex),
    Added(InstructionIndex),
}

impl Row {
    /// What each module has on it.
    pub fn instructions(self) -> [Option<InstructionIndex>; 2] {
        match self {
            Self::Same(old, new) | Self::Changed(old, new) => [Some(old), Some(new)],
            Self::Removed(old) => [Some(old), None],
            Self::Added(new) => [None, Some(new)],
        }
    }

    pub(crate) fn is_marked(self) -> bool {
        !matches!(self, Self::Same(..))
    }
}

/// Two modules compared. Each method takes the models that it was made from.
#[derive(Debug)]
pub struct Comparison {
    pub(crate) options: Options,
    likeness: Likeness,
    /// Whether any two instructions that count have changed places.
    pub(crate) is_reordered: bool,
    pub(crate) obstacle: Option<Obstacle>,
    pub(crate) pairing: Pairing,
    rows: Vec<Row>,
    pub(crate) modules: [Kept; 2],
}

/// What outlasts a module's [`Graph`].
#[derive(Debug)]
pub(crate) struct Kept {
    /// For each instruction.
    rows: Vec<Option<u32>>,
    pub(crate) is_debug: Vec<bool>,
    is_used_by_code: Vec<bool>,
    pub(crate) undefined: BTreeMap<Id, Node>,
    /// The first instruction of each function, and all of them.
    pub(crate) functions: Vec<(Node, Range<Node>)>,
}

impl Comparison {
    /// Compares an old module with a new one, in near-linear time. Neither need be valid.
    pub fn new(models: [&Model; 2], options: Options) -> Self {
        let mut shapes = Shapes::default();
        let graphs = models.map(|it| Graph::new(it, &mut shapes));
        drop(shapes);
        let (pairing, lines) = best_lines(&graphs, options);
        let lines = mark_doubtful_lines(&graphs, &pairing, lines);
        let mut rows = Vec::from_iter(
            lines
                .into_iter()
                .filter_map(|it| row(&graphs, &pairing, it)),
        );

        let obstacle = obstacle(models);
        let likeness = match obstacle {
            Some(_) => Likeness::Different,
            None => likeness(&graphs, &pairing, &rows),
        };
        if options.ignore_debug {
            rows = rows
                .into_iter()
                .filter_map(|it| without_debug(&graphs, it))
                .collect();
        }
        let is_reordered = !rows
            .iter()
            .filter_map(|it| it.instructions()[OLD])
            .is_sorted();
        let mut modules = graphs.map(Graph::into_kept);
        for (place, row) in (0..).zip(&rows) {
            for (kept, index) in modules.iter_mut().zip(row.instructions()) {
                if let Some(index) = index {
                    kept.rows[usize::from(index)] = Some(place);
                }
            }
        }
        Self {
            options,
            likeness,
            is_reordered,
            obstacle,
            pairing,
            rows,
            modules,
        }
    }

    /// How alike the modules are.
    pub fn likeness(&self) -> Likeness {
        self.likeness
    }

    /// Whether they differ in nothing that counts. If only their headers do, or what could not be read, no
    /// row is marked and the summary says why.
    pub fn is_same(&self) -> bool {
        self.likeness < Likeness::DebugOnly
            || self.likeness == Likeness::DebugOnly && self.options.ignore_debug
    }

    /// How many instructions of the old module are removed or changed.
    pub fn removed(&self) -> usize {
        self.marked(OLD)
    }

    /// How many of the new module are added or changed.
    pub fn added(&self) -> usize {
        self.marked(NEW)
    }

    fn marked(&self, side: usize) -> usize {
        self.rows
            .iter()
            .filter(|it| it.is_marked() && it.instructions()[side].is_some())
            .count()
    }

    /// Every instruction of both modules once, but for those that are ignored, in the new module's order.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The place of an instruction in [`Self::rows`], unless it is ignored.
    pub fn row_of(&self, side: Side, index: InstructionIndex) -> Option<usize> {
        Some((*self.modules[side as usize].rows.get(usize::from(index))?)? as usize)
    }

    /// The instruction of the other module that defines the same thing, even if it has changed or moved.
    pub fn partner(&self, side: Side, index: InstructionIndex) -> Option<InstructionIndex> {
        self.partner_of(side as usize, index)
    }

    pub(crate) fn partner_of(
        &self,
        side: usize,
        index: InstructionIndex,
    ) -> Option<InstructionIndex> {
        let partner = self.pairing.partner(side, index.0)?;
        ((partner as usize) < self.modules[1 - side].rows.len())
            .then_some(InstructionIndex(partner))
    }

    /// The row of an instruction, unless it is ignored.
    pub(crate) fn row_at(&self, side: usize, index: InstructionIndex) -> Option<Row> {
        Some(self.rows[self.row_of([Side::Old, Side::New][side], index)?])
    }

    pub(crate) fn is_used_by_code(&self, side: usize, index: InstructionIndex) -> bool {
        self.modules[side].is_used_by_code[usize::from(index)]
    }

    pub(crate) fn is_ignored(&self, side: usize, index: InstructionIndex) -> bool {
        self.options.ignore_debug && self.modules[side].is_debug[usize::from(index)]
    }
}

impl Graph<'_> {
    fn into_kept(self) -> Kept {
        Kept {
            rows: vec![None; self.instruction_count() as usize],
            functions: self
                .functions
                .iter()
                .map(|it| (it.head, it.nodes.clone()))
                .collect(),
            is_debug: self.is_debug,
            is_used_by_code: self.is_used_by_code,
            undefined: self.undefined,
        }
    }
}

/// Most modules that are compared have their instructions in the same places, which is quick to see and
/// needs no guess. Otherwise the structure decides, unless that marks more.
fn best_lines(graphs: &[Graph<'_>; 2], options: Options) -> (Pairing, Vec<Line>) {
    let in_place = || Vec::from_iter((0..graphs[OLD].instruction_count()).map(|it| [Some(it); 2]));
    let marks = |pairing: &Pairing, lines: &[Line]| {
        let counts =
            |side: usize, node: Node| !(options.ignore_debug && graphs[side].is_debug(node));
        let marked = lines
            .iter()
            .filter(|&&it| row(graphs, pairing, it).is_some_and(Row::is_marked));
        marked
            .map(|line| {
                SIDES
                    .iter()
                    .filter(|&&side| line[side].is_some_and(|it| counts(side, it)))
                    .count()
            })
            .sum::<usize>()
    };
    let by_place =
        matching::by_place(graphs).map(|pairing| (marks(&pairing, &in_place()), pairing));
    if let Some((0, pairing)) = by_place {
        return (pairing, in_place());
    }
    let mut pairing = matching::by_structure(graphs, options);
    let lines = line_up(graphs, &mut pairing);
    match by_place {
        Some((count, by_place)) if count <= marks(&pairing, &lines) => (by_place, in_place()),
        _ => (pairing, lines),
    }
}

fn row(graphs: &[Graph<'_>; 2], pairing: &Pairing, line: Line) -> Option<Row> {
    Some(match line.map(|it| it.map(InstructionIndex)) {
        [Some(old), Some(new)]
            if pairing.has(old.0, new.0) && pairing.are_equal(graphs, old.0, new.0) =>
        {
            Row::Same(old, new)
        }
        [Some(old), Some(new)] => Row::Changed(old, new),
        [Some(old), None] => Row::Removed(old),
        [None, new] => Row::Added(new?),
    })
}

/// What is left of a row when debug information is ignored.
fn without_debug(graphs: &[Graph<'_>; 2], row: Row) -> Option<Row> {
    match (
        row,
        SIDES.map(|side| row.instructions()[side].filter(|it| !graphs[side].is_debug(it.0))),
    ) {
        (_, [None, None]) => None,
        (Row::Changed(..), [Some(old), None]) => Some(Row::Removed(old)),
        (Row::Changed(..), [None, Some(new)]) => Some(Row::Added(new)),
        _ => Some(row),
    }
}

fn likeness(graphs: &[Graph<'_>; 2], pairing: &Pairing, rows: &[Row]) -> Likeness {
    let mut marked = rows.iter().filter(|it| it.is_marked()).peekable();
    let instructions = |side: usize| {
        graphs[side]
            .model
            .module()
            .instructions()
            .map(|it| it.words())
    };
    if marked.peek().is_some() {
        match marked.all(|&it| without_debug(graphs, it).is_none()) {
            true => Likeness::DebugOnly,
            false => Likeness::Different,
        }
    } else if instructions(OLD).eq(instructions(NEW)) {
        Likeness::Identical
    } else if rows
        .iter()
        .all(|it| matches!(it, Row::Same(old, new) if old == new && pairing.are_in_place(graphs, old.0, new.0)))
    {
        Likeness::Renumbered
    } else {
        Likeness::Reordered
    }
}
