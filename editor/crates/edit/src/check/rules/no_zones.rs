//! What is wrong above the first zone, or with there being none.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::TextSpan;

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::World;
use crate::commands::{Command, ZoneEdit};

pub const RULE: Rule = Rule { codes: &[Code::error("no-zones", "No zones")], checks: &[Check::World(check)], fixes };

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    if map.zones().is_empty() {
        let message = "there is no `[zone n\\]` in this file: is it a map?".to_owned();
        findings.error("no-zones", None, Anchor::Text(TextSpan { zone: None, page: 0, bytes: 0..0 }), message);
    }
    super::damage::report(None, map.damage().take(map.pages_of(None)[0].content.damage.len()), findings);
}

fn fixes(_: &Problem, _: &Level) -> Option<Vec<Fix>> {
    Some(vec![Fix::new("Add a zone", Command::Zones(ZoneEdit::AddFirst))])
}
