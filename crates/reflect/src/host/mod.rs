//! Structs for the host that have a block's layout, with every byte of padding written out.

mod names;
mod plan;
mod write;

use spvlens_model::Layout;

use crate::Reflection;
use crate::limits::MAX_WRAPPERS;
use crate::report::WHOLE_MODULE;

/// A language of the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C11, which C++11 reads too.
    C,
    /// Rust.
    Rust,
}

impl Reflection<'_> {
    /// The source of `blocks` and of the structs within them, and whether it has any struct.
    pub fn host_structs(&self, blocks: &[&Layout], language: Language) -> (String, bool) {
        let (start, write): (_, fn(&_, &mut _) -> _) = match language {
            Language::C => (write::C_INCLUDES, write::c),
            Language::Rust => ("", write::rust),
        };
        let mut source = start.to_owned();
        let wrappers = plan::structs(self, blocks, &mut |it| _ = write(it, &mut source));
        if self.report.is_exhausted() {
            self.report.exceed_budget("structs", 0);
            source.truncate(start.len());
        } else if wrappers > MAX_WRAPPERS {
            let message = format!(
                "more than the limit of {MAX_WRAPPERS} arrays need a struct to pad their elements, so the rest are plain bytes"
            );
            self.report.exceed(WHOLE_MODULE, message);
        }
        let has_struct = source.len() > start.len();
        (source, has_struct)
    }
}
