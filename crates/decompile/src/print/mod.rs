//! Writes functions, statements and expressions.

mod expression;
mod literal;
mod statement;
mod types;

use spvlens_grammar::enumerants::{Decoration, FunctionControl};
use spvlens_model::{Function, Target};
use spvlens_module::{Id, Instruction, InstructionIndex};

pub(crate) use self::literal::{in_words, quoted, value_in_words};
pub(crate) use self::types::{address_space, is_opaque, other_type_name, small_floats};
use crate::code::Writer;
use crate::effects::Passing;
use crate::expression::Expr;
use crate::limits::MAX_SIGNATURE_BYTES;
use crate::statement::{Body, LocalId, Role};
use crate::ty::Ty;
use crate::{Context, HashMap, HashSet, Symbol, TokenKind};

/// What a parameter that is an image can have.
pub(crate) const IMAGE_QUALIFIERS: [(Decoration, &str); 4] = [
    (Decoration::NonWritable, "readonly"),
    (Decoration::NonReadable, "writeonly"),
    (Decoration::Coherent, "coherent"),
    (Decoration::Volatile, "volatile"),
];

struct Printer<'a, 'p> {
    context: &'p mut Context<'a>,
    out: &'p mut Writer,
    body: &'p Body,
    /// For each local variable that has been written.
    names: Vec<Option<String>>,
    /// The variables that are in scope, and their names.
    in_scope: Vec<LocalId>,
    names_in_scope: HashSet<String>,
    /// How many of the body's declarations have been written.
    declared: usize,
    /// The body's, and what to say at the end of the current line.
    notes: HashMap<Expr, Vec<&'p str>>,
    line_notes: Vec<String>,
    /// For each expression, its bytes where it was first written. It is empty if no tokens are wanted.
    extents: Vec<(u32, u32)>,
}

pub(crate) fn function<'a>(
    context: &mut Context<'a>,
    out: &mut Writer,
    function: Function<'a>,
    body: Body,
) {
    out.paragraph();
    let mut printer = Printer::new(context, out, &body);
    printer.function(function);
    printer.link_aliases();
}

/// The value of a global constant.
pub(crate) fn initializer(
    context: &mut Context<'_>,
    out: &mut Writer,
    (body, value): (Body, Expr),
) {
    Printer::new(context, out, &body).expression(value);
}

impl<'a, 'p> Printer<'a, 'p> {
    fn new(context: &'p mut Context<'a>, out: &'p mut Writer, body: &'p Body) -> Self {
        let mut notes = HashMap::<_, Vec<_>>::default();
        body.notes
            .iter()
            .for_each(|(expr, note)| notes.entry(*expr).or_default().push(note.as_str()));
        Self {
            notes,
            line_notes: Vec::new(),
            extents: vec![
                (0, 0);
                if out.has_tokens() {
                    body.expressions.len()
                } else {
                    0
                }
            ],
            names: vec![None; body.locals.len()],
            context,
            out,
            body,
            in_scope: Vec::new(),
            names_in_scope: HashSet::default(),
            declared: 0,
        }
    }

