//! `spvlens fold` against glslang, and the SPIR-V that it writes against spirv-as and spirv-val.

mod expressions;

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::expressions::{Generator, PRELUDE};
use super::workbench::{Workbench, conclude, items, text};
use crate::tools::Run;

const EXPRESSIONS: usize = 5000;

/// How many of them also have their SPIR-V assembled, a module each.
const DECLARED: usize = 150;

/// Shapes that the random expressions lack.
const AGGREGATES: [&str; 3] = [
    "dmat2x3(1, 2, 3, 4, 5, -0.1)",
    "uint[2][3](uint[3](1, 2, 3), uint[3](3, 2, 1))",
    "f16vec2[](f16vec2(0.1, 65504), f16vec2(6e-8))",
];

/// Each component's bits.
type Bits = Vec<u64>;

pub(super) fn run(product: &Path, seed: u64) -> Result<()> {
    let bench = Workbench::new(product)?;
    let mut generator = Generator::new(seed);
    let typed = Vec::from_iter((0..EXPRESSIONS).map(|_| generator.typed()));
    let texts = Vec::from_iter(typed.iter().map(|(_, text)| text.as_str()));
    let replies = fold(&bench, &texts, &[])?;

    // What is undefined depends on the machine that glslang runs on, and can crash it.
    let cases = typed
        .iter()
        .zip(&replies)
        .filter(|(_, reply)| reply["undefined"].is_null());
    let (typed, replies): (Vec<_>, Vec<_>) = cases
        .map(|((ty, text), reply)| ((&**ty, &**text), reply))
        .unzip();
    let mut wrong = Vec::new();
    for ((&(ty, text), reply), theirs) in typed.iter().zip(&replies).zip(compile(&bench, &typed)?) {
        let expected = bits(reply.get("glslang").unwrap_or(reply))?;
        if reply["type"] != ty || !are_alike(ty, &expected, &theirs) {
            wrong.push(format!(
                "{text}\n  spvlens: {reply}\n  glslang: {ty} {theirs:x?}"
            ));
        }
    }
    let differing = replies
        .iter()
        .filter(|reply| reply["glslang"]["value"].is_string())
        .count();
    println!(
        "defined random expressions: {} of {} as glslang, {differing} of them by the second opinion",
        typed.len() - wrong.len(),
        typed.len()
    );

    // glslang cuts a half's literal toward zero.
    let plain = typed
        .iter()
        .zip(&replies)
        .filter(|((ty, _), _)| !is_half(ty));
    let (literals, replies): (Vec<_>, Vec<&Value>) = plain
        .map(|(&(ty, _), &reply)| ((ty, reply["value"].as_str().unwrap_or_default()), reply))
        .unzip();
    for ((&(ty, text), reply), theirs) in literals
        .iter()
        .zip(&replies)
        .zip(compile(&bench, &literals)?)
    {
        if !are_alike(ty, &bits(reply)?, &theirs) {
            wrong.push(format!("glslang reads {text} as {theirs:x?}"));
        }
    }
    println!("results read back by glslang: {}", literals.len());

    for reply in fold(
        &bench,
        &[&texts[..DECLARED], &AGGREGATES].concat(),
        &["--explain"],
    )? {
        if assemble(&bench, &reply)? != bits(&reply)? {
            wrong.push(format!("the SPIR-V of {} has other bits", reply["value"]));
        }
    }
    println!(
        "results assembled and validated: {}",
        DECLARED + AGGREGATES.len()
    );
    ensure!(
        typed.len() > EXPRESSIONS / 2,
        "most expressions are undefined"
    );
    conclude(&wrong)
}

fn is_half(ty: &str) -> bool {
    ty == "float16_t" || ty.starts_with("f16")
}

/// Equal, give or take which NaN.
fn are_alike(ty: &str, ours: &[u64], theirs: &[u64]) -> bool {
    let is_nan = |bits: u64| match ty {
        _ if is_half(ty) => bits & 0x7fff > 0x7c00,
        _ if ty.starts_with('d') => f64::from_bits(bits).is_nan(),
        _ => ty.starts_with(['f', 'v']) && f32::from_bits(bits as u32).is_nan(),
    };
    let is_alike = |(&a, &b): (&u64, &u64)| a == b || (is_nan(a) && is_nan(b));
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(is_alike)
}

