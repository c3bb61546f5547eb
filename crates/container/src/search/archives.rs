//! The members of zip, tar and static archives.

use std::io::{self, BufReader, Read, SeekFrom};

use flate2::read::DeflateDecoder;
use object::ReadCache;
use object::read::archive::ArchiveFile;
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive};

use super::{Place, Search, Seekable};

impl Search {
    pub(super) fn zip(&mut self, place: &Place, file: &mut dyn Seekable) -> io::Result<()> {
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let Ok(archive) = ZipArchive::from_seekable(&mut *file, &mut buffer) else {
            // Members that are not compressed can still be found.
            file.rewind()?;
            self.binary(place, file)?;
            return Err(io::Error::other(
                "the zip archive has no central directory at its end",
            ));
        };
        let (mut entries, mut claimed) = (archive.entries(&mut buffer), 0_u64);
        while let Some(entry) = entries.next_entry().map_err(io::Error::other)? {
            claimed = claimed.saturating_add(entry.uncompressed_size_hint());
        }
        if !self.allowance.has_room_for(claimed) {
            return Ok(());
        }
        let mut entries = archive.entries(&mut buffer);
        while let Some(entry) = entries.next_entry().map_err(io::Error::other)? {
            let (method, name) = (entry.compression_method(), entry.file_path());
            if self.is_stopped() {
                break;
            } else if entry.is_dir() || entry.mode().is_symlink() {
                continue;
            }
            let member = archive
                .get_entry(entry.wayfinder())
                .map_err(io::Error::other)?;
            let start = member.compressed_data_range().0;
            let inner = place.member(
                name.as_ref(),
                Some(start).filter(|_| method == CompressionMethod::STORE),
            );
            // Members may overlap, so reading one costs even if it unpacks to nothing.
            let packed = self.allowance.meter(member.reader());
            match method {
                _ if entry.flags().is_encrypted() => self.pass_over(&inner, "it is encrypted"),
                CompressionMethod::STORE => {
                    self.member(&inner, &mut member.verifying_reader(member.reader()))
                }
                CompressionMethod::DEFLATE => {
                    self.member(
                        &inner,
                        &mut member.verifying_reader(DeflateDecoder::new(packed)),
                    );
                }
                _ => self.pass_over(
                    &inner,
                    &format!(
                        "it is compressed with method {method}, but only deflate is supported"
                    ),
                ),
            }
        }
        Ok(())
    }

    pub(super) fn tar(&mut self, place: &Place, stream: &mut dyn Read) -> io::Result<()> {
        let mut archive = tar::Archive::new(BufReader::new(stream));
        for entry in archive.entries()? {
            let mut entry = entry?;
            let kind = entry.header().entry_type();
            if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
                let start = Some(entry.raw_file_position()).filter(|_| !kind.is_gnu_sparse());
                self.member(&place.member(&entry.path_bytes(), start), &mut entry);
            }
            if self.is_stopped() {
                return Ok(());
            }
        }
        // A checksum may follow, which only reading it checks.
        io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop)
    }

    pub(super) fn static_archive(
        &mut self,
        place: &Place,
        file: &mut dyn Seekable,
    ) -> io::Result<()> {
        let (mut members, cache) = (Vec::new(), ReadCache::new(&mut *file));
        let listed = ArchiveFile::parse(&cache).and_then(|archive| {
            archive.members().try_for_each(|member| {
                let (name, (start, size)) = member.map(|it| (it.name(), it.file_range()))?;
                members.push((place.member(name, Some(start)), start, size));
                Ok(())
            })
        });
        drop(cache);
        for (inner, start, size) in members {
            if self.is_stopped() {
                return Ok(());
            }
            file.seek(SeekFrom::Start(start))?;
            let mut member = (&mut *file).take(size);
            self.member(&inner, &mut member);
            if member.limit() > 0 && member.read(&mut [0])? == 0 {
                return Err(io::Error::other(
                    "the static library ends in the middle of a member",
                ));
            }
        }
        listed.map_err(io::Error::other)
    }
}
