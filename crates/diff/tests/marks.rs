//! Which instructions are marked for each kind of edit.
#![cfg(not(target_arch = "wasm32"))]

mod pair;

use pair::{SHADER, compare, compare_with, edited, lines, model, stripped};
use spvlens_diff::{Comparison, Likeness, Options, Row};

const IGNORING: Options = Options { ignore_debug: true };

/// With two functions, two variables, two constants and two decorations swapped, so that no instruction keeps its place.
fn reordered(text: &str) -> String {
    let mut lines = lines(text);
    for start in ["%a = ", "%half = ", "%albedo = ", "OpDecorate %uv"] {
        let place = lines.iter().position(|it| it.starts_with(start)).unwrap();
        lines.swap(place, place + 1);
    }
    let [main, twice] = ["%main = ", "%twice = "]
        .map(|start| lines.iter().position(|it| it.starts_with(start)).unwrap());
    lines[main..].rotate_left(twice - main);
    lines.join("\n")
}

/// The same lines are marked with names or without, and in any order of declarations.
#[track_caller]
fn check(edits: &[(&str, &str)], expected: &[&str]) {
    let new = edited(SHADER, edits);
    for (old, new) in [
        (SHADER.to_owned(), new.clone()),
        (stripped(SHADER), stripped(&new)),
    ] {
        for old in [reordered(&old), old] {
            assert_eq!(
                compare(&old, &new),
                (
                    Likeness::Different,
                    expected.iter().map(|&it| it.to_owned()).collect()
                )
            );
        }
    }
}

#[test]
fn numbers_and_the_order_of_declarations_are_no_change() {
    assert_eq!(compare(SHADER, SHADER), (Likeness::Identical, vec![]));
    assert_eq!(
        compare(SHADER, &SHADER.replace("%float", "%900")),
        (Likeness::Renumbered, vec![])
    );
    assert_eq!(
        compare(SHADER, &reordered(SHADER)),
        (Likeness::Reordered, vec![])
    );
    assert_eq!(
        compare(&stripped(SHADER), &reordered(&stripped(SHADER))),
        (Likeness::Reordered, vec![])
    );
}

#[test]
fn an_entry_point_declares_its_interface_in_any_order() {
    let turned = edited(SHADER, &[("%uv %color", "%color %uv")]);
    assert_eq!(compare(SHADER, &turned), (Likeness::Reordered, vec![]));
    assert_eq!(
        compare(SHADER, &edited(SHADER, &[("%uv %color", "%uv %uv")])).0,
        Likeness::Different
    );
}

#[test]
fn a_changed_literal_operand_or_opcode_marks_that_instruction_alone() {
    check(
        &[("%at 0", "%at 1")],
        &[
            "- %x = OpCompositeExtract %float %at 0",
            "+ %x = OpCompositeExtract %float %at 1",
        ],
    );
    check(
        &[("%a2 %b2", "%a2 %a2")],
        &[
            "- %difference = OpFSub %vec4 %a2 %b2",
            "+ %difference = OpFSub %vec4 %a2 %a2",
        ],
    );
    check(
        &[("OpFSub", "OpFAdd")],
        &[
            "- %difference = OpFSub %vec4 %a2 %b2",
            "+ %difference = OpFAdd %vec4 %a2 %b2",
        ],
    );
    check(
        &[("Binding 1", "Binding 5")],
        &[
            "- OpDecorate %normal Binding 1",
            "+ OpDecorate %normal Binding 5",
        ],
    );
}

#[test]
fn a_changed_declaration_does_not_mark_its_uses() {
    check(
        &[("%float 0.5", "%float 2")],
        &[
            "- %half = OpConstant %float 0.5",
            "+ %half = OpConstant %float 2",
        ],
    );
    check(
        &[
            ("OpTypeFloat 32", "OpTypeInt 32 1"),
            ("%float 0.5", "%float 1056964608"),
            ("OpConstant %float 2", "OpConstant %float 1073741824"),
        ],
        &["- %float = OpTypeFloat 32", "+ %float = OpTypeInt 32 1"],
    );
    check(
        &[("2D 0 0", "2D 0 1")],
        &[
            "- %image = OpTypeImage %float 2D 0 0 0 1 Unknown",
            "+ %image = OpTypeImage %float 2D 0 1 0 1 Unknown",
        ],
    );
}

#[test]
fn a_changed_variable_that_only_the_entry_point_lists_does_not_mark_that() {
    let spare = edited(
        SHADER,
        &[
            ("%uv %color", "%uv %color %spare"),
            ("%color = ", "%spare = OpVariable %in Input\n%color = "),
        ],
    );
    let changed = spare.replace("%spare = OpVariable %in", "%spare = OpVariable %out");
    assert_eq!(
        compare(&reordered(&spare), &changed).1,
        [
            "- %spare = OpVariable %in Input",
            "+ %spare = OpVariable %out Input"
        ]
    );
}

