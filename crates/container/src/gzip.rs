//! Compressed files.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;
use spvlens_diagnostic::{Diagnostic, Location};
use spvlens_module::MAX_MODULE_BYTES;

pub(crate) const SIGNATURE: &[u8] = b"\x1f\x8b\x08";

/// What gzip data holds, with the error that cut it short, if any. `None` if `bytes` are not gzip.
/// Content over [`MAX_MODULE_BYTES`] ends one byte past that limit.
pub fn decompress(bytes: &[u8]) -> Option<(Vec<u8>, Option<Diagnostic>)> {
    if !bytes.starts_with(SIGNATURE) {
        return None;
    }
    let mut content = Vec::new();
    let read = Unpacker::new(bytes)
        .take(MAX_MODULE_BYTES as u64 + 1)
        .read_to_end(&mut content);
    let error = read.err().map(|cause| {
        let message = format!("the gzip data is cut short or damaged: {cause}");
        Diagnostic::error("bad-gzip", message, Location::Byte(content.len()))
    });
    Some((content, error))
}

/// The first `count` bytes that gzip data holds. `None` if `bytes` are not gzip.
pub(crate) fn start_of(bytes: &[u8], count: u64) -> Option<Vec<u8>> {
    bytes.starts_with(SIGNATURE).then(|| {
        let mut content = Vec::new();
        _ = Unpacker::new(bytes).take(count).read_to_end(&mut content);
        content
    })
}

/// Reads each member of gzip data. Zeros may pad it, as they do a tar.gz from a tape or a pipe.
pub(crate) struct Unpacker<R>(Option<GzDecoder<BufReader<R>>>);

impl<R: Read> Unpacker<R> {
    pub(crate) fn new(packed: R) -> Self {
        Self(Some(GzDecoder::new(BufReader::with_capacity(
            32 << 10,
            packed,
        ))))
    }
}

impl<R: Read> Read for Unpacker<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = self.0.as_mut().filter(|_| !out.is_empty()) {
            let count = member.read(out)?;
            if count > 0 {
                return Ok(count);
            }
            let has_next = member
                .get_mut()
                .fill_buf()?
                .first()
                .is_some_and(|&it| it != 0);
            let next = self.0.take().filter(|_| has_next);
            self.0 = next.map(|it| GzDecoder::new(it.into_inner()));
        }
        Ok(0)
    }
}
