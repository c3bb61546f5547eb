//! The decorations of ids and of the members of structs, with groups resolved.

use spvlens_grammar::enumerants::Decoration;
use spvlens_module::op::Op;
use spvlens_module::{Id, Instruction, InstructionIndex, Parameterized, Parameters, Section};

use crate::Model;

/// What a decoration is on. An `Id` converts to it, and so does `(Id, member)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    /// The id, or the struct.
    pub id: Id,
    /// The index of the struct's member.
    pub member: Option<u32>,
}

impl From<Id> for Target {
    fn from(id: Id) -> Self {
        Self { id, member: None }
    }
}

impl From<(Id, u32)> for Target {
    fn from((id, member): (Id, u32)) -> Self {
        Self {
            id,
            member: Some(member),
        }
    }
}

/// An instruction that decorates one target.
#[derive(Clone, Copy)]
pub struct Decorated<'m> {
    /// Where it is.
    pub index: InstructionIndex,
    /// What it names, which may be a group.
    pub target: Target,
    /// The decoration, with its parameters.
    pub decoration: Parameterized<'m, Decoration>,
}

impl<'m> Decorated<'m> {
    /// None if `instruction` is no decoration, or applies a group.
    pub fn by(instruction: Instruction<'m>) -> Option<Self> {
        let (target, decoration) = match instruction.op() {
            Op::Decorate(it) | Op::DecorateId(it) => (it.target.into(), it.decoration),
            Op::DecorateString(it) if takes_string(it.decoration.value) => {
                (it.target.into(), it.decoration)
            }
            Op::MemberDecorate(it) | Op::MemberDecorateIdEXT(it) => {
                ((it.structure_type, it.member).into(), it.decoration)
            }
            Op::MemberDecorateString(it) if takes_string(it.decoration.value) => {
                ((it.struct_type, it.member).into(), it.decoration)
            }
            _ => return None,
        };
        Some(Self {
            index: instruction.index(),
            target,
            decoration,
        })
    }
}

/// Consumers pass over any other decoration that an instruction for strings gives.
fn takes_string(decoration: Decoration) -> bool {
    decoration.entry().is_none_or(|it| {
        it.operands()
            .iter()
            .any(|it| it.kind == spvlens_grammar::Kind::LiteralString)
    })
}

type Entry = (Target, Decoration, InstructionIndex);

pub(crate) struct Decorations {
    /// In order.
    direct: Vec<Entry>,
    /// Each target with a group that is applied to it, in order.
    groups: Vec<(Target, Id)>,
    /// For a target with many groups, the first of each decoration that they give it, in order.
    merged: Vec<Entry>,
}

/// Asking each of so many groups is no slower than a look-up in `merged`.
const FEW_GROUPS: usize = 8;

impl Decorations {
    fn of(model: &Model) -> Self {
        let (mut direct, mut groups) = (Vec::new(), Vec::new());
        for instruction in model.preamble_from(Section::Annotations) {
            if let Some(it) = Decorated::by(instruction) {
                direct.push((it.target, it.decoration.value, it.index));
            } else if let Some(it) = instruction.as_group_decorate() {
                groups.extend(
                    it.targets
                        .iter()
                        .map(|target| (Target::from(target), it.decoration_group)),
                );
            } else if let Some(it) = instruction.as_group_member_decorate() {
                groups.extend(
                    it.targets
                        .iter()
                        .map(|target| (Target::from(target), it.decoration_group)),
                );
            }
        }
        direct.sort_unstable();
        groups.sort_unstable();
        groups.dedup();
        let mut merged = Vec::new();
        for applied in groups
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|it| it.len() > FEW_GROUPS)
        {
            for entry in spvlens_grammar::Kind::Decoration.entries() {
                let decoration = Decoration(entry.value());
                let first = applied
                    .iter()
                    .find_map(|it| matching(&direct, it.1.into(), decoration).first());
                merged.extend(first.map(|it| (applied[0].0, decoration, it.2)));
            }
        }
        Self {
            direct,
            groups,
            merged,
        }
    }

    fn groups_of(&self, target: Target) -> &[(Target, Id)] {
        let rest = &self.groups[self.groups.partition_point(|it| it.0 < target)..];
        &rest[..rest.partition_point(|it| it.0 == target)]
    }

    /// The groups that are applied to `target`, and then itself.
    fn owners(&self, target: Target) -> impl Iterator<Item = Target> {
        let groups = self.groups_of(target).iter().map(|it| it.1.into());
        groups.chain([target])
    }

    fn first(&self, target: Target, decoration: Decoration) -> Option<InstructionIndex> {
        let first = |entries: &[Entry], target| {
            let found =
                entries.get(entries.partition_point(|it| (it.0, it.1) < (target, decoration)))?;
            ((found.0, found.1) == (target, decoration)).then_some(found.2)
        };
        first(&self.direct, target).or_else(|| match self.groups_of(target) {
            many if many.len() > FEW_GROUPS && decoration.entry().is_some() => {
                first(&self.merged, target)
            }
            few => few.iter().find_map(|it| first(&self.direct, it.1.into())),
        })
    }
}

