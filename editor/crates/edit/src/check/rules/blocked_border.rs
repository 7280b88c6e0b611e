//! A link that no walker can cross.

use engine_level::Level;
use engine_level::prelude::*;
use glam::DVec2;

use crate::check::findings::Findings;
use crate::check::problem::{Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::Border;
use crate::commands::{Command, ZoneEdit};

pub const RULE: Rule = Rule {
    codes: &[Code::warning("blocked-border", "Borders that cannot be crossed")],
    checks: &[Check::Border(check)],
    fixes,
};

fn check(border: &Border<'_>, findings: &mut Findings<'_>) {
    let crossings = border.crossings();
    let is_blocked =
        |[own, theirs]: &[DVec2; 2]| border.grounds[0].is_blocked(*own) || border.grounds[1].is_blocked(*theirs);
    if !crossings.is_empty() && crossings.iter().all(is_blocked) {
        let [own, theirs] = border.zones.map(|zone| zone.title());
        let message = format!("the whole border of {own} with {theirs} is blocked");
        findings.warn_of_border("blocked-border", border.link(), message);
    }
}

fn fixes(problem: &Problem, _: &Level) -> Option<Vec<Fix>> {
    Some(vec![Fix::new("Remove the link", Command::Zones(ZoneEdit::Unlink(problem.zone?, problem.side)))])
}
