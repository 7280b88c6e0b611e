//! A block of new zones, linked, flat or with hills.

use std::sync::Arc;

use engine_assets::Raster;
use engine_assets::raster::grid;
use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::noise::{layered, ramp};
use engine_map::syntax::properties::NEIGHBORS;
use engine_map::{Change, Draft, EditError};
use glam::{DVec2, IVec2, UVec2};
use serde::{Deserialize, Serialize};

use super::lattice::Lattice;
use crate::commands::new_ground::{self, HEADROOM, usual_cells};
use crate::commands::plots::distance_to;
use crate::commands::refusal::{check_points, require};
use crate::commands::{ImageRole, Outcome, Site};
use crate::wording::counted;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grid {
    pub columns: u32,
    pub rows: u32,
    /// The width and depth of each zone.
    pub size: f64,
    /// Of each LimTex, each way.
    pub cells: Option<u32>,
    /// How high the hills are. 0 is flat.
    pub hills: f64,
    pub seed: u64,
    /// A ring of zones around it that have no links. With hills, they rise to hide the world's end.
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
    pub const MOST_A_SIDE: u32 = 16;

    /// The zones go outwards from the middle, since a game starts in the first.
    pub(super) fn plan(&self, draft: &mut Draft<'_>, level: &Level) -> Result<Outcome, EditError> {
        self.check()?;
        let (count, first) = (UVec2::new(self.columns, self.rows).as_ivec2(), level.map.next_zone_number()?);
        let is_inner = |place: &IVec2| place.cmpge(IVec2::ZERO).all() && place.cmplt(count).all();
        let places = grid(count.as_uvec2() + 2).map(|place| place.as_ivec2() - 1);
        let mut places: Vec<_> = places.filter(|place| self.backdrop || is_inner(place)).collect();
        places.sort_by_key(|place| (!is_inner(place), (place * 2 + 1 - count).length_squared()));
        let inner = Footprint::centred(count.as_dvec2() * self.size).moved(self.at.into());
        let range = [-HEADROOM[0], HEADROOM[1] + (self.hills * if self.backdrop { 4.0 } else { 1.0 }).ceil()];
        let mut outcome = Outcome { label: format!("Add {}", counted(places.len(), "zone")), ..Outcome::default() };
        let locations = level.map.locations().all().len();
        let name = self.location.clone().or((locations > 0).then(|| format!("location{}", locations + 1)));
        for (number, place) in (u64::from(first)..).zip(&places) {
            let min = inner.min + place.as_dvec2() * self.size;
            let footprint = Footprint { min, max: min + self.size };
            let lattice = Lattice { footprint, cells: self.cells.map_or(usual_cells(&footprint), UVec2::splat), range };
            let pixel = |at| [lattice.red(self.height(lattice.point(at), &inner)), 0, 0, u16::MAX];
            let site = Site { zone: number.to_string(), location: name.as_deref(), footprint };
            let path = site.image_path(level, ImageRole::Heights, "png");
            let links = Side::ALL.map(|side| {
                let beyond =
                    Some(place + side.outward().as_ivec2()).filter(|beyond| is_inner(place) && is_inner(beyond));
                places
                    .iter()
                    .position(|it| Some(*it) == beyond)
                    .map_or(-1, |index| i64::from(first) + index as i64)
                    .to_string()
            });
            let mut terrain = new_ground::terrain(&level.map, (footprint, 0.0), &path, range);
            terrain.properties.splice(..1, Change::property(NEIGHBORS, links.into()).properties);
            let zone = draft.add_zone(None, &terrain)?;
            outcome.images.push((path, Arc::new(Raster::from_fn(lattice.cells + 1, image::ColorType::Rgb16, pixel))));
            outcome.new_zone.get_or_insert(zone);
        }
        outcome.new_zone.zip(name).map_or(Ok(()), |(zone, name)| draft.start_location(zone, &name))?;
        Ok(outcome)
    }

    fn height(&self, point: DVec2, inner: &Footprint) -> f64 {
        if self.hills == 0.0 {
            return 0.0;
        }
        let at = (point - DVec2::from(self.at)) / (self.hills * 4.0 + 30.0);
        let outside = ramp(distance_to(inner, point), 0.0, self.size * 0.6);
        let ridges =
            if outside > 0.0 { 1.0 - (2.0 * layered(at * 0.8, 4, self.seed ^ 1) - 1.0).abs().powf(0.8) } else { 0.0 };
        self.hills * (ramp(layered(at, 4, self.seed), 0.15, 0.95) + outside * (0.4 + 2.6 * ridges * ridges))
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
