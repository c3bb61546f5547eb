//! Tokens, extents, names that the user gives, entry points, pages, and functions far deeper than any real one.

mod shader;

use shader::{model, shader, whole};
use spvlens_decompile::{Decompiler, Options, access_path};
use spvlens_model::Model;
use spvlens_module::{Id, InstructionIndex};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

const SQUARE: &str = "%a = OpLoad %uint %u  %square = OpIMul %uint %a %a  %sum = OpIAdd %uint %square %2u  %c = OpBitcast %int %sum  OpStore %s %c  OpReturn";

fn id(model: &Model, name: &str) -> Id {
    let mut ids = model
        .module()
        .instructions()
        .filter_map(|it| it.result_id());
    ids.find(|&it| model.module().written_name(it) == Some(name))
        .unwrap()
}

fn row(model: &Model, name: &str) -> InstructionIndex {
    model.definition(id(model, name)).unwrap().index()
}

#[test]
fn an_instruction_has_the_extent_of_its_expression_and_a_token_its_instruction() {
    let model = shader("", "", SQUARE);
    let code = Decompiler::new(&model, &Options::default())
        .unwrap()
        .page(&model, 0);
    assert_eq!(code.text, whole(&model).text);
    let extent = |name| code.extent(&model, row(&model, name)).unwrap();
    assert_eq!(
        ["a", "square", "sum", "s"].map(|it| &code.text[extent(it)]),
        ["uint a = b.u", "a * a", "a * a + 2u", "b.s"]
    );

    let tokens = code.tokens(code.line_at(extent("sum").start));
    let token = |text| {
        tokens
            .iter()
            .find(|it| &code.text[it.start as usize..it.end as usize] == text)
            .unwrap()
    };
    assert_eq!(
        ["*", "+", "int"].map(|it| token(it).row),
        ["square", "sum", "c"].map(|it| Some(row(&model, it)))
    );
    let line_of_definition = |text| {
        code.text[code
            .line_range(code.line_at(code.definition(token(text).symbol.unwrap()).unwrap().start))]
        .trim()
    };
    assert_eq!(
        ["a", "s"].map(line_of_definition),
        ["uint a = b.u;", "int s;"]
    );
}

#[test]
fn a_name_of_the_users_is_made_legal_and_unique() {
    let model = shader("", "", SQUARE);
    let names = vec![
        (id(&model, "a"), "side length".to_owned()),
        (id(&model, "b"), "buffer".to_owned()),
    ];
    let code = Decompiler::new(
        &model,
        &Options {
            names,
            ..Options::default()
        },
    )
    .unwrap()
    .whole(&model);
    assert!(
        code.text.contains("uint side_length = buffer_.u;"),
        "{}",
        code.text
    );
}

#[test]
fn an_access_chain_has_a_path() {
    let model = shader(
        "",
        "",
        "%i = OpLoad %uint %u  %any = OpAccessChain %pf %v %i  %z = OpAccessChain %pf %b %3u %2u  OpReturn",
    );
    let path = |name| access_path(&model, model.definition(id(&model, name)).unwrap());
    assert_eq!(
        ["any", "z", "i"].map(path),
        [Some("b.v[b.u]".to_owned()), Some("b.v.z".to_owned()), None]
    );
}

#[test]
fn one_entry_point_is_main_and_the_others_are_set_aside() {
    let model = model(
        r#"OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint Vertex %first "one" %x  OpEntryPoint Fragment %second "two" %y
        OpDecorate %x Location 0  OpDecorate %y Location 0
        %void = OpTypeVoid  %fn = OpTypeFunction %void  %float = OpTypeFloat 32  %zero = OpConstant %float 0
        %ptr = OpTypePointer Output %float  %x = OpVariable %ptr Output  %y = OpVariable %ptr Output
        %first = OpFunction %void None %fn  %a = OpLabel  OpStore %x %zero  OpReturn  OpFunctionEnd
        %second = OpFunction %void None %fn  %b = OpLabel  OpStore %y %zero  OpReturn  OpFunctionEnd"#,
    );
    let text = |entry: &str| {
        Decompiler::new(
            &model,
            &Options {
                entry: Some(entry.to_owned()),
                ..Options::default()
            },
        )
        .map(|it| it.whole(&model).text)
    };
    let all = whole(&model).text;
    let (shader, rest) = all.split_once("#if 0").unwrap();
    assert_eq!(
        Ok(shader.trim_end()),
        text("one").as_deref().map(str::trim_end)
    );
    assert!(
        rest.contains("out float y;") && rest.contains("y = 0.0;"),
        "{all}"
    );
    assert_eq!(text("two"), text("fragment:two"));
    assert!(
        text("two")
            .unwrap()
            .ends_with("layout(location = 0) out float y;\n\nvoid main() {\n    y = 0.0;\n}\n")
    );
    assert_eq!(
        text("three").unwrap_err(),
        "there is no entry point called `three`; the module has `Vertex:one`, `Fragment:two`"
    );
}

