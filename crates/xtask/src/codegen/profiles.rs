//! The built-in profiles, with only the features, limits and extensions that a module can need.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value};

use crate::tools;

/// Android's profiles, each in a file of its name, with a label that fits a column.
const ANDROID: [(&str, &str); 6] = [
    ("VP_ANDROID_vulkan_profile_2021", "Android profile 2021"),
    ("VP_ANDROID_vulkan_profile_2022", "Android profile 2022"),
    ("VP_ANDROID_vulkan_profile_2025", "Android profile 2025"),
    ("VP_ANDROID_15_requirements", "Android 15"),
    ("VP_ANDROID_16_requirements", "Android 16"),
    ("VP_ANDROID_17_requirements", "Android 17"),
];

/// The keys that hold further members.
const CONTAINERS: [&str; 4] = ["extensions", "features", "properties", "limits"];

type Kept<'a> = BTreeSet<&'a str>;

pub(super) fn roadmap(kept: &Kept) -> Result<String> {
    let file = tools::vulkan_data()?.join("profiles/VP_KHR_roadmap.json");
    let (mut blocks, mut profiles) = (Map::new(), Map::new());
    add(&file, "", kept, &mut blocks, &mut profiles)?;
    Ok(text(&blocks, &profiles))
}

/// Without a `folder`, the file stays as it is.
pub(super) fn android(folder: Option<&Path>, kept: &Kept) -> Result<String> {
    let Some(folder) = folder else {
        println!("Android's profiles are left as they are, because that needs `--profiles DIR`");
        let own = tools::root().join("crates/device/src/generated/android.json");
        return Ok(fs::read_to_string(own)?);
    };
    let (mut blocks, mut profiles) = (Map::new(), Map::new());
    for (name, label) in ANDROID {
        // The files give their blocks the same names.
        let (file, prefix) = (folder.join(format!("{name}.json")), format!("{label}: "));
        add(&file, &prefix, kept, &mut blocks, &mut profiles)?;
        profiles.get_mut(name).context(name)?["label"] = label.into();
    }
    Ok(text(&blocks, &profiles))
}

fn add(
    path: &Path,
    prefix: &str,
    kept: &Kept,
    blocks: &mut Map<String, Value>,
    profiles: &mut Map<String, Value>,
) -> Result<()> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let file: Value = serde_json::from_str(&text)?;
    let section = |name| {
        let entries = file[name].as_object().cloned();
        entries.with_context(|| format!("{} has no {name}", path.display()))
    };
    for (name, mut block) in section("capabilities")? {
        reduce(&mut block, kept);
        blocks.insert(format!("{prefix}{name}"), block);
    }
    for (name, mut profile) in section("profiles")? {
        if let Some(fields) = profile.as_object_mut() {
            fields.retain(|key, _| {
                ["api-version", "label", "profiles", "capabilities"].contains(&&**key)
            });
        }
        prepend(prefix, &mut profile["capabilities"]);
        profiles.insert(name, profile);
    }
    Ok(())
}

/// Says whether anything is left.
fn reduce(value: &mut Value, kept: &Kept) -> bool {
    let Some(fields) = value.as_object_mut() else {
        return false;
    };
    fields.retain(|key, value| {
        let is_container = CONTAINERS.contains(&&**key) || key.starts_with("VkPhysicalDevice");
        kept.contains(&**key) || is_container && reduce(value, kept)
    });
    !fields.is_empty()
}

fn prepend(prefix: &str, names: &mut Value) {
    match names {
        Value::String(name) => name.insert_str(0, prefix),
        Value::Array(all) => all.iter_mut().for_each(|it| prepend(prefix, it)),
        _ => {}
    }
}

/// A block or a profile on each line.
fn text(blocks: &Map<String, Value>, profiles: &Map<String, Value>) -> String {
    let [blocks, profiles] = [blocks, profiles].map(|entries| {
        let lines = entries
            .iter()
            .map(|(name, entry)| format!("    {name:?}: {entry}"));
        Vec::from_iter(lines).join(",\n")
    });
    format!(
        "{{\n  \"capabilities\": {{\n{blocks}\n  }},\n  \"profiles\": {{\n{profiles}\n  }}\n}}\n"
    )
}
