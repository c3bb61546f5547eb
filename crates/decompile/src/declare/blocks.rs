//! Blocks, and the buffer references that are declared like them.

use spvlens_model::{Element, LayoutRule, Type};
use spvlens_module::op::decoration;
use spvlens_module::{Id, InstructionIndex};

use super::qualifiers::{Place, Qualifiers};
use crate::code::Writer;
use crate::globals::{Packing, is_block};
use crate::{Context, Symbol, TokenKind};

impl<'a> Context<'a> {
    /// How the block of a variable or of a pointer type is laid out, which this adds to its `qualifiers`.
    fn pack(
        &mut self,
        owner: Id,
        row: InstructionIndex,
        qualifiers: &mut Qualifiers,
        storage: &str,
    ) -> Option<&'a Packing> {
        let Some(packing) = self.globals.packings.block(owner) else {
            self.prelude.cannot_compile(format_args!(
                "no layout qualifier gives the offsets and strides of one of its blocks"
            ));
            return None;
        };
        let is_uniform_buffer =
            storage == "uniform" && !qualifiers.layout.iter().any(|it| it.1 == "push_constant");
        if packing.rule == LayoutRule::Scalar
            || packing.rule == LayoutRule::Std430 && is_uniform_buffer
        {
            self.prelude.require("GL_EXT_scalar_block_layout");
        }
        if storage == "shared" {
            self.prelude.require("GL_EXT_shared_memory_block");
        }
        qualifiers
            .layout
            .push((row, packing.rule.name().to_owned()));
        Some(packing)
    }

    /// Writes all of a block but its last brace. `owner` is its variable or its pointer type.
    #[expect(
        clippy::too_many_arguments,
        reason = "a variable and a pointer type have nothing else in common"
    )]
    pub(super) fn open_block(
        &mut self,
        out: &mut Writer,
        owner: Id,
        row: InstructionIndex,
        block: Type<'_>,
        qualifiers: &mut Qualifiers,
        storage: &str,
        place: Place,
    ) {
        let packing = (place != Place::BetweenStages)
            .then(|| self.pack(owner, row, qualifiers, storage))
            .flatten();
        let types = Vec::from_iter(block.parts());
        let mut members = Vec::from_iter(
            (0..types.len() as u32)
                .map(|it| self.qualifiers((block.id(), it).into(), place, false)),
        );
        // The members of a struct cannot have these, so the member of the block that holds it does.
        for (ty, own) in types
            .iter()
            .zip(&mut members)
            .filter(|_| place == Place::Storage)
        {
            let contents = self.globals.contents(*ty);
            for (_, word) in [
                (contents.has_coherent_member, "coherent"),
                (contents.has_volatile_member, "volatile"),
            ]
            .into_iter()
            .filter(|it| it.0)
            {
                own.words.retain(|it| it.1 != word);
                own.words.push((row, word.to_owned()));
            }
        }
        // What every member has, the block has.
        let common = members
            .first()
            .map(|it| it.words.clone())
            .unwrap_or_default();
        for word in common.into_iter().filter(|it| {
            !it.1.starts_with("spirv_") && (place != Place::BetweenStages || it.1.starts_with('p'))
        }) {
            if members
                .iter()
                .all(|member| member.words.iter().any(|it| it.1 == word.1))
            {
                members
                    .iter_mut()
                    .for_each(|member| member.words.retain(|it| it.1 != word.1));
                qualifiers.words.retain(|it| it.1 != word.1);
                qualifiers.words.push(word);
            }
        }
        // A block cannot say how it is interpolated, but its members can.
        for word in qualifiers.words.extract_if(.., |it| {
            place == Place::BetweenStages
                && matches!(
                    &*it.1,
                    "flat" | "noperspective" | "centroid" | "sample" | "invariant"
                )
        }) {
            members
                .iter_mut()
                .filter(|member| member.words.iter().all(|it| it.1 != word.1))
                .for_each(|it| it.words.push(word.clone()));
        }

        out.paragraph();
        let (start, struct_row) = (out.start_line(row), block.index().unwrap_or(row));
        self.write_qualifiers(out, qualifiers, storage, None);
        match self.globals.names.block(owner) {
            "" => out.define(
                TokenKind::Type,
                self.globals.names.get(owner).unwrap_or_default(),
                Some(row.into()),
            ),
            name => {
                out.row = Some(struct_row);
                out.name(TokenKind::Type, name, None);
            }
        }
        out.cover(row, start..out.len());
        out.end_line(" {", struct_row, start);
        out.depth += 1;
        for (index, (ty, mut own)) in (0..).zip(types.into_iter().zip(members)) {
            let offset = self.model.decorated(
                (block.id(), index),
                spvlens_grammar::enumerants::Decoration::Offset,
            );
            if let Some(it) = offset.filter(|_| {
                place != Place::BetweenStages && packing.is_none_or(|it| it.needs_offsets)
            }) {
                own.layout.extend(
                    it.decoration
                        .get::<decoration::Offset>()
                        .map(|offset| (it.index, format!("offset = {}", offset.byte_offset))),
                );
            }
            if packing.and_then(|it| it.is_row_major.get(index as usize)) == Some(&true) {
                own.layout.push((struct_row, "row_major".to_owned()));
            }
            self.member(out, block, index, ty, &own);
        }
        if block.members().is_some_and(|it| it.is_empty()) {
            out.line(TokenKind::Type, "uint empty;");
        }
        out.depth -= 1;
    }

    pub(super) fn member(
        &mut self,
        out: &mut Writer,
        owner: Type<'_>,
        index: u32,
        ty: Type<'_>,
        qualifiers: &Qualifiers,
    ) {
        let (start, symbol) = (
            out.start_line(owner.index()),
            owner.index().map(|row| Symbol {
                row,
                member: Some(index),
            }),
        );
        self.write_qualifiers(out, qualifiers, "", Some(ty));
        let id = if let crate::ty::Ty::Declared(id) = self.globals.ty(owner) {
            id
        } else {
            owner.id()
        };
        self.write_declarator(
            out,
            self.globals.ty(ty),
            TokenKind::Member,
            self.globals.names.member(id, index),
            symbol,
        );
        qualifiers.end_line(out, None, start);
    }

    /// The alignment that every address of this type has: that of its widest scalar.
    fn reference_alignment(&self, pointee: Type<'_>) -> u64 {
        let layout = self.model.with_defaults().layout_alone(pointee);
        layout
            .members
            .first()
            .filter(|it| it.element != Element::Opaque)
            .map_or(1, |it| it.alignment(LayoutRule::Scalar))
            .next_power_of_two()
    }

    /// The bytes by which GLSL moves a reference of this type for each step of an index.
    pub(crate) fn reference_stride(&self, pointer: Type<'_>) -> Option<u64> {
        let pointee = pointer
            .pointee()
            .filter(|it| self.model.with_defaults().footprint(*it).is_some())?;
        self.globals
            .packings
            .block(pointer.id())?
            .size
            .checked_next_multiple_of(self.reference_alignment(pointee))
    }

    /// Lets a struct hold a reference that is defined after it.
    pub(super) fn announce_reference(&mut self, out: &mut Writer, pointer: Type<'_>) {
        out.start_line(pointer.index());
        out.word(TokenKind::Qualifier, "layout(buffer_reference) buffer");
        out.name(
            TokenKind::Type,
            self.globals.names.get(pointer.id()).unwrap_or_default(),
            pointer.index().map(Symbol::from),
        );
        out.put(";\n");
    }

    /// What is no block becomes the one member of one, `value`.
    pub(super) fn reference(&mut self, out: &mut Writer, pointer: Type<'_>) -> Option<()> {
        let (row, pointee, mut qualifiers) =
            (pointer.index()?, pointer.pointee()?, Qualifiers::default());
        if let Some(coherence) = self.prelude.coherence.get(&pointer.id().into()) {
            qualifiers
                .words
                .extend(coherence.words().map(|it| (coherence.row, it.to_owned())));
        }
        self.prelude.require("GL_EXT_buffer_reference");
        qualifiers.layout.extend(
            [
                "buffer_reference".to_owned(),
                format!(
                    "buffer_reference_align = {}",
                    self.reference_alignment(pointee)
                ),
            ]
            .map(|it| (row, it)),
        );
        if is_block(self.model, pointee) {
            self.open_block(
                out,
                pointer.id(),
                row,
                pointee,
                &mut qualifiers,
                "buffer",
                Place::Storage,
            );
            out.put("};\n\n");
            return Some(());
        }
        if self
            .pack(pointer.id(), row, &mut qualifiers, "buffer")
            .is_some_and(|it| it.is_row_major == [true])
        {
            qualifiers.layout.push((row, "row_major".to_owned()));
        }
        let start = out.start_line(row);
        self.write_qualifiers(out, &qualifiers, "buffer", None);
        out.define(
            TokenKind::Type,
            self.globals.names.get(pointer.id())?,
            Some(row.into()),
        );
        out.put(" { ");
        self.write_declarator(
            out,
            self.globals.ty(pointee),
            TokenKind::Member,
            "value",
            None,
        );
        out.end_line("; };", row, start);
        Some(())
    }
}
