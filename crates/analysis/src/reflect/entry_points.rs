//! Entry points: their modes, the size of their workgroups, and the resources that they reach.

use std::collections::BTreeMap;

use spvlens_grammar::{Kind, Opcode};
use spvlens_module::{Id, Instruction, Printer, Value};
use spvlens_protocol::reflect::{EntryPoint, Mention};
use spvlens_protocol::{Severity, record};

use super::Reflection;
use super::allowance::MENTION_BYTES;
use super::uses::Uses;
use super::values::{self, whole_number};
use crate::limits::{BRIEF_RESOURCES, MAX_BRIEF};
use crate::name_of;

/// An `OpEntryPoint`.
#[derive(Clone)]
pub(super) struct Entry<'a> {
    pub(super) row: u32,
    pub(super) stage: &'static str,
    pub(super) name: String,
    pub(super) function: Id,
    /// The ids of the variables that it lists.
    pub(super) interface: &'a [u32],
}

impl<'a> Reflection<'a> {
    pub(super) fn entries(&self) -> Vec<Entry<'a>> {
        let entry = |(row, it): (usize, Instruction<'a>)| {
            let name = it.string_at(3);
            let interface = it.words().get(3 + name.word_count()..).unwrap_or_default();
            Some(Entry {
                row: row as u32,
                stage: name_of(Kind::ExecutionModel, it.word(1)),
                name: self.text(name),
                function: Id(it.word(2)?),
                interface,
            })
        };
        self.analysis
            .preamble()
            .filter(|(_, it)| it.opcode() == Opcode::EntryPoint)
            .filter_map(entry)
            .collect()
    }

    /// All of them, or `only` the one at that row.
    pub(super) fn entry_points(&mut self, uses: &mut Uses, only: Option<u32>) -> Vec<EntryPoint> {
        let (mut modes, mut built_in) = (BTreeMap::<_, Vec<_>>::new(), None);
        for (row, instruction) in self.analysis.preamble() {
            match (instruction.opcode(), instruction.words()) {
                (Opcode::ExecutionMode | Opcode::ExecutionModeId, &[_, function, _, ..]) => modes
                    .entry(Id(function))
                    .or_default()
                    .push((row as u32, instruction)),
                (Opcode::Decorate, &[_, id, decoration, value])
                    if name_of(Kind::Decoration, Some(decoration)) == "BuiltIn"
                        && name_of(Kind::BuiltIn, Some(value)) == "WorkgroupSize" =>
                {
                    built_in =
                        built_in.or(self.value(Id(id)).zip(self.module.definition_index(Id(id))));
                }
                _ => {}
            }
        }
        let mut entries = self.entries();
        entries.retain(|it| only.is_none_or(|row| row == it.row));
        self.cut(&mut entries, "entry points");
        let most_resources = match self.is_brief && only.is_none() {
            true => (BRIEF_RESOURCES.0 / entries.len().max(1)).max(BRIEF_RESOURCES.1),
            false => usize::MAX,
        };
        self.list("entry points", entries, |this, entry| {
            let modes = modes.get(&entry.function).map_or(&[][..], Vec::as_slice);
            let mut point = record!(EntryPoint {
                name: entry.name.clone(),
                row: entry.row,
                stage: entry.stage.to_owned(),
                arguments: this.arguments(entry.function),
            });
            this.workgroup(&mut point, modes, built_in.as_ref());
            let shown = this.shown(modes.len(), MAX_BRIEF, "modes of an entry point");
            point.modes = this.mentions(
                modes[..shown]
                    .iter()
                    .map(|&(row, mode)| (this.mode(mode), row)),
            );
            let used = this.used_by(&[entry.function], uses);
            let unlisted = used.len().saturating_sub(most_resources) as u32;
            point.unlisted_resources = (unlisted > 0).then_some(unlisted);
            let used = used
                .into_iter()
                .take(most_resources)
                .map(|index| &uses.resources[index]);
            point.resources = this.mentions(used.map(|it| (this.global_name(it), it.row)));
            Some(point)
        })
    }

    /// Sets the size of the workgroup. `built_in` is the value and the row of `WorkgroupSize`.
    fn workgroup(
        &mut self,
        point: &mut EntryPoint,
        modes: &[(u32, Instruction<'_>)],
        built_in: Option<&(values::Value, usize)>,
    ) {
        self.afford(modes.len() * MENTION_BYTES);
        for &(row, mode) in modes {
            let (name, operands) = (
                name_of(Kind::ExecutionMode, mode.word(2)),
                &mode.words()[3..],
            );
            let size = |index: usize| {
                if name == "LocalSize" {
                    operands.get(index).map(|&it| it.into())
                } else {
                    self.whole_number(Id(*operands.get(index)?))
                }
            };
            if matches!(name, "LocalSize" | "LocalSizeId") {
                set_workgroup(point, name, row, &size);
            }
        }
        // The built-in overrides the modes.
        let has_workgroups = ["GLCompute", "Kernel", "Task", "Mesh"]
            .iter()
            .any(|it| point.stage.starts_with(it));
        if let Some((value, row)) = built_in.filter(|_| has_workgroups) {
            set_workgroup(point, "WorkgroupSize", *row as u32, &|index| {
                whole_number(&value.part(index)?)
            });
        }
        let Some(source) = &point.workgroup_source else {
            return;
        };
        if source.name != "LocalSize" {
            self.mark_axes(source.row);
        }
        if point.workgroup_size.is_some_and(|it| it.contains(&0)) {
            let message = format!(
                "a side of the workgroup of `{}` is 0, but must be at least 1",
                point.name
            );
            self.report(Severity::Error, "empty-workgroup", source.row, message);
        }
    }

    /// Says which constants are the sides of the workgroup at `row`, since compilers give them no names.
    fn mark_axes(&mut self, row: u32) {
        let ids = self
            .module
            .instruction(row as usize)
            .filter(|it| it.opcode() != Opcode::SpecConstantOp)
            .and_then(|it| it.words().get(3..));
        for (&id, axis) in ids
            .unwrap_or_default()
            .iter()
            .zip(["width", "height", "depth"])
        {
            let row = self.module.definition_index(Id(id)).map(|row| row as u32);
            if let Ok(index) = self
                .spec_constants
                .binary_search_by_key(&row, |it| Some(it.row))
            {
                self.spec_constants[index]
                    .remark
                    .get_or_insert_with(|| format!("the {axis} of the workgroup"));
            }
        }
    }

    /// A mode and its operands, with the value of each that is the id of a constant.
    fn mode(&self, mode: Instruction<'_>) -> String {
        let mut words = Vec::new();
        mode.for_each_operand(|operand| {
            if operand.word < 2 || self.is_exhausted() {
                return;
            }
            let mut word = String::new();
            match operand.value {
                Value::Id(id) => {
                    word = match self.value(id) {
                        Some(values::Value::Scalar(scalar, None)) => scalar.to_string(),
                        None if self
                            .types
                            .get(self.module.definition_index(id).unwrap_or(0))
                            .is_some_and(Option::is_some) =>
                        {
                            self.glsl(&self.type_named(id))
                        }
                        _ => self.name(id),
                    }
                }
                value => Printer::with_raw_ids()
                    .print_value(value, &mut |_, text| word += &String::from_utf8_lossy(text)),
            }
            words.push(word);
        });
        words.join(" ")
    }
}

fn set_workgroup(
    point: &mut EntryPoint,
    source: &str,
    row: u32,
    size: &dyn Fn(usize) -> Option<i128>,
) {
    let axis = |index| u32::try_from(size(index)?).ok();
    point.workgroup_size = axis(0)
        .zip(axis(1))
        .zip(axis(2))
        .map(|((x, y), z)| [x, y, z]);
    point.workgroup_source = Some(record!(Mention {
        name: source.to_owned(),
        row
    }));
}
