//! The modules at any offset of a stream of bytes, of which only a window is held.

use std::io::{self, Read};

use memchr::memmem;
use spvlens_grammar::MAGIC;
use spvlens_module::MAX_MODULE_BYTES;

use super::extent::{START_BYTES, extent, starts_module};
use crate::foreign::{SMOL_V, is_smol_v};

/// How much is read at a time. It stays in the processor's cache while it is searched.
const WINDOW_BYTES: usize = 256 << 10;

/// What a scan comes upon, with its offset.
pub(super) enum Sighting<'b> {
    Module(u64, &'b [u8]),
    /// A module that goes on past the limit on one.
    TooLarge(u64),
    SmolV(u64),
}

/// The offset of each magic number in `bytes` that starts a module, in order.
pub(super) fn headers(bytes: &[u8]) -> Vec<usize> {
    let mut all = Vec::new();
    for magic in [MAGIC.to_le_bytes(), MAGIC.to_be_bytes()] {
        all.extend(memmem::find_iter(bytes, &magic).filter(|&at| starts_module(&bytes[at..])));
    }
    all.sort_unstable();
    all
}

/// Tells `see` of all that is in `reader`, for as long as that gives true. What was read before an
/// error is scanned as if the stream ended there.
pub(super) fn scan(
    reader: &mut dyn Read,
    see: &mut dyn FnMut(Sighting<'_>) -> bool,
) -> io::Result<()> {
    let (mut window, mut offset, mut smol_from) = (Vec::new(), 0_u64, 0);
    loop {
        // A module that does not fit doubles the window, so that following it again stays linear.
        let wanted = window.len().clamp(WINDOW_BYTES, MAX_MODULE_BYTES / 4);
        let read = (&mut *reader).take(wanted as u64).read_to_end(&mut window);
        let is_last = !read.as_ref().is_ok_and(|&count| count == wanted);
        // A header that starts in the window's last bytes is found with the next one.
        let searched = window.len() - if is_last { 0 } else { START_BYTES - 1 };
        for at in memmem::find_iter(&window[smol_from..], SMOL_V).map(|it| smol_from + it) {
            if at < searched
                && is_smol_v(&window[at..])
                && !see(Sighting::SmolV(offset + at as u64))
            {
                return Ok(());
            }
        }
        let (starts, mut done, mut kept) = (headers(&window), 0, searched);
        for (index, &start) in starts.iter().enumerate() {
            if start < done {
                continue;
            }
            let others = starts[index + 1..].iter().map(|it| it - start);
            let (extent, at) = (extent(&window[start..], others), offset + start as u64);
            // What ends near the window's end may be cut off by a header that is not yet whole.
            let is_open = !is_last && (extent.may_go_on || start + extent.bytes > searched);
            if extent.bytes > MAX_MODULE_BYTES {
                see(Sighting::TooLarge(at));
                return Ok(());
            } else if is_open && window.len() - start <= MAX_MODULE_BYTES {
                kept = start;
                break;
            }
            done = start + extent.bytes;
            kept = kept.max(done);
            if !see(Sighting::Module(at, &window[start..done])) {
                return Ok(());
            }
        }
        if is_last {
            return read.map(drop);
        }
        window.drain(..kept);
        (offset, smol_from) = (offset + kept as u64, searched.saturating_sub(kept));
    }
}
