//! Tells the language of a shader's source, and how to compile it.

use std::fmt;

/// How much of a text is looked at. A shader's entry point often comes last.
const SAMPLE_BYTES: usize = 256 << 10;

/// Source code that is not yet SPIR-V.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShaderSource {
    /// What it is written in.
    pub language: &'static str,
    /// The command that compiles it to SPIR-V with debug information, for the stage that it seems to be.
    pub command: String,
}

impl fmt::Display for ShaderSource {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { language, command } = self;
        write!(
            out,
            "{language} source; compile it with debug information: `{command}`"
        )
    }
}

/// What is found in one stage alone, glslang's name for that stage, and DXC's profile.
#[rustfmt::skip]
const STAGES: [(&[&str], &str, &str); 11] = [
    (&["SetMeshOutputsEXT", "SetMeshOutputCounts"], "mesh", "ms_6_5"),
    (&["EmitMeshTasksEXT", "DispatchMesh"], "task", "as_6_5"),
    (&["hitAttributeEXT", "\"closesthit\""], "rchit", "lib_6_3"),
    (&["rayPayloadInEXT", "\"miss\""], "rmiss", "lib_6_3"),
    (&["rayPayloadEXT", "\"raygeneration\""], "rgen", "lib_6_3"),
    (&["local_size_x", "gl_GlobalInvocationID", "numthreads"], "comp", "cs_6_0"),
    (&["EmitVertex", "maxvertexcount"], "geom", "gs_6_0"),
    (&["gl_TessLevelOuter", "patchconstantfunc"], "tesc", "hs_6_0"),
    (&["gl_TessCoord", "SV_DomainLocation"], "tese", "ds_6_0"),
    (&["SV_Target", "SV_TARGET", "gl_Frag"], "frag", "ps_6_0"),
    (&["gl_Position", "SV_Position", "SV_POSITION"], "vert", "vs_6_0"),
];

/// The stages for which glslang needs Vulkan 1.2's SPIR-V, and DXC too.
const LATE_STAGES: usize = 5;

/// What stands in one language alone. Slang takes HLSL's code, so it comes before that.
#[rustfmt::skip]
const LANGUAGES: [(&str, &[&str]); 5] = [
    ("WGSL", &["@vertex", "@fragment", "@compute", "@group(", "@builtin(", "var<uniform>"]),
    ("GLSL", &["#version ", "#extension GL_", "gl_Position", "gl_Frag", "layout(local_size", "layout (local_size"]),
    ("Slang", &["ParameterBlock<", "__generic<", "__target_switch", "[Differentiable]", "#language slang", "\nimport ", "\nmodule ", "[shader(\"fragment\")]", "[shader(\"vertex\")]", "[shader(\"compute\")]"]),
    ("HLSL", &[": SV_", ":SV_", "[numthreads", "cbuffer ", ": register(", "[[vk::", "[shader(\""]),
    ("OpenCL C", &["kernel void "]),
];

/// Other languages have these too, so they count for Slang only beside HLSL's marks.
const WEAK_MARKS: [&str; 2] = ["\nimport ", "\nmodule "];

/// The language of `text`, if it is a shader's or a kernel's source.
pub fn identify_source(text: &str) -> Option<ShaderSource> {
    let code = without_comments(&text[..text.floor_char_boundary(SAMPLE_BYTES)]);
    let has_any = |marks: &[&str]| marks.iter().any(|mark| code.contains(mark));
    let is_like_hlsl = has_any(LANGUAGES[3].1);
    let is_marked =
        |mark: &&str| code.contains(mark) && (is_like_hlsl || !WEAK_MARKS.contains(mark));
    let marked = LANGUAGES.iter().find(|it| it.1.iter().any(is_marked));
    let is_like_glsl = has_any(&["void main("])
        || has_any(&["layout(", "layout ("])
            && has_any(&[") in ", ") out ", ") uniform ", " buffer "]);
    let language = marked.map(|it| it.0).or(is_like_glsl.then_some("GLSL"))?;

    let index = STAGES.iter().position(|it| has_any(it.0));
    let (stage, profile) = index.map_or(("frag", "ps_6_0"), |it| (STAGES[it].1, STAGES[it].2));
    let late = |flag| index.filter(|&it| it < LATE_STAGES).map_or("", |_| flag);
    let command = match language {
        "GLSL" => {
            let target = late(" --target-env vulkan1.2");
            format!("glslang -V{target} -gVS shader.{stage} -o shader.spv")
        }
        "HLSL" => {
            let target = late(" -fspv-target-env=vulkan1.2");
            let entry = if profile.starts_with("lib") {
                ""
            } else {
                " -E main"
            };
            format!(
                "dxc -spirv{target} -T {profile}{entry} -fspv-debug=vulkan-with-source shader.hlsl -Fo shader.spv"
            )
        }
        "Slang" => "slangc shader.slang -target spirv -g -o shader.spv".to_owned(),
        "WGSL" => "naga -g shader.wgsl shader.spv".to_owned(),
        _ => "clang -c -g --target=spirv64 kernel.cl -o kernel.spv".to_owned(),
    };
    Some(ShaderSource { language, command })
}

/// With a line end before it, so that a mark can ask for the start of a line.
fn without_comments(mut text: &str) -> String {
    let mut code = String::from("\n");
    while let Some((before, after)) = text.split_once('/') {
        code += before;
        text = match after.as_bytes().first() {
            Some(b'/') => after.find(['\n', '\r']).map_or("", |end| &after[end..]),
            Some(b'*') => after[1..].split_once("*/").map_or("", |it| it.1),
            _ => after,
        };
    }
    (code + text).replace('\r', "\n")
}
