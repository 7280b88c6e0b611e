//! The temporary folder in which a package is put together.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use engine_base::content_hash::ContentHash;
use engine_base::held_file;
use tempfile::TempDir;

use super::error::PackageError;
use super::manifest::Manifest;

/// How the name of a stage starts. One stays behind only after a crash.
pub const PREFIX: &str = ".packaging-";

/// Dropping it removes the folder, with whatever is still in it.
pub struct Stage {
    folder: TempDir,
    /// Each file by its path from the folder, with `/`.
    files: BTreeMap<String, ContentHash>,
    bytes: u64,
}

impl Stage {
    /// Starts an empty one on the drive of a destination: in that, or else in the nearest folder above it that exists.
    pub fn near(destination: &Path) -> Result<Self, PackageError> {
        let parent = destination.ancestors().find(|folder| folder.is_dir()).unwrap_or(destination);
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent);
        Ok(Self { folder: folder.map_err(PackageError::cannot_write(parent))?, files: BTreeMap::new(), bytes: 0 })
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        path_in(self.folder.path(), name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// How many files it has, and how many bytes.
    pub fn size(&self) -> (usize, u64) {
        (self.files.len(), self.bytes)
    }

    pub fn add_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<(), PackageError> {
        self.add(name, bytes)
    }

    /// Copies only a file's content. Its permissions stay behind, since version control often makes art read-only.
    pub fn add_copy(&mut self, name: &str, file: &Path) -> Result<(), PackageError> {
        self.add(name, held_file::open(file).map_err(PackageError::cannot_read(file))?)
    }

    pub fn add(&mut self, name: &str, mut content: impl Read) -> Result<(), PackageError> {
        let path = self.path_of(name);
        let mut write = || {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            self.bytes += io::copy(&mut content, &mut File::create_new(&path)?)?;
            ContentHash::of_file(&path)?.ok_or(io::Error::from(io::ErrorKind::NotFound))
        };
        let hash = write().map_err(PackageError::cannot_write(&path))?;
        self.files.insert(name.to_owned(), hash);
        Ok(())
    }

    /// Lets a file be run. A zip says so by itself, whatever system writes it.
    pub fn make_program(&self, name: &str) -> Result<(), PackageError> {
        let path = self.path_of(name);
        let permissions = path.metadata().map_err(PackageError::cannot_write(&path))?.permissions();
        #[cfg(unix)]
        let permissions = {
            use std::os::unix::fs::PermissionsExt;
            // Whoever may read it may run it.
            fs::Permissions::from_mode(permissions.mode() | (permissions.mode() & 0o444) >> 2)
        };
        fs::set_permissions(&path, permissions).map_err(PackageError::cannot_write(&path))
    }

    /// Adds the list of all the other files, so this comes last.
    pub fn add_manifest(&mut self, title: &str, map: &str) -> Result<(), PackageError> {
        let text = serde_json::to_vec_pretty(&Manifest::new(title, map, self.files.clone()));
        self.add_bytes(Manifest::FILE_NAME, &text.map_err(PackageError::cannot_write(Path::new(Manifest::FILE_NAME)))?)
    }
}

/// Where the file of a name is, in the folder of a package.
pub fn path_in(folder: &Path, name: &str) -> PathBuf {
    name.split('/').fold(folder.to_owned(), |path, part| path.join(part))
}
