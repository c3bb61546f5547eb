//! What the host gives a module or links it with: bindings, push constants and symbols.

use std::collections::BTreeSet;

use spvlens_grammar::enumerants::{Decoration, StorageClass};
use spvlens_model::{DescriptorType, Variable};
use spvlens_module::InstructionIndex;
use spvlens_reflect::{Global, Symbol};

use super::Summarizer;
use super::items::{Codes, Fact, Item, name_hash, text_hash};
use crate::pairing::SIDES;

const BINDINGS: Codes = Codes {
    only_on: ["binding-removed", "binding-added"],
    moved: "binding-moved",
    changed: "binding-changed",
};
const PUSH_CONSTANTS: Codes = Codes {
    only_on: ["push-constants-removed", "push-constants-added"],
    moved: "push-constants-changed",
    changed: "push-constants-changed",
};
const SYMBOLS: Codes = Codes {
    only_on: ["symbol-removed", "symbol-added"],
    moved: "symbol-changed",
    changed: "symbol-changed",
};

impl<'a> Summarizer<'a> {
    /// Gives the variables that both modules have.
    pub(super) fn compare_resources(&mut self) -> Vec<[InstructionIndex; 2]> {
        let mut pairs = self.compare_items(SIDES.map(|side| self.bindings(side)), &BINDINGS, "");
        pairs.extend(self.compare_items(
            SIDES.map(|side| self.push_constants(side)),
            &PUSH_CONSTANTS,
            "",
        ));
        self.compare_addresses();
        self.compare_spec_constants();
        self.compare_items(SIDES.map(|side| self.symbols(side)), &SYMBOLS, "");
        pairs
    }

    /// An item for a variable, with no address and no properties.
    pub(super) fn variable_item(
        &self,
        side: usize,
        variable: Variable<'a>,
        what: &str,
    ) -> Item<'a> {
        let (model, reflection) = (self.model(side), &self.reflections[side]);
        let block = variable
            .data_type
            .map(|it| it.element())
            .filter(|it| it.members().is_some());
        Item {
            what: what.to_owned(),
            class: variable.storage_class.0,
            title: Global::of(variable).map_or_else(
                || reflection.name(variable.id),
                |it| reflection.variable_name(it),
            ),
            name: name_hash(model, variable.id).or_else(|| name_hash(model, block?.id())),
            index: variable.index,
            address: Vec::new(),
            properties: Vec::new(),
            ty: variable.data_type,
            is_unused: !self.comparison.is_used_by_code(side, variable.index),
        }
    }

    fn bindings(&self, side: usize) -> Vec<Item<'a>> {
        let (model, reflection) = (self.model(side), &self.reflections[side]);
        // HLSL has a texture and a sampler with one binding where GLSL has a `sampler2D`.
        let groups = reflection
            .descriptors()
            .into_iter()
            .filter(|it| reflection.shared_type(it) == Some(DescriptorType::CombinedImageSampler));
        let combined = BTreeSet::from_iter(groups.flatten().map(|it| it.index));
        let item = |variable: Variable<'a>| {
            let is_combined = combined.contains(&variable.index);
            let descriptor_type = match variable.descriptor_type() {
                Some(DescriptorType::Sampler) if is_combined => return None,
                _ if is_combined => Some(DescriptorType::CombinedImageSampler),
                own => own,
            };
            let what = descriptor_type.map_or("uniform".to_owned(), words_of);
            let number =
                |decoration, label| Fact::of_decoration(model, variable.id, decoration, label);
            let attachment =
                Fact::of_number(model, variable.id, Decoration::InputAttachmentIndex, "none");
            // OpenGL finds a plain uniform by its location, and an atomic counter by its offset too.
            let address = [
                (Decoration::DescriptorSet, "set"),
                (Decoration::Binding, "binding"),
                (Decoration::Location, "location"),
                (Decoration::Offset, "offset"),
            ];
            Some(Item {
                // A buffer may go from one storage class to another.
                class: 0,
                address: address
                    .into_iter()
                    .filter_map(|it| number(it.0, it.1))
                    .collect(),
                properties: vec![
                    ("descriptor type", Fact::new(&what, None)),
                    ("input attachment index", attachment),
                ],
                ..self.variable_item(side, variable, &what)
            })
        };
        model
            .global_variables()
            .filter(|it| it.is_descriptor())
            .filter_map(item)
            .collect()
    }

    fn push_constants(&self, side: usize) -> Vec<Item<'a>> {
        let item = |variable: Variable<'a>| match variable.storage_class {
            StorageClass::PushConstant => {
                Some(self.variable_item(side, variable, "push-constant block"))
            }
            StorageClass::ShaderRecordBufferKHR => {
                Some(self.variable_item(side, variable, "shader record"))
            }
            _ => None,
        };
        self.model(side)
            .global_variables()
            .filter_map(item)
            .collect()
    }

    fn symbols(&self, side: usize) -> Vec<Item<'a>> {
        let (model, reflection) = (self.model(side), &self.reflections[side]);
        // A kernel imports its built-in variables, which are no business of the linker's.
        let linked = reflection.symbols().filter(|it| {
            !it.definition
                .result_id()
                .is_some_and(|id| model.is_decorated(id, Decoration::BuiltIn))
        });
        let item = |symbol: Symbol<'a>| {
            let name = text_hash(symbol.name.bytes());
            Item {
                what: if symbol.is_import { "import" } else { "export" }.to_owned(),
                // The linker goes by the name alone.
                class: name as u32 & !1 | u32::from(symbol.is_import),
                title: reflection.text(symbol.name),
                name: Some(name),
                index: symbol.definition.index(),
                address: Vec::new(),
                properties: Vec::new(),
                is_unused: false,
                ty: Some(
                    symbol
                        .definition
                        .as_function()
                        .map_or(model.result_type(symbol.definition), |it| {
                            model.type_named(it.function_type)
                        }),
                ),
            }
        };
        linked.map(item).collect()
    }
}

/// `uniform buffer`
fn words_of(descriptor_type: DescriptorType) -> String {
    descriptor_type
        .name()
        .trim_end_matches("_KHR")
        .to_lowercase()
        .replace('_', " ")
}
