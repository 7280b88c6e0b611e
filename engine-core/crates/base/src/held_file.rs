//! Waiting for a file that another program holds for a moment.
//!
//! On Windows, and on its shares, a virus scanner or a sync client opens each file that has just been written. Until it
//! lets go, the file cannot be replaced or removed, and sometimes cannot be read.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

/// The pauses between attempts, which come to three seconds.
const PAUSES_MS: [u64; 12] = [5, 10, 20, 40, 75, 150, 300, 400, 500, 500, 500, 500];

/// [`File::open`], which waits for a held file.
pub fn open(path: impl AsRef<Path>) -> io::Result<File> {
    retry(is_in_use, || File::open(&path))
}

/// [`fs::read`], which waits for a held file.
pub fn read(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    retry(is_in_use, || fs::read(&path))
}

/// Makes, renames or removes a file or a folder, and tries again for as long as that seems to be held.
pub fn change<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry(may_be_in_use, attempt)
}

fn retry<T>(is_held: fn(&io::Error) -> bool, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let mut pauses = PAUSES_MS.into_iter();
    loop {
        match attempt() {
            Err(error) if is_held(&error) => match pauses.next() {
                Some(pause) => std::thread::sleep(Duration::from_millis(pause)),
                None => return Err(io::Error::new(error.kind(), format!("{error}. Another program may have it open"))),
            },
            outcome => return outcome,
        }
    }
}

fn is_in_use(error: &io::Error) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    const ERROR_LOCK_VIOLATION: i32 = 33;
    error.kind() == ErrorKind::ResourceBusy || is_from_windows(error, &[ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION])
}

/// Windows also denies access to a file that is open or on its way out, and then finds its folder not yet empty.
fn may_be_in_use(error: &io::Error) -> bool {
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_DIR_NOT_EMPTY: i32 = 145;
    const ERROR_DELETE_PENDING: i32 = 303;
    const ERROR_USER_MAPPED_FILE: i32 = 1224;
    let codes = [ERROR_ACCESS_DENIED, ERROR_DIR_NOT_EMPTY, ERROR_DELETE_PENDING, ERROR_USER_MAPPED_FILE];
    is_in_use(error) || is_from_windows(error, &codes)
}

fn is_from_windows(error: &io::Error, codes: &[i32]) -> bool {
    cfg!(windows) && error.raw_os_error().is_some_and(|code| codes.contains(&code))
}
