//! The preprocessor (GLSL 4.60, section 3.3), with glslang's strings and `#` operator.

mod assumptions;
mod branches;
mod condition;
mod definition;
mod expand;
mod include;
mod macros;
mod predefined;

use spvlens_diagnostic::{Diagnostic, Span, closest};

pub use self::assumptions::{Assumptions, Reachability};
pub use self::branches::{Branches, SkippedBranch};
use self::branches::{Test, Tracker};
use self::definition::Macro;
use self::expand::Expander;
pub use self::include::{Include, Inclusion};
pub use self::macros::Macros;
use crate::limits::{
    MAX_DIAGNOSTICS, MAX_ERROR_CHARS, MAX_SOURCE_BYTES, WORK_PER_BUILD, WORK_PER_TOKEN,
};
use crate::{Stage, Token, TokenKind, lex, lex_at};

/// What a compiler is told besides the text.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// The stage. Without one, no stage macro is defined.
    pub stage: Option<Stage>,
    /// Macros to define first, each `NAME` (which is then 1) or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The files that an `#include` may name.
    pub includes: Vec<Include>,
}

/// One of several ways in which a text is compiled.
#[derive(Clone, Debug)]
pub struct Build {
    /// The part of the text that is compiled.
    pub part: Span,
    /// The stage, which takes the place of the environment's.
    pub stage: Option<Stage>,
    /// Further macros.
    pub assumptions: Assumptions,
    /// The offset beyond which included files lie, so that those of several builds stay apart. It is
    /// the length of the text at least.
    pub last_offset: usize,
    /// Whether a word is a keyword here: one that makes a skipped branch worth another build.
    pub is_keyword: fn(&str) -> bool,
}

/// What `#version` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// The same for those in a branch that another build could take.
    pub skipped_includes: Vec<String>,
    /// Whether there is an active `#pragma`.
    pub has_pragmas: bool,
    /// Errors, warnings and notes.
    pub diagnostics: Vec<Diagnostic>,
}

/// Follows the directives in `source` and expands its macros.
///
/// A text without `#version` gets the predefined macros of `#version 460`.
pub fn preprocess<'a>(source: &'a str, environment: &'a Environment) -> Preprocessed<'a> {
    let build = Build {
        part: Span::new(0, source.len()),
        stage: environment.stage,
        assumptions: Assumptions::default(),
        last_offset: source.len(),
        is_keyword: |_| false,
    };
    preprocess_build(source, environment, &build).0
}

/// The same for one build, with the branches that others could take.
pub fn preprocess_build<'a>(
    source: &'a str,
    environment: &'a Environment,
    build: &Build,
) -> (Preprocessed<'a>, Branches) {
    if source.len() > MAX_SOURCE_BYTES {
        let message = format!(
            "the text has {} bytes; the limit is {MAX_SOURCE_BYTES}",
            source.len()
        );
        let refused = Preprocessed {
            diagnostics: vec![Diagnostic::error("too-long", message, Span::default())],
            ..Preprocessed::default()
        };
        return (refused, Branches::default());
    }
    let part = &source[build.part.range()];
    let lexed = lex_at(part, build.part.start);
    let version = version(&lexed.tokens);
    // OpenGL ES has no stage macros.
    let is_stage_open = build.stage.is_none() && !version.is_some_and(|it| it.is_es);
    let mut preprocessor = Preprocessor {
        expander: Expander::new(part, build.part.start),
        groups: Vec::new(),
        files: include::Files::new(build.last_offset, &environment.includes),
        tracker: Tracker::new(&build.assumptions, build.is_keyword, is_stage_open),
        is_keyword: build.is_keyword,
        output: Preprocessed {
            // Most texts keep about as many tokens, and growing to that would need twice the memory.
            tokens: Vec::with_capacity(lexed.tokens.len()),
            version,
            diagnostics: lexed.diagnostics,
            ..Preprocessed::default()
        },
    };
    preprocessor.predefine(environment, build);
    preprocessor.read(lexed.tokens);

    let Preprocessor {
        mut expander,
        files,
        tracker,
        mut output,
        ..
    } = preprocessor;
    let expansion = WORK_PER_TOKEN * expander.spent();
    let work = WORK_PER_BUILD + part.len() + files.bytes_read() + expansion;
    output.diagnostics.extend(expander.resume(0));
    (output, tracker.finish(&expander, work))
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
    files: include::Files<'a>,
    expander: Expander<'a>,
    /// The open conditionals, outermost first.
    groups: Vec<Group>,
    tracker: Tracker<'e>,
    is_keyword: fn(&str) -> bool,
    output: Preprocessed<'a>,
}

