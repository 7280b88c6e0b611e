//! Linked edges that differ in height.

use engine_core::Level;
use engine_core::assets::Patience;
use engine_core::space::Side;
use glam::DVec3;

use super::{Rule, Scope};
use crate::check::findings::{Border, Findings};
use crate::check::{Fix, Problem};
use crate::edit::land::SEAM;
use crate::edit::{Command, LandEdit, ZoneEdit, tidy};

pub const RULE: Rule = Rule { codes: &[("seam", "Steps at borders")], scope: Scope::Border(check), fixes };

fn check(border: &Border<'_>, findings: &mut Findings<'_>) {
    if let Some(step) = border.steps().into_iter().map(f64::abs).reduce(f64::max).filter(|step| *step > SEAM) {
        let [own, theirs] = border.zones.map(|zone| zone.title());
        let message =
            format!("the {} edge of {own} differs from that of {theirs} by up to {step:.2}", border.side.name());
        findings.warn_of_link("seam", border.link(), message);
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let zones = [&**level.map.zone(problem.zone?)?, level.map.zone(problem.other?)?];
    let [own, theirs] = zones.map(|zone| level.sure_ground(zone, Patience::Later));
    let (side, grounds) = (problem.side?, [&own?, &theirs?]);
    let steps = Border { side, zones, grounds }.steps();
    let mean = tidy(steps.iter().sum::<f64>() / steps.len() as f64);
    let label = format!("{} {} by {}", if mean > 0.0 { "Lower" } else { "Raise" }, zones[0].title(), mean.abs());
    let level_out = Fix::new(label, Command::Zones(ZoneEdit::Move(zones[0].id(), DVec3::NEG_Y * mean)));
    let level_out = steps.iter().all(|step| (step - mean).abs() <= SEAM).then_some(level_out);
    let bend = |(end, side): (usize, Side)| {
        let (zone, to) = (zones[end], zones[1 - end]);
        let command = Command::Land(LandEdit::Stitch { zone: zone.id(), side, to: to.id() });
        grounds[end]
            .surface
            .is_none()
            .then(|| Fix::new(format!("Bend {} to meet {}", zone.title(), to.title()), command))
    };
    // Moving a zone that has other links would only move the seam there.
    let has_other_links =
        Side::ALL.into_iter().any(|other| other != side && level.map.neighbor(zones[0], other).is_some());
    let mut fixes: Vec<_> = [(0, side), (1, side.opposite())].into_iter().filter_map(bend).collect();
    level_out.into_iter().for_each(|fix| fixes.insert(if has_other_links { fixes.len() } else { 0 }, fix));
    Some(fixes)
}
