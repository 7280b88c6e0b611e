//! A type or a property under a name that it had before it was renamed. It still works, for as long as
//! `project.toml` lists that former name.

use std::collections::HashSet;

use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::Zone;

use super::{Rule, Scope, no_fix};
use crate::check::findings::{Findings, World};
use crate::check::{Anchor, Fix, Problem};
use crate::commands::{Command, Renaming, TypeEdit, of_type_in_location};

const CODE: &str = "former-name";

pub const OF_TYPES: Rule =
    Rule { codes: &[(CODE, "Names that have been changed")], scope: Scope::World(check_types), fixes };
/// Its problems have the code, and so the fixes, of the rule above.
pub const OF_PROPERTIES: Rule = Rule { codes: &[], scope: Scope::Page(check_properties), fixes: no_fix };

/// Each name is reported once a location: where it is declared, or else at its first object.
fn check_types(world: &World<'_>, findings: &mut Findings<'_>) {
    let (map, project) = (&world.level.map, &world.level.project);
    for zones in map.locations().all().iter().map(|location| &map.zones()[location.zones()]) {
        let declared = zones.iter().flat_map(|zone| {
            let models = zone.declarations().iter().enumerate();
            models.map(move |(place, model)| (zone, &model.name, Some(place)))
        });
        let used = zones.iter().flat_map(|zone| zone.object_types().iter().map(move |name| (zone, name, None)));
        // A terrain's name ties it to its ground, so a type's renaming does not reach it.
        let mut settled: HashSet<_> = zones.iter().filter_map(|zone| Some(&zone.terrain()?.type_name)).collect();
        for (zone, name, place) in declared.chain(used) {
            let Some(listed) = project.renamed(name).filter(|_| settled.insert(name)) else { continue };
            let anchor = place
                .map_or_else(|| Anchor::Use(zone.id(), name.clone()), |place| Anchor::Declaration(zone.id(), place));
            let message = format!("the type `{name}` is now called `{}`", listed.declaration.name);
            findings.warn(CODE, zone, (anchor, None), message);
        }
    }
}

fn check_properties(zone: &Zone, page: usize, _: Option<&Ground>, findings: &mut Findings<'_>) {
    let renaming = Renaming::all(&findings.level.project);
    for object in zone.objects_of_page(page) {
        for it in renaming.outdated(&object) {
            let (property, type_name) = (&it.property, object.type_name());
            let message = if it.is_overridden {
                format!("{property} is now called {}, and this {type_name} has another value for that", it.current)
            } else if it.former == *property {
                format!("{property} of this {type_name} is now called {}", it.current)
            } else {
                format!("{property} of this {type_name} has a former name: `{}` is now `{}`", it.former, it.current)
            };
            findings.warn_of_object(CODE, &object, Some(property), message);
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let update = || Fix::new("Bring the map's names up to date", Command::Types(TypeEdit::UpdateNames)).safe_if(true);
    Some(vec![fix_with_loss(problem, level).unwrap_or_else(update)])
}

/// For the problems that bringing the names up to date leaves, since a model or a value would be lost.
fn fix_with_loss(problem: &Problem, level: &Level) -> Option<Fix> {
    let (map, renaming, zone) = (&level.map, Renaming::all(&level.project), problem.zone?);
    if let Anchor::Object(id, Some(property)) = &problem.anchor {
        let object = map.object(*id)?;
        renaming.outdated(&object).iter().find(|it| it.is_overridden && it.property == *property)?;
        return Some(Fix::new(format!("Remove {property}"), Command::Types(TypeEdit::DropFormerValues(*id))));
    }
    let name = problem
        .anchor
        .type_name(map)
        .filter(|name| map.location_of(zone).is_some_and(|it| renaming.is_split(it, name)))?;
    let targets: Vec<_> = of_type_in_location(map, zone, name).map(|object| object.id()).collect();
    let type_name = level.project.current_name(name).clone();
    let label = format!("Change them to {type_name}, which has another model here");
    let steps = (!targets.is_empty())
        .then(|| vec![Command::Replace { targets, type_name, model: None }, Command::Types(TypeEdit::UpdateNames)])?;
    Some(Fix::new(label.clone(), Command::Batch(label, steps)))
}
