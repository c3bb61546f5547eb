//! Reads the files of `tests/cases`. `cargo xtask conformance` uses this too.
//!
//! A case starts with a line `== CODE [warning] [STAGE] [ENVIRONMENT] [bare]`. The code `valid` stands for no
//! finding, the stage is `GLCompute` unless it is given, and the environment is `spv1.6`. Each line after
//! that is assembly, and goes to the section of its first opcode in a module that has [`DECLARATIONS`] and
//! the function `%main`. A variable that is not of `Function` is global, and an entry point lists those
//! that it must. The lines after one that is `--` follow `%main`, and those of a `bare` case are the whole
//! module. `OpMemoryModel`, `OpEntryPoint` and `OpExecutionMode` replace the usual ones, and so does the
//! line `no modes`. `global` before a line puts it among the types, and `#` starts a comment.

use std::fs;
use std::path::Path;

/// A shader also has `%int` and its constant `%i1`.
const DECLARATIONS: &str = "%void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool
    %uint = OpTypeInt 32 0  %float = OpTypeFloat 32
    %vec2 = OpTypeVector %float 2  %vec3 = OpTypeVector %float 3  %vec4 = OpTypeVector %float 4
    %uvec2 = OpTypeVector %uint 2  %uvec3 = OpTypeVector %uint 3  %uvec4 = OpTypeVector %uint 4
    %true = OpConstantTrue %bool  %f1 = OpConstant %float 1
    %u0 = OpConstant %uint 0  %u1 = OpConstant %uint 1  %u2 = OpConstant %uint 2  %u3 = OpConstant %uint 3  %u4 = OpConstant %uint 4
    %v2 = OpConstantNull %vec2  %v3 = OpConstantNull %vec3  %v4 = OpConstantNull %vec4
    %uv2 = OpConstantNull %uvec2  %uv3 = OpConstantNull %uvec3  %uv4 = OpConstantNull %uvec4";

/// The opcodes of each section before the functions start so.
const SECTIONS: [&[&str]; 9] = [
    &["OpCapability"],
    &["OpExtension"],
    &["OpExtInstImport"],
    &["OpMemoryModel"],
    &["OpEntryPoint"],
    &["OpExecutionMode"],
    &["OpString", "OpSource", "OpName", "OpMemberName"],
    &[
        "OpDecorat",
        "OpMemberDecorate",
        "OpGroupDecorate",
        "OpGroupMemberDecorate",
    ],
    &[
        "OpType",
        "OpConstant",
        "OpSpecConstant",
        "OpUndef",
        "OpGraphConstant",
        "global",
    ],
];

pub(crate) struct Case {
    /// Its file and line.
    pub(crate) place: String,
    /// None if it is valid.
    pub(crate) code: Option<String>,
    pub(crate) is_warning: bool,
    pub(crate) environment: String,
    /// The whole module, with its version in a comment.
    pub(crate) text: String,
}

impl Case {
    pub(crate) fn all(folder: &Path) -> Vec<Self> {
        let mut all = Vec::new();
        for path in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
            let text = fs::read_to_string(&path).unwrap();
            let lines = Vec::from_iter(
                (1..)
                    .zip(text.lines())
                    .filter(|it| !it.1.is_empty() && !it.1.starts_with('#')),
            );
            for case in lines.chunk_by(|_, next| !next.1.starts_with("== ")) {
                let place = format!(
                    "{}:{} {}",
                    path.file_name().unwrap().display(),
                    case[0].0,
                    case[0].1
                );
                all.push(Self::read(
                    place,
                    case[0].1,
                    &Vec::from_iter(case[1..].iter().map(|it| it.1)),
                ));
            }
        }
        all.sort_by(|a, b| a.place.cmp(&b.place));
        all
    }

    fn read(place: String, head: &str, lines: &[&str]) -> Self {
        let words = Vec::from_iter(head.split(' ').skip(1));
        let environment = words
            .iter()
            .find(|it| it.contains('.'))
            .unwrap_or(&"spv1.6");
        let stage = words
            .iter()
            .find(|it| it.starts_with(char::is_uppercase))
            .unwrap_or(&"GLCompute");
        let minor = match *environment {
            "vulkan1.1" => "3",
            "vulkan1.2" => "5",
            "vulkan1.3" | "vulkan1.4" => "6",
            "opencl2.2" => "2",
            name => name.split_once("spv1.").map_or("0", |it| it.1),
        };
        let body = if words.contains(&"bare") {
            lines.join("\n")
        } else {
            module(stage, minor >= "4", lines)
        };
        Self {
            place,
            code: (words[0] != "valid").then(|| words[0].to_owned()),
            is_warning: words.contains(&"warning"),
            environment: (*environment).to_owned(),
            text: format!("; SPIR-V\n; Version: 1.{minor}\n{body}\n"),
        }
    }
}

