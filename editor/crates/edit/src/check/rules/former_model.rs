//! A declaration with the model that its type had before it was given another, while some other map was open.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Declaration;
use engine_map::project::ObjectType;

use super::{Rule, Scope};
use crate::check::findings::{Findings, World};
use crate::check::{Anchor, Fix, Problem};
use crate::commands::{Command, TypeEdit};

const CODE: &str = "former-model";

pub const RULE: Rule = Rule { codes: &[(CODE, "Models that have been replaced")], scope: Scope::World(check), fixes };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    for zone in world.level.map.zones() {
        for (place, declared) in zone.declarations().iter().enumerate() {
            let Some(listed) = remodelled(world.level, declared) else { continue };
            let (name, path) = (&declared.name, &listed.declaration.path);
            let message = format!("the type `{name}` now has the model {path}, but this map has {}", declared.path);
            findings.warn(CODE, zone, (Anchor::Declaration(zone.id(), place), None), message);
        }
    }
}

fn remodelled<'a>(level: &'a Level, declared: &Declaration) -> Option<&'a ObjectType> {
    level.project.object_type(&declared.name).filter(|listed| listed.had_model(&declared.path))
}

/// It needs judgement, since a location may have kept the old model on purpose.
fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let from = problem.anchor.declaration(&level.map)?.clone();
    let label = format!("Use {}", remodelled(level, &from)?.declaration.path);
    Some(vec![Fix::new(label, Command::Types(TypeEdit::UpdateModel(from)))])
}
