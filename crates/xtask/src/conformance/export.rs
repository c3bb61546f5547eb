//! `spvlens export`, compiled and run: the C against `spirv.h`, the Rust against the grammar files.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::codegen::khronos::{Entry, Grammar, Registry};
use crate::tools::{self, Run, Shell, system};

const WARNINGS: [&str; 5] = ["-Wall", "-Wextra", "-Wswitch-enum", "-pedantic", "-Werror"];

pub(super) fn run(product: &Path, headers: &tools::Headers) -> Result<()> {
    let registry = Registry::load(headers)?;
    let scratch = tempfile::tempdir()?;
    let workshop = Workshop {
        shell: Shell::with_rust(&[])?,
        product,
        include: headers.include().join("unified1"),
        folder: scratch.path(),
    };
    workshop.check_c(&registry.core, &super::spirv_h::read(headers)?)?;
    workshop.check_rust(&registry)
}

struct Workshop<'a> {
    shell: Shell,
    product: &'a Path,
    /// The folder of the grammar files.
    include: PathBuf,
    folder: &'a Path,
}

impl Workshop<'_> {
    fn check_c(&self, core: &Grammar, spirv_h: &str) -> Result<()> {
        let [c, cxx] = system::provide(&self.shell, [&system::C_COMPILER, &system::CXX_COMPILER])?;
        self.write("spirv.h", spirv_h)?;
        let enums = enums(spirv_h)?;
        let kinds = tables(core, "Op").count();
        ensure!(
            enums.len() == kinds,
            "spirv.h has {} kinds, and the grammar has {kinds}",
            enums.len()
        );

        let source = self.export("c").read()?;
        let file = self.include.join("spirv.core.grammar.json");
        ensure!(
            self.export("c").arg("--grammar").arg(file).read()? == source,
            "the pinned grammar file and the built-in tables give different C"
        );
        self.write("spirv_info.c", &source)?;

        let (mut calls, mut expected) = (String::new(), Vec::new());
        let mut drivers_header = "#include \"spirv.h\"\n".to_owned();
        for declared in &enums {
            let function = format!("spirv_{}_to_string", declared.kind().to_lowercase());
            let type_name = &declared.type_name;
            writeln!(drivers_header, "const char *{function}({type_name} v);")?;
            for (value, name) in declared.probes(core)? {
                writeln!(calls, "puts({function}(({type_name}){value}u));")?;
                expected.push((format!("{function}({value})"), name));
            }
        }
        let main = format!(
            "#include <stdio.h>\n#include \"spirv_info.h\"\nint main(void) {{\n{calls}return 0;\n}}\n"
        );
        self.write("main.c", &main)?;
        self.write("main.cpp", &main)?;

        let our_header = self.export("h").read()?;
        for (title, header, caller, main) in [
            ("a driver's header", &drivers_header, &c, "main.c"),
            ("the exported header", &our_header, &c, "main.c"),
            ("the exported header in C++", &our_header, &cxx, "main.cpp"),
        ] {
            self.write("spirv_info.h", header)?;
            self.compiler(&c)
                .args(["-std=c99", "-Wmissing-prototypes", "-c", "spirv_info.c"])
                .read()?;
            self.compiler(caller)
                .args([main, "spirv_info.o", "-o"])
                .arg(self.program())
                .read()?;
            let printed = Command::new(self.program()).read()?;
            let mut printed = printed.lines();
            for (call, name) in &expected {
                let actual = printed.next().unwrap_or("nothing");
                ensure!(actual == name, "{call} gives {actual} instead of {name}");
            }
            println!(
                "exported C with {title}: {} strings of {kinds} kinds are right",
                expected.len()
            );
        }
        Ok(())
    }

    fn check_rust(&self, registry: &Registry) -> Result<()> {
        self.write("spirv_info.rs", &self.export("rust").read()?)?;
        self.write("bare.rs", "#![no_std]\ninclude!(\"spirv_info.rs\");\n")?;
        for (file, edition) in [("spirv_info.rs", "2015"), ("bare.rs", "2024")] {
            self.rustc(edition)?
                .args([file, "--crate-type=lib", "--emit=metadata"])
                .read()?;
        }

        let mut types: Vec<_> = tables(&registry.core, "Op")
            .map(|(kind, entries)| (kind.to_owned(), entries))
            .collect();
        for (import, set) in &registry.sets {
            types.extend(tables(set, "").map(|(kind, entries)| {
                let name = format!("{import}.{kind}").replace('.', "_");
                (name.trim_end_matches('_').to_owned(), entries)
            }));
        }
        let (mut checks, mut names) = (String::new(), 0);
        for (type_name, entries) in &types {
            write!(checks, "check!({type_name}, {}", entries.len())?;
            for entry in *entries {
                for name in std::iter::once(&entry.name).chain(&entry.aliases) {
                    let starts_with_digit = name.starts_with(|c: char| c.is_ascii_digit());
                    let escape = if starts_with_digit { "_" } else { "" };
                    let (value, first) = (entry.value, &entry.name);
                    write!(checks, ", {escape}{name} {name:?} {value} {first:?}")?;
                    names += 1;
                }
            }
            writeln!(checks, ");")?;
        }
        self.write(
            "main.rs",
            &format!("{RUST_CHECKER}fn main() {{\n{checks}}}\n"),
        )?;
        self.rustc("2021")?
            .args(["main.rs", "-o"])
            .arg(self.program())
            .read()?;
        Command::new(self.program()).read()?;
        println!(
            "exported Rust: {names} names of {} kinds are right",
            types.len()
        );
        Ok(())
    }

    fn export(&self, format: &str) -> Command {
        let mut command = Command::new(self.product);
        command.args(["export", "--kind", "all", "--format", format]);
        command
    }

    fn compiler(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder).args(WARNINGS);
        command.arg("-I").arg(&self.include);
        command
    }

    fn rustc(&self, edition: &str) -> Result<Command> {
        let mut command = self.shell.command("rustc")?;
        command.current_dir(self.folder);
        command.args(["--deny=warnings", "--edition", edition]);
        Ok(command)
    }

    fn program(&self) -> PathBuf {
        self.folder.join(format!("main{EXE_SUFFIX}"))
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        Ok(fs::write(self.folder.join(name), text)?)
    }
}

