//! What a preprocessor needs from the lexer.

use spvlens_glsl::{TokenKind, lex};

/// The tokens, each after `$` if it starts a line, `_` if it follows space, and `|` otherwise.
fn layout(source: &str) -> String {
    let mark = |token: &spvlens_glsl::Token<'_>| match (token.starts_line, token.follows_space) {
        (true, _) => format!("${}", token.text),
        (_, true) => format!("_{}", token.text),
        _ => format!("|{}", token.text),
    };
    lex(source).tokens.iter().map(mark).collect()
}

#[test]
fn lines_end_only_outside_continuations_and_block_comments() {
    assert_eq!(
        layout("#define F(x) a##x \\\r\n #x /*\n*/ y // c \\\n d\rz"),
        "$#|define_F|(|x|)_a|##|x_#|x_y$z"
    );
}

#[test]
fn the_longest_token_wins() {
    assert_eq!(
        layout("a<<=b>>c^^d+++e::f"),
        "$a|<<=|b|>>|c|^^|d|++|+|e|::|f"
    );
    assert_eq!(
        layout("1.e-3lf+.5-0xe+1.0.xx-2e+y"),
        "$1.e-3lf|+|.5|-|0xe|+|1.0|.|xx|-|2e|+|y"
    );
}

#[test]
fn a_continuation_joins_a_token_and_spans_stay_in_the_source() {
    let source = "\\\nve\\\nc3\\\n(";
    let tokens = lex(source).tokens;
    let written: Vec<_> = tokens
        .iter()
        .map(|token| &source[token.span().range()])
        .collect();
    assert_eq!(written, ["ve\\\nc3", "("]);
    assert!(tokens[0].is("vec3"));
}

#[test]
fn strings_keep_escapes_and_end_with_their_line() {
    let lexed = lex("\"a\\\"//b\\\\\" \"open\n@ é /* c */");
    let found: Vec<_> = lexed
        .tokens
        .iter()
        .map(|token| (token.kind, &*token.text))
        .collect();
    let other = |text| (TokenKind::Other, text);
    assert_eq!(
        found,
        [
            (TokenKind::String, r#""a\"//b\\""#),
            other("\"open"),
            other("@"),
            other("é")
        ]
    );
    assert_eq!(lexed.comments.len(), 1);
}
