//! Finds zones that were sound on each side and do not fit together once merged: they overlap, or part at a link.

use editor_edit::check::Border;
use editor_edit::commands::land::SEAM;
use editor_edit::commands::location_range;
use engine_base::space::{Footprint, Side};
use engine_level::prelude::*;
use engine_level::terrain::{DEFAULT_SIZE, Ground};
use engine_map::{Map, Zone, ZoneId};
use glam::{DVec3, Vec3Swizzles};

use super::conflict::Conflict;
use super::grounds::Grounds;
use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, Sides, THEIRS};
use crate::compare::terrain_image::Extent;
use crate::compare::values::quantized;
use crate::compare::{Figure, Key, Subject, wording};

/// Where a zone lies in the world. `None` if only its model could say.
fn footprint(map: &Map, zone: &Zone) -> Option<Footprint> {
    let extent = Extent::of(map, zone);
    let size = match extent.size {
        Some(size) => size,
        None if zone.terrain().is_some() && extent.model.is_none() => DEFAULT_SIZE,
        None => return None,
    };
    Some(Footprint::centred(size).moved(zone.centre().xz()))
}

/// The zone that an object of `own` belongs in at a point of the world: `own` unless another is known to be there.
pub fn zone_under(map: &Map, own: ZoneId, point: DVec3) -> ZoneId {
    let is_under = |zone: &Zone| footprint(map, zone).map(|footprint| footprint.contains(point.xz()));
    if map.zone(own).is_none_or(|zone| is_under(zone) != Some(false)) {
        return own;
    }
    let mut location = map.zones()[location_range(map, own)].iter();
    location.find(|zone| is_under(zone) == Some(true)).map_or(own, |zone| zone.id())
}

/// Whether two zones, each with the map that it is in, are known to overlap.
pub fn overlap(maps: [&Map; 2], zones: [&Zone; 2]) -> bool {
    match (footprint(maps[0], zones[0]), footprint(maps[1], zones[1])) {
        (Some(first), Some(second)) => first.overlaps(&second),
        _ => false,
    }
}

/// Whether the second zone touches an edge of the first. `None` if that is not known.
fn touch(map: &Map, [first, second]: [&Zone; 2], edge: Side) -> Option<bool> {
    Some(footprint(map, first)?.touches(&footprint(map, second)?, edge))
}

/// The greatest difference in height along a border. `None` unless both grounds are known.
fn widest_step(zones: [&Zone; 2], edge: Side, [first, second]: [Option<Ground>; 2]) -> Option<f64> {
    let steps = Border { side: edge, zones, grounds: [&first?, &second?] }.steps();
    Some(steps.into_iter().map(f64::abs).fold(0.0, f64::max))
}

/// Reports a conflict for each pair of zones that the merge has put at odds. `keys` names the merged map's zones.
pub fn report_misfits(map: &Map, keys: &[Key], grounds: &Grounds, sides: &Sides<'_>, resolver: &ConflictResolver<'_>) {
    let checker = FitChecker { map, keys, grounds, sides, resolver };
    let [as_ours, as_theirs] =
        [OURS, THEIRS].map(|side| (0..keys.len()).map(|zone| checker.is_as_in(side, zone)).collect::<Vec<_>>());
    // Two zones that are both as one side has them fit as well as they did there.
    let are_from_one_side =
        |first: usize, second: usize| (as_ours[first] && as_ours[second]) || (as_theirs[first] && as_theirs[second]);
    for (index, zone) in map.zones().iter().enumerate() {
        for edge in Side::ALL {
            if let Some(neighbor) = map.neighbor(zone, edge).and_then(|neighbor| map.zone_index(neighbor.id()))
                && !are_from_one_side(index, neighbor)
            {
                checker.check_seam([index, neighbor], edge);
                checker.check_link([index, neighbor], edge);
            }
        }
        if as_ours[index] {
            continue;
        }
        for other in map.locations().of_zone(index).zones() {
            if other != index && !are_from_one_side(index, other) {
                checker.check_overlap([index, other]);
            }
        }
    }
}

/// Checks pairs of zones, which are given by their indices in the merged map.
struct FitChecker<'a> {
    map: &'a Map,
    keys: &'a [Key],
    grounds: &'a Grounds,
    sides: &'a Sides<'a>,
    resolver: &'a ConflictResolver<'a>,
}

