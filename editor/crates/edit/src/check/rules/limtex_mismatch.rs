//! A LimTex that is walked on, and a terrain model that is drawn elsewhere.

use engine_assets::raster::grid;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::Zone;
use engine_map::syntax::properties::LIM_TEX;
use glam::UVec2;

use crate::check::findings::{Findings, on_terrain};
use crate::check::problem::{Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::commands::{Command, LandEdit, STANDING};

pub const RULE: Rule = Rule {
    codes: &[Code::warning("limtex-mismatch", "LimTex images that disagree with their model")],
    checks: &[Check::Ground { measure, report }],
    fixes,
};

const MOST_SAMPLES_A_SIDE: u32 = 48;

/// Finds the widest gap between a LimTex and its model. It samples at the pixels themselves, since between them a
/// coarse image cannot help but differ.
fn measure(ground: &Ground) -> Option<String> {
    ground.surface.as_ref()?;
    let cells = ground.cells()?;
    let footprint = ground.footprint;
    let samples = cells.min(UVec2::splat(MOST_SAMPLES_A_SIDE));
    let points = grid(samples + 1)
        .map(|at| footprint.min + footprint.size() * (at * cells / samples).as_dvec2() / cells.as_dvec2());
    let gaps = points
        .filter(|at| !ground.is_blocked(*at))
        .filter_map(|at| Some(((ground.height(at)? - ground.model_height(at)?).abs(), at)));
    let (gap, at) = gaps.max_by(|(left, _), (right, _)| left.total_cmp(right))?;
    let one_step = (ground.height_range[1] - ground.height_range[0]).abs() / 255.0;
    if gap > STANDING.max(one_step) {
        Some(format!("by up to {gap:.2}, at X {:.1} and Z {:.1}", at.x, at.y))
    } else {
        None
    }
}

fn report(zone: &Zone, fault: &str, findings: &mut Findings<'_>) {
    let message = format!("the LimTex of {} differs from its model {fault}", zone.title());
    findings.warn("limtex-mismatch", zone, on_terrain(zone, LIM_TEX), message);
}

fn fixes(problem: &Problem, _: &Level) -> Option<Vec<Fix>> {
    Some(vec![Fix::new("Bake the LimTex from the model", Command::Land(LandEdit::Bake(problem.zone?)))])
}