struct Group {
    span: Span,
    branch: Branch,
    has_else: bool,
    /// Whether it stands in active text.
    is_seen: bool,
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
    /// Goes through the tokens of one file. They move to the output, so that they are never held twice.
    fn read(&mut self, mut unread: Vec<Token<'a>>) {
        let outer_groups = std::mem::take(&mut self.groups);
        unread.reverse();
        while let Some((first, others)) = unread.split_last() {
            let is_directive = starts_directive(first);
            let ends =
                |token: &Token<'_>| starts_directive(token) || (is_directive && token.starts_line);
            let beyond = others.iter().rposition(ends).map_or(0, |next| next + 1);
            let piece = &mut unread[beyond..];
            piece.reverse();
            if !self.is_active() {
                self.tracker.skip(piece);
            }
            if is_directive {
                self.directive(&piece[0], &piece[1..]);
            } else if self.is_active() {
                self.tracker.written_text(piece, &self.expander);
                piece.reverse();
                let output = &mut self.output.tokens;
                let start = output.len();
                self.expander.expand_into(&mut unread, beyond, output);
                self.tracker.expanded_text(&output[start..]);
            }
            if self.is_exhausted() {
                return;
            }
            unread.truncate(beyond);
        }
        for group in std::mem::replace(&mut self.groups, outer_groups) {
            if group.is_seen {
                self.tracker.leave();
            }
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

    fn predefine(&mut self, environment: &Environment, build: &Build) {
        let version = self.output.version.unwrap_or(Version {
            number: 460,
            is_es: false,
            span: Span::default(),
        });
        let stage = build.stage.filter(|_| !version.is_es);
        for (name, value) in
            predefined::macros(version).chain(stage.map(|stage| (stage.macro_name(), 1)))
        {
            self.expander.define(name, Macro::number(value));
        }
        for (name, value) in build.assumptions.exact() {
            self.expander.define(name, Macro::number(value));
            self.expander.leave_open(name);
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
        let span = hash.span().join(operands.last().unwrap_or(name).span());
        let outcome = match &*name.text {
            "if" | "ifdef" | "ifndef" => {
                let (is_seen, mut branch) = (self.is_active(), Branch::Past);
                if is_seen {
                    self.tracker.enter();
                    branch = self.begin_branch(Branch::Sought, name, operands, span);
                }
                self.groups.push(Group {
                    span,
                    branch,
                    has_else: false,
                    is_seen,
                });
                Ok(())
            }
            "elif" | "else" | "endif" => self.continue_group(name, operands, span),
            "include" if self.tracker.is_skipping() => {
                self.skip_include(operands);
                Ok(())
            }
            _ if !self.is_active() => Ok(()),
            "define" => self.define(operands, span),
            "undef" => only_name(operands, span).map(|name| {
                self.expander.undefine(name);
                self.tracker.undefine(name);
            }),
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
                    bad_directive(format!("{} is not a directive", name.quoted()), name.span());
                Err(match closest(&name.text, DIRECTIVES) {
                    Some(near) => error.with_fix(format!("Change to `{near}`"), name.span(), near),
                    None => error,
                })
            }
        };
        if let Err(diagnostic) = outcome {
            self.report(diagnostic);
        }
    }

    /// Goes from the branch `before` to the one that `directive` begins, in active text.
    /// A condition that cannot be evaluated counts as false.
    fn begin_branch(
        &mut self,
        before: Branch,
        directive: &Token<'a>,
        operands: &[Token<'a>],
        span: Span,
    ) -> Branch {
        let is_due = before == Branch::Sought;
        let (mut test, mut holds) = (None, true);
        if !directive.is("else") && (is_due || self.tracker.may_reach_next()) {
            let tracker = &self.tracker;
            let read = |expander: &mut Expander<'a>| {
                let test = read_test(directive, operands, span, expander, tracker)?;
                let value = condition::evaluate(&test.tokens, &|it| Some(tracker.value(it)), span)?;
                Ok((test, value != Some(0)))
            };
            let outcome = match is_due {
                true => read(&mut self.expander),
                false => self.expander.quietly(read),
            };
            let (read, value) = outcome.unwrap_or_else(|error| {
                if is_due {
                    self.report(error);
                }
                (Test::default(), false)
            });
            (test, holds) = (Some(read), value);
        }
        self.tracker.branch(span, test, is_due && holds);
        match (is_due, holds) {
            (true, true) => Branch::Active,
            (true, false) => Branch::Sought,
            (false, _) => Branch::Past,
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
        let is_seen = group.is_seen;
        if is_seen && directive.is("endif") {
            self.tracker.leave();
        }
        if !directive.is("endif") {
            let follows_else = group.has_else;
            group.has_else |= directive.is("else");
            if is_seen {
                group.branch = self.begin_branch(group.branch, directive, operands, span);
            }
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
        let is_default =
            self.tracker.define(&name.text, &operands[1..]) && definition.parameter_count.is_none();
        let agrees = self.expander.define(&name.text, definition);
        if is_default {
            self.expander.leave_open(&name.text);
        }
        if agrees {
            return Ok(());
        }
        let message = format!(
            "{} is already defined differently; `#undef` it first",
            name.quoted()
        );
        Err(Diagnostic::error("macro-redefined", message, name.span()))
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

/// The condition of an `#if`, `#ifdef`, `#ifndef` or `#elif`.
fn read_test<'a>(
    directive: &Token<'a>,
    operands: &[Token<'a>],
    span: Span,
    expander: &mut Expander<'a>,
    tracker: &Tracker<'_>,
) -> Result<Test, Diagnostic> {
    let written = spelling(operands);
    let (mut line, mut spellings) = (
        operands.to_vec(),
        [written.clone(), format!("!({written})")],
    );
    if directive.is("ifdef") || directive.is("ifndef") {
        let name = only_name(operands, span)?;
        spellings = [format!("defined({name})"), format!("!defined({name})")];
        line.insert(0, Token::new(TokenKind::Identifier, "defined", span));
    }
    if directive.is("ifndef") {
        spellings.reverse();
        line.insert(0, Token::new(TokenKind::Punctuator, "!", span));
    }
    let tokens = condition::expanded(&line, expander, &|name| tracker.is_open(name))?;
    Ok(Test {
        tokens: tokens.into_iter().map(Token::into_owned).collect(),
        names: condition::names(operands),
        spellings,
    })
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
        span: tokens[start].span().join(line.last()?.span()),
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
