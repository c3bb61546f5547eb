//! The symbols that clang makes of generated C++ for OpenCL and SYCL: `spvlens demangle` against
//! llvm-cxxfilt, and `spvlens mangle` against clang.

mod generator;
mod spelling;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use self::generator::Generator;
use super::mangle::filter;
use crate::clang::{Clang, Language};
use crate::tools::{Shell, system};

/// Each language, how many groups of declarations are made in it, and the fewest symbols that those must give.
const RUNS: [(Language, usize, usize); 2] = [
    (Language::CppForOpenCl, 2000, 5000),
    (Language::Sycl, 800, 2000),
];

/// The share of the symbols that must agree.
const AGREEMENT: f64 = 0.995;

/// How many declarations are mangled in each language.
const DECLARATIONS: usize = 1000;

pub(super) fn run(product: &Path, seed: u64) -> Result<()> {
    let clang = Clang::provide()?;
    let [peer] = system::provide(&Shell::new()?, [&system::CXXFILT])?;
    let mut failures = Vec::new();
    for (language, groups, fewest) in RUNS {
        let mut generator = Generator::new(seed, language);
        let source =
            generator.prelude() + &String::from_iter((0..groups).map(|_| generator.group()));
        let symbols = symbols(&clang.compile(language, &source)?);
        ensure!(
            symbols.len() >= fewest,
            "clang made only {} symbols",
            symbols.len()
        );
        if demangle(product, &peer, language, &symbols)? < AGREEMENT {
            failures.push(format!(
                "too few symbols of {language} agree with llvm-cxxfilt"
            ));
        }
        if mangle(product, &clang, &mut generator)? > 0 {
            failures.push(format!("some symbols of {language} differ from clang's"));
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    Ok(())
}

/// The distinct mangled names in LLVM IR.
fn symbols(code: &str) -> Vec<String> {
    let words = code.split(|it: char| !it.is_ascii_alphanumeric() && !"_$".contains(it));
    let symbols = words
        .map(|it| it.trim_start_matches('$'))
        .filter(|it| it.starts_with("_Z"));
    Vec::from_iter(BTreeSet::from_iter(symbols).into_iter().map(str::to_owned))
}

/// The share of `symbols` that the product reads as the peer does, not counting those that only the product reads.
fn demangle(product: &Path, peer: &Path, language: Language, symbols: &[String]) -> Result<f64> {
    let mut command = Command::new(product);
    // Only its dialect tells a plain function of SYCL from one of OpenCL C.
    command.arg("demangle").args(match language {
        Language::Sycl => &["--dialect", "sycl"][..],
        Language::CppForOpenCl => &[],
    });
    let ours = filter(&mut command, symbols)?;
    let known = Vec::from_iter(symbols.iter().map(|it| spelling::for_peer(it)));
    let theirs = filter(&mut Command::new(peer), &known)?;
    let (mut unread, mut wrong, mut beyond_peer) = (0, 0, 0);
    for (index, symbol) in symbols.iter().enumerate() {
        let (ours, theirs) = (&ours[index], &theirs[index]);
        unread += usize::from(ours == symbol);
        if ours != symbol && *theirs == known[index] {
            beyond_peer += 1;
        } else if ours == symbol || !spelling::agree(symbol, ours, theirs) {
            wrong += 1;
            if wrong <= 5 {
                eprintln!("{symbol}\n  spvlens:      {ours}\n  llvm-cxxfilt: {theirs}");
            }
        }
    }
    let (count, compared) = (symbols.len(), symbols.len() - beyond_peer);
    let agreeing = compared - wrong;
    println!(
        "{language}, demangled: {} of {count} read; {agreeing} of {compared} as llvm-cxxfilt, which cannot read the other {beyond_peer}",
        count - unread
    );
    Ok(agreeing as f64 / compared as f64)
}

/// How many declarations the product mangles otherwise than clang.
fn mangle(product: &Path, clang: &Clang, generator: &mut Generator) -> Result<usize> {
    let language = generator.language;
    let declarations = Vec::from_iter((0..DECLARATIONS).map(|_| generator.spirv_declaration()));
    let source =
        generator.prelude() + &String::from_iter(declarations.iter().map(|it| &*it.source));
    let symbols = symbols(&clang.compile(language, &source)?);
    let by_name = BTreeMap::from_iter(symbols.iter().filter_map(|symbol| {
        let (_, rest) = symbol.split_once(generator::SPIRV_NAME)?;
        Some((
            rest.split_once('x')?.0.parse::<usize>().ok()?,
            symbol.as_str(),
        ))
    }));
    let dialect = match language {
        Language::CppForOpenCl => "clang",
        Language::Sycl => "sycl",
    };
    let prototypes = Vec::from_iter(declarations.iter().map(|it| it.prototype.clone()));
    let ours = filter(
        Command::new(product).args(["mangle", "--dialect", dialect]),
        &prototypes,
    )?;
    let mut wrong = 0;
    for (declaration, ours) in declarations.iter().zip(ours) {
        let theirs = by_name.get(&declaration.number).copied().unwrap_or("none");
        if ours != theirs {
            wrong += 1;
            if wrong <= 5 {
                eprintln!(
                    "{}\n  spvlens: {ours}\n  clang:   {theirs}",
                    declaration.prototype
                );
            }
        }
    }
    println!(
        "{language}, `__spirv_` declarations: {} of {DECLARATIONS} as clang",
        DECLARATIONS - wrong
    );
    Ok(wrong)
}
