//! The preprocessor (GLSL 4.60, section 3.3), with glslang's strings and `#` operator.

mod condition;
mod definition;
mod expand;
mod include;
mod predefined;

use spvlens_diagnostic::{Diagnostic, Span, closest};

use self::definition::Macro;
use self::expand::Expander;
pub use self::include::{Include, Inclusion};
use crate::limits::{MAX_DIAGNOSTICS, MAX_ERROR_CHARS, MAX_SOURCE_BYTES};
use crate::{Stage, Token, TokenKind, lex};

/// What a compiler is told besides the text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Environment {
    /// The stage. Without one, no stage macro is defined.
    pub stage: Option<Stage>,
    /// Macros to define first, each `NAME` (which is then 1) or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The files that an `#include` may name.
    pub includes: Vec<Include>,
}

/// What `#version` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Version {
    /// The number, such as 460.
    pub number: u32,
    /// Whether the profile is OpenGL ES.
    pub is_es: bool,
    /// The directive.
    pub span: Span,
}

/// One `#extension` directive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExtensionDirective {
    /// The extension, or `all`.
    pub name: String,
    /// Whether the behaviour is other than `disable`.
    pub enables: bool,
    /// The index of the first token that it applies to.
    pub first_token: usize,
}

/// A text after preprocessing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Preprocessed<'a> {
    /// The active tokens. One from a macro's body has the span of the outermost use; one from an
    /// argument keeps its own, which lies inside that.
    pub tokens: Vec<Token<'a>>,
    /// The `#version`, if there is one.
    pub version: Option<Version>,
    /// The active `#extension` directives, in order.
    pub extensions: Vec<ExtensionDirective>,
    /// The files that were read, in order. Their spans lie beyond the end of the source.
    pub inclusions: Vec<Inclusion>,
    /// The name in each active `#include` that was not read.
    pub missing_includes: Vec<String>,
    /// Whether there is an active `#pragma`.
    pub has_pragmas: bool,
    /// Errors and notes.
    pub diagnostics: Vec<Diagnostic>,
}

/// Follows the directives in `source` and expands its macros.
///
/// A text without `#version` gets the predefined macros of `#version 460`.
pub fn preprocess<'a>(source: &'a str, environment: &Environment) -> Preprocessed<'a> {
    if source.len() > MAX_SOURCE_BYTES {
        let message = format!(
            "the text has {} bytes; the limit is {MAX_SOURCE_BYTES}",
            source.len()
        );
        return Preprocessed {
            diagnostics: vec![Diagnostic::error("too-long", message, Span::default())],
            ..Preprocessed::default()
        };
    }
    let lexed = lex(source);
    let mut preprocessor = Preprocessor {
        expander: Expander::new(source),
        groups: Vec::new(),
        files: include::Files::new(source, &environment.includes),
        output: Preprocessed {
            version: version(&lexed.tokens),
            diagnostics: lexed.diagnostics,
            ..Preprocessed::default()
        },
    };
    preprocessor.predefine(environment);
    preprocessor.read(&lexed.tokens);
    preprocessor.output_with_diagnostics()
}

const DIRECTIVES: [&str; 14] = [
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "error",
    "pragma",
    "extension",
    "version",
    "line",
    "include",
];

struct Preprocessor<'a, 'e> {
    files: include::Files<'e>,
    expander: Expander<'a>,
    /// The open conditionals, outermost first.
    groups: Vec<Group>,
    output: Preprocessed<'a>,
}

struct Group {
    span: Span,
    branch: Branch,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    /// No branch has been taken yet.
    Sought,
    Active,
    /// A branch was taken, or the whole conditional is skipped.
    Past,
}

