//! The largest input of each kind, so that a caller can refuse a file without reading it.

use spvlens_diagnostic::{Location, Positions, Span};
use spvlens_protocol::Diagnostic;

/// The most bytes that one kind of input may have.
#[derive(Clone, Copy, Debug)]
pub struct SizeLimit {
    bytes: usize,
    /// The code of the error.
    code: &'static str,
    /// What the error calls the input.
    noun: &'static str,
    is_text: bool,
}

impl SizeLimit {
    /// A module in any form.
    pub const MODULE: Self = Self {
        is_text: false,
        ..Self::text(spvlens_module::MAX_MODULE_BYTES, "file-too-large", "file")
    };
    /// A grammar to export.
    pub const GRAMMAR: Self = Self::text(spvlens_export::MAX_GRAMMAR_BYTES, "too-large", "grammar");
    /// A file of Vulkan profiles.
    pub const PROFILES: Self = Self::text(
        spvlens_device::MAX_PROFILE_BYTES,
        "bad-profile",
        "profile file",
    );
    /// A text to fold.
    pub const EXPRESSION: Self = Self::text(
        spvlens_glsl::limits::MAX_EXPRESSION_BYTES,
        "too-long",
        "text",
    );
    /// A shader whose intrinsics are checked.
    pub const SHADER: Self = Self::text(spvlens_glsl::limits::MAX_SOURCE_BYTES, "too-long", "text");
    /// A file that such a shader includes, or a line that is a request of its own.
    pub const TEXT: Self = Self::text(4 << 20, "too-long", "text");

    const fn text(bytes: usize, code: &'static str, noun: &'static str) -> Self {
        Self {
            bytes,
            code,
            noun,
            is_text: true,
        }
    }

    /// The limit.
    pub fn bytes(self) -> u64 {
        self.bytes as u64
    }

    /// The error for an input of this size, if it is too large.
    pub fn refuse(self, size: u64) -> Option<Diagnostic> {
        (size > self.bytes()).then(|| {
            let message = format!(
                "the {} is larger than the limit of {} MiB",
                self.noun,
                self.bytes >> 20
            );
            let location = if self.is_text {
                Span::default().into()
            } else {
                Location::Byte(self.bytes)
            };
            let error = spvlens_diagnostic::Diagnostic::error(self.code, message, location);
            Diagnostic::in_text(&error, &Positions::new(""))
        })
    }
}
