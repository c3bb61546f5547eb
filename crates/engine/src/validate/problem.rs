//! One finding of the validator, with its instructions written out and its place in a text.

use spvlens_container::TextPlaces;
use spvlens_diagnostic::{self as core, Location, Positions};
use spvlens_grammar::InstructionClass;
use spvlens_model::Model;
use spvlens_module::{Instruction, InstructionIndex, Value};
use spvlens_protocol::inspect::{Look, Row};
use spvlens_protocol::needs::Site;
use spvlens_protocol::validate::{Problem, Related, RuleLink, TokenRange};
use spvlens_protocol::{Diagnostic, Span, Style};
use spvlens_validate::Finding;

use crate::inspect::rows::row;
use crate::inspect::source::origin;
use crate::inspect::speller::Speller;

/// The assembly that a module was loaded from.
pub(super) struct Text<'t> {
    pub(super) places: TextPlaces<'t>,
    pub(super) positions: &'t Positions<'t>,
}

pub(super) struct Writer<'a> {
    speller: Speller<'a>,
    text: Option<Text<'a>>,
    /// The reader's findings. The validator passes them on without the word that they are at.
    read: Vec<core::Diagnostic>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(model: &'a Model, look: Look, text: Option<Text<'a>>) -> Self {
        Self {
            speller: Speller::new(model, look),
            text,
            read: model.module().diagnostics(),
        }
    }

    pub(super) fn problem(&mut self, finding: &Finding) -> Problem {
        let model = self.speller.model;
        let instruction = finding.instruction.and_then(|it| model.instruction(it));
        let site = instruction.and_then(|it| {
            Some(Site {
                row: row(&mut self.speller, it.index().into())?,
                source: origin(model, it),
            })
        });
        let operand = || operand_tokens(instruction?, finding.operand?, &site.as_ref()?.row);
        let placed = self.place(finding);
        Problem {
            severity: placed.severity,
            code: placed.code,
            message: placed.message,
            line: placed.line,
            column: placed.column,
            span: placed.span,
            offset: placed.offset,
            instruction: finding.instruction.map(|it| it.0 + 1),
            vuid: finding.vuid.clone(),
            operand: operand(),
            site,
            related: Vec::from_iter(finding.related.iter().filter_map(|it| self.related(it))),
            rule: Some(RuleLink {
                title: finding.source.title.clone(),
                url: finding.source.url.clone(),
            }),
            suggestion: finding.fix.clone(),
            feature: finding.feature.map(str::to_owned),
            is_about_control_flow: instruction.is_some_and(|it| is_in_graph(model, it, finding)),
        }
    }

    fn place(&self, finding: &Finding) -> Diagnostic {
        let is_same =
            |it: &&core::Diagnostic| it.code == finding.code && it.message == finding.message;
        let read = self.read.iter().find(is_same);
        let mut found = read.cloned().unwrap_or_else(|| {
            let place = Location::Byte(finding.offset);
            core::Diagnostic::new(finding.severity, finding.code, &*finding.message, place)
        });
        let in_binary = Diagnostic::in_binary(&found);
        let Some(text) = &self.text else {
            return in_binary;
        };
        if read.is_some() {
            text.places
                .relocate(self.speller.model.module(), &mut found);
        } else {
            let word = finding.offset + 4 * finding.operand.unwrap_or(0);
            found.location = text.places.span_at(word).map_or(found.location, Into::into);
        }
        Diagnostic {
            offset: in_binary.offset,
            ..Diagnostic::in_text(&found, text.positions)
        }
    }

    fn related(&mut self, related: &spvlens_validate::Related) -> Option<Related> {
        let row = row(&mut self.speller, related.instruction.into())?;
        let span = |text: &Text<'_>| {
            Some(Span::of(
                text.places.span_at(row.offset as usize)?,
                text.positions,
            ))
        };
        Some(Related {
            what: related.what.clone(),
            span: self.text.as_ref().and_then(span),
            row,
        })
    }
}

/// The tokens of `row` that spell the operand at this word. A row has one space before each operand.
fn operand_tokens(instruction: Instruction<'_>, word: usize, row: &Row) -> Option<TokenRange> {
    let mut before = 0;
    instruction.for_each_operand(|it| {
        before += usize::from(it.word < word && !matches!(it.value, Value::ResultId(_)))
    });
    let tokens = (0..).zip(&row.tokens);
    let mut spaces = tokens.filter(|(_, it)| it.style == Style::Plain && it.text == " ");
    Some(TokenRange {
        start: spaces.nth(before)?.0 + 1,
        end: spaces.next().map_or(row.tokens.len() as u32, |it| it.0),
    })
}

/// Whether the finding is at a label, a merge or a branch, or relates two blocks of one function.
fn is_in_graph(model: &Model, instruction: Instruction<'_>, finding: &Finding) -> bool {
    let Some(function) = model.function_at(instruction.index()) else {
        return false;
    };
    let flow = function.control_flow();
    let block = |index: InstructionIndex| {
        let is_inside = function.indexes().contains(&index.into());
        flow.block_at(index).filter(|_| is_inside)
    };
    let Some(own) = block(instruction.index()) else {
        return false;
    };
    // A rule about the type of an operand names its definition too, wherever that is.
    let is_unordered = |it: &spvlens_validate::Related| {
        block(it.instruction).is_some_and(|other| !other.dominates(own))
    };
    instruction.opcode().class() == Some(InstructionClass::ControlFlow)
        || finding.related.iter().any(is_unordered)
}
