//! Reading a zone's ground from its terrain, model and images, or saying why that cannot be done.

use std::sync::Arc;

use easy_ext::ext;
use engine_assets::prelude::*;
use engine_assets::{LoadMode, Raster};
use engine_base::space::{Footprint, Side};
use engine_map::Zone;
use engine_map::prelude::*;
use engine_map::syntax::properties::{GROUND_TEX, HEIGHT_RANGE, LIM_TEX, ROTATE, SCALE, SIZE};
use glam::{DVec2, Vec3Swizzles};

use super::{Level, LevelExt};
use crate::terrain::{DEFAULT_SIZE, Ground, Surface, UnknownGround, Unreadable};

/// One file of a ground: `None` while it is loading, and `Ok(None)` if the terrain names none.
type Part<T> = Option<Result<Option<T>, UnknownGround>>;

impl Level {
    /// Where a zone lies in the world. `None` if it has no terrain, or if its size cannot be read, as when only a
    /// terrain model that cannot be loaded could say.
    pub fn footprint(&self, zone: &Zone) -> Option<Footprint> {
        self.known_footprint(zone).ok()
    }

    /// The zone that lies under a point, given as X and Z. Of several, the first in the file.
    pub fn zone_at(&self, point: DVec2) -> Option<&Arc<Zone>> {
        self.map.zones().iter().find(|zone| self.footprint(zone).is_some_and(|footprint| footprint.contains(point)))
    }

    /// The height in the world that a walker stands at, at an X and Z. `None` where no zone has ground, or where the
    /// ground cannot be read.
    pub fn ground_height(&self, point: DVec2) -> Option<f64> {
        let zone = self.zone_at(point)?;
        Some(zone.centre().y + self.ground(zone, LoadMode::Wait)?.height(point - zone.centre().xz())?)
    }

    fn lim_tex(&self, zone: &Zone, load_mode: LoadMode) -> Part<Arc<Raster>> {
        self.terrain_image(zone, LIM_TEX, zone.terrain().and_then(|it| it.lim_tex.as_deref()), load_mode)
    }

    fn terrain_image(&self, zone: &Zone, property: &str, path: Option<&str>, load_mode: LoadMode) -> Part<Arc<Raster>> {
        let Some(path) = path else { return Some(Ok(None)) };
        Some(self.image(path, load_mode)?.map(Some).map_err(|error| UnknownGround::new(property, zone, error)))
    }

    fn surface(&self, zone: &Zone, load_mode: LoadMode) -> Part<Surface> {
        let declared = zone.terrain().and_then(|it| Some((it, self.map.declaration(zone.id(), &it.type_name)?)));
        let Some((terrain, declaration)) = declared else { return Some(Ok(None)) };
        let is_damaged = |name: &&str| zone.terrain_object().is_some_and(|object| object.has_damaged(name));
        if let Some(name) = [ROTATE, SCALE].into_iter().find(is_damaged) {
            return Some(Err(UnknownGround::new(name, zone, Unreadable::DamagedText)));
        }
        let cause = match self.assets.ask_model(&declaration.path, load_mode)? {
            Ok(model) if model.triangle_count() == 0 => Unreadable::EmptyModel(declaration.path.clone()),
            Ok(model) => return Some(Ok(Some(Surface::new(model, terrain, self.project.rotation_order)))),
            Err(error) => error.into(),
        };
        Some(Err(UnknownGround::new("terrain model", zone, cause)))
    }

    /// For a zone whose size cannot be read: as large as the distance to its nearest neighbour, or with no links, to
    /// the nearest zone of its location.
    fn likely_size(&self, zone: &Zone) -> DVec2 {
        let offset = |other: &Zone| (other.centre() - zone.centre()).xz();
        let distance = |side: Side| Some(offset(self.map.neighbor(zone, side)?).dot(side.outward()));
        let along = |side: Side| {
            [side, side.opposite()].into_iter().filter_map(distance).filter(|it| *it > 0.0).reduce(f64::min)
        };
        let (width, depth) = (along(Side::Left), along(Side::Top));
        let either = width.or(depth).unwrap_or_else(|| {
            let others = &self.map.zones()[self.map.location_of(zone.id()).map(|it| it.zones()).unwrap_or_default()];
            let distances = others.iter().map(|other| offset(other).abs().max_element());
            distances.filter(|it| *it > 0.0).fold(DEFAULT_SIZE.x, f64::min)
        });
        DVec2::new(width.unwrap_or(either), depth.unwrap_or(either))
    }
}

#[ext(LevelGroundExt)]
pub impl Level {
    /// Where a zone lies in the world, or why that is not known.
    fn known_footprint(&self, zone: &Zone) -> Result<Footprint, UnknownGround> {
        let terrain = zone.terrain().ok_or_else(|| UnknownGround::new("size", zone, Unreadable::NoTerrain))?;
        let local = match terrain.size {
            Some(size) => Footprint::centred(size),
            None if terrain.has_damaged_size => return Err(UnknownGround::new(SIZE, zone, Unreadable::DamagedText)),
            None => {
                Ground::new(Some(terrain), waited(self.surface(zone, LoadMode::Wait))?, None, DEFAULT_SIZE).footprint
            }
        };
        Ok(local.moved(zone.centre().xz()))
    }

