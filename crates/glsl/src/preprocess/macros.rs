//! Macros and conditions alone, for a caller that follows the directives itself.

use spvlens_diagnostic::{Diagnostic, Span};

use super::condition;
use super::definition::Macro;
use super::expand::Expander;
use crate::Token;

/// A table of macros that can be fed a stream of any length. It has none to begin with.
///
/// ```
/// use spvlens_glsl::{Macros, lex};
///
/// let mut macros = Macros::default();
/// macros.define(&lex("TWICE(x) x x").tokens).unwrap();
/// assert_eq!(macros.expand(&lex("TWICE(a)").tokens).len(), 2);
/// ```
pub struct Macros(Expander<'static>);

impl Default for Macros {
    fn default() -> Self {
        Self(Expander::new("", 0))
    }
}

impl Macros {
    /// Defines a macro by what follows a `#define`.
    ///
    /// # Errors
    ///
    /// If that is not a definition.
    pub fn define(&mut self, line: &[Token<'static>]) -> Result<(), Diagnostic> {
        let span = line.first().map(|first| first.span()).unwrap_or_default();
        let (name, definition) = Macro::parse(line, span)?;
        self.0.define(&name.text, definition);
        Ok(())
    }

    /// Forgets a macro.
    pub fn undefine(&mut self, name: &str) {
        self.0.undefine(name);
    }

    /// Whether there is such a macro.
    pub fn is_defined(&self, name: &str) -> bool {
        self.0.is_defined(name)
    }

    /// The tokens with every macro replaced.
    pub fn expand(&mut self, tokens: &[Token<'static>]) -> Vec<Token<'static>> {
        self.0.expand(tokens)
    }

    /// Whether the condition of the `#if` at `span` holds. Once its macros are expanded, each token goes
    /// through `adapt`.
    ///
    /// # Errors
    ///
    /// If it is not an expression.
    pub fn holds(
        &mut self,
        line: &[Token<'static>],
        adapt: &dyn Fn(Token<'static>) -> Token<'static>,
        span: Span,
    ) -> Result<bool, Diagnostic> {
        let tokens = condition::expanded(line, &mut self.0, &|_| false)?;
        let tokens = Vec::from_iter(tokens.into_iter().map(adapt));
        Ok(condition::evaluate(&tokens, &|_| Some(0), span)? != Some(0))
    }

    /// Gives the errors in expansions since the last call, and allows `tokens` more to be expanded,
    /// up to the limit for one text. A budget that grows with the input keeps the cost linear.
    pub fn resume(&mut self, tokens: usize) -> Vec<Diagnostic> {
        self.0.resume(tokens)
    }
}
