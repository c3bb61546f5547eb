//! Limits on the size of a reply, so that no input makes the page do unbounded work.

/// Rows in one reply; several screens.
pub(crate) const MAX_ROWS: u32 = 1024;
/// Text in one row. The selection shows the rest.
pub(crate) const MAX_ROW_BYTES: usize = 600;
/// Text in a name that stands alone, as in the outline.
pub(crate) const MAX_LABEL_BYTES: usize = 200;
/// Entries in each list of a summary.
pub(crate) const MAX_DECLARATIONS: usize = 64;
/// Functions in the outline.
pub(crate) const MAX_OUTLINE_FUNCTIONS: usize = 300;
/// Operands in a selection.
pub(crate) const MAX_SELECTED_OPERANDS: usize = 256;
/// Words in a selection.
pub(crate) const MAX_SELECTED_WORDS: usize = 64;
/// Text in a selection. The longest string that an instruction can hold fits, with every byte escaped.
pub(crate) const MAX_SELECTION_BYTES: usize = 512 << 10;
/// Arrows into or out of one capability in the picture of implications. The lists have the rest.
pub(crate) const MAX_GRAPH_FAN: usize = 10;
/// Capabilities on one side of that picture, after which it counts them instead.
pub(crate) const MAX_GRAPH_SIDE: usize = 20;
/// Bytes of a symbol that is shown in parts and compared across dialects.
pub(crate) const MAX_EXPLAINED_SYMBOL_BYTES: usize = 4 << 10;
/// Bytes of a log once its symbols are demangled.
pub(crate) const MAX_LOG_BYTES: usize = 32 << 20;
/// Bytes of that which are shown. Copying gives it all.
pub(crate) const MAX_SHOWN_LOG_BYTES: usize = 64 << 10;
/// Symbols of a log that are listed, the doubtful ones first.
pub(crate) const MAX_LISTED_SYMBOLS: usize = 100;
/// Functions that a search of the built-ins names above its overloads.
pub(crate) const MAX_BUILTIN_NAMES: usize = 40;
/// Components of a constant whose bits are drawn; two of the largest matrix.
pub(crate) const MAX_PICTURED_COMPONENTS: usize = 32;
/// Components of a constant that is written as SPIR-V.
pub(crate) const MAX_DECLARED_COMPONENTS: usize = 256;
/// Both of those for a script.
pub(crate) const MAX_EXPLAINED_COMPONENTS: usize = 8192;
/// Components in the value of a step; the largest matrix fits.
pub(crate) const MAX_STEP_COMPONENTS: usize = 16;
/// Characters of a step's exact value, before the exponent.
pub(crate) const MAX_STEP_DIGITS: usize = 22;
/// A search of the operations.
pub(crate) const MAX_OPERATION_TERM_BYTES: usize = 1000;
/// Further matches that are offered beside a written declaration.
pub(crate) const MAX_OTHER_DECLARATIONS: usize = 40;
/// Words in one piece of a saved binary or array; whole lines of the latter.
pub(crate) const SAVED_WORDS: usize = 1 << 17;
/// Instructions in one piece of saved assembly.
pub(crate) const SAVED_ROWS: usize = 1 << 15;
/// Rows in one page of matches or of uses.
pub(crate) const LISTED_ROWS: usize = 50;
/// Bytes of a term that a module is searched for.
pub(crate) const MAX_FIND_BYTES: usize = 2000;
/// Ids and numbers of that term that are looked up.
pub(crate) const MAX_PLACES: usize = 8;
/// Scalars in a constant that is written in the place of its id; the largest matrix fits.
pub(crate) const MAX_INLINED_PARTS: usize = 16;
/// Words in the instruction of a string that is.
pub(crate) const MAX_INLINED_STRING_WORDS: usize = 24;
/// Text in one line of a graph's box.
pub(crate) const MAX_NODE_BYTES: usize = 52;
/// Lines under the label of a block in a graph; an odd number, for the one that counts the rest.
pub(crate) const MAX_NODE_LINES: usize = 7;
/// Source files that are listed.
pub(crate) const MAX_SOURCE_FILES: usize = 2000;
/// How far back the start of a comment in such a file is looked for.
pub(crate) const MAX_COMMENT_BYTES: usize = 16 << 10;
/// Text in one line of code. Saving gives the rest.
pub(crate) const MAX_CODE_LINE_BYTES: usize = 2000;
/// Entry points that are offered for the code.
pub(crate) const MAX_CODE_ENTRY_POINTS: usize = 1000;
/// Rows that are marked in it; all that a validation lists.
pub(crate) const MAX_MARKED_ROWS: usize = 2 * spvlens_validate::MAX_FINDINGS as usize;
/// Text of a line of code that is shown before a match. Twice as much is shown after it.
pub(crate) const MATCH_CONTEXT_BYTES: usize = 24;
/// Runs of marked lines that are listed for a comparison. Past it, the nearest are joined.
pub(crate) const MAX_HUNKS: usize = 20_000;
/// Text on each side of a change in a line that is too long to show whole.
pub(crate) const CHANGE_CONTEXT_BYTES: usize = 40;
/// Instructions in a module that is compared as code, since both texts are held whole with their tokens.
pub(crate) const MAX_COMPARED_CODE_INSTRUCTIONS: usize = 1_000_000;
/// Pairs of a removed and an added line of code that are weighed together. Longer runs are halved first.
pub(crate) const MAX_WEIGHED_PAIRS: usize = 1024;
/// Lines of hex in one reply.
pub(crate) const MAX_DUMPED_LINES: u32 = 512;
/// Bars in a chart of sizes.
pub(crate) const MAX_SHARES: usize = 16;

/// Errors of validation that a report of requirements lists.
pub(crate) const MAX_NEEDS_ERRORS: usize = 10;

/// Bytes of a pasted text that are read for anything but a module.
pub(crate) const MAX_RECOGNIZED_BYTES: usize = 64 << 10;

/// Names and symbols of a message that are explained.
pub(crate) const MAX_CLUES: usize = 16;

/// Instructions that are shown for each.
pub(crate) const MAX_CLUE_SITES: usize = 4;

/// Boxes in a graph. Of a larger one, those nearest to the selection are drawn.
pub(crate) const MAX_NODES: usize = 300;

/// Arrows in a graph, likewise.
pub(crate) const MAX_ARROWS: usize = 750;

/// Case values in the label of one arrow.
pub(crate) const MAX_LABELLED_CASES: usize = 3;

/// The longest name that the listing demangles.
pub(crate) const MAX_MANGLED_BYTES: usize = 8 << 10;
/// Mangled names that are tried, to find out whether a module has any of C++.
pub(crate) const MAX_TRIED_SYMBOLS: usize = 4096;

/// Entries in each list of a brief interface, and members in the map of a block.
pub(crate) const MAX_BRIEF: usize = 500;

/// Aliases of a binding, and entry points of a variable, that a brief interface names.
pub(crate) const MAX_MENTIONS: usize = 16;

/// Resources that a brief interface lists for all entry points together.
pub(crate) const BRIEF_RESOURCES: usize = 2000;

/// Resources that it lists at least for each.
pub(crate) const MIN_BRIEF_RESOURCES: usize = 12;
