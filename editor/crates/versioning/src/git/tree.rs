//! Reads the files of a commit.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_base::path_spelling::folded_path;

use super::command::output_of;
use super::{GitError, Repository, lfs};
use crate::compare::Unreadable;
use engine_base::real_path::RealPath;
use engine_level::prefabs::{self, Prefabs};
use engine_map::Name;
use rayon::prelude::*;

/// In which form to read a text file, whose line ends Git may convert.
#[derive(Clone, Copy, PartialEq)]
pub enum BlobForm {
    /// As a merge driver is given it.
    Stored,
    /// As it would be in the working tree.
    CheckedOut,
}

/// The files of one commit.
pub struct Tree {
    repository: Repository,
    /// The id of each file, by its path.
    files: BTreeMap<String, String>,
    /// The path of each file by its plain path, since a map may spell it in another letter case.
    spellings: OnceLock<HashMap<String, String>>,
    submodules: Vec<Submodule>,
    moved_folder: Option<MovedFolder>,
}

struct Submodule {
    path: String,
    commit: String,
    /// Its files, once they are asked for. They are `None` if it is not checked out.
    tree: OnceLock<Option<Tree>>,
}

/// A folder that the merge at hand has moved.
struct MovedFolder {
    after_merge: PathBuf,
    in_commit: PathBuf,
}

impl Tree {
    pub fn read(repository: Repository, commit: &str) -> Result<Self, GitError> {
        let listing = output_of(repository.git().args(["ls-tree", "-r", "-z", "--full-tree", commit]), &[])?;
        let mut files = BTreeMap::new();
        let mut submodules = Vec::new();
        for line in String::from_utf8_lossy(&listing).split_terminator('\0') {
            let Some((fields, path)) = line.split_once('\t') else { continue };
            let [_mode, kind, id] = fields.split(' ').collect::<Vec<_>>()[..] else { continue };
            if kind == "blob" {
                files.insert(path.to_owned(), id.to_owned());
            } else if kind == "commit" {
                submodules.push(Submodule { path: path.to_owned(), commit: id.to_owned(), tree: OnceLock::new() });
            }
        }
        Ok(Self { repository, files, spellings: OnceLock::new(), submodules, moved_folder: None })
    }

    /// The id of each file, by its path. Those in submodules are left out.
    pub fn files(&self) -> &BTreeMap<String, String> {
        &self.files
    }

    /// Whether it has this blob, at that path or, if the file was renamed, at another.
    pub fn has_blob(&self, path: &str, id: &str) -> bool {
        match self.files.get(path) {
            Some(own) => own == id,
            None => self.files.values().any(|own| own == id),
        }
    }

    /// If it has this blob under the same name in another folder, takes the files around it to have moved likewise.
    pub fn follow_move(&mut self, path: &str, id: &str) {
        if self.files.contains_key(path) {
            return;
        }
        let name = Path::new(path).file_name();
        let found =
            self.files.iter().find(|(own_path, own_id)| *own_id == id && Path::new(own_path).file_name() == name);
        let Some((own_path, _)) = found else { return };
        let mut after_merge = PathBuf::from(path);
        let mut in_commit = PathBuf::from(own_path);
        while after_merge.file_name().is_some() && after_merge.file_name() == in_commit.file_name() {
            after_merge.pop();
            in_commit.pop();
        }
        let top = self.repository.top();
        self.moved_folder = Some(MovedFolder { after_merge: top.join(after_merge), in_commit: top.join(in_commit) });
    }

    /// What it has for a file of the working tree.
    pub fn blob(&self, file: &Path) -> Option<Blob> {
        self.blob_at(file).or_else(|| {
            let MovedFolder { after_merge, in_commit } = self.moved_folder.as_ref()?;
            self.blob_at(&in_commit.join(file.strip_prefix(after_merge).ok()?))
        })
    }

    /// What it has for each prefab under a root of the working tree.
    pub fn prefabs(&self, root: &Path) -> BTreeMap<Name, Blob> {
        let folder = prefabs::folder_under(&root.real_or_given());
        let names =
            self.files.keys().map(Path::new).filter(|path| prefabs::is_prefab(path)).filter_map(Path::file_name);
        names.filter_map(|name| Some((prefabs::name_of(Path::new(name)), self.blob(&folder.join(name))?))).collect()
    }

    fn blob_at(&self, file: &Path) -> Option<Blob> {
        let path = self.repository.path_of(file)?;
        match self.files.get_key_value(&path).or_else(|| self.file_in_any_case(&path)) {
            Some((path, id)) => Some(Blob::new(&self.repository, path, id)),
            None => self.submodule_with(file)?.blob(file),
        }
    }

