//! `spvlens needs` against spirv-val, which says what a module cannot do without, and against the
//! Vulkan headers.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::workbench::{VulkanHeaders, Workbench, conclude, files, is_invalid_example, items};
use crate::tools::{self, Run, Shell, system};

/// The capabilities that valid modules may be found to lack, and why each finding is right.
const JUSTIFIED: &str = include_str!("../../data/missing.tsv");

const OP_EXTENSION: u32 = 10;
const OP_CAPABILITY: u32 = 17;

/// spirv-val asks for these switches where Vulkan asks for a feature.
const FEATURES: [&str; 3] = [
    "--scalar-block-layout",
    "--allow-vulkan-32-bit-bitwise",
    "--allow-offset-texture-operand",
];

pub(super) fn run(product: &Path, corpus: Option<&Path>) -> Result<()> {
    let bench = Workbench::new(product)?;
    let own = ["tests/fixtures/needs", "web/examples"].map(|folder| tools::root().join(folder));
    let mut faults = Vec::new();
    for (title, folders) in [
        ("fixtures", Vec::from_iter(own.iter().map(PathBuf::as_path))),
        ("corpus", Vec::from_iter(corpus)),
    ] {
        let mut counts = BTreeMap::<&str, usize>::new();
        for folder in folders {
            for path in [files(folder, "spv")?, files(folder, "spvasm")?].concat() {
                let name = path
                    .strip_prefix(folder)?
                    .to_string_lossy()
                    .replace('\\', "/");
                let mut trial = Trial {
                    bench: &bench,
                    name,
                    counts: &mut counts,
                    faults: &mut faults,
                    is_kernel: false,
                };
                let is_valid = trial.run(&path)?;
                ensure!(
                    is_valid || title == "corpus" || is_invalid_example(&path),
                    "spirv-val refuses {}",
                    path.display()
                );
            }
        }
        if let Some(&declared) = counts.get("capabilities declared") {
            println!(
                "needs, {title}: {}",
                Vec::from_iter(counts.iter().map(|(what, count)| format!("{count} {what}")))
                    .join(", ")
            );
            ensure!(
                counts.get("not traced").unwrap_or(&0) * 50 <= declared,
                "more than 2% are not traced"
            );
        }
    }
    conclude(&faults)?;
    check_sources()?;
    check_c(&bench)
}

/// One module, and what becomes of it without each of its declarations.
struct Trial<'a> {
    bench: &'a Workbench<'a>,
    name: String,
    counts: &'a mut BTreeMap<&'static str, usize>,
    faults: &'a mut Vec<String>,
    is_kernel: bool,
}

impl Trial<'_> {
    /// Whether the module is valid, and so was tried.
    fn run(&mut self, path: &Path) -> Result<bool> {
        let bytes = match path.extension().is_some_and(|it| it == "spvasm") {
            true => {
                self.bench
                    .tool("spirv-as")
                    .arg(path)
                    .args(["-o", "-"])
                    .output()?
                    .stdout
            }
            false => fs::read(path)?,
        };
        let words = Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)));
        let report = self.report(&words)?;
        self.is_kernel = report["enable"]["api"]
            .as_str()
            .is_some_and(|api| api.starts_with("OpenCL"));
        if !self.is_valid(&words)? {
            return Ok(false);
        }
        self.count("valid modules", 1);
        self.count("capabilities declared", items(&report["declared"]).len());
        // A kernel may be valid SPIR-V and still break a rule of OpenCL, for which `needs` validates it.
        let breaks_opencl = self.is_kernel
            && report["valid"] == false
            && !self.is_valid_for("opencl2.2", &words)?;
        for found in items(&report["diagnostics"])
            .iter()
            // spirv-val knows no rule of run time. The comparison with the layer covers those.
            .filter(|it| !breaks_opencl && it["code"] != "runtime-rule")
            .filter(|it| it["code"] != "missing-capability" || it["severity"] == "error")
        {
            self.expect(
                found["severity"] != "error" && found["code"] != "missing-extension",
                &format!("{}", found["message"]),
            );
        }
        for missing in items(&report["missing"]).iter().filter_map(Value::as_str) {
            let is_listed = |line: &str| matches!(Vec::from_iter(line.split('\t'))[..], [capability, files, _] if capability == missing && files.split(' ').any(|it| self.name.ends_with(it)));
            let is_justified = JUSTIFIED.lines().any(is_listed);
            self.count("justly missing", 1);
            self.expect(is_justified, &format!("{missing} is missing"));
        }

        let mut unused = Vec::new();
        for (list, opcode) in [
            ("capabilities", OP_CAPABILITY),
            ("extensions", OP_EXTENSION),
        ] {
            for requirement in items(&report[list]) {
                let Some(row) = requirement["row"].as_u64().map(|row| row as usize) else {
                    continue;
                };
                self.count(
                    "not traced",
                    usize::from(opcode == OP_CAPABILITY && requirement["verdict"] == "not_traced"),
                );
                unused.extend((requirement["verdict"] == "unused").then_some(row));
                let lesser = without(&words, &[row]);
                if !self.is_valid(&lesser)? {
                    let (name, after) = (&requirement["name"], self.report(&lesser)?);
                    let missing = |report: &Value| {
                        items(&report[list])
                            .iter()
                            .filter(|it| it["verdict"] == "missing")
                            .count()
                    };
                    self.count(
                        if opcode == OP_CAPABILITY {
                            "capabilities indispensable"
                        } else {
                            "extensions indispensable"
                        },
                        1,
                    );
                    self.expect(
                        missing(&after) > missing(&report),
                        &format!("nothing more is missing without {name}"),
                    );
                    self.expect(
                        requirement["verdict"] != "unused",
                        &format!("{name} is called unused"),
                    );
                }
            }
        }
        self.count("unused and removed", unused.len());
        let is_still_valid = unused.is_empty() || self.is_valid(&without(&words, &unused))?;
        self.expect(
            is_still_valid,
            "it is invalid without all that is called unused",
        );
        Ok(true)
    }

    fn count(&mut self, what: &'static str, count: usize) {
        *self.counts.entry(what).or_default() += count;
    }

    fn expect(&mut self, holds: bool, otherwise: &str) {
        if !holds {
            eprintln!("{}: {otherwise}", self.name);
            self.faults.push(self.name.clone());
        }
    }

    fn save(&self, words: &[u32]) -> Result<PathBuf> {
        self.bench.write(
            "module.spv",
            Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())),
        )
    }

    fn is_valid(&self, words: &[u32]) -> Result<bool> {
        self.is_valid_for(
            if self.is_kernel {
                "spv1.6"
            } else {
                "vulkan1.3"
            },
            words,
        )
    }

    fn is_valid_for(&self, environment: &str, words: &[u32]) -> Result<bool> {
        Ok(self
            .bench
            .tool("spirv-val")
            .args(["--target-env", environment])
            .args(FEATURES)
            .arg(self.save(words)?)
            .output()?
            .status
            .success())
    }

    fn report(&self, words: &[u32]) -> Result<Value> {
        let output = self
            .bench
            .product()
            .args(["needs", "--json"])
            .arg(self.save(words)?)
            .output()?;
        serde_json::from_slice(&output.stdout)
            .with_context(|| format!("no reply for {}", self.name))
    }
}

