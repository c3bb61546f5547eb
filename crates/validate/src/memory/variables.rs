//! What a variable of each storage class may hold.

use spvlens_grammar::enumerants::Dim;
use spvlens_model::{Target, Variable};

use crate::prelude::*;
use {Opcode as O, StorageClass as S};

/// Memory that only the shader sees, so that it needs no bit pattern for a Boolean.
#[rustfmt::skip]
const BOOL_CLASSES: &[S] = &[
    S::Workgroup, S::CrossWorkgroup, S::Private, S::Function, S::UniformConstant, S::RayPayloadKHR, S::IncomingRayPayloadKHR, S::HitAttributeKHR,
    S::CallableDataKHR, S::IncomingCallableDataKHR, S::TaskPayloadWorkgroupEXT, S::HitObjectAttributeNV, S::HitObjectAttributeEXT, S::NodePayloadAMDX,
];
const LONG_VECTOR_CLASSES: &[S] = &[
    S::Function,
    S::Private,
    S::Uniform,
    S::Workgroup,
    S::StorageBuffer,
    S::PhysicalStorageBuffer,
    S::PushConstant,
    S::ShaderRecordBufferKHR,
];

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    let Some(variable) = matches!(op, Op::Variable(_) | Op::UntypedVariableKHR(_))
        .then(|| c.model.variable(c.instruction))
        .flatten()
    else {
        return Ok(());
    };
    let class = variable.storage_class;
    if c.result.storage_class() != Some(class) {
        crate::types::storage_class(c, class)?;
    }
    c.expect_result(
        if c.opcode == O::Variable {
            O::TypePointer
        } else {
            O::TypeUntypedPointerKHR
        }
        .into(),
    )?;
    require!(
        c.result.storage_class() == Some(class),
        fault!(
            "variable-class",
            "the variable is in `{class}`, but its type is {}",
            c.result
        )
        .operand(c.result.id())
    );
    require!(
        !matches!(class, S::Generic | S::PhysicalStorageBuffer),
        fault!(
            "variable-class",
            "the variable is in `{class}`, which is only for pointers"
        )
    );
    match c.model.is_global(c.instruction.index()) {
        true => require!(
            class != S::Function,
            fault!(
                "variable-class",
                "a variable outside the functions is in `Function`"
            )
            .fix("use `Private`, or move it into a function")
        ),
        false => require!(
            class == S::Function,
            fault!(
                "variable-class",
                "a variable inside a function is in `{class}`; it must be in `Function`"
            )
        ),
    }
    let Some(data) = variable.data_type else {
        return without_type(c, variable);
    };
    let data = if c.opcode == O::Variable {
        c.ty(data.id())
    } else {
        c.any_type(data.id(), "data_type")?
    };
    variable
        .initializer
        .map_or(Ok(()), |id| initializer(c, id, class, data))?;
    // What the variable is stays clear, even if it may not be that.
    c.check_apart(c.instruction, |c| {
        contents(c, variable, data)?;
        tile(c, variable, data)?;
        if c.is_vulkan() {
            vulkan_type(c, variable, data).and_then(|()| runtime_array(c, class, data))
        } else {
            Ok(())
        }
    });
    Ok(())
}

pub(crate) fn check_module(cx: &Context<'_>) {
    let limits = cx.options.limits;
    if let Some(extra) = cx
        .model
        .global_variables()
        .nth(limits.global_variables as usize)
        .and_then(|it| cx.model.instruction(it.index))
    {
        cx.check_apart(extra, |c| {
            c.limit(
                "global variables",
                cx.model.global_variables().count(),
                limits.global_variables,
            )
        });
    }
    let locals = || {
        cx.model
            .functions()
            .flat_map(|it| {
                it.instructions()
                    .take_while(|it| !spvlens_model::is_terminator(it.opcode()))
            })
            .filter(|it| matches!(it.opcode(), O::Variable | O::UntypedVariableKHR))
    };
    if cx.model.module().instructions().len() > limits.local_variables as usize
        && let Some(extra) = locals().nth(limits.local_variables as usize)
    {
        cx.check_apart(extra, |c| {
            c.limit("local variables", locals().count(), limits.local_variables)
        });
    }
}

fn without_type(c: Check<'_>, variable: Variable<'_>) -> Checked {
    let class = variable.storage_class;
    let wrong = || {
        fault!(
            "no-data-type",
            "an untyped variable in `{class}` must say which type it holds"
        )
    };
    require!(
        !matches!(class, S::Function | S::Private | S::Workgroup),
        wrong()
    );
    if c.is_vulkan() {
        require!(
            class == S::UniformConstant,
            wrong().vuid("OpUntypedVariableKHR-11167")
        );
        require!(
            super::heaps::heap_of(&c, variable.id).is_some(),
            wrong().vuid("OpUntypedVariableKHR-11347")
        );
    }
    Ok(())
}

