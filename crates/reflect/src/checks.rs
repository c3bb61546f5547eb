//! The faults of types, layouts and given values that make a report less than it should be.

use spvlens_diagnostic::Severity::{Error, Warning};
use spvlens_grammar::enumerants::Decoration;
use spvlens_model::{Layout, Length, Type, TypeFault, TypeKind};
use spvlens_module::{Id, InstructionIndex};

use crate::Reflection;
use crate::limits::MAX_TYPE_DEPTH;
use crate::report::WHOLE_MODULE;

impl Reflection<'_> {
    pub(crate) fn check_declarations(&self) {
        for instruction in self.model.preamble() {
            let Some(id) = instruction.result_id() else {
                continue;
            };
            let (ty, index) = (self.model.type_named(id), instruction.index());
            if ty.declaration().is_some_and(|it| it.index() == index) {
                self.check_type(ty, index);
            } else if let Some(reason) = self.constants.refusal(id) {
                let message = || format!("`{}` keeps its default: {reason}", self.short_name(id));
                self.report.fault(Error, "bad-spec-value", index, &message);
            }
        }
        for key in self.constants.unmatched_keys() {
            // Vulkan passes over an id that a module does not have, but a name can only be a mistake.
            let severity = if key.parse::<u32>().is_ok() {
                Warning
            } else {
                Error
            };
            let message = || format!("no specialization constant has the id or the name `{key}`");
            self.report
                .fault(severity, "unknown-spec-id", WHOLE_MODULE, &message);
        }
    }

    fn check_type(&self, ty: Type<'_>, index: InstructionIndex) {
        let name = || self.short_name(ty.id());
        for (part, fault) in ty.faulty_parts() {
            let message = || match (fault, name(), self.short_name(part)) {
                (_, name, _) if part == ty.id() => {
                    format!("`{name}` contains itself, which is allowed only through a pointer")
                }
                (TypeFault::Recursive, name, part) => format!(
                    "`{name}` contains itself through `{part}`, which is allowed only through a pointer"
                ),
                (TypeFault::NotDeclaredBefore, name, part) => format!(
                    "`{name}` contains `{part}`, which is not a type that is declared before it"
                ),
            };
            let code = if fault == TypeFault::Recursive {
                "recursive-type"
            } else {
                "bad-type"
            };
            self.report.fault(Error, code, index, &message);
        }
        if let Length::Unknown(number) = self.constants.length(ty)
            && let TypeKind::Array {
                length: Some(length),
                ..
            } = ty.kind()
        {
            let message = || {
                format!(
                    "the length of the array `{}` {}",
                    name(),
                    self.length_fault(length, number)
                )
            };
            self.report.fault(
                number.map_or(Warning, |_| Error),
                "bad-array-length",
                index,
                &message,
            );
        }
        if ty.depth() == MAX_TYPE_DEPTH + 1 {
            let message = || {
                format!(
                    "`{}` has types nested more than {MAX_TYPE_DEPTH} deep, so its contents are left out",
                    name()
                )
            };
            self.report.fault(Error, "type-too-deep", index, &message);
        }
    }

    fn length_fault(&self, length: Id, number: Option<i128>) -> String {
        let name = self.short_name(length);
        match number {
            Some(count @ 1..) => format!("is {count}, which overflows the 32 bits of a size"),
            Some(count) => format!("is `{name}`, which is {count} but must be at least 1"),
            None => format!("comes from `{name}`, which has no defined value as an integer"),
        }
    }

    /// Checks a layout after those within it, unless that has been done. It is no deeper than [`MAX_TYPE_DEPTH`].
    pub(crate) fn check_layout(&self, layout: &Layout) {
        if !self.checked.borrow_mut().insert(layout.id) {
            return;
        }
        let name = || self.short_name(layout.id);
        for member in self.members(layout) {
            member.inner().inspect(|inner| self.check_layout(inner));
            let own = || self.short_member_name(layout.id, member.index);
            if let Some(missing) = member.missing_decoration().filter(|_| !self.is_kernel()) {
                let article = if missing == Decoration::MatrixStride {
                    "a"
                } else {
                    "an"
                };
                let message = || {
                    format!(
                        "the member `{}` of `{}` lacks {article} `{missing}`",
                        own(),
                        name()
                    )
                };
                self.report
                    .fault(Warning, "no-layout", member.place(), &message);
            }
            if member.overflows {
                let message = || {
                    format!(
                        "the size of `{}` overflows: its member `{}` ends beyond the 4 GiB that an offset can reach",
                        name(),
                        own()
                    )
                };
                self.report
                    .fault(Error, "size-overflow", member.place(), &message);
            }
        }
        if let Some(fault) = layout.overlap() {
            let place = self
                .member(layout, &layout.members[fault.member as usize])
                .place();
            self.report.fault(Warning, "overlap", place, &|| {
                format!("in `{}`, {}", name(), self.describe(fault))
            });
        }
    }
}
