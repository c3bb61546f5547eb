//! The layout rules on random blocks: glslang says which offsets a rule assigns, and spirv-val which
//! it allows once some have been moved.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;
use serde_json::Value;

use super::reply::reflected;
use crate::conformance::workbench::{Workbench, conclude, items};
use crate::tools::Run;

const BLOCKS: usize = 90;
const RULES: [&str; 3] = ["std140", "std430", "scalar"];
const TYPES: [&str; 16] = [
    "float",
    "uint",
    "double",
    "float16_t",
    "vec2",
    "vec3",
    "ivec4",
    "dvec2",
    "dvec3",
    "f16vec2",
    "f16vec3",
    "mat2",
    "mat3",
    "mat4x2",
    "mat2x3",
    "dmat3x2",
];

/// The index of a rule, the key of its verdict, and what asks spirv-val the same of a uniform buffer.
const QUESTIONS: [(usize, &str, &[&str]); 5] = [
    (0, "is_satisfied", &[]),
    (0, "is_satisfied_relaxed", &["--relax-block-layout"]),
    (1, "is_satisfied", &["--uniform-buffer-standard-layout"]),
    (
        1,
        "is_satisfied_relaxed",
        &["--uniform-buffer-standard-layout", "--relax-block-layout"],
    ),
    (2, "is_satisfied", &["--scalar-block-layout"]),
];

const OP_MEMBER_DECORATE: u32 = 72;
const OFFSET: u32 = 35;

/// Gives the modules that it made.
pub(super) fn compare(bench: &Workbench<'_>, seed: u64) -> Result<Vec<PathBuf>> {
    let (mut random, mut faults, mut modules, mut met) =
        (Rng::with_seed(seed), Vec::new(), Vec::new(), 0);
    let mut missed = 0;
    for index in 0..BLOCKS {
        let source = shader(&mut random, RULES[index % 3]);
        bench
            .tool("glslang")
            .arg("-V")
            .arg(bench.write("block.comp", &source)?)
            .arg("-o")
            .arg(bench.module())
            .read()?;
        let assigned = bench.write(&format!("assigned-{index}.spv"), fs::read(bench.module())?)?;
        let moved = bench.write(
            &format!("moved-{index}.spv"),
            move_offset(&fs::read(&assigned)?, &mut random),
        )?;
        for module in [assigned, moved] {
            let (reply, is_assigned) = (reflected(bench, &module)?, modules.len() % 2 == 0);
            let (block, rules) = (&reply["bindings"][0], &reply["bindings"][0]["rules"]);
            if is_assigned && rules[index % 3]["is_exact"] != true {
                faults.push(format!("not exactly its own rule: {source}{rules}"));
            }
            for (rule, key, switches) in QUESTIONS {
                let output = bench
                    .tool("spirv-val")
                    .args(["--target-env", "vulkan1.0"])
                    .args(switches)
                    .arg(&module)
                    .output()?;
                met += usize::from(output.status.success());
                if rules[rule][key] == output.status.success() {
                    continue;
                }
                if output.status.success() && is_missed_by_validator(block, &rules[rule], key) {
                    missed += 1;
                } else {
                    let said = String::from_utf8_lossy(&output.stderr);
                    faults.push(format!(
                        "{key} of {}: {source}{}\n{}\n{said}",
                        RULES[rule], block["members"], rules[rule]
                    ));
                }
            }
            modules.push(module);
        }
    }
    println!(
        "reflect: {BLOCKS} random blocks against glslang, and {} verdicts against spirv-val, of which {met} are yes, {missed} of them against the specification",
        modules.len() * QUESTIONS.len()
    );
    conclude(&faults).map(|()| modules)
}

/// Whether a verdict gives one of the two reasons that "Offset and Stride Assignment" has and spirv-val
/// does not check: a member in the padding of a row-major matrix, and a relaxed struct's alignment.
fn is_missed_by_validator(block: &Value, verdict: &Value, key: &str) -> bool {
    let reason = verdict["reason"].as_str().unwrap_or_default();
    let mut members = Vec::from_iter(items(&block["members"]));
    while let Some(member) = members.pop() {
        let (name, inner) = (
            member["name"].as_str().unwrap_or_default(),
            items(&member["members"]),
        );
        let is_padding = member["is_row_major"] == true
            && reason.contains(&format!("in the padding after `{name}`"));
        let is_alignment = key == "is_satisfied_relaxed"
            && !inner.is_empty()
            && reason.starts_with(&format!("`{name}`"))
            && reason.contains("not a multiple of");
        if is_padding || is_alignment {
            return true;
        }
        members.extend(inner);
    }
    false
}

fn shader(random: &mut Rng, rule: &str) -> String {
    let mut source = "#version 460\n#extension GL_EXT_scalar_block_layout : require\n#extension GL_EXT_shader_16bit_storage : require\n".to_owned();
    let structs = random.usize(0..3);
    for level in 0..=structs {
        let mut members = String::new();
        for member in 0..random.usize(1..5) {
            let ty = if level > 0 && random.u8(..3) == 0 {
                format!("S{}", random.usize(..level))
            } else {
                TYPES[random.usize(..TYPES.len())].to_owned()
            };
            let order = if level == structs && random.bool() {
                "layout(row_major) "
            } else {
                ""
            };
            let lengths: String = (0..random.usize(..6).saturating_sub(3))
                .map(|_| format!("[{}]", random.usize(1..4)))
                .collect();
            _ = write!(members, " {order}{ty} m{level}{member}{lengths};");
        }
        source += &if level == structs {
            format!("layout(binding = 0, {rule}) uniform B {{{members} }};\n")
        } else {
            format!("struct S{level} {{{members} }};\n")
        };
    }
    source + "void main() {}\n"
}

/// The module with one member a few bytes earlier or later.
fn move_offset(module: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut words = Vec::from_iter(
        module
            .as_chunks()
            .0
            .iter()
            .map(|&it| u32::from_le_bytes(it)),
    );
    let starts = std::iter::successors(Some(5), |&at| {
        Some(at + (words[at] >> 16) as usize).filter(|&next| next < words.len())
    });
    let offsets = Vec::from_iter(
        starts.filter(|&at| words[at] == 5 << 16 | OP_MEMBER_DECORATE && words[at + 3] == OFFSET),
    );
    let at = offsets[random.usize(..offsets.len())] + 4;
    words[at] = words[at].saturating_add_signed([-8, -4, 2, 4, 8, 16][random.usize(..6)]);
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}
