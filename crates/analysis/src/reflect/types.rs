//! Types as a graph without rings. Only a pointer names its type by id, and so may lead back.

use std::rc::Rc;

use spvlens_fold::{ScalarKind, ScalarType};
use spvlens_grammar::{Kind, Opcode};
use spvlens_module::{Id, Instruction};
use spvlens_protocol::Severity;

use super::Reflection;
use crate::limits::MAX_TYPE_DEPTH;
use crate::name_of;

pub(super) struct Type {
    pub(super) id: Id,
    pub(super) row: u32,
    pub(super) shape: Shape,
    depth: usize,
}

pub(super) enum Shape {
    /// A scalar is one column of one row, and a vector one column.
    Numbers {
        number: Number,
        columns: u32,
        rows: u32,
    },
    Array(Rc<Type>, Length),
    Struct(Vec<Rc<Type>>),
    Pointer {
        class: &'static str,
        to: Option<Id>,
    },
    /// What has no bytes, such as an image, and what is malformed.
    Opaque,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Number {
    pub(super) kind: ScalarKind,
    pub(super) width: u32,
    /// The `FPEncoding`; empty for IEEE 754's.
    pub(super) encoding: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Length {
    Fixed(u32),
    Specialized(u32),
    Runtime,
    Unknown,
}

impl Type {
    /// The type within all of its arrays.
    pub(super) fn element(self: &Rc<Self>) -> &Rc<Self> {
        self.arrays().last().map_or(self, |(_, element, _)| element)
    }

    /// Each array from the outermost in, with its element and its length.
    pub(super) fn arrays(&self) -> impl Iterator<Item = (&Self, &Rc<Self>, Length)> {
        std::iter::successors(self.as_array(), |(_, element, _)| element.as_array())
    }

    fn as_array(&self) -> Option<(&Self, &Rc<Self>, Length)> {
        match &self.shape {
            Shape::Array(element, length) => Some((self, element, *length)),
            _ => None,
        }
    }

    pub(super) fn members(&self) -> Option<&[Rc<Self>]> {
        match &self.shape {
            Shape::Struct(members) => Some(members),
            _ => None,
        }
    }
}

impl Number {
    /// The same for the evaluator, if that has it.
    pub(super) fn scalar_type(self) -> Option<ScalarType> {
        ScalarType::new(self.kind, self.width).filter(|_| self.encoding.is_empty())
    }

    /// A `bool` has no size in SPIR-V; compilers give it 4 bytes.
    pub(super) fn bytes(self) -> u32 {
        if self.kind == ScalarKind::Bool {
            4
        } else {
            self.width.div_ceil(8).max(1)
        }
    }
}

impl Length {
    pub(super) fn count(self) -> Option<u32> {
        match self {
            Self::Fixed(count) | Self::Specialized(count) => Some(count),
            Self::Runtime | Self::Unknown => None,
        }
    }
}

impl Reflection<'_> {
    /// The type `id`, or an opaque one if that has not been declared.
    pub(super) fn type_named(&self, id: Id) -> Rc<Type> {
        let row = self.module.definition_index(id);
        let known = row.and_then(|row| self.types.get(row)?.clone());
        known.unwrap_or_else(|| {
            Rc::new(Type {
                id,
                row: row.unwrap_or(0) as u32,
                shape: Shape::Opaque,
                depth: 0,
            })
        })
    }

    pub(super) fn declare_type(&mut self, row: usize) -> Option<Rc<Type>> {
        let instruction = self.module.instruction(row)?;
        let id = instruction.result_id()?;
        let mut shape = self
            .shape(id, row as u32, instruction)
            .unwrap_or(Shape::Opaque);
        let mut depth = match &shape {
            Shape::Array(element, _) => element.depth + 1,
            Shape::Struct(members) => members.iter().map(|it| it.depth + 1).max().unwrap_or(1),
            _ => 0,
        };
        if depth > MAX_TYPE_DEPTH {
            let message = format!(
                "`{}` has types within types over {MAX_TYPE_DEPTH} deep, so what it holds is left out",
                self.short_name(id)
            );
            self.report(Severity::Error, "type-too-deep", row as u32, message);
            self.too_deep.get_or_insert(row as u32);
            (shape, depth) = (Shape::Opaque, 0);
        }
        if self.types.len() <= row {
            self.types.resize(row + 1, None);
        }
        Some(
            self.types[row]
                .insert(Rc::new(Type {
                    id,
                    row: row as u32,
                    shape,
                    depth,
                }))
                .clone(),
        )
    }

    fn shape(&mut self, id: Id, row: u32, instruction: Instruction<'_>) -> Option<Shape> {
        let scalar = |kind, width, encoding| Shape::Numbers {
            number: Number {
                kind,
                width,
                encoding,
            },
            columns: 1,
            rows: 1,
        };
        Some(
            match (instruction.opcode(), instruction.words().get(2..)?) {
                (Opcode::TypeBool, _) => scalar(ScalarKind::Bool, 1, ""),
                (Opcode::TypeInt, &[width, 0]) => scalar(ScalarKind::Unsigned, width, ""),
                (Opcode::TypeInt, &[width, _]) => scalar(ScalarKind::Signed, width, ""),
                (Opcode::TypeFloat, &[width, ..]) => scalar(
                    ScalarKind::Float,
                    width,
                    name_of(Kind::FPEncoding, instruction.word(3)),
                ),
                (Opcode::TypeVector, &[component, rows @ (1..)]) => {
                    match self.part(id, row, Id(component)).shape {
                        Shape::Numbers {
                            number,
                            columns: 1,
                            rows: 1,
                        } => Shape::Numbers {
                            number,
                            columns: 1,
                            rows,
                        },
                        _ => return None,
                    }
                }
                (Opcode::TypeMatrix, &[column, columns @ (2..)]) => {
                    match self.part(id, row, Id(column)).shape {
                        Shape::Numbers {
                            number,
                            columns: 1,
                            rows,
                        } => Shape::Numbers {
                            number,
                            columns,
                            rows,
                        },
                        _ => return None,
                    }
                }
                (Opcode::TypeArray, &[element, length]) => Shape::Array(
                    self.part(id, row, Id(element)),
                    self.length(id, row, Id(length)),
                ),
                (Opcode::TypeRuntimeArray, &[element]) => {
                    Shape::Array(self.part(id, row, Id(element)), Length::Runtime)
                }
                (Opcode::TypeStruct, members) => Shape::Struct(
                    members
                        .iter()
                        .map(|&it| self.part(id, row, Id(it)))
                        .collect(),
                ),
                (Opcode::TypePointer | Opcode::TypeUntypedPointerKHR, _) => Shape::Pointer {
                    class: name_of(Kind::StorageClass, instruction.word(2)),
                    to: instruction.word(3).map(Id),
                },
                _ => return None,
            },
        )
    }

    /// A type within the one at `row`. Only a pointer may be declared later.
    fn part(&mut self, whole: Id, row: u32, id: Id) -> Rc<Type> {
        let part = self.type_named(id);
        // The reader has reported an id that has no definition.
        let Some(definition) = self.module.definition(id) else {
            return part;
        };
        if self
            .types
            .get(part.row as usize)
            .is_some_and(Option::is_some)
        {
            return part;
        }
        if matches!(
            definition.opcode(),
            Opcode::TypePointer | Opcode::TypeUntypedPointerKHR
        ) {
            return self.declare_type(part.row as usize).unwrap_or(part);
        }
        let (name, inner) = (self.short_name(whole), self.short_name(id));
        let (code, message) = match id == whole {
            true => (
                "recursive-type",
                format!("`{name}` contains itself, which only a pointer may do"),
            ),
            false if self.contains(id, whole) => (
                "recursive-type",
                format!("`{name}` contains itself through `{inner}`, which only a pointer may do"),
            ),
            false => (
                "bad-type",
                format!(
                    "`{name}` contains `{inner}`, which is not a type that is declared before it"
                ),
            ),
        };
        self.report(Severity::Error, code, row, message);
        part
    }

    /// Whether a short search finds `inner` within the type `outer`.
    fn contains(&self, outer: Id, inner: Id) -> bool {
        let mut found = vec![outer.0];
        for index in 0..MAX_TYPE_DEPTH {
            let Some(&id) = found.get(index) else { break };
            let (opcode, words) = self
                .module
                .definition(Id(id))
                .map(|it| (it.opcode(), &it.words()[2..]))
                .unzip();
            let count = match opcode {
                Some(Opcode::TypeStruct) => MAX_TYPE_DEPTH.saturating_sub(found.len()),
                Some(Opcode::TypeArray | Opcode::TypeRuntimeArray) => 1,
                _ => 0,
            };
            found.extend(words.unwrap_or_default().iter().take(count));
        }
        found.contains(&inner.0)
    }

    fn length(&mut self, array: Id, row: u32, id: Id) -> Length {
        let is_fixed = self
            .module
            .definition(id)
            .is_some_and(|it| matches!(it.opcode(), Opcode::Constant | Opcode::ConstantNull));
        let (severity, fault) = match self.whole_number(id).map(|it| (it, u32::try_from(it))) {
            Some((1.., Ok(count))) if is_fixed => return Length::Fixed(count),
            Some((1.., Ok(count))) => return Length::Specialized(count),
            Some((count @ 1.., _)) => (
                Severity::Error,
                format!("is {count}, which overflows the 32 bits of a size"),
            ),
            Some((count, _)) => (
                Severity::Error,
                format!(
                    "is `{}`, which is {count} but must be at least 1",
                    self.short_name(id)
                ),
            ),
            None => (
                Severity::Warning,
                format!(
                    "comes from `{}`, which has no defined value as an integer",
                    self.short_name(id)
                ),
            ),
        };
        self.report(
            severity,
            "bad-array-length",
            row,
            format!(
                "the length of the array `{}` {fault}",
                self.short_name(array)
            ),
        );
        Length::Unknown
    }
}
