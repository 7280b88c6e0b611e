//! Files made from a map for other programs. Making them never changes the map.

mod ground;
mod old_format;
mod x_file;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use engine_core::map::ZoneId;
use engine_core::{Level, store};

use crate::edit::land::heightmap;
use crate::relocate;

#[derive(Clone, Debug, PartialEq)]
pub enum Export {
    /// A map with the tags and properties of 2008 only, and all that it needs.
    OldFormat,
    /// `range` is the heights in the world of black and of white.
    Heightmap { zones: Vec<ZoneId>, range: [f64; 2] },
}

/// Files that are ready to be written.
pub struct Exported {
    files: Vec<(PathBuf, Vec<u8>)>,
    /// What could not be carried over.
    pub losses: Vec<String>,
}

impl Export {
    /// `map` is the level's own file, if it has one.
    pub fn prepare(&self, level: &Level, map: Option<&Path>, to: &Path) -> Result<Exported> {
        let failed = || format!("cannot export {}", to.display());
        let to = std::path::absolute(to).with_context(failed)?;
        let exported = match self {
            Self::OldFormat => old_format::export(level, &to),
            Self::Heightmap { zones, range } => export_heightmap(level, zones, *range, &to),
        };
        let exported = exported.with_context(failed)?;
        let mut own = relocate::files_used(level);
        own.extend(map.and_then(|map| map.canonicalize().ok()));
        match exported.files.iter().find(|(file, _)| file.canonicalize().is_ok_and(|file| own.contains(&file))) {
            Some((file, _)) => {
                Err(anyhow!("that would overwrite {}, which the map needs", file.display()).context(failed()))
            }
            None => Ok(exported),
        }
    }
}

impl Exported {
    pub fn write(&self) -> Result<()> {
        self.files.iter().try_for_each(|(path, bytes)| {
            std::fs::create_dir_all(path.parent().unwrap_or(path))
                .and_then(|()| store::replace_file(path, |out| out.write_all(bytes)))
                .with_context(|| format!("cannot save {}", path.display()))
        })
    }
}

fn export_heightmap(level: &Level, zones: &[ZoneId], range: [f64; 2], to: &Path) -> Result<Exported> {
    ensure!(
        to.extension().is_some_and(|it| it.eq_ignore_ascii_case("png")),
        "a heightmap is a 16-bit PNG, so its name must end in .png"
    );
    let image = heightmap::export(level, zones, range)?;
    let is_cut = |zone: &ZoneId| {
        let zone = level.map.zone(*zone)?;
        let bounds = level.ground(zone, engine_core::assets::Patience::Wait)?.bounds;
        let is_within =
            range[0] - 0.01 <= bounds.min.y + zone.centre().y && bounds.max.y + zone.centre().y <= range[1] + 0.01;
        (!is_within).then(|| format!("the ground of {} is cut off at the ends of the range", zone.title()))
    };
    let bytes = image.encode().map_err(anyhow::Error::msg)?;
    Ok(Exported { files: vec![(to.to_owned(), bytes)], losses: zones.iter().filter_map(is_cut).collect() })
}

fn encoded(image: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Result<Vec<u8>> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format)?;
    Ok(bytes.into_inner())
}
