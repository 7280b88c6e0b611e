//! Backups: the last few states of a map's files, as they were before each save.
//!
//! Of a large land, a backup has only the images that saves have replaced since. The rest are still in their files.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::SystemTime;

use editor_versioning::compare::Version;
use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_base::held_file;
use engine_base::real_path::RealPath;
use engine_level::prefabs::Prefabs;
use engine_level::prelude::*;
use engine_level::store::{Part, Places};
use serde::{Deserialize, Serialize};

use super::content_store::{ContentStore, StoredVersion};
use super::error::StorageError;
use super::land_size::is_held_whole;

const FOLDER: &str = "earlier";
const INDEX: &str = "saves.json";
const MOST_KEPT: usize = 10;
/// The newest backups are kept however large they are.
const FEWEST_KEPT: usize = 2;
/// Past this many bytes for one map, the oldest backups go.
const BUDGET_BYTES: u64 = 1 << 30;

/// One backup of a map's files.
#[derive(Clone, Serialize, Deserialize)]
pub struct EarlierSave {
    /// When the files were last written.
    pub time: SystemTime,
    files: StoredVersion,
}

/// What `saves.json` holds.
#[derive(Serialize, Deserialize)]
struct Index {
    /// The map's path, for a person who looks through the folder.
    map: String,
    /// The backups, newest first.
    saves: Vec<EarlierSave>,
}

/// The backups of one map.
#[derive(Clone)]
pub struct EarlierSaves {
    store: ContentStore,
}

impl EarlierSaves {
    pub fn of(data_folder: &Path, map: &Path) -> Self {
        let map = map.real_or_given();
        let name = String::from(ContentHash::of(map.as_os_str().as_encoded_bytes()));
        Self { store: ContentStore { folder: data_folder.join(FOLDER).join(name) } }
    }

    /// The backups, newest first.
    pub fn list(&self) -> Result<Vec<EarlierSave>, StorageError> {
        if !self.store.folder.join(INDEX).exists() {
            return Ok(Vec::new());
        }
        Ok(self.store.read_index::<Index>(INDEX)?.saves)
    }

    /// Reads a backup.
    pub fn version(&self, backup: &EarlierSave) -> anyhow::Result<Version> {
        Ok(self.store.get_version(&backup.files)?)
    }

    /// Makes a backup of the files as they are now. `saved` is what they are thought to hold.
    pub(crate) fn back_up(&self, places: &Places, saved: &Version) -> Result<(), StorageError> {
        let Some(files) = self.put_files(places, saved)? else { return Ok(()) };
        let mut backups = match self.list() {
            // A damaged index must not stop later backups. One that is only unreadable, or of a later format, must not
            // be replaced, since its blobs would go with it.
            Err(error @ StorageError::DamagedIndex { .. }) => {
                log::error!("{error}");
                Vec::new()
            }
            other => other?,
        };
        let time = places.map.metadata()?.modified()?.max(SystemTime::UNIX_EPOCH);
        if !is_held_whole(&saved.map) {
            // An image that an older backup left in its file may now be replaced there.
            for (path, blob) in &files.images {
                for backup in &mut backups {
                    backup.files.images.entry(path.clone()).or_insert(*blob);
                }
            }
        }
        backups.retain(|backup| backup.files != files);
        backups.insert(0, EarlierSave { time, files });
        backups.truncate(MOST_KEPT);
        while backups.len() > FEWEST_KEPT && self.size_of(&backups) > BUDGET_BYTES {
            backups.pop();
        }
        let index = Index { map: places.map.display().to_string(), saves: backups };
        self.store.write_index(INDEX, &index)?;
        self.store.keep_only(&blobs_of(&index.saves))
    }

    /// Stores the map, its project, its prefabs and its images. `None` if the map has no file yet.
    fn put_files(&self, places: &Places, saved: &Version) -> Result<Option<StoredVersion>, StorageError> {
        let Some(on_disk) = ContentHash::of_file(&places.map)? else { return Ok(None) };
        let read = |part: Part| held_file::read(places.file(&part).ok()?).ok();
        let map = if on_disk == ContentHash::of_pieces(saved.map.encoded()) {
            self.store.put_map(&saved.map)?
        } else {
            vec![self.store.put(&read(Part::Map).ok_or(StorageError::MapUnreadable)?)?]
        };
        let prefabs = Some(self.store.put_prefabs(&Prefabs::load(&places.root))?);
        let mut files = StoredVersion { map, prefabs, ..StoredVersion::default() };
        if let Some(bytes) = read(Part::Project) {
            files.project.push(self.store.put(&bytes)?);
        }
        let is_whole = is_held_whole(&saved.map);
        for path in saved.image_paths().into_iter().filter(|path| is_whole || saved.images.get(path).is_some()) {
            if let Some(bytes) = read(Part::Image(path.clone()))
                && (saved.images.get(&path).is_some() || Raster::decode(&bytes).is_ok())
            {
                files.images.insert(path, self.store.put(&bytes)?);
            }
        }
        Ok(Some(files))
    }

    /// The bytes that some backups take up together.
    fn size_of(&self, backups: &[EarlierSave]) -> u64 {
        blobs_of(backups).into_iter().filter_map(|blob| self.store.size_of(blob)).sum()
    }
}

fn blobs_of(backups: &[EarlierSave]) -> BTreeSet<ContentHash> {
    backups.iter().flat_map(|backup| backup.files.blobs()).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use engine_map::Map;

    use super::*;

    /// Whether a backup is made where the index holds this, and what the index holds then.
    fn keep_over(list: &str) -> (bool, String) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().to_owned();
        let places = Places { map: root.join("a.map"), project: root.join("project.toml"), root };
        fs::write(&places.map, "// A map\n").unwrap();
        let saves = EarlierSaves::of(folder.path(), &places.map);
        fs::create_dir_all(&saves.store.folder).unwrap();
        fs::write(saves.store.folder.join(INDEX), list).unwrap();
        let is_kept = saves.back_up(&places, &Version::of_map(Map::read("").unwrap())).is_ok();
        (is_kept, fs::read_to_string(saves.store.folder.join(INDEX)).unwrap())
    }

    #[test]
    fn a_list_of_a_later_format_is_left_alone() {
        let list = r#"{"format": 2}"#;
        assert_eq!(keep_over(list), (false, list.to_owned()));
    }

    #[test]
    fn a_damaged_list_is_started_again() {
        for list in ["", "{}", r#"{"format": 1}"#] {
            assert!(keep_over(list).0, "{list}");
        }
    }
}
