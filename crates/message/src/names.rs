//! The SPIR-V names, Vulkan names and symbols in a message.

use spvlens_grammar::{Extension, Item, Kind, Opcode};

/// Something that a message names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Name<'t> {
    /// A capability, an instruction or a SPIR-V extension.
    Item(Item),
    /// A Vulkan feature or extension.
    Vulkan(&'t str),
    /// A mangled symbol.
    Symbol(&'t str),
}

/// The first `limit` different names in `text`, in its order. `is_vulkan_name` says whether a word
/// is a Vulkan feature or extension.
pub fn names(text: &str, limit: usize, is_vulkan_name: fn(&str) -> bool) -> Vec<Name<'_>> {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let (mut found, mut before) = (Vec::new(), String::new());
    for word in words.filter(|it| !it.is_empty()) {
        let name = identify(word, &before, is_vulkan_name);
        // A list of capabilities goes on for as long as its words are names.
        if before != "capabilities" || name.is_none() {
            before = word.to_ascii_lowercase();
        }
        found.extend(name.filter(|it| found.len() < limit && !found.contains(it)));
    }
    found
}

/// `before` is the word before it, in lower case.
fn identify<'t>(word: &'t str, before: &str, is_vulkan_name: fn(&str) -> bool) -> Option<Name<'t>> {
    let follows = |what: &str| before.contains(what);
    if let Ok(number) = word.parse() {
        let kind = [("capability", Kind::Capability), ("opcode", Kind::Op)]
            .into_iter()
            .find(|it| follows(it.0))?
            .1;
        return Some(Name::Item(kind.by_value(number)?.into()));
    }
    if word.starts_with("_Z") || word.starts_with("__Z") {
        return Some(Name::Symbol(word));
    }
    let bare = word.strip_prefix("Spv").unwrap_or(word);
    // Many capabilities are plain words too, such as `Shader` and `Image`.
    let is_identifier = word
        .chars()
        .skip(1)
        .any(|it| it.is_ascii_uppercase() || it.is_ascii_digit());
    let capability = Kind::Capability
        .by_name(bare.strip_prefix("Capability").unwrap_or(bare))
        .filter(|_| is_identifier || follows("capabilit"));
    // A VUID is named after some word of its rule, which says little about the fault.
    let is_in_vuid = matches!(before, "runtimespirv" | "standalonespirv");
    let instruction = Kind::Op.by_name(bare).filter(|it| {
        !is_in_vuid
            && !matches!(
                Opcode::of(*it),
                Some(Opcode::Capability | Opcode::Extension)
            )
    });
    let item = capability
        .or(instruction)
        .map(Item::from)
        .or_else(|| Extension::by_name(word).map(Item::from));
    let is_vulkan = || {
        is_identifier
            && !word.starts_with("VK_VERSION")
            && word != "VK_TRUE"
            && is_vulkan_name(word)
    };
    item.map(Name::Item)
        .or_else(|| is_vulkan().then_some(Name::Vulkan(word)))
}
