//! Saved groups of objects: files of map text in one folder under the root.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use engine_core::store;
use engine_core::syntax::encoding::Codec;
use engine_core::syntax::name::same_word;

use crate::edit::Fragment;

const FOLDER: &str = "Prefabs";
const EXTENSION: &str = "prefab";

#[derive(Clone, Debug, PartialEq)]
pub struct Prefab {
    pub name: String,
    pub file: PathBuf,
    /// Or what is wrong with its file.
    pub fragment: Result<Arc<Fragment>, String>,
}

/// By name.
pub fn files(root: &Path) -> Result<Vec<PathBuf>, String> {
    let folder = root.join(FOLDER);
    let mut files = match folder.read_dir().and_then(|all| all.map(|it| Ok(it?.path())).collect::<Result<Vec<_>, _>>())
    {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Vec::new(),
        other => other.map_err(|error| format!("cannot read {}: {error}", folder.display()))?,
    };
    files.retain(|file| file.extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION)));
    files.sort_by_cached_key(|file| name_of(file).to_lowercase());
    Ok(files)
}

pub fn load(file: &Path) -> Prefab {
    let text = fs::read(file).map(|bytes| Codec::decode(bytes, None).1).map_err(|error| error.to_string());
    let fragment = text.and_then(|text| Fragment::parse(&text)).map_err(|cause| format!("{}: {cause}", file.display()));
    Prefab { name: name_of(file), file: file.to_owned(), fragment: fragment.map(Arc::new) }
}

pub fn named(root: &Path, name: &str) -> Result<Arc<Fragment>, String> {
    let file = files(root)?.into_iter().find(|file| same_word(&name_of(file), name));
    load(&file.ok_or_else(|| format!("there is no prefab `{name}` in {}", root.join(FOLDER).display()))?).fragment
}

/// Replaces the prefab of that name, if there is one.
pub fn save(root: &Path, name: &str, text: &str) -> Result<()> {
    if name.is_empty()
        || name.starts_with('.')
        || name.contains(|it: char| it.is_control() || "<>:\"/\\|?*".contains(it))
    {
        bail!(
            "a prefab's name is a file's name: it cannot be empty, start with a dot, or hold any of < > : \" / \\ | ? *"
        );
    }
    let old = files(root).map_err(anyhow::Error::msg)?.into_iter().find(|file| same_word(&name_of(file), name));
    let file = old.unwrap_or_else(|| root.join(FOLDER).join(format!("{name}.{EXTENSION}")));
    (fs::create_dir_all(root.join(FOLDER))
        .and_then(|()| store::replace_file(&file, |out| out.write_all(text.as_bytes()))))
    .with_context(|| format!("cannot save {}", file.display()))
}

fn name_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
