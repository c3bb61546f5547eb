//! Minifies a style sheet.

use anyhow::{Result, anyhow};
use lightningcss::stylesheet::{ParserOptions, PrinterOptions, StyleSheet};

/// The same rules and declarations in fewer bytes. `name` stands for the sheet in an error.
///
/// No browser is named as a target, so no syntax is lowered. `StyleSheet::minify` is not called,
/// because it merges rules and reorders declarations.
pub(crate) fn minify(name: &str, source: &str) -> Result<String> {
    let options = ParserOptions {
        filename: name.to_owned(),
        ..ParserOptions::default()
    };
    let sheet = StyleSheet::parse(source, options).map_err(|error| anyhow!("{error}"))?;
    let printed = sheet.to_css(PrinterOptions {
        minify: true,
        ..PrinterOptions::default()
    })?;
    Ok(printed.code)
}

#[cfg(test)]
mod tests {
    use super::minify;

    #[test]
    fn comments_and_spaces_go_but_not_from_strings() {
        let source = "/* one\n two */\na::after {\n  content: \"/* a  b */\"; /* three */\n}\n";
        assert_eq!(
            minify("a.css", source).unwrap(),
            "a:after{content:\"/* a  b */\"}"
        );
    }

    #[test]
    fn modern_syntax_and_the_order_of_the_cascade_are_kept() {
        for source in [
            ":root{color-scheme:light dark;--text:light-dark(#123,#def)}",
            "a{color:light-dark(#123,#def)}",
            "a{background:color-mix(in srgb, var(--tone) 7%, transparent)}",
            "a{color:red;&:hover{color:tan}.split &{color:#123}}",
            "a{@media (width<720px){color:red}color:tan}",
            "li:has(>input:checked){color:red}",
            "main{container:pane/inline-size}@container pane (width<30em){a{width:50cqi}}",
            "a{color:red}b{color:tan}a{color:tan}",
            "a{margin-top:1px;margin:0;height:100vh;height:100dvh}",
            "a{-webkit-user-select:none;user-select:none}",
        ] {
            assert_eq!(minify("a.css", source).unwrap(), source);
        }
    }

    #[test]
    fn a_broken_sheet_is_named() {
        let error = minify("a.css", "a{}\n..b{}").unwrap_err().to_string();
        assert!(error.contains("a.css:"), "{error}");
    }
}
