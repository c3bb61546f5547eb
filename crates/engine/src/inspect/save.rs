//! Files to save: an open module a piece at a time, and the content of a gzip file.

use spvlens_container::write_c_array;

use spvlens_module::{Module, TextOptions};
use spvlens_protocol::inspect::{Decompressed, Format, Save, Saved};
use spvlens_protocol::{Refusal, RefusalCode};

use crate::limits::{SAVED_ROWS, SAVED_WORDS};

/// Writing to a vector cannot fail, so those results are dropped.
pub(crate) fn save(module: &Module, request: &Save) -> Result<Saved, Refusal> {
    let is_excerpt = request.format == Format::Assembly && request.end.is_some();
    if let Some(error) = module.form_error().filter(|_| !is_excerpt) {
        return Err(RefusalCode::IncompleteModule.because(format!(
            "instructions would be missing, because of this error: {error}"
        )));
    }
    let (total, step) = match request.format {
        Format::Assembly => (
            module
                .instructions()
                .len()
                .min(request.end.unwrap_or(u32::MAX) as usize),
            SAVED_ROWS,
        ),
        Format::Binary | Format::C => (module.words().len(), SAVED_WORDS),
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
        Format::C => _ = write_c_array(module.words(), part, &mut bytes),
        Format::Binary => bytes.extend(
            module.words()[part]
                .iter()
                .flat_map(|word| word.to_le_bytes()),
        ),
    }
    Ok(Saved { bytes, next })
}

/// Opening the file has reported any damage to its gzip data.
pub(crate) fn decompress(file: &[u8]) -> Decompressed {
    let content = spvlens_container::decompress(file);
    Decompressed {
        bytes: content.map_or_else(|| file.to_vec(), |(bytes, _)| bytes),
    }
}