fn module(stage: &str, lists_all_variables: bool, lines: &[&str]) -> String {
    let mut parts = lines.split(|it| *it == "--");
    let (mut sections, mut interface) = (vec![String::new(); SECTIONS.len() + 1], String::new());
    for line in parts.next().unwrap_or_default() {
        let words = Vec::from_iter(line.split_whitespace());
        let opcode = words[if words.get(1) == Some(&"=") { 2 } else { 0 }];
        let is_global = opcode.contains("Variable") && words[4] != "Function";
        if is_global && (lists_all_variables || ["Input", "Output"].contains(&words[4])) {
            interface = format!("{interface} {}", words[0]);
        }
        let section = SECTIONS
            .iter()
            .position(|it| it.iter().any(|start| opcode.starts_with(start)));
        match *line {
            "no modes" => sections[5] += "\n",
            _ if is_global => sections[8] += &format!("{line}\n"),
            _ => {
                sections[section.unwrap_or(SECTIONS.len())] +=
                    &format!("{}\n", line.trim_start_matches("global "))
            }
        }
    }
    let (declarations, modes) = stage_defaults(stage);
    let is_kernel = stage == "Kernel";
    sections[0].insert_str(
        0,
        &format!(
            "OpCapability {}\n",
            if is_kernel { "Addresses" } else { "Shader" }
        ),
    );
    sections[0] += declarations;
    sections[8].insert_str(
        0,
        &format!(
            "{DECLARATIONS}  {}\n",
            if is_kernel {
                ""
            } else {
                "%int = OpTypeInt 32 1  %i1 = OpConstant %int 1"
            }
        ),
    );
    let usual = [
        format!(
            "OpMemoryModel {}",
            if is_kernel {
                "Physical32 OpenCL"
            } else {
                "Logical GLSL450"
            }
        ),
        format!("OpEntryPoint {stage} %main \"main\"{interface}"),
        String::from_iter(
            modes
                .iter()
                .map(|it| format!("OpExecutionMode %main {it}\n")),
        ),
    ];
    for (section, usual) in sections[3..]
        .iter_mut()
        .zip(usual)
        .filter(|it| it.0.is_empty())
    {
        *section = usual;
    }
    let (body, after) = (
        sections.pop().unwrap_or_default(),
        parts.next().unwrap_or_default().join("\n"),
    );
    format!(
        "{}\n%main = OpFunction %void None %fn\n%entry = OpLabel\n{body}OpReturn\nOpFunctionEnd\n{after}",
        sections.join("\n")
    )
}

/// The capabilities and extensions that a stage needs, and its modes.
fn stage_defaults(stage: &str) -> (&'static str, &'static [&'static str]) {
    let mesh = "OpCapability MeshShadingEXT  OpExtension \"SPV_EXT_mesh_shader\"";
    match stage {
        "Vertex" => ("", &[]),
        "Fragment" => ("", &["OriginUpperLeft"]),
        "GLCompute" => ("", &["LocalSize 1 1 1"]),
        "Kernel" => ("OpCapability Kernel", &[]),
        "Geometry" => ("OpCapability Geometry", &["InputPoints", "OutputPoints"]),
        "TessellationControl" | "TessellationEvaluation" => ("OpCapability Tessellation", &[]),
        "MeshEXT" => (
            mesh,
            &[
                "LocalSize 1 1 1",
                "OutputPoints",
                "OutputVertices 1",
                "OutputPrimitivesEXT 1",
            ],
        ),
        "TaskEXT" => (mesh, &["LocalSize 1 1 1"]),
        _ => (
            "OpCapability RayTracingKHR  OpExtension \"SPV_KHR_ray_tracing\"",
            &[],
        ),
    }
}
