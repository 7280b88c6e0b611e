//! An object that is flattened to nothing.

use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::syntax::properties::SCALE;
use engine_map::{Change, Zone};

use super::{Rule, Scope};
use crate::check::findings::Findings;
use crate::check::{Fix, Problem};
use crate::commands::Command;

pub const RULE: Rule = Rule { codes: &[("zero-scale", "Objects with a scale of 0")], scope: Scope::Page(check), fixes };

fn check(zone: &Zone, page: usize, _: Option<&Ground>, findings: &mut Findings<'_>) {
    for object in zone.objects_of_page(page).filter(|object| object.transform().scale.to_array().contains(&0.0)) {
        findings.warn_of_object(
            "zero-scale",
            &object,
            Some(SCALE),
            format!("this {} has a scale of 0, which flattens it", object.type_name()),
        );
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let object = problem.anchor.object(&level.map)?;
    let scale = object.transform().scale;
    let size = Some(scale.abs().max_element()).filter(|size| *size > 0.0).unwrap_or(1.0);
    let change = Change { scale: scale.to_array().map(|factor| (factor == 0.0).then_some(size)), ..Change::default() };
    Some(vec![Fix::new(format!("Make it {size}"), Command::Set(vec![(object.id(), change)]))])
}
