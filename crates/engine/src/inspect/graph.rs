//! The text in the boxes of a graph.

use spvlens_analysis::{Analysis, is_debug_info};
use spvlens_grammar::Opcode;
use spvlens_module::Role;
use spvlens_protocol::Style;
use spvlens_protocol::inspect::{DrawGraph, Drawing, GraphKind, NodeLine, RowRange};

use super::line::{Line, label};
use super::speller::Speller;
use crate::limits::{MAX_NODE_BYTES, MAX_NODE_LINES};

pub(crate) fn draw(analysis: &Analysis, request: &DrawGraph) -> Drawing {
    let (mut drawing, mut speller) = (analysis.draw(request), Speller::new(analysis, request.look));
    drawing.caption = label(drawing.caption.as_bytes());
    for node in &mut drawing.nodes {
        let row = node.rows.start;
        node.lines = match request.kind {
            GraphKind::ControlFlow => block(&mut speller, node.rows, request.labels_only),
            GraphKind::Calls => vec![remark(
                analysis,
                row,
                &analysis.title(row as usize),
                Style::Function,
            )],
            _ => vec![instruction(&mut speller, row, |_| true)],
        };
    }
    drawing
}

/// A block's label, and its first and last instructions apart from debug information.
fn block(speller: &mut Speller<'_>, rows: RowRange, labels_only: bool) -> Vec<NodeLine> {
    let analysis = speller.analysis;
    let mut lines = vec![instruction(speller, rows.start, |role| {
        matches!(role, Role::ResultId(_))
    })];
    let is_shown = |&row: &u32| {
        analysis
            .module()
            .instruction(row as usize)
            .is_some_and(|it| {
                !matches!(it.opcode(), Opcode::Line | Opcode::NoLine)
                    && !it.extended().is_some_and(is_debug_info)
            })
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
                analysis,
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
    let module = speller.analysis.module();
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

fn remark(analysis: &Analysis, row: u32, text: &str, style: Style) -> NodeLine {
    let mut line = Line::new(analysis.module(), MAX_NODE_BYTES);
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
