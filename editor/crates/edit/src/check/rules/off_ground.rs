//! An object whose origin is too far above or below the ground. A group counts as one object, a lamp or a trigger
//! may hang anywhere, and the checker leaves out whatever something else holds up, and the parts of caves. What has had the
//! ground cut from under it floats too. Shapes put their own objects where they belong, as on a bridge.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::properties::POS;
use glam::Vec3Swizzles;

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::PageScope;
use crate::check::support_state::{BURIED, FLOATING};
use crate::commands::ground_tolerance;
use crate::commands::{Command, Motion, Survey, tidy};
use crate::wording::object_name;

pub const RULE: Rule = Rule {
    codes: &[Code::warning(FLOATING, "Floating objects"), Code::warning(BURIED, "Buried objects")],
    checks: &[Check::Page(check)],
    fixes,
};

fn check(page: &PageScope<'_>, findings: &mut Findings<'_>) {
    let Some(ground) = page.heights else { return };
    let level = findings.level;
    let tolerance = ground_tolerance(&level.project);
    for object in page.objects() {
        let pos = object.transform().pos;
        if !ground.footprint.contains(pos.xz()) {
            continue;
        }
        let Some(height) = ground.height(pos.xz()) else { continue };
        let clearance = tidy(pos.y - height);
        let is_member = object.relation().is_some_and(|relation| relation.parent.is_some());
        let is_over_a_hole = ground.is_hole(pos.xz());
        let is_off = if is_over_a_hole { clearance >= -tolerance } else { clearance.abs() > tolerance };
        let may_be_off = || (level.is_built_in(&object) && !level.is_group(&object)) || object.maker().is_some();
        if is_off && !object.is_terrain() && !object.has_damaged(POS) && !is_member && !may_be_off() {
            let (code, place) = if is_over_a_hole {
                (FLOATING, "over a hole in".to_owned())
            } else if clearance > 0.0 {
                (FLOATING, format!("{clearance:.2} above"))
            } else {
                (BURIED, format!("{:.2} below", -clearance))
            };
            let message = format!("this {} is {place} the ground", object_name(&object));
            findings.warn_of_object(code, &object, Some(POS), message);
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let Anchor::Object(id, _) = problem.anchor else { return None };
    let object = level.map.object(id)?;
    if Survey::new(level).has_hole_near(object.zone(), object.transform().pos, 0.0) {
        return None;
    }
    Some(vec![Fix::new("Seat it on the ground", Command::Arrange(vec![id], Motion::DropToGround))])
}
