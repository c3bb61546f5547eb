//! The qualifiers that the decorations of a variable or a member become.

use spvlens_grammar::enumerants::{Decoration as D, StorageClass};
use spvlens_model::{Decorated, Target, Type};
use spvlens_module::InstructionIndex;
use spvlens_module::op::decoration as parameters;

use crate::code::Writer;
use crate::print::in_words;
use crate::{Context, TokenKind};

/// A word, with the instruction that it comes from.
pub(super) type Word = (InstructionIndex, String);

#[derive(Default)]
pub(super) struct Qualifiers {
    pub(super) layout: Vec<Word>,
    pub(super) words: Vec<Word>,
    is_relaxed: bool,
    /// Decorations that do not change what the shader does, or that are written as numbers.
    remarks: Vec<String>,
}

/// What is being declared.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// An input or an output, or a member of a block of them.
    BetweenStages,
    /// A storage buffer or image, or a member of one.
    Storage,
    /// Any other variable, or a member of its block.
    Other,
    /// The member of a struct, which has no qualifier but its precision.
    Struct,
}

impl Place {
    pub(super) fn of(storage_class: StorageClass, is_storage: bool) -> Self {
        match storage_class {
            StorageClass::Input | StorageClass::Output => Self::BetweenStages,
            _ if is_storage => Self::Storage,
            _ => Self::Other,
        }
    }
}

/// Its word within `layout`, and its number.
fn layout(it: Decorated<'_>, place: Place) -> Option<(&'static str, u32)> {
    let own = it.decoration;
    Some(match own.value {
        D::DescriptorSet => (
            "set",
            own.get::<parameters::DescriptorSet>()?.descriptor_set,
        ),
        D::Binding => ("binding", own.get::<parameters::Binding>()?.binding_point),
        D::InputAttachmentIndex => (
            "input_attachment_index",
            own.get::<parameters::InputAttachmentIndex>()?
                .attachment_index,
        ),
        _ if place != Place::BetweenStages => return None,
        D::Location => ("location", own.get::<parameters::Location>()?.location),
        D::Component => ("component", own.get::<parameters::Component>()?.component),
        D::Index => ("index", own.get::<parameters::Index>()?.index),
        D::Stream => ("stream", own.get::<parameters::Stream>()?.stream_number),
        D::XfbBuffer => (
            "xfb_buffer",
            own.get::<parameters::XfbBuffer>()?.xfb_buffer_number,
        ),
        D::XfbStride => ("xfb_stride", own.get::<parameters::XfbStride>()?.xfb_stride),
        D::Offset => ("xfb_offset", own.get::<parameters::Offset>()?.byte_offset),
        _ => return None,
    })
}

/// Its keyword, and the extension of that.
fn keyword(decoration: D, place: Place) -> Option<(&'static str, &'static str)> {
    Some(match (decoration, place) {
        (D::Invariant, Place::BetweenStages) => ("invariant", ""),
        (D::Flat, Place::BetweenStages) => ("flat", ""),
        (D::NoPerspective, Place::BetweenStages) => ("noperspective", ""),
        (D::Centroid, Place::BetweenStages) => ("centroid", ""),
        (D::Sample, Place::BetweenStages) => ("sample", ""),
        (D::Patch, Place::BetweenStages) => ("patch", ""),
        (D::PerPrimitiveEXT, Place::BetweenStages) => ("perprimitiveEXT", "GL_EXT_mesh_shader"),
        (D::PerVertexKHR, Place::BetweenStages) => {
            ("pervertexEXT", "GL_EXT_fragment_shader_barycentric")
        }
        (D::NonWritable, Place::Storage) => ("readonly", ""),
        (D::NonReadable, Place::Storage) => ("writeonly", ""),
        (D::Coherent, Place::Storage) => ("coherent", ""),
        (D::Volatile, Place::Storage) => ("volatile", ""),
        (D::Restrict, Place::Storage) => ("restrict", ""),
        _ => return None,
    })
}

/// Whether the rest of the text shows it, or GLSL implies it.
fn is_implied(decoration: D) -> bool {
    matches!(
        decoration,
        D::Offset
            | D::MatrixStride
            | D::RowMajor
            | D::ColMajor
            | D::Location
            | D::AliasedPointer
            | D::NonWritable
            | D::NonUniform
    )
}

/// Whether it is only for tools, or only permits something.
fn is_remark(decoration: D) -> bool {
    matches!(
        decoration,
        D::UserSemantic
            | D::UserTypeGOOGLE
            | D::CounterBuffer
            | D::RestrictPointer
            | D::Restrict
            | D::NonReadable
            | D::Alignment
            | D::LinkageAttributes
    )
}

