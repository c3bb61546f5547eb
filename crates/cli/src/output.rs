//! What `-o` names. A file is replaced only by the whole result of a run without errors.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Done, Failure};
use crate::input::name_of;
use crate::report;

/// Links that are followed, as on Linux. Opening a longer chain fails, and says why.
const MAX_LINKS: usize = 40;

/// Where a result goes.
pub(crate) enum Output<'p> {
    Standard,
    /// A device, a pipe or an open file descriptor, which has no old contents to lose.
    Stream(&'p Path),
    /// A regular file or a new one, as it was named and with its links followed.
    File {
        named: &'p Path,
        resolved: PathBuf,
    },
}

impl<'p> Output<'p> {
    pub(crate) fn at(path: Option<&'p Path>) -> Self {
        let is_standard = |path: &&Path| ["-", "/dev/stdout"].map(Path::new).contains(path);
        let Some(named) = path.filter(|it| !is_standard(it)) else {
            return Self::Standard;
        };
        if fs::metadata(named).is_ok_and(|it| !it.is_file()) {
            return Self::Stream(named);
        }
        // `canonicalize` would fail for a link to a file that is not there yet.
        let mut resolved = named.to_owned();
        for _ in 0..MAX_LINKS {
            if is_descriptor(&resolved) {
                return Self::Stream(named);
            }
            match fs::read_link(&resolved) {
                Ok(target) => resolved = folder_of(&resolved).join(target),
                Err(_) => break,
            }
        }
        Self::File { named, resolved }
    }

    /// Has `content` write the result. If the run `has_errors`, a file is left alone.
    pub(crate) fn write(
        &self,
        standard: &mut dyn Write,
        has_errors: impl FnOnce() -> bool,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Done {
        let (path, written) = match *self {
            Self::Standard => return Ok(content(standard).and_then(|()| standard.flush())?),
            Self::Stream(path) => {
                // A descriptor may be a file that a shell is adding to.
                let stream = File::options()
                    .write(true)
                    .append(path.is_file())
                    .open(path);
                (path, stream.and_then(|mut stream| content(&mut stream)))
            }
            Self::File { named, .. } if has_errors() => {
                report::warning(&format!(
                    "{} was not written, because the input has errors",
                    name_of(named)
                ));
                return Ok(());
            }
            Self::File {
                named,
                ref resolved,
            } => (named, replace(resolved, content)),
        };
        written.map_err(|source| Failure::Write {
            name: name_of(path),
            source,
        })
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|it| !it.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Whether it is such as `/dev/fd/3`, whose file must stay the one that is open.
fn is_descriptor(path: &Path) -> bool {
    fs::canonicalize(folder_of(path))
        .is_ok_and(|it| it.starts_with("/proc") || it == Path::new("/dev/fd"))
}

/// Writes a temporary file, and gives it the place of the one at `path`. Where that cannot be done
/// or would show, its bytes are copied instead.
fn replace(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // Past a limit on the size of files, a write must fail rather than end the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default())?;

    // Renaming would get past a file's being read-only, so it is opened first.
    let open = || File::options().write(true).open(path);
    let old = match open() {
        Ok(old) => old.metadata()?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let mut new =
                tempfile::Builder::new().make_in(folder_of(path), |it| File::create_new(it))?;
            content(new.as_file_mut())?;
            return Ok(new.persist(path).map(drop)?);
        }
        Err(error) => return Err(error),
    };
    let mut new = NamedTempFile::new_in(folder_of(path)).or_else(|_| NamedTempFile::new())?;
    content(new.as_file_mut())?;
    if can_take_place(new.as_file(), &old) {
        match new.persist(path) {
            Ok(_) => return Ok(()),
            Err(refused) => new = refused.file,
        }
    }
    overwrite(&mut open()?, new.as_file_mut())
}

/// Gives `new` the owner and the permissions of `old`. False if it cannot, or `old` has other names.
fn can_take_place(new: &File, old: &Metadata) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if old.nlink() > 1 || fchown(new, Some(old.uid()), Some(old.gid())).is_err() {
            return false;
        }
    }
    new.set_permissions(old.permissions()).is_ok()
}

/// The part that makes `old` longer goes first, so that a full disk leaves it as it was.
fn overwrite(old: &mut File, new: &mut File) -> io::Result<()> {
    let (old_size, new_size) = (old.metadata()?.len(), new.metadata()?.len());
    let mut copy = |old: &mut File, start, count| {
        old.seek(SeekFrom::Start(start))?;
        new.seek(SeekFrom::Start(start))?;
        io::copy(&mut Read::take(&mut *new, count), old)
    };
    if let Err(error) = copy(old, old_size, new_size.saturating_sub(old_size)) {
        old.set_len(old_size)?;
        return Err(error);
    }
    copy(old, 0, old_size)?;
    old.set_len(new_size)
}
