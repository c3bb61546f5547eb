//! The JSON of the Vulkan Profiles schema, as `vulkaninfo --json` and the device database write it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;
use spvlens_diagnostic::{Diagnostic, Severity, Span};

use super::Block;
use crate::Limit;
use crate::registry::{ExtensionRow, Member, bit};

/// The largest file of profiles. A device with all of its formats takes less than a quarter of this.
pub const MAX_PROFILE_BYTES: usize = 4 << 20;

/// Faults of each severity that are listed for one file. The rest are counted.
const MAX_FAULTS: usize = 8;

/// The most of a name or a value that a message repeats.
const MAX_QUOTED_BYTES: usize = 200;

/// A profile as its file has it.
#[derive(Debug)]
pub(super) struct Declared {
    pub(super) name: String,
    pub(super) label: String,
    pub(super) minor: u8,
    pub(super) parents: Vec<String>,
    /// A device has at least one block of each.
    pub(super) groups: Vec<Vec<Arc<Block>>>,
}

/// The profiles that could be read, and why others could not.
pub(super) fn file(text: &str) -> (Vec<Declared>, Vec<Diagnostic>) {
    let refused = |message: String, span| {
        (
            Vec::new(),
            vec![Diagnostic::error("bad-profile", message, span)],
        )
    };
    if text.len() > MAX_PROFILE_BYTES {
        return refused(
            format!(
                "a profile file may be at most {} MiB",
                MAX_PROFILE_BYTES >> 20
            ),
            Span::new(0, 0),
        );
    }
    let json = text.trim_start_matches('\u{feff}');
    let root: Value = match serde_json::from_str(json) {
        Ok(root) => root,
        Err(error) => {
            let before: usize = json
                .split_inclusive('\n')
                .take(error.line().saturating_sub(1))
                .map(str::len)
                .sum();
            let at = text.floor_char_boundary(
                text.len() - json.len() + before + error.column().saturating_sub(1),
            );
            let cause = match text.contains('\0') {
                true => {
                    "it has a zero byte, so it is either binary or UTF-16 without a byte order mark"
                        .to_owned()
                }
                false => error.to_string(),
            };
            return refused(
                format!(
                    "this is not JSON: {}",
                    cause.split(" at line ").next().unwrap_or_default()
                ),
                Span::new(at, at),
            );
        }
    };
    let Some(profiles) = root["profiles"].as_object().filter(|it| !it.is_empty()) else {
        return refused("this file has no `profiles`; use the output of `vulkaninfo --json`, or the device database's \"Full JSON profile\"".to_owned(), Span::new(0, 0));
    };

    let mut reader = Reader {
        text,
        faults: Vec::new(),
        unlisted: BTreeMap::new(),
    };
    let mut blocks = BTreeMap::new();
    for (name, value) in reader.fields(&root, "capabilities") {
        blocks.insert(name, Arc::new(reader.block(name, value)));
    }
    let declared = profiles
        .iter()
        .filter_map(|(name, it)| reader.profile(name, it, &blocks));
    (declared.collect(), reader.into_faults())
}

/// Reads the parts of one file, and notes what is wrong with them.
struct Reader<'t> {
    text: &'t str,
    faults: Vec<Diagnostic>,
    /// How many more there are of each severity.
    unlisted: BTreeMap<Severity, usize>,
}

