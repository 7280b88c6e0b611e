//! Linked edges that differ in height.

use engine_core::Level;
use engine_core::assets::Patience;
use glam::DVec3;

use super::{Rule, Scope};
use crate::check::findings::{Border, Findings};
use crate::check::{Fix, Problem};
use crate::edit::{Command, ZoneEdit, tidy};

pub const RULE: Rule = Rule { codes: &[("seam", "Steps at borders")], scope: Scope::Border(check), fixes };

const HIGHEST_STEP: f64 = 0.1;

fn check(border: &Border<'_>, findings: &mut Findings<'_>) {
    if let Some(step) = border.steps().into_iter().map(f64::abs).reduce(f64::max).filter(|step| *step > HIGHEST_STEP) {
        let [own, theirs] = border.zones.map(|zone| zone.title());
        let message =
            format!("the {} edge of {own} differs from that of {theirs} by up to {step:.2}", border.side.name());
        findings.warn_of_link("seam", border.link(), message);
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let zones = [&**level.map.zone(problem.zone?)?, level.map.zone(problem.other?)?];
    let [own, theirs] = zones.map(|zone| level.sure_ground(zone, Patience::Later));
    let steps = Border { side: problem.side?, zones, grounds: [&own?, &theirs?] }.steps();
    let mean = tidy(steps.iter().sum::<f64>() / steps.len() as f64);
    let label = format!("{} {} by {}", if mean > 0.0 { "Lower" } else { "Raise" }, zones[0].title(), mean.abs());
    let level_out = Fix::new(label, Command::Zones(ZoneEdit::Move(zones[0].id(), DVec3::NEG_Y * mean)));
    steps.iter().all(|step| (step - mean).abs() <= HIGHEST_STEP).then(|| vec![level_out])
}
