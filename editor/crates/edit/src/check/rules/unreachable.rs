//! A zone that no links lead to from its location's first. Backdrops, which have no links at all, are left aside.

use std::collections::{HashSet, VecDeque};

use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Location, Map, Zone, ZoneId};

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::{Link, World};
use crate::commands::{Command, Survey, ZoneEdit};

pub const RULE: Rule = Rule {
    codes: &[Code::warning("unreachable-zone", "Zones that cannot be reached")],
    checks: &[Check::World(check)],
    fixes,
};

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    let linked: HashSet<_> = Link::all(map).flat_map(|link| [link.zone.id(), link.other.id()]).collect();
    for location in map.locations().all() {
        let members: Vec<_> = map.zones()[location.zones()].iter().filter(|zone| linked.contains(&zone.id())).collect();
        let Some(&start) = members.first() else { continue };
        let reached = reached_from(map, start, location, members.len());
        for zone in members.into_iter().filter(|zone| !reached.contains(&zone.id())) {
            let message =
                format!("no links lead to {} from {}, where its location starts", zone.title(), start.title());
            findings.warn("unreachable-zone", zone, Anchor::Zone(zone.id()), message);
        }
    }
}

/// Follows the links from a zone, until `wanted` zones of its location have been reached or no link is left. The way
/// may lead through other locations.
fn reached_from(map: &Map, start: &Zone, location: &Location, wanted: usize) -> HashSet<ZoneId> {
    let mut reached = HashSet::from([start.id()]);
    let mut reached_in_location = 1;
    let mut queue = VecDeque::from([start]);
    while reached_in_location < wanted
        && let Some(zone) = queue.pop_front()
    {
        for next in Side::ALL.into_iter().filter_map(|side| map.neighbor(zone, side)) {
            if !reached.insert(next.id()) {
                continue;
            }
            queue.push_back(next);
            if map.zone_index(next.id()).is_some_and(|index| location.zones().contains(&index)) {
                reached_in_location += 1;
            }
        }
    }
    reached
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let zone = level.map.zone(problem.zone?)?;
    let survey = Survey::new(level);
    let own = survey.footprint(zone)?;
    let has_free_partner = |side: Side| {
        survey.touching(zone, &own, side).iter().any(|other| level.map.neighbor(other, side.opposite()).is_none())
    };
    let fix = Fix::new("Link it with all that it touches", Command::Zones(ZoneEdit::LinkTouching(Some(zone.id()))));
    if Side::ALL.into_iter().any(has_free_partner) { Some(vec![fix]) } else { None }
}
