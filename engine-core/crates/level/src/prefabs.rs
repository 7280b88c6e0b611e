//! The prefab files of a project, as bytes. They are edited and saved along with a map.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_base::held_file;
use engine_base::path_spelling::join_ignoring_case;
use engine_map::Name;

const FOLDER: &str = "Prefabs";
pub const EXTENSION: &str = "prefab";
/// Every prefab is read with every map, so a stray large file must not be.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// What a prefab's file holds.
#[derive(Clone, Debug)]
pub enum PrefabFile {
    Bytes(Arc<[u8]>),
    Unreadable(Arc<io::Error>),
}

impl PrefabFile {
    pub fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            Self::Unreadable(_) => None,
        }
    }

    fn read(file: &Path) -> io::Result<Vec<u8>> {
        if file.metadata()?.len() > MAX_FILE_BYTES {
            return Err(io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
        }
        held_file::read(file)
    }
}

impl PartialEq for PrefabFile {
    fn eq(&self, other: &Self) -> bool {
        self.bytes() == other.bytes()
    }
}

/// A project's prefabs by their names, which are those of their files. A clone is a cheap snapshot.
#[derive(Clone, Debug, Default)]
pub struct Prefabs {
    files: Arc<BTreeMap<Name, PrefabFile>>,
    /// Why their folder could not be listed.
    pub folder_error: Option<Arc<io::Error>>,
}

// An `io::Error` is only ever read here, and games rely on a `Level` being safe across a caught panic.
impl UnwindSafe for Prefabs {}
impl RefUnwindSafe for Prefabs {}

impl Prefabs {
    /// Reads the prefabs under a root. What cannot be read is kept with its cause.
    pub fn load(root: &Path) -> Self {
        let paths = match files_under(root) {
            Ok(paths) => paths,
            Err(error) => return Self { folder_error: Some(error.into()), ..Self::default() },
        };
        let mut files = BTreeMap::new();
        for path in paths {
            files.entry(name_of(&path)).or_insert_with(|| match PrefabFile::read(&path) {
                Ok(bytes) => PrefabFile::Bytes(bytes.into()),
                Err(error) => PrefabFile::Unreadable(error.into()),
            });
        }
        Self { files: Arc::new(files), folder_error: None }
    }

    /// A prefab by its name in any letter case, with the name as its file spells it.
    pub fn get(&self, name: &Name) -> Option<(&Name, &PrefabFile)> {
        self.files.get_key_value(name)
    }

    pub fn file(&self, name: &Name) -> Option<&PrefabFile> {
        self.files.get(name)
    }

    /// Every prefab, sorted by name.
    pub fn all(&self) -> impl Iterator<Item = (&Name, &PrefabFile)> {
        self.files.iter()
    }

    /// Sets what a prefab holds, or with `None` removes it. Gives what was there.
    pub fn replace(&mut self, name: &Name, file: Option<PrefabFile>) -> Option<PrefabFile> {
        let files = Arc::make_mut(&mut self.files);
        match file {
            Some(file) => files.insert(name.clone(), file),
            None => files.remove(name),
        }
    }

    /// What turns `old` into these: each prefab that differs, with `None` for one that is gone.
    pub fn changes_from(&self, old: &Self) -> Vec<(Name, Option<PrefabFile>)> {
        if self.is_same(old) {
            return Vec::new();
        }
        let changed = self.all().filter(|(name, file)| old.file(name) != Some(file));
        let removed = old.all().filter(|(name, _)| self.file(name).is_none());
        let changed = changed.map(|(name, file)| (name.clone(), Some(file.clone())));
        changed.chain(removed.map(|(name, _)| (name.clone(), None))).collect()
    }

    /// Whether one is a clone of the other, and neither has been changed since.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.files, &other.files)
    }
}

impl PartialEq for Prefabs {
    fn eq(&self, other: &Self) -> bool {
        self.is_same(other) || self.files == other.files
    }
}

impl FromIterator<(Name, Vec<u8>)> for Prefabs {
    fn from_iter<T: IntoIterator<Item = (Name, Vec<u8>)>>(files: T) -> Self {
        let files = files.into_iter().map(|(name, bytes)| (name, PrefabFile::Bytes(bytes.into())));
        Self { files: Arc::new(files.collect()), folder_error: None }
    }
}

/// The folder that holds a root's prefabs, in whatever letter case it has.
pub fn folder_under(root: &Path) -> PathBuf {
    join_ignoring_case(root, Path::new(FOLDER))
}

/// The path of a prefab as a map would write it.
pub fn written_path(name: &str) -> String {
    format!("{FOLDER}/{name}.{EXTENSION}")
}

pub fn is_prefab(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

/// The name of the prefab in a file.
pub fn name_of(file: &Path) -> Name {
    Name::new(&file.file_stem().unwrap_or_default().to_string_lossy())
}

/// The prefab files under a root, sorted.
pub fn files_under(root: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match folder_under(root).read_dir() {
        Ok(entries) => entries,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(Vec::new()),
        Err(error) => return Err(error),
    };
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| is_prefab(file));
    files.sort();
    Ok(files)
}
