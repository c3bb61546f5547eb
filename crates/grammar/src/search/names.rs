//! Matching a name: as it is, in part, or misspelt.

use super::index::{INDEX, Indexed, fold};
use super::{Closeness, Hit, Query, line};
use crate::{Category, Item};

/// The hits of the first way of matching that finds something in the query's table.
pub(super) fn hits(query: &Query) -> Vec<Hit> {
    let name = Name::new(&query.text);
    if name.folded.is_empty() {
        return Vec::new();
    }
    // `OpenCL 1.2` is a version that unlocks nothing, and not a misspelling or a memory model.
    let ends_in_version = matches!(
        query.text.as_bytes(),
        [.., b' ', b'0'..=b'9', b'.', b'0'..=b'9']
    );
    if ends_in_version && name.words.len() == 2 {
        return each(|indexed| name.whole(indexed));
    }
    let ways: [&dyn Fn() -> Vec<Hit>; 5] = [
        &|| each(|indexed| name.direct(indexed)),
        &|| each(|indexed| name.part_of_key(indexed)),
        &|| misspelt(query, |indexed| name.distance(indexed, false)),
        &|| line::mentioned(&query.text),
        &|| misspelt(query, |indexed| name.distance(indexed, true)),
    ];
    let mut elsewhere = None;
    for way in ways {
        let hits = way();
        if hits.iter().any(|hit| query.scope.holds(hit.indexed.item)) {
            return hits;
        }
        // A name that is right, but in another table, is not a misspelling of one in this table.
        if hits.iter().any(|hit| hit.closeness <= Closeness::Unlocked) {
            return hits;
        }
        elsewhere.get_or_insert(hits);
    }
    elsewhere.unwrap_or_default()
}

/// Names are often pasted with their quotes, so a string is also whatever has exactly that name.
pub(super) fn quoted_hits(query: &Query) -> Vec<Hit> {
    let name = Name::new(&query.text);
    each(|indexed| name.whole(indexed))
}

fn each(hit: impl Fn(&'static Indexed) -> Option<Hit>) -> Vec<Hit> {
    INDEX.iter().filter_map(hit).collect()
}

pub(super) struct Name<'t> {
    text: &'t str,
    folded: String,
    words: Vec<String>,
}

