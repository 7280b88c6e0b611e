//! A folder of files named after their content, so that what has not changed is not written again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use editor_versioning::compare::Version;
use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_level::prelude::*;
use engine_level::store;
use engine_map::Map;
use engine_map::project::Project;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Of the JSON files. A later one is refused, and left alone.
const FORMAT: u32 = 1;
/// A map is cut after one page in this many, chosen by its content, so an edit changes one piece of about a megabyte.
const PAGES_A_PIECE: u128 = 64;

/// A [`Version`] in a vault.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    /// Pieces to be joined.
    pub map: Vec<ContentHash>,
    pub project: Vec<ContentHash>,
    pub images: BTreeMap<String, ContentHash>,
}

impl Stored {
    pub fn pieces(&self) -> impl Iterator<Item = ContentHash> + '_ {
        self.map.iter().chain(&self.project).chain(self.images.values()).copied()
    }
}

#[derive(Serialize)]
struct Labelled<'a, T> {
    format: u32,
    #[serde(flatten)]
    content: &'a T,
}

#[derive(Clone)]
pub struct Vault {
    pub folder: PathBuf,
}

impl Vault {
    fn file(&self, piece: ContentHash) -> PathBuf {
        self.folder.join(String::from(piece))
    }

    fn write(&self, file: &Path, bytes: &[u8]) -> Result<()> {
        store::put_file(file, bytes).with_context(|| format!("cannot write in {}", self.folder.display()))
    }

    pub fn put(&self, bytes: &[u8]) -> Result<ContentHash> {
        let piece = ContentHash::of(bytes);
        if self.size_of(piece) != Some(bytes.len() as u64) {
            self.write(&self.file(piece), bytes)?;
        }
        Ok(piece)
    }

    pub fn put_map(&self, map: &Map) -> Result<Vec<ContentHash>> {
        let (mut pieces, mut run) = (Vec::new(), Vec::new());
        for page in map.encoded() {
            run.extend_from_slice(&page);
            if ContentHash::of(&page).0.is_multiple_of(PAGES_A_PIECE) {
                pieces.push(self.put(&std::mem::take(&mut run))?);
            }
        }
        pieces.push(self.put(&run)?);
        Ok(pieces)
    }

    pub fn size_of(&self, piece: ContentHash) -> Option<u64> {
        self.file(piece).metadata().ok().filter(|it| it.is_file()).map(|it| it.len())
    }

    pub fn get(&self, piece: ContentHash) -> Result<Vec<u8>> {
        let file = self.file(piece);
        let bytes = fs::read(&file).with_context(|| format!("cannot open {}", file.display()))?;
        ensure!(ContentHash::of(&bytes) == piece, "{} is damaged", file.display());
        Ok(bytes)
    }

    pub fn version(&self, stored: &Stored) -> Result<Version> {
        let joined = |pieces: &[ContentHash]| {
            anyhow::Ok(pieces.iter().map(|it| self.get(*it)).collect::<Result<Vec<_>>>()?.concat())
        };
        let project = Project::from_bytes(PathBuf::new(), joined(&stored.project)?);
        let mut version = Version::of_map(Map::read_in(joined(&stored.map)?, project.code_page, None)?);
        version.project = project.source;
        for (path, piece) in &stored.images {
            let image = Raster::decode(&self.get(*piece)?).map_err(|cause| anyhow!("the copy of {path}: {cause}"))?;
            version.images.replace(path, Some(Arc::new(image)));
        }
        Ok(version)
    }

    pub fn write_json(&self, name: &str, content: &impl Serialize) -> Result<()> {
        self.write(&self.folder.join(name), &serde_json::to_vec_pretty(&Labelled { format: FORMAT, content })?)
    }

    /// The cause of an error is a [`serde_json::Error`] only if the file is damaged.
    pub fn read_json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let read = || {
            let value: serde_json::Value = serde_json::from_slice(&fs::read(self.folder.join(name))?)?;
            let format: u32 = serde_json::from_value(value["format"].clone())?;
            ensure!(format == FORMAT, "another version of the editor wrote it");
            Ok(serde_json::from_value(value)?)
        };
        read().with_context(|| format!("cannot read {}", self.folder.join(name).display()))
    }

    /// Removes every other piece. Files that are not pieces are none of its business.
    pub fn keep_only(&self, pieces: impl Iterator<Item = ContentHash>) -> Result<()> {
        let wanted: BTreeSet<_> = pieces.collect();
        for entry in self.folder.read_dir().into_iter().flatten().flatten() {
            let piece = entry.file_name().into_string().ok().and_then(|name| ContentHash::try_from(name).ok());
            if piece.is_some_and(|piece| !wanted.contains(&piece) && self.size_of(piece).is_some()) {
                fs::remove_file(entry.path()).with_context(|| format!("cannot remove {}", entry.path().display()))?;
            }
        }
        Ok(())
    }
}
