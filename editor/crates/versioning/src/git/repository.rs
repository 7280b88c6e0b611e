//! Reads trees and files out of a repository.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_base::path_spelling::plain_path;
use engine_base::real_path::RealPath;

use super::{command, lfs, output_of};
use crate::compare::Unreadable;

#[derive(Clone, PartialEq)]
pub struct Repository {
    /// The top of its working tree.
    top: PathBuf,
    is_submodule: bool,
}

/// In which form to read a text file, whose line ends Git may convert.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// As a merge driver is given it.
    Stored,
    /// As it would be in the working tree.
    CheckedOut,
}

impl Repository {
    /// The repository that a file is in. The file need not exist.
    pub fn around(file: &Path) -> Result<Self> {
        let file = std::path::absolute(file)?;
        let folder = file.ancestors().find(|it| it.is_dir()).context("it has no folder")?;
        // Git may have told a merge driver where the repository is, and then takes any folder for its top.
        let mut git = command(folder);
        let top = output_of(without_inherited_repository(&mut git).args(["rev-parse", "--show-toplevel"]), &[])?;
        let top = String::from_utf8(top).context("the repository's path is not Unicode")?;
        Ok(Self { top: Path::new(top.trim_end_matches(['\r', '\n'])).real_path()?, is_submodule: false })
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    /// Git, ready to run at the top of the working tree.
    pub(super) fn git(&self) -> Command {
        let mut git = command(&self.top);
        if self.is_submodule {
            without_inherited_repository(&mut git);
        }
        git
    }

    /// Runs Git, and gives the words of its output.
    pub(super) fn words(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<String>> {
        let output = output_of(self.git().args(arguments), &[])?;
        Ok(String::from_utf8_lossy(&output).split_whitespace().map(str::to_owned).collect())
    }

    /// Where Git keeps one of its own files, such as `MERGE_HEAD`.
    pub fn own_file(&self, name: &str) -> Result<PathBuf> {
        let path = output_of(self.git().args(["rev-parse", "--git-path", name]), &[])?;
        Ok(self.top.join(String::from_utf8(path)?.trim_end_matches(['\r', '\n'])))
    }

    /// The way to a file from the top, as Git spells it. `None` if it lies outside.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        let parts: Option<Vec<_>> = file.strip_prefix(&self.top).ok()?.iter().map(OsStr::to_str).collect();
        Some(parts?.join("/"))
    }

    /// The id that each file would have as a blob, taken as it is.
    pub fn ids_of(&self, files: [&PathBuf; 3]) -> Result<[String; 3]> {
        let files = files.into_iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
        let arguments = ["hash-object", "--no-filters", "--"].map(PathBuf::from);
        let ids = self.words(arguments.iter().chain(&files))?;
        ids.try_into().ok().context("Git did not name all three files")
    }

    pub(super) fn blob(&self, path: &str, id: &str) -> Blob {
        Blob { repository: self.clone(), path: path.to_owned(), id: id.to_owned() }
    }

    /// All the files of a commit.
    pub(super) fn tree(&self, commit: &str) -> Result<Tree> {
        let listing = output_of(self.git().args(["ls-tree", "-r", "-z", "--full-tree", commit]), &[])?;
        let mut tree = Tree::empty(self.clone());
        for line in String::from_utf8_lossy(&listing).split_terminator('\0') {
            let Some((facts, path)) = line.split_once('\t') else { continue };
            match facts.split(' ').collect::<Vec<_>>()[..] {
                [_, "blob", id] => drop(tree.files.insert(path.to_owned(), id.to_owned())),
                [_, "commit", id] => tree.submodules.push((path.to_owned(), id.to_owned(), OnceLock::new())),
                _ => {}
            }
        }
        Ok(tree)
    }
}

fn without_inherited_repository(git: &mut Command) -> &mut Command {
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE")
}

/// The files of one commit.
pub struct Tree {
    repository: Repository,
    /// The id of each, by its path.
    files: BTreeMap<String, String>,
    /// The path of each by its plain path, since a map may spell it in another letter case.
    spellings: OnceLock<HashMap<String, String>>,
    /// Each one's folder and commit, and its files once they are asked for. Those are `None` if it is not checked out.
    submodules: Vec<(String, String, OnceLock<Option<Tree>>)>,
    /// A folder that the merge has moved: its path after the merge, and its path here.
    moved: Option<[PathBuf; 2]>,
}

impl Tree {
    fn empty(repository: Repository) -> Self {
        Self { repository, files: BTreeMap::new(), spellings: OnceLock::new(), submodules: Vec::new(), moved: None }
    }

