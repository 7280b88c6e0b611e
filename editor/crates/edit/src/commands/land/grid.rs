//! Adds a block of linked zones, flat or with a landform.

use std::sync::Arc;

use engine_assets::Raster;
use engine_assets::raster::grid;
use engine_base::progress::Stage;
use engine_base::space::{Footprint, Side};
use engine_level::prelude::*;
use engine_level::terrain::noise::{layered, smoothstep};
use engine_map::syntax::properties::NEIGHBORS;
use engine_map::syntax::relation::{NAME, UID};
use engine_map::{Change, EditError, ImageRole, Name};
use glam::{DVec2, IVec2, UVec2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::field::Field;
use super::landform::{Landform, SEA_LEVEL};
use super::lattice::Lattice;
use crate::commands::edit::Planner;
use crate::commands::image_names::ImageOwner;
use crate::commands::new_ground::{self, HEADROOM, usual_cells};
use crate::commands::refusal::{check_points, require};
use crate::commands::relations::references::of_properties;
use crate::commands::relations::references::single;
use crate::shape::catalogue::{LEVEL, SEA};
use crate::shape::{Kind, Point};
use crate::wording::counted;

/// The most pixels that the heights of one grid may have.
const MOST_PIXELS: u64 = 320 << 20;

/// The shape of a block of new zones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Grid {
    /// How many zones it has along X.
    #[schemars(range(min = 1, max = Grid::MOST_A_SIDE))]
    pub columns: u32,
    /// How many zones it has along Z.
    #[schemars(range(min = 1, max = Grid::MOST_A_SIDE))]
    pub rows: u32,
    /// The width and depth of each zone.
    #[schemars(range(min = 1, max = 100_000))]
    pub size: f64,
    /// How many cells each LimTex has along a side.
    #[schemars(range(min = 1, max = 1024))]
    pub cells: Option<u32>,
    /// How high the hills are. 0 is flat, or with another landform, a height that suits its size.
    #[schemars(range(min = 0, max = 10_000))]
    pub hills: f64,
    /// The shape of its land.
    pub landform: Landform,
    /// The same seed gives the same land.
    pub seed: u64,
    /// Whether to add a ring of zones around it that have no links. With hills, they rise to hide the world's end.
    pub backdrop: bool,
    /// X and Z of its middle.
    pub at: [f64; 2],
    /// The name of its location.
    pub location: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("the island has no sea, since `lake` is a type of the project's own: its shore is at Y {SEA_LEVEL}")]
struct NoSea;

impl Default for Grid {
    fn default() -> Self {
        Self {
            columns: 1,
            rows: 1,
            size: 128.0,
            cells: None,
            hills: 0.0,
            landform: Landform::Hills,
            seed: 1,
            backdrop: false,
            at: [0.0; 2],
            location: None,
        }
    }
}

impl Grid {
    /// The most columns, and the most rows.
    pub const MOST_A_SIDE: u32 = 32;

