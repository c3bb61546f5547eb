//! Matching a name: as it is, in part, or misspelt.

use super::index::{GROUPS, Group, Indexed, fold};
use super::{Closeness, Hit, Query, line};
use crate::Item;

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
        return name.whole_hits();
    }
    let ways: [&dyn Fn() -> Vec<Hit>; 5] = [
        &|| name.each(&|typed, indexed| typed.direct(indexed)),
        &|| name.each(&|typed, indexed| typed.part_of_key(indexed)),
        &|| name.misspelt(query, false),
        &|| line::mentioned(&query.text),
        &|| name.misspelt(query, true),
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
    Name::new(&query.text).whole_hits()
}

/// A name as it was typed.
pub(super) struct Name<'t> {
    text: &'t str,
    folded: String,
    words: Vec<String>,
}

/// A name with all that it may stand for in one group. That is worked out once for all of the group's items.
struct Typed<'n> {
    name: &'n Name<'n>,
    group: &'static Group,
    /// The name as it is, and without what headers and compilers put around the group's names:
    /// `SpvLoopControlUnrollMask`, `__spirv_BuiltInWorkDim`, `gl_FragCoord`.
    spellings: Vec<&'n str>,
    /// The same for the names of a host's API.
    key_spellings: Vec<&'n str>,
    /// Those that a name may start with.
    starts: Vec<&'n str>,
    names_table: bool,
    /// Whether it counts anywhere within a key. A short word would be in far too many, unless it has a
    /// digit, as `fp16` does.
    is_telling: bool,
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

    /// The items that have this name, or that it unlocks.
    pub(super) fn whole_hits(&self) -> Vec<Hit> {
        self.each(&|typed, indexed| typed.whole(indexed))
    }

    /// Only then is the start of a word taken for a table: `SpvCapabilityInt`, but not `optnone`.
    pub(super) fn has_namespace(&self) -> bool {
        self.without_namespace().len() < self.folded.len() || self.text.starts_with("gl_")
    }

    fn without_namespace(&self) -> &str {
        let stripped = |namespace| self.folded.strip_prefix(namespace);
        stripped("spirv")
            .or(stripped("spv"))
            .unwrap_or(&self.folded)
    }

    /// Those in the query's table that are the fewest edits away.
    fn misspelt(&self, query: &Query, to_start: bool) -> Vec<Hit> {
        let mut hits = self.each(&|typed, indexed| {
            let is_in_table = query.scope.holds(indexed.item);
            is_in_table.then(|| typed.distance(indexed, to_start))?
        });
        let fewest = hits.iter().map(|hit| hit.rank).min();
        hits.retain(|hit| Some(hit.rank) == fewest);
        hits
    }

    fn each(&self, hit: &dyn Fn(&Typed, &'static Indexed) -> Option<Hit>) -> Vec<Hit> {
        let mut hits = Vec::new();
        for group in GROUPS.iter() {
            let typed = Typed::new(self, group);
            hits.extend(group.items.iter().filter_map(|it| hit(&typed, it)));
        }
        hits
    }
}

impl<'n> Typed<'n> {
    fn new(name: &'n Name, group: &'static Group) -> Self {
        let (folded, bare) = (name.folded.as_str(), name.without_namespace());
        let suffixes: &[_] = match group.is_mask {
            true => &["", "mask", "shift"],
            false => &[""],
        };
        let mut spellings = vec![folded];
        let in_table = group.prefixes.iter().filter_map(|it| bare.strip_prefix(it));
        for stem in [bare].into_iter().chain(in_table) {
            spellings.extend(suffixes.iter().filter_map(|it| stem.strip_suffix(it)));
        }
        spellings.dedup();
        let mut starts = spellings.clone();
        starts.retain(|it| *it == folded || (name.has_namespace() && !it.is_empty()));

        // Vulkan's headers define `VK_KHR_RAY_QUERY_EXTENSION_NAME`, and keep the suffixed names of
        // promoted structs.
        let suffixes: &[_] = match folded.starts_with("vkphysicaldevice") {
            true => &["", "khr", "ext"],
            false => &["", "extensionname"],
        };
        Self {
            name,
            group,
            spellings,
            key_spellings: Vec::from_iter(suffixes.iter().filter_map(|it| folded.strip_suffix(it))),
            starts,
            names_table: group.prefixes.first().is_some_and(|table| table == bare),
            is_telling: folded.len() >= 4 && folded.contains(|c: char| c.is_ascii_digit()),
        }
    }

    /// Whether this is one of the item's own names.
    fn is(&self, indexed: &Indexed) -> bool {
        let is_zero_mask = self.group.is_mask && indexed.item.value() == Some(0);
        self.spellings.iter().any(|&spelling| {
            indexed.folded.iter().any(|name| name == spelling)
                || (is_zero_mask && spelling == "masknone")
        })
    }

    fn whole(&self, indexed: &'static Indexed) -> Option<Hit> {
        if self.is(indexed) {
            let closeness = match indexed.names.contains(&self.name.text) {
                true => Closeness::Exact,
                false => Closeness::Equivalent,
            };
            return Some(Hit::new(indexed, closeness));
        }
        let key = |&typed: &&str| indexed.keys.iter().find(|key| key.folded == typed);
        Some(Hit {
            unlocked_by: Some(&self.key_spellings.iter().find_map(key)?.name),
            ..Hit::new(indexed, Closeness::Unlocked)
        })
    }

    fn direct(&self, indexed: &'static Indexed) -> Option<Hit> {
        if let Some(hit) = self.whole(indexed) {
            return Some(hit);
        }
        if self.names_table {
            let is_member = !matches!(indexed.item, Item::UnnumberedCapability(_));
            return is_member.then(|| Hit::new(indexed, Closeness::Member));
        }
        let starts = |name: &String| self.starts.iter().any(|it| name.starts_with(it));
        let holds_words = |name: &String| {
            let table = self.group.prefixes.first();
            let is_held = |word: &String| name.contains(word) || Some(word) == table;
            self.name.words.iter().all(is_held)
        };
        let closeness = if starts(&indexed.stem) || indexed.folded.iter().any(starts) {
            Closeness::Prefix
        } else if indexed.folded.iter().any(holds_words) {
            Closeness::Part
        } else {
            return self.start_of_key(indexed);
        };
        Some(Hit {
            rank: indexed.stem.len(),
            ..Hit::new(indexed, closeness)
        })
    }

    /// Among partial matches these come first.
    fn start_of_key(&self, indexed: &'static Indexed) -> Option<Hit> {
        let typed = &self.name.folded;
        let key = indexed.spelt_keys().find(|key| match self.is_telling {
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
            .filter(|key| self.name.words.iter().all(|word| key.folded.contains(word)))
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
        let own = indexed.folded.iter().flat_map(|name| {
            let each = self.spellings.iter();
            each.filter_map(|typed| Some((edits(typed, name)?, None)))
        });
        let keys = indexed.spelt_keys();
        let keys =
            keys.filter_map(|key| Some((edits(&self.name.folded, &key.folded)?, Some(&*key.name))));
        let (rank, unlocked_by) = own.chain(keys).min()?;
        Some(Hit {
            rank,
            unlocked_by,
            ..Hit::new(indexed, Closeness::Guess)
        })
    }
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
