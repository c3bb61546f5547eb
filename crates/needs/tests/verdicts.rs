//! What is missing, needed and unused. `cargo xtask conformance` holds such verdicts against spirv-val.

use spvlens_model::Model;
use spvlens_needs::{Requirements, Verdict};

fn requirements(file: impl AsRef<[u8]>) -> Requirements {
    Requirements::of(&Model::new(
        spvlens_container::load(file.as_ref()).module.unwrap(),
    ))
}

#[test]
fn nothing_is_called_unused_on_a_guess() {
    let verdict = |declarations: &str, body: &str, name: &str| {
        let all = requirements(format!(
            r#"OpCapability Shader  OpCapability {name}  {declarations}
               OpMemoryModel Logical GLSL450  OpEntryPoint GLCompute %main "main"
               %void = OpTypeVoid  %fn = OpTypeFunction %void
               %main = OpFunction %void None %fn  %start = OpLabel  {body}  OpReturn  OpFunctionEnd"#
        ));
        all.capabilities
            .iter()
            .find(|it| it.subject.name() == name)
            .unwrap()
            .verdict
    };
    assert_eq!(verdict("", "", "Int64"), Verdict::Unused);
    assert_eq!(verdict("", "!0x0001ea60", "Int64"), Verdict::NotTraced);
    assert_eq!(
        verdict("OpExtension \"SPV_KHR_tomorrow\"", "", "Int64"),
        Verdict::NotTraced
    );
    assert_eq!(verdict("", "", "Float16ImageAMD"), Verdict::NotTraced);
    assert_eq!(verdict("", "", "64999"), Verdict::NotTraced);
}

#[test]
fn an_extension_or_a_version_may_be_missing_too() {
    let codes = |text: &str| {
        let found =
            requirements(format!("; SPIR-V\n; Version: 1.0\nOpCapability {text}")).diagnostics;
        Vec::from_iter(
            found
                .iter()
                .map(|it| it.code)
                .filter(|&it| it != "incomplete-module"),
        )
    };
    assert_eq!(codes("DrawParameters"), ["missing-extension"]);
    assert_eq!(codes("GroupNonUniform"), ["version-too-low"]);
    assert_eq!(
        codes("DrawParameters OpExtension \"SPV_KHR_shader_draw_parameters\""),
        [""; 0]
    );
}

#[test]
fn a_file_that_is_cut_short_is_not_taken_for_a_library() {
    let all = requirements(&include_bytes!("../../../tests/fixtures/reference.spv")[..70]);
    assert!(all.incomplete.is_some());
    assert!(
        all.capabilities
            .iter()
            .all(|it| it.verdict != Verdict::Missing)
    );
}
