//! `spvlens val`.

mod run;

use run::run;

const BROKEN: &str = "../../web/examples/broken.frag.spv";
const SCALAR_LAYOUT: &str = "validation/scalar-layout.spvasm";

#[test]
fn a_valid_module_gets_a_line_that_names_the_environment() {
    let module = std::fs::read(format!("{}/reference.spv", run::FIXTURES)).unwrap();
    let outcome = run(&["val"], module);
    assert_eq!(
        (outcome.status, &*outcome.out, &*outcome.err),
        (0, "-: valid for SPIR-V 1.6 (spv1.6)\n", "")
    );
}

#[test]
fn each_error_has_its_instruction_and_its_rule() {
    let outcome = run(&["val", "--target-env", "vulkan1.2", BROKEN], "");
    assert_eq!(outcome.status, 1);
    assert_eq!(
        outcome.out,
        format!("{BROKEN}: invalid for Vulkan 1.2 (vulkan1.2), 4 errors\n")
    );
    let lines = Vec::from_iter(outcome.err.lines());
    let at = lines
        .iter()
        .position(|it| it.ends_with("%28 = OpFMul %v3float %25 %int_1"))
        .unwrap();
    assert_eq!(lines[at + 1].find("^^^^^^"), lines[at].find("%int_1"));
    for words in [
        "compiled from broken.frag:14: vec3 lit =",
        "#VUID-StandaloneSpirv-Flat-04744",
    ] {
        assert!(outcome.err.contains(words), "{}", outcome.err);
    }
}

#[test]
fn assembly_has_the_version_that_it_states_or_that_of_the_environment() {
    let text = "OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450";
    let status = |text: &str| run(&["val", "--target-env", "spv1.2"], text).status;
    assert_eq!(
        (status(text), status(&format!("; Version: 1.3\n{text}"))),
        (0, 1)
    );
}

#[test]
fn what_the_reader_finds_too_is_said_once() {
    let text = "OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450
        %void = OpTypeVoid  %late = OpString \"late\"";
    let outcome = run(&["val"], text);
    assert_eq!(
        outcome.err.matches("[out-of-order]").count(),
        1,
        "{}",
        outcome.err
    );
}

#[test]
fn an_error_in_assembly_is_at_its_line() {
    let outcome = run(
        &["val", "-"],
        "OpCapability Shader\r\nOpCapability Linkage\r\nOpMemoryModel Logical GLSL450\r\n%real = OpTypeFloat 32\r\n%grid = OpTypeMatrix %real 4",
    );
    assert!(
        outcome.status == 1 && outcome.err.contains("-:5:22"),
        "{}",
        outcome.err
    );
}

#[test]
fn json_has_a_line_for_each_file_and_only_true_succeeds() {
    let files = [
        ("reference.spv", Some(true), 0),
        ("validation/flat.spv", Some(false), 1),
        ("reports/bin-not-spirv.spv", Some(false), 1),
        ("nowhere.spv", Some(false), 2),
        ("reports/bin-unknown-capability.spv", None, 1),
    ];
    let call = |names: &[&str]| {
        run(
            &[&["val", "--json", "--target-env=vulkan1.3"], names].concat(),
            "",
        )
    };
    let lines = call(&files.map(|it| it.0)).json();
    assert_eq!(lines.len(), files.len());
    for (line, (name, valid, status)) in lines.iter().zip(files) {
        assert_eq!(
            (line["file"].as_str(), line["valid"].as_bool()),
            (Some(name), valid)
        );
        assert_eq!(call(&[name]).status, status, "{name}");
    }
    let error = &lines[1]["diagnostics"][0];
    assert_eq!(
        (&error["instruction"], &error["vuid"]),
        (&17.into(), &"VUID-StandaloneSpirv-Flat-04744".into())
    );
}

#[test]
fn the_flags_of_spirv_val_relax_a_rule_or_set_a_limit() {
    let status = |flags: &[&str]| {
        run(
            &[
                &["val", "--target-env", "vulkan1.2"],
                flags,
                &[SCALAR_LAYOUT],
            ]
            .concat(),
            "",
        )
        .status
    };
    assert_eq!([status(&[]), status(&["--relax-block-layout"])], [1, 1]);
    assert_eq!(
        [
            status(&["--scalar-block-layout"]),
            status(&["--skip-block-layout"])
        ],
        [0, 0]
    );
    assert_eq!(status(&["--target-env", "auto"]), 0);
    for (flag, most) in [
        ("--max-struct-members", 2),
        ("--max-struct-depth", 1),
        ("--max-global-variables", 1),
    ] {
        let with = |limit: u32| status(&["--skip-block-layout", flag, &limit.to_string()]);
        assert_eq!([with(most), with(most - 1)], [0, 1], "{flag}");
    }
    for wrong in [
        ["--target-env", "vulkan9"],
        ["--image-descriptor-layout", "8"],
        ["--image-descriptor-layout", "0:4"],
    ] {
        assert_eq!(status(&wrong), 2, "{wrong:?}");
    }
}

#[test]
fn the_limit_on_branches_counts_the_cases_of_a_switch() {
    let text = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
        %void = OpTypeVoid %action = OpTypeFunction %void %int = OpTypeInt 32 1 %one = OpConstant %int 1
        %main = OpFunction %void None %action %entry = OpLabel OpSelectionMerge %end None
        OpSwitch %one %end 1 %end 2 %end %end = OpLabel OpReturn OpFunctionEnd";
    let status = |limit| run(&["val", "--max-switch-branches", limit], text).status;
    assert_eq!([status("2"), status("1")], [0, 1]);
}

#[test]
fn needs_fails_on_an_invalid_module_and_no_profile_runs_it() {
    assert_eq!(run(&["needs", BROKEN], "").status, 1);
    let outcome = run(&["needs", "--profile", "roadmap-2022", BROKEN], "");
    assert!(
        outcome
            .out
            .contains("(Vulkan 1.3): no\n  invalid for Vulkan 1.2: "),
        "{}",
        outcome.out
    );
}
