//! Plays a level by script.

use engine_level::Level;
use engine_runtime::{Input, Play, Start};
use glam::{DVec2, DVec3};

/// Starts a game with the player at a world X and Z, facing +Z.
pub fn start_at(level: &Level, at: [f64; 2]) -> Play {
    let mut start = Start::default();
    start.at = Some(at.into());
    Play::start(level.clone(), start).unwrap()
}

pub fn moving(right: f64, forwards: f64) -> Input {
    let mut input = Input::default();
    input.movement = DVec2::new(right, forwards);
    input
}

pub fn jumping(mut input: Input) -> Input {
    input.jump = true;
    input
}

/// The same game at 30 and at 144 frames a second, which must stay equal.
pub struct Lockstep {
    pub plays: [Play; 2],
}

impl Lockstep {
    pub fn at(level: &Level, at: [f64; 2]) -> Self {
        Self { plays: [start_at(level, at), start_at(level, at)] }
    }

    /// Holds an input for a whole number of sixths of a second, and gives where the player is. The two must agree.
    #[track_caller]
    pub fn hold(&mut self, input: Input, seconds: f64) -> DVec3 {
        for (play, rate) in self.plays.iter_mut().zip([30.0, 144.0]) {
            for _ in 0..(seconds * rate).round() as u32 {
                play.update(&input, 1.0 / rate);
            }
        }
        let state = |play: &Play| {
            let mut actors: Vec<_> = play
                .world()
                .actors()
                .filter(|(_, actor)| !actor.name().starts_with("zone"))
                .map(|(_, actor)| format!("{} {:?}", actor.name(), actor.pose))
                .collect();
            actors.sort();
            (play.position(), play.world().time(), actors)
        };
        assert_eq!(state(&self.plays[0]), state(&self.plays[1]));
        self.plays[0].position()
    }

    /// Makes the same change to both games.
    pub fn each(&mut self, change: impl Fn(&mut Play)) {
        for play in &mut self.plays {
            change(play);
        }
    }

    /// Where the first actor with a name is.
    pub fn place_of(&self, name: &str) -> Option<engine_runtime::Pose> {
        self.plays[0].world().actors().find(|(_, actor)| actor.name() == name).map(|(_, actor)| actor.pose)
    }
}
