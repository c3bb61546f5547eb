//! The assembler against spirv-as 2026.4, whose words for each text are in `assembly.tsv`.
#![cfg(not(target_arch = "wasm32"))]

use std::fmt::Write;

use spvlens_diagnostic::Location;
use spvlens_module::{AssemblyOptions, Module, TextOptions, assemble};

fn options(preserve_numeric_ids: bool) -> AssemblyOptions {
    AssemblyOptions {
        preserve_numeric_ids,
        version: None,
    }
}

#[test]
fn each_text_gives_the_words_of_spirv_as_or_is_refused_as_it_is_there() {
    for row in include_str!("assembly.tsv").lines().skip(1) {
        let [text, preserves, expected] = Vec::from_iter(row.split('\t'))[..] else {
            panic!("{row}")
        };
        let assembled = assemble(
            text.replace('⏎', "\n").as_bytes(),
            options(preserves == "yes"),
        );
        let words = [assembled.words[1], assembled.words[3]]
            .into_iter()
            .chain(assembled.words[5..].iter().copied());
        let found = match assembled.diagnostics.iter().any(|it| it.is_error()) {
            true => "refused".to_owned(),
            false => Vec::from_iter(words.map(|word| format!("{word:x}"))).join(" "),
        };
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn every_kind_of_operand_is_assembled_as_spirv_as_does() {
    let text = include_bytes!("../../../tests/fixtures/disassembly/operands.spvasm");
    let module = Module::read(include_bytes!(
        "../../../tests/fixtures/disassembly/operands.spv"
    ))
    .unwrap();
    assert_eq!(
        assemble(text, options(false)).words[3..],
        module.words()[3..]
    );
}

#[test]
fn the_listing_of_a_module_that_is_too_new_assembles_to_the_same_words() {
    for name in [
        "opcode",
        "capability",
        "decoration",
        "mask-bit",
        "ext-inst",
        "ext-set",
    ] {
        let path = format!(
            "{}/../../tests/fixtures/damaged/unknown-{name}.spv",
            env!("CARGO_MANIFEST_DIR")
        );
        let module = Module::read(&std::fs::read(path).unwrap()).unwrap();
        let (mut text, mut raw) = (Vec::new(), TextOptions::default());
        raw.raw_id = true;
        module.write_text(raw, &mut text).unwrap();
        let assembled = assemble(&text, options(true));
        assert_eq!(assembled.words[5..], module.words()[5..], "{name}");
        assert!(
            !assembled.diagnostics.iter().any(|it| it.is_error()),
            "{name}"
        );
    }
}

#[test]
fn each_fault_has_its_place_and_hides_no_other() {
    let text = r#"OpCapabilty Shader
        OpCapability Shadre
        OpCapability 11
        OpCapability 64999
        %u8=OpTypeInt 8 0
        %u8 = OpTypeInt 8 0
        %u8 = OpTypeInt 8 1
        %f = OpTypeFloat 32
        %a = OpConstant %u8 256
        %a = OpConstant %u8 -1
        %a = OpConstant %f inf
        %a = OpConstant %f 1e39
        %a = OpConstant %later 1
        %a = OpLoad %f %p Volatile|Aligend 4
        %a = OpLoad %f %p Aligned
        %a = OpStore %p %a
        OpLoad %f %p
        OpStore %p 1.0
        OpReturn %a
        %a = OpSpecConstantOp %u8 OpIAdd %a %a
        %set = OpExtInstImport "GLSL.std.450"
        %a = OpExtInst %f %set Sqr %a
        %a = OpExtInst %f %set Sqrt %a %a
        %a = OpExtInst %f %f Sqrt %a
        OpUnknown(9, 3) 1
        OpName %a main
        OpName %a "main"#;
    let assembled = assemble(text.as_bytes(), options(false));
    let mut report = String::new();
    for diagnostic in &assembled.diagnostics {
        let Location::Text(span) = diagnostic.location else {
            panic!("{diagnostic:?}")
        };
        let (line, fix) = (
            text[..span.start].lines().count().max(1),
            diagnostic.fix.as_ref().map(|it| &it.replacement),
        );
        writeln!(
            report,
            "{line} {:?} at {}: {diagnostic} {fix:?}",
            diagnostic.severity,
            &text[span.range()]
        )
        .unwrap();
    }
    insta::assert_snapshot!(report);
}

#[test]
fn a_flood_of_errors_and_an_overlong_instruction_are_refused() {
    let codes = |text: String| {
        Vec::from_iter(
            assemble(text.as_bytes(), options(false))
                .diagnostics
                .iter()
                .map(|it| it.code),
        )
    };
    assert_eq!(
        codes("OpNope\n".repeat(100_000))[99..],
        ["unknown-opcode", "too-much"]
    );
    assert_eq!(
        codes(format!("%s = OpString \"{}\"", "x".repeat(65_533 * 4 - 1))),
        [""; 0]
    );
    assert_eq!(
        codes(format!("%s = OpString \"{}\"", "x".repeat(65_533 * 4))),
        ["too-long"]
    );
}
