//! The JSON of the Vulkan Profiles schema, as `vulkaninfo --json` and the device database write it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;
use spvlens_diagnostic::{Diagnostic, Span};

use super::Block;
use crate::registry::{ExtensionRow, Member, bit};

/// The largest file. A device with all of its formats takes less than a quarter of this.
const MAX_PROFILE_BYTES: usize = 4 << 20;

/// Faults of one file that are reported.
const MAX_FAULTS: usize = 8;

/// The longest name or label that is kept.
const MAX_NAME_BYTES: usize = 200;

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
                "a file of profiles may have at most {} MiB",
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
            let cause = error.to_string();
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
        return refused("there are no `profiles` here; `vulkaninfo --json` writes them, and so does the device database's \"Full JSON profile\"".to_owned(), Span::new(0, 0));
    };

    let blocks = BTreeMap::from_iter(
        fields(&root["capabilities"]).map(|(name, value)| (name, Arc::new(block(name, value)))),
    );
    let (mut declared, mut faults) = (Vec::new(), Vec::new());
    for (name, profile) in profiles {
        let mut fault = |what: String, near: &str| {
            if faults.len() < MAX_FAULTS {
                let start = text.rfind(&format!("\"{near}\"")).unwrap_or(0);
                faults.push(Diagnostic::error(
                    "bad-profile",
                    format!("`{}` {what}", short(name)),
                    Span::new(start, start),
                ));
            }
        };
        let version = profile["api-version"]
            .as_str()
            .and_then(|it| it.strip_prefix("1.")?.split('.').next()?.parse().ok());
        let Some(minor) = version else {
            fault("has no `api-version` such as \"1.3.204\"".to_owned(), name);
            continue;
        };
        let mut groups = Vec::new();
        for entry in items(&profile["capabilities"]) {
            let mut find = |name: &Value| {
                let name = name.as_str().unwrap_or_default();
                blocks.get(name).cloned().unwrap_or_else(|| {
                    fault(
                        format!(
                            "names the block `{}`, which is not among the file's `capabilities`",
                            short(name)
                        ),
                        name,
                    );
                    Arc::default()
                })
            };
            groups.push(Vec::from_iter(
                entry
                    .as_array()
                    .map_or(std::slice::from_ref(entry), Vec::as_slice)
                    .iter()
                    .map(&mut find),
            ));
        }
        groups.retain(|group| !group.is_empty());
        declared.push(Declared {
            name: short(name),
            label: short(profile["label"].as_str().unwrap_or(name)),
            minor,
            parents: items(&profile["profiles"])
                .iter()
                .filter_map(Value::as_str)
                .map(short)
                .collect(),
            groups,
        });
    }
    (declared, faults)
}

fn block(name: &str, value: &Value) -> Block {
    let extensions =
        fields(&value["extensions"]).filter_map(|(name, _)| Some(ExtensionRow::named(name)?.name));
    let mut block = Block {
        name: short(name),
        extensions: extensions.collect(),
        members: BTreeMap::new(),
    };
    for (structure, members) in fields(&value["features"]).chain(fields(&value["properties"])) {
        let (structure, members) = match structure.starts_with("VkPhysicalDeviceFeatures2") {
            true => ("VkPhysicalDeviceFeatures", &members["features"]),
            false => (structure, members),
        };
        for (member, name) in Member::all_in(structure) {
            let named = |name: &Value| Some(bit(name.as_str()?)?.1);
            let value = match &members[name] {
                Value::Null => continue,
                Value::Bool(is_set) => u32::from(*is_set),
                Value::Array(bits) => bits.iter().filter_map(named).fold(0, |all, bit| all | bit),
                other => other
                    .as_u64()
                    .map(|it| it as u32)
                    .or_else(|| named(other))
                    .unwrap_or(0),
            };
            *block.members.entry(member).or_default() |= value;
        }
    }
    block
}

fn fields(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, value)| (&**name, value))
}

fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

fn short(name: &str) -> String {
    name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned()
}
