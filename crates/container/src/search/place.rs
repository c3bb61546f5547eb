//! Where in the searched file a search has got to.

use spvlens_diagnostic::Location;

use crate::limits::MAX_NAME_BYTES;

/// A file, which is the searched one or lies within it.
#[derive(Clone, Default)]
pub(super) struct Place {
    /// The names of the members that lead to it, with `/` between them.
    pub(super) path: String,
    /// Its offset in the searched file, or in the innermost one that had to be unpacked.
    pub(super) offset: u64,
    /// How many archives and compressed files it lies within.
    pub(super) depth: usize,
}

impl Place {
    /// A member of this archive, which has a `start` there unless it is compressed.
    pub(super) fn member(&self, name: &[u8], start: Option<u64>) -> Self {
        // The end of a long path says more than its start.
        let name = String::from_utf8_lossy(&name[name.len().saturating_sub(MAX_NAME_BYTES)..]);
        let steps = name.split(['/', '\\']).filter(|it| !["", "."].contains(it));
        Self {
            path: self.path_of(&Vec::from_iter(steps).join("/")),
            offset: start.map_or(0, |it| self.offset.saturating_add(it)),
            depth: self.depth + 1,
        }
    }

    /// What this compressed file holds.
    pub(super) fn unpacked(&self) -> Self {
        self.member(b"", None)
    }

    /// The path of something in it. No name can steer a terminal or break a line.
    pub(super) fn path_of(&self, name: &str) -> String {
        let name = name[..name.floor_char_boundary(MAX_NAME_BYTES)].replace(char::is_control, "?");
        let separator = if self.path.is_empty() || name.is_empty() {
            ""
        } else {
            "/"
        };
        format!("{}{separator}{name}", self.path)
    }

    pub(super) fn location(&self) -> Location {
        Location::Byte(self.offset.try_into().unwrap_or(usize::MAX))
    }

    /// What a message calls it.
    pub(super) fn title(&self) -> String {
        match &*self.path {
            "" => "the file".to_owned(),
            path => format!("`{path}`"),
        }
    }
}