fn matching(entries: &[Entry], target: Target, decoration: Decoration) -> &[Entry] {
    let rest = &entries[entries.partition_point(|it| (it.0, it.1) < (target, decoration))..];
    &rest[..rest.partition_point(|it| (it.0, it.1) == (target, decoration))]
}

impl Model {
    /// Whether `target` has `decoration`, itself or through a group.
    pub fn is_decorated(&self, target: impl Into<Target>, decoration: Decoration) -> bool {
        self.decoration_table()
            .first(target.into(), decoration)
            .is_some()
    }

    /// The instruction that gives it that: its own first one, or else a group's.
    pub fn decorated(
        &self,
        target: impl Into<Target>,
        decoration: Decoration,
    ) -> Option<Decorated<'_>> {
        Decorated::by(self.instruction(self.decoration_table().first(target.into(), decoration)?)?)
    }

    /// The parameters of that instruction: `model.decoration::<decoration::Binding>(id)`.
    pub fn decoration<'m, P: Parameters<'m, Kind = Decoration>>(
        &'m self,
        target: impl Into<Target>,
    ) -> Option<P> {
        self.decorated(target, P::OF)?.decoration.get()
    }

    /// Every instruction that gives it that: those of its groups, and then its own.
    pub fn all_decorated(
        &self,
        target: impl Into<Target>,
        decoration: Decoration,
    ) -> impl Iterator<Item = Decorated<'_>> {
        let (table, target) = (self.decoration_table(), target.into());
        let owners = table.owners(target);
        let entries = owners.flat_map(move |owner| matching(&table.direct, owner, decoration));
        entries.filter_map(|it| Decorated::by(self.instruction(it.2)?))
    }

    /// Every instruction that decorates `target`: those of its groups, and then its own.
    pub fn decorations_of(&self, target: impl Into<Target>) -> impl Iterator<Item = Decorated<'_>> {
        let (table, target) = (self.decoration_table(), target.into());
        let entries = table.owners(target).flat_map(move |owner| {
            let rest = &table.direct[table.direct.partition_point(|it| it.0 < owner)..];
            rest.iter().take_while(move |it| it.0 == owner)
        });
        entries.filter_map(|it| Decorated::by(self.instruction(it.2)?))
    }

    /// Whether the result of any instruction within a function may have a decoration.
    pub fn decorates_locals(&self) -> bool {
        let table = self.decoration_table();
        let is_local = |id| {
            self.definition(id)
                .is_some_and(|it| !self.is_global(it.index()))
        };
        !table.groups.is_empty() || table.direct.iter().any(|it| is_local(it.0.id))
    }

    /// Every instruction that has `decoration`, whatever its target, in the module's order.
    pub fn decorations_of_kind(&self, decoration: Decoration) -> Vec<Decorated<'_>> {
        let entries = self
            .decoration_table()
            .direct
            .iter()
            .filter(|it| it.1 == decoration);
        let mut indexes = Vec::from_iter(entries.map(|it| it.2));
        indexes.sort_unstable();
        indexes
            .into_iter()
            .filter_map(|index| Decorated::by(self.instruction(index)?))
            .collect()
    }

    fn decoration_table(&self) -> &Decorations {
        self.decorations.get_or_init(|| Decorations::of(self))
    }
}
