//! Opens and saves a level, and prints the warnings that go with that.

use std::path::Path;

use anyhow::{Context, Result};
use editor_app::program::say;
use editor_edit::check::check_files;
use editor_exchange::export::damaged_text;
use editor_session::save::{Destination, save_level};
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::ZoneId;

/// Opens a map to read it, and warns of mistakes in its project.
pub fn open(map: &Path, root: Option<&Path>) -> Result<Level> {
    Ok(store::open(map, root).inspect(warn_of_project)?)
}

/// Opens a map to change it, and warns of mistakes in its project.
pub fn open_to_edit(map: &Path, root: Option<&Path>) -> Result<Level> {
    Ok(store::open_to_edit(map, root).inspect(warn_of_project)?)
}

/// Says what is wrong with the project, since that can change how the map reads.
fn warn_of_project(level: &Level) {
    for mistake in &level.project.mistakes {
        say(format_args!("{}:{}: warning: {}", level.project_file().display(), mistake.line, mistake.message));
    }
}

/// Says which of the map's files and how much of its text cannot be read, since the result does without them.
/// Of a large land, only the images that have been needed count, so this comes after the work.
pub fn warn_of_files(level: &Level, map: &Path) {
    for located in check_files(level) {
        let file = if located.span.is_some() { map.to_owned() } else { level.project_file() };
        say(format_args!("{}:{}: warning: {}", file.display(), located.line, located.problem.message));
    }
    if let Some(damage) = damaged_text(&level.map) {
        say(format_args!("{}: warning: this does without {damage}; `map-tool check` says where", map.display()));
    }
}

/// Saves the map, with whatever else differs from the level as it was `opened` from `origin`.
pub fn save(level: &mut Level, opened: &Level, origin: &Path, to: Destination) -> Result<()> {
    let path = to.path.clone();
    let warnings = save_level(level, opened, origin, to)?;
    for warning in warnings {
        say(format_args!("{}: warning: {warning}", path.display()));
    }
    Ok(())
}

/// The zone that a flag names by its number.
pub fn zone_numbered(level: &Level, map: &Path, number: u32) -> Result<ZoneId> {
    let zone = level.map.zone_numbered(number).with_context(|| format!("{} has no zone {number}", map.display()))?;
    Ok(zone.id())
}
