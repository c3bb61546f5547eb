//! Dominators against their definition, constructs, and functions far larger than any real one.

use spvlens_grammar::{MAGIC, Opcode};
use spvlens_model::{Block, ConstructKind, ControlFlow, EdgeKind, Model};
use spvlens_module::{Id, Module};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// The value that every branch tests. The labels have the ids after it.
const VALUE: u32 = 4;

/// Writes one function, whose blocks go by their numbers from 0.
struct Builder(Vec<u32>);

impl Builder {
    fn new() -> Self {
        let mut builder = Self(vec![MAGIC, 0x0001_0000, 0, 1 << 22, 0]);
        builder
            .push(Opcode::TypeInt, &[1, 32, 0])
            .push(Opcode::Undef, &[1, VALUE])
            .push(Opcode::Function, &[1, 2, 0, 3]);
        builder
    }

    fn push(&mut self, opcode: Opcode, operands: &[u32]) -> &mut Self {
        self.0
            .push((operands.len() as u32 + 1) << 16 | u32::from(opcode.0));
        self.0.extend(operands);
        self
    }

    fn block(&mut self, number: usize) -> &mut Self {
        self.push(Opcode::Label, &[label(number)])
    }

    fn selection(&mut self, merge: usize) -> &mut Self {
        self.push(Opcode::SelectionMerge, &[label(merge), 0])
    }

    fn repeat(&mut self, merge: usize, continue_target: usize) -> &mut Self {
        self.push(
            Opcode::LoopMerge,
            &[label(merge), label(continue_target), 0],
        )
    }

    fn to(&mut self, targets: &[usize]) -> &mut Self {
        match *targets {
            [] => self.push(Opcode::Return, &[]),
            [only] => self.push(Opcode::Branch, &[label(only)]),
            [yes, no] => self.push(Opcode::BranchConditional, &[VALUE, label(yes), label(no)]),
            [default, ref cases @ ..] => {
                let cases = (0..).zip(cases).flat_map(|(value, &it)| [value, label(it)]);
                self.push(
                    Opcode::Switch,
                    &Vec::from_iter([VALUE, label(default)].into_iter().chain(cases)),
                )
            }
        }
    }

    fn finish(&mut self) -> Model {
        let words = &self.push(Opcode::FunctionEnd, &[]).0;
        Model::new(
            Module::read(&Vec::from_iter(
                words.iter().flat_map(|it| it.to_le_bytes()),
            ))
            .unwrap(),
        )
    }
}

fn label(block: usize) -> u32 {
    VALUE + 1 + block as u32
}

fn flow(model: &Model) -> &ControlFlow {
    model.functions().next().unwrap().control_flow()
}

/// The nodes that paths from `start` reach without passing `avoided`.
fn reached(graph: &[Vec<usize>], start: usize, avoided: Option<usize>) -> Vec<bool> {
    let (mut reached, mut pending) = (vec![false; graph.len()], vec![start]);
    while let Some(node) = pending.pop() {
        if Some(node) != avoided && !std::mem::replace(&mut reached[node], true) {
            pending.extend(&graph[node]);
        }
    }
    reached
}

#[test]
fn dominators_meet_their_definition_on_random_graphs() {
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.usize(1..24);
        let mut targets = |_| {
            Vec::from_iter(
                (0..[0, 1, 1, 2, 2, 2, 4][random.usize(..7)]).map(|_| random.usize(..count)),
            )
        };
        let graph = Vec::from_iter((0..count).map(&mut targets));
        let mut builder = Builder::new();
        for (number, targets) in graph.iter().enumerate() {
            builder.block(number).to(targets);
        }
        let model = builder.finish();
        let blocks = Vec::from_iter(flow(&model).blocks());
        let dominates =
            |a: usize, b: usize| reached(&graph, 0, None)[b] && !reached(&graph, 0, Some(a))[b];
        // The immediate one is the strict dominator that all the others dominate.
        let immediate = |b| {
            let strict = Vec::from_iter((0..count).filter(|&a| a != b && dominates(a, b)));
            strict
                .iter()
                .copied()
                .find(|&a| strict.iter().all(|&other| dominates(other, a)))
        };
        for (b, block) in blocks.iter().enumerate() {
            for (a, above) in blocks.iter().enumerate() {
                assert_eq!(
                    above.dominates(*block),
                    dominates(a, b),
                    "{a} over {b} in {graph:?}"
                );
                assert_eq!(
                    block.predecessors().any(|it| it == *above),
                    graph[a].contains(&b)
                );
            }
            assert_eq!(
                block.immediate_dominator().map(Block::ordinal),
                immediate(b),
                "{b} in {graph:?}"
            );
        }
    }
}

