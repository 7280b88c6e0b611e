//! The last few states of a map's files, as they were before each save.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};
use editor_versioning::compare::Version;
use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::store::{Part, Places};
use serde::{Deserialize, Serialize};

use super::vault::{Stored, Vault};

const FOLDER: &str = "earlier";
const LIST: &str = "saves.json";
const MOST_KEPT: usize = 10;
/// Past this many bytes for one map, only the newest two are kept.
const BUDGET: u64 = 1 << 30;

#[derive(Clone, Serialize, Deserialize)]
pub struct EarlierSave {
    /// When its files were last written.
    pub time: SystemTime,
    files: Stored,
}

#[derive(Default, Serialize, Deserialize)]
struct List {
    /// For a person who looks through the folder.
    map: String,
    /// Newest first.
    saves: Vec<EarlierSave>,
}

#[derive(Clone)]
pub struct EarlierSaves {
    vault: Vault,
}

impl EarlierSaves {
    /// `folder` is the editor's own.
    pub fn of(folder: &Path, map: &Path) -> Self {
        let map = map.real_or_given();
        let name = String::from(ContentHash::of(map.as_os_str().as_encoded_bytes()));
        Self { vault: Vault { folder: folder.join(FOLDER).join(name) } }
    }

    /// Newest first.
    pub fn list(&self) -> Result<Vec<EarlierSave>> {
        if self.vault.folder.join(LIST).exists() {
            Ok(self.vault.read_json::<List>(LIST)?.saves)
        } else {
            Ok(Vec::new())
        }
    }

    pub fn version(&self, save: &EarlierSave) -> Result<Version> {
        self.vault.version(&save.files)
    }

    /// Keeps the files as they are now. `saved` is what they are thought to hold.
    pub fn keep(&self, places: &Places, saved: &Version) -> Result<()> {
        let Some(on_disk) = ContentHash::of_file(&places.map)? else { return Ok(()) };
        let read = |part: Part| std::fs::read(places.file(&part).ok()?).ok();
        let map = match on_disk == ContentHash::of_pieces(saved.map.encoded()) {
            true => self.vault.put_map(&saved.map)?,
            false => vec![self.vault.put(&read(Part::Map).context("the map cannot be read")?)?],
        };
        let project = read(Part::Project).map(|bytes| self.vault.put(&bytes)).transpose()?.into_iter().collect();
        let mut files = Stored { map, project, ..Stored::default() };
        for (path, bytes) in
            saved.image_paths().into_iter().filter_map(|path| Some((path.clone(), read(Part::Image(path))?)))
        {
            if saved.images.get(&path).is_some() || Raster::decode(&bytes).is_ok() {
                files.images.insert(path, self.vault.put(&bytes)?);
            }
        }
        let mut saves = match self.list() {
            // A damaged list must not stop later saves from being kept. One that is only unreadable, or of a later
            // format, must not be replaced, since its pieces would go with it.
            Err(error) if error.is::<serde_json::Error>() => {
                log::error!("{error:#}");
                Vec::new()
            }
            other => other?,
        };
        saves.retain(|save| save.files != files);
        saves.insert(0, EarlierSave { time: places.map.metadata()?.modified()?.max(SystemTime::UNIX_EPOCH), files });
        saves.truncate(MOST_KEPT);
        let pieces = |saves: &[EarlierSave]| saves.iter().flat_map(|save| save.files.pieces()).collect::<BTreeSet<_>>();
        while saves.len() > 2
            && pieces(&saves).into_iter().filter_map(|it| self.vault.size_of(it)).sum::<u64>() > BUDGET
        {
            saves.pop();
        }
        let list = List { map: places.map.display().to_string(), saves };
        self.vault.write_json(LIST, &list)?;
        self.vault.keep_only(pieces(&list.saves).into_iter())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use engine_map::Map;

    use super::*;

    /// Whether a save is kept where the list holds this, and what the list holds then.
    fn keep_over(list: &str) -> (bool, String) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().to_owned();
        let places = Places { map: root.join("a.map"), project: root.join("project.toml"), root };
        fs::write(&places.map, "// A map\n").unwrap();
        let saves = EarlierSaves::of(folder.path(), &places.map);
        fs::create_dir_all(&saves.vault.folder).unwrap();
        fs::write(saves.vault.folder.join(LIST), list).unwrap();
        let is_kept = saves.keep(&places, &Version::of_map(Map::read("").unwrap())).is_ok();
        (is_kept, fs::read_to_string(saves.vault.folder.join(LIST)).unwrap())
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