    /// A zone's footprint, or else that of its stand-in. It serves to tell that an edit has met unknown ground.
    fn likely_footprint(&self, zone: &Zone) -> Option<Footprint> {
        zone.terrain()?;
        self.footprint(zone).or_else(|| Some(self.ground(zone, LoadMode::Wait)?.footprint.moved(zone.centre().xz())))
    }

    /// The zone that lies under a point, or else one of unknown size that is likely to.
    fn likely_zone_at(&self, point: DVec2) -> Option<&Arc<Zone>> {
        let is_under = |zone: &&Arc<Zone>| self.likely_footprint(zone).is_some_and(|it| it.contains(point));
        self.zone_at(point).or_else(|| self.map.zones().iter().find(is_under))
    }

    /// A zone's ground, or `None` while its files are loading. If its heights cannot be read, it is a stand-in that
    /// says why.
    fn ground(&self, zone: &Zone, load_mode: LoadMode) -> Option<Ground> {
        let (surface, lim_tex) = self.surface(zone, load_mode).zip(self.lim_tex(zone, load_mode))?;
        // With all three, the model is only what is drawn.
        let needs_model =
            zone.terrain().is_some_and(|it| it.lim_tex.is_none() || it.size.is_none() || it.height_range.is_none());
        let unread = lim_tex.as_ref().err().or(surface.as_ref().err().filter(|_| needs_model));
        let unknown = unread.cloned().or_else(|| damaged_value(zone)).map(Arc::new);
        let is_sized = surface.is_ok() && zone.terrain().is_none_or(|it| !it.has_damaged_size);
        let size = if is_sized { DEFAULT_SIZE } else { self.likely_size(zone) };
        Some(Ground { unknown, ..Ground::new(zone.terrain(), surface.ok().flatten(), lim_tex.ok().flatten(), size) })
    }

    /// A zone's ground with its model and LimTex, or why there is none. It waits while they load.
    fn known_ground(&self, zone: &Zone) -> Result<Ground, UnknownGround> {
        let terrain = zone.terrain().ok_or_else(|| UnknownGround::new("ground", zone, Unreadable::NoTerrain))?;
        let lim_tex = waited(self.lim_tex(zone, LoadMode::Wait))?;
        let surface = waited(self.surface(zone, LoadMode::Wait))?;
        damaged_value(zone).map_or_else(|| Ok(Ground::new(Some(terrain), surface, lim_tex, DEFAULT_SIZE)), Err)
    }

    /// The same, but `None` while it is loading or if it cannot be read.
    fn sure_ground(&self, zone: &Zone, load_mode: LoadMode) -> Option<Ground> {
        let (surface, lim_tex) = self.surface(zone, load_mode).zip(self.lim_tex(zone, load_mode))?;
        let ground = Ground::new(Some(zone.terrain()?), surface.ok()?, lim_tex.ok()?, DEFAULT_SIZE);
        damaged_value(zone).is_none().then_some(ground)
    }

    /// What is painted on a zone's ground: `None` while that is loading, and `Ok(None)` if nothing is.
    fn paint(&self, zone: &Zone, load_mode: LoadMode) -> Part<Arc<Raster>> {
        self.terrain_image(zone, GROUND_TEX, zone.terrain().and_then(|it| it.ground_tex.as_deref()), load_mode)
    }

    /// The same, once it has loaded.
    fn known_paint(&self, zone: &Zone) -> Result<Option<Arc<Raster>>, UnknownGround> {
        waited(self.paint(zone, LoadMode::Wait))
    }

    /// The paint to draw. `None` also while it is loading, or if it cannot be read.
    fn ground_tex(&self, zone: &Zone, load_mode: LoadMode) -> Option<Arc<Raster>> {
        self.paint(zone, load_mode)?.ok()?
    }
}

/// A part that was asked for with [`LoadMode::Wait`], and so is not loading.
fn waited<T>(part: Part<T>) -> Result<Option<T>, UnknownGround> {
    part.unwrap_or(Ok(None))
}

/// The value that a zone's heights depend on, if its text is damaged.
fn damaged_value(zone: &Zone) -> Option<UnknownGround> {
    let terrain = zone.terrain()?;
    let values =
        [(SIZE, terrain.has_damaged_size), (HEIGHT_RANGE, terrain.has_damaged_range && terrain.lim_tex.is_some())];
    let (name, _) = values.into_iter().find(|(_, is_damaged)| *is_damaged)?;
    Some(UnknownGround::new(name, zone, Unreadable::DamagedText))
}
