//! What the editor can start from with no files of the user's: the sample world, and a new map.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use engine_core::map::Map;
use engine_core::project::Project;
use engine_core::{Level, store};
use include_dir::{Dir, include_dir};

use crate::document::{Document, Home, NEW_MAP_NAME};

const SAMPLE_NAME: &str = "valley.map";

/// The stock models, with a `project.toml` that lists them.
static STOCK: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../assets/stock");
static SAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../samples/valley");

const ONE_FLAT_ZONE: &str = "\
[zone 0\\]
  [zoneobjects\\]
  [\\zoneobjects]
  [nanoterra\\]
    Pos = 0; 0; 0;
    Neighbors = -1; -1; -1; -1;
  [\\nanoterra]
[\\zone 0]
";

pub fn sample() -> Result<Document> {
    unpack(&SAMPLE, SAMPLE_NAME, |_| Ok(()))
}

/// One flat zone: in the project of the open map if that lists types to place, else with the stock ones.
pub fn new_map(open: &Document) -> Result<Document> {
    if open.is_built_in() || open.level().project.types.is_empty() {
        return unpack(&STOCK, NEW_MAP_NAME, |path| std::fs::write(path, ONE_FLAT_ZONE));
    }
    let mut level: Level = open.level().clone();
    // As it is on disk, since unsaved types go with the map that they were added for.
    level.project = Arc::new(Project::load(open.project_file().parent().unwrap_or(level.assets.root())));
    level.images = Default::default();
    level.map = Map::read_in(ONE_FLAT_ZONE.into(), level.project.code_page)?;
    Ok(Document::new(level, Home::Untitled))
}

fn unpack(
    files: &Dir<'_>,
    file_name: &'static str,
    write_map: impl Fn(&Path) -> std::io::Result<()>,
) -> Result<Document> {
    let failed = || format!("cannot unpack the built-in files into {}", std::env::temp_dir().display());
    let folder = tempfile::Builder::new().prefix("map-editor-").tempdir().with_context(failed)?;
    let path = folder.path().join(file_name);
    files.extract(folder.path()).and_then(|()| write_map(&path)).with_context(failed)?;
    Ok(Document::new(store::open(&path, None)?, Home::BuiltIn { folder, file_name }))
}