fn initializer(c: Check<'_>, id: Id, class: S, data: Ty<'_>) -> Checked {
    let is_global_variable = c
        .model
        .definition(id)
        .and_then(|it| c.model.variable(it))
        .is_some_and(|it| it.storage_class != S::Function);
    if !is_global_variable {
        c.expect_constant(id, "initializer")?;
    }
    c.expect_operand(id, "initializer", data.as_type_of("the variable"))?;
    let wrong = |rest: &str| fault!("initializer", "a variable in `{class}` {rest}").operand(id);
    if c.is_vulkan() && class == S::Workgroup {
        require!(
            c.opcode_of(id) == O::ConstantNull,
            wrong("can only be initialized with `OpConstantNull`").vuid("OpVariable-04734")
        );
    } else {
        let is_allowed = if c.is_vulkan() {
            matches!(class, S::Output | S::Private | S::Function)
        } else {
            !matches!(
                class,
                S::Input | S::PushConstant | S::TaskPayloadWorkgroupEXT
            )
        };
        if !is_allowed {
            let fault = wrong("cannot have an initializer")
                .vuid("OpVariable-04651")
                .fix("remove the initializer");
            c.refuse_or_warn(c.is_vulkan() || class != S::PushConstant, Err(fault))?;
        }
    }
    Ok(())
}

fn cannot_hold(class: S, data: Ty<'_>, what: &str) -> Fault {
    fault!(
        "variable-contents",
        "a variable in `{class}` is of the type {data}; it cannot hold {what}"
    )
}

fn must_be(class: S, data: Ty<'_>, wanted: &str) -> Fault {
    fault!(
        "variable-type",
        "a variable in `{class}` is of the type {data}; it must be {wanted}"
    )
    .operand(data.id())
}

fn contents(c: Check<'_>, variable: Variable<'_>, data: Ty<'_>) -> Checked {
    let class = variable.storage_class;
    let wrong = |what| cannot_hold(class, data, what).operand(data.id());
    let (is_own, is_interface) = (
        matches!(class, S::Function | S::Private),
        matches!(class, S::Input | S::Output),
    );
    if data.contains(Contents::BOOL) && !BOOL_CLASSES.contains(&class) {
        require!(
            is_interface,
            wrong("a Boolean, which has no bit pattern").fix("use a 32-bit integer")
        );
        let is_built_in = c.model.is_decorated(variable.id, Decoration::BuiltIn)
            || c.has_built_in_members(data.without_arrays());
        require!(
            is_built_in,
            wrong("a Boolean, unless it is a built-in").vuid("Input-07290")
        );
    }
    if let Some(target) = data
        .held_pointer
        .filter(|&it| c.restricts_pointers_into(it))
    {
        require!(is_own, wrong("a logical pointer"));
        c.expect_variable_pointers(target, "holds")?;
    }
    require!(
        is_own || !data.contains(Contents::COOPERATIVE_MATRIX),
        wrong("a cooperative matrix")
    );
    require!(
        is_own || !data.contains(Contents::VECTOR_BY_ID) || c.has(Capability::LongVectorEXT),
        wrong("a cooperative vector")
    );

    require!(
        is_own || !data.contains(Contents::SUB_BYTE_FLOAT),
        wrong("a float of 4 or 6 bits")
    );
    if c.is_vulkan() {
        require!(
            !data.contains(Contents::LONG_VECTOR) || LONG_VECTOR_CLASSES.contains(&class),
            wrong("a vector of more than 4 components").vuid("Type-12297")
        );
        let is_laid_out = !is_own && (class != S::Workgroup || data.is_block());
        if is_laid_out && data.contains(Contents::SPECIALIZED_VECTOR) {
            let fault = wrong("a vector whose length can be specialized").vuid("Function-12294");
            c.refuse_or_warn(!is_interface, Err(fault))?;
        }
        require!(
            !is_interface || !data.contains(Contents::BFLOAT16),
            wrong("a bfloat16").vuid("OpTypeFloat-10370")
        );
        require!(
            !is_interface || !data.contains(Contents::FLOAT8 | Contents::MICROSCALING),
            wrong("a float of 8 bits or fewer").vuid("OpTypeFloat-10823")
        );
    }
    Ok(())
}

