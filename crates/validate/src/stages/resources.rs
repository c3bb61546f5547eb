//! The decorations that tell the host what to bind to a variable, and where.

use spvlens_model::Variable;

use crate::Api;
use crate::prelude::*;
use {Decoration as D, StorageClass as S};

pub(crate) fn check_module(cx: &Context<'_>) {
    let roots = cx.model.entry_points().filter_map(|it| it.function());
    let is_bound = matches!(cx.options.environment.api, Api::Vulkan | Api::OpenGl);
    let used = if is_bound {
        cx.model.call_walker().variables(roots)
    } else {
        Vec::new()
    };
    for variable in cx.model.global_variables() {
        let is_used = used
            .binary_search_by_key(&variable.index, |it| it.index)
            .is_ok();
        cx.model
            .instruction(variable.index)
            .into_iter()
            .for_each(|it| {
                cx.check_apart(it, |c| {
                    block(c, variable)?;
                    if is_used || c.is_vulkan() && !c.options.before_hlsl_legalization {
                        binding(c, variable)
                    } else {
                        Ok(())
                    }
                });
            });
    }
}

fn block(c: Check<'_>, variable: Variable<'_>) -> Checked {
    let (class, Some(data)) = (
        variable.storage_class,
        variable.data_type.map(|it| c.ty(it.id())),
    ) else {
        return Ok(());
    };
    let one = data.without_arrays();
    let [is_block, is_buffer] =
        [D::Block, D::BufferBlock].map(|it| c.model.is_decorated(one.id(), it));
    let lacks = |wanted: &str| {
        fault!(
            "not-a-block",
            "{} is in `{class}`, so its type {one} must be decorated {wanted}",
            c.name(variable.id)
        )
    };
    let at_type = |fault: Fault| {
        one.model_type
            .index()
            .into_iter()
            .fold(fault, Fault::at)
            .related(variable.index, "the variable")
    };
    // spirv-val takes the decoration of a member's type for that of the struct.
    let has_member = |kind: D| {
        let mut known = c.decorated_members.borrow_mut();
        let find = || one.members().any(|it| c.model.is_decorated(it.id(), kind));
        *known.entry((one.id(), kind.0)).or_insert_with(find)
    };
    match class {
        S::Workgroup
            if c.opcode == Opcode::UntypedVariableKHR
                && c.has(Capability::Shader)
                && c.is_at_least(4) =>
        {
            require!(is_block && data == one, lacks("`Block`"))
        }
        _ if !c.is_vulkan() || one.opcode != Opcode::TypeStruct => {}
        S::StorageBuffer if is_buffer => {
            return Err(lacks("`Block`, not `BufferBlock`").vuid("PushConstant-06675"));
        }
        S::StorageBuffer | S::PushConstant if !is_block => {
            let fault = at_type(lacks("`Block`").vuid("PushConstant-06675"));
            c.refuse_or_warn(!has_member(D::Block), Err(fault))?;
        }
        S::Uniform if !is_block && !is_buffer => {
            let fault = at_type(lacks("`Block` or `BufferBlock`").vuid("Uniform-06676"));
            c.refuse_or_warn(
                !has_member(D::Block) && !has_member(D::BufferBlock),
                Err(fault),
            )?;
        }
        _ => {}
    }
    Ok(())
}

fn binding(c: Check<'_>, variable: Variable<'_>) -> Checked {
    let wanted: &[D] = match variable.storage_class {
        _ if crate::memory::heaps::heap_of(&c, variable.id).is_some() => &[],
        S::Uniform | S::StorageBuffer | S::UniformConstant if c.is_vulkan() => {
            &[D::DescriptorSet, D::Binding]
        }
        S::Uniform | S::StorageBuffer
            if variable
                .data_type
                .is_some_and(|it| c.ty(it.id()).is_block()) =>
        {
            &[D::Binding]
        }
        _ => &[],
    };
    match wanted
        .iter()
        .find(|&&it| !c.model.is_decorated(variable.id, it))
    {
        Some(missing) => Err(fault!(
            "no-binding",
            "{} is a resource, but has no `{missing}`",
            c.name(variable.id)
        )
        .vuid("UniformConstant-06677")
        .fix(format!("decorate it with `{missing}`"))),
        None => Ok(()),
    }
}
