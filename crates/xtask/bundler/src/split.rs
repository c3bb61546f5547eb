//! Splits a program into a main module and chunks, and packs the chunks as `web/chunks.js` reads them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use wasm_split_cli_support::{Options, transform};

/// A shared piece of more bytes gets a pack of its own. Smaller ones are repeated in each chunk's pack,
/// since one download compresses a third better than a hundred.
const MAX_REPEATED_BYTES: usize = 60_000;

/// Chunks of the page that are seldom of use without another. Each loads that one too, and repeats none of its pieces.
const BASES: [(&str, &str); 15] = [
    ("intake", "inspect"),
    ("input_checks", "intake"),
    ("destinations", "intake"),
    ("reader", "intake"),
    ("searching", "inspect"),
    ("container", "searching"),
    ("assembly", "inspect"),
    ("selection", "reader"),
    ("code", "reader"),
    ("problems", "reader"),
    ("needs", "reader"),
    ("interface", "reader"),
    ("pictures", "reader"),
    ("compare", "inspect"),
    ("comparison", "compare"),
];

/// The same for the engine.
const ENGINE_BASES: [(&str, &str); 6] = [
    ("details", "reading"),
    ("code", "validation"),
    ("needs", "validation"),
    ("pipeline", "needs"),
    ("compare", "needs"),
    ("descriptions", "reference"),
];

/// The file in which [`split`] leaves a [`Split`] for [`pack`].
const RECORD: &str = "split.json";

/// Writes `main.wasm` into the folder `scratch`, and beside it each piece as another `.wasm` file.
pub(crate) fn split(name: &str, whole: &Path, scratch: &Path) -> Result<()> {
    let (bytes, loader) = (fs::read(whole)?, format!("./{name}-chunks.js"));
    let main = scratch.join("main.wasm");
    let mut options = Options::new(&bytes);
    (options.output_dir, options.main_out_path, options.link_name) = (scratch, &main, &loader);
    let split =
        transform(options).map_err(|error| anyhow!("cannot split the {name}: {error:#}"))?;
    let pieces = split.split_modules;
    let index = |stem: &String| {
        let has_stem = |piece: &PathBuf| piece.file_stem().is_some_and(|it| it == &**stem);
        let index = pieces.iter().position(has_stem);
        index.context("the splitter names a piece that it did not write")
    };
    let mut chunks = BTreeMap::new();
    for (chunk, stems) in split.prefetch_map {
        chunks.insert(chunk, stems.iter().map(index).collect::<Result<Vec<_>>>()?);
    }
    let record = serde_json::to_vec(&(pieces, chunks))?;
    Ok(fs::write(scratch.join(RECORD), record)?)
}

/// Packs the pieces in `scratch`, which may have been optimized since the split, into `assets`.
pub(crate) fn pack(name: &str, scratch: &Path, assets: &Path) -> Result<()> {
    let (pieces, chunks) = serde_json::from_slice(&fs::read(scratch.join(RECORD))?)?;
    Split { pieces, chunks }.pack(name, assets)
}

struct Split {
    pieces: Vec<PathBuf>,
    /// Each chunk with the indexes of its pieces.
    chunks: BTreeMap<String, Vec<usize>>,
}

impl Split {
    /// Writes the packs, and the script from which the main module imports its loaders.
    fn pack(&self, name: &str, assets: &Path) -> Result<()> {
        let mut script = format!(
            "import {{ initSync }} from \"./{name}.js\";\nimport {{ loader }} from \"./chunks.js\";\nconst chunk = loader(() => initSync());\n"
        );
        for chunk in self.chunks.keys() {
            let mut files = Vec::new();
            for (file, pack) in self.packs_of(
                chunk,
                if name == "page" {
                    &BASES
                } else {
                    &ENGINE_BASES
                },
            )? {
                let file = format!("{name}-{file}.pack.wasm");
                fs::write(assets.join(&file), pack)?;
                files.push(file);
            }
            writeln!(
                script,
                "export const __wasm_split_load_{chunk} = chunk({files:?});"
            )?;
        }
        Ok(fs::write(assets.join(format!("{name}-chunks.js")), script)?)
    }

    /// The packs that `chunk` loads, by their names. Hosts compress them, since their files end in `.wasm`.
    fn packs_of(&self, chunk: &str, bases: &[(&str, &str)]) -> Result<BTreeMap<String, Vec<u8>>> {
        let mut chain = vec![chunk];
        while let Some((_, base)) = bases.iter().find(|it| chain.last() == Some(&it.0)) {
            chain.push(base);
        }
        let (mut packs, mut packed) = (BTreeMap::<_, Vec<u8>>::new(), BTreeSet::new());
        for chunk in chain.into_iter().rev() {
            let indexes = self
                .chunks
                .get(chunk)
                .with_context(|| format!("there is no chunk {chunk}"))?;
            for &index in indexes.iter().filter(|&&index| packed.insert(index)) {
                let code = fs::read(&self.pieces[index])?;
                let is_shared = self
                    .chunks
                    .values()
                    .filter(|it| it.contains(&index))
                    .count()
                    > 1;
                let owner = match is_shared && code.len() > MAX_REPEATED_BYTES {
                    true => index.to_string(),
                    false => chunk.to_owned(),
                };
                let header = [index, code.len()].map(|it| (it as u32).to_le_bytes());
                packs
                    .entry(owner)
                    .or_default()
                    .extend(header.as_flattened().iter().chain(&code));
            }
        }
        Ok(packs)
    }
}
