//! Steers the player along some waypoints.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::navigation::{Traversal, Waypoint};
use crate::play::Play;
use crate::player::Input;
use crate::player::input::InputExt;
use crate::pose::shortest_turn;
use crate::stature::CHEST_HEIGHT;
use crate::wiring::{Contact, Mark, Role};

/// How far the player runs in one step.
const STRIDE: f64 = Input::RUNNING_SPEED * Play::STEP;
/// How near counts as there, for a point to take off from or to stop at.
const EXACTLY: f64 = 0.04;
/// How far before something that is shut they wait for it.
const WAITING_DISTANCE: f64 = 0.55;
/// They are stuck once they have come no nearer for this long, and give up after so many tries to get free.
const SECONDS_TO_BE_STUCK: f64 = 0.4;
const MOST_TRIES: u32 = 10;
/// How long they wait for something once the logic has nothing more to come, and how long at the very most.
const IDLE_WAIT: f64 = 5.0;
const LONGEST_WAIT: f64 = 1200.0;

/// Why the player cannot go on. Each message goes on from "the player".
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("finds the way shut")]
    WayShut,
    #[error("is stuck")]
    Stuck,
    #[error("waits in vain")]
    WaitsInVain,
    #[error("is sent away")]
    SentAway,
}

/// Whether nothing is left to wait for, after some seconds of waiting.
pub fn has_waited_enough(play: &Play, seconds: f64) -> bool {
    seconds > LONGEST_WAIT || (seconds > IDLE_WAIT && play.world().logic.pending().next().is_none())
}

/// Runs straight at an X and Z, and stops on it. The view turns that way at a pace that can be watched.
pub fn towards(play: &Play, target: DVec2) -> Input {
    let ahead = target - play.position().xz();
    let turn = if ahead.length() > STRIDE / 2.0 { turn_to(play, ahead) * 0.12 } else { 0.0 };
    let movement = DVec2::from_angle(play.yaw() + turn).rotate(ahead / STRIDE).clamp_length_max(1.0);
    Input { movement, look: DVec2::new(turn, -play.pitch() * 0.1), run: true, ..Input::default() }
}

/// Stands, and turns to look at a point.
pub fn face(play: &Play, point: DVec3) -> Input {
    let offset = point - play.position() - DVec3::Y * CHEST_HEIGHT;
    let pitch = (-offset.y).atan2(offset.xz().length());
    Input { look: DVec2::new(turn_to(play, offset.xz()), pitch - play.pitch()) * 0.4, ..Input::default() }
}

fn turn_to(play: &Play, direction: DVec2) -> f64 {
    shortest_turn(play.yaw(), direction.x.atan2(direction.y))
}

#[derive(Default)]
pub struct Steering {
    next: usize,
    /// Whether the hop to the next waypoint has begun.
    has_taken_off: bool,
    /// The height that a vault has yet to rise to before it goes ahead.
    vault_height: Option<f64>,
    /// The nearest that they have been to the next waypoint, and for how long they have come no nearer.
    nearest: Option<f64>,
    seconds_stuck: f64,
    tries: u32,
    /// The waypoint that they were stuck before. Their tries count until they are well past it.
    stuck_at: Option<DVec2>,
    /// A point aside that they make for to get free, and for how much longer.
    dodge: Option<(DVec2, f64)>,
    seconds_waited: f64,
    /// Whether they have seen shut what they are waiting for, so that it has only just opened.
    has_seen_it_shut: bool,
    /// The last waypoint that they have made up their mind to go on to.
    cleared: Option<usize>,
}

impl Steering {
    /// What to press, or `None` at the last waypoint.
    pub fn input(&mut self, play: &Play, waypoints: &[Waypoint]) -> Result<Option<Input>, Failure> {
        while self.next < waypoints.len() && self.has_reached(play, waypoints) {
            self.next += 1;
            self.has_taken_off = false;
            self.nearest = None;
        }
        let Some(waypoint) = waypoints.get(self.next) else { return Ok(None) };
        if self.must_wait(play, waypoints) {
            self.seconds_waited += Play::STEP;
            self.nearest = None;
            return if has_waited_enough(play, self.seconds_waited) {
                Err(Failure::WayShut)
            } else {
                Ok(Some(Input::default()))
            };
        }
        self.seconds_waited = 0.0;

        let here = play.position().xz();
        let mut input = match waypoint.traversal {
            Traversal::Wrap(side) => towards(play, here + side.outward()),
            Traversal::Vault if self.is_rising_to_vault(play) => Input::default(),
            Traversal::Walk | Traversal::Jump | Traversal::Vault | Traversal::Drop | Traversal::Fall => {
                towards(play, waypoint.at.xz())
            }
        };
        input.jump = !std::mem::replace(&mut self.has_taken_off, true) && waypoint.traversal.is_jump();
        self.get_free(play, waypoint, input).map(Some)
    }

    fn is_rising_to_vault(&mut self, play: &Play) -> bool {
        let height = play.position().y;
        if !self.has_taken_off {
            self.vault_height = Some(height + Traversal::VAULT_HEIGHT);
            return true;
        }
        self.vault_height.take_if(|wanted| height >= *wanted || play.is_standing());
        self.vault_height.is_some()
    }

