//! Adds a block of linked zones, flat or with hills.

use std::sync::Arc;

use engine_assets::Raster;
use engine_assets::raster::grid;
use engine_base::space::{Footprint, Side};
use engine_level::prelude::*;
use engine_level::terrain::noise::{layered, smoothstep};
use engine_map::syntax::properties::NEIGHBORS;
use engine_map::{Change, EditError};
use glam::{DVec2, IVec2, UVec2};
use serde::{Deserialize, Serialize};

use super::lattice::Lattice;
use crate::commands::edit::Planner;
use crate::commands::geometry::distance_to;
use crate::commands::image_names::ImageOwner;
use crate::commands::new_ground::{self, HEADROOM, usual_cells};
use crate::commands::refusal::{check_points, require};
use crate::commands::stamps::ImageRole;
use crate::wording::counted;

/// The shape of a block of new zones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grid {
    pub columns: u32,
    pub rows: u32,
    /// The width and depth of each zone.
    pub size: f64,
    /// How many cells each LimTex has along a side.
    pub cells: Option<u32>,
    /// How high the hills are. 0 is flat.
    pub hills: f64,
    pub seed: u64,
    /// Whether to add a ring of zones around it that have no links. With hills, they rise to hide the world's end.
    pub backdrop: bool,
    /// X and Z of its middle.
    pub at: [f64; 2],
    /// The name of its location.
    pub location: Option<String>,
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            columns: 1,
            rows: 1,
            size: 128.0,
            cells: None,
            hills: 0.0,
            seed: 1,
            backdrop: false,
            at: [0.0; 2],
            location: None,
        }
    }
}

impl Grid {
    /// The most columns, and the most rows.
    pub const MOST_A_SIDE: u32 = 16;

    pub(super) fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        self.check()?;
        let level = planner.level;
        let first_number = level.map.next_zone_number()?;
        let slots = self.slots();
        let inner = Footprint::centred(self.count().as_dvec2() * self.size).moved(self.at.into());
        let highest_hill = self.hills * if self.backdrop { 4.0 } else { 1.0 };
        let range = [-HEADROOM[0], HEADROOM[1] + highest_hill.ceil()];
        let location = match (&self.location, level.map.locations().all().len()) {
            (Some(name), _) => Some(name.clone()),
            (None, 0) => None,
            (None, count) => Some(format!("location{}", count + 1)),
        };
        for (number, &slot) in (u64::from(first_number)..).zip(&slots) {
            let min = inner.min + slot.as_dvec2() * self.size;
            let footprint = Footprint { min, max: min + self.size };
            let owner = ImageOwner { zone: number.to_string(), location: location.as_deref(), footprint };
            let path = owner.image_path(level, ImageRole::Heights, "png");
            let links = Side::ALL.map(|side| self.link(&slots, slot, side, first_number).to_string());
            let mut terrain = new_ground::terrain(&level.map, footprint, 0.0, &path, range);
            terrain.properties.splice(..1, Change::property(NEIGHBORS, links.into()).properties);
            let zone = planner.draft.add_zone(None, &terrain)?;
            planner.outcome.new_zone.get_or_insert(zone);

            let cells = self.cells.map_or(usual_cells(&footprint), UVec2::splat);
            let lattice = Lattice { footprint, cells, range };
            let pixel = |at| [lattice.red(self.height(lattice.point(at), &inner)), 0, 0, u16::MAX];
            planner.images.push((path, Arc::new(Raster::from_fn(cells + 1, image::ColorType::Rgb16, pixel))));
        }
        if let Some(first_zone) = planner.outcome.new_zone
            && let Some(name) = &location
        {
            planner.draft.start_location(first_zone, name)?;
        }
        Ok(format!("Add {}", counted(slots.len(), "zone")))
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
        let outside = smoothstep(distance_to(inner, point), 0.0, self.size * 0.6);
        let ridges =
            if outside > 0.0 { 1.0 - (2.0 * layered(at * 0.8, 4, self.seed ^ 1) - 1.0).abs().powf(0.8) } else { 0.0 };
        self.hills * (smoothstep(layered(at, 4, self.seed), 0.15, 0.95) + outside * (0.4 + 2.6 * ridges * ridges))
    }

    fn check(&self) -> Result<(), EditError> {
        let is_count = |count| (1..=Self::MOST_A_SIDE).contains(&count);
        check_points(&[self.at.into()])?;
        require(is_count(self.columns) && is_count(self.rows), "a grid has from 1 to 16 columns and rows")?;
        require((1.0..=1e5).contains(&self.size), "the size of a zone must be from 1 to 100000")?;
        require(
            self.cells.is_none_or(|cells| (1..=1024).contains(&cells)),
            "a zone has from 1 to 1024 cells each way",
        )?;
        require((0.0..=1e4).contains(&self.hills), "the hills must be from 0 to 10000 high")
    }
}
