//! The built-ins that one stage passes to the next (VUID-RuntimeSpirv-OpVariable-08746, and
//! VUID-VkGraphicsPipelineCreateInfo-pStages-00740, pStages-09631 and PrimitiveId-06264).

use std::collections::BTreeSet;

use spvlens_diagnostic::Severity::Error;
use spvlens_grammar::enumerants::{BuiltIn, ExecutionModel, StorageClass};
use spvlens_model::{EntryPoint, Target};
use spvlens_module::InstructionIndex;
use spvlens_module::op::{Op, decoration};

use super::Stage;
use super::comparison::Comparison;
use crate::{ENTRY_BYTES, Global, Reflection, Report};

/// The built-ins that a stage before the rasterizer gets from the one before it.
const OF_VERTEX: [BuiltIn; 4] = [
    BuiltIn::Position,
    BuiltIn::PointSize,
    BuiltIn::ClipDistance,
    BuiltIn::CullDistance,
];

#[derive(Default)]
pub(super) struct BuiltIns {
    inputs: Vec<Declared>,
    outputs: Vec<Declared>,
}

struct Declared {
    built_in: BuiltIn,
    /// Its variable.
    index: InstructionIndex,
    is_in_block: bool,
    /// For `PrimitiveId`, whether the stage reads or writes it.
    is_used: bool,
}

impl<'m> Reflection<'m> {
    /// `used` are the variables that it refers to.
    pub(super) fn built_ins(&self, entry_point: EntryPoint<'m>, used: &[Global<'m>]) -> BuiltIns {
        let (model, mut all) = (self.model, BuiltIns::default());
        let used = BTreeSet::from_iter(used.iter().map(|it| it.id));
        let listed = entry_point
            .interface
            .iter()
            .filter_map(|id| Global::of(model.variable(model.definition(id)?)?));
        for global in listed {
            let list = match global.storage_class {
                StorageClass::Input => &mut all.inputs,
                StorageClass::Output => &mut all.outputs,
                _ => continue,
            };
            let block = global.ty.element();
            let members = (0..block.members().map_or(0, |it| it.len() as u32))
                .map(|it| Target::from((block.id(), it)));
            for target in [global.id.into()]
                .into_iter()
                .chain(members)
                .take_while(|_| self.report.spend(ENTRY_BYTES))
            {
                if let Some(decoration::BuiltIn { built_in }) = model.decoration(target) {
                    list.push(Declared {
                        built_in,
                        index: global.index,
                        is_in_block: target.member.is_some(),
                        is_used: built_in == BuiltIn::PrimitiveId
                            && used.contains(&global.id)
                            && self.is_accessed(global, target.member),
                    });
                }
            }
        }
        all
    }

    /// Whether anything may reach `member` of the block in `global`.
    fn is_accessed(&self, global: Global<'m>, member: Option<u32>) -> bool {
        let mut users = self
            .model
            .uses(global.id)
            .filter(|it| !self.model.is_global(it.index()));
        member.is_none()
            || users.any(|user| match user.op() {
                Op::AccessChain(it) | Op::InBoundsAccessChain(it) => {
                    let index = it.indexes.get(global.ty.dimensions() as usize);
                    index.is_none_or(|it| self.model.integer(it) == member)
                }
                _ => true,
            })
    }
}

pub(super) fn compare(producer: &Stage, consumer: &Stage, report: &Report) -> Option<Comparison> {
    use ExecutionModel as E;
    let (outputs, inputs) = (&producer.built_ins.outputs, &consumer.built_ins.inputs);
    let found = |name: &str, code, message, output: Option<&Declared>, input: &Declared| {
        let sides = [output.map(|it| it.index), Some(input.index)];
        Comparison::new(
            report,
            name,
            "built-in".to_owned(),
            (code, Some(Error), message),
            sides,
        )
    };
    if consumer.model == E::MeshEXT {
        let input = inputs.iter().find(|it| it.built_in == BuiltIn::DrawIndex)?;
        let message =
            "a mesh shader that follows a task shader cannot read it; pass it in the task payload"
                .to_owned();
        return found(
            input.built_in.name(),
            "missing-built-in",
            message,
            None,
            input,
        );
    }
    if consumer.model == E::Fragment {
        let input = inputs.iter().find(|it| it.is_used)?;
        let is_missing = matches!(producer.model, E::Geometry | E::MeshEXT | E::MeshNV)
            && !outputs.iter().any(|it| it.is_used);
        let message = format!(
            "it is read, so the {} stage must write it, but that stage does not",
            producer.model
        );
        return is_missing.then(|| {
            found(
                input.built_in.name(),
                "missing-built-in",
                message,
                None,
                input,
            )
        })?;
    }
    let [written, read] =
        [outputs, inputs].map(|all| Vec::from_iter(all.iter().filter(|it| it.is_in_block)));
    let names = |block: &[&Declared]| {
        Vec::from_iter(block.iter().map(|it| format!("`{}`", it.built_in))).join(", ")
    };
    if let (Some(output), Some(input)) = (written.first(), read.first()) {
        let message = format!(
            "the block is read as {}, but is written as {}",
            names(&read),
            names(&written)
        );
        return (names(&read) != names(&written)).then(|| {
            found(
                "gl_PerVertex",
                "built-in-mismatch",
                message,
                Some(output),
                input,
            )
        })?;
    }
    let is_missing = |input: &&Declared| {
        !input.is_in_block
            && OF_VERTEX.contains(&input.built_in)
            && outputs.iter().all(|it| it.built_in != input.built_in)
    };
    let input = inputs.iter().find(is_missing)?;
    found(
        input.built_in.name(),
        "missing-built-in",
        "it is an input, but the previous stage has no matching output".to_owned(),
        None,
        input,
    )
}
