//! Unsaved work on disk. Each running editor has a folder of its own, and holds a lock on it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result};
use editor_edit::typed_text::TypedText;
use editor_versioning::compare::Version;
use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_level::store;
use serde::{Deserialize, Serialize};

use super::vault::{Stored, Vault};

const FOLDER: &str = "unsaved";
/// Every release must use this name, since a folder without it is removed as empty.
const RECORD: &str = "work.json";
const LOCK: &str = "lock";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    File,
    /// It has a project, but no file yet.
    Untitled,
    /// Its root is a temporary folder, so that is kept too.
    BuiltIn,
}

#[derive(Clone)]
pub struct Work {
    pub origin: Origin,
    /// Only a name, unless it is a file.
    pub map: PathBuf,
    pub root: PathBuf,
    /// Keeps such a root on disk until this is written, even while a panic takes the editor down.
    pub temporary_root: Option<Arc<tempfile::TempDir>>,
    /// What it started from, so that it can be merged with files that have changed since.
    pub saved: Version,
    pub current: Version,
    pub merges: Vec<OpenMerge>,
    /// The signature of a merge that Git has left unfinished, and that the work has taken in.
    pub unmerged: Option<Vec<u8>>,
    /// What is in the Source panel, and not in `current`.
    pub typed: Option<TypedText>,
}

/// A merge that had conflicts, and has not been saved.
#[derive(Clone, Serialize, Deserialize)]
pub struct OpenMerge<V = Version> {
    /// The base, ours and theirs.
    pub sides: [V; 3],
    pub is_from_git: bool,
    /// For each conflict, whether theirs was taken.
    pub answers: Vec<Option<bool>>,
    #[serde(default = "Vec::new")]
    pub given_up: Vec<GivenUp<V>>,
}

/// Edits made since a merge, which taking theirs wrote over, and which taking ours again brings back.
#[derive(Clone, Serialize, Deserialize)]
pub struct GivenUp<V = Version> {
    /// By their places among the merge's conflicts.
    pub conflicts: Vec<usize>,
    /// The map without the edits and with them.
    pub versions: [V; 2],
}

impl<V> OpenMerge<V> {
    fn converted<W>(&self, mut convert: impl FnMut(&V) -> Result<W>) -> Result<OpenMerge<W>> {
        let [base, ours, theirs] = &self.sides;
        let mut given_up = Vec::new();
        for GivenUp { conflicts, versions: [without, with] } in &self.given_up {
            given_up.push(GivenUp { conflicts: conflicts.clone(), versions: [convert(without)?, convert(with)?] });
        }
        Ok(OpenMerge {
            sides: [convert(base)?, convert(ours)?, convert(theirs)?],
            is_from_git: self.is_from_git,
            answers: self.answers.clone(),
            given_up,
        })
    }

    fn versions(&self) -> impl Iterator<Item = &V> {
        self.sides.iter().chain(self.given_up.iter().flat_map(|it| &it.versions))
    }
}

/// JSON has no way to spell a path that is not Unicode.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredPath {
    Text(String),
    Raw(OsString),
}

impl StoredPath {
    fn of(path: &Path) -> Self {
        path.as_os_str().to_owned().into_string().map_or_else(Self::Raw, Self::Text)
    }

    fn path(&self) -> &Path {
        match self {
            Self::Text(text) => Path::new(text),
            Self::Raw(raw) => Path::new(raw),
        }
    }
}

/// What `work.json` holds. A new field needs `#[serde(default)]`, or work from an earlier release cannot be read.
#[derive(Serialize, Deserialize)]
struct Record {
    origin: Origin,
    map: StoredPath,
    root: StoredPath,
    time: SystemTime,
    saved: Stored,
    current: Stored,
    merges: Vec<OpenMerge<Stored>>,
    unmerged: Option<Vec<u8>>,
    #[serde(default)]
    typed: Option<TypedText>,
    /// By their paths under the root.
    files: BTreeMap<String, ContentHash>,
}

/// A folder that this program holds the lock of.
pub(super) struct Held {
    vault: Vault,
    _lock: File,
    /// Encoding an image is slow, so those of the last record are remembered.
    encoded: Vec<(Arc<Raster>, ContentHash)>,
}

impl Held {
    pub fn create(folder: &Path) -> Result<Self> {
        let create = || {
            fs::create_dir_all(folder.join(FOLDER))?;
            let own = tempfile::Builder::new().prefix("").rand_bytes(12).tempdir_in(folder.join(FOLDER))?.keep();
            let lock = File::create_new(own.join(LOCK))?;
            lock.lock()
                .or_else(|error| if error.kind() == std::io::ErrorKind::Unsupported { Ok(()) } else { Err(error) })?;
            std::io::Result::Ok(Self { vault: Vault { folder: own }, _lock: lock, encoded: Vec::new() })
        };
        create().with_context(|| format!("cannot write in {}", folder.join(FOLDER).display()))
    }

    /// `None` while its editor is running.
    fn claim(own: PathBuf) -> Option<Self> {
        let lock =
            File::options().write(true).create(own.join(RECORD).is_file()).truncate(false).open(own.join(LOCK)).ok()?;
        let is_held = matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
        (!is_held).then_some(Self { vault: Vault { folder: own }, _lock: lock, encoded: Vec::new() })
    }

