//! Each operation that changes the disk, behind a gate at which a test can make it fail.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use engine_base::real_path::RealPath;

use super::access::Access;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    CreateFolder,
    Create,
    SetAccess,
    Write,
    Sync,
    Rename,
    Remove,
    SyncFolder,
}

/// The gate is asked before each operation.
#[derive(Clone, Copy)]
pub struct Disk<'a>(pub &'a dyn Fn(Operation, &Path) -> io::Result<()>);

impl Disk<'_> {
    pub const REAL: Disk<'static> = Disk(&|_, _| Ok(()));

    pub(super) fn create_folder(self, folder: &Path) -> io::Result<()> {
        let Some(parent) = folder.parent().filter(|_| !folder.is_dir()) else { return Ok(()) };
        self.create_folder(parent)?;
        self.0(Operation::CreateFolder, folder).and_then(|()| fs::create_dir(folder))?;
        self.sync_folder(parent)
    }

    /// Writes and syncs a file. Whatever had its name goes first, so a link is never followed.
    pub(super) fn create(
        self,
        path: &Path,
        access: Option<Access>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        self.remove(path)?;
        let file = self.0(Operation::Create, path).and_then(|()| File::create_new(path))?;
        if let Some(access) = access {
            let given = self.0(Operation::SetAccess, path).and_then(|()| access.give_to(&file, path));
            access.where_possible("permissions", given)?;
        }
        self.0(Operation::Write, path).and_then(|()| write_buffered(&file, write))?;
        where_supported(self.0(Operation::Sync, path).and_then(|()| sync(&file)))
    }

    pub(super) fn rename(self, from: &Path, to: &Path) -> io::Result<()> {
        self.0(Operation::Rename, to).and_then(|()| fs::rename(from, to))
    }

    /// If it is there.
    pub(super) fn remove(self, path: &Path) -> io::Result<()> {
        match path.symlink_metadata() {
            Ok(_) => self.0(Operation::Remove, path).and_then(|()| fs::remove_file(path)),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Makes the names in a folder survive a power cut, where the system has a way to.
    pub(super) fn sync_folder(self, folder: &Path) -> io::Result<()> {
        let sync_names = || if cfg!(unix) { sync(&File::open(folder)?) } else { Ok(()) };
        match self.0(Operation::SyncFolder, folder).and_then(|()| sync_names()) {
            // A folder can be writable without being readable.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Ok(()),
            outcome => where_supported(outcome),
        }
    }
}

fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // On macOS that asks for F_FULLFSYNC, which network shares lack. They do have the plain call.
        #[cfg(target_os = "macos")]
        Err(error) if is_unsupported(&error) => Ok(rustix::fs::fsync(file)?),
        outcome => outcome,
    }
}

/// A file system that cannot sync must still be saved to. One that tries and fails has lost the bytes.
fn where_supported(synced: io::Result<()>) -> io::Result<()> {
    synced.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Whether an error says that the file system has no such operation, which each says in its own way.
pub(super) fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    const CODES: [i32; 2] = [rustix::io::Errno::NOTSUP.raw_os_error(), rustix::io::Errno::NOTTY.raw_os_error()];
    /// `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
    #[cfg(windows)]
    const CODES: [i32; 2] = [1, 50];
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| CODES.contains(&code))
}

fn write_buffered(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 20, file);
    write(&mut out)?;
    out.flush()
}

/// The file that a path leads to, through any symbolic links, whether or not it exists yet.
pub(super) fn real_file(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { break };
        path = folder_of(&path).join(target);
    }
    match (folder_of(&path).real_path(), path.file_name()) {
        (Ok(folder), Some(name)) => Ok(folder.join(name)),
        _ => Ok(path),
    }
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// A pipe or a terminal cannot be replaced, only written to.
pub(super) fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| !it.is_file())
}

/// Writes a temporary file beside `path`, syncs it and renames it into place. It keeps the permissions, group
/// and ACL of the file that it replaces, and follows a symbolic link instead of replacing that.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if is_stream(path) {
        return write_buffered(&File::options().write(true).open(path)?, write);
    }
    let target = real_file(path)?;
    let (access, folder) = (Access::of(&target)?, folder_of(&target));
    let create = |path: &Path| Ok(path.to_owned());
    let temporary = tempfile::Builder::new().prefix(".saving-").rand_bytes(12).make_in(folder, create)?;
    Disk::REAL.create(temporary.path(), access, write)?;
    temporary.persist(&target).map_err(|failure| failure.error)?;
    Disk::REAL.sync_folder(folder)
}

/// [`replace_file`] with these bytes, in a folder that is made if need be.
pub fn put_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    replace_file(path, |out| out.write_all(bytes))
}
