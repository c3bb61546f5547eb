//! The bytes of a file, held so that a module need not copy them.

use std::io::{self, Read};
use std::ops::Deref;

/// The bytes of a file: borrowed, or read into words that a module then takes over. For a large
/// module that halves the memory.
#[derive(Debug)]
pub struct Contents<'a>(Storage<'a>);

#[derive(Debug)]
enum Storage<'a> {
    Borrowed(&'a [u8]),
    Owned { words: Vec<u32>, bytes: usize },
}

impl Contents<'_> {
    /// All that `reader` has. That is quickest if it is `expected` bytes.
    ///
    /// # Errors
    ///
    /// Those of `reader`.
    pub fn read(reader: &mut dyn Read, expected: usize) -> io::Result<Self> {
        // It takes a read with room to spare to see the end.
        let (mut words, mut bytes) = (vec![0_u32; expected / 4 + 1], 0);
        loop {
            if bytes == words.len() * 4 {
                words.resize(words.len() + (1 << 16), 0);
            }
            match reader.read(&mut bytemuck::cast_slice_mut(&mut words)[bytes..]) {
                Ok(0) => return Ok(Self(Storage::Owned { words, bytes })),
                Ok(count) => bytes += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    /// A copy of `bytes`.
    pub fn copied(bytes: &[u8]) -> Self {
        let (words, bytes) = (bytemuck::pod_collect_to_vec(bytes), bytes.len());
        Self(Storage::Owned { words, bytes })
    }

    /// So many bytes, as `fill` writes them; none if it gives none.
    pub async fn filled(
        bytes: usize,
        fill: impl AsyncFnOnce(&mut [u8]) -> Option<()>,
    ) -> Option<Self> {
        let mut words = vec![0_u32; bytes.div_ceil(4)];
        fill(&mut bytemuck::cast_slice_mut(&mut words)[..bytes]).await?;
        Some(Self(Storage::Owned { words, bytes }))
    }

    /// The first `count` words, in this machine's byte order.
    pub(crate) fn into_words(self, count: usize, big_endian: bool) -> Vec<u32> {
        let mut words = match self.0 {
            Storage::Borrowed(bytes) => bytemuck::pod_collect_to_vec(&bytes[..count * 4]),
            Storage::Owned { words, .. } => words,
        };
        words.truncate(count);
        if big_endian != cfg!(target_endian = "big") {
            words.iter_mut().for_each(|it| *it = it.swap_bytes());
        }
        words
    }
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for Contents<'a> {
    fn from(bytes: &'a T) -> Self {
        Self(Storage::Borrowed(bytes.as_ref()))
    }
}

impl Deref for Contents<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.0 {
            Storage::Borrowed(bytes) => bytes,
            Storage::Owned { words, bytes } => &bytemuck::cast_slice(words)[..*bytes],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_length_is_read_whatever_was_expected() {
        let all = Vec::from_iter((0..600_000_u32).map(|it| (it % 251) as u8));
        for length in [0, 1, 3, 4, 5, 262_148, all.len()] {
            for expected in [0, 4, length, length + 9] {
                let (head, tail) = all[..length].split_at(length / 3);
                let read = Contents::read(&mut head.chain(tail), expected).unwrap();
                assert!(*read == all[..length], "{length} of {expected}");
            }
        }
    }

    #[test]
    fn words_are_the_same_whether_borrowed_or_read() {
        let bytes = [1, 2, 3, 4, 5, 6, 7, 8, 9];
        for (big_endian, word) in [(false, 0x0403_0201), (true, 0x0102_0304)] {
            let read = Contents::read(&mut &bytes[..], 9).unwrap();
            for contents in [read, Contents::from(&bytes)] {
                assert_eq!(contents.into_words(1, big_endian), [word]);
            }
        }
    }
}
