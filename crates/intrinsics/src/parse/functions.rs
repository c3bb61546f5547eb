//! Functions: their parameters, their redeclarations, and the calls of those that are instructions.

use std::collections::{BTreeMap, BTreeSet};

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::{Rules, convert};
use spvlens_glsl::{Token, is_constant_function, type_named};

use super::arguments::too_many;
use super::declaration::Head;
use super::names::{Constness, Meaning};
use super::tokens::{Tokens, is_name, span_of, split_at_commas};
use super::{Parser, syntax};
use crate::limits::{MAX_ARGUMENTS, MAX_FOLDED_TOKENS};
use crate::{Argument, Call, Keyword, Operand, Passing, Prototype, Qualifier, Site, TypeName};

#[derive(Default)]
pub(super) struct Functions {
    /// By name and parameter types: the index of the instruction, if it is one.
    declared: BTreeMap<Box<str>, Option<usize>>,
    /// By name and number of parameters, since the types of arguments are not worked out.
    targets: BTreeMap<(String, usize), Target>,
    /// How many functions of each name have a body.
    bodies: BTreeMap<String, usize>,
    /// The names that each function calls.
    callees: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Clone, Copy)]
enum Target {
    /// This instruction, or overloads of it that differ only in their types.
    Instruction(usize),
    Other,
}

impl Functions {
    fn has_main(&self) -> bool {
        self.targets.contains_key(&("main".to_owned(), 0))
    }

    /// Tells each instruction whether `main` may lead to it, and whether it surely does.
    pub(super) fn mark_reached(&self, qualifiers: &mut [Qualifier]) {
        let [possible, sure] = [true, false].map(|follows_overloads| {
            let (mut reached, mut pending) = (BTreeSet::new(), vec!["main", ""]);
            while let Some(name) = pending.pop() {
                if reached.insert(name)
                    && (follows_overloads || self.bodies.get(name).is_none_or(|&count| count == 1))
                {
                    pending.extend(
                        self.callees
                            .get(name)
                            .into_iter()
                            .flatten()
                            .map(String::as_str),
                    );
                }
            }
            reached
        });
        for qualifier in qualifiers.iter_mut().filter(|it| it.prototype.is_some()) {
            qualifier.has_main = self.has_main();
            let name = qualifier.subject.as_deref().unwrap_or_default();
            (qualifier.is_reached, qualifier.is_surely_reached) =
                (possible.contains(name), sure.contains(name));
        }
    }
}