#[test]
fn what_follows_the_last_function_does_not_move_with_it() {
    let with_tail = |text: &str| {
        text.replace(
            "%std = ",
            "%own = OpExtInstImport \"NonSemantic.Own\"\n%std = ",
        ) + "\n%about = OpExtInst %void %own 1 %main\n%more = OpExtInst %void %own 2 %about"
    };
    assert_eq!(
        compare(&with_tail(SHADER), &with_tail(&reordered(SHADER))),
        (Likeness::Reordered, vec![])
    );
}

#[test]
fn an_inserted_instruction_does_not_disturb_those_after_it() {
    check(
        &[("%a2 = ", "%a3 = OpLoad %vec4 %a\n%a2 = ")],
        &["+ %a3 = OpLoad %vec4 %a"],
    );
    check(
        &[("%b2 = ", "%a3 = OpLoad %vec4 %a\n%b2 = ")],
        &["+ %a3 = OpLoad %vec4 %a"],
    );
    check(
        &[("%local = ", "%int = OpTypeInt 32 1\n%local = ")],
        &["+ %int = OpTypeInt 32 1"],
    );
    check(&[("OpStore %b %bump", "")], &["- OpStore %b %bump"]);
}

#[test]
fn a_lost_definition_does_not_mark_its_uses() {
    check(
        &[("%at = OpLoad %vec2 %uv", "")],
        &["- %at = OpLoad %vec2 %uv"],
    );
    check(
        &[("%vec4 = OpTypeVector %float 4", "")],
        &["- %vec4 = OpTypeVector %float 4"],
    );
}

#[test]
fn a_block_that_has_moved_is_marked_by_its_label() {
    let block = "%else = OpLabel\n%b1 = OpLoad %vec4 %b\n%unit = OpExtInst %vec4 %std Normalize %b1\nOpStore %b %unit\nOpBranch %end\n";
    let (likeness, marked) = compare(
        SHADER,
        &edited(
            SHADER,
            &[
                (block, ""),
                ("%then = OpLabel", &format!("{block}%then = OpLabel")),
            ],
        ),
    );
    assert_eq!(likeness, Likeness::Different);
    assert_eq!(marked, ["- %then = OpLabel", "+ %then = OpLabel"]);
}

#[test]
fn names_decide_where_structure_cannot() {
    let swapped = edited(
        SHADER,
        &[
            ("albedo Binding 0", "albedo Binding 1"),
            ("normal Binding 1", "normal Binding 0"),
        ],
    );
    let expected = [
        "- OpDecorate %albedo Binding 0",
        "+ OpDecorate %albedo Binding 1",
        "- OpDecorate %normal Binding 1",
        "+ OpDecorate %normal Binding 0",
    ];
    assert_eq!(compare(&reordered(SHADER), &swapped).1, expected);
}

#[test]
fn structure_decides_before_names() {
    let renamed = edited(
        SHADER,
        &[("%a \"a\"", "%a \"b\""), ("%b \"b\"", "%b \"a\"")],
    );
    assert_eq!(compare(&reordered(SHADER), &renamed).0, Likeness::DebugOnly);
    assert_eq!(
        compare_with(&reordered(SHADER), &renamed, IGNORING),
        (Likeness::DebugOnly, vec![])
    );
}

#[test]
fn debug_information_takes_with_it_what_only_it_uses() {
    let with_debug = edited(
        SHADER,
        &[
            (
                "%std = ",
                "OpExtension \"SPV_KHR_non_semantic_info\"\n%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\n%std = ",
            ),
            (
                "%uv = OpVariable",
                "%uint = OpTypeInt 32 0\n%nine = OpConstant %uint 9\n%source = OpExtInst %void %debug DebugSource %file\n%uv = OpVariable",
            ),
            (
                "%a2 = ",
                "%line = OpExtInst %void %debug DebugLine %source %nine %nine %nine %nine\n%a2 = ",
            ),
        ],
    );
    assert_eq!(
        compare_with(&with_debug, &stripped(SHADER), IGNORING),
        (Likeness::DebugOnly, vec![])
    );
    let (likeness, marked) = compare(&with_debug, SHADER);
    assert_eq!((likeness, marked.len()), (Likeness::DebugOnly, 6));
    let changed = edited(SHADER, &[("OpFSub", "OpFAdd")]);
    assert_eq!(compare_with(&with_debug, &changed, IGNORING).1.len(), 2);
}

#[test]
fn the_changed_operands_are_those_that_differ_after_renaming() {
    let operands = |edit| {
        let models = [&model(&reordered(SHADER)), &model(&edited(SHADER, &[edit]))];
        let comparison = Comparison::new(models, Options::default());
        let changed = comparison.rows().iter().find_map(|it| {
            if let Row::Changed(old, new) = *it {
                Some((old, new))
            } else {
                None
            }
        });
        comparison.changed_operands(models, changed.unwrap().0, changed.unwrap().1)
    };
    assert_eq!(operands(("%a2 %b2", "%a2 %a2")), [vec![4], vec![4]]);
    assert_eq!(operands(("OpFSub", "OpFAdd")), [vec![0], vec![0]]);
    assert_eq!(
        operands(("%first %at", "%first %at Bias %two")),
        [vec![], vec![5, 6]]
    );
    assert_eq!(
        operands(("\"main\" %uv", "\"a_longer_name\" %uv")),
        [vec![3], vec![3]]
    );
}
