//! `map-tool walk` runs the play-test's player from one point to another: straight, or by a way that it finds.
//! It can also join a game, and run there in real time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use editor_app::program::say;
use engine_net::{Invite, JoinOptions, Joining, Metronome, Party, usual_name};
use engine_runtime::prelude::*;
use engine_runtime::{Autopilot, Behaviours, Input, Play, Progress, Start, find_way};
use glam::{DVec2, Vec3Swizzles};
use serde_json::{Value, json};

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
    #[arg(required_unless_present = "join", requires = "from")]
    map: Option<PathBuf>,
    /// Where to start, in the world
    #[arg(long, value_name = "X,Z", value_parser = coordinates::<2>, allow_hyphen_values = true)]
    from: Option<[f64; 2]>,
    /// Where to go
    #[arg(long, value_name = "X,Z", value_parser = coordinates::<2>, allow_hyphen_values = true)]
    to: [f64; 2],
    /// Go round what is in the way, and fetch keys, pull levers and ride lifts if need be
    #[arg(long)]
    find_way: bool,
    /// Join a game instead, and run in real time from where that starts its players
    #[arg(long, value_name = "INVITE", conflicts_with_all = ["map", "from", "find_way"])]
    join: Option<String>,
}

pub fn run(arguments: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let goal = arguments.to.into();
    if let Some(invite) = &arguments.join {
        // clap would repeat a mistyped invite, and with it the secret.
        return walk_as_guest(invite.parse().context("--join")?, goal);
    }
    let map = arguments.map.as_deref().context("name a map, or join a game")?;
    let mut start = Start::default();
    start.at = arguments.from.map(DVec2::from);
    let level = open(map, root)?;
    let walked = Play::start(level.clone(), start).map(|mut play| {
        let arrived = if arguments.find_way { walk_way(&mut play, start, goal) } else { run_alone(&mut play, goal) };
        play.finish_loading();
        (play, arrived)
    });
    warn_of_files(&level, map);
    let (play, arrived) = walked.with_context(|| map.display().to_string())?;
    let arrived = arrived?;
    print_json(&report(&play, arrived))?;
    Ok(Outcome::well_if(arrived))
}

fn report(play: &Play, arrived: bool) -> Value {
    json!({
        "arrived": arrived,
        "position": play.position().to_array().map(|coordinate| (coordinate * 1e4).round() / 1e4 + 0.0),
        "zone": play.zone().number(),
        "loaded_zones": play.loaded_zones().map(|zone| zone.number()).collect::<Vec<_>>(),
    })
}

/// A guest with no window.
struct Visit {
    party: Party,
    metronome: Metronome,
    /// The most players that have been in the game at once.
    most_players: usize,
}

impl Visit {
    fn step(&mut self, play: &mut Play, input: &Input) -> Result<()> {
        self.metronome.wait();
        self.party.update(play, input, Play::STEP)?;
        self.most_players = self.most_players.max(play.world().players().count());
        Ok(())
    }
}

fn walk_as_guest(invite: Invite, goal: DVec2) -> Result<Outcome> {
    let joining = Joining::start(invite, JoinOptions { name: usual_name(), cache: None });
    let (party, mut play) = joining.wait(&Behaviours::default()).context("cannot join")?;
    let mut visit = Visit { party, metronome: Metronome::default(), most_players: 1 };
    // Ground that has not arrived would stop the player.
    while visit.party.fetching().is_some() {
        visit.step(&mut play, &Input::default())?;
    }
    run_at(&mut play, goal, |play, input| visit.step(play, input))?;
    // It is the host who says where they came to.
    let mut steps_waited = 0;
    while play.steps_ahead_of_host() > steps_waited {
        visit.step(&mut play, &Input::default())?;
        steps_waited += 1;
    }
    play.finish_loading();
    let arrived = is_at(&play, goal);
    let mut report = report(&play, arrived);
    report["players"] = visit.most_players.into();
    print_json(&report)?;
    Ok(Outcome::well_if(arrived))
}

/// Walks the way that the navmesh gives, or stays put if it has none. True if they arrived.
fn walk_way(play: &mut Play, start: Start, goal: DVec2) -> Result<bool> {
    let Ok(Some(itinerary)) = find_way(play.level(), start, goal) else {
        say(format_args!("no way leads there"));
        return Ok(false);
    };
    let mut pilot = Autopilot::new(Arc::new(itinerary));
    if pilot.run(play).is_err() || *pilot.progress() != Progress::Arrived {
        say(format_args!("{}", pilot.caption(play)));
        return Ok(false);
    }
    // The way ends in the middle of a cell of the navmesh.
    run_alone(play, goal)
}

fn run_alone(play: &mut Play, goal: DVec2) -> Result<bool> {
    run_at(play, goal, |play, input| {
        play.update(input, Play::STEP);
        Ok(())
    })?;
    Ok(is_at(play, goal))
}

fn is_at(play: &Play, goal: DVec2) -> bool {
    goal.distance(play.position().xz()) <= ARRIVED_WITHIN
}

/// Takes steps until the player arrives, is stuck or has gone twice the distance.
fn run_at(play: &mut Play, goal: DVec2, mut take_step: impl FnMut(&mut Play, &Input) -> Result<()>) -> Result<()> {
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
        take_step(play, &input)?;
    }
    Ok(())
}
