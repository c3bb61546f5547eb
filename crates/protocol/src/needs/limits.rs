//! How much of a device's limits is used, and what rests on the host's state.

use serde::{Deserialize, Serialize};

use super::Site;

/// Of a limit or its use. It stops at 2 to the 53rd, so a JavaScript number holds it.
pub type Amount = i64;

/// The largest use of one limit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LimitUse {
    /// The use against what the plan's version of Vulkan guarantees.
    pub guaranteed: Measure,
    /// The struct that has the limit.
    pub structure: String,
    /// What is counted, in words that follow the number: `bytes of shared memory`.
    pub counts: String,
    /// Where the rule is written.
    pub source: String,
    /// The instructions that make up the use, the largest part first.
    pub sites: Vec<Site>,
}

/// A use against a value of its limit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    /// The limit, as in C: `maxComputeWorkGroupSize[0]`.
    pub name: String,
    /// How much is used. For a few limits that depends on the device.
    pub used: Amount,
    /// How much is allowed.
    pub allowed: Amount,
    /// Whether that is enough.
    pub fits: bool,
}

/// A rule that applies to the module, and that only the host can keep.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// What must hold, with names in backticks.
    pub text: String,
    /// The rule's VUID, or the first of its several.
    pub vuid: String,
    /// Its address in the specification.
    pub url: String,
    /// The first instructions that it applies to.
    pub sites: Vec<Site>,
}

impl Measure {
    /// The part of the limit that is used, which is more than 1 unless it fits.
    pub fn share(&self) -> f64 {
        let [less, more] = [
            self.used.abs().min(self.allowed.abs()),
            self.used.abs().max(self.allowed.abs()),
        ]
        .map(|it| it as f64);
        if self.fits {
            less / more.max(1.0)
        } else {
            more / less.max(0.5)
        }
    }
}
