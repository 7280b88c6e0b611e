//! A map together with what gives it meaning: its project and its assets.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};

use crate::assets::{AssetError, Assets, Patience, Raster};
use crate::images::Images;
use crate::map::{Draft, Map, Zone};
use crate::project::Project;
use crate::space::{Footprint, Side};
use crate::terrain::{DEFAULT_SIZE, Ground, Surface};

/// An open map. A clone is a cheap snapshot that later edits do not affect.
#[derive(Clone)]
#[non_exhaustive]
pub struct Level {
    /// Its zones and objects.
    pub map: Map,
    /// The settings of its `project.toml`.
    pub project: Arc<Project>,
    /// Its models and images.
    pub assets: Arc<Assets>,
    #[doc(hidden)]
    pub images: Images,
}

impl Level {
    /// A map that has no file, in the project at a root.
    #[doc(hidden)]
    pub fn under(root: std::path::PathBuf, map: Map) -> Self {
        Self {
            map,
            project: Arc::new(Project::load(&root)),
            assets: Arc::new(Assets::new(root)),
            images: Images::default(),
        }
    }

    /// Starts a set of changes, as [`Map::draft`] does. A type that is new to a location takes its model from the
    /// project, and new objects and values get the names that their types and properties have now.
    pub fn draft(&self) -> Draft<'_> {
        self.map.draft().in_project(&self.project)
    }

    /// Where `project.toml` is, or would be.
    #[doc(hidden)]
    pub fn project_file(&self) -> std::path::PathBuf {
        self.project.file.clone().unwrap_or_else(|| self.assets.root().join(crate::project::FILE_NAME))
    }

    /// Where a zone lies in the world. `None` if it has no terrain, or if only a terrain model that cannot be loaded
    /// could say.
    pub fn footprint(&self, zone: &Zone) -> Option<Footprint> {
        let terrain = zone.terrain()?;
        let local = match terrain.size {
            Some(size) => Footprint::centred(size),
            None => Ground::new(Some(terrain), self.surface(zone, Patience::Wait)?.ok()?, None, DEFAULT_SIZE).footprint,
        };
        Some(local.moved(zone.centre().xz()))
    }

    /// The zone that lies under a point, given as X and Z. Of several, the first in the file.
    pub fn zone_at(&self, point: DVec2) -> Option<&Arc<Zone>> {
        self.map.zones().iter().find(|zone| self.footprint(zone).is_some_and(|footprint| footprint.contains(point)))
    }

    /// The height in the world that a walker stands at, at an X and Z. `None` where no zone has ground.
    pub fn ground_height(&self, point: DVec2) -> Option<f64> {
        let zone = self.zone_at(point)?;
        Some(zone.centre().y + self.ground(zone, Patience::Wait)?.height(point - zone.centre().xz())?)
    }

    /// A zone's ground, or `None` while its files are loading. It does without those that cannot be loaded.
    #[doc(hidden)]
    pub fn ground(&self, zone: &Zone, patience: Patience) -> Option<Ground> {
        let surface = self.surface(zone, patience);
        let lim_tex = match zone.terrain().and_then(|terrain| terrain.lim_tex.as_ref()) {
            Some(path) => self.image(path, patience)?.ok(),
            None => None,
        };
        Some(match surface? {
            Ok(surface) => Ground::new(zone.terrain(), surface, lim_tex, DEFAULT_SIZE),
            Err(_) => Ground::new(zone.terrain(), None, lim_tex, self.likely_size(zone)),
        })
    }

    /// The same, but `None` also where it would have to do without a file or a terrain.
    #[doc(hidden)]
    pub fn sure_ground(&self, zone: &Zone, patience: Patience) -> Option<Ground> {
        let lim_tex = zone.terrain()?.lim_tex.as_ref().map(|path| self.image(path, patience));
        let surface = self.surface(zone, patience)?.ok()?;
        let lim_tex = match lim_tex {
            Some(asked) => Some(asked?.ok()?),
            None => None,
        };
        Some(Ground::new(zone.terrain(), surface, lim_tex, DEFAULT_SIZE))
    }

    /// A terrain's image as it is now, edited or not. `None` while it is loading.
    #[doc(hidden)]
    pub fn image(&self, path: &str, patience: Patience) -> Option<Result<Arc<Raster>, AssetError>> {
        self.images.get(path).cloned().map(Ok).or_else(|| self.assets.ask_lim_tex(path, patience))
    }

    /// What is painted on a zone's ground. `None` also while that is loading, or if it cannot be loaded.
    #[doc(hidden)]
    pub fn ground_tex(&self, zone: &Zone, patience: Patience) -> Option<Arc<Raster>> {
        self.image(zone.terrain()?.ground_tex.as_ref()?, patience)?.ok()
    }

    /// `None` while it is loading, and `Ok(None)` if the terrain has no model.
    fn surface(&self, zone: &Zone, patience: Patience) -> Option<Result<Option<Surface>, AssetError>> {
        let declared = zone.terrain().and_then(|it| Some((it, self.map.declaration(zone.id(), &it.type_name)?)));
        let Some((terrain, declaration)) = declared else { return Some(Ok(None)) };
        let model = self.assets.ask_model(&declaration.path, patience)?;
        Some(model.map(|model| Some(Surface::new(model, terrain, self.project.rotation_order))))
    }

    /// For a zone whose terrain model is lost: as large as the distance to its nearest neighbour.
    fn likely_size(&self, zone: &Zone) -> DVec2 {
        let distance =
            |side: Side| Some((self.map.neighbor(zone, side)?.centre() - zone.centre()).xz().dot(side.outward()));
        let along = |side: Side| {
            [side, side.opposite()].into_iter().filter_map(distance).filter(|it| *it > 0.0).reduce(f64::min)
        };
        let (width, depth) = (along(Side::Left), along(Side::Top));
        DVec2::new(width.or(depth).unwrap_or(DEFAULT_SIZE.x), depth.or(width).unwrap_or(DEFAULT_SIZE.y))
    }
}