    /// The id of each file, by its path. Those in submodules are left out.
    pub fn files(&self) -> &BTreeMap<String, String> {
        &self.files
    }

    /// Whether it has this blob, at that path or, if the file was renamed, at another.
    pub fn has(&self, path: &str, id: &str) -> bool {
        self.files.get(path).map_or_else(|| self.files.values().any(|own| own == id), |own| own == id)
    }

    /// If it has this blob under the same name in another folder, takes the files around it to have moved likewise.
    pub fn follow_move(&mut self, path: &str, id: &str) {
        if self.files.contains_key(path) {
            return;
        }
        let name = Path::new(path).file_name();
        let found = self.files.iter().find(|(own, blob)| *blob == id && Path::new(own).file_name() == name);
        let Some((own, _)) = found else { return };
        let [mut after, mut here] = [path, own].map(PathBuf::from);
        while after.file_name().is_some() && after.file_name() == here.file_name() {
            after.pop();
            here.pop();
        }
        self.moved = Some([after, here].map(|folder| self.repository.top.join(folder)));
    }

    /// What it has for a file of the working tree.
    pub fn blob(&self, file: &Path) -> Option<Blob> {
        self.blob_at(file).or_else(|| {
            let [after, here] = self.moved.as_ref()?;
            self.blob_at(&here.join(file.strip_prefix(after).ok()?))
        })
    }

    fn blob_at(&self, file: &Path) -> Option<Blob> {
        let path = self.repository.path_of(file)?;
        let respelt = || {
            let all = || self.files.keys().map(|path| (plain_path(path), path.clone())).collect();
            self.files.get_key_value(self.spellings.get_or_init(all).get(&plain_path(&path))?)
        };
        match self.files.get_key_value(&path).or_else(respelt) {
            Some((path, id)) => Some(self.repository.blob(path, id)),
            None => self.submodule_with(file)?.blob(file),
        }
    }

    fn submodule_with(&self, file: &Path) -> Option<&Self> {
        let top = &self.repository.top;
        let (folder, commit, tree) = self.submodules.iter().find(|(folder, ..)| file.starts_with(top.join(folder)))?;
        let read = || {
            let repository = Repository { top: top.join(folder), is_submodule: true };
            repository.tree(commit).inspect_err(|error| log::info!("cannot read {folder}: {error:#}")).ok()
        };
        tree.get_or_init(read).as_ref()
    }
}

/// One version of one file.
#[derive(Clone, PartialEq)]
pub struct Blob {
    repository: Repository,
    path: String,
    pub id: String,
}

impl Blob {
    /// Its bytes as Git has them, which for a file in Git LFS are a pointer.
    pub fn stored_bytes(&self) -> Result<Vec<u8>> {
        self.cat_file(["blob", &self.id])
    }

    /// Its content, out of Git LFS if it is kept there.
    pub fn read(&self, form: Form) -> Result<Vec<u8>> {
        let bytes = match form {
            Form::Stored => self.stored_bytes()?,
            Form::CheckedOut => self.cat_file(["--filters", &format!("--path={}", self.path), &self.id])?,
        };
        lfs::content(&self.repository, &self.path, bytes)
    }

    fn cat_file<const N: usize>(&self, arguments: [&str; N]) -> Result<Vec<u8>> {
        output_of(self.repository.git().arg("cat-file").args(arguments), &[])
            .with_context(|| format!("cannot read {} from Git", self.path))
    }

    pub fn image(&self) -> Result<Arc<Raster>, Unreadable> {
        let content = Some(ContentHash::of(self.id.as_bytes()));
        let bytes = self.read(Form::Stored).map_err(|error| Unreadable { cause: format!("{error:#}"), content })?;
        Unreadable::decode(&bytes)
    }
}
