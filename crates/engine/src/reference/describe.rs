//! An item in a few words: what it is, where it can be used and what it needs.

use spvlens_grammar::InstructionClass;
use spvlens_grammar::{self as grammar, Availability, Category, Closeness, Entry, Item, Kind};
use spvlens_protocol::reference::{Group, Row};

use super::environments;
use super::phrase::{either, names, quoted};

pub(super) fn row(found: &grammar::Match) -> Row {
    let (item, kind) = (found.item, found.item.table().kind());
    let is_mask = kind.is_some_and(|kind| kind.category() == Category::Mask);
    let value = |value: u32| {
        if is_mask {
            format!("{value:#x}")
        } else {
            value.to_string()
        }
    };
    let in_set = kind
        .and_then(Kind::set)
        .map(|set| format!(" in {}", set.name()));
    let listed = |environments: Vec<&str>| match environments[..] {
        [] => "Neither API".to_owned(),
        _ => environments.join(", "),
    };
    Row {
        name: item.name().into_owned(),
        value: item.value().map(value).unwrap_or_default(),
        description: description(item) + &in_set.unwrap_or_default(),
        status: status(item),
        environments: environments::allowing(item).map(listed).unwrap_or_default(),
        llvm: match item {
            Item::Extension(extension) => {
                environments::in_llvm(extension).map_or("Not listed".to_owned(), listed)
            }
            _ => String::new(),
        },
        term: item.term(),
        exact: is_exact(found),
        unlocked_by: found.unlocked_by.map(str::to_owned),
        found_by_glsl: None,
        explanation: None,
        details: None,
    }
}

/// What a capability enables or an extension adds, table by table, with capabilities first.
pub(super) fn enabled_by(item: Item) -> Vec<Entry> {
    let mut entries: Vec<_> = match item {
        Item::Entry(entry) => entry
            .enables()
            .filter(|e| e.kind() != Kind::Capability)
            .collect(),
        Item::Extension(extension) => extension.adds().collect(),
        _ => Vec::new(),
    };
    entries.sort_by_key(|entry| entry.kind() != Kind::Capability);
    entries
}

/// Those of a mask are the parameters of its bits, lowest bit first.
pub(super) fn operands(item: Item) -> Vec<grammar::Operand> {
    match item {
        Item::Entry(entry) => entry.operands().to_vec(),
        Item::Mask(mask) => mask.entries().flat_map(Entry::operands).copied().collect(),
        _ => Vec::new(),
    }
}

fn description(item: Item) -> String {
    let table = item.table().name();
    match (item, item.table().kind().map(Kind::category)) {
        (Item::Kind(_), Some(category)) => match category {
            Category::Instruction => "The core instructions",
            Category::ExtendedSet => "Extended instruction set",
            Category::Value => "Enumeration",
            Category::Mask => "Mask",
            _ => "Operand kind",
        }
        .to_owned(),
        (Item::Entry(entry), Some(Category::Instruction)) => match entry.class() {
            None | Some(InstructionClass::Reserved) => "Instruction".to_owned(),
            Some(class) => format!("{} instruction", class.name()),
        },
        (_, Some(Category::ExtendedSet)) => format!("{table} instruction"),
        (Item::Entry(entry), Some(Category::Mask)) if entry.value() != 0 => format!("{table} bit"),
        _ => table.to_owned(),
    }
}

/// A sentence, with its names in backticks.
pub(super) fn availability(item: Item) -> String {
    let providers = match item {
        Item::Entry(entry) => either(entry.providers().iter().map(|e| quoted(e.name()))),
        _ => String::new(),
    };
    let sentence = match (item, item.availability()) {
        (Item::Extension(extension), Some(Availability::Core { since, .. })) => {
            let changes = extension.core_changes().map(|what| format!("; {what}"));
            format!("Core since {since}{}", changes.unwrap_or_default())
        }
        (Item::Extension(_), _) => "Extension only: no version has made it core".to_owned(),
        (
            _,
            Some(Availability::Core {
                since,
                until: Some(last),
            }),
        ) => {
            format!("Core from {since} to {last}, then removed")
        }
        (_, Some(Availability::Core { since, .. })) if since.minor > 0 && !providers.is_empty() => {
            format!("Core since {since}, or earlier with {providers}")
        }
        (_, Some(Availability::Core { since, .. })) => format!("Core since {since}"),
        (_, Some(Availability::Extension)) => format!("Extension only: {providers}"),
        (_, Some(Availability::Import(set))) => {
            let extension = set
                .extension()
                .map(|extension| match extension.core_since() {
                    Some(since) => format!(", with `{}` before {since}", extension.name()),
                    None => format!(", with the extension `{}`", extension.name()),
                });
            format!(
                "Needs an import of `{}`{}",
                set.name(),
                extension.unwrap_or_default()
            )
        }
        (_, Some(_)) => "Reserved: no version or extension defines it".to_owned(),
        (Item::UnnumberedCapability(_), None) => {
            "vk.xml names it, but the grammar does not have it".to_owned()
        }
        (_, None) => String::new(),
    };
    let lowest = match item {
        Item::Extension(it) => it
            .lowest_version()
            .map(|it| format!("; it needs SPIR-V {it} or later")),
        _ => None,
    };
    let sentence = sentence + &lowest.unwrap_or_default();
    match item.is_provisional() {
        true => sentence + "; provisional, so it may still change",
        false => sentence,
    }
}

fn status(item: Item) -> String {
    match item.availability() {
        _ if item.is_provisional() => "Provisional".to_owned(),
        Some(Availability::Core {
            since,
            until: Some(last),
        }) => format!("Core {since} to {last}"),
        Some(Availability::Core { since, .. }) => format!("Core {since}"),
        Some(Availability::Extension) => "Extension only".to_owned(),
        Some(Availability::Reserved) => "Reserved".to_owned(),
        _ => String::new(),
    }
}

pub(super) fn requirements(item: Item) -> Vec<Group> {
    let needs = |entry: Entry, one: &str, several: &str| {
        let title = if entry.capabilities().len() == 1 {
            one
        } else {
            several
        };
        names(title, entry.listed_capabilities())
    };
    match item {
        Item::Entry(entry) if entry.kind() == Kind::Capability => {
            Vec::from_iter(names("Implies", entry.implies()))
        }
        Item::Entry(entry) => Vec::from_iter(needs(entry, "Capability", "Any capability of")),
        Item::Mask(mask) => {
            let of_bit = |bit: Entry| {
                let title = format!("{} needs", bit.name());
                needs(bit, &title, &format!("{title} any of"))
            };
            mask.entries().filter_map(of_bit).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn is_exact(found: &grammar::Match) -> bool {
    found.closeness <= Closeness::Mentioned
}
