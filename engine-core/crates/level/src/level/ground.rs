//! Reading a zone's ground from its terrain, model and images, or saying why that cannot be done.

use std::sync::Arc;

use easy_ext::ext;
use engine_assets::prelude::*;
use engine_assets::streaming::LazyRaster;
use engine_assets::{LoadMode, Raster};
use engine_base::space::{Footprint, Side};
use engine_map::prelude::*;
use engine_map::syntax::properties::{HEIGHT_RANGE, ROTATE, SCALE, SIZE};
use engine_map::{ImageRole, Zone};
use glam::{DVec2, Vec3Swizzles};

use super::models::LevelModelsExt;
use super::{Level, LevelExt};
use crate::terrain::paint::Paint;
use crate::terrain::{DEFAULT_SIZE, Ground, GroundSource, Surface, UnknownGround, Unreadable};

/// One file of a ground: `None` while it is loading, and `Ok(None)` if the terrain names none.
type GroundFile<T> = Option<Result<Option<T>, UnknownGround>>;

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

    /// The height in the world that a walker stands at, at an X and Z. `None` where no zone has ground, in a hole, or
    /// where the ground cannot be read.
    pub fn ground_height(&self, point: DVec2) -> Option<f64> {
        let zone = self.zone_at(point)?;
        Some(zone.centre().y + self.ground(zone, LoadMode::Wait)?.solid_height(point - zone.centre().xz())?)
    }

    fn surface(&self, zone: &Zone, load_mode: LoadMode) -> GroundFile<Surface> {
        let Some(terrain) = zone.terrain() else { return Some(Ok(None)) };
        let Some(declaration) = self.map.declaration(zone.id(), &terrain.type_name) else { return Some(Ok(None)) };
        let is_damaged = |name: &&str| zone.terrain_object().is_some_and(|object| object.has_damaged(name));
        if let Some(name) = [ROTATE, SCALE].into_iter().find(is_damaged) {
            return Some(Err(UnknownGround::new(name, zone, Unreadable::DamagedText)));
        }
        let cause = match self.ask_model(declaration, load_mode)? {
            Ok(model) if model.triangle_count() == 0 => Unreadable::EmptyModel(declaration.path.clone()),
            Ok(model) => return Some(Ok(Some(Surface::new(model, terrain, self.project.rotation_order)))),
            Err(error) => error.into(),
        };
        Some(Err(UnknownGround::new("terrain model", zone, cause)))
    }

    /// A guess for a zone whose size cannot be read: the distance to its nearest neighbour, or with no links, to the
    /// nearest zone of its location.
    fn likely_size(&self, zone: &Zone) -> DVec2 {
        let offset = |other: &Zone| (other.centre() - zone.centre()).xz();
        let distance = |side: Side| Some(offset(self.map.neighbor(zone, side)?).dot(side.outward()));
        let along = |side: Side| {
            [side, side.opposite()].into_iter().filter_map(distance).filter(|distance| *distance > 0.0).reduce(f64::min)
        };
        let width = along(Side::Left);
        let depth = along(Side::Top);
        let either = width.or(depth).unwrap_or_else(|| {
            let others =
                &self.map.zones()[self.map.location_of(zone.id()).map(|location| location.zones()).unwrap_or_default()];
            let distances = others.iter().map(|other| offset(other).abs().max_element());
            distances.filter(|distance| *distance > 0.0).fold(DEFAULT_SIZE.x, f64::min)
        });
        DVec2::new(width.unwrap_or(either), depth.unwrap_or(either))
    }
}

