//! The files that a level is saved in.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::error::{StoreError, cannot_save};
use super::file_system::real_file;
use super::names::check_on_windows;
use super::root;
use crate::level::{Level, LevelExt};
use crate::prefabs;

/// One of the files of a level, as a manifest names it. The path of an image or a prefab counts from the root, and
/// cannot leave it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Map,
    Project,
    Image(String),
    /// A prefab, by its name.
    Prefab(String),
}

/// Where the files of a level are.
#[derive(Clone, Debug)]
pub struct Places {
    pub map: PathBuf,
    pub project: PathBuf,
    pub root: PathBuf,
}

impl Places {
    pub fn of(level: &Level, map: &Path) -> Self {
        Self { map: map.to_owned(), project: level.project_file(), root: level.assets.root().to_owned() }
    }

    /// The file to write for a part, with any symbolic links followed.
    pub fn file(&self, part: &Part) -> Result<PathBuf, StoreError> {
        match part {
            Part::Map => file_to_write(&self.map).map_err(cannot_save(&self.map)),
            Part::Project => real_file(&self.project).map_err(cannot_save(&self.project)),
            Part::Prefab(name) => self.file(&Part::Image(prefabs::written_path(name))),
            Part::Image(path) => {
                let file = root::place_for(&self.root, path).and_then(|file| file_to_write(&file));
                file.map_err(cannot_save(Path::new(path)))
            }
        }
    }
}

fn file_to_write(path: &Path) -> io::Result<PathBuf> {
    check_on_windows(path)?;
    real_file(path)
}
