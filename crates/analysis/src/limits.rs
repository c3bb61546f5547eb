//! Limits on what an analysis may cost.

/// Boxes in a graph. Of a larger one, those nearest to the selection are drawn.
pub(crate) const MAX_NODES: usize = 120;

/// Arrows in a graph, likewise.
pub(crate) const MAX_ARROWS: usize = 240;

/// Case values in the label of one arrow.
pub(crate) const MAX_LABELLED_CASES: usize = 3;

/// Access chains between a store and its variable. A damaged module may have a ring of them.
pub(crate) const MAX_CHAIN_LENGTH: usize = 32;

/// All embedded source together. One string may be named as a file's text any number of times.
pub(crate) const MAX_SOURCE_BYTES: usize = 64 << 20;

/// The longest name that is demangled.
pub(crate) const MAX_MANGLED_BYTES: usize = 1024;

/// Decoration groups on one target, and attributes of one parameter.
pub(crate) const MAX_GROUPS: usize = 64;

/// Arrays within arrays that are looked through. A damaged one may contain itself.
pub(crate) const MAX_ARRAY_DEPTH: usize = 32;

/// Instructions that are named for one reason why something is needed. The rest are counted.
pub(crate) const MAX_SITES: usize = 3;

/// Instructions that are named as users of a type or a variable that needs something.
pub(crate) const MAX_USERS: usize = 6;

/// Distinct capabilities or extensions that the tables do not have.
pub(crate) const MAX_UNKNOWN: usize = 256;

/// Types within types, as SPIR-V's universal limit for structs has it.
pub(crate) const MAX_TYPE_DEPTH: usize = 256;

/// Structs within structs whose members are listed or drawn. JSON readers refuse more.
pub(crate) const MAX_LISTED_DEPTH: usize = 48;

/// The bytes of a name in a message or in a brief report. An ellipsis follows a longer one.
pub(crate) const MAX_NAME_BYTES: usize = 1024;

/// The scalars of a specialization constant that are written out.
pub(crate) const MAX_COMPONENTS: usize = 4096;

/// The rows of a null matrix whose columns are worked out. No vector in a matrix has more.
pub(crate) const MAX_MATRIX_ROWS: u32 = 16;

/// Structs in the host's code that only pad an element to its stride. Each dimension may need one.
pub(crate) const MAX_WRAPPERS: usize = 4096;

/// The bytes of one list of a report, where a step of work counts as a byte. A few types can describe
/// any number of members, and a few entry points any number of uses.
pub(crate) const MAX_LIST_BYTES: u64 = 64 << 20;

/// What each byte of the module adds to that.
pub(crate) const LIST_BYTES_PER_BYTE: u64 = 64;

/// Pointers to pointers that are spelled out. A malformed one may point to itself.
pub(crate) const MAX_POINTERS: usize = 32;

/// Entries in each list of a brief report, and members in the map of a block.
pub(crate) const MAX_BRIEF: usize = 500;

/// Findings in one report that are listed. The rest are counted.
pub(crate) const MAX_DIAGNOSTICS: usize = 50;

/// Aliases of a binding, and entry points of a variable, that a brief report names.
pub(crate) const MAX_MENTIONS: usize = 16;

/// Values in the map of a block.
pub(crate) const MAX_MAPPED: usize = 400;

/// An array of more bytes is drawn as its first two elements.
pub(crate) const MAX_MAPPED_ARRAY_BYTES: u32 = 128;

/// Components of the inputs or the outputs of a stage that are compared. Devices have some 128.
pub(crate) const MAX_SLOTS: usize = 4096;

/// Entry points of one module that are compared with others.
pub(crate) const MAX_STAGES: usize = 256;

/// Resources that a brief report lists for all entry points together, and at least for each.
pub(crate) const BRIEF_RESOURCES: (usize, usize) = (2000, 12);

/// Pairs of entry points in a brief comparison.
pub(crate) const MAX_BRIEF_CONNECTIONS: usize = 16;