impl FitChecker<'_> {
    /// Whether a merged zone lies where it does on one side, and has the same heights.
    fn is_as_in(&self, side: usize, zone: usize) -> bool {
        let key = self.keys[zone];
        let centre = quantized(self.map.zones()[zone].centre());
        self.sides.zone(key)[side].is_some_and(|own| quantized(own.centre()) == centre)
            && self.grounds.of(key).has_heights_of(side)
    }

    fn merged_pair(&self, pair: [usize; 2]) -> [&Zone; 2] {
        pair.map(|zone| &*self.map.zones()[zone])
    }

    /// Two merged zones as a side has them, if it has both.
    fn pair_in(&self, side: usize, pair: [usize; 2]) -> Option<[&Zone; 2]> {
        let [first, second] = pair.map(|zone| self.sides.zone(self.keys[zone])[side]);
        Some([first?, second?])
    }

    /// Reports a border that is further open than it was on either side.
    fn check_seam(&self, pair: [usize; 2], edge: Side) {
        let merged = self.merged_pair(pair);
        let grounds = pair.map(|zone| self.grounds.of(self.keys[zone]));
        let step_in =
            |side: usize| widest_step(self.pair_in(side, pair)?, edge, grounds.map(|ground| ground.ground_in(side)));
        let border = format!("the border of {} and {}", merged[0].title(), merged[1].title());
        if let Some(step) = widest_step(merged, edge, grounds.map(|ground| ground.merged_ground())) {
            let step_before = [OURS, THEIRS].into_iter().filter_map(step_in).fold(0.0, f64::max);
            if step > SEAM && step > step_before + SEAM / 10.0 {
                self.report(pair, format!("{border} has opened by up to {step:.2}: the Problems list can close it"));
            }
        } else if [OURS, THEIRS].into_iter().any(|side| self.pair_in(side, pair).is_none())
            && let Some(cause) = grounds.iter().find_map(|ground| ground.heights().result.why_unknown())
        {
            self.report(pair, format!("{border} may have opened, which cannot be told because {cause}"));
        }
    }

    /// Reports a link between zones that no longer touch, unless a side meant it to lead over a distance.
    fn check_link(&self, pair: [usize; 2], edge: Side) {
        let was_linked_apart = |side: usize| {
            let Some(zones @ [from, to]) = self.pair_in(side, pair) else { return false };
            let map = self.sides.map(side);
            let is_linked = map.neighbor(from, edge).is_some_and(|neighbor| neighbor.id() == to.id());
            is_linked && touch(map, zones, edge) == Some(false)
        };
        let merged @ [from, to] = self.merged_pair(pair);
        if touch(self.map, merged, edge) == Some(false) && !was_linked_apart(OURS) && !was_linked_apart(THEIRS) {
            self.report(pair, format!("{} is linked to {}, which it no longer touches", from.title(), to.title()));
        }
    }

    /// Reports two zones that overlap, and did on neither side.
    fn check_overlap(&self, pair: [usize; 2]) {
        let overlapped =
            |side: usize| self.pair_in(side, pair).is_some_and(|zones| overlap([self.sides.map(side); 2], zones));
        let merged = self.merged_pair(pair);
        if overlap([self.map; 2], merged) && !overlapped(OURS) && !overlapped(THEIRS) {
            self.report(pair, format!("{} now overlaps {}", merged[0].title(), merged[1].title()));
        }
    }

    fn report(&self, mut pair: [usize; 2], title: String) {
        pair.sort_unstable();
        let descriptions = [OURS, THEIRS].map(|side| {
            let changes: Vec<_> = pair.iter().filter_map(|zone| self.describe_change(side, *zone)).collect();
            if changes.is_empty() { "left them as they were".to_owned() } else { changes.join(", ") }
        });
        let conflict = Conflict::new(Subject::Fit(self.keys[pair[0]], self.keys[pair[1]]), title, descriptions);
        let figures = self.merged_pair(pair).map(|zone| Some(Figure::of_zone(zone)));
        self.resolver.report(Conflict { figures, ..conflict });
    }

    /// What a side did to the ground of a merged zone, if anything.
    fn describe_change(&self, side: usize, zone: usize) -> Option<String> {
        let versions = self.sides.zone(self.keys[zone]);
        let new = versions[side]?;
        let title = self.map.zones()[zone].title();
        let Some(old) = versions[BASE] else { return Some(format!("added {title}")) };
        let ground = self.grounds.of(self.keys[zone]);
        let heights = &ground.heights().versions;
        if quantized(old.centre()) != quantized(new.centre()) {
            Some(format!("moved {title} to {}", wording::vector(new.centre())))
        } else if ground.extents[side] != ground.extents[BASE] {
            Some(format!("resized {title}"))
        } else if !heights[side].gives_same_ground(&heights[BASE]) {
            Some(format!("sculpted {title}"))
        } else {
            None
        }
    }
}
