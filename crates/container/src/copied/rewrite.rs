//! A text that is made from pieces of another, and the way back from its offsets to the other's.

#[derive(Default)]
pub(super) struct Rewrite {
    text: Vec<u8>,
    origins: Origins,
}

/// Where each piece starts in the new text and in the old. Offsets are below the limit on files.
#[derive(Debug, Default)]
pub(super) struct Origins(Vec<(u32, u32)>);

impl Rewrite {
    /// Adds `piece`, which stands for what is at `origin` in the old text.
    pub(super) fn put(&mut self, piece: &[u8], origin: usize) {
        if piece.is_empty() {
            return;
        }
        if self.origins.start(self.text.len()) != origin {
            self.origins.0.push((self.text.len() as u32, origin as u32));
        }
        self.text.extend_from_slice(piece);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub(super) fn finish(self) -> (Vec<u8>, Origins) {
        (self.text, self.origins)
    }
}

impl Origins {
    /// Where the byte at `offset` came from.
    pub(super) fn start(&self, offset: usize) -> usize {
        let before = match self.0.last() {
            Some(last) if last.0 as usize <= offset => self.0.len(),
            _ => self.0.partition_point(|it| it.0 as usize <= offset),
        };
        let (new, old) = self.0[..before].last().copied().unwrap_or_default();
        old as usize + offset - new as usize
    }

    /// Where the bytes before `offset` ended.
    pub(super) fn end(&self, offset: usize) -> usize {
        offset.checked_sub(1).map_or(0, |last| self.start(last) + 1)
    }
}
