//! Lavapipe under the validation layer, given the C that spvlens prints.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::conformance::workbench::{Workbench, items};
use crate::tools::{self, Run, Shell, system};

const HARNESS: &str = include_str!("harness.c");

/// Some stages, and what `spvlens pipeline --json` says of them.
pub(super) struct Trial {
    pub(super) name: String,
    pub(super) reply: Value,
}

/// One error of the layer's.
#[derive(Debug)]
pub(super) struct Objection {
    /// Its VUID; `VkResult` if the driver refused, and `crash` if that crashed.
    pub(super) id: String,
    pub(super) message: String,
}

pub(in crate::conformance) struct Lavapipe<'a> {
    bench: &'a Workbench<'a>,
    prefix: PathBuf,
}

impl<'a> Lavapipe<'a> {
    pub(in crate::conformance) fn new(bench: &'a Workbench<'a>) -> Result<Self> {
        Ok(Self {
            bench,
            prefix: tools::lavapipe()?,
        })
    }

    /// The file that `vulkaninfo --json` writes for it.
    pub(super) fn profile(&self) -> Result<PathBuf> {
        let path = self.bench.write("lavapipe.json", "")?;
        self.command(&self.prefix.join("bin/vulkaninfo"))?
            .args(["--json", "-o"])
            .arg(&path)
            .read()?;
        Ok(path)
    }

    /// For each trial, what is objected to in creating its device, its layouts and its pipeline.
    pub(super) fn judge(&self, trials: &[Trial]) -> Result<Vec<Vec<Objection>>> {
        let mut program = format!("#define VK_ENABLE_BETA_EXTENSIONS\n{HARNESS}");
        for (index, trial) in trials.iter().enumerate() {
            let body = statements(&trial.reply)
                .with_context(|| format!("{} has no pipeline", trial.name))?;
            writeln!(program, "static void trial{index}(void) {{\n{body}}}")?;
        }
        let list = String::from_iter((0..trials.len()).map(|index| format!("trial{index}, ")));
        writeln!(
            program,
            "int main(void) {{\nvoid (*const all[])(void) = {{{list}}};\nreturn run(all, {});\n}}",
            trials.len()
        )?;
        let executable = self.compile("trials.c", &program)?;
        let output = self.command(&executable)?.output()?;
        let output = String::from_utf8_lossy(&output.stdout);
        let all = Vec::from_iter(
            format!("\n{output}")
                .split("\ntrial")
                .skip(1)
                .map(objections),
        );
        ensure!(
            all.len() == trials.len(),
            "only {} of {} trials ran",
            all.len(),
            trials.len()
        );
        Ok(all)
    }

    /// Makes an executable of a C program that calls Vulkan.
    pub(in crate::conformance) fn compile(&self, name: &str, program: &str) -> Result<PathBuf> {
        let (source, library) = (self.bench.write(name, program)?, self.prefix.join("lib"));
        let executable = source.with_extension("");
        let [compiler] = system::provide(&Shell::with_rust(&[])?, [&system::C_COMPILER])?;
        let mut compile = Command::new(compiler);
        compile
            .arg("-isystem")
            .arg(tools::vulkan_include()?)
            .arg(&source)
            .arg("-o")
            .arg(&executable);
        compile
            .arg("-L")
            .arg(&library)
            .args(["-lvulkan", &format!("-Wl,-rpath,{}", library.display())])
            .read()?;
        Ok(executable)
    }

    pub(in crate::conformance) fn command(&self, program: &Path) -> Result<Command> {
        let drivers = fs::read_dir(self.prefix.join("share/vulkan/icd.d"))?.next();
        let mut command = Command::new(program);
        command
            .env(
                "VK_DRIVER_FILES",
                drivers.context("lavapipe has no manifest")??.path(),
            )
            .env(
                "VK_LAYER_PATH",
                self.prefix.join("share/vulkan/explicit_layer.d"),
            )
            .env("LD_LIBRARY_PATH", self.prefix.join("lib"))
            // Neither may remember a module that it has seen.
            .env("MESA_SHADER_CACHE_DISABLE", "true")
            .env("VK_LAYER_CHECK_SHADERS_CACHING", "false");
        Ok(command)
    }
}

fn objections(output: &str) -> Vec<Objection> {
    let has_reached_driver = output.contains("\ncreating");
    let objection = |line: &str| {
        let (id, message) = line.split_once('\t')?;
        let id = if id == "crash" && !has_reached_driver {
            "harness"
        } else {
            id
        };
        Some(Objection {
            id: id.to_owned(),
            message: message.replace('\x0b', "\n"),
        })
    };
    output.lines().filter_map(objection).collect()
}

/// How the harness creates these stages. Any that make no pipeline become shader objects.
pub(super) fn kind(reply: &Value) -> &'static str {
    let flags = items(&reply["stages"])
        .iter()
        .filter_map(|it| it["stage"].as_str());
    let stages = Vec::from_iter(flags.map(|it| {
        it.trim_start_matches("VK_SHADER_STAGE_")
            .split("_BIT")
            .next()
            .unwrap_or(it)
    }));
    let before_fragments = stages.strip_suffix(&["FRAGMENT"]).unwrap_or(&stages);
    match before_fragments
        .strip_suffix(&["GEOMETRY"])
        .unwrap_or(before_fragments)
    {
        _ if stages == ["COMPUTE"] => "COMPUTE",
        ["VERTEX"]
        | ["VERTEX", "TESSELLATION_CONTROL", "TESSELLATION_EVALUATION"]
        | ["MESH"]
        | ["TASK", "MESH"] => "GRAPHICS",
        ["RAYGEN", ..] => "RAYS",
        _ => "SHADER_OBJECTS",
    }
}

fn statements(reply: &Value) -> Option<String> {
    let (plan, layouts, kind) = (&reply["enable"], reply["c"].as_str()?, kind(reply));
    let minor = plan["api"].as_str()?.strip_prefix("Vulkan 1.")?;
    let address = |name: &str| {
        if layouts.contains(&format!(" {name} = ")) {
            format!("&{name}")
        } else {
            "NULL".to_owned()
        }
    };
    let stage = |it: &Value| {
        let (file, name) = (
            it["entry_point"]["file"].as_u64()?,
            &it["entry_point"]["name"],
        );
        let specialization = address(&format!("specialization{file}"));
        Some(format!(
            "{{{}, {}, {name}, {specialization}}}, ",
            it["stage"].as_str()?,
            reply["files"][file as usize]
        ))
    };
    let stages: String = items(&reply["stages"])
        .iter()
        .map(stage)
        .collect::<Option<_>>()?;
    Some(format!(
        "create_instance({minor});\n{{\n{}create_device(deviceInfo, {kind});\n}}\n{layouts}const Stage stages[] = {{{stages}}};\n\
         create_stages({kind}, stages, sizeof stages / sizeof *stages, &layoutInfo, pipelineLayout, {});\n",
        plan["c"].as_str()?,
        address("vertexInput"),
    ))
}
