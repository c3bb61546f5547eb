//! The buffers and streams of transform feedback.

use std::collections::BTreeMap;

use spvlens_device::Limit;
use spvlens_module::op::decoration::{Offset, Stream, XfbBuffer, XfbStride};

use super::interfaces::Part;
use super::{Pass, Sum};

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
            if let Some((buffer, offset)) = buffer.zip(model.decoration::<Offset>(part.target)) {
                self.take(
                    Limit::MaxTransformFeedbackBuffers,
                    i64::from(buffer.xfb_buffer_number) + 1,
                );
                let end = part
                    .footprint
                    .scalar
                    .size
                    .saturating_add(offset.byte_offset.into());
                buffers
                    .entry((stream, buffer.xfb_buffer_number))
                    .or_default()
                    .reach(end, part.variable.index);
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
}
