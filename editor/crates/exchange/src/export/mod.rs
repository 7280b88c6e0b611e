//! Files made from a map for other programs. Making them never changes the map.
//!
//! An export has two steps. [`Export::prepare`] makes every file in memory, and refuses to replace one that the map
//! needs. [`Exported::write`] then saves them, so an export that fails or is cancelled before that leaves nothing
//! behind. Whatever a format cannot hold, or could not be read, is listed as a loss instead of failing the export.

mod encoding;
mod error;
mod glb;
mod ground;
mod ground_mesh;
mod heightmap;
mod leave_out;
mod loss;
mod old_format;
pub mod picture;
mod scope;
mod x_file;

use std::path::{Path, PathBuf};

use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::Object;
use engine_map::ZoneId;
use engine_map::syntax::relation::NOTE;

use crate::heightmap::Format;
use crate::relocate;

pub use error::ExportError;
pub(crate) use glb::ALL_AT_ONCE;
pub use loss::{Loss, damaged_text};
pub use scope::Scope;

/// What to export, and in which format.
#[derive(Clone, Debug, PartialEq)]
pub enum Export {
    /// The placed world, as one binary glTF file.
    Glb(Scope),
    /// A PNG of the world from above.
    Picture { scope: Scope, size: [u32; 2] },
    /// A map with the tags and properties of 2008 only, and all that it needs.
    OldFormat,
    /// A heightmap in the format that its name asks for. `range` is the heights in the world of black and of white, and
    /// `is_float` gives a TIFF floats in place of 16 bits.
    Heightmap { zones: Vec<ZoneId>, range: [f64; 2], is_float: bool },
}

/// Files that are ready to be written.
pub struct Exported {
    /// The content of each file, in the order in which they are written.
    files: Vec<(PathBuf, Vec<u8>)>,
    /// What could not be carried over.
    pub losses: Vec<String>,
}

impl Export {
    /// Makes the files of an export to `to`. `map` is the level's own file, if it has one.
    pub fn prepare(&self, level: &Level, map: Option<&Path>, to: &Path) -> anyhow::Result<Exported> {
        let failed = |cause: ExportError| ExportError::Failed { file: to.to_owned(), cause: cause.into() };
        let exported = self.make_files(level, to).map_err(failed)?;
        exported.ensure_none_is_needed(level, map).map_err(failed)?;
        Ok(exported)
    }

    fn make_files(&self, level: &Level, to: &Path) -> Result<Exported, ExportError> {
        let to = std::path::absolute(to)?;
        let mut played = level.without_editor_only_layers()?;
        let left_out = level.map.object_count() - played.map.object_count();
        let is_note =
            |level: &Level, object: &Object<'_>| object.type_name().folded() == NOTE && level.is_built_in(object);
        let notes = leave_out::remove_built_in(&mut played, is_note)?;
        let mut exported = self.make_files_of_all(&played, to)?;
        if notes > 0 && !matches!(self, Self::Heightmap { .. }) {
            exported.losses.push(Loss::Notes { notes }.to_string());
        }
        if left_out > 0 && !matches!(self, Self::Heightmap { .. }) {
            exported.losses.push(Loss::EditorOnly { objects: left_out }.to_string());
        }
        Ok(exported)
    }

    fn make_files_of_all(&self, level: &Level, to: PathBuf) -> Result<Exported, ExportError> {
        let (bytes, losses) = match self {
            Self::Glb(scope) => glb::export(level, scope)?,
            Self::Picture { scope, size } => picture::export(level, scope, *size)?,
            Self::Heightmap { zones, range, is_float } => {
                heightmap::export(level, zones, *range, Format::of_file(&to, *is_float)?)?
            }
            Self::OldFormat => return old_format::export(level, &to),
        };
        Ok(Exported::new(vec![(to, bytes)], &losses))
    }
}

impl Exported {
    fn new(files: Vec<(PathBuf, Vec<u8>)>, losses: &[Loss]) -> Self {
        Self { files, losses: losses.iter().map(Loss::to_string).collect() }
    }

    /// Refuses files that would replace the map, or a file that it uses.
    fn ensure_none_is_needed(&self, level: &Level, map: Option<&Path>) -> Result<(), ExportError> {
        let mut needed = relocate::files_used(level);
        needed.extend(map.and_then(|map| map.real_path().ok()));
        for (file, _) in &self.files {
            if file.real_path().is_ok_and(|real| needed.contains(&real)) {
                return Err(ExportError::WouldOverwrite { file: file.clone() });
            }
        }
        Ok(())
    }

    /// Saves the files, and makes any folder that they need.
    pub fn write(&self) -> anyhow::Result<()> {
        for (file, bytes) in &self.files {
            store::put_file(file, bytes).map_err(|cause| ExportError::Save { file: file.clone(), cause })?;
        }
        Ok(())
    }
}
