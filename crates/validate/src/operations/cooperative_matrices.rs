//! Cooperative matrices: SPV_KHR_cooperative_matrix, its predecessor of NVIDIA's, and the extensions of both.

use spvlens_grammar::enumerants::{
    CooperativeMatrixLayout as Layout, CooperativeMatrixReduce as Reduce,
    CooperativeMatrixUse as Use, ExecutionMode, Scope,
};
use spvlens_module::op::{execution_mode, tensor_addressing_operands as addressing};

use crate::memory::access::{Direction, memory_operands};
use crate::prelude::*;
use {Opcode as O, StorageClass as S};

const CLASSES: &[S] = &[S::Workgroup, S::StorageBuffer, S::PhysicalStorageBuffer];

/// The operands of a matrix's type. Each is none if it can be specialized.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shape {
    scope: Option<u32>,
    pub(crate) rows: Option<u32>,
    pub(crate) columns: Option<u32>,
    pub(crate) role: Option<Use>,
}

impl Shape {
    pub(crate) fn of(c: Check<'_>, ty: Ty<'_>) -> Self {
        let value = |id| c.model.integer(id);
        match ty.op() {
            Op::TypeCooperativeMatrixKHR(it) => Self {
                scope: value(it.scope),
                rows: value(it.rows),
                columns: value(it.columns),
                role: value(it.use_).map(Use),
            },
            Op::TypeCooperativeMatrixNV(it) => Self {
                scope: value(it.execution),
                rows: value(it.rows),
                columns: value(it.columns),
                role: None,
            },
            _ => Self::default(),
        }
    }

    fn transposed(self) -> Self {
        Self {
            rows: self.columns,
            columns: self.rows,
            ..self
        }
    }

    fn in_any_role(self) -> Self {
        Self { role: None, ..self }
    }
}

fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}

/// Requires that the operand is a matrix of the result's extension, and of the `wanted` shape.
fn expect_matrix(c: Check<'_>, id: Id, wanted: Shape) -> Checked {
    c.expect_operand(id, "", c.result.opcode.into())?;
    let found = Shape::of(c, c.type_of(id));
    let sizes = [
        ("scope", found.scope, wanted.scope),
        ("number of rows", found.rows, wanted.rows),
        ("number of columns", found.columns, wanted.columns),
        ("use", found.role.map(|it| it.0), wanted.role.map(|it| it.0)),
    ];
    for (what, found, wanted) in sizes {
        if let Some((found, wanted)) = found.zip(wanted).filter(|it| it.0 != it.1) {
            return Err(fault!(
                "matrix-shape",
                "the {what} of {} is {found}; it must be {wanted}",
                c.operand_name(id, "")
            )
            .operand(id));
        }
    }
    Ok(())
}

