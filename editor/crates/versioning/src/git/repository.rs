//! Finds the repository that a file is in, and runs Git there.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use engine_base::real_path::{RealPath, without_verbatim_prefix};

use super::GitError;
use super::command::{git_in, output_of};

#[derive(Clone, PartialEq)]
pub struct Repository {
    top: PathBuf,
    is_submodule: bool,
}

impl Repository {
    /// The repository that a file is in. The file need not exist.
    pub fn around(file: &Path) -> Result<Self, GitError> {
        let file = std::path::absolute(file)?;
        let folder = file.ancestors().find(|folder| folder.is_dir()).ok_or(GitError::NoFolder)?;
        // Git may have told a merge driver where the repository is, and then takes any folder for its top.
        let mut git = git_in(folder);
        forget_inherited_repository(&mut git);
        let top = path_printed_by(git.args(["rev-parse", "--show-toplevel"]))?;
        Ok(Self { top: top.real_path()?, is_submodule: false })
    }

    /// The submodule that is checked out at a path.
    pub(super) fn submodule(&self, path: &str) -> Self {
        Self { top: self.top.join(path), is_submodule: true }
    }

    /// The top of its working tree.
    pub fn top(&self) -> &Path {
        &self.top
    }

    /// Git, ready to run at the top of the working tree.
    pub(super) fn git(&self) -> Command {
        let mut git = git_in(&self.top);
        if self.is_submodule {
            forget_inherited_repository(&mut git);
        }
        git
    }

    /// Runs Git, and gives the words of its output.
    pub(super) fn words(
        &self,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<Vec<String>, GitError> {
        let output = output_of(self.git().args(arguments), &[])?;
        Ok(String::from_utf8_lossy(&output).split_whitespace().map(str::to_owned).collect())
    }

    /// Where Git keeps one of its own files, such as `MERGE_HEAD`.
    pub fn git_path(&self, name: &str) -> Result<PathBuf, GitError> {
        Ok(self.top.join(path_printed_by(self.git().args(["rev-parse", "--git-path", name]))?))
    }

    /// The path of a file from the top, as Git spells it. `None` if it lies outside.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        let parts: Option<Vec<_>> = file.strip_prefix(&self.top).ok()?.iter().map(OsStr::to_str).collect();
        Some(parts?.join("/"))
    }

    /// The id that each file would have as a blob, taken as it is.
    pub fn blob_ids(&self, files: [&PathBuf; 3]) -> Result<[String; 3], GitError> {
        let mut arguments = ["hash-object", "--no-filters", "--"].map(PathBuf::from).to_vec();
        for file in files {
            arguments.push(without_verbatim_prefix(&std::path::absolute(file)?));
        }
        self.words(arguments)?.try_into().map_err(|_| GitError::MissingIds)
    }
}

fn forget_inherited_repository(git: &mut Command) {
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
}

fn path_printed_by(git: &mut Command) -> Result<PathBuf, GitError> {
    let line = String::from_utf8(output_of(git, &[])?).map_err(GitError::RepositoryNotUnicode)?;
    Ok(line.trim_end_matches(['\r', '\n']).into())
}
