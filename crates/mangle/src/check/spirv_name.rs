//! Looks up a `__spirv_` name in the grammar.

use spvlens_diagnostic::{Diagnostic, closest};
use spvlens_grammar::{Entry, Kind};

use super::subject::Subject;
use crate::friendly::{FriendlyName, FriendlyTarget, Postfix};
use crate::scheme::PREFIX;

impl FriendlyName<'_> {
    /// The instruction or the BuiltIn that it stands for, if SPIR-V has it.
    pub fn entry(&self) -> Option<Entry> {
        let (table, prefix) = table(self.target);
        table?.by_name(&format!("{prefix}{}", self.stem))
    }
}

impl Postfix<'_> {
    /// Its [`enumerant`](Self::enumerant) in the grammar.
    pub fn entry(&self) -> Option<Entry> {
        let (kind, name) = self.enumerant?;
        Kind::all().find(|each| each.name() == kind)?.by_name(name)
    }
}

/// The table of a target, and what the names there have before a friendly name's stem.
fn table(target: FriendlyTarget) -> (Option<Kind>, &'static str) {
    match target {
        FriendlyTarget::Instruction => (Some(Kind::Op), "Op"),
        FriendlyTarget::OpenClStd => (Kind::extended_set("OpenCL.std"), ""),
        FriendlyTarget::BuiltIn => (Some(Kind::BuiltIn), ""),
    }
}

/// A warning if the subject has a `__spirv_` name for something that SPIR-V lacks.
pub(super) fn check(subject: &Subject<'_>) -> Option<Diagnostic> {
    let name = subject.friendly_name().filter(|it| it.entry().is_none())?;
    let (table, prefix) = table(name.target);
    let lack = match name.target {
        FriendlyTarget::Instruction => "SPIR-V has no instruction",
        FriendlyTarget::OpenClStd => "OpenCL.std has no instruction",
        FriendlyTarget::BuiltIn => "SPIR-V has no BuiltIn",
    };
    let message = format!("{lack} `{prefix}{}`", name.stem);
    let warning = |message| Diagnostic::warning("unknown-name", message, name.span);
    let names = table
        .into_iter()
        .flat_map(Kind::entries)
        .flat_map(Entry::names);
    let is_in_symbol = subject.text[..name.span.start].contains(PREFIX);
    Some(
        match closest(name.stem, names.filter_map(|it| it.strip_prefix(prefix))) {
            // A symbol also holds the name's length, which a fix would leave wrong.
            Some(near) if is_in_symbol && near.len() != name.stem.len() => {
                warning(format!("{message}; did you mean `{prefix}{near}`?"))
            }
            Some(near) => warning(message).with_fix(format!("Change to `{near}`"), name.span, near),
            None => warning(message),
        },
    )
}
