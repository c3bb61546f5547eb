//! The format of shared links.
//!
//! Version 1 is `1.` and then, in base64 for URLs, a zlib stream of fields. Each field follows its
//! length as a little-endian 32-bit word. They are the route, the text, and then the role, the name
//! and the content of each file. Links that exist must open in every later release.

use std::io::{Read, Write};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use spvlens_protocol::share::{Bundle, BundledFile, MAX_BUNDLE_BYTES, MAX_PACKED_BYTES, Packed};

const VERSION: u32 = 1;

/// The route, the text and a thousand files.
const MAX_FIELDS: usize = 3002;

pub(crate) fn pack(bundle: &Bundle) -> Packed {
    let files = bundle
        .files
        .iter()
        .flat_map(|it| [it.role.name().as_bytes(), it.name.as_bytes(), &it.bytes]);
    let mut content = Vec::new();
    for field in [bundle.route.as_bytes(), bundle.text.as_bytes()]
        .into_iter()
        .chain(files)
    {
        content.extend((field.len() as u32).to_le_bytes());
        content.extend(field);
    }
    let compress = || {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
        encoder
            .write_all(&content)
            .and_then(|()| encoder.finish())
            .ok()
    };
    let text = (content.len() <= MAX_BUNDLE_BYTES as usize
        && 2 + 3 * bundle.files.len() <= MAX_FIELDS)
        .then(compress)
        .flatten()
        .map(|it| format!("{VERSION}.{}", BASE64_URL_SAFE_NO_PAD.encode(it)));
    Packed {
        text: text.filter(|it| bundle.is_for_storage || it.len() <= MAX_PACKED_BYTES as usize),
    }
}

pub(crate) fn unpack(text: &str) -> Result<Bundle, String> {
    const DAMAGED: &str = "it is cut short or damaged; chat and mail programs often cut long links, so ask for it again as a file";
    // Mail breaks long lines, and a sentence may end right after a link.
    let text = String::from_iter(
        text.trim_end_matches(['.', ',', ')', '>', '='])
            .split_whitespace(),
    );
    let (version, digits) = text
        .split_once('.')
        .and_then(|it| Some((it.0.parse::<u32>().ok()?, it.1)))
        .ok_or("it does not start with a format number")?;
    if version != VERSION {
        return Err(format!(
            "it is in format {version}, and this site reads format {VERSION}; it may be from a newer release"
        ));
    }
    if let Some((index, stray)) = digits
        .char_indices()
        .find(|it| !it.1.is_ascii_alphanumeric() && !"-_".contains(it.1))
    {
        return Err(format!(
            "its character {} is `{stray}`, which is not valid in a link",
            text.len() - digits.len() + index + 1
        ));
    }
    let (compressed, mut content) = (
        BASE64_URL_SAFE_NO_PAD.decode(digits).map_err(|_| DAMAGED)?,
        Vec::new(),
    );
    ZlibDecoder::new(&compressed[..])
        .take(u64::from(MAX_BUNDLE_BYTES) + 1)
        .read_to_end(&mut content)
        .map_err(|_| DAMAGED)?;
    if content.len() > MAX_BUNDLE_BYTES as usize {
        return Err(format!(
            "it unpacks to more than the limit of {} MiB",
            MAX_BUNDLE_BYTES >> 20
        ));
    }

    let (mut rest, mut fields) = (&content[..], Vec::new());
    while let Some((&length, after)) = rest.split_first_chunk() {
        let field;
        (field, rest) = after
            .split_at_checked(u32::from_le_bytes(length) as usize)
            .filter(|_| fields.len() < MAX_FIELDS)
            .ok_or(DAMAGED)?;
        fields.push(field);
    }
    let string = |field: &[u8]| String::from_utf8_lossy(field).into_owned();
    match fields
        .split_first_chunk()
        .map(|(head, files)| (head, files.as_chunks()))
    {
        Some(([route, text], (files, []))) if rest.is_empty() => {
            let file = |&[role, name, bytes]: &[&[u8]; 3]| BundledFile {
                role: string(role).into(),
                name: string(name),
                bytes: bytes.to_vec(),
            };
            Ok(Bundle {
                route: string(route),
                text: string(text),
                files: files.iter().map(file).collect(),
                is_for_storage: false,
            })
        }
        _ => Err(DAMAGED.to_owned()),
    }
}
