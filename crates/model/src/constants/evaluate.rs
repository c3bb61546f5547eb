//! Specialization constants: setting them, and evaluating those that are derived.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_fold::{Scalar, ScalarType, apply_instruction, regroup};
use spvlens_grammar::Opcode;
use spvlens_module::op::{CompositeInsert, Op, SpecConstantOp, decoration::SpecId};
use spvlens_module::{Id, Instruction, Section};

use super::parse::parse;
use super::value::{Constant, Reason, Value};
use super::{Evaluation, MAX_COMPONENTS, Unevaluated};
use crate::{Model, Type};

/// The component of `OpVectorShuffle` that selects nothing.
const NO_COMPONENT: u32 = u32::MAX;

/// The parts that all operations of a module may take apart, beside four for each of its words.
const MAX_PARTS: usize = 1 << 20;

/// The characters of a refused value that its message repeats.
const MAX_QUOTED: usize = 40;

type Outcome<T = Value> = Result<T, Unevaluated>;

/// A scalar, and the reason if it is undefined.
type Component = (Scalar, Option<Reason>);

struct Evaluator<'m> {
    model: &'m Model,
    done: Evaluation,
    parts_left: usize,
}

/// `given` has the text of a value under a `SpecId` or a name.
pub(super) fn all(model: &Model, given: &BTreeMap<&str, &str>) -> Evaluation {
    let mut evaluator = Evaluator {
        model,
        done: Evaluation::default(),
        parts_left: MAX_PARTS + 4 * model.module.words().len(),
    };
    let (mut types, mut matched) = (model.types().peekable(), BTreeSet::new());
    for instruction in model.preamble_from(Section::Globals) {
        if let Some(ty) = types.next_if(|it| it.index() == Some(instruction.index())) {
            let length = evaluator.done.work_out_length(ty);
            evaluator.done.lengths.push(length);
            evaluator.done.layouts.push(Default::default());
            continue;
        }
        let (id, value) = match instruction.op() {
            Op::SpecConstant(it) => (
                it.result,
                evaluator.settable(it.result, given, &mut matched),
            ),
            Op::SpecConstantTrue(it) | Op::SpecConstantFalse(it) => (
                it.result,
                evaluator.settable(it.result, given, &mut matched),
            ),
            Op::SpecConstantComposite(it) => (
                it.result,
                evaluator.composite(instruction, it.constituents.iter()),
            ),
            Op::SpecConstantCompositeReplicateEXT(it) => (
                it.result,
                evaluator.composite(instruction, [it.value].into_iter()),
            ),
            Op::SpecConstantOp(it) => (it.result, evaluator.derive(instruction, it)),
            _ => continue,
        };
        evaluator.done.values.entry(id).or_insert(value);
    }
    let unmatched = given.keys().filter(|key| !matched.contains(*key));
    evaluator.done.unmatched_keys = unmatched.map(|&key| key.to_owned()).collect();
    evaluator.done
}

fn supported<T>(value: Option<T>) -> Outcome<T> {
    value.ok_or(Unevaluated::Unsupported)
}

