//! Graphs of control flow, of values and of calls.

mod open;

use open::{Module, fixture, joined, numbers};
use spvlens_protocol::inspect::{
    ArrowKind, DrawGraph, Drawing, DumpWords, GraphFolds, GraphKind, Ids, Look, MeasureSize,
    ReadSource, Select,
};

fn draw(module: &mut Module, kind: GraphKind, id: &str, depth: u32) -> Drawing {
    let row = Some(module.row_of(id));
    module.ask(DrawGraph {
        kind,
        row,
        depth,
        look: numbers(),
        ..Default::default()
    })
}

fn name(drawing: &Drawing, node: u32) -> String {
    let line = joined(&drawing.nodes[node as usize].lines[0].tokens);
    line.split(" = ").next().unwrap().to_owned()
}

fn arrows(drawing: &Drawing) -> String {
    let arrows = drawing.arrows.iter().map(|arrow| {
        let shaft = if arrow.kind == ArrowKind::Back {
            "^"
        } else {
            ">"
        };
        format!(
            "{}{shaft}{} {}",
            name(drawing, arrow.from),
            name(drawing, arrow.to),
            arrow.label
        )
        .trim()
        .to_owned()
    });
    Vec::from_iter(arrows).join("; ")
}

fn in_loop(drawing: &Drawing) -> String {
    let nodes = (0..)
        .zip(&drawing.nodes)
        .filter(|(_, node)| node.is_in_loop);
    nodes.map(|(index, _)| name(drawing, index)).collect()
}

#[test]
fn control_flow_has_the_edges_of_spirv_cfg() {
    let drawing = draw(
        &mut Module::fixture("control/lines.spv"),
        GraphKind::ControlFlow,
        "%1",
        0,
    );
    assert_eq!(drawing.caption, "Control flow of %main");
    assert_eq!(
        arrows(&drawing),
        "%7>%49; %49>%51 merge; %49>%52 continue; %49>%53; %53>%50 true; %53>%51 false; \
         %50>%63 merge; %50>%62 true; %50>%63 false; %62>%52; %63>%68 merge; %63>%66 1, -2; %63>%67 7; \
         %63>%68 default; %66>%68; %68>%52; %52^%49"
    );
    assert_eq!(in_loop(&drawing), "%49%53%50%62%63%66%68%52");
}

#[test]
fn a_kernel_has_loops_without_merges_and_cases_of_64_bits() {
    let mut module = Module::open(
        "%20 = OpTypeInt 64 0  %21 = OpUndef %20  %9 = OpFunction %20 None %20
        %1 = OpLabel OpBranch %4
        %2 = OpLabel OpSwitch %21 %3 5000000000 %2 1 %4
        %3 = OpLabel OpReturn
        %4 = OpLabel OpBranch %2  OpFunctionEnd",
    );
    let drawing = draw(&mut module, GraphKind::ControlFlow, "%1", 0);
    assert_eq!(
        arrows(&drawing),
        "%1>%4; %2^%2 5000000000; %2>%3 default; %2^%4 1; %4>%2"
    );
    assert_eq!(in_loop(&drawing), "%2%4");
}

#[test]
fn values_are_followed_through_variables_to_the_chosen_depth() {
    let mut module = Module::open(
        r#"OpName %3 "v"  %1 = OpTypeInt 32 0  %2 = OpConstant %1 5  %3 = OpVariable %1 Function
        %4 = OpIAdd %1 %2 %2  %5 = OpAccessChain %1 %3  OpStore %5 %4  %6 = OpLoad %1 %3"#,
    );
    assert_eq!(
        arrows(&draw(&mut module, GraphKind::Inputs, "%6", 1)),
        "%3>%6"
    );
    let all = "%2>%4; %3>%5; %3>%6; %4>OpStore %5 %4; %5>OpStore %5 %4; OpStore %5 %4>%3 store";
    assert_eq!(arrows(&draw(&mut module, GraphKind::Inputs, "%6", 9)), all);
    assert_eq!(arrows(&draw(&mut module, GraphKind::Users, "%2", 9)), all);
    assert_eq!(
        arrows(&draw(&mut module, GraphKind::Users, "%2", 2)),
        "%2>%4; %4>OpStore %5 %4"
    );
}

#[test]
fn calls_are_counted() {
    let drawing = draw(
        &mut Module::fixture("control/lines.spv"),
        GraphKind::Calls,
        "%7",
        0,
    );
    assert_eq!(arrows(&drawing), "%main>weigh(vec3, float[2]) ×2");
    assert_eq!(drawing.nodes[0].tags, ["entry point"]);
}

