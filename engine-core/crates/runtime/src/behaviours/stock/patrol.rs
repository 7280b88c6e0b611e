//! Walks its `Route` at `Speed`, or else there and back over a `Distance`. It finds its way around obstacles, and waits
//! for a player in its way.

use engine_assets::rig::Pace;
use engine_level::prelude::*;
use engine_map::ObjectId;
use engine_map::points::{Route, Stop};
use engine_map::syntax::relation::ROUTE as ROUTE_TYPE;
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::definition::Stock;
use super::shared::STARTS_STOPPED;
use super::spin::Motor;
use crate::behaviours::property::{ANY, NOT_NEGATIVE, StockProperty};
use crate::behaviours::spawning::Spawning;
use crate::pace_clips::PaceClips;
use crate::pose::Pose;
use crate::stature::BODY_HEIGHT;
use crate::volume::Volume;
use crate::wiring::{Connections, Context, Device, Effect, Part, Role, Touch};
use crate::wording;
use crate::world::{ActorBuilder, ActorId, Behaviour, ComponentId, Corner, Event, Way, World};

pub const ROUTE: StockProperty = StockProperty::object("Route", "The route that it walks, or a marker to walk to");
const DISTANCE: StockProperty =
    StockProperty::number("Distance", 6.0, ANY, "How far ahead it walks, if it has no Route");
const SPEED: StockProperty = StockProperty::number("Speed", 1.5, NOT_NEGATIVE, "Units a second");
const RADIUS: StockProperty =
    StockProperty::number("Radius", 2.0, NOT_NEGATIVE, "How near the player is when it meets them");
const CATCHES: StockProperty =
    StockProperty::flag("Catches", false, "It sends a player whom it meets back to their checkpoint");

pub const STOCK: Stock = Stock {
    events: &["met", "arrived"],
    actions: &["start", "stop"],
    properties: &[ROUTE, DISTANCE, SPEED, RADIUS, CATCHES, STARTS_STOPPED],
    goes_by_name: true,
    read,
    make,
    ..Stock::named("patrol")
};

/// It stops for a player who is ahead of it and this near.
const WAITING_DISTANCE: f64 = 1.3;
/// How fast it turns, in radians a second.
const TURNING_SPEED: f64 = 6.0;
/// At this speed or more, it runs.
const RUNNING_SPEED: f64 = 3.5;
/// How long it stands where it can get no nearer to a stop.
const SECONDS_TO_GIVE_UP: f64 = 1.0;

struct Guard {
    catches: bool,
}

struct Patrol {
    object: ObjectId,
    speed: f64,
    /// `None` if its model cannot be read.
    clips: Option<PaceClips>,
    /// It goes to each in turn, and then starts again.
    stops: Vec<Stop>,
    /// `None` before the first update.
    was_walking: Option<bool>,
}

/// How far it has come, which outlives its zone's sleep.
#[derive(Default)]
struct PatrolState {
    next_stop: usize,
    /// The corners that are left on the way there, the next one last. `None` until it has been told them.
    corners: Option<Vec<Corner>>,
    is_cut_off: bool,
    has_warned: bool,
    /// How far above what it stands on it was placed.
    clearance: Option<f64>,
    seconds_to_wait: f64,
}

fn read(spawning: &Spawning<'_>, connections: &Connections, part: &mut Part) {
    let catches = CATCHES.is_set(spawning);
    if catches || connections.has_output(part.id, &["met"]) {
        part.sensor = Some(Volume::sphere(part.home.location, RADIUS.amount(spawning)));
    }
    let stops = stops(spawning, part.home);
    if SPEED.amount(spawning) > 0.0 && stops.iter().any(|stop| stop.at.distance(part.home.location.xz()) >= 0.01) {
        part.role = Role::Patrol;
    } else if catches {
        part.role = Role::Hazard;
    }
    part.initial.is_running = !STARTS_STOPPED.is_set(spawning);
    part.device = Box::new(Guard { catches });
}

