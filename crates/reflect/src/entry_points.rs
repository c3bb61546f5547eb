//! Entry points: their modes, the size of their workgroups, and the resources that they reach.

use spvlens_diagnostic::Severity;
use spvlens_grammar::enumerants::StorageClass;
use spvlens_model::{CallWalker, EntryPoint, Workgroup};
use spvlens_module::{Id, Instruction, Printer, Value};

use crate::{Global, Reflection, Report, is_buffer};

/// Finds the descriptors, push constants and shader records that entry points refer to.
pub struct Resources<'r> {
    report: &'r Report,
    /// None if the module has no resource, so that no function need be read.
    walker: Option<CallWalker<'r>>,
}

impl<'r> Resources<'r> {
    /// Those that `entry_points` or anything that they call refer to, in the module's order.
    pub fn used_by(
        &mut self,
        entry_points: impl IntoIterator<Item = EntryPoint<'r>>,
    ) -> Vec<Global<'r>> {
        let Some(walker) = &mut self.walker else {
            return Vec::new();
        };
        let variables = walker.variables(entry_points.into_iter().filter_map(EntryPoint::function));
        self.report.spend(walker.steps());
        variables
            .into_iter()
            .filter_map(Global::of)
            .filter(is_resource)
            .collect()
    }
}

pub(crate) fn is_resource(global: &Global<'_>) -> bool {
    use StorageClass as S;
    is_buffer(global.storage_class)
        || matches!(
            global.storage_class,
            S::UniformConstant | S::AtomicCounter | S::PushConstant | S::ShaderRecordBufferKHR
        )
}

impl Reflection<'_> {
    /// For asking about any number of entry points.
    pub fn resources(&self) -> Resources<'_> {
        let has_any = self.globals().any(|it| is_resource(&it));
        Resources {
            report: &self.report,
            walker: has_any.then(|| self.model.call_walker()),
        }
    }

    /// The size of its workgroup. A side of 0 goes into the report.
    pub fn workgroup(&self, entry_point: EntryPoint<'_>) -> Option<Workgroup> {
        let workgroup = entry_point.workgroup(&self.constants)?;
        if workgroup.size.is_some_and(|it| it.contains(&0)) {
            let message = || {
                format!(
                    "a dimension of the workgroup size of `{}` is 0, but must be at least 1",
                    self.text(entry_point.name)
                )
            };
            self.report.fault(
                Severity::Error,
                "empty-workgroup",
                workgroup.index,
                &message,
            );
        }
        Some(workgroup)
    }

    /// An execution mode and its operands, with the value of each that is a constant: `LocalSizeId 8 8 1`.
    pub fn mode(&self, instruction: Instruction<'_>) -> String {
        let (mut words, mut is_after_target) = (Vec::new(), false);
        instruction.for_each_operand(|operand| {
            if !std::mem::replace(&mut is_after_target, true) || self.report.is_exhausted() {
                return;
            }
            let mut word = String::new();
            match operand.value {
                Value::Id(id) => word = self.mode_operand(id),
                value => Printer::with_raw_ids()
                    .print_value(value, &mut |_, text| word += &String::from_utf8_lossy(text)),
            }
            words.push(word);
        });
        words.join(" ")
    }

    fn mode_operand(&self, id: Id) -> String {
        let (value, ty) = (self.constants.value(id).ok(), self.model.type_named(id));
        match value
            .filter(|it| it.undefined().is_none())
            .and_then(|it| it.scalar())
        {
            Some(scalar) => scalar.to_string(),
            None if ty.declaration().is_some() => self.glsl(ty),
            None => self.name(id),
        }
    }
}