    fn has_reached(&self, play: &Play, waypoints: &[Waypoint]) -> bool {
        let waypoint = &waypoints[self.next];
        let offset = waypoint.at - play.position();
        let distance = offset.xz().length();
        let leeway = 0.15 * f64::from(self.tries);
        let is_passed_through = waypoints.get(self.next + 1).is_some_and(|next| next.traversal == Traversal::Walk);
        match waypoint.traversal {
            Traversal::Walk if is_passed_through => distance <= 0.9 * STRIDE + leeway,
            Traversal::Walk => distance <= EXACTLY + leeway && play.is_standing(),
            Traversal::Wrap(_) => distance <= 1.0,
            Traversal::Jump | Traversal::Vault | Traversal::Drop | Traversal::Fall => {
                self.has_taken_off && play.is_standing() && distance <= STRIDE + leeway && offset.y.abs() < 0.6
            }
        }
    }

    /// Whether a door, a lift or a hazard just ahead is not yet as the way needs it.
    fn must_wait(&mut self, play: &Play, waypoints: &[Waypoint]) -> bool {
        if self.has_taken_off && waypoints[self.next].traversal != Traversal::Walk {
            return false;
        }
        let mut distance = 0.0;
        let mut from = play.position().xz();
        for (index, waypoint) in waypoints.iter().enumerate().skip(self.next) {
            // A hop is waited for at its very takeoff.
            if distance > WAITING_DISTANCE || (index > self.next && waypoint.traversal != Traversal::Walk) {
                break;
            }
            distance += from.distance(waypoint.at.xz());
            from = waypoint.at.xz();
            if self.cleared.is_some_and(|cleared| index <= cleared) {
                continue;
            }
            // The first stretch is where they are already.
            let before = &waypoints[index.saturating_sub(1)].marks;
            let is_new = |mark: &&Mark| mark.is_obstacle() && !before.contains(mark);
            for mark in waypoint.marks.iter().filter(is_new) {
                if !play.world().logic.allows(mark) {
                    if has_yet_to_notice(play, mark) {
                        return false;
                    }
                    self.has_seen_it_shut = true;
                    return true;
                }
                if !self.has_seen_it_shut && !lasts(play, mark, &waypoints[index.saturating_sub(1)..]) {
                    return true;
                }
            }
            self.cleared = Some(index);
            self.has_seen_it_shut &= !waypoint.marks.iter().any(|mark| is_new(&mark));
        }
        false
    }

    /// Steps aside, and then jumps too, when something is in the way that the navmesh does not have, such as a patrol.
    fn get_free(&mut self, play: &Play, waypoint: &Waypoint, input: Input) -> Result<Input, Failure> {
        let here = play.position().xz();
        if let Some((aside, seconds)) = self.dodge.take().filter(|(_, seconds)| *seconds > 0.0) {
            self.dodge = Some((aside, seconds - Play::STEP));
            return Ok(towards(play, aside));
        }
        if self.stuck_at.take_if(|at| at.distance(here) > 4.0).is_some() {
            self.tries = 0;
        }
        let distance = here.distance(waypoint.at.xz());
        let is_nearer = self.nearest.is_none_or(|nearest| distance < nearest - 0.01);
        if is_nearer || !play.is_standing() {
            self.nearest = if is_nearer { Some(distance) } else { self.nearest };
            self.seconds_stuck = 0.0;
            return Ok(input);
        }
        self.seconds_stuck += Play::STEP;
        if self.seconds_stuck < SECONDS_TO_BE_STUCK {
            return Ok(input);
        }
        self.tries += 1;
        if self.tries > MOST_TRIES {
            return Err(Failure::Stuck);
        }
        self.stuck_at.get_or_insert(here);
        self.nearest = None;
        if self.tries % 3 != 1 {
            let side = if self.tries.is_multiple_of(3) { 1.0 } else { -1.0 };
            let across = (waypoint.at.xz() - here).normalize_or(DVec2::X).perp();
            self.dodge = Some((here + across * side * (0.6 + 0.15 * f64::from(self.tries)), 0.25));
        }
        Ok(Input { jump: self.dodge.is_none(), ..input })
    }
}

/// Whether a mark is that of a door which opens for a player who is nearer than this one is yet.
fn has_yet_to_notice(play: &Play, mark: &Mark) -> bool {
    let logic = &play.world().logic;
    let opens_by_itself = logic.part(mark.object).is_some_and(|part| part.role == Role::Door && part.sensor.is_some());
    opens_by_itself && mark.contact == Contact::Barred(false) && !logic.touched().contains(&mark.object)
}

/// Whether a lift or a hazard will stay as it is for long enough to get onto it, or past it. The waypoints start before
/// it.
fn lasts(play: &Play, mark: &Mark, waypoints: &[Waypoint]) -> bool {
    let logic = &play.world().logic;
    let is_mover = logic.part(mark.object).is_some_and(|part| part.role == Role::Mover);
    if !is_mover && mark.contact != Contact::Deadly {
        return true;
    }
    let mut seconds = 0.2;
    for ends in waypoints.windows(2).take_while(|ends| ends[1].marks.contains(mark)) {
        let running = ends[0].at.distance(ends[1].at) / Input::RUNNING_SPEED;
        seconds += if ends[1].traversal == Traversal::Walk { running } else { running.max(0.7) };
    }
    let mut later = logic.clone();
    [0.5, 1.0].into_iter().all(|share| {
        later.run_until(logic.time() + seconds * share);
        later.allows(mark)
    })
}
