//! Indented lists under titles, and the parts of those that `reflect` and `pipeline` share.

use std::io::{self, Write};

use spvlens_protocol::Severity;
use spvlens_protocol::reflect::{Connection, Heap};

pub(crate) struct Outline<'a> {
    out: &'a mut dyn Write,
    is_empty: bool,
}

impl<'a> Outline<'a> {
    pub(crate) fn new(out: &'a mut dyn Write) -> Self {
        Self {
            out,
            is_empty: true,
        }
    }

    pub(crate) fn list<T>(
        &mut self,
        title: &str,
        items: &[T],
        item: impl Fn(&mut Self, &T) -> io::Result<()>,
    ) -> io::Result<()> {
        if !items.is_empty() {
            writeln!(
                self.out,
                "{}{title}",
                if std::mem::take(&mut self.is_empty) {
                    ""
                } else {
                    "\n"
                }
            )?;
        }
        items.iter().try_for_each(|it| item(self, it))
    }

    /// The parts that are there, with commas between them.
    pub(crate) fn line(
        &mut self,
        depth: usize,
        parts: impl IntoIterator<Item = Option<String>>,
    ) -> io::Result<()> {
        let line = Vec::from_iter(parts.into_iter().flatten())
            .join(", ")
            .replace('\n', "\\n");
        writeln!(self.out, "{:1$}{line}", "", 2 * depth)
    }

    pub(crate) fn heap(&mut self, it: &Heap) -> io::Result<()> {
        self.line(1, [Some(format!("{}: {}", it.builtin, it.name))])?;
        it.describe_contents()
            .into_iter()
            .try_for_each(|entry| self.line(2, [Some(entry)]))
    }

    pub(crate) fn connection(&mut self, it: &Connection) -> io::Result<()> {
        self.line(1, [Some(format!("{} and {}", it.producer, it.consumer))])?;
        it.remark
            .iter()
            .try_for_each(|remark| self.line(2, [Some(remark.clone())]))?;
        let mut joints = it.variables.iter().chain(&it.conflicts);
        joints.try_for_each(|it| {
            self.line(
                2,
                [Some(format!(
                    "{}: {} at {}: {}",
                    it.severity.map_or("ok", Severity::name),
                    it.name,
                    it.place,
                    it.message
                ))],
            )
        })
    }
}
