//! A type with no model in its location, or none in time. It is reported once a location, at its first object.

use std::collections::HashSet;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Name, ZoneId};

use super::{Rule, Scope};
use crate::check::findings::{Findings, World};
use crate::check::{Anchor, Fix, Problem};
use crate::commands::{Command, of_type_in_location};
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
        _ => match palette::editable(level, name) {
            Some(known) => format!("Declare it with {}", known.declaration.path),
            None => return Some(vec![respell(level, problem.zone?, name)?]),
        },
    };
    Some(vec![Fix::new(label, Command::Declare(name.clone())).safe_if(true)])
}

/// Gives its objects in a location the type that is a slip of the finger away. Another number makes another type.
fn respell(level: &Level, zone: ZoneId, name: &Name) -> Option<Fix> {
    let letters = |name: &Name| name.folded().replace(|it: char| it.is_ascii_digit(), "");
    let (own, known) = (letters(name), palette::known(level));
    let slips = known.map(|model| (strsim::osa_distance(&own, &letters(&model.name)), model));
    let most = (own.chars().count() / 4).clamp(1, 2);
    let (_, meant) = slips.filter(|(count, _)| (1..=most).contains(count)).min_by_key(|(count, _)| *count)?;
    let targets = of_type_in_location(&level.map, zone, name).map(|it| it.id()).collect();
    let command = Command::Replace { targets, type_name: meant.name.clone(), model: Some(meant.clone()) };
    (!name.names_a_terrain() && !meant.name.names_a_terrain())
        .then(|| Fix::new(format!("Change it to {}", meant.name), command))
}
