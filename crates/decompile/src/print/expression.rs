//! Writes expressions, with only the parentheses that are needed.

use spvlens_grammar::Opcode;
use spvlens_module::Id;

use super::{Printer, literal};
use crate::expression::{Expr, Form, Operator};
use crate::ty::Ty;
use crate::{Symbol, TokenKind};

/// How tightly an expression holds together, as in section 5.1 of the GLSL specification but from the loosest up.
type Precedence = u8;
const CHOICE: Precedence = 1;
const PREFIX: Precedence = 12;
const POSTFIX: Precedence = 13;

impl Operator {
    pub(super) fn spelling(self) -> (&'static str, Precedence) {
        match self {
            Self::Or => ("||", 2),
            Self::And => ("&&", 3),
            Self::BitOr => ("|", 4),
            Self::BitXor => ("^", 5),
            Self::BitAnd => ("&", 6),
            Self::Equal => ("==", 7),
            Self::NotEqual => ("!=", 7),
            Self::Less => ("<", 8),
            Self::LessOrEqual => ("<=", 8),
            Self::Greater => (">", 8),
            Self::GreaterOrEqual => (">=", 8),
            Self::ShiftLeft => ("<<", 9),
            Self::ShiftRight => (">>", 9),
            Self::Add => ("+", 10),
            Self::Subtract => ("-", 10),
            Self::Multiply => ("*", 11),
            Self::Divide => ("/", 11),
            Self::Remainder => ("%", 11),
        }
    }

    pub(super) fn is_bitwise(self) -> bool {
        matches!(self, Self::BitAnd | Self::BitOr | Self::BitXor)
    }
}

impl Printer<'_, '_> {
    pub(super) fn expression(&mut self, expr: Expr) {
        self.operand(expr, CHOICE, false);
    }

    /// The pointer and the index of `p[i]`.
    fn indexed_pointer(&self, pointee: Expr) -> Option<[Expr; 2]> {
        let all = &self.body.expressions;
        let sum = Some(all.operand(pointee, 0)).filter(|&it| {
            all[it].form == Form::Binary(Operator::Add) && matches!(all[it].ty, Ty::Declared(_))
        })?;
        Some([all.operand(sum, 0), all.operand(sum, 1)])
    }

    /// A kernel's is written as in C.
    fn is_pointer_cast(&self, expr: Expr) -> bool {
        let is_pointer = matches!(self.body.expressions[expr].ty, Ty::Declared(id) if self.context.model.type_named(id).storage_class().is_some());
        self.context.globals.is_kernel
            && is_pointer
            && self.body.expressions.constructed_from(expr).is_some()
    }

    fn precedence(&self, expr: Expr) -> Precedence {
        let all = &self.body.expressions;
        match all[expr].form {
            Form::Select => CHOICE,
            Form::Binary(operator) => operator.spelling().1,
            Form::Prefix(_) | Form::AddressOf => PREFIX,
            Form::Number(number) if number.to_real().is_sign_negative() => PREFIX,
            Form::Pointee {
                is_reference: false,
            } if self.indexed_pointer(expr).is_none() => PREFIX,
            Form::Construct if self.is_pointer_cast(expr) => PREFIX,
            Form::Remark(_) => self.precedence(all.operand(expr, 0)),
            _ => POSTFIX,
        }
    }

    /// Writes `expr` where nothing looser than `least` may stand. Numbers that are masks are in hex.
    pub(super) fn operand(&mut self, expr: Expr, least: Precedence, is_mask: bool) {
        let needs_parentheses = self.precedence(expr) < least;
        self.out.put(if needs_parentheses { "(" } else { "" });
        let start = self.out.len();
        self.bare(expr, is_mask);
        if let Some(extent) = self.extents.get_mut(expr.0 as usize).filter(|it| it.1 == 0) {
            *extent = (start as u32, self.out.len() as u32);
        }
        self.out.put(if needs_parentheses { ")" } else { "" });
    }

    /// A token of `expr`'s own, which may come after those of an operand.
    fn own(&mut self, expr: Expr, kind: TokenKind, text: &str, symbol: Option<Symbol>) {
        self.out.row = Some(self.body.expressions[expr].row);
        self.out.name(kind, text, symbol);
    }

    fn infix(&mut self, expr: Expr, operator: &str) {
        self.out.put(" ");
        self.own(expr, TokenKind::Operator, operator, None);
        self.out.put(" ");
    }

