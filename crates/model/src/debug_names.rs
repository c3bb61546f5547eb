//! The names that debug information gives to variables, values, functions, structs and members.

use std::collections::BTreeMap;

use spvlens_grammar::LiteralString;
use spvlens_module::op::{opencl_debug_info_100::Op as OpenCl, shader_debug_info::Op as Shader};
use spvlens_module::{Id, Instruction, List};

use crate::{Model, Target, Type};

/// The `OpString` of each name.
#[derive(Default)]
pub(crate) struct DebugNames(BTreeMap<Target, Id>);

/// What the two sets that compilers write say of names and types.
enum Debug<'m> {
    /// A variable or a member. A global one names its variable.
    Declaration {
        name: Id,
        ty: Id,
        variable: Option<Id>,
    },
    Function {
        name: Id,
        function: Option<Id>,
    },
    /// Ties a local variable or a function to the id that stands for it.
    Tie {
        described: Id,
        id: Id,
    },
    Composite {
        name: Id,
        members: List<'m, Id>,
    },
    Array {
        element: Id,
    },
}

#[rustfmt::skip]
fn debug(instruction: Instruction<'_>) -> Option<Debug<'_>> {
    let declaration = |name, ty, variable| Debug::Declaration { name, ty, variable };
    let tie = |described, id| Debug::Tie { described, id };
    Some(match (Shader::of(instruction), OpenCl::of(instruction)) {
        (Some(Shader::DebugGlobalVariable(it)), _) => declaration(it.name, it.type_, Some(it.variable)),
        (_, Some(OpenCl::DebugGlobalVariable(it))) => declaration(it.name, it.type_, Some(it.variable)),
        (Some(Shader::DebugLocalVariable(it)), _) => declaration(it.name, it.type_, None),
        (_, Some(OpenCl::DebugLocalVariable(it))) => declaration(it.name, it.type_, None),
        (Some(Shader::DebugTypeMember(it)), _) => declaration(it.name, it.type_, None),
        (_, Some(OpenCl::DebugTypeMember(it))) => declaration(it.name, it.type_, None),
        (Some(Shader::DebugFunction(it)), _) => Debug::Function { name: it.name, function: None },
        (_, Some(OpenCl::DebugFunction(it))) => Debug::Function { name: it.name, function: Some(it.function) },
        (Some(Shader::DebugFunctionDefinition(it)), _) => tie(it.function, it.definition),
        (Some(Shader::DebugDeclare(it)), _) if it.indexes.is_empty() => tie(it.local_variable, it.variable),
        (_, Some(OpenCl::DebugDeclare(it))) => tie(it.local_variable, it.variable),
        (Some(Shader::DebugValue(it)), _) if it.indexes.is_empty() => tie(it.local_variable, it.value),
        (_, Some(OpenCl::DebugValue(it))) if it.indexes.is_empty() => tie(it.local_variable, it.value),
        (Some(Shader::DebugTypeComposite(it)), _) => Debug::Composite { name: it.name, members: it.members },
        (_, Some(OpenCl::DebugTypeComposite(it))) => Debug::Composite { name: it.name, members: it.members },
        (Some(Shader::DebugTypeArray(it)), _) => Debug::Array { element: it.base_type },
        (_, Some(OpenCl::DebugTypeArray(it))) => Debug::Array { element: it.base_type },
        _ => return None,
    })
}

impl DebugNames {
    fn of(model: &Model) -> Self {
        let mut names = Self::default();
        if !model
            .declarations()
            .imports
            .keys()
            .any(|it| it.contains("DebugInfo"))
        {
            return names;
        }
        for instruction in model.module.instructions().filter(|it| it.is_debug_info()) {
            let (described, id) = match debug(instruction) {
                Some(Debug::Tie { described, id }) => {
                    (model.definition(described).and_then(debug), id)
                }
                own @ Some(
                    Debug::Declaration {
                        variable: Some(id), ..
                    }
                    | Debug::Function {
                        function: Some(id), ..
                    },
                ) => (own, id),
                _ => continue,
            };
            match described {
                // A value may be a constant, which many variables share.
                _ if model.is_constant(id) => {}
                Some(Debug::Function { name, .. }) => _ = names.0.entry(id.into()).or_insert(name),
                Some(Debug::Declaration { name, ty, .. }) => {
                    names.0.entry(id.into()).or_insert(name);
                    let own = model.type_of(id);
                    names.name_structs(model, own.pointee().unwrap_or(own), ty);
                }
                _ => {}
            }
        }
        names
    }

    /// Names the structs in `ty`, which debug information describes by `described`.
    fn name_structs(&mut self, model: &Model, ty: Type<'_>, described: Id) {
        let debug_of = |id| model.definition(id).and_then(debug);
        let mut pending = vec![(ty, described)];
        while let Some((ty, described)) = pending.pop() {
            let described = match debug_of(described) {
                Some(Debug::Array { element }) => debug_of(element),
                other => other,
            };
            let ty = ty.element();
            let (Some(Debug::Composite { name, members }), Some(own)) = (described, ty.members())
            else {
                continue;
            };
            if members.len() != own.len() || self.0.contains_key(&ty.id().into()) {
                continue;
            }
            self.0.insert(ty.id().into(), name);
            for (index, (member, own)) in (0..).zip(members.iter().zip(own.iter())) {
                if let Some(Debug::Declaration {
                    name,
                    ty: described,
                    ..
                }) = debug_of(member)
                {
                    self.0.insert((ty.id(), index).into(), name);
                    pending.push((own, described));
                }
            }
        }
    }
}

impl Model {
    /// The name that `target` has in the source, by debug information.
    pub fn debug_name(&self, target: impl Into<Target>) -> Option<LiteralString<'_>> {
        let DebugNames(names) = self.debug_names.get_or_init(|| DebugNames::of(self));
        Some(
            self.definition(*names.get(&target.into())?)?
                .as_string()?
                .string,
        )
    }
}
