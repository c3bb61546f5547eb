//! The export request as the page asks it.

use spvlens_engine::Engine;
use spvlens_protocol::Ask;
use spvlens_protocol::export::{Export, Exported, Format};

fn ask(format: Format, kinds: Option<&[&str]>, grammar: Option<&[u8]>) -> Exported {
    let request = Export {
        format,
        kinds: kinds.map(|kinds| kinds.iter().map(|&kind| kind.to_owned()).collect()),
        grammar: grammar.map(|_| "grammar.json".to_owned()),
    };
    let reply = Engine::default()
        .answer(&request.into(), grammar.unwrap_or_default())
        .unwrap();
    Export::answer(reply).unwrap()
}

/// `text` with CRLF: in each encoding with a byte order mark, and in UTF-8 without.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let text = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    vec![
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        marked.clone().into_bytes(),
        text.into_bytes(),
    ]
}

#[test]
fn utf16_without_a_byte_order_mark_is_refused_with_that_cause() {
    let grammar =
        Vec::from_iter(r#"{"instructions": []}"#.encode_utf16().flat_map(u16::to_le_bytes));
    let exported = ask(Format::C, None, Some(&grammar));
    assert!(exported.diagnostics[0].message.contains("byte order mark"));
}

#[test]
fn choices_are_grouped_and_follow_the_format() {
    let groups = |exported: &Exported| {
        let mut groups: Vec<_> = exported.kinds.iter().map(|k| k.group.as_str()).collect();
        groups.dedup();
        groups.join(", ")
    };
    let c = ask(Format::C, None, None);
    assert_eq!(c.file_name, "spirv_info.c");
    assert_eq!(c.source, spvlens_engine::grammar_revision());
    assert_eq!(groups(&c), "Instructions, Enumerations, Masks");
    assert_eq!(c.kinds.iter().filter(|kind| kind.chosen).count(), 10);
    assert_eq!((c.kinds.len(), c.kinds[0].entries), (59, 876));
    assert_eq!(
        groups(&ask(Format::Rust, None, None)),
        "Instructions, Enumerations, Masks, Extended sets, Kinds of extended sets"
    );
}

#[test]
fn every_choice_can_be_asked_for_by_its_name() {
    for &format in Format::ALL {
        let all = ask(format, Some(&["all"]), None);
        let names: Vec<_> = all.kinds.iter().map(|kind| kind.name.as_str()).collect();
        assert!(!all.text.is_empty());
        assert_eq!(ask(format, Some(&names), None), all);
    }
}

#[test]
fn the_choices_stay_when_nothing_can_be_written() {
    let none = ask(Format::C, Some(&[]), None);
    assert!(none.text.is_empty() && none.diagnostics.is_empty() && !none.kinds.is_empty());
    let wrong = ask(Format::C, Some(&["Dimm"]), None);
    assert!(wrong.text.is_empty() && wrong.kinds == none.kinds);
    let refusal = &wrong.diagnostics[0];
    assert_eq!(
        (refusal.code.as_str(), refusal.line),
        ("unknown-kind", None)
    );
}

#[test]
fn every_encoding_gives_the_same_text_and_places() {
    let grammar = "{\"instructions\": [\n{\"😀\": 0, \"opname\": \"OpLoad\", \"opcode\": 61}]}";
    for bytes in encodings(grammar) {
        let exported = ask(Format::C, Some(&["Op"]), Some(&bytes));
        assert!(exported.text.contains("case SpvOpLoad:"), "{bytes:?}");
    }
    for bytes in encodings(&grammar.replace("61", "-1")) {
        let exported = ask(Format::C, None, Some(&bytes));
        assert_eq!(exported.diagnostics[0].place(), "2:40");
        assert_eq!(exported.text, "");
    }
}

#[test]
fn other_files_are_errors() {
    let large = vec![b' '; spvlens_export::MAX_GRAMMAR_BYTES + 1];
    for (bytes, code) in [
        (&b""[..], "not-json"),
        (b"\x03\x02\x23\x07\x00\xff", "not-json"),
        (b"\xff\xfe{\0\0\xd8x", "not-json"),
        (&large, "too-large"),
    ] {
        assert_eq!(ask(Format::C, None, Some(bytes)).diagnostics[0].code, code);
    }
}
