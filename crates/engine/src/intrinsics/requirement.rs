//! A capability or an extension that a qualifier needs, with what Vulkan asks for it.

use spvlens_grammar::{Extension, Item};
use spvlens_intrinsics as core;
use spvlens_protocol::intrinsics::Requirement;

use crate::{reference, token};

pub(super) fn requirement(requirement: &core::Requirement) -> Requirement {
    let (name, item) = match requirement {
        core::Requirement::Capability(entry) => (token::item(*entry), Some(Item::from(*entry))),
        core::Requirement::Extension(name) => (
            token::extension(name),
            Extension::by_name(name).map(Item::from),
        ),
    };
    Requirement {
        name,
        is_extension: matches!(requirement, core::Requirement::Extension(_)),
        vulkan: item.map_or_else(
            || vec![vec![token::plain("Not in the tables")]],
            reference::in_vulkan,
        ),
        origin: Default::default(),
        span: None,
        pass: None,
        condition: None,
    }
}