#[test]
fn each_block_is_in_the_constructs_that_the_specification_gives_it() {
    use ConstructKind::{Case, Continue, Loop, Selection, Switch};
    let mut builder = Builder::new();
    builder.block(0).to(&[1]);
    builder.block(1).repeat(9, 8).to(&[2, 9]);
    builder.block(2).selection(7).to(&[7, 3, 6]);
    builder.block(3).selection(5).to(&[4, 5]);
    builder.block(4).to(&[8]);
    builder.block(5).to(&[6]);
    builder.block(6).to(&[7]);
    builder.block(7).to(&[8]);
    builder.block(8).to(&[1]);
    let model = builder.block(9).to(&[]).finish();
    let path = |block: Block<'_>| {
        let outwards = std::iter::successors(block.construct(), |it| it.parent());
        Vec::from_iter(outwards.map(|it| (it.kind(), it.entry().ordinal())))
    };
    let in_selection = vec![(Selection, 3), (Case, 3), (Switch, 2), (Loop, 1)];
    assert_eq!(
        Vec::from_iter(flow(&model).blocks().map(path)),
        [
            vec![],
            vec![(Loop, 1)],
            vec![(Switch, 2), (Loop, 1)],
            in_selection.clone(),
            in_selection,
            vec![(Case, 3), (Switch, 2), (Loop, 1)],
            vec![(Case, 6), (Switch, 2), (Loop, 1)],
            vec![(Loop, 1)],
            vec![(Continue, 8), (Loop, 1)],
            vec![],
        ]
    );
}

#[test]
fn a_loop_without_a_merge_instruction_has_a_header_and_a_back_edge() {
    let model = Builder::new()
        .block(0)
        .to(&[1])
        .block(1)
        .to(&[2, 3])
        .block(2)
        .to(&[1])
        .block(3)
        .to(&[])
        .finish();
    let back = flow(&model).edges().filter(|it| it.kind == EdgeKind::Back);
    assert_eq!(
        Vec::from_iter(back.map(|it| (it.from.ordinal(), it.to.ordinal()))),
        [(2, 1)]
    );
    assert_eq!(
        Vec::from_iter(flow(&model).blocks().map(Block::is_in_loop)),
        [false, true, true, false]
    );
}

#[test]
fn blocks_may_come_before_their_dominators_and_branch_to_nothing() {
    let model = Builder::new()
        .block(0)
        .to(&[2])
        .block(1)
        .to(&[99])
        .block(2)
        .to(&[1])
        .block(3)
        .finish();
    let blocks = Vec::from_iter(flow(&model).blocks());
    assert_eq!(blocks[1].immediate_dominator(), Some(blocks[2]));
    assert_eq!(
        (
            blocks[1].successors().len(),
            blocks[3].terminator(),
            blocks[3].is_reachable()
        ),
        (0, None, false)
    );
}

/// Each block leads on, and back to one far above. A quadratic algorithm would not finish.
#[test]
fn a_million_blocks_have_dominators_and_uses() {
    const COUNT: usize = 1_000_000;
    let mut builder = Builder::new();
    for number in 0..COUNT {
        builder.block(number).to(&[number + 1, number / 2]);
    }
    let model = builder.block(COUNT).to(&[]).finish();
    let (first, last) = (
        flow(&model).blocks().next().unwrap(),
        flow(&model).blocks().last().unwrap(),
    );
    assert_eq!(
        last.immediate_dominator().map(Block::ordinal),
        Some(COUNT - 1)
    );
    assert!(first.is_loop_header() && last.construct().is_none());
    assert_eq!(model.uses(Id(VALUE)).count(), COUNT);
}

#[test]
fn a_hundred_thousand_loops_may_nest() {
    const DEPTH: usize = 100_000;
    let (mut builder, after) = (Builder::new(), |level| DEPTH + 2 + 2 * (DEPTH - level));
    builder.block(0).to(&[1]);
    for level in 1..=DEPTH {
        builder
            .block(level)
            .repeat(after(level) + 1, after(level))
            .to(&[level + 1, after(level) + 1]);
    }
    builder.block(DEPTH + 1).to(&[after(DEPTH)]);
    for level in (1..=DEPTH).rev() {
        builder
            .block(after(level))
            .to(&[level])
            .block(after(level) + 1)
            .to(&[after(level - 1)]);
    }
    let model = builder.block(after(0)).to(&[]).finish();
    let innermost = flow(&model).blocks().nth(DEPTH + 1).unwrap();
    assert_eq!(
        (innermost.nesting_depth() as usize, innermost.is_in_loop()),
        (DEPTH, true)
    );
    assert_eq!(flow(&model).constructs().len(), 2 * DEPTH);
    assert_eq!(
        innermost.immediate_dominator().map(Block::ordinal),
        Some(DEPTH)
    );
}
