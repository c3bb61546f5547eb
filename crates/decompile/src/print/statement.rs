//! Writes statements.

use spvlens_fold::Scalar;
use spvlens_module::InstructionIndex;

use super::Printer;
use crate::TokenKind;
use crate::expression::{Expr, Form, Operator};
use crate::limits::MAX_TEXT_BYTES;
use crate::statement::{Case, If, Kind, Loop, Role, Statement, Switch};

impl Printer<'_, '_> {
    pub(super) fn list(&mut self, list: &[Statement]) {
        for statement in list {
            if self.out.len() > MAX_TEXT_BYTES {
                return;
            }
            self.declare_before(statement.number);
            self.statement(statement);
        }
    }

    fn has_declaration_before(&self, number: u32) -> bool {
        self.body
            .declarations
            .get(self.declared)
            .is_some_and(|it| it.0 <= number)
    }

    /// Whether it declares a variable, or one is declared just before it.
    fn declares(&self, statement: &Statement) -> bool {
        matches!(statement.kind, Kind::Assign { declares: true, .. })
            || self
                .body
                .declarations
                .binary_search_by_key(&statement.number, |it| it.0)
                .is_ok()
    }

    pub(super) fn declare_before(&mut self, number: u32) {
        while self.has_declaration_before(number) {
            let local = self.body.declarations[self.declared].1;
            let (row, start) = (
                self.body[local].row,
                self.out.start_line(self.body[local].row),
            );
            self.declared += 1;
            self.declarator(local);
            self.end_line(";", row, start);
        }
    }

    /// The statements between a pair of braces, of which this writes the second.
    fn block(&mut self, list: &[Statement]) {
        self.out.depth += 1;
        self.scope(|this| this.list(list));
        self.out.depth -= 1;
        self.out.start_line(None);
        self.out.put("}");
    }

    fn keyword(&mut self, row: InstructionIndex, word: &str) {
        self.out.row = Some(row);
        self.out.token(TokenKind::Keyword, word);
    }

    /// `if (condition)`
    fn head(&mut self, row: InstructionIndex, word: &str, condition: Expr) {
        self.keyword(row, word);
        self.out.put(" (");
        self.expression(condition);
        self.out.put(")");
    }

