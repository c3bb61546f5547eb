//! Specialization constants, and how a size follows from them.

use spvlens_grammar::Opcode;
use spvlens_grammar::enumerants::Decoration;
use spvlens_model::Model;
use spvlens_module::{Id, Instruction, Printer, Value};

use super::Summarizer;
use super::items::{Codes, Fact, Item, name_hash};
use crate::pairing::SIDES;

const SPEC_CONSTANTS: Codes = Codes {
    only_on: ["spec-constant-removed", "spec-constant-added"],
    moved: "spec-id",
    changed: "spec-default",
};

/// A derivation names so many constants and operations.
const MAX_STEPS: usize = 64;

impl<'a> Summarizer<'a> {
    pub(super) fn compare_spec_constants(&mut self) {
        self.compare_items(
            SIDES.map(|side| self.spec_constants(side)),
            &SPEC_CONSTANTS,
            "",
        );
    }

    fn spec_constants(&self, side: usize) -> Vec<Item<'a>> {
        let model = self.model(side);
        let item = |instruction: Instruction<'a>| {
            let id = instruction.result_id()?;
            Some(Item {
                what: "specialization constant".to_owned(),
                class: 0,
                address: vec![Fact::of_decoration(model, id, Decoration::SpecId, "id")?],
                title: self.reflections[side].name(id),
                name: name_hash(model, id),
                index: instruction.index(),
                properties: vec![("default", Fact::new(value_in_words(instruction), None))],
                ty: Some(model.result_type(instruction)),
                is_unused: false,
            })
        };
        // glslang declares a constant a second time, without a name, for the side of a workgroup.
        let mut items = Vec::from_iter(model.spec_constants().filter_map(item));
        items.sort_by_cached_key(|it| {
            (
                it.address[0].text.clone(),
                it.name.is_none(),
                it.properties[0].1.text.clone(),
            )
        });
        items.dedup_by(|later, first| {
            later.name.is_none() && later.address[0].text == first.address[0].text
        });
        items.sort_by_key(|it| it.index);
        items
    }
}

fn value_in_words(constant: Instruction<'_>) -> String {
    let mut words = match constant.opcode() {
        Opcode::SpecConstantTrue | Opcode::ConstantTrue => "true",
        Opcode::SpecConstantFalse | Opcode::ConstantFalse => "false",
        _ => "",
    }
    .to_owned();
    constant.for_each_operand(|operand| {
        if let Value::Number(number) = operand.value {
            words = number.to_string();
        }
    });
    words
}

/// `count`, and how the host can change it: `8 (id 0)` or `12 (IMul(id 0, 3))`.
pub(super) fn with_derivation(model: &Model, count: u32, id: Option<Id>) -> String {
    let mut derivation = String::new();
    if let Some(id) = id {
        let mut steps = MAX_STEPS;
        derive(model, id, &mut derivation, &mut steps);
    }
    match derivation.contains("id ") {
        true => format!("{count} ({derivation})"),
        false => count.to_string(),
    }
}

/// `steps` bounds the depth too.
fn derive(model: &Model, id: Id, text: &mut String, steps: &mut usize) {
    let Some((definition, left)) = model.definition(id).zip(steps.checked_sub(1)) else {
        return text.push('…');
    };
    *steps = left;
    if let Some(spec_id) = Fact::of_decoration(model, id, Decoration::SpecId, "id") {
        return text.push_str(&spec_id.text);
    }
    if !matches!(
        definition.opcode(),
        Opcode::SpecConstantOp | Opcode::SpecConstantComposite | Opcode::ConstantComposite
    ) {
        return text.push_str(&value_in_words(definition));
    }
    let mut separator = "(";
    definition.for_each_operand(|operand| match operand.value {
        Value::ResultType(_) | Value::ResultId(_) => {}
        Value::Opcode(entry) => text.push_str(entry.name().trim_start_matches("Op")),
        _ if *steps == 0 => {}
        value => {
            text.push_str(std::mem::replace(&mut separator, ", "));
            match value {
                Value::Id(id) => derive(model, id, text, steps),
                _ => Printer::with_raw_ids().print_value(value, &mut |_, it| {
                    text.push_str(&String::from_utf8_lossy(it))
                }),
            }
        }
    });
    text.push(')');
}
