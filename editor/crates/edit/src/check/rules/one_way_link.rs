//! A link that the other zone does not answer.

use engine_level::Level;
use engine_level::prelude::*;

use crate::check::findings::Findings;
use crate::check::problem::{Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::{Link, World};
use crate::commands::{Command, Survey, ZoneEdit};

pub const RULE: Rule =
    Rule { codes: &[Code::warning("one-way-link", "One-way links")], checks: &[Check::World(check)], fixes };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for link in Link::all(map) {
        let Link { zone, side, other } = link;
        if other.terrain().is_some() && !link.is_answered(map) {
            let message = format!(
                "the {} of {} links to {}, whose {} does not link back",
                side.name(),
                zone.title(),
                other.title(),
                side.opposite().name()
            );
            findings.warn_of_link("one-way-link", link, message);
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let survey = Survey::new(level);
    let Link { zone, side, other } = Link::of_problem(&level.map, problem)?;
    let touches =
        survey.footprint(zone).zip(survey.footprint(other)).is_some_and(|(own, theirs)| own.touches(&theirs, side));
    let is_free = other.terrain()?.neighbor(side.opposite()).is_none();
    let mirror = Fix::new("Link back", Command::Zones(ZoneEdit::Link { zone: zone.id(), side, to: other.id() }));
    let remove = Fix::new("Remove the link", Command::Zones(ZoneEdit::Unlink(zone.id(), Some(side))));
    Some(if touches || is_free { vec![mirror.safe_if(touches && is_free), remove] } else { vec![remove, mirror] })
}
