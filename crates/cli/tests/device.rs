//! Verdicts for devices, pipelines and messages. `cargo xtask conformance` holds the same against a driver.

mod run;

use run::{FIXTURES, command, run};

const SCENE: [&str; 3] = [
    "device/scene/scene.frag.spv",
    "device/scene/scene.vert.spv",
    "device/scene/scene.geom.spv",
];

#[test]
fn each_case_gets_its_answer() {
    let table = std::fs::read_to_string(format!("{FIXTURES}/device/cases.tsv")).unwrap();
    let wrong = table
        .lines()
        .filter(|it| !it.starts_with('#'))
        .filter_map(|row| {
            let [folder, arguments, status, words] = Vec::from_iter(row.split('\t'))[..] else {
                panic!("{row} has not four cells");
            };
            let mut command = command(&Vec::from_iter(arguments.split(' ')));
            let output = command
                .current_dir(format!("{FIXTURES}/device/{folder}"))
                .output()
                .unwrap();
            let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            let holds = |word: &str| {
                word.strip_prefix('!')
                    .map_or(text.contains(word), |it| !text.contains(it))
            };
            let is_right =
                output.status.code() == status.parse().ok() && words.split('|').all(holds);
            (!is_right).then(|| format!("{row}\n{}\n{text}\n", output.status))
        });
    let wrong = String::from_iter(wrong);
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_project_leads_with_its_failures_and_can_be_cut_down_to_them() {
    let files = [
        "device/scene/scene.vert.spv",
        "device/greedy/a.comp.spv",
        "device/workgroup-size/b.comp.spv",
    ];
    let all = run(
        &[&["needs", "--profile", "android-2022"], &files[..]].concat(),
        "",
    );
    let only = run(
        &[
            &["needs", "--failures", "--profile", "android-2022"],
            &files[..],
        ]
        .concat(),
        "",
    );
    assert!(
        only.out.lines().all(|it| all.out.contains(it))
            && all.out.contains(files[0])
            && !only.out.contains(files[0])
    );
    assert_eq!((all.status, only.status), (1, 1));
    insta::assert_snapshot!(only.out);
}

#[test]
fn stages_in_any_order_are_merged_into_one_pipeline() {
    let forms = [&[][..], &["--c"], &["--rust"]].map(|form| {
        let done = run(
            &[&["pipeline", "--spec", "EXPOSURE=2"], form, &SCENE].concat(),
            "",
        );
        assert_eq!((done.status, &*done.err), (0, ""));
        done.out
    });
    insta::assert_snapshot!(forms.join("\n"));
    let json = &run(&[&["pipeline", "--json"], &SCENE[..]].concat(), "").json()[0];
    assert_eq!(
        json["bindings"][0]["stages"],
        serde_json::json!(["VK_SHADER_STAGE_VERTEX_BIT", "VK_SHADER_STAGE_FRAGMENT_BIT"])
    );
}

#[test]
fn a_message_is_tied_to_the_modules_that_it_is_about() {
    let messages = [
        "[ VUID-VkGraphicsPipelineCreateInfo-layout-07988 ] (VK_SHADER_STAGE_FRAGMENT_BIT) lacks [Set 0, Binding 3, variable \"albedo\"]",
        "VUID 07988: no descriptor slot 2.1, nor set = 5, binding = 0",
        "VUID-RuntimeSpirv-OpEntryPoint-08743: VK_SHADER_STAGE_FRAGMENT_BIT reads Location 0, unlike VK_SHADER_STAGE_GEOMETRY_BIT. The Vulkan spec states: OpTypeInt at Location 1",
        "error: (Vertex stage) has a push constant at offset (256), past maxPushConstantsSize; see VUID-VkPushConstantRange-size-00298",
        "error: SPIR-V version 1.0 is refused for the variable 'camera'",
        "VUID-StandaloneSpirv-Flat-04744 VUID-FragCoord-FragCoord-04212 VUID-vkCmdDraw-None-02859 VUID 99999",
    ];
    let with = Vec::from_iter(SCENE.into_iter().flat_map(|it| ["--with", it]));
    let explained = messages.map(|it| {
        format!(
            "> {it}\n{}",
            run(&[&["explain"], &with[..]].concat(), it).out
        )
    });
    insta::assert_snapshot!(explained.join("\n"));

    let alone = &run(&["explain", "--json"], messages[0]).json()[0]["clues"];
    assert_eq!(
        (&alone[0]["kind"], &alone[1]["kind"]),
        (&"rule".into(), &"binding".into())
    );
    assert_eq!(run(&["explain"], "good morning").status, 1);
}

#[test]
fn the_reference_explains_a_vuid_and_gives_an_extensions_lowest_version() {
    let rule = run(&["query", "VUID-RuntimeSpirv-x-06432"], "");
    assert!(
        rule.status == 0
            && rule.out.contains("maxComputeWorkGroupInvocations")
            && rule.out.contains("spirvenv.html#VUID-RuntimeSpirv-x-06432"),
        "{}",
        rule.out
    );
    assert!(
        run(&["query", "SPV_EXT_mesh_shader"], "")
            .out
            .contains("needs SPIR-V 1.4")
    );
}
