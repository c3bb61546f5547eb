//! Descriptors, by "Shader Resource and Descriptor Type Correspondence" in the Vulkan specification.

use std::collections::BTreeSet;

use spvlens_grammar::Opcode;
use spvlens_protocol::record;
use spvlens_protocol::reflect::Binding;

use super::allowance::MENTION_BYTES;
use super::blocks::BUFFERS;
use super::types::Length;
use super::uses::Uses;
use super::{Global, Reflection};
use crate::limits::MAX_MENTIONS;

pub(super) const DESCRIPTOR_PREFIX: &str = "VK_DESCRIPTOR_TYPE_";

/// The storage classes of what the host binds.
pub(super) const CLASSES: [&str; 4] = [
    "Uniform",
    "StorageBuffer",
    "UniformConstant",
    "AtomicCounter",
];

impl Reflection<'_> {
    pub(super) fn bindings(&mut self, uses: &mut Uses) -> Vec<Binding> {
        let roots = Vec::from_iter(self.entries().iter().map(|it| it.function));
        let used = self.used_by(&roots, uses);
        let used = BTreeSet::from_iter(used.into_iter().map(|index| uses.resources[index].row));
        // A kernel's variables of these classes are its constant data.
        let globals = self.globals_in(if self.is_kernel { &[] } else { &CLASSES });
        let place = |it: &Global| {
            let value = |name| self.analysis.decoration_value((it.id, None), name);
            (value("DescriptorSet"), value("Binding"))
        };
        let mut placed = Vec::from_iter(globals.iter().map(|it| (place(it), it)));
        placed.sort_by_key(|&((set, binding), _)| (binding.is_none(), set, binding));
        let with_aliases = placed
            .chunk_by(|(a, _), (b, _)| a.1.is_some() && a == b)
            .flat_map(|same| same.iter().map(move |it| (it.1, same)));
        self.list("bindings", with_aliases, |this, (global, same)| {
            let mut binding = this.binding(global, used.contains(&global.row), !this.is_brief);
            let shown = this.shown(same.len() - 1, MAX_MENTIONS, "aliases of a binding");
            let others = same.iter().filter(|it| it.1.row != global.row).take(shown);
            binding.aliases = this.mentions(others.map(|it| (this.global_name(it.1), it.1.row)));
            Some(binding)
        })
    }

    pub(super) fn binding(
        &mut self,
        global: &Global,
        is_used: bool,
        with_members: bool,
    ) -> Binding {
        let (analysis, element) = (self.analysis, global.ty.element());
        let value = |name| analysis.decoration_value((global.id, None), name);
        let lengths = Vec::from_iter(global.ty.arrays().map(|it| it.2));
        let count_kind = match () {
            () if lengths.is_empty() => "single",
            () if lengths.contains(&Length::Runtime) => "runtime",
            () if lengths.iter().all(|it| matches!(it, Length::Fixed(_))) => "fixed",
            () => "specialized",
        };
        let kind = self.descriptor_type(global);
        let mut binding = record!(Binding {
            set: value("DescriptorSet"),
            binding: value("Binding"),
            name: self.global_name(global),
            row: global.row,
            type_name: self.glsl(&global.ty),
            descriptor_type: kind.map(|it| format!("{DESCRIPTOR_PREFIX}{it}")),
            count: lengths
                .iter()
                .try_fold(1_u32, |all, it| all.checked_mul(it.count()?)),
            count_kind: count_kind.to_owned(),
            access: self.access(global, kind).to_owned(),
            image: self.image(element.id),
            input_attachment_index: value("InputAttachmentIndex"),
            is_used,
        });
        if let Some(layout) = BUFFERS
            .contains(&global.class)
            .then(|| self.layout(element))
            .flatten()
        {
            (binding.is_block, binding.size) = (true, layout.size);
            let mut room = with_members.then_some(usize::MAX);
            (binding.members, binding.rules) = self.contents(&layout, &mut room);
        }
        binding
    }

    fn descriptor_type(&self, global: &Global) -> Option<&'static str> {
        let (element, is) = (global.ty.element().id, |id, name| {
            self.analysis.is_decorated(id, name)
        });
        Some(
            match (global.class, self.module.definition(element)?.opcode()) {
                ("StorageBuffer", _) => "STORAGE_BUFFER",
                ("Uniform", _) if is(element, "BufferBlock") => "STORAGE_BUFFER",
                ("Uniform", _) => "UNIFORM_BUFFER",
                (_, Opcode::TypeSampler) => "SAMPLER",
                (_, Opcode::TypeAccelerationStructureKHR) => "ACCELERATION_STRUCTURE_KHR",
                (_, Opcode::TypeTensorARM) => "TENSOR_ARM",
                (_, opcode) => match (
                    &*self.image(element)?.dim,
                    self.image_type(element)?.word(7)?,
                ) {
                    ("SubpassData", _) => "INPUT_ATTACHMENT",
                    ("Buffer", 2) => "STORAGE_TEXEL_BUFFER",
                    ("Buffer", _) => "UNIFORM_TEXEL_BUFFER",
                    _ if opcode == Opcode::TypeSampledImage => "COMBINED_IMAGE_SAMPLER",
                    (_, 2) => "STORAGE_IMAGE",
                    _ if is(global.id, "WeightTextureQCOM") => "SAMPLE_WEIGHT_IMAGE_QCOM",
                    _ if is(global.id, "BlockMatchTextureQCOM") => "BLOCK_MATCH_IMAGE_QCOM",
                    _ => "SAMPLED_IMAGE",
                },
            },
        )
    }

    /// A decoration counts if the variable has it, or every member of its block.
    fn access(&self, global: &Global, kind: Option<&str>) -> &'static str {
        let block = global.ty.element();
        let count = Some(block.members().map_or(0, <[_]>::len)).filter(|&count| count > 0);
        let has = |name| {
            let on_member = |member| {
                self.afford(MENTION_BYTES)
                    && self
                        .analysis
                        .member_decoration(block.id, member, name)
                        .is_some()
            };
            self.analysis.is_decorated(global.id, name)
                || count.is_some_and(|count| (0..count as u32).all(on_member))
        };
        let is_storage = kind.is_some_and(|it| it.starts_with("STORAGE") || it == "TENSOR_ARM")
            || global.class == "AtomicCounter";
        access(!has("NonReadable"), is_storage && !has("NonWritable"))
    }
}

pub(super) fn access(can_read: bool, can_write: bool) -> &'static str {
    match (can_read, can_write) {
        (true, true) => "read-write",
        (true, false) => "read-only",
        (false, true) => "write-only",
        (false, false) => "no access",
    }
}
