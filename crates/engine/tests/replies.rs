//! Replies as the page gets them.

use spvlens_engine::Engine;
use spvlens_protocol::fold::Fold;
use spvlens_protocol::inspect::{Open, Row, Rows, Select};
use spvlens_protocol::reference::Search;
use spvlens_protocol::{Ask, RefusalCode, Span, Style, Token};

const OPERANDS: &[u8] = include_bytes!("../../../tests/fixtures/disassembly/operands.spv");
const REFERENCE: &[u8] = include_bytes!("../../../tests/fixtures/reference.spv");

fn ask<A: Ask>(engine: &mut Engine, request: A, bytes: &[u8]) -> A::Answer {
    A::answer(engine.answer(&request.into(), bytes).unwrap()).unwrap()
}

fn ask_alone<A: Ask>(request: A) -> A::Answer {
    ask(&mut Engine::default(), request, &[])
}

fn opened(bytes: &[u8]) -> Engine {
    let mut engine = Engine::default();
    assert!(ask(&mut engine, Open::default(), bytes).summary.is_some());
    engine
}

fn joined(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect()
}

fn all_rows(engine: &mut Engine) -> Vec<Row> {
    ask(
        engine,
        Rows {
            count: u32::MAX,
            ..Default::default()
        },
        &[],
    )
    .rows
}

#[test]
fn a_summary_has_the_header_the_declarations_and_the_outline() {
    let summary = ask(&mut Engine::default(), Open::default(), REFERENCE)
        .summary
        .unwrap();
    assert_eq!(
        (
            summary.version.as_str(),
            summary.bound,
            summary.rows,
            summary.bytes
        ),
        ("1.0", 56, 86, 1448)
    );
    assert_eq!(summary.generator, "glslang");
    let first_of_each: Vec<_> = summary
        .declarations
        .iter()
        .map(|list| joined(&list.items[0]))
        .collect();
    assert_eq!(
        first_of_each,
        [
            "Fragment main",
            "Shader",
            "GLSL.std.450",
            "Logical GLSL450",
            "GLSL 450"
        ]
    );
    assert_eq!(summary.functions[0].name, "%main");
    assert_eq!(
        summary
            .sections
            .iter()
            .chain(&summary.functions)
            .map(|region| region.count)
            .sum::<u32>(),
        86
    );
}

#[test]
fn rows_read_as_spirv_dis_does_but_on_one_line_and_with_nothing_left_out() {
    let expected = include_str!("../../../tests/fixtures/disassembly/default.txt")
        .replace("\nsecond line", "↵second line")
        .replace("%void %4 1\n", "%void %4 DebugBreak\n");
    let line = |row: &Row| {
        row.result
            .as_ref()
            .map(|id| format!("{id} = "))
            .unwrap_or_default()
            + &joined(&row.tokens)
    };
    let lines: Vec<_> = all_rows(&mut opened(OPERANDS)).iter().map(line).collect();
    assert_eq!(
        lines,
        expected.lines().skip(5).map(str::trim).collect::<Vec<_>>()
    );
}

#[test]
fn every_name_in_a_listing_links_to_itself_and_every_id_to_its_definition() {
    let rows = all_rows(&mut opened(REFERENCE));
    for token in rows.iter().flat_map(|row| &row.tokens) {
        match token.style {
            Style::Keyword | Style::Function | Style::Enumerant => {
                let term = token.term.clone().unwrap();
                assert_eq!(
                    ask_alone(Search {
                        term,
                        ..Default::default()
                    })
                    .matches[0]
                        .name,
                    token.text
                );
            }
            Style::Id | Style::Type => {
                assert_eq!(
                    rows[token.row.unwrap() as usize].result.as_ref(),
                    Some(&token.text)
                );
            }
            _ => {}
        }
    }
}

#[test]
fn a_long_string_is_cut_in_its_row_and_whole_in_the_selection() {
    let header = [0x0723_0203, 0x0001_0000, 0, 2, 0, 5003 << 16 | 7, 1];
    let words = header
        .into_iter()
        .chain([u32::from_le_bytes(*b"\xc3\xa9\xc3\xa9"); 5000])
        .chain([0]);
    let mut engine = opened(&words.flat_map(u32::to_le_bytes).collect::<Vec<_>>());
    let row = joined(&all_rows(&mut engine)[0].tokens);
    assert!(row.len() < 1000 && row.ends_with("éé…"), "{row}");
    let selection = ask(&mut engine, Select::default(), &[]);
    assert_eq!(
        joined(&selection.operands[1].tokens),
        format!("\"{}\"", "é".repeat(10_000))
    );
}

#[test]
fn a_selection_names_operands_down_to_a_masks_parameters_and_an_extended_sets() {
    let mut engine = opened(OPERANDS);
    let rows = all_rows(&mut engine);
    let mut names = |result: &str| {
        let row = rows
            .iter()
            .find(|row| row.result.as_deref() == Some(result))
            .unwrap()
            .index;
        let operands = ask(
            &mut engine,
            Select {
                row,
                ..Default::default()
            },
            &[],
        )
        .operands;
        operands
            .into_iter()
            .map(|operand| operand.name)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        names("%x"),
        [
            "Result Type",
            "Result",
            "Pointer",
            "MemoryAccess",
            "LiteralInteger",
            "IdScope"
        ]
    );
    assert_eq!(
        names("%x_0"),
        ["Result Type", "Result", "Set", "Instruction", "x", "y"]
    );
}

#[test]
fn a_file_that_is_no_module_closes_the_one_that_was_open() {
    let mut engine = opened(REFERENCE);
    assert!(
        ask(
            &mut engine,
            Rows {
                start: u32::MAX,
                count: 9,
                ..Default::default()
            },
            &[]
        )
        .rows
        .is_empty()
    );
    assert_eq!(
        ask(&mut engine, Open::default(), b"hello").diagnostics[0].code,
        "not-spirv"
    );
    let reply = engine.answer(&Rows::default().into(), &[]);
    assert_eq!(
        reply,
        Err(RefusalCode::ModuleNotOpen.because("module 0 is not open"))
    );
}

#[test]
fn spans_count_utf16_units_and_columns_count_characters() {
    let folded = ask_alone(Fold {
        text: "/* 😀 */\n/*é*/ 1 + nope()".to_owned(),
        explain: true,
        ..Default::default()
    });
    let error = &folded.diagnostics[0];
    assert_eq!(
        (error.line, error.column, error.span),
        (Some(2), Some(11), Some(Span { start: 19, end: 23 }))
    );
    let highlights: Vec<_> = folded
        .highlights
        .iter()
        .map(|h| (h.span.start, h.span.end, h.style))
        .collect();
    assert_eq!(
        highlights,
        [
            (0, 8, Style::Comment),
            (9, 14, Style::Comment),
            (15, 16, Style::Number),
            (19, 23, Style::Function)
        ]
    );
}