impl Device for Guard {
    fn act(&self, context: &mut Context<'_>, action: &str, value: Option<&str>) {
        Motor.act(context, action, value);
    }

    fn touch(&self, context: &mut Context<'_>, touch: Touch) {
        if matches!(touch, Touch::Enter | Touch::Appear) {
            context.fire("met");
            if self.catches {
                context.cause(Effect::Kill(context.me));
            }
        }
    }
}

fn make(spawning: &Spawning<'_>, part: &Part, actor: ActorBuilder) -> ActorBuilder {
    if part.role != Role::Patrol {
        return actor;
    }
    let Spawning { level, object, .. } = spawning;
    let model =
        level.map.declaration(object.zone().id(), object.type_name()).and_then(|declared| level.model(declared).ok());
    let clips = model.map(|model| PaceClips::of(&model, level.project.object_type(object.type_name())));
    let stops = stops(spawning, part.home);
    actor.behaviour(Patrol { object: part.id, speed: SPEED.amount(spawning), clips, stops, was_walking: None })
}

fn stops(spawning: &Spawning<'_>, home: Pose) -> Vec<Stop> {
    let places = match ROUTE.target(spawning) {
        Some(route) if route.type_name().folded() == ROUTE_TYPE => {
            let Route { mut stops, is_closed } = Route::of(&route);
            if !is_closed && stops.len() > 2 {
                stops.extend(stops.clone()[1..stops.len() - 1].iter().rev());
            }
            return stops;
        }
        Some(marker) => vec![marker.world_transform().pos.xz()],
        None if ROUTE.uid(spawning).is_some() => Vec::new(),
        None => typed_offsets(spawning, home).into_iter().map(|offset| home.location.xz() + offset).collect(),
    };
    places.into_iter().chain([home.location.xz()]).map(|at| Stop { at, wait: 0.0 }).collect()
}

/// The corners of a `Route` that is typed as numbers, or else the point that is `Distance` ahead.
fn typed_offsets(spawning: &Spawning<'_>, home: Pose) -> Vec<DVec2> {
    // Models face -Z.
    let ahead = (home.rotation * DVec3::NEG_Z).xz().normalize_or_zero() * DISTANCE.amount(spawning);
    let route = spawning.numbers(ROUTE.name).unwrap_or(ahead.to_array().into());
    let (pairs, left_over) = route.as_chunks();
    if !left_over.is_empty() {
        spawning.warn("its Route must be pairs of X and Z");
    }
    pairs.iter().copied().map(DVec2::from).collect()
}

impl Behaviour for Patrol {
    fn update(&mut self, me: ActorId, world: &mut World, seconds: f64) {
        let Some(mut progress) = world.kept::<PatrolState>(me).map(std::mem::take) else { return };
        let flags = world.logic.flags(self.object);
        let is_walking = if !flags.is_running || !flags.is_there() {
            Some(false)
        } else if progress.seconds_to_wait > 0.0 {
            progress.seconds_to_wait -= seconds;
            Some(false)
        } else {
            self.ask_the_way(me, world, &mut progress);
            self.walk(me, world, &mut progress, seconds)
        };
        if let Some(is_walking) = is_walking {
            self.animate(me, world, is_walking);
        }
        if let Some(kept) = world.kept(me) {
            *kept = progress;
        }
    }
}

