//! Keeps what a search unpacks within its limit.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;

/// The bytes that may still be unpacked; none once more were asked for.
#[derive(Clone)]
pub(super) struct Allowance(Rc<Cell<Option<u64>>>);

/// A reader whose bytes are taken from an allowance. It fails when that is used up.
pub(super) struct Metered<R> {
    reader: R,
    allowance: Allowance,
}

impl Allowance {
    pub(super) fn new(bytes: u64) -> Self {
        Self(Rc::new(Some(bytes).into()))
    }

    pub(super) fn is_exceeded(&self) -> bool {
        self.0.get().is_none()
    }

    /// Whether so many bytes are left. If not, it is exceeded from now on.
    pub(super) fn has_room_for(&self, bytes: u64) -> bool {
        self.0.set(self.0.get().filter(|&left| left >= bytes));
        !self.is_exceeded()
    }

    pub(super) fn take(&self, bytes: usize) {
        self.0
            .set(self.0.get().and_then(|left| left.checked_sub(bytes as u64)));
    }

    pub(super) fn meter<R>(&self, reader: R) -> Metered<R> {
        Metered {
            reader,
            allowance: self.clone(),
        }
    }
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(out)?;
        self.allowance.take(count);
        match self.allowance.is_exceeded() {
            true => Err(io::ErrorKind::QuotaExceeded.into()),
            false => Ok(count),
        }
    }
}
