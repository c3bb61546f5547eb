//! `spvlens dis` against spirv-dis, and `spvlens asm` against spirv-as, byte for byte.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, bail, ensure};

use super::corpus::share;
use super::sweep;
use super::workbench::files;
use crate::codegen::khronos::Registry;
use crate::tools;

/// Each switch alone, none, and all together.
const FLAG_SETS: [&[&str]; 6] = [
    &[],
    &["--raw-id"],
    &["--no-header"],
    &["--no-indent"],
    &["--offsets"],
    &["--raw-id", "--no-header", "--no-indent", "--offsets"],
];

/// Compares generated modules, the page's examples and, if given, the modules under `corpus`: all of them if
/// the run `is_full`, or else the share that `seed` picks.
pub(super) fn run(
    product: &Path,
    headers: &tools::Headers,
    corpus: Option<&Path>,
    seed: u64,
    is_full: bool,
) -> Result<()> {
    let comparison = Comparison {
        reference: tools::spirv_tools()?,
        product: product.to_owned(),
    };
    let mut scratch = tempfile::tempdir()?;

    let mut generated = Vec::new();
    for (name, words) in sweep::modules(&Registry::load(headers)?)? {
        let path = scratch.path().join(format!("{name}.spv"));
        fs::write(
            &path,
            words
                .iter()
                .flat_map(|word| word.to_le_bytes())
                .collect::<Vec<_>>(),
        )?;
        generated.push(path);
    }
    let mut groups = vec![
        ("generated modules", generated, Errors::Allowed),
        (
            "examples",
            files(&tools::root().join("web/examples"), "spv")?,
            Errors::Refused,
        ),
    ];
    if let Some(corpus) = corpus {
        let assemble = |source: &PathBuf| comparison.assemble(source, corpus, scratch.path());
        let taken = |extension| files(corpus, extension).map(|all| share(all, is_full, seed));
        let assembled = taken("spvasm")?
            .iter()
            .map(assemble)
            .collect::<Result<_>>()?;
        groups.push(("corpus modules", taken("spv")?, Errors::Refused));
        groups.push(("corpus assembly files", assembled, Errors::Refused));
    }
    let corpus_size: usize = groups
        .iter()
        .skip(2)
        .map(|(_, modules, _)| modules.len())
        .sum();
    ensure!(
        corpus.is_none() || corpus_size > 0,
        "the corpus holds no .spv or .spvasm file"
    );

    let (mut passed, mut failed) = (0, 0);
    for (title, modules, errors) in groups {
        let mut identical = 0;
        for module in &modules {
            match comparison
                .compare(module, errors)
                .and_then(|()| comparison.round_trip(module, errors, scratch.path()))
            {
                Ok(()) => identical += 1,
                Err(difference) => eprintln!("{}: {difference:#}", module.display()),
            }
        }
        println!(
            "{title}: {identical} of {} identical under {} sets of switches, and assembled again",
            modules.len(),
            FLAG_SETS.len()
        );
        passed += identical;
        failed += modules.len() - identical;
    }
    println!("disassembly: {passed} passed, {failed} failed");
    // The modules named above stay to be looked at.
    scratch.disable_cleanup(failed > 0);
    ensure!(failed == 0, "spvlens differs from SPIRV-Tools");
    Ok(())
}

/// Whether spvlens may find errors in a module that spirv-val accepts. Generated ones are well formed
/// but make no sense.
#[derive(Clone, Copy, PartialEq)]
enum Errors {
    Allowed,
    Refused,
}

struct Comparison {
    /// The folder that holds spirv-dis and spirv-as.
    reference: PathBuf,
    product: PathBuf,
}

impl Comparison {
    fn compare(&self, module: &Path, errors: Errors) -> Result<()> {
        for flags in FLAG_SETS {
            let expected = succeed(
                Command::new(self.reference.join("spirv-dis"))
                    .arg(module)
                    .args(flags),
            )?;
            let actual = Command::new(&self.product)
                .arg("dis")
                .arg(module)
                .args(flags)
                .output()?;
            if let Some(difference) = first_difference(&expected.stdout, &actual.stdout) {
                bail!("with {flags:?}, {difference}");
            }
            let is_invalid =
                || succeed(Command::new(self.reference.join("spirv-val")).arg(module)).is_err();
            let accepted = actual.status.success()
                || (actual.status.code() == Some(1) && (errors == Errors::Allowed || is_invalid()));
            ensure!(
                accepted,
                "{}: {}",
                actual.status,
                String::from_utf8_lossy(&actual.stderr)
            );
        }
        Ok(())
    }

