//! Which file a span lies in.

use spvlens_diagnostic::{Diagnostic, Location, Positions, Span};
use spvlens_glsl::{Include, Inclusion};

/// Tells where the spans of a [`Shader`](crate::Shader) lie. Those of an included file lie beyond
/// the end of the source.
pub struct Places<'a> {
    source_length: usize,
    source: Positions<'a>,
    files: Vec<(&'a str, Positions<'a>)>,
    inclusions: &'a [Inclusion],
}

/// Where something stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    /// In the source: the thing itself, or the `#include` that brought it.
    pub span: Span,
    /// The name of the included file, if it lies in one.
    pub file: Option<&'a str>,
    /// Its line in its own file, from 1.
    pub line: usize,
}

/// The start of a span, in a form that is the same in every build.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    /// Its offset in the source, or that of the `#include` that brought it.
    pub(crate) in_source: u32,
    /// The index of the included file, and its offset there.
    in_file: Option<(u32, u32)>,
}

impl Position {
    pub(crate) fn of(span: Span, inclusions: &[Inclusion]) -> Self {
        let inclusion = inclusion_of(span, inclusions);
        Self {
            in_source: inclusion.map_or(span.start, |it| it.directive.start) as u32,
            in_file: inclusion.map(|it| (it.file as u32, (span.start - it.start) as u32)),
        }
    }
}

fn inclusion_of(span: Span, inclusions: &[Inclusion]) -> Option<&Inclusion> {
    inclusions[..inclusions.partition_point(|it| it.start <= span.start)].last()
}

impl<'a> Places<'a> {
    /// For what `source` gave with these `includes`.
    pub fn new(source: &'a str, includes: &'a [Include], inclusions: &'a [Inclusion]) -> Self {
        let files = includes
            .iter()
            .map(|file| (&*file.name, Positions::new(&file.text)));
        Self {
            source_length: source.len(),
            source: Positions::new(source),
            files: files.collect(),
            inclusions,
        }
    }

    /// Where `span` starts.
    pub fn of(&self, span: Span) -> Place<'a> {
        let Some(inclusion) = inclusion_of(span, self.inclusions) else {
            let span = Span::new(span.start, span.end.min(self.source_length));
            return Place {
                span,
                file: None,
                line: self.source.at(span.start).line,
            };
        };
        let (name, positions) = &self.files[inclusion.file];
        Place {
            span: inclusion.directive,
            file: Some(name),
            line: positions.at(span.start - inclusion.start).line,
        }
    }

    /// Moves a finding in an included file to its `#include`, and says where it really is.
    pub(crate) fn relocate(&self, diagnostic: &mut Diagnostic) {
        let Location::Text(span) = diagnostic.location else {
            return;
        };
        let Place { span, file, line } = self.of(span);
        diagnostic.location = span.into();
        diagnostic
            .fix
            .take_if(|fix| fix.span.end > self.source_length);
        if let Some(file) = file {
            diagnostic
                .message
                .insert_str(0, &format!("in `{file}`, line {line}: "));
        }
    }
}
