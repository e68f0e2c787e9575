//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use keyvis_scene::Diagnostic;
use tempfile::TempPath;

/// The temporary files being written, for [`abandon_writes_and_exit`].
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes `contents` under a temporary name, then renames it to `path`.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    write_atomically(path, |file| file.write_all(contents))
}

/// Lets `write` fill a temporary file, then renames it to `path`. On failure the old file stays as it was.
fn write_atomically(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), Diagnostic> {
    if is_stream(path) {
        let stream = File::options().append(true).open(path);
        return stream.and_then(|mut stream| write(&mut stream)).map_err(|error| unwritable(path, &error));
    }
    let (mut file, draft) = Draft::create(path)?;
    write(&mut file).map_err(|error| unwritable(path, &error))?;
    drop(file);
    draft.publish()
}

/// Whether renaming over `path` would destroy a device, a pipe or the name of an open file. `/dev/stdout` looks like a
/// regular file when the shell has redirected it to one.
fn is_stream(path: &Path) -> bool {
    let names_descriptor = ["/dev", "/dev/fd"].map(Path::new).contains(&folder_of(path)) && path.is_symlink();
    names_descriptor || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// For a Ctrl-C handler: removes every temporary file, and ends the process before another is made.
pub fn abandon_writes_and_exit(status: i32) -> ! {
    let paths = unfinished();
    for path in paths.iter() {
        let _ = fs::remove_file(path);
    }
    std::process::exit(status)
}

/// Says why `path` could not be written.
pub fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let (cause, hint) = match error.kind() {
        ErrorKind::NotFound if !folder_of(path).exists() => {
            (format!("the folder {} does not exist", folder_of(path).display()), "create it, or choose another")
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => (error.to_string(), "free some space"),
        _ => (error.to_string(), "choose another place for the output"),
    };
    Diagnostic::error("unwritable_output", format!("cannot write {}: {cause}", path.display()), hint)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A temporary file beside its target, removed unless it is published.
pub(crate) struct Draft {
    temporary: TempPath,
    target: PathBuf,
    _listed: Listed,
}

/// An entry in [`UNFINISHED`].
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

impl Draft {
    pub(crate) fn create(target: &Path) -> Result<(File, Self), Diagnostic> {
        Self::try_create(target).map_err(|error| unwritable(target, &error))
    }

    fn try_create(target: &Path) -> io::Result<(File, Self)> {
        let old = fs::metadata(target).ok();
        match &old {
            Some(old) if old.is_dir() => return Err(io::Error::other("it is a folder")),
            Some(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
            Some(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            _ => {}
        }
        let mut paths = unfinished();
        // `File::create_new` follows the umask, where tempfile's own files are private to their owner.
        let made = tempfile::Builder::new()
            .prefix(".keyvis-")
            .suffix(".part")
            .make_in(folder_of(target), |path| File::create_new(path));
        let (file, temporary) = made?.into_parts();
        if let Some(old) = old {
            // Some file systems keep no permissions.
            let _ = file.set_permissions(old.permissions());
        }
        paths.push(temporary.to_path_buf());
        Ok((file, Self { _listed: Listed(temporary.to_path_buf()), temporary, target: target.to_owned() }))
    }

    #[cfg(feature = "video")]
    pub(crate) fn path(&self) -> &Path {
        &self.temporary
    }

    pub(crate) fn publish(self) -> Result<(), Diagnostic> {
        self.temporary.persist(&self.target).map_err(|failed| unwritable(&self.target, &failed.error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.png");
        write_file(&path, b"old").unwrap();
        let failed = write_atomically(&path, |file| file.write_all(b"ne").and(Err(ErrorKind::StorageFull.into())));
        assert_eq!(failed.unwrap_err().hint, "free some space");
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_descriptor_is_written_through_even_when_it_is_a_file() {
        use std::os::fd::AsRawFd;

        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(b"old ").unwrap();
        write_file(Path::new(&format!("/dev/fd/{}", file.as_raw_fd())), b"new").unwrap();
        assert_eq!(fs::read(file.path()).unwrap(), b"old new");
    }

    #[cfg(unix)]
    #[test]
    fn permissions_are_those_of_a_plain_write() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        let [ours, plain] = ["ours", "plain"].map(|name| folder.path().join(name));
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        write_file(&ours, b"").unwrap();
        fs::write(&plain, b"").unwrap();
        assert_eq!(mode(&ours), mode(&plain));

        fs::set_permissions(&ours, fs::Permissions::from_mode(0o640)).unwrap();
        write_file(&ours, b"new").unwrap();
        assert_eq!(mode(&ours), 0o640);
    }
}
