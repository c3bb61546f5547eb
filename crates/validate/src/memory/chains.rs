//! Access chains, comparisons of pointers, and the lengths of arrays.

use spvlens_grammar::enumerants::{AddressingModel, RawAccessChainOperands as Raw};
use spvlens_module::List;

use crate::operations::composites::{out_of_range, too_many_indexes};
use crate::prelude::*;
use {Opcode as O, StorageClass as S};

/// The operands of any of the eight access chains.
#[derive(Clone, Copy)]
pub(crate) struct Chain<'m> {
    /// What an untyped one takes its base to point to.
    base_type: Option<Id>,
    pub(crate) base: Id,
    /// The index into the array that the base is taken to be in.
    pub(crate) element: Option<Id>,
    pub(crate) indexes: List<'m, Id>,
}

impl<'m> Chain<'m> {
    #[inline]
    pub(crate) fn of(op: &Op<'m>) -> Option<Self> {
        let (base_type, base, element, indexes) = match *op {
            Op::AccessChain(it) | Op::InBoundsAccessChain(it) => (None, it.base, None, it.indexes),
            Op::PtrAccessChain(it) | Op::InBoundsPtrAccessChain(it) => {
                (None, it.base, Some(it.element), it.indexes)
            }
            Op::UntypedAccessChainKHR(it) | Op::UntypedInBoundsAccessChainKHR(it) => {
                (Some(it.base_type), it.base, None, it.indexes)
            }
            Op::UntypedPtrAccessChainKHR(it) | Op::UntypedInBoundsPtrAccessChainKHR(it) => {
                (Some(it.base_type), it.base, Some(it.element), it.indexes)
            }
            _ => return None,
        };
        Some(Self {
            base_type,
            base,
            element,
            indexes,
        })
    }

    /// The type that its first index goes into.
    pub(crate) fn start<'c>(self, cx: &'c Context<'_>) -> Option<Ty<'c>> {
        self.base_type
            .map(|it| cx.ty(it))
            .or_else(|| cx.type_of(self.base).pointee())
    }
}

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::PtrEqual(it) | Op::PtrNotEqual(it) | Op::PtrDiff(it) => {
            compare(c, it.operand_1, it.operand_2)
        }
        Op::ArrayLength(it) => {
            let structure = c.type_of(it.structure).pointee().ok_or_else(|| {
                c.wrong_operand(it.structure, "structure", "a pointer to a struct")
            })?;
            array_length(c, it.structure, structure, it.array_member)
        }
        Op::UntypedArrayLengthKHR(it) => {
            expect!(c, it, pointer: O::TypeUntypedPointerKHR);
            array_length(c, it.pointer, c.ty(it.structure), it.array_member)
        }
        Op::RawAccessChainNV(it) => raw_chain(c, it),
        // spirv-val does not look into the chain of an `OpSpecConstantOp`.
        _ if c.opcode != c.instruction.opcode() => {
            c.warn_if_broken(Chain::of(op).map_or(Ok(()), |it| chain(c, it)));
            Ok(())
        }
        _ => Chain::of(op).map_or(Ok(()), |it| chain(c, it)),
    }
}

fn chain(c: Check<'_>, it: Chain<'_>) -> Checked {
    c.expect_result(
        if it.base_type.is_some() {
            O::TypeUntypedPointerKHR
        } else {
            O::TypePointer
        }
        .into(),
    )?;
    let base = c.expect_pointer(it.base, "base", &[])?;
    let start = it
        .start(&c)
        .ok_or_else(|| c.wrong_operand(it.base, "base", "a typed pointer"))?;
    if let Some(id) = it.base_type {
        require!(
            c.any_type(id, "base_type")?.storage_class().is_none(),
            c.wrong_type(id, "base_type", "a non-pointer type")
        );
        same_blocks(c, it.base, start)?;
    }
    require!(
        base.storage_class() == c.result.storage_class(),
        fault!(
            "chain-class",
            "{c} goes from {base} to {}; the storage class must stay the same",
            c.result
        )
        .operand(it.base)
    );
    c.limit(
        "indexes",
        it.indexes.len(),
        c.options.limits.access_chain_indexes,
    )?;
    it.element
        .map_or(Ok(()), |element| offset_base(c, it.base, element, start))?;
    let end = it
        .indexes
        .iter()
        .try_fold(start, |ty, index| step(c, ty, index))?;
    require!(
        c.result.pointee().is_none_or(|it| it == end),
        c.wrong_result(format_args!("a pointer to {end}, which the indexes choose"))
    );
    Ok(())
}

