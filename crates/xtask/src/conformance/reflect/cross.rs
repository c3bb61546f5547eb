//! Sets, bindings, locations, offsets, strides and sizes against `spirv-cross --reflect`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::reply::reflected;
use crate::conformance::workbench::{Workbench, conclude, items};

/// Each of spirv-cross's lists, with the descriptor types that it has.
const LISTS: [(&str, &[&str]); 8] = [
    ("ubos", &["UNIFORM_BUFFER"]),
    ("ssbos", &["STORAGE_BUFFER"]),
    ("textures", &["COMBINED_IMAGE_SAMPLER"]),
    (
        "separate_images",
        &["SAMPLED_IMAGE", "UNIFORM_TEXEL_BUFFER"],
    ),
    ("separate_samplers", &["SAMPLER"]),
    ("images", &["STORAGE_IMAGE", "STORAGE_TEXEL_BUFFER"]),
    ("subpass_inputs", &["INPUT_ATTACHMENT"]),
    ("acceleration_structures", &["ACCELERATION_STRUCTURE_KHR"]),
];

type Facts = BTreeSet<String>;

pub(super) fn compare(
    bench: &Workbench<'_>,
    peer: &Path,
    title: &str,
    modules: &[PathBuf],
) -> Result<()> {
    let (mut faults, mut count, mut refused) = (Vec::new(), 0, Vec::new());
    for module in modules {
        let output = Command::new(peer).arg(module).arg("--reflect").output()?;
        let Ok(reply) = serde_json::from_slice::<Value>(&output.stdout) else {
            refused.push(module.file_name().unwrap_or_default().to_string_lossy());
            continue;
        };
        let (expected, actual) = (theirs(&reply), ours(&reflected(bench, module)?));
        count += expected.len();
        let side = |fact| {
            if expected.contains(fact) {
                "only spirv-cross"
            } else {
                "only spvlens"
            }
        };
        faults.extend(
            expected
                .symmetric_difference(&actual)
                .map(|fact| format!("{}: {} has {fact}", module.display(), side(fact))),
        );
    }
    println!(
        "reflect, {title}: {count} facts of {} modules; spirv-cross cannot read {}: {}",
        modules.len() - refused.len(),
        refused.len(),
        refused.join(" ")
    );
    ensure!(count > 0, "spirv-cross gave nothing to compare");
    conclude(&faults)
}

fn theirs(reply: &Value) -> Facts {
    let mut facts = Facts::new();
    for list in LISTS.iter().map(|it| it.0).chain(["push_constants"]) {
        for it in items(&reply[list]) {
            // A sampled buffer is one descriptor type, with or without a sampler in its type.
            let is_texels =
                list == "textures" && it["type"].as_str().is_some_and(|it| it.ends_with("Buffer"));
            let place = format!(
                "{} {}.{}",
                if is_texels { "separate_images" } else { list },
                it["set"],
                it["binding"]
            );
            their_members(reply, it, &place, &mut facts);
            facts.insert(format!("{place} of {}", it["block_size"]));
        }
    }
    // A texture and a sampler on one binding are one descriptor.
    for sampler in Vec::from_iter(
        facts
            .iter()
            .filter(|it| it.starts_with("separate_samplers"))
            .cloned(),
    ) {
        if facts.remove(&sampler.replace("samplers", "images")) {
            facts.remove(&sampler);
            facts.insert(sampler.replace("separate_samplers", "textures"));
        }
    }
    for list in ["inputs", "outputs"] {
        let located = items(&reply[list])
            .iter()
            .filter(|it| it["location"].is_number());
        facts.extend(located.map(|it| format!("{list} at {}", it["location"])));
    }
    facts
}

fn their_members(reply: &Value, owner: &Value, path: &str, facts: &mut Facts) {
    let members = &reply["types"][owner["type"].as_str().unwrap_or_default()]["members"];
    for (index, it) in items(members).iter().enumerate() {
        let path = format!("{path}/{index}");
        // For a pointer it gives the stride of what that points to.
        let is_pointer = it["physical_pointer"] == true;
        let stride = if is_pointer {
            &Value::Null
        } else {
            &it["array_stride"]
        };
        facts.insert(format!(
            "{path} at {}, strides {stride} and {}, {}",
            it["offset"],
            it["matrix_stride"],
            it["row_major"] == true
        ));
        if !is_pointer {
            their_members(reply, it, &path, facts);
        }
    }
}

fn ours(reply: &Value) -> Facts {
    let mut facts = Facts::new();
    for it in items(&reply["bindings"]) {
        let kind = it["descriptor_type"]
            .as_str()
            .unwrap_or_default()
            .trim_start_matches("VK_DESCRIPTOR_TYPE_");
        let list = LISTS
            .iter()
            .find(|it| it.1.contains(&kind))
            .map_or(kind, |it| it.0);
        let place = format!("{list} {}.{}", it["set"], it["binding"]);
        our_members(it, &place, &mut facts);
        facts.insert(format!("{place} of {}", it["size"]));
    }
    for it in items(&reply["push_constants"]) {
        our_members(it, "push_constants null.null", &mut facts);
        facts.insert("push_constants null.null of null".to_owned());
    }
    for list in ["inputs", "outputs"] {
        let located = items(&reply[list])
            .iter()
            .filter(|it| it["location"].is_number());
        facts.extend(located.map(|it| format!("{list} at {}", it["location"])));
    }
    facts
}

fn our_members(owner: &Value, path: &str, facts: &mut Facts) {
    for (index, it) in items(&owner["members"]).iter().enumerate() {
        let path = format!("{path}/{index}");
        facts.insert(format!(
            "{path} at {}, strides {} and {}, {}",
            it["offset"],
            it["array_strides"][0],
            it["matrix_stride"],
            it["is_row_major"] == true
        ));
        our_members(it, &path, facts);
    }
}
