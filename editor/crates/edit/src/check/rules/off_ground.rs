//! An object whose origin is too far above or below the ground. A group counts as one object, a lamp may hang
//! anywhere, and the checker leaves out whatever something else holds up, and the parts of caves. Over a hole there is
//! no ground to be off.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::properties::POS;
use glam::Vec3Swizzles;

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::PageScope;
use crate::check::support_state::{BURIED, FLOATING};
use crate::commands::{Command, Motion, STANDING, tidy};
use crate::wording::object_name;

pub const RULE: Rule = Rule {
    codes: &[Code::warning(FLOATING, "Floating objects"), Code::warning(BURIED, "Buried objects")],
    checks: &[Check::Page(check)],
    fixes,
};

fn check(page: &PageScope<'_>, findings: &mut Findings<'_>) {
    let Some(ground) = page.heights else { return };
    let tolerance = findings.level.project.ground_tolerance.unwrap_or(STANDING);
    for object in page.objects() {
        let pos = object.transform().pos;
        if !ground.footprint.contains(pos.xz()) {
            continue;
        }
        let Some(height) = ground.solid_height(pos.xz()) else { continue };
        let clearance = tidy(pos.y - height);
        let is_member = object.relation().is_some_and(|relation| relation.parent.is_some());
        if clearance.abs() > tolerance
            && !object.is_terrain()
            && !object.has_damaged(POS)
            && !is_member
            && !findings.level.is_lamp(&object)
        {
            let (code, way) = if clearance > 0.0 { (FLOATING, "above") } else { (BURIED, "below") };
            let message = format!("this {} is {:.2} {way} the ground", object_name(&object), clearance.abs());
            findings.warn_of_object(code, &object, Some(POS), message);
        }
    }
}

fn fixes(problem: &Problem, _: &Level) -> Option<Vec<Fix>> {
    let Anchor::Object(id, _) = problem.anchor else { return None };
    Some(vec![Fix::new("Seat it on the ground", Command::Arrange(vec![id], Motion::DropToGround))])
}
