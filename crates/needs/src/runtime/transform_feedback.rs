//! The buffers and streams of transform feedback.

use std::collections::BTreeMap;

use spvlens_device::Limit;
use spvlens_grammar::enumerants::Decoration;
use spvlens_model::{Footprint, Target};
use spvlens_module::op::decoration::{Offset, Stream, XfbBuffer, XfbStride};

use super::interfaces::Part;
use super::{Pass, Sum};

/// No device has more, so further buffers of an array add nothing to the answer.
const MAX_BUFFERS: u32 = 64;

impl<'m> Pass<'m> {
    pub(super) fn transform_feedback(&mut self, outputs: &[Part<'m>]) {
        let model = self.model;
        // For each stream and buffer, the bytes of a vertex.
        let mut buffers = BTreeMap::<(u32, u32), Sum>::new();
        for part in outputs {
            self.current = part.variable.index;
            // A member has its block's decorations.
            let targets = [part.target, part.variable.id.into()];
            let stream = targets
                .iter()
                .find_map(|&it| model.decoration::<Stream>(it));
            let stream = stream.map_or(0, |it| it.stream_number);
            if stream > 0 {
                self.take(Limit::MaxTransformFeedbackStreams, i64::from(stream) + 1);
            }
            if let Some(it) = targets
                .iter()
                .find_map(|&it| model.decoration::<XfbStride>(it))
            {
                self.take(
                    Limit::MaxTransformFeedbackBufferDataStride,
                    it.xfb_stride.into(),
                );
            }
            let buffer = targets
                .iter()
                .find_map(|&it| model.decoration::<XfbBuffer>(it));
            if let Some((buffer, (end, count))) = buffer.zip(self.captured(part)) {
                let first = buffer.xfb_buffer_number;
                self.take(
                    Limit::MaxTransformFeedbackBuffers,
                    i64::from(first) + i64::from(count),
                );
                for buffer in first..first.saturating_add(count.min(MAX_BUFFERS)) {
                    buffers
                        .entry((stream, buffer))
                        .or_default()
                        .reach(end, part.variable.index);
                }
            }
        }
        let mut streams = BTreeMap::<u32, Sum>::new();
        for ((stream, _), buffer) in buffers {
            self.take_sum(Limit::MaxTransformFeedbackBufferDataSize, &buffer);
            let own = streams.entry(stream).or_default();
            own.total = own.total.saturating_add(buffer.total);
            own.parts.extend(buffer.parts);
        }
        for stream in streams.values() {
            self.take_sum(Limit::MaxTransformFeedbackStreamDataSize, stream);
        }
    }

    /// Where it ends in its buffer, and how many buffers it takes. Each block of an array has one of its own.
    fn captured(&self, part: &Part<'m>) -> Option<(u64, u32)> {
        let end = |target: Target, footprint: Footprint| {
            let offset = self.model.decoration::<Offset>(target)?.byte_offset;
            Some(footprint.scalar.size.saturating_add(offset.into()))
        };
        let array = part
            .variable
            .data_type
            .filter(|it| part.target.member.is_none() && it.dimensions() > 0);
        let Some((array, members)) = array
            .and_then(|it| Some((it, it.element().members()?)))
            .filter(|it| {
                self.model
                    .is_decorated(it.0.element().id(), Decoration::Block)
            })
        else {
            return Some((end(part.target, part.footprint)?, 1));
        };
        let ends = (0..).zip(members.iter()).filter_map(|(index, it)| {
            end(
                (array.element().id(), index).into(),
                self.constants.footprint(it)?,
            )
        });
        let count = array.arrays().fold(1_u32, |all, it| {
            all.saturating_mul(self.constants.length(it).count().unwrap_or(1))
        });
        Some((ends.max()?, count))
    }
}
