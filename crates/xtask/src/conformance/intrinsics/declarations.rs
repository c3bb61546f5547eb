//! What `spvlens declare` writes, compiled.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::shader::{PRELUDE, Shader, errors};
use crate::codegen::khronos::{Entry, Registry};
use crate::conformance::sweep::UNREADABLE;
use crate::conformance::workbench::{Workbench, items, text};
use crate::tools::{self, Run};

/// A term, a stage, a target, what stands for each placeholder in turn, and the rest of the shader.
#[rustfmt::skip]
const VALID: &[(&str, &str, &str, &str, &str)] = &[
    ("OpReadClockKHR", "comp", "1.0", "uvec2", "void main() { spvReadClockKHR(3u); }"),
    ("OpAtomicFAddEXT", "comp", "1.3", "float;float;float", "shared float s; void main() { spvAtomicFAddEXT(s, 2u, 0u, 1.0); }"),
    ("OpGroupNonUniformIAdd", "comp", "1.3", "int;int;uint", "void main() { spvGroupNonUniformIAdd(3u, 0u, 1); }"),
    ("OpGroupNonUniformRotateKHR", "comp", "1.3", "int;int;uint;uint", "void main() { spvGroupNonUniformRotateKHR(3u, 1, 1u, 4u); }"),
    ("OpLoad", "vert", "1.0", "int;int", "int a; void main() { spvLoad(a); spvLoad(a, 1u); }"),
    ("OpCopyMemory", "vert", "1.6", "int;int", "int a, b; void main() { spvCopyMemory(a, b); }"),
    ("OpCompositeExtract", "vert", "1.0", "float;vec2", "void main() { spvCompositeExtract(vec2(1), 1u); }"),
    ("OpSDot", "comp", "1.0", "int;ivec2;ivec2", "spirv_instruction(capabilities = [6016], id = 0) void more(); void main() { spvSDot(ivec2(1), ivec2(2)); }"),
    ("OpDemoteToHelperInvocation", "frag", "1.0", "", "void main() { spvDemoteToHelperInvocation(); }"),
    ("OpAssumeTrueKHR", "comp", "1.6", "bool", "void main() { spvAssumeTrueKHR(true); }"),
    ("GLSL.std.450:NClamp", "frag", "1.0", "float;float;float;float", "void main() { spvNClamp(1.0, 0.0, 2.0); }"),
    ("GLSL.std.450:Modf", "frag", "1.0", "float;float;float", "void main() { float i; spvModf(1.5, i); }"),
    ("FMid3AMD", "frag", "1.0", "float;float;float;float", "void main() { spvFMid3AMD(1.0, 0.0, 2.0); }"),
    ("NonSemantic.DebugBreak:1", "comp", "1.0", "", "void main() { spvDebugBreak(); }"),
    ("OpTypeRayQueryKHR", "comp", "1.4", "", "SpvRayQueryKHR q; void main() {}"),
    ("OpTypeVector", "comp", "1.0", "float;3", "SpvVector v; void main() {}"),
    ("OpTypeArray", "comp", "1.0", "vec2;5", "SpvArray a; void main() {}"),
    ("Decoration:NoPerspective", "frag", "1.0", "layout(location = 0) in float a", "void main() {}"),
    ("Decoration:Location", "vert", "1.0", "3;out float a", "void main() {}"),
    ("Decoration:UserSemantic", "vert", "1.0", "\"COLOR\";layout(location = 0) out float a", "void main() {}"),
    ("Decoration:UniformId", "comp", "1.4", "3;int a", "void main() {}"),
    ("BuiltIn:FragStencilRefEXT", "frag", "1.0", "out;int", "void main() {}"),
    ("BuiltIn:ViewIndex", "vert", "1.0", "in;int", "void main() {}"),
    ("ExecutionMode:DenormPreserve", "comp", "1.0", "32", "void main() {}"),
    ("ExecutionMode:MaximallyReconvergesKHR", "comp", "1.3", "", "void main() {}"),
    ("ExecutionMode:LocalSizeId", "comp", "1.6", "8;4;1", "void main() {}"),
    ("StorageClass:Workgroup", "comp", "1.0", "uint", "void main() { spvWorkgroup = 1u; }"),
    ("StorageClass:RayPayloadKHR", "rgen", "1.4", "vec4", "void main() { spvRayPayloadKHR = vec4(1); }"),
];

