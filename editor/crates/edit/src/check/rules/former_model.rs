//! A declaration with the model that its type had before it was given another, while some other map was open.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Declaration;
use engine_map::project::ObjectType;

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::World;
use crate::commands::{Command, TypeEdit};

const CODE: &str = "former-model";

pub const RULE: Rule =
    Rule { codes: &[Code::warning(CODE, "Models that have been replaced")], checks: &[Check::World(check)], fixes };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    for zone in world.level.map.zones() {
        for (place, declared) in zone.declarations().iter().enumerate() {
            let Some(listed) = remodelled(world.level, declared) else { continue };
            let name = &declared.name;
            let path = &listed.declaration.path;
            let message = format!("the type `{name}` now has the model {path}, but this map has {}", declared.path);
            findings.warn(CODE, zone, Anchor::Declaration(zone.id(), place), message);
        }
    }
}

/// The listed type, if a declaration has one of its former models.
fn remodelled<'a>(level: &'a Level, declared: &Declaration) -> Option<&'a ObjectType> {
    level.project.object_type(&declared.name).filter(|listed| listed.had_model(&declared.path))
}

/// The fix needs judgement, since a location may have kept the old model on purpose.
fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let from = problem.anchor.declaration(&level.map)?.clone();
    let label = format!("Use {}", remodelled(level, &from)?.declaration.path);
    Some(vec![Fix::new(label, Command::Types(TypeEdit::UpdateModel(from)))])
}
