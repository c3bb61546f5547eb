//! Input beyond the limits, given to the release command under a cap on memory and on CPU time.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::workbench::{Workbench, conclude};

const CPU_SECONDS: u32 = 10;

pub(super) fn run(product: &Path) -> Result<()> {
    let bench = Workbench::new(product)?;
    let large = bench.write("large.spv", [])?;
    File::create(&large)?.set_len(3 << 30)?;
    let mut zeros = GzEncoder::new(Vec::new(), Compression::best());
    zeros.write_all(&vec![0; 4 << 20])?;
    let bomb = bench.write("bomb.spv.gz", zeros.finish()?.repeat(2048))?;
    let words = [
        0x0723_0203,
        0x0001_0000,
        0,
        u32::MAX,
        0,
        2 << 16 | 19,
        u32::MAX - 1,
    ];
    let bound = bench.write("bound.spv", words.map(u32::to_le_bytes).concat())?;
    let doubling = String::from_iter(
        (1..60).map(|level| format!("#define M{level} M{0} + M{0}\n", level - 1)),
    );
    let macros = bench.write("macros.comp", doubling + "M59")?;
    let structs = String::from_iter(
        (1..100_000).map(|level| format!("%{} = OpTypeStruct %{level} %{level}\n", level + 1)),
    );
    let types = bench.write("types.spvasm", format!("%1 = OpTypeBool\n{structs}"))?;
    let pointers = format!("f(int {})", "*".repeat(100_000));

    // The megabytes of address space, the arguments, and what must be said.
    let path = |it: &Path| it.to_string_lossy().into_owned();
    let cases = [
        (
            64,
            ["dis".to_owned(), path(&large)],
            "larger than the limit of 512 MiB",
        ),
        (1200, ["dis".to_owned(), path(&bomb)], "512 MiB"),
        (64, ["dis".to_owned(), path(&bound)], "large-bound"),
        (64, ["reflect".to_owned(), path(&bound)], "large-bound"),
        (
            256,
            ["intrinsics".to_owned(), path(&macros)],
            "1048576 tokens",
        ),
        (128, ["reflect".to_owned(), path(&types)], "over 256 deep"),
        (64, ["mangle".to_owned(), pointers], "more than 32 levels"),
    ];
    let mut faults = Vec::new();
    for (megabytes, arguments, expected) in &cases {
        let script = format!(
            "ulimit -v {} && ulimit -t {CPU_SECONDS} && exec \"$@\"",
            megabytes << 10
        );
        let output = Command::new("sh")
            .args(["-c", &script, "sh"])
            .arg(product)
            .args(arguments)
            .output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        if !matches!(output.status.code(), Some(0 | 1)) || !said.contains(expected) {
            faults.push(format!(
                "{} ended with {} and no \"{expected}\": {said:.300}",
                arguments[0], output.status
            ));
        }
    }
    println!("limits: {} inputs beyond them, under caps", cases.len());
    conclude(&faults)
}
