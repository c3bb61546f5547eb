//! The verdicts that the tests of `spvlens-intrinsics` rest on, given again by the tools; and for
//! each valid shader, the product's SPIR-V and requirements against the real module.

use std::fs;

use anyhow::{Context, Result};

use super::shader::{PRELUDE, Shader};
use crate::conformance::workbench::{Workbench, items, text};
use crate::tools::{self, Run};

pub(super) fn run(bench: &Workbench<'_>) -> Result<Vec<String>> {
    let folder = tools::root().join("crates/intrinsics/tests");
    let (files, lines) = (
        fs::read_to_string(folder.join("cases/cases.tsv"))?,
        fs::read_to_string(folder.join("verdicts.tsv"))?,
    );
    let mut cases = Vec::new();
    for cells in files
        .lines()
        .skip(1)
        .map(|row| Vec::from_iter(row.split('\t')))
    {
        let (_, stage) = cells[0].rsplit_once('.').context("a case has no stage")?;
        cases.push((
            cells[0],
            stage,
            "1.6",
            cells[1],
            fs::read_to_string(folder.join("cases").join(cells[0]))?,
        ));
    }
    for cells in lines
        .lines()
        .skip(1)
        .map(|row| Vec::from_iter(row.split('\t')))
    {
        let main = if cells[4].contains("main") {
            ""
        } else {
            "void main() {}\n"
        };
        cases.push((
            cells[4],
            cells[0],
            cells[1],
            cells[2],
            format!("{PRELUDE}{}\n{main}", cells[4].replace('⏎', "\n")),
        ));
    }

    let (mut faults, mut compared) = (Vec::new(), 0);
    // A crash is undefined behaviour, which another machine need not repeat.
    let repeatable = Vec::from_iter(cases.iter().filter(|case| case.3 != "crash"));
    for (name, stage, target, recorded, text) in &repeatable {
        let shader = Shader {
            text,
            stage,
            target,
        };
        let verdict = match shader.compile(bench, &[])? {
            Err(_) => "error",
            Ok(_) if shader.validate(bench)?.is_some() => "invalid",
            Ok(_) => "ok",
        };
        if verdict != *recorded {
            faults.push(format!("{name}: the tools say {verdict}, not {recorded}"));
        } else if verdict == "ok" {
            let real = bench
                .tool("spirv-dis")
                .args(["--raw-id", "--no-indent"])
                .arg(bench.module())
                .read()?;
            let claimed = claims(&shader, bench)?;
            compared += claimed.len();
            let lacking = claimed
                .iter()
                .filter(|claim| !real.lines().any(|line| is_alike(claim, line)));
            faults.extend(lacking.map(|claim| format!("{name}: the module has no `{claim}`")));
        }
    }
    println!(
        "verdicts of glslang and spirv-val: {} given again; {compared} lines of SPIR-V compared",
        repeatable.len()
    );
    Ok(faults)
}

/// The instructions that the product says the module has.
fn claims(shader: &Shader<'_>, bench: &Workbench<'_>) -> Result<Vec<String>> {
    let reply = shader.check(bench)?;
    // A valid module may lack a capability because the call that needs it is not reached.
    if items(&reply["requirements"])
        .iter()
        .any(|it| it["origin"] == "missing")
    {
        return Ok(Vec::new());
    }
    let reached = items(&reply["declarations"])
        .iter()
        .filter(|it| !it["remark"].as_str().is_some_and(|it| it.contains("main")));
    let mut claims = Vec::from_iter(reached.flat_map(|it| items(&it["spirv"])).map(text));
    for requirement in items(&reply["requirements"])
        .iter()
        .filter(|it| it["origin"] != "missing")
    {
        let name = &requirement["name"]["text"];
        claims.push(match requirement["is_extension"] == true {
            true => format!("OpExtension {name}"),
            false => format!("OpCapability {}", name.as_str().unwrap_or_default()),
        });
    }
    Ok(claims)
}

/// Any id matches any other, and a literal that each call gives matches any word.
fn is_alike(claim: &str, line: &str) -> bool {
    let claim = claim.split(" ; the call").next().unwrap_or(claim);
    let fits = |(ours, theirs): (&str, &str)| {
        ours == theirs
            || ours.starts_with('<')
            || (ours.starts_with('%') && theirs.starts_with('%'))
    };
    claim.split(' ').count() == line.split(' ').count()
        && claim.split(' ').zip(line.split(' ')).all(fits)
}
