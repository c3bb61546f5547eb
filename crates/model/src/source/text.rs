//! One embedded text, and the numbers that `#line` gives its lines.

use super::Location;

#[derive(Debug)]
pub(super) struct Text {
    /// With LF for every line end.
    text: String,
    /// Where each line starts.
    starts: Vec<u32>,
    runs: Vec<Run>,
}

/// Lines that are numbered one after another.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Run {
    pub(super) name: u32,
    /// The number of the first, and its index in the text.
    number: u32,
    index: u32,
    count: u32,
}

impl Run {
    pub(super) fn index_of(self, number: u32) -> Option<u32> {
        number
            .checked_sub(self.number)
            .filter(|&step| step < self.count)
            .map(|step| self.index + step)
    }
}

impl Text {
    /// `name` is the file's own, and `name_for` gives that of a file which a directive names.
    pub(super) fn new(bytes: &[u8], name: u32, name_for: &mut dyn FnMut(&str) -> u32) -> Self {
        let text = String::from_utf8_lossy(bytes)
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let (mut starts, mut runs, mut start) = (Vec::new(), Vec::new(), 0);
        let mut run = Run {
            name,
            number: 1,
            index: 0,
            count: 0,
        };
        for line in text.split_inclusive('\n') {
            starts.push(start);
            start += line.len() as u32;
            match directive(line) {
                Some((number, file)) => {
                    runs.push(run);
                    run = Run {
                        name: file.map_or(run.name, |file| name_for(&file)),
                        number,
                        index: starts.len() as u32,
                        count: 0,
                    };
                }
                None => run.count += 1,
            }
        }
        runs.push(run);
        runs.retain(|run| run.count > 0);
        Self { text, starts, runs }
    }

    pub(super) fn line_count(&self) -> usize {
        self.starts.len()
    }

    pub(super) fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The text before the line at `index`, and that line.
    pub(super) fn line(&self, index: u32) -> Option<(&str, &str)> {
        let start = *self.starts.get(index as usize)? as usize;
        let end = self
            .starts
            .get(index as usize + 1)
            .map_or(self.text.len(), |&end| end as usize);
        Some((
            &self.text[..start],
            self.text[start..end].trim_end_matches('\n'),
        ))
    }

    pub(super) fn location(&self, index: u32) -> Option<Location> {
        let run = self.runs.get(
            self.runs
                .partition_point(|run| run.index + run.count <= index),
        )?;
        Some(Location {
            name: run.name,
            number: run.number.checked_add(index.checked_sub(run.index)?)?,
        })
    }
}

/// The number of the next line and perhaps its file, from `#line 12 "a.h"`.
fn directive(line: &str) -> Option<(u32, Option<String>)> {
    let rest = line
        .trim_start()
        .strip_prefix('#')?
        .trim_start()
        .strip_prefix("line")?;
    let number = rest.split_whitespace().next()?.parse().ok()?;
    let file = rest
        .split_once('"')
        .and_then(|(_, rest)| rest.rsplit_once('"'));
    Some((number, file.map(|(file, _)| file.replace(r"\\", r"\"))))
}
