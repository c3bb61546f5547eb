//! Compares what `spvlens reflect` says of two modules, apart from names.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::conformance::workbench::items;

type Facts = BTreeSet<String>;

/// glslang's name for the stage of the first entry point.
pub(super) fn stage(reply: &Value) -> Option<&'static str> {
    let model = reply["entry_points"][0]["stage"].as_str()?;
    let suffixes = ["KHR", "EXT", "NV"];
    let stem = suffixes.iter().find_map(|it| model.strip_suffix(it));
    Some(match stem.unwrap_or(model) {
        "Vertex" => "vert",
        "TessellationControl" => "tesc",
        "TessellationEvaluation" => "tese",
        "Geometry" => "geom",
        "Fragment" => "frag",
        "GLCompute" => "comp",
        "Task" => "task",
        "Mesh" => "mesh",
        "RayGeneration" => "rgen",
        "Intersection" => "rint",
        "AnyHit" => "rahit",
        "ClosestHit" => "rchit",
        "Miss" => "rmiss",
        "Callable" => "rcall",
        _ => return None,
    })
}

/// How `result` differs. It must have all that belongs to the first entry point of `original`, and
/// may have what belongs to the others.
pub(super) fn difference(original: &Value, result: &Value) -> Option<String> {
    let entry_points = items(&original["entry_points"]);
    let (first, is_alone) = (&original["entry_points"][0], entry_points.len() == 1);
    let belongs = |it: &Value| match it["entry_points"].as_array() {
        Some(users) => users.iter().any(|user| user["row"] == first["row"]),
        None => {
            is_alone
                || items(&first["resources"])
                    .iter()
                    .any(|used| used["row"] == it["row"])
        }
    };
    let (mut required, mut found) = (facts(original, belongs), facts(result, |_| true));
    let added = found.difference(&facts(original, |_| true)).next().cloned();
    // GLSL needs a block for each pointer, even to a scalar, so the result may have more of these.
    if is_alone {
        required.extend(pointee_facts(original));
        found.extend(pointee_facts(result));
    }
    let lost = required.difference(&found).next();
    let both = [
        lost.map(|it| format!("lost {it}")),
        added.map(|it| format!("added {it}")),
    ];
    let both = Vec::from_iter(both.into_iter().flatten());
    (!both.is_empty()).then(|| format!("reflect: {}", both.join("; ")))
}

fn facts(reply: &Value, is_wanted: impl Fn(&Value) -> bool) -> Facts {
    let list = |name: &str| items(&reply[name]).iter().filter(|it| is_wanted(it));
    let size = &reply["entry_points"][0]["workgroup_size"];
    let mut facts = Facts::from([format!("workgroup size {size}")]);
    for it in list("bindings") {
        let place = format!("set {} binding {}", it["set"], it["binding"]);
        facts.insert(format!(
            "{place}: {} of {}",
            it["count"], it["descriptor_type"]
        ));
        add_members(it, &place, &mut facts);
    }
    for it in list("push_constants") {
        add_members(it, "push constants", &mut facts);
    }
    for it in list("structs").filter(|it| !is_pointee(it)) {
        add_members(it, &it["storage_class"].to_string(), &mut facts);
    }
    for name in ["inputs", "outputs"] {
        list(name).for_each(|it| add_locations(it, name, &mut facts));
    }
    let constants = list("spec_constants").filter(|it| it["spec_id"].is_number());
    facts.extend(
        constants.map(|it| format!("specialization id {} = {}", it["spec_id"], it["bits"])),
    );
    facts
}

fn is_pointee(block: &Value) -> bool {
    block["storage_class"] == "PhysicalStorageBuffer"
}

/// A pointer to a struct within a block is a step of an access chain, which another compiler need not take.
fn pointee_facts(reply: &Value) -> Facts {
    let (mut facts, structs) = (Facts::new(), items(&reply["structs"]));
    let members = structs.iter().flat_map(|it| items(&it["members"]));
    let inner =
        BTreeSet::from_iter(members.filter_map(|it| it["type"].as_str()?.split('[').next()));
    let is_outermost = |it: &Value| it["type"].as_str().is_none_or(|name| !inner.contains(name));
    for it in structs
        .iter()
        .filter(|it| is_pointee(it) && is_outermost(it))
    {
        add_members(it, "buffer reference", &mut facts);
    }
    facts
}

/// Only the innermost members count, so a struct may be wrapped in a block.
fn add_members(owner: &Value, place: &str, facts: &mut Facts) {
    for it in items(&owner["members"]) {
        let mut place = place.to_owned();
        if !items(&it["array_lengths"]).is_empty() {
            place += &format!(
                ", array {} of strides {}",
                it["array_lengths"], it["array_strides"]
            );
        }
        if !items(&it["members"]).is_empty() {
            add_members(it, &place, facts);
            continue;
        }
        if it["matrix_stride"].is_number() {
            let order = if it["is_row_major"] == true {
                "row"
            } else {
                "column"
            };
            place += &format!(", {order}-major of stride {}", it["matrix_stride"]);
        }
        facts.insert(format!(
            "{place}, {} bytes at {}",
            it["size"], it["absolute_offset"]
        ));
    }
}

fn add_locations(variable: &Value, list: &str, facts: &mut Facts) {
    let members = items(&variable["members"]);
    if members.iter().any(|it| it["location"].is_number()) {
        members.iter().for_each(|it| add_locations(it, list, facts));
    } else if variable["location"].is_number() {
        let is_second_source = items(&variable["qualifiers"])
            .iter()
            .any(|it| it == "index = 1");
        facts.insert(format!(
            "{list}: {} locations from {}, component {}, index {}",
            variable["location_count"],
            variable["location"],
            variable["component"].as_u64().unwrap_or(0),
            u8::from(is_second_source)
        ));
    }
}
