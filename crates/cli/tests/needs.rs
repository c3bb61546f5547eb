//! `spvlens needs` as a script uses it.

mod run;

use run::run;
use serde_json::json;

const BLAME: &str = "reports/cap-int64-blame.spv";

#[test]
fn one_file_gets_its_chains_and_a_verdict() {
    let done = run(&["needs", BLAME, "--profile", "profiles/phone.json"], "");
    assert_eq!((done.status, &*done.err), (1, ""));
    insta::assert_snapshot!(done.out);
}

#[test]
fn the_status_says_whether_all_is_met() {
    for (arguments, status) in [
        (&[BLAME][..], 0),
        (&["needs/descriptors.vert.spv"], 0),
        (
            &[
                BLAME,
                "--profile",
                "profiles/phone.json",
                "--profile",
                "profiles/elder.json",
            ],
            0,
        ),
        (&[BLAME, "--profile", "VP_KHR_roadmap_2024"], 1),
        (&["reports/version-too-new.spv", "--vulkan", "1.1"], 1),
        (&[BLAME, "--profile", "README.md"], 1),
        (&["damaged/truncated-instruction.spv"], 1),
        (&[BLAME, "--profile", "nothing"], 2),
        (&[BLAME, "--profile", "absent.json"], 2),
        (&["profiles"], 2),
    ] {
        assert_eq!(
            run(&[&["needs"], arguments].concat(), "").status,
            status,
            "{arguments:?}"
        );
    }
}

#[test]
fn each_input_gets_a_line_in_order_whatever_is_wrong_with_it() {
    let done = run(
        &[
            "needs",
            "--json",
            "absent.spv",
            "damaged/empty.spv",
            "-",
            "reports/cap-unused.spv",
        ],
        "OpCapability Shader %1 = OpTypeInt 64 0",
    );
    let line = |it: &serde_json::Value| {
        json!([
            it["file"],
            it["declared"],
            it["missing"],
            it["unused"],
            it["diagnostics"][0]["code"]
        ])
    };
    assert_eq!(
        Vec::from_iter(done.json().iter().map(line)),
        [
            json!(["absent.spv", [], [], [], "cannot-open"]),
            json!(["damaged/empty.spv", [], [], [], "empty-file"]),
            json!(["-", ["Shader"], ["Int64"], [], "missing-capability"]),
            json!([
                "reports/cap-unused.spv",
                ["Shader", "Int64", "Float64"],
                [],
                ["Int64", "Float64"],
                null
            ]),
        ]
    );
    assert_eq!(done.status, 2);
}

#[test]
fn a_folder_gives_the_union_as_text_c_or_a_table() {
    let text = run(&["needs", "needs"], "").out;
    assert!(
        text.contains("Together, the modules need Vulkan 1.3")
            && text.contains("Together, the modules need OpenCL"),
        "{text}"
    );
    assert!(
        run(&["needs", "needs", "--c"], "")
            .out
            .contains("vulkan12.shaderInt8 = VK_TRUE;")
    );
    assert_eq!(
        run(&["needs", "needs", "--csv"], "").out.lines().count(),
        12
    );
}

#[test]
fn a_module_that_may_need_more_gets_no_yes_in_any_form() {
    let fragment = "OpCapability Shader";
    let needs = |switches: &[&str]| run(&[&["needs", "-"], switches].concat(), fragment);
    let text = needs(&["--profile", "2026"]);
    assert_eq!(text.status, 1);
    assert!(
        text.out
            .contains("(Vulkan 1.4): cannot tell\n  the module has no `OpMemoryModel`"),
        "{}",
        text.out
    );
    let csv = needs(&["--profile", "2026", "--csv"]);
    assert!(
        csv.status == 1 && csv.out.contains(",\"cannot tell: the module has no"),
        "{}",
        csv.out
    );
    let fit = &needs(&["--profile", "2026", "--json"]).json()[0]["profiles"][0];
    assert_eq!(
        (
            &fit["runs"],
            &fit["lacking"],
            fit["cannot_tell"].is_string()
        ),
        (&json!(false), &json!([]), true)
    );
    assert_eq!(
        (needs(&["--vulkan", "1.3"]).status, needs(&[]).status),
        (1, 1)
    );
}
