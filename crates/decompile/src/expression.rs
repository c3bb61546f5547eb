//! Expressions, which are kept together for each function and may share their parts.

use smallvec::SmallVec;
use spvlens_fold::{Scalar, ScalarType};
use spvlens_module::{Id, InstructionIndex};

use crate::TokenKind;
use crate::effects::Effects;
use crate::statement::LocalId;
use crate::ty::Ty;

/// An expression in [`Expressions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Expr(pub(crate) u32);

pub(crate) type Operands = SmallVec<[Expr; 4]>;

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub(crate) form: Form,
    pub(crate) ty: Ty,
    pub(crate) row: InstructionIndex,
    /// Its own, without those of its operands.
    pub(crate) effects: Effects,
    /// Its operations and operands, or more than that if they were simplified since.
    pub(crate) size: u16,
    first: u32,
    count: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Number(Scalar),
    Local(LocalId),
    /// A variable, a constant or a function, by its name.
    Global(Id),
    /// A name that GLSL has, or a word such as `discard`.
    Word(&'static str),
    Text(TextId, TokenKind),
    /// The struct, and the member's index.
    Member(Id, u32),
    /// A member that GLSL has: `.gl_Position`, `.length()`.
    Field(&'static str),
    Swizzle(Swizzle),
    Index,
    /// What a pointer points to. A buffer reference shows no sign of it.
    Pointee {
        is_reference: bool,
    },
    AddressOf,
    /// A variable that a call may write. Unless it is `out`, the call reads it too.
    ByReference {
        is_out: bool,
    },
    Prefix(&'static str),
    Binary(Operator),
    /// `a ? b : c`
    Select,
    /// A constructor or a cast.
    Construct,
    /// A call of one of GLSL's functions.
    Builtin(&'static str),
    /// A call of something that goes by this text.
    Named(TextId),
    Call(Id),
    /// Its operand, with a comment.
    Remark(TextId),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct TextId(u32);

/// At most four components.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Swizzle {
    components: [u8; 4],
    count: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
}

#[derive(Default)]
pub(crate) struct Expressions {
    nodes: Vec<Node>,
    operands: Vec<Expr>,
    texts: Vec<String>,
    /// The instruction that new expressions stand for.
    pub(crate) row: u32,
}

impl Swizzle {
    /// None if there are too many.
    pub(crate) fn of(components: impl IntoIterator<Item = u8>) -> Option<Self> {
        let mut swizzle = Self::default();
        for component in components {
            *swizzle.components.get_mut(usize::from(swizzle.count))? = component;
            swizzle.count += 1;
        }
        Some(swizzle)
    }

    pub(crate) fn components(&self) -> &[u8] {
        &self.components[..self.count.into()]
    }
}

impl Operator {
    /// The comparison with the opposite result. Among floats only `==` and `!=` have one, because of NaN.
    fn opposite(self, is_float: bool) -> Option<Self> {
        Some(match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            _ if is_float => return None,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
            _ => return None,
        })
    }
}

impl Form {
    /// Whether it is a part of its first operand.
    pub(crate) fn is_step(self) -> bool {
        matches!(
            self,
            Self::Member(..) | Self::Field(_) | Self::Swizzle(_) | Self::Index
        )
    }
}

impl std::ops::Index<Expr> for Expressions {
    type Output = Node;

    #[inline]
    fn index(&self, expr: Expr) -> &Node {
        &self.nodes[expr.0 as usize]
    }
}

impl Expressions {
    pub(crate) fn with_capacity(count: usize) -> Self {
        Self {
            nodes: Vec::with_capacity(2 * count),
            operands: Vec::with_capacity(count),
            ..Self::default()
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(crate) fn add(&mut self, form: Form, ty: Ty, operands: &[Expr]) -> Expr {
        self.add_with(Effects::NONE, form, ty, operands)
    }

    #[inline]
    pub(crate) fn add_with(
        &mut self,
        effects: Effects,
        form: Form,
        ty: Ty,
        operands: &[Expr],
    ) -> Expr {
        let (first, count) = (self.operands.len() as u32, operands.len() as u32);
        let size = operands
            .iter()
            .fold(1_u16, |sum, &it| sum.saturating_add(self[it].size));
        self.operands.extend_from_slice(operands);
        self.nodes.push(Node {
            form,
            ty,
            row: InstructionIndex(self.row),
            effects,
            size,
            first,
            count,
        });
        Expr(self.nodes.len() as u32 - 1)
    }

    /// The same form with other operands, for the current instruction.
    pub(crate) fn copy(&mut self, expr: Expr, operands: &[Expr]) -> Expr {
        let Node {
            form, ty, effects, ..
        } = self[expr];
        self.add_with(effects, form, ty, operands)
    }

    #[inline]
    pub(crate) fn operands(&self, expr: Expr) -> &[Expr] {
        &self.operands[self[expr].first as usize..][..self[expr].count as usize]
    }

    #[inline]
    pub(crate) fn operand(&self, expr: Expr, index: usize) -> Expr {
        self.operands(expr)[index]
    }

    #[inline]
    pub(crate) fn set_operand(&mut self, expr: Expr, index: usize, operand: Expr) {
        let first = self[expr].first as usize;
        self.operands[first + index] = operand;
    }

    pub(crate) fn set_form(&mut self, expr: Expr, form: Form) {
        self.nodes[expr.0 as usize].form = form;
    }

    pub(crate) fn intern(&mut self, text: String) -> TextId {
        self.texts.push(text);
        TextId(self.texts.len() as u32 - 1)
    }

    pub(crate) fn text_of(&self, text: TextId) -> &str {
        &self.texts[text.0 as usize]
    }

    pub(crate) fn text(&mut self, kind: TokenKind, text: String, ty: Ty) -> Expr {
        let text = self.intern(text);
        self.add(Form::Text(text, kind), ty, &[])
    }

    pub(crate) fn number(&mut self, number: Scalar) -> Expr {
        self.add(Form::Number(number), Ty::vector(number.ty(), 1), &[])
    }

    pub(crate) fn integer(&mut self, ty: ScalarType, value: impl Into<i128>) -> Expr {
        self.number(Scalar::from_integer(ty, value.into()))
    }

    pub(crate) fn binary(&mut self, operator: Operator, ty: Ty, left: Expr, right: Expr) -> Expr {
        self.add(Form::Binary(operator), ty, &[left, right])
    }

    pub(crate) fn as_local(&self, expr: Expr) -> Option<LocalId> {
        match self[expr].form {
            Form::Local(local) => Some(local),
            _ => None,
        }
    }

    pub(crate) fn as_number(&self, expr: Expr) -> Option<Scalar> {
        match self[expr].form {
            Form::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The one operand of a constructor.
    pub(crate) fn constructed_from(&self, expr: Expr) -> Option<Expr> {
        match (self[expr].form, self.operands(expr)) {
            (Form::Construct, &[operand]) => Some(operand),
            _ => None,
        }
    }

    /// The scalar that a vector has in every component.
    pub(crate) fn splat(&self, expr: Expr) -> Option<Expr> {
        let ty = self[expr].ty;
        self.constructed_from(expr)
            .filter(|&it| ty.rows() > 1 && self[it].ty == ty.with_rows(1))
    }

    /// `expr` without a cast that changes only its sign.
    pub(crate) fn without_sign_cast(&self, expr: Expr) -> Expr {
        let operand = self.constructed_from(expr);
        operand
            .filter(|&it| self[it].ty.differs_only_in_sign(self[expr].ty))
            .unwrap_or(expr)
    }

    /// Whether it is a number, or is constructed from numbers.
    pub(crate) fn is_literal(&self, expr: Expr) -> bool {
        match self[expr].form {
            Form::Construct => self.operands(expr).iter().all(|&it| self.is_literal(it)),
            form => matches!(form, Form::Number(_)),
        }
    }

    /// The variable or the pointee that `place` is a part of.
    #[inline]
    pub(crate) fn root(&self, mut place: Expr) -> Expr {
        while self[place].form.is_step() {
            place = self.operand(place, 0);
        }
        place
    }

    /// Whether the two are written alike.
    pub(crate) fn are_same(&self, a: Expr, b: Expr) -> bool {
        let (left, right) = (self.operands(a), self.operands(b));
        a == b
            || (self[a].form, self[a].ty, left.len()) == (self[b].form, self[b].ty, right.len())
                && left.iter().zip(right).all(|(&a, &b)| self.are_same(a, b))
    }

    /// Whether any of them calls a function.
    pub(crate) fn has_call(&self) -> bool {
        self.nodes
            .iter()
            .any(|it| matches!(it.form, Form::Builtin(_) | Form::Named(_)))
    }

    /// Whether a call within it may write a variable that it is given.
    pub(crate) fn has_out_argument(&self, expr: Expr) -> bool {
        matches!(self[expr].form, Form::ByReference { .. })
            || self
                .operands(expr)
                .iter()
                .any(|&it| self.has_out_argument(it))
    }

    /// Whether glslang might get another result than a device, if it folded `expr`. It computes in doubles, and has C's `%`.
    pub(crate) fn folds_inexactly(&self, expr: Expr) -> bool {
        let (node, Some(&first)) = (&self[expr], self.operands(expr).first()) else {
            return false;
        };
        let has_floats = node.ty.is_float() || self[first].ty.is_float();
        match node.form {
            Form::Binary(operator) => has_floats || operator == Operator::Remainder,
            Form::Builtin(name) => has_floats && name != "transpose",
            Form::Construct => {
                has_floats
                    && node.ty.shape().is_some()
                    && node.ty.scalar() != self[first].ty.scalar()
            }
            _ => false,
        }
    }

    /// Calls `visit` with each mention of a local variable.
    pub(crate) fn for_each_local(&self, expr: Expr, visit: &mut impl FnMut(LocalId)) {
        match self[expr].form {
            Form::Local(local) => visit(local),
            _ => self
                .operands(expr)
                .iter()
                .for_each(|&it| self.for_each_local(it, visit)),
        }
    }

    pub(crate) fn mentions(&self, expr: Expr, local: LocalId) -> bool {
        let mut is_found = false;
        self.for_each_local(expr, &mut |it| is_found |= it == local);
        is_found
    }

    /// `expr` as a value of `ty`, with a cast only if it needs one.
    pub(crate) fn cast(&mut self, mut expr: Expr, ty: Ty) -> Expr {
        let from = self[expr].ty;
        if from == ty {
            return expr;
        }
        if from.differs_only_in_sign(ty) {
            expr = self.without_sign_cast(expr);
        }
        let is_integral = from.is_integer() && ty.is_integer() && from.rows() == ty.rows();
        match (self[expr].form, ty.scalar()) {
            _ if self[expr].ty == ty => expr,
            (Form::Number(number), Some(scalar)) if is_integral => {
                self.integer(scalar, number.to_integer())
            }
            (Form::Construct, Some(scalar))
                if is_integral
                    && self.operands(expr).iter().all(|&it| {
                        self[it].ty.scalar() == from.scalar() && self.as_number(it).is_some()
                    }) =>
            {
                let mut parts = Operands::from_slice(self.operands(expr));
                parts
                    .iter_mut()
                    .for_each(|it| *it = self.cast(*it, Ty::vector(scalar, 1)));
                self.add(Form::Construct, ty, &parts)
            }
            _ => self.add(Form::Construct, ty, &[expr]),
        }
    }

    /// The opposite of a condition.
    pub(crate) fn not(&mut self, condition: Expr) -> Expr {
        let is_float = self
            .operands(condition)
            .first()
            .is_some_and(|&it| self[it].ty.is_float());
        match self[condition].form {
            Form::Prefix("!") => self.operand(condition, 0),
            Form::Number(number) => self.integer(ScalarType::Bool, !number.to_bool()),
            Form::Binary(operator) if let Some(opposite) = operator.opposite(is_float) => {
                let outer =
                    std::mem::replace(&mut self.row, self.nodes[condition.0 as usize].row.0);
                let result = self.binary(
                    opposite,
                    Ty::BOOL,
                    self.operand(condition, 0),
                    self.operand(condition, 1),
                );
                self.row = outer;
                result
            }
            _ => self.add(Form::Prefix("!"), Ty::BOOL, &[condition]),
        }
    }

    /// Some components of a vector, or copies of a scalar.
    pub(crate) fn swizzle(&mut self, mut vector: Expr, mut swizzle: Swizzle) -> Expr {
        if let Form::Swizzle(inner) = self[vector].form {
            let outer = swizzle.components().iter();
            swizzle = Swizzle::of(outer.map(|&it| inner.components[usize::from(it) % 4]))
                .unwrap_or(swizzle);
            vector = self.operand(vector, 0);
        }
        let ty = self[vector].ty.with_rows(swizzle.count);
        match self.splat(vector) {
            _ if swizzle
                .components()
                .iter()
                .copied()
                .eq(0..self[vector].ty.rows()) =>
            {
                vector
            }
            Some(scalar) => self.cast(scalar, ty),
            None => self.add(Form::Swizzle(swizzle), ty, &[vector]),
        }
    }
}
