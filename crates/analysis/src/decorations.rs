//! The decorations of ids and of the members of structs.

use spvlens_grammar::{Kind, Opcode};
use spvlens_module::{Id, Instruction};

use crate::limits::MAX_GROUPS;
use crate::{Analysis, name_of};

/// An id, and a member of it or none.
pub(crate) type Target = (Id, Option<u32>);

#[derive(Debug, Default)]
pub(crate) struct Decorations {
    /// Each target with a decoration's name and the row that gives it, in order.
    direct: Vec<(Target, &'static str, u32)>,
    /// Each target with a group that is applied to it, in order.
    groups: Vec<(Target, Id)>,
    /// An id that has more than are looked into.
    overdecorated: Option<Id>,
}

impl Analysis {
    /// The operands of the decoration `name` on `id`.
    pub(crate) fn decoration(&self, id: Id, name: &str) -> Option<&[u32]> {
        Some(self.decoration_of((id, None), name)?.1)
    }

    /// The same on a member of the struct `id`.
    pub(crate) fn member_decoration(&self, id: Id, member: u32, name: &str) -> Option<&[u32]> {
        Some(self.decoration_of((id, Some(member)), name)?.1)
    }

    /// The operands of each decoration `name` that `id` has, alone or through a group.
    pub(crate) fn decorations(&self, id: Id, name: &str) -> impl Iterator<Item = &[u32]> {
        let Decorations { direct, groups, .. } =
            self.decorations.get_or_init(|| Decorations::of(self));
        let applied = groups[groups.partition_point(|it| it.0 < (id, None))..]
            .iter()
            .take_while(move |it| it.0 == (id, None));
        applied
            .take(MAX_GROUPS)
            .map(|it| it.1)
            .chain([id])
            .flat_map(move |id| {
                let own =
                    direct[direct.partition_point(|it| (it.0, it.1) < ((id, None), name))..].iter();
                own.take_while(move |it| (it.0, it.1) == ((id, None), name))
                    .take(MAX_GROUPS)
                    .filter_map(|it| self.module.instruction(it.2 as usize)?.words().get(3..))
            })
    }

    /// The row and the message of an error, if some decorations are not looked into.
    pub(crate) fn decoration_limit(&self) -> Option<(u32, String)> {
        let id = self
            .decorations
            .get_or_init(|| Decorations::of(self))
            .overdecorated?;
        let message = format!(
            "{id} has more than the limit of {MAX_GROUPS} decoration groups or parameter attributes, so the rest are left out"
        );
        Some((
            self.module.definition_index(id).unwrap_or(0) as u32,
            message,
        ))
    }

    /// The first operand of a decoration.
    pub(crate) fn decoration_value(&self, target: Target, name: &str) -> Option<u32> {
        self.decoration_of(target, name)?.1.first().copied()
    }

    pub(crate) fn is_decorated(&self, id: Id, name: &str) -> bool {
        self.decoration(id, name).is_some()
    }

    /// The row of a decoration, and its operands.
    pub(crate) fn decoration_of(&self, target: Target, name: &str) -> Option<(u32, &[u32])> {
        let Decorations { direct, groups, .. } =
            self.decorations.get_or_init(|| Decorations::of(self));
        let find = |target: Target| {
            let found = direct.get(direct.partition_point(|it| (it.0, it.1) < (target, name)))?;
            let instruction = self
                .module
                .instruction(found.2 as usize)
                .filter(|_| (found.0, found.1) == (target, name))?;
            Some((
                found.2,
                instruction
                    .words()
                    .get(if target.1.is_some() { 4.. } else { 3.. })?,
            ))
        };
        let applied = groups[groups.partition_point(|it| it.0 < target)..]
            .iter()
            .take_while(|it| it.0 == target);
        find(target).or_else(|| applied.take(MAX_GROUPS).find_map(|it| find((it.1, None))))
    }
}

impl Decorations {
    fn of(analysis: &Analysis) -> Self {
        let mut all = Self::default();
        for (row, instruction) in analysis.preamble() {
            match (instruction.opcode(), instruction.words()) {
                (Opcode::GroupDecorate, &[_, group, ref ids @ ..]) => all
                    .groups
                    .extend(ids.iter().map(|&id| ((Id(id), None), Id(group)))),
                (Opcode::GroupMemberDecorate, &[_, group, ref pairs @ ..]) => {
                    all.groups.extend(
                        pairs
                            .as_chunks()
                            .0
                            .iter()
                            .map(|&[id, member]| ((Id(id), Some(member)), Id(group))),
                    );
                }
                _ => all.direct.extend(
                    decorating(instruction).map(|(target, name)| (target, name, row as u32)),
                ),
            }
        }
        all.direct.sort_unstable();
        all.groups.sort_unstable();
        all.groups.dedup();
        let mut groups = all.groups.chunk_by(|a, b| a.0 == b.0);
        let mut same = all.direct.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        let target = groups
            .find(|it| it.len() > MAX_GROUPS)
            .map(|it| it[0].0)
            .or_else(|| {
                same.find(|it| it.len() > MAX_GROUPS && it[0].1 == "FuncParamAttr")
                    .map(|it| it[0].0)
            });
        all.overdecorated = target.map(|(id, _)| id);
        all
    }
}

/// What an instruction decorates, and with what.
pub(crate) fn decorating(instruction: Instruction<'_>) -> Option<(Target, &'static str)> {
    let (member, decoration) = match instruction.opcode() {
        Opcode::Decorate | Opcode::DecorateId | Opcode::DecorateString => (None, 2),
        Opcode::MemberDecorate | Opcode::MemberDecorateString | Opcode::MemberDecorateIdEXT => {
            (Some(instruction.word(2)?), 3)
        }
        _ => return None,
    };
    Some((
        (Id(instruction.word(1)?), member),
        name_of(Kind::Decoration, instruction.word(decoration)),
    ))
}
