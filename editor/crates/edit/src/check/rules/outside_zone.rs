//! An object whose origin is off its zone's footprint.

use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Change;
use engine_map::syntax::properties::POS;
use glam::Vec3Swizzles;

use crate::check::findings::Findings;
use crate::check::problem::{Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::PageScope;
use crate::commands::objects::rehome::Rehome;
use crate::commands::{Command, Survey, location_range, tidy};

pub const RULE: Rule = Rule {
    codes: &[Code::warning("outside-zone", "Objects outside their zone")],
    checks: &[Check::Page(check)],
    fixes,
};

fn check(page: &PageScope<'_>, findings: &mut Findings<'_>) {
    let Some(ground) = page.ground else { return };
    for object in page.objects() {
        if ground.footprint.contains(object.transform().pos.xz())
            || object.is_terrain()
            || findings.level.is_for_shapes(&object)
            || object.maker().is_some()
        {
            continue;
        }
        let message = format!("this {} stands outside {}", object.type_name(), page.zone.title());
        findings.warn_of_object("outside-zone", &object, Some(POS), message);
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let object = problem.anchor.object(&level.map)?;
    let survey = Survey::new(level);
    let zone = object.zone();
    let there = survey.zone_for(zone, object.world_transform().pos.xz());
    if there.id() != zone.id() {
        let is_same_location = location_range(&level.map, there.id()) == location_range(&level.map, zone.id());
        let label = format!("Move it to {}, where it stands", there.title());
        let command = Command::new(Rehome { targets: vec![object.id()] });
        return Some(vec![Fix::new(label, command).safe_if(is_same_location)]);
    }
    let old = object.transform();
    let own = survey.footprint(zone)?.moved(-zone.centre().xz());
    let margin = own.size() * 0.01;
    let mut pos = old.pos.xz().clamp(own.min + margin, own.max - margin).map(tidy).extend(old.pos.y).xzy();
    if let Some(height) = survey.height(zone, pos).ok()? {
        pos.y = tidy(height);
    }
    let change = Change::between(old, Transform { pos, ..old });
    Some(vec![Fix::new("Bring it onto the zone", Command::Set(vec![(object.id(), change)]))])
}