    fn bare(&mut self, expr: Expr, is_mask: bool) {
        let all = &self.body.expressions;
        let (node, operands) = (&all[expr], all.operands(expr));
        self.out.row = Some(node.row);
        self.note(expr);
        match node.form {
            Form::Number(number) => {
                // A double without a literal is made from its bits.
                if number.ty().width() == 64 && !number.to_real().is_finite() {
                    self.context.prelude.require(crate::declare::EXPLICIT_TYPES);
                }
                literal::number(self.out, number, is_mask);
            }
            Form::Local(local) => {
                self.choose_name(local);
                let symbol = self.symbol(local);
                self.out.name(
                    TokenKind::Variable,
                    self.names[local.0 as usize].as_deref().unwrap_or_default(),
                    symbol,
                );
            }
            Form::Global(id) => self.global(id),
            Form::Word(word) => self.out.token(
                if word.starts_with("gl_") {
                    TokenKind::Variable
                } else {
                    TokenKind::Keyword
                },
                word,
            ),
            Form::Text(text, kind) => self.out.token(kind, all.text_of(text)),
            Form::Member(id, member) => {
                self.before_member(operands[0]);
                let symbol = self.context.model.definition(id).map(|it| Symbol {
                    row: it.index(),
                    member: Some(member),
                });
                self.own(
                    expr,
                    TokenKind::Member,
                    self.context.globals.names.member(id, member),
                    symbol,
                );
            }
            Form::Field(name) => {
                self.before_member(operands[0]);
                self.own(expr, TokenKind::Member, name, None);
            }
            Form::Swizzle(swizzle) => {
                self.before_member(operands[0]);
                // Beyond four components there is only OpenCL C's spelling.
                let is_long = swizzle.components().iter().any(|&it| it > 3);
                let letter = |&it: &u8| {
                    if is_long {
                        char::from_digit(it.into(), 36).unwrap_or('?')
                    } else {
                        char::from(b"xyzw"[usize::from(it)])
                    }
                };
                let letters = String::from_iter(
                    is_long
                        .then_some('s')
                        .into_iter()
                        .chain(swizzle.components().iter().map(letter)),
                );
                self.own(expr, TokenKind::Member, &letters, None);
            }
            Form::Index => self.index(operands[0], operands[1]),
            Form::Pointee { .. } if let Some([pointer, index]) = self.indexed_pointer(expr) => {
                self.index(pointer, index)
            }
            Form::Pointee { is_reference: true } | Form::ByReference { .. } => {
                self.operand(operands[0], POSTFIX, false)
            }
            Form::Pointee { .. } => self.prefix("*", operands[0]),
            Form::AddressOf => self.prefix("&", operands[0]),
            Form::Prefix(operator) => self.prefix(operator, operands[0]),
            Form::Binary(operator) => {
                let (spelling, precedence) = operator.spelling();
                // Only these two give the same whichever way they are grouped, effects included.
                let is_associative = matches!(operator, Operator::And | Operator::Or);
                self.operand(operands[0], precedence, operator.is_bitwise());
                self.infix(expr, spelling);
                self.operand(
                    operands[1],
                    precedence + u8::from(!is_associative),
                    operator.is_bitwise(),
                );
            }
            Form::Select => {
                self.operand(operands[0], CHOICE + 1, false);
                self.infix(expr, "?");
                self.operand(operands[1], CHOICE + 1, false);
                self.infix(expr, ":");
                self.operand(operands[2], CHOICE, false);
            }
            Form::Construct if self.is_pointer_cast(expr) => {
                self.out.put("(");
                self.context.write_type(self.out, node.ty);
                self.out.put(")");
                self.operand(operands[0], PREFIX, false);
            }
            Form::Construct => {
                self.context.write_element(self.out, node.ty, 0);
                self.context.write_lengths(self.out, node.ty, true);
                self.arguments(operands, is_mask && all.is_literal(expr));
            }
            Form::Builtin(name) => self.call(name, operands),
            Form::Named(name) => self.call(all.text_of(name), operands),
            Form::Call(id) => {
                self.global(id);
                self.arguments(operands, false);
            }
            Form::Remark(text) => {
                self.bare(operands[0], is_mask);
                self.out.put(" ");
                self.own(
                    expr,
                    TokenKind::Comment,
                    &format!("/* {} */", all.text_of(text)),
                    None,
                );
            }
        }
    }

    fn global(&mut self, id: Id) {
        let definition = self
            .out
            .has_tokens()
            .then(|| self.context.model.definition(id))
            .flatten();
        let kind = if definition.is_some_and(|it| it.opcode() == Opcode::Function) {
            TokenKind::Function
        } else {
            TokenKind::Variable
        };
        let symbol = definition.map(|it| it.index().into());
        match self.context.globals.names.get(id) {
            Some(name) => self.out.name(kind, name, symbol),
            None => {
                self.context.prelude.constants.extend(
                    self.context
                        .model
                        .definition(id)
                        .filter(|it| {
                            it.result_type().is_some() && self.context.model.is_global(it.index())
                        })
                        .map(|it| it.index()),
                );
                self.out.name(kind, &self.context.constant_name(id), symbol);
            }
        }
    }

    /// The whole and the dot. The members of an anonymous block stand alone.
    fn before_member(&mut self, whole: Expr) {
        match self.body.expressions[whole].form {
            Form::Global(id) if self.context.globals.names.get(id) == Some("") => {}
            Form::Pointee {
                is_reference: false,
            } if self.indexed_pointer(whole).is_none() => {
                self.operand(self.body.expressions.operand(whole, 0), POSTFIX, false);
                self.out.put("->");
            }
            _ => {
                self.operand(whole, POSTFIX, false);
                self.out.put(".");
            }
        }
    }

    fn index(&mut self, whole: Expr, index: Expr) {
        self.operand(whole, POSTFIX, false);
        self.out.put("[");
        self.expression(index);
        self.out.put("]");
    }

    fn prefix(&mut self, operator: &str, operand: Expr) {
        self.out.token(TokenKind::Operator, operator);
        // Two signs in a row would be a decrement.
        self.operand(
            operand,
            if operator == "-" { POSTFIX } else { PREFIX },
            operator == "~",
        );
    }

    fn call(&mut self, name: &str, arguments: &[Expr]) {
        self.out.token(TokenKind::Function, name);
        self.arguments(arguments, false);
    }

    fn arguments(&mut self, arguments: &[Expr], are_masks: bool) {
        self.out.put("(");
        for (position, &argument) in arguments.iter().enumerate() {
            self.out.put(if position == 0 { "" } else { ", " });
            self.operand(argument, CHOICE, are_masks);
        }
        self.out.put(")");
    }
}