impl Patrol {
    /// Sees to it that it has a way to its next stop, or soon will.
    fn ask_the_way(&self, me: ActorId, world: &mut World, progress: &mut PatrolState) {
        let is_shut = |corner: &Corner| !corner.marks.iter().all(|mark| world.logic.allows(mark));
        if progress.corners.as_ref().is_some_and(|corners| !corners.last().is_some_and(is_shut)) {
            return;
        }
        progress.corners = None;
        let Some(location) = world.actor(me).map(|actor| actor.pose.location) else { return };
        let stop = self.stops[progress.next_stop % self.stops.len()].at;
        let feet = location - DVec3::Y * progress.clearance.unwrap_or(0.0);
        let corners = match world.ways.take(me, feet, stop) {
            None => return,
            Some(Way::Along { floor, mut corners, arrives }) => {
                progress.clearance.get_or_insert(location.y - floor);
                progress.is_cut_off = !arrives;
                corners.reverse();
                corners
            }
            Some(Way::Straight) => {
                let clearance = world.ground_height(location).map_or(0.0, |ground| location.y - ground);
                // One who is in a cave keeps their own level.
                let is_on_ground = *progress.clearance.get_or_insert(clearance) > -BODY_HEIGHT;
                progress.is_cut_off = false;
                vec![Corner { at: stop.extend(feet.y).xzy(), is_on_ground, marks: Vec::new() }]
            }
        };
        progress.corners = Some(corners);
    }

    /// Takes a step. Gives whether it walks, or `None` while it waits to be told the way.
    fn walk(&self, me: ActorId, world: &mut World, progress: &mut PatrolState, seconds: f64) -> Option<bool> {
        let pose = world.actor(me)?.pose;
        let corners = progress.corners.as_mut()?;
        let clearance = DVec3::Y * progress.clearance.unwrap_or(0.0);
        let mut feet = pose.location - clearance;
        let mut direction = DVec2::ZERO;
        let mut stride = self.speed * seconds;
        while let Some(corner) = corners.last().filter(|_| stride > 0.0) {
            let (ahead, distance) = (corner.at - feet).xz().normalize_and_length();
            if distance > 1e-6 {
                direction = ahead;
            }
            if is_player_ahead(world, me, direction) {
                return Some(false);
            }
            feet = feet.lerp(corner.at, (stride / distance.max(1e-9)).min(1.0));
            if let Some(ground) = world.ground_height(feet).filter(|_| corner.is_on_ground) {
                feet.y = ground;
            }
            stride -= distance;
            if stride >= 0.0 {
                corners.pop();
            }
        }
        if corners.is_empty() {
            self.arrive(world, progress);
        }
        let actor = world.actor_mut(me)?;
        actor.pose.location = feet + clearance;
        if direction != DVec2::ZERO {
            let facing = DQuat::from_rotation_y((-direction.x).atan2(-direction.y));
            actor.pose.rotation = pose.rotation.rotate_towards(facing, TURNING_SPEED * seconds);
        }
        Some(true)
    }

    fn arrive(&self, world: &mut World, progress: &mut PatrolState) {
        let stop = self.stops[progress.next_stop % self.stops.len()];
        progress.corners = None;
        progress.next_stop = (progress.next_stop + 1) % self.stops.len();
        progress.seconds_to_wait = stop.wait;
        if !progress.is_cut_off {
            return world.logic.fire(self.object, "arrived");
        }
        progress.seconds_to_wait = stop.wait.max(SECONDS_TO_GIVE_UP);
        if !std::mem::replace(&mut progress.has_warned, true)
            && let Some(title) = world.logic.circuit().map(|circuit| circuit.title(self.object))
        {
            let at = wording::ground_point(stop.at);
            world.send(Event::Warning(format!("{title} finds no way to {at}, and goes as near as it can")));
        }
    }

    fn animate(&mut self, me: ActorId, world: &mut World, is_walking: bool) {
        if self.was_walking.replace(is_walking) != Some(is_walking)
            && let Some(clips) = &self.clips
            && let Some(actor) = world.actor_mut(me)
        {
            let pace = if self.speed >= RUNNING_SPEED { Pace::Run } else { Pace::Walk };
            clips.play(actor, ComponentId::ROOT, if is_walking { pace } else { Pace::Idle }, 1.0);
        }
    }
}

fn is_player_ahead(world: &World, me: ActorId, direction: DVec2) -> bool {
    let Some(to_feet) = world.towards_player(me) else { return false };
    let nearest = to_feet.with_y(0.0_f64.clamp(to_feet.y, to_feet.y + BODY_HEIGHT));
    nearest.length() <= WAITING_DISTANCE && to_feet.xz().dot(direction) > 0.0
}
