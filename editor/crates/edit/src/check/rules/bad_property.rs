//! A value that its type's entry in `project.toml` does not allow.

use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::project::needs::NEEDS;
use engine_map::{Change, Object, Zone};

use super::{Rule, Scope};
use crate::check::findings::Findings;
use crate::check::{Anchor, Fix, Problem};
use crate::commands::{Command, Renaming};

pub const RULE: Rule =
    Rule { codes: &[("bad-property", "Values that their type does not allow")], scope: Scope::Page(check), fixes };

fn check(zone: &Zone, page: usize, _: Option<&Ground>, findings: &mut Findings<'_>) {
    let project = &findings.level.project;
    for object in zone.objects_of_page(page).filter(Object::has_properties) {
        for spec in project.object_type(object.type_name()).into_iter().flat_map(|listed| &listed.properties) {
            let Some(mut values) = spec.written(&object) else { continue };
            if spec.answers_to(NEEDS) {
                values.iter_mut().for_each(|value| *value = Renaming::all(project).in_needs(value));
            }
            if let Err(rule) = spec.read(&values) {
                let name = spec.name_in(&object).unwrap_or(&spec.name);
                let message = format!("{name} of this {} {rule}", object.type_name());
                findings.error("bad-property", Some(zone), Anchor::Object(object.id(), Some(name.to_owned())), message);
            }
        }
    }
}

fn fixes(problem: &Problem, _: &Level) -> Option<Vec<Fix>> {
    let Anchor::Object(id, Some(name)) = &problem.anchor else { return None };
    let change = Change { properties: vec![(name.clone(), None)], ..Change::default() };
    Some(vec![Fix::new("Use the default", Command::Set(vec![(*id, change)]))])
}
