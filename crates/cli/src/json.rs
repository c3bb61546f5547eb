//! Replies as JSON, one object a line.

use std::io::{self, Write};

use serde::Serialize;

use crate::failure::Done;

pub(crate) fn json_line(reply: &impl Serialize, out: &mut dyn Write) -> Done {
    serde_json::to_writer(&mut *out, reply).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}
