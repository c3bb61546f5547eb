//! What C++ adds to a prototype: names with scopes, references, and templates.

use std::sync::Arc;

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_grammar::Kind as OperandKind;

use super::declarator::integer;
use super::{Parser, Prototype, Result};
use crate::cpp::declaration::{Argument, CppFunction, CppType, Template, TemplateParameter};
use crate::cpp::encode::is_built_in;
use crate::cpp::{BFLOAT, FLOAT16, INTEGER_SUFFIXES, SPV};
use crate::lexer::{Kind, Token};
use crate::limits::{self, MAX_NESTING, MAX_PARAMETERS};
use crate::signature::{Pointee, Qualifiers, Scalar, Type};
use crate::vocabulary::keyword;

/// The code of the error for a template that is declared, and has no arguments yet.
pub(crate) const NO_ARGUMENTS: &str = "template-arguments";

/// SYCL's name for a vector.
const VECTOR: &str = "__ocl_vec_t";

/// All that stands before the parameters of a function in C++.
pub(super) struct Head<'a> {
    pub(super) name: Token<'a>,
    scopes: Vec<String>,
    arguments: Option<Vec<Argument>>,
    /// Only that of a template is read.
    result: Option<Pointee>,
}

impl<'a> Parser<'a> {
    /// Reads up to the parameters, unless what comes before them has nothing of C++.
    pub(super) fn cpp_head(&mut self) -> Result<Option<Head<'a>>> {
        let has_keyword = self.eat("template");
        self.template.clear();
        if has_keyword && self.eat("<") {
            self.template_parameters()?;
        }
        let Some((first, name)) = self.name_tokens(has_keyword) else {
            return Ok(None);
        };
        let result = &self.tokens[self.at..first];
        let scopes = self.tokens[first..name]
            .iter()
            .filter(|it| it.kind == Kind::Word);
        let scopes = Vec::from_iter(scopes.map(|it| it.text.to_owned()));
        if scopes.len() > MAX_NESTING {
            return Err(limits::too_deep(self.tokens[first].span));
        }
        self.at = name + 1;
        let arguments = self.eat("<").then(|| self.arguments()).transpose()?;
        let name = self.tokens[name];
        let is_template = has_keyword || arguments.is_some();
        Ok(Some(Head {
            name,
            scopes,
            arguments,
            result: is_template.then(|| self.result(result, name)).transpose()?,
        }))
    }

    /// The indexes of the first token of the function's scopes, and of its name.
    fn name_tokens(&self, mut is_cpp: bool) -> Option<(usize, usize)> {
        let (mut depth, mut first, mut name) = (0_usize, self.at, None);
        for (index, token) in self.tokens.iter().enumerate().skip(self.at) {
            match (token.text, token.kind) {
                (_, Kind::End) | (";", _) => return None,
                ("<", _) => (depth, is_cpp) = (depth + 1, true),
                (">", _) => depth = depth.checked_sub(1)?,
                _ if depth > 0 => {}
                ("(", _) => return Some((first, name.filter(|_| is_cpp)?)),
                (_, Kind::Word) => {
                    let is_scoped = name.is_some_and(|last| {
                        last + 2 == index && self.tokens[index - 1].kind == Kind::Scope
                    });
                    first = if is_scoped { first } else { index };
                    name = Some(index);
                }
                (_, Kind::Scope) | ("&", _) => is_cpp = true,
                ("*" | "\"", _) | (_, Kind::TypeAttribute) => name = None,
                _ => return None,
            }
        }
        None
    }

    /// The type that `tokens` give, after any words that say how the function `name` is linked.
    fn result(&mut self, tokens: &[Token<'a>], name: Token<'a>) -> Result<Pointee> {
        let is_specifier = |token: &&Token<'_>| {
            let is_macro = token.kind == Kind::Word
                && token.text.contains('_')
                && !token.text.contains(char::is_lowercase)
                && !self.is_template_parameter(token.text);
            is_macro || matches!(token.text, "extern" | "static" | "inline" | "constexpr")
        };
        let mut tokens = Vec::from_iter(tokens.iter().skip_while(is_specifier).copied());
        if tokens.is_empty() {
            let message =
                "the symbol of a template includes its return type, so the prototype must have one";
            return Err(Diagnostic::error("syntax", message, name.span));
        }
        tokens.push(Token {
            kind: Kind::End,
            text: "",
            span: name.span,
        });
        let mut parser = Parser::new(&tokens, self.scope, self.diagnostics);
        parser.template.clone_from(&self.template);
        let result = parser.declared()?;
        match parser.peek().kind {
            Kind::End => Ok(result),
            _ => Err(parser.unexpected("the function's name")),
        }
    }

    /// What follows `template <`.
    fn template_parameters(&mut self) -> Result<()> {
        while !self.eat(">") {
            if !self.template.is_empty() {
                self.expect(",")?;
            }
            let start = self.peek().span;
            let is_type = self.eat("typename") || self.eat("class");
            let ty = (!is_type)
                .then(|| self.specifiers())
                .transpose()?
                .map(|it| it.1);
            let is_dependent = matches!(&ty, Some(Type::User(name))
                if &**name == "auto" || self.is_template_parameter(name));
            if is_dependent || self.peek().kind == Kind::Ellipsis {
                let message = "a template parameter must be one type, or one integer or enumerator of a fixed type";
                return Err(self.invalid(start, message));
            }
            if self.template.len() == MAX_PARAMETERS {
                return Err(limits::too_many_parameters(start));
            }
            let name = Some(self.peek()).filter(|it| it.kind == Kind::Word);
            self.at += usize::from(name.is_some());
            let default = self.eat("=").then(|| self.argument()).transpose()?;
            self.template.push(TemplateParameter {
                name: name.map_or("", |it| it.text).to_owned(),
                ty,
                default,
            });
        }
        Ok(())
    }

    pub(super) fn is_template_parameter(&self, name: &str) -> bool {
        self.template.iter().any(|it| it.name == name)
    }

    /// What follows the `<` of template arguments.
    fn arguments(&mut self) -> Result<Vec<Argument>> {
        self.descend()?;
        let mut arguments = Vec::new();
        while !self.eat(">") {
            if !arguments.is_empty() && !self.eat(",") {
                return Err(self.unexpected_or_unclosed("`,` or `>`", ">"));
            }
            arguments.push(self.argument()?);
        }
        self.depth -= 1;
        Ok(arguments)
    }

    fn argument(&mut self) -> Result<Argument> {
        let start = self.peek().span;
        let mut cast = None;
        if self.eat("(") {
            cast = Some(self.specifiers()?.1);
            self.expect(")")?;
        }
        let sign = if self.eat("-") { -1 } else { 1 };
        let token = self.peek();
        let (scalar, value) = match token.text {
            "true" | "false" => (Scalar::Bool, u64::from(token.text == "true")),
            number if token.kind == Kind::Number => {
                let suffix = &number[number.trim_end_matches(['u', 'U', 'l', 'L']).len()..];
                let row = INTEGER_SUFFIXES
                    .iter()
                    .find(|row| row.0.eq_ignore_ascii_case(suffix));
                let read = row.map(|row| row.1).zip(integer(number));
                read.ok_or_else(|| self.unexpected("an integer"))?
            }
            _ if cast.is_some() || sign < 0 => return Err(self.unexpected("an integer")),
            _ => {
                let ty = self.declared()?;
                return Ok(self
                    .scope_enumerator(&ty, start)?
                    .unwrap_or(Argument::Type(ty)));
            }
        };
        self.at += 1;
        let ty = cast.unwrap_or(Type::Scalar(scalar));
        Ok(Argument::Value(ty, sign * i128::from(value)))
    }

    /// The value that `name` is, if it is one such as `__spv::Scope::Subgroup`.
    fn scope_enumerator(&mut self, name: &Pointee, start: Span) -> Result<Option<Argument>> {
        let Type::User(name) = name.element().1 else {
            return Ok(None);
        };
        let Some(rest) = name
            .strip_prefix(SPV)
            .and_then(|it| it.strip_prefix("::Scope::"))
        else {
            return Ok(None);
        };
        if rest == "Flag" {
            return Ok(None);
        }
        let entry = OperandKind::Scope.by_name(rest.trim_start_matches("Flag::"));
        let entry = entry.ok_or_else(|| self.invalid(start, "SPIR-V has no such scope"))?;
        let path = [SPV, "Scope", "Flag"].map(|it| (it.to_owned(), None));
        let ty = self.named(path.into());
        Ok(Some(Argument::Value(ty, entry.value().into())))
    }

    /// The type whose name begins with `first`, which has been read, if that goes on as only C++'s do.
    pub(super) fn cpp_type(&mut self, first: Token<'_>) -> Result<Option<Type>> {
        let mut path = vec![(first.text.to_owned(), None)];
        loop {
            if self.eat("<") {
                let arguments = Some(self.arguments()?);
                path.last_mut()
                    .into_iter()
                    .for_each(|it| it.1.clone_from(&arguments));
            }
            if self.peek().kind != Kind::Scope {
                break;
            }
            self.at += 1;
            let name = self.peek();
            if name.kind != Kind::Word {
                return Err(self.unexpected("a name"));
            }
            if path.len() == MAX_NESTING {
                return Err(limits::too_deep(name.span));
            }
            self.at += 1;
            path.push((name.text.to_owned(), None));
        }
        Ok(match &path[..] {
            [(_, None)] => None,
            [(name, Some(arguments))] if name == VECTOR => match &arguments[..] {
                [
                    Argument::Type(Pointee::Object(_, component)),
                    Argument::Value(_, length @ 1..),
                ] => Some(self.vector(component.clone(), *length as u64)),
                _ => return Err(self.invalid(first.span, "a vector takes a type and a number")),
            },
            _ => Some(self.named(path)),
        })
    }

    fn named(&mut self, path: Vec<(String, Option<Vec<Argument>>)>) -> Type {
        let spell = |(name, arguments): &(String, Option<Vec<Argument>>)| match arguments {
            Some(arguments) => {
                let arguments = Vec::from_iter(arguments.iter().map(Argument::to_string));
                format!("{name}<{}>", arguments.join(", "))
            }
            None => name.clone(),
        };
        let name = Vec::from_iter(path.iter().map(spell)).join("::");
        self.declare(name, CppType::Named(path))
    }

    /// `ty`, or a vector of it if that comes next as a signature spells one: `_Float16 vector[4]`.
    pub(super) fn maybe_vector(&mut self, ty: Type) -> Type {
        let is_cpp = matches!(&ty, Type::User(name)
            if is_cpp_scalar(name) || self.is_template_parameter(name));
        if let [word, open, length, close, ..] = self.tokens[self.at..]
            && is_cpp
            && [word.text, open.text, close.text] == ["vector", "[", "]"]
            && let Some(length) = integer(length.text)
        {
            self.at += 4;
            return self.vector(ty, length);
        }
        ty
    }

    fn vector(&mut self, component: Type, length: u64) -> Type {
        let name = format!("{component} vector[{length}]");
        self.declare(name, CppType::Vector(component, length))
    }

    /// The reference to `target` that has this `code`.
    pub(super) fn reference(&mut self, code: char, target: Pointee) -> Type {
        let name = format!("{target} {}", if code == 'R' { "&" } else { "&&" });
        self.declare(name, CppType::Reference(code, target))
    }

    pub(super) fn is_reference(&self, ty: &Type) -> bool {
        matches!(ty, Type::User(name)
            if matches!(self.scope.cpp_types.get(name), Some(CppType::Reference(..))))
    }

    fn declare(&mut self, name: String, ty: CppType) -> Type {
        let name = Arc::<str>::from(name);
        self.scope.cpp_types.insert(Arc::clone(&name), ty);
        Type::User(name)
    }

    /// Passes over the `=` and the value after a parameter, if the text has shown itself to be C++.
    pub(super) fn skip_default_argument(&mut self) -> Result<()> {
        let is_cpp =
            self.scope.is_sycl || !self.template.is_empty() || !self.scope.cpp_types.is_empty();
        if is_cpp && self.eat("=") {
            while !matches!(self.peek().text, "," | ")") && self.peek().kind != Kind::End {
                match self.peek().text {
                    "(" => self.skip_brackets("(", ")")?,
                    _ => self.at += 1,
                }
            }
        }
        Ok(())
    }

    /// Passes over `namespace NAME { … }`, and says whether it came next.
    pub(super) fn skip_namespace(&mut self) -> bool {
        let rest = &self.tokens[self.at..];
        let is_name = |it: &&Token<'_>| matches!(it.kind, Kind::Word | Kind::Scope);
        let length = rest.iter().take_while(is_name).count();
        let is_namespace = rest[0].text == "namespace" && rest[length].kind == Kind::Members;
        self.at += if is_namespace { length + 1 } else { 0 };
        is_namespace
    }

    /// Marks `prototype` as C++ if it has a `head` or a type of C++, or is for SYCL.
    pub(super) fn finish_cpp(
        &mut self,
        prototype: &mut Prototype,
        head: Option<Head<'_>>,
    ) -> Result<()> {
        let mut is_cpp = head.is_some() || self.scope.is_sycl;
        for parameter in &prototype.signature.parameters.types {
            parameter.walk(&mut |_, ty| {
                is_cpp |= matches!(ty, Type::User(name)
                    if is_cpp_scalar(name) || self.scope.cpp_types.contains_key(name));
            });
        }
        if !is_cpp {
            return Ok(());
        }
        if keyword(self.peek().text).is_some() {
            let message = "only a function in a namespace can be mangled, not a member function";
            return Err(Diagnostic::error("syntax", message, self.peek().span));
        }
        self.eat("noexcept");
        let is_known = |it: &Diagnostic| {
            it.code == "unknown-type" && it.message.split('`').nth(1).is_some_and(is_built_in)
        };
        self.diagnostics.retain(|it| !is_known(it));
        prototype.cpp = Some(match head {
            Some(head) => self.function(prototype, head)?,
            None => CppFunction::default(),
        });
        Ok(())
    }

    fn function(&mut self, prototype: &mut Prototype, head: Head<'_>) -> Result<CppFunction> {
        let (scopes, at) = (head.scopes, head.name.span);
        let Some(result) = head.result else {
            let template = None;
            return Ok(CppFunction { scopes, template });
        };
        let types = &mut prototype.signature.parameters;
        let key = (head.name.text.to_owned(), types.types.len());
        let mut template = Template {
            parameters: std::mem::take(&mut self.template),
            arguments: Vec::new(),
            result,
        };
        let Some(arguments) = head.arguments else {
            self.scope.templates.insert(key, (template, types.clone()));
            let message = format!(
                "a template has a symbol only for given arguments; write them after its name, as in `{}<float>(…)`",
                head.name.text
            );
            return Err(Diagnostic::error(NO_ARGUMENTS, message, at));
        };
        if template.parameters.is_empty() {
            match self
                .scope
                .templates
                .get(&key)
                .filter(|it| !it.0.parameters.is_empty())
            {
                Some(declared) => (template, *types) = declared.clone(),
                None => {
                    let message = "a symbol distinguishes a template parameter from its argument. Each type that equals a template argument is assumed to be that parameter; for an exact symbol, begin with `template <…>` and write the types as they are declared";
                    self.diagnostics
                        .push(Diagnostic::warning("template-parameters", message, at));
                }
            }
        }
        template.arguments = match template.parameters.is_empty() {
            true => arguments,
            false => fit(arguments, &template.parameters)
                .map_err(|message| Diagnostic::error("invalid-type", message, at))?,
        };
        let template = Some(template);
        Ok(CppFunction { scopes, template })
    }
}

