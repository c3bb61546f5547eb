//! What Vulkan, OpenCL and LLVM's back end make of an item, in words.

use spvlens_grammar::{
    self as grammar, Entry, Environment, Extension, Item, Prerequisite, VK_HEADER_VERSION,
};
use spvlens_protocol::reference::Group;

use super::phrase::{Line, either, fact, is_host_name, lines, quoted, sentence};

const EVERY_DEVICE: &str = "every device";

/// For a capability or an extension, the environments that allow it.
pub(super) fn allowing(item: Item) -> Option<Vec<&'static str>> {
    item.is_listed_by_environments()
        .then(|| those_that(|environment| environment.allows(item)))
}

/// The environments that LLVM lists an extension for, if it knows it.
pub(super) fn in_llvm(extension: Extension) -> Option<Vec<&'static str>> {
    let llvm = extension.llvm()?;
    Some(those_that(|environment| {
        llvm.environments.contains(environment)
    }))
}

fn those_that(hold: impl Fn(&Environment) -> bool) -> Vec<&'static str> {
    let environments = Environment::ALL.iter().copied();
    environments.filter(hold).map(Environment::name).collect()
}

/// What Vulkan asks for a capability or an extension, an alternative a line.
pub(crate) fn in_vulkan(item: Item) -> Vec<Line> {
    let terms = alternatives("", item.vulkan_terms().iter().map(vulkan_term).collect());
    let refusal =
        || format!("Not allowed as of header version {VK_HEADER_VERSION}: vk.xml does not list it");
    terms.map_or_else(|| vec![sentence(&refusal())], |group| group.lines)
}

/// What Vulkan asks where a rule picks these among the alternatives.
pub(crate) fn with_properties(names: &[&str]) -> Line {
    let each = names.iter().map(|it| format!("the property `{it}`"));
    sentence(&Vec::from_iter(each).join(" and "))
}