impl Check<'_> {
    /// Requires that the operand is made of `scalar`, in the shape of the result.
    #[inline]
    pub(crate) fn expect_shape(self, id: Id, field: &'static str, scalar: Numeric) -> Checked {
        self.expect_operand(id, field, scalar.shaped_like(self.result).into())?;
        if self.result.form == Form::CooperativeMatrix {
            expect_matrix(self, id, Shape::of(self, self.result))
        } else {
            Ok(())
        }
    }
}

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    let (khr, nv) = (O::TypeCooperativeMatrixKHR, O::TypeCooperativeMatrixNV);
    match op {
        Op::TypeCooperativeMatrixKHR(it) => {
            declaration(
                c,
                it.component_type,
                &[it.scope, it.rows, it.columns, it.use_],
            )?;
            scope(c, it.scope)?;
        }
        Op::TypeCooperativeMatrixNV(it) => {
            declaration(c, it.component_type, &[it.execution, it.rows, it.columns])?;
            scope(c, it.execution)?;
        }
        Op::CooperativeMatrixLengthKHR(it) | Op::CooperativeMatrixLengthNV(it) => {
            expect!(c, it, result: UINT32);
            c.expect_type(
                it.type_,
                "type",
                if c.opcode == O::CooperativeMatrixLengthKHR {
                    khr
                } else {
                    nv
                }
                .into(),
            )?;
        }
        Op::CooperativeMatrixLoadKHR(it) => {
            expect!(c, it, result: khr);
            numbers_in_memory(c, it.pointer)?;
            layout(c, c.result, it.memory_layout, it.stride)?;
            it.memory_operand.map_or(Ok(()), |it_operand| {
                memory_operands(c, Some(it_operand), &[it.pointer], Direction::Read)
            })?;
        }
        Op::CooperativeMatrixStoreKHR(it) => {
            expect!(c, it, object: khr);
            numbers_in_memory(c, it.pointer)?;
            layout(c, c.type_of(it.object), it.memory_layout, it.stride)?;
            it.memory_operand.map_or(Ok(()), |it_operand| {
                memory_operands(c, Some(it_operand), &[it.pointer], Direction::Write)
            })?;
        }
        Op::CooperativeMatrixLoadNV(it) => {
            expect!(c, it, result: nv, stride: INT, column_major: BOOL);
            numbers_in_memory(c, it.pointer)?;
            c.expect_constant(it.column_major, "column_major")?;
            it.memory_access.map_or(Ok(()), |access| {
                memory_operands(c, Some(access), &[it.pointer], Direction::Read)
            })?;
        }
        Op::CooperativeMatrixStoreNV(it) => {
            expect!(c, it, object: nv, stride: INT, column_major: BOOL);
            numbers_in_memory(c, it.pointer)?;
            c.expect_constant(it.column_major, "column_major")?;
            it.memory_access.map_or(Ok(()), |access| {
                memory_operands(c, Some(access), &[it.pointer], Direction::Write)
            })?;
        }
        Op::CooperativeMatrixLoadTensorNV(it) => {
            expect!(c, it, result: khr, object: c.same_as_result(), tensor_layout: O::TypeTensorLayoutNV);
            c.expect_pointer(it.pointer, "pointer", CLASSES)?;
            memory_operands(c, Some(it.memory_operand), &[it.pointer], Direction::Read)?;
            tensor_operands(c, it.tensor_layout, it.tensor_addressing_operands)?;
        }
        Op::CooperativeMatrixStoreTensorNV(it) => {
            expect!(c, it, object: khr, tensor_layout: O::TypeTensorLayoutNV);
            c.expect_pointer(it.pointer, "pointer", CLASSES)?;
            memory_operands(c, Some(it.memory_operand), &[it.pointer], Direction::Write)?;
            tensor_operands(c, it.tensor_layout, it.tensor_addressing_operands)?;
        }
        Op::CooperativeMatrixMulAddKHR(it) => multiply(c, khr, it.a, it.b, it.c)?,
        Op::CooperativeMatrixMulAddNV(it) => multiply(c, nv, it.a, it.b, it.c)?,
        Op::CooperativeMatrixConvertUseEXT(it) | Op::CooperativeMatrixTransposeNV(it) => {
            expect!(c, it, result: khr, matrix: khr);
            conversion(c, it.matrix)?;
            if c.opcode == O::CooperativeMatrixConvertUseEXT {
                let (from, to) = (c.type_of(it.matrix), c.result);
                let is_alike = from.scalar() == to.scalar()
                    || to.is(INT.cooperative_matrix())
                        && from.is(INT.bits(to.width()).cooperative_matrix());
                require!(
                    is_alike,
                    c.wrong_operand(
                        it.matrix,
                        "matrix",
                        format_args!("a matrix of {}", to.scalar())
                    )
                );
                let role = |ty: Ty<'_>| {
                    ty.model_type
                        .declaration()?
                        .as_type_cooperative_matrix_khr()
                        .map(|it| it.use_)
                };
                require!(
                    role(from) != role(to),
                    fault!(
                        "matrix-use",
                        "{c} converts a matrix to the use that it has already"
                    )
                    .operand(it.matrix)
                );
            }
        }
        Op::CooperativeMatrixReduceEXT(it) => reduce(c, it)?,
        Op::CooperativeMatrixPerElementOpEXT(it) => per_element(c, it)?,
        Op::CooperativeMatrixGetCoordinateEXT(it) => {
            expect!(c, it, result: INT32.components(2), matrix: khr, index: INT32)
        }
        _ => {}
    }
    Ok(())
}