/// Checks a type's count of values, then each constant, its name, its value and the first name.
const RUST_CHECKER: &str = "mod spirv_info;
macro_rules! check {
    ($type:ident, $count:literal $(, $constant:ident $name:literal $value:literal $first:literal)*) => {{
        use spirv_info::$type as T;
        assert_eq!(T::ALL.len(), $count);
        assert_eq!((T(u32::MAX).name(), T::from_name(\"\")), (None, None));
        for (constant, name, value, first) in [$((T::$constant, $name, $value, $first)),*] {
            assert_eq!(constant, T(value));
            assert_eq!((constant.name(), T::from_name(name)), (Some(first), Some(constant)));
        }
    }};
}
";

/// A file's instructions, under the name given, and its kinds that have enumerants.
fn tables<'g>(
    grammar: &'g Grammar,
    instructions: &'g str,
) -> impl Iterator<Item = (&'g str, &'g [Entry])> {
    let kinds = grammar.operand_kinds.iter();
    let kinds = kinds.filter(|kind| kind.category.ends_with("Enum"));
    std::iter::once((instructions, &grammar.instructions[..]))
        .chain(kinds.map(|kind| (kind.name.as_str(), &kind.enumerants[..])))
}

/// An enumeration of `spirv.h`.
struct Enum {
    type_name: String,
    names: BTreeMap<u32, Vec<String>>,
}

impl Enum {
    fn kind(&self) -> &str {
        let name = self.type_name.trim_start_matches("Spv");
        name.strip_suffix("Mask").unwrap_or(name)
    }

    /// Each value with its string, and beside each a value that has none.
    fn probes(&self, core: &Grammar) -> Result<BTreeMap<u32, String>> {
        let mut probes = BTreeMap::new();
        for (&value, names) in &self.names {
            let name = match &names[..] {
                [only] if *only == format!("{}Max", self.type_name) => "unknown",
                [only] => only,
                _ => self.first_in_grammar(core, value, names)?,
            };
            probes.insert(value, name.to_owned());
            probes.entry(value | 1).or_insert("unknown".to_owned());
        }
        Ok(probes)
    }

    /// `spirv.h` sorts a value's names by alphabet, so only the grammar tells which is canonical.
    fn first_in_grammar<'n>(
        &self,
        core: &Grammar,
        value: u32,
        names: &'n [String],
    ) -> Result<&'n str> {
        let kind = self.kind();
        let entries = tables(core, "Op").filter(|&(name, _)| name == kind);
        let first = entries
            .flat_map(|(_, entries)| entries)
            .find(|entry| entry.value == value)
            .with_context(|| format!("the grammar has no {kind} {value}"))?;
        let spellings = [
            format!("Spv{}", first.name),
            format!("Spv{kind}{}", first.name),
            format!("Spv{kind}{}Mask", first.name),
        ];
        match names.iter().find(|name| spellings.contains(name)) {
            Some(name) => Ok(name),
            None => bail!("spirv.h does not spell {kind} {}", first.name),
        }
    }
}

/// The enumerations that have a function: all but those of a mask's bit positions.
fn enums(header: &str) -> Result<Vec<Enum>> {
    let mut enums = Vec::new();
    for declaration in header.split("typedef enum ").skip(1) {
        let (type_name, rest) = declaration
            .split_once("_ {")
            .context("an enum has no tag")?;
        let (body, _) = rest.split_once('}').context("an enum has no end")?;
        let mut names = BTreeMap::<_, Vec<_>>::new();
        for (name, value) in body.split(',').filter_map(|item| item.split_once(" = ")) {
            let value = match value.strip_prefix("0x") {
                Some(hex) => u32::from_str_radix(hex, 16)?,
                None => value.parse()?,
            };
            names.entry(value).or_default().push(name.trim().to_owned());
        }
        if !type_name.ends_with("Shift") {
            let type_name = type_name.to_owned();
            enums.push(Enum { type_name, names });
        }
    }
    Ok(enums)
}
