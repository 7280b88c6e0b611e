//! Linked edges that differ in height.

use std::cmp::Reverse;

use engine_assets::LoadMode;
use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Zone;
use glam::DVec3;

use crate::check::findings::Findings;
use crate::check::problem::{Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::{Border, BorderMeasure, Link};
use crate::commands::land::SEAM;
use crate::commands::{Command, LandEdit, ZoneEdit, tidy};

pub const RULE: Rule =
    Rule { codes: &[Code::warning("seam", "Steps at borders")], checks: &[Check::Border(check)], fixes };

fn check(link: Link<'_>, measure: BorderMeasure, findings: &mut Findings<'_>) {
    let step = measure.highest_step;
    if step > SEAM {
        let [own, theirs] = [link.zone, link.other].map(Zone::title);
        let message =
            format!("the {} edge of {own} differs from that of {theirs} by up to {step:.2}", link.side.name());
        findings.warn_of_border("seam", link, message);
    }
}

/// The zone with more seams is the one that is out of step, so its fixes come first.
fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let link = Link::of_problem(&level.map, problem)?;
    let mut ends = [link, link.reversed()].map(|end| (end, steps_around(level, end.zone)));
    let has_seam = |steps: &&Vec<f64>| steps.iter().any(|step| step.abs() > SEAM);
    ends.sort_by_key(|(_, borders)| Reverse(borders.iter().filter(has_seam).count()));
    let moves = ends.iter().filter_map(|(end, borders)| move_fix(end.zone, &borders.concat()));
    let bends = ends.iter().filter_map(|(end, _)| bend_fix(level, *end));
    Some(moves.chain(bends).collect())
}

/// Raises or lowers a zone, if it is off by the same step along all its borders.
fn move_fix(zone: &Zone, steps: &[f64]) -> Option<Fix> {
    let mean = tidy(steps.iter().sum::<f64>() / steps.len() as f64);
    let is_even = mean.abs() > 0.0 && steps.iter().all(|step| (step - mean).abs() <= SEAM);
    if !is_even {
        return None;
    }
    let label = format!("{} {} by {}", if mean > 0.0 { "Lower" } else { "Raise" }, zone.title(), mean.abs());
    Some(Fix::new(label, Command::Zones(ZoneEdit::Move(zone.id(), DVec3::NEG_Y * mean))))
}

/// Bends the zone that a link is from, if it is sculptable.
fn bend_fix(level: &Level, Link { zone, side, other }: Link<'_>) -> Option<Fix> {
    if level.sure_ground_source(zone, LoadMode::Background)?.surface().is_some() {
        return None;
    }
    let command = Command::Land(LandEdit::Stitch { zone: zone.id(), side, to: other.id() });
    Some(Fix::new(format!("Bend {} to meet {}", zone.title(), other.title()), command))
}

/// How much higher a zone is than what lies beyond each of its links.
fn steps_around(level: &Level, zone: &Zone) -> Vec<Vec<f64>> {
    let steps = |side: Side| {
        let zones = [zone, level.map.neighbor(zone, side)?];
        let [own, theirs] =
            zones.map(|zone| level.sure_ground_source(zone, LoadMode::Background)?.load(LoadMode::Wait));
        Some(Border { side, zones, grounds: [&own?, &theirs?] }.steps())
    };
    Side::ALL.into_iter().filter_map(steps).collect()
}
