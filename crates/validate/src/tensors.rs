//! Tensors (`SPV_ARM_tensors`), and tensor layouts and views (`SPV_NV_tensor_addressing`).

use spvlens_grammar::enumerants::{TensorClampMode, TensorOperands};
use spvlens_module::op::tensor_operands::OutOfBoundsValueARM;
use spvlens_module::{List, Parameterized};

use crate::prelude::*;

/// Of a layout or a view.
const MAX_DIMENSIONS: i128 = 5;
/// The sizes of a shape that are looked at. Any number of types and constants may share one shape.
const MAX_RANK: usize = 256;

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::TypeTensorARM(it) => tensor_type(c, it),
        Op::ConstantComposite(it) | Op::SpecConstantComposite(it) => match c.result.op() {
            Op::TypeTensorARM(ty) => constant(c, ty, it.constituents),
            _ => Ok(()),
        },
        Op::ConstantCompositeReplicateEXT(it) | Op::SpecConstantCompositeReplicateEXT(it) => {
            let Op::TypeTensorARM(ty) = c.result.op() else {
                return Ok(());
            };
            require!(ty.shape.is_some(), c.wrong_result("a tensor with a shape"));
            c.expect_operand(
                it.value,
                "value",
                c.ty(ty.element_type).as_type_of("the tensor's element"),
            )
        }
        Op::TensorReadARM(it) => {
            let element = access(c, it.tensor, it.coordinates)?;
            require!(
                is_elements(c.result, element),
                c.wrong_result(format_args!(
                    "{element}, the tensor's element, or an array of that"
                ))
            );
            tensor_operands(c, it.tensor_operands, element)
        }
        Op::TensorWriteARM(it) => {
            let element = access(c, it.tensor, it.coordinates)?;
            require!(
                is_elements(c.type_of(it.object), element),
                c.wrong_operand(
                    it.object,
                    "object",
                    format_args!("{element}, the tensor's element, or an array of that")
                )
            );
            tensor_operands(c, it.tensor_operands, element)
        }
        Op::TensorQuerySizeARM(it) => query_size(c, it),
        Op::TypeTensorLayoutNV(it) => layout_type(c, it),
        Op::TypeTensorViewNV(it) => view_type(c, it),
        Op::CreateTensorLayoutNV(_) => c.expect_result(Opcode::TypeTensorLayoutNV.into()),
        Op::CreateTensorViewNV(_) => c.expect_result(Opcode::TypeTensorViewNV.into()),
        Op::TensorLayoutSetDimensionNV(_)
        | Op::TensorLayoutSetStrideNV(_)
        | Op::TensorLayoutSetBlockSizeNV(_) => change(c, Opcode::TypeTensorLayoutNV, Some(1)),
        Op::TensorLayoutSliceNV(_) => change(c, Opcode::TypeTensorLayoutNV, Some(2)),
        Op::TensorLayoutSetClampValueNV(_) => change(c, Opcode::TypeTensorLayoutNV, None),
        Op::TensorViewSetDimensionNV(_) | Op::TensorViewSetStrideNV(_) => {
            change(c, Opcode::TypeTensorViewNV, Some(1))
        }
        Op::TensorViewSetClipNV(_) => change(c, Opcode::TypeTensorViewNV, None),
        _ => Ok(()),
    }
}

fn tensor_type(c: Check<'_>, it: &op::TypeTensorARM) -> Checked {
    let element = c.ty(it.element_type);
    require!(
        element.is(SCALAR),
        fault!(
            "tensor-element",
            "the element of a tensor is {element}; it must be {SCALAR}"
        )
        .operand(it.element_type)
    );
    let Some(rank) = it.rank else { return Ok(()) };
    c.expect_constant(rank, "rank")?;
    c.expect_operand(rank, "rank", INT.into())?;
    require!(
        c.integer(rank) != Some(0),
        fault!(
            "tensor-empty",
            "the rank of a tensor is 0; it must be at least 1"
        )
        .operand(rank)
    );
    let Some(shape) = it.shape else { return Ok(()) };
    c.expect_constant(shape, "shape")?;
    c.expect_operand(shape, "shape", Expected::Array(INT, c.model.integer(rank)))?;
    match sizes(c, it).position(|it| it == Some(0)) {
        Some(index) => Err(fault!(
            "tensor-empty",
            "dimension {index} of a tensor has the size 0; it must have at least 1"
        )
        .operand(shape)),
        None => Ok(()),
    }
}