impl<'t> Name<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        let text = undecorated(text);
        Self {
            text,
            folded: fold(text),
            words: text.split_whitespace().map(fold).collect(),
        }
    }

    /// Whether this is one of the item's own names.
    pub(super) fn is(&self, indexed: &Indexed) -> bool {
        let is_zero_mask = || indexed.item.value() == Some(0) && is_in_mask(indexed.item);
        self.spellings(indexed).any(|spelling| {
            indexed.folded.iter().any(|name| name == spelling)
                || (spelling == "masknone" && is_zero_mask())
        })
    }

    /// The name as it is, and without what headers and compilers put around the item's names:
    /// `SpvLoopControlUnrollMask`, `__spirv_BuiltInWorkDim`, `gl_FragCoord`.
    fn spellings(&self, indexed: &Indexed) -> impl Iterator<Item = &str> {
        let bare = self.without_namespace();
        let in_table = indexed.prefixes.iter().filter_map(|p| bare.strip_prefix(p));
        let suffixes: &[_] = if is_in_mask(indexed.item) {
            &["", "mask", "shift"]
        } else {
            &[""]
        };
        let stems = [bare].into_iter().chain(in_table);
        let stems = stems.flat_map(|stem| suffixes.iter().filter_map(|s| stem.strip_suffix(s)));
        [self.folded.as_str()].into_iter().chain(stems)
    }

    fn without_namespace(&self) -> &str {
        let stripped = |namespace| self.folded.strip_prefix(namespace);
        stripped("spirv")
            .or(stripped("spv"))
            .unwrap_or(&self.folded)
    }

    pub(super) fn whole(&self, indexed: &'static Indexed) -> Option<Hit> {
        // Vulkan's headers define `VK_KHR_RAY_QUERY_EXTENSION_NAME`, and keep the suffixed names of
        // promoted structs.
        let suffixes: &[_] = match self.folded.starts_with("vkphysicaldevice") {
            true => &["", "khr", "ext"],
            false => &["", "extensionname"],
        };
        let key = suffixes.iter().find_map(|suffix| {
            let folded = self.folded.strip_suffix(suffix)?;
            indexed.keys.iter().find(|key| key.folded == folded)
        });
        let closeness = if indexed.names.contains(&self.text) {
            Closeness::Exact
        } else if self.is(indexed) {
            Closeness::Equivalent
        } else {
            key.map(|_| Closeness::Unlocked)?
        };
        Some(Hit {
            unlocked_by: key
                .filter(|_| closeness == Closeness::Unlocked)
                .map(|key| &*key.name),
            ..Hit::new(indexed, closeness)
        })
    }

    fn direct(&self, indexed: &'static Indexed) -> Option<Hit> {
        if let Some(hit) = self.whole(indexed) {
            return Some(hit);
        }
        let table = indexed.prefixes.first().map(String::as_str);
        if table == Some(self.without_namespace()) {
            let is_member = !matches!(indexed.item, Item::UnnumberedCapability(_));
            return is_member.then(|| Hit::new(indexed, Closeness::Member));
        }
        // An extension is known by what follows its vendor, as an instruction is by what follows `Op`.
        let vendor = match indexed.item {
            Item::Extension(extension) => extension.vendor().len(),
            _ => 0,
        };
        let stem = &indexed.folded.iter().min_by_key(|name| name.len())?[vendor..];
        let starts = |name: &str| {
            let mut spellings = self.spellings(indexed).filter(|s| !s.is_empty());
            name.starts_with(&self.folded)
                || (self.has_namespace() && spellings.any(|s| name.starts_with(s)))
        };
        let holds_words = |name: &String| {
            let is_held = |word: &String| name.contains(word) || Some(word.as_str()) == table;
            self.words.iter().all(is_held)
        };
        let closeness = if starts(stem) || indexed.folded.iter().any(|name| starts(name)) {
            Closeness::Prefix
        } else if indexed.folded.iter().any(holds_words) {
            Closeness::Part
        } else {
            return self.start_of_key(indexed);
        };
        Some(Hit {
            rank: stem.len(),
            ..Hit::new(indexed, closeness)
        })
    }

    /// Only then is the start of a word taken for a table: `SpvCapabilityInt`, but not `optnone`.
    pub(super) fn has_namespace(&self) -> bool {
        self.without_namespace().len() < self.folded.len() || self.text.starts_with("gl_")
    }

    /// Among partial matches these come first. A short word would be in far too many, unless it has
    /// a digit, as `fp16` does.
    fn start_of_key(&self, indexed: &'static Indexed) -> Option<Hit> {
        let typed = &self.folded;
        let is_telling = typed.len() >= 4 && typed.contains(|c: char| c.is_ascii_digit());
        let key = indexed.spelt_keys().find(|key| match is_telling {
            true => key.folded.contains(typed),
            false => typed.len() > "shader".len() && key.folded.starts_with(typed),
        })?;
        Some(Hit {
            unlocked_by: Some(&key.name),
            ..Hit::new(indexed, Closeness::Part)
        })
    }

    fn part_of_key(&self, indexed: &'static Indexed) -> Option<Hit> {
        let keys = indexed.spelt_keys();
        let key = keys
            .filter(|key| self.words.iter().all(|word| key.folded.contains(word)))
            .min_by_key(|key| key.folded.len())?;
        Some(Hit {
            rank: key.folded.len(),
            unlocked_by: Some(&key.name),
            ..Hit::new(indexed, Closeness::Part)
        })
    }

    /// A hit whose rank is the number of edits to one of the item's names, or to the start of one.
    /// One edit is allowed for every four letters, up to three.
    fn distance(&self, indexed: &'static Indexed, to_start: bool) -> Option<Hit> {
        let edits = |typed: &str, name: &str| {
            if without_tag(typed).is_some_and(|stem| Some(stem) == without_tag(name)) {
                return Some(1);
            }
            let (name, allowed) = match to_start {
                true => (name.get(..typed.len())?, (typed.len() / 6).min(2)),
                false => (name, (typed.len() / 4).min(3)),
            };
            (name.len().abs_diff(typed.len()) <= allowed)
                .then(|| strsim::osa_distance(typed, name))
                .filter(|&edits| edits <= allowed)
        };
        let mut spellings: Vec<_> = self.spellings(indexed).collect();
        spellings.dedup();
        let own = indexed.folded.iter().flat_map(|name| {
            let each = spellings.iter();
            each.filter_map(|typed| Some((edits(typed, name)?, None)))
        });
        let keys = indexed.spelt_keys();
        let keys =
            keys.filter_map(|key| Some((edits(&self.folded, &key.folded)?, Some(&*key.name))));
        let (rank, unlocked_by) = own.chain(keys).min()?;
        Some(Hit {
            rank,
            unlocked_by,
            ..Hit::new(indexed, Closeness::Guess)
        })
    }
}

/// Those in the query's table that are the fewest edits away.
fn misspelt(query: &Query, distance: impl Fn(&'static Indexed) -> Option<Hit>) -> Vec<Hit> {
    let mut hits = each(|indexed| query.scope.holds(indexed.item).then(|| distance(indexed))?);
    let fewest = hits.iter().map(|hit| hit.rank).min();
    hits.retain(|hit| Some(hit.rank) == fewest);
    hits
}

fn is_in_mask(item: Item) -> bool {
    let kind = item.table().kind();
    kind.is_some_and(|kind| kind.category() == Category::Mask)
}

/// The name in a symbol, without its mangling and the postfixes that give a type or a rounding:
/// `_Z26__spirv_BuiltInWorkgroupIdi`, `__spirv_ConvertFToU_Rint_rte`.
fn undecorated(text: &str) -> &str {
    let unmangled = || {
        let rest = text.trim_start_matches('@').strip_prefix("_Z")?;
        let (length, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        rest.get(..length.parse().ok()?)
    };
    let symbol = unmangled().unwrap_or(text.trim_start_matches('@'));
    let postfixes = match symbol.strip_prefix("__spirv_") {
        Some(name) if name.starts_with("ocl_") => name.find("_R").map(|start| &name[start..]),
        Some(name) => name.find('_').map(|start| &name[start..]),
        None => None,
    };
    &symbol[..symbol.len() - postfixes.map_or(0, str::len)]
}

/// GLSL writes `gl_LaunchIDEXT` for `LaunchIdKHR`, and promotion changes the tag too.
fn without_tag(folded: &str) -> Option<&str> {
    ["khr", "ext", "nv"]
        .iter()
        .find_map(|tag| folded.strip_suffix(tag))
}
