//! What the names in scope stand for, and so what an expression is made of.

use std::collections::BTreeMap;

use spvlens_diagnostic::Diagnostic;
use spvlens_fold::Value;
use spvlens_glsl::{
    Constant, Constants, Folded, Glslang, Token, evaluate, evaluate_as, type_named,
};

use super::declaration::Head;
use super::tokens::{Tokens, is_name, span_of};

/// The constants of `GL_KHR_memory_scope_semantics`, which calls pass as scopes and semantics.
const PREDEFINED: [(&str, i32); 18] = [
    ("gl_ScopeDevice", 1),
    ("gl_ScopeWorkgroup", 2),
    ("gl_ScopeSubgroup", 3),
    ("gl_ScopeInvocation", 4),
    ("gl_ScopeQueueFamily", 5),
    ("gl_ScopeShaderCallEXT", 6),
    ("gl_SemanticsRelaxed", 0),
    ("gl_SemanticsAcquire", 0x2),
    ("gl_SemanticsRelease", 0x4),
    ("gl_SemanticsAcquireRelease", 0x8),
    ("gl_SemanticsMakeAvailable", 0x2000),
    ("gl_SemanticsMakeVisible", 0x4000),
    ("gl_SemanticsVolatile", 0x8000),
    ("gl_StorageSemanticsNone", 0),
    ("gl_StorageSemanticsBuffer", 0x40),
    ("gl_StorageSemanticsShared", 0x100),
    ("gl_StorageSemanticsImage", 0x800),
    ("gl_StorageSemanticsOutput", 0x1000),
];

/// How the names of GLSL's commoner inputs begin. Other `gl_` names may be constants.
const INPUTS: &str = "gl_LocalInvocation gl_GlobalInvocation gl_WorkGroupID gl_NumWorkGroups gl_Subgroup \
gl_VertexIndex gl_InstanceIndex gl_DrawID gl_ViewIndex gl_PrimitiveID gl_InvocationID gl_FragCoord gl_Sample gl_Launch";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    /// A constant whose value is known.
    Constant,
    /// A specialization constant, or a constant that depends on one.
    Specialization,
    Variable,
    /// A member of a block that has no instance name.
    Member,
    Function,
    /// A structure or a block.
    Type,
    /// Declared, but as something that is not followed here, such as a constant array.
    Other,
}

/// What glslang's front end makes of an expression.
pub(super) enum Constness<'t> {
    Constant(Value),
    /// It depends on this specialization constant.
    Specialized(&'t Token<'t>),
    /// It depends on this variable or function.
    Varying(&'t Token<'t>),
    /// It calls this built-in function, which glslang does not fold.
    Unfolded(&'static str),
    Faulty(Diagnostic),
    Unknown,
}

pub(super) struct Names {
    meanings: BTreeMap<Box<str>, Meaning>,
    constants: Constants,
    /// Each name that a scope has declared, with what it meant before and its value then.
    hidden: Vec<(Box<str>, Option<Meaning>, Option<Constant>)>,
}

impl Names {
    pub(super) fn new() -> Self {
        let mut names = Self {
            meanings: BTreeMap::new(),
            constants: Constants::default(),
            hidden: Vec::new(),
        };
        for (name, value) in PREDEFINED {
            names.bind_constant(name, value.into());
        }
        names
    }

    pub(super) fn get(&self, name: &str) -> Option<Meaning> {
        self.meanings.get(name).copied()
    }

    pub(super) fn bind(&mut self, name: &str, meaning: Meaning) {
        let value = self.constants.get(name).map(Constant::from);
        self.hidden.push((name.into(), self.get(name), value));
        self.set(name, Some(meaning), None);
    }

    fn bind_constant(&mut self, name: &str, value: Value) {
        self.bind(name, Meaning::Constant);
        self.constants.define(name, value);
    }

