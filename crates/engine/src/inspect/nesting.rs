//! Where a row stands among the sections, functions and blocks.

use spvlens_grammar::Opcode;
use spvlens_model::{Block, Model};
use spvlens_module::{Instruction, InstructionIndex, Section, Value};

use super::line::label;
use super::speller::Speller;

/// The place of one row.
#[derive(Default)]
pub(super) struct Nesting {
    /// 0 outside blocks, 1 for the label of an outermost block, and one more for each construct
    /// around it and for the instructions under a label.
    pub(super) depth: u32,
    /// If the row heads a section, a function or a block: the row after that and all that it nests.
    pub(super) end: Option<usize>,
    /// The title of the section that it heads, or what its block does.
    pub(super) tags: Vec<String>,
}

pub(super) fn nesting(speller: &mut Speller<'_>, row: usize) -> Nesting {
    let model = speller.model;
    let (sections, index) = (model.sections(), InstructionIndex(row as u32));
    if let Ok(found) = sections.binary_search_by_key(&row, |it| it.1.start) {
        let (section, rows) = &sections[found];
        let title = (*section != Section::Function).then(|| section.title().to_owned());
        return Nesting {
            depth: 0,
            end: Some(rows.end),
            tags: Vec::from_iter(title),
        };
    }
    match model
        .function_at(index)
        .and_then(|it| it.control_flow().block_at(index))
    {
        Some(block) if block.label() == index => Nesting {
            depth: block.nesting_depth() + 1,
            end: Some(block.nesting_end()),
            tags: actions(model, block).chain(roles(speller, block)).collect(),
        },
        Some(block) => Nesting {
            depth: block.nesting_depth() + 2,
            ..Nesting::default()
        },
        None => Nesting::default(),
    }
}

/// What a block is the header of, and how it leaves the function.
pub(super) fn actions(model: &Model, block: Block<'_>) -> impl Iterator<Item = String> {
    let terminator = block
        .terminator()
        .and_then(|it| model.instruction(it))
        .map(Instruction::opcode);
    let header = match terminator {
        _ if block.is_loop_header() => Some("loop"),
        Some(Opcode::Switch) => Some("switch"),
        _ => block.heads().and(Some("selection")),
    };
    let ending = match terminator {
        None => Some("no terminator"),
        Some(Opcode::Branch | Opcode::BranchConditional | Opcode::Switch) => None,
        Some(Opcode::Return | Opcode::ReturnValue) => Some("return"),
        Some(Opcode::Unreachable) => Some("unreachable"),
        Some(_) => Some("exit"),
    };
    header.into_iter().chain(ending).map(str::to_owned)
}

/// Whose merge block and continue target it is.
fn roles(speller: &mut Speller<'_>, block: Block<'_>) -> impl Iterator<Item = String> {
    let roles = [
        ("merge", block.merge_of()),
        ("continue", block.continue_of()),
    ];
    roles.into_iter().filter_map(move |(role, header)| {
        let id = speller.model.instruction(header?.label())?.result_id()?;
        let mut name = Vec::new();
        speller.value(Value::Id(id), &mut |_, _, text| {
            name.extend_from_slice(text)
        });
        Some(format!("{role} of {}", label(&name)))
    })
}
