//! What a task shader sends to its mesh shader (VUID-RuntimeSpirv-MeshEXT-12380).

use spvlens_diagnostic::Severity::Error;
use spvlens_grammar::enumerants::{ExecutionModel, StorageClass};
use spvlens_module::InstructionIndex;

use super::Stage;
use super::comparison::Comparison;
use crate::limits::{MAX_PAYLOAD_MEMBERS, MAX_TYPE_DEPTH};
use crate::{Global, Reflection, Report};

pub(super) struct Payload {
    name: String,
    index: InstructionIndex,
    /// Its type with structs written out, whose names may differ.
    structure: String,
}

impl Reflection<'_> {
    /// The one among the variables that a stage uses.
    pub(super) fn payload(&self, used: &[Global<'_>]) -> Option<Payload> {
        let global = *used
            .iter()
            .find(|it| it.storage_class == StorageClass::TaskPayloadWorkgroupEXT)?;
        let mut members = if global.ty.depth() > MAX_TYPE_DEPTH {
            0
        } else {
            MAX_PAYLOAD_MEMBERS
        };
        Some(Payload {
            name: self.variable_name(global),
            index: global.index,
            structure: self.structure(global.ty, &mut members),
        })
    }
}

pub(super) fn compare(producer: &Stage, consumer: &Stage, report: &Report) -> Option<Comparison> {
    let read = consumer
        .payload
        .as_ref()
        .filter(|_| producer.model == ExecutionModel::TaskEXT)?;
    let wanted = &read.structure;
    let verdict = match &producer.payload {
        None => (
            "missing-payload",
            Some(Error),
            format!("it is read as `{wanted}`, but the task shader sends none"),
        ),
        Some(sent) if sent.structure == *wanted => {
            ("match", None, format!("`{wanted}` from `{}`", sent.name))
        }
        Some(sent) => (
            "payload-mismatch",
            Some(Error),
            format!(
                "it is read as `{wanted}`, but `{}` is `{}`",
                sent.name, sent.structure
            ),
        ),
    };
    let sides = [
        producer.payload.as_ref().map(|it| it.index),
        Some(read.index),
    ];
    Comparison::new(report, &read.name, "payload".to_owned(), verdict, sides)
}
