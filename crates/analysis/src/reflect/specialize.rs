//! Specialization constants: setting them, and evaluating those that are derived.

use std::collections::BTreeMap;
use std::rc::Rc;

use spvlens_fold::{Scalar, ScalarType, apply_instruction, regroup};
use spvlens_grammar::{Kind, Opcode};
use spvlens_module::{Id, Instruction};
use spvlens_protocol::reflect::{SpecConstant, Specialization};
use spvlens_protocol::{Severity, record};

use super::Reflection;
use super::allowance::MENTION_BYTES;
use super::types::{Shape, Type};
use super::values::{Value, parse, part_count, scalar_type};
use crate::limits::{MAX_COMPONENTS, MAX_TYPE_DEPTH};

/// The component of `OpVectorShuffle` that selects nothing.
const NO_COMPONENT: u32 = u32::MAX;

/// The value that is asked for each id or name, and whether a constant has taken it.
pub(super) struct Wishes<'s>(BTreeMap<&'s str, (&'s str, bool)>);

impl<'s> Wishes<'s> {
    pub(super) fn of(spec: &'s [Specialization]) -> Self {
        let mut all = BTreeMap::new();
        all.extend(spec.iter().map(|it| (it.id.trim(), (&*it.value, false))));
        Self(all)
    }

    fn take(&mut self, key: &str) -> Option<&'s str> {
        let (value, is_taken) = self.0.get_mut(key)?;
        *is_taken = true;
        Some(value)
    }

    pub(super) fn unmet(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(|(_, (_, is_taken))| !is_taken)
            .map(|(&key, _)| key)
    }
}

