//! `spvlens explain` on the messages that the validation layer prints.

use anyhow::{Context, Result};
use serde_json::Value;

use super::Asker;
use super::layer::{Lavapipe, Objection, Trial};
use crate::conformance::workbench::{Workbench, conclude, items};
use crate::tools::Run;

const VERTEX: &str = "layout(location = 0) in vec3 position; layout(location = 1) in vec2 corner; layout(location = 0) out vec2 uv;
layout(push_constant) uniform Camera { mat4 view; };
void main() { uv = corner; gl_Position = view * vec4(position, 1); }";

const FRAGMENT: &str = "layout(location = INPUT) in vec2 at; layout(location = 0) out vec4 color;
layout(set = 0, binding = 3) uniform sampler2D albedo;
void main() { color = texture(albedo, at) * float(double(at.x) / 3.0lf); }";

/// A host's mistake: the location of the fragment's input, a change to what spvlens prints, the VUID
/// that the layer then gives, and what the explanation must have.
const MISTAKES: [(u32, [&str; 2], &str, &[&str]); 7] = [
    (
        0,
        ["{3, VK_DESCRIPTOR", "{4, VK_DESCRIPTOR"],
        "07988",
        &[
            "sampler2D albedo",
            "{3, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL}",
            "%albedo = OpVariable",
        ],
    ),
    (
        0,
        ["COMBINED_IMAGE_SAMPLER", "STORAGE_IMAGE"],
        "07990",
        &["{3, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER"],
    ),
    (
        0,
        [
            "{VK_SHADER_STAGE_VERTEX_BIT, 0, 64}",
            "{VK_SHADER_STAGE_FRAGMENT_BIT, 0, 64}",
        ],
        "07987",
        &["{VK_SHADER_STAGE_VERTEX_BIT, 0, 64}"],
    ),
    (
        0,
        ["{1, 0, VK_FORMAT", "{5, 0, VK_FORMAT"],
        "07904",
        &["the input vec2 corner"],
    ),
    (
        0,
        ["Vulkan 1.2", "Vulkan 1.1"],
        "08737",
        &["SPIR-V 1.5", "needs Vulkan 1.2 or later"],
    ),
    (
        0,
        ["shaderFloat64 = VK_TRUE", "shaderFloat64 = VK_FALSE"],
        "08740",
        &["Float64 in", "OpTypeFloat 64"],
    ),
    (
        2,
        ["", ""],
        "08743",
        &[
            "the input vec2 at",
            "The Vertex stage has no output at this location",
        ],
    ),
];

/// Each rule that the layer cited in `trials` must be explained, and each of the mistakes tied to its place.
pub(super) fn check(
    asker: &Asker<'_>,
    lavapipe: &Lavapipe<'_>,
    trials: &[Trial],
    objections: &[Vec<Objection>],
) -> Result<()> {
    let (bench, mut faults, mut count, mut tied) = (asker.bench, Vec::new(), 0, 0);
    for (trial, objections) in trials.iter().zip(objections) {
        for it in objections.iter().filter(|it| it.id.starts_with("VUID-")) {
            let text = explain(bench, trial, it)?;
            if !text.contains(&format!("#{}", it.id)) || text.contains("does not check this rule") {
                faults.push(format!("{}: {} is not explained", trial.name, it.id));
            }
            count += 1;
            tied += usize::from(text.contains("<- "));
        }
    }
    let mistaken = MISTAKES.iter().map(|&(input, [right, wrong], name, _)| {
        let stages = [
            compile(bench, "vert", VERTEX, input)?,
            compile(bench, "frag", FRAGMENT, input)?,
        ];
        let reply = asker.ask(&stages, &[])?.to_string().replace(right, wrong);
        Ok(Trial {
            name: name.to_owned(),
            reply: serde_json::from_str(&reply)?,
        })
    });
    let mistaken = mistaken.collect::<Result<Vec<_>>>()?;
    for ((trial, objections), (.., wanted)) in mistaken
        .iter()
        .zip(lavapipe.judge(&mistaken)?)
        .zip(MISTAKES)
    {
        let objection = objections.iter().find(|it| it.id.ends_with(&trial.name));
        let text = explain(
            bench,
            trial,
            objection.with_context(|| {
                format!("the layer gives no {}, but {objections:?}", trial.name)
            })?,
        )?;
        let lacking = wanted.iter().filter(|it| !text.contains(**it));
        faults.extend(lacking.map(|it| format!("{}: no `{it}` in\n{text}", trial.name)));
    }
    println!(
        "device: {count} of the layer's messages are explained, {tied} with an instruction, and {} mistakes of a host",
        MISTAKES.len()
    );
    conclude(&faults)
}

fn compile(
    bench: &Workbench<'_>,
    stage: &str,
    body: &str,
    input: u32,
) -> Result<std::path::PathBuf> {
    let source = bench.write(
        &format!("mistake{input}.{stage}"),
        format!("#version 450\n#define INPUT {input}\n{body}\n"),
    )?;
    let module = source.with_added_extension("spv");
    bench
        .tool("glslang")
        .args(["--target-env", "vulkan1.2", "-o"])
        .args([&module, &source])
        .read()?;
    Ok(module)
}

fn explain(bench: &Workbench<'_>, trial: &Trial, objection: &Objection) -> Result<String> {
    let mut product = bench.product();
    product
        .arg("explain")
        .arg(bench.write("message.txt", &objection.message)?);
    for file in items(&trial.reply["files"])
        .iter()
        .filter_map(Value::as_str)
    {
        product.args(["--with", file]);
    }
    Ok(String::from_utf8(product.output()?.stdout)?)
}
