//! Text on standard output, in colour where that is wanted.

use std::io::{self, BufWriter, Stdout, Write};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};

#[derive(Clone, Copy)]
pub(super) enum Ink {
    Plain,
    Title,
    Place,
    Removed { is_changed: bool },
    Added { is_changed: bool },
}

pub(super) enum Painter<'a> {
    Plain(&'a mut dyn Write),
    /// The command's usual output would spell out the escapes of the colours too.
    Coloured(BufWriter<AutoStream<Stdout>>),
}

impl<'a> Painter<'a> {
    pub(super) fn new(out: &'a mut dyn Write) -> Self {
        match AutoStream::choice(&io::stdout()) {
            ColorChoice::Never => Self::Plain(out),
            _ => Self::Coloured(BufWriter::new(anstream::stdout())),
        }
    }

    pub(super) fn has_colour(&self) -> bool {
        matches!(self, Self::Coloured(_))
    }

    /// Control characters are spelled out, so that a name can neither steer a terminal nor start a line.
    pub(super) fn put(&mut self, ink: Ink, text: &str) -> io::Result<()> {
        let style = match self {
            Self::Plain(_) => Style::new(),
            Self::Coloured(_) => style_of(ink),
        };
        let out = self.out();
        style.write_to(out)?;
        let mut rest = text;
        while let Some((at, control)) = rest.char_indices().find(|it| it.1.is_control()) {
            write!(out, "{}\\x{:02x}", &rest[..at], u32::from(control))?;
            rest = &rest[at + control.len_utf8()..];
        }
        out.write_all(rest.as_bytes())?;
        style.write_reset_to(out)
    }

    /// The same, and a line break.
    pub(super) fn line(&mut self, ink: Ink, text: &str) -> io::Result<()> {
        self.put(ink, text)?;
        self.end_line()
    }

    pub(super) fn end_line(&mut self) -> io::Result<()> {
        self.out().write_all(b"\n")
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.out().flush()
    }

    fn out(&mut self) -> &mut dyn Write {
        match self {
            Self::Plain(out) => out,
            Self::Coloured(out) => out,
        }
    }
}

fn style_of(ink: Ink) -> Style {
    let marked = |colour: AnsiColor, is_changed| match is_changed {
        true => colour.on_default().invert(),
        false => colour.on_default(),
    };
    match ink {
        Ink::Plain => Style::new(),
        Ink::Title => Style::new().bold(),
        Ink::Place => AnsiColor::Cyan.on_default(),
        Ink::Removed { is_changed } => marked(AnsiColor::Red, is_changed),
        Ink::Added { is_changed } => marked(AnsiColor::Green, is_changed),
    }
}
