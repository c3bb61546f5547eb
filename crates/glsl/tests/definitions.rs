//! What has no vectors from a reference tool, against values worked out from its definition.

use spvlens_fold::{Operation, Origin};
use spvlens_glsl::fold;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

const DEFINITIONS: &str = include_str!("data/definitions.txt");

#[test]
fn every_expression_gives_what_its_definition_says() {
    let is_case = |line: &&str| !line.is_empty() && !line.starts_with("//");
    let fault = |line: &str| {
        let (text, expected) = line.split_once(" => ").unwrap();
        let (folded, wanted) = (fold(text), fold(expected));
        let is_right = match expected {
            "undefined" => folded.undefined.is_some(),
            _ => {
                wanted.value().is_some()
                    && folded.result == wanted.result
                    && folded.undefined.is_none()
            }
        };
        let found = folded.result.map(|it| it.text());
        (!is_right).then(|| format!("{line}, not {found:?} {:?}\n", folded.diagnostics))
    };
    let faults = String::from_iter(DEFINITIONS.lines().filter(is_case).filter_map(fault));
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn every_operation_that_folds_has_a_case() {
    let vectors = include_str!("data/glsl.tsv");
    for operation in Operation::ALL.iter().filter(|it| it.needs().is_none()) {
        let call = format!("{}(", operation.path());
        let has_case = match operation.origin() {
            Origin::Base => include_str!("data/mesa-ops.tsv").contains(&call),
            _ => DEFINITIONS.contains(&call) || vectors.contains(&call),
        };
        assert!(has_case, "{call}");
    }
}

#[test]
fn every_example_folds_or_names_the_state_that_it_needs() {
    for operation in Operation::ALL {
        let folded = fold(&operation.example());
        match operation.needs() {
            Some(state) => assert!(folded.diagnostics[0].message.contains(state), "{folded:?}"),
            None => assert!(folded.value().is_some(), "{operation:?}: {folded:?}"),
        }
    }
}

#[test]
fn odd_spacing_reads_like_none() {
    let folded = fold("\u{feff}1\u{a0}+ /* two */ 2\\\r\n0; // more\r\n");
    assert_eq!(folded.value(), Some(21.into()));
}
