//! Holds a signature against the overloads of the built-in that it names.

use super::difference::{Difference, cost, differences, listed};
use super::{Catalogue, Overload};
use crate::demangle::demangle;
use crate::dialect::{Dialect, Switch};
use crate::scheme::PREFIX;
use crate::signature::{AddressSpace, Signature, Type};

/// How a signature stands to the overloads of a built-in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// The overloads that it is, in any version of OpenCL C. A SPIR symbol, which records no image's
    /// access, can be several.
    pub matches: Vec<Overload>,
    /// The dialect, with any further switches that it takes to match them.
    pub dialect: Dialect,
    /// Unless it is one in the dialect's own version and with its switches, the nearest that are.
    pub nearest: Vec<Near>,
    /// Whether the first of those is clearly the one that was meant.
    pub is_first_meant: bool,
    /// In that case, what the difference is. Code is quoted in backticks.
    pub difference: Option<String>,
    /// The index of the first parameter that differs.
    pub parameter: Option<usize>,
    /// Whether that is a private pointer for which an overload has a generic one. SYCL's generic
    /// pointer has the code of OpenCL C's private one.
    pub is_private_for_generic: bool,
}

/// An overload that a signature comes close to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Near {
    /// The overload.
    pub overload: Overload,
    /// The indices of its parameters that differ.
    pub parameters: Vec<usize>,
}

/// How many of the nearest overloads are given.
const MAX_NEAREST: usize = 8;

impl Catalogue {
    /// How `signature`, read as `dialect` does, stands to the built-in of its name, if there is one.
    ///
    /// ```
    /// use spvlens_mangle::{Catalogue, Dialect};
    ///
    /// let catalogue = Catalogue::read(Catalogue::SOURCE).unwrap();
    /// let signature = "dot(float4, float3)".parse().unwrap();
    /// let verdict = catalogue.check(&signature, Dialect::CLANG).unwrap();
    /// assert_eq!(verdict.nearest[0].overload.to_string(), "float dot(float4, float4)");
    /// ```
    pub fn check(&self, signature: &Signature, dialect: Dialect) -> Option<Verdict> {
        let overloads: Vec<_> = self.overloads(&signature.name).collect();
        if overloads.is_empty() {
            return None;
        }
        let version = if dialect.is_1_2 { "1.2" } else { "2.0" };
        let is_current = |overload: &&Overload| overload.versions.contains(&version);
        let (own, matches) = (dialect, |dialect| matching(&overloads, signature, dialect));
        let switched = [own.with(Switch::Bits32), own.with(Switch::IntEnums)];
        let (dialect, matches) = ([
            own,
            switched[0],
            switched[1],
            switched[0].with(Switch::IntEnums),
        ]
        .into_iter())
        .map(|dialect| (dialect, matches(dialect)))
        .find(|(_, matches)| !matches.is_empty())
        .unwrap_or((own, Vec::new()));

        let (name, mut verdict) = (&signature.name, Verdict::default());
        verdict.difference = match matches.first() {
            None => {
                let difference = verdict.approach(overloads.iter(), signature, own);
                Some(format!("no overload of `{name}` matches: {difference}"))
            }
            Some(_) if dialect != own => {
                let added = Switch::ALL
                    .iter()
                    .filter(|&&switch| dialect.has(switch) && !own.has(switch));
                let added = listed(added.map(|switch| switch.title()), "and");
                Some(format!("this is an overload of `{name}` only with {added}"))
            }
            Some(_) if matches.iter().any(|overload| is_current(&overload)) => None,
            Some(other) => {
                let others = listed(other.versions.iter().copied(), "and");
                let difference =
                    verdict.approach(overloads.iter().filter(is_current), signature, own);
                Some(match verdict.nearest.is_empty() {
                    true => format!("`{name}` is in OpenCL C {others}, but not in {version}"),
                    false => format!(
                        "this is an overload in OpenCL C {others}. A library built for {version} lacks it: {difference}"
                    ),
                })
            }
        };
        (verdict.matches, verdict.dialect) = (matches, dialect);
        Some(verdict)
    }

