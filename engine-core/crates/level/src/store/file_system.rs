//! Questions about paths and file systems. Nothing here changes the disk.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use engine_base::real_path::RealPath;

/// The file that a path leads to, through any symbolic links, whether or not it exists yet.
///
/// Where letter case does not count, a file that exists is spelt as the disk has it. Replacing it then keeps its name.
pub fn real_file(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { break };
        path = folder_of(&path).join(target);
    }
    if let Ok(real) = path.real_path() {
        return Ok(real);
    }
    match (folder_of(&path).real_path(), path.file_name()) {
        (Ok(folder), Some(name)) => Ok(folder.join(name)),
        _ => Ok(path),
    }
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Whether a path leads to something like a pipe or a terminal, which cannot be replaced, only written to.
pub fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file())
}

/// Whether an error says that the file system has no such operation, which each says in its own way.
pub fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    const CODES: [i32; 2] = [rustix::io::Errno::NOTSUP.raw_os_error(), rustix::io::Errno::NOTTY.raw_os_error()];
    /// `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
    #[cfg(windows)]
    const CODES: [i32; 2] = [1, 50];
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| CODES.contains(&code))
}