fn declaration(c: Check<'_>, component: Id, sizes: &[Id]) -> Checked {
    c.expect_type(component, "component_type", NUMBER.into())?;
    sizes.iter().try_for_each(|&id| {
        c.expect_operand(id, "", INT.into())?;
        c.expect_constant(id, "")
    })
}

fn scope(c: Check<'_>, id: Id) -> Checked {
    match c.model.integer(id).map(Scope) {
        // The size of the workgroup decides how the matrix is spread.
        Some(Scope::Workgroup) => {
            for entry_point in c.model.entry_points() {
                let is_sized = entry_point.has_mode(ExecutionMode::LocalSize)
                    || entry_point.has_mode(ExecutionMode::LocalSizeId);
                let sides = entry_point
                    .modes()
                    .filter_map(|it| it.1.get::<execution_mode::LocalSizeId>())
                    .flat_map(|it| [it.x_size, it.y_size, it.z_size]);
                let is_known = is_sized
                    && sides
                        .filter_map(|it| c.model.definition(it))
                        .all(|it| it.index() < c.instruction.index());
                require!(is_known, fault!("workgroup-matrix", "a cooperative matrix has `Workgroup` scope, so the workgroup size must be declared before it").operand(id).related(entry_point.index, "the entry point"));
            }
        }
        Some(Scope::Subgroup) | None => {}
        Some(Scope(other)) => {
            return Err(fault!(
                "matrix-scope",
                "a cooperative matrix has the scope {other}; it must have `Subgroup` or `Workgroup`"
            )
            .operand(id)
            .vuid("Scope-12243"));
        }
    }
    Ok(())
}

fn numbers_in_memory(c: Check<'_>, pointer: Id) -> Checked {
    let is_khr = matches!(
        c.opcode,
        O::CooperativeMatrixLoadKHR | O::CooperativeMatrixStoreKHR
    );
    let ty = c
        .expect_pointer(
            pointer,
            "pointer",
            if is_khr && !c.is_vulkan() {
                &[]
            } else {
                CLASSES
            },
        )
        .map_err(|it| it.vuid("OpCooperativeMatrixLoadKHR-08973"))?;
    require!(
        ty.pointee().map_or(is_khr, |it| it.is(NUMBER.or_vector())),
        c.wrong_operand(
            pointer,
            "pointer",
            "a pointer to a number or a vector of numbers"
        )
    );
    Ok(())
}

fn layout(c: Check<'_>, matrix: Ty<'_>, id: Id, stride: Option<Id>) -> Checked {
    c.expect_operand(id, "memory_layout", INT32.into())?;
    c.expect_constant(id, "memory_layout")?;
    stride.map_or(Ok(()), |it| c.expect_operand(it, "stride", INT.into()))?;
    let Some(layout) = c
        .model
        .integer(id)
        .map(Layout)
        .filter(|it| it.entry().is_some())
    else {
        return Ok(());
    };
    let stride = stride.ok_or_else(|| {
        fault!(
            "matrix-stride",
            "{c} has the layout `{layout}`, which needs a stride"
        )
        .operand(id)
    })?;
    if !matches!(
        layout,
        Layout::RowBlockedInterleavedARM | Layout::ColumnBlockedInterleavedARM
    ) {
        return Ok(());
    }
    c.expect_constant(stride, "stride")?;
    let Some(blocks) = c.model.integer(stride) else {
        return Ok(());
    };
    require!(
        matches!(blocks, 1 | 2 | 4),
        fault!(
            "matrix-stride",
            "the stride is {blocks}; for `{layout}` it must be 1, 2 or 4"
        )
        .operand(stride)
    );
    // A block has 4 rows of 16 bytes.
    let (shape, per_row) = (Shape::of(c, matrix), 128 / matrix.width().clamp(1, 128));
    let (rows, columns) = if layout == Layout::RowBlockedInterleavedARM {
        (4, per_row * blocks)
    } else {
        (4 * blocks, per_row)
    };
    require!(
        shape.rows.is_none_or(|it| it % rows == 0) && shape.columns.is_none_or(|it| it % columns == 0),
        fault!("matrix-stride", "{matrix} is not made of whole blocks: with this stride its rows must be a multiple of {rows}, and its columns of {columns}").operand(stride)
    );
    Ok(())
}