fn is_cpp_scalar(name: &str) -> bool {
    matches!(name, FLOAT16 | BFLOAT)
}

/// An argument for each of `parameters`: a default where one is missing, and a value in its parameter's type.
fn fit(
    arguments: Vec<Argument>,
    parameters: &[TemplateParameter],
) -> std::result::Result<Vec<Argument>, String> {
    let (given, count) = (arguments.len(), parameters.len());
    let wrong_count =
        || format!("wrong number of template arguments: expected {count}, found {given}");
    if given > count {
        return Err(wrong_count());
    }
    let mut arguments = arguments.into_iter();
    let fit_one = |parameter: &TemplateParameter| {
        let argument = arguments.next().or_else(|| parameter.default.clone());
        match (argument.ok_or_else(wrong_count)?, &parameter.ty) {
            (Argument::Value(_, value), Some(ty)) => Ok(Argument::Value(ty.clone(), value)),
            (Argument::Type(Pointee::Object(own, Type::User(name))), None)
                if own == Qualifiers::default()
                    && parameters.iter().any(|it| *it.name == *name) =>
            {
                Err(format!(
                    "give `{}` a concrete type, not the template parameter `{name}`",
                    parameter.name
                ))
            }
            (argument @ Argument::Type(_), None) => Ok(argument),
            (argument, Some(_)) => Err(format!(
                "`{}` takes a number, and the value of `{argument}` is not known",
                parameter.name
            )),
            (_, None) => Err(format!("`{}` takes a type, not a value", parameter.name)),
        }
    };
    parameters.iter().map(fit_one).collect()
}
