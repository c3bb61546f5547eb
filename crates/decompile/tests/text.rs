//! The text of small functions. `cargo xtask conformance --only decompile` has glslang and a driver judge such texts.

mod shader;

use shader::{model, shader, whole};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// The statements of `main` on one line.
fn statements(decorations: &str, globals: &str, body: &str) -> String {
    let code = whole(&shader(decorations, globals, body));
    assert_eq!(code.reading_only, None, "{}", code.text);
    let (_, main) = code.text.split_once("void main() {").unwrap();
    Vec::from_iter(
        main.trim_end()
            .strip_suffix('}')
            .unwrap()
            .split_whitespace(),
    )
    .join(" ")
}

#[track_caller]
fn check(body: &str, expected: &str) {
    assert_eq!(statements("", "", body), expected);
}

#[test]
fn an_expression_has_only_the_parentheses_that_it_needs() {
    check(
        "%a = OpLoad %uint %u  %sum = OpIAdd %uint %a %2u  %product = OpIMul %uint %sum %3u
         %c = OpLoad %uint %u  %d = OpISub %uint %c %1u  %e = OpISub %uint %product %d  OpStore %u %e  OpReturn",
        "b.u = (b.u + 2u) * 3u - (b.u - 1u);",
    );
}

#[test]
fn the_instruction_gives_the_sign_and_not_the_type() {
    check(
        "%a = OpLoad %uint %u  %q = OpSDiv %uint %a %3u  OpStore %u %q
         %c = OpLoad %int %s  %r = OpShiftRightLogical %int %c %2u  OpStore %s %r  OpReturn",
        "b.u = uint(int(b.u) / 3); b.s = int(uint(b.s) >> 2);",
    );
}

#[test]
fn a_load_does_not_move_past_a_store() {
    check(
        "%old = OpLoad %uint %u  OpStore %u %1u  %sum = OpIAdd %uint %old %2u  OpStore %u %sum  OpReturn",
        "uint old = b.u; b.u = 1u; b.u = old + 2u;",
    );
}

#[test]
fn a_load_does_not_move_past_a_call_that_writes() {
    let callee = "%get = OpTypeFunction %uint  %next = OpFunction %uint None %get  %start = OpLabel
        %p = OpAccessChain %pu %b %0u  OpStore %p %3u  OpReturnValue %1u  OpFunctionEnd";
    let body = "%old = OpLoad %uint %u  %new = OpFunctionCall %uint %next  %sum = OpIAdd %uint %new %old  OpStore %u %sum  OpReturn";
    assert_eq!(
        statements("", callee, body),
        "uint old = b.u; b.u = next() + old;"
    );
}

#[test]
fn a_derivative_does_not_move_into_a_choice() {
    check(
        "%x = OpLoad %float %f  %slope = OpDPdx %float %x  %y = OpLoad %float %f  %z = OpSelect %float %true %slope %y  OpStore %f %z  OpReturn",
        "float slope = dFdx(b.f); b.f = true ? slope : b.f;",
    );
}

#[test]
fn a_comparison_of_floats_is_not_turned_round() {
    check(
        "%x = OpLoad %float %f  %y = OpFNegate %float %x  %c = OpFUnordLessThan %bool %x %y  %n = OpSelect %uint %c %1u %0u  OpStore %u %n  OpReturn",
        "float x = b.f; b.u = uint(!(x >= -x));",
    );
}

#[test]
fn extracts_and_a_construct_are_a_swizzle() {
    check(
        "%a = OpLoad %vec4 %v  %x = OpCompositeExtract %float %a 0  %w = OpCompositeExtract %float %a 3
         %c = OpCompositeConstruct %vec4 %w %w %x %w  OpStore %v %c  OpReturn",
        "b.v = b.v.wwxw;",
    );
}

#[test]
fn floats_are_short_and_keep_their_bits() {
    let constants = "%tenth = OpConstant %float 0.1  %big = OpConstant %float 1e10  %odd = OpConstant %float 7.038531e-26  %nan = OpConstant %float 0x1.8p+128";
    let body = "%c = OpCompositeConstruct %vec4 %tenth %big %odd %nan  OpStore %v %c  OpReturn";
    assert_eq!(
        statements("", constants, body),
        "b.v = vec4(0.1, 1e10, 7.03853069e-26, uintBitsToFloat(0x7fc00000u));"
    );
}

