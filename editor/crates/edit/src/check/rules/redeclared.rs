//! The uniqueness rule: a location declares each model once.

use engine_base::path_spelling::same_path;
use engine_level::Level;
use engine_level::prelude::*;

use super::{Rule, Scope};
use crate::check::findings::{Findings, World};
use crate::check::{Anchor, Fix, Problem};
use crate::commands::{Command, ZoneEdit};

pub const RULE: Rule =
    Rule { codes: &[("redeclared-mesh", "Models declared twice in a location")], scope: Scope::World(check), fixes };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for (index, zone) in map.zones().iter().enumerate() {
        let (location, mut own) = (map.locations().of_zone(index), std::collections::HashSet::new());
        for (place, model) in zone.declarations().iter().enumerate() {
            let Some(first) =
                location.declaring_zone(&model.name).filter(|first| !own.insert(&model.name) || *first < index)
            else {
                continue;
            };
            let message = format!(
                "`{}` is declared in {} of this location already, and that one counts",
                model.name,
                map.zones()[first].title()
            );
            findings.warn("redeclared-mesh", zone, (Anchor::Declaration(zone.id(), place), None), message);
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let (&Anchor::Declaration(zone, place), map) = (&problem.anchor, &level.map) else { return None };
    let (own, location) = (problem.anchor.declaration(map)?, map.location_of(zone)?);
    let is_same = location
        .declaration(&own.name)
        .is_some_and(|first| first.kind == own.kind && same_path(&first.path, &own.path));
    let remove = Fix::new("Remove this declaration", Command::Undeclare(zone, vec![place])).safe_if(is_same);
    let name = format!("location{}", map.locations().all().len() + 1);
    let start = Fix::new("Start a location here", Command::Zones(ZoneEdit::StartLocation(zone, name)));
    Some(
        [remove]
            .into_iter()
            .chain(Some(start).filter(|_| map.zone_index(zone) != Some(location.zones().start)))
            .collect(),
    )
}
