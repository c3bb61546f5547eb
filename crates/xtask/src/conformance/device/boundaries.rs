//! Shaders that take just as much of a limit as lavapipe has, and a step more.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::conformance::workbench::Workbench;
use crate::tools::Run;

const TABLE: &str = include_str!("../../../data/boundaries.tsv");

/// The extensions that shaders of some stages get.
const EXTENSIONS: [(&str, &str); 4] = [
    ("comp", "GL_KHR_shader_subgroup_clustered"),
    ("comp", "GL_EXT_shared_memory_block"),
    ("task", "GL_EXT_mesh_shader"),
    ("mesh", "GL_EXT_mesh_shader"),
];

/// glslang has limits of its own, which must not come first.
const RESOURCES: &str = "MaxComputeWorkGroupSizeX MaxComputeWorkGroupSizeY MaxComputeWorkGroupSizeZ MaxClipDistances MaxCullDistances \
    MaxCombinedClipAndCullDistances MaxPatchVertices MaxGeometryOutputVertices MaxProgramTexelOffset MaxDrawBuffers MaxSamples \
    MaxTransformFeedbackBuffers MaxTransformFeedbackInterleavedComponents MaxMeshOutputVerticesEXT MaxMeshOutputPrimitivesEXT \
    MaxMeshWorkGroupSizeX_EXT MaxMeshWorkGroupSizeY_EXT MaxMeshWorkGroupSizeZ_EXT MaxTaskWorkGroupSizeX_EXT \
    MaxTaskWorkGroupSizeY_EXT MaxTaskWorkGroupSizeZ_EXT";

/// Stages that are at a limit, or past it.
pub(super) struct Boundary {
    pub(super) name: String,
    pub(super) limit: &'static str,
    pub(super) is_past: bool,
    pub(super) files: Vec<PathBuf>,
    /// What to give `--spec`.
    pub(super) spec: String,
}

/// `profile` is lavapipe's.
pub(super) fn all(bench: &Workbench<'_>, profile: &Value) -> Result<Vec<Boundary>> {
    let mut resources = bench.tool("glslang").arg("-c").read()?;
    resources.extend(
        RESOURCES
            .split_whitespace()
            .map(|name| format!("\n{name} 100000")),
    );
    let resources = bench.write(
        "resources.conf",
        resources + "\nMinProgramTexelOffset -100000\n",
    )?;
    let mut all = Vec::new();
    for (row, line) in TABLE.lines().filter(|it| !it.starts_with('#')).enumerate() {
        let mut cells = line.split('\t');
        let (limit, step) = cells
            .next()
            .zip(cells.next())
            .context("a row has no step")?;
        let value = value_of(profile, limit).with_context(|| format!("lavapipe has no {limit}"))?;
        for (is_past, amount) in [(false, value), (true, value + step.parse::<i64>()?)] {
            let mut files = Vec::new();
            for (stage, body) in cells.clone().filter_map(|it| it.split_once(": ")) {
                let extensions = EXTENSIONS.iter().filter(|it| it.0 == stage);
                let extensions = String::from_iter(
                    extensions.map(|it| format!("#extension {} : enable\n", it.1)),
                );
                let text = format!("#version 460\n{extensions}#define N ({amount})\n{body}\n");
                let source = bench.write(&format!("limit{row}-{is_past}.{stage}"), text)?;
                let module = source.with_added_extension("spv");
                let mut glslang = bench.tool("glslang");
                glslang
                    .args(["--target-env", "vulkan1.2", "-o"])
                    .args([&module, &source, &resources])
                    .read()?;
                files.push(module);
            }
            let name = format!("{} {limit}, row {row}", if is_past { "past" } else { "at" });
            all.push(Boundary {
                name,
                limit,
                is_past,
                files,
                spec: format!("0={amount}"),
            });
        }
    }
    Ok(all)
}

/// The first value of `name` or `name[index]` anywhere in the JSON.
fn value_of(json: &Value, limit: &str) -> Option<i64> {
    let (name, index) = limit.trim_end_matches(']').split_once('[').unzip();
    let fields = json.as_object()?;
    match (fields.get(name.unwrap_or(limit)), index) {
        (Some(value), None) => value.as_i64(),
        (Some(values), Some(index)) => values[index.parse::<usize>().ok()?].as_i64(),
        (None, _) => fields.values().find_map(|it| value_of(it, limit)),
    }
}