    /// How far `signature` is from the nearest overload of the built-in of its name, if there is one.
    pub(crate) fn distance(&self, signature: &Signature, dialect: Dialect) -> Option<usize> {
        let overloads = self.overloads(&signature.name);
        (overloads.map(|it| cost(&differences(signature, &it.signature, dialect)))).min()
    }

    /// `symbol` with another length before its name, if that makes it an overload of a built-in.
    /// Whoever edits a symbol by hand tends to forget the length.
    pub fn with_right_length(&self, symbol: &str) -> Option<String> {
        let rest = symbol
            .strip_prefix(PREFIX)?
            .trim_start_matches(|c: char| c.is_ascii_digit());
        let names = self.names().filter(|name| rest.starts_with(name));
        names
            .map(|name| format!("{PREFIX}{}{rest}", name.len()))
            .find(|other| {
                let read = demangle(other, None);
                let verdict = (read.signature.zip(read.dialect))
                    .and_then(|(signature, dialect)| self.check(&signature, dialect));
                other != symbol && verdict.is_some_and(|verdict| !verdict.matches.is_empty())
            })
    }
}

fn matching(overloads: &[Overload], signature: &Signature, dialect: Dialect) -> Vec<Overload> {
    let resolved = resolved(signature, dialect);
    let is_it = |overload: &&Overload| {
        let types = &overload.signature.parameters.types;
        types.len() == resolved.len()
            && types
                .iter()
                .zip(&resolved)
                .all(|(ty, own)| dialect.resolve(ty) == *own)
    };
    let candidates = overloads.iter().filter(|_| !signature.parameters.variadic);
    candidates.filter(is_it).cloned().collect()
}

fn resolved(signature: &Signature, dialect: Dialect) -> Vec<Type> {
    (signature
        .parameters
        .types
        .iter()
        .map(|ty| dialect.resolve(ty)))
    .collect()
}

impl Verdict {
    /// Finds the nearest of `overloads`, and says how the best of them differ.
    fn approach<'a>(
        &mut self,
        overloads: impl Iterator<Item = &'a Overload>,
        signature: &Signature,
        dialect: Dialect,
    ) -> String {
        let mut nearest: Vec<_> = overloads
            .map(|overload| {
                (
                    overload,
                    differences(signature, &overload.signature, dialect),
                )
            })
            .collect();
        let least = nearest
            .iter()
            .map(|(_, differences)| cost(differences))
            .min();
        nearest.retain(|(_, differences)| Some(cost(differences)) == least);
        // The first parameter usually chooses the overload, so a later difference is likelier.
        let first_of =
            |differences: &[Difference]| differences.first().map(|first| first.parameter);
        nearest.sort_by_key(|(_, differences)| std::cmp::Reverse(first_of(differences)));
        let Some((_, best)) = nearest.first() else {
            return String::new();
        };
        let places = |differences: &[Difference]| {
            Vec::from_iter(differences.iter().map(|each| (each.parameter, each.aspect)))
        };
        let alike: Vec<_> = nearest
            .iter()
            .filter(|(_, other)| places(other) == places(best))
            .collect();
        let sentence = |(index, difference): (usize, &Difference)| {
            difference.sentence(
                alike
                    .iter()
                    .map(|(_, other)| other[index].there.as_str())
                    .collect(),
            )
        };
        let sentences: Vec<_> = best.iter().enumerate().map(sentence).collect();
        self.parameter = first_of(best);
        self.is_first_meant = alike.len() == 1;
        let spaces = [AddressSpace::Private, AddressSpace::Generic].map(AddressSpace::word);
        self.is_private_for_generic = (alike.iter().filter_map(|(_, other)| other.first()))
            .any(|first| [first.here.as_str(), first.there.as_str()] == spaces);
        self.nearest = (nearest.iter().take(MAX_NEAREST))
            .map(|(overload, differences)| {
                let mut parameters =
                    Vec::from_iter(differences.iter().flat_map(|each| each.marked.clone()));
                parameters.sort_unstable();
                parameters.dedup();
                Near {
                    overload: (*overload).clone(),
                    parameters,
                }
            })
            .collect();
        sentences.join(". Also, ")
    }
}
