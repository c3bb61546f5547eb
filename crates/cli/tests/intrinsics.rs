//! `intrinsics` on files in which a plain reading finds no qualifier.

mod run;

use run::run;

#[test]
fn another_language_is_an_error_that_names_it() {
    for (file, language) in [("interlock.hlsl", "HLSL"), ("variable.slang", "Slang")] {
        let outcome = run(&["intrinsics", &format!("intrinsics/{file}"), "--json"], "");
        let finding = &outcome.json()[0]["diagnostics"][0];
        assert_eq!(
            (outcome.status, finding["code"].as_str()),
            (1, Some("not-glsl"))
        );
        assert!(
            outcome
                .err
                .contains(&format!("this looks like {language} ")),
            "{}",
            outcome.err
        );
    }
}

/// spirv-val 2026.4 refuses what glslang makes of it.
#[test]
fn an_interlock_needs_its_execution_mode() {
    let outcome = run(&["intrinsics", "intrinsics/interlock.frag"], "");
    assert!(outcome.status == 1 && outcome.err.contains("needs an interlock execution mode"));
}

#[test]
fn a_guarded_qualifier_is_checked_and_has_its_condition() {
    let check = |more: &[&str]| {
        run(
            &[&["intrinsics", "intrinsics/guarded.glsl"], more].concat(),
            "",
        )
    };
    let (text, json) = (check(&[]), check(&["--json"]).json());
    assert_eq!(text.status, 1);
    assert!(
        text.out
            .starts_with("line 2: slope, if `defined(GL_FRAGMENT_SHADER)`\n"),
        "{}",
        text.out
    );
    assert!(
        text.err
            .contains("if `defined(GL_FRAGMENT_SHADER)`: `OpDPdx` takes"),
        "{}",
        text.err
    );
    assert_eq!(
        json[0]["declarations"][0]["condition"],
        "defined(GL_FRAGMENT_SHADER)"
    );

    assert!(
        check(&["--stage", "frag"])
            .out
            .starts_with("line 2: slope\n")
    );
    let off = check(&["--stage", "vert"]);
    assert!(off.status == 0 && off.err.contains("nothing was checked"));
}

#[test]
fn the_passes_of_a_hook_file_may_define_one_macro_differently() {
    let outcome = run(&["intrinsics", "intrinsics/hook.glsl"], "");
    assert_eq!((outcome.status, outcome.err.as_str()), (0, ""));
    assert!(outcome.out.starts_with("line 9: times, in pass 2\n"));
}

#[test]
fn widths_are_held_against_the_rules_for_modules() {
    let odd = run(&["intrinsics", "intrinsics/odd-width.comp"], "");
    assert!(
        odd.status == 1 && odd.err.contains("8, 16, 32 or 64 bits"),
        "{}",
        odd.err
    );
    let mode = run(&["intrinsics", "intrinsics/mode-width.comp"], "").out;
    assert!(
        mode.contains("shaderRoundingModeRTZFloat64") && !mode.contains("Float32"),
        "{mode}"
    );
}

#[test]
fn a_declaration_brings_its_mode_its_capabilities_and_its_version() {
    let declared = |name| run(&["declare", name], "").out;
    assert!(declared("OpBeginInvocationInterlockEXT").contains("\nspirv_execution_mode("));
    assert!(declared("OpSetMeshOutputsEXT").contains("SPIR-V 1.4"));
    let dot = declared("OpSDot");
    assert!(
        dot.contains("[6019, 6016]") && dot.contains("[6019, 6018]"),
        "{dot}"
    );
}
