//! An object whose origin is too far above or below the ground.

use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::Zone;
use engine_map::syntax::properties::POS;
use glam::Vec3Swizzles;

use super::{Rule, Scope};
use crate::check::findings::Findings;
use crate::check::{Anchor, Fix, Problem};
use crate::commands::{Command, Motion, STANDING, tidy};

pub const RULE: Rule =
    Rule { codes: &[("floating", "Floating objects"), ("buried", "Buried objects")], scope: Scope::Page(check), fixes };

fn check(zone: &Zone, page: usize, ground: Option<&Ground>, findings: &mut Findings<'_>) {
    let (Some(ground), tolerance) = (ground, findings.level.project.ground_tolerance.unwrap_or(STANDING)) else {
        return;
    };
    for object in zone.objects_of_page(page) {
        let pos = object.transform().pos;
        let clearance =
            ground.footprint.contains(pos.xz()).then(|| ground.height(pos.xz())).flatten().map(|it| tidy(pos.y - it));
        if let Some(clearance) =
            clearance.filter(|it| it.abs() > tolerance && !object.is_terrain() && !object.has_damaged(POS))
        {
            let (code, way) = if clearance > 0.0 { ("floating", "above") } else { ("buried", "below") };
            let message = format!("this {} is {:.2} {way} the ground", object.type_name(), clearance.abs());
            findings.warn_of_object(code, &object, Some(POS), message);
        }
    }
}

fn fixes(problem: &Problem, _: &Level) -> Option<Vec<Fix>> {
    let Anchor::Object(id, _) = problem.anchor else { return None };
    Some(vec![Fix::new("Seat it on the ground", Command::Arrange(vec![id], Motion::DropToGround))])
}
