//! Each operation that changes the disk, behind a gate at which a test can make it fail.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use engine_base::held_file;

use super::access::Access;
use super::file_system::{folder_of, is_stream, is_unsupported, real_file};
use super::names::check_on_windows;

/// A kind of change to the disk.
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

/// The disk, behind a gate that is asked before each operation. An error from the gate counts as that of the operation.
#[derive(Clone, Copy)]
pub struct Disk<'a>(pub &'a dyn Fn(Operation, &Path) -> io::Result<()>);

impl Disk<'_> {
    /// The disk with a gate that is always open.
    pub const REAL: Disk<'static> = Disk(&|_, _| Ok(()));

    /// Does an operation, unless the gate fails it.
    fn attempt<T>(self, operation: Operation, path: &Path, work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        self.0(operation, path)?;
        work()
    }

    /// Does an operation on a name, and tries it again while another program holds the file.
    fn change<T>(self, operation: Operation, path: &Path, work: impl Fn() -> io::Result<T>) -> io::Result<T> {
        held_file::change(|| self.attempt(operation, path, &work))
    }

    /// Creates and syncs a folder and those above it, as far as they are missing.
    pub(super) fn create_folder(self, folder: &Path) -> io::Result<()> {
        if folder.is_dir() {
            return Ok(());
        }
        let Some(parent) = folder.parent() else { return Ok(()) };
        self.create_folder(parent)?;
        self.change(Operation::CreateFolder, folder, || fs::create_dir(folder))?;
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
        let file = self.change(Operation::Create, path, || File::create_new(path))?;
        if let Some(access) = access {
            let given = self.attempt(Operation::SetAccess, path, || access.give_to(&file, path));
            access.where_possible("permissions", given)?;
        }
        self.attempt(Operation::Write, path, || write_buffered(&file, write))?;
        where_supported(self.attempt(Operation::Sync, path, || sync(&file)))
    }

    pub(super) fn rename(self, from: &Path, to: &Path) -> io::Result<()> {
        self.change(Operation::Rename, to, || fs::rename(from, to))
    }

    /// Removes a file, if it is there.
    pub(super) fn remove(self, path: &Path) -> io::Result<()> {
        match path.symlink_metadata() {
            Ok(_) => self.change(Operation::Remove, path, || fs::remove_file(path)),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Makes the names in a folder survive a power cut, where the system has a way to.
    pub(super) fn sync_folder(self, folder: &Path) -> io::Result<()> {
        let sync_names = || if cfg!(unix) { sync(&File::open(folder)?) } else { Ok(()) };
        match self.attempt(Operation::SyncFolder, folder, sync_names) {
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

/// Ignores a sync that is not supported.
///
/// A file system that cannot sync must still be saved to. One that tries and fails has lost the bytes.
fn where_supported(synced: io::Result<()>) -> io::Result<()> {
    match synced {
        Err(error) if is_unsupported(&error) => Ok(()),
        outcome => outcome,
    }
}

fn write_buffered(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 20, file);
    write(&mut out)?;
    out.flush()
}

/// Writes a temporary file beside `path`, syncs it and renames it into place. It keeps the permissions, group
/// and ACL of the file that it replaces, and follows a symbolic link instead of replacing that.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    check_on_windows(path)?;
    if is_stream(path) {
        return write_buffered(&File::options().write(true).open(path)?, write);
    }
    let target = real_file(path)?;
    let access = Access::of(&target)?;
    let folder = folder_of(&target);
    // `tempfile` only chooses the name, and removes the file after a failure. Its own rename fails for a long path.
    let only_name = |path: &Path| Ok(path.to_owned());
    let mut temporary = tempfile::Builder::new().prefix(".saving-").rand_bytes(12).make_in(folder, only_name)?;
    Disk::REAL.create(temporary.path(), access, write)?;
    Disk::REAL.rename(temporary.path(), &target)?;
    temporary.disable_cleanup(true);
    Disk::REAL.sync_folder(folder)
}

/// [`replace_file`] with these bytes, in a folder that is made if need be.
pub fn put_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    check_on_windows(path)?;
    held_file::change(|| fs::create_dir_all(folder_of(path)))?;
    replace_file(path, |out| out.write_all(bytes))
}
