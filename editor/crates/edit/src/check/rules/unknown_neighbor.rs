//! A link to no zone.

use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::properties::NEIGHBORS;

use super::{Rule, Scope};
use crate::check::findings::{Findings, World, on_terrain};
use crate::check::{Fix, Problem};
use crate::commands::{Command, ZoneEdit, incoming};

pub const RULE: Rule = Rule { codes: &[("unknown-neighbor", "Links to no zone")], scope: Scope::World(check), fixes };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for zone in map.zones() {
        for (side, number) in Side::ALL.into_iter().zip(zone.terrain().map_or([-1; 4], |terrain| terrain.neighbors)) {
            if number != -1 && map.neighbor(zone, side).is_none() {
                let message =
                    format!("the {} of {} links to zone {number}, which does not exist", side.name(), zone.title());
                findings.error("unknown-neighbor", Some(zone), on_terrain(zone, NEIGHBORS), message).side = Some(side);
            }
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let (zone, side) = (level.map.zone(problem.zone?)?, problem.side?);
    let meant = incoming(&level.map, zone).find(|(_, theirs)| *theirs == side.opposite()).map(|(other, _)| {
        let label = format!("Link it to {}, which links back", other.title());
        Fix::new(label, Command::Zones(ZoneEdit::Link { zone: zone.id(), side, to: other.id() })).safe_if(true)
    });
    Some(
        meant
            .into_iter()
            .chain([Fix::new("Remove the link", Command::Zones(ZoneEdit::Unlink(zone.id(), Some(side))))])
            .collect(),
    )
}
