//! A zone that no links lead to from its location's first. Backdrops, which have no links at all, are left aside.

use std::collections::HashSet;

use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;

use super::{Rule, Scope};
use crate::check::findings::{Findings, World};
use crate::check::{Anchor, Fix, Problem};
use crate::commands::{Command, Survey, ZoneEdit};

pub const RULE: Rule =
    Rule { codes: &[("unreachable-zone", "Zones that cannot be reached")], scope: Scope::World(check), fixes };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    let linked: HashSet<_> = world.links().flat_map(|(zone, _, other)| [zone.id(), other.id()]).collect();
    for location in map.locations().all() {
        let mut missing: Vec<_> =
            map.zones()[location.zones()].iter().filter(|zone| linked.contains(&zone.id())).collect();
        let Some(&start) = missing.first() else { continue };
        // The way may lead through other locations.
        let (mut seen, mut open, mut left) =
            (HashSet::from([start.id()]), std::collections::VecDeque::from([start]), missing.len() - 1);
        while let Some(zone) = open.pop_front().filter(|_| left > 0) {
            for next in
                Side::ALL.into_iter().filter_map(|side| map.neighbor(zone, side)).filter(|next| seen.insert(next.id()))
            {
                left -= usize::from(map.zone_index(next.id()).is_some_and(|index| location.zones().contains(&index)));
                open.push_back(next);
            }
        }
        missing.retain(|zone| !seen.contains(&zone.id()));
        for zone in missing {
            let message =
                format!("no links lead to {} from {}, where its location starts", zone.title(), start.title());
            findings.warn("unreachable-zone", zone, (Anchor::Zone(zone.id()), None), message);
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let (zone, survey) = (level.map.zone(problem.zone?)?, Survey::new(level));
    let own = survey.footprint(zone)?;
    let is_missing = |side: Side| {
        survey.touching(zone, &own, side).iter().any(|other| level.map.neighbor(other, side.opposite()).is_none())
    };
    let fix = Fix::new("Link it with all that it touches", Command::Zones(ZoneEdit::LinkTouching(Some(zone.id()))));
    Side::ALL.into_iter().any(is_missing).then(|| vec![fix])
}
