//! What vk.xml says of SPIR-V capabilities and extensions, as Rust expressions.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use roxmltree::{Document, Node};

/// The parts of vk.xml that the tables hold.
pub(super) struct Vulkan {
    pub(super) header_version: u32,
    /// Each capability and extension, with an expression for each of its terms.
    pub(super) terms: BTreeMap<String, Vec<String>>,
}

impl Vulkan {
    pub(super) fn parse(xml: &str) -> Result<Self> {
        let document = Document::parse(xml)?;
        let (structs, promotions) = (Structs::of(&document), promotions(&document));
        let is_subject = |node: &Node| {
            node.has_tag_name("spirvcapability") || node.has_tag_name("spirvextension")
        };
        let mut terms = BTreeMap::new();
        for subject in document.descendants().filter(is_subject) {
            let name = attribute(subject, "name")?;
            let enables = subject.children().filter(|n| n.has_tag_name("enable"));
            let expressions = enables.map(|enable| term(enable, &structs, &promotions));
            let expressions = expressions.collect::<Result<_>>();
            terms.insert(name.to_owned(), expressions.context(name.to_owned())?);
        }
        Ok(Self {
            header_version: header_version(&document).context("there is no VK_HEADER_VERSION")?,
            terms,
        })
    }
}

fn term(enable: Node, structs: &Structs, promotions: &BTreeMap<&str, &str>) -> Result<String> {
    if let Some(name) = enable
        .attribute("version")
        .or(enable.attribute("extension"))
    {
        return Ok(format!("api(&[{name:?}])"));
    }
    let (constructor, structure, member, value) = match enable.attribute("struct") {
        Some(structure) => ("feature", structure, attribute(enable, "feature")?, None),
        None => (
            "property",
            attribute(enable, "property")?,
            attribute(enable, "member")?,
            Some(attribute(enable, "value")?),
        ),
    };
    let requires = attribute(enable, "requires")?;
    if requires.contains(['+', '(']) {
        bail!("`{requires}` is more than a list of alternatives");
    }
    let requires: Vec<_> = requires.split(',').collect();

    let mut also_in = structs.equivalents(structure, member);
    for other in enable.parent().iter().flat_map(Node::children) {
        if other.attribute("feature") == Some(member) {
            also_in.remove(other.attribute("struct").unwrap_or_default());
        }
    }
    let promoted = match requires[..] {
        [extension] => promotions
            .get(extension)
            .map(|version| format!(".promoted({version:?})")),
        _ => None,
    };
    let promoted = promoted.unwrap_or_default();
    let also_in = Vec::from_iter(also_in);
    let value = value.map(|v| format!(", {v:?}")).unwrap_or_default();
    Ok(format!(
        "{constructor}(&{requires:?}, {structure:?}, &{also_in:?}, {member:?}{value}){promoted}"
    ))
}

/// The extensions that became core, each with its version.
fn promotions<'x>(document: &'x Document) -> BTreeMap<&'x str, &'x str> {
    let promotion = |node: Node<'x, '_>| node.attribute("name").zip(node.attribute("promotedto"));
    let promotions = document.descendants().filter_map(promotion);
    promotions
        .filter(|(_, to)| to.starts_with("VK_VERSION_"))
        .collect()
}

/// The feature and property structs.
struct Structs<'x> {
    members: BTreeMap<&'x str, Vec<&'x str>>,
    /// The name that each alias stands for.
    aliases: BTreeMap<&'x str, &'x str>,
}

impl<'x> Structs<'x> {
    fn of(document: &'x Document) -> Self {
        let (mut members, mut aliases) = (BTreeMap::new(), BTreeMap::new());
        for node in document.descendants() {
            let name = node.attribute("name").unwrap_or_default();
            if node.attribute("category") != Some("struct") || !name.starts_with("VkPhysicalDevice")
            {
                continue;
            }
            aliases.extend(node.attribute("alias").map(|target| (name, target)));
            let names = node.descendants().filter(|n| n.has_tag_name("name"));
            members.insert(name, names.filter_map(|name| name.text()).collect());
        }
        Self { members, aliases }
    }

    /// The other structs through which the same member is reached. Promotion to core keeps an
    /// extension's struct, without its suffix, and repeats the members in the version's own.
    fn equivalents(&self, structure: &str, member: &str) -> BTreeSet<&'x str> {
        let is_core = |name: &str| name.ends_with("Features") || name.ends_with("Properties");
        let target = self.aliases.get(structure).copied();
        let is_promoted = is_core(target.unwrap_or(structure));
        let in_core = self.members.iter().filter(|&(&name, members)| {
            is_promoted && is_core(name) && name != structure && members.contains(&member)
        });
        in_core.map(|(&name, _)| name).chain(target).collect()
    }
}

/// The first definition is Vulkan's; Vulkan SC's follows it.
fn header_version(document: &Document) -> Option<u32> {
    let is_name =
        |node: &Node| node.has_tag_name("name") && node.text() == Some("VK_HEADER_VERSION");
    let name = document.descendants().find(is_name)?;
    name.tail()?.trim().parse().ok()
}

fn attribute<'x>(node: Node<'x, '_>, name: &str) -> Result<&'x str> {
    node.attribute(name)
        .with_context(|| format!("a <{}> has no {name}", node.tag_name().name()))
}
