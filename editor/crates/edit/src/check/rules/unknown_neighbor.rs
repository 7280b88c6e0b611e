//! A link to no zone.

use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::properties::NEIGHBORS;

use crate::check::findings::{Findings, on_terrain};
use crate::check::problem::{Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::World;
use crate::commands::{Command, ZoneEdit, incoming};

pub const RULE: Rule =
    Rule { codes: &[Code::error("unknown-neighbor", "Links to no zone")], checks: &[Check::World(check)], fixes };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for zone in map.zones() {
        let Some(terrain) = zone.terrain() else { continue };
        for (side, number) in Side::ALL.into_iter().zip(terrain.neighbors) {
            if number != -1 && map.neighbor(zone, side).is_none() {
                let message =
                    format!("the {} of {} links to zone {number}, which does not exist", side.name(), zone.title());
                findings.error("unknown-neighbor", Some(zone), on_terrain(zone, NEIGHBORS), message).side = Some(side);
            }
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let zone = level.map.zone(problem.zone?)?;
    let side = problem.side?;
    let mut fixes = Vec::new();
    if let Some((other, _)) = incoming(&level.map, zone).find(|(_, theirs)| *theirs == side.opposite()) {
        let label = format!("Link it to {}, which links back", other.title());
        let link = Command::Zones(ZoneEdit::Link { zone: zone.id(), side, to: other.id() });
        fixes.push(Fix::new(label, link).safe_if(true));
    }
    fixes.push(Fix::new("Remove the link", Command::Zones(ZoneEdit::Unlink(zone.id(), Some(side)))));
    Some(fixes)
}
