//! The values of constants. Composites share their parts, so a large one costs little.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use spvlens_fold::{Scalar, ScalarKind, ScalarType};
use spvlens_grammar::Opcode;
use spvlens_module::Id;

use super::Reflection;
use super::types::{Shape, Type};
use crate::limits::{MAX_COMPONENTS, MAX_MATRIX_ROWS, MAX_TYPE_DEPTH};

/// The values that have been worked out. That of an ordinary scalar is read when it is needed.
#[derive(Default)]
pub(super) struct Values {
    pub(super) known: BTreeMap<Id, Value>,
    /// The constants that have none because of a limit.
    pub(super) too_large: BTreeSet<Id>,
    /// Whether the one that is being evaluated has met a limit.
    pub(super) has_met_limit: bool,
}

#[derive(Clone)]
pub(super) enum Value {
    /// With the reason if it is undefined.
    Scalar(Scalar, Option<Rc<str>>),
    Composite(Rc<Parts>),
    /// A composite whose every scalar is zero, or undefined for this reason.
    Blank(Rc<Type>, Option<Rc<str>>),
}

pub(super) struct Parts {
    all: Vec<Value>,
    depth: usize,
}

impl Value {
    /// None if it is deeper than any type.
    pub(super) fn composite(all: Vec<Self>) -> Option<Self> {
        let depth = all
            .iter()
            .map(|it| {
                if let Self::Composite(parts) = it {
                    parts.depth + 1
                } else {
                    0
                }
            })
            .max()
            .unwrap_or(0);
        (depth <= MAX_TYPE_DEPTH).then(|| Self::Composite(Rc::new(Parts { all, depth })))
    }

    pub(super) fn blank(ty: &Rc<Type>, undefined: Option<Rc<str>>) -> Option<Self> {
        match ty.shape {
            Shape::Numbers {
                number,
                columns: 1,
                rows: 1,
            } => Some(Self::Scalar(
                Scalar::from_bits(number.scalar_type()?, 0),
                undefined,
            )),
            Shape::Pointer { .. } | Shape::Opaque => None,
            _ => Some(Self::Blank(ty.clone(), undefined)),
        }
    }

    /// The number of its parts; none for a scalar.
    pub(super) fn len(&self) -> Option<usize> {
        match self {
            Self::Scalar(..) => None,
            Self::Composite(parts) => Some(parts.all.len()),
            Self::Blank(ty, _) => part_count(ty),
        }
    }

    pub(super) fn part(&self, index: usize) -> Option<Self> {
        match self {
            Self::Scalar(..) => None,
            Self::Composite(parts) => parts.all.get(index).cloned(),
            Self::Blank(ty, undefined) if index < part_count(ty)? => match ty.shape {
                Shape::Array(ref element, _) => Self::blank(element, undefined.clone()),
                Shape::Struct(ref members) => Self::blank(&members[index], undefined.clone()),
                Shape::Numbers {
                    number,
                    columns,
                    rows,
                } => {
                    let scalar = Self::Scalar(
                        Scalar::from_bits(number.scalar_type()?, 0),
                        undefined.clone(),
                    );
                    match (columns, rows) {
                        (1, _) => Some(scalar),
                        (_, ..=MAX_MATRIX_ROWS) => Self::composite(vec![scalar; rows as usize]),
                        _ => None,
                    }
                }
                _ => None,
            },
            Self::Blank(..) => None,
        }
    }

    /// Its parts, unless they are too many.
    pub(super) fn parts(&self) -> Option<Vec<Self>> {
        (0..self.len().filter(|&count| count <= MAX_COMPONENTS)?)
            .map(|index| self.part(index))
            .collect()
    }

    /// Calls `visit` with it and then with all of its parts, depth first, for as long as that gives `Some`.
    /// After the parts of a composite comes `None`.
    pub(super) fn walk(&self, visit: &mut dyn FnMut(Option<&Self>) -> Option<()>) -> Option<()> {
        visit(Some(self))?;
        if !matches!(self, Self::Scalar(..)) {
            (0..self.len()?).try_for_each(|index| self.part(index)?.walk(visit))?;
            visit(None)?;
        }
        Some(())
    }
}

pub(super) fn part_count(ty: &Type) -> Option<usize> {
    match ty.shape {
        Shape::Numbers { columns, rows, .. } => {
            Some(if columns == 1 { rows } else { columns } as usize)
        }
        Shape::Array(_, length) => length.count().map(|count| count as usize),
        Shape::Struct(ref members) => Some(members.len()),
        _ => None,
    }
}