#[test]
fn phis_that_swap_do_so_through_a_variable() {
    check(
        "OpBranch %head  %head = OpLabel
         %x = OpPhi %uint %1u %entry %y %step  %y = OpPhi %uint %2u %entry %x %step  %i = OpPhi %uint %0u %entry %more %step
         %c = OpULessThan %bool %i %3u  OpLoopMerge %done %step None  OpBranchConditional %c %step %done
         %step = OpLabel  %more = OpIAdd %uint %i %1u  OpBranch %head
         %done = OpLabel  OpStore %u %x  OpReturn",
        "uint x = 1u; uint y = 2u; for (uint i = 0u; i < 3u; i++) { uint next = y; y = x; x = next; } b.u = x;",
    );
}

#[test]
fn a_phi_of_two_conditions_is_a_short_circuit() {
    check(
        "%a = OpLoad %uint %u  %first = OpIEqual %bool %a %1u  %not = OpLogicalNot %bool %first
         OpSelectionMerge %join None  OpBranchConditional %not %right %join
         %right = OpLabel  %c = OpLoad %uint %u  %second = OpIEqual %bool %c %2u  OpBranch %join
         %join = OpLabel  %either = OpPhi %bool %first %entry %second %right
         OpSelectionMerge %done None  OpBranchConditional %either %then %done
         %then = OpLabel  OpStore %u %3u  OpBranch %done  %done = OpLabel  OpReturn",
        "if (b.u == 1u || b.u == 2u) { b.u = 3u; }",
    );
}

#[test]
fn a_case_comes_just_before_the_one_that_it_falls_through_to() {
    check(
        "%a = OpLoad %uint %u  OpSelectionMerge %done None  OpSwitch %a %other 1 %one 2 %two
         %other = OpLabel  OpStore %u %0u  OpBranch %one
         %one = OpLabel  OpStore %u %1u  OpBranch %done
         %two = OpLabel  OpStore %u %2u  OpBranch %done  %done = OpLabel  OpReturn",
        "switch (b.u) { case 2u: b.u = 2u; break; default: b.u = 0u; case 1u: b.u = 1u; break; }",
    );
}

#[test]
fn a_loop_is_left_from_within_a_switch_by_a_flag() {
    check(
        "OpBranch %head  %head = OpLabel  OpLoopMerge %done %step None  OpBranch %body
         %body = OpLabel  %a = OpLoad %uint %u  OpSelectionMerge %rest None  OpSwitch %a %rest 1 %one
         %one = OpLabel  OpBranch %done  %rest = OpLabel  OpStore %u %1u  OpBranch %step
         %step = OpLabel  OpBranch %head  %done = OpLabel  OpReturn",
        "bool leave_loop = false; while (true) { switch (b.u) { case 1u: leave_loop = true; break; } if (leave_loop) break; b.u = 1u; }",
    );
}

#[test]
fn an_operation_that_may_not_be_fused_is_assigned_to_a_precise_variable() {
    let body = "%x = OpLoad %float %f  %square = OpFMul %float %x %x  %sum = OpFAdd %float %square %x  OpStore %f %sum  OpReturn";
    assert_eq!(
        statements("OpDecorate %square NoContraction", "", body),
        "float x = b.f; precise float square = x * x; b.f = square + x;"
    );
}

#[test]
fn the_second_result_of_a_call_is_not_read_before_it() {
    let body = "%a = OpLoad %uint %u  %both = OpIAddCarry %Pair %a %3u  %sum = OpCompositeExtract %uint %both 0  %c = OpIEqual %bool %sum %1u
        OpSelectionMerge %join None  OpBranchConditional %c %then %else
        %then = OpLabel  OpStore %u %0u  %more = OpLoad %uint %u  OpBranch %join
        %else = OpLabel  %carry = OpCompositeExtract %uint %both 1  OpBranch %join
        %join = OpLabel  %x = OpPhi %uint %more %then %carry %else  OpStore %u %x  OpReturn";
    assert_eq!(
        statements("", "%Pair = OpTypeStruct %uint %uint", body),
        "uint x; uint both; if (uaddCarry(b.u, 3u, both) == 1u) { b.u = 0u; x = b.u; } else { x = both; } b.u = x;"
    );
}

