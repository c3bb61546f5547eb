//! `spvlens dis` and `spvlens asm`.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use spvlens_engine::{Assembly, Contents, Disassembly, TextOptions};
use spvlens_protocol::record;

use crate::Failure;
use crate::arguments::{Asm, Dis};
use crate::commands::Done;
use crate::input::{Input, Source};
use crate::report::Reporter;

pub(crate) fn dis(arguments: &Dis, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let Some((name, file)) = read(&arguments.file, reporter, Disassembly::read)? else {
        return Ok(());
    };
    let options = record!(TextOptions {
        raw_id: arguments.raw_id,
        no_header: arguments.no_header,
        no_indent: arguments.no_indent,
        offsets: arguments.offsets,
    });
    let output = arguments.output.as_deref().unwrap_or(Path::new("-"));
    let written = if file.has_module() {
        write(output, out, |out| file.write(options, out))
    } else {
        Ok(())
    };
    let (in_text, in_binary): (Vec<_>, Vec<_>) = file
        .diagnostics()
        .into_iter()
        .partition(|it| it.line.is_some());
    reporter.in_text(&Source::whole(&name, file.text()), &in_text);
    reporter.in_binary(&name, &in_binary);
    written
}

pub(crate) fn asm(arguments: &Asm, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let assemble = |file: Contents<'_>| {
        Assembly::of(
            &file,
            arguments.preserve_numeric_ids,
            arguments.target_env.as_deref(),
        )
    };
    let Some((name, assembly)) = read(&arguments.file, reporter, assemble)? else {
        return Ok(());
    };
    reporter.in_text(&Source::whole(&name, &assembly.text), &assembly.diagnostics);
    assembly.bytes.map_or(Ok(()), |bytes| {
        write(&arguments.output, out, |out| out.write_all(&bytes))
    })
}

/// The file's name and what `convert` makes of it, unless it is too large.
pub(crate) fn read<T>(
    path: &Path,
    reporter: &mut Reporter,
    convert: impl FnOnce(Contents<'static>) -> T,
) -> Result<Option<(String, T)>, Failure> {
    let input = Input::open(path)?;
    let (name, mut refusal) = (input.name.clone(), spvlens_engine::refuse_size(input.size));
    if refusal.is_none() {
        // The size of a pipe is known only now.
        let bytes = input.bytes()?;
        refusal = spvlens_engine::refuse_size(bytes.len() as u64);
        if refusal.is_none() {
            return Ok(Some((name, convert(bytes))));
        }
    }
    reporter.in_binary(&name, refusal.as_slice());
    Ok(None)
}

/// Has `content` write to the file at `path`, or to `out` for `-`.
fn write(
    path: &Path,
    out: &mut dyn Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Done {
    if path == Path::new("-") {
        return content(out)
            .and_then(|()| out.flush())
            .map_err(Failure::Output);
    }
    let written = File::create(path).and_then(|mut file| content(&mut file));
    written.map_err(|source| Failure::Write {
        name: path.display().to_string(),
        source,
    })
}