/// The result and the parameters of the function that `id` must be.
fn signature(c: Check<'_>, id: Id) -> Checked<(Ty<'_>, Vec<Ty<'_>>)> {
    let function = c.expect_definition(id, "", &[O::Function])?;
    Ok(
        match function.as_function().map(|it| c.ty(it.function_type).op()) {
            Some(Op::TypeFunction(it)) => (
                c.ty(it.return_type),
                it.parameter_types.iter().map(|id| c.ty(id)).collect(),
            ),
            _ => (c.type_of(id), Vec::new()),
        },
    )
}

fn wrong_signature(c: Check<'_>, id: Id, wanted: std::fmt::Arguments<'_>) -> Fault {
    fault!(
        "callback-type",
        "the function {} that {c} calls must {wanted}",
        c.name(id)
    )
    .operand(id)
}

fn tensor_operands(
    c: Check<'_>,
    layout: Id,
    operands: spvlens_module::Parameterized<
        '_,
        spvlens_grammar::enumerants::TensorAddressingOperands,
    >,
) -> Checked {
    if let Some(addressing::TensorView { id_ref }) = operands.get() {
        c.expect_operand(id_ref, "", O::TypeTensorViewNV.into())?;
    }
    let (scalar, vector) = (
        operands.get::<addressing::DecodeFunc>().map(|it| it.id_ref),
        operands
            .get::<addressing::DecodeVectorFunc>()
            .map(|it| it.id_ref),
    );
    let dimensions = match c.type_of(layout).op() {
        Op::TypeTensorLayoutNV(it) => c.model.integer(it.dim),
        _ => None,
    };
    for (id, is_vector) in [(scalar, false), (vector, true)] {
        let Some(id) = id else { continue };
        require!(
            c.opcode == O::CooperativeMatrixLoadTensorNV && scalar.is_some(),
            fault!(
                "decode-function",
                "only a load may decode, and one that decodes vectors needs `DecodeFunc` too"
            )
            .operand(id)
        );
        let ((result, parameters), component) = (signature(c, id)?, c.result.scalar());
        let is_right = if is_vector {
            matches!(result.form, Form::Vector(None | Some(2 | 4 | 8)))
                && result.scalar() == component
        } else {
            result == component
        };
        require!(
            is_right,
            wrong_signature(
                c,
                id,
                format_args!(
                    "return {}{component}",
                    if is_vector {
                        "a vector of 2, 4 or 8 "
                    } else {
                        ""
                    }
                )
            )
        );
        let is_coordinate = |it: &Ty<'_>| {
            it.opcode == O::TypeArray
                && it.part().is_some_and(|it| it.is(INT32))
                && agree(it.length(), dimensions)
        };
        let is_right = matches!(&parameters[..], [pointer, block, within, ..] if pointer.storage_class() == Some(S::PhysicalStorageBuffer) && is_coordinate(block) && is_coordinate(within));
        require!(
            is_right,
            wrong_signature(
                c,
                id,
                format_args!(
                    "take a pointer into `PhysicalStorageBuffer`, and two arrays with a 32-bit integer for each dimension"
                )
            )
        );
    }
    Ok(())
}

fn multiply(c: Check<'_>, ty: Opcode, a: Id, b: Id, sum: Id) -> Checked {
    c.expect_result(ty.into())?;
    let [result, left, added] = [c.result, c.type_of(a), c.type_of(sum)].map(|it| Shape::of(c, it));
    let role = |role| Some(role).filter(|_| ty == O::TypeCooperativeMatrixKHR);
    if !agree(result.role, role(Use::MatrixAccumulatorKHR)) {
        c.warn(c.instruction, c.wrong_result("an accumulator"));
    }
    expect_matrix(
        c,
        sum,
        Shape {
            role: role(Use::MatrixAccumulatorKHR),
            ..result
        },
    )?;
    let scope = result.scope.or(added.scope);
    expect_matrix(
        c,
        a,
        Shape {
            scope,
            rows: result.rows.or(added.rows),
            columns: None,
            role: role(Use::MatrixAKHR),
        },
    )?;
    expect_matrix(
        c,
        b,
        Shape {
            scope: scope.or(left.scope),
            rows: left.columns,
            columns: result.columns.or(added.columns),
            role: role(Use::MatrixBKHR),
        },
    )
}