pub(super) fn facts(item: Item) -> Vec<Option<Group>> {
    let opencl: Vec<_> = item.opencl_terms().iter().map(opencl_term).collect();
    match item {
        _ if item.is_listed_by_environments() => vec![
            lines("Vulkan", in_vulkan(item)),
            alternatives("OpenCL", opencl).or_else(|| {
                fact(
                    "OpenCL",
                    "Not guaranteed: the environment specification does not list it",
                )
            }),
            match item {
                Item::Extension(extension) => fact("LLVM's back end", &llvm(extension)),
                _ => None,
            },
        ],
        Item::Kind(set) if set.import() == Some(set) => {
            let terms = set
                .extension()
                .map(|extension| Item::from(extension).vulkan_terms());
            let vulkan = match terms {
                Some(terms) => terms.iter().map(vulkan_term).collect(),
                None if Environment::Vulkan.allows(set) => vec![EVERY_DEVICE.to_owned()],
                None => Vec::new(),
            };
            vec![
                alternatives("Vulkan", vulkan),
                alternatives("OpenCL", opencl),
            ]
        }
        Item::Entry(entry) => {
            let allowing = Environment::ALL
                .iter()
                .filter(|environment| environment.allows(entry));
            allowing
                .flat_map(|&environment| for_use_of(entry, environment))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// What the host must do for an entry: what it must do for one of its capabilities, and for its
/// version or its extension if the capability does not see to that.
fn for_use_of(entry: Entry, environment: Environment) -> [Option<Group>; 2] {
    let capabilities: Vec<_> = entry.listed_capabilities().map(Item::from).collect();
    let mut for_capability = Vec::new();
    for &capability in &capabilities {
        let terms = terms(
            environment,
            capability.vulkan_terms(),
            capability.opencl_terms(),
        );
        for_capability.extend(terms.into_iter().map(|term| match capabilities.len() {
            1 => term,
            _ => format!("for `{}`: {term}", capability.name()),
        }));
    }
    let mut besides = Vec::new();
    for prerequisite in entry.prerequisites() {
        let (vulkan, opencl) = match prerequisite {
            Prerequisite::Version(version) => (version.vulkan_terms(), version.opencl_terms()),
            Prerequisite::Extension(extension) => {
                let extension = Item::from(extension);
                (extension.vulkan_terms(), extension.opencl_terms())
            }
        };
        for term in terms(environment, vulkan, opencl) {
            if !besides.contains(&term) {
                besides.push(term);
            }
        }
    }
    let name = environment.name();
    let asks_nothing = |term: &String| term == "Vulkan 1.0" || term == EVERY_DEVICE;
    if !besides.is_empty() && capabilities.len() <= 1 && for_capability.iter().all(asks_nothing) {
        return [alternatives(name, besides), None];
    }
    [
        alternatives(name, for_capability),
        alternatives(&format!("{name} also needs"), besides),
    ]
}

fn terms(
    environment: Environment,
    vulkan: &[grammar::VulkanTerm],
    opencl: &[grammar::OpenClTerm],
) -> Vec<String> {
    match environment {
        Environment::Vulkan => vulkan.iter().map(vulkan_term).collect(),
        _ => opencl.iter().map(opencl_term).collect(),
    }
}

/// One line for each, the later ones starting with "or".
fn alternatives(title: &str, terms: Vec<String>) -> Option<Group> {
    let line = |(index, term): (usize, &String)| match (index, term.split_at_checked(1)) {
        (0, Some((first, rest))) => sentence(&(first.to_uppercase() + rest)),
        _ => sentence(&format!("or {term}")),
    };
    lines(title, terms.iter().enumerate().map(line).collect())
}

fn vulkan_term(term: &grammar::VulkanTerm) -> String {
    let requires = either(term.requires.iter().copied().map(vulkan_name));
    let Some(member) = term.member else {
        return match term.requires {
            [name] if !name.starts_with("VK_VERSION_") => {
                format!("the device extension {requires}")
            }
            _ => requires,
        };
    };
    let what = match member.value {
        None => format!("the feature `{member}`"),
        Some("VK_TRUE") => format!("the property `{member}`"),
        Some(bit) => format!("`{bit}` in the property `{member}`"),
    };
    let also_in = match member.also_in {
        [] => String::new(),
        others => format!(" (also in {})", either(others.iter().copied().map(quoted))),
    };
    let promoted = term
        .promoted_in
        .map(|version| format!(" (core in {})", vulkan_name(version)));
    format!(
        "{what}{also_in}, with {requires}{}",
        promoted.unwrap_or_default()
    )
}

fn vulkan_name(name: &str) -> String {
    match name.strip_prefix("VK_VERSION_") {
        Some(number) => format!("Vulkan {}", number.replace('_', ".")),
        None => quoted(name),
    }
}

fn opencl_term(term: &grammar::OpenClTerm) -> String {
    let requires = match term.requires {
        [] => EVERY_DEVICE.to_owned(),
        names => either(names.iter().copied().map(with_code)),
    };
    match term.also_needs {
        Some(condition) => format!("{requires}, with {}", with_code(condition)),
        None => requires,
    }
}

/// Puts backticks around the names in a condition.
fn with_code(text: &str) -> String {
    let word = |piece: &str| match piece.trim_end_matches([' ', ')']) {
        name if is_host_name(name) || name.starts_with("SPV_") => {
            piece.replace(name, &quoted(name))
        }
        _ => piece.to_owned(),
    };
    text.split_inclusive(' ').map(word).collect()
}

fn llvm(extension: Extension) -> String {
    let Some(llvm) = extension.llvm() else {
        return "Does not know it".to_owned();
    };
    let environments = match llvm.environments {
        [] => "neither Vulkan nor OpenCL".to_owned(),
        [only] => format!("{} only", only.name()),
        _ => "both Vulkan and OpenCL".to_owned(),
    };
    let spelling = match llvm.name == extension.name() {
        true => String::new(),
        false => format!(", misspelt as `{}`", llvm.name),
    };
    format!("Lists it for {environments}{spelling}")
}
