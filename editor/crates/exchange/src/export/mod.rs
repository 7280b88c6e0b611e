//! Files made from a map for other programs. Making them never changes the map.

mod glb;
mod ground;
mod old_format;
pub mod picture;
mod x_file;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use editor_edit::commands::land::heightmap;
use editor_edit::wording::counted;
use engine_assets::Model;
use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::{Map, Name, Object, ObjectId, Zone, ZoneId};
use engine_render::Quality;

use crate::relocate;

/// How much of a map to take.
#[derive(Clone, Debug, PartialEq)]
pub enum Scope {
    World,
    Zones(Vec<ZoneId>),
    Objects(Vec<ObjectId>),
}

impl Scope {
    /// In file order.
    fn contents<'a>(&self, map: &'a Map) -> Vec<(&'a Zone, Vec<Object<'a>>)> {
        let Self::Objects(ids) = self else {
            let zones = self.zone_places(map).into_iter().map(|at| &*map.zones()[at]);
            return zones.map(|zone| (zone, zone.objects().collect())).collect();
        };
        let objects = map.objects(ids.iter().copied());
        objects
            .chunk_by(|left, right| left.zone().id() == right.zone().id())
            .map(|run| (run[0].zone(), run.to_vec()))
            .collect()
    }

    fn zone_places(&self, map: &Map) -> Vec<usize> {
        let is_taken = |at: &usize| !matches!(self, Self::Zones(ids) if !ids.contains(&map.zones()[*at].id()));
        (0..map.zones().len()).filter(is_taken).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Export {
    Glb(Scope),
    /// From above.
    Picture {
        scope: Scope,
        size: [u32; 2],
    },
    /// A map with the tags and properties of 2008 only, and all that it needs.
    OldFormat,
    /// `range` is the heights in the world of black and of white.
    Heightmap {
        zones: Vec<ZoneId>,
        range: [f64; 2],
    },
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
            Self::Glb(scope) => {
                glb::export(level, scope).map(|(bytes, losses)| Exported { files: vec![(to, bytes)], losses })
            }
            Self::Picture { scope, size } => picture::draw(level, scope, *size, Quality::High)
                .and_then(|(image, _)| encoded(image, image::ImageFormat::Png))
                .map(|bytes| Exported { files: vec![(to, bytes)], losses: picture::losses(level, scope) }),
            Self::OldFormat => old_format::export(level, &to),
            Self::Heightmap { zones, range } => export_heightmap(level, zones, *range, &to),
        };
        let exported = exported.with_context(failed)?;
        let mut own = relocate::files_used(level);
        own.extend(map.and_then(|map| map.real_path().ok()));
        match exported.files.iter().find(|(file, _)| file.real_path().is_ok_and(|file| own.contains(&file))) {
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
            store::put_file(path, bytes).with_context(|| format!("cannot save {}", path.display()))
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
        let bounds = level.ground(zone, engine_assets::LoadMode::Wait)?.bounds;
        let is_within =
            range[0] - 0.01 <= bounds.min.y + zone.centre().y && bounds.max.y + zone.centre().y <= range[1] + 0.01;
        (!is_within).then(|| format!("the ground of {} is cut off at the ends of the range", zone.title()))
    };
    let bytes = heightmap::encode(&image, range)?;
    Ok(Exported { files: vec![(to.to_owned(), bytes)], losses: zones.iter().filter_map(is_cut).collect() })
}

/// What a model that loads is exported without.
fn losses_of_model(name: &Name, path: &str, model: &Model) -> impl Iterator<Item = String> {
    let empty = (model.triangle_count() == 0).then(|| format!("the model of `{name}`: {path} has no triangles"));
    empty.into_iter().chain(model.warnings.iter().map(move |warning| format!("a texture of `{name}`: {warning}")))
}

/// Damaged values count as their defaults, so whatever is made from such a map says that it has some.
pub fn damaged_text(map: &Map) -> Option<String> {
    let places = Some(map.damage().count()).filter(|count| *count > 0)?;
    Some(format!("the text that was not understood, in {}", counted(places, "place")))
}

fn encoded(image: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Result<Vec<u8>> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format)?;
    Ok(bytes.into_inner())
}