#[test]
fn volatile_loads_stay_in_their_order() {
    let body = "%first = OpLoad %uint %u  %second = OpLoad %uint %u  %d = OpISub %uint %second %first  OpStore %u %d  OpReturn";
    assert_eq!(
        statements("OpMemberDecorate %B 0 Volatile", "", body),
        "uint first = b.u; uint second = b.u; b.u = second - first;"
    );
}

#[test]
fn glslang_gets_no_float_to_fold_in_its_doubles() {
    let body = "%f3 = OpFMul %float %tenth %tenth  OpStore %f %f3  %n = OpConvertFToS %uint %tenth  OpStore %u %n  OpReturn";
    assert_eq!(
        statements("", "%tenth = OpConstant %float 0.1", body),
        "float operand = 0.1; b.f = operand * 0.1; b.u = uint(int(0.1));"
    );
}

#[test]
fn an_operation_of_full_precision_gets_an_operand_of_full_precision() {
    let body = "%x = OpLoad %float %f  %square = OpFMul %float %x %x  OpStore %f %square  OpReturn";
    assert_eq!(
        statements("OpDecorate %x RelaxedPrecision", "", body),
        "mediump float x = b.f; float high = x; b.f = high * x;"
    );
}

#[test]
fn the_copies_of_an_inout_argument_are_left_out() {
    let callee = "%takes = OpTypeFunction %void %local  %double = OpFunction %void None %takes  %n = OpFunctionParameter %local
        %start = OpLabel  %old = OpLoad %uint %n  %new = OpIAdd %uint %old %old  OpStore %n %new  OpReturn  OpFunctionEnd";
    let body = "%x = OpVariable %local Function %1u  %copy = OpVariable %local Function  %in = OpLoad %uint %x  OpStore %copy %in
        %call = OpFunctionCall %void %double %copy  %out = OpLoad %uint %copy  OpStore %x %out  %last = OpLoad %uint %x  OpStore %u %last  OpReturn";
    let text = whole(&shader("", callee, body)).text;
    assert!(
        text.contains("void double_(inout uint n) {\n    n += n;\n}"),
        "{text}"
    );
    assert_eq!(
        statements("", callee, body),
        "uint x = 1u; double_(x); b.u = x;"
    );
}

#[test]
fn a_store_leaves_the_padding_of_a_struct_alone() {
    let decorations = "OpDecorate %C BufferBlock  OpMemberDecorate %C 0 Offset 0  OpMemberDecorate %Item 0 Offset 0  OpMemberDecorate %Item 1 Offset 8";
    let globals = "%Item = OpTypeStruct %uint %uint  %C = OpTypeStruct %Item  %pC = OpTypePointer Uniform %C  %c = OpVariable %pC Uniform  %pItem = OpTypePointer Uniform %Item";
    let body = "%item = OpCompositeConstruct %Item %1u %2u  %at = OpAccessChain %pItem %c %0u  OpStore %at %item  OpReturn";
    assert_eq!(
        statements(decorations, globals, body),
        "Item item = Item(1u, 0u, 2u); c.m0.m0 = item.m0; c.m0.m1 = item.m1;"
    );
}

#[test]
fn an_operand_of_the_wrong_kind_shows_the_instruction() {
    let text = whole(&shader(
        "",
        "",
        "%a = OpLoad %uint %u  %sum = OpFAdd %uint %a %1u  OpStore %u %sum  OpReturn",
    ))
    .text;
    assert!(text.contains("b.u = OpFAdd(b.u, 1u);"), "{text}");
}

#[test]
fn an_instruction_without_a_word_is_declared() {
    let text = whole(&shader(
        "",
        "",
        "%a = OpLoad %int %s  %r = OpSRem %int %a %a  OpStore %s %r  OpReturn",
    ))
    .text;
    for line in [
        "#extension GL_EXT_spirv_intrinsics : require",
        "spirv_instruction(id = 138) int OpSRem(int, int);",
        "    b.s = OpSRem(a, a);",
    ] {
        assert!(text.lines().any(|it| it == line), "{line} in {text}");
    }
}

