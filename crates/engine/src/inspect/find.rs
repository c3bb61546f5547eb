//! Searching a module: for a text, and for the places that a log names.

use spvlens_grammar::Opcode;
use spvlens_message::{self as message, Place as Named};
use spvlens_model::Model;
use spvlens_module::Id;
use spvlens_protocol::inspect::{Find, Found, Place};

use super::nesting::nesting;
use super::rows::{access_path, row};
use super::speller::Speller;
use crate::limits::{LISTED_ROWS, MAX_FIND_BYTES, MAX_PLACES};

const HEADER_BYTES: usize = 20;

pub(crate) fn find(model: &Model, request: &Find) -> Found {
    let (module, mut speller) = (model.module(), Speller::new(model, request.look));
    let term = request.term[..request.term.floor_char_boundary(MAX_FIND_BYTES)].trim();
    let place = |reading| {
        let (reading, index) = locate(model, reading)?;
        Some(Place {
            reading,
            row: row(&mut speller, index)?,
        })
    };
    let mut places = Vec::from_iter(
        message::places(term)
            .into_iter()
            .take(MAX_PLACES)
            .filter_map(place),
    );
    let mut seen = std::collections::BTreeSet::new();
    places.retain(|place| seen.insert(place.row.index));

    let (mut searched, mut line) = (Speller::new(model, request.look), Vec::new());
    let wanted = Vec::from_iter(term.split_whitespace())
        .join(" ")
        .to_ascii_lowercase();
    let finder = memchr::memmem::Finder::new(&wanted);
    let has_term = |&index: &usize| {
        line.clear();
        module.instruction(index).into_iter().for_each(|it| {
            searched.instruction(it, &mut |_, _, text| line.extend_from_slice(text))
        });
        // Only these have a note or a tag that says more than their text.
        match module.instruction(index).map(|it| (it, it.opcode())) {
            Some((
                it,
                Opcode::Function | Opcode::FunctionCall | Opcode::Name | Opcode::ExtInst,
            )) => {
                line.push(b'\n');
                searched
                    .note(it, spvlens_mangle::signature_of)
                    .iter()
                    .for_each(|token| line.extend(token.text.bytes()));
            }
            Some((_, Opcode::Label)) => {
                line.extend(format!("\n{}", nesting(&mut searched, index).tags.join("\n")).bytes())
            }
            _ if request.look.access_paths => {
                line.push(b'\n');
                line.extend(access_path(model, index).unwrap_or_default().bytes());
            }
            _ => {}
        }
        line.make_ascii_lowercase();
        finder.find(&line).is_some()
    };
    let end = if term.is_empty() {
        0
    } else {
        module.instructions().len()
    };
    let stop = request.max_rows.map_or(end, |count| {
        end.min(request.start.saturating_add(count.max(1)) as usize)
    });
    let mut indexes = (request.start as usize..stop).filter(has_term);
    let matches = indexes
        .by_ref()
        .take(LISTED_ROWS)
        .filter_map(|index| row(&mut speller, index))
        .collect();
    Found {
        places,
        matches,
        next: indexes
            .next()
            .or((stop < end).then_some(stop))
            .map(|index| index as u32),
    }
}

/// The byte offsets and the words that a message names, which mean something without a module,
/// each with its byte.
pub(crate) fn places_named(text: &str) -> Vec<(String, usize)> {
    let place = |reading| match reading {
        Named::Byte(offset) => Some((format!("byte {offset} = {offset:#x}"), offset)),
        Named::Word(index) => Some((format!("word {index}"), index.saturating_mul(4))),
        _ => None,
    };
    message::places(text)
        .into_iter()
        .filter_map(place)
        .take(MAX_PLACES)
        .collect()
}

/// The reading in words, and the index of its instruction.
fn locate(model: &Model, reading: Named<'_>) -> Option<(String, usize)> {
    let module = model.module();
    let at = |offset: usize| {
        module
            .index_at(offset)
            .filter(|_| offset / 4 < module.words().len())
    };
    let definition = |id| at(module.definition(id)?.offset());
    Some(match reading {
        Named::Id(number) => (format!("id {number}"), definition(Id(number))?),
        Named::Name(name) => {
            let id = module.id_named(name)?;
            (format!("id {}", id.0), definition(id)?)
        }
        Named::Byte(offset @ 0..HEADER_BYTES) => {
            (format!("byte {offset} is in the header, before"), 0)
        }
        Named::Byte(offset) if module.is_past_instructions(offset) => (
            format!("byte {offset} = {offset:#x} is not in a complete instruction, after"),
            module.index_at(offset)?,
        ),
        Named::Byte(offset) => (format!("byte {offset} = {offset:#x}"), at(offset)?),
        Named::SourceLine(before, number) => {
            let (label, index) = model.sources().first_instruction_of(before, number)?;
            (super::label(label.as_bytes()), index.into())
        }
        Named::Word(index) => (format!("word {index}"), at(index.checked_mul(4)?)?),
        Named::Instruction(number) => (format!("instruction {number}"), number.checked_sub(1)?),
    })
}
