//! `map-tool walk` runs the play-test's player straight from one point to another.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use engine_runtime::prelude::*;
use engine_runtime::{Input, Play, Start};
use glam::{DVec2, Vec3Swizzles};
use serde_json::json;

use crate::shared::arguments::coordinates;
use crate::shared::level::{open, warn_of_files};
use crate::shared::output::{Outcome, print_json};

/// How far the player runs in one step.
const STRIDE: f64 = Input::RUNNING_SPEED * Play::STEP;
const ARRIVED_WITHIN: f64 = 0.01;
/// The player is stuck if this many steps take them less than one stride.
const STUCK_CHECK_STEPS: u32 = 30;

#[derive(clap::Args)]
pub struct Arguments {
    /// The map to walk in
    map: PathBuf,
    /// Where to start, in the world
    #[arg(long, value_name = "X,Z", value_parser = coordinates::<2>, allow_hyphen_values = true)]
    from: [f64; 2],
    /// Where to go
    #[arg(long, value_name = "X,Z", value_parser = coordinates::<2>, allow_hyphen_values = true)]
    to: [f64; 2],
}

pub fn run(arguments: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let mut start = Start::default();
    start.at = Some(arguments.from.into());
    let level = open(&arguments.map, root)?;
    let walked = Play::start(level.clone(), start).map(|mut play| {
        let arrived = run_at(&mut play, arguments.to.into());
        play.finish_loading();
        (play, arrived)
    });
    warn_of_files(&level, &arguments.map);
    let (play, arrived) = walked.with_context(|| arguments.map.display().to_string())?;
    print_json(&json!({
        "arrived": arrived,
        "position": play.position().to_array().map(|coordinate| (coordinate * 1e4).round() / 1e4 + 0.0),
        "zone": play.zone().number(),
        "loaded_zones": play.loaded_zones().map(|zone| zone.number()).collect::<Vec<_>>(),
    }))?;
    Ok(Outcome::well_if(arrived))
}

/// Runs until the player arrives, is stuck or has gone twice the distance. True if they arrived.
fn run_at(play: &mut Play, goal: DVec2) -> bool {
    // In a world that wraps around, a far goal could otherwise be chased for hours.
    const MOST_STEPS: f64 = 1e7;
    let steps = (2.0 * goal.distance(play.position().xz()) / STRIDE).ceil().min(MOST_STEPS) as u32;
    let mut last_checked = play.position().xz();
    for step in 1..=steps {
        let here = play.position().xz();
        if step % STUCK_CHECK_STEPS == 0 {
            if last_checked.distance(here) < STRIDE {
                break;
            }
            last_checked = here;
        }
        let ahead = goal - here;
        if ahead.length() <= ARRIVED_WITHIN {
            break;
        }
        let mut input = Input::default();
        input.run = true;
        input.look.x = ahead.x.atan2(ahead.y) - play.yaw();
        input.movement.y = (ahead.length() / STRIDE).min(1.0);
        play.update(&input, Play::STEP);
    }
    goal.distance(play.position().xz()) <= ARRIVED_WITHIN
}
