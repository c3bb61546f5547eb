//! The declarations of types. Those of images, tensors and cooperative matrices are with their instructions.

use std::collections::BTreeMap;

use spvlens_grammar::enumerants::FPEncoding;

use crate::prelude::*;
use StorageClass as S;

#[rustfmt::skip]
const VULKAN_CLASSES: &[S] = &[
    S::UniformConstant, S::Uniform, S::StorageBuffer, S::Input, S::Output, S::Image, S::Workgroup, S::Private, S::Function, S::PushConstant,
    S::PhysicalStorageBuffer, S::RayPayloadKHR, S::IncomingRayPayloadKHR, S::HitAttributeKHR, S::CallableDataKHR, S::IncomingCallableDataKHR,
    S::ShaderRecordBufferKHR, S::TaskPayloadWorkgroupEXT, S::HitObjectAttributeNV, S::HitObjectAttributeEXT, S::TileImageEXT,
    S::TileAttachmentQCOM, S::NodePayloadAMDX,
];

/// spirv-val takes the extension of this name as a request to allow any type twice.
pub(crate) const ALLOW_DUPLICATES: &str = "SPV_VALIDATOR_ignore_type_decl_unique";

/// Only aggregates and pointers may be declared twice, since decorations can tell those apart.
pub(crate) fn check_module(cx: &Context<'_>) {
    use Opcode as O;
    if cx
        .model
        .declarations()
        .extensions
        .contains_key(ALLOW_DUPLICATES)
    {
        return;
    }
    let mut first = BTreeMap::new();
    for declaration in cx.model.preamble().filter(|it| it.opcode().declares_type()) {
        if matches!(
            declaration.opcode(),
            O::TypeArray
                | O::TypeRuntimeArray
                | O::TypeNodePayloadArrayAMDX
                | O::TypeStruct
                | O::TypePointer
                | O::TypeUntypedPointerKHR
        ) {
            continue;
        }
        let earlier = *first
            .entry((
                declaration.opcode(),
                declaration
                    .words()
                    .get(1 + usize::from(declaration.result_id().is_some())..),
            ))
            .or_insert(declaration.index());
        cx.check(declaration, |c| {
            require!(
                earlier == declaration.index(),
                fault!(
                    "duplicate-type",
                    "the type {} is declared a second time",
                    c.declared()
                )
                .related(earlier, "the first declaration")
                .section("TypesAndVariables")
            );
            Ok(())
        });
    }
}

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::TypeInt(it) => {
            require!(
                it.width > 0,
                fault!("type-width", "an integer has 0 bits; it needs at least 1")
            );
            let outcome = signedness(c, it.signedness);
            // spirv-val looks at it only in this width.
            if it.width == 32 {
                outcome?
            } else {
                c.warn_if_broken(outcome)
            }
        }
        Op::TypeFloat(it) => float(it)?,
        Op::TypeVector(it) => {
            component(c, it.component_type)?;
            vector_length(c, it.component_count.into(), false)?;
        }
        Op::TypeVectorIdEXT(it) => {
            c.expect_type(it.component_type, "component_type", SCALAR.into())?;
            c.expect_constant(it.component_count, "component_count")?;
            expect!(c, it, component_count: INT32);
            c.integer(it.component_count)
                .map_or(Ok(()), |count| vector_length(c, count, true))?;
        }
        Op::TypeMatrix(it) => {
            c.expect_type(it.column_type, "column_type", FLOAT.vector().into())?;
            c.expect_type(it.column_type, "column_type", Opcode::TypeVector.into())?;
            require!(
                (2..=4).contains(&it.column_count),
                fault!(
                    "matrix-columns",
                    "the column count of a matrix is {}; it must be 2, 3 or 4",
                    it.column_count
                )
            );
        }
        Op::TypeArray(it) => {
            element(c, it.element_type)?;
            array_length(c, it.length)?;
        }
        Op::TypeRuntimeArray(it) => element(c, it.element_type)?,
        Op::TypeStruct(it) => structure(c, it)?,
        Op::TypePointer(it) => {
            c.any_type(it.type_, "type")?;
            storage_class(c, it.storage_class)?;
        }
        Op::TypeUntypedPointerKHR(it) => untyped_pointer(c, it.storage_class)?,
        Op::TypeForwardPointer(it) => forward_pointer(c, it)?,
        Op::TypeFunction(it) => {
            c.any_type(it.return_type, "return_type")?;
            it.parameter_types
                .iter()
                .try_for_each(|id| part(c, id).map(drop))?;
            c.limit(
                "parameters",
                it.parameter_types.len(),
                c.options.limits.function_args,
            )?;
        }
        Op::TypeBufferEXT(it) => require!(
            matches!(it.storage_class, S::Uniform | S::StorageBuffer),
            fault!(
                "buffer-storage-class",
                "a buffer is in `{}`; it must be in `Uniform` or `StorageBuffer`",
                it.storage_class
            )
        ),
        _ => {}
    }
    Ok(())
}

