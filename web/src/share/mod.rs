//! Links that hold all of a tool's input, files too.

mod dialog;
mod opening;

pub(crate) use dialog::dialog;
pub(crate) use opening::opening;
