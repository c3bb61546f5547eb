//! Holds a signature against the overloads of the built-in that it names.

use super::{Catalogue, Overload};
use crate::dialect::{Dialect, Switch};
use crate::signature::{AddressSpace, Qualifiers, Signature, Type};

/// How a signature stands to the overloads of a built-in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The overloads that it is, in any version of OpenCL C. A SPIR symbol, which records no image's
    /// access, can be several.
    pub matches: Vec<Overload>,
    /// The dialect, with any further switches that it takes to match them.
    pub dialect: Dialect,
    /// Unless it is one in the dialect's own version and with its switches, the nearest that are.
    pub nearest: Vec<Near>,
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
#[non_exhaustive]
pub struct Near {
    /// The overload.
    pub overload: Overload,
    /// The indices of its parameters that differ.
    pub parameters: Vec<usize>,
}

/// How many of the nearest overloads are given, and how many of their types a sentence lists.
const MAX_NEAREST: usize = 8;

/// One way in which a signature is not an overload.
struct Difference {
    parameter: usize,
    aspect: Aspect,
    here: String,
    there: String,
    /// How unlikely it is that this overload was meant.
    cost: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Aspect {
    Count,
    Space,
    Qualifiers,
    Target,
    Type,
}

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
                        "this overload is in OpenCL C {others}, but not in {version}: {difference}"
                    ),
                })
            }
        };
        (verdict.matches, verdict.dialect) = (matches, dialect);
        Some(verdict)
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
        let cost =
            |differences: &[Difference]| differences.iter().map(|each| each.cost).sum::<usize>();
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
        let spaces = [AddressSpace::Private, AddressSpace::Generic].map(AddressSpace::word);
        self.is_private_for_generic = (alike.iter().filter_map(|(_, other)| other.first()))
            .any(|first| [first.here.as_str(), first.there.as_str()] == spaces);
        self.nearest = (nearest.iter().take(MAX_NEAREST))
            .map(|(overload, differences)| {
                let count = overload.signature.parameters.types.len();
                let differs = |&index: &usize| {
                    (differences.iter()).any(|each| match each.aspect {
                        Aspect::Count => each.parameter <= index,
                        _ => each.parameter == index,
                    })
                };
                Near {
                    overload: (*overload).clone(),
                    parameters: (0..count).filter(differs).collect(),
                }
            })
            .collect();
        sentences.join(". Also, ")
    }
}

fn differences(signature: &Signature, overload: &Signature, dialect: Dialect) -> Vec<Difference> {
    let (own, theirs) = (&signature.parameters, &overload.parameters.types);
    let mut differences = Vec::new();
    for (parameter, (here, there)) in own.types.iter().zip(theirs).enumerate() {
        let mut add = |aspect, [here, there]: [String; 2], cost| {
            if cost > 0 {
                differences.push(Difference {
                    parameter,
                    aspect,
                    here,
                    there,
                    cost,
                });
            }
        };
        let quoted = |types: [&Type; 2]| types.map(|ty| format!("`{ty}`"));
        let distance = |here, there| distance(&dialect.resolve(here), &dialect.resolve(there));
        let (Type::Pointer(here), Type::Pointer(there)) = (here, there) else {
            add(Aspect::Type, quoted([here, there]), distance(here, there));
            continue;
        };
        let ((own, here), (theirs, there)) = (here.element(), there.element());
        let spaces = [own, theirs].map(|each| each.space.unwrap_or(dialect.default_space()));
        let words = [own, theirs].map(qualifier_words);
        add(
            Aspect::Space,
            spaces.map(|space| space.word().to_owned()),
            usize::from(spaces[0] != spaces[1]),
        );
        let cost = usize::from(words[0] != words[1]);
        add(Aspect::Qualifiers, words, cost);
        add(Aspect::Target, quoted([here, there]), distance(here, there));
    }
    let extra = own.types.len().abs_diff(theirs.len()) + usize::from(own.variadic);
    if extra > 0 {
        let count = own.types.len();
        let (plural, more) = (
            if count == 1 { "" } else { "s" },
            if own.variadic { " and `...`" } else { "" },
        );
        differences.push(Difference {
            parameter: count.min(theirs.len()),
            aspect: Aspect::Count,
            here: format!("{count} parameter{plural}{more}"),
            there: theirs.len().to_string(),
            cost: 6 + extra,
        });
    }
    differences
}

fn qualifier_words(qualifiers: Qualifiers) -> String {
    match Vec::from_iter(qualifiers.words()).join(" ") {
        words if words.is_empty() => "unqualified".to_owned(),
        words => format!("`{words}`"),
    }
}

/// How far apart two resolved types are: 0 if equal, and least if only in sign or access.
fn distance(here: &Type, there: &Type) -> usize {
    let numeric = |ty: &Type| match *ty {
        Type::Scalar(scalar) => Some((scalar, 1)),
        Type::Vector(component, count) => Some((component, count)),
        Type::Atomic(value) => Some((value, 0)),
        _ => None,
    };
    match (here, there, numeric(here).zip(numeric(there))) {
        _ if here == there => 0,
        (Type::Image(here, _), Type::Image(there, _), _) => {
            if here == there {
                2
            } else {
                4
            }
        }
        (_, _, Some(((here, count), (there, their_count)))) => {
            let signless = [here, there].map(|scalar| scalar.name().trim_start_matches('u'));
            let of_component =
                usize::from(here != there) * 2 + usize::from(signless[0] != signless[1]);
            of_component + usize::from(count != their_count) * 3
        }
        _ => 6,
    }
}

impl Difference {
    /// The difference in words, given what each of the overloads that differ alike has there.
    fn sentence(&self, mut theirs: Vec<&str>) -> String {
        let (number, here) = (self.parameter + 1, &self.here);
        if self.aspect == Aspect::Space {
            theirs.sort_by_key(|&space| space != AddressSpace::Generic.word());
        }
        let mut distinct = Vec::new();
        for there in theirs {
            if !distinct.contains(&there) {
                distinct.push(there);
            }
        }
        if distinct.len() > MAX_NEAREST {
            distinct.splice(MAX_NEAREST - 1.., ["another"]);
        }
        let there = listed(distinct.into_iter(), "or");
        match self.aspect {
            Aspect::Count => format!("it has {here}; the nearest overloads take {there}"),
            Aspect::Space => format!(
                "in parameter {number}, the pointer is {here} here; the overloads take {there}"
            ),
            Aspect::Qualifiers => format!(
                "in parameter {number}, the target is {here} here; the overloads take {there}"
            ),
            Aspect::Target => format!(
                "parameter {number} points at {here} here; the nearest overloads take {there}"
            ),
            Aspect::Type => {
                format!("parameter {number} is {here} here; the nearest overloads take {there}")
            }
        }
    }
}

/// `a`, `a or b`, `a, b or c`.
fn listed<'a>(items: impl Iterator<Item = &'a str>, conjunction: &str) -> String {
    match &Vec::from_iter(items)[..] {
        [rest @ .., last] if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        items => items.concat(),
    }
}
