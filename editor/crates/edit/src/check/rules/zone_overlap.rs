//! Zones of one location that lie on each other. Separate locations may.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::properties::POS;
use glam::Vec3Swizzles;

use crate::check::findings::{Findings, on_terrain};
use crate::check::problem::{Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::World;
use crate::commands::{Command, Survey, ZoneEdit};

pub const RULE: Rule =
    Rule { codes: &[Code::warning("zone-overlap", "Zones that overlap")], checks: &[Check::World(check)], fixes };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for location in map.locations().all() {
        let placed = location.zones().filter_map(|index| Some((index, world.footprints[index]?))).collect();
        for (later, earliest) in earliest_overlaps(placed) {
            let zone = &map.zones()[later];
            let other = &map.zones()[earliest];
            let message = format!("{} overlaps {}", zone.title(), other.title());
            findings.warn_of_pair("zone-overlap", zone, other, on_terrain(zone, POS), message);
        }
    }
}

/// For each zone that lies on an earlier one, the first in the file that it lies on. Zones are given by their indices.
fn earliest_overlaps(mut placed: Vec<(usize, Footprint)>) -> BTreeMap<usize, usize> {
    placed.sort_by(|(_, left), (_, right)| left_to_right(left, right));
    // Zones in the very same place would each be compared with all the others, so the first stands for them.
    let mut distinct: Vec<(usize, Footprint)> = Vec::new();
    let mut copies = Vec::new();
    for (index, footprint) in placed {
        match distinct.last() {
            Some(&(first, same)) if same == footprint => {
                if footprint.overlaps(&same) {
                    copies.push((index, first));
                }
            }
            _ => distinct.push((index, footprint)),
        }
    }
    let mut earliest = BTreeMap::new();
    for (rank, &(index, own)) in distinct.iter().enumerate() {
        for &(other, theirs) in distinct[rank + 1..].iter().take_while(|(_, theirs)| theirs.min.x < own.max.x) {
            if theirs.overlaps(&own) {
                let first = earliest.entry(index.max(other)).or_insert(usize::MAX);
                *first = index.min(other).min(*first);
            }
        }
    }
    for (copy, first) in copies {
        earliest.insert(copy, earliest.get(&first).copied().unwrap_or(first));
    }
    earliest
}

/// Orders footprints by their left edges, with equal ones next to each other.
fn left_to_right(a: &Footprint, b: &Footprint) -> Ordering {
    let by_min = a.min.x.total_cmp(&b.min.x).then(a.min.y.total_cmp(&b.min.y));
    by_min.then(a.max.x.total_cmp(&b.max.x)).then(a.max.y.total_cmp(&b.max.y))
}

/// The fix pushes the zone off by the shortest way that puts it on no other zone of its location.
fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let map = &level.map;
    let survey = Survey::new(level);
    let zone = map.zone(problem.zone?)?;
    let own = survey.footprint(zone)?;
    let theirs = survey.footprint(map.zone(problem.other?)?)?;
    let others = map.zones()[map.location_of(zone.id())?.zones()].iter().filter(|other| other.id() != zone.id());
    let occupied: Vec<_> = others.filter_map(|other| survey.footprint(other)).collect();
    let pushes = Side::ALL.map(|side| side.outward() * own.gap_to(&theirs, side));
    let clear = pushes.into_iter().filter(|by| !occupied.iter().any(|footprint| footprint.overlaps(&own.moved(*by))));
    let by = clear.min_by(|left, right| left.length().total_cmp(&right.length()))?;
    let command = Command::Zones(ZoneEdit::Move(zone.id(), by.extend(0.0).xzy()));
    Some(vec![Fix::new(format!("Move {} off it", zone.title()), command)])
}
