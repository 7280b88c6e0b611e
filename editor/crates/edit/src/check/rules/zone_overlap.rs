//! Zones of one location that lie on each other. Separate locations may.

use std::cmp::Ordering;

use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::properties::POS;
use glam::Vec3Swizzles;

use super::{Rule, Scope};
use crate::check::findings::{Findings, World, on_terrain};
use crate::check::{Fix, Problem};
use crate::commands::{Command, Survey, ZoneEdit};

pub const RULE: Rule = Rule { codes: &[("zone-overlap", "Zones that overlap")], scope: Scope::World(check), fixes };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for location in map.locations().all() {
        let mut placed: Vec<_> = location.zones().filter_map(|index| Some((index, world.footprints[index]?))).collect();
        let corners = |(_, it): &(usize, Footprint)| [it.min.x, it.min.y, it.max.x, it.max.y];
        let order = |left, right| {
            std::iter::zip(left, right).fold(Ordering::Equal, |order, (a, b)| order.then(f64::total_cmp(&a, &b)))
        };
        placed.sort_by(|left, right| order(corners(left), corners(right)));
        // Zones in the very same place would each be compared with all the others, so the first stands for them.
        let mut copies = Vec::new();
        placed.dedup_by(|copy, first| {
            copies.extend((copy.1 == first.1 && copy.1.overlaps(&first.1)).then_some((copy.0, first.0)));
            copy.1 == first.1
        });
        // For each zone, the first in the file that it lies on.
        let mut earliest = std::collections::BTreeMap::new();
        for (rank, (index, own)) in placed.iter().enumerate() {
            for (other, _) in
                placed[rank + 1..].iter().take_while(|(_, it)| it.min.x < own.max.x).filter(|(_, it)| it.overlaps(own))
            {
                let first = earliest.entry(*index.max(other)).or_insert(usize::MAX);
                *first = (*first).min(*index.min(other));
            }
        }
        for (copy, first) in copies {
            earliest.insert(copy, earliest.get(&first).copied().unwrap_or(first));
        }
        for (zone, other) in earliest.into_iter().map(|(later, first)| (&map.zones()[later], &map.zones()[first])) {
            let message = format!("{} overlaps {}", zone.title(), other.title());
            findings.warn_of_pair("zone-overlap", [zone, other], (on_terrain(zone, POS), None), message);
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let (map, survey) = (&level.map, Survey::new(level));
    let (zone, other) = (map.zone(problem.zone?)?, map.zone(problem.other?)?);
    let (own, theirs) = (survey.footprint(zone)?, survey.footprint(other)?);
    let rest: Vec<_> = map.zones()[map.location_of(zone.id())?.zones()]
        .iter()
        .filter(|it| it.id() != zone.id())
        .filter_map(|it| survey.footprint(it))
        .collect();
    let pushes = Side::ALL.map(|side| side.outward() * own.gap_to(&theirs, side)).into_iter();
    let by = pushes
        .filter(|by| !rest.iter().any(|it| it.overlaps(&own.moved(*by))))
        .min_by(|left, right| left.length().total_cmp(&right.length()))?;
    Some(vec![Fix::new(
        format!("Move {} off it", zone.title()),
        Command::Zones(ZoneEdit::Move(zone.id(), by.extend(0.0).xzy())),
    )])
}
