//! The last few states of a map's files, as they were before each save.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};
use engine_core::assets::Raster;
use engine_core::fingerprint::Fingerprint;
use engine_core::store::{Part, Places};
use serde::{Deserialize, Serialize};

use super::vault::{Stored, Vault};
use crate::compare::Version;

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
pub struct EarlierSaves(Vault);

impl EarlierSaves {
    /// `folder` is the editor's own.
    pub fn of(folder: &Path, map: &Path) -> Self {
        let map = map.canonicalize().unwrap_or_else(|_| map.to_owned());
        Self(Vault(folder.join("earlier").join(String::from(Fingerprint::of(map.as_os_str().as_encoded_bytes())))))
    }

    /// Newest first.
    pub fn list(&self) -> Result<Vec<EarlierSave>> {
        if self.0.0.join(LIST).exists() { Ok(self.0.read_json::<List>(LIST)?.saves) } else { Ok(Vec::new()) }
    }

    pub fn version(&self, save: &EarlierSave) -> Result<Version> {
        self.0.version(&save.files)
    }

    /// Keeps the files as they are now. `saved` is what they are thought to hold.
    pub fn keep(&self, places: &Places, saved: &Version) -> Result<()> {
        let Some(on_disk) = Fingerprint::of_file(&places.map)? else { return Ok(()) };
        let read = |part: Part| std::fs::read(places.file(&part).ok()?).ok();
        let map = match on_disk == Fingerprint::of_pieces(saved.map.encoded()) {
            true => self.0.put_map(&saved.map)?,
            false => vec![self.0.put(&read(Part::Map).context("the map cannot be read")?)?],
        };
        let project = read(Part::Project).map(|bytes| self.0.put(&bytes)).transpose()?.into_iter().collect();
        let mut files = Stored { map, project, ..Stored::default() };
        for (path, bytes) in
            saved.image_paths().into_iter().filter_map(|path| Some((path.clone(), read(Part::Image(path))?)))
        {
            if saved.images.get(&path).is_some() || Raster::decode(&bytes).is_ok() {
                files.images.insert(path, self.0.put(&bytes)?);
            }
        }
        // A damaged list must not stop later saves from being kept.
        let mut saves = self.list().inspect_err(|error| log::error!("{error:#}")).unwrap_or_default();
        saves.retain(|save| save.files != files);
        saves.insert(0, EarlierSave { time: places.map.metadata()?.modified()?.max(SystemTime::UNIX_EPOCH), files });
        saves.truncate(MOST_KEPT);
        let pieces = |saves: &[EarlierSave]| saves.iter().flat_map(|save| save.files.pieces()).collect::<BTreeSet<_>>();
        while saves.len() > 2 && pieces(&saves).into_iter().filter_map(|it| self.0.size_of(it)).sum::<u64>() > BUDGET {
            saves.pop();
        }
        let list = List { map: places.map.display().to_string(), saves };
        self.0.write_json(LIST, &list)?;
        self.0.keep_only(pieces(&list.saves).into_iter())
    }
}
