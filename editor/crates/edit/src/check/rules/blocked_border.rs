//! A link that no walker can cross.

use engine_level::Level;
use engine_level::prelude::*;

use super::{Rule, Scope};
use crate::check::findings::{Border, Findings};
use crate::check::{Fix, Problem};
use crate::commands::{Command, ZoneEdit};

pub const RULE: Rule =
    Rule { codes: &[("blocked-border", "Borders that cannot be crossed")], scope: Scope::Border(check), fixes };

fn check(border: &Border<'_>, findings: &mut Findings<'_>) {
    let crossings = border.crossings();
    if !crossings.is_empty() && crossings.iter().all(|at| (0..2).any(|end| border.grounds[end].is_blocked(at[end]))) {
        let [own, theirs] = border.zones.map(|zone| zone.title());
        findings.warn_of_link(
            "blocked-border",
            border.link(),
            format!("the whole border of {own} with {theirs} is blocked"),
        );
    }
}

fn fixes(problem: &Problem, _: &Level) -> Option<Vec<Fix>> {
    Some(vec![Fix::new("Remove the link", Command::Zones(ZoneEdit::Unlink(problem.zone?, problem.side)))])
}