    /// The path and the id of the file that a path names when letter case does not count.
    fn file_in_any_case(&self, path: &str) -> Option<(&String, &String)> {
        let spellings =
            self.spellings.get_or_init(|| self.files.keys().map(|own| (folded_path(own), own.clone())).collect());
        self.files.get_key_value(spellings.get(&folded_path(path))?)
    }

    fn submodule_with(&self, file: &Path) -> Option<&Self> {
        let top = self.repository.top();
        let Submodule { path, commit, tree } =
            self.submodules.iter().find(|submodule| file.starts_with(top.join(&submodule.path)))?;
        let read = || {
            let tree = Self::read(self.repository.submodule(path), commit);
            tree.inspect_err(|error| log::info!("cannot read {path}: {error}")).ok()
        };
        tree.get_or_init(read).as_ref()
    }
}

/// Reads the prefabs of some commits, each blob once.
pub fn read_prefabs(commits: &[BTreeMap<Name, Blob>], form: BlobForm) -> Result<Vec<Prefabs>, GitError> {
    let distinct: BTreeMap<_, _> = commits.iter().flat_map(BTreeMap::values).map(|blob| (&blob.id, blob)).collect();
    let files = distinct.into_par_iter().map(|(id, blob)| Ok((id, blob.read(form)?)));
    let files = files.collect::<Result<BTreeMap<_, _>, GitError>>()?;
    let of_commit = |blobs: &BTreeMap<Name, Blob>| {
        blobs.iter().map(|(name, blob)| (name.clone(), files[&blob.id].clone())).collect()
    };
    Ok(commits.iter().map(of_commit).collect())
}

/// For each blob and a file, whether adding that file would give the blob. Git is called once for each repository.
pub fn are_in_files(pairs: &[(Option<Blob>, &Path)]) -> Result<Vec<bool>, GitError> {
    let mut by_repository = BTreeMap::<&Path, Vec<(usize, &Blob, String)>>::new();
    for (index, (blob, file)) in pairs.iter().enumerate() {
        // Git takes one path a line, and would unquote one that starts with a quotation mark.
        if let Some(blob) = blob
            && let Some(path) = blob.repository.path_of(&file.real_or_given())
            && !path.contains(['\n', '\r', '"'])
            && file.is_file()
        {
            by_repository.entry(blob.repository.top()).or_default().push((index, blob, path));
        }
    }
    let mut answers = vec![false; pairs.len()];
    for files in by_repository.values() {
        let (_, first, _) = files[0];
        let paths: String = files.iter().flat_map(|(_, _, path)| [path, "\n"]).collect();
        let ids = output_of(first.repository.git().args(["hash-object", "--stdin-paths"]), paths.as_bytes())?;
        for ((index, blob, _), id) in files.iter().zip(String::from_utf8_lossy(&ids).lines()) {
            answers[*index] = blob.id == id;
        }
    }
    Ok(answers)
}

/// One version of one file.
#[derive(Clone, PartialEq)]
pub struct Blob {
    repository: Repository,
    path: String,
    pub id: String,
}

impl Blob {
    pub fn new(repository: &Repository, path: &str, id: &str) -> Self {
        Self { repository: repository.clone(), path: path.to_owned(), id: id.to_owned() }
    }

    /// Its bytes as Git has them, which for a file in Git LFS are a pointer.
    pub fn stored_bytes(&self) -> Result<Vec<u8>, GitError> {
        self.cat_file(&["blob", &self.id])
    }

    /// Its content, out of Git LFS if it is kept there.
    pub fn read(&self, form: BlobForm) -> Result<Vec<u8>, GitError> {
        let bytes = match form {
            BlobForm::Stored => self.stored_bytes()?,
            BlobForm::CheckedOut => self.cat_file(&["--filters", &format!("--path={}", self.path), &self.id])?,
        };
        lfs::smudge(&self.repository, &self.path, bytes)
    }

    fn cat_file(&self, arguments: &[&str]) -> Result<Vec<u8>, GitError> {
        output_of(self.repository.git().arg("cat-file").args(arguments), &[])
            .map_err(|cause| GitError::ReadBlob { path: self.path.clone(), cause: cause.into() })
    }

    /// Its content as a terrain image.
    pub fn image(&self) -> Result<Arc<Raster>, Unreadable> {
        match self.read(BlobForm::Stored) {
            Ok(bytes) => Unreadable::decode(&bytes),
            // The id tells one blob that cannot be had from another.
            Err(error) => {
                Err(Unreadable { content: Some(ContentHash::of(self.id.as_bytes())), ..Unreadable::because(error) })
            }
        }
    }
}
