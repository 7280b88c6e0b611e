//! Has the real player walk an [`Itinerary`], with nothing but the controls that a person has.
//!
//! An itinerary is a list of legs. On each, `steering` takes the player along some waypoints, and the [`Autopilot`]
//! then does the leg's task there, such as using a lever or riding a lift.

mod itinerary;
mod steering;

use std::sync::Arc;

use engine_base::progress::{Cancelled, Stage};
use engine_map::ObjectId;
use glam::{DVec3, Vec3Swizzles};

use crate::play::{Play, PlayExt};
use crate::player::Input;
use crate::stature::BODY_HEIGHT;
use crate::wiring::Pending;
use steering::{Failure, Steering, face, has_waited_enough, towards};

pub(crate) use itinerary::Task;
pub use itinerary::{Itinerary, Leg};

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    Walking,
    Arrived,
    /// The player cannot go on. The text says where and why.
    Failed(String),
    Killed(ObjectId),
}

pub struct Autopilot {
    itinerary: Arc<Itinerary>,
    leg: usize,
    steering: Steering,
    /// For how long it has been at the leg's task.
    seconds_at_task: f64,
    /// How many times the player had been put somewhere at once, and had died, when it last looked.
    arrivals_and_deaths: Option<(u32, u32)>,
    progress: Progress,
}

