//! Modules for the tests, from a few lines of assembly.

use spvlens_decompile::{Code, Decompiler, Options};
use spvlens_model::Model;
use spvlens_module::{Module, assemble_with_names};

/// A compute shader with a buffer `b` of unsigned numbers `u`, signed ones `s` and floats `f`, and a pointer to the first
/// of each.
const START: &str = r#"
    OpCapability Shader  %std = OpExtInstImport "GLSL.std.450"  OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"  OpExecutionMode %main LocalSize 1 1 1
    OpName %b "b"  OpMemberName %B 0 "u"  OpMemberName %B 1 "s"  OpMemberName %B 2 "f"  OpMemberName %B 3 "v"
    OpDecorate %B BufferBlock  OpDecorate %b DescriptorSet 0  OpDecorate %b Binding 0
    OpMemberDecorate %B 0 Offset 0  OpMemberDecorate %B 1 Offset 4  OpMemberDecorate %B 2 Offset 8  OpMemberDecorate %B 3 Offset 16
"#;
const TYPES: &str = "
    %void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool  %true = OpConstantTrue %bool
    %uint = OpTypeInt 32 0  %int = OpTypeInt 32 1  %float = OpTypeFloat 32  %vec4 = OpTypeVector %float 4
    %0u = OpConstant %uint 0  %1u = OpConstant %uint 1  %2u = OpConstant %uint 2  %3u = OpConstant %uint 3
    %B = OpTypeStruct %uint %int %float %vec4  %pB = OpTypePointer Uniform %B  %b = OpVariable %pB Uniform
    %pu = OpTypePointer Uniform %uint  %ps = OpTypePointer Uniform %int  %pf = OpTypePointer Uniform %float
    %pv = OpTypePointer Uniform %vec4  %local = OpTypePointer Function %uint
";

/// The ids go by the names that the text gives them.
pub(crate) fn model(text: &str) -> Model {
    let (assembled, names) = assemble_with_names(text.as_bytes(), 0, Default::default());
    assert_eq!(assembled.diagnostics, []);
    let bytes = Vec::from_iter(assembled.words.iter().flat_map(|it| it.to_le_bytes()));
    let mut module = Module::read(&bytes).unwrap();
    module.set_written_names(names);
    Model::new(module)
}

pub(crate) fn shader(decorations: &str, globals: &str, body: &str) -> Model {
    model(&format!(
        "{START} {decorations} {TYPES} {globals}
        %main = OpFunction %void None %fn  %entry = OpLabel
        %u = OpAccessChain %pu %b %0u  %s = OpAccessChain %ps %b %1u  %f = OpAccessChain %pf %b %2u  %v = OpAccessChain %pv %b %3u
        {body}  OpFunctionEnd"
    ))
}

pub(crate) fn whole(model: &Model) -> Code {
    Decompiler::new(model, &Options::default())
        .unwrap()
        .whole(model)
}
