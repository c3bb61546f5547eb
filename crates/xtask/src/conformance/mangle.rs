//! `spvlens mangle`, `demangle` and `builtins` against clang.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use super::prototypes::{self, Generator, PRELUDE};
use crate::clang::Clang;
use crate::codegen::builtins::LANGUAGES;
use crate::tools::Run;

/// Each dialect of clang, with its version of OpenCL C and its target.
const DIALECTS: [(&str, &str, &str); 4] = [
    ("clang", "2.0", "spir64"),
    ("clang-32bit", "2.0", "spir"),
    ("clang-cl1.2", "1.2", "spir64"),
    ("clang-cl1.2-32bit", "1.2", "spir"),
];

/// How many prototypes are made for each dialect.
const PROTOTYPES: usize = 2000;

pub(super) fn run(product: &Path, seed: u64) -> Result<()> {
    let mut run = Comparison {
        clang: Clang::provide()?,
        product,
        failures: 0,
    };
    for (index, (dialect, version, target)) in (0..).zip(DIALECTS) {
        let mut generator = Generator::new(seed ^ index, version != "1.2");
        let prototypes = (0..PROTOTYPES).map(|number| generator.prototype(&format!("f{number}")));
        run.random(dialect, version, target, &Vec::from_iter(prototypes))?;
        if target == "spir64" {
            run.refusals(dialect, version)?;
        }
    }
    for version in BTreeSet::from(LANGUAGES.map(|(version, ..)| version)) {
        run.catalogue(version)?;
    }
    ensure!(
        run.failures == 0,
        "{} names differ from clang's",
        run.failures
    );
    Ok(())
}

struct Comparison<'a> {
    clang: Clang,
    product: &'a Path,
    failures: usize,
}

impl Comparison<'_> {
    fn random(
        &mut self,
        dialect: &str,
        version: &str,
        target: &str,
        prototypes: &[String],
    ) -> Result<()> {
        let symbols = self.compile(version, target, prototypes)?;
        let mangled = self.ask("mangle", dialect, prototypes)?;
        self.compare(
            &format!("{dialect}, random prototypes"),
            prototypes,
            &mangled,
            &symbols,
        );
        let signatures = self.ask("demangle", dialect, &symbols)?;
        let again = self.ask("mangle", dialect, &signatures)?;
        self.compare(
            &format!("{dialect}, demangled and mangled again"),
            &signatures,
            &again,
            &symbols,
        );
        Ok(())
    }

    /// What clang refuses must give an empty line.
    fn refusals(&mut self, dialect: &str, version: &str) -> Result<()> {
        // With a second parameter, an unknown word cannot be taken for an old-style name.
        let prototypes =
            Vec::from_iter(prototypes::lone_parameters().map(|each| format!("f(int, {each})")));
        let symbol = |prototype| {
            self.compile(version, "spir64", prototype)
                .unwrap_or_default()
                .concat()
        };
        let symbols = Vec::from_iter(prototypes.chunks(1).map(symbol));
        let mangled = self.ask("mangle", dialect, &prototypes)?;
        self.compare(
            &format!("{dialect}, types accepted or refused"),
            &prototypes,
            &mangled,
            &symbols,
        );
        Ok(())
    }

    /// The symbols that the product lists for a version must be those of the header's declarations.
    fn catalogue(&mut self, version: &str) -> Result<()> {
        let mut declared = BTreeSet::new();
        for (_, _, features) in LANGUAGES.iter().filter(|language| language.0 == version) {
            let arguments = [
                "-fsyntax-only",
                "-Xclang",
                "-ast-dump=json",
                "-Xclang",
                features,
            ];
            let tree = self
                .clang
                .run(version, "spir64", &arguments, "#include <opencl-c.h>\n")?;
            let names = tree
                .split("\"mangledName\": \"")
                .filter_map(|rest| rest.split('"').next());
            declared.extend(
                names
                    .filter(|name| name.starts_with("_Z"))
                    .map(str::to_owned),
            );
        }
        let listing = Command::new(self.product).arg("builtins").read()?;
        let rows = listing.lines().map(|line| Vec::from_iter(line.split('\t')));
        let listed = BTreeSet::from_iter(
            rows.filter(|row| row[2].contains(version))
                .map(|row| row[1].to_owned()),
        );
        let all = Vec::from_iter(declared.union(&listed).cloned());
        let within = |set: &BTreeSet<String>| {
            Vec::from_iter(
                all.iter()
                    .map(|name| set.get(name).cloned().unwrap_or_default()),
            )
        };
        self.compare(
            &format!("built-ins of OpenCL C {version}"),
            &all,
            &within(&listed),
            &within(&declared),
        );
        Ok(())
    }

    /// The symbols that clang gives these functions.
    fn compile(&self, version: &str, target: &str, prototypes: &[String]) -> Result<Vec<String>> {
        let define = |prototype| format!("__attribute__((overloadable)) void {prototype} {{}}\n");
        let source = PRELUDE.to_owned() + &String::from_iter(prototypes.iter().map(define));
        let code = self.clang.run(
            version,
            target,
            &["-S", "-emit-llvm", "-O0", "-o", "-"],
            &source,
        )?;
        let definitions = code.lines().filter(|line| line.starts_with("define "));
        let symbols = Vec::from_iter(
            definitions.filter_map(|line| Some(line.split(['@', '(']).nth(1)?.to_owned())),
        );
        ensure!(
            symbols.len() == prototypes.len(),
            "clang did not define every function"
        );
        Ok(symbols)
    }

    /// The product's line for each of `lines`.
    fn ask(&self, command: &str, dialect: &str, lines: &[String]) -> Result<Vec<String>> {
        filter(
            Command::new(self.product).args([command, "--dialect", dialect]),
            lines,
        )
    }

    fn compare(&mut self, title: &str, inputs: &[String], ours: &[String], theirs: &[String]) {
        let wrong = Vec::from_iter((0..inputs.len()).filter(|&index| ours[index] != theirs[index]));
        for &index in wrong.iter().take(5) {
            eprintln!(
                "{}\n  spvlens: {}\n  clang:   {}",
                inputs[index], ours[index], theirs[index]
            );
        }
        println!(
            "{title}: {} of {} as clang",
            inputs.len() - wrong.len(),
            inputs.len()
        );
        self.failures += wrong.len() + usize::from(inputs.is_empty());
    }
}

/// The line that `command` gives for each of `lines`. A refusal is an empty line.
pub(super) fn filter(command: &mut Command, lines: &[String]) -> Result<Vec<String>> {
    let input = tempfile::NamedTempFile::new()?;
    fs::write(&input, lines.join("\n") + "\n")?;
    let output = command
        .stdin(File::open(&input)?)
        .stderr(Stdio::null())
        .output()?;
    let answers = Vec::from_iter(String::from_utf8(output.stdout)?.lines().map(str::to_owned));
    ensure!(
        answers.len() == lines.len(),
        "{command:?} did not answer every line"
    );
    Ok(answers)
}
