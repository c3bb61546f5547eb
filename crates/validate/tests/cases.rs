//! A small module for each rule. `cargo xtask conformance` holds the same modules against spirv-val.

mod case;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use spvlens_diagnostic::Severity;
use spvlens_model::Model;
use spvlens_needs::Requirements;
use spvlens_validate::{Environment, Options, validate};

use self::case::Case;

fn cases() -> Vec<Case> {
    Case::all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"))
}

/// So one mistake gives one finding.
#[test]
fn each_case_has_its_finding_and_no_other() {
    let mut wrong = Vec::new();
    for case in cases() {
        let loaded = spvlens_container::load_with_names(case.text.as_bytes());
        if !loaded.diagnostics.is_empty() {
            wrong.push(format!("{}: {}", case.place, loaded.diagnostics[0].message));
            continue;
        }
        let model = Model::new(loaded.module.unwrap());
        let options = Options {
            environment: Environment::named(&case.environment).unwrap(),
            ..Options::default()
        };
        let findings = validate(&model, &Requirements::of(&model), &options).findings;
        let found = Vec::from_iter(
            findings
                .iter()
                .map(|it| (it.code, it.severity == Severity::Warning)),
        );
        if found != Vec::from_iter(case.code.as_deref().map(|code| (code, case.is_warning))) {
            wrong.push(format!(
                "{}: {:?}",
                case.place,
                Vec::from_iter(findings.iter().map(|it| (it.code, &it.message)))
            ));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn each_code_in_the_source_has_a_case() {
    let with_options = include_str!("options.rs");
    let tested = BTreeSet::from_iter(cases().into_iter().filter_map(|it| it.code));
    let (mut pending, mut untested) = (
        vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src")],
        BTreeSet::new(),
    );
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|it| it.unwrap().path()));
            continue;
        }
        let text = fs::read_to_string(path).unwrap();
        let source = String::from_iter(
            text.lines()
                .map(str::trim)
                .filter(|it| !it.starts_with("//")),
        );
        let codes = source
            .split("fault!(\"")
            .skip(1)
            .filter_map(|it| it.split('"').next());
        untested.extend(
            codes
                .filter(|it| !tested.contains(*it) && !with_options.contains(&format!("\"{it}\"")))
                .map(str::to_owned),
        );
    }
    assert_eq!(untested, BTreeSet::new());
}