#[test]
fn a_large_module_has_pages_of_whole_functions() {
    let function = |number| {
        format!(
            "%f{number} = OpFunction %void None %fn  %l{number} = OpLabel  {} OpReturn  OpFunctionEnd ",
            "OpNop ".repeat(60_000)
        )
    };
    let model = shader("", &String::from_iter((0..3).map(function)), "OpReturn");
    let decompiler = Decompiler::new(&model, &Options::default()).unwrap();
    assert_eq!(decompiler.page_count(), 3);
    assert_eq!(
        ["b", "f0", "l1", "f2", "main"].map(|it| decompiler.page_of(&model, row(&model, it))),
        [0, 0, 1, 2, 2]
    );
    assert_eq!(
        decompiler.page(&model, 1).text,
        "// For reading only: this is page 2 of 3 of a large module.\n#version 460\n\nvoid f1() {\n}\n"
    );
    assert_eq!(decompiler.whole(&model).reading_only, None);
}

#[test]
fn a_long_chain_of_values_is_cut_into_statements() {
    let chain = String::from_iter((1..20_000).map(|it| {
        format!(
            "%x{it} = {} %uint %x{} ",
            ["OpNot", "OpCopyObject"][it / 10_000],
            it - 1
        )
    }));
    let code = whole(&shader(
        "",
        "",
        &format!("%x0 = OpLoad %uint %u {chain} OpStore %u %x19999 OpReturn"),
    ));
    assert_eq!(
        (code.reading_only, code.text.matches('~').count()),
        (None, 9_999)
    );
}

#[test]
fn a_chain_of_resources_does_not_double_with_each_link() {
    let types = "%image = OpTypeImage %float 2D 0 0 0 1 Unknown  %both = OpTypeSampledImage %image  %x0 = OpUndef %both";
    let chain = String::from_iter(
        (1..2_000).map(|it| format!("%x{it} = OpSampledImage %both %x{0} %x{0} ", it - 1)),
    );
    let code = whole(&shader(
        "",
        types,
        &format!(
            "{chain} %texel = OpImageSampleImplicitLod %vec4 %x1999 %1u  OpStore %v %texel  OpReturn"
        ),
    ));
    assert!(
        code.reading_only.is_some() && code.text.len() < 2_000 * 1_000,
        "{}",
        code.text.len()
    );
}

#[test]
fn constructs_past_the_limit_are_reached_by_goto() {
    let nest = |depth: usize| {
        let opening = (0..depth).map(|it| format!("OpSelectionMerge %m{it} None  OpBranchConditional %true %t{it} %m{it}  %t{it} = OpLabel  OpStore %u %1u "));
        let closing = (0..depth)
            .rev()
            .map(|it| format!("OpBranch %m{it}  %m{it} = OpLabel  OpStore %u %2u "));
        whole(&shader(
            "",
            "",
            &(String::from_iter(opening.chain(closing)) + "OpReturn"),
        ))
    };
    assert_eq!(nest(250).reading_only, None);
    let deep = nest(2_000);
    assert_eq!(
        deep.reading_only.as_deref(),
        Some("its control flow needs `goto`")
    );
    assert_eq!(
        (
            deep.text.matches("b.u = 1u;").count(),
            deep.text.matches("b.u = 2u;").count()
        ),
        (2_000, 2_000)
    );
}
