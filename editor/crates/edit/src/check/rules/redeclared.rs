//! The uniqueness rule: a location declares each model once.

use std::collections::HashSet;

use engine_base::path_spelling::same_path;
use engine_level::Level;
use engine_level::prelude::*;

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::World;
use crate::commands::declarations::Undeclare;
use crate::commands::{Command, ZoneEdit};

pub const RULE: Rule = Rule {
    codes: &[Code::warning("redeclared-mesh", "Models declared twice in a location")],
    checks: &[Check::World(check)],
    fixes,
};

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for (index, zone) in map.zones().iter().enumerate() {
        let location = map.locations().of_zone(index);
        let mut seen_in_zone = HashSet::new();
        for (place, model) in zone.declarations().iter().enumerate() {
            let Some(first) = location.declaring_zone(&model.name) else { continue };
            if seen_in_zone.insert(&model.name) && first >= index {
                continue;
            }
            let message = format!(
                "`{}` is declared in {} of this location already, and that one counts",
                model.name,
                map.zones()[first].title()
            );
            findings.warn("redeclared-mesh", zone, Anchor::Declaration(zone.id(), place), message);
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let Anchor::Declaration(zone, place) = problem.anchor else { return None };
    let map = &level.map;
    let own = problem.anchor.declaration(map)?;
    let location = map.location_of(zone)?;
    let is_same = location
        .declaration(&own.name)
        .is_some_and(|first| first.kind == own.kind && same_path(&first.path, &own.path));
    let remove = Command::new(Undeclare { zone, indices: vec![place] });
    let mut fixes = vec![Fix::new("Remove this declaration", remove).safe_if(is_same)];
    if map.zone_index(zone) != Some(location.zones().start) {
        let name = format!("location{}", map.locations().all().len() + 1);
        fixes.push(Fix::new("Start a location here", Command::Zones(ZoneEdit::StartLocation(zone, name))));
    }
    Some(fixes)
}