#[test]
fn a_name_that_glsl_has_gives_way() {
    let names = r#"OpName %p "length"  OpName %q "gl_x.y"  OpName %r "b""#;
    let body = "%p = OpLoad %uint %u  %q = OpIMul %uint %p %p  %r = OpIMul %uint %q %q  %t = OpIMul %uint %r %r  OpStore %u %t  OpReturn";
    let text = statements(names, "", body);
    assert!(
        text.starts_with("uint length_ = b.u; uint _gl_x_y = length_ * length_; uint b_"),
        "{text}"
    );
}

#[test]
fn a_struct_is_padded_to_its_offsets_and_its_stride() {
    let decorations =
        "OpDecorate %C Block  OpMemberDecorate %C 0 Offset 16  OpDecorate %Items ArrayStride 32
        OpMemberDecorate %Item 0 Offset 0  OpMemberDecorate %Item 1 Offset 12";
    let globals = "%Item = OpTypeStruct %float %float  %Items = OpTypeArray %Item %2u  %C = OpTypeStruct %Items
        %pC = OpTypePointer PushConstant %C  %c = OpVariable %pC PushConstant";
    let text = whole(&shader(decorations, globals, "OpReturn")).text;
    let item = "float m0;\n    uint _padding0, _padding1;\n    float m1;\n    uint _padding2, _padding3, _padding4, _padding5;\n};";
    assert!(
        text.contains(item) && text.contains("layout(offset = 16) Item m0[2];"),
        "{text}"
    );
}

#[test]
fn a_stride_that_no_rule_gives_makes_the_text_for_reading_only() {
    let decorations =
        "OpDecorate %C Block  OpMemberDecorate %C 0 Offset 0  OpDecorate %Floats ArrayStride 32";
    let globals = "%Floats = OpTypeArray %float %2u  %C = OpTypeStruct %Floats  %pC = OpTypePointer PushConstant %C  %c = OpVariable %pC PushConstant";
    let text = whole(&shader(decorations, globals, "OpReturn")).text;
    assert!(
        text.starts_with("// For reading only: no layout qualifier gives"),
        "{text}"
    );
}

#[test]
fn a_capability_that_the_tables_lack_makes_the_text_for_reading_only() {
    let code = whole(&shader("OpCapability !64999", "", "OpReturn"));
    assert_eq!(
        code.reading_only.as_deref(),
        Some("it declares a capability that spvlens does not know")
    );
}

#[test]
fn a_kernel_has_pointers_loops_and_goto() {
    let kernel = model(
        r#"OpCapability Kernel  OpCapability Addresses  OpMemoryModel Physical32 OpenCL  OpName %clear "_Z5clearPU3AS1j"
        %void = OpTypeVoid  %bool = OpTypeBool  %uint = OpTypeInt 32 0  %zero = OpConstant %uint 0  %one = OpConstant %uint 1
        %ptr = OpTypePointer CrossWorkgroup %uint  %fn = OpTypeFunction %void %ptr
        %clear = OpFunction %void None %fn  %p = OpFunctionParameter %ptr
        %entry = OpLabel  %first = OpLoad %uint %p  %skip = OpIEqual %bool %first %one  OpBranchConditional %skip %step %head
        %head = OpLabel  %at = OpPtrAccessChain %ptr %p %one  OpStore %at %zero  OpBranch %step
        %step = OpLabel  %again = OpLoad %uint %p  %more = OpIEqual %bool %again %zero  OpBranchConditional %more %head %done
        %done = OpLabel  OpReturn  OpFunctionEnd"#,
    );
    let text = whole(&kernel).text;
    assert!(
        text.starts_with("// For reading only: this is an OpenCL kernel"),
        "{text}"
    );
    for piece in [
        "void clear(global uint* p) {",
        "p[1] = 0u;",
        "goto label_",
        "if (*p != 1u) {",
    ] {
        assert!(text.contains(piece), "{piece} in {text}");
    }
}

#[test]
fn what_is_broken_is_shown_as_it_is() {
    let code = whole(&shader(
        "",
        "",
        "%sum = OpIAdd %uint %nothing %1u  OpStore %u %sum  OpBranch %nowhere  %dead = OpLabel  OpStore %u %3u  OpReturn",
    ));
    assert!(code.reading_only.is_some());
    for piece in [
        ", 1u);",
        "goto label_",
        "#if 0 // No branch leads here.",
        "b.u = 3u;",
    ] {
        assert!(code.text.contains(piece), "{piece} in {}", code.text);
    }
}