impl Reflection<'_> {
    /// Evaluates a composite or a specialization constant.
    pub(super) fn declare_constant(
        &mut self,
        row: usize,
        instruction: Instruction<'_>,
        wishes: &mut Wishes<'_>,
    ) {
        let &[_, ty, id, ref operands @ ..] = instruction.words() else {
            return;
        };
        let (ty, id, opcode) = (self.type_named(Id(ty)), Id(id), instruction.opcode());
        if matches!(
            opcode,
            Opcode::ConstantComposite | Opcode::ConstantCompositeReplicateEXT
        ) {
            let value = self.composite(&ty, operands, opcode != Opcode::ConstantComposite);
            self.keep(id, operands, value);
            return;
        }
        let mut constant = record!(SpecConstant {
            name: self.name(id),
            row: row as u32,
        });
        if !self.is_exhausted() {
            constant.type_name = self.glsl(&ty);
        }
        let value = match (opcode, operands) {
            (Opcode::SpecConstantComposite | Opcode::SpecConstantCompositeReplicateEXT, _) => {
                constant.expression =
                    Some(self.call(&constant.type_name, operands, operands.len()));
                self.composite(&ty, operands, opcode != Opcode::SpecConstantComposite)
            }
            (Opcode::SpecConstantOp, &[operation, ref operands @ ..]) => {
                self.derive(&mut constant, &ty, operation, operands)
            }
            (Opcode::SpecConstant | Opcode::SpecConstantTrue | Opcode::SpecConstantFalse, _) => {
                self.settable(&mut constant, id, wishes)
            }
            _ => None,
        };
        match &value {
            Some(value) => self.describe(&mut constant, &ty, value),
            None => constant.remark = Some("not evaluated: it involves a pointer, an unusual type or operands that do not suit it".to_owned()),
        }
        let has_met_limit = self.keep(id, operands, value);
        if self.is_exhausted() {
            return self.exceed_allowance("specialization constants", self.spec_constants.len());
        }
        if has_met_limit {
            let reason = format!("it involves more than the limit of {MAX_COMPONENTS} components");
            self.exceed(
                constant.row,
                format!("the value of a specialization constant is left out: {reason}"),
            );
            constant.remark = Some(format!("not written out: {reason}"));
        }
        self.spec_constants.push(constant);
    }

    /// Stores a constant's value, and says whether it or one of its operands met a limit.
    fn keep(&mut self, id: Id, operands: &[u32], value: Option<Value>) -> bool {
        let values = &mut self.values;
        let mut has_met_limit = std::mem::take(&mut values.has_met_limit);
        match value {
            Some(value) => _ = values.known.insert(id, value),
            None => {
                has_met_limit |= operands
                    .iter()
                    .any(|&it| values.too_large.contains(&Id(it)));
                values.too_large.extend(has_met_limit.then_some(id));
            }
        }
        has_met_limit
    }

    /// Whether a value may have so many parts.
    fn has_room_for(&mut self, count: usize) -> bool {
        let fits = count <= MAX_COMPONENTS && self.afford(count * MENTION_BYTES);
        self.values.has_met_limit |= !fits;
        fits
    }

    fn settable(
        &mut self,
        constant: &mut SpecConstant,
        id: Id,
        wishes: &mut Wishes<'_>,
    ) -> Option<Value> {
        constant.spec_id = self.analysis.decoration_value((id, None), "SpecId");
        let default = self.literal(id)?;
        constant.default = Some(default.to_string());
        let wish = constant
            .spec_id
            .and_then(|it| wishes.take(&it.to_string()).or(wishes.take(&constant.name)));
        let value = wish.map(|text| {
            let shown: String = text.trim().chars().take(40).collect();
            parse(text, default.ty(), self.is_kernel).map_err(|fault| format!("`{shown}` {fault}"))
        });
        if let Some(Err(reason)) = &value {
            self.report(
                Severity::Error,
                "bad-spec-value",
                constant.row,
                format!("`{}` keeps its default: {reason}", constant.name),
            );
            constant.refused = Some(reason.clone());
        }
        Some(Value::Scalar(
            value.and_then(Result::ok).unwrap_or(default),
            None,
        ))
    }

    fn composite(&mut self, ty: &Type, ids: &[u32], is_replicated: bool) -> Option<Value> {
        let mut parts: Vec<_> = ids
            .iter()
            .map(|&it| self.value(Id(it)))
            .collect::<Option<_>>()?;
        if is_replicated {
            let count = part_count(ty).filter(|&count| self.has_room_for(count))?;
            parts = vec![parts.pop()?; count];
        }
        Value::composite(parts)
    }

    fn derive(
        &mut self,
        constant: &mut SpecConstant,
        ty: &Type,
        operation: u32,
        operands: &[u32],
    ) -> Option<Value> {
        let (name, opcode) = (
            Kind::Op.by_value(operation)?.name(),
            Opcode(operation as u16),
        );
        let id_count = match opcode {
            Opcode::CompositeExtract => 1,
            Opcode::CompositeInsert | Opcode::VectorShuffle => 2,
            _ => operands.len(),
        };
        constant.expression = Some(self.call(&name["Op".len()..], operands, id_count));
        let (ids, literals) = operands.split_at_checked(id_count)?;
        let values: Vec<_> = ids
            .iter()
            .map(|&it| self.value(Id(it)))
            .collect::<Option<_>>()?;
        match (opcode, &values[..]) {
            (Opcode::CompositeExtract, [whole]) => literals
                .iter()
                .try_fold(whole.clone(), |it, &index| it.part(index as usize)),
            (Opcode::CompositeInsert, [part, whole]) if literals.len() <= MAX_TYPE_DEPTH => {
                self.insert(part, whole, literals)
            }
            (Opcode::VectorShuffle, [first, second]) => {
                let nothing = Value::Scalar(
                    Scalar::from_bits(scalar_type(ty)?, 0),
                    Some("a shuffle selects no component for it; the value used is zero".into()),
                );
                let pick = |&index: &u32| match (index as usize).checked_sub(first.len()?) {
                    _ if index == NO_COMPONENT => Some(nothing.clone()),
                    Some(index) => second.part(index),
                    None => first.part(index as usize),
                };
                Value::composite(literals.iter().map(pick).collect::<Option<_>>()?)
            }
            (Opcode::Select, [Value::Scalar(condition, None), yes, no]) => {
                Some(if condition.to_bool() { yes } else { no }.clone())
            }
            _ => {
                let vectors: Vec<_> = values
                    .iter()
                    .map(|it| self.components(it))
                    .collect::<Option<_>>()?;
                let is_negative = |it: &Component| it.0.bits() >> (it.0.ty().width() - 1) == 1;
                if matches!(opcode, Opcode::SRem | Opcode::SMod)
                    && !self.is_kernel
                    && vectors.iter().flatten().any(is_negative)
                {
                    constant.remark = Some(
                        "with a negative operand, Vulkan defines this only under `maintenance8`"
                            .to_owned(),
                    );
                }
                let mut components = arithmetic(opcode, name, scalar_type(ty)?, &vectors)?
                    .into_iter()
                    .map(|it| Value::Scalar(it.0, it.1));
                match part_count(ty).filter(|&count| count == components.len())? {
                    1 => components.next(),
                    _ => Value::composite(components.collect()),
                }
            }
        }
    }

    fn insert(&mut self, part: &Value, whole: &Value, path: &[u32]) -> Option<Value> {
        let Some((&index, rest)) = path.split_first() else {
            return Some(part.clone());
        };
        let mut parts = whole
            .len()
            .filter(|&count| self.has_room_for(count))
            .and_then(|_| whole.parts())?;
        let slot = parts.get_mut(index as usize)?;
        *slot = self.insert(part, slot, rest)?;
        Value::composite(parts)
    }

    /// A scalar, or the components of a vector.
    fn components(&mut self, value: &Value) -> Option<Vec<Component>> {
        let parts = match value.len() {
            Some(count) => self.has_room_for(count).then(|| value.parts())??,
            None => vec![value.clone()],
        };
        parts
            .into_iter()
            .map(|it| {
                if let Value::Scalar(scalar, undefined) = it {
                    Some((scalar, undefined))
                } else {
                    None
                }
            })
            .collect()
    }

    /// `name(a, 7)`, where the first `id_count` operands are ids. An ordinary scalar stands as its value.
    fn call(&self, name: &str, operands: &[u32], id_count: usize) -> String {
        let operand = |(index, &word): (usize, &u32)| {
            let is_ordinary = self.module.definition(Id(word)).is_some_and(|it| {
                matches!(
                    it.opcode(),
                    Opcode::Constant | Opcode::ConstantTrue | Opcode::ConstantFalse
                )
            });
            match self.literal(Id(word)).filter(|_| is_ordinary) {
                _ if index >= id_count => word.to_string(),
                Some(value) => value.to_string(),
                None => self.name(Id(word)),
            }
        };
        let operands = operands
            .iter()
            .enumerate()
            .take_while(|_| !self.is_exhausted());
        format!(
            "{name}({})",
            Vec::from_iter(operands.map(operand)).join(", ")
        )
    }

    fn describe(&mut self, constant: &mut SpecConstant, ty: &Type, value: &Value) {
        let (mut text, mut bits, mut undefined, mut steps) = (String::new(), Vec::new(), None, 0);
        let (open, close) = if matches!(ty.shape, Shape::Numbers { .. }) {
            ('(', ')')
        } else {
            ('{', '}')
        };
        let whole = value.walk(&mut |part| {
            text += if text.is_empty() || text.ends_with(open) || part.is_none() {
                ""
            } else {
                ", "
            };
            match part {
                Some(Value::Scalar(scalar, reason)) => {
                    text += &scalar.to_string();
                    bits.push(scalar.hex());
                    undefined = undefined.take().or(reason.clone());
                }
                Some(_) => text.push(open),
                None => text.push(close),
            }
            steps += 1;
            let fits = bits.len() <= MAX_COMPONENTS && steps <= 4 * MAX_COMPONENTS;
            self.values.has_met_limit |= !fits;
            (fits && (steps == 1 || self.afford(MENTION_BYTES))).then_some(())
        });
        match whole {
            Some(()) => (constant.value, constant.bits) = (Some(text), bits),
            None => {
                constant.remark =
                    Some("not written out: it has components of an unusual type".to_owned())
            }
        }
        constant.undefined = undefined.map(|it| it.to_string());
    }
}