/// What a shader needs to call the interlock instructions.
const INTERLOCK_MODE: &str = "spirv_execution_mode(extensions = [\"SPV_EXT_fragment_shader_interlock\"], capabilities = [5378], 5366);\n";

pub(super) fn run(bench: &Workbench<'_>, headers: &tools::Headers) -> Result<Vec<String>> {
    Ok([validated(bench)?, every_one(bench, headers)?].concat())
}

fn declare(bench: &Workbench<'_>, terms: &[String]) -> Result<Vec<Value>> {
    bench.ask(&["declare", "-"], &terms.join("\n"), terms.len())
}

/// A template with each placeholder replaced.
fn filled(reply: &Value, mut filling: impl FnMut(&str) -> String) -> String {
    let fillings = Vec::from_iter(items(&reply["placeholders"]).iter().map(|it| {
        (
            &it["name"],
            filling(it["blank"].as_str().unwrap_or_default()),
        )
    }));
    let fill = |piece: &str| {
        let word = piece.trim_end_matches(|it: char| !it.is_alphanumeric());
        fillings
            .iter()
            .find(|(name, _)| *name == word)
            .map_or(piece.to_owned(), |(_, text)| piece.replace(word, text))
    };
    let pieces = reply["text"]
        .as_str()
        .unwrap_or_default()
        .split_inclusive(|it: char| !it.is_alphanumeric() && it != '_');
    pieces.map(fill).collect()
}

/// Some of each kind, with real types, must be valid and get no finding.
fn validated(bench: &Workbench<'_>) -> Result<Vec<String>> {
    let replies = declare(
        bench,
        &Vec::from_iter(VALID.iter().map(|row| row.0.to_owned())),
    )?;
    let mut faults = Vec::new();
    for (&(term, stage, target, fillings, rest), reply) in VALID.iter().zip(replies) {
        let mut fillings = fillings.split(';');
        let declaration = filled(&reply, |_| fillings.next().unwrap_or_default().to_owned());
        let shader = Shader {
            text: &[PRELUDE, &declaration, rest].concat(),
            stage,
            target,
        };
        let complaint = match shader.compile(bench, &[])? {
            Ok(_) => shader.validate(bench)?,
            Err(printed) => Some(printed),
        };
        let findings = shader.check(bench)?["diagnostics"].take();
        if complaint.is_some() || !items(&findings).is_empty() || declaration.is_empty() {
            faults.push(format!("{term}: {complaint:?} {findings}\n{declaration}"));
        }
    }
    println!(
        "declarations with real types: {} of {} valid",
        VALID.len() - faults.len(),
        VALID.len()
    );
    Ok(faults)
}

