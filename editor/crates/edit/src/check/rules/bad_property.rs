//! A value that its type's entry in `project.toml` does not allow.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::needs::NEEDS;
use engine_map::{Change, Object};

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::PageScope;
use crate::commands::{Command, Renaming};

pub const RULE: Rule = Rule {
    codes: &[Code::error("bad-property", "Values that their type does not allow")],
    checks: &[Check::Page(check)],
    fixes,
};

fn check(page: &PageScope<'_>, findings: &mut Findings<'_>) {
    let project = &findings.level.project;
    for object in page.objects().filter(Object::has_properties) {
        let Some(listed) = project.object_type(object.type_name()) else { continue };
        for spec in &listed.properties {
            let Some(mut values) = spec.written(&object) else { continue };
            if spec.answers_to(NEEDS) {
                for value in &mut values {
                    *value = Renaming::all(project).in_needs(value);
                }
            }
            if let Err(rule) = spec.read(&values) {
                let name = spec.name_in(&object).unwrap_or(&spec.name);
                let message = format!("{name} of this {} {rule}", object.type_name());
                findings.error(
                    "bad-property",
                    Some(page.zone),
                    Anchor::Object(object.id(), Some(name.to_owned())),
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
