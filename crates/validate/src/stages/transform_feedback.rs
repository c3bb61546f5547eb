//! The outputs that Vulkan's transform feedback captures. spirv-val has none of these rules, so they are warnings.

use std::collections::BTreeMap;

use spvlens_model::{Target, Variable};
use spvlens_module::op::decoration;

use crate::prelude::*;

pub(super) struct TransformFeedback<'c> {
    cx: &'c Context<'c>,
    /// For each type, the bytes of its scalars. That leaves out padding, so no overlap is imagined.
    sizes: Vec<u32>,
    /// The buffers of the current entry point.
    buffers: BTreeMap<u32, Buffer>,
}

#[derive(Default)]
struct Buffer {
    /// Each with the first variable that gave it.
    stride: Option<(u32, Id)>,
    stream: Option<(u32, Id)>,
    /// From the first byte of each captured value to its end and its variable.
    ranges: BTreeMap<u32, (u32, Id)>,
}

impl<'c> TransformFeedback<'c> {
    pub(super) fn new(cx: &'c Context<'c>) -> Self {
        Self {
            cx,
            sizes: Vec::new(),
            buffers: BTreeMap::new(),
        }
    }

    /// `listed` are the variables of one entry point.
    pub(super) fn check(&mut self, listed: &[Variable<'_>]) {
        let cx = self.cx;
        if !cx.has(Capability::TransformFeedback) {
            return;
        }
        self.buffers.clear();
        for variable in listed
            .iter()
            .filter(|it| it.storage_class == StorageClass::Output)
        {
            if let (Some(instruction), Some(data)) =
                (cx.model.instruction(variable.index), variable.data_type)
            {
                cx.check(instruction, |c| {
                    c.warn_if_broken(self.variable(variable.id, cx.ty(data.id())));
                    Ok(())
                });
            }
        }
    }

    fn variable(&mut self, owner: Id, data: Ty<'_>) -> Checked {
        let mut buffer = self.output(owner, owner.into(), data)?;
        for (index, member) in (0..).zip(data.members()).filter(|_| data.is_block()) {
            let own = self.output(owner, (data.id(), index).into(), member)?;
            if let (Some(first), Some(own)) = (buffer, own) {
                require!(
                    first == own,
                    fault!(
                        "feedback-buffer",
                        "{} is captured in the buffers {first} and {own}; a block has one",
                        self.cx.name(owner)
                    )
                    .vuid("XfbBuffer-04697")
                );
            }
            buffer = buffer.or(own);
        }
        Ok(())
    }

    /// Checks the variable `owner` or a member of its block, and gives its buffer.
    fn output(&mut self, owner: Id, target: Target, ty: Ty<'_>) -> Checked<Option<u32>> {
        let (cx, model) = (self.cx, self.cx.model);
        let name = || match target.member {
            Some(index) => format!("member {index} of {}", cx.name(owner)),
            None => cx.name(owner),
        };
        let inherited = |find: &dyn Fn(Target) -> Option<u32>| find(target).or(find(owner.into()));
        let number = inherited(&|it| {
            Some(
                model
                    .decoration::<decoration::XfbBuffer>(it)?
                    .xfb_buffer_number,
            )
        });
        let stride =
            inherited(&|it| Some(model.decoration::<decoration::XfbStride>(it)?.xfb_stride));
        let stream =
            inherited(&|it| Some(model.decoration::<decoration::Stream>(it)?.stream_number));
        let offset = model
            .decoration::<decoration::Offset>(target)
            .map(|it| it.byte_offset);
        let range = offset.map(|it| it..it.saturating_add(self.size(ty)));
        if let Some(offset) = offset {
            require!(
                number.is_some() && stride.is_some(),
                fault!(
                    "feedback-buffer",
                    "{} has an `Offset`, so it needs `XfbBuffer` and `XfbStride`",
                    name()
                )
                .vuid("Offset-04716")
            );
            require!(
                !ty.contains(
                    Contents::INT8
                        | Contents::INT16
                        | Contents::FLOAT16
                        | Contents::BFLOAT16
                        | Contents::FLOAT8
                ),
                fault!(
                    "feedback-type",
                    "{} is {ty}; only scalars of 32 or 64 bits can be captured",
                    name()
                )
                .vuid("Offset-04692")
            );
            let (alignment, vuid) = if ty.widest_scalar == 8 {
                (8, "Offset-04687")
            } else {
                (4, "Offset-04691")
            };
            require!(
                offset % alignment == 0,
                fault!(
                    "feedback-offset",
                    "{} is captured at byte {offset}; {ty} needs a multiple of {alignment}",
                    name()
                )
                .vuid(vuid)
            );
        }
        let Some(number) = number else {
            return Ok(None);
        };
        let buffer = self.buffers.entry(number).or_default();
        let stream = offset.map(|_| stream.unwrap_or(0));
        for (what, known, own, vuid) in [
            ("stride", &mut buffer.stride, stride, "XfbBuffer-04693"),
            ("stream", &mut buffer.stream, stream, "Stream-04694"),
        ] {
            let Some(own) = own else { continue };
            let (first, other) = *known.get_or_insert((own, owner));
            require!(
                first == own,
                fault!(
                    "feedback-buffer",
                    "{} gives buffer {number} the {what} {own}, and {} gives it {first}",
                    name(),
                    cx.name(other)
                )
                .vuid(vuid)
            );
        }
        if let Some(range) = range {
            if let Some((_, &(_, other))) = buffer
                .ranges
                .range(..range.end)
                .next_back()
                .filter(|it| it.1.0 > range.start)
            {
                return Err(fault!(
                    "feedback-overlap",
                    "{} is captured in bytes {} to {} of buffer {number}, where {} is too",
                    name(),
                    range.start,
                    range.end - 1,
                    cx.name(other)
                )
                .vuid("XfbBuffer-04696"));
            }
            buffer.ranges.insert(range.start, (range.end, owner));
        }
        Ok(Some(number))
    }

    fn size(&mut self, ty: Ty<'_>) -> u32 {
        let cx = self.cx;
        let known = |sizes: &[u32], ty: Ty<'_>| {
            ty.model_type
                .ordinal()
                .and_then(|it| sizes.get(it).copied())
                .unwrap_or(0)
        };
        if self.sizes.is_empty() {
            for ty in cx.model.types().map(|it| cx.ty(it.id())) {
                let count = match ty.form {
                    Form::Matrix { columns, .. } => Some(columns),
                    Form::Vector(count) => count,
                    _ => ty.length(),
                };
                let size = match ty.part() {
                    Some(part) => known(&self.sizes, part).saturating_mul(count.unwrap_or(1)),
                    None if ty.form == Form::Scalar => ty.widest_scalar,
                    None => ty
                        .members()
                        .map(|it| known(&self.sizes, it))
                        .fold(0, u32::saturating_add),
                };
                self.sizes.push(size);
            }
        }
        known(&self.sizes, ty)
    }
}
