//! `map-tool walk` runs the play-test's player from one point to another: straight, or by a way that it finds.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use editor_app::program::say;
use engine_runtime::prelude::*;
use engine_runtime::{Autopilot, Input, Play, Progress, Start, find_way};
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
    /// Go round what is in the way, and fetch keys, pull levers and ride lifts if need be
    #[arg(long)]
    find_way: bool,
}

pub fn run(arguments: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let mut start = Start::default();
    start.at = Some(arguments.from.into());
    let level = open(&arguments.map, root)?;
    let walked = Play::start(level.clone(), start).map(|mut play| {
        let goal = arguments.to.into();
        let arrived = if arguments.find_way { walk_way(&mut play, start, goal) } else { run_at(&mut play, goal) };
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

/// Walks the way that the navmesh gives, or stays put if it has none. True if they arrived.
fn walk_way(play: &mut Play, start: Start, goal: DVec2) -> bool {
    let Ok(Some(itinerary)) = find_way(play.level(), start, goal) else {
        say(format_args!("no way leads there"));
        return false;
    };
    let mut pilot = Autopilot::new(Arc::new(itinerary));
    if pilot.run(play).is_err() || *pilot.progress() != Progress::Arrived {
        say(format_args!("{}", pilot.caption(play)));
        return false;
    }
    // The way ends in the middle of a cell of the navmesh.
    run_at(play, goal)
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
