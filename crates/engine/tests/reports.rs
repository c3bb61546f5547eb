//! Modules that other tools were reported to fail on.

mod open;

use open::{Module, numbers, text};
use spvlens_protocol::Severity;

fn report(name: &str) -> Module {
    Module::fixture(&format!("reports/{name}.spv"))
}

fn lines(module: &mut Module) -> Vec<String> {
    module.rows(numbers()).iter().map(text).collect()
}

#[track_caller]
fn only_finding(module: &Module, severity: Severity, offset: u32, words: &str) {
    let [found] = &module.opened.diagnostics[..] else {
        panic!("{:?}", module.opened.diagnostics);
    };
    assert_eq!(
        (found.severity, found.offset),
        (severity, Some(offset)),
        "{found:?}"
    );
    assert!(found.message.contains(words), "{found:?}");
}

#[test]
fn an_offset_in_a_log_leads_to_a_source_line() {
    let mut module = report("log-byte-offset");
    assert_eq!(
        text(&module.find("SPIR-V offset 1516").places[0].row),
        "%37 = OpIMul %34 %35 %36"
    );
    assert_eq!(module.select("%37").source.unwrap().label, "input.comp:8");
}

#[test]
fn an_unknown_capability_stops_nothing() {
    let mut module = report("bin-unknown-capability");
    let lines = lines(&mut module);
    assert_eq!((lines.len(), &*lines[1]), (11, "OpCapability 64999"));
    only_finding(&module, Severity::Warning, 0x20, "64999");
}

#[test]
fn the_instruction_with_id_zero_is_shown() {
    let mut module = report("bin-id-zero");
    let rows = module.rows(numbers());
    assert_eq!(
        (rows.len(), rows[10].offset, &*text(&rows[10])),
        (14, 0xa4, "%7 = OpIAdd %5 %6 %0")
    );
    only_finding(&module, Severity::Error, 0xa4 + 16, "0");
    assert_eq!(module.opened.diagnostics[0].row, Some(10));
}

#[test]
fn strings_are_right_in_a_big_endian_module() {
    let mut module = report("bin-big-endian");
    let big = lines(&mut module);
    assert_eq!(
        (big.len(), &*big[1]),
        (25, "%1 = OpExtInstImport \"GLSL.std.450\"")
    );
    assert_eq!(big, lines(&mut report("bin-little-endian")));
    only_finding(&module, Severity::Note, 0, "big-endian");
}

#[test]
fn narrow_and_infinite_constants_read_as_in_spirv_dis() {
    let mut lines = lines(&mut report("bin-narrow-constants"));
    lines.retain(|line| line.contains("OpConstant"));
    let expected = [
        "%8 = OpConstant %5 0x1.8p+0",
        "%9 = OpConstant %6 -300",
        "%10 = OpConstant %7 -5",
        "%12 = OpConstant %11 0x1p+128",
        "%13 = OpConstant %11 0x1.8p+128",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_specialization_operation_is_listed() {
    let mut module = report("bin-spec-constant-op");
    assert!(lines(&mut module).contains(&"%14 = OpSpecConstantOp %6 IMul %12 %13".to_owned()));
    assert_eq!(module.opened.diagnostics, []);
}

#[test]
fn a_count_of_words_taken_for_bytes_is_suspected() {
    let mut module = report("bin-truncated");
    assert_eq!(lines(&mut module).len(), 4);
    only_finding(
        &module,
        Severity::Error,
        0x5c,
        "count of words may have been used as a count of bytes",
    );
}

#[test]
fn a_direct3d_container_is_named() {
    let module = report("bin-not-spirv");
    assert_eq!(module.opened.summary, None);
    only_finding(&module, Severity::Error, 0, "DXBC");
    only_finding(&module, Severity::Error, 0, "-spirv");
}
