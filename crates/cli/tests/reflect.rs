//! `spvlens reflect`.

mod run;

use run::run;
use serde_json::json;

#[test]
fn the_json_has_the_keys_that_scripts_rely_on() {
    let reply = &run(&["reflect", "--json", "interface/scene.frag.spv"], "").json()[0];
    for key in [
        "entry_points",
        "bindings",
        "push_constants",
        "inputs",
        "outputs",
        "spec_constants",
    ] {
        assert!(reply[key].is_array(), "{key}");
    }
    let (binding, range) = (&reply["bindings"][0], &reply["push_constants"][0]);
    let of = |it: &serde_json::Value, keys: &[&str]| {
        json!(Vec::from_iter(keys.iter().map(|&key| it[key].clone())))
    };
    assert_eq!(
        of(
            binding,
            &["set", "binding", "name", "descriptor_type", "size"]
        ),
        json!([0, 0, "camera", "VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER", 72])
    );
    assert_eq!(
        of(&binding["members"][1], &["name", "offset", "size"]),
        json!(["jitter", 64, 8])
    );
    assert_eq!(of(range, &["offset", "size"]), json!([4, 4]));

    let reply = &run(
        &[
            "reflect",
            "--json",
            "--spec",
            "9=10",
            "reports/bin-spec-constant-op.spv",
        ],
        "",
    )
    .json()[0];
    assert_eq!(
        of(
            &reply["spec_constants"][1],
            &["name", "spec_id", "type", "bits"]
        ),
        json!(["CELLS", null, "int", ["0x00000046"]])
    );
}

#[test]
fn the_text_shows_everything() {
    let both = run(
        &[
            "reflect",
            "interface/scene.vert.spv",
            "--with",
            "interface/scene.frag.spv",
        ],
        "",
    );
    assert_eq!(both.status, 1);
    insta::assert_snapshot!(
        both.out + "\n" + &run(&["reflect", "interface/kernel.spvasm"], "").out
    );
}

#[test]
fn the_status_tells_a_refused_value_from_a_wrong_call() {
    let status = |spec| {
        run(
            &[
                "reflect",
                "reports/bin-spec-constant-op.spv",
                "--spec",
                spec,
            ],
            "",
        )
        .status
    };
    assert_eq!(
        ["9=3", "77=3", "ROW=3", "9=3.5", "9"].map(status),
        [0, 0, 1, 1, 2]
    );
    assert_eq!(
        run(&["reflect", "damaged/dxbc-container.bin"], "").status,
        1
    );
}

#[test]
fn structs_are_printed_alone() {
    let of = |language| run(&["reflect", language, "interface/scene.vert.spv"], "").out;
    assert!(
        of("--c").contains("static_assert(offsetof(Camera, time) == 64")
            && of("--rust").contains("pub view: [[f32; 4]; 4],")
    );
}
