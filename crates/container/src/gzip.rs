//! Compressed files.

use std::io::Read;

use flate2::read::MultiGzDecoder;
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
    let read = MultiGzDecoder::new(bytes)
        .take(MAX_MODULE_BYTES as u64 + 1)
        .read_to_end(&mut content);
    let error = read.err().map(|cause| {
        let message = format!("the gzip data is cut short or damaged: {cause}");
        Diagnostic::error("bad-gzip", message, Location::Byte(content.len()))
    });
    Some((content, error))
}
