//! Placing many objects at once: under a brush, over whole zones, or along a path. One seed gives the same objects.

mod crowd;
mod obstacles;
mod path;
mod planter;

use std::collections::HashSet;

use engine_base::space::Footprint;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::noise::luck;
use engine_map::{Draft, EditError, Name, Object, ZoneId};
use glam::{DVec2, I64Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::brush::{Trail, nearest_on};
use super::plots::{Plot, Plots, around};
use super::refusal::require;
use super::{Outcome, location_range};
use planter::Planter;

pub use path::{Row, curve_through};

const MOST_OBJECTS: f64 = 2e6;

/// What is placed, and how each one varies.
#[derive(Clone, Debug, PartialEq)]
pub struct Mix {
    /// Each with its weight.
    pub types: Vec<(Name, f64)>,
    pub seed: u64,
    pub variety: Variety,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Variety {
    pub random_yaw: bool,
    /// The most that one leans, in degrees.
    pub tilt: f64,
    /// The least and the greatest factor.
    pub scale: [f64; 2],
}

/// Where objects may go, and how thickly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Habitat {
    /// Objects to 100 square units, before the rest thins them.
    pub density: f64,
    /// The least distance to any other object.
    pub spacing: f64,
    /// In degrees.
    pub slope: [f64; 2],
    /// In the world.
    pub height: Option<[f64; 2]>,
    pub keep_off_blocked: bool,
    /// The names of ground textures.
    pub keep_off: Vec<String>,
    /// How far an origin stays from those.
    pub margin: f64,
    /// How many a fill gives each zone, whatever the density.
    pub count: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Spread {
    Brush(Trail, Habitat),
    Fill(Vec<ZoneId>, Habitat),
    Along(Row),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scatter {
    pub mix: Mix,
    pub spread: Spread,
}

impl Default for Variety {
    fn default() -> Self {
        Self { random_yaw: true, tilt: 0.0, scale: [0.8, 1.25] }
    }
}

impl Variety {
    pub const NONE: Self = Self { random_yaw: false, tilt: 0.0, scale: [1.0; 2] };
}

impl Default for Habitat {
    fn default() -> Self {
        Self {
            density: 3.0,
            spacing: 2.5,
            slope: [0.0, 35.0],
            height: None,
            keep_off_blocked: true,
            keep_off: Vec::new(),
            margin: 0.8,
            count: None,
        }
    }
}

impl Scatter {
    pub(super) fn plan(&self, draft: &mut Draft<'_>, level: &Level) -> Result<Outcome, EditError> {
        self.mix.check()?;
        let mut planter = Planter::new(level, &self.mix);
        match &self.spread {
            Spread::Brush(trail, habitat) => {
                trail.check()?;
                let (plots, mut seen) = (Plots::around(level, trail.zone), HashSet::new());
                planter.settle_in(habitat)?;
                planter.find_obstacles(trail.zone, &plots, around(trail.points.iter().copied(), trail.brush.radius));
                // Segment by segment, so that what a stroke has placed stays as it goes on.
                for line in trail.segments() {
                    let area = around(line, trail.brush.radius);
                    let near = planter.take_in(&plots, area);
                    for (cell, point) in sites(area, &near, habitat.density, self.mix.own_seed())? {
                        if trail.brush.weight(nearest_on(line, point).1) > luck(cell, salted(self.mix.own_seed(), 3))
                            && seen.insert(cell)
                        {
                            planter.sow(&near, cell, point);
                        }
                    }
                }
            }
            Spread::Fill(zones, habitat) => {
                planter.settle_in(habitat)?;
                let filled = zones.iter().map(|zone| Plot::of(level, *zone)).collect::<Result<Vec<_>, _>>()?;
                let location = |plot: &Plot| location_range(&level.map, plot.zone.id());
                for run in filled.chunk_by(|left, right| location(left) == location(right)) {
                    self.fill(run, habitat, &mut planter)?;
                }
            }
            Spread::Along(row) => row.lay(&mut planter)?,
        }
        planter.plan(draft, if matches!(self.spread, Spread::Along(_)) { "Place" } else { "Scatter" })
    }

    /// Fills some zones of one location.
    fn fill(&self, filled: &[Plot], habitat: &Habitat, planter: &mut Planter<'_>) -> Result<(), EditError> {
        let Some(home) = filled.first().map(|plot| plot.zone.id()) else { return Ok(()) };
        let plots = Plots::around(planter.level, home);
        planter.find_obstacles(
            home,
            &plots,
            around(filled.iter().flat_map(|it| [it.footprint.min, it.footprint.max]), 0.0),
        );
        for plot in filled.iter().map(std::array::from_ref) {
            planter.take_in(&plots, plot[0].footprint);
            planter.require_soil(plot[0].zone.id())?;
            match habitat.count {
                Some(count) => self.fill_with(count, plot, planter)?,
                None => sites(plot[0].footprint, plot, habitat.density, self.mix.own_seed())?
                    .for_each(|(cell, point)| _ = planter.sow(plot, cell, point)),
            }
        }
        Ok(())
    }

    /// Goes over a zone in random order, ever more closely, until it has so many or hardly any more fit.
    fn fill_with(&self, count: usize, plot: &[Plot; 1], planter: &mut Planter<'_>) -> Result<(), EditError> {
        const MOST_ROUNDS: i64 = 32;
        const FIRST_TRIES: usize = 400;
        const CLOSEST_TRIES: usize = 50_000;
        let (area, seed, mut left) = (plot[0].footprint, self.mix.own_seed(), count);
        for round in 0..MOST_ROUNDS {
            let tries = count.max((FIRST_TRIES << round.min(8)).min(CLOSEST_TRIES));
            let density = tries as f64 * 100.0 / area.size().element_product();
            let shifted = |(cell, point)| (cell + I64Vec2::X * (round << 32), point);
            let mut sites: Vec<_> =
                sites(area, plot, density, salted(seed, 0) ^ (round << 48) as u64)?.map(shifted).collect();
            sites.sort_by_cached_key(|(cell, _)| luck(*cell, salted(seed, 3)).to_bits());
            let sown = sites.into_iter().filter(|(cell, point)| planter.sow(plot, *cell, *point)).take(left).count();
            left -= sown;
            if left == 0 || (tries >= CLOSEST_TRIES && sown * MOST_ROUNDS as usize <= left) {
                break;
            }
        }
        let (placed, zone) = (count - left, plot[0].zone.title());
        let shortfall = format!("only {placed} of {count} fit in {zone}: lower the spacing, or loosen the limits");
        planter.warnings.extend((left > 0).then_some(shortfall));
        Ok(())
    }
}

impl Mix {
    /// Going over the same ground again adds nothing, unless it is with another seed or other types.
    fn own_seed(&self) -> u64 {
        let hash = |name: &Name| {
            name.folded().bytes().fold(0_u64, |hash, letter| hash.wrapping_mul(131).wrapping_add(letter.into()))
        };
        self.types.iter().fold(self.seed, |seed, (name, _)| seed.wrapping_add(hash(name)))
    }

    fn check(&self) -> Result<(), EditError> {
        let Variety { tilt, scale: [least, most], .. } = self.variety;
        require(self.types.iter().any(|(_, weight)| *weight > 0.0), "it needs a type with a weight of more than 0")?;
        require(self.types.iter().all(|(_, weight)| (0.0..=1e9).contains(weight)), "a weight must be 0 or more")?;
        require(self.types.iter().all(|(name, _)| !name.names_a_terrain()), "a terrain cannot be scattered")?;
        require((0.0..=90.0).contains(&tilt), "the tilt must be from 0 to 90 degrees")?;
        require(0.001 <= least && least <= most, "the scale goes from a least factor of 0.001 or more to a greatest")
    }
}

/// One of many seeds from one, none of which the next seed has too.
fn salted(seed: u64, purpose: u64) -> u64 {
    seed.wrapping_mul(16).wrapping_add(purpose)
}

/// One chance for an object in each cell of a grid that is fixed to the world, as far as there is ground.
fn sites(
    area: Footprint,
    plots: &[Plot],
    density: f64,
    seed: u64,
) -> Result<impl Iterator<Item = (I64Vec2, DVec2)> + use<>, EditError> {
    let ground = around(plots.iter().flat_map(|plot| [plot.footprint.min, plot.footprint.max]), 0.0);
    let (min, max, side) = (area.min.max(ground.min), area.max.min(ground.max), (100.0 / density).sqrt());
    // An area with no width still has a row of cells.
    let count = ((max - min) / side).max(DVec2::ONE).element_product();
    require(count <= MOST_OBJECTS, "that would be more than two million objects")?;
    let [first, last] = [min, max].map(|it| (it / side).floor().as_i64vec2());
    let cells = (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| I64Vec2::new(x, y)));
    Ok(cells.map(move |cell| {
        (cell, (cell.as_dvec2() + DVec2::new(luck(cell, salted(seed, 1)), luck(cell, salted(seed, 2)))) * side)
    }))
}

/// The objects whose origins a brush passed over, of some types or else of any.
pub fn under<'a>(level: &'a Level, trail: &Trail, types: Option<&[Name]>) -> Vec<Object<'a>> {
    let (plots, radius) = (Plots::around(level, trail.zone), trail.brush.radius);
    let area = around(trail.points.iter().copied(), radius);
    let types: Option<Vec<_>> = types.map(|all| all.iter().flat_map(|name| level.project.synonyms(name)).collect());
    let is_under = |object: &Object<'_>| {
        let point = object.world_transform().pos.xz();
        area.contains(point)
            && !object.is_terrain()
            && types.as_ref().is_none_or(|types| types.contains(&object.type_name()))
            && trail.segments().any(|line| nearest_on(line, point).1 <= radius)
    };
    plots
        .under(area)
        .filter_map(|plot| level.map.zone(plot.zone.id()))
        .flat_map(|zone| zone.objects())
        .filter(is_under)
        .collect()
}
