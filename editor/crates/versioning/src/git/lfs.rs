//! Goes between the pointers that Git stores for files in Git LFS and the files themselves.

use engine_base::lfs::is_pointer;

use super::command::output_of;
use super::{GitError, Repository};

/// The file that these bytes point to, which is fetched if need be. Bytes that are no pointer are given back.
pub fn smudge(repository: &Repository, path: &str, bytes: Vec<u8>) -> Result<Vec<u8>, GitError> {
    if !is_pointer(&bytes) {
        return Ok(bytes);
    }
    let mut git = repository.git();
    // That setting is for checkouts that can do without the content, which a merge cannot.
    git.env_remove("GIT_LFS_SKIP_SMUDGE").args(["lfs", "smudge", "--", path]);
    let content = output_of(&mut git, &bytes)
        .map_err(|cause| GitError::LfsSmudge { path: path.to_owned(), cause: cause.into() })?;
    if is_pointer(&content) {
        return Err(GitError::LfsNotFetched { path: path.to_owned() });
    }
    Ok(content)
}

/// Stores a file's content in Git LFS, and gives the pointer to it.
pub fn clean(repository: &Repository, path: &str, content: &[u8]) -> Result<Vec<u8>, GitError> {
    // Given the path, Git LFS goes by the size of the file that is there, and cuts the content short if that is small.
    output_of(repository.git().args(["lfs", "clean"]), content)
        .map_err(|cause| GitError::LfsClean { path: path.to_owned(), cause: cause.into() })
}
