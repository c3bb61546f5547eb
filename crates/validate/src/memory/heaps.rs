//! SPV_EXT_descriptor_heap: descriptors that a shader finds by their offset in a heap.

use std::collections::BTreeSet;

use spvlens_grammar::enumerants::BuiltIn;
use spvlens_module::op::decoration;

use super::chains::Chain;
use super::layouts::{has_decorations, untyped_access};
use crate::DescriptorLayout;
use crate::prelude::*;
use {Opcode as O, StorageClass as S};

/// The heap that `variable` is.
pub(crate) fn heap_of(cx: &Context<'_>, variable: Id) -> Option<BuiltIn> {
    cx.model
        .decoration::<decoration::BuiltIn>(variable)
        .map(|it| it.built_in)
        .filter(|&it| matches!(it, BuiltIn::ResourceHeapEXT | BuiltIn::SamplerHeapEXT))
}

/// Whether `pointer` may be into `heap`, or else to a descriptor with a binding.
fn leads_into(c: Check<'_>, pointer: Id, heap: BuiltIn, may_be_bound: bool) -> bool {
    match c
        .model
        .root_variable(pointer)
        .and_then(|it| c.model.variable(it))
    {
        Some(variable) => {
            heap_of(&c, variable.id) == Some(heap)
                || may_be_bound && c.model.is_decorated(variable.id, Decoration::Binding)
        }
        None => true,
    }
}

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    let outside = |pointer, heap: BuiltIn| {
        fault!(
            "outside-heap",
            "{c} takes a descriptor from {}, which is not in the `{heap}`",
            c.name(pointer)
        )
        .operand(pointer)
    };
    match op {
        Op::BufferPointerEXT(it) => {
            require!(
                matches!(
                    c.result.storage_class(),
                    Some(S::Uniform | S::StorageBuffer)
                ),
                c.wrong_result("a pointer into `Uniform` or `StorageBuffer`")
            );
            expect!(c, it, buffer: O::TypeUntypedPointerKHR);
            require!(
                leads_into(c, it.buffer, BuiltIn::ResourceHeapEXT, false),
                outside(it.buffer, BuiltIn::ResourceHeapEXT)
            );
        }
        Op::Load(it)
            if c.result.contains(Contents::DESCRIPTOR)
                && c.is_vulkan()
                && c.has(Capability::DescriptorHeapEXT) =>
        {
            let (heap, vuid) = match c.result.opcode {
                _ if c.type_of(it.pointer).storage_class() != Some(S::UniformConstant) => {
                    return Ok(());
                }
                O::TypeSampler => (BuiltIn::SamplerHeapEXT, "Result-11336"),
                O::TypeImage => (BuiltIn::ResourceHeapEXT, "Result-11337"),
                O::TypeAccelerationStructureKHR => (BuiltIn::ResourceHeapEXT, "Result-11339"),
                _ => return Ok(()),
            };
            require!(
                leads_into(c, it.pointer, heap, true),
                outside(it.pointer, heap).vuid(vuid)
            );
        }
        _ => {}
    }
    Ok(())
}

/// The offsets and strides in a heap, as far as the options give the sizes of descriptors.
pub(crate) fn check_module(cx: &Context<'_>) {
    if !cx.has(Capability::DescriptorHeapEXT) || !cx.is_vulkan() {
        return;
    }
    let accesses = cx
        .model
        .module()
        .instructions()
        .filter(|it| Chain::of(&it.op()).is_some())
        .filter_map(|it| untyped_access(cx, it));
    let mut pending = Vec::from_iter(
        accesses
            .filter(|it| cx.type_of(it.0).storage_class() == Some(S::UniformConstant))
            .map(|it| it.1),
    );
    let mut in_heap = BTreeSet::new();
    while let Some(ty) = pending.pop() {
        if in_heap.insert(ty.id()) {
            pending.extend(ty.members().chain(ty.part().filter(|_| ty.is_array())));
        }
    }
    let mut sizes = Vec::new();
    for ty in cx.model.types().map(|it| cx.ty(it.id())) {
        let outcome = size(cx, ty, &sizes);
        sizes.push(*outcome.as_ref().unwrap_or(&UNKNOWN));
        if let Some(declaration) = ty
            .model_type
            .declaration()
            .filter(|_| in_heap.contains(&ty.id()))
        {
            let is_judged = !cx.options.skip_block_layout;
            cx.check_apart(declaration, |_| {
                has_decorations(cx, ty, S::UniformConstant).and(if is_judged {
                    outcome.map(drop)
                } else {
                    Ok(())
                })
            });
        }
    }
}

const UNKNOWN: DescriptorLayout = DescriptorLayout {
    size: 0,
    alignment: 1,
};

/// What an operand of `OffsetIdEXT` or `ArrayStrideIdEXT` is worth.
fn bytes(cx: &Context<'_>, id: Id) -> Option<u32> {
    match cx.model.definition(id)?.as_constant_size_of_ext() {
        Some(it) => descriptor(cx, cx.ty(it.type_)).map(|it| it.0.size),
        None => cx.model.integer(id),
    }
}

