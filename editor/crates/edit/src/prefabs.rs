//! Saved groups of objects: files of map text in one folder under the root.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_base::encoding::Codec;
use engine_base::lfs;
use engine_level::store;
use engine_map::EditError;
use engine_map::syntax::name::same_word;

use crate::commands::{Fragment, FragmentError};

const FOLDER: &str = "Prefabs";
const EXTENSION: &str = "prefab";

/// A prefab as read from its file.
#[derive(Clone, Debug)]
pub struct Prefab {
    pub name: String,
    pub file: PathBuf,
    /// Its objects, or what is wrong with its file.
    pub fragment: Result<Arc<Fragment>, PrefabError>,
}

/// Why a prefab cannot be read, saved or deleted.
#[derive(Clone, Debug, thiserror::Error)]
pub enum PrefabError {
    #[error("cannot read {}: {cause}", folder.display())]
    FolderNotRead { folder: PathBuf, cause: Arc<io::Error> },
    #[error("there is no prefab `{name}` in {}", folder.display())]
    NotFound { name: String, folder: PathBuf },
    #[error("{}: {cause}", file.display())]
    NotRead { file: PathBuf, cause: Arc<io::Error> },
    #[error("{}: {}", .0.display(), lfs::NOT_FETCHED)]
    NotFetched(PathBuf),
    #[error("{}: {cause}", file.display())]
    BadText { file: PathBuf, cause: FragmentError },
    #[error(
        "a prefab's name is a file's name: it cannot be empty, start with a dot, or hold any of < > : \" / \\ | ? *"
    )]
    BadName,
    #[error("Windows allows no file to be called `{0}`: choose another name")]
    ReservedName(String),
    #[error("cannot save {}: {cause}", file.display())]
    NotSaved { file: PathBuf, cause: Arc<io::Error> },
    #[error("cannot delete {}: {cause}", file.display())]
    NotDeleted { file: PathBuf, cause: Arc<io::Error> },
    #[error(transparent)]
    Refused(#[from] EditError),
}

/// The prefab files under a root, sorted by name.
pub fn files(root: &Path) -> Result<Vec<PathBuf>, PrefabError> {
    let folder = root.join(FOLDER);
    let mut files = match entries_of(&folder) {
        Ok(files) => files,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Vec::new(),
        Err(error) => return Err(PrefabError::FolderNotRead { folder, cause: error.into() }),
    };
    files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION)));
    files.sort_by_cached_key(|file| name_of(file).to_lowercase());
    Ok(files)
}

/// Reads a prefab file. One that cannot be read still gives a prefab, which says why.
pub fn load(file: &Path) -> Prefab {
    Prefab { name: name_of(file), file: file.to_owned(), fragment: read_fragment(file).map(Arc::new) }
}

/// Reads the prefab that has a name, in any letter case.
pub fn named(root: &Path, name: &str) -> Result<Arc<Fragment>, PrefabError> {
    match find(root, name)? {
        Some(file) => load(&file).fragment,
        None => Err(PrefabError::NotFound { name: name.to_owned(), folder: root.join(FOLDER) }),
    }
}

/// Saves map text as a prefab. It replaces the prefab of that name, if there is one.
pub fn save(root: &Path, name: &str, text: &str) -> Result<(), PrefabError> {
    let is_forbidden = |letter: char| letter.is_control() || "<>:\"/\\|?*".contains(letter);
    if name.is_empty() || name.starts_with('.') || name.contains(is_forbidden) {
        return Err(PrefabError::BadName);
    }
    let old = find(root, name)?;
    if old.is_none() && is_windows_device(name) {
        return Err(PrefabError::ReservedName(name.to_owned()));
    }
    let file = old.unwrap_or_else(|| root.join(FOLDER).join(format!("{name}.{EXTENSION}")));
    store::put_file(&file, text.as_bytes()).map_err(|cause| PrefabError::NotSaved { file, cause: cause.into() })
}

/// Deletes a prefab's file.
pub fn delete(file: &Path) -> Result<(), PrefabError> {
    fs::remove_file(file).map_err(|cause| PrefabError::NotDeleted { file: file.to_owned(), cause: cause.into() })
}

fn entries_of(folder: &Path) -> io::Result<Vec<PathBuf>> {
    folder.read_dir()?.map(|entry| Ok(entry?.path())).collect()
}

fn read_fragment(file: &Path) -> Result<Fragment, PrefabError> {
    let bytes = fs::read(file).map_err(|cause| PrefabError::NotRead { file: file.to_owned(), cause: cause.into() })?;
    // A prefab may be cut by hand out of a stored map, so it can have any of a map's encodings.
    let (_, text) = Codec::decode(bytes, None);
    if lfs::is_pointer(text.as_bytes()) {
        return Err(PrefabError::NotFetched(file.to_owned()));
    }
    Fragment::parse(&text).map_err(|cause| PrefabError::BadText { file: file.to_owned(), cause })
}

fn find(root: &Path, name: &str) -> Result<Option<PathBuf>, PrefabError> {
    Ok(files(root)?.into_iter().find(|file| same_word(&name_of(file), name)))
}

fn name_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether Windows reserves a name. It is refused on every system, or Git could not check the project out there.
fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul"].contains(&stem.as_str())
        || port.is_some_and(|number| matches!(number.as_bytes(), [b'1'..=b'9']))
}

#[cfg(test)]
mod tests {
    use super::is_windows_device;

    #[test]
    fn only_the_names_of_devices_are_refused() {
        assert!(["con", "AUX", "Nul.old", "com1", "LPT9 .x"].into_iter().all(is_windows_device));
        assert!(!["cone", "com", "com10", "old.con", "Колодец"].into_iter().any(is_windows_device));
    }
}