    pub(super) fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        self.check()?;
        let level = planner.level;
        let first_number = level.map.next_zone_number()?;
        let slots = self.slots();
        let inner = Footprint::centred(self.count().as_dvec2() * self.size).moved(self.at.into());
        let highest_hill = self.peak() * if self.backdrop && self.landform == Landform::Hills { 4.0 } else { 1.0 };
        let range = [-HEADROOM[0], HEADROOM[1] + highest_hill.ceil()];
        let location = match (&self.location, level.map.locations().all().len()) {
            (Some(name), _) => Some(name.clone()),
            (None, 0) => None,
            (None, count) => Some(format!("location{}", count + 1)),
        };
        let mut lattices = Vec::new();
        for (number, &slot) in (u64::from(first_number)..).zip(&slots) {
            let min = inner.min + slot.as_dvec2() * self.size;
            let footprint = Footprint { min, max: min + self.size };
            let owner = ImageOwner { zone: number.to_string(), location: location.as_deref(), footprint };
            let path = owner.image_path(level, &ImageRole::Heights, "png");
            let links = Side::ALL.map(|side| self.link(&slots, slot, side, first_number).to_string());
            let mut terrain = new_ground::terrain(&level.map, footprint, 0.0, &path, range);
            terrain.properties.splice(..1, Change::property(NEIGHBORS, links.into()).properties);
            let zone = planner.draft.add_zone(None, &terrain)?;
            planner.outcome.new_zone.get_or_insert(zone);
            lattices.push((path, Lattice { footprint, cells: self.cells_of_zone(), range }));
        }
        planner.images.extend(self.images(lattices, inner)?);
        if self.landform == Landform::Island {
            Self::add_sea(planner)?;
        }
        if let Some(first_zone) = planner.outcome.new_zone
            && let Some(name) = &location
        {
            planner.draft.start_location(first_zone, name)?;
        }
        Ok(format!("Add {}", counted(slots.len(), "zone")))
    }

    /// The height of the highest ground.
    pub fn peak(&self) -> f64 {
        let width = f64::from(self.columns.min(self.rows)) * self.size;
        match self.landform {
            Landform::Island if self.hills == 0.0 => (width * 0.075).round(),
            Landform::Valley if self.hills == 0.0 => (width * 0.14).round(),
            Landform::Mountains if self.hills == 0.0 => (width * 0.13).round(),
            Landform::Hills | Landform::Island | Landform::Valley | Landform::Mountains => self.hills,
        }
    }

    fn cells_of_zone(&self) -> UVec2 {
        self.cells.map_or(usual_cells(&Footprint::centred(DVec2::splat(self.size))), UVec2::splat)
    }

    /// The rectangle around all the zones, the backdrop included.
    fn outer(&self, inner: Footprint) -> Footprint {
        inner.grown(if self.backdrop { self.size } else { 0.0 })
    }

    fn images(
        &self,
        lattices: Vec<(String, Lattice)>,
        inner: Footprint,
    ) -> Result<Vec<(String, Arc<Raster>)>, EditError> {
        let area = if self.landform == Landform::Island { inner } else { self.outer(inner) };
        let cells = self.cells_of_zone().x * self.columns.max(self.rows);
        let shaped = || self.landform.heights(area.size(), cells, self.peak(), self.seed);
        let shape = (self.landform != Landform::Hills).then(shaped).transpose().map_err(EditError::new)?;
        let stage = Stage::begin("Making the ground", lattices.len());
        let image = |(path, lattice): (String, Lattice)| {
            let height = |point| match &shape {
                Some(shape) => self.roughened(shape, area, point),
                None => self.height(point, &inner),
            };
            let pixel = |at| [lattice.red(height(lattice.point(at))), 0, 0, u16::MAX];
            stage.advance(1).map_err(EditError::new)?;
            Ok((path, Arc::new(Raster::from_fn(lattice.cells + 1, image::ColorType::Rgb16, pixel))))
        };
        lattices.into_par_iter().map(image).collect()
    }

    /// A landform's height at a point, with bumps that are too small for its own grid.
    fn roughened(&self, shape: &Field, area: Footprint, point: DVec2) -> f64 {
        let height = shape.sample((point - area.min) / area.size());
        let cell = area.size().x / f64::from(shape.cells().x);
        let roughness = cell * 0.35 * smoothstep(height, 0.0, self.peak() * 0.5);
        height + (layered((point - area.min) / (cell * 3.0), 2, self.seed) - 0.5) * roughness
    }

    /// Adds a lake that covers all the ground below the island's shore.
    fn add_sea(planner: &mut Planner<'_>) -> Result<(), EditError> {
        let level = planner.level;
        let name = Name::new(Kind::Lake.word());
        let Some(zone) = planner.outcome.new_zone.filter(|_| level.map.is_built_in(&level.project, &name)) else {
            planner.warn(NoSea);
            return Ok(());
        };
        let properties = vec![
            single(UID, Some(planner.ids.fresh())),
            single(NAME, Some("Sea")),
            single(LEVEL.property, Some(SEA_LEVEL)),
            single(SEA.property, Some(true)),
            (Point { rank: 1.0, ..Point::default() }.property(), Some(vec!["0".to_owned(); 2])),
        ];
        planner.draft.add(zone, &[(name, of_properties(properties))]).map(drop)
    }

    fn count(&self) -> IVec2 {
        UVec2::new(self.columns, self.rows).as_ivec2()
    }

    /// Whether a column and row are part of the block itself, and not of its backdrop.
    fn is_inner(&self, slot: IVec2) -> bool {
        slot.cmpge(IVec2::ZERO).all() && slot.cmplt(self.count()).all()
    }

    /// The column and row of each zone. They go outwards from the middle, since a game starts in the first zone.
    fn slots(&self) -> Vec<IVec2> {
        let with_ring = grid(self.count().as_uvec2() + 2).map(|slot| slot.as_ivec2() - 1);
        let mut slots: Vec<_> = with_ring.filter(|slot| self.backdrop || self.is_inner(*slot)).collect();
        slots.sort_by_key(|slot| (!self.is_inner(*slot), (slot * 2 + 1 - self.count()).length_squared()));
        slots
    }

    /// The number of the zone that one side links to, or -1 for none.
    fn link(&self, slots: &[IVec2], slot: IVec2, side: Side, first_number: u32) -> i64 {
        let beyond = slot + side.outward().as_ivec2();
        match slots.iter().position(|other| *other == beyond) {
            Some(index) if self.is_inner(slot) && self.is_inner(beyond) => i64::from(first_number) + index as i64,
            _ => -1,
        }
    }

    /// The height of the hills at a point. Outside `inner`, ridges rise above them.
    fn height(&self, point: DVec2, inner: &Footprint) -> f64 {
        if self.hills == 0.0 {
            return 0.0;
        }
        let at = (point - DVec2::from(self.at)) / (self.hills * 4.0 + 30.0);
        let outside = smoothstep(inner.distance_to(point), 0.0, self.size * 0.6);
        let ridges =
            if outside > 0.0 { 1.0 - (2.0 * layered(at * 0.8, 4, self.seed ^ 1) - 1.0).abs().powf(0.8) } else { 0.0 };
        self.hills * (smoothstep(layered(at, 4, self.seed), 0.15, 0.95) + outside * (0.4 + 2.6 * ridges * ridges))
    }

    /// Refuses numbers that are out of range.
    pub fn check(&self) -> Result<(), EditError> {
        let is_count = |count| (1..=Self::MOST_A_SIDE).contains(&count);
        check_points(&[self.at.into()])?;
        require(is_count(self.columns) && is_count(self.rows), "a grid has from 1 to 32 columns and rows")?;
        require((1.0..=1e5).contains(&self.size), "the size of a zone must be from 1 to 100000")?;
        require(
            self.cells.is_none_or(|cells| (1..=1024).contains(&cells)),
            "a zone has from 1 to 1024 cells each way",
        )?;
        let pixels = u64::from((self.cells_of_zone() + 1).element_product()) * u64::from(self.columns * self.rows);
        require(pixels <= MOST_PIXELS, "so many zones must have fewer cells each")?;
        require((0.0..=1e4).contains(&self.hills), "the hills must be from 0 to 10000 high")
    }
}
