//! Entry points: their modes, the size of their workgroups, and the resources that they reach.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_grammar::{Kind, Opcode};
use spvlens_module::{Id, Instruction, Printer, Value};
use spvlens_protocol::reflect::{EntryPoint, Mention};
use spvlens_protocol::{Severity, record};

use super::values::{self, whole_number};
use super::{Global, Reflection, bindings, text};
use crate::limits::{MAX_BRIEF, MAX_MENTIONS};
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

/// The resources of a module, and which of them each function refers to.
pub(super) struct Uses {
    pub(super) resources: Vec<Global>,
    /// By id, the index of each. `filter` has a bit for the low bits of each id, to pass over the rest quickly.
    indexes: BTreeMap<u32, usize>,
    filter: Box<[bool; 1 << 16]>,
    of_function: BTreeMap<usize, Vec<usize>>,
}

impl<'a> Reflection<'a> {
    pub(super) fn entries(&self) -> Vec<Entry<'a>> {
        let entry = |(row, it): (usize, Instruction<'a>)| {
            let name = it.string_at(3);
            let interface = it.words().get(3 + name.word_count()..).unwrap_or_default();
            Some(Entry {
                row: row as u32,
                stage: name_of(Kind::ExecutionModel, it.word(1)),
                name: text(name),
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

    /// Also gives the rows of the resources that any of them uses.
    pub(super) fn entry_points(&mut self) -> (Vec<EntryPoint>, BTreeSet<u32>) {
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
        let (mut all, mut uses, mut used) = (Vec::new(), self.uses(), BTreeSet::new());
        for entry in self.entries() {
            let mut point = record!(EntryPoint {
                name: entry.name.clone(),
                row: entry.row,
                stage: entry.stage.to_owned()
            });
            let own = modes
                .get(&entry.function)
                .filter(|it| self.afford(it.len()));
            for &(row, mode) in own.into_iter().flatten().take(MAX_BRIEF) {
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
                    set_workgroup(&mut point, name, row, &size);
                }
                point.modes.push(record!(Mention {
                    name: self.mode(mode),
                    row
                }));
            }
            // The built-in overrides the modes.
            let has_workgroups = ["GLCompute", "Kernel", "Task", "Mesh"]
                .iter()
                .any(|it| entry.stage.starts_with(it));
            if let Some((value, row)) = built_in.as_ref().filter(|_| has_workgroups) {
                set_workgroup(&mut point, "WorkgroupSize", *row as u32, &|index| {
                    whole_number(&value.part(index)?)
                });
            }
            if let Some(source) = point
                .workgroup_source
                .as_ref()
                .filter(|it| it.name != "LocalSize")
            {
                self.mark_axes(source.row);
            }
            if let Some(source) = point
                .workgroup_source
                .as_ref()
                .filter(|_| point.workgroup_size.is_some_and(|it| it.contains(&0)))
            {
                self.report(
                    Severity::Error,
                    "empty-workgroup",
                    source.row,
                    format!(
                        "a side of the workgroup of `{}` is 0, but must be at least 1",
                        point.name
                    ),
                );
            }
            for index in self.used_by(&entry, &mut uses) {
                let global = &uses.resources[index];
                used.insert(global.row);
                point.resources.push(record!(Mention {
                    name: self.global_name(global),
                    row: global.row
                }));
            }
            point.arguments = self.arguments(entry.function);
            all.push(point);
        }
        (all, used)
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
            if !(2..MAX_MENTIONS).contains(&operand.word) {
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

    pub(super) fn uses(&self) -> Uses {
        let resources = self.globals_in(
            &[
                &bindings::CLASSES[..],
                &["PushConstant", "ShaderRecordBufferKHR"],
            ]
            .concat(),
        );
        let mut uses = Uses {
            resources,
            indexes: BTreeMap::new(),
            filter: Box::new([false; _]),
            of_function: BTreeMap::new(),
        };
        for (index, resource) in uses.resources.iter().enumerate() {
            uses.indexes.insert(resource.id.0, index);
            uses.filter[usize::from(resource.id.0 as u16)] = true;
        }
        uses
    }

    /// The indexes of the resources that an entry point or anything that it calls refers to.
    pub(super) fn used_by(&mut self, entry: &Entry<'_>, uses: &mut Uses) -> BTreeSet<usize> {
        let (analysis, mut found, mut seen) = (self.analysis, BTreeSet::new(), BTreeSet::new());
        if let Some(root) = analysis
            .function_named(entry.function)
            .filter(|_| !uses.resources.is_empty())
        {
            analysis.walk_calls(root, &mut |function| {
                if !self.afford(1) || !seen.insert(function) {
                    return false;
                }
                let own = uses.of_function.entry(function).or_insert_with(|| {
                    let mut own = BTreeSet::new();
                    for (_, instruction) in analysis.within(analysis.parts[function].1.clone()) {
                        let is_new = |id: &u32| {
                            uses.filter[usize::from(*id as u16)]
                                && uses.indexes.get(id).is_some_and(|it| !own.contains(it))
                        };
                        // Debug information names variables without using them.
                        if instruction.words()[1..].iter().any(is_new)
                            && !instruction.extended().is_some_and(crate::is_debug_info)
                        {
                            instruction.for_each_operand(|it| {
                                if let Value::Id(id) = it.value {
                                    own.extend(uses.indexes.get(&id.0).copied());
                                }
                            });
                        }
                    }
                    Vec::from_iter(own)
                });
                found.extend(own.iter());
                self.afford(own.len())
            });
        }
        found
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
