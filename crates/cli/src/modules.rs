//! The modules that a file holds, and those of them that were asked for.

use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;
use serde::Serialize;
use spvlens_engine::{Container, Contents};
use spvlens_protocol::{Diagnostic, Severity};

use crate::failure::{Done, Failure};
use crate::input::{Input, Searched, name_of};
use crate::report::Reporter;

/// A message lists so many of a file's modules.
const MAX_LISTED_NAMES: usize = 8;

#[derive(Args, Default)]
pub(crate) struct Choice {
    /// In a file with several modules, select one by name or by number, starting at 1; `extract`
    /// lists them. The path FILE/NAME also selects a module
    #[arg(long, value_name = "NAME|N")]
    module: Option<String>,
    /// Whether any file has had that module.
    #[arg(skip)]
    is_found: AtomicBool,
}

/// What the output calls a module. In JSON these are two keys.
#[derive(Clone, Serialize)]
pub(crate) struct Name {
    pub(crate) file: String,
    /// None if the file is that module.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) module: Option<String>,
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.file)?;
        self.module.iter().try_for_each(|it| write!(out, "/{it}"))
    }
}

/// A module of a file, or a reason for which the file gives none or not all.
pub(crate) struct Item {
    pub(crate) name: Name,
    /// What it goes by in another build of the file.
    pub(crate) stable_name: String,
    pub(crate) contents: Result<Contents<'static>, Failure>,
}

/// What to ask of a file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// It is the only one, so it must have the module that was chosen.
    Only,
    /// If it has one module, that is taken whichever was chosen.
    AmongOthers,
    /// It was found in a folder, and need not have a module.
    MayBeAnything,
}

/// The chosen modules of one file.
pub(crate) struct Modules {
    pub(crate) file: String,
    /// Failures come last.
    pub(crate) items: Vec<Item>,
    /// What the search passed over.
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Choice {
    pub(crate) fn read(&self, path: &Path, role: Role) -> Modules {
        let (file, choice) = self.for_path(path);
        let (is_strict, path, choice) =
            (role == Role::Only || file != path, file, choice.as_deref());
        let mut modules = Modules {
            file: Input::name_for(path),
            items: Vec::new(),
            warnings: Vec::new(),
        };
        let searched = Input::open(path).and_then(|it| it.search(role == Role::MayBeAnything));
        match searched.and_then(|it| modules.take(it, choice, is_strict)) {
            Ok(has_chosen) => _ = self.is_found.fetch_or(has_chosen, Ordering::Relaxed),
            Err(failure) => modules.push(None, String::new(), Err(failure)),
        }
        modules
    }

    /// Fails if a module was chosen that none of the files has which were read.
    pub(crate) fn check_found(&self) -> Done {
        match self
            .module
            .as_ref()
            .filter(|_| !self.is_found.load(Ordering::Relaxed))
        {
            Some(choice) => Err(Failure::Refused(format!("no file has a module `{choice}`"))),
            None => Ok(()),
        }
    }

    /// The chosen modules of several files, or the first failure.
    pub(crate) fn read_all<T>(
        &self,
        paths: &[impl AsRef<Path>],
        convert: impl Fn(Contents<'static>) -> T,
        reporter: &mut Reporter,
    ) -> Result<(Vec<String>, Vec<T>), Failure> {
        let role = if paths.len() == 1 {
            Role::Only
        } else {
            Role::AmongOthers
        };
        let items = paths
            .iter()
            .flat_map(|path| self.read(path.as_ref(), role).reported(reporter));
        let all = items.map(|it| Ok((it.name.to_string(), convert(it.contents?))));
        let all = all.collect::<Result<_, Failure>>()?;
        self.check_found().map(|()| all)
    }

    /// The file at `path`, and the choice that holds for it.
    pub(crate) fn for_path<'p>(&self, path: &'p Path) -> (&'p Path, Option<String>) {
        let (file, within) = split_path(path);
        (file, within.or_else(|| self.module.clone()))
    }
}

impl Modules {
    /// The items, once the warnings are printed.
    pub(crate) fn reported(self, reporter: &mut Reporter) -> Vec<Item> {
        reporter.in_binary(&self.file, &self.warnings);
        self.items
    }

    /// For a verdict on the whole file: each member that was passed over is an item, so there is no yes.
    pub(crate) fn with_gaps(mut self) -> Self {
        let gaps = Vec::from_iter(
            self.warnings
                .extract_if(.., |it| it.severity == Severity::Warning),
        );
        gaps.into_iter().for_each(|it| self.push_finding(it));
        self
    }

