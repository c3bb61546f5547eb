//! Types as GLSL writes them.

use spvlens_model::{Length, MAX_DIMENSIONS, Type, TypeKind};

use crate::Reflection;
use crate::limits::MAX_POINTERS;
use crate::report::WHOLE_MODULE;

impl Reflection<'_> {
    /// `vec3[4]`, or the name of a struct.
    pub fn glsl(&self, ty: Type<'_>) -> String {
        self.report.spend_on(self.spell(ty, MAX_POINTERS))
    }

    fn spell(&self, ty: Type<'_>, pointers: usize) -> String {
        let element = ty.element();
        let name = match (self.constants.numbers(element), element.kind()) {
            (Some(it), _) => it.to_string(),
            (_, TypeKind::Pointer { pointee: None, .. }) => "void*".to_owned(),
            (
                _,
                TypeKind::Pointer {
                    pointee: Some(to), ..
                },
            ) if pointers > 0 => self.spell(to, pointers - 1) + "*",
            (_, TypeKind::Pointer { .. }) => self.innermost_pointer(element),
            _ => element
                .opaque_name()
                .unwrap_or_else(|| self.name(element.id())),
        };
        name + &self.dimensions(ty)
    }

    /// A pointer that is too deep within others to be spelled out.
    pub(crate) fn innermost_pointer(&self, pointer: Type<'_>) -> String {
        let message = format!(
            "pointers are nested deeper than the limit of {MAX_POINTERS}, so the innermost is shown by name"
        );
        self.report
            .exceed(pointer.index().unwrap_or(WHOLE_MODULE), message);
        self.name(pointer.id())
    }

    /// The lengths of the arrays around its element, outermost first. Too many count as one that is unknown.
    pub(crate) fn lengths(&self, ty: Type<'_>) -> Vec<Length> {
        match ty.dimensions() {
            0 => Vec::new(),
            1..=MAX_DIMENSIONS => ty.arrays().map(|it| self.constants.length(it)).collect(),
            _ => vec![Length::Unknown(None)],
        }
    }

    /// `[3][2]`
    pub(crate) fn dimensions(&self, ty: Type<'_>) -> String {
        let dimension = |length| match length {
            Length::Fixed(count) | Length::Specialized(count) => format!("[{count}]"),
            Length::Runtime => "[]".to_owned(),
            Length::Unknown(_) => "[?]".to_owned(),
        };
        self.lengths(ty).into_iter().map(dimension).collect()
    }
}

/// The words whose conditions hold.
pub(crate) fn chosen<const N: usize>(words: [(bool, &str); N]) -> impl Iterator<Item = &str> {
    words.into_iter().filter(|it| it.0).map(|it| it.1)
}
