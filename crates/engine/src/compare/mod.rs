//! Two modules compared: the summary, and their listings or their code beside each other.
//!
//! Every pair here has the old module first.

mod code;
mod cut;
mod files;
mod layout;
mod listing;
mod respell;
mod summary;

use std::any::Any;

use spvlens_diff::{Comparison, Options, Side};
use spvlens_model::Model;
use spvlens_module::InstructionIndex;
use spvlens_protocol::Refusal;
use spvlens_protocol::compare::{
    Compared, Differences, Hunks, Layout, Line, Located, Pair, ReadDifferences,
};

use self::code::CodeSheet;
pub use self::files::FileComparison;
use self::layout::{Columns, Sheet};
use self::listing::ListingSheet;
use self::respell::Spellings;
use crate::engine::Engine;
use crate::limits::{MAX_HUNKS, MAX_ROWS};
use crate::open_module::OpenModule;

const SIDES: [Side; 2] = [Side::Old, Side::New];

/// The latest comparison. Its type is erased, or the code that drops it would be in the first download.
#[derive(Debug)]
pub(crate) struct Latest {
    pair: Pair,
    state: Box<dyn Any + Send + Sync>,
}

impl Latest {
    pub(crate) fn involves(&self, module: u32) -> bool {
        self.pair.old == module || self.pair.new == module
    }
}

/// What has been worked out about a pair of modules.
struct State {
    comparison: Comparison,
    ignore_debug: bool,
    summary: Option<Compared>,
    spellings: Spellings,
    code: Option<CodeSheet>,
    /// For the listings and for the code, each side by side and in one column.
    columns: [[Option<Columns>; 2]; 2],
}

/// A [`State`] with the modules that it is about.
pub(crate) struct Comparer<'a> {
    modules: [&'a OpenModule; 2],
    state: &'a mut State,
}

/// Has `answer` ask the comparison of `pair`, which is then kept for the next request.
pub(crate) fn with_pair<T>(
    engine: &mut Engine,
    pair: Pair,
    answer: impl FnOnce(&mut Comparer<'_>) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let kept = engine.comparison.take().filter(|it| it.pair == pair);
    let modules = [engine.module(pair.old)?, engine.module(pair.new)?];
    let mut state = (kept.and_then(|it| it.state.downcast().ok()))
        .unwrap_or_else(|| Box::new(State::new(modules, pair.ignore_debug)));
    let answered = answer(&mut Comparer {
        modules,
        state: &mut state,
    });
    engine.comparison = Some(Latest { pair, state });
    answered
}

impl State {
    fn new(modules: [&OpenModule; 2], ignore_debug: bool) -> Self {
        Self {
            comparison: Comparison::new(models(modules), Options { ignore_debug }),
            ignore_debug,
            summary: None,
            spellings: Spellings::default(),
            code: None,
            columns: Default::default(),
        }
    }
}

impl Comparer<'_> {
    pub(crate) fn summary(&mut self) -> Compared {
        let summarize = || summary::of(self.modules, &self.state.comparison);
        self.state.summary.get_or_insert_with(summarize).clone()
    }

    pub(crate) fn list_hunks(&mut self, layout: Layout) -> Result<Hunks, Refusal> {
        let mut found = self.all_hunks(layout)?;
        layout::join_nearest(&mut found.hunks, MAX_HUNKS);
        Ok(found)
    }

    pub(crate) fn read(&mut self, request: &ReadDifferences) -> Result<Differences, Refusal> {
        let lines = self.lines(request.layout, &request.runs, MAX_ROWS as usize)?;
        Ok(Differences { lines })
    }

    pub(crate) fn locate(
        &mut self,
        layout: Layout,
        rows: [Option<u32>; 2],
    ) -> Result<Located, Refusal> {
        self.in_layout(layout, |sheet, columns| Located {
            lines: [0, 1].map(|side| {
                let row = sheet.row_of(side, InstructionIndex(rows[side]?))?;
                columns.line_of(sheet, side, row)
            }),
        })
    }

    fn all_hunks(&mut self, layout: Layout) -> Result<Hunks, Refusal> {
        self.in_layout(layout, |sheet, columns| columns.hunks(sheet))
    }

    fn lines(
        &mut self,
        layout: Layout,
        runs: &[[u32; 2]],
        limit: usize,
    ) -> Result<Vec<Line>, Refusal> {
        self.in_layout(layout, |sheet, columns| {
            let count = columns.line_count(sheet);
            let indexes = runs.iter().flat_map(|&[start, end]| start..end.min(count));
            columns.lines(sheet, indexes.take(limit))
        })
    }

    fn in_layout<T>(
        &mut self,
        layout: Layout,
        answer: impl FnOnce(&dyn Sheet, &Columns) -> T,
    ) -> Result<T, Refusal> {
        let (models, state) = (models(self.modules), &mut *self.state);
        let comparison = &state.comparison;
        let sheet: &dyn Sheet = if layout.as_code {
            let decompile = || CodeSheet::new(self.modules, comparison, state.ignore_debug);
            let code = state.code.take().map_or_else(decompile, Ok)?;
            &state.code.insert(code).with(models, comparison)
        } else {
            &ListingSheet {
                models,
                comparison,
                spellings: &state.spellings,
            }
        };
        let columns = state.columns[usize::from(layout.as_code)][usize::from(layout.unified)]
            .get_or_insert_with(|| Columns::of(sheet, layout.unified));
        Ok(answer(sheet, columns))
    }
}

fn models(modules: [&OpenModule; 2]) -> [&Model; 2] {
    modules.map(|it| &it.model)
}
