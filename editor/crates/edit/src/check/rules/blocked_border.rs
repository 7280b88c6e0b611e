//! A link that no walker can cross.

use engine_level::Level;
use engine_level::prelude::*;

use crate::check::findings::Findings;
use crate::check::problem::{Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::{BorderMeasure, Link};
use crate::commands::{Command, ZoneEdit};

pub const RULE: Rule = Rule {
    codes: &[Code::warning("blocked-border", "Borders that cannot be crossed")],
    checks: &[Check::Border(check)],
    fixes,
};

fn check(link: Link<'_>, measure: BorderMeasure, findings: &mut Findings<'_>) {
    if measure.is_blocked {
        let [own, theirs] = [link.zone, link.other].map(|zone| zone.title());
        let message = format!("the whole border of {own} with {theirs} is blocked");
        findings.warn_of_border("blocked-border", link, message);
    }
}

fn fixes(problem: &Problem, _: &Level) -> Option<Vec<Fix>> {
    Some(vec![Fix::new("Remove the link", Command::Zones(ZoneEdit::Unlink(problem.zone?, problem.side)))])
}
