//! The members of two structs: which is which, and where each lies.

use spvlens_grammar::enumerants::Decoration;
use spvlens_model::{Members, Model, Target, Type};

use super::items::{Fact, name_hash, text_hash};
use super::types::{Visit, extended};
use super::{Impact, ONLY_ON, Summarizer, places};
use crate::hash::{matches_in_order, mix, unique_matches};
use crate::pairing::{NEW, OLD, SIDES};

impl<'a> Summarizer<'a> {
    /// Leaves the types of the members that both have in `inner`.
    pub(super) fn compare_members(
        &mut self,
        path: &str,
        structs: [Type<'a>; 2],
        inner: &mut Vec<Visit<'a>>,
    ) {
        let declarations = structs.map(Type::index);
        let packings = structs.map(|it| Fact::of_flag(it.model(), it.id(), Decoration::CPacked));
        self.compare_facts(
            "packing",
            "`CPacked` decoration",
            path,
            packings,
            declarations,
        );
        let offsets = structs.map(offsets);
        for pair in match_members(structs) {
            let path = extended(path, &format!(".{}", self.member_name(structs, pair)));
            let offsets =
                SIDES.map(|side| offsets[side].get(pair[side]? as usize).cloned().flatten());
            let [Some(old), Some(new)] = pair else {
                let side = usize::from(pair[NEW].is_some());
                let offset = offsets[side].as_ref();
                let at = offset.map_or(String::new(), |it| format!(" at offset {}", it.text));
                let shown = places(
                    side,
                    offset.and_then(|it| it.index).or(declarations[side]),
                    declarations[1 - side],
                );
                self.add(
                    Impact::Host,
                    ["member-removed", "member-added"][side],
                    shown,
                    format!("The member `{path}`{at} {}.", ONLY_ON[side]),
                );
                continue;
            };
            if offsets.iter().all(Option::is_none) && old != new {
                self.add(
                    Impact::Host,
                    "member-moved",
                    declarations,
                    format!("`{path}` moved from member {old} to member {new}."),
                );
            }
            let [a, b] = offsets.map(|it| it.unwrap_or(Fact::new("none", None)));
            if a.text != b.text {
                let shown = [a.index.or(declarations[OLD]), b.index.or(declarations[NEW])];
                self.add(
                    Impact::Host,
                    "member-offset",
                    shown,
                    format!("`{path}` moved from offset {} to {}.", a.text, b.text),
                );
            }
            let members: [Target; 2] =
                SIDES.map(|side| (structs[side].id(), [old, new][side]).into());
            let [a, b] = SIDES.map(|side| stage_properties(self.model(side), members[side]));
            for ((label, a), (_, b)) in a.into_iter().zip(b) {
                self.compare_facts("location-changed", label, &path, [a, b], declarations);
            }
            if let [Some(old), Some(new)] =
                SIDES.map(|side| structs[side].members()?.get([old, new][side] as usize))
            {
                inner.push(Visit {
                    path,
                    types: [old, new],
                    places: declarations,
                    members: members.map(Some),
                });
            }
        }
    }

    /// The new name, unless only the old member has one.
    fn member_name(&self, structs: [Type<'a>; 2], pair: [Option<u32>; 2]) -> String {
        let members = [NEW, OLD]
            .into_iter()
            .filter_map(|side| Some((side, pair[side]?)));
        let named = members.min_by_key(|&(side, member)| {
            name_hash(self.model(side), (structs[side].id(), member)).is_none()
        });
        named
            .map(|(side, member)| self.reflections[side].member_name(structs[side].id(), member))
            .unwrap_or_default()
    }
}

/// Gives a member of a side its key, if it takes part.
type Key<'k> = &'k dyn Fn(usize, u32) -> Option<u64>;

/// Which member of one struct is which of the other, in the new one's order and then those that are gone.
pub(super) fn match_members(structs: [Type<'_>; 2]) -> Vec<[Option<u32>; 2]> {
    let types = structs.map(|it| Vec::from_iter(it.members().into_iter().flat_map(Members::iter)));
    let names = SIDES.map(|side| {
        let name = |member: u32| {
            Some((
                name_hash(structs[side].model(), (structs[side].id(), member))?,
                member,
            ))
        };
        (0..types[side].len() as u32).filter_map(name).collect()
    });
    let offsets = structs.map(offsets);
    let offset = |side: usize, member: u32| {
        Some(text_hash(
            offsets[side].get(member as usize)?.as_ref()?.text.bytes(),
        ))
    };
    let kind = |side: usize, member: u32| Some(outline(types[side][member as usize]));
    let mut partners = types.each_ref().map(|it| vec![None; it.len()]);
    let mut join = |pairs: Vec<(u32, u32)>| {
        for (old, new) in pairs {
            (partners[OLD][old as usize], partners[NEW][new as usize]) = (Some(new), Some(old));
        }
        // Those that are left.
        partners
            .each_ref()
            .map(|all| Vec::from_iter((0..).zip(all).filter(|it| it.1.is_none()).map(|it| it.0)))
    };
    let keyed = |rest: &[Vec<u32>; 2], key: Key<'_>| {
        SIDES.map(|side| {
            rest[side]
                .iter()
                .filter_map(|&it| Some((key(side, it)?, it)))
                .collect()
        })
    };

    let mut rest = join(unique_matches(names));
    // Code goes by the index, so in a struct that is declared as before it is the offsets that have moved.
    let kinds = |side: usize| types[side].iter().map(|&it| outline(it));
    if kinds(OLD).eq(kinds(NEW)) {
        rest = join(matches_in_order(keyed(&rest, &|_, member| {
            Some(member.into())
        })));
    }
    let rest = join(matches_in_order(keyed(&rest, &|side, member| {
        Some(mix(
            kind(side, member)?,
            offset(side, member).unwrap_or(member.into()),
        ))
    })));
    // A struct may be no more than a wrapper, which has a name of its own.
    let mut in_place = unique_matches(keyed(&rest, &offset));
    in_place.retain(|&(old, new)| {
        types[OLD][old as usize]
            .members()
            .or(types[NEW][new as usize].members())
            .is_some()
    });
    let rest = join(in_place);
    // Members with other names that are not even in the same place are other members.
    let is_named = |side: usize, member: u32| {
        name_hash(structs[side].model(), (structs[side].id(), member)).is_some()
    };
    if !SIDES
        .iter()
        .all(|&side| rest[side].iter().all(|&it| is_named(side, it)))
    {
        let rest = join(matches_in_order(keyed(&rest, &kind)));
        let rest = join(unique_matches(keyed(&rest, &offset)));
        join(matches_in_order(keyed(&rest, &|_, member| {
            Some(member.into())
        })));
    }

    let gone = (0..)
        .zip(&partners[OLD])
        .filter(|it| it.1.is_none())
        .map(|it| [Some(it.0), None]);
    (0..)
        .zip(&partners[NEW])
        .map(|(new, &old)| [old, Some(new)])
        .chain(gone)
        .collect()
}

/// A hash that types share if they look alike.
fn outline(ty: Type<'_>) -> u64 {
    let element = ty.element();
    let numbers = ty
        .model()
        .with_defaults()
        .numbers(element)
        .map_or(0, |it| text_hash(it.to_string().bytes()));
    mix(
        mix(numbers, ty.dimensions()),
        element.opcode().map_or(0, |it| it.0),
    )
}

/// Of each member. A kernel's are worked out, and those of a stage's block are for transform feedback.
fn offsets(ty: Type<'_>) -> Vec<Option<Fact>> {
    let constants = ty.model().with_defaults();
    let members = constants.layout(ty).into_iter().flat_map(|it| &it.members);
    members
        .map(|it| Some(Fact::new(it.offset?.to_string(), it.offset_index)))
        .collect()
}

/// What the next stage or transform feedback must know of an input, an output or a member of one.
pub(super) fn stage_properties(model: &Model, target: Target) -> Vec<(&'static str, Fact)> {
    let number = |decoration, default| Fact::of_number(model, target, decoration, default);
    let flag = |decoration| Fact::of_flag(model, target, decoration);
    let mut properties = vec![
        ("`Patch` decoration", flag(Decoration::Patch)),
        (
            "`PerPrimitiveEXT` decoration",
            flag(Decoration::PerPrimitiveEXT),
        ),
        ("`PerVertexKHR` decoration", flag(Decoration::PerVertexKHR)),
        (
            "transform feedback buffer",
            number(Decoration::XfbBuffer, "none"),
        ),
        (
            "transform feedback stride",
            number(Decoration::XfbStride, "none"),
        ),
        ("stream", number(Decoration::Stream, "0")),
    ];
    // A variable's location is its address, and a member's offset is compared as any member's is.
    match target.member {
        Some(_) => properties.extend([
            ("location", number(Decoration::Location, "none")),
            ("component", number(Decoration::Component, "0")),
        ]),
        None => properties.push((
            "transform feedback offset",
            number(Decoration::Offset, "none"),
        )),
    }
    properties
}