/// The part of `ty` that `index` chooses.
pub(crate) fn step<'m>(c: Check<'m>, ty: Ty<'m>, index: Id) -> Checked<Ty<'m>> {
    c.expect_operand(index, "indexes", INT.into())?;
    if ty.opcode != O::TypeStruct {
        if c.addressing_model() == AddressingModel::Logical && c.type_of(index).is_signed() {
            let value = c.integer(index).unwrap_or(0);
            require!(
                value >= 0,
                fault!(
                    "negative-index",
                    "{c} has the index {value}; a logical pointer cannot go backwards"
                )
                .operand(index)
            );
        }
        return ty
            .part()
            .ok_or_else(|| too_many_indexes(c, ty).operand(index));
    }
    let value = c.integer(index).ok_or_else(|| {
        fault!(
            "variable-member",
            "the index {} chooses a member of {ty}, so it must be an `OpConstant`",
            c.name(index)
        )
        .operand(index)
    })?;
    u32::try_from(value)
        .ok()
        .and_then(|it| ty.member(it))
        .ok_or_else(|| out_of_range(c, ty, value, ty.member_count()).operand(index))
}

/// An array of blocks is several descriptors, so no other type can be laid over it.
fn same_blocks(c: Check<'_>, base: Id, start: Ty<'_>) -> Checked {
    let is_blocks = |ty: Ty<'_>| ty.is_array() && ty.without_arrays().is_block();
    let mut source = c.model.definition(base);
    // Each copy refers to an earlier instruction, or is at fault.
    while let Some(copied) = source.and_then(|copy| {
        c.model
            .definition(copy.as_copy_object()?.operand)
            .filter(|it| it.index() < copy.index())
    }) {
        source = Some(copied);
    }
    let held = source
        .and_then(|it| c.model.variable(it)?.data_type)
        .map(|it| c.ty(it.id()))
        .or_else(|| c.type_of(base).pointee());
    require!(
        held == Some(start) || !is_blocks(start) && !held.is_some_and(is_blocks),
        fault!("array-of-blocks", "{c} treats {} as holding {start}; an array of blocks must be accessed with the type that the variable declares", c.name(base)).operand(base)
    );
    Ok(())
}

fn offset_base(c: Check<'_>, base: Id, element: Id, start: Ty<'_>) -> Checked {
    c.expect_operand(element, "element", INT.into())?;
    let pointer = c.type_of(base);
    let Some(class) = pointer.storage_class() else {
        return Ok(());
    };
    if start.is_block() && matches!(class, S::Uniform | S::StorageBuffer) {
        require!(
            c.integer(element).is_none_or(|it| it == 0),
            fault!(
                "array-of-blocks",
                "{c} steps from one block to another; its Element must be 0"
            )
            .operand(element)
        );
    }
    let is_laid_out = matches!(
        class,
        S::Uniform | S::StorageBuffer | S::PhysicalStorageBuffer | S::PushConstant
    ) || class == S::Workgroup
        && c.has(Capability::WorkgroupMemoryExplicitLayoutKHR);
    if is_laid_out && c.has(Capability::Shader) {
        let has_stride = [Decoration::ArrayStride, Decoration::ArrayStrideIdEXT]
            .into_iter()
            .any(|it| c.model.is_decorated(pointer.id(), it));
        require!(
            has_stride,
            fault!(
                "pointer-without-stride",
                "{c} steps from {pointer}, which has no stride"
            )
            .operand(base)
            .fix(format!(
                "decorate {} with `ArrayStride`",
                c.name(pointer.id())
            ))
        );
    }
    if c.is_vulkan() {
        c.expect_pointer(
            base,
            "base",
            &[S::Workgroup, S::StorageBuffer, S::PhysicalStorageBuffer],
        )
        .map_err(|it| it.vuid("Base-07650"))?;
        if class != S::PhysicalStorageBuffer && pointer.opcode == O::TypePointer {
            c.expect_variable_pointers(class, "steps from")
                .map_err(|it| {
                    it.vuid(if class == S::Workgroup {
                        "Base-07651"
                    } else {
                        "Base-07652"
                    })
                })?;
        }
    }
    Ok(())
}

