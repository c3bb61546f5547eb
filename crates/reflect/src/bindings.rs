//! Descriptors: where the host binds them, how many, and what the shader may do with them.

use spvlens_grammar::enumerants::{Decoration, StorageClass};
use spvlens_model::{DescriptorType, Layout, Length};
use spvlens_module::op::decoration;

use crate::{Global, MENTION_BYTES, Reflection, is_buffer};

/// A descriptor, or an array of them.
pub struct Binding<'r> {
    /// Its descriptor set, if it is decorated with one.
    pub set: Option<u32>,
    /// Its binding, likewise.
    pub binding: Option<u32>,
    /// None for what only OpenGL has.
    pub descriptor_type: Option<DescriptorType>,
    /// The number of descriptors, unless that is left to run time or could not be evaluated.
    pub count: Option<u32>,
    /// What gives that number.
    pub count_kind: CountKind,
    /// As it is declared.
    pub access: Access,
    /// Of an input attachment.
    pub input_attachment_index: Option<u32>,
    /// Of a buffer.
    pub layout: Option<&'r Layout>,
}

/// What gives the number of a binding's descriptors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountKind {
    /// It is no array.
    Single,
    /// Ordinary constants.
    Fixed,
    /// A specialization constant.
    Specialized,
    /// The host.
    Runtime,
}

/// What may be done with a descriptor or an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Access {
    pub can_read: bool,
    pub can_write: bool,
}

impl<'m> Reflection<'m> {
    /// The variables that the host binds, in the order of set and binding. Those that share both come together.
    pub fn descriptors(&self) -> Vec<Vec<Global<'m>>> {
        let descriptors = self.globals().filter(|it| it.is_descriptor());
        let mut placed = Vec::from_iter(descriptors.map(|it| (it.set_and_binding(), it)));
        placed.sort_by_key(|&((set, binding), _)| (binding.is_none(), set, binding));
        let groups = placed.chunk_by(|(a, _), (b, _)| a.1.is_some() && a == b);
        groups
            .map(|same| same.iter().map(|it| it.1).collect())
            .collect()
    }

    /// The type of the binding that the variables of `group` share, if one type serves them all.
    pub fn shared_type(&self, group: &[Global<'_>]) -> Option<DescriptorType> {
        let types = group.iter().map(|it| it.descriptor_type());
        types.reduce(|a, b| a?.merged(b?))?
    }

    /// What one of those is.
    pub fn binding(&self, global: Global<'_>) -> Binding<'_> {
        let lengths = self.lengths(global.ty);
        let ((set, binding), attachment) = (
            global.set_and_binding(),
            self.model
                .decoration::<decoration::InputAttachmentIndex>(global.id),
        );
        Binding {
            set,
            binding,
            descriptor_type: global.descriptor_type(),
            count: lengths
                .iter()
                .try_fold(1_u32, |all, it| all.checked_mul(it.count()?)),
            count_kind: match () {
                () if lengths.is_empty() => CountKind::Single,
                () if lengths.contains(&Length::Runtime) => CountKind::Runtime,
                () if lengths.iter().all(|it| matches!(it, Length::Fixed(_))) => CountKind::Fixed,
                () => CountKind::Specialized,
            },
            access: self.access(global),
            input_attachment_index: attachment.map(|it| it.attachment_index),
            layout: is_buffer(global.storage_class)
                .then(|| self.layout(global.ty.element()))
                .flatten(),
        }
    }

    /// A decoration counts if the variable has it, or every member of its block.
    fn access(&self, global: Global<'_>) -> Access {
        let block = global.ty.element();
        let has = |decoration| {
            self.model.is_decorated(global.id, decoration)
                || self.model.is_decorated((block.id(), 0), decoration)
                    && self.report.spend(MENTION_BYTES * block.parts().count())
                    && block.has_on_every_member(decoration)
        };
        let is_storage = global.storage_class == StorageClass::AtomicCounter
            || global
                .descriptor_type()
                .is_some_and(|it| it.is_storage() || it == DescriptorType::Tensor);
        Access {
            can_read: !has(Decoration::NonReadable),
            can_write: is_storage && !has(Decoration::NonWritable),
        }
    }
}
