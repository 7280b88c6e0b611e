//! A zone number that is used twice.

use engine_level::Level;
use engine_level::prelude::*;

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::World;
use crate::commands::{Command, ZoneEdit};

pub const RULE: Rule =
    Rule { codes: &[Code::error("duplicate-zone", "Zone numbers used twice")], checks: &[Check::World(check)], fixes };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for zone in map.zones() {
        if zone.number().and_then(|number| map.zone_numbered(number)).is_some_and(|first| first.id() != zone.id()) {
            let message = format!("there is a {} already, and links go to that one", zone.title());
            findings.error("duplicate-zone", Some(zone), Anchor::Zone(zone.id()), message);
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let label = format!("Renumber it as zone {}", level.map.next_zone_number().ok()?);
    Some(vec![Fix::new(label, Command::Zones(ZoneEdit::Renumber(problem.zone?, None)))])
}
