//! Finds zones that were sound on each side and do not fit together once merged: they overlap, or part at a link.

use editor_edit::check::Border;
use editor_edit::commands::land::SEAM;
use engine_base::space::{Footprint, Side};
use engine_level::prelude::*;
use engine_level::terrain::{DEFAULT_SIZE, Ground};
use engine_map::{Map, Zone};
use glam::Vec3Swizzles;

use super::grounds::Grounds;
use super::judge::{BASE, Conflict, Judge, OURS, THEIRS};
use super::sides::Sides;
use crate::compare::ground::Extent;
use crate::compare::listing::{bits, zone_figure};
use crate::compare::{Key, Subject, wording};

/// Where a zone lies in the world. `None` if only its model could say.
pub fn footprint(map: &Map, zone: &Zone) -> Option<Footprint> {
    let extent = Extent::of(map, zone);
    let size = extent.size.or((zone.terrain().is_some() && extent.model.is_none()).then_some(DEFAULT_SIZE))?;
    Some(Footprint::centred(size).moved(zone.centre().xz()))
}

/// `zones` says which zone each of the merged map's is.
pub fn report_misfits(map: &Map, zones: &[Key], grounds: &Grounds, sides: &Sides<'_>, judge: &Judge<'_>) {
    let inspector = Inspector { map, zones, grounds, sides, judge };
    // Two zones that are both as one side has them fit as well as they did there.
    let as_in = [OURS, THEIRS].map(|side| (0..zones.len()).map(|at| inspector.is_as_in(side, at)).collect::<Vec<_>>());
    let is_mixed = |pair: [usize; 2]| !as_in.iter().any(|is_as_in| pair.iter().all(|at| is_as_in[*at]));
    for (at, zone) in map.zones().iter().enumerate() {
        for edge in Side::ALL {
            let beyond = map.neighbor(zone, edge).and_then(|other| map.zone_index(other.id()));
            if let Some(pair) = beyond.map(|other| [at, other]).filter(|pair| is_mixed(*pair)) {
                inspector.check_seam(pair, edge);
                inspector.check_link(pair, edge);
            }
        }
        if !as_in[0][at] {
            let mates = map.locations().of_zone(at).zones().filter(|other| *other != at && is_mixed([at, *other]));
            mates.for_each(|other| inspector.check_overlap([at, other]));
        }
    }
}

struct Inspector<'a> {
    map: &'a Map,
    zones: &'a [Key],
    grounds: &'a Grounds,
    sides: &'a Sides<'a>,
    judge: &'a Judge<'a>,
}