fn signedness(c: Check<'_>, value: u32) -> Checked {
    require!(
        value <= 1,
        fault!("signedness", "the signedness is {value}; it must be 0 or 1")
    );
    require!(
        value == 0 || !c.has(Capability::Kernel),
        fault!(
            "signedness",
            "a kernel declares a signed integer; in a kernel the signedness must be 0"
        )
        .section("KernelValidation")
    );
    Ok(())
}

fn float(it: &op::TypeFloat) -> Checked {
    use FPEncoding as F;
    let widths: &[u32] = match it.floating_point_encoding {
        None => &[16, 32, 64],
        Some(F::BFloat16KHR) => &[16],
        Some(F::Float4E2M1EXT) => &[4],
        Some(F::Float6E2M3EXT | F::Float6E3M2EXT) => &[6],
        Some(_) => &[8],
    };
    let encoding = it.floating_point_encoding.map_or("IEEE 754", F::name);
    require!(
        widths.contains(&it.width),
        fault!(
            "type-width",
            "a float has {} bits; in the encoding {encoding} it must have {}",
            it.width,
            any_of(widths)
        )
    );
    Ok(())
}

fn component(c: Check<'_>, id: Id) -> Checked {
    if c.has(Capability::MaskedGatherScatterINTEL) && c.ty(id).storage_class().is_some() {
        return Ok(());
    }
    c.expect_type(id, "component_type", SCALAR.into())
}

/// `needs` knows which capability each usual length takes.
fn vector_length(c: Check<'_>, count: i128, is_by_id: bool) -> Checked {
    let has_long = c.has(Capability::LongVectorEXT);
    let is_allowed = match count {
        ..=0 => false,
        1 => is_by_id || has_long || c.has(Capability::VectorAnyINTEL),
        5.. if c.is_vulkan() => has_long || is_by_id,
        _ => true,
    };
    require!(
        is_allowed,
        fault!(
            "vector-length",
            "the component count of a vector is {count}; it must be 2, 3 or 4"
        )
        .vuid("None-12295")
        .feature("longVector")
    );
    Ok(())
}

/// A member, an element or a parameter.
fn part<'m>(c: Check<'m>, id: Id) -> Checked<Ty<'m>> {
    let ty = c.any_type(id, "")?;
    require!(
        ty.opcode != Opcode::TypeVoid,
        fault!(
            "void-type",
            "{} is `void`, which has no values",
            c.operand_name(id, "")
        )
        .operand(id)
    );
    Ok(ty)
}

fn element(c: Check<'_>, id: Id) -> Checked {
    let (element, array) = (part(c, id)?, c.declared());
    require!(
        !c.is_vulkan() || element.opcode != Opcode::TypeRuntimeArray,
        fault!(
            "misplaced-runtime-array",
            "{array} has runtime arrays as elements; only the outermost dimension may be unsized"
        )
        .operand(id)
        .vuid("OpTypeRuntimeArray-04680")
    );
    let stride = [Decoration::ArrayStride, Decoration::ArrayStrideIdEXT]
        .into_iter()
        .find_map(|it| c.model.decorated(array.id(), it));
    if let Some(stride) = stride.filter(|_| element.is_block() && c.has(Capability::Shader)) {
        return Err(fault!("stride-between-blocks", "{array} is an array of blocks, each of which is a buffer of its own, so it cannot have a stride").related(stride.index, "the stride").fix("remove the stride"));
    }
    Ok(())
}

fn array_length(c: Check<'_>, id: Id) -> Checked {
    c.expect_constant(id, "length")?;
    c.expect_operand(id, "length", INT.into())?;
    if let Some(length) = c
        .model
        .literal(id)
        .map(|it| it.to_integer())
        .filter(|&it| it < 1)
    {
        let fault = fault!(
            "array-length",
            "an array has the length {length}; it must have at least 1 element"
        )
        .operand(id);
        require!(c.is_spec_constant(id), fault);
        c.warn(c.instruction, fault);
    }
    Ok(())
}

