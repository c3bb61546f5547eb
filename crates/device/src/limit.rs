//! The limits of a device, from `limits.tsv`, and a module's uses of them.

use std::collections::BTreeMap;

pub use crate::generated::limits::Limit;
use crate::generated::limits::ROWS;

/// Instructions that are kept for one use.
const MAX_SITES: usize = 8;

pub(crate) struct Row {
    pub(crate) limit: Limit,
    pub(crate) name: &'static str,
    /// The name without its index or its field.
    pub(crate) member: &'static str,
    pub(crate) structure: &'static str,
    /// What a struct's name must end with for its member of that name to be this limit.
    pub(crate) suffix: &'static str,
    pub(crate) guarantee: Guarantee,
    pub(crate) is_lower_better: bool,
    pub(crate) counts: &'static str,
    pub(crate) sources: &'static str,
}

pub(crate) enum Guarantee {
    Always(i64),
    /// Before Vulkan 1.4, and from that on.
    RaisedIn14(i64, i64),
    /// Half of what the device has.
    HalfOfSharedMemory,
}

/// How much of a limit a module takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LimitUse {
    /// The limit.
    pub limit: Limit,
    /// What it takes on every device.
    pub amount: i64,
    /// What depends on the device, and comes on top.
    pub extras: Vec<Extra>,
    /// The indexes of the instructions that make up the amount, the largest part first.
    pub sites: Vec<u32>,
}

/// A part of a [`LimitUse`] that another limit decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Extra {
    /// As much as that limit's value.
    Reserved(Limit),
    /// `each` for every one of `count`, which is first rounded up to a multiple of `granularity`.
    Rounded {
        count: i64,
        granularity: Limit,
        each: i64,
    },
}

/// A use against what a device allows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measure {
    /// The limit.
    pub limit: Limit,
    /// What the module takes there.
    pub used: i64,
    /// The limit's value.
    pub allowed: i64,
    /// As in the use.
    pub sites: Vec<u32>,
}

/// For each limit, the uses that may be the largest on some device.
#[derive(Clone, Debug, Default)]
pub struct LimitUses(BTreeMap<(Limit, Vec<Extra>), (i64, Vec<u32>)>);

impl Limit {
    /// Each of them.
    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().map(|it| it.limit)
    }

    /// As in C: `maxComputeWorkGroupSize[0]`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The same without an index or a field.
    pub fn member(self) -> &'static str {
        self.row().member
    }

    /// The struct that has it.
    pub fn structure(self) -> &'static str {
        self.row().structure
    }

    /// Words that follow a number: `bytes of shared memory`.
    pub fn counts(self) -> &'static str {
        self.row().counts
    }

    /// The VUIDs of its rules, with spaces between them, or else where it is written.
    pub fn sources(self) -> &'static str {
        self.row().sources
    }

    /// Whether a use must be at least its value, as with `minTexelOffset`.
    pub fn is_lower_better(self) -> bool {
        self.row().is_lower_better
    }

    /// What every device of Vulkan 1.`minor` has, if it has the feature that the limit belongs to.
    pub fn guaranteed(self, minor: u8) -> i64 {
        match self.row().guarantee {
            Guarantee::RaisedIn14(value, _) if minor < 4 => value,
            Guarantee::Always(value) | Guarantee::RaisedIn14(_, value) => value,
            Guarantee::HalfOfSharedMemory => Self::MaxComputeSharedMemorySize.guaranteed(minor) / 2,
        }
    }

    /// Of two values the one that allows more, which of two uses is the one that asks for more.
    pub(crate) fn further(self, a: i64, b: i64) -> i64 {
        if self.is_lower_better() {
            a.min(b)
        } else {
            a.max(b)
        }
    }

    pub(crate) fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }
}

impl LimitUses {
    /// Keeps it, unless another is at least as large on every device.
    pub fn add(&mut self, mut new: LimitUse) {
        new.sites.truncate(MAX_SITES);
        let own = (new.amount, new.sites);
        let kept = self
            .0
            .entry((new.limit, new.extras))
            .or_insert_with(|| own.clone());
        if new.limit.further(kept.0, own.0) != kept.0 {
            *kept = own;
        }
    }

    /// Adds those of another module, without their instructions.
    pub fn include(&mut self, other: &Self) {
        for ((limit, extras), &(amount, _)) in &other.0 {
            self.add(LimitUse {
                limit: *limit,
                amount,
                extras: extras.clone(),
                sites: Vec::new(),
            });
        }
    }

    /// The largest use of each limit, in the table's order, on a device whose limits `value` gives.
    pub fn against(&self, value: &dyn Fn(Limit) -> i64) -> Vec<Measure> {
        let extra = |extra: &Extra| match *extra {
            Extra::Reserved(limit) => value(limit),
            Extra::Rounded {
                count,
                granularity,
                each,
            } => {
                let step = value(granularity).clamp(1, u32::MAX.into());
                each.saturating_mul((count + step - 1) / step * step)
            }
        };
        let mut all = Vec::<Measure>::new();
        for (&(limit, ref extras), (amount, sites)) in &self.0 {
            let used = extras.iter().map(extra).fold(*amount, i64::saturating_add);
            all.pop_if(|last| last.limit == limit && last.used < used);
            if all.last().is_none_or(|last| last.limit != limit) {
                all.push(Measure {
                    limit,
                    used,
                    allowed: value(limit),
                    sites: sites.clone(),
                });
            }
        }
        all
    }

    /// The same against what Vulkan 1.`minor` guarantees.
    pub fn against_guarantee(&self, minor: u8) -> Vec<Measure> {
        self.against(&|limit| limit.guaranteed(minor))
    }
}

impl Measure {
    /// Whether the limit allows the use.
    pub fn fits(&self) -> bool {
        self.limit.further(self.allowed, self.used) == self.allowed
    }

    /// What a device must have: `maxBoundDescriptorSets >= 7`.
    pub fn requirement(&self) -> String {
        let relation = if self.limit.is_lower_better() {
            "<="
        } else {
            ">="
        };
        format!("{} {relation} {}", self.limit.name(), self.used)
    }

    /// The use in words: `7 descriptor sets`.
    pub fn usage(&self) -> String {
        format!("{} {}", self.used, self.limit.counts())
    }
}