fn compare(c: Check<'_>, left: Id, right: Id) -> Checked {
    c.expect_result(if c.opcode == O::PtrDiff { INT } else { BOOL }.into())?;
    let (first, second) = (
        c.expect_pointer(left, "operand_1", &[])?,
        c.expect_pointer(right, "operand_2", &[])?,
    );
    let is_untyped =
        c.opcode != O::PtrDiff && (first.pointee().is_none() || second.pointee().is_none());
    require!(
        first == second || is_untyped && first.storage_class() == second.storage_class(),
        c.wrong_operand(right, "operand_2", first.as_type_of("the first operand"))
    );
    match first.storage_class() {
        Some(class) if c.addressing_model() == AddressingModel::Logical => {
            c.expect_variable_pointers(class, "compares")
        }
        Some(S::PhysicalStorageBuffer) => Err(fault!(
            "address-comparison",
            "{c} cannot take pointers into `PhysicalStorageBuffer`"
        )
        .fix("convert them with `OpConvertPtrToU`")),
        _ => Ok(()),
    }
}

fn array_length(c: Check<'_>, pointer: Id, structure: Ty<'_>, member: u32) -> Checked {
    c.expect_result(UINT32.or_bits(64).into())?;
    let is_open = structure
        .member(member)
        .is_some_and(|it| it.opcode == O::TypeRuntimeArray)
        && member as usize + 1 == structure.member_count();
    require!(is_open, fault!("not-a-runtime-array", "{c} takes the length of member {member} of {structure}; it must be the last member of a struct, and a runtime array").operand(pointer));
    let is_uniform = c.type_of(pointer).storage_class() == Some(S::Uniform)
        && c.model.is_decorated(structure.id(), Decoration::Block);
    require!(
        !c.is_vulkan() || !is_uniform,
        fault!(
            "length-in-uniform",
            "{c} takes the length of an array in a uniform buffer, whose length a shader cannot know"
        )
        .operand(pointer)
        .vuid("OpArrayLength-11805")
    );
    Ok(())
}

fn raw_chain(c: Check<'_>, it: &op::RawAccessChainNV) -> Checked {
    let is_buffer = matches!(
        c.result.storage_class(),
        Some(S::StorageBuffer | S::PhysicalStorageBuffer | S::Uniform)
    );
    let is_plain = c
        .result
        .pointee()
        .is_some_and(|it| !matches!(it.opcode, O::TypeArray | O::TypeMatrix | O::TypeStruct));
    require!(
        is_buffer && is_plain,
        c.wrong_result("a pointer to a scalar or a vector in a buffer")
    );
    c.expect_definition(it.byte_stride, "byte_stride", &[O::Constant])?;
    expect!(c, it, byte_stride: INT, element_index: INT32, byte_offset: INT32);
    let has = |bit| {
        it.raw_access_chain_operands
            .is_some_and(|it| it.contains(bit))
    };
    let (per_component, per_element) = (
        has(Raw::RobustnessPerComponentNV),
        has(Raw::RobustnessPerElementNV),
    );
    let wrong = |rest: &str| fault!("robustness", "{c} checks its bounds {rest}");
    require!(
        !per_element || c.integer(it.byte_stride) != Some(0),
        wrong("for each element, but its stride is 0")
    );
    require!(
        !(per_element && per_component),
        wrong("both for each element and for each component; it must choose one")
    );
    require!(
        !(per_element || per_component)
            || c.result.storage_class() != Some(S::PhysicalStorageBuffer),
        wrong("in `PhysicalStorageBuffer`, which has none")
    );
    Ok(())
}