impl Autopilot {
    pub fn new(itinerary: Arc<Itinerary>) -> Self {
        Self {
            itinerary,
            leg: 0,
            steering: Steering::default(),
            seconds_at_task: 0.0,
            arrivals_and_deaths: None,
            progress: Progress::Walking,
        }
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The index of the leg that it is on.
    pub fn leg(&self) -> usize {
        self.leg
    }

    /// A line that says what it is doing, or how it has ended.
    pub fn caption(&self, play: &Play) -> String {
        match &self.progress {
            Progress::Walking => {
                self.itinerary.legs.get(self.leg).map(|leg| format!("Next: {}", leg.text)).unwrap_or_default()
            }
            Progress::Arrived => "The route has been walked to its end".to_owned(),
            Progress::Failed(why) => format!("The route fails: {why}"),
            Progress::Killed(killer) => format!("The route fails: the player is killed by {}", play.title_of(*killer)),
        }
    }

    /// Walks all the way, as fast as the machine can.
    pub fn run(&mut self, play: &mut Play) -> Result<(), Cancelled> {
        let stage = Stage::begin("Walking the route", self.itinerary.legs.len());
        while self.progress == Progress::Walking {
            let leg_before = self.leg;
            let input = self.input(play);
            play.update(&input, Play::STEP);
            stage.advance(self.leg - leg_before)?;
        }
        Ok(())
    }

    /// What to press for the next step.
    pub fn input(&mut self, play: &Play) -> Input {
        self.notice_jumps(play);
        let itinerary = self.itinerary.clone();
        while self.progress == Progress::Walking {
            let Some(leg) = itinerary.legs.get(self.leg).filter(|_| play.finished_at().is_none()) else {
                self.progress = Progress::Arrived;
                break;
            };
            let is_carried_off = matches!(leg.task, Task::Ride { mover, .. } if is_carried_by(play, mover));
            if self.seconds_at_task == 0.0 && !is_carried_off {
                match self.steering.input(play, &leg.waypoints) {
                    Ok(Some(input)) => return input,
                    Ok(None) => {}
                    Err(failure) => return self.fail(play, failure),
                }
            }
            self.seconds_at_task += Play::STEP;
            match self.do_task(play, leg) {
                (Some(_), _) if has_waited_enough(play, self.seconds_at_task) && !matches!(leg.task, Task::Wait(_)) => {
                    return self.fail(play, Failure::WaitsInVain);
                }
                (Some(input), false) => return input,
                (input, _) => {
                    self.go_on_to(self.leg + 1);
                    if let Some(input) = input {
                        return input;
                    }
                }
            }
        }
        Input::default()
    }

    /// Follows the player through a portal, which may take them before the leg's way has ended.
    fn notice_jumps(&mut self, play: &Play) {
        let (killer, deaths) = play.deaths();
        let now = (play.arrivals(), deaths);
        let before = self.arrivals_and_deaths.replace(now).unwrap_or(now);
        if self.progress != Progress::Walking || before == now {
            return;
        }
        let mut next_legs = self.itinerary.legs.iter().enumerate().skip(self.leg).take(3);
        match (killer, next_legs.find(|(_, leg)| leg.task == Task::BeSent)) {
            (Some(killer), _) if deaths != before.1 => self.progress = Progress::Killed(killer),
            (_, Some((index, _))) => self.go_on_to(index + 1),
            (_, None) => drop(self.fail(play, Failure::SentAway)),
        }
    }

    fn go_on_to(&mut self, leg: usize) {
        self.leg = leg;
        self.steering = Steering::default();
        self.seconds_at_task = 0.0;
    }

    fn fail(&mut self, play: &Play, failure: Failure) -> Input {
        let at = (play.position() * 10.0).round() / 10.0 + 0.0;
        let purpose = self.itinerary.legs.get(self.leg).map_or("", |leg| &leg.text);
        self.progress =
            Progress::Failed(format!("the player {failure} at {}, {}, {}, on the way to: {purpose}", at.x, at.y, at.z));
        Input::default()
    }

    /// What to press for a task, or `None` if it is done, and whether pressing that will do it.
    fn do_task(&self, play: &Play, leg: &Leg) -> (Option<Input>, bool) {
        let logic = &play.world().logic;
        let stand = Some(Input::default());
        let input = match leg.task {
            Task::Arrive => step_into_sensor(play, leg),
            Task::Use(object) if play.offered() == Some(object) && !is_busy(play, object) => {
                return (Some(Input { interact: true, ..Input::default() }), true);
            }
            Task::Use(object) => logic.part(object).map(|part| face(play, part.body.centre())),
            Task::Leap if self.seconds_at_task < 1.5 * Play::STEP => Some(Input { jump: true, ..Input::default() }),
            Task::Leap => stand.filter(|_| !play.is_standing()),
            Task::Wait(seconds) => stand.filter(|_| self.seconds_at_task <= seconds + Play::STEP),
            Task::Ride { mover, end, to } => logic.part(mover).and_then(|part| {
                let state = logic.state(&part);
                let to_go = part.pose_at_end(end).location - part.pose_at(&state, logic.time()).location;
                let has_arrived = state.flags.is_on == end && !state.flags.is_moving && play.is_standing();
                (!has_arrived).then(|| towards(play, (to - to_go).xz()))
            }),
            Task::Fall(height) => stand.filter(|_| !play.is_standing() || play.position().y > height + 0.5),
            Task::BeSent | Task::Finish => step_into_sensor(play, leg).or(stand),
        };
        (input, false)
    }
}

/// What to press if a leg has ended at the very edge of its object's sensor, and that has not noticed the player.
fn step_into_sensor(play: &Play, leg: &Leg) -> Option<Input> {
    const SHORTFALL: f64 = 0.25;
    let logic = &play.world().logic;
    let object = leg.object.filter(|object| logic.flags(*object).is_active() && !logic.touched().contains(object))?;
    let sensor = logic.part(object)?.sensor?;
    let feet = play.position();
    let is_at_edge = sensor.grown(SHORTFALL).meets_line(feet, feet + DVec3::Y * BODY_HEIGHT);
    is_at_edge.then(|| towards(play, sensor.centre().xz()))
}

/// Whether something has yet to answer the last time that it was used, as a button does that is still down.
fn is_busy(play: &Play, object: ObjectId) -> bool {
    let logic = &play.world().logic;
    let has_alarm = logic.pending().any(|(_, pending)| matches!(pending, Pending::Alarm(own, _) if *own == object));
    has_alarm && !logic.flags(object).is_running
}

fn is_carried_by(play: &Play, mover: ObjectId) -> bool {
    let logic = &play.world().logic;
    logic.touched().contains(&mover) && logic.flags(mover).is_moving && play.is_standing()
}