/// The module without the instructions at `rows`, and without any that repeat one of those.
fn without(words: &[u32], rows: &[usize]) -> Vec<u32> {
    let (mut instructions, mut rest) = (Vec::new(), &words[5..]);
    while let Some(first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at(*first as usize >> 16);
        instructions.push(instruction);
    }
    let kept = instructions
        .iter()
        .filter(|&it| rows.iter().all(|&row| instructions[row] != *it));
    words[..5]
        .iter()
        .chain(kept.copied().flatten())
        .copied()
        .collect()
}

/// Each valid-usage id that a rule cites must be in the specification.
fn check_sources() -> Result<()> {
    let known = fs::read_to_string(tools::vulkan_data()?.join("validusage.json"))?;
    let cited = crate::codegen::rules::TABLE
        .lines()
        .chain(JUSTIFIED.lines())
        .flat_map(|line| line.split(['\t', ' ']))
        .filter(|word| word.starts_with("VUID-"));
    conclude(&Vec::from_iter(
        cited
            .filter(|id| !known.contains(&format!("\"{id}\"")))
            .map(str::to_owned),
    ))
}

/// Compiles the C for the fixtures and for each capability and extension, in every version.
fn check_c(bench: &Workbench<'_>) -> Result<()> {
    let mut modules = vec![vec![tools::root().join("tests/fixtures/needs")]];
    let (headers, mut newer) = (VulkanHeaders::read()?, 0);
    for (kind, quote) in [("Capability", ""), ("Extension", "\"")] {
        let names = bench
            .product()
            .args(["query", "--names", &format!("{kind}:"), "env=vulkan"])
            .read()?;
        let mut text = String::new();
        for line in names
            .lines()
            .map(|name| format!("Op{kind} {quote}{name}{quote}\n"))
        {
            let module = bench.write("one.spvasm", &line)?;
            let output = bench
                .product()
                .args(["needs", "--c"])
                .arg(module)
                .output()?;
            if headers.have_all_of(&String::from_utf8(output.stdout)?) {
                text += &line;
            } else {
                newer += 1;
            }
        }
        modules.push(vec![bench.write(&format!("{kind}.spvasm"), text)?]);
    }
    let mut program = "#define VK_ENABLE_BETA_EXTENSIONS\n#include <vulkan/vulkan.h>\n".to_owned();
    for (index, (version, paths)) in (0..5)
        .flat_map(|minor| modules.iter().map(move |it| (format!("1.{minor}"), it)))
        .enumerate()
    {
        let output = bench
            .product()
            .args(["needs", "--c", "--vulkan", &version])
            .args(paths)
            .output()?;
        let statements = String::from_utf8(output.stdout)?;
        writeln!(
            program,
            "void create{index}(VkPhysicalDevice gpu, VkDevice *device) {{\n{statements}vkCreateDevice(gpu, &deviceInfo, NULL, device);\n}}"
        )?;
    }
    let include = tools::vulkan_include()?;
    let shell = Shell::with_rust(&[])?;
    let [c, cxx] = system::provide(&shell, [&system::C_COMPILER, &system::CXX_COMPILER])?;
    for (compiler, file, standard) in [
        (c, "enable.c", "-std=c99"),
        (cxx, "enable.cpp", "-std=c++20"),
    ] {
        let mut compile = std::process::Command::new(compiler);
        compile
            .args([
                standard,
                "-Wall",
                "-pedantic",
                "-Werror",
                "-fsyntax-only",
                "-isystem",
            ])
            .arg(&include)
            .arg(bench.write(file, &program)?)
            .read()?;
    }
    println!(
        "needs: C that enables {} features compiles as C99 and C++20; {newer} names are newer than the headers",
        program.matches("= VK_TRUE").count()
    );
    Ok(())
}
