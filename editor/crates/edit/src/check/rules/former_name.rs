//! A type, a property or a layer under a name that it had before it was renamed. It still works, for as long as
//! `project.toml` lists that former name.

use std::collections::HashSet;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::relation::LAYER;
use engine_map::{Name, Zone};

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::{PageScope, Related, World};
use crate::commands::layers::UpdateLayerName;
use crate::commands::{Command, Outdated, Renaming, TypeEdit, of_type_in_location};

const CODE: &str = "former-name";

pub const RULE: Rule = Rule {
    codes: &[Code::warning(CODE, "Names that have been changed")],
    checks: &[Check::World(check_types), Check::Page(check_properties), Check::Related(check_layer)],
    fixes,
};

/// Each name is reported once a location: where it is declared, or else at its first object.
fn check_types(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for location in map.locations().all() {
        let zones = &map.zones()[location.zones()];
        // A terrain's name ties it to its ground, so a type's renaming does not reach it.
        let mut settled: HashSet<_> = zones.iter().filter_map(|zone| Some(zone.terrain()?.type_name.clone())).collect();
        let mut report = |zone: &Zone, name: &Name, anchor: &dyn Fn() -> Anchor| {
            if let Some(listed) = world.level.project.renamed(name)
                && settled.insert(name.clone())
            {
                let message = format!("the type `{name}` is now called `{}`", listed.declaration.name);
                findings.warn(CODE, zone, anchor(), message);
            }
        };
        for zone in zones {
            for (index, model) in zone.declarations().iter().enumerate() {
                report(zone, &model.name, &|| Anchor::Declaration(zone.id(), index));
            }
        }
        for zone in zones {
            for name in zone.object_types() {
                report(zone, name, &|| Anchor::Use(zone.id(), name.clone()));
            }
        }
    }
}

fn check_properties(page: &PageScope<'_>, findings: &mut Findings<'_>) {
    let renaming = Renaming::all(&findings.level.project);
    for object in page.objects() {
        for Outdated { property, former, current, is_overridden, .. } in renaming.outdated(&object) {
            let type_name = object.type_name();
            let message = if is_overridden {
                format!("{property} is now called {current}, and this {type_name} has another value for that")
            } else if former == property {
                format!("{property} of this {type_name} is now called {current}")
            } else {
                format!("{property} of this {type_name} has a former name: `{former}` is now `{current}`")
            };
            findings.warn_of_object(CODE, &object, Some(&property), message);
        }
    }
}

fn check_layer(Related { object, relation, .. }: &Related<'_>, findings: &mut Findings<'_>) {
    if let Some(name) = &relation.layer
        && let Some(layer) = findings.level.project.renamed_layer(name)
    {
        let message = format!("the layer `{name}` is now called `{}`", layer.name);
        findings.warn_of_object(CODE, object, Some(LAYER), message);
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    if let Anchor::Object(id, Some(property)) = &problem.anchor
        && property == LAYER
        && let Some(name) = level.map.object(*id)?.layer().filter(|name| level.project.renamed_layer(name).is_some())
    {
        let command = Command::new(UpdateLayerName(name.clone()));
        return Some(vec![Fix::new("Use the layer's new name", command).safe_if(true)]);
    }
    let update = || Fix::new("Bring the map's names up to date", Command::Types(TypeEdit::UpdateNames)).safe_if(true);
    Some(vec![fix_with_loss(problem, level).unwrap_or_else(update)])
}

/// The fix for a problem that bringing the names up to date leaves, since a model or a value would be lost.
fn fix_with_loss(problem: &Problem, level: &Level) -> Option<Fix> {
    let map = &level.map;
    let renaming = Renaming::all(&level.project);
    let zone = problem.zone?;
    if let Anchor::Object(id, Some(property)) = &problem.anchor {
        let object = map.object(*id)?;
        if renaming.overridden(&object).iter().all(|outdated| outdated.property != *property) {
            return None;
        }
        return Some(Fix::new(format!("Remove {property}"), Command::Types(TypeEdit::DropFormerValues(*id))));
    }
    let name = problem.anchor.type_name(map)?;
    if !renaming.is_split(map.location_of(zone)?, name) {
        return None;
    }
    let targets: Vec<_> = of_type_in_location(map, zone, name).map(|object| object.id()).collect();
    if targets.is_empty() {
        return None;
    }
    let type_name = level.project.current_name(name).clone();
    let label = format!("Change them to {type_name}, which has another model here");
    let steps = vec![Command::Replace { targets, type_name, model: None }, Command::Types(TypeEdit::UpdateNames)];
    Some(Fix::new(label.clone(), Command::Batch(label, steps)))
}
