//! Searches a blob of any size for modules, and says how far that has got.

use std::io::{self, Read, Seek, SeekFrom};

use js_sys::{Array, Uint8Array};
use spvlens_engine::{ReplyForm, extract};
use spvlens_protocol::Reply;
use spvlens_protocol::extract::Extract;
use wasm_bindgen::JsValue;
use web_sys::Blob;

use crate::blob::{PIECE_BYTES, piece_of};
use crate::{Posted, scope};

/// `id` is that of the request.
pub(crate) fn answer(request: &Extract, blob: &Blob, id: &JsValue) -> Posted {
    let mut reader = Reader {
        blob,
        id,
        position: 0,
        piece: Uint8Array::new_with_length(0),
        piece_start: 0,
    };
    Posted::of(extract(request, &mut reader), Reply::Extract)
}

/// It keeps the last piece, since an archive's members are small and each read of a blob is slow.
struct Reader<'a> {
    blob: &'a Blob,
    id: &'a JsValue,
    position: u64,
    piece: Uint8Array,
    piece_start: u64,
}

impl Read for Reader<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let size = self.blob.size() as u64;
        if self.position >= size {
            return Ok(0);
        }
        let held = self.piece_start..self.piece_start + u64::from(self.piece.length());
        if !held.contains(&self.position) {
            let end = size.min(self.position + PIECE_BYTES as u64);
            self.piece = piece_of(self.blob, self.position, end)?;
            self.piece_start = self.position;
            // A zip's directory is at its end, and is read before and between the members.
            if end < size {
                let share = self.position as f64 / size as f64;
                _ = scope().post_message(&Array::of2(self.id, &share.into()));
            }
        }
        let start = (self.position - self.piece_start) as u32;
        let count = out.len().min((self.piece.length() - start) as usize);
        (self.piece.subarray(start, start + count as u32)).copy_to(&mut out[..count]);
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Reader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(by) => (self.blob.size() as u64).checked_add_signed(by),
            SeekFrom::Current(by) => self.position.checked_add_signed(by),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