/// The layout of a descriptor, and the VUID of its alignment.
fn descriptor(cx: &Context<'_>, ty: Ty<'_>) -> Option<(DescriptorLayout, &'static str)> {
    let options = cx.options;
    let handle = || {
        cx.model
            .sections()
            .iter()
            .take(3)
            .flat_map(|it| cx.model.instructions_in(it.1.clone()))
            .find_map(|it| it.as_sampler_image_addressing_mode_nv())
    };
    let bindless = || {
        handle().map(|it| DescriptorLayout {
            size: it.bit_width / 8,
            alignment: it.bit_width / 8,
        })
    };
    let bindless = || {
        cx.has(Capability::BindlessTextureNV)
            .then(bindless)
            .flatten()
    };
    let (layout, vuid) = match ty.opcode {
        O::TypeSampler => (
            bindless().or(options.sampler_descriptor_layout),
            "RuntimeSpirv-samplerDescriptorAlignment-11476",
        ),
        O::TypeImage | O::TypeSampledImage => (
            bindless().or(options.image_descriptor_layout),
            "RuntimeSpirv-imageDescriptorAlignment-11477",
        ),
        O::TypeBufferEXT => (
            options.buffer_descriptor_layout,
            "RuntimeSpirv-bufferDescriptorAlignment-11478",
        ),
        O::TypeAccelerationStructureKHR => (
            options.buffer_descriptor_layout,
            "RuntimeSpirv-bufferDescriptorAlignment-11479",
        ),
        O::TypeTensorARM => (options.tensor_descriptor_layout, ""),
        _ => return None,
    };
    Some((layout?, vuid))
}

/// The least bytes that `ty` takes in a heap, given those of the `earlier` types.
fn size(cx: &Context<'_>, ty: Ty<'_>, earlier: &[DescriptorLayout]) -> Checked<DescriptorLayout> {
    let of = |part: Ty<'_>| {
        part.model_type
            .ordinal()
            .and_then(|it| earlier.get(it))
            .copied()
            .unwrap_or(UNKNOWN)
    };
    let wrong = |part: Ty<'_>, rest: String| {
        fault!("heap-layout", "in a descriptor heap {rest}")
            .vuid(descriptor(cx, part).map_or("", |it| it.1))
    };
    if let Some(element) = ty.part().filter(|_| ty.is_array()) {
        let by_id = || {
            bytes(
                cx,
                cx.model
                    .decoration::<decoration::ArrayStrideIdEXT>(ty.id())?
                    .array_stride,
            )
        };
        let DescriptorLayout { size, alignment } = of(element);
        let Some(stride) = cx
            .model
            .decoration::<decoration::ArrayStride>(ty.id())
            .map(|it| it.array_stride)
            .or_else(by_id)
        else {
            return Ok(DescriptorLayout { size: 0, alignment });
        };
        require!(
            stride >= size && stride % alignment.max(1) == 0,
            wrong(
                ty,
                format!(
                    "{ty} has the stride {stride}; its elements take {size} bytes, aligned to {alignment}"
                )
            )
        );
        return Ok(DescriptorLayout {
            size: ty
                .length()
                .map_or(0, |it| stride.saturating_mul(it - 1).saturating_add(size)),
            alignment,
        });
    }
    if ty.opcode != O::TypeStruct {
        let number = ty
            .component
            .zip(ty.count())
            .map(|(it, count)| DescriptorLayout {
                size: it.bytes().saturating_mul(count),
                alignment: it.bytes(),
            });
        let pointer = ty.storage_class().map(|_| DescriptorLayout {
            size: 8,
            alignment: 8,
        });
        return Ok(descriptor(cx, ty)
            .map(|it| it.0)
            .or(number)
            .or(pointer)
            .unwrap_or(UNKNOWN));
    }
    let offset = |index| {
        let by_id = || {
            bytes(
                cx,
                cx.model
                    .decoration::<decoration::OffsetIdEXT>((ty.id(), index))?
                    .byte_offset,
            )
        };
        cx.model
            .decoration::<decoration::Offset>((ty.id(), index))
            .map(|it| it.byte_offset)
            .or_else(by_id)
    };
    let mut placed = Vec::from_iter(
        (0..)
            .zip(ty.members())
            .filter_map(|(index, member)| Some((offset(index)?, index, member))),
    );
    placed.sort_by_key(|it| it.0);
    placed
        .into_iter()
        .try_fold(UNKNOWN, |all, (offset, index, member)| {
            let own = of(member);
            require!(
                offset % own.alignment.max(1) == 0,
                wrong(
                    member,
                    format!(
                        "member {index} of {ty} is at {offset}, which is not a multiple of {}",
                        own.alignment
                    )
                )
            );
            require!(
                offset >= all.size,
                wrong(
                    ty,
                    format!(
                        "member {index} of {ty} is at {offset}, but the one before ends at {}",
                        all.size
                    )
                )
            );
            Ok(DescriptorLayout {
                size: offset.saturating_add(own.size),
                alignment: all.alignment.max(own.alignment),
            })
        })
}
