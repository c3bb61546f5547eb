//! GLSL lets a tessellation control shader write only the vertex that it indexes by the very word `gl_InvocationID`.

use spvlens_grammar::enumerants::{BuiltIn, ExecutionModel, StorageClass};
use spvlens_module::Id;
use spvlens_module::op::{Op, decoration};

use super::Lowerer;
use crate::expression::{Expr, Form};
use crate::ty::Ty;

const INVOCATION: Form = Form::Word("gl_InvocationID");
/// Casts and copies between the built-in and an index that are followed.
const MAX_FOLLOWED: usize = 8;

impl Lowerer<'_, '_> {
    pub(super) fn own_vertex(&mut self) -> Expr {
        self.add(INVOCATION, Ty::INT, &[])
    }

    /// Whether `place` is an output of that stage with an element for each vertex.
    pub(super) fn has_control_points(&self, place: Expr) -> bool {
        let (Some(stage @ ExecutionModel::TessellationControl), Form::Global(id)) =
            (self.globals.stage, self.body.expressions[place].form)
        else {
            return false;
        };
        let variable = self
            .model
            .definition(id)
            .and_then(|it| self.model.variable(it))
            .filter(|it| it.storage_class == StorageClass::Output);
        variable.is_some_and(|it| {
            it.type_per_vertex(stage).map(|it| it.id()) != it.data_type.map(|it| it.id())
        })
    }

    pub(super) fn is_invocation_id(&self, mut id: Id) -> bool {
        for _ in 0..MAX_FOLLOWED {
            id = match self.model.definition(id).map(|it| it.op()) {
                Some(Op::Bitcast(it) | Op::CopyObject(it)) => it.operand,
                Some(Op::Load(it)) => {
                    return self
                        .model
                        .decoration::<decoration::BuiltIn>(it.pointer)
                        .is_some_and(|it| it.built_in == BuiltIn::InvocationId);
                }
                _ => break,
            };
        }
        false
    }

    /// For a `place` that is written.
    pub(super) fn check_control_point(&mut self, place: Expr) {
        let all = &self.body.expressions;
        if !self.has_control_points(all.root(place)) {
            return;
        }
        let steps = std::iter::successors(Some(place), |&it| all.operands(it).first().copied());
        let element = steps.filter(|&it| all[it].form == Form::Index).last();
        if element.is_none_or(|it| all[all.operand(it, 1)].form != INVOCATION) {
            self.cannot_compile(format_args!(
                "it may write the vertex of another invocation, which GLSL does not allow"
            ));
        }
    }
}
