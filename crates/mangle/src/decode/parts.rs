//! Writes down the parts and slots as they are read, if an anatomy is asked for.

use spvlens_diagnostic::Span;

use super::Decoder;
use crate::anatomy::{Part, PartKind, Slot};
use crate::friendly::{self, FriendlyName, FriendlyTarget};
use crate::scheme::{self, BLOCK, Component};
use crate::signature::{Opaque, Type};

impl Decoder<'_> {
    /// Adds the part that runs from `start` to the cursor.
    pub(super) fn record(&mut self, kind: PartKind, start: usize, meaning: impl Fn() -> String) {
        if self.anatomy.is_some() {
            self.add(kind, self.cursor.since(start), meaning(), None);
        }
    }

    /// Adds the function's name, which ends the text that begins at `start` with its length.
    pub(super) fn record_name(&mut self, start: usize, name: &str) {
        if self.anatomy.is_none() {
            return;
        }
        let mut at = self.cursor.at.saturating_sub(name.len());
        if at > start {
            self.add(
                PartKind::Name,
                Span::new(start, at),
                "length".to_owned(),
                None,
            );
        }
        for (length, meaning) in name_pieces(name) {
            self.add(PartKind::Name, Span::new(at, at + length), meaning, None);
            at += length;
        }
    }

    pub(super) fn record_leaf(&mut self, start: usize, ty: &Type) {
        self.record(PartKind::Type, start, || {
            let special = match ty {
                Type::User(name) => friendly::describe_handle(name),
                Type::Pipe(..) | Type::Opaque(Opaque::Pipe) => Some("any pipe".to_owned()),
                _ => None,
            };
            special.unwrap_or_else(|| format!("`{ty}`"))
        });
    }

    pub(super) fn record_reference(&mut self, start: usize, slot: usize) {
        if let Some(anatomy) = &self.anatomy {
            let meaning = format!("`{}`", anatomy.slots[slot].meaning);
            self.add(
                PartKind::Reference,
                self.cursor.since(start),
                meaning,
                Some(slot),
            );
        }
    }

    /// Adds the `count` slots of the component that runs from `start` to the cursor.
    pub(super) fn record_slots(&mut self, start: usize, component: &Component, count: usize) {
        let (Some(anatomy), span) = (&mut self.anatomy, self.cursor.since(start)) else {
            return;
        };
        let mut add = |span, meaning| {
            anatomy.slots.push(Slot {
                reference: scheme::back_reference(anatomy.slots.len()),
                span,
                meaning,
            });
        };
        if let (2, Component::Type(Type::Block(parameters))) = (count, component) {
            let function = Span::new(start + BLOCK.len() - "Fv".len(), span.end);
            add(function, format!("void {parameters}"));
        }
        let meaning = match component {
            Component::Type(ty) => ty.to_string(),
            Component::Pointee(pointee) => pointee.to_string(),
        };
        add(span, meaning);
    }

    /// After an error, makes one part of all from the parameter that it is in.
    pub(super) fn record_rest(&mut self) {
        let Some(anatomy) = &mut self.anatomy else {
            return;
        };
        if let Some((_, start)) = self.cursor.parameter {
            anatomy.parts.retain(|part| part.span.end <= start);
            anatomy.slots.retain(|slot| slot.span.end <= start);
        }
        let start = anatomy.parts.last().map_or(0, |part| part.span.end);
        let span = Span::new(start, anatomy.symbol.len());
        if span.start < span.end {
            self.add(PartKind::Unread, span, "cannot be read".to_owned(), None);
        }
    }

    fn add(&mut self, kind: PartKind, span: Span, meaning: String, refers_to: Option<usize>) {
        if let Some(anatomy) = self.anatomy.as_mut().filter(|_| span.start < span.end) {
            anatomy.parts.push(Part {
                kind,
                span,
                parameter: self.cursor.parameter.map(|(index, _)| index),
                meaning,
                refers_to,
            });
        }
    }
}

/// The length and the meaning of each piece of a function's name.
fn name_pieces(name: &str) -> Vec<(usize, String)> {
    let Some(friendly) = FriendlyName::read(name, 0) else {
        return vec![(name.len(), "name".to_owned())];
    };
    let (namespace, stem) = match friendly.target {
        FriendlyTarget::Instruction => ("SPIR-V", "instruction"),
        FriendlyTarget::OpenClStd => ("OpenCL.std", "instruction"),
        FriendlyTarget::BuiltIn => ("SPIR-V", "BuiltIn"),
    };
    let postfixes = friendly.postfixes.into_iter();
    [
        (friendly.span.start, namespace.to_owned()),
        (friendly.stem.len(), stem.to_owned()),
    ]
    .into_iter()
    .chain(postfixes.map(|postfix| (postfix.text.len(), postfix.meaning)))
    .collect()
}
