//! The text in the boxes of a graph.

use spvlens_model::Model;
use spvlens_module::Role;
use spvlens_protocol::Style;
use spvlens_protocol::inspect::{DrawGraph, GraphKind, Node, NodeLine, RowRange};

use crate::inspect::line::Line;
use crate::inspect::names::title;
use crate::inspect::speller::Speller;
use crate::limits::{MAX_NODE_BYTES, MAX_NODE_LINES};

pub(super) fn fill(model: &Model, request: &DrawGraph, nodes: &mut [Node]) {
    let mut speller = Speller::new(model, request.look);
    for node in nodes {
        let row = node.rows.start;
        node.lines = match request.kind {
            GraphKind::ControlFlow if node.folded_blocks > 0 => {
                let count = format!("… {} blocks", node.folded_blocks);
                let mut lines = block(&mut speller, node.rows, true);
                lines.push(remark(model, row, &count, Style::Comment));
                lines
            }
            GraphKind::ControlFlow => block(&mut speller, node.rows, request.labels_only),
            GraphKind::Calls => vec![remark(
                model,
                row,
                &title(model, row as usize),
                Style::Function,
            )],
            GraphKind::Inputs | GraphKind::Users => vec![instruction(&mut speller, row, |_| true)],
        };
    }
}

/// A block's label, and its first and last instructions apart from debug information.
fn block(speller: &mut Speller<'_>, rows: RowRange, labels_only: bool) -> Vec<NodeLine> {
    let model = speller.model;
    let mut lines = vec![instruction(speller, rows.start, |role| {
        matches!(role, Role::ResultId(_))
    })];
    let is_shown = |&row: &u32| {
        let instruction = model.module().instruction(row as usize);
        instruction.is_some_and(|it| !it.is_debug())
    };
    let body = Vec::from_iter(
        (rows.start + 1..rows.end)
            .take_while(|_| !labels_only)
            .filter(is_shown),
    );
    let half = MAX_NODE_LINES / 2;
    let left_out = if body.len() > MAX_NODE_LINES {
        half..body.len() - half
    } else {
        0..0
    };
    for (index, &row) in body.iter().enumerate() {
        if !left_out.contains(&index) {
            lines.push(instruction(speller, row, |_| true));
        } else if index == left_out.start {
            lines.push(remark(
                model,
                row,
                &format!("… {} more", left_out.len()),
                Style::Comment,
            ));
        }
    }
    lines
}

/// The tokens of an instruction that are `wanted`. Result types would only widen the box.
fn instruction(speller: &mut Speller<'_>, row: u32, wanted: fn(Role) -> bool) -> NodeLine {
    let module = speller.model.module();
    let mut line = Line::new(module, MAX_NODE_BYTES);
    if let Some(instruction) = module.instruction(row as usize) {
        speller.instruction(instruction, &mut |_, role, text| match role {
            Role::ResultType(_) => _ = line.tokens.pop_if(|space| space.text == " "),
            _ if wanted(role) => line.push(role, text),
            _ => {}
        });
    }
    finish(row, line)
}

fn remark(model: &Model, row: u32, text: &str, style: Style) -> NodeLine {
    let mut line = Line::new(model.module(), MAX_NODE_BYTES);
    line.comment(text);
    let mut line = finish(row, line);
    line.tokens.iter_mut().for_each(|token| token.style = style);
    line
}

/// A whole line leads to its row, so its tokens lead nowhere.
fn finish(row: u32, line: Line<'_>) -> NodeLine {
    let mut tokens = line.on_one_line();
    tokens
        .iter_mut()
        .for_each(|token| (token.term, token.row) = (None, None));
    NodeLine { row, tokens }
}
