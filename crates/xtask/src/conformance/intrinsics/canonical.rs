//! The canonical strings of random decorations, against those that `glslang -i` prints.

use std::fmt::Write;

use anyhow::{Result, anyhow};
use fastrand::Rng;

use super::shader::{PRELUDE, Shader};
use crate::conformance::workbench::{Workbench, items};

const VARIABLES: usize = 400;

const NAMES: &str =
    "const int I = -7; const uint U = 3u << 30; const float F = 1.0 / 3.0; const bool B = 2 > 1;
layout(constant_id = 0) const int S = 1; float other;\n";

const NUMBERS: [&str; 12] = [
    "0",
    "14",
    "30",
    "0x2d",
    "055",
    "46",
    "5634",
    "5635",
    "5636",
    "9999",
    "0xffffffff",
    "0x80000000",
];
const LITERALS: [&str; 16] = [
    "0",
    "16",
    "0xFFFFFFFF",
    "017",
    "7u",
    "0xFFFFFFFFu",
    "true",
    "false",
    "1.5",
    "1e-7",
    "0.1f",
    ".5e3",
    "16777217.0",
    "1e30",
    "0.0000005",
    "2.5e-6",
];
const IDS: [&str; 6] = ["I", "U", "F", "B", "S", "other"];
const STRINGS: [&str; 6] = [
    r#""a""#,
    r#""b c""#,
    r#""""#,
    r#""x, y) z""#,
    r#""\x41\102\"\\""#,
    r#""// no""#,
];

pub(super) fn run(bench: &Workbench<'_>, seed: u64) -> Result<Vec<String>> {
    let mut random = Rng::with_seed(seed);
    let mut text = [PRELUDE, NAMES].concat();
    for index in 0..VARIABLES {
        // Two spellings of 45 must not meet.
        let mut numbers = Vec::from(NUMBERS);
        numbers.remove(3 + random.usize(..2));
        random.shuffle(&mut numbers);
        for number in &numbers[..random.usize(1..6)] {
            let (suffix, pool, least) = match random.u32(..3) {
                0 => ("", LITERALS.to_vec(), 0),
                1 => ("_id", [&LITERALS[..], &IDS, &IDS].concat(), 1),
                _ => ("_string", STRINGS.to_vec(), 1),
            };
            let requirements = if random.bool() {
                ""
            } else {
                "capabilities = [11], "
            };
            let operands = (0..random.usize(least..4))
                .map(|_| format!(" ,{}", pool[random.usize(..pool.len())]));
            write!(
                text,
                "spirv_decorate{suffix}({requirements}{number}{}) ",
                String::from_iter(operands)
            )?;
        }
        writeln!(text, "int v{index};")?;
    }
    let shader = Shader {
        text: &(text + "void main() {}\n"),
        stage: "comp",
        target: "1.6",
    };
    let tree = shader
        .compile(bench, &["-i"])?
        .map_err(|printed| anyhow!("glslang refuses the decorations: {printed:.600}"))?;
    let reply = shader.check(bench)?;
    let mut faults = Vec::new();
    for index in 0..VARIABLES {
        let line = tree
            .lines()
            .find(|line| line.contains(&format!("'v{index}'")))
            .unwrap_or_default();
        let theirs = line
            .find("spirv_decorate")
            .and_then(|start| line[start..].rsplit_once(" temp"))
            .map(|it| it.0);
        let ours = items(&reply["declarations"])
            .get(index)
            .and_then(|it| it["decorate_string"].as_str());
        if ours.is_none() || ours != theirs {
            faults.push(format!("spvlens: {ours:?}\nglslang: {line}"));
        }
    }
    println!(
        "canonical decorate strings: {} of {VARIABLES} as glslang",
        VARIABLES - faults.len()
    );
    Ok(faults)
}