impl Context<'_> {
    /// If `is_built_in`, GLSL's own name for it says so.
    pub(super) fn qualifiers(
        &mut self,
        target: Target,
        place: Place,
        is_built_in: bool,
    ) -> Qualifiers {
        let (mut all, model) = (Qualifiers::default(), self.model);
        for it in model.decorations_of(target) {
            let (decoration, Some(instruction)) =
                (it.decoration.value, model.instruction(it.index))
            else {
                continue;
            };
            if let Some((word, number)) = layout(it, place).filter(|_| !self.globals.is_kernel) {
                let position = if decoration == D::DescriptorSet {
                    0
                } else {
                    all.layout.len()
                };
                all.layout
                    .insert(position, (it.index, format!("{word} = {number}")));
            } else if let Some((word, extension)) = keyword(decoration, place) {
                self.prelude.require(extension);
                all.words.push((it.index, word.to_owned()));
            } else if decoration == D::RelaxedPrecision {
                all.is_relaxed = true;
            } else if !(is_implied(decoration)
                || is_built_in
                    && (decoration == D::BuiltIn
                        || decoration == D::LinkageAttributes
                            && model.is_decorated(target, D::BuiltIn)))
            {
                if place != Place::Struct
                    && !is_remark(decoration)
                    && (decoration, place) != (D::Aliased, Place::Other)
                {
                    let qualifier = decoration
                        .entry()
                        .zip(self.parameters(instruction))
                        .and_then(|it| self.qualifier(it.0, &it.1));
                    let built_in = it
                        .decoration
                        .get::<parameters::BuiltIn>()
                        .and_then(|it| it.built_in.entry());
                    match built_in.map_or(qualifier, |it| self.qualifier(it, &[])) {
                        Some(qualifier) => all.words.push((it.index, qualifier)),
                        None => self.prelude.cannot_compile(format_args!(
                            "GLSL cannot express one of its decorations"
                        )),
                    }
                }
                all.remarks.push(in_words(instruction));
            }
        }
        if let Some(coherence) = self
            .prelude
            .coherence
            .get(&target)
            .filter(|_| place == Place::Storage)
        {
            all.words
                .extend(coherence.words().map(|it| (coherence.row, it.to_owned())));
        }
        if all.words.iter().any(|it| it.1 == "flat") {
            all.words.retain(|it| it.1 != "noperspective");
        }
        all.layout.dedup_by(|a, b| a.1 == b.1);
        all.words.dedup_by(|a, b| a.1 == b.1);
        all
    }

    /// Writes them with `storage` after them, all for a variable or a member of type `ty`.
    pub(super) fn write_qualifiers(
        &self,
        out: &mut Writer,
        qualifiers: &Qualifiers,
        storage: &str,
        ty: Option<Type<'_>>,
    ) {
        write_layout(out, &qualifiers.layout);
        let own = out.row;
        for (row, word) in &qualifiers.words {
            out.row = Some(*row);
            out.word(TokenKind::Qualifier, word);
        }
        out.row = own;
        if !storage.is_empty() {
            out.word(TokenKind::Qualifier, storage);
        }
        ty.filter(|_| qualifiers.is_relaxed)
            .into_iter()
            .for_each(|it| self.write_precision(out, self.globals.ty(it)));
    }
}

impl Qualifiers {
    /// Ends a declaration's line.
    pub(super) fn end_line(&self, out: &mut Writer, row: Option<InstructionIndex>, start: usize) {
        out.put(";");
        row.into_iter()
            .for_each(|it| out.cover(it, start..out.len()));
        if !self.remarks.is_empty() {
            out.put(" ");
            out.token(
                TokenKind::Comment,
                &format!("// {}", self.remarks.join(", ")),
            );
        }
        out.put("\n");
    }
}

/// `layout(…)` and a space, unless it would be empty.
pub(super) fn write_layout(out: &mut Writer, words: &[Word]) {
    if words.is_empty() {
        return;
    }
    let own = out.row;
    out.token(TokenKind::Qualifier, "layout");
    for (position, (row, word)) in words.iter().enumerate() {
        out.put(if position == 0 { "(" } else { ", " });
        let (start, (word, number)) = (out.len(), word.split_once(" = ").unwrap_or((word, "")));
        out.row = Some(*row);
        out.token(TokenKind::Member, word);
        if !number.is_empty() {
            out.put(" = ");
            out.token(TokenKind::Number, number);
        }
        out.cover(*row, start..out.len());
    }
    out.put(") ");
    out.row = own;
}
