//! The objects of the type `water_surface` that a river or a lake has: one for each stretch, or for each piece.

use engine_base::space::{Footprint, Transform};
use engine_level::prelude::*;
use engine_level::water::{RECTANGLES, SECTIONS};
use engine_map::Name;
use engine_map::syntax::number;
use engine_map::syntax::relation::WATER_SURFACE;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::wanted::{Context, Wanted};
use crate::commands::geometry::clipped;
use crate::commands::rounding::tidy;
use crate::commands::shapes::earthwork::{Earthwork, Lake};
use crate::shape::catalogue::{CLARITY, FLOW, RIPPLES, TINT};
use crate::shape::{Curve, Shape};

/// How far a river's surface is below the water that it runs through, so that only that one shows.
const SUNK: f64 = 0.06;

pub fn surfaces(context: &Context<'_>, index: usize) -> Vec<Wanted> {
    let entry = &context.stack.entries[index];
    let maker = Maker { context, shape: &entry.shape, site: entry.site };
    match context.stack.earthwork(index) {
        Some(Earthwork::Lake(lake)) => maker.of_lake(lake),
        Some(Earthwork::River(river)) => maker.of_river(&river.curve),
        Some(Earthwork::Road(_) | Earthwork::Plot(_)) | None => Vec::new(),
    }
}

struct Maker<'a> {
    context: &'a Context<'a>,
    shape: &'a Shape,
    site: usize,
}

impl Maker<'_> {
    fn of_lake(&self, lake: &Lake) -> Vec<Wanted> {
        let world = self.context.sites[self.site].bounds;
        let piece = |(slot, rectangles): (&String, &Vec<Footprint>)| {
            let origin = clipped(*rectangles.first()?, world).centre().round();
            let numbers =
                rectangles.iter().flat_map(|own| [own.min, own.max]).flat_map(|corner| (corner - origin).to_array());
            self.surface(slot.clone(), origin.extend(lake.level).xzy(), RECTANGLES, numbers)
        };
        lake.pieces.iter().filter_map(piece).collect()
    }

    fn of_river(&self, curve: &Curve) -> Vec<Wanted> {
        let last = curve.stations.len() - 1;
        let section = |index: usize, ahead: f64| {
            let station = curve.stations[index];
            let direction = curve.direction(index);
            // At a sharp corner the banks are further apart than the river is wide.
            let to_next = (curve.stations[(index + 1).min(last)].at - station.at).normalize_or(direction);
            let aside = direction.perp() * station.half_width / direction.dot(to_next).max(0.5);
            let middle = station.at + direction * station.half_width * ahead;
            ([middle + aside, middle - aside], station.height - if station.is_submerged { SUNK } else { 0.0 })
        };
        let ends: Vec<_> = (0..=last).filter(|index| curve.stations[*index].is_point).collect();
        let stretch = |ends: &[usize]| {
            let from = ends[0];
            let to = ends[1];
            if curve.stations[from..=to].iter().all(|station| station.is_submerged) {
                return None;
            }
            // The bed is round at both ends, and the water must cover that too.
            let source = (from == 0).then(|| section(0, -1.0));
            let mouth = (to == last).then(|| section(last, 1.0));
            let sections = source.into_iter().chain((from..=to).map(|index| section(index, 0.0))).chain(mouth);
            let middle = curve.stations[from.midpoint(to)];
            let origin = middle.at.round().extend(tidy(middle.height)).xzy();
            let numbers = sections.flat_map(|(banks, height): ([DVec2; 2], f64)| {
                let [left, right] = banks.map(|bank| ((bank - origin.xz()) * 100.0).round() / 100.0);
                [left.x, left.y, right.x, right.y, tidy(height - origin.y)]
            });
            self.surface(curve.points[curve.stations[from].stretch].spelt_rank(), origin, SECTIONS, numbers)
        };
        ends.windows(2).filter_map(stretch).collect()
    }

    /// One object, whose numbers count from an origin in the world.
    fn surface(
        &self,
        slot: String,
        origin: DVec3,
        property: &str,
        numbers: impl Iterator<Item = f64>,
    ) -> Option<Wanted> {
        let map = &self.context.level.map;
        let under = self.context.sites[self.site].zone_at(origin.xz()).map(|own| &own.placed.zone);
        let zone = under.or(map.zone(self.shape.zone))?;
        let mut wanted =
            self.context.wanted(slot, zone, &Name::new(WATER_SURFACE), Transform::at(origin - zone.centre()));
        let mark = map.decimal_mark();
        for option in [&FLOW, &CLARITY, &RIPPLES, &TINT] {
            let value = self.shape.options.get(option);
            // Water stands still unless it says otherwise, whatever a river's default is.
            if self.shape.kind.option(option.key).is_some() && (option.key == FLOW.key || *value != option.usual()) {
                wanted.properties.push((option.property.to_owned(), value.written(mark)));
            }
        }
        wanted.properties.push((property.to_owned(), numbers.map(|own| number::write(own, mark)).collect()));
        Some(wanted)
    }
}
