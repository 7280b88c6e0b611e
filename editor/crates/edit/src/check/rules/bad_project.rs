//! A mistake in `project.toml`.

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Severity};
use crate::check::rule::{Check, Code, Rule, no_fix};
use crate::check::scopes::World;

pub const RULE: Rule = Rule {
    codes: &[Code::error("bad-project", "Mistakes in project.toml")],
    checks: &[Check::World(check)],
    fixes: no_fix,
};

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    for mistake in &world.level.project.mistakes {
        let anchor = Anchor::Project { line: mistake.line, column: mistake.column };
        let problem = findings.error("bad-project", None, anchor, mistake.message.clone());
        problem.severity = if mistake.is_unknown_key { Severity::Warning } else { Severity::Error };
    }
}
