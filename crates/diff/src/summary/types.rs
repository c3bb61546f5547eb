//! The types that the host shares with a module: their members, offsets, strides and lengths.

use spvlens_grammar::enumerants::{Decoration, ImageFormat};
use spvlens_model::{Length, Members, Model, Target, Type, TypeKind};
use spvlens_reflect::MENTION_BYTES;

use super::items::{Fact, name_hash, text_hash};
use super::{Impact, ONLY_ON, Places, Summarizer, places};
use crate::Row;
use crate::hash::{matches_in_order, mix, unique_matches};
use crate::pairing::{NEW, OLD, SIDES};

/// A longer path keeps its end.
const MAX_PATH_BYTES: usize = 200;

/// Two types to compare, under the name that leads to them.
struct Visit<'a> {
    path: String,
    types: [Type<'a>; 2],
    /// What has these types.
    places: Places,
}

impl<'a> Summarizer<'a> {
    pub(super) fn compare_types(&mut self, name: &str, types: [Type<'a>; 2], places: Places) {
        let mut waiting = vec![Visit {
            path: name.to_owned(),
            types,
            places,
        }];
        while let Some(visit) = waiting.pop() {
            let first = waiting.len();
            self.compare_type(visit, &mut waiting);
            waiting[first..].reverse();
        }
    }

    /// Compares the outermost part of two types, and leaves what they are made of in `inner`.
    fn compare_type(
        &mut self,
        Visit {
            path,
            types,
            places,
        }: Visit<'a>,
        inner: &mut Vec<Visit<'a>>,
    ) {
        let declarations = types.map(Type::index);
        let mut visit = |end: &str, old, new| {
            inner.push(Visit {
                path: extended(&path, end),
                types: [old, new],
                places: declarations,
            })
        };
        match types.map(Type::kind) {
            [TypeKind::Struct(old), TypeKind::Struct(new)] => {
                if self.starts_comparing(types) {
                    self.compare_members(&path, types, [old, new], inner);
                }
            }
            [
                TypeKind::Array { element: old, .. },
                TypeKind::Array { element: new, .. },
            ] => {
                let lengths = SIDES.map(|side| {
                    Fact::new(
                        length_in_words(self.model(side).with_defaults().length(types[side])),
                        None,
                    )
                });
                self.compare_facts("array-length", "length", &path, lengths, declarations);
                if self.starts_comparing(types) {
                    self.compare_strides(&path, types);
                    visit("[]", old, new);
                }
            }
            [
                TypeKind::Pointer {
                    storage_class: a,
                    pointee: Some(old),
                },
                TypeKind::Pointer {
                    storage_class: b,
                    pointee: Some(new),
                },
            ] if a == b => {
                if self.starts_comparing(types) {
                    self.compare_strides(&path, types);
                    visit(if old.members().is_some() { "" } else { "[]" }, old, new);
                }
            }
            [
                TypeKind::Function {
                    result: old,
                    parameters: a,
                },
                TypeKind::Function {
                    result: new,
                    parameters: b,
                },
            ] => {
                if self.starts_comparing(types) {
                    visit("()", old, new);
                    a.iter()
                        .zip(b.iter())
                        .enumerate()
                        .for_each(|(place, (old, new))| {
                            visit(&format!("(parameter {place})"), old, new)
                        });
                    self.compare_facts(
                        "type",
                        "number of parameters",
                        &path,
                        [a, b].map(|it| Fact::new(it.len().to_string(), None)),
                        declarations,
                    );
                }
            }
            _ => {
                // DXC and Slang leave open whether an image holds depths.
                let shows_depth = types
                    .iter()
                    .all(|it| it.image().is_some_and(|it| it.depth <= 1));
                let mut names = SIDES.map(|side| {
                    Fact::new(self.type_in_words(side, types[side], shows_depth), None)
                });
                // The name of such a type does not show its operands.
                let has_operands = matches!(types[OLD].kind(), TypeKind::Other(_))
                    && types[OLD]
                        .declaration()
                        .is_some_and(|it| it.words().len() > 2);
                let row = declarations[OLD].and_then(|it| self.comparison.row_at(OLD, it));
                if has_operands
                    && names[OLD].text == names[NEW].text
                    && !matches!(row, Some(Row::Same(_, new)) if Some(new) == declarations[NEW])
                {
                    names[NEW].text = format!("another {}", names[NEW].text);
                }
                self.compare_facts("type", "type", &path, names, places);
            }
        }
    }

    /// False if these two have been compared, or the budget is spent. One large type may meet many others.
    fn starts_comparing(&mut self, types: [Type<'a>; 2]) -> bool {
        let cost = |side: usize| {
            MENTION_BYTES * types[side].declaration().map_or(0, |it| it.words().len())
        };
        self.compared_types.insert(types.map(Type::id))
            && SIDES
                .iter()
                .all(|&side| self.reflections[side].report().spend(cost(side)))
    }

    fn compare_strides(&mut self, path: &str, types: [Type<'a>; 2]) {
        let strides = SIDES.map(|side| {
            number_or_none(
                self.model(side),
                types[side].id().into(),
                Decoration::ArrayStride,
            )
        });
        // No stride is needed for a pointer on which no arithmetic is done.
        if types[OLD].pointee().is_none() || strides.iter().all(|it| it.index.is_some()) {
            self.compare_facts(
                "array-stride",
                "stride",
                path,
                strides,
                types.map(Type::index),
            );
        }
    }

    fn compare_members(
        &mut self,
        path: &str,
        structs: [Type<'a>; 2],
        members: [Members<'a>; 2],
        inner: &mut Vec<Visit<'a>>,
    ) {
        let declarations = structs.map(Type::index);
        let offsets = SIDES.map(|side| offsets(structs[side]));
        for pair in match_members(structs) {
            let name = |side: usize| {
                Some((
                    self.model(side)
                        .name((structs[side].id(), pair[side]?))
                        .filter(|it| it.bytes().next().is_some())?,
                    side,
                ))
            };
            let name = name(NEW)
                .or(name(OLD))
                .map(|(name, side)| self.reflections[side].text(name));
            let path = extended(
                path,
                &format!(
                    ".{}",
                    name.unwrap_or_else(|| format!("_m{}", pair[NEW].or(pair[OLD]).unwrap_or(0)))
                ),
            );
            let offset =
                |side: usize, member: u32| offsets[side].get(member as usize).cloned().flatten();
            let [Some(old), Some(new)] = pair else {
                let side = usize::from(pair[NEW].is_some());
                let offset = pair[side].and_then(|it| offset(side, it));
                let at = offset
                    .as_ref()
                    .map_or(String::new(), |it| format!(" at offset {}", it.text));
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
            let [a, b] =
                SIDES.map(|side| offset(side, [old, new][side]).unwrap_or(Fact::new("none", None)));
            if a.text != b.text {
                let shown = [a.index.or(declarations[OLD]), b.index.or(declarations[NEW])];
                self.add(
                    Impact::Host,
                    "member-offset",
                    shown,
                    format!("`{path}` moved from offset {} to {}.", a.text, b.text),
                );
            } else if a.text == "none" && old != new {
                self.add(
                    Impact::Host,
                    "member-moved",
                    declarations,
                    format!("`{path}` moved from member {old} to member {new}."),
                );
            }
            let [a, b] = SIDES.map(|side| {
                member_properties(
                    self.model(side),
                    (structs[side].id(), [old, new][side]).into(),
                )
            });
            for ((label, a), (_, b)) in a.into_iter().zip(b) {
                self.compare_facts("member-layout", label, &path, [a, b], declarations);
            }
            let types = members[OLD]
                .get(old as usize)
                .zip(members[NEW].get(new as usize));
            inner.extend(types.map(|types| Visit {
                path,
                types: types.into(),
                places: declarations,
            }));
        }
    }

    /// `fallback` is where to look if no instruction gives a fact.
    fn compare_facts(
        &mut self,
        code: &'static str,
        label: &str,
        path: &str,
        [old, new]: [Fact; 2],
        fallback: Places,
    ) {
        if old.text != new.text {
            let message = format!(
                "The {label} of `{path}` changed from {} to {}.",
                old.text, new.text
            );
            self.add(
                Impact::Host,
                code,
                [old.index.or(fallback[OLD]), new.index.or(fallback[NEW])],
                message,
            );
        }
    }

    /// Only the name of a struct, which is never compared with another, may be an id number.
    fn type_in_words(&self, side: usize, ty: Type<'a>, shows_depth: bool) -> String {
        let name = match (ty.kind(), ty.image()) {
            (TypeKind::Unknown, _) => return "an unknown type".to_owned(),
            (TypeKind::Pointer { storage_class, .. }, _) => {
                return format!("a pointer into `{}`", storage_class.name());
            }
            (_, Some(image)) => {
                let format =
                    (image.image_format != ImageFormat::Unknown).then(|| image.image_format.name());
                let words = [
                    image.access_qualifier.map(|it| it.name()),
                    format,
                    ty.image_name(shows_depth && image.depth == 1).as_deref(),
                ]
                .map(|it| it.map(str::to_owned));
                Vec::from_iter(words.into_iter().flatten()).join(" ")
            }
            _ => self.reflections[side].glsl(ty),
        };
        format!("`{name}`")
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

    let rest = join(unique_matches(names));
    let rest = join(matches_in_order(keyed(&rest, &|side, member| {
        Some(mix(
            kind(side, member)?,
            offset(side, member).unwrap_or(member.into()),
        ))
    })));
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

fn member_properties(model: &Model, member: Target) -> Vec<(&'static str, Fact)> {
    let order = [Decoration::RowMajor, Decoration::ColMajor]
        .into_iter()
        .find_map(|it| model.decorated(member, it));
    let is_row_major = order.is_some_and(|it| it.decoration.value == Decoration::RowMajor);
    let mut properties = vec![
        (
            "matrix stride",
            number_or_none(model, member, Decoration::MatrixStride),
        ),
        (
            "matrix order",
            Fact::new(
                if is_row_major {
                    "`RowMajor`"
                } else {
                    "`ColMajor`"
                },
                order.map(|it| it.index),
            ),
        ),
        (
            "location",
            number_or_none(model, member, Decoration::Location),
        ),
        (
            "component",
            Fact::of_decoration(model, member, Decoration::Component, "")
                .unwrap_or(Fact::new("0", None)),
        ),
    ];
    properties.extend(stage_properties(model, member));
    properties
}

/// What the next stage or transform feedback must know of an input, an output or a member, beside its place.
pub(super) fn stage_properties(model: &Model, target: Target) -> Vec<(&'static str, Fact)> {
    let number = |decoration| number_or_none(model, target, decoration);
    let mut properties = vec![
        (
            "`Patch` decoration",
            Fact::of_flag(model, target, Decoration::Patch),
        ),
        (
            "`PerPrimitiveEXT` decoration",
            Fact::of_flag(model, target, Decoration::PerPrimitiveEXT),
        ),
        (
            "`PerVertexKHR` decoration",
            Fact::of_flag(model, target, Decoration::PerVertexKHR),
        ),
        ("transform feedback buffer", number(Decoration::XfbBuffer)),
        ("transform feedback stride", number(Decoration::XfbStride)),
        (
            "stream",
            Fact::of_decoration(model, target, Decoration::Stream, "")
                .unwrap_or(Fact::new("0", None)),
        ),
    ];
    properties.extend(
        target
            .member
            .is_none()
            .then(|| ("transform feedback offset", number(Decoration::Offset))),
    );
    properties
}

fn number_or_none(model: &Model, target: Target, decoration: Decoration) -> Fact {
    Fact::of_decoration(model, target, decoration, "").unwrap_or(Fact::new("none", None))
}

fn length_in_words(length: Length) -> String {
    match length {
        Length::Fixed(count) => count.to_string(),
        Length::Specialized(count) => format!("{count} by specialization"),
        Length::Runtime => "one that is set at run time".to_owned(),
        Length::Unknown(_) => "one that cannot be worked out".to_owned(),
    }
}

fn extended(path: &str, end: &str) -> String {
    match path.len().checked_sub(MAX_PATH_BYTES) {
        Some(excess) => format!("…{}{end}", &path[path.ceil_char_boundary(excess)..]),
        None => format!("{path}{end}"),
    }
}
