//! Where a row stands among the sections, functions and blocks.

use spvlens_grammar::Opcode;
use spvlens_module::{Instruction, Section};

use crate::Analysis;
use crate::flow::{Block, Flow};

/// The place of one row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nesting {
    /// 0 outside blocks, 1 for the label of an outermost block, and one more for each construct
    /// around it and for the instructions under a label.
    pub depth: u32,
    /// If the row heads a section, a function or a block: the row after that and all that it nests.
    pub end: Option<usize>,
    /// The title of the section that it heads, or what its block does.
    pub tags: Vec<String>,
}

impl Analysis {
    /// The place of `row`.
    pub fn nesting(&self, row: usize) -> Nesting {
        let Some(part) = self.part_at(row) else {
            return Nesting::default();
        };
        let (section, rows) = &self.parts[part];
        if row == rows.start {
            let title = (*section != Section::Function).then(|| section.title().to_owned());
            return Nesting {
                depth: 0,
                end: Some(rows.end),
                tags: Vec::from_iter(title),
            };
        }
        let flow = self.function_at(row).map(|function| self.flow(function));
        match flow.and_then(|flow| Some((flow, &flow.blocks[flow.block_at(row)?]))) {
            Some((flow, block)) if row == block.rows.start => Nesting {
                depth: block.depth + 1,
                end: Some(block.nest_end),
                tags: self.block_tags(flow, block),
            },
            Some((_, block)) => Nesting {
                depth: block.depth + 2,
                ..Nesting::default()
            },
            None => Nesting::default(),
        }
    }

    pub(crate) fn block_tags(&self, flow: &Flow, block: &Block) -> Vec<String> {
        let terminator = block
            .terminator
            .and_then(|row| self.module.instruction(row))
            .map(Instruction::opcode);
        let header = match terminator {
            _ if block.heads_loop => Some("loop"),
            Some(Opcode::Switch) => Some("switch"),
            _ => block.merge.map(|_| "selection"),
        };
        let ending = match terminator {
            None => Some("no terminator"),
            Some(Opcode::Branch | Opcode::BranchConditional | Opcode::Switch) => None,
            Some(Opcode::Return | Opcode::ReturnValue) => Some("return"),
            Some(Opcode::Unreachable) => Some("unreachable"),
            Some(_) => Some("exit"),
        };
        let label = |header: usize| {
            self.module
                .instruction(flow.blocks[header].rows.start)?
                .result_id()
        };
        let roles = [("merge", block.merge_of), ("continue", block.continue_of)];
        let roles = roles
            .into_iter()
            .filter_map(|(role, header)| Some(format!("{role} of {}", label(header?)?)));
        header
            .into_iter()
            .chain(ending)
            .map(str::to_owned)
            .chain(roles)
            .collect()
    }
}