fn vulkan_type(c: Check<'_>, variable: Variable<'_>, data: Ty<'_>) -> Checked {
    let class = variable.storage_class;
    let one = data.part().filter(|_| data.is_array()).unwrap_or(data);
    let wrong = |wanted| must_be(class, data, wanted);

    match class {
        S::PushConstant => require!(
            data.opcode == O::TypeStruct,
            wrong("a struct").vuid("PushConstant-06808")
        ),
        S::Uniform | S::StorageBuffer => require!(
            one.opcode == O::TypeStruct,
            wrong("a struct, or an array of structs").vuid("Uniform-06807")
        ),
        S::UniformConstant => require!(
            matches!(
                one.opcode,
                O::TypeImage
                    | O::TypeSampler
                    | O::TypeSampledImage
                    | O::TypeAccelerationStructureKHR
                    | O::TypeTensorARM
            ),
            wrong(
                "an image, a sampler, an acceleration structure or a tensor, or an array of those"
            )
            .vuid("UniformConstant-04655")
        ),

        _ => {}
    }
    if !matches!(class, S::Input | S::Output) {
        let find = |target: Target| Some(c.model.decorated(target, Decoration::Invariant)?.index);
        let of_members =
            || (0..data.member_count() as u32).find_map(|it| find((data.id(), it).into()));
        let in_type = *c
            .invariant_members
            .borrow_mut()
            .entry(data.id())
            .or_insert_with(of_members);
        if let Some(index) = find(variable.id.into()).or(in_type) {
            return Err(fault!(
                "invariant-class",
                "a variable in `{class}` is `Invariant`, which is for inputs and outputs"
            )
            .related(index, "the decoration")
            .vuid("Invariant-04677"));
        }
    }
    Ok(())
}

fn tile(c: Check<'_>, variable: Variable<'_>, data: Ty<'_>) -> Checked {
    let image = || data.without_arrays().model_type.image();
    match variable.storage_class {
        S::TileImageEXT => require!(
            image().is_some_and(|it| it.dim == Dim::TileImageDataEXT),
            must_be(
                S::TileImageEXT,
                data,
                "an image of the dimension `TileImageDataEXT`"
            )
            .vuid("None-08724")
        ),
        S::TileAttachmentQCOM => {
            tile_attachment(c, variable, image().map(|it| (it.dim, it.sampled)))?
        }
        _ => {}
    }
    Ok(())
}

/// `image` has the `Dim` and the `Sampled` of its type.
fn tile_attachment(c: Check<'_>, variable: Variable<'_>, image: Option<(Dim, u32)>) -> Checked {
    let wrong = |rest: &str| {
        fault!(
            "tile-attachment",
            "an attachment in `TileAttachmentQCOM` {rest}"
        )
    };
    require!(
        image.is_none_or(|it| it.1 != 0),
        wrong("must say whether it is sampled").vuid("OpTypeImage-10694")
    );
    require!(
        image.is_none_or(|it| it.0 == Dim::Dim2D),
        wrong("must be a 2D image").vuid("OpTypeImage-10693")
    );
    let is_bound = [Decoration::DescriptorSet, Decoration::Binding]
        .into_iter()
        .all(|it| c.model.is_decorated(variable.id, it));
    require!(
        is_bound,
        wrong("must have a `DescriptorSet` and a `Binding`").vuid("TileAttachmentQCOM-10695")
    );
    let loaded = c
        .model
        .uses(variable.id)
        .filter_map(|it| Some(it.as_load()?.result));
    match loaded
        .flat_map(|it| c.model.uses(it))
        .find(|it| crate::check::opcode_name(it.opcode()).starts_with("OpImageQuery"))
    {
        Some(query) => Err(wrong("cannot be queried")
            .related(query.index(), "the query")
            .vuid("TileAttachmentQCOM-10697")),
        None => Ok(()),
    }
}

fn runtime_array(c: Check<'_>, class: S, data: Ty<'_>) -> Checked {
    let wrong = |what| {
        cannot_hold(class, data, what)
            .operand(data.id())
            .vuid("OpTypeRuntimeArray-04680")
    };
    if data.opcode == O::TypeRuntimeArray {
        require!(
            matches!(class, S::StorageBuffer | S::Uniform | S::UniformConstant),
            wrong("a runtime array")
        );
        c.needs(
            Capability::RuntimeDescriptorArray,
            "is an array of descriptors without a length",
        )
        .map_err(|it| it.vuid("OpTypeRuntimeArray-04680"))?;
    } else if data
        .member(data.member_count().saturating_sub(1) as u32)
        .is_some_and(|it| it.opcode == O::TypeRuntimeArray)
    {
        require!(
            matches!(
                class,
                S::StorageBuffer | S::Uniform | S::ShaderRecordBufferKHR
            ),
            wrong("a runtime array")
        );
        require!(
            class == S::Uniform || c.model.is_decorated(data.id(), Decoration::Block),
            wrong("a runtime array outside a `Block`")
        );
    }
    Ok(())
}
