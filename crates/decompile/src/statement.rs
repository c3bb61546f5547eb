//! The body of a function: its statements and its local variables.

use spvlens_module::{Id, InstructionIndex};

use crate::effects::Mask;
use crate::expression::{Expr, Expressions, Form, TextId};
use crate::ty::Ty;

#[derive(Default)]
pub(crate) struct Body {
    pub(crate) expressions: Expressions,
    /// The parameters come first.
    pub(crate) locals: Vec<Local>,
    pub(crate) statements: Vec<Statement>,
    /// The address of something is taken, so a variable may be used where it is not named.
    pub(crate) has_pointers: bool,
    /// Instructions without a node of their own, each with the expression that stands for it.
    pub(crate) aliases: Vec<(InstructionIndex, Expr)>,
    /// Decorations that only permit something, for the ends of the lines that have these expressions.
    pub(crate) notes: Vec<(Expr, String)>,
    /// The variables to declare before each statement, in the order of the statements' numbers.
    pub(crate) declarations: Vec<(u32, LocalId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct LocalId(pub(crate) u32);

pub(crate) struct Local {
    /// What it is named after.
    pub(crate) id: Id,
    pub(crate) row: InstructionIndex,
    pub(crate) ty: Ty,
    pub(crate) role: Role,
    /// No operation in its value may be fused with another.
    pub(crate) is_precise: bool,
    pub(crate) is_relaxed: bool,
    /// It keeps its variable, even if it is used once or never.
    pub(crate) is_pinned: bool,
    /// A path may reach a use without an assignment in the same turn of a loop.
    pub(crate) may_carry: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// The result of an instruction. It is assigned before each use, in the same turn of any loop.
    Value,
    /// It carries the values of one phi to its block.
    Phi,
    /// The same for the phi of a loop, or for several.
    SharedPhi,
    /// An `OpVariable`.
    Variable,
    Parameter,
    /// A variable that stands for no instruction, and has this name.
    Helper(&'static str),
}

pub(crate) struct Statement {
    pub(crate) kind: Kind,
    pub(crate) row: InstructionIndex,
    /// Its place among all the statements of the function, once the variables have their scopes.
    pub(crate) number: u32,
}

pub(crate) enum Kind {
    Assign {
        target: Expr,
        value: Expr,
        declares: bool,
    },
    /// Assignments to local variables that take place at once.
    Copies(Vec<(Expr, Expr)>),
    Do(Expr),
    If(Box<If>),
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    Break,
    Continue,
    Return(Option<Expr>),
    /// An expression after which nothing runs, such as `discard`.
    Leave(Expr),
    Label(Id),
    Goto(Id),
    Comment(TextId),
    /// Blocks that no branch leads to.
    Unreached(Vec<Statement>),
}

pub(crate) struct If {
    pub(crate) condition: Expr,
    pub(crate) then: Vec<Statement>,
    pub(crate) otherwise: Vec<Statement>,
    pub(crate) attribute: Option<&'static str>,
}

#[derive(Default)]
pub(crate) struct Loop {
    pub(crate) init: Option<Statement>,
    pub(crate) condition: Option<Expr>,
    /// The condition comes after the body.
    pub(crate) is_do_while: bool,
    pub(crate) body: Vec<Statement>,
    /// What runs after the body and after `continue`.
    pub(crate) step: Vec<Statement>,
    pub(crate) has_continue: bool,
    /// Its step was moved to the start of its body, so a value may be read before the statement that defines it.
    pub(crate) carries_values: bool,
    pub(crate) attribute: Option<&'static str>,
    /// All that may change within it.
    pub(crate) writes: Mask,
}

pub(crate) struct Switch {
    pub(crate) selector: Expr,
    pub(crate) cases: Vec<Case>,
    pub(crate) attribute: Option<&'static str>,
}

/// Unless its body ends in a jump, it falls through.
pub(crate) struct Case {
    /// None is the default.
    pub(crate) labels: Vec<Option<Expr>>,
    pub(crate) body: Vec<Statement>,
}

impl Body {
    /// A new variable for the current instruction.
    pub(crate) fn add_local(&mut self, id: Id, ty: Ty, role: Role) -> LocalId {
        let row = InstructionIndex(self.expressions.row);
        // A helper without an id takes the number of its instruction, to tell it from others of its name.
        let id = if id == Id(0) { Id(row.0) } else { id };
        self.locals.push(Local {
            id,
            row,
            ty,
            role,
            is_precise: false,
            is_relaxed: false,
            is_pinned: false,
            may_carry: role == Role::Variable,
        });
        LocalId(self.locals.len() as u32 - 1)
    }

    #[inline]
    pub(crate) fn mention(&mut self, local: LocalId) -> Expr {
        let ty = self[local].ty;
        self.expressions.add(Form::Local(local), ty, &[])
    }

    /// For the current instruction.
    #[inline]
    pub(crate) fn statement(&self, kind: Kind) -> Statement {
        Statement {
            kind,
            row: InstructionIndex(self.expressions.row),
            number: 0,
        }
    }

    #[inline]
    pub(crate) fn assignment(&self, target: Expr, value: Expr) -> Statement {
        self.statement(Kind::Assign {
            target,
            value,
            declares: false,
        })
    }

    /// The variable that `statement` assigns as a whole, and the value.
    pub(crate) fn assigned(&self, statement: &Statement) -> Option<(LocalId, Expr)> {
        match statement.kind {
            Kind::Assign { target, value, .. } => Some((self.expressions.as_local(target)?, value)),
            _ => None,
        }
    }
}

impl std::ops::Index<LocalId> for Body {
    type Output = Local;

    #[inline]
    fn index(&self, local: LocalId) -> &Local {
        &self.locals[local.0 as usize]
    }
}

impl std::ops::IndexMut<LocalId> for Body {
    #[inline]
    fn index_mut(&mut self, local: LocalId) -> &mut Local {
        &mut self.locals[local.0 as usize]
    }
}

impl Kind {
    pub(crate) fn is_jump(&self) -> bool {
        matches!(
            self,
            Self::Break | Self::Continue | Self::Return(_) | Self::Leave(_) | Self::Goto(_)
        )
    }

    /// Calls `visit` with each list of statements that it holds directly, in order.
    pub(crate) fn for_each_list(&mut self, mut visit: impl FnMut(&mut Vec<Statement>)) {
        match self {
            Self::If(it) => [&mut it.then, &mut it.otherwise]
                .into_iter()
                .for_each(visit),
            Self::Loop(it) => [&mut it.body, &mut it.step].into_iter().for_each(visit),
            Self::Switch(it) => it.cases.iter_mut().for_each(|case| visit(&mut case.body)),
            Self::Unreached(list) => visit(list),
            _ => {}
        }
    }

    /// The expression that it evaluates first, unless it assigns or loops.
    pub(crate) fn subject(&mut self) -> Option<&mut Expr> {
        match self {
            Self::Do(expr) | Self::Leave(expr) | Self::Return(Some(expr)) => Some(expr),
            Self::If(it) => Some(&mut it.condition),
            Self::Switch(it) => Some(&mut it.selector),
            _ => None,
        }
    }
}

/// Whether nothing runs past the end of `list`.
pub(crate) fn ends_in_jump(list: &[Statement]) -> bool {
    list.last().is_some_and(|it| it.kind.is_jump())
}
