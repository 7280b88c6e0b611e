//! Goes between the pointers that Git stores for files in Git LFS and the files themselves.

use anyhow::{Context, Result, ensure};
use engine_base::lfs::{NOT_FETCHED, is_pointer};

use super::{Repository, output_of};

/// The file that these bytes point to, which is fetched if need be. Bytes that are no pointer are given back.
pub fn content(repository: &Repository, path: &str, bytes: Vec<u8>) -> Result<Vec<u8>> {
    if !is_pointer(&bytes) {
        return Ok(bytes);
    }
    let mut git = repository.git();
    // That setting is for checkouts that can do without the content, which a merge cannot.
    git.env_remove("GIT_LFS_SKIP_SMUDGE").args(["lfs", "smudge", "--", path]);
    let content = output_of(&mut git, &bytes).with_context(|| format!("cannot get {path} out of Git LFS"))?;
    ensure!(!is_pointer(&content), "cannot read {path}: {NOT_FETCHED}");
    Ok(content)
}

/// Stores a file's content in Git LFS, and gives the pointer to it.
pub fn pointer(repository: &Repository, path: &str, content: &[u8]) -> Result<Vec<u8>> {
    output_of(repository.git().args(["lfs", "clean", "--", path]), content)
        .with_context(|| format!("cannot put {path} into Git LFS"))
}
