//! A value that its type's entry in `project.toml` does not allow.

use engine_core::Level;
use engine_core::map::{Change, Zone};
use engine_core::terrain::Ground;

use super::{Rule, Scope};
use crate::check::findings::Findings;
use crate::check::{Anchor, Fix, Problem};
use crate::edit::Command;

pub const RULE: Rule =
    Rule { codes: &[("bad-property", "Values that their type does not allow")], scope: Scope::Page(check), fixes };

fn check(zone: &Zone, page: usize, _: Option<&Ground>, findings: &mut Findings<'_>) {
    let typed = |name| findings.level.project.object_type(name).filter(|listed| !listed.properties.is_empty());
    let listed: Vec<_> = zone.pages()[page].content.types.iter().filter_map(typed).collect();
    for object in zone.objects_of_page(page).filter(|_| !listed.is_empty()) {
        for spec in listed.iter().filter(|it| it.declaration.name == *object.type_name()).flat_map(|it| &it.properties)
        {
            if let Some(Err(rule)) = object.property(&spec.name).map(|values| spec.kind.read(&values)) {
                let message = format!("{} of this {} {rule}", spec.name, object.type_name());
                findings.error(
                    "bad-property",
                    Some(zone),
                    Anchor::Object(object.id(), Some(spec.name.clone())),
                    message,
                );
            }
        }
    }
}

fn fixes(problem: &Problem, _: &Level) -> Option<Vec<Fix>> {
    let Anchor::Object(id, Some(name)) = &problem.anchor else { return None };
    let change = Change { properties: vec![(name.clone(), None)], ..Change::default() };
    Some(vec![Fix::new("Use the default", Command::Set(vec![(*id, change)]))])
}
