//! The facts about a match, as data.

use spvlens_grammar::{
    self as grammar, Entry, Extension, Item, Kind, Quantifier, SpecConstantRule,
};
use spvlens_protocol::reference::{Match, OpenClTerm, Operand, VulkanTerm};

use super::{describe, details, environments};
use crate::token;

pub(super) fn facts(found: &grammar::Match) -> Match {
    let item = found.item;
    let set = item.table().kind().and_then(Kind::set);
    let (entry, extension) = match item {
        Item::Entry(entry) => (Some(entry), None),
        Item::Extension(extension) => (None, Some(extension)),
        _ => (None, None),
    };
    let exact = describe::is_exact(found);
    // These lists are long, so only an exact match has them.
    let related = |list: fn(Entry) -> Vec<Entry>| {
        let entries = entry.filter(|_| exact).into_iter().flat_map(list);
        entries.map(|it| it.name().to_owned()).collect()
    };
    let enabled = if exact {
        describe::enabled_by(item)
    } else {
        Vec::new()
    };
    let since = entry
        .and_then(Entry::min_version)
        .or(extension.and_then(Extension::core_since));
    let providers = entry.into_iter().flat_map(Entry::providers);
    let rules = entry
        .and_then(Entry::in_spec_constant_op)
        .unwrap_or_default();
    Match {
        kind: item.table().name().to_owned(),
        set: owned(set.map(Kind::name)),
        name: item.name().into_owned(),
        value: item.value(),
        description: None,
        glsl: Vec::new(),
        example: None,
        needed_for: Vec::new(),
        found_by_glsl: None,
        operands: describe::operands(item).iter().map(operand).collect(),
        term: item.term(),
        exact,
        unlocked_by: owned(found.unlocked_by),
        availability: describe::availability(item).replace('`', ""),
        provisional: item.is_provisional(),
        environments: environments::allowing(item).as_deref().map(strings),
        vulkan: item.vulkan_terms().iter().map(vulkan_term).collect(),
        opencl: item.opencl_terms().iter().map(opencl_term).collect(),
        links: details::links(item),
        aliases: strings(entry.map_or(&[], Entry::aliases)),
        link_name: entry.and_then(Entry::link_name),
        min_version: since.map(|it| it.to_string()),
        max_version: entry.and_then(Entry::max_version).map(|it| it.to_string()),
        capabilities: strings(entry.map_or(&[], Entry::capabilities)),
        extensions: strings(entry.map_or(&[], Entry::extensions)),
        spec_constant_op: rules.iter().map(rule_name).collect(),
        providers: providers.map(|it| it.name().to_owned()).collect(),
        llvm: extension
            .and_then(environments::in_llvm)
            .as_deref()
            .map(strings),
        implies: related(Entry::implies),
        implied_by: related(Entry::implied_by),
        enables: enabled
            .into_iter()
            .map(|it| Item::from(it).term())
            .collect(),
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