/// Each size of a tensor's shape, where it is fixed.
fn sizes<'m>(c: Check<'m>, ty: &op::TypeTensorARM) -> impl Iterator<Item = Option<i128>> + use<'m> {
    let parts = match ty
        .shape
        .and_then(|it| c.context.model.definition(it))
        .map(Instruction::op)
    {
        Some(Op::ConstantComposite(it) | Op::SpecConstantComposite(it)) => Some(it.constituents),
        _ => None,
    };
    if parts.is_some_and(|it| it.len() > MAX_RANK) {
        c.cannot_tell("a tensor has too many dimensions for all to be checked");
    }
    parts
        .into_iter()
        .flat_map(List::iter)
        .take(MAX_RANK)
        .map(move |it| c.integer(it))
}

/// The constituents are the slices along the first dimension.
fn constant(c: Check<'_>, ty: op::TypeTensorARM, constituents: List<'_, Id>) -> Checked {
    require!(ty.shape.is_some(), c.wrong_result("a tensor with a shape"));
    if let Some(size) = sizes(c, &ty).next().flatten() {
        let count = constituents.len();
        require!(
            size == count as i128,
            fault!(
                "tensor-constant-count",
                "the number of constituents in {c} is {count}; the first dimension of {} has {size}",
                c.result
            )
        );
    }
    let Some(rank) = ty.rank.and_then(|it| c.integer(it)) else {
        return Ok(());
    };
    let element = c.ty(ty.element_type);
    let mut checked = None;
    for id in constituents.iter() {
        let found = c.type_of(id);
        if rank == 1 {
            c.expect_operand(
                id,
                "constituents",
                element.as_type_of("the tensor's element"),
            )?;
        } else if checked.replace(found) != Some(found) {
            let is_slice = |slice: op::TypeTensorARM| {
                slice.element_type == ty.element_type
                    && slice
                        .rank
                        .is_some_and(|it| c.integer(it).is_none_or(|it| it == rank - 1))
                    && sizes(c, &slice)
                        .zip(sizes(c, &ty).skip(1))
                        .all(|(inner, outer)| inner.zip(outer).is_none_or(|it| it.0 == it.1))
            };
            require!(
                matches!(found.op(), Op::TypeTensorARM(it) if is_slice(it)),
                c.wrong_operand(id, "constituents", format_args!("a tensor of {element} that is shaped like the result without its first dimension"))
            );
        }
    }
    Ok(())
}

/// The element of a tensor that must have a rank, and that rank if it is fixed.
fn ranked(c: Check<'_>, tensor: Id) -> Checked<(Ty<'_>, Option<u32>)> {
    match c.type_of(tensor).op() {
        Op::TypeTensorARM(op::TypeTensorARM {
            element_type,
            rank: Some(rank),
            ..
        }) => Ok((c.ty(element_type), c.model.integer(rank))),
        _ => Err(c.wrong_operand(tensor, "tensor", "a tensor with a rank")),
    }
}

