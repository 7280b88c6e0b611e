//! What the editor can start from with no files of the user's: the sample world, and a new map.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use editor_edit::commands::land::Grid;
use editor_edit::commands::{Command, LandEdit};
use engine_level::prefabs::Prefabs;
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::Map;
use engine_map::project::Project;

use crate::document::{Document, Home, NEW_MAP_NAME};

/// The sample world, unpacked into a temporary folder.
pub fn sample() -> Result<Document> {
    let (level, home) = unpack(editor_app::sample::write_to)?;
    Ok(Document::new(level, home))
}

/// Gives the work of making a new map with a grid of zones: in the project of the open map if that lists types to
/// place, else with the stock ones.
pub(crate) fn prepare_new_map(open: &Document, grid: Grid) -> impl FnOnce() -> Result<Document> + Send + use<> {
    let has_own_types = !open.is_built_in() && !open.level().project.types.is_empty();
    let sibling = has_own_types.then(|| open.level().clone());
    move || {
        let (mut level, home) = match sibling {
            Some(sibling) => (empty_level_beside(&sibling)?, Home::Untitled),
            None => unpack(write_stock)?,
        };
        let mut planned = Command::Land(LandEdit::AddGrid(grid)).plan(&level)?;
        planned.swap.apply(&mut level);
        Ok(Document::new(level, home))
    }
}

/// A level with no zones, in the project of another.
fn empty_level_beside(other: &Level) -> Result<Level> {
    let mut level = other.clone();
    // The project is read from disk, since unsaved types and prefabs go with the map that they were added for.
    level.project = Arc::new(Project::load(other.project_file().parent().unwrap_or(other.assets.root())));
    level.prefabs = Prefabs::load(other.assets.root());
    level.images = Default::default();
    level.map = Map::read_in(Vec::new(), level.project.code_page, None)?;
    Ok(level)
}

/// Fills a folder with the stock project and an empty map, and gives that map's path.
fn write_stock(folder: &Path) -> io::Result<PathBuf> {
    let map = folder.join(NEW_MAP_NAME);
    editor_app::sample::write_stock_to(folder)?;
    std::fs::write(&map, "")?;
    Ok(map)
}

/// Opens a built-in map from a new temporary folder. `write` fills that, and gives the path of the map in it.
fn unpack(write: fn(&Path) -> io::Result<PathBuf>) -> Result<(Level, Home)> {
    let failed = || format!("cannot unpack the built-in files into {}", std::env::temp_dir().display());
    let folder = tempfile::Builder::new().prefix("map-editor-").tempdir().with_context(failed)?;
    let map = write(folder.path()).with_context(failed)?;
    let file_name = map.file_name().unwrap_or_default().display().to_string();
    Ok((store::open(&map, None)?, Home::BuiltIn { folder: folder.into(), file_name }))
}

/// A map with nothing in it, to stand behind the progress of opening a file.
pub fn blank(file: &Path) -> Result<Document> {
    Ok(Document::blank(file.to_owned())?)
}
