//! An object that is flattened to nothing.

use engine_level::Level;
use engine_map::Change;
use engine_map::syntax::properties::SCALE;

use crate::check::findings::Findings;
use crate::check::problem::{Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::PageScope;
use crate::commands::Command;

pub const RULE: Rule =
    Rule { codes: &[Code::warning("zero-scale", "Objects with a scale of 0")], checks: &[Check::Page(check)], fixes };

fn check(page: &PageScope<'_>, findings: &mut Findings<'_>) {
    for object in page.objects().filter(|object| object.transform().scale.to_array().contains(&0.0)) {
        let message = format!("this {} has a scale of 0, which flattens it", object.type_name());
        findings.warn_of_object("zero-scale", &object, Some(SCALE), message);
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let object = problem.anchor.object(&level.map)?;
    let scale = object.transform().scale;
    let largest = scale.abs().max_element();
    let size = if largest > 0.0 { largest } else { 1.0 };
    let factors = scale.to_array().map(|factor| if factor == 0.0 { Some(size) } else { None });
    let change = Change { scale: factors, ..Change::default() };
    Some(vec![Fix::new(format!("Make it {size}"), Command::Set(vec![(object.id(), change)]))])
}