/// What the engine and the editor can ask of a [`Level`] about the ground of a zone.
#[ext(LevelGroundExt)]
pub impl Level {
    /// Where a zone lies in the world, or why that is not known.
    fn known_footprint(&self, zone: &Zone) -> Result<Footprint, UnknownGround> {
        let terrain = zone.terrain().ok_or_else(|| UnknownGround::new("size", zone, Unreadable::NoTerrain))?;
        let local = match terrain.size {
            Some(size) => Footprint::centred(size),
            None if terrain.has_damaged_size => return Err(UnknownGround::new(SIZE, zone, Unreadable::DamagedText)),
            None => {
                let surface = waited(self.surface(zone, LoadMode::Wait))?;
                Ground::new(Some(terrain), surface, None, DEFAULT_SIZE).footprint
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
        let is_under =
            |zone: &&Arc<Zone>| self.likely_footprint(zone).is_some_and(|footprint| footprint.contains(point));
        self.zone_at(point).or_else(|| self.map.zones().iter().find(is_under))
    }

    /// What a zone's ground is made of, or `None` while its model is loading. This reads no image.
    fn ground_source(&self, zone: &Zone, load_mode: LoadMode) -> Option<GroundSource> {
        let surface = self.surface(zone, load_mode)?;
        let terrain = zone.terrain();
        // With a LimTex, a size and a height range, the model is only what is drawn.
        let needs_model = terrain.is_some_and(|terrain| {
            terrain.lim_tex.is_none() || terrain.size.is_none() || terrain.height_range.is_none()
        });
        let unknown = match &surface {
            Err(unknown) if needs_model => Some(unknown.clone()),
            _ => damaged_value(zone),
        };
        let is_sized = surface.is_ok() && terrain.is_none_or(|terrain| !terrain.has_damaged_size);
        let size = if is_sized { DEFAULT_SIZE } else { self.likely_size(zone) };
        let image = |role| Some(self.lazy_image(terrain?.image(&role)?));
        let holes = if matches!(surface, Ok(None)) { image(ImageRole::Holes) } else { None };
        let lacks_model = surface.is_err();
        let bare =
            Ground { unknown: unknown.map(Arc::new), ..Ground::new(terrain, surface.ok().flatten(), None, size) };
        Some(GroundSource::new(zone, bare, image(ImageRole::Heights), holes, lacks_model))
    }

    /// A zone's ground, or `None` while its files are loading. If its heights cannot be read, it is a stand-in that
    /// says why.
    fn ground(&self, zone: &Zone, load_mode: LoadMode) -> Option<Ground> {
        self.ground_source(zone, load_mode)?.load(load_mode)
    }

    /// A zone's ground with its model and LimTex, or why there is none. It waits while they load.
    fn known_ground(&self, zone: &Zone) -> Result<Ground, UnknownGround> {
        let ground = zone.terrain().and_then(|_| self.ground(zone, LoadMode::Wait));
        let ground = ground.ok_or_else(|| UnknownGround::new("ground", zone, Unreadable::NoTerrain))?;
        ground.require_known()?;
        waited(self.surface(zone, LoadMode::Wait))?;
        Ok(ground)
    }

    /// What a zone's ground is made of, or `None` while its model is loading or if anything is known to be unreadable.
    fn sure_ground_source(&self, zone: &Zone, load_mode: LoadMode) -> Option<GroundSource> {
        zone.terrain()?;
        self.ground_source(zone, load_mode).filter(GroundSource::is_sure)
    }

    /// The images that a zone's ground is painted, tinted and sown with. This reads none of them.
    fn paint_source(&self, zone: &Zone) -> Paint<Arc<LazyRaster>> {
        let of_terrain = |terrain| Paint::of(terrain, &self.project.ground, |path| self.lazy_image(path));
        zone.terrain().map(of_terrain).unwrap_or_default()
    }

    /// What is painted on a zone's ground, or why that cannot be read. It waits while that loads.
    fn known_paint(&self, zone: &Zone) -> Result<Paint<Arc<Raster>>, UnknownGround> {
        self.paint_source(zone).try_map(|role, image| {
            let loaded = image.pixels(LoadMode::Wait).transpose();
            loaded.map_err(|error| UnknownGround::new(&role.property(), zone, error))
        })
    }

    /// One of a zone's images, or why it cannot be read. It waits while that loads.
    fn known_image(&self, zone: &Zone, role: &ImageRole) -> Result<Option<Arc<Raster>>, UnknownGround> {
        let loaded = zone.terrain().and_then(|terrain| self.image(terrain.image(role)?, LoadMode::Wait));
        loaded.transpose().map_err(|error| UnknownGround::new(&role.property(), zone, error))
    }
}

/// Unpacks a file that was asked for with [`LoadMode::Wait`], and so is not loading.
fn waited<T>(file: GroundFile<T>) -> Result<Option<T>, UnknownGround> {
    file.unwrap_or(Ok(None))
}

/// The value that a zone's heights depend on, if its text is damaged.
fn damaged_value(zone: &Zone) -> Option<UnknownGround> {
    let terrain = zone.terrain()?;
    let property = if terrain.has_damaged_size {
        SIZE
    } else if terrain.has_damaged_range && terrain.lim_tex.is_some() {
        HEIGHT_RANGE
    } else {
        return None;
    };
    Some(UnknownGround::new(property, zone, Unreadable::DamagedText))
}