#[test]
fn a_graph_that_is_too_large_shows_the_neighbourhood() {
    let chain: String = (1..20_000)
        .map(|id| {
            format!(
                "%{id} = OpLabel OpLoopMerge %20000 %{id} None OpBranch %{}\n",
                id + 1
            )
        })
        .collect();
    let mut module = Module::open(format!("%30000 = OpFunction %1 None %1\n{chain}"));
    let drawing = draw(&mut module, GraphKind::ControlFlow, "%10000", 0);
    assert!(drawing.is_partial && drawing.nodes.len() == 300);
    assert_eq!(
        [0, 299].map(|node| name(&drawing, node)),
        ["%9850", "%10149"]
    );
    assert_eq!(drawing.nodes[0].tags, ["loop", "continue", "1 not drawn"]);
}

#[test]
fn every_view_answers_for_a_module_with_words_overwritten() {
    let sound = fixture("control/debug-info.spv");
    let mut seed = 1_u64;
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % bound
    };
    for _ in 0..150 {
        let mut bytes = sound.clone();
        for _ in 0..200 {
            // The lowest byte of a word changes an id, a number or an opcode, but no word count.
            bytes[20 + 4 * below(sound.len() / 4 - 5)] = below(256) as u8;
        }
        let mut module = Module::open(&bytes);
        let look = Look {
            ids: Ids::Both,
            inline_constants: below(2) == 0,
            access_paths: true,
        };
        let count = module.rows(look).len();
        assert_eq!(count as u32, module.opened.summary.as_ref().unwrap().rows);
        let row = below(count) as u32;
        for kind in [
            GraphKind::ControlFlow,
            GraphKind::Inputs,
            GraphKind::Users,
            GraphKind::Calls,
        ] {
            let drawing = module.ask(DrawGraph {
                kind,
                row: Some(row),
                depth: 12,
                look,
                ..Default::default()
            });
            assert!(
                drawing
                    .arrows
                    .iter()
                    .all(|arrow| (arrow.from.max(arrow.to) as usize) < drawing.nodes.len())
            );
        }
        module.ask(Select {
            row,
            ..Default::default()
        });
        module.ask(ReadSource {
            count: 99,
            ..Default::default()
        });
        module.ask(DumpWords {
            count: 500,
            ..Default::default()
        });
        module.ask(MeasureSize::default());
    }
}

#[test]
fn a_folded_construct_is_one_box_with_the_arrows_that_leave_it() {
    let mut module = Module::open(
        "%9 = OpFunction %8 None %8
         %1 = OpLabel OpLoopMerge %6 %5 None OpBranch %2
         %2 = OpLabel OpSelectionMerge %4 None OpBranchConditional %8 %3 %4
         %3 = OpLabel OpBranch %6
         %4 = OpLabel OpBranch %5
         %5 = OpLabel OpBranch %1
         %6 = OpLabel OpReturn",
    );
    let [outer, inner] = ["%1", "%2"].map(|id| module.row_of(id));
    let mut fold = |all, exceptions: &[u32]| {
        let exceptions = exceptions.to_vec();
        let drawing = module.ask(DrawGraph {
            folds: GraphFolds { all, exceptions },
            look: numbers(),
            ..Default::default()
        });
        let counts = drawing.nodes.iter().map(|it| it.folded_blocks);
        (counts.collect::<Vec<_>>(), arrows(&drawing))
    };
    let (counts, arrows) = fold(false, &[inner]);
    assert_eq!(counts, [0, 2, 0, 0, 0]);
    assert_eq!(
        arrows,
        "%1>%6 merge; %1>%5 continue; %1>%2; %2>%4; %2>%6; %4>%5; %5^%1"
    );
    assert_eq!(fold(true, &[outer]), (counts, arrows));
    assert_eq!(fold(true, &[]), (vec![5, 0], "%1>%6".to_owned()));
}

#[test]
fn a_folded_box_has_its_blocks_wherever_they_are_and_no_branch_that_is_not_there() {
    let mut module = Module::open(
        "%9 = OpFunction %8 None %8
         %1 = OpLabel OpSelectionMerge %2 None OpBranchConditional %8 %3 %4
         %2 = OpLabel OpUnreachable
         %3 = OpLabel OpReturn
         %4 = OpLabel OpReturn",
    );
    let drawing = module.ask(DrawGraph {
        folds: GraphFolds {
            all: true,
            exceptions: Vec::new(),
        },
        look: numbers(),
        ..Default::default()
    });
    assert_eq!(arrows(&drawing), "%1>%2 merge");
    let has_block = |id| drawing.nodes[0].has_row(module.row_of(id));
    assert_eq!(
        ["%1", "%2", "%3", "%4"].map(has_block),
        [true, false, true, true]
    );
}