/// The evaluator's type for a scalar or the components of a vector.
pub(super) fn scalar_type(ty: &Type) -> Option<ScalarType> {
    match ty.shape {
        Shape::Numbers {
            number, columns: 1, ..
        } => number.scalar_type(),
        _ => None,
    }
}

impl Reflection<'_> {
    pub(super) fn value(&self, id: Id) -> Option<Value> {
        let definition = self.module.definition(id)?;
        let ty = || Some(self.type_named(definition.result_type()?));
        match definition.opcode() {
            Opcode::Constant | Opcode::ConstantTrue | Opcode::ConstantFalse => {
                Some(Value::Scalar(self.literal(id)?, None))
            }
            Opcode::ConstantNull => Value::blank(&ty()?, None),
            Opcode::Undef => Value::blank(
                &ty()?,
                Some("it comes from `OpUndef`; the value used is zero".into()),
            ),
            _ => self.values.known.get(&id).cloned(),
        }
    }

    /// The scalar that the instruction for `id` holds.
    pub(super) fn literal(&self, id: Id) -> Option<Scalar> {
        let definition = self.module.definition(id)?;
        let bits = match (definition.opcode(), definition.words().get(3..)?) {
            (Opcode::ConstantTrue | Opcode::SpecConstantTrue, _) => 1,
            (Opcode::ConstantFalse | Opcode::SpecConstantFalse, _) => 0,
            (_, &[low]) => low.into(),
            (_, &[low, high]) => u64::from(high) << 32 | u64::from(low),
            _ => return None,
        };
        Some(Scalar::from_bits(
            scalar_type(&self.type_named(definition.result_type()?))?,
            bits,
        ))
    }

    /// The value of an integer constant, if it is defined.
    pub(super) fn whole_number(&self, id: Id) -> Option<i128> {
        whole_number(&self.value(id)?)
    }
}

pub(super) fn whole_number(value: &Value) -> Option<i128> {
    match value {
        Value::Scalar(scalar, None) if scalar.ty().is_integer() => Some(scalar.to_integer()),
        _ => None,
    }
}

/// `text` as a value of `ty`. With `is_signless`, an integer may be negative whatever its type.
///
/// # Errors
///
/// What is wrong, as the end of a sentence that starts with the text.
pub(super) fn parse(text: &str, ty: ScalarType, is_signless: bool) -> Result<Scalar, String> {
    let text = text.trim().to_ascii_lowercase().replace('\u{2212}', "-");
    let too_large = || format!("does not fit in the {} bits of a `{ty}`", ty.width());
    if let Some(hex) = text.strip_prefix("0x").filter(|_| ty != ScalarType::Bool) {
        let hex = hex.trim_end_matches(['u', 'l']);
        if hex.is_empty() || !hex.bytes().all(|it| it.is_ascii_hexdigit()) {
            return Err("is not a number in hex".to_owned());
        }
        let bits = u64::from_str_radix(hex, 16)
            .ok()
            .filter(|&it| Scalar::from_bits(ty, it).bits() == it);
        return bits
            .map(|it| Scalar::from_bits(ty, it))
            .ok_or_else(too_large);
    }
    match (ty.kind(), &*text) {
        (ScalarKind::Bool, "true" | "1") => Ok(true.into()),
        (ScalarKind::Bool, "false" | "0") => Ok(false.into()),
        (ScalarKind::Bool, _) => Err("is neither `true` nor `false`".to_owned()),
        (ScalarKind::Float, _) => {
            let is_infinity = text.contains("inf");
            let digits = if is_infinity {
                &text
            } else {
                text.trim_end_matches(['f', 'l', 'h'])
            };
            // Going through a double would round a float twice.
            let number = if ty == ScalarType::Float {
                digits.parse::<f32>().map(f64::from)
            } else {
                digits.parse()
            };
            let value = Scalar::from_real(
                ty,
                number.map_err(|_| "is not a number such as `1.5` or `2e-3`")?,
            );
            if value.to_real().is_infinite() && !is_infinity {
                Err(format!("is too large for a `{ty}`"))
            } else {
                Ok(value)
            }
        }
        _ => {
            let (least, greatest) = ty.bounds();
            let least = if is_signless {
                least.min(-(greatest + 1) / 2)
            } else {
                least
            };
            let number = text
                .trim_end_matches(['u', 'l'])
                .parse()
                .ok()
                .filter(|it| (least..=greatest).contains(it));
            let range = || {
                format!(
                    "is not a whole number from {least} to {greatest}, as its type `{ty}` needs"
                )
            };
            number
                .map(|it| Scalar::from_integer(ty, it))
                .ok_or_else(range)
        }
    }
}