impl Evaluator<'_> {
    fn settable<'k>(
        &mut self,
        id: Id,
        given: &BTreeMap<&'k str, &str>,
        matched: &mut BTreeSet<&'k str>,
    ) -> Outcome {
        let default = supported(self.model.literal(id))?;
        let Some(spec_id) = self
            .model
            .decoration::<SpecId>(id)
            .filter(|_| !given.is_empty())
        else {
            return Ok(Value::Scalar(default, None));
        };
        let name = self
            .model
            .given_name(id)
            .map(|bytes| String::from_utf8_lossy(&Vec::from_iter(bytes)).into_owned());
        let keys = [
            spec_id.specialization_constant_id.to_string(),
            name.unwrap_or_else(|| id.to_string()),
        ];
        let found = keys.map(|key| given.get_key_value(&*key));
        matched.extend(found.iter().flatten().map(|it| *it.0));
        let value = found.into_iter().flatten().next().and_then(|(_, text)| {
            let quoted: String = text.trim().chars().take(MAX_QUOTED).collect();
            let refuse = |fault| _ = self.done.refusals.insert(id, format!("`{quoted}` {fault}"));
            parse(text, default.ty(), self.model.declarations().is_kernel())
                .map_err(refuse)
                .ok()
        });
        Ok(Value::Scalar(value.unwrap_or(default), None))
    }

    fn composite(
        &self,
        instruction: Instruction<'_>,
        mut constituents: impl Iterator<Item = Id>,
    ) -> Outcome {
        constituents.try_for_each(|id| self.operand(id).map(drop))?;
        let value = Value::Declared(instruction.index());
        supported(self.view(value).part_count()).and(Ok(value))
    }

    fn derive(&mut self, instruction: Instruction<'_>, derived: SpecConstantOp<'_>) -> Outcome {
        let ty = self.model.type_named(derived.result_type);
        match derived.operation.op() {
            Op::CompositeExtract(it) => {
                let whole = self.view(self.operand(it.composite)?);
                Ok(supported(
                    it.indexes
                        .iter()
                        .try_fold(whole, |whole, index| whole.part(index as usize)),
                )?
                .value)
            }
            Op::CompositeInsert(it) => self.insert(it),
            Op::VectorShuffle(it) => {
                let (first, second) = (
                    self.view(self.operand(it.vector_1)?),
                    self.view(self.operand(it.vector_2)?),
                );
                let nothing = Value::Scalar(
                    Scalar::from_bits(scalar_type(ty)?, 0),
                    Some(Reason::UnselectedComponent),
                );
                let pick = |index: u32| match (index as usize).checked_sub(first.part_count()?) {
                    _ if index == NO_COMPONENT => Some(nothing),
                    Some(index) => Some(second.part(index)?.value),
                    None => Some(first.part(index as usize)?.value),
                };
                let parts = supported(it.components.iter().map(pick).collect())?;
                Ok(self.computed(parts))
            }
            Op::Select(it)
                if let Value::Scalar(condition, None) = self.operand(it.condition)? =>
            {
                let (yes, no) = (self.operand(it.object_1)?, self.operand(it.object_2)?);
                Ok(if condition.to_bool() { yes } else { no })
            }
            Op::Unreadable => Err(Unevaluated::Unsupported),
            _ => {
                let mut ids = Vec::new();
                instruction.for_each_used_id(|id| ids.push(id));
                // The first is the result's type.
                let operands: Outcome<Vec<_>> =
                    ids[1..].iter().map(|&id| self.components(id)).collect();
                let components =
                    self.arithmetic(derived.operation.opcode, scalar_type(ty)?, &operands?);
                let mut parts = Vec::from_iter(
                    supported(components)?
                        .into_iter()
                        .map(|it| Value::Scalar(it.0, it.1)),
                );
                match supported(
                    self.done
                        .part_count(ty)
                        .filter(|&count| count == parts.len()),
                )? {
                    1 => supported(parts.pop()),
                    _ => Ok(self.computed(parts)),
                }
            }
        }
    }

    fn insert(&mut self, insert: CompositeInsert<'_>) -> Outcome {
        let (object, mut inner) = (
            self.operand(insert.object)?,
            self.operand(insert.composite)?,
        );
        let mut path = Vec::new();
        for index in insert.indexes.iter() {
            let parts = self.take_apart(inner)?;
            inner = *supported(parts.get(index as usize))?;
            path.push((parts, index as usize));
        }
        Ok(path.into_iter().rfold(object, |part, (mut parts, index)| {
            parts[index] = part;
            self.computed(parts)
        }))
    }

    /// An instruction on scalars or vectors. What is computed from an undefined value is undefined.
    fn arithmetic(
        &mut self,
        opcode: Opcode,
        result: ScalarType,
        vectors: &[Vec<Component>],
    ) -> Option<Vec<Component>> {
        let reason = |operands: &[Component]| operands.iter().find_map(|it| it.1);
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
            let own = |vector: &Vec<Component>| {
                vector
                    .get(if vector.len() == 1 { 0 } else { index })
                    .copied()
            };
            let operands: Vec<_> = vectors.iter().map(own).collect::<Option<_>>()?;
            if let (Opcode::Select, &[condition, yes, no]) = (opcode, &operands[..]) {
                let chosen = if condition.0.to_bool() { yes } else { no };
                return Some((chosen.0, condition.1.or(chosen.1)));
            }
            let outcome = apply_instruction(opcode.entry()?.name(), result, &scalars(&operands))?;
            let own_reason = || {
                self.done.reasons.push(outcome.undefined?.to_string());
                Some(Reason::Operation(self.done.reasons.len() - 1))
            };
            Some((
                outcome.value.component(0),
                reason(&operands).or_else(own_reason),
            ))
        };
        let count = vectors
            .iter()
            .map(Vec::len)
            .max()
            .filter(|_| vectors.len() <= 3)?;
        (0..count).map(component).collect()
    }

    /// A scalar, or the components of a vector.
    fn components(&mut self, id: Id) -> Outcome<Vec<Component>> {
        let parts = match self.operand(id)? {
            scalar @ Value::Scalar(..) => vec![scalar],
            composite => self.take_apart(composite)?,
        };
        let component = |part| match part {
            Value::Scalar(scalar, undefined) => Ok((scalar, undefined)),
            _ => Err(Unevaluated::Unsupported),
        };
        parts.into_iter().map(component).collect()
    }

    fn take_apart(&mut self, composite: Value) -> Outcome<Vec<Value>> {
        let count = supported(self.view(composite).part_count())?;
        self.parts_left = self
            .parts_left
            .checked_sub(count)
            .filter(|_| count <= MAX_COMPONENTS)
            .ok_or(Unevaluated::TooLarge)?;
        supported(
            (0..count)
                .map(|index| Some(self.view(composite).part(index)?.value))
                .collect(),
        )
    }

    fn computed(&mut self, parts: Vec<Value>) -> Value {
        self.done.composites.push(parts);
        Value::Computed(self.done.composites.len() - 1)
    }

    fn operand(&self, id: Id) -> Outcome {
        Ok(self.done.constant(self.model, id)?.value)
    }

    fn view(&self, value: Value) -> Constant<'_> {
        Constant::new(self.model, &self.done, value)
    }
}

/// The evaluator's type for a scalar or the components of a vector.
fn scalar_type(ty: Type<'_>) -> Outcome<ScalarType> {
    supported(ty.component().and_then(|it| it.scalar_type()))
}
