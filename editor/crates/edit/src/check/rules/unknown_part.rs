//! A part that is switched off, and that its model does not have. The part that was meant is still drawn.

use std::sync::Arc;

use engine_assets::{LoadMode, Model};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Declaration;
use engine_map::syntax::properties::HIDDEN_PARTS;

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::{PageScope, World};
use crate::commands::relations::references::{listing, of_properties};
use crate::commands::{Command, TypeEdit};

const CODE: &str = "unknown-part";

pub const RULE: Rule = Rule {
    codes: &[Code::warning(CODE, "Parts that their model does not have")],
    checks: &[Check::Page(check_objects), Check::World(check_types)],
    fixes,
};

fn check_objects(page: &PageScope<'_>, findings: &mut Findings<'_>) {
    let level = findings.level;
    for object in page.objects() {
        let Some(parts) = object.property(HIDDEN_PARTS) else { continue };
        findings.depends_on.models = true;
        if let Some(declared) = level.map.declaration(object.zone().id(), object.type_name())
            && let Some(fault) = fault(level, declared, &parts, findings.load_mode)
        {
            let message = format!("the {HIDDEN_PARTS} of this {}: {fault}", declared.name);
            findings.warn_of_object(CODE, &object, Some(HIDDEN_PARTS), message);
        }
    }
}

fn check_types(world: &World<'_>, findings: &mut Findings<'_>) {
    let level = world.level;
    for zone in level.map.zones() {
        for (place, declared) in zone.declarations().iter().enumerate() {
            let parts = level.hidden_parts(&declared.name);
            if !parts.is_empty()
                && let Some(fault) = fault(level, declared, parts, findings.load_mode)
            {
                let message = format!("the `hidden_parts` of `{}` in project.toml: {fault}", declared.name);
                findings.warn(CODE, zone, Anchor::Declaration(zone.id(), place), message);
            }
        }
    }
}

/// A model that cannot be loaded is a problem of its own.
fn loaded(level: &Level, declared: &Declaration, load_mode: LoadMode) -> Option<Arc<Model>> {
    level.ask_model_with_all_parts(declared, load_mode)?.ok()
}

fn fault(level: &Level, declared: &Declaration, parts: &[String], load_mode: LoadMode) -> Option<String> {
    let model = loaded(level, declared, load_mode)?;
    if let Some(unknown) = parts.iter().find(|part| !part.is_empty() && !model.has_part(part)) {
        return Some(format!("{} has no part `{unknown}`", declared.path));
    }
    let hides_all = parts.iter().any(|part| !part.is_empty()) && Arc::ptr_eq(&model.without_parts(parts), &model);
    hides_all.then(|| "nothing would be left, so all parts are drawn".to_owned())
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    const LABEL: &str = "Remove the unknown parts from the list";
    let known = |declared: &Declaration, parts: &[String]| {
        let model = loaded(level, declared, LoadMode::Background)?;
        let known: Vec<_> = parts.iter().filter(|part| model.has_part(part)).cloned().collect();
        (known.len() < parts.len()).then_some(known)
    };
    if let Some(object) = problem.anchor.object(&level.map) {
        let parts =
            known(level.map.declaration(object.zone().id(), object.type_name())?, &object.property(HIDDEN_PARTS)?)?;
        let change = of_properties(vec![listing(HIDDEN_PARTS, parts)]);
        return Some(vec![Fix::new(LABEL, Command::Set(vec![(object.id(), change)]))]);
    }
    let declared = problem.anchor.declaration(&level.map)?;
    let mut to = level.project.object_type(&declared.name)?.clone();
    to.model_settings.hidden_parts = known(declared, &to.model_settings.hidden_parts)?;
    Some(vec![Fix::new(LABEL, Command::Types(TypeEdit::Change { from: to.declaration.clone(), to: Box::new(to) }))])
}
