//! What the editor can start from with no files of the user's: the sample world, and a new map.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use engine_core::map::Map;
use engine_core::project::Project;
use engine_core::{Level, store};
use include_dir::{Dir, include_dir};

use crate::document::{Document, Home, NEW_MAP_NAME};
use crate::edit::land::Grid;
use crate::edit::{Command, LandEdit};

const SAMPLE_NAME: &str = "valley.map";

/// The stock models, with a `project.toml` that lists them.
static STOCK: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../assets/stock");
static SAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../samples/valley");

pub fn sample() -> Result<Document> {
    unpack(&SAMPLE, SAMPLE_NAME, |_| Ok(())).map(|(level, home)| Document::new(level, home))
}

/// A grid of zones: in the project of the open map if that lists types to place, else with the stock ones.
pub fn new_map(open: &Document, grid: &Grid) -> Result<Document> {
    let (mut level, home) = if open.is_built_in() || open.level().project.types.is_empty() {
        unpack(&STOCK, NEW_MAP_NAME, |path| std::fs::write(path, ""))?
    } else {
        let mut level: Level = open.level().clone();
        // As it is on disk, since unsaved types go with the map that they were added for.
        level.project = Arc::new(Project::load(open.level().project_file().parent().unwrap_or(level.assets.root())));
        level.images = Default::default();
        level.map = Map::read_in(Vec::new(), level.project.code_page, None)?;
        (level, Home::Untitled)
    };
    Command::Land(LandEdit::AddGrid(grid.clone())).plan(&level)?.swap.apply(&mut level);
    Ok(Document::new(level, home))
}

fn unpack(files: &Dir<'_>, file_name: &str, write_map: impl Fn(&Path) -> std::io::Result<()>) -> Result<(Level, Home)> {
    let failed = || format!("cannot unpack the built-in files into {}", std::env::temp_dir().display());
    let folder = tempfile::Builder::new().prefix("map-editor-").tempdir().with_context(failed)?;
    let path = folder.path().join(file_name);
    files.extract(folder.path()).and_then(|()| write_map(&path)).with_context(failed)?;
    Ok((store::open(&path, None)?, Home::BuiltIn { folder, file_name: file_name.to_owned() }))
}

/// A map with nothing in it, to stand behind the progress of opening a file.
pub fn blank(file: &Path) -> Result<Document> {
    Ok(Document::new(Level::under(file.to_owned(), Map::read("")?), Home::Untitled))
}
