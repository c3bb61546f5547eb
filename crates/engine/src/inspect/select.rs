//! One instruction in full, with what refers to it.

use spvlens_mangle::signature_of;
use spvlens_model::Model;
use spvlens_module::Value;
use spvlens_protocol::Style;
use spvlens_protocol::inspect::{NamedOperand, Select, Selection};

use super::line::Line;
use super::names::demangled;
use super::rows::{access_path, row};
use super::source::origin;
use super::speller::Speller;
use crate::limits::{
    LISTED_ROWS, MAX_ROW_BYTES, MAX_SELECTED_OPERANDS, MAX_SELECTED_WORDS, MAX_SELECTION_BYTES,
};
use crate::token;

pub(crate) fn select(model: &Model, request: &Select) -> Option<Selection> {
    let module = model.module();
    let instruction = module.instruction(request.row as usize)?;
    let mut speller = Speller::new(model, request.look);
    let (mut operands, mut operand_count, mut room) = (Vec::new(), 0, MAX_SELECTION_BYTES);
    instruction.for_each_operand(|operand| {
        operand_count += 1;
        if operands.len() < MAX_SELECTED_OPERANDS && room > 0 {
            let mut line = Line::new(module, room);
            speller.value(operand.value, &mut |_, role, text| line.push(role, text));
            let mut meaning = Line::new(module, MAX_ROW_BYTES);
            speller.constant(instruction, &operand, &mut |_, role, text| {
                meaning.push(role, text)
            });
            let mangled = match operand.value {
                Value::String(string) => Some(string),
                Value::Id(id) | Value::ResultId(id) => model.name(id),
                _ => None,
            };
            mangled
                .and_then(|name| demangled(name, signature_of))
                .inspect(|signature| meaning.comment(signature));
            room = line.room;
            let name = operand
                .declared
                .map_or("Word", token::operand_name)
                .to_owned();
            let type_text = match operand.value {
                Value::Id(id) | Value::ResultType(id) => module.definition(id),
                _ => None,
            };
            operands.push(NamedOperand {
                type_text: type_text.and_then(|it| it.type_text()),
                name,
                tokens: line.tokens,
                meaning: meaning.on_one_line(),
            });
        }
    });
    let (mut decorations, mut uses) = (Vec::new(), Vec::new());
    if let Some(id) = instruction.result_id() {
        for user in module.uses(id) {
            if user.describes(id) {
                &mut decorations
            } else {
                &mut uses
            }
            .push(usize::from(user.index()));
        }
    }
    let mut page = |indexes: &[usize], skipped: u32| {
        let indexes = indexes.iter().skip(skipped as usize).take(LISTED_ROWS);
        indexes
            .filter_map(|&index| row(&mut speller, index))
            .collect()
    };
    let words = instruction.words();
    Some(Selection {
        row: request.row,
        offset: instruction.offset() as u32,
        name: match instruction.opcode().entry() {
            Some(entry) => token::item(entry),
            None => token::styled("Unknown instruction", Style::Unknown),
        },
        opcode: instruction.opcode().0,
        operands,
        operand_count,
        type_text: instruction.type_text(),
        path: access_path(model, request.row as usize),
        decorations: page(&decorations, 0),
        decoration_count: decorations.len() as u32,
        uses: page(&uses, request.skipped_uses),
        use_count: instruction.result_id().map(|_| uses.len() as u32),
        source: origin(model, instruction),
        words: words.iter().copied().take(MAX_SELECTED_WORDS).collect(),
        word_count: words.len() as u32,
    })
}
