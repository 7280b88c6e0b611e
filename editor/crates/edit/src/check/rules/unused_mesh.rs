//! A declaration that nothing in its location uses.

use std::collections::HashSet;

use engine_level::Level;
use engine_level::prelude::*;

use super::{Rule, Scope};
use crate::check::findings::{Findings, World};
use crate::check::{Anchor, Fix, Problem};
use crate::commands::Command;

pub const RULE: Rule =
    Rule { codes: &[("unused-mesh", "Models that nothing uses")], scope: Scope::World(check), fixes };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for zones in map.locations().all().iter().map(|location| &map.zones()[location.zones()]) {
        let mut settled: HashSet<_> = zones.iter().flat_map(|zone| zone.used_types()).collect();
        for zone in zones {
            for (place, model) in
                zone.declarations().iter().enumerate().filter(|(_, model)| settled.insert(&model.name))
            {
                let message = format!("no object in this location is a `{}`, but its model is loaded", model.name);
                findings.warn("unused-mesh", zone, (Anchor::Declaration(zone.id(), place), None), message);
            }
        }
    }
}

fn fixes(problem: &Problem, _: &Level) -> Option<Vec<Fix>> {
    let Anchor::Declaration(zone, place) = problem.anchor else { return None };
    Some(vec![Fix::new("Remove the declaration", Command::Undeclare(zone, vec![place]))])
}