impl Reader<'_> {
    fn profile(
        &mut self,
        name: &str,
        profile: &Value,
        blocks: &BTreeMap<&str, Arc<Block>>,
    ) -> Option<Declared> {
        let version = profile["api-version"]
            .as_str()
            .and_then(|it| it.strip_prefix("1.")?.split('.').next()?.parse().ok());
        let Some(minor) = version else {
            let message = format!("{} has no `api-version` such as \"1.3.204\"", quoted(name));
            self.fault(Severity::Error, message, (name, ""));
            return None;
        };
        let mut groups = Vec::new();
        for entry in self.items(profile, "capabilities") {
            let find = |block: &Value| {
                let block = block.as_str().unwrap_or_default();
                blocks.get(block).cloned().unwrap_or_else(|| {
                    let message = format!(
                        "{} names the block {}, which is not among the file's `capabilities`",
                        quoted(name),
                        quoted(block)
                    );
                    self.fault(Severity::Error, message, (block, ""));
                    Arc::default()
                })
            };
            let alternatives = entry
                .as_array()
                .map_or(std::slice::from_ref(entry), Vec::as_slice);
            groups.push(Vec::from_iter(alternatives.iter().map(find)));
        }
        groups.retain(|group| !group.is_empty());
        let mut parents = Vec::new();
        for parent in self.items(profile, "profiles") {
            match parent.as_str() {
                Some(parent) => parents.push(parent.to_owned()),
                None => self.wrong_value("profiles", parent, "the name of a profile"),
            }
        }
        Some(Declared {
            name: name.to_owned(),
            label: profile["label"].as_str().unwrap_or(name).to_owned(),
            minor,
            parents,
            groups,
        })
    }

    fn block(&mut self, name: &str, value: &Value) -> Block {
        let mut block = Block {
            name: name.to_owned(),
            ..Block::default()
        };
        for (name, version) in self.fields(value, "extensions") {
            match ExtensionRow::named(name) {
                Some(row) if version.is_number() || *version == true => {
                    _ = block.extensions.insert(row.name)
                }
                Some(_) => self.wrong_value(name, version, "its version as a number"),
                None => {}
            }
        }
        for group in ["features", "properties"] {
            for (structure, members) in self.fields(value, group) {
                if !members.is_object() {
                    self.wrong_value(structure, members, "an object");
                }
                let (structure, members) = match structure.starts_with("VkPhysicalDeviceFeatures2")
                {
                    true => ("VkPhysicalDeviceFeatures", &members["features"]),
                    false => (structure, members),
                };
                if group == "properties" {
                    self.limits(structure, members, &mut block);
                }
                for (member, name) in
                    Member::all_in(structure).filter(|it| !members[it.1].is_null())
                {
                    *block.members.entry(member).or_default() |=
                        self.member(name, &members[name], group == "features");
                }
            }
        }
        block
    }

    /// The limits in one struct of properties. Of two structs that have one, the weaker counts.
    fn limits(&mut self, structure: &str, members: &Value, block: &mut Block) {
        let members = ["properties", "limits"]
            .iter()
            .fold(members, |outer, key| outer.get(key).unwrap_or(outer));
        for limit in Limit::all().filter(|it| structure.ends_with(it.row().suffix)) {
            let Some(whole) = members.get(limit.member()) else {
                continue;
            };
            let value = match limit.name()[limit.member().len()..].trim_matches(['[', ']', '.']) {
                "" => whole,
                part => part
                    .parse()
                    .map_or_else(|_| &whole[part], |index: usize| &whole[index]),
            };
            let Some(number) = value.as_i64().or(value.as_u64().map(|_| i64::MAX)) else {
                self.wrong_value(
                    limit.member(),
                    whole,
                    "a whole number for each of its values",
                );
                continue;
            };
            let kept = block.limits.entry(limit).or_insert(number);
            if limit.further(*kept, number) == *kept {
                *kept = number;
            }
        }
    }

    /// A Boolean as 0 or 1, or a mask. A value of another kind counts as 0.
    fn member(&mut self, name: &str, value: &Value, is_feature: bool) -> u32 {
        // A bit that the tables do not have is one that no module is found to need.
        let named = |it: &Value| {
            let name = it
                .as_str()
                .filter(|it| it.starts_with("VK_") && !it.contains([' ', '|', ',']))?;
            Some(bit(name).map_or(0, |it| it.1))
        };
        let read = match value {
            Value::Bool(is_set) => Some(u32::from(*is_set)),
            _ if is_feature => value.as_u64().filter(|&it| it <= 1).map(|it| it as u32),
            Value::Array(bits) => {
                // The device database lists each name that shares any bit with the mask, so beside
                // single stages, `VK_SHADER_STAGE_ALL` and its like say nothing.
                let bits: Option<Vec<u32>> = bits.iter().map(named).collect();
                bits.map(|bits| {
                    let has_single = bits.iter().any(|it| it.is_power_of_two());
                    let counted = bits.iter().filter(|it| it.is_power_of_two() || !has_single);
                    counted.fold(0, |all, it| all | it)
                })
            }
            // The values of this enumeration have the bits of their numbers.
            Value::Number(number) if name.ends_with("Independence") => {
                number.as_u64().filter(|&it| it < 3).map(|it| 1 << it)
            }
            _ => value.as_u64().map(|it| it as u32).or_else(|| named(value)),
        };
        read.unwrap_or_else(|| {
            let expected = if is_feature {
                "`true` or `false`"
            } else {
                "`true`, `false` or a list of `VK_` names"
            };
            self.wrong_value(name, value, expected);
            0
        })
    }

    /// The fields of the object under `key`, if there is one.
    fn fields<'v>(&mut self, parent: &'v Value, key: &str) -> Vec<(&'v str, &'v Value)> {
        match &parent[key] {
            Value::Object(fields) => {
                return fields
                    .iter()
                    .map(|(name, value)| (&**name, value))
                    .collect();
            }
            Value::Null => {}
            other => self.wrong_value(key, other, "an object"),
        }
        Vec::new()
    }

    /// The items of the list under `key`, if there is one.
    fn items<'v>(&mut self, parent: &'v Value, key: &str) -> &'v [Value] {
        match &parent[key] {
            Value::Array(items) => return items,
            Value::Null => {}
            other => self.wrong_value(key, other, "a list"),
        }
        &[]
    }

    fn wrong_value(&mut self, key: &str, value: &Value, expected: &str) {
        let written = value.to_string();
        let message = format!(
            "{} has the value {}, where {expected} is expected, so it is ignored",
            quoted(key),
            quoted(&written)
        );
        // The text may have other spaces within a list or an object.
        self.fault(Severity::Warning, message, (key, &written[..1]));
    }

    /// The JSON reader keeps no places, so a fault is put at the last string that reads `near`,
    /// if possible one whose value starts with `value`.
    fn fault(&mut self, severity: Severity, message: String, (near, value): (&str, &str)) {
        if self
            .faults
            .iter()
            .filter(|it| it.severity == severity)
            .count()
            == MAX_FAULTS
        {
            *self.unlisted.entry(severity).or_default() += 1;
            return;
        }
        let near = format!("\"{near}\"");
        let places = || self.text.rmatch_indices(&near).map(|it| it.0);
        let has_value = |start: &usize| {
            let after = self.text[start + near.len()..]
                .trim_start_matches(|it: char| it == ':' || it.is_whitespace());
            after.starts_with(value)
        };
        let start = places().find(has_value).or(places().next()).unwrap_or(0);
        let code = if severity == Severity::Error {
            "bad-profile"
        } else {
            "bad-profile-value"
        };
        self.faults.push(Diagnostic::new(
            severity,
            code,
            message,
            Span::new(start, start),
        ));
    }

    fn into_faults(mut self) -> Vec<Diagnostic> {
        self.faults
            .extend(self.unlisted.into_iter().map(|(severity, count)| {
                let message = format!("findings that are not listed: {count}");
                Diagnostic::new(severity, "more-findings", message, Span::new(0, 0))
            }));
        self.faults
    }
}

fn quoted(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(MAX_QUOTED_BYTES)];
    format!(
        "`{shown}{}`",
        if shown.len() < text.len() { "…" } else { "" }
    )
}
