//! Saved groups of objects: files of map text in one folder under the root.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use engine_base::encoding::Codec;
use engine_base::lfs;
use engine_level::store;
use engine_map::syntax::name::same_word;

use crate::commands::Fragment;

const FOLDER: &str = "Prefabs";
const EXTENSION: &str = "prefab";

/// A prefab as read from its file.
#[derive(Clone, Debug, PartialEq)]
pub struct Prefab {
    pub name: String,
    pub file: PathBuf,
    /// Its objects, or what is wrong with its file.
    pub fragment: Result<Arc<Fragment>, String>,
}

/// The prefab files under a root, sorted by name.
pub fn files(root: &Path) -> Result<Vec<PathBuf>, String> {
    let folder = root.join(FOLDER);
    let mut files = match entries_of(&folder) {
        Ok(files) => files,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Vec::new(),
        Err(error) => return Err(format!("cannot read {}: {error}", folder.display())),
    };
    files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION)));
    files.sort_by_cached_key(|file| name_of(file).to_lowercase());
    Ok(files)
}

/// Reads a prefab file. One that cannot be read still gives a prefab, which says why.
pub fn load(file: &Path) -> Prefab {
    let fragment = read_fragment(file).map_err(|cause| format!("{}: {cause}", file.display()));
    Prefab { name: name_of(file), file: file.to_owned(), fragment: fragment.map(Arc::new) }
}

/// Reads the prefab that has a name, in any letter case.
pub fn named(root: &Path, name: &str) -> Result<Arc<Fragment>, String> {
    match find(root, name)? {
        Some(file) => load(&file).fragment,
        None => Err(format!("there is no prefab `{name}` in {}", root.join(FOLDER).display())),
    }
}

/// Saves map text as a prefab. It replaces the prefab of that name, if there is one.
pub fn save(root: &Path, name: &str, text: &str) -> Result<()> {
    let is_forbidden = |letter: char| letter.is_control() || "<>:\"/\\|?*".contains(letter);
    if name.is_empty() || name.starts_with('.') || name.contains(is_forbidden) {
        bail!(
            "a prefab's name is a file's name: it cannot be empty, start with a dot, or hold any of < > : \" / \\ | ? *"
        );
    }
    let old = find(root, name).map_err(anyhow::Error::msg)?;
    ensure!(
        old.is_some() || !is_windows_device(name),
        "Windows allows no file to be called `{name}`: choose another name"
    );
    let file = old.unwrap_or_else(|| root.join(FOLDER).join(format!("{name}.{EXTENSION}")));
    store::put_file(&file, text.as_bytes()).with_context(|| format!("cannot save {}", file.display()))
}

fn entries_of(folder: &Path) -> io::Result<Vec<PathBuf>> {
    folder.read_dir()?.map(|entry| Ok(entry?.path())).collect()
}

fn read_fragment(file: &Path) -> Result<Fragment, String> {
    let bytes = fs::read(file).map_err(|error| error.to_string())?;
    // A prefab may be cut by hand out of a stored map, so it can have any of a map's encodings.
    let (_, text) = Codec::decode(bytes, None);
    if lfs::is_pointer(text.as_bytes()) {
        return Err(lfs::NOT_FETCHED.to_owned());
    }
    Fragment::parse(&text)
}

fn find(root: &Path, name: &str) -> Result<Option<PathBuf>, String> {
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
