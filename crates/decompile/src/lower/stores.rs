//! Stores. A compiler often writes one assignment of the source as several instructions, which are joined here.

use spvlens_grammar::Opcode;
use spvlens_module::{Id, Instruction};

use super::components::{Component, Components};
use super::{Lowerer, Slot};
use crate::expression::{Expr, Form, Swizzle};
use crate::limits::MAX_COPIED_PARTS;
use crate::statement::{Kind, LocalId, Role, Statement};
use crate::ty::Ty;

/// Statements before a store among which the store of another component is looked for.
const MAX_STATEMENTS_BETWEEN: usize = 2;

impl Lowerer<'_, '_> {
    pub(super) fn store_instruction(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let it = instruction.as_store()?;
        if it.memory_access.is_some() {
            let place = self.place(it.pointer);
            self.qualify_access(place, it.pointer, it.memory_access)?;
        }
        self.store(it.pointer, it.object);
        Some(())
    }

    pub(super) fn store(&mut self, pointer: Id, object: Id) {
        let place = self.place(pointer);
        self.check_control_point(place);
        if self
            .store_changed_components(place, pointer, object)
            .or_else(|| self.join_with_last_store(place, object))
            .is_some()
        {
            return;
        }
        let value = self.value(object);
        if self.define_in_place(place, object, value).is_some() {
            return;
        }
        let ty = self.body.expressions[place].ty;
        if ty.shape().is_some() && ty == self.body.expressions[value].ty {
            self.assign(place, value);
        } else {
            self.write(place, self.model.type_of(object), value);
        }
        self.join_parts(place);
    }

    /// Stores of each part of a struct or an array to that of another, of which `last` was the last, are one store.
    fn join_parts(&mut self, last: Expr) -> Option<()> {
        let all = &self.body.expressions;
        let whole = *all
            .operands(last)
            .first()
            .filter(|_| matches!(all[last].form, Form::Member(..) | Form::Index))?;
        let is_value = |it: LocalId| self.body[it].role == Role::Value;
        let Ty::Declared(id) = all[whole].ty else {
            return None;
        };
        let (ty, mut statements, mut source, mut stores) = (
            self.model.type_named(id),
            self.out.iter().enumerate().rev(),
            None,
            Vec::new(),
        );
        for index in (0..self.part_count(ty)?).rev() {
            let is_part = |expr: Expr, of: Expr| {
                let has_index = match all[expr].form {
                    Form::Member(_, own) => own == index,
                    Form::Index => all
                        .as_number(all.operand(expr, 1))
                        .is_some_and(|it| it.to_integer() == index.into()),
                    _ => false,
                };
                has_index && all.are_same(all.operand(expr, 0), of)
            };
            let (
                position,
                &Statement {
                    kind: Kind::Assign { target, value, .. },
                    ..
                },
            ) = statements.next()?
            else {
                return None;
            };
            let part = all.as_local(value).filter(|_| is_part(target, whole))?;
            // The parts of a part were extracted after it, and are no longer used.
            let mut definitions = statements.by_ref().take(MAX_COPIED_PARTS).map_while(|it| {
                self.body.assigned(it.1).filter(|it| {
                    is_value(it.0) && all.as_local(all.root(it.1)).is_some_and(is_value)
                })
            });
            let (_, extract) = definitions.find(|it| it.0 == part)?;
            let from = *source.get_or_insert(*all.operands(extract).first()?);
            let is_fixed = all.as_local(from).is_some_and(is_value);
            stores.push(
                Some(position).filter(|_| {
                    is_fixed && all[from].ty == all[whole].ty && is_part(extract, from)
                })?,
            );
        }
        let source = source.filter(|_| {
            !self.is_written_in_parts(whole, ty)
                && !self.globals.contents(ty).has_specialized_length
        })?;
        stores.into_iter().for_each(|it| _ = self.out.remove(it));
        self.assign(whole, source);
        self.join_parts(whole)
    }

