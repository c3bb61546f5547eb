//! An open module as a file, a piece at a time.

use std::io::Write;

use spvlens_module::{Module, TextOptions};
use spvlens_protocol::inspect::{Format, Save, Saved};

use crate::limits::{SAVED_ROWS, SAVED_WORDS};

const WORDS_IN_A_LINE: usize = 8;

/// Writing to a vector cannot fail, so those results are dropped.
pub(crate) fn save(module: &Module, request: &Save) -> Result<Saved, String> {
    let is_excerpt = request.format == Format::Assembly && request.end.is_some();
    if let Some(error) = module.form_error().filter(|_| !is_excerpt) {
        return Err(format!(
            "instructions would be missing, because of this error: {error}"
        ));
    }
    let (total, step) = match request.format {
        Format::Assembly => (
            module
                .instructions()
                .len()
                .min(request.end.unwrap_or(u32::MAX) as usize),
            SAVED_ROWS,
        ),
        _ => (module.words().len(), SAVED_WORDS),
    };
    let start = total.min(request.start as usize);
    let (part, mut bytes) = (start..total.min(start + step), Vec::new());
    let next = (part.end < total).then_some(part.end as u32);
    match request.format {
        Format::Assembly => {
            _ = module.write_part(
                part,
                TextOptions {
                    raw_id: request.raw_ids,
                    no_header: request.end.is_some(),
                    ..Default::default()
                },
                &mut bytes,
            )
        }
        Format::C => {
            if start == 0 {
                _ = writeln!(
                    bytes,
                    "#include <stdint.h>\n\nstatic const uint32_t spirv_words[{total}] = {{"
                );
            }
            for line in module.words()[part].chunks(WORDS_IN_A_LINE) {
                bytes.extend(b"   ");
                line.iter()
                    .for_each(|word| _ = write!(bytes, " {word:#010x},"));
                bytes.push(b'\n');
            }
            if next.is_none() {
                bytes.extend(b"};\n");
            }
        }
        _ => bytes.extend(
            module.words()[part]
                .iter()
                .flat_map(|word| word.to_le_bytes()),
        ),
    }
    Ok(Saved { bytes, next })
}
