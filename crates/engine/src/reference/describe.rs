//! The facts that every match carries.

use spvlens_grammar::{
    self as grammar, Availability, Category, Entry, Item, Kind, Quantifier, SpecConstantRule,
};
use spvlens_protocol::record;
use spvlens_protocol::reference::{Group, Match, Operand};

use super::environments;
use super::phrase::{either, names, quoted};
use crate::token;

pub(super) fn describe(found: &grammar::Match) -> Match {
    let item = found.item;
    let kind = item.table().kind();
    let mut described = record!(Match {
        kind: item.table().name().to_owned(),
        set: kind.and_then(Kind::set).map(|set| set.name().to_owned()),
        name: item.name().into_owned(),
        value: item.value(),
        operands: operands(item).iter().map(operand).collect(),
        term: item.term(),
        exact: super::is_exact(found),
        unlocked_by: found.unlocked_by.map(str::to_owned),
        mask: kind.is_some_and(|kind| kind.category() == Category::Mask),
        description: description(item),
        availability: availability(item).replace('`', ""),
        status: status(item),
        requirements: requirements(item),
        provisional: is_provisional(item),
    });
    match item {
        Item::Entry(entry) => {
            let latest = Some(entry.latest_name()).filter(|&name| name != entry.name());
            described.aliases = strings(entry.aliases());
            described.latest_name = latest.map(str::to_owned);
            described.link_name = entry.link_name();
            described.min_version = entry.min_version().map(|version| version.to_string());
            described.max_version = entry.max_version().map(|version| version.to_string());
            described.capabilities = strings(entry.capabilities());
            described.extensions = strings(entry.extensions());
            let rules = entry.in_spec_constant_op().unwrap_or_default();
            described.spec_constant_op = rules.iter().map(rule_name).collect();
        }
        Item::Extension(extension) => {
            described.min_version = extension.core_since().map(|version| version.to_string());
        }
        _ => {}
    }
    environments::add(item, &mut described);
    described
}

pub(super) fn relate(item: Item, described: &mut Match) {
    if let Item::Entry(entry) = item {
        let named = |entries: Vec<Entry>| entries.iter().map(|e| e.name().to_owned()).collect();
        described.implies = named(entry.implies());
        described.implied_by = named(entry.implied_by());
    }
    let terms = enabled_by(item)
        .into_iter()
        .map(|entry| Item::from(entry).term());
    described.enables = terms.collect();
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

fn operand(operand: &grammar::Operand) -> Operand {
    let quantifier = match operand.quantifier {
        Quantifier::One => "",
        Quantifier::Optional => "?",
        Quantifier::Any => "*",
    };
    record!(Operand {
        name: token::operand_name(operand).to_owned(),
        kind: token::item(operand.kind),
        quantifier: quantifier.to_owned(),
    })
}

fn rule_name(rule: &SpecConstantRule) -> String {
    match rule {
        SpecConstantRule::Capability(capability) | SpecConstantRule::Tolerated(capability) => {
            capability.name().to_owned()
        }
        SpecConstantRule::Since(version) => version.to_string(),
        SpecConstantRule::Extension(extension) => extension.name().to_owned(),
        _ => "always".to_owned(),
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
            None | Some("Reserved") => "Instruction".to_owned(),
            Some(class) => format!("{class} instruction"),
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
    match is_provisional(item) {
        true => sentence + "; provisional, so it may still change",
        false => sentence,
    }
}

fn status(item: Item) -> String {
    match item.availability() {
        _ if is_provisional(item) => "Provisional".to_owned(),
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

fn is_provisional(item: Item) -> bool {
    match item {
        Item::Entry(entry) => entry.is_provisional(),
        Item::Extension(extension) => extension.is_provisional(),
        _ => false,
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

pub(super) fn strings(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}