    fn push_finding(&mut self, diagnostic: Diagnostic) {
        let (name, diagnostic) = (self.file.clone(), diagnostic.into());
        self.push(
            None,
            String::new(),
            Err(Failure::BadInput { name, diagnostic }),
        );
    }

    /// The one module, where a command has no use for more.
    pub(crate) fn only(
        self,
        reporter: &mut Reporter,
    ) -> Result<(String, Contents<'static>), Failure> {
        let file = self.file.clone();
        let items = self.reported(reporter).into_iter();
        let mut all = items
            .map(|it| Ok((it.name, it.contents?)))
            .collect::<Result<Vec<_>, Failure>>()?;
        if all.len() == 1 {
            let (name, contents) = all.remove(0);
            return Ok((name.to_string(), contents));
        }
        let names = Vec::from_iter(all.iter().filter_map(|it| it.0.module.as_deref()));
        Err(must_choose(&file, &names))
    }

    /// Gives whether it has the module of that `choice`. Unless it `is_strict`, it need not if it has only one.
    fn take(
        &mut self,
        searched: Searched,
        choice: Option<&str>,
        is_strict: bool,
    ) -> Result<bool, Failure> {
        let choose = |file: &str, names: &[&str]| match choice.map(|it| pick(file, names, it)) {
            Some(Err(_)) if names.len() <= usize::from(!is_strict) => Ok(None),
            picked => picked.transpose(),
        };
        let container = match searched {
            Searched::Plain { contents, name } => {
                let chosen = choose(&self.file, &[&name])?;
                self.push(None, String::new(), Ok(contents));
                return Ok(chosen.is_some());
            }
            Searched::Container(container) => container,
        };
        let Container {
            mut modules,
            diagnostics,
            ..
        } = container;
        let errors;
        (errors, self.warnings) = diagnostics
            .into_iter()
            .partition(|it| it.severity == Severity::Error);
        let chosen = choose(
            &self.file,
            &Vec::from_iter(modules.iter().map(|it| &*it.name)),
        )?;
        if let Some(index) = chosen {
            modules = vec![modules.swap_remove(index)];
            self.warnings.clear();
        }
        for module in modules {
            let name = Some(module.name).filter(|it| !it.is_empty());
            self.push(name, module.stable_name, Ok(Contents::copied(&module.file)));
        }
        errors.into_iter().for_each(|it| self.push_finding(it));
        Ok(chosen.is_some())
    }

    fn push(
        &mut self,
        module: Option<String>,
        stable_name: String,
        contents: Result<Contents<'static>, Failure>,
    ) {
        let file = self.file.clone();
        self.items.push(Item {
            name: Name { file, module },
            stable_name,
            contents,
        });
    }
}

/// The failure of a command that takes one module of `file`, which has these.
pub(crate) fn must_choose(file: &str, names: &[&str]) -> Failure {
    let (count, listed) = (names.len(), listed(names));
    Failure::Refused(format!(
        "{file} has {count} modules, so select one as {file}/NAME: {listed}"
    ))
}

/// A path that goes on past a file names a module in it.
fn split_path(path: &Path) -> (&Path, Option<String>) {
    let file = path.ancestors().skip(1).find(|it| it.is_file());
    let within = file.and_then(|file| Some((file, name_of(path.strip_prefix(file).ok()?))));
    within.map_or((path, None), |(file, name)| {
        (file, Some(name.replace('\\', "/")))
    })
}

/// `choice` is a whole name, a number, or the last steps of one name alone.
pub(crate) fn pick(file: &str, names: &[&str], choice: &str) -> Result<usize, Failure> {
    let whole = names.iter().position(|&it| it == choice);
    let number = choice
        .parse::<usize>()
        .ok()
        .filter(|it| (1..=names.len()).contains(it));
    if let Some(index) = whole.or(number.map(|it| it - 1)) {
        return Ok(index);
    }
    let ending = format!("/{choice}");
    let (indexes, ended): (Vec<_>, Vec<_>) = (0..)
        .zip(names.iter().copied())
        .filter(|it| it.1.ends_with(&ending))
        .unzip();
    Err(Failure::Refused(match (&indexes[..], names) {
        (&[index], _) => return Ok(index),
        ([], [""]) => {
            format!("{file} has no module `{choice}`; it is a single unnamed module, number 1")
        }
        ([], _) => format!(
            "{file} has no module `{choice}`; its modules, numbered from 1, are {}",
            listed(names)
        ),
        _ => format!(
            "`{choice}` matches several modules in {file}: {}",
            listed(&ended)
        ),
    }))
}

fn listed(names: &[&str]) -> String {
    let shown = names[..names.len().min(MAX_LISTED_NAMES)].join(", ");
    match names.len().saturating_sub(MAX_LISTED_NAMES) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
