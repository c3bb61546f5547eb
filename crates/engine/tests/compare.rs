//! Two open modules compared: the summary, and the lines of each layout.

use spvlens_engine::Engine;
use spvlens_protocol::compare::{
    Compare, Compared, Hunks, Impact, Layout, Likeness, Line, ListHunks, LocateDifference, Mark,
    Pair, ReadDifferences,
};
use spvlens_protocol::inspect::{Close, Open};
use spvlens_protocol::{Ask, Refusal, RefusalCode};

const SIDE_BY_SIDE: Layout = Layout {
    as_code: false,
    unified: false,
};
const UNIFIED: Layout = Layout {
    as_code: false,
    unified: true,
};
const CODE: Layout = Layout {
    as_code: true,
    unified: true,
};

struct Two {
    engine: Engine,
    pair: Pair,
}

impl Two {
    fn open(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> Self {
        let pair = Pair {
            old: 3,
            new: 5,
            ignore_debug: false,
        };
        let engine = Engine::default();
        let mut two = Self { engine, pair };
        two.reopen(pair.old, old.as_ref());
        two.reopen(pair.new, new.as_ref());
        two
    }

    fn ignoring_debug(mut self) -> Self {
        self.pair.ignore_debug = true;
        self
    }

    fn reopen(&mut self, module: u32, file: &[u8]) {
        self.engine.answer(&Open { module }.into(), file).unwrap();
    }

    fn ask<A: Ask>(&mut self, request: A) -> Result<A::Answer, Refusal> {
        let reply = self.engine.answer(&request.into(), &[])?;
        Ok(A::answer(reply).unwrap())
    }

    fn summary(&mut self) -> Compared {
        self.ask(Compare { pair: self.pair }).unwrap()
    }

    fn hunks(&mut self, layout: Layout) -> Hunks {
        let pair = self.pair;
        self.ask(ListHunks { pair, layout }).unwrap()
    }

    fn lines(&mut self, layout: Layout, runs: Vec<[u32; 2]>) -> Vec<Line> {
        let pair = self.pair;
        let request = ReadDifferences { pair, layout, runs };
        self.ask(request).unwrap().lines
    }

    /// Each cell of each marked line, with its sign, and with what changed between angle quotes.
    fn marked(&mut self, layout: Layout) -> Vec<String> {
        let hunks = self.hunks(layout).hunks;
        let lines = self.lines(layout, hunks);
        let cells = lines.iter().flat_map(|it| [(it, 0), (it, 1)]);
        cells.filter_map(|(line, side)| text(line, side)).collect()
    }
}

fn text(line: &Line, side: usize) -> Option<String> {
    let pieces = line.cells[side].as_ref()?.pieces.iter();
    let text = String::from_iter(pieces.map(|it| match it.is_changed {
        true => format!("«{}»", it.token.text),
        false => it.token.text.clone(),
    }));
    Some(format!("{}{}", ["-", "+"][side], text.trim_start()))
}

fn example(name: &str) -> Vec<u8> {
    let root = env!("CARGO_MANIFEST_DIR");
    std::fs::read(format!("{root}/../../web/examples/{name}.spv")).unwrap()
}

/// A valid shader. Its `body` has the ids from 20 up, reads the float at `%7` and writes that at `%8`.
fn shader(names: &str, body: &str) -> String {
    format!(
        r#"OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint Vertex %1 "main" %7 %8  {names}
        OpDecorate %7 Location 0  OpDecorate %8 Location 0
        %2 = OpTypeVoid  %3 = OpTypeFunction %2  %4 = OpTypeFloat 32  %5 = OpTypePointer Input %4  %6 = OpTypePointer Output %4
        %7 = OpVariable %5 Input  %8 = OpVariable %6 Output  %9 = OpConstant %4 1  %10 = OpConstant %4 2  %11 = OpTypePointer Function %4
        %1 = OpFunction %2 None %3  %12 = OpLabel  {body}  OpReturn  OpFunctionEnd"#
    )
}

const SUM: &str =
    "%20 = OpLoad %4 %7  %21 = OpFAdd %4 %20 %9  %22 = OpFMul %4 %21 %21  OpStore %8 %22";

/// The same with the ids 20 and 22 exchanged, and 21 moved.
fn renumbered(body: &str) -> String {
    let moved = body.replace("%21", "%31").replace("%20", "%x");
    moved.replace("%22", "%20").replace("%x", "%22")
}

#[test]
fn each_likeness_has_its_headline() {
    let old = shader("", SUM);
    let (one, two) = ("%9 = OpConstant %4 1", "%10 = OpConstant %4 2");
    let reordered = old.replace(&format!("{one}  {two}"), &format!("{two}  {one}"));
    let outcomes = [
        old.clone(),
        shader("", &renumbered(SUM)),
        reordered,
        shader(r#"OpName %7 "a""#, SUM),
        shader("", &SUM.replace("OpFAdd", "OpFSub")),
        old.replace("%8 Location 0", "%8 Location 1"),
        old.replace("Shader", "Shader  OpCapability Float64"),
        old.replace(
            "OpDecorate %7",
            "OpDecorate %21 NoContraction  OpDecorate %7",
        ),
    ]
    .map(|new| {
        let it = Two::open(&old, new).summary();
        format!(
            "same {}, breaking {}: {}",
            it.same, it.breaking, it.headline
        )
    });
    insta::assert_snapshot!(outcomes.join("\n"), @r"
    same true, breaking false: The same, instruction for instruction
    same true, breaking false: The same except for id numbers
    same true, breaking false: The same except for id numbers and the order of declarations
    same false, breaking false: The same except for debug information
    same false, breaking false: Different, but nothing was found that breaks the host or changes where it runs
    same false, breaking true: Different, in a way that can break the host
    same false, breaking true: Different, in a way that can change where it runs
    same false, breaking false: Different, in a way that can silently change its results
    ");
}

#[test]
fn a_module_that_is_no_longer_valid_says_where() {
    let mut two = Two::open(
        shader("", SUM),
        shader("", &SUM.replace("OpFAdd", "OpIAdd")),
    );
    let compared = two.summary();
    let change = &compared.changes[0];
    assert_eq!((change.impact, change.rows[1]), (Impact::Device, Some(18)));
    assert!(compared.breaking);
}

#[test]
fn a_moved_member_is_located_on_both_sides_in_every_layout() {
    let mut two = Two::open(example("material-1.frag"), example("material-2.frag"));
    let changes = two.summary().changes;
    let is_it = |it: &&spvlens_protocol::compare::Change| {
        it.message.contains("exposure") && it.rows.iter().all(Option::is_some)
    };
    let (pair, rows) = (two.pair, changes.iter().find(is_it).unwrap().rows);
    for (as_code, unified) in [(false, false), (false, true), (true, false), (true, true)] {
        let layout = Layout { as_code, unified };
        let located = two.ask(LocateDifference { pair, layout, rows }).unwrap();
        for (side, offset) in [(0, "20"), (1, "24")] {
            let index = located.lines[side].unwrap();
            let line = text(&two.lines(layout, vec![[index, index + 1]])[0], side).unwrap();
            assert!(
                line.contains(if as_code { "exposure" } else { offset }),
                "{line}"
            );
        }
    }
}

#[test]
fn side_by_side_each_module_keeps_its_numbers() {
    let new = renumbered(&SUM.replace("%20 %9", "%20 %10"));
    assert_eq!(
        Two::open(shader("", SUM), shader("", &new)).marked(SIDE_BY_SIDE),
        [
            "-%21 = OpFAdd %float %20 «%float_1»",
            "+%31 = OpFAdd %float %22 «%float_2»"
        ]
    );
}

#[test]
fn one_column_has_the_new_numbers_and_all_removed_lines_first() {
    let new = renumbered(&SUM.replace("%20 %9", "%20 %10").replace("OpFMul", "OpFDiv"));
    assert_eq!(
        Two::open(shader("", SUM), shader("", &new)).marked(UNIFIED),
        [
            "-%31 = OpFAdd %float %22 «%float_1»",
            "-%20 = «OpFMul» %float %31 %31",
            "+%31 = OpFAdd %float %22 «%float_2»",
            "+%20 = «OpFDiv» %float %31 %31",
        ]
    );
}

#[test]
fn a_removed_id_whose_number_the_new_module_uses_is_set_apart() {
    let old = SUM.replace(
        "OpStore",
        "%31 = OpFNegate %4 %9  %40 = OpFNegate %4 %10  OpStore",
    );
    assert_eq!(
        Two::open(shader("", &old), shader("", &renumbered(SUM))).marked(UNIFIED),
        [
            "-%31_old = OpFNegate %float %float_1",
            "-%40 = OpFNegate %float %float_2"
        ]
    );
}

#[test]
fn a_long_line_is_cut_around_its_change() {
    let with = |middle: &str| {
        let members = ["%4 ".repeat(5000), "%4 ".repeat(5000)].join(middle);
        format!("%4 = OpTypeFloat 32  %5 = OpTypeInt 32 0  %6 = OpTypeStruct {members}")
    };
    let source = |middle: &str| {
        let text = ["é".repeat(9000), "é".repeat(9000)].join(middle);
        format!(r#"%1 = OpString "a"  OpSource GLSL 450 %1 "{text}""#)
    };
    for (old, new, shown) in [
        (with("%4 "), with("%5 "), ["«%float»", "«%uint»"]),
        (source("before"), source("after"), ["ébeforeé", "éafteré"]),
    ] {
        let marked = Two::open(old, new).marked(UNIFIED);
        assert_eq!(marked.len(), 2);
        for (line, shown) in marked.iter().zip(shown) {
            assert!(line.contains(shown) && line.contains("Op"), "{line}");
            assert!(line.len() < 700 && line.matches('…').count() == 2, "{line}");
        }
    }
}

#[test]
fn the_comparison_goes_with_either_module() {
    let mut two = Two::open(shader("", SUM), shader("", SUM));
    assert_eq!(two.summary().likeness, Likeness::Identical);
    two.reopen(two.pair.new, shader("", "").as_bytes());
    assert_eq!((two.summary().removed, two.marked(UNIFIED).len()), (4, 4));
    two.reopen(two.pair.old, shader("", "").as_bytes());
    assert!(two.summary().same);

    let (pair, module) = (two.pair, two.pair.old);
    two.ask(Close { module }).unwrap();
    let refusal = two.ask(Compare { pair }).unwrap_err();
    assert_eq!(refusal.code, RefusalCode::ModuleNotOpen);
    two.pair.old = two.pair.new;
    assert!(two.summary().same);
}

#[test]
fn many_hunks_are_joined_and_a_reply_has_a_limit() {
    let constants = |step: usize| {
        let one = |it: usize| format!("%{} = OpConstant %1 {}\n", it + 2, it + it % 2 * step);
        "%1 = OpTypeInt 32 0\n".to_owned() + &String::from_iter((0..50_000).map(one))
    };
    let mut two = Two::open(constants(0), constants(1 << 20));
    let Hunks { line_count, hunks } = two.hunks(UNIFIED);
    assert_eq!(line_count, 75_001);
    assert!(hunks.len() <= 20_000 && hunks.iter().map(|it| it[1] - it[0]).sum::<u32>() >= 50_000);
    let lines = two.lines(UNIFIED, vec![[9, 3], [u32::MAX; 2], [5, 7], [0, u32::MAX]]);
    assert_eq!((lines.len(), lines[0].index, lines[2].index), (1024, 5, 0));
}

#[test]
fn code_marks_the_token_and_not_the_numbers_in_names() {
    let new = renumbered(&SUM.replace("%20 %9", "%20 %10"));
    let mut two = Two::open(shader("", SUM), shader("", &new));
    assert_eq!(
        two.marked(CODE),
        ["-float _31 = in_0 + «1.0»;", "+float _31 = in_0 + «2.0»;"]
    );
    let hunks = two.hunks(CODE).hunks;
    assert_eq!(two.lines(CODE, hunks)[0].within, "main");
}

#[test]
fn code_that_is_the_same_has_no_mark() {
    for mut two in [
        Two::open(example("shadow.frag"), example("shadow-renumbered.frag")),
        Two::open(example("skinning.vert"), example("skinning-stripped.vert")).ignoring_debug(),
    ] {
        assert!(two.summary().same);
        assert_eq!(two.marked(CODE), [""; 0]);
        let lines = two.lines(CODE, vec![[0, 1000]]);
        assert!(lines.len() > 20 && lines.iter().all(|it| it.mark == Mark::Same));
    }
}

#[test]
fn declarations_in_another_order_are_no_change_in_code() {
    let (input, output) = ("%7 = OpVariable %5 Input", "%8 = OpVariable %6 Output");
    let new = shader("", &SUM.replace("OpFMul", "OpFDiv"))
        .replace(&format!("{input}  {output}"), &format!("{output}  {input}"));
    assert_eq!(
        Two::open(shader("", SUM), new).marked(CODE),
        ["-out_0 = _21 «*» _21;", "+out_0 = _21 «/» _21;"]
    );
}

#[test]
fn names_count_in_code_unless_debug_information_is_ignored() {
    let body = "%30 = OpVariable %11 Function  %20 = OpLoad %4 %7  OpStore %30 %20
        %21 = OpLoad %4 %30  %22 = OpFAdd %4 %21 %9  OpStore %8 %22";
    let old = shader(r#"OpName %7 "before"  OpName %30 "kept""#, body);
    let new = shader(r#"OpName %7 "after""#, &body.replace("OpFAdd", "OpFSub"));
    let marked = Two::open(&old, &new).marked(CODE);
    assert!(
        marked.iter().any(|it| it.contains("in float «before»")),
        "{marked:?}"
    );
    assert_eq!(
        Two::open(old, new).ignoring_debug().marked(CODE),
        ["-out_0 = before «+» 1.0;", "+out_0 = after «-» 1.0;"]
    );
}

#[test]
fn code_is_refused_past_its_limit() {
    let words = [0x0723_0203_u32, 0x0001_0000, 0, 1, 0].into_iter();
    let words = words.chain(std::iter::repeat_n(1 << 16, 1_000_001));
    let mut two = Two::open(
        Vec::from_iter(words.flat_map(u32::to_le_bytes)),
        shader("", ""),
    );
    let (pair, layout) = (two.pair, CODE);
    let refusal = two.ask(ListHunks { pair, layout }).unwrap_err();
    assert_eq!(refusal.code, RefusalCode::FileTooLarge);
}

#[test]
fn an_id_in_a_comment_of_the_code_is_held_against_its_partner() {
    let kernel = |[four, eight]: [u32; 2], alignment: u32, value: u32| {
        format!(
            "OpCapability Kernel  OpMemoryModel Physical32 OpenCL  OpDecorateId %3 AlignmentId %{alignment}
            %1 = OpTypeInt 32 0  %2 = OpTypePointer CrossWorkgroup %1  %{four} = OpConstant %1 4  %{eight} = OpConstant %1 8
            %6 = OpConstant %1 {value}  %3 = OpVariable %2 CrossWorkgroup %6"
        )
    };
    let marks_comment = |new: String| {
        let marked = Two::open(kernel([4, 5], 4, 1), new).marked(CODE);
        assert_eq!(marked.len(), 2);
        marked[0].contains("«//")
    };
    assert!(!marks_comment(kernel([5, 4], 5, 2)));
    assert!(marks_comment(kernel([5, 4], 4, 1)));
}
