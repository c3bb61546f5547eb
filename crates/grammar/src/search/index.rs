//! Every item with the spellings that a term is compared to. Built on the first search.

use std::sync::{LazyLock, OnceLock};

use crate::{Category, Item, Kind, OpenClTerm, VulkanTerm};

pub(super) static INDEX: LazyLock<Vec<Indexed>> =
    LazyLock::new(|| Item::all().map(Indexed::new).collect());

/// The index, cut into runs of items from one table.
pub(super) static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let key = |it: &Indexed| (it.item.table(), matches!(it.item, Item::Kind(_)));
    let runs = INDEX.chunk_by(|a, b| key(a) == key(b));
    runs.map(Group::new).collect()
});

/// Items whose names are decorated in the same ways.
pub(super) struct Group {
    pub(super) items: &'static [Indexed],
    /// What headers and compilers put before their names, folded. The table's name is first.
    pub(super) prefixes: Vec<String>,
    pub(super) is_mask: bool,
}

impl Group {
    fn new(items: &'static [Indexed]) -> Self {
        let kind = items[0].item.table().kind();
        Self {
            items,
            prefixes: prefixes(items[0].item),
            is_mask: kind.is_some_and(|kind| kind.category() == Category::Mask),
        }
    }
}

#[derive(Debug)]
pub(super) struct Indexed {
    pub(super) item: Item,
    pub(super) names: Vec<&'static str>,
    /// Each name folded, with and without the prefix that its whole table has.
    pub(super) folded: Vec<String>,
    /// The shortest of those, without an extension's vendor.
    pub(super) stem: String,
    /// The Vulkan and OpenCL names that unlock it.
    pub(super) keys: Vec<Key>,
    /// The filters that it passes, once one has been asked for.
    pub(super) filters: OnceLock<u64>,
}

/// A name of the host's API.
#[derive(Debug)]
pub(super) struct Key {
    pub(super) name: String,
    pub(super) folded: String,
}

impl Indexed {
    fn new(item: Item) -> Self {
        let (names, shared_prefix) = match item {
            Item::Entry(entry) if entry.kind() == Kind::Op => (entry.names().collect(), "Op"),
            Item::Entry(entry) => (entry.names().collect(), ""),
            Item::Extension(extension) => {
                let misspelt = extension.llvm().map(|llvm| llvm.name);
                let misspelt = misspelt.filter(|&name| name != extension.name());
                (
                    [extension.name()].into_iter().chain(misspelt).collect(),
                    "SPV_",
                )
            }
            Item::Kind(kind) => (vec![kind.name()], ""),
            Item::UnnumberedCapability(name) => (vec![name], ""),
            Item::Mask(_) => (Vec::new(), ""),
        };
        let spellings = |name: &&'static str| [Some(*name), name.strip_prefix(shared_prefix)];
        let mut folded: Vec<_> = names
            .iter()
            .flat_map(spellings)
            .flatten()
            .map(fold)
            .collect();
        folded.dedup();
        let vendor = match item {
            Item::Extension(extension) => extension.vendor().len(),
            _ => 0,
        };
        let shortest = folded.iter().min_by_key(|name| name.len());
        let stem = shortest.map_or("", |name| &name[vendor..]).to_owned();

        let mut keys = Vec::new();
        item.vulkan_terms()
            .iter()
            .for_each(|term| vulkan_keys(term, &mut keys));
        item.opencl_terms()
            .iter()
            .for_each(|term| opencl_keys(term, &mut keys));
        Self {
            item,
            names,
            folded,
            stem,
            keys,
            filters: OnceLock::new(),
        }
    }

    /// The keys that can be matched in part or misspelt. One version is not nearly another.
    pub(super) fn spelt_keys(&self) -> impl Iterator<Item = &Key> {
        let is_version =
            |key: &&Key| key.name.starts_with("VK_VERSION_") || key.name.starts_with("OpenCL ");
        self.keys.iter().filter(move |key| !is_version(key))
    }
}

fn prefixes(item: Item) -> Vec<String> {
    let table = item.table();
    let other = match table.name() {
        _ if matches!(item, Item::Kind(_)) => return Vec::new(),
        "BuiltIn" => Some("gl"),
        "OpenCL.std" => Some("ocl"),
        _ => table.kind().and_then(Kind::set).map(Kind::name),
    };
    let names = [table.name()].into_iter().chain(other);
    names
        .map(|name| fold(name.trim_start_matches("SPV_")))
        .collect()
}

fn vulkan_keys(term: &VulkanTerm, keys: &mut Vec<Key>) {
    for name in term.requires.iter().copied().chain(term.promoted_in) {
        keys.push(key(name, name));
        if let Some(number) = name.strip_prefix("VK_VERSION_") {
            let spellings = ["Vulkan", "VK_API_VERSION"];
            keys.extend(spellings.map(|start| key(name, &format!("{start}{number}"))));
        }
    }
    let Some(member) = term.member else { return };
    keys.push(key(&member.to_string(), member.name));
    for structure in [member.structure].iter().chain(member.also_in) {
        let path = format!("{structure}::{}", member.name);
        keys.extend([key(&path, &path), key(&path, structure)]);
    }
    keys.extend(
        member
            .value
            .filter(|&v| v != "VK_TRUE")
            .map(|bit| key(bit, bit)),
    );
}

fn opencl_keys(term: &OpenClTerm, keys: &mut Vec<Key>) {
    let words = term.also_needs.unwrap_or_default().split([' ', '(', ')']);
    let names = words.filter(|word| word.starts_with("CL_") || word.starts_with("cl_"));
    keys.extend(
        term.requires
            .iter()
            .copied()
            .chain(names)
            .map(|name| key(name, name)),
    );
}

fn key(name: &str, typed_as: &str) -> Key {
    Key {
        name: name.to_owned(),
        folded: fold(typed_as),
    }
}

/// Letters and digits only, in lower case, so that `ray_query` equals `RayQuery`.
pub(super) fn fold(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .map(|c| c.to_ascii_lowercase())
        .collect()
}
