//! The types that the host shares with a module: their strides, lengths and matrices.
//!
//! What counts is where the bytes are. DXC puts a struct around a constant buffer's, and Slang one around
//! each array and matrix, and that changes nothing for the host.

use spvlens_grammar::enumerants::{Decoration, ImageFormat};
use spvlens_model::{Length, Target, Type, TypeKind};
use spvlens_module::op::decoration::Offset;
use spvlens_reflect::MENTION_BYTES;

use super::items::Fact;
use super::specialization::with_derivation;
use super::{Impact, Places, Summarizer};
use crate::Row;
use crate::pairing::{NEW, OLD, SIDES};

/// A longer path keeps its end.
const MAX_PATH_BYTES: usize = 200;

/// Two types to compare, under the name that leads to them.
pub(super) struct Visit<'a> {
    pub(super) path: String,
    pub(super) types: [Type<'a>; 2],
    /// What has these types.
    pub(super) places: Places,
    /// The nearest members around them, whose decorations lay out a matrix.
    pub(super) members: [Option<Target>; 2],
}

impl<'a> Summarizer<'a> {
    pub(super) fn compare_types(&mut self, name: &str, types: [Type<'a>; 2], places: Places) {
        let mut waiting = vec![Visit {
            path: name.to_owned(),
            types,
            places,
            members: [None; 2],
        }];
        while let Some(visit) = waiting.pop().filter(|it| self.can_afford(it.types)) {
            let first = waiting.len();
            self.compare_type(visit, &mut waiting);
            waiting[first..].reverse();
        }
    }

    /// One large type may meet many others, so each meeting counts against the budget of the reports.
    fn can_afford(&self, types: [Type<'a>; 2]) -> bool {
        let is_new = !self.compared_types.contains(&types.map(Type::id));
        let words = |side: usize| {
            types[side]
                .declaration()
                .filter(|_| is_new)
                .map_or(1, |it| it.words().len())
        };
        SIDES.iter().all(|&side| {
            self.reflections[side]
                .report()
                .spend(MENTION_BYTES * words(side))
        })
    }

    /// Compares the outermost part of two types, and leaves what they are made of in `inner`.
    fn compare_type(&mut self, mut outer: Visit<'a>, inner: &mut Vec<Visit<'a>>) {
        let Visit {
            types,
            places,
            members,
            ..
        } = outer;
        let is_new = self.compared_types.insert(types.map(Type::id));
        if let Some((side, wrapped)) = SIDES
            .into_iter()
            .find_map(|side| Some((side, wrapped(types[side], types[1 - side])?)))
        {
            outer.members[side] = types[side].members().map(|_| (types[side].id(), 0).into());
            outer.types[side] = wrapped;
            return inner.push(outer);
        }
        let (path, declarations) = (outer.path, types.map(Type::index));
        let mut visit = |end: &str, old, new| {
            inner.push(Visit {
                path: extended(&path, end),
                types: [old, new],
                places: declarations,
                members,
            })
        };
        match types.map(Type::kind) {
            [TypeKind::Struct(_), TypeKind::Struct(_)] if is_new => {
                self.compare_members(&path, types, inner)
            }
            [TypeKind::Struct(_), TypeKind::Struct(_)] => {}
            [
                TypeKind::Array { element: old, .. },
                TypeKind::Array { element: new, .. },
            ] => {
                let lengths = types.map(|it| Fact::new(length_in_words(it), None));
                self.compare_facts("array-length", "length", &path, lengths, declarations);
                self.compare_strides(&path, types);
                visit("[]", old, new);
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
                if is_new {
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
                if is_new {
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
            [
                TypeKind::Matrix { .. },
                TypeKind::Matrix { .. } | TypeKind::Array { .. },
            ]
            | [TypeKind::Array { .. }, TypeKind::Matrix { .. }] => {
                self.compare_matrices(&path, types, members, places);
            }
            _ => self.compare_by_name(&path, types, places),
        }
    }

    fn compare_by_name(&mut self, path: &str, types: [Type<'a>; 2], places: Places) {
        // DXC and Slang leave open whether an image holds depths.
        let shows_depth = types
            .iter()
            .all(|it| it.image().is_some_and(|it| it.depth <= 1));
        let mut names =
            SIDES.map(|side| Fact::new(self.type_in_words(side, types[side], shows_depth), None));
        // The name of such a type does not show its operands.
        let has_operands = matches!(types[OLD].kind(), TypeKind::Other(_))
            && types[OLD]
                .declaration()
                .is_some_and(|it| it.words().len() > 2);
        let row = types[OLD]
            .index()
            .and_then(|it| self.comparison.row_at(OLD, it));
        let is_same = matches!(row, Some(Row::Same(_, new)) if Some(new) == types[NEW].index());
        if has_operands && !is_same && names[OLD].text == names[NEW].text {
            names[NEW].text = format!("another {}", names[NEW].text);
        }
        self.compare_facts("type", "type", path, names, places);
    }

    /// One of them may be an array of the columns or the rows of the other.
    fn compare_matrices(
        &mut self,
        path: &str,
        types: [Type<'a>; 2],
        members: [Option<Target>; 2],
        places: Places,
    ) {
        let is_matrix = types.map(|it| matches!(it.kind(), TypeKind::Matrix { .. }));
        let row_major = SIDES.map(|side| {
            self.model(side)
                .decorated(members[side]?, Decoration::RowMajor)
        });
        // The type of the numbers, how many vectors they are stored as, and how many each of those has.
        let vectors = |side: usize| {
            let constants = self.model(side).with_defaults();
            let Some(matrix) = constants.numbers(types[side]) else {
                let vector = constants
                    .numbers(types[side].parts().next()?)
                    .filter(|it| it.columns == 1)?;
                return Some((
                    vector.number,
                    constants.length(types[side]).count()?,
                    vector.rows,
                ));
            };
            Some(if row_major[side].is_some() {
                (matrix.number, matrix.rows, matrix.columns)
            } else {
                (matrix.number, matrix.columns, matrix.rows)
            })
        };
        let are_stored_alike = vectors(OLD).is_some_and(|it| Some(it) == vectors(NEW));
        let are_matrices = is_matrix == [true; 2];
        // A compiler for HLSL calls the rows columns, and turns each product round.
        let compilers = SIDES.map(|side| self.model(side).module().header().generator);
        let is_other_compiler = compilers[OLD] != compilers[NEW];
        if !are_stored_alike || are_matrices && !is_other_compiler {
            self.compare_by_name(path, types, places);
        }
        if are_matrices && row_major[OLD].is_some() != row_major[NEW].is_some() {
            let [old, new] = row_major.map(|it| if it.is_some() { "RowMajor" } else { "ColMajor" });
            let remark = if is_other_compiler {
                let [before, after] = compilers.map(|it| spvlens_grammar::generator(it).name);
                format!(
                    " The generator changed from {before} to {after}, and DXC and Slang write `RowMajor` for what HLSL calls column-major."
                )
            } else {
                String::new()
            };
            let col_major = |side: usize| {
                self.model(side)
                    .decorated(members[side]?, Decoration::ColMajor)
            };
            let at = SIDES.map(|side| {
                row_major[side]
                    .or(col_major(side))
                    .map(|it| it.index)
                    .or(places[side])
            });
            self.add(
                Impact::Host,
                "matrix-order",
                at,
                format!("The matrix order of `{path}` changed from `{old}` to `{new}`.{remark}"),
            );
        }
        let strides = SIDES.map(|side| match (is_matrix[side], members[side]) {
            (true, Some(member)) => {
                Fact::of_number(self.model(side), member, Decoration::MatrixStride, "none")
            }
            _ => Fact::of_number(
                self.model(side),
                types[side].id(),
                Decoration::ArrayStride,
                "none",
            ),
        });
        self.compare_facts("matrix-stride", "matrix stride", path, strides, places);
    }

    fn compare_strides(&mut self, path: &str, types: [Type<'a>; 2]) {
        let strides = SIDES.map(|side| {
            Fact::of_number(
                self.model(side),
                types[side].id(),
                Decoration::ArrayStride,
                "none",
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

    /// `fallback` is where to look if no instruction gives a fact.
    pub(super) fn compare_facts(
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

/// What `outer` holds, if it adds nothing to that and `other` is not wrapped likewise.
fn wrapped<'a>(outer: Type<'a>, other: Type<'a>) -> Option<Type<'a>> {
    match outer.kind() {
        // The type of the descriptor says whether a sampler comes with it.
        TypeKind::SampledImage { image } => {
            matches!(other.kind(), TypeKind::Image(_)).then_some(image)
        }
        TypeKind::Struct(members) if members.len() == 1 => {
            let only = members.get(0)?;
            let is_at_start = outer
                .model()
                .decoration::<Offset>((outer.id(), 0))
                .is_none_or(|it| it.byte_offset == 0);
            let is_extra = other.members().is_none()
                || only.members().is_some() && outer.depth() > other.depth();
            (is_at_start && is_extra).then_some(only)
        }
        _ => None,
    }
}

fn length_in_words(array: Type<'_>) -> String {
    let id = array
        .declaration()
        .and_then(|it| it.as_type_array())
        .map(|it| it.length);
    match array.model().with_defaults().length(array) {
        Length::Fixed(count) | Length::Specialized(count) => {
            with_derivation(array.model(), count, id)
        }
        Length::Runtime => "a length that is set at run time".to_owned(),
        Length::Unknown(_) => "an unknown length".to_owned(),
    }
}

pub(super) fn extended(path: &str, end: &str) -> String {
    match path.len().checked_sub(MAX_PATH_BYTES) {
        Some(excess) => format!("…{}{end}", &path[path.ceil_char_boundary(excess)..]),
        None => format!("{path}{end}"),
    }
}
