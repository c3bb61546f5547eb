//! The facts about a match, as data.

use spvlens_grammar::{self as grammar, Entry, Item, Kind, Quantifier, SpecConstantRule};
use spvlens_protocol::reference::{Match, OpenClTerm, Operand, VulkanTerm};

use super::{describe, details, environments};
use crate::token;

pub(super) fn facts(found: &grammar::Match) -> Match {
    let item = found.item;
    let set = item.table().kind().and_then(Kind::set);
    let mut facts = Match {
        kind: item.table().name().to_owned(),
        set: owned(set.map(Kind::name)),
        name: item.name().into_owned(),
        value: item.value(),
        operands: describe::operands(item).iter().map(operand).collect(),
        term: item.term(),
        exact: super::is_exact(found),
        unlocked_by: owned(found.unlocked_by),
        availability: describe::availability(item).replace('`', ""),
        provisional: item.is_provisional(),
        environments: environments::allowing(item).as_deref().map(strings),
        vulkan: item.vulkan_terms().iter().map(vulkan_term).collect(),
        opencl: item.opencl_terms().iter().map(opencl_term).collect(),
        links: details::links(item),
        aliases: Vec::new(),
        latest_name: None,
        link_name: None,
        min_version: None,
        max_version: None,
        capabilities: Vec::new(),
        extensions: Vec::new(),
        spec_constant_op: Vec::new(),
        providers: Vec::new(),
        llvm: None,
        implies: Vec::new(),
        implied_by: Vec::new(),
        enables: Vec::new(),
    };
    match item {
        Item::Entry(entry) => add_entry(entry, &mut facts),
        Item::Extension(extension) => {
            facts.min_version = extension.core_since().map(|version| version.to_string());
            facts.llvm = environments::in_llvm(extension).as_deref().map(strings);
        }
        _ => {}
    }
    if facts.exact {
        let enabled = describe::enabled_by(item).into_iter();
        facts.enables = enabled.map(|entry| Item::from(entry).term()).collect();
    }
    facts
}

fn add_entry(entry: Entry, facts: &mut Match) {
    let rules = entry.in_spec_constant_op().unwrap_or_default();
    facts.aliases = strings(entry.aliases());
    facts.latest_name = owned(Some(entry.latest_name()).filter(|&name| name != entry.name()));
    facts.link_name = entry.link_name();
    facts.min_version = entry.min_version().map(|version| version.to_string());
    facts.max_version = entry.max_version().map(|version| version.to_string());
    facts.capabilities = strings(entry.capabilities());
    facts.extensions = strings(entry.extensions());
    facts.providers = entry
        .providers()
        .iter()
        .map(|e| e.name().to_owned())
        .collect();
    facts.spec_constant_op = rules.iter().map(rule_name).collect();
    if facts.exact {
        let named = |entries: Vec<Entry>| entries.iter().map(|e| e.name().to_owned()).collect();
        facts.implies = named(entry.implies());
        facts.implied_by = named(entry.implied_by());
    }
}

fn operand(operand: &grammar::Operand) -> Operand {
    let quantifier = match operand.quantifier {
        Quantifier::One => "",
        Quantifier::Optional => "?",
        Quantifier::Any => "*",
    };
    Operand {
        name: token::operand_name(operand).to_owned(),
        kind: operand.kind.name().to_owned(),
        quantifier: quantifier.to_owned(),
    }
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

fn vulkan_term(term: &grammar::VulkanTerm) -> VulkanTerm {
    VulkanTerm {
        requires: strings(term.requires),
        structure: owned(term.member.map(|member| member.structure)),
        member: owned(term.member.map(|member| member.name)),
        value: owned(term.member.and_then(|member| member.value)),
    }
}

fn opencl_term(term: &grammar::OpenClTerm) -> OpenClTerm {
    OpenClTerm {
        requires: strings(term.requires),
        also_needs: owned(term.also_needs),
    }
}

fn owned(text: Option<&str>) -> Option<String> {
    text.map(str::to_owned)
}

fn strings(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}