    fn function(&mut self, function: Function<'a>) {
        let (model, globals) = (self.context.model, self.context.globals);
        let Some(head) = function.instructions().next() else {
            return;
        };
        let id = head.result_id().unwrap_or(Id(0));
        let is_entry_point =
            globals.main != Some(function.ordinal()) && self.describe_entry_points(id);
        self.describe_cpp_name(id, head.index());
        let start = self.out.start_line(head.index());
        if is_entry_point && globals.is_kernel {
            self.out.word(TokenKind::Qualifier, "kernel");
        }
        let result = globals.ty(model.result_type(head));
        if globals.has_relaxed_precision && model.is_decorated(id, Decoration::RelaxedPrecision) {
            self.context.write_precision(self.out, result);
        }
        self.context.write_type(self.out, result);
        self.out.put(" ");
        self.out.define(
            TokenKind::Function,
            globals.names.get(id).unwrap_or("function"),
            Some(head.index().into()),
        );
        self.out.put("(");
        let passings = globals
            .summary(model, id)
            .map_or(&[][..], |it| &it.parameters);
        for (position, parameter) in function.parameters().enumerate() {
            self.out.put(if position == 0 { "" } else { ", " });
            self.parameter(
                parameter,
                LocalId(position as u32),
                passings.get(position).copied(),
            );
        }
        let is_declaration = function.is_declaration() && self.body.statements.is_empty();
        self.out.put(if is_declaration { ");" } else { ") {" });
        let control = head
            .as_function()
            .map(|it| it.function_control)
            .filter(|&it| it != FunctionControl(0));
        self.line_notes.extend(control.map(|it| {
            value_in_words(spvlens_module::Value::Mask(
                spvlens_grammar::Kind::FunctionControl,
                it.0,
            ))
        }));
        self.line_notes
            .extend(self.context.remarks(id.into(), |it| {
                it == Decoration::RelaxedPrecision
                    || it == Decoration::LinkageAttributes && is_declaration
            }));
        self.end_line("", head.index(), start);
        if is_declaration {
            return self
                .context
                .prelude
                .cannot_compile(format_args!("a function has no body"));
        }
        self.out.depth += 1;
        self.declare_before(0);
        self.list(&self.body.statements);
        self.out.depth -= 1;
        let (start, last) = (self.out.start_line(None), function.indexes().end as u32 - 1);
        self.out.end_line("}", InstructionIndex(last), start);
    }

    /// Writes a comment for each entry point that has this function, and gives whether there is one.
    fn describe_entry_points(&mut self, function: Id) -> bool {
        let (model, rows) = (
            self.context.model,
            self.context.globals.entry_points_of(function),
        );
        for entry_point in rows.iter().filter_map(|&it| model.entry_point(it)) {
            let title = format!(
                "// {} entry point {}",
                entry_point.execution_model.name(),
                quoted(entry_point.name)
            );
            let modes = entry_point
                .modes()
                .filter(|_| Some(&entry_point.index) == rows.last());
            for (row, text) in [(entry_point.index, title)]
                .into_iter()
                .chain(modes.map(|it| (it.0.index(), format!("// {}", in_words(it.0)))))
            {
                let start = self.out.start_line(row);
                self.out.token(TokenKind::Comment, &text);
                self.out.end_line("", row, start);
            }
        }
        !rows.is_empty()
    }

    /// An identifier keeps only the last words of a C++ name, so a comment gives all of it.
    fn describe_cpp_name(&mut self, function: Id, row: InstructionIndex) {
        let name = self.context.model.name(function);
        let name = name.filter(|it| spvlens_mangle::has_prefix(it.bytes()));
        let Some(signature) = name.and_then(|it| spvlens_mangle::cpp_signature_of(&it.to_string()))
        else {
            return;
        };
        let (shown, rest) = signature.split_at(signature.floor_char_boundary(MAX_SIGNATURE_BYTES));
        let text = format!("// {shown}{}", if rest.is_empty() { "" } else { " ..." });
        let start = self.out.start_line(row);
        self.out.token(TokenKind::Comment, &text);
        self.out.end_line("", row, start);
    }

    fn parameter(&mut self, parameter: Instruction<'_>, local: LocalId, passing: Option<Passing>) {
        let start = self.out.len();
        self.out.row = Some(parameter.index());
        let pointee = self
            .context
            .passed_by_reference(self.context.model.result_type(parameter));
        match passing.filter(|_| pointee.is_some_and(|it| !is_opaque(it))) {
            Some(Passing::Out) => self.out.word(TokenKind::Qualifier, "out"),
            Some(Passing::InOut) => self.out.word(TokenKind::Qualifier, "inout"),
            _ => {}
        }
        if pointee.is_some_and(|it| it.element().image().is_some()) {
            let is_decorated = |it: &(Decoration, &str)| {
                self.context.model.is_decorated(self.body[local].id, it.0)
            };
            IMAGE_QUALIFIERS
                .into_iter()
                .filter(is_decorated)
                .for_each(|it| self.out.word(TokenKind::Qualifier, it.1));
        }
        self.declarator(local);
        self.out.cover(parameter.index(), start..self.out.len());
    }

