//! Specialization constants, with their values written out.

use std::collections::BTreeMap;

use spvlens_model::{Constant, MAX_COMPONENTS, Unevaluated};
use spvlens_module::op::{Op, decoration::SpecId};
use spvlens_module::{Id, Instruction, InstructionIndex, Value};

use crate::{MENTION_BYTES, Reflection};

/// A specialization constant, or one that is derived from those.
#[derive(Debug)]
pub struct SpecConstant {
    /// Its name.
    pub name: String,
    /// Its instruction.
    pub index: InstructionIndex,
    /// Its type in GLSL.
    pub type_name: String,
    /// The id by which the host sets it.
    pub spec_id: Option<u32>,
    /// The value that it has unless the host sets one; none if it is derived.
    pub default: Option<String>,
    /// Why the value that was given was not taken.
    pub refused: Option<String>,
    /// How it is derived: `IMul(ROWS, 7)`.
    pub expression: Option<String>,
    /// Its value.
    pub value: Option<String>,
    /// Each scalar of that in hex.
    pub bits: Vec<String>,
    /// Why the value cannot be relied on.
    pub undefined: Option<String>,
    /// What else there is to know, such as why there is no value.
    pub remark: Option<String>,
}

impl Reflection<'_> {
    /// All of them, in the module's order.
    pub fn spec_constants(&self) -> Vec<SpecConstant> {
        // Compilers give the sides of a workgroup no names.
        let mut sides = BTreeMap::new();
        for workgroup in self
            .model
            .entry_points()
            .filter_map(|it| it.workgroup(&self.constants))
        {
            for (id, side) in workgroup
                .sides
                .into_iter()
                .zip(["width", "height", "depth"])
            {
                sides.entry(id).or_insert(side);
            }
        }
        self.report.list(
            "specialization constants",
            self.model.spec_constants(),
            |instruction| {
                let mut constant = self.spec_constant(instruction)?;
                let side = sides
                    .get(&instruction.result_id())
                    .map(|it| format!("the {it} of the workgroup"));
                constant.remark = constant.remark.or(side);
                Some(constant)
            },
        )
    }

    fn spec_constant(&self, instruction: Instruction<'_>) -> Option<SpecConstant> {
        let (id, ty) = (
            instruction.result_id()?,
            self.model.result_type(instruction),
        );
        let mut constant = SpecConstant {
            name: self.name(id),
            index: instruction.index(),
            type_name: self.glsl(ty),
            spec_id: None,
            default: None,
            refused: self.constants.refusal(id).map(str::to_owned),
            expression: None,
            value: None,
            bits: Vec::new(),
            undefined: None,
            remark: None,
        };
        match instruction.op() {
            Op::SpecConstant(_) | Op::SpecConstantTrue(_) | Op::SpecConstantFalse(_) => {
                constant.spec_id = self
                    .model
                    .decoration::<SpecId>(id)
                    .map(|it| it.specialization_constant_id);
                constant.default = self.model.literal(id).map(|it| it.to_string());
            }
            Op::SpecConstantComposite(_) | Op::SpecConstantCompositeReplicateEXT(_) => {
                constant.expression = Some(self.call(&constant.type_name, instruction));
            }
            Op::SpecConstantOp(it) => {
                let name = it
                    .operation
                    .opcode
                    .entry()
                    .map(|it| &it.name()["Op".len()..]);
                constant.expression = name.map(|name| self.call(name, instruction));
                if let Op::SRem(it) | Op::SMod(it) = it.operation.op()
                    && !self.is_kernel()
                    && (self.has_negative(it.operand_1) || self.has_negative(it.operand_2))
                {
                    constant.remark = Some(
                        "with a negative operand, Vulkan defines this only under `maintenance8`"
                            .to_owned(),
                    );
                }
            }
            _ => {}
        }
        let brackets = if self.constants.numbers(ty).is_some() {
            ['(', ')']
        } else {
            ['{', '}']
        };
        let written = self
            .constants
            .value(id)
            .map(|value| self.write_value(value, brackets, &mut constant));
        let remark = match written {
            Ok(Ok(())) => return Some(constant),
            Err(Unevaluated::Unsupported) => "not evaluated: it involves a pointer, an unusual type or operands of the wrong type".to_owned(),
            Ok(Err(Unevaluated::Unsupported)) => "not written out: it has components of an unusual type".to_owned(),
            Err(Unevaluated::TooLarge) | Ok(Err(Unevaluated::TooLarge)) => {
                let reason = format!("it involves more than the limit of {MAX_COMPONENTS} components");
                self.report.exceed(constant.index, format!("the value of a specialization constant is left out: {reason}"));
                format!("not written out: {reason}")
            }
        };
        Some(SpecConstant {
            remark: Some(remark),
            ..constant
        })
    }

    /// Whether a scalar, or a component of a vector, has its highest bit set.
    fn has_negative(&self, id: Id) -> bool {
        self.constants.value(id).is_ok_and(|value| {
            let count = value.part_count().unwrap_or(0).min(MAX_COMPONENTS);
            let parts = (0..count)
                .take_while(|_| self.report.spend(MENTION_BYTES))
                .filter_map(|index| value.part(index));
            parts
                .chain([value])
                .filter_map(Constant::scalar)
                .any(|it| it.bits() >> (it.ty().width() - 1) == 1)
        })
    }

    /// `name(a, 7)`, with the operands of `instruction`. An ordinary scalar stands as its value.
    fn call(&self, name: &str, instruction: Instruction<'_>) -> String {
        let mut operands = Vec::new();
        instruction.for_each_operand(|operand| match operand.value {
            _ if self.report.is_exhausted() => {}
            Value::Id(id) => {
                let definition = self.model.definition(id).map(Instruction::op);
                let is_ordinary = matches!(
                    definition,
                    Some(Op::Constant(_) | Op::ConstantTrue(_) | Op::ConstantFalse(_))
                );
                operands.push(
                    self.model
                        .literal(id)
                        .filter(|_| is_ordinary)
                        .map_or_else(|| self.name(id), |it| it.to_string()),
                );
            }
            Value::Number(number) => operands.push(number.to_string()),
            _ => {}
        });
        format!("{name}({})", operands.join(", "))
    }

    /// Sets the `value`, the `bits` and `undefined` of `constant`.
    fn write_value(
        &self,
        value: Constant<'_>,
        [open, close]: [char; 2],
        constant: &mut SpecConstant,
    ) -> Result<(), Unevaluated> {
        let (mut text, mut bits, mut steps) = (String::new(), Vec::new(), 0);
        // The composites that are open, each with the index of its next part.
        let (mut next, mut path) = (Some(value), Vec::new());
        while next.is_some() || !path.is_empty() {
            match next.take().map(|it| (it, it.scalar())) {
                Some((part, Some(scalar))) => {
                    text += &scalar.to_string();
                    bits.push(scalar.hex());
                    constant.undefined = constant
                        .undefined
                        .take()
                        .or_else(|| part.undefined().map(str::to_owned));
                }
                Some((composite, None)) => {
                    text.push(open);
                    path.push((
                        composite,
                        0..composite.part_count().ok_or(Unevaluated::Unsupported)?,
                    ));
                }
                None => {
                    path.pop();
                    text.push(close);
                }
            }
            steps += 1;
            if bits.len() > MAX_COMPONENTS
                || steps > 4 * MAX_COMPONENTS
                || steps > 1 && !self.report.spend(MENTION_BYTES)
            {
                return Err(Unevaluated::TooLarge);
            }
            if let Some((composite, indexes)) = path.last_mut()
                && let Some(index) = indexes.next()
            {
                text += if index == 0 { "" } else { ", " };
                next = Some(composite.part(index).ok_or(Unevaluated::Unsupported)?);
            }
        }
        (constant.value, constant.bits) = (Some(text), bits);
        Ok(())
    }
}
