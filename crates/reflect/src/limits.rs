//! Limits on what a report may cost.

/// Arrays and structs within each other, as SPIR-V's universal limit for structs has it.
pub(crate) const MAX_TYPE_DEPTH: u32 = 256;

/// Structs within structs whose members are listed or drawn. JSON readers refuse more.
pub(crate) const MAX_LISTED_DEPTH: usize = 48;

/// The bytes of a name in a message or in a brief report. An ellipsis follows a longer one.
pub(crate) const MAX_NAME_BYTES: usize = 1024;

/// Structs in the host's code that only pad an element to its stride. Each dimension may need one.
pub(crate) const MAX_WRAPPERS: usize = 4096;

/// The budget of one list of a report in bytes, where a step of work counts as a byte.
pub(crate) const MAX_LIST_BYTES: u64 = 64 << 20;

/// What each byte of the module adds to that.
pub(crate) const LIST_BYTES_PER_BYTE: u64 = 64;

/// Pointers to pointers that are spelled out. A malformed one may point to itself.
pub(crate) const MAX_POINTERS: usize = 32;

/// Findings in one report that are listed. The rest are counted.
pub(crate) const MAX_FINDINGS: usize = 50;

/// Values in the map of a block.
pub(crate) const MAX_MAPPED: usize = 400;

/// An array of more bytes is drawn as its first two elements.
pub(crate) const MAX_MAPPED_ARRAY_BYTES: u32 = 128;

/// Components of the inputs or the outputs of a stage that are compared. Devices have some 128.
pub(crate) const MAX_COMPARED_COMPONENTS: usize = 4096;

/// Entry points of one module, or of one pipeline, that are compared with others.
pub(crate) const MAX_STAGES: usize = 256;

/// Pairs of entry points in a brief comparison.
pub(crate) const MAX_BRIEF_CONNECTIONS: usize = 16;

/// Descriptor sets in the code for a pipeline's layout. Devices have at most 32.
pub(crate) const MAX_SETS: u32 = 256;

/// Members of a task payload that are compared.
pub(crate) const MAX_PAYLOAD_MEMBERS: usize = 4096;