    fn attribute(&mut self, attribute: Option<&str>) {
        if let Some(attribute) = attribute {
            self.context
                .prelude
                .require("GL_EXT_control_flow_attributes");
            self.out
                .word(TokenKind::Qualifier, &format!("[[{attribute}]]"));
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let row = statement.row;
        if let Kind::Label(id) = statement.kind {
            let depth = std::mem::replace(&mut self.out.depth, 0);
            let start = self.out.start_line(row);
            self.out.depth = depth;
            self.out.define(
                TokenKind::Member,
                &format!("label_{}", id.0),
                Some(row.into()),
            );
            return self.end_line(":", row, start);
        }
        if let Kind::Unreached(list) = &statement.kind {
            self.out
                .line(TokenKind::Comment, "#if 0 // No branch leads here.");
            self.context_aside(|this| this.scope(|this| this.list(list)));
            return self.out.line(TokenKind::Comment, "#endif");
        }
        let start = self.out.start_line(row);
        match &statement.kind {
            Kind::If(it) => self.branch(it, row, start),
            Kind::Loop(it) => self.scope(|this| this.repeat(it, row, start)),
            Kind::Switch(it) => self.switch(it, row, start),
            &Kind::Comment(text) => {
                self.out.token(
                    TokenKind::Comment,
                    &format!("// {}", self.body.expressions.text_of(text)),
                );
                self.end_line("", row, start);
            }
            _ => {
                self.simple(statement);
                self.break_line(";");
            }
        }
    }

    fn context_aside(&mut self, write: impl FnOnce(&mut Self)) {
        let reading_only = self.context.prelude.reading_only.clone();
        write(self);
        self.context.prelude.reading_only = reading_only;
    }

    /// One that holds no other, without its semicolon.
    fn simple(&mut self, statement: &Statement) {
        let (row, start) = (statement.row, self.out.len());
        self.out.row = Some(row);
        match statement.kind {
            Kind::Assign {
                target,
                value,
                declares,
            } => self.assignment(row, target, value, declares),
            Kind::Do(expr) | Kind::Leave(expr) => self.expression(expr),
            Kind::Break => self.keyword(row, "break"),
            Kind::Continue => self.keyword(row, "continue"),
            Kind::Return(None) => self.keyword(row, "return"),
            Kind::Return(Some(value)) => {
                self.out.word(TokenKind::Keyword, "return");
                self.expression(value);
            }
            Kind::Goto(id) => {
                self.out.word(TokenKind::Keyword, "goto");
                self.out.name(
                    TokenKind::Member,
                    &format!("label_{}", id.0),
                    self.context
                        .model
                        .definition(id)
                        .map(|it| it.index().into()),
                );
            }
            _ => {}
        }
        self.out.cover(row, start..self.out.len());
    }

    fn assignment(&mut self, row: InstructionIndex, target: Expr, value: Expr, declares: bool) {
        let (all, start) = (&self.body.expressions, self.out.len());
        match all.as_local(target).filter(|_| declares) {
            Some(local) => {
                self.declarator(local);
                if self.body[local].role == Role::Variable {
                    self.out.cover(self.body[local].row, start..self.out.len());
                }
            }
            None => self.expression(target),
        }
        let compound = match (all[value].form, all.operands(value)) {
            (Form::Binary(operator), &[left, right])
                if !declares && has_compound_form(operator) && all.are_same(left, target) =>
            {
                Some((operator, right))
            }
            _ => None,
        };
        self.out.row = Some(if compound.is_some() {
            all[value].row
        } else {
            row
        });
        let is_one = |expr| {
            all[target].ty.shape().is_some()
                && all.as_number(expr).is_some_and(|it| {
                    it.ty().is_integer() && it == Scalar::from_integer(it.ty(), 1)
                })
        };
        match compound {
            Some((Operator::Add, right)) if is_one(right) => {
                self.out.token(TokenKind::Operator, "++")
            }
            Some((Operator::Subtract, right)) if is_one(right) => {
                self.out.token(TokenKind::Operator, "--")
            }
            _ => {
                self.out.put(" ");
                match compound {
                    Some((operator, _)) => self
                        .out
                        .word(TokenKind::Operator, &[operator.spelling().0, "="].concat()),
                    None => self.out.word(TokenKind::Operator, "="),
                }
                self.operand(
                    compound.map_or(value, |it| it.1),
                    0,
                    compound.is_some_and(|it| it.0.is_bitwise()),
                );
            }
        }
        compound.into_iter().for_each(|_| self.note(value));
        // Neither the operation nor its first operand was written.
        for hidden in compound
            .into_iter()
            .flat_map(|_| [value, all.operand(value, 0)])
        {
            self.extents
                .get_mut(hidden.0 as usize)
                .into_iter()
                .for_each(|it| *it = (start as u32, self.out.len() as u32));
        }
    }

    fn branch(&mut self, mut it: &If, mut row: InstructionIndex, mut start: usize) {
        loop {
            self.attribute(it.attribute);
            self.head(row, "if", it.condition);
            if let ([jump], []) = (&it.then[..], &it.otherwise[..])
                && matches!(
                    jump.kind,
                    Kind::Break
                        | Kind::Continue
                        | Kind::Return(None)
                        | Kind::Leave(_)
                        | Kind::Goto(_)
                )
                && !self.has_declaration_before(jump.number)
            {
                self.out.cover(row, start..self.out.len());
                self.out.put(" ");
                self.simple(jump);
                return self.break_line(";");
            }
            self.end_line(" {", row, start);
            self.block(&it.then);
            if it.otherwise.is_empty() {
                return self.out.put("\n");
            }
            self.out.put(" ");
            self.keyword(row, "else");
            match &it.otherwise[..] {
                [
                    Statement {
                        kind: Kind::If(next),
                        row: own,
                        number,
                    },
                ] if !self.has_declaration_before(*number) => {
                    self.out.put(" ");
                    (it, row, start) = (next, *own, self.out.len());
                }
                otherwise => {
                    self.out.put(" {\n");
                    self.block(otherwise);
                    return self.out.put("\n");
                }
            }
        }
    }

    fn repeat(&mut self, it: &Loop, row: InstructionIndex, start: usize) {
        self.attribute(it.attribute);
        match it.condition {
            Some(_) if it.is_do_while => self.keyword(row, "do"),
            Some(condition) if it.init.is_none() && it.step.is_empty() => {
                self.head(row, "while", condition)
            }
            None if it.init.is_none() && it.step.is_empty() => {
                self.keyword(row, "while");
                self.out.put(" (");
                self.keyword(row, "true");
                self.out.put(")");
            }
            condition => {
                self.keyword(row, "for");
                self.out.put(" (");
                it.init.iter().for_each(|it| self.simple(it));
                self.out.put(if condition.is_some() { "; " } else { ";" });
                condition.into_iter().for_each(|it| self.expression(it));
                self.out.put(";");
                for (position, step) in it.step.iter().enumerate() {
                    self.out.put(if position == 0 { " " } else { ", " });
                    self.simple(step);
                }
                self.out.put(")");
            }
        }
        self.end_line(" {", row, start);
        self.block(&it.body);
        if let Some(condition) = it.condition.filter(|_| it.is_do_while) {
            self.out.put(" ");
            self.head(row, "while", condition);
            self.out.put(";");
        }
        self.break_line("");
    }

    fn switch(&mut self, it: &Switch, row: InstructionIndex, start: usize) {
        self.attribute(it.attribute);
        self.head(row, "switch", it.selector);
        self.end_line(" {", row, start);
        for (position, Case { labels, body }) in it.cases.iter().enumerate() {
            self.out.start_line(row);
            for (position, label) in labels.iter().enumerate() {
                self.out.put(if position == 0 { "" } else { " " });
                self.keyword(row, if label.is_some() { "case" } else { "default" });
                if let Some(value) = *label {
                    self.out.put(" ");
                    self.expression(value);
                }
                self.out.put(":");
            }
            if body.iter().any(|it| self.declares(it)) {
                self.out.put(" {\n");
                self.block(body);
                self.out.put("\n");
                continue;
            }
            self.out.put("\n");
            self.out.depth += 1;
            self.list(body);
            // A label must be followed by a statement.
            if position + 1 == it.cases.len()
                && body.iter().all(|it| matches!(it.kind, Kind::Comment(_)))
            {
                self.out.start_line(row);
                self.keyword(row, "break");
                self.break_line(";");
            }
            self.out.depth -= 1;
        }
        self.out.start_line(None);
        self.out.put("}\n");
    }
}

fn has_compound_form(operator: Operator) -> bool {
    use Operator::*;
    operator.is_bitwise()
        || matches!(
            operator,
            Add | Subtract | Multiply | Divide | Remainder | ShiftLeft | ShiftRight
        )
}
