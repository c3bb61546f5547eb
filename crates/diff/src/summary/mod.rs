//! The changes that matter: to the host, to the devices that can run a module, and to its results.
//!
//! What the host sees is compared by what the host goes by, such as bindings and offsets. So these changes
//! do not rest on a good guess at which id is which.

mod addresses;
mod decorations;
mod device;
mod entry_points;
mod items;
mod members;
mod resources;
mod specialization;
mod stage_variables;
mod synchronization;
mod types;

use std::collections::BTreeSet;

use spvlens_device::Demands;
use spvlens_model::Model;
use spvlens_module::{Id, InstructionIndex};
use spvlens_needs::Requirements;
use spvlens_reflect::{Detail, Reflection};

use crate::{Comparison, Likeness};

/// A summary lists so many changes of each impact, and counts the rest.
pub const MAX_LISTED_CHANGES: usize = 1000;

/// A module with what has been worked out about it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Assessed<'a> {
    pub model: &'a Model,
    pub requirements: &'a Requirements,
    pub demands: &'a Demands,
    pub validity: &'a Validity,
}

/// Whether a module is valid for the version and the features that it asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Validity {
    /// It is.
    Valid,
    /// It is not.
    Invalid {
        /// The message of the first error.
        first: String,
        /// Its instruction.
        place: Option<InstructionIndex>,
        /// How many errors there are.
        count: u32,
    },
    /// With the reason, which may also be that not all of its requirements are known.
    CannotTell(String),
}

/// The changes that matter.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The most serious first.
    pub changes: Vec<Change>,
    /// How many more there are.
    pub omitted: usize,
}

/// A line of a [`Summary`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Why it matters.
    pub impact: Impact,
    /// A stable name for its kind.
    pub code: &'static str,
    /// A sentence with names in backticks.
    pub message: String,
    /// The instruction that shows it in each module.
    pub places: Places,
}

/// Why a change matters, most serious first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    /// The host's code must change.
    Host,
    /// It runs on other devices than before.
    Device,
    /// It may compute other results.
    Results,
}

type Places = [Option<InstructionIndex>; 2];

impl Summary {
    /// Whether a change breaks the host or changes where the module runs.
    pub fn is_breaking(&self) -> bool {
        self.changes.iter().any(|it| it.impact < Impact::Results)
    }
}

impl Comparison {
    /// Whether [`Self::summary`] may find anything. Even the order of declarations can make a module invalid.
    pub fn needs_summary(&self) -> bool {
        !self.is_same() || self.is_reordered
    }

    /// The changes that matter.
    pub fn summary(&self, modules: [Assessed<'_>; 2]) -> Summary {
        let mut summarizer = Summarizer {
            comparison: self,
            modules,
            reflections: &modules
                .map(|it| Reflection::new(it.model.with_defaults(), Detail::Brief)),
            compared_types: BTreeSet::new(),
            changes: Default::default(),
            omitted: 0,
        };
        if self.likeness() == Likeness::Different {
            summarizer.compare_entry_points_and_resources();
        }
        summarizer.compare_validity();
        if !self.is_same() {
            summarizer.compare_demands();
        }
        if self.likeness() == Likeness::Different {
            summarizer.compare_decorations();
            summarizer.compare_synchronization();
        }
        Summary {
            changes: summarizer.changes.concat(),
            omitted: summarizer.omitted,
        }
    }
}

struct Summarizer<'a> {
    comparison: &'a Comparison,
    modules: [Assessed<'a>; 2],
    reflections: &'a [Reflection<'a>; 2],
    /// Each pair is compared once, under the first name that leads to it.
    compared_types: BTreeSet<[Id; 2]>,
    /// For each impact.
    changes: [Vec<Change>; 3],
    omitted: usize,
}

impl<'a> Summarizer<'a> {
    fn model(&self, side: usize) -> &'a Model {
        self.modules[side].model
    }

    fn add(&mut self, impact: Impact, code: &'static str, places: Places, message: String) {
        let changes = &mut self.changes[impact as usize];
        match changes.len() < MAX_LISTED_CHANGES {
            true => changes.push(Change {
                impact,
                code,
                message,
                places,
            }),
            false => self.omitted += 1,
        }
    }
}

/// `place` on one side, and `other` on the other.
fn places(
    side: usize,
    place: impl Into<Option<InstructionIndex>>,
    other: Option<InstructionIndex>,
) -> Places {
    let mut places = [other; 2];
    places[side] = place.into();
    places
}

/// How a sentence about something that only this side has ends.
const ONLY_ON: [&str; 2] = ["is gone", "is new"];
