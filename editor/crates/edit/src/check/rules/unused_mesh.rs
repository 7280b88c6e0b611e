//! A declaration that nothing in its location uses.

use std::collections::HashSet;

use engine_level::Level;
use engine_level::prelude::*;

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::World;
use crate::commands::Command;
use crate::commands::declarations::Undeclare;

pub const RULE: Rule =
    Rule { codes: &[Code::warning("unused-mesh", "Models that nothing uses")], checks: &[Check::World(check)], fixes };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for zones in map.locations().all().iter().map(|location| &map.zones()[location.zones()]) {
        let mut used_or_reported: HashSet<_> = zones.iter().flat_map(|zone| zone.used_types()).collect();
        for zone in zones {
            for (place, model) in zone.declarations().iter().enumerate() {
                if !used_or_reported.insert(&model.name) {
                    continue;
                }
                let message = format!("no object in this location is a `{}`, but its model is loaded", model.name);
                findings.warn("unused-mesh", zone, Anchor::Declaration(zone.id(), place), message);
            }
        }
    }
}

fn fixes(problem: &Problem, _: &Level) -> Option<Vec<Fix>> {
    let Anchor::Declaration(zone, place) = problem.anchor else { return None };
    Some(vec![Fix::new("Remove the declaration", Command::new(Undeclare { zone, indices: vec![place] }))])
}