    /// A value that is stored at once and used again goes by the variable that it is stored in, while that keeps it.
    fn define_in_place(&mut self, place: Expr, object: Id, value: Expr) -> Option<()> {
        let all = &self.body.expressions;
        let (variable, (local, computed)) =
            (all.as_local(place)?, self.body.assigned(self.out.last()?)?);
        let is_plain = |it: LocalId| !self.body[it].is_precise && !self.body[it].is_relaxed;
        let fits = all.as_local(value) == Some(local)
            && self.body[local].role == Role::Value
            && all[place].ty == all[value].ty
            && is_plain(local)
            && is_plain(variable);
        let plain = all.without_sign_cast(computed);
        if !fits
            || self.is_used_once(object)
            || all[plain].form.is_step()
            || all.operands(plain).is_empty()
        {
            return None;
        }
        let definition = self.out.pop()?;
        self.body.aliases.push((definition.row, computed));
        self.assign(place, computed);
        self.assign(value, place);
        Some(())
    }

    /// A vector that is loaded, changed in some components and stored again is a store to those: `v.xy = a`.
    fn store_changed_components(&mut self, place: Expr, pointer: Id, object: Id) -> Option<()> {
        let ty = self.body.expressions[place].ty;
        let is_changed = |it: &Instruction<'_>| {
            matches!(it.opcode(), Opcode::CompositeInsert | Opcode::VectorShuffle)
        };
        self.model.definition(object).filter(|it| {
            is_changed(it) && (2..=4).contains(&ty.rows()) && self.type_of(object) == ty
        })?;
        let is_kept = |index: u8, component: Component| {
            let Component::Of(vector, own) = component else {
                return false;
            };
            let load = self.model.definition(vector).filter(|it| {
                it.index() > self.last_effect && it.index().0 < self.body.expressions.row
            });
            own == index
                && load
                    .and_then(Instruction::as_load)
                    .is_some_and(|it| it.pointer == pointer)
        };
        let all = self.components(object, 0..ty.rows());
        let changed =
            Vec::from_iter((0..ty.rows()).filter(|&it| !is_kept(it, all[usize::from(it)])));
        if changed.is_empty() || changed.len() == all.len() {
            return None;
        }
        let value = self.vector(
            ty,
            &Components::from_iter(changed.iter().map(|&it| all[usize::from(it)])),
        );
        let target = self.body.expressions.swizzle(place, Swizzle::of(changed)?);
        self.assign(target, value);
        Some(())
    }

    /// Stores of the components of one vector to those of another are one store: `v.xy = a.zw`.
    fn join_with_last_store(&mut self, place: Expr, object: Id) -> Option<()> {
        let Form::Swizzle(own) = self.body.expressions[place].form else {
            return None;
        };
        let Component::Of(source, index) = self.follow(Component::Scalar(object)) else {
            return None;
        };
        let Slot::Value(source) = self.slots[self.slot_of(source)?] else {
            return None;
        };
        let all = &self.body.expressions;
        let is_extract = |it: &Statement| {
            self.body.assigned(it).is_some_and(|(local, value)| {
                self.body[local].role == Role::Value
                    && all.as_local(all.root(value)) == all.as_local(source)
            })
        };
        let position = self
            .out
            .iter()
            .rev()
            .take(MAX_STATEMENTS_BETWEEN + 1)
            .position(|it| !is_extract(it))
            .map(|it| self.out.len() - 1 - it);
        let (mut targets, mut sources) = (Vec::new(), Vec::new());
        let earlier = position.filter(|&at| {
            let Kind::Assign { target, value, .. } = self.out[at].kind else {
                return false;
            };
            let (Form::Swizzle(written), Form::Swizzle(read)) = (all[target].form, all[value].form)
            else {
                return false;
            };
            let is_same = all.are_same(all.operand(target, 0), all.operand(place, 0))
                && all.are_same(all.operand(value, 0), source);
            if is_same
                && written.components().len() < 4
                && !written.components().contains(&own.components()[0])
            {
                (targets, sources) = (written.components().to_vec(), read.components().to_vec());
            }
            !targets.is_empty()
        });
        targets.extend(own.components());
        sources.push(index);
        let (vector, rows) = (all.operand(place, 0), targets.len() as u8);
        let (written, read) = (
            all[place].ty.with_rows(rows),
            all[source].ty.with_rows(rows),
        );
        if written != read {
            return None;
        }
        let target = self.add(Form::Swizzle(Swizzle::of(targets)?), written, &[vector]);
        let value = self.add(Form::Swizzle(Swizzle::of(sources)?), read, &[source]);
        earlier.into_iter().for_each(|at| _ = self.out.remove(at));
        self.assign(target, value);
        Some(())
    }
}