    pub fn write(&mut self, work: &Work) -> Result<()> {
        let (vault, known) = (&self.vault, std::mem::take(&mut self.encoded));
        let mut stored = |version: &Version| {
            let mut stored = Stored {
                map: vault.put_map(&version.map)?,
                project: vec![vault.put(&version.project)?],
                ..Stored::default()
            };
            for (path, image) in version.images.all() {
                let piece = match known
                    .iter()
                    .find(|(own, piece)| Arc::ptr_eq(own, image) && vault.size_of(*piece).is_some())
                {
                    Some((_, piece)) => *piece,
                    None => vault.put(&image.encode().map_err(anyhow::Error::msg)?)?,
                };
                self.encoded.push((image.clone(), piece));
                stored.images.insert(path.to_owned(), piece);
            }
            anyhow::Ok(stored)
        };
        let (saved, current, mut files) = (stored(&work.saved)?, stored(&work.current)?, BTreeMap::new());
        let merges = work.merges.iter().map(|merge| merge.converted(&mut stored)).collect::<Result<_>>()?;
        if work.origin == Origin::BuiltIn {
            put_folder(vault, &work.root, "", &mut files)
                .with_context(|| format!("cannot copy {}", work.root.display()))?;
        }
        let [map, root] = [&work.map, &work.root].map(|path| StoredPath::of(path));
        let record = Record {
            origin: work.origin,
            map,
            root,
            time: SystemTime::now(),
            saved,
            current,
            merges,
            unmerged: work.unmerged.clone(),
            typed: work.typed.clone(),
            files,
        };
        vault.write_json(RECORD, &record)?;
        let versions =
            [&record.saved, &record.current].into_iter().chain(record.merges.iter().flat_map(OpenMerge::versions));
        vault.keep_only(versions.flat_map(Stored::pieces).chain(record.files.values().copied()))
    }

    pub fn remove(self) -> Result<()> {
        let folder = self.vault.folder.clone();
        let gone = |result: std::io::Result<()>| {
            result.or_else(|it| if it.kind() == std::io::ErrorKind::NotFound { Ok(()) } else { Err(it) })
        };
        // The record goes first, so that half a folder is never offered.
        let removed = gone(fs::remove_file(folder.join(RECORD)));
        drop(self);
        removed
            .and_then(|()| gone(fs::remove_dir_all(&folder)))
            .with_context(|| format!("cannot remove {}", folder.display()))
    }
}

fn put_folder(vault: &Vault, folder: &Path, prefix: &str, files: &mut BTreeMap<String, ContentHash>) -> Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            put_folder(vault, &entry.path(), &format!("{name}/"), files)?;
        } else {
            files.insert(name, vault.put(&fs::read(entry.path())?)?);
        }
    }
    Ok(())
}

/// Work that an editor left behind. No other editor offers it while this exists.
pub struct Abandoned {
    held: Held,
    record: Record,
}

impl Abandoned {
    /// Newest first, and why any other cannot be offered.
    pub fn find(folder: &Path) -> (Vec<Self>, Vec<String>) {
        let (mut found, mut troubles) = (Vec::new(), Vec::new());
        // A folder that cannot be listed is reported when the first work cannot be written to it.
        for held in
            folder.join(FOLDER).read_dir().into_iter().flatten().flatten().filter_map(|it| Held::claim(it.path()))
        {
            let outcome = match held.vault.folder.join(RECORD).exists() {
                true => held.vault.read_json(RECORD).map(|record| found.push(Self { held, record })),
                false => held.remove(),
            };
            troubles.extend(outcome.err().map(|error| format!("{error:#}")));
        }
        found.sort_by_key(|work| std::cmp::Reverse(work.record.time));
        (found, troubles)
    }

    pub fn map(&self) -> &Path {
        self.record.map.path()
    }

    pub fn time(&self) -> SystemTime {
        self.record.time
    }

    pub fn read(&self) -> Result<Work> {
        let Record { origin, map, root, saved, current, merges, .. } = &self.record;
        let merges =
            merges.iter().map(|merge| merge.converted(|it| self.held.vault.version(it))).collect::<Result<_>>()?;
        let (saved, current) = (self.held.vault.version(saved)?, self.held.vault.version(current)?);
        Ok(Work {
            origin: *origin,
            map: map.path().to_owned(),
            root: root.path().to_owned(),
            temporary_root: None,
            saved,
            current,
            merges,
            unmerged: self.record.unmerged.clone(),
            typed: self.record.typed.clone(),
        })
    }

    /// Writes the files of a built-in map under a new root.
    pub fn unpack(&self, root: &Path) -> Result<()> {
        self.record.files.iter().try_for_each(|(path, piece)| {
            let (file, bytes) = (store::place_for(root, path)?, self.held.vault.get(*piece)?);
            fs::create_dir_all(file.parent().unwrap_or(root))?;
            fs::write(&file, bytes).with_context(|| format!("cannot write {}", file.display()))
        })
    }

    pub fn discard(self) -> Result<()> {
        self.held.remove()
    }
}