impl Inspector<'_> {
    /// Whether a merged zone lies where it does on one side, and has the same heights.
    fn is_as_in(&self, side: usize, at: usize) -> bool {
        let key = self.zones[at];
        self.sides.zone(key)[side].is_some_and(|own| bits(own.centre()) == bits(self.map.zones()[at].centre()))
            && self.grounds.of(key).has_heights_of(side)
    }

    /// Two merged zones as a side has them, if it has both.
    fn pair_in(&self, side: usize, pair: [usize; 2]) -> Option<[&Zone; 2]> {
        let [first, second] = pair.map(|at| self.sides.zone(self.zones[at])[side]);
        Some([first?, second?])
    }

    fn check_seam(&self, pair: [usize; 2], edge: Side) {
        let merged = pair.map(|at| &*self.map.zones()[at]);
        let grounds = pair.map(|at| self.grounds.of(self.zones[at]));
        let step_in = |side: usize| widest_step(self.pair_in(side, pair)?, edge, grounds.map(|it| it.ground_in(side)));
        let border = format!("the border of {} and {}", merged[0].title(), merged[1].title());
        if let Some(step) = widest_step(merged, edge, grounds.map(|it| it.ground())) {
            let known = [OURS, THEIRS].into_iter().filter_map(step_in).fold(0.0, f64::max);
            if step > SEAM && step > known + SEAM / 10.0 {
                self.report(pair, format!("{border} has opened by up to {step:.2}: the Problems list can close it"));
            }
        } else if [OURS, THEIRS].into_iter().any(|side| self.pair_in(side, pair).is_none())
            && let Some(cause) = grounds.iter().find_map(|it| it.heights().result.why_unknown())
        {
            self.report(pair, format!("{border} may have opened, which cannot be told because {cause}"));
        }
    }

    /// A link must not outlast the zones' touching, unless a side meant it to lead elsewhere.
    fn check_link(&self, pair: [usize; 2], edge: Side) {
        let touch = |map: &Map, [first, second]: [&Zone; 2]| {
            Some(footprint(map, first)?.touches(&footprint(map, second)?, edge))
        };
        let touched_where_linked = |side: usize| {
            let (map, zones) = (self.sides.maps()[side], self.pair_in(side, pair)?);
            map.neighbor(zones[0], edge).filter(|beyond| beyond.id() == zones[1].id()).and(touch(map, zones))
        };
        let merged = pair.map(|at| &*self.map.zones()[at]);
        if touch(self.map, merged) == Some(false) && !([OURS, THEIRS].map(touched_where_linked)).contains(&Some(false))
        {
            self.report(
                pair,
                format!("{} is linked to {}, which it no longer touches", merged[0].title(), merged[1].title()),
            );
        }
    }

    fn check_overlap(&self, pair: [usize; 2]) {
        let overlap = |map: &Map, [first, second]: [&Zone; 2]| {
            footprint(map, first).zip(footprint(map, second)).is_some_and(|(first, second)| first.overlaps(&second))
        };
        let merged = pair.map(|at| &*self.map.zones()[at]);
        let overlapped = |side: usize| self.pair_in(side, pair).is_some_and(|it| overlap(self.sides.maps()[side], it));
        if overlap(self.map, merged) && !overlapped(OURS) && !overlapped(THEIRS) {
            self.report(pair, format!("{} now overlaps {}", merged[0].title(), merged[1].title()));
        }
    }

    fn report(&self, mut pair: [usize; 2], title: String) {
        pair.sort_unstable();
        let deeds = [OURS, THEIRS].map(|side| {
            let deeds: Vec<_> = pair.iter().filter_map(|at| self.deed(side, *at)).collect();
            if deeds.is_empty() { "left them as they were".to_owned() } else { deeds.join(", ") }
        });
        let conflict = Conflict::new(Subject::Fit(self.zones[pair[0]], self.zones[pair[1]]), title, deeds);
        self.judge.report(Conflict { figures: pair.map(|at| Some(zone_figure(&self.map.zones()[at]))), ..conflict });
    }

    /// What a side did to the ground of a merged zone, if anything.
    fn deed(&self, side: usize, at: usize) -> Option<String> {
        let (zones, ground) = (self.sides.zone(self.zones[at]), self.grounds.of(self.zones[at]));
        let (own, title) = (zones[side]?, self.map.zones()[at].title());
        let Some(old) = zones[BASE] else { return Some(format!("added {title}")) };
        let heights = &ground.heights().versions;
        if bits(old.centre()) != bits(own.centre()) {
            Some(format!("moved {title} to {}", wording::vector(own.centre())))
        } else if ground.extents[side] != ground.extents[BASE] {
            Some(format!("resized {title}"))
        } else {
            (!heights[side].means_the_same(&heights[BASE])).then(|| format!("sculpted {title}"))
        }
    }
}

/// The greatest difference in height along a border. `None` unless both grounds are known.
fn widest_step(zones: [&Zone; 2], side: Side, [first, second]: [Option<Ground>; 2]) -> Option<f64> {
    let steps = Border { side, zones, grounds: [&first?, &second?] }.steps();
    Some(steps.into_iter().map(f64::abs).fold(0.0, f64::max))
}
