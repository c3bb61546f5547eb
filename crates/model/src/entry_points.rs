//! Entry points, their execution modes, and the stages that each function runs in.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_grammar::enumerants::{BuiltIn, Decoration, ExecutionMode, ExecutionModel};
use spvlens_grammar::{Kind, LiteralString};
use spvlens_module::op::{Op, decoration, execution_mode};
use spvlens_module::{Id, Instruction, InstructionIndex, List, Parameterized, Section};

use crate::{Constant, Function, Model, Specialized};

/// An `OpEntryPoint`.
#[derive(Clone, Copy)]
pub struct EntryPoint<'m> {
    model: &'m Model,
    /// Where it is.
    pub index: InstructionIndex,
    /// Its stage.
    pub execution_model: ExecutionModel,
    /// The id of its function.
    pub function_id: Id,
    /// Its name.
    pub name: LiteralString<'m>,
    /// The variables that it lists.
    pub interface: List<'m, Id>,
}

#[derive(Default)]
pub(crate) struct EntryPoints {
    indexes: Vec<InstructionIndex>,
    /// The instructions that give each function a mode.
    modes: BTreeMap<Id, Vec<InstructionIndex>>,
    distinct_modes: BTreeSet<(Id, ExecutionMode)>,
    /// The last of those that sets the size of the workgroup.
    local_sizes: BTreeMap<Id, InstructionIndex>,
    /// The first constant that is decorated `BuiltIn WorkgroupSize`.
    workgroup_size: Option<Id>,
    /// Whether there is one of an extension's own kinds.
    has_other_kind: bool,
}

/// The size of a workgroup, and what sets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Workgroup {
    /// None unless each side is a defined integer of 32 bits.
    pub size: Option<[u32; 3]>,
    /// `LocalSize` or `LocalSizeId`; none for the built-in `WorkgroupSize`.
    pub mode: Option<ExecutionMode>,
    /// The instruction of the mode, or the built-in's constant.
    pub index: InstructionIndex,
    /// The constant that each side comes from, where that shows.
    pub sides: [Option<Id>; 3],
}

impl Workgroup {
    /// The name of the mode or the built-in that sets it.
    pub fn source(self) -> &'static str {
        self.mode
            .map_or(BuiltIn::WorkgroupSize.name(), ExecutionMode::name)
    }
}

/// A set of the execution models that the tables have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ExecutionModels(u64);

impl ExecutionModels {
    /// Its members, by their values.
    pub fn iter(self) -> impl Iterator<Item = ExecutionModel> {
        let count = (u64::BITS - self.0.leading_zeros()) as usize;
        let all = Kind::ExecutionModel.entries().take(count).enumerate();
        all.filter(move |it| self.0 >> it.0 & 1 == 1)
            .map(|it| ExecutionModel(it.1.value()))
    }

    /// How many it has.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether it has none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has any of `models`.
    pub fn has_any(self, models: &[ExecutionModel]) -> bool {
        self.iter().any(|it| models.contains(&it))
    }
}

impl FromIterator<ExecutionModel> for ExecutionModels {
    fn from_iter<I: IntoIterator<Item = ExecutionModel>>(models: I) -> Self {
        let bit = |model: ExecutionModel| {
            Kind::ExecutionModel
                .entries()
                .position(|it| it.value() == model.0)
        };
        Self(
            models
                .into_iter()
                .filter_map(bit)
                .fold(0, |all, bit| all | 1 << bit),
        )
    }
}

impl EntryPoints {
    fn of(model: &Model) -> Self {
        let mut all = Self::default();
        for instruction in model.preamble_from(Section::Modes) {
            match instruction.op() {
                Op::EntryPoint(_) => all.indexes.push(instruction.index()),
                Op::ConditionalEntryPointINTEL(_) | Op::GraphEntryPointARM(_) => {
                    all.has_other_kind = true
                }
                Op::ExecutionMode(it) | Op::ExecutionModeId(it) => {
                    all.distinct_modes.insert((it.entry_point, it.mode.value));
                    all.modes
                        .entry(it.entry_point)
                        .or_default()
                        .push(instruction.index());
                    if matches!(
                        it.mode.value,
                        ExecutionMode::LocalSize | ExecutionMode::LocalSizeId
                    ) {
                        all.local_sizes.insert(it.entry_point, instruction.index());
                    }
                }
                _ => {}
            }
        }
        let built_ins = model.decorations_of_kind(Decoration::BuiltIn).into_iter();
        let is_size = |it: decoration::BuiltIn| it.built_in == BuiltIn::WorkgroupSize;
        let sizes = built_ins
            .filter(|it| it.target.member.is_none() && it.decoration.get().is_some_and(is_size));
        let is_constant = |id: &Id| {
            model
                .definition(*id)
                .is_some_and(|it| model.variable(it).is_none())
        };
        all.workgroup_size = sizes.map(|it| it.target.id).find(is_constant);
        all
    }
}

