//! Two modules compared: which instructions differ, and which of the changes matter.
//!
//! `matching/` guesses which id of one module is which of the other. `rows.rs` lines the instructions
//! up, and `comparison.rs` checks each line word for word under that renaming. So two modules are the
//! same only if one really is the other renumbered, however good or bad the guess. Every pair of values
//! has the old module first. This crate knows nothing of text layouts or the page. It is internal to
//! spvlens, and may change with any release.
//!
//! ```
//! use spvlens_diff::{Comparison, Likeness, Options};
//! use spvlens_model::Model;
//!
//! let model = |text: &str| Model::new(spvlens_container::load(text.as_bytes()).module.unwrap());
//! let old = model("%1 = OpTypeInt 32 0  %2 = OpTypeFloat 32  %3 = OpTypeVector %2 4");
//! let new = model("%7 = OpTypeFloat 32  %8 = OpTypeVector %7 4  %9 = OpTypeInt 32 0");
//! assert_eq!(Comparison::new([&old, &new], Options::default()).likeness(), Likeness::Reordered);
//! ```

mod blocks;
mod comparison;
mod debug;
mod doubts;
mod graph;
mod hash;
mod matching;
mod operands;
mod pairing;
mod rows;
mod sequence;
mod shapes;
mod size;
mod summary;

pub use self::comparison::{Comparison, Likeness, Options, Row, Side};
pub use self::sequence::common_subsequence;
pub use self::size::{Count, MAX_LISTED_FUNCTIONS, Size};
pub use self::summary::{Assessed, Change, Impact, MAX_LISTED_CHANGES, Summary, Validity};

type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
