//! Brings a panorama under the project's root.

use std::path::Path;
use std::sync::Arc;

use engine_assets::{Assets, LoadMode};
use engine_level::Level;
use engine_level::prelude::*;

use super::copy::ModelCopier;
use super::error::ImportError;
use super::paths::{map_path, real_path};

/// Copies a panorama into the project unless it is there, and gives its path as a map writes it. One that cannot be
/// read is refused before anything is copied.
pub fn bring_panorama(level: &Level, file: &Path) -> Result<String, ImportError> {
    let file = real_path(file)?;
    let beside_it = Arc::new(Assets::new(file.parent().unwrap_or(&file).to_owned()));
    beside_it.ask_panorama(&map_path(Path::new(file.file_name().unwrap_or_default()))?, LoadMode::Wait).transpose()?;
    let path = ModelCopier::new(level)?.copy_image(&file)?;
    level.assets.look_again();
    Ok(path)
}
