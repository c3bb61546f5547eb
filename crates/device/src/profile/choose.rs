//! Which profiles a request is about: those of its files, and the built-in ones.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_diagnostic::Diagnostic;

use super::Profile;
use super::read::{self, Declared};

/// Profiles that are checked at once.
const MAX_PROFILES: usize = 64;

const BUILT_IN: [(BuiltIn, &str); 2] = [
    (BuiltIn::Roadmap, include_str!("../generated/roadmap.json")),
    (BuiltIn::Android, include_str!("../generated/android.json")),
];

/// A family of profiles that need no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltIn {
    /// Khronos's milestones.
    Roadmap,
    /// What most Android devices have, and what each release requires of new ones.
    Android,
}

/// The index of a file, and what is wrong in its text.
type Fault = (usize, Diagnostic);

/// The profiles to check, and the faults of `files`, which are JSON.
///
/// `names` choose profiles, built in or from the files, by their names, the ends of those, or
/// some of their words. Of a file from which none is chosen, each profile is checked that no other inherits
/// from. So are all of the families in `built_in`.
///
/// # Errors
///
/// If no profile has one of the names.
pub fn profiles(
    files: &[&str],
    names: &[String],
    built_in: &[BuiltIn],
) -> Result<(Vec<Profile>, Vec<Fault>), String> {
    let (mut faults, mut known) = (Vec::new(), Vec::new());
    let texts = files.iter().copied().chain(BUILT_IN.map(|it| it.1));
    // Most requests have no profile at all.
    let is_wanted = !(files.is_empty() && names.is_empty() && built_in.is_empty());
    for (file, text) in texts.enumerate().filter(|_| is_wanted) {
        let (declared, found) = read::file(text);
        known.extend(declared.into_iter().map(|it| (file, it)));
        faults.extend(found.into_iter().map(|it| (file, it)));
    }
    // Of two profiles with one name, that of the earlier file is the parent.
    let by_name = BTreeMap::from_iter(known.iter().rev().map(|(_, it)| (&*it.name, it)));

    let mut named = Vec::new();
    for wanted in names {
        let ending = wanted.to_lowercase().replace(['-', ' '], "_");
        let ends_so = |(_, it): &(usize, Declared)| {
            !ending.is_empty() && it.name.to_lowercase().ends_with(&ending)
        };
        let has_words = |(_, it): &(usize, Declared)| {
            let name = it.name.to_lowercase();
            ending.contains('_')
                && ending
                    .split('_')
                    .all(|word| name.split('_').any(|it| it == word))
        };
        let all = || Vec::from_iter(known.iter().map(|(_, it)| &*it.name)).join(", ");
        let exact = known.iter().position(|(_, it)| it.name == *wanted);
        named.push(
            exact
                .or_else(|| known.iter().position(ends_so))
                .or_else(|| known.iter().position(has_words))
                .ok_or_else(|| {
                    format!(
                        "there is no file or profile `{wanted}`; the profiles are {}",
                        all()
                    )
                })?,
        );
    }
    let is_built_in = |file: usize| file >= files.len();
    let parents = BTreeSet::from_iter(
        known
            .iter()
            .filter(|(file, _)| !is_built_in(*file))
            .flat_map(|(_, it)| it.parents.iter().filter(|&parent| *parent != it.name)),
    );
    let is_checked =
        |&(index, (file, profile)): &(usize, &(usize, Declared))| match is_built_in(*file) {
            _ if named.contains(&index) => true,
            true => built_in.contains(&BUILT_IN[file - files.len()].0),
            false => {
                !parents.contains(&profile.name)
                    && named.iter().all(|&other| known[other].0 != *file)
            }
        };
    let mut checked = Vec::from_iter(
        known
            .iter()
            .enumerate()
            .filter(is_checked)
            .map(|(_, it)| it),
    );
    // Profiles that inherit from each other in a cycle would otherwise all be passed over.
    if checked.iter().all(|(file, _)| is_built_in(*file)) && named.is_empty() {
        checked.extend(known.first().filter(|(file, _)| !is_built_in(*file)));
    }
    if let Some((file, first)) = checked.get(MAX_PROFILES) {
        let message = format!(
            "at most {MAX_PROFILES} profiles can be checked, so `{}` and those after it are not checked",
            first.name
        );
        faults.push((
            (*file).min(files.len().saturating_sub(1)),
            Diagnostic::error(
                "too-many-profiles",
                message,
                spvlens_diagnostic::Span::new(0, 0),
            ),
        ));
    }
    Ok((
        checked
            .iter()
            .take(MAX_PROFILES)
            .map(|(_, it)| Profile::resolve(it, &by_name))
            .collect(),
        faults,
    ))
}
