//! Linked edges that differ in height.

use std::cmp::Reverse;

use engine_assets::LoadMode;
use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Zone;
use glam::DVec3;

use super::{Rule, Scope};
use crate::check::findings::{Border, Findings};
use crate::check::{Fix, Problem};
use crate::commands::land::SEAM;
use crate::commands::{Command, LandEdit, ZoneEdit, tidy};

pub const RULE: Rule = Rule { codes: &[("seam", "Steps at borders")], scope: Scope::Border(check), fixes };

fn check(border: &Border<'_>, findings: &mut Findings<'_>) {
    if let Some(step) = border.steps().into_iter().map(f64::abs).reduce(f64::max).filter(|step| *step > SEAM) {
        let [own, theirs] = border.zones.map(|zone| zone.title());
        let message =
            format!("the {} edge of {own} differs from that of {theirs} by up to {step:.2}", border.side.name());
        findings.warn_of_link("seam", border.link(), message);
    }
}

/// The zone with more seams is the one that is out of step, so its fixes come first.
fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let (zone, other, side) = (&**level.map.zone(problem.zone?)?, &**level.map.zone(problem.other?)?, problem.side?);
    let mut ends = [(zone, side, other), (other, side.opposite(), zone)].map(|end| (steps_around(level, end.0), end));
    ends.sort_by_key(|(borders, _)| {
        Reverse(borders.iter().filter(|steps| steps.iter().any(|it| it.abs() > SEAM)).count())
    });
    let moves = ends.iter().filter_map(|(borders, (zone, ..))| {
        let steps = borders.concat();
        let mean = tidy(steps.iter().sum::<f64>() / steps.len() as f64);
        let label = format!("{} {} by {}", if mean > 0.0 { "Lower" } else { "Raise" }, zone.title(), mean.abs());
        let is_even = mean.abs() > 0.0 && steps.iter().all(|step| (step - mean).abs() <= SEAM);
        is_even.then(|| Fix::new(label, Command::Zones(ZoneEdit::Move(zone.id(), DVec3::NEG_Y * mean))))
    });
    let bends = ends.iter().filter_map(|&(_, (zone, side, to))| {
        let command = Command::Land(LandEdit::Stitch { zone: zone.id(), side, to: to.id() });
        let is_sculptable = level.sure_ground(zone, LoadMode::Background)?.surface.is_none();
        is_sculptable.then(|| Fix::new(format!("Bend {} to meet {}", zone.title(), to.title()), command))
    });
    Some(moves.chain(bends).collect())
}

/// How much higher a zone is than what lies beyond each of its links.
fn steps_around(level: &Level, zone: &Zone) -> Vec<Vec<f64>> {
    let steps = |side: Side| {
        let zones = [zone, level.map.neighbor(zone, side)?];
        let [own, theirs] = zones.map(|zone| level.sure_ground(zone, LoadMode::Background));
        Some(Border { side, zones, grounds: [&own?, &theirs?] }.steps())
    };
    Side::ALL.into_iter().filter_map(steps).collect()
}
