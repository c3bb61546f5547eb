//! The built-ins that a mesh shader writes for each primitive, against its modes.

use std::collections::BTreeSet;

use spvlens_grammar::enumerants::{BuiltIn, ExecutionMode};
use spvlens_model::EntryPoint;
use spvlens_module::InstructionIndex;

use super::table::{Placement, Rules};
use super::{AllMarked, Marked, data_type, held_by, with_vuid};
use crate::meshes::primitive_limit;
use crate::prelude::*;

pub(super) fn check<'m>(cx: &'m Context<'m>, all: &AllMarked<'m>) {
    let mut unused = BTreeSet::new();
    for entry_point in cx.model.entry_points() {
        let is_mesh = entry_point.execution_model == ExecutionModel::MeshEXT;
        let limit = is_mesh.then(|| primitive_limit(cx, entry_point)).flatten();
        let mut listing = Listing {
            entry_point,
            limit,
            culls: None,
        };
        let variables = entry_point
            .interface
            .iter()
            .filter_map(|id| Some((id, cx.model.definition(id)?)));
        for (id, variable) in variables.filter(|it| !cx.is_faulty(it.1.index())) {
            for &marked in held_by(cx, all, variable).unwrap_or_default() {
                let Some(rules) = Rules::of(marked.built_in).filter(|_| !unused.contains(&id))
                else {
                    continue;
                };
                cx.check(marked.target, |c| {
                    let outcome = listing.check(c, variable, marked, rules);
                    // spirv-val looks at these only where a function uses them.
                    if outcome.is_err()
                        && cx.model.uses(id).all(|it| cx.model.is_global(it.index()))
                    {
                        unused.insert(id);
                        c.warn_if_broken(outcome);
                        return Ok(());
                    }
                    outcome
                });
            }
        }
    }
}

/// The variables of one entry point.
struct Listing<'m> {
    entry_point: EntryPoint<'m>,
    /// The primitives that it writes, if it is a mesh shader.
    limit: Option<u32>,
    /// The variable that has `CullPrimitiveEXT`.
    culls: Option<InstructionIndex>,
}

impl Listing<'_> {
    fn check(
        &mut self,
        c: Check<'_>,
        variable: Instruction<'_>,
        marked: Marked<'_>,
        rules: &Rules,
    ) -> Checked {
        let (entry_point, built_in) = (self.entry_point, marked.built_in);
        let is_mesh = entry_point.execution_model == ExecutionModel::MeshEXT;
        let length_vuid = match rules.placement {
            Placement::PerPrimitive(_) if !is_mesh => return data_type(rules, marked, true),
            Placement::PerPrimitive(vuids) => per_primitive(c, marked, vuids)?,
            Placement::Indices(mode, [vuid, length]) if is_mesh => {
                indices(marked, entry_point, mode, vuid).and(Ok(length))?
            }
            _ => return Ok(()),
        };
        let length = variable
            .result_type()
            .and_then(|it| c.ty(it).pointee()?.length());
        if let Some((length, limit)) = length.zip(self.limit).filter(|it| it.0 != it.1) {
            let fault = fault!(
                "built-in-primitive-count",
                "`{built_in}` is an array of length {length}, but `OutputPrimitivesEXT` is {limit}"
            );
            return Err(with_vuid(
                fault.related(entry_point.index, "the entry point"),
                built_in,
                length_vuid,
            ));
        }
        if built_in == BuiltIn::CullPrimitiveEXT
            && let Some(first) = self.culls.replace(variable.index())
        {
            let fault = fault!(
                "built-in-twice",
                "the entry point has a second `{built_in}`; only one is allowed"
            );
            return Err(with_vuid(
                fault.related(first, "the first"),
                built_in,
                10591,
            ));
        }
        Ok(())
    }
}

/// Gives the VUID for the length of its array.
fn per_primitive(
    c: Check<'_>,
    marked: Marked<'_>,
    [decoration, ty, variable_length, block_length]: [u32; 4],
) -> Checked<u32> {
    let Marked {
        built_in,
        data,
        member,
        ..
    } = marked;
    let scalar = if built_in == BuiltIn::CullPrimitiveEXT {
        BOOL
    } else {
        INT
    };
    let array = Expected::Array(scalar, None);
    require!(
        data.is(array) || (member.is_some() && data.is(scalar)),
        with_vuid(
            fault!(
                "built-in-type",
                "`{built_in}` is {data}; in a mesh shader it must be {}",
                if member.is_some() {
                    scalar.into()
                } else {
                    array
                }
            ),
            built_in,
            ty
        )
    );
    require!(
        data.is(array) || c.declared().is_block(),
        with_vuid(
            fault!(
                "built-in-outside-block",
                "`{built_in}` is a member of {}, which in a mesh shader must be a block",
                c.declared()
            ),
            built_in,
            ty
        )
        .fix("decorate the struct with `Block`")
    );
    marked.expect_decoration(c, Decoration::PerPrimitiveEXT, || {
        with_vuid(
            fault!(
                "built-in-not-per-primitive",
                "a mesh shader writes `{built_in}` for each primitive, but it is not decorated as per-primitive"
            ),
            built_in,
            decoration,
        )
    })?;
    Ok(if member.is_some() {
        block_length
    } else {
        variable_length
    })
}

fn indices(
    marked: Marked<'_>,
    entry_point: EntryPoint<'_>,
    mode: ExecutionMode,
    vuid: u32,
) -> Checked {
    let built_in = marked.built_in;
    require!(
        entry_point.has_mode(mode),
        with_vuid(
            fault!(
                "built-in-primitive-kind",
                "`{built_in}` is written, but the entry point does not have the mode `{mode}`"
            ),
            built_in,
            vuid
        )
        .related(entry_point.index, "the entry point")
    );
    Ok(())
}
