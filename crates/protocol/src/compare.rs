//! Two modules compared: a summary of what matters, and runs of their lines beside each other.
//!
//! Every pair in this file has the old module first and the new one second.

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Token};

/// What to compare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pair {
    /// The number that the old module was given in `Open`.
    pub old: u32,
    /// That of the new module.
    pub new: u32,
    /// Leave out names, source text, lines and the other debug information.
    pub ignore_debug: bool,
}

/// Asks what changed between two open modules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Compare {
    /// What to compare.
    pub pair: Pair,
}

/// The answer to [`Compare`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Compared {
    /// Whether they differ in nothing but id numbers, the generator, the order of declarations and what is ignored.
    pub same: bool,
    /// How alike they are.
    pub likeness: Likeness,
    /// That in one line, for people.
    pub headline: String,
    /// How many instructions only the old module has. A changed one counts here and in `added`.
    pub removed: u32,
    /// How many only the new one has.
    pub added: u32,
    /// Whether any change breaks the host or changes where the module runs, or might.
    pub breaking: bool,
    /// What matters, most serious first.
    pub changes: Vec<Change>,
    /// How many more changes there are than the list holds.
    pub omitted_changes: u32,
    /// The instructions of each module.
    pub size: Size,
    /// What is wrong with each file.
    pub diagnostics: Vec<Diagnostic>,
}

/// How alike two modules are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Likeness {
    /// The same instructions, word for word.
    Identical,
    /// The same but for id numbers.
    Renumbered,
    /// The same but for the order of declarations, and perhaps id numbers.
    Reordered,
    /// The same but for those and debug information.
    DebugOnly,
    /// Anything else, and what cannot be shown to be the same.
    #[default]
    Different,
}

/// A line of the summary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// Why it matters.
    pub impact: Impact,
    /// A stable name for its kind, such as `member-offset`.
    pub code: String,
    /// What changed, with names in backticks.
    pub message: String,
    /// The same for the page, with links into the Reference.
    pub tokens: Vec<Token>,
    /// The instruction that shows it in each module, from 0.
    pub rows: [Option<u32>; 2],
}

/// Why a change matters, most serious first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Impact {
    /// The host's code must change.
    Host,
    /// It runs on other devices than before.
    Device,
    /// It may compute other results.
    Results,
}

impl Impact {
    /// The heading of its changes.
    pub fn title(self) -> &'static str {
        match self {
            Self::Host => "Breaks the host",
            Self::Device => "Changes where it runs",
            Self::Results => "Silently changes results",
        }
    }
}

/// Counts of instructions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Size {
    /// Of the whole modules.
    pub instructions: [u32; 2],
    /// Of each kind that either module has, such as texture reads, branches and barriers.
    pub kinds: Vec<Count>,
    /// Of the functions that changed, the greatest change first.
    pub functions: Vec<Count>,
    /// How many more functions changed than that list holds.
    pub omitted_functions: u32,
}

/// How many instructions of one kind or one function each module has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Count {
    /// The kind or the function.
    pub name: String,
    /// How many.
    pub counts: [u32; 2],
    /// The function's first instruction in each module that has it.
    pub rows: [Option<u32>; 2],
}

/// How the differences are laid out. Each layout numbers its lines from 0, with nothing folded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    /// Compare the decompiled GLSL, and not the listings.
    pub as_code: bool,
    /// One column, in which a changed line takes two lines.
    pub unified: bool,
}

/// Asks where the differences are in one layout.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListHunks {
    /// What to compare.
    pub pair: Pair,
    /// The layout.
    pub layout: Layout,
}

/// The answer to [`ListHunks`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hunks {
    /// How many lines the layout has.
    pub line_count: u32,
    /// The first line of each run of marked lines, and the line after it. Past the engine's limit, near runs are joined.
    pub hunks: Vec<[u32; 2]>,
}

/// Asks for some lines of one layout.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadDifferences {
    /// What to compare.
    pub pair: Pair,
    /// The layout.
    pub layout: Layout,
    /// The first line of each run that is wanted, and the line after it. The engine's limit is on all of them together.
    pub runs: Vec<[u32; 2]>,
}

/// The answer to [`ReadDifferences`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Differences {
    /// The lines, in the order in which they were asked for.
    pub lines: Vec<Line>,
}

/// A line of a layout.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// Which it is.
    pub index: u32,
    /// What happened to it.
    pub mark: Mark,
    /// What each module has there. In one column, an unmarked line has both, and the second is shown.
    pub cells: [Option<Cell>; 2],
    /// The section or the function that it is in.
    pub within: String,
}

/// What happened to a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// Nothing.
    #[default]
    Same,
    /// Only the old module has it. In one column, this is also the first line of a changed one.
    Removed,
    /// Only the new module has it. In one column, this is also the second line of a changed one.
    Added,
    /// Both have it, with some pieces changed.
    Changed,
}

/// An instruction or a line of code. A very long one ends in an ellipsis.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// Its number in its own listing or code, from 1.
    pub number: u32,
    /// Its instruction, from 0. A line of code may have none.
    pub row: Option<u32>,
    /// Its text, with any indent.
    pub pieces: Vec<Piece>,
}

/// A token, or what stands between two.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// Its text, style and term in the Reference.
    pub token: Token,
    /// Whether it is what changed in a changed line.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_changed: bool,
}

/// Asks for the lines of one layout that show an instruction of each module.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LocateDifference {
    /// What to compare.
    pub pair: Pair,
    /// The layout.
    pub layout: Layout,
    /// The instructions, as in [`Change::rows`].
    pub rows: [Option<u32>; 2],
}

/// The answer to [`LocateDifference`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Located {
    /// The line of each.
    pub lines: [Option<u32>; 2],
}
