//! Filters: the `key=value` words of a term.

use std::fmt;
use std::sync::LazyLock;

use spvlens_diagnostic::{Diagnostic, Span, closest};

use super::index::Indexed;
use crate::{Availability, Environment, Extension, Item, Version};

/// A condition on what a search finds. `Display` gives it as it is written in a term.
///
/// Of several vendors any one will do; all other filters must hold together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// `version=1.3`: that version has it without an extension.
    CoreIn(Version),
    /// `version=new-1.3`: that version made it core.
    NewIn(Version),
    /// `version=extension`: no version has it without an extension.
    ExtensionOnly,
    /// `version=removed`: a version had it, and the newest does not.
    Removed,
    /// `version=provisional`: Khronos may still change it.
    Provisional,
    /// `vendor=KHR`: an extension of that vendor provides it, or a name of it ends in that tag.
    Vendor(&'static str),
    /// `env=vulkan`: see [`Environment::allows`].
    Environment(Environment),
    /// `env=llvm-vulkan`: an extension that LLVM's back end turns on for that environment.
    Llvm(Environment),
}

/// A filter's place here is its bit in a set of filters.
static ALL: LazyLock<Vec<Filter>> = LazyLock::new(|| {
    let mut vendors: Vec<_> = Extension::all().map(Extension::vendor).collect();
    vendors.sort_unstable();
    vendors.dedup();
    let environments = Environment::ALL.iter().copied();
    let mut all: Vec<_> = Version::all().map(Filter::CoreIn).collect();
    all.extend(Version::all().skip(1).map(Filter::NewIn));
    all.extend([Filter::ExtensionOnly, Filter::Removed, Filter::Provisional]);
    all.extend(vendors.into_iter().map(Filter::Vendor));
    all.extend(environments.clone().map(Filter::Environment));
    all.extend(environments.map(Filter::Llvm));
    all
});

impl Filter {
    /// Every filter, those with the same key together.
    pub fn all() -> impl Iterator<Item = Self> {
        ALL.iter().copied()
    }

    /// `version`, `vendor` or `env`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Vendor(_) => "vendor",
            Self::Environment(_) | Self::Llvm(_) => "env",
            _ => "version",
        }
    }

    fn value(self) -> String {
        match self {
            Self::CoreIn(version) => version.to_string(),
            Self::NewIn(version) => format!("new-{version}"),
            Self::ExtensionOnly => "extension".to_owned(),
            Self::Removed => "removed".to_owned(),
            Self::Provisional => "provisional".to_owned(),
            Self::Vendor(vendor) => vendor.to_owned(),
            Self::Environment(environment) => environment.name().to_ascii_lowercase(),
            Self::Llvm(environment) => format!("llvm-{}", environment.name().to_ascii_lowercase()),
        }
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key(), self.value())
    }
}

/// A set of filters.
#[derive(Clone, Debug, Default)]
pub(super) struct Filters {
    all_of: u64,
    any_of: u64,
}

impl Filters {
    pub(super) fn iter(&self) -> impl Iterator<Item = Filter> {
        let bits = self.all_of | self.any_of;
        let numbered = Filter::all().enumerate();
        numbered.filter_map(move |(bit, filter)| (bits >> bit & 1 == 1).then_some(filter))
    }

    pub(super) fn replacing(&self, key: &str, filter: Option<Filter>) -> Self {
        let mut filters = Self::default();
        let kept = self.iter().filter(|kept| kept.key() != key);
        kept.chain(filter).for_each(|filter| filters.insert(filter));
        filters
    }

    /// Adds the filters of `key=values`, and returns whether `key` is a filter's key at all.
    pub(super) fn read(
        &mut self,
        key: &str,
        values: &str,
        span: Span,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> bool {
        let key = key.to_ascii_lowercase().replace("environment", "env");
        let with_key = Filter::all().filter(|filter| filter.key() == key);
        let known: Vec<_> = with_key.map(|filter| (filter.value(), filter)).collect();
        if known.is_empty() {
            return false;
        }
        let mut start = span.start;
        for value in values.split(',') {
            let span = Span::new(start, start + value.len());
            start = span.end + 1;
            if let Some((_, filter)) = known.iter().find(|(v, _)| v.eq_ignore_ascii_case(value)) {
                self.insert(*filter);
                continue;
            }
            let names: Vec<_> = known.iter().map(|(value, _)| value.as_str()).collect();
            let message = format!(
                "`{key}` cannot be `{value}`; it is one of {}",
                names.join(", ")
            );
            let error = Diagnostic::error("unknown-filter", message, span);
            // One version is as close to the next as to a misspelling.
            let near = closest(value, names).filter(|near| !near.contains('.'));
            diagnostics.push(match near {
                Some(near) => error.with_fix(format!("Change to `{near}`"), span, near),
                None => error,
            });
        }
        true
    }

    fn insert(&mut self, filter: Filter) {
        let bit = bits(|other| other == filter);
        match filter {
            Filter::Vendor(_) => self.any_of |= bit,
            _ => self.all_of |= bit,
        }
    }
}

pub(super) fn passes(indexed: &Indexed, filters: &Filters) -> bool {
    filters.all_of | filters.any_of == 0 || admits(filters, passed(indexed))
}

/// Whether an item that has [`passed`] these filters passes all that `filters` ask.
pub(super) fn admits(&Filters { all_of, any_of }: &Filters, passed: u64) -> bool {
    passed & all_of == all_of && (any_of == 0 || passed & any_of != 0)
}

/// A bit for each filter that the item passes.
pub(super) fn passed(indexed: &Indexed) -> u64 {
    *indexed.filters.get_or_init(|| passed_by(indexed))
}

fn passed_by(indexed: &Indexed) -> u64 {
    let item = indexed.item;
    let availability = item.availability();
    let (since, until) = match availability {
        Some(Availability::Core { since, until }) => (Some(since), until),
        _ => (None, None),
    };
    let (providers, llvm) = match item {
        Item::Entry(entry) => (entry.providers(), None),
        Item::Extension(extension) => (vec![extension], extension.llvm()),
        _ => (Vec::new(), None),
    };
    bits(|filter| match filter {
        Filter::CoreIn(version) => {
            since.is_some_and(|since| since <= version) && until.is_none_or(|last| version <= last)
        }
        Filter::NewIn(version) => since == Some(version),
        Filter::ExtensionOnly => availability == Some(Availability::Extension),
        Filter::Removed => until.is_some(),
        Filter::Provisional => item.is_provisional(),
        Filter::Vendor(vendor) => {
            providers
                .iter()
                .any(|extension| extension.vendor() == vendor)
                || indexed.names.iter().any(|name| name.ends_with(vendor))
        }
        Filter::Environment(environment) => environment.allows(item),
        Filter::Llvm(environment) => llvm.is_some_and(|l| l.environments.contains(&environment)),
    })
}

fn bits(holds: impl Fn(Filter) -> bool) -> u64 {
    let numbered = Filter::all().enumerate();
    numbered.fold(0, |bits, (bit, filter)| {
        bits | u64::from(holds(filter)) << bit
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_filter_has_a_bit() {
        assert!(super::ALL.len() <= u64::BITS as usize);
    }
}
