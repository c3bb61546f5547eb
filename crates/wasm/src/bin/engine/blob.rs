//! Reads a file that the page has sent.

use std::io::{self, Read};

use js_sys::Uint8Array;
use spvlens_engine::Contents;
use spvlens_protocol::{Refusal, RefusalCode};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, FileReaderSync, ReadableStreamByobReader, ReadableStreamReadResult};

/// The browser holds this much of a file at a time, rather than a second copy of all of it.
pub(crate) const PIECE_BYTES: usize = 4 << 20;

/// The whole of a blob that is within the limit on files.
pub(crate) fn read(blob: &Blob) -> Result<Contents<'static>, Refusal> {
    Contents::read(&mut Pieces { blob, start: 0 }, blob.size() as usize).map_err(|_| {
        RefusalCode::UnreadableFile.because("the browser could not read the file; it may be a folder, or may have changed since it was chosen")
    })
}

/// The same through a stream, which for a large blob takes Chromium a third of the time. None if
/// the blob is small, if the browser has no such stream, or if that fails: [`read`] decides then.
pub(crate) async fn stream(blob: &Blob) -> Option<Contents<'static>> {
    let size = Some(blob.size() as usize).filter(|&size| size > PIECE_BYTES)?;
    let reader = ReadableStreamByobReader::new(&blob.stream()).ok()?;
    Contents::filled(size, async |mut out| {
        let mut room = Uint8Array::new_with_length(PIECE_BYTES as u32);
        while !out.is_empty() {
            let read = JsFuture::from(reader.read_with_array_buffer_view(&room));
            let read: ReadableStreamReadResult = read.await.ok()?.unchecked_into();
            let piece: Uint8Array = read.get_value().dyn_into().ok()?;
            let count = Some(piece.length() as usize).filter(|&count| count > 0)?;
            piece.copy_to(out.split_off_mut(..count)?);
            room = Uint8Array::new(&piece.buffer());
        }
        Some(())
    })
    .await
}

/// Waits for these bytes of a blob.
pub(crate) fn piece_of(blob: &Blob, start: u64, end: u64) -> io::Result<Uint8Array> {
    let piece = match (end - start) as f64 == blob.size() {
        true => Ok(blob.clone()),
        false => blob.slice_with_f64_and_f64(start as f64, end as f64),
    };
    let buffer = piece.and_then(|piece| FileReaderSync::new()?.read_as_array_buffer(&piece));
    let buffer = buffer.map_err(|_| io::ErrorKind::PermissionDenied)?;
    Ok(Uint8Array::new(&buffer.into()))
}

struct Pieces<'a> {
    blob: &'a Blob,
    start: usize,
}

impl Read for Pieces<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let (start, size) = (self.start, self.blob.size() as usize);
        // A folder may claim to be empty, and only reading it tells.
        if start == size && size > 0 {
            return Ok(0);
        }
        let end = size.min(start + out.len().min(PIECE_BYTES));
        let bytes = piece_of(self.blob, start as u64, end as u64)?;
        let count = bytes.length() as usize;
        bytes.copy_to(out.get_mut(..count).ok_or(io::ErrorKind::Other)?);
        self.start += count;
        Ok(count)
    }
}