impl<'a> Preprocessor<'a, '_> {
    /// Goes through one file.
    fn read(&mut self, mut rest: &[Token<'a>]) {
        let outer_groups = std::mem::take(&mut self.groups);
        while let Some((first, others)) = rest.split_first() {
            let is_directive = starts_directive(first);
            let ends =
                |token: &Token<'_>| starts_directive(token) || (is_directive && token.starts_line);
            let length = others.iter().position(ends).unwrap_or(others.len());
            if is_directive {
                self.directive(first, &others[..length]);
            } else if self.is_active() {
                let expanded = self.expander.expand(&rest[..=length]);
                self.output.tokens.extend(expanded);
            }
            if self.is_exhausted() {
                return;
            }
            rest = &others[length..];
        }
        for group in std::mem::replace(&mut self.groups, outer_groups) {
            self.report(bad_directive(
                "this conditional has no `#endif`",
                group.span,
            ));
        }
    }

    fn is_exhausted(&self) -> bool {
        self.expander.is_exhausted() || self.files.is_exhausted
    }

    fn is_active(&self) -> bool {
        self.groups
            .last()
            .is_none_or(|group| group.branch == Branch::Active)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.expander.report(diagnostic);
    }

    fn output_with_diagnostics(mut self) -> Preprocessed<'a> {
        self.output
            .diagnostics
            .extend(self.expander.into_diagnostics());
        self.output
    }

    fn predefine(&mut self, environment: &Environment) {
        let version = self.output.version.unwrap_or(Version {
            number: 460,
            is_es: false,
            span: Span::default(),
        });
        let stage = environment.stage.filter(|_| !version.is_es);
        for (name, value) in
            predefined::macros(version).chain(stage.map(|stage| (stage.macro_name(), 1)))
        {
            self.expander.define(name, Macro::number(value));
        }
        for define in &environment.defines {
            let (name, value) = define.split_once('=').unwrap_or((define, "1"));
            let line = format!("{name} {value}");
            let tokens: Vec<_> = lex(&line)
                .tokens
                .into_iter()
                .map(Token::into_owned)
                .collect();
            match Macro::parse(&tokens, Span::default()) {
                Ok((name, definition)) => {
                    self.expander.define(&name.text, definition);
                }
                Err(error) => {
                    let message = format!("in the define `{define}`: {error}");
                    self.report(Diagnostic::error("bad-define", message, Span::default()));
                }
            }
        }
    }

    fn directive(&mut self, hash: &Token<'a>, line: &[Token<'a>]) {
        let Some((name, operands)) = line.split_first() else {
            return;
        };
        let span = hash.span.join(operands.last().unwrap_or(name).span);
        let outcome = match &*name.text {
            "if" | "ifdef" | "ifndef" => {
                let branch = if self.is_active() {
                    self.test(name, operands, span)
                } else {
                    Branch::Past
                };
                self.groups.push(Group {
                    span,
                    branch,
                    has_else: false,
                });
                Ok(())
            }
            "elif" | "else" | "endif" => self.continue_group(name, operands, span),
            _ if !self.is_active() => Ok(()),
            "define" => self.define(operands, span),
            "undef" => only_name(operands, span).map(|name| self.expander.undefine(name)),
            "extension" => self.extension(operands, span),
            "version"
                if self
                    .output
                    .version
                    .is_some_and(|version| version.span == span) =>
            {
                Ok(())
            }
            "version" => Err(bad_directive(
                "expected one `#version`, with a number such as 460",
                span,
            )),
            "include" => self.include(operands, span),
            "error" => {
                let text: String = spelling(operands).chars().take(MAX_ERROR_CHARS).collect();
                Err(Diagnostic::error(
                    "error-directive",
                    format!("`#error` is reached: {text}"),
                    span,
                ))
            }
            "pragma" => {
                self.output.has_pragmas = true;
                Ok(())
            }
            "line" => Ok(()),
            _ => {
                let error =
                    bad_directive(format!("{} is not a directive", name.quoted()), name.span);
                Err(match closest(&name.text, DIRECTIVES) {
                    Some(near) => error.with_fix(format!("Change to `{near}`"), name.span, near),
                    None => error,
                })
            }
        };
        if let Err(diagnostic) = outcome {
            self.report(diagnostic);
        }
    }

    /// A condition that cannot be evaluated counts as false.
    fn test(&mut self, directive: &Token<'a>, operands: &[Token<'a>], span: Span) -> Branch {
        let holds = match &*directive.text {
            "ifdef" | "ifndef" => only_name(operands, span)
                .map(|name| self.expander.is_defined(name) == directive.is("ifdef")),
            _ => condition::holds(operands, &mut self.expander, span),
        };
        match holds.map_err(|error| self.report(error)) {
            Ok(true) => Branch::Active,
            _ => Branch::Sought,
        }
    }

    fn continue_group(
        &mut self,
        directive: &Token<'a>,
        operands: &[Token<'a>],
        span: Span,
    ) -> Result<(), Diagnostic> {
        let fault = |what| bad_directive(format!("`#{}` {what}", directive.text), span);
        let mut group = self.groups.pop().ok_or_else(|| fault("has no `#if`"))?;
        let is_seen = self.is_active();
        if !directive.is("endif") {
            let follows_else = group.has_else;
            group.has_else |= directive.is("else");
            group.branch = match group.branch {
                Branch::Sought if group.has_else => Branch::Active,
                Branch::Sought => self.test(directive, operands, span),
                _ => Branch::Past,
            };
            self.groups.push(group);
            if follows_else {
                return Err(fault("comes after `#else`"));
            }
        }
        if directive.is("elif") || operands.is_empty() || !is_seen {
            return Ok(());
        }
        Err(fault("takes nothing after it"))
    }

    fn define(&mut self, operands: &[Token<'a>], span: Span) -> Result<(), Diagnostic> {
        let (name, definition) = Macro::parse(operands, span)?;
        if self.expander.define(&name.text, definition) {
            return Ok(());
        }
        let message = format!(
            "{} is already defined differently; `#undef` it first",
            name.quoted()
        );
        Err(Diagnostic::error("macro-redefined", message, name.span))
    }

    fn extension(&mut self, operands: &[Token<'a>], span: Span) -> Result<(), Diagnostic> {
        match operands {
            [name, colon, behaviour]
                if colon.is(":")
                    && matches!(&*behaviour.text, "require" | "enable" | "warn" | "disable") =>
            {
                self.output.extensions.push(ExtensionDirective {
                    name: name.text.to_string(),
                    enables: !behaviour.is("disable"),
                    first_token: self.output.tokens.len(),
                });
                Ok(())
            }
            _ => Err(bad_directive(
                "expected a name, `:` and one of `require`, `enable`, `warn` and `disable`",
                span,
            )),
        }
    }
}

/// The first `#version`. It is found ahead of the rest, since the predefined macros depend on it.
fn version(tokens: &[Token<'_>]) -> Option<Version> {
    let start = tokens
        .windows(2)
        .position(|pair| starts_directive(&pair[0]) && pair[1].is("version"))?;
    let rest = &tokens[start + 2..];
    let line = &rest[..rest.iter().take_while(|token| !token.starts_line).count()];
    let number = line.first()?.text.parse().ok()?;
    Some(Version {
        number,
        is_es: number == 100 || line.get(1).is_some_and(|profile| profile.is("es")),
        span: tokens[start].span.join(line.last()?.span),
    })
}

fn starts_directive(token: &Token<'_>) -> bool {
    token.starts_line && token.is("#")
}

fn only_name<'t>(operands: &'t [Token<'_>], span: Span) -> Result<&'t str, Diagnostic> {
    match operands {
        [name] if name.kind == TokenKind::Identifier => Ok(&name.text),
        _ => Err(bad_directive("expected the name of one macro", span)),
    }
}

fn bad_directive(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error("bad-directive", message, span)
}

/// The tokens as text, with one space wherever the source has any.
fn spelling(tokens: &[Token<'_>]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}

/// Diagnostics, up to [`MAX_DIAGNOSTICS`] of each severity.
#[derive(Default)]
struct Findings {
    kept: Vec<Diagnostic>,
}

impl Findings {
    fn push(&mut self, diagnostic: Diagnostic) {
        let alike = self
            .kept
            .iter()
            .filter(|kept| kept.severity == diagnostic.severity);
        if alike.count() < MAX_DIAGNOSTICS {
            self.kept.push(diagnostic);
        }
    }
}
