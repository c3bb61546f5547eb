//! Input beyond the limits, or that names one large thing many times, given to the release command
//! with a limit on memory and on CPU time.

use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::capped;
use super::workbench::{Workbench, conclude};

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
    let doubling = lines(1..60, |level| {
        format!("#define M{level} M{0} + M{0}", level - 1)
    });
    let macros = bench.write("macros.comp", doubling + "M59")?;
    let structs = lines(1..100_000, |level| {
        format!("%{} = OpTypeStruct %{level} %{level}", level + 1)
    });
    let types = bench.write("types.spvasm", format!("%1 = OpTypeBool\n{structs}"))?;
    let shuffle = bench.write("shuffle.spvasm", long_columns())?;
    let padded = bench.write("padded.spvasm", padded_dimensions())?;
    let read_only = bench.write("read-only.spvasm", read_only_blocks())?;
    // A command line on Windows holds 32,767 characters.
    let levels = if cfg!(windows) { 30_000 } else { 100_000 };
    let pointers = format!("f(int {})", "*".repeat(levels));

    // The megabytes of memory, the arguments, and what must be said.
    let on = |command: &str, file: &Path| {
        let words = command.split(' ').map(str::to_owned);
        Vec::from_iter(words.chain([file.to_string_lossy().into_owned()]))
    };
    let cases = [
        (64, on("dis", &large), "larger than the limit of 512 MiB"),
        (64, on("fold --file", &large), "larger than the limit"),
        (64, on("intrinsics", &large), "larger than the limit"),
        (1200, on("dis", &bomb), "unpacks to more than"),
        (64, on("dis", &bound), "large-bound"),
        (64, on("reflect", &bound), "large-bound"),
        (256, on("intrinsics", &macros), "1048576 tokens"),
        (128, on("reflect", &types), "more than 256 deep"),
        (64, on("reflect", &shuffle), "shuffled"),
        (128, on("reflect --c", &padded), "as plain bytes"),
        (128, on("needs", &read_only), "Vulkan 1.0"),
        (
            64,
            vec!["mangle".to_owned(), pointers],
            "more than 32 levels",
        ),
    ];
    let mut faults = Vec::new();
    for (megabytes, arguments, expected) in &cases {
        let fault = match capped::run(product, arguments, *megabytes)? {
            Ok(said) if said.contains(expected) => continue,
            Ok(said) => format!("said no \"{expected}\": {said:.300}"),
            Err(fault) => fault,
        };
        faults.push(format!("{} {fault}", arguments[0]));
    }
    let (count, method) = (cases.len(), capped::METHOD);
    println!("limits: {count} inputs at or beyond them, {method}");
    conclude(&faults)
}

fn lines(numbers: Range<u32>, line: impl Fn(u32) -> String) -> String {
    numbers.map(|it| line(it) + "\n").collect()
}

/// Each component of a shuffle is a column of 4,096 zeros.
fn long_columns() -> String {
    "%f = OpTypeFloat 32  %v = OpTypeVector %f 4096  %m = OpTypeMatrix %v 4
    %null = OpConstantNull %m  %shuffled = OpSpecConstantOp %v VectorShuffle %null %null"
        .to_owned()
        + &" 0".repeat(60_000)
}

/// Each member has 250 dimensions, and each of those needs padding.
fn padded_dimensions() -> String {
    [
        lines(0..4000, |at| {
            format!("OpMemberDecorate %block {at} Offset {}", at * 4096)
        }),
        lines(1..251, |at| {
            format!("OpDecorate %a{at} ArrayStride {}", 16 * at)
        }),
        "%a0 = OpTypeInt 32 0  %one = OpConstant %a0 1\n".to_owned(),
        lines(1..251, |at| {
            format!("%a{at} = OpTypeArray %a{} %one", at - 1)
        }),
        format!("%block = OpTypeStruct{}\n", " %a250".repeat(4000)),
        "%pointer = OpTypePointer Uniform %block  %buffer = OpVariable %pointer Uniform".to_owned(),
    ]
    .concat()
}

/// Each variable is read-only through each of its block's members.
fn read_only_blocks() -> String {
    [
        "OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint Fragment %main \"main\"
        OpDecorate %block BufferBlock\n"
            .to_owned(),
        lines(0..30_000, |at| {
            format!("OpMemberDecorate %block {at} NonWritable")
        }),
        format!(
            "%int = OpTypeInt 32 0  %block = OpTypeStruct{}\n",
            " %int".repeat(30_000)
        ),
        "%pointer = OpTypePointer Uniform %block\n".to_owned(),
        lines(0..30_000, |at| {
            format!("%v{at} = OpVariable %pointer Uniform")
        }),
        "%void = OpTypeVoid  %type = OpTypeFunction %void
        %main = OpFunction %void None %type  %start = OpLabel  OpReturn  OpFunctionEnd"
            .to_owned(),
    ]
    .concat()
}
