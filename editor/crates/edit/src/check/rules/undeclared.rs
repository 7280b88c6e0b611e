//! A type that its location does not declare, or declares only after its first use. Each location reports it once, at
//! its first object.

use std::collections::HashSet;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Name, ZoneId};

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::World;
use crate::commands::declarations::Declare;
use crate::commands::{Command, of_type_in_location};
use crate::palette;

pub const RULE: Rule = Rule {
    codes: &[
        Code::error("undeclared-mesh", "Types without a model"),
        Code::error("declared-late", "Models declared too late"),
    ],
    checks: &[Check::World(check)],
    fixes,
};

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for location in map.locations().all() {
        let mut reported = HashSet::new();
        for (index, zone) in location.zones().zip(&map.zones()[location.zones()]) {
            for name in zone.object_types().iter().filter(|name| !map.is_built_in(&world.level.project, name)) {
                let declaring_zone = location.declaring_zone(name);
                if declaring_zone.is_some_and(|declaring| declaring <= index) || !reported.insert(name) {
                    continue;
                }
                let (code, message) = match declaring_zone {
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
    let label = if problem.code == "declared-late" {
        "Move the declaration here".to_owned()
    } else if let Some(known) = palette::editable(level, name) {
        format!("Declare it with {}", known.declaration.path)
    } else {
        return Some(vec![respell(level, problem.zone?, name)?]);
    };
    Some(vec![Fix::new(label, Command::new(Declare(name.clone()))).safe_if(true)])
}

/// The fix that gives the objects of a type in a location the known type whose name is a typo away. Digits are not
/// compared, since another number makes another type.
fn respell(level: &Level, zone: ZoneId, name: &Name) -> Option<Fix> {
    let letters = |name: &Name| name.folded().replace(|letter: char| letter.is_ascii_digit(), "");
    let own = letters(name);
    let most_typos = (own.chars().count() / 4).clamp(1, 2);
    let candidates = palette::known(level).map(|model| (strsim::osa_distance(&own, &letters(&model.name)), model));
    let (_, meant) =
        candidates.filter(|(typos, _)| (1..=most_typos).contains(typos)).min_by_key(|(typos, _)| *typos)?;
    if name.names_a_terrain() || meant.name.names_a_terrain() {
        return None;
    }
    let targets = of_type_in_location(&level.map, zone, name).map(|object| object.id()).collect();
    let command = Command::Replace { targets, type_name: meant.name.clone(), model: Some(meant.clone()) };
    Some(Fix::new(format!("Change it to {}", meant.name), command))
}