    /// The qualifiers, the type and the name of a local variable, which comes into scope.
    fn declarator(&mut self, local: LocalId) {
        let (own, model) = (&self.body[local], self.context.model);
        if own.is_precise {
            self.out.word(TokenKind::Qualifier, "precise");
        }
        if own.is_relaxed {
            self.context.write_precision(self.out, own.ty);
        }
        if let Ty::Declared(id) = own.ty
            && own.role != Role::Parameter
            && types::is_resource(model.type_named(id))
        {
            self.context.prelude.cannot_compile(format_args!(
                "a variable holds an image or a sampler, which GLSL cannot express"
            ));
        }
        self.choose_name(local);
        let (name, symbol) = (
            self.names[local.0 as usize].as_deref().unwrap_or_default(),
            self.symbol(local),
        );
        self.context
            .write_declarator(self.out, own.ty, TokenKind::Variable, name, symbol);
        if self.context.globals.decorates_locals
            && matches!(own.role, Role::Variable | Role::Parameter)
        {
            let is_shown = |it| {
                matches!(
                    it,
                    Decoration::RelaxedPrecision
                        | Decoration::AliasedPointer
                        | Decoration::NonUniform
                )
            };
            let remarks = self.context.remarks(own.id.into(), is_shown);
            self.line_notes.extend(remarks.map(|it| {
                if own.role == Role::Parameter {
                    format!("{name}: {it}")
                } else {
                    it
                }
            }));
        }
    }

    fn symbol(&self, local: LocalId) -> Option<Symbol> {
        (!matches!(self.body[local].role, Role::Helper(_))).then(|| self.body[local].row.into())
    }

    fn choose_name(&mut self, local: LocalId) {
        if self.names[local.0 as usize].is_some() {
            return;
        }
        let (own, names) = (&self.body[local], &self.context.globals.names);
        let name = match own.role {
            Role::Helper(name) => name.to_owned(),
            _ => names
                .given(self.context.model, own.id)
                .unwrap_or_else(|| ["_", itoa::Buffer::new().format(own.id.0)].concat()),
        };
        let name = names.local(name, own.id, |it| self.names_in_scope.contains(it));
        self.names_in_scope.insert(name.clone());
        self.in_scope.push(local);
        self.names[local.0 as usize] = Some(name);
    }

    /// The names that `write` declares are free again after it.
    fn scope(&mut self, write: impl FnOnce(&mut Self)) {
        let outer = self.in_scope.len();
        write(self);
        for local in self.in_scope.drain(outer..) {
            self.names[local.0 as usize]
                .iter()
                .for_each(|it| _ = self.names_in_scope.remove(it));
        }
    }

    fn note(&mut self, expr: Expr) {
        self.line_notes.extend(
            self.notes
                .get(&expr)
                .into_iter()
                .flatten()
                .map(|&it| it.to_owned()),
        );
    }

    /// Ends a line, which from `start` on stands for the instruction at `row`.
    fn end_line(&mut self, ending: &str, row: InstructionIndex, start: usize) {
        self.out.put(ending);
        self.out.cover(row, start..self.out.len());
        self.break_line("");
    }

    fn break_line(&mut self, ending: &str) {
        self.out.put(ending);
        if !self.line_notes.is_empty() {
            let mut seen = HashSet::default();
            let notes = Vec::from_iter(
                self.line_notes
                    .drain(..)
                    .filter(|it| seen.insert(it.clone())),
            );
            self.out.put(" ");
            self.out
                .token(TokenKind::Comment, &format!("// {}", notes.join("; ")));
        }
        self.out.put("\n");
    }

    fn link_aliases(&mut self) {
        for &(row, expr) in &self.body.aliases {
            if let Some(&(start, end)) = self.extents.get(expr.0 as usize).filter(|it| it.0 < it.1)
            {
                self.out.cover(row, start as usize..end as usize);
            }
        }
    }
}

impl Context<'_> {
    /// The decorations of `target` that the text has no other way to show.
    pub(crate) fn remarks(
        &self,
        target: Target,
        is_shown: impl Fn(Decoration) -> bool,
    ) -> Option<String> {
        let rest = self
            .model
            .decorations_of(target)
            .filter(|it| !is_shown(it.decoration.value));
        let mut remarks = Vec::from_iter(
            rest.filter_map(|it| self.model.instruction(it.index))
                .map(in_words),
        );
        remarks.dedup();
        (!remarks.is_empty()).then(|| remarks.join(", "))
    }
}
