//! A mistake in `project.toml`.

use super::{Rule, Scope};
use crate::check::findings::{Findings, World};
use crate::check::{Anchor, Severity};

pub const RULE: Rule =
    Rule { codes: &[("bad-project", "Mistakes in project.toml")], scope: Scope::World(check), fixes: super::no_fix };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    for mistake in &world.level.project.mistakes {
        let anchor = Anchor::Project { line: mistake.line, column: mistake.column };
        let problem = findings.error("bad-project", None, anchor, mistake.message.clone());
        problem.severity = if mistake.is_unknown_key { Severity::Warning } else { Severity::Error };
    }
}
