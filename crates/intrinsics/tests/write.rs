//! Written declarations. `cargo xtask conformance` compiles them all.
#![cfg(not(target_arch = "wasm32"))]

use spvlens_grammar::{Item, search};
use spvlens_intrinsics::write;

#[test]
fn one_of_each_kind() {
    let terms = [
        "OpAtomicFAddEXT",
        "OpGroupNonUniformIAdd",
        "OpLoad",
        "OpCompositeExtract",
        "OpRayQueryInitializeKHR",
        "OpTerminateInvocation",
        "GLSL.std.450:Modf",
        "NonSemantic.DebugPrintf:1",
        "OpenCL.std:vloadn",
        "OpTypeCooperativeMatrixKHR",
        "OpTypeFloat",
        "Decoration:FPRoundingMode",
        "Decoration:CounterBuffer",
        "Decoration:UserSemantic",
        "BuiltIn:ViewIndex",
        "ExecutionMode:DenormPreserve",
        "ExecutionMode:LocalSizeId",
        "StorageClass:HitAttributeKHR",
        "OpDecorate",
        "OpBranch",
        "OpExtInst",
        "OpTypeForwardPointer",
        "Decoration:LinkageAttributes",
        "Capability:Int64",
    ];
    let written = |term| {
        let Item::Entry(entry) = search(term).matches[0].item else {
            panic!("{term}")
        };
        match write(entry) {
            Ok(template) => {
                assert!(
                    template
                        .placeholders
                        .iter()
                        .all(|it| template.text.contains(&it.name))
                );
                template.text
                    + &String::from_iter(template.notes.iter().map(|note| format!("- {note}\n")))
            }
            Err(reason) => reason + "\n",
        }
    };
    insta::assert_snapshot!(terms.map(written).join("\n"));
}