/// Checks the shape and the use of a matrix that is converted to the result.
pub(crate) fn conversion(c: Check<'_>, matrix: Id) -> Checked {
    let (from, to) = (Shape::of(c, c.type_of(matrix)), Shape::of(c, c.result));
    let is_decorated = c.instruction.result_id().is_some_and(|it| {
        c.model
            .is_decorated(it, Decoration::CooperativeMatrixTransposeEXT)
    });
    let is_transposed = is_decorated || c.opcode == O::CooperativeMatrixTransposeNV;
    expect_matrix(
        c,
        matrix,
        if is_transposed { to.transposed() } else { to }.in_any_role(),
    )?;
    let Some((from, to)) = from.role.zip(to.role) else {
        return Ok(());
    };
    let accumulator = Use::MatrixAccumulatorKHR;
    let (leaves, enters) = (
        from == accumulator && to != accumulator,
        from != accumulator && to == accumulator,
    );
    let has_all_conversions = c.has(Capability::CooperativeMatrixConversionsEXT);
    let may_change = leaves
        && (has_all_conversions || c.has(Capability::CooperativeMatrixConversionsNV))
        || enters && has_all_conversions;
    let is_allowed = match c.opcode {
        O::CooperativeMatrixTransposeNV => leaves && to == Use::MatrixBKHR,
        _ if is_decorated => leaves,
        O::CooperativeMatrixConvertUseEXT => may_change,
        _ => from == to || may_change,
    };
    require!(
        is_allowed,
        fault!(
            "matrix-use",
            "{c} cannot turn a matrix of the use `{from}` into one of `{to}`"
        )
        .operand(matrix)
    );
    Ok(())
}

fn reduce(c: Check<'_>, it: &op::CooperativeMatrixReduceEXT) -> Checked {
    expect!(c, it, result: O::TypeCooperativeMatrixKHR);
    let (result, component) = (Shape::of(c, c.result), c.result.scalar());
    require!(
        agree(result.role, Some(Use::MatrixAccumulatorKHR)),
        c.wrong_result("an accumulator")
    );
    let doubled = |size: Option<u32>| size.map(|it| it.saturating_mul(2));
    let (rows, columns) = match it.reduce {
        Reduce::Row => (result.rows, None),
        Reduce::Column => (None, result.columns),
        Reduce::CooperativeMatrixReduce2x2 => (doubled(result.rows), doubled(result.columns)),
        both if both == Reduce::Row | Reduce::Column => (None, None),
        _ => {
            return Err(fault!(
                "matrix-reduction",
                "{c} must reduce rows, columns, both of those, or squares of 2 by 2"
            ));
        }
    };
    expect_matrix(
        c,
        it.matrix,
        Shape {
            rows,
            columns,
            role: Some(Use::MatrixAccumulatorKHR),
            ..result
        },
    )?;
    require!(
        c.type_of(it.matrix).scalar() == component,
        c.wrong_operand(it.matrix, "matrix", format_args!("a matrix of {component}"))
    );
    require!(
        signature(c, it.combine_func)? == (component, vec![component; 2]),
        wrong_signature(
            c,
            it.combine_func,
            format_args!("take two {component} and return one")
        )
    );
    Ok(())
}

fn per_element(c: Check<'_>, it: &op::CooperativeMatrixPerElementOpEXT<'_>) -> Checked {
    expect!(c, it, result: O::TypeCooperativeMatrixKHR, matrix: c.same_as_result());
    let (component, mut values) = (c.result.scalar(), vec![c.result.scalar()]);
    for id in it.operands.iter() {
        let ty = c.type_of(id);
        if ty.form == Form::CooperativeMatrix {
            c.expect_operand(id, "", c.same_as_result())?;
        }
        values.push(if ty == c.result { component } else { ty });
    }
    let (result, parameters) = signature(c, it.func)?;
    let is_right = matches!(&parameters[..], [row, column, rest @ ..] if row.is(INT32) && column.is(INT32) && rest == values)
        && result == component;
    require!(
        is_right,
        wrong_signature(
            c,
            it.func,
            format_args!(
                "take two 32-bit integers, {component} and the further operands, and return {component}"
            )
        )
    );
    Ok(())
}
