//! Each operation that changes the disk, behind a gate at which a test can make it fail.

use crate::real_path::RealPath;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Operation {
    CreateFolder,
    Create,
    Write,
    Sync,
    Rename,
    Remove,
    SyncFolder,
}

/// The gate is asked before each operation.
#[derive(Clone, Copy)]
#[doc(hidden)]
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
        permissions: Option<Permissions>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        self.remove(path)?;
        let file = self.0(Operation::Create, path).and_then(|()| File::create_new(path))?;
        // Where all files have the same, as on FAT and many network shares, setting them is an error.
        let given = file.metadata()?.permissions();
        permissions.filter(|wanted| *wanted != given).map_or(Ok(()), |wanted| file.set_permissions(wanted))?;
        self.0(Operation::Write, path).and_then(|()| write_buffered(&file, write))?;
        self.0(Operation::Sync, path).and_then(|()| file.sync_all())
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
        self.0(Operation::SyncFolder, folder)?;
        if !cfg!(unix) {
            return Ok(());
        }
        match File::open(folder).and_then(|folder| folder.sync_all()) {
            Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
            result => result,
        }
    }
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

/// Those of a file that is about to be replaced, if there is one.
pub(super) fn permissions_to_keep(file: &Path) -> io::Result<Option<Permissions>> {
    match fs::metadata(file) {
        Ok(old) if old.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"))
        }
        Ok(old) => Ok(Some(old.permissions())),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        Err(_) if folder_of(file).is_dir() => Ok(None),
        Err(_) => {
            Err(io::Error::new(ErrorKind::NotFound, format!("the folder {} does not exist", folder_of(file).display())))
        }
    }
}

/// A pipe or a terminal cannot be replaced, only written to.
pub(super) fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| !it.is_file())
}

/// Writes a temporary file beside `path`, syncs it and renames it into place. It keeps the permissions of
/// the file that it replaces, and follows a symbolic link instead of replacing that.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if is_stream(path) {
        return write_buffered(&File::options().write(true).open(path)?, write);
    }
    let target = real_file(path)?;
    let (permissions, folder) = (permissions_to_keep(&target)?, folder_of(&target));
    let create = |path: &Path| Ok(path.to_owned());
    let temporary = tempfile::Builder::new().prefix(".saving-").rand_bytes(12).make_in(folder, create)?;
    Disk::REAL.create(temporary.path(), permissions, write)?;
    temporary.persist(&target).map_err(|failure| failure.error)?;
    Disk::REAL.sync_folder(folder)
}

/// [`replace_file`] with these bytes, in a folder that is made if need be.
pub fn put_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    replace_file(path, |out| out.write_all(bytes))
}

/// Keeps other programs from saving in these folders until it is dropped. Some file systems have no locks.
pub(super) fn lock(folders: [&Path; 2]) -> Vec<File> {
    let folders: std::collections::BTreeSet<_> = folders.iter().filter_map(|it| it.real_path().ok()).collect();
    let open = |folder: &Path| match cfg!(unix) {
        true => File::open(folder),
        false => {
            let name = crate::fingerprint::Fingerprint::of(folder.as_os_str().as_encoded_bytes());
            File::options()
                .append(true)
                .read(true)
                .create(true)
                .open(std::env::temp_dir().join(format!("map-{}.lock", String::from(name))))
        }
    };
    let locked = |folder: PathBuf| {
        let file = open(&folder).and_then(|file| file.lock().map(|()| file));
        file.inspect_err(|error| log::info!("cannot lock {}: {error}", folder.display())).ok()
    };
    folders.into_iter().filter_map(locked).collect()
}