    fn assemble(&self, source: &Path, corpus: &Path, scratch: &Path) -> Result<PathBuf> {
        let module = scratch.join("assembled").join(source.strip_prefix(corpus)?);
        fs::create_dir_all(module.parent().context("an assembly file has no folder")?)?;
        succeed(
            Command::new(self.reference.join("spirv-as"))
                .arg(source)
                .arg("-o")
                .arg(&module),
        )?;
        for flags in [&[][..], &["--preserve-numeric-ids"]] {
            self.compare_assembly(source, flags)?;
        }
        Ok(module)
    }

    /// The line at which spirv-as refuses `source`. If there is none, the words must be the same.
    fn compare_assembly(&self, source: &Path, flags: &[&str]) -> Result<Option<usize>> {
        let run =
            |command: &mut Command| command.arg(source).args(["-o", "-"]).args(flags).output();
        let expected = run(&mut Command::new(self.reference.join("spirv-as")))?;
        if !expected.status.success() {
            let complaint = String::from_utf8_lossy(&expected.stderr);
            let line = complaint
                .split(": ")
                .nth(1)
                .and_then(|line| line.parse::<usize>().ok());
            // A missing operand is reported where the next instruction starts.
            let is_late = complaint.contains("Expected operand for");
            return line
                .map(|line| Some(line - usize::from(is_late)))
                .with_context(|| format!("spirv-as: {complaint}"));
        }
        let actual = run(Command::new(&self.product).arg("asm"))?;
        let is_same =
            |part: fn(&[u8]) -> Option<&[u8]>| part(&expected.stdout) == part(&actual.stdout);
        ensure!(
            is_same(|bytes| bytes.get(..8)) && is_same(|bytes| bytes.get(12..)),
            "{} with {flags:?} is not assembled as by spirv-as: {}",
            source.display(),
            String::from_utf8_lossy(&actual.stderr)
        );
        Ok(None)
    }

    /// Both listings must assemble as in spirv-as, and a real module's to its own instructions.
    fn round_trip(&self, module: &Path, errors: Errors, scratch: &Path) -> Result<()> {
        let listing = scratch.join("listing.spvasm");
        for (switches, flags) in [
            (&[][..], &[][..]),
            (&["--raw-id"], &["--preserve-numeric-ids"]),
        ] {
            // `-o` would write nothing for a module with an error.
            let printed = Command::new(&self.product)
                .arg("dis")
                .arg(module)
                .args(switches)
                .output()?;
            fs::write(&listing, printed.stdout)?;
            // A generated module has lines that make too little sense for spirv-as. Most must stay.
            let mut dropped = 0;
            while let Some(line) = self.compare_assembly(&listing, flags)? {
                dropped += 1;
                let text = fs::read(&listing)?;
                let mut lines = Vec::from_iter(text.split_inclusive(|&byte| byte == b'\n'));
                ensure!(
                    errors == Errors::Allowed && dropped < lines.len() && line <= lines.len(),
                    "spirv-as refuses line {line} of its listing"
                );
                lines.remove(line - 1);
                fs::write(&listing, lines.concat())?;
            }
        }
        if errors == Errors::Refused {
            let again = succeed(Command::new(&self.product).arg("asm").arg(&listing).args([
                "-o",
                "-",
                "--preserve-numeric-ids",
            ]))?;
            ensure!(
                again.stdout.get(20..) == fs::read(module)?.get(20..),
                "its listing assembles to other instructions"
            );
        }
        Ok(())
    }
}

fn succeed(command: &mut Command) -> Result<Output> {
    let output = command
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output)
}

fn first_difference(expected: &[u8], actual: &[u8]) -> Option<String> {
    let (mut expected, mut actual) = (
        expected.split(|&byte| byte == b'\n'),
        actual.split(|&byte| byte == b'\n'),
    );
    let pairs = std::iter::from_fn(|| {
        Some((expected.next(), actual.next())).filter(|pair| *pair != (None, None))
    });
    let (line, (expected, actual)) = (1..).zip(pairs).find(|(_, (left, right))| left != right)?;
    let show =
        |line: Option<&[u8]>| line.map_or("(nothing)".into(), |l| l.escape_ascii().to_string());
    Some(format!(
        "line {line} differs\n  spirv-dis: {}\n  spvlens:   {}",
        show(expected),
        show(actual)
    ))
}

#[cfg(test)]
mod tests {
    use super::first_difference;

    #[test]
    fn any_changed_or_missing_byte_is_a_difference() {
        assert_eq!(first_difference(b"a\nb\n", b"a\nb\n"), None);
        assert!(
            first_difference(b"a\nb\n", b"a\nb \n")
                .unwrap()
                .starts_with("line 2")
        );
        assert!(
            first_difference(b"a\nb\n", b"a\nb")
                .unwrap()
                .starts_with("line 3")
        );
    }
}
