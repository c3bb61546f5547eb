//! The ways in which a signature differs from one overload, with their weights and their words.

use crate::dialect::Dialect;
use crate::signature::{AddressSpace, Qualifiers, Scalar, Signature, Type};

/// How many types a sentence lists.
const MAX_LISTED: usize = 8;

/// One way in which a signature is not an overload.
pub(super) struct Difference {
    /// The index of the signature's parameter.
    pub(super) parameter: usize,
    /// The indices of the overload's parameters that are concerned.
    pub(super) marked: Vec<usize>,
    pub(super) aspect: Aspect,
    pub(super) here: String,
    pub(super) there: String,
    /// How unlikely it is that this overload was meant.
    cost: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aspect {
    Count,
    Missing,
    Extra,
    Order,
    Space,
    Qualifiers,
    Target,
    Type,
}

/// The cost of types that have nothing in common.
const UNRELATED: usize = 6;

pub(super) fn cost(differences: &[Difference]) -> usize {
    differences.iter().map(|each| each.cost).sum()
}

/// The simplest account of how `signature` differs from `overload`: parameter by parameter, or with
/// one missing, one too many, or two exchanged.
pub(super) fn differences(
    signature: &Signature,
    overload: &Signature,
    dialect: Dialect,
) -> Vec<Difference> {
    let (own, theirs) = (&signature.parameters.types, &overload.parameters.types);
    let compare = |pairs: &mut dyn Iterator<Item = (usize, usize)>| {
        Vec::from_iter(
            pairs.flat_map(|(i, j)| of_parameter((i, &own[i]), (j, &theirs[j]), dialect)),
        )
    };
    let structural = |aspect, parameter, marked, [here, there]: [String; 2], cost| Difference {
        parameter,
        marked,
        aspect,
        here,
        there,
        cost,
    };
    let (common, variadic) = (own.len().min(theirs.len()), signature.parameters.variadic);
    let surplus = own.len().abs_diff(theirs.len()) + usize::from(variadic);

    let mut direct = compare(&mut (0..common).map(|index| (index, index)));
    if surplus > 0 {
        let plural = if own.len() == 1 { "" } else { "s" };
        let more = if variadic { " and `...`" } else { "" };
        let counts = [
            format!("{} parameter{plural}{more}", own.len()),
            theirs.len().to_string(),
        ];
        direct.push(structural(
            Aspect::Count,
            common,
            (common..theirs.len()).collect(),
            counts,
            UNRELATED + surplus,
        ));
    }
    let mut accounts = vec![direct];
    match (surplus, variadic, &accounts[0][..]) {
        (0, _, [first, .., last]) => {
            let (i, j) = (first.parameter, last.parameter);
            let other = |index| {
                if index == i {
                    j
                } else if index == j {
                    i
                } else {
                    index
                }
            };
            if compare(&mut (0..common).map(|index| (other(index), index))).is_empty() {
                let numbers = [i, j].map(|index| (index + 1).to_string());
                accounts.push(vec![structural(Aspect::Order, i, vec![i, j], numbers, 2)]);
            }
        }
        (1, false, _) => accounts.extend((0..common).map(|gap| {
            let past = |index: usize| index + usize::from(index >= gap);
            let (aspect, marked, ty, pairs) = match own.len() < theirs.len() {
                true => (
                    Aspect::Missing,
                    vec![gap],
                    &theirs[gap],
                    Vec::from_iter((0..common).map(|index| (index, past(index)))),
                ),
                false => (
                    Aspect::Extra,
                    vec![],
                    &own[gap],
                    Vec::from_iter((0..common).map(|index| (past(index), index))),
                ),
            };
            let words = [format!("`{ty}`"), format!("`{ty}`")];
            let mut account = vec![structural(aspect, gap, marked, words, UNRELATED + 1)];
            account.extend(compare(&mut pairs.into_iter()));
            account
        })),
        _ => {}
    }
    accounts
        .into_iter()
        .min_by_key(|account| cost(account))
        .unwrap_or_default()
}

/// How a parameter of the signature differs from one of the overload, each given with its index.
fn of_parameter(
    (parameter, here): (usize, &Type),
    (index, there): (usize, &Type),
    dialect: Dialect,
) -> Vec<Difference> {
    let mut differences = Vec::new();
    let mut add = |aspect, [here, there]: [String; 2], cost| {
        if cost > 0 {
            differences.push(Difference {
                parameter,
                marked: vec![index],
                aspect,
                here,
                there,
                cost,
            });
        }
    };
    let quoted = |types: [&Type; 2]| types.map(|ty| format!("`{ty}`"));
    let distance = |here, there| distance(&dialect.resolve(here), &dialect.resolve(there));
    if let (Type::Pointer(here), Type::Pointer(there)) = (here, there) {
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
    } else {
        add(Aspect::Type, quoted([here, there]), distance(here, there));
    }
    differences
}

fn qualifier_words(qualifiers: Qualifiers) -> String {
    match Vec::from_iter(qualifiers.words()).join(" ") {
        words if words.is_empty() => "unqualified".to_owned(),
        words => format!("`{words}`"),
    }
}

/// How far apart two resolved types are: 0 if equal, and least if only in name, sign or access.
fn distance(here: &Type, there: &Type) -> usize {
    let numeric = |ty: &Type| match *ty {
        Type::Scalar(Scalar::LongLong) => Some((Scalar::Long, 1)),
        Type::Scalar(Scalar::ULongLong) => Some((Scalar::ULong, 1)),
        Type::Scalar(Scalar::SignedChar) => Some((Scalar::Char, 1)),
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
            (of_component + usize::from(count != their_count) * 3).max(1)
        }
        _ => UNRELATED,
    }
}

impl Difference {
    /// The difference in words, given what each of the overloads that differ alike has there.
    pub(super) fn sentence(&self, mut theirs: Vec<&str>) -> String {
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
        if distinct.len() > MAX_LISTED {
            distinct.splice(MAX_LISTED - 1.., ["another"]);
        }
        let there = listed(distinct.into_iter(), "or");
        match self.aspect {
            Aspect::Count => format!("it has {here}; the nearest overloads take {there}"),
            Aspect::Missing => {
                format!("before parameter {number}, the nearest overloads take {there}")
            }
            Aspect::Extra => format!("parameter {number}, {here}, is one too many"),
            Aspect::Order => format!("parameters {here} and {there} are the wrong way round"),
            Aspect::Space => format!(
                "in parameter {number}, the pointer is {here} here; the overloads take {there}"
            ),
            Aspect::Qualifiers => format!(
                "in parameter {number}, the pointee is {here} here; the overloads take {there}"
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
pub(super) fn listed<'a>(items: impl Iterator<Item = &'a str>, conjunction: &str) -> String {
    match &Vec::from_iter(items)[..] {
        [rest @ .., last] if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        items => items.concat(),
    }
}