/// A scalar, and the reason if it is undefined.
type Component = (Scalar, Option<Rc<str>>);

/// An instruction on scalars or vectors. What is computed from an undefined value is undefined.
fn arithmetic(
    opcode: Opcode,
    name: &str,
    result: ScalarType,
    vectors: &[Vec<Component>],
) -> Option<Vec<Component>> {
    let reason = |operands: &[Component]| operands.iter().find_map(|it| it.1.clone());
    let scalars = |operands: &[Component]| Vec::from_iter(operands.iter().map(|it| it.0));
    if let (Opcode::Bitcast, [operand]) = (opcode, vectors) {
        return Some(
            regroup(&scalars(operand), result)?
                .into_iter()
                .map(|it| (it, reason(operand)))
                .collect(),
        );
    }
    let component = |index: usize| {
        let operands: Vec<_> = vectors
            .iter()
            .map(|it| it.get(if it.len() == 1 { 0 } else { index }).cloned())
            .collect::<Option<_>>()?;
        if let (Opcode::Select, [condition, yes, no]) = (opcode, &operands[..]) {
            let chosen = if condition.0.to_bool() { yes } else { no };
            return Some((chosen.0, condition.1.clone().or(chosen.1.clone())));
        }
        let outcome = apply_instruction(name, result, &scalars(&operands))?;
        Some((
            outcome.value.component(0),
            reason(&operands).or(outcome.undefined.map(|it| it.to_string().into())),
        ))
    };
    (0..vectors
        .iter()
        .map(Vec::len)
        .max()
        .filter(|_| vectors.len() <= 3)?)
        .map(component)
        .collect()
}
