//! A value that its type's entry in `project.toml` does not allow, or that a built-in property cannot have.

use std::collections::BTreeMap;

use engine_base::light::Light;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Object;
use engine_map::look::{Environment, Settings};
use engine_map::project::PropertySpec;
use engine_map::project::needs::NEEDS;
use engine_runtime::{StockProperty, stock_properties};

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::PageScope;
use crate::commands::relations::references::{of_properties, removal};
use crate::commands::{Command, Renaming};

pub const RULE: Rule = Rule {
    codes: &[Code::error("bad-property", "Values that their type does not allow")],
    checks: &[Check::Page(check)],
    fixes,
};

fn check(page: &PageScope<'_>, findings: &mut Findings<'_>) {
    let level = findings.level;
    let mut specs_by_type = BTreeMap::new();
    for object in page.objects().filter(Object::has_properties) {
        let key = (object.type_name(), object.is_terrain());
        for spec in specs_by_type.entry(key).or_insert_with(|| binding_specs(level, &object)) {
            check_value(&object, spec, findings);
        }
    }
}

/// The properties whose values must be right. Those of water and of carried lights are not among them, since a stored
/// map may have a game's own data under their names.
fn binding_specs(level: &Level, object: &Object<'_>) -> Vec<PropertySpec> {
    if level.is_lamp(object) {
        return Light::default().specs();
    }
    if level.is_for_gameplay(object) {
        return stock_properties(level, object).iter().map(StockProperty::spec).collect();
    }
    let listed = level.project.object_type(object.type_name());
    let mut specs = listed.map(|listed| listed.properties.clone()).unwrap_or_default();
    if object.is_terrain() {
        specs.extend(Environment::default().specs());
    }
    specs
}

fn check_value(object: &Object<'_>, spec: &PropertySpec, findings: &mut Findings<'_>) {
    let Some(mut values) = spec.written(object) else { return };
    if spec.answers_to(NEEDS) {
        for value in &mut values {
            *value = Renaming::all(&findings.level.project).in_needs(value);
        }
    }
    if let Err(rule) = spec.read(&values) {
        let name = spec.name_in(object).unwrap_or(&spec.name);
        let message = format!("{name} of this {} {rule}", object.type_name());
        findings.error_in_object("bad-property", object, Some(name), message);
    }
}

fn fixes(problem: &Problem, _: &Level) -> Option<Vec<Fix>> {
    let Anchor::Object(id, Some(name)) = &problem.anchor else { return None };
    let change = of_properties(vec![removal(name)]);
    Some(vec![Fix::new("Use the default", Command::Set(vec![(*id, change)]))])
}