fn bits(reply: &Value) -> Result<Bits> {
    let parse = |hex: &Value| u64::from_str_radix(hex.as_str()?.strip_prefix("0x")?, 16).ok();
    let all = reply["bits"]
        .as_array()
        .and_then(|all| all.iter().map(parse).collect());
    all.with_context(|| format!("no bits in {reply}"))
}

fn fold(bench: &Workbench<'_>, texts: &[&str], switches: &[&str]) -> Result<Vec<Value>> {
    bench.ask(
        &[&["fold"], switches].concat(),
        &texts.join("\n"),
        texts.len(),
    )
}

/// What glslang folds each expression to; no bits where it does not fold.
fn compile(bench: &Workbench<'_>, typed: &[(&str, &str)]) -> Result<Vec<Bits>> {
    let mut shader = format!("{PRELUDE}void main() {{\n");
    for (ty, text) in typed {
        writeln!(shader, "{{ {ty} v = {text}; }}")?;
    }
    let source = bench.write("fold.comp", &(shader + "}\n"))?;
    bench
        .tool("glslang")
        .arg("-V")
        .arg(source)
        .arg("-o")
        .arg(bench.module())
        .read()?;
    let stored = Constants::read(&bench.module())?.stored;
    ensure!(
        stored.len() == typed.len(),
        "glslang made {} stores for {} expressions",
        stored.len(),
        typed.len()
    );
    Ok(stored)
}

/// The last constant of a reply's SPIR-V, which must be valid.
fn assemble(bench: &Workbench<'_>, reply: &Value) -> Result<Bits> {
    let lines = Vec::from_iter(items(&reply["explanation"]["spirv"]).iter().map(text));
    let (capabilities, rest) =
        lines.split_at(lines.partition_point(|line| line.contains("OpCapability")));
    let head = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450";
    let source = bench.write(
        "fold.spvasm",
        [&capabilities.join("\n"), head, &rest.join("\n")].join("\n"),
    )?;
    bench
        .tool("spirv-as")
        .arg(source)
        .arg("-o")
        .arg(bench.module())
        .read()?;
    bench.tool("spirv-val").arg(bench.module()).read()?;
    Ok(Constants::read(&bench.module())?.last)
}

/// What a module's constants are, read without the product.
#[derive(Default)]
struct Constants {
    /// What each `OpStore` to a variable called `v` stores.
    stored: Vec<Bits>,
    last: Bits,
}

impl Constants {
    fn read(module: &Path) -> Result<Self> {
        const NAME: u32 = 5;
        const TYPE_INT: u32 = 21;
        const TYPE_FLOAT: u32 = 22;
        const TRUE: u32 = 41;
        const FALSE: u32 = 42;
        const CONSTANT: u32 = 43;
        const COMPOSITE: u32 = 44;
        const STORE: u32 = 62;

        let bytes = fs::read(module)?;
        let words = Vec::from_iter(
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&word| u32::from_le_bytes(word)),
        );
        let (mut found, mut rest) = (Self::default(), &words[5..]);
        let (mut names, mut widths, mut values) =
            (HashMap::new(), HashMap::new(), HashMap::<u32, Bits>::new());
        while let [first, ..] = *rest {
            let instruction;
            (instruction, rest) = rest.split_at(first as usize >> 16);
            let (id, bits) = match (first & 0xffff, &instruction[1..]) {
                (TRUE, &[_, id]) => (id, vec![1]),
                (FALSE, &[_, id]) => (id, vec![0]),
                (CONSTANT, &[ty, id, word]) => {
                    (id, vec![u64::from(word) & ((1_u64 << widths[&ty]) - 1)])
                }
                (CONSTANT, &[_, id, low, high]) => {
                    (id, vec![u64::from(high) << 32 | u64::from(low)])
                }
                (COMPOSITE, [_, id, parts @ ..]) => (
                    *id,
                    parts.iter().flat_map(|it| values[it].clone()).collect(),
                ),
                (opcode, operands) => {
                    match (opcode, operands) {
                        (NAME, &[id, name]) => _ = names.insert(id, name),
                        (TYPE_INT | TYPE_FLOAT, &[id, width, ..]) => _ = widths.insert(id, width),
                        (STORE, [to, id]) if names.get(to) == Some(&u32::from(b'v')) => {
                            found
                                .stored
                                .push(values.get(id).cloned().unwrap_or_default());
                        }
                        _ => {}
                    }
                    continue;
                }
            };
            found.last.clone_from(&bits);
            values.insert(id, bits);
        }
        Ok(found)
    }
}
