//! The names that a compiler left in a module.

use std::ops::Range;

use spvlens_grammar::LiteralString;
use spvlens_module::op::decoration::LinkageAttributes;
use spvlens_module::{Id, Instruction, InstructionIndex};

use crate::{Model, Target};

/// Each named target with its name's words in the module, in order. Of several names the best is first.
pub(crate) struct Names(Vec<(Target, Range<u32>)>);

impl Model {
    /// The name that an id has from `OpName`, or else as an entry point or for linking; or that a member has.
    pub fn name(&self, target: impl Into<Target>) -> Option<LiteralString<'_>> {
        let (Names(names), target) = (self.names.get_or_init(|| Names::of(self)), target.into());
        let (_, words) = names
            .get(names.partition_point(|it| it.0 < target))
            .filter(|it| it.0 == target)?;
        Some(LiteralString::filling(
            &self.module.words()[words.start as usize..words.end as usize],
        ))
    }

    /// That name if it is not empty, or else what assembly called the id.
    pub fn given_name(&self, id: Id) -> Option<impl Iterator<Item = u8>> {
        let own = self.name(id).filter(|it| it.bytes().next().is_some());
        let written = self.module.written_name(id).filter(|_| own.is_none());
        let bytes = own.into_iter().flat_map(LiteralString::bytes);
        (own.is_some() || written.is_some())
            .then(|| bytes.chain(written.into_iter().flat_map(str::bytes)))
    }
}

impl Names {
    fn of(model: &Model) -> Self {
        let mut names = Vec::from_iter(model.preamble().filter_map(|instruction| {
            let (target, name, rank) = naming(instruction)?;
            Some((target, rank, instruction.words_of(name)?))
        }));
        names.sort_unstable_by_key(|it| (it.0, it.1));
        Self(names.into_iter().map(|it| (it.0, it.2)).collect())
    }
}

/// What an instruction names, the name, and its rank among the names of one target.
fn naming(
    instruction: Instruction<'_>,
) -> Option<(Target, LiteralString<'_>, (bool, InstructionIndex))> {
    let (first, fallback) = ((false, instruction.index()), (true, instruction.index()));
    if let Some(it) = instruction.as_name() {
        Some((it.target.into(), it.name, first))
    } else if let Some(it) = instruction.as_member_name() {
        Some(((it.type_, it.member).into(), it.name, first))
    } else if let Some(it) = instruction.as_entry_point() {
        Some((it.entry_point.into(), it.name, fallback))
    } else {
        let it = instruction.as_decorate()?;
        Some((
            it.target.into(),
            it.decoration.get::<LinkageAttributes>()?.name,
            fallback,
        ))
    }
}
