//! The deep and the huge, where the stack is small and `usize` has 32 bits.
#![cfg(target_arch = "wasm32")]

#[allow(dead_code, reason = "the seeds are for tests that can read files")]
#[path = "../../engine/tests/exercise/mod.rs"]
mod exercise;
#[path = "../../engine/tests/mutate/mod.rs"]
mod mutate;

use std::fmt::Write;

use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

const DEEP: usize = 5000;

/// An exercise panics if its input gets no proper answer.
fn run(target: &str, input: impl AsRef<[u8]>) {
    exercise::TARGETS
        .iter()
        .find(|it| it.0 == target)
        .unwrap()
        .1(input.as_ref());
}

fn chain(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).fold(String::new(), |mut all, level| {
        _ = writeln!(all, "{}", line(level, level - 1));
        all
    })
}

#[wasm_bindgen_test]
fn types_and_constants_nest_to_the_limit_and_beyond() {
    for depth in [255, DEEP] {
        let offsets = chain(depth, |own, _| {
            format!("OpMemberDecorate %s{own} 0 Offset 0  OpDecorate %a{own} ArrayStride 4")
        });
        let types = chain(depth, |own, inner| {
            format!(
                "%s{own} = OpTypeStruct %s{inner}  %a{own} = OpTypeArray %a{inner} %c0  %c{own} = OpSpecConstantComposite %s{own} %c{inner}"
            )
        });
        run(
            "assembler",
            format!(
                "OpEntryPoint Fragment %main \"main\" %input  OpDecorate %input Location 0  OpMemberDecorate %block 0 Offset 0  {offsets}
                %s0 = OpTypeInt 32 0  %a0 = OpTypeFloat 32  %c0 = OpSpecConstant %s0 1  {types}  %block = OpTypeStruct %a{depth}
                %p = OpTypePointer PhysicalStorageBuffer %s{depth}  %q = OpTypePointer PhysicalStorageBuffer %block
                %r = OpTypePointer Input %s{depth}  %input = OpVariable %r Input"
            ),
        );
    }
}

#[wasm_bindgen_test]
fn control_flow_calls_and_values_nest_deeply() {
    let open = chain(DEEP, |own, outer| {
        format!(
            "%h{outer} = OpLabel  %v{own} = OpNot %t %v{outer}  OpSelectionMerge %m{own} None  OpBranchConditional %v{own} %h{own} %m{own}"
        )
    });
    let close = chain(DEEP, |own, _| {
        format!("%m{} = OpLabel  OpBranch %m{}", DEEP + 1 - own, DEEP - own)
    });
    let calls = chain(DEEP, |own, callee| {
        format!(
            "%f{own} = OpFunction %t None %t  %l{own} = OpLabel  %r{own} = OpFunctionCall %t %f{callee}  OpReturn  OpFunctionEnd"
        )
    });
    run(
        "views",
        format!(
            "OpEntryPoint Vertex %f{DEEP} \"main\"  %t = OpTypeBool  %f0 = OpFunction %t None %t {open} %h{DEEP} = OpLabel  OpBranch %m{DEEP} {close} OpFunctionEnd {calls}"
        ),
    );
}

#[wasm_bindgen_test]
fn the_largest_counts_cost_nothing() {
    let most = u32::MAX;
    run(
        "assembler",
        format!(
            "OpEntryPoint Fragment %main \"main\" %input  OpDecorate %input Location {most}  OpDecorate %input Component {most}
            OpMemberDecorate %block 0 Offset {most}  OpMemberDecorate %block 0 MatrixStride {most}  OpDecorate %array ArrayStride {most}
            %wide = OpTypeInt {most} 0  %uint = OpTypeInt 32 0  %most = OpConstant %uint {most}  %vector = OpTypeVector %wide {most}
            %matrix = OpTypeMatrix %vector {most}  %array = OpTypeArray %matrix %most  %block = OpTypeStruct %array %vector
            %zero = OpConstantNull %array  %part = OpSpecConstantOp %array CompositeInsert %most %zero 4000000000
            %p = OpTypePointer Uniform %block  %4294967294 = OpVariable %p Uniform  %q = OpTypePointer Input %array  %input = OpVariable %q Input"
        ),
    );
}

#[wasm_bindgen_test]
fn texts_nest_deeply() {
    for (open, middle, close) in [
        ("(", "1", ")"),
        ("-", "1", ""),
        ("abs(", "1", ")"),
        ("true ? 1 : ", "2", ""),
        ("spirv_type(id = 1, ", "int", ")"),
        ("{", "", "}"),
        ("\n#if (", "1", ")"),
    ] {
        run(
            "glsl",
            format!(
                "#extension GL_EXT_spirv_intrinsics : require\n{}{middle}{}",
                open.repeat(DEEP),
                close.repeat(DEEP)
            ),
        );
    }
    run(
        "glsl",
        format!("#define F(x) x\n{}1{}", "F(".repeat(DEEP), ")".repeat(DEEP)),
    );
    run(
        "glsl",
        chain(60, |own, inner| {
            format!("#define M{own} M{inner} + M{inner}")
        }) + "M60",
    );
    for (open, close) in [("*", ""), ("(*", ")"), ("void (^)(", ")")] {
        run(
            "signatures",
            format!("f(int {}{})", open.repeat(DEEP), close.repeat(DEEP)),
        );
    }
    for code in ["P", "A1_", "U13block_pointerFv", "Dv4_", "U3AS1"] {
        run("symbols", format!("_Z1f{}i", code.repeat(DEEP)));
    }
    // Each depth of C++ up to the limits, where the stack is at its deepest, and one far beyond.
    for (open, close) in [
        ("P", ""),
        ("N1a1bI", "EE"),
        ("PFv", "E"),
        ("Z1g", "E1x"),
        ("DTst", "E"),
        ("S_I", ""),
    ] {
        for depth in [30, 50, 80, 155, 250, 2000] {
            run(
                "symbols",
                format!("_ZN1a1fE{}i{}", open.repeat(depth), close.repeat(depth)),
            );
        }
    }
    for depth in [150, 240] {
        run("symbols", format!("_Z1fIX{}Li1EEEvv", "ng".repeat(depth)));
    }
    run(
        "signatures",
        format!("f({}int{})", "a<".repeat(DEEP), ">".repeat(DEEP)),
    );
    for target in ["profile", "grammar"] {
        run(target, "[".repeat(DEEP));
        run(target, r#"{"capabilities":"#.repeat(DEEP));
    }
}
