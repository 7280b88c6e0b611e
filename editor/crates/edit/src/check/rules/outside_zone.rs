//! An object whose origin is off its zone's footprint.

use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::syntax::properties::POS;
use engine_map::{Change, Zone};
use glam::Vec3Swizzles;

use super::{Rule, Scope};
use crate::check::findings::Findings;
use crate::check::{Fix, Problem};
use crate::commands::{Command, Survey, tidy};

pub const RULE: Rule =
    Rule { codes: &[("outside-zone", "Objects outside their zone")], scope: Scope::Page(check), fixes };

fn check(zone: &Zone, page: usize, ground: Option<&Ground>, findings: &mut Findings<'_>) {
    let Some(ground) = ground else { return };
    for object in
        zone.objects_of_page(page).filter(|it| !ground.footprint.contains(it.transform().pos.xz()) && !it.is_terrain())
    {
        let message = format!("this {} stands outside {}", object.type_name(), zone.title());
        findings.warn_of_object("outside-zone", &object, Some(POS), message);
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let (object, survey) = (problem.anchor.object(&level.map)?, Survey::new(level));
    let (zone, old) = (object.zone(), object.transform());
    let there = survey.zone_for(zone, object.world_transform().pos.xz());
    if there.id() != zone.id() {
        let is_near = level.map.location_of(there.id()).map(|it| it.zones())
            == level.map.location_of(zone.id()).map(|it| it.zones());
        return Some(vec![
            Fix::new(format!("Move it to {}, where it stands", there.title()), Command::Rehome(vec![object.id()]))
                .safe_if(is_near),
        ]);
    }
    let own = survey.footprint(zone)?.moved(-zone.centre().xz());
    let margin = own.size() * 0.01;
    let pos = old.pos.xz().clamp(own.min + margin, own.max - margin).map(tidy).extend(old.pos.y).xzy();
    let pos = pos.with_y(survey.height(zone, pos).ok()?.map_or(pos.y, tidy));
    Some(vec![Fix::new(
        "Bring it onto the zone",
        Command::Set(vec![(object.id(), Change::between(old, Transform { pos, ..old }))]),
    )])
}
