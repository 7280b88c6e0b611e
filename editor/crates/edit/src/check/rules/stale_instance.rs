//! An instance that no longer matches its prefab, or whose prefab cannot be read. Its pieces are all there regardless.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::relation::PREFAB;

use crate::check::findings::Findings;
use crate::check::problem::{Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::Related;
use crate::commands::Command;
use crate::commands::prefab_links::instance::Instance;
use crate::commands::prefab_links::update::{Host, Update};
use crate::commands::prefab_links::{TemplateError, Templates, is_own_instance};
use crate::commands::prefabs::{KeepDifferences, UnlinkPrefab, UpdateInstances};

pub const RULE: Rule = Rule {
    codes: &[
        Code::warning("stale-instance", "Instances that are out of date"),
        Code::error("missing-prefab", "Prefabs that are missing"),
        Code::error("bad-prefab", "Prefabs that cannot be read"),
    ],
    checks: &[Check::Related(check)],
    fixes,
};

fn check(Related { object, relation, templates }: &Related<'_>, findings: &mut Findings<'_>) {
    let level = findings.level;
    let Some(name) = relation.prefab.as_ref().filter(|_| level.is_group(object)) else { return };
    match templates.get(name) {
        Err(error) => {
            let code = if matches!(error, TemplateError::Missing(_)) { "missing-prefab" } else { "bad-prefab" };
            findings.error_in_object(code, object, Some(PREFAB), error.to_string());
        }
        // A nested instance is a piece of the one around it, which is checked as a whole.
        Ok(template) if is_own_instance(object) => {
            let instance = Instance::of(&level.map, object.id());
            if let Some(update) =
                instance.and_then(|instance| Update::plan(&instance, &template, &level.project, Host::Map))
            {
                let message = format!("this instance of `{name}` is out of date (pieces: {})", update.summary());
                findings.warn_of_object("stale-instance", object, Some(PREFAB), message);
            }
        }
        Ok(_) => {}
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let root = problem.anchor.object(&level.map).filter(is_own_instance)?;
    let unlink = Fix::new("Unlink it", Command::new(UnlinkPrefab(vec![root.id()])));
    let Ok(template) = Templates::of(level).of_instance(&root) else { return Some(vec![unlink]) };
    let instance = Instance::of(&level.map, root.id())?;
    // With no piece in common, this may be another prefab of the same name.
    let is_same_prefab = instance.members.iter().all(|member| member.key.is_none())
        || template.pieces.iter().any(|piece| instance.index_of(&piece.key).is_some());
    Some(vec![
        Fix::new("Bring it up to date", Command::new(UpdateInstances(vec![root.id()]))).safe_if(is_same_prefab),
        Fix::new("Keep what differs, as overrides", Command::new(KeepDifferences(root.id()))),
        unlink,
    ])
}