/// Everything that can be declared, with types that mean nothing, must compile to the instruction
/// or enumerant that was asked for, with operands that spirv-dis can read.
fn every_one(bench: &Workbench<'_>, headers: &tools::Headers) -> Result<Vec<String>> {
    let registry = Registry::load(headers)?;
    let mut tables = vec![("Op", &registry.core.instructions)];
    let is_selected =
        |name: &str| ["ExecutionMode", "Decoration", "BuiltIn", "StorageClass"].contains(&name);
    tables.extend(
        registry
            .core
            .operand_kinds
            .iter()
            .filter(|it| is_selected(&it.name))
            .map(|it| (&*it.name, &it.enumerants)),
    );
    tables.extend(
        registry
            .sets
            .iter()
            .map(|(name, set)| (&**name, &set.instructions)),
    );

    let (mut faults, mut written, mut refused, mut miscompiled) = (Vec::new(), 0, 0, 0);
    for (table, entries) in tables {
        let entries = Vec::from_iter(entries.iter().filter(|entry| entry.name != UNREADABLE));
        let terms = Vec::from_iter(
            entries
                .iter()
                .map(|entry| format!("{table}:{}", entry.value)),
        );
        let (mut declarations, mut body, mut expected) = (String::new(), String::new(), Vec::new());
        for (index, reply) in declare(bench, &terms)?.iter().enumerate() {
            if reply["diagnostics"][0]["code"] == "not-declarable" {
                refused += 1;
                continue;
            }
            let declaration = filled(reply, |blank| match blank {
                "type" => "uint".to_owned(),
                "string" => "\"a\"".to_owned(),
                "float" => "1.0".to_owned(),
                "direction" => "out".to_owned(),
                "declaration" => format!("uint decorated{index}"),
                // No integer has 0 bits.
                _ if reply["text"].to_string().contains("// OpTypeInt") => "16".to_owned(),
                _ => "0".to_owned(),
            });
            declarations += &declaration;
            written += 1;
            // The writer says so where glslang miscompiles the call.
            if items(&reply["notes"]["lines"])
                .iter()
                .any(|line| text(line).contains("the id 0"))
            {
                miscompiled += 1;
                continue;
            }
            body += &uses(&declaration)?;
            expected.push(entries[index]);
        }
        if table == "Op" {
            declarations += INTERLOCK_MODE;
        }
        let text = format!("{PRELUDE}{declarations}uint word;\nvoid main() {{\n{body}}}\n");
        let shader = Shader {
            text: &text,
            stage: "vert",
            target: "1.6",
        };
        faults.extend(
            errors(&shader.check(bench)?)
                .iter()
                .map(|error| format!("{table}, {error}")),
        );
        shader
            .compile(bench, &[])?
            .map_err(|printed| anyhow!("glslang refuses those of {table}: {printed:.600}"))?;
        let real = bench
            .tool("spirv-dis")
            .arg("--raw-id")
            .arg(bench.module())
            .read()
            .context(table.to_owned())?;
        let words = BTreeSet::from_iter(real.split_whitespace());
        // spirv-dis has later names for some entries, and none for this set's.
        let is_there = |entry: &Entry| {
            let mut names = [&entry.name]
                .into_iter()
                .chain(&entry.aliases)
                .map(String::as_str);
            names.any(|name| words.contains(name))
                || (table == "NonSemantic.DebugBreak" && real.contains("OpExtInst %"))
        };
        let absent = expected.iter().filter(|entry| !is_there(entry));
        faults.extend(absent.map(|entry| format!("the module of {table} has no {}", entry.name)));
    }
    ensure!(
        refused < written / 10,
        "{refused} entries cannot be declared"
    );
    println!(
        "declarations of the whole grammar: {written} compiled, {miscompiled} of them not called; {refused} refused with a reason"
    );
    Ok(faults)
}

/// A call of each function that `declaration` has, or a variable of its type.
fn uses(declaration: &str) -> Result<String> {
    let mut statements = String::new();
    if let Some((_, rest)) = declaration.split_once("#define ") {
        writeln!(
            statements,
            "{{ {} a, b; a = b; }}",
            rest.split(' ').next().unwrap_or_default()
        )?;
    }
    for (name, parameters) in declaration
        .split(" spv")
        .skip(1)
        .filter_map(|rest| rest.split_once(");")?.0.split_once('('))
    {
        let argument = |parameter: &str| {
            if parameter.contains("spirv_literal") {
                "0"
            } else {
                "word"
            }
        };
        writeln!(
            statements,
            "spv{name}({});",
            Vec::from_iter(parameters.split_terminator(',').map(argument)).join(", ")
        )?;
    }
    Ok(statements)
}