fn structure(c: Check<'_>, it: &op::TypeStruct<'_>) -> Checked {
    let (whole, count) = (c.declared(), it.member_types.len());
    c.limit("members", count, c.options.limits.struct_members)?;
    c.limit(
        "levels of structs",
        whole.struct_depth as usize,
        c.options.limits.struct_depth,
    )?;
    let (is_block, mut built_ins) = (whole.is_block(), 0);
    for (index, id) in (0..).zip(it.member_types.iter()) {
        let member = part(c, id)?;
        built_ins += usize::from(
            c.model
                .is_decorated((it.result, index), Decoration::BuiltIn),
        );
        require!(!c.has_built_in_members(member), fault!("nested-built-ins", "{whole} holds {member}, whose members are built-ins; such a struct cannot be in another").operand(id));
        require!(
            !is_block || !member.contains(Contents::BLOCK),
            fault!(
                "nested-block",
                "the block {whole} holds another block in member {index}; blocks do not nest"
            )
            .operand(id)
        );
        if c.is_vulkan() && member.opcode == Opcode::TypeRuntimeArray {
            let wrong = |how| {
                fault!(
                    "misplaced-runtime-array",
                    "member {index} of {whole} is a runtime array, so {how}"
                )
                .operand(id)
                .vuid("OpTypeRuntimeArray-04680")
            };
            require!(index as usize == count - 1, wrong("it must be the last"));
            require!(
                is_block
                    || c.has(Capability::DescriptorHeapEXT)
                        && member.contains(Contents::DESCRIPTOR),
                wrong("the struct must be decorated `Block` or `BufferBlock`")
            );
        }
    }
    require!(
        built_ins == 0 || built_ins == count,
        fault!(
            "mixed-built-ins",
            "built-ins make up {built_ins} of the {count} members of {whole}; either all members or none must be built-ins"
        )
    );
    if c.is_vulkan() && !c.options.before_hlsl_legalization {
        let (has_heap, is_bindless) = (
            c.has(Capability::DescriptorHeapEXT),
            c.has(Capability::BindlessTextureNV),
        );
        let is_opaque = |it: Ty<'_>| match has_heap {
            true => {
                it.contains(Contents::SAMPLED_IMAGE) && !is_bindless
                    || it.contains(Contents::OTHER_OPAQUE)
            }
            false => {
                it.contains(Contents::TEXTURE) && !is_bindless
                    || it.contains(Contents::OTHER_OPAQUE | Contents::ACCELERATION_STRUCTURE)
            }
        };
        if let Some(member) = whole.members().find(|&it| is_opaque(it)) {
            let fault = fault!(
                "opaque-member",
                "{whole} holds {member}, which is opaque; in Vulkan a struct holds only data"
            );
            return Err(fault.operand(member.id()).vuid(if has_heap {
                "DescriptorHeapEXT-11482"
            } else {
                "None-04667"
            }));
        }
    }
    Ok(())
}

pub(crate) fn storage_class(c: Check<'_>, class: S) -> Checked {
    require!(
        !c.is_vulkan() || VULKAN_CLASSES.contains(&class),
        fault!(
            "storage-class-not-allowed",
            "Vulkan does not have the storage class `{class}`"
        )
        .vuid("None-04643")
    );
    Ok(())
}

fn untyped_pointer(c: Check<'_>, class: S) -> Checked {
    match class {
        _ if !c.is_vulkan() => Ok(()),
        S::Workgroup => c.needs(
            Capability::WorkgroupMemoryExplicitLayoutKHR,
            "points into `Workgroup`",
        ),
        S::StorageBuffer | S::PhysicalStorageBuffer | S::Uniform | S::PushConstant => Ok(()),
        S::UniformConstant | S::Image if c.has(Capability::DescriptorHeapEXT) => Ok(()),
        _ => Err(fault!(
            "untyped-pointer-class",
            "an untyped pointer points into `{class}`, which has no explicit layout"
        )
        .vuid("OpTypeUntypedPointerKHR-11417")),
    }
}

fn forward_pointer(c: Check<'_>, it: &op::TypeForwardPointer) -> Checked {
    let (pointer, class) = (c.ty(it.pointer_type), it.storage_class);
    let wrong = |how: String| {
        fault!(
            "forward-pointer",
            "{} is forward-declared as a pointer {how}",
            c.name(it.pointer_type)
        )
        .operand(it.pointer_type)
    };
    require!(
        pointer.opcode == Opcode::TypePointer,
        wrong("here, but `OpTypePointer` does not declare it".into())
    );
    require!(
        pointer.storage_class() == Some(class),
        wrong(format!("into `{class}`, but it is {pointer}"))
    );
    require!(
        pointer
            .pointee()
            .is_some_and(|it| it.opcode == Opcode::TypeStruct),
        wrong(format!("to a struct, but it is {pointer}"))
    );
    require!(
        !c.is_vulkan() || class == S::PhysicalStorageBuffer,
        wrong(format!(
            "into `{class}`; Vulkan allows that only for `PhysicalStorageBuffer`"
        ))
        .vuid("OpTypeForwardPointer-04711")
    );
    Ok(())
}

impl Context<'_> {
    /// Whether `ty` is a struct of built-ins, such as `gl_PerVertex`.
    pub(crate) fn has_built_in_members(&self, ty: Ty<'_>) -> bool {
        ty.opcode == Opcode::TypeStruct
            && self.model.is_decorated((ty.id(), 0), Decoration::BuiltIn)
    }
}
