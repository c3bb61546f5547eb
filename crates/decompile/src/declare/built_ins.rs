//! Declares built-in variables again, where GLSL's own declarations lack a length or a qualifier.

use spvlens_grammar::enumerants::{BuiltIn, Decoration, ExecutionModel, StorageClass};
use spvlens_model::{Target, Type, Variable};
use spvlens_module::op::decoration;

use super::qualifiers::{Place, Qualifiers};
use crate::code::Writer;
use crate::globals::built_ins::{is_per_vertex, spelling};
use crate::globals::{Shape, VariableFacts};
use crate::{Context, TokenKind};

/// A built-in that is used, and that GLSL has in `gl_PerVertex`.
struct Member<'m> {
    name: &'static str,
    ty: Type<'m>,
    qualifiers: Qualifiers,
    variable: Variable<'m>,
    /// The array of blocks that it is in.
    array: Option<&'static str>,
}

impl Context<'_> {
    /// `variables` are all inputs or all outputs, or else none is built in.
    pub(super) fn built_ins<'m>(
        &mut self,
        out: &mut Writer,
        variables: &[(Variable<'m>, &VariableFacts)],
    ) {
        let (mut members, mut of_block) = (Vec::new(), Qualifiers::default());
        for &(variable, facts) in variables {
            let Some(ty) = facts.stage.and_then(|it| variable.type_per_vertex(it)) else {
                continue;
            };
            let (array, targets) = match facts.shape {
                Shape::BuiltIn(_) => (None, vec![(Target::from(variable.id), ty)]),
                Shape::BuiltInArray { array, .. } => (Some(array), vec![(variable.id.into(), ty)]),
                Shape::BuiltInBlock { array } => {
                    of_block.layout.extend(
                        self.qualifiers(variable.id.into(), Place::BetweenStages, true)
                            .layout,
                    );
                    (
                        array,
                        Vec::from_iter(
                            (0..)
                                .zip(ty.parts())
                                .map(|(index, it)| ((ty.id(), index).into(), it)),
                        ),
                    )
                }
                _ => continue,
            };
            for (target, ty) in targets {
                if self.model.is_decorated(target, Decoration::Sample) {
                    self.prelude
                        .cannot_compile(format_args!("GLSL cannot put Sample on a built-in"));
                }
                let built_in = self
                    .model
                    .decoration::<decoration::BuiltIn>(target)
                    .map(|it| it.built_in);
                let name = built_in
                    .filter(|&it| is_per_vertex(it))
                    .and_then(|it: BuiltIn| spelling(it, None, variable.storage_class))
                    .map(|it| it.name);
                if let Some(name) = name.filter(|it| {
                    self.prelude.built_ins.contains(it)
                        && members.iter().all(|other: &Member<'_>| other.name != *it)
                }) {
                    let mut qualifiers = self.qualifiers(target, Place::BetweenStages, true);
                    qualifiers.words.retain(|it| it.1 == "invariant");
                    members.push(Member {
                        name,
                        ty,
                        qualifiers,
                        variable,
                        array,
                    });
                }
            }
        }
        let has_more = |it: &Member<'_>| {
            it.ty.dimensions() > 0
                || !it.qualifiers.words.is_empty()
                || !it.qualifiers.layout.is_empty()
        };
        let Some(&Member {
            variable, array, ..
        }) = members.iter().find(|it| has_more(it))
        else {
            return;
        };
        let storage = if variable.storage_class == StorageClass::Input {
            "in"
        } else {
            "out"
        };
        if self.globals.stage == Some(ExecutionModel::Fragment) {
            return members
                .iter()
                .for_each(|it| self.built_in(out, it, storage));
        }
        for member in &mut members {
            of_block.layout.extend(
                member
                    .qualifiers
                    .layout
                    .extract_if(.., |it| !it.1.starts_with("xfb_offset")),
            );
        }
        out.start_line(variable.index);
        self.write_qualifiers(out, &of_block, storage, None);
        out.token(
            TokenKind::Type,
            if array == Some("gl_MeshVerticesEXT") {
                "gl_MeshPerVertexEXT"
            } else {
                "gl_PerVertex"
            },
        );
        out.put(" {\n");
        out.depth += 1;
        members.iter().for_each(|it| self.built_in(out, it, ""));
        out.depth -= 1;
        out.put(&array.map_or("};\n".to_owned(), |it| format!("}} {it}[];\n")));
    }

    fn built_in(&mut self, out: &mut Writer, member: &Member<'_>, storage: &str) {
        let start = out.start_line(member.variable.index);
        self.write_qualifiers(out, &member.qualifiers, storage, None);
        self.write_declarator(
            out,
            self.globals.ty(member.ty),
            TokenKind::Variable,
            member.name,
            None,
        );
        member
            .qualifiers
            .end_line(out, Some(member.variable.index), start);
    }
}
