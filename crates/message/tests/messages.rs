//! What is picked out of the messages that layers, drivers and linkers write.

use spvlens_message::{Name, Place, is_message, names, places};

fn spelled(text: &str) -> Vec<String> {
    let spell = |name| match name {
        Name::Item(item) => item.name().into_owned(),
        Name::Vulkan(name) => format!("vulkan {name}"),
        Name::Symbol(symbol) => format!("symbol {symbol}"),
    };
    let found = names(text, 3, |word| word == "shaderInt64");
    found.into_iter().map(spell).collect()
}

#[test]
fn each_name_is_found_once_up_to_the_limit() {
    assert_eq!(
        spelled("OpCapability Int64: SpvCapabilityInt64 needs shaderInt64 for _Z3absi in OpIMul"),
        ["Int64", "vulkan shaderInt64", "symbol _Z3absi"]
    );
}

#[test]
fn a_plain_word_or_a_number_is_a_capability_only_where_the_text_says_so() {
    assert!(spelled("Shader 11 has an Image").is_empty());
    assert_eq!(spelled("capabilities: Shader Kernel"), ["Shader", "Kernel"]);
    assert_eq!(spelled("capability 11, opcode 132"), ["Int64", "OpIMul"]);
}

#[test]
fn the_words_around_a_number_say_which_kind_of_place_it_is() {
    use Place::{Byte, Id, Instruction, Name, SourceLine, Word};
    let cases: [(&str, &[Place<'_>]); 7] = [
        ("ID 7 and %main", &[Id(7), Name("%main")]),
        ("error: line 12: bad", &[Instruction(12)]),
        ("at word offset 1,234", &[Word(1234)]),
        ("1320 bytes into the binary", &[Byte(1320)]),
        ("in blur.comp:9", &[SourceLine("in blur.comp", 9)]),
        ("the mask 0x10 takes 4 bytes", &[]),
        ("24", &[Id(24), Instruction(24), Byte(24)]),
    ];
    for (text, expected) in cases {
        assert_eq!(places(text), expected, "{text}");
    }
}

#[test]
fn prose_in_a_comment_or_a_string_does_not_make_code_a_message() {
    assert!(is_message("error: bad operand\n%1 = OpIMul %2 %3 %4"));
    assert!(!is_message("; this is not the end\n%1 = OpIMul %2 %3 %4"));
    assert!(!is_message("OpName %1 \"this is not the end\""));
}
