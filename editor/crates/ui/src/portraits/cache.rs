//! Thumbnails on disk: a PNG for each, and beside it the files that it was made from.
//!
//! All of it can be made again, so whatever cannot be read counts as absent, and the format may change freely.

use std::fs;
use std::path::{Path, PathBuf};

use engine_base::content_hash::ContentHash;
use image::{ImageFormat, RgbaImage};
use serde::{Deserialize, Serialize};

use super::Subject;

/// It goes up whenever models are drawn differently, so that older pictures are not found.
const LOOK: u32 = 2;
/// Past this many files, the older half is removed when the editor starts.
const MOST_FILES: usize = 40_000;

/// What was learnt of a model while its picture was made.
#[derive(Clone, Serialize, Deserialize)]
pub struct Facts {
    pub triangles: usize,
    pub size: [f64; 3],
    /// Whether a file that it names is missing. It may turn up, so such a picture is never taken to be current.
    pub lacks_files: bool,
    pub(super) files: Vec<PathBuf>,
    pub(super) fingerprint: ContentHash,
}

impl Facts {
    pub(super) fn are_current(&self) -> bool {
        !self.lacks_files && fingerprint(&self.files) == self.fingerprint
    }
}

/// A hash of the sizes and times of some files.
pub fn fingerprint(files: &[PathBuf]) -> ContentHash {
    let state =
        |file: &PathBuf| format!("{:?}", file.metadata().ok().map(|found| (found.len(), found.modified().ok())));
    ContentHash::of_pieces(files.iter().map(state))
}

pub struct Cache(PathBuf);

impl Cache {
    pub fn open(folder: PathBuf) -> Self {
        let mut files: Vec<_> = folder.read_dir().into_iter().flatten().flatten().collect();
        if files.len() > MOST_FILES {
            files.sort_by_cached_key(|file| file.metadata().and_then(|found| found.modified()).ok());
            if let Err(error) = files[..files.len() / 2].iter().try_for_each(|file| fs::remove_file(file.path())) {
                log::warn!("old thumbnails stay in {}: {error}", folder.display());
            }
        }
        Self(folder)
    }

    /// The picture of a subject, unless its files have changed since.
    pub fn read(&self, subject: &Subject) -> Option<(RgbaImage, Facts)> {
        let path = self.path_of(subject);
        let facts =
            serde_json::from_slice(&fs::read(path.with_extension("json")).ok()?).ok().filter(Facts::are_current)?;
        Some((image::open(path).ok()?.into_rgba8(), facts))
    }

    pub fn write(&self, subject: &Subject, image: &RgbaImage, facts: &Facts) {
        let write = |path: &Path| -> anyhow::Result<()> {
            fs::create_dir_all(&self.0)?;
            image.save_with_format(path, ImageFormat::Png)?;
            Ok(fs::write(path.with_extension("json"), serde_json::to_vec(facts)?)?)
        };
        if let Err(error) = write(&self.path_of(subject)) {
            log::warn!("a thumbnail is not kept in {}: {error}", self.0.display());
        }
    }

    fn path_of(&self, subject: &Subject) -> PathBuf {
        self.0.join(String::from(ContentHash::of(format!("{LOOK} {subject:?}").as_bytes())) + ".png")
    }
}
