//! One-line shaders on glslang's rules and traps.
//!
//! In `verdicts.tsv`, `tools` is what glslang 16.6 and spirv-val 2026.4 make of each, as in
//! `cases.tsv`, or `crash`. `cargo xtask conformance` asks them again.
#![cfg(not(target_arch = "wasm32"))]

use std::fmt::Write;

use spvlens_diagnostic::{Diagnostic, Severity};
use spvlens_grammar::Version;
use spvlens_intrinsics::{Options, Stage, analyse};

struct Case {
    options: Options,
    tools: &'static str,
    findings: &'static str,
    line: &'static str,
    text: String,
}

impl Case {
    fn check(&self, text: &str) -> Vec<Diagnostic> {
        analyse(text, &self.options).diagnostics
    }
}

fn cases() -> impl Iterator<Item = Case> {
    include_str!("verdicts.tsv").lines().skip(1).map(|row| {
        let [stage, target, tools, findings, line] = Vec::from_iter(row.split('\t'))[..] else {
            panic!("{row}")
        };
        let mut options = Options::default();
        options.environment.stage = Stage::with_suffix(stage);
        options.target = Version::all().find(|version| version.to_string() == target);
        let main = if line.contains("main") {
            ""
        } else {
            "void main() {}"
        };
        let text = format!(
            "#version 460\n#extension GL_EXT_spirv_intrinsics : require\n{}\n{main}",
            line.replace('⏎', "\n")
        );
        Case {
            options,
            tools,
            findings,
            line,
            text,
        }
    })
}

#[test]
fn findings_agree_with_the_tools() {
    for case in cases() {
        let found = case.check(&case.text);
        let allowed = match case.tools {
            "ok" => None..=Some(Severity::Warning),
            "error" => Some(Severity::Error)..=Some(Severity::Error),
            _ => Some(Severity::Warning)..=Some(Severity::Error),
        };
        assert!(
            allowed.contains(&found.iter().map(|it| it.severity).max()),
            "{}: {found:?}",
            case.line
        );
        let names = Vec::from_iter(
            found
                .iter()
                .map(|it| format!("{:?}:{}", it.severity, it.code).to_lowercase()),
        );
        assert_eq!(
            names.join(" "),
            case.findings.trim_start_matches('-'),
            "{}",
            case.line
        );
    }
}

#[test]
fn messages_and_fixes() {
    let mut report = String::new();
    for case in cases() {
        for diagnostic in case.check(&case.text) {
            writeln!(report, "{}: {diagnostic}", diagnostic.code).unwrap();
            let Some(fix) = diagnostic.fix else { continue };
            let mut fixed = case.text.clone();
            fixed.replace_range(fix.span.range(), &fix.replacement);
            assert_eq!(case.check(&fixed), [], "{fixed}");
            writeln!(
                report,
                "  {}: {}",
                fix.label,
                fixed
                    .lines()
                    .skip(2)
                    .find(|line| !line.starts_with('#'))
                    .unwrap()
            )
            .unwrap();
        }
    }
    insta::assert_snapshot!(report);
}
