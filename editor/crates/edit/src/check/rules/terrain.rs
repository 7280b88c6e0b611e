//! A zone needs a terrain, first and with a position.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Zone;

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::commands::{Command, ZoneEdit};

pub const RULE: Rule = Rule {
    codes: &[
        Code::error("terrain-missing", "Zones without a terrain"),
        Code::error("terrain-not-first", "Terrains that are not first"),
        Code::error("terrain-without-pos", "Terrains without Pos"),
    ],
    checks: &[Check::Zone(check)],
    fixes,
};

fn check(zone: &Zone, findings: &mut Findings<'_>) {
    let Some((terrain, object)) = zone.terrain().zip(zone.terrain_object()) else {
        let rule = "its first object must be a `nanoterra`, or have Neighbors or LimTex";
        let message = format!("{} has no terrain: {rule}", zone.title());
        findings.error("terrain-missing", Some(zone), Anchor::Zone(zone.id()), message);
        return;
    };
    if object.index() != 0 {
        let message = format!("the terrain `{}` must be the first object of {}", terrain.type_name, zone.title());
        findings.error("terrain-not-first", Some(zone), Anchor::Object(terrain.id, None), message);
    }
    if !terrain.has_pos {
        let message = format!("the terrain of {} needs Pos, the zone's centre in the world", zone.title());
        findings.error("terrain-without-pos", Some(zone), Anchor::Object(terrain.id, None), message);
    }
}

fn fixes(problem: &Problem, _: &Level) -> Option<Vec<Fix>> {
    let ground = Command::Zones(ZoneEdit::PlaceTerrain(problem.zone?));
    Some(vec![match problem.code {
        "terrain-not-first" => {
            Fix::new("Put the terrain first", Command::Zones(ZoneEdit::PutTerrainFirst(problem.zone?))).safe_if(true)
        }
        "terrain-missing" => Fix::new("Add a flat terrain", ground),
        _ => Fix::new("Put it beside its neighbours", ground),
    }])
}
