//! A type with no model in its location, or none in time. It is reported once a location, at its first object.

use std::collections::HashSet;

use engine_core::Level;

use super::{Rule, Scope};
use crate::check::findings::{Findings, World};
use crate::check::{Anchor, Fix, Problem};
use crate::edit::Command;
use crate::palette;

pub const RULE: Rule = Rule {
    codes: &[("undeclared-mesh", "Types without a model"), ("declared-late", "Models declared too late")],
    scope: Scope::World(check),
    fixes,
};

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for location in map.locations().all() {
        let mut reported = HashSet::new();
        for (index, zone) in location.zones().zip(&map.zones()[location.zones()]) {
            for name in zone.object_types() {
                let (code, message) = match location.declaring_zone(name) {
                    Some(declaring) if declaring <= index => continue,
                    _ if !reported.insert(name) => continue,
                    Some(late) => (
                        "declared-late",
                        format!("`{name}` is used here but only declared later, in {}", map.zones()[late].title()),
                    ),
                    None => (
                        "undeclared-mesh",
                        format!("`{name}` has no model in this location: add `mesh {name} 'path';` to [zoneobjects\\]"),
                    ),
                };
                findings.error(code, Some(zone), Anchor::Use(zone.id(), name.clone()), message);
            }
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let name = problem.anchor.type_name(&level.map)?;
    let label = match problem.code {
        "declared-late" => "Move the declaration here".to_owned(),
        _ => format!("Declare it with {}", palette::editable(level, name)?.declaration.path),
    };
    Some(vec![Fix::new(label, Command::Declare(name.clone())).safe_if(true)])
}
