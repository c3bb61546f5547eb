//! Standard output, on which a module's strings cannot steer a terminal.

use std::io::{self, IsTerminal, Write};

/// The first byte, in UTF-8, of the controls from U+0080 to U+009F.
const C1_LEAD: u8 = 0xc2;

/// A file or a pipe gets the exact bytes.
pub(crate) fn output() -> Box<dyn Write> {
    let out = io::stdout().lock();
    if out.is_terminal() {
        Box::new(Escaped {
            out,
            holds_lead: false,
        })
    } else {
        Box::new(out)
    }
}

/// Writes each control character but the tab and the line feed as `\xNN`.
struct Escaped<W> {
    out: W,
    holds_lead: bool,
}

impl<W: Write> Write for Escaped<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut safe = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            let follows_lead = std::mem::replace(&mut self.holds_lead, byte == C1_LEAD);
            let is_c1 = follows_lead && (0x80..0xa0).contains(&byte);
            safe.extend((follows_lead && !is_c1).then_some(C1_LEAD));
            match byte {
                C1_LEAD => {}
                _ if is_c1 || (byte.is_ascii_control() && !matches!(byte, b'\t' | b'\n')) => {
                    write!(safe, "\\x{byte:02x}")?
                }
                _ => safe.push(byte),
            }
        }
        self.out.write_all(&safe).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::Escaped;

    #[test]
    fn controls_are_spelled_out_wherever_the_writes_are_cut() {
        let text = "a\u{1b}[2J\r\u{9b}\u{7f}\t°é\n".as_bytes();
        for size in 1..text.len() {
            let mut escaped = Escaped {
                out: Vec::new(),
                holds_lead: false,
            };
            text.chunks(size)
                .for_each(|chunk| escaped.write_all(chunk).unwrap());
            assert_eq!(escaped.out, "a\\x1b[2J\\x0d\\x9b\\x7f\t°é\n".as_bytes());
        }
    }
}