fn access(c: Check<'_>, tensor: Id, coordinates: Id) -> Checked<Ty<'_>> {
    let (element, rank) = ranked(c, tensor)?;
    c.expect_operand(coordinates, "coordinates", Expected::Array(INT, rank))?;
    Ok(element)
}

fn is_elements(ty: Ty<'_>, element: Ty<'_>) -> bool {
    ty == element || (ty.is_array() && ty.part() == Some(element))
}

fn tensor_operands(
    c: Check<'_>,
    operands: Option<Parameterized<'_, TensorOperands>>,
    element: Ty<'_>,
) -> Checked {
    use TensorOperands as T;
    let Some(operands) = operands else {
        return Ok(());
    };
    let (mask, is_read) = (operands.value, c.opcode == Opcode::TensorReadARM);
    let (foreign, own) = if is_read {
        (T::MakeElementAvailableARM, T::MakeElementVisibleARM)
    } else {
        (
            T::MakeElementVisibleARM | T::OutOfBoundsValueARM,
            T::MakeElementAvailableARM,
        )
    };
    if let Some(bit) = foreign.bits().find(|&it| mask.contains(it)) {
        let other = if is_read { "writes" } else { "reads" };
        return Err(fault!(
            "tensor-operand-not-allowed",
            "{c} has `{bit}`, which is only for {other}"
        )
        .fix(format!("remove `{bit}`")));
    }
    require!(
        !mask.contains(own) || mask.contains(T::NonPrivateElementARM),
        fault!(
            "tensor-element-private",
            "{c} has `{own}` without `NonPrivateElementARM`"
        )
        .fix("add `NonPrivateElementARM`")
    );
    let Some(OutOfBoundsValueARM { id_ref: value }) = operands.get() else {
        return Ok(());
    };
    let outcome = c.expect_operand(value, "", element.as_type_of("the tensor's element"));
    // spirv-val compares only the scalar that the value is made of.
    let found = c.type_of(value);
    let inner = if let Op::TypeTensorARM(it) = found.op() {
        c.ty(it.element_type)
    } else {
        found
            .part()
            .filter(|_| found.is_array())
            .unwrap_or(found.scalar())
    };
    if inner != element {
        return outcome;
    }
    c.warn_if_broken(outcome);
    Ok(())
}

fn query_size(c: Check<'_>, it: &op::TensorQuerySizeARM) -> Checked {
    expect!(c, it, result: INT, dimension: INT);
    let (_, rank) = ranked(c, it.tensor)?;
    c.expect_constant(it.dimension, "dimension")?;
    match c
        .integer(it.dimension)
        .zip(rank)
        .filter(|&(dimension, rank)| !(0..rank.into()).contains(&dimension))
    {
        Some((dimension, rank)) => Err(fault!(
            "tensor-dimension",
            "{c} asks for dimension {dimension}; the tensor has {rank}, counted from 0"
        )
        .operand(it.dimension)),
        None => Ok(()),
    }
}

/// The dimensions of a layout or a view, if they are fixed.
fn dimensions(c: Check<'_>, dim: Id) -> Checked<Option<i128>> {
    c.expect_operand(dim, "dim", INT32.into())?;
    match c.integer(dim) {
        Some(count) if !(1..=MAX_DIMENSIONS).contains(&count) => Err(fault!(
            "tensor-dimension-count",
            "{c} has {count} dimensions; it must have 1 to {MAX_DIMENSIONS}"
        )
        .named_operand(dim, "dim")),
        count => Ok(count),
    }
}

fn layout_type(c: Check<'_>, it: &op::TypeTensorLayoutNV) -> Checked {
    dimensions(c, it.dim)?;
    expect!(c, it, clamp_mode: INT32);
    match c
        .model
        .integer(it.clamp_mode)
        .filter(|&it| TensorClampMode(it).entry().is_none())
    {
        Some(mode) => Err(fault!(
            "tensor-clamp-mode",
            "the clamp mode of {c} is {mode}, which is not a `TensorClampMode`"
        )
        .named_operand(it.clamp_mode, "clamp_mode")),
        None => Ok(()),
    }
}

fn view_type(c: Check<'_>, it: &op::TypeTensorViewNV<'_>) -> Checked {
    let dimensions = dimensions(c, it.dim)?;
    expect!(c, it, has_dimensions: BOOL, ps: INT32);
    let count = it.ps.len() as i128;
    if let Some(dimensions) = dimensions {
        require!(
            dimensions == count,
            fault!(
                "tensor-operand-count",
                "the number of dimensions in the permutation of {c} is {count}; the view has {dimensions}"
            )
        );
    }
    let (mut seen, is_fixed) = (0_u32, it.ps.iter().all(|it| c.integer(it).is_some()));
    for (id, value) in it.ps.iter().filter_map(|id| Some((id, c.integer(id)?))) {
        let bit = if (0..count.min(MAX_DIMENSIONS)).contains(&value) {
            1 << value
        } else {
            0
        };
        let is_repeated = is_fixed && seen & bit != 0;
        require!(
            bit != 0 && !is_repeated,
            fault!(
                "tensor-permutation",
                "the permutation of {c} has dimension {value} {}; it must have each of 0 to {} once",
                if is_repeated { "twice" } else { "in it" },
                count - 1
            )
            .operand(id)
        );
        seen |= bit;
    }
    Ok(())
}

/// An instruction that gives a changed copy of a layout or a view, perhaps with operands for each dimension.
fn change(c: Check<'_>, declared_by: Opcode, per_dimension: Option<i128>) -> Checked {
    c.expect_result(declared_by.into())?;
    let mut count = 0;
    for (index, (id, declared)) in (0..).zip(crate::operands::operands(c.instruction)) {
        c.expect_operand(
            id,
            declared.name,
            if index == 0 {
                c.same_as_result()
            } else {
                INT32.into()
            },
        )?;
        count = index;
    }
    let dimensions = match c.result.op() {
        Op::TypeTensorLayoutNV(it) => c.integer(it.dim),
        Op::TypeTensorViewNV(it) => c.integer(it.dim),
        _ => None,
    };
    if let Some((each, dimensions)) = per_dimension.zip(dimensions) {
        require!(
            count == each * dimensions,
            fault!(
                "tensor-operand-count",
                "the number of values in {c} is {count}; it must be {each} per dimension, and the dimension count is {dimensions}"
            )
        );
    }
    Ok(())
}
