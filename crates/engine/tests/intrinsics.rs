//! The settings of Intrinsics, and the lists that the page offers for them.

use spvlens_engine::check;
use spvlens_grammar::Version;
use spvlens_intrinsics::Stage;
use spvlens_protocol::intrinsics::{Check, STAGES, TARGETS};

#[test]
fn every_stage_is_offered() {
    assert!(
        STAGES
            .iter()
            .map(|stage| stage.0)
            .eq(Stage::all().map(Stage::suffix))
    );
}

#[test]
fn every_target_is_offered_with_the_vulkan_version_that_takes_it() {
    let offered = |version: Version| {
        let mut names = version.vulkan_terms().iter().flat_map(|term| term.requires);
        let vulkan = names
            .find_map(|name| name.strip_prefix("VK_VERSION_"))
            .unwrap();
        format!("{version} {}", vulkan.replace('_', "."))
    };
    let listed = TARGETS
        .iter()
        .rev()
        .map(|(version, vulkan)| format!("{version} {vulkan}"));
    assert_eq!(
        Vec::from_iter(listed),
        Vec::from_iter(Version::all().map(offered))
    );
}

#[test]
fn an_unknown_setting_is_an_error_and_the_text_is_still_checked() {
    let (stage, target) = (Some("pixel".to_owned()), Some("2.0".to_owned()));
    let checked = check(&Check {
        text: "spirv_decorate(14)".to_owned(),
        stage,
        target,
        ..Default::default()
    });
    assert_eq!(
        Vec::from_iter(checked.diagnostics.iter().map(|it| &*it.code)),
        ["bad-setting"; 2]
    );
    assert_eq!(checked.names, ["Flat"]);
}
