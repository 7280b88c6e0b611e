//! Keeps two programs from saving in one folder at once, also when they run on different machines.
//!
//! The lock is held on a file in the folder itself, since that is what the server of a network share arbitrates. The
//! system releases it if its holder dies, so a file that a crash leaves behind is in nobody's way.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use engine_base::progress::{self, Cancelled};
use engine_base::real_path::RealPath;

const FILE_NAME: &str = ".saving-lock";
const PAUSE: Duration = Duration::from_millis(10);
/// How often in a row the file may seem to be on its way out, before the folder counts as having no locks.
const MOST_RETRIES: usize = 20;

/// The lock of one folder. Dropping it releases the lock and removes its file.
pub(super) struct Lock {
    #[cfg_attr(windows, expect(dead_code, reason = "Windows removes the file as it is closed"))]
    path: PathBuf,
    _file: File,
}

enum Attempt {
    Taken(File),
    /// Another program is saving.
    Busy,
    /// Its last holder seems to be removing the file.
    Vanishing,
}

/// Waits for the lock of each folder. One that cannot be locked, as on some file systems none can, is left out.
pub(super) fn lock(folders: &[&Path]) -> Result<Vec<Lock>, Cancelled> {
    // All programs take them in the same order, so that no two wait for each other.
    let folders: BTreeSet<_> = folders.iter().filter_map(|folder| folder.real_path().ok()).collect();
    let mut locks = Vec::new();
    for folder in folders {
        locks.extend(wait_for(folder.join(FILE_NAME))?);
    }
    Ok(locks)
}

/// Waits for the lock on a file, or gives `None` if it cannot be locked.
fn wait_for(path: PathBuf) -> Result<Option<Lock>, Cancelled> {
    let mut retries = 0;
    let cause = loop {
        match attempt(&path) {
            Ok(Attempt::Taken(file)) => return Ok(Some(Lock { path, _file: file })),
            Ok(Attempt::Busy) => retries = 0,
            Ok(Attempt::Vanishing) if retries < MOST_RETRIES => retries += 1,
            Ok(Attempt::Vanishing) => break io::Error::other("it cannot be opened"),
            Err(error) => break error,
        }
        progress::check_cancelled()?;
        std::thread::sleep(PAUSE);
    };
    log::info!("cannot lock {}: {cause}", path.display());
    Ok(None)
}

#[cfg(unix)]
fn attempt(path: &Path) -> io::Result<Attempt> {
    use std::fs::{self, TryLockError};
    use std::os::unix::fs::MetadataExt;

    let opened = match File::create_new(path) {
        // NFS only locks a file that is open for writing, which another user's may not allow.
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            File::options().read(true).write(true).open(path).or_else(|_| File::open(path))
        }
        other => other,
    };
    let file = match opened {
        // A program on Windows has it open, on a share.
        Err(error) if error.kind() == ErrorKind::ResourceBusy => return Ok(Attempt::Busy),
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Attempt::Vanishing),
        other => other?,
    };
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Ok(Attempt::Busy),
        Err(TryLockError::Error(error)) => return fs::remove_file(path).and(Err(error)),
    }
    let inode = file.metadata()?.ino();
    Ok(if fs::metadata(path).is_ok_and(|now| now.ino() == inode) { Attempt::Taken(file) } else { Attempt::Vanishing })
}

#[cfg(unix)]
impl Drop for Lock {
    /// The file goes while it is still locked, so that whoever is waiting for it can tell.
    fn drop(&mut self) {
        if let Err(error) = std::fs::remove_file(&self.path) {
            log::info!("cannot remove {}: {error}", self.path.display());
        }
    }
}

/// Having the file open with no sharing is the lock.
#[cfg(windows)]
fn attempt(path: &Path) -> io::Result<Attempt> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    let mut options = File::options();
    options.write(true).create(true).truncate(false).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    match options.open(path) {
        Ok(file) => Ok(Attempt::Taken(file)),
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(Attempt::Busy),
        // This is also the answer for a file whose removal is under way.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Ok(Attempt::Vanishing),
        Err(error) => Err(error),
    }
}
