//! A link that the other zone does not answer.

use engine_level::Level;
use engine_level::prelude::*;

use super::{Rule, Scope};
use crate::check::findings::{Findings, World};
use crate::check::{Fix, Problem};
use crate::commands::{Command, Survey, ZoneEdit};

pub const RULE: Rule = Rule { codes: &[("one-way-link", "One-way links")], scope: Scope::World(check), fixes };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    for link @ (zone, side, other) in world.links() {
        if other.terrain().is_some()
            && world.level.map.neighbor(other, side.opposite()).is_none_or(|back| back.id() != zone.id())
        {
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
    let (map, survey, side) = (&level.map, Survey::new(level), problem.side?);
    let (zone, other) = (map.zone(problem.zone?)?, map.zone(problem.other?)?);
    let touches =
        survey.footprint(zone).zip(survey.footprint(other)).is_some_and(|(own, theirs)| own.touches(&theirs, side));
    let is_free = other.terrain()?.neighbor(side.opposite()).is_none();
    let mirror = Fix::new("Link back", Command::Zones(ZoneEdit::Link { zone: zone.id(), side, to: other.id() }));
    let remove = Fix::new("Remove the link", Command::Zones(ZoneEdit::Unlink(zone.id(), Some(side))));
    Some(if touches || is_free { vec![mirror.safe_if(touches && is_free), remove] } else { vec![remove, mirror] })
}