    fn set(&mut self, name: &str, meaning: Option<Meaning>, value: Option<Value>) {
        match value {
            Some(value) => self.constants.define(name, value),
            None => self.constants.remove(name),
        }
        match meaning {
            Some(meaning) => self.meanings.insert(name.into(), meaning),
            None => self.meanings.remove(name),
        };
    }

    /// What [`Self::leave`] returns to.
    pub(super) fn mark(&self) -> usize {
        self.hidden.len()
    }

    pub(super) fn leave(&mut self, mark: usize) {
        for (name, meaning, value) in self.hidden.split_off(mark).into_iter().rev() {
            self.set(&name, meaning, value.and_then(|it| it.value()));
        }
    }

    /// Notes the variables or constants that a statement declares.
    pub(super) fn declare(&mut self, head: &Head<'_>) {
        for (name, initializer) in head.declarators() {
            let meaning = match (head.has_word("const"), head.ty, initializer) {
                // As in `precision highp float;`.
                _ if type_named(&name.text).is_some() => continue,
                _ if head.is_specialization => Meaning::Specialization,
                (true, Some([ty]), Some(initializer))
                    if type_named(&ty.text).is_some() && !head.is_array =>
                {
                    // As a constructor's argument, the initializer is converted to the declared type.
                    let fold =
                        || constness_of_folded(evaluate_as(ty, initializer, &self.constants));
                    match self.dependence(initializer).unwrap_or_else(fold) {
                        Constness::Constant(value) => {
                            self.bind_constant(&name.text, value);
                            continue;
                        }
                        Constness::Specialized(_) => Meaning::Specialization,
                        Constness::Varying(_) => Meaning::Variable,
                        _ => Meaning::Other,
                    }
                }
                (true, ..) => Meaning::Other,
                _ => Meaning::Variable,
            };
            self.bind(&name.text, meaning);
        }
    }

    pub(super) fn constness<'t>(&self, expression: Tokens<'t>) -> Constness<'t> {
        let fold =
            || constness_of_folded(evaluate(expression, &self.constants, span_of(expression)));
        self.dependence(expression).unwrap_or_else(fold)
    }

    /// What keeps `expression` from being folded, if anything does.
    fn dependence<'t>(&self, expression: Tokens<'t>) -> Option<Constness<'t>> {
        // The length of a variable is a constant.
        if expression
            .windows(2)
            .any(|pair| pair[0].is(".") && pair[1].is("length"))
        {
            return Some(Constness::Unknown);
        }
        let mut doubt = None;
        for (index, token) in expression.iter().enumerate() {
            let is_field = index > 0 && expression[index - 1].is(".");
            let is_called = expression.get(index + 1).is_some_and(|next| next.is("("));
            let is_input = token.text.starts_with("gl_")
                && INPUTS.split(' ').any(|start| token.text.starts_with(start));
            if !is_field && (is_input || self.get(&token.text) == Some(Meaning::Function)) {
                return Some(Constness::Varying(token));
            }
            if !is_name(token) || is_field || is_called || matches!(&*token.text, "true" | "false")
            {
                continue;
            }
            match self.get(&token.text) {
                Some(Meaning::Constant) => {}
                Some(Meaning::Variable | Meaning::Member) => {
                    return Some(Constness::Varying(token));
                }
                Some(Meaning::Specialization) => doubt = Some(Constness::Specialized(token)),
                _ => doubt = doubt.or(Some(Constness::Unknown)),
            }
        }
        doubt
    }
}

fn constness_of_folded(folded: Folded) -> Constness<'static> {
    let value = match &folded.glslang {
        Some(Glslang::Skips(name)) => return Constness::Unfolded(name),
        Some(Glslang::Gives(result)) => result.constant().and_then(|it| it.value()),
        _ => folded.value(),
    };
    let error = folded.diagnostics.into_iter().find(Diagnostic::is_error);
    match (
        value,
        error.filter(|error| error.code != "unknown-function"),
    ) {
        (Some(value), _) => Constness::Constant(value),
        (_, Some(error)) => Constness::Faulty(error),
        _ => Constness::Unknown,
    }
}