impl Parser<'_> {
    /// Reads a function's parameter list, and gives it to its instruction if it has one.
    pub(super) fn prototype<'t>(
        &mut self,
        function: &Head<'_>,
        list: Tokens<'t>,
    ) -> Vec<&'t Token<'t>> {
        let instruction = self.find(function, Keyword::Instruction);
        let (inner, is_closed) = match list {
            [_, only, close] if only.is("void") && close.is(")") => (&list[..0], true),
            [_, inner @ .., close] if close.is(")") => (inner, true),
            _ => (&list[1..], false),
        };
        let mut fault = (!is_closed).then(|| syntax("this `(` has no `)`", list[0].span()));
        let (mut operands, mut names, mut types) = (Vec::new(), Vec::new(), String::new());
        for tokens in split_at_commas(inner) {
            if operands.len() == MAX_ARGUMENTS {
                fault = Some(too_many(span_of(list)));
                break;
            }
            let first = self.qualifiers.len();
            let head = self.head(tokens, Site::Parameter);
            self.name_subjects(first..self.qualifiers.len(), head.name);
            self.place_on_parameter(&head, instruction.is_some());
            self.expression(head.rest, Site::Parameter);
            fault = fault.or_else(|| bad_parameter(&head, tokens, list));
            names.extend(head.name);
            types.extend(head.whole_type().iter().map(|it| &*it.text).chain([","]));
            let passing = match (
                self.find(&head, Keyword::Literal),
                self.find(&head, Keyword::ByReference),
            ) {
                (Some(_), _) => Passing::Literal,
                (_, Some(_)) => Passing::Reference,
                _ => Passing::Value,
            };
            let mut operand = Operand::new(self.written(tokens), Argument::Parameter(passing));
            operand.name = head
                .name
                .map(|name| self.written(std::slice::from_ref(name)).text);
            operand.ty = self.type_name(&head);
            operands.push(operand);
        }
        operands.shrink_to_fit();
        let arity = operands.len();
        if let Some(index) = instruction.filter(|_| function.ty.is_some()) {
            let mut return_type = self.written(&function.whole_type());
            // `void` could not take its place beside a precision.
            return_type.is_verbatim &= !["highp", "mediump", "lowp"]
                .iter()
                .any(|word| function.has_word(word));
            let prototype = Prototype {
                return_type,
                parameters: span_of(list),
            };
            let qualifier = &mut self.qualifiers[index];
            (qualifier.prototype, qualifier.operands.given) = (Some(Box::new(prototype)), operands);
            if let Some(fault) = fault {
                qualifier.is_well_formed = false;
                self.report.push(fault);
            }
        }
        if let Some(name) = function.name {
            self.declare_function(name, &types, arity, instruction);
            if !is_constant_function(&name.text) {
                self.names.bind(&name.text, Meaning::Function);
            }
        }
        names
    }

    fn declare_function(
        &mut self,
        name: &Token<'_>,
        types: &str,
        arity: usize,
        instruction: Option<usize>,
    ) {
        let qualifiers = &self.qualifiers;
        let identity = |index: usize| {
            let Qualifier { set, number, .. } = &qualifiers[index];
            (
                set.as_ref().map(|set| &set.value),
                number.as_ref().map(|number| number.value),
            )
        };
        let is_sound =
            |index: Option<usize>| index.is_none_or(|index| qualifiers[index].is_well_formed);
        let key = format!("{}({types})", name.text).into();
        let earlier = *self.functions.declared.entry(key).or_insert(instruction);
        if earlier.map(identity) != instruction.map(identity)
            && is_sound(earlier)
            && is_sound(instruction)
        {
            let how = match (earlier, instruction) {
                (None, _) => "as an ordinary function",
                (_, None) => "as an instruction, which must be repeated here and can have no body",
                _ => "as another instruction",
            };
            let message = format!(
                "{} is already declared with these parameter types, {how}",
                name.quoted()
            );
            self.report
                .push(Diagnostic::error("redeclared", message, name.span()));
        }
        let passings = |index: usize| {
            qualifiers[index]
                .operands
                .given
                .iter()
                .map(|it| &it.argument)
        };
        // The call may mean a built-in function instead, whose arguments need not be constant.
        let is_told_apart = |&index: &usize| {
            !may_be_built_in(&name.text)
                || passings(index).all(|it| *it != Argument::Parameter(Passing::Literal))
        };
        let own = instruction
            .filter(is_told_apart)
            .filter(|_| is_sound(instruction))
            .map_or(Target::Other, Target::Instruction);
        let target = self
            .functions
            .targets
            .entry((name.text.to_string(), arity))
            .or_insert(own);
        let is_alike = matches!((*target, own), (Target::Instruction(a), Target::Instruction(b))
            if identity(a) == identity(b) && passings(a).eq(passings(b)));
        if !is_alike {
            *target = Target::Other;
        }
    }

    /// Reads the calls in one statement. `is_last` if it ends a function.
    pub(super) fn calls(&mut self, tokens: Tokens<'_>, is_last: bool) {
        // For each open bracket, where it and the commas directly within it stand.
        let mut open: Vec<Vec<usize>> = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            match &*token.text {
                "(" | "[" => open.push(vec![index]),
                "," => open
                    .last_mut()
                    // No instruction takes so many arguments, so the rest need not be told apart.
                    .filter(|marks| marks.len() <= 2 * MAX_ARGUMENTS)
                    .into_iter()
                    .for_each(|marks| marks.push(index)),
                ")" | "]" => {
                    let Some(mut marks) = open.pop().filter(|marks| marks[0] > 0 && token.is(")"))
                    else {
                        continue;
                    };
                    let name = &tokens[marks[0] - 1];
                    if is_name(name) {
                        let stands_alone = marks[0] == 1 && index + 1 == tokens.len();
                        marks.push(index);
                        let arguments = marks.windows(2).map(|pair| &tokens[pair[0] + 1..pair[1]]);
                        let arguments = Vec::from_iter(arguments.filter(|it| !it.is_empty()));
                        self.call(
                            name,
                            &arguments,
                            name.span().join(token.span()),
                            !(is_last && stands_alone),
                        );
                    }
                }
                _ => {}
            }
        }
    }

    fn call(&mut self, name: &Token<'_>, arguments: &[Tokens<'_>], span: Span, is_followed: bool) {
        let caller = self
            .scopes
            .last()
            .map(|scope| scope.name.clone())
            .unwrap_or_default();
        self.functions
            .callees
            .entry(caller)
            .or_default()
            .insert(name.text.to_string());
        let key = (name.text.to_string(), arguments.len());
        let Some(&Target::Instruction(index)) = self.functions.targets.get(&key) else {
            return;
        };
        let parameters = self.qualifiers[index].operands.given.clone();
        let given = parameters
            .into_iter()
            .zip(arguments)
            .map(|(parameter, tokens)| self.argument(parameter, tokens));
        // Collecting would reuse the larger block of the parameters, and leave a hole for each call.
        let mut arguments = Vec::with_capacity(given.len());
        arguments.extend(given.map(|it| (it.written, it.argument)));
        self.qualifiers[index].calls.push(Call {
            span,
            arguments: arguments.into(),
            is_followed,
        });
    }

    /// `operand`, which is a parameter, with what a call passes for it.
    fn argument(&mut self, mut operand: Operand, tokens: Tokens<'_>) -> Operand {
        let start = &tokens[..tokens.len().min(MAX_FOLDED_TOKENS)];
        let parameter = std::mem::replace(&mut operand.written, self.written(start));
        let constness = if start.len() < tokens.len() {
            Constness::Unknown
        } else {
            self.names.constness(tokens)
        };
        let not_folded = |cause: String| {
            let message =
                format!("the argument for {parameter} must fold to a constant, but {cause}");
            Diagnostic::error("constant-required", message, operand.written.span)
        };
        let Argument::Parameter(passing) = operand.argument else {
            return operand;
        };
        let fault = match (passing, constness) {
            (Passing::Reference, Constness::Constant(_)) => {
                let message = format!(
                    "the argument for {parameter} must be a variable, since a value has no pointer"
                );
                Diagnostic::warning("variable-required", message, operand.written.span)
            }
            (_, Constness::Constant(value)) => {
                let declared = match &operand.ty {
                    Some(TypeName::Glsl(name)) => type_named(name).map(|ty| ty.scalar()),
                    _ => None,
                };
                let converted =
                    declared.and_then(|to| convert(Rules::Glsl, &value.component(0).into(), to));
                let scalar = converted.map(|outcome| outcome.value.component(0));
                operand.argument = match (passing, scalar) {
                    (Passing::Literal, Some(scalar)) => Argument::Literal(scalar),
                    (_, Some(scalar)) if value.as_scalar().is_some() => Argument::Constant(scalar),
                    _ => operand.argument,
                };
                return operand;
            }
            (Passing::Literal, Constness::Varying(name)) => {
                not_folded(format!("{} is not constant", name.quoted()))
            }
            (Passing::Literal, Constness::Specialized(name)) => not_folded(format!(
                "{} has no value until the pipeline is created",
                name.quoted()
            )),
            (Passing::Literal, Constness::Unfolded(name)) => {
                not_folded(format!("glslang does not fold `{name}`"))
            }
            _ => return operand,
        };
        self.report.push(fault);
        operand
    }

    /// Brings the parameters into scope, if the braces after `head` are a function's body.
    pub(super) fn enter_function(&mut self, head: &Head<'_>, parameters: &[&Token<'_>]) {
        if let Some(name) = head.name.filter(|_| head.is_function()) {
            *self
                .functions
                .bodies
                .entry(name.text.to_string())
                .or_default() += 1;
        }
        parameters
            .iter()
            .for_each(|name| self.names.bind(&name.text, Meaning::Variable));
    }
}

/// Whether GLSL may have functions of this name too.
fn may_be_built_in(name: &str) -> bool {
    const FAMILIES: [&str; 6] = [
        "texture",
        "texel",
        "image",
        "atomic",
        "subgroup",
        "interpolateAt",
    ];
    is_constant_function(name) || FAMILIES.iter().any(|start| name.starts_with(start))
}

fn bad_parameter(head: &Head<'_>, tokens: Tokens<'_>, list: Tokens<'_>) -> Option<Diagnostic> {
    let span = span_of(if tokens.is_empty() { list } else { tokens });
    let draft = match head.ty {
        _ if head.rest.len() == 3 && head.rest.iter().all(|token| token.is(".")) => "variadic",
        Some([ty]) if ty.is("spirv_string") => "string",
        Some(_) if head.rest.is_empty() => return None,
        _ => {
            return Some(syntax(
                "expected a parameter: a type, and perhaps a name",
                span,
            ));
        }
    };
    let message = format!(
        "this needs the draft `GL_EXT_spirv_intrinsics_{draft}`, which glslang 16.6 does not have"
    );
    Some(Diagnostic::error("draft-extension", message, span))
}
