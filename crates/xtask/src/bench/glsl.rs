//! The memory that `spvlens fold` and `spvlens intrinsics` need for long GLSL texts.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::{MEGABYTE, peak};

/// A text: its name, its start, the piece that repeats, and its end. `@` in the piece is its number.
type Shape = (&'static str, &'static str, &'static str, &'static str);

const CONSTANTS: [Shape; 6] = [
    (
        "float array",
        "const float a[] = float[](",
        "0.@, ",
        "0.5);",
    ),
    ("array of digits", "const float a[] = float[](", "1,", "1);"),
    (
        "array of vectors",
        "const vec3 a[] = vec3[](",
        "vec3(@, 0.1, 2), ",
        "vec3(0));",
    ),
    ("declarations", "", "const float a@ = 0.@;\n", ""),
    ("long sum", "const float a = ", "1+", "1;"),
    ("sum with an unknown", "in float x; float a = x", "+1", ";"),
];

/// A branch with a qualifier, for which the whole text is read a second time.
const BRANCH: &str = "#ifdef OTHER\nspirv_decorate(0) float other;\n#endif\n";

const QUALIFIERS: [Shape; 7] = [
    (
        "decorations after a branch",
        BRANCH,
        "spirv_decorate(0) float a@;\n",
        "",
    ),
    (
        "instructions after a branch",
        BRANCH,
        "spirv_instruction(id = 129) float f@(float a, float b);\n",
        "",
    ),
    (
        "a branch for each decoration",
        "",
        "#ifdef A@\nspirv_decorate(0) float a@;\n#endif\n",
        "",
    ),
    ("decorations", "", "spirv_decorate(0) float a@;\n", ""),
    (
        "instructions",
        "",
        "spirv_instruction(id = 129) float f@(float a, float b);\n",
        "",
    ),
    (
        "requirements",
        "",
        "spirv_instruction(extensions = [\"SPV_KHR_shader_clock\"], capabilities = [5055], id = 5056) uvec2 f@(uint scope);\n",
        "",
    ),
    (
        "calls",
        "spirv_instruction(id = 129) float add(float a, float b);\nvoid main() {\nfloat x;\n",
        "x = add(x, 1.0);\n",
        "}",
    ),
];

/// Prints a row for each command: the highest peak among the shapes, with and without `--json`.
pub(super) fn memory(product: &Path, scratch: &Path) -> Result<()> {
    println!("\nPeak resident memory in MB, for the shape of GLSL that needs most");
    let file = scratch.join("long.glsl");
    let for_intrinsics = [&CONSTANTS[..], &QUALIFIERS].concat();
    for (arguments, bytes, shapes) in [
        (&["fold", "--file"][..], 400_000, &CONSTANTS[..]),
        (&["intrinsics"], 1_300_000, &for_intrinsics),
    ] {
        let mut highest = (0, "");
        for &shape in shapes {
            fs::write(&file, generate(shape, bytes))?;
            for flags in [&[][..], &["--json"]] {
                let mut command = Command::new(product);
                command.args(arguments).arg(&file).args(flags);
                highest = highest.max((peak::bytes(&command)?, shape.0));
            }
        }
        let megabytes = |bytes: f64| bytes / MEGABYTE as f64;
        let work = format!("{}, {} MB", arguments[0], megabytes(bytes as f64));
        println!(
            "{work:<24}{:>8.1}  {}",
            megabytes(highest.0 as f64),
            highest.1
        );
    }
    Ok(())
}

fn generate((_, start, piece, end): Shape, bytes: usize) -> String {
    let (mut text, mut number) = (start.to_owned(), 0);
    while text.len() < bytes {
        text += &piece.replace('@', &number.to_string());
        number += 1;
    }
    text + end
}