impl Model {
    /// Every `OpEntryPoint`, in order.
    pub fn entry_points(&self) -> impl Iterator<Item = EntryPoint<'_>> {
        let indexes = &self.entry_point_table().indexes;
        indexes.iter().filter_map(|&index| self.entry_point(index))
    }

    /// The `OpEntryPoint` at `index`.
    pub fn entry_point(&self, index: InstructionIndex) -> Option<EntryPoint<'_>> {
        let it = self.instruction(index)?.as_entry_point()?;
        Some(EntryPoint {
            model: self,
            index,
            execution_model: it.execution_model,
            function_id: it.entry_point,
            name: it.name,
            interface: it.interface,
        })
    }

    /// Whether it has an entry point of any kind: also a conditional one, or a graph's.
    pub fn has_entry_point(&self) -> bool {
        let table = self.entry_point_table();
        !table.indexes.is_empty() || table.has_other_kind
    }

    /// The stages of all its entry points.
    pub fn execution_models(&self) -> ExecutionModels {
        self.entry_points().map(|it| it.execution_model).collect()
    }

    fn entry_point_table(&self) -> &EntryPoints {
        self.entry_points.get_or_init(|| EntryPoints::of(self))
    }
}

impl Function<'_> {
    /// The stages of the entry points that reach it.
    pub fn execution_models(self) -> ExecutionModels {
        let model = self.model;
        let all = model.execution_models.get_or_init(|| {
            let (mut all, mut walker) = (
                vec![ExecutionModels::default(); model.functions.len()],
                model.call_walker(),
            );
            for stage in model.execution_models().iter() {
                let roots = model
                    .entry_points()
                    .filter(|it| it.execution_model == stage);
                let ExecutionModels(bit) = [stage].into_iter().collect();
                for function in walker.functions(roots.filter_map(EntryPoint::function)) {
                    all[function.ordinal()].0 |= bit;
                }
            }
            all
        });
        all[self.ordinal()]
    }
}

impl<'m> EntryPoint<'m> {
    /// Its function, if the id is one.
    pub fn function(self) -> Option<Function<'m>> {
        self.model.function_named(self.function_id)
    }

    /// Each instruction that gives it a mode, with that mode.
    pub fn modes(
        self,
    ) -> impl Iterator<Item = (Instruction<'m>, Parameterized<'m, ExecutionMode>)> {
        let indexes = self.model.entry_point_table().modes.get(&self.function_id);
        indexes
            .into_iter()
            .flatten()
            .filter_map(move |&index| self.mode_at(index))
    }

    /// Whether `mode` is among those.
    pub fn has_mode(self, mode: ExecutionMode) -> bool {
        self.model
            .entry_point_table()
            .distinct_modes
            .contains(&(self.function_id, mode))
    }

    /// How many those are.
    pub fn mode_count(self) -> usize {
        self.model
            .entry_point_table()
            .modes
            .get(&self.function_id)
            .map_or(0, Vec::len)
    }

    fn mode_at(
        self,
        index: InstructionIndex,
    ) -> Option<(Instruction<'m>, Parameterized<'m, ExecutionMode>)> {
        let instruction = self.model.instruction(index)?;
        Some((
            instruction,
            instruction
                .as_execution_mode()
                .or(instruction.as_execution_mode_id())?
                .mode,
        ))
    }

    /// The size of its workgroup with these constants. The built-in overrides the modes.
    pub fn workgroup(self, constants: &Specialized<'_>) -> Option<Workgroup> {
        use ExecutionModel as E;
        let table = self.model.entry_point_table();
        let size = |sides: [Option<Constant<'_>>; 3]| {
            let [x, y, z] = sides.map(|it| u32::try_from(it?.integer()?).ok());
            Some([x?, y?, z?])
        };
        let has_workgroups = matches!(
            self.execution_model,
            E::GLCompute | E::Kernel | E::TaskEXT | E::TaskNV | E::MeshEXT | E::MeshNV
        );
        if let Some(id) = table.workgroup_size.filter(|_| has_workgroups)
            && let (Ok(value), Some(definition)) = (constants.value(id), self.model.definition(id))
        {
            let parts = definition
                .as_spec_constant_composite()
                .or(definition.as_constant_composite());
            return Some(Workgroup {
                size: size([0, 1, 2].map(|side| value.part(side))),
                mode: None,
                index: definition.index(),
                sides: [0, 1, 2].map(|side| parts?.constituents.get(side)),
            });
        }
        let (instruction, mode) = self.mode_at(*table.local_sizes.get(&self.function_id)?)?;
        let ids = mode
            .get::<execution_mode::LocalSizeId>()
            .map(|it| [it.x_size, it.y_size, it.z_size]);
        let literal = mode
            .get::<execution_mode::LocalSize>()
            .map(|it| [it.x_size, it.y_size, it.z_size]);
        Some(Workgroup {
            size: literal.or_else(|| size(ids?.map(|id| constants.value(id).ok()))),
            mode: Some(mode.value),
            index: instruction.index(),
            sides: ids.map_or([None; 3], |it| it.map(Some)),
        })
    }
}
