//! The behaviours that every game has.

use engine_map::project::needs::{self, NEEDS};
use engine_map::project::{Collision, Project};
use engine_map::syntax::name::same_word;
use engine_map::syntax::number;
use engine_map::{Name, Object};
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::behaviours::values_of;
use super::{Actor, ActorBuilder, ActorId, Behaviours, Component, ComponentId, Event, Spawning, World};

/// The names that a type's `behaviour` can have in any game.
pub const STOCK_BEHAVIOURS: &[&str] = &[PLAYER_START, "spin", "pick_up", "door", "patrol", PORTAL];
pub(super) const PLAYER_START: &str = "player_start";

const DOOR_SWING: f64 = 1.66;
const DOOR_SECONDS: f64 = 0.6;
const PORTAL: &str = "portal";
/// The property that says where a portal leads.
pub const DESTINATION: &str = "Zone";
/// A portal has its destination loaded from this far away.
const PORTAL_NOTICE: f64 = 40.0;

pub fn register(behaviours: &mut Behaviours) {
    behaviours.register(PLAYER_START, |_, actor| actor.with_root(|_| Component::empty()));
    behaviours.register("spin", spin);
    behaviours.register("pick_up", pick_up);
    behaviours.register("door", door);
    behaviours.register("patrol", patrol);
    behaviours.register(PORTAL, portal);
}

pub(super) fn is_stock(behaviour: &str) -> bool {
    STOCK_BEHAVIOURS.iter().any(|stock| same_word(stock, behaviour))
}

/// Whether any part of the player is within some distance of an actor's origin.
fn is_near(world: &World, me: ActorId, distance: f64) -> bool {
    world
        .towards_player(me)
        .is_some_and(|feet| feet.with_y(0.0_f64.clamp(feet.y, feet.y + super::body::HEIGHT)).length() <= distance)
}

fn with_actor(world: &mut World, me: ActorId, change: impl FnOnce(&mut Actor)) {
    if let Some(actor) = world.actor_mut(me) {
        change(actor);
    }
}

/// `Needs = coin; 5;`, or `Needs = key;` for one.
struct Lock(Option<(String, f64)>);

impl Lock {
    fn of(spawning: &Spawning<'_>) -> Self {
        let values = spawning.values(NEEDS).unwrap_or_default();
        let (names, amounts) = needs::parts(&values);
        if names.len() > 1 || amounts.len() > names.len() {
            spawning.warn("its Needs must be one type, and how many");
        }
        let current = |name: &&str| spawning.level.project.current_name(&Name::new(name)).to_string();
        Self(names.first().map(|name| (current(name), amounts.first().copied().unwrap_or(1.0))))
    }

    /// `None` if it lets the player through.
    fn refusal(&self, world: &World) -> Option<Event> {
        let (name, amount) = self.0.as_ref()?;
        Some(amount - world.count(name))
            .filter(|lacking| *lacking > 0.0)
            .map(|lacking| Event::Locked { name: name.clone(), lacking })
    }
}

fn spin(spawning: &Spawning<'_>, actor: ActorBuilder) -> ActorBuilder {
    let speed = spawning.number("Speed").unwrap_or(90.0).to_radians();
    actor.behaviour(move |me, world: &mut World, seconds: f64| {
        with_actor(world, me, |actor| {
            actor.pose.rotation = (DQuat::from_rotation_y(speed * seconds) * actor.pose.rotation).normalize()
        });
    })
}

fn pick_up(spawning: &Spawning<'_>, actor: ActorBuilder) -> ActorBuilder {
    let name = spawning.level.project.current_name(spawning.object.type_name()).to_string();
    let worth = spawning.number("Worth").unwrap_or(1.0);
    let radius = spawning.number("Radius").unwrap_or(1.2);
    spin(spawning, actor).with_root(|root| root.solid(Collision::None)).behaviour(move |me, world: &mut World, _| {
        if is_near(world, me, radius) {
            world.add_to_count(&name, worth);
            world.send(Event::PickedUp { name: name.clone(), worth });
            world.destroy(me);
        }
    })
}

fn door(spawning: &Spawning<'_>, actor: ActorBuilder) -> ActorBuilder {
    let (lock, radius) = (Lock::of(spawning), spawning.number("Radius").unwrap_or(3.0));
    let way = spawning.values("Opens").map_or("inwards".to_owned(), |values| values.join(" "));
    let is_outwards = same_word(&way, "outwards");
    if !is_outwards && !same_word(&way, "inwards") {
        spawning.warn("its Opens must be inwards or outwards");
    }
    let (shut, mut openness, mut was_near, mut was_wanted) = (actor.0.pose.rotation, 0.0_f64, false, false);
    actor.behaviour(move |me, world: &mut World, seconds: f64| {
        let (is_near, refusal) = (is_near(world, me, radius), lock.refusal(world));
        let is_wanted = is_near && refusal.is_none();
        match refusal {
            Some(refusal) if is_near && !was_near => world.send(refusal),
            None if is_wanted && !was_wanted => world.send(Event::Opened(me)),
            _ => {}
        }
        (was_near, was_wanted) = (is_near, is_wanted);
        openness = (openness + if is_wanted { seconds } else { -seconds } / DOOR_SECONDS).clamp(0.0, 1.0);
        let angle =
            engine_level::terrain::noise::ramp(openness, 0.0, 1.0) * if is_outwards { DOOR_SWING } else { -DOOR_SWING };
        with_actor(world, me, |actor| actor.pose.rotation = shut * DQuat::from_rotation_y(angle));
    })
}

fn patrol(spawning: &Spawning<'_>, actor: ActorBuilder) -> ActorBuilder {
    let (home, speed) = (actor.0.pose, spawning.number("Speed").unwrap_or(1.5));
    // Models face -Z.
    let ahead = (home.rotation * DVec3::NEG_Z).xz().normalize_or_zero() * spawning.number("Distance").unwrap_or(6.0);
    let route = spawning.numbers("Route").unwrap_or(ahead.to_array().into());
    let (corners, odd) = route.as_chunks();
    if !odd.is_empty() {
        spawning.warn("its Route must be pairs of X and Z");
    }
    let corners: Vec<_> =
        corners.iter().copied().map(DVec2::from).chain([DVec2::ZERO]).map(|by| home.location.xz() + by).collect();
    if speed <= 0.0 || corners.iter().all(|corner| corner.distance(home.location.xz()) < 0.01) {
        return actor;
    }
    let (mut next, mut clearance, mut was_walking) = (0, None, None);
    actor.behaviour(move |me, world: &mut World, seconds: f64| {
        let Some(pose) = world.actor(me).map(|actor| actor.pose) else { return };
        let (way, left) = (corners[next] - pose.location.xz()).normalize_and_length();
        let is_walking =
            !(is_near(world, me, 1.3) && world.towards_player(me).is_some_and(|it| it.xz().dot(way) > 0.0));
        let stride = if is_walking { (speed * seconds).min(left) } else { 0.0 };
        next = (next + usize::from(stride >= left)) % corners.len();
        let clearance =
            *clearance.get_or_insert_with(|| world.ground_height(pose.location).map_or(0.0, |it| pose.location.y - it));
        let mut location = pose.location + (way * stride).extend(0.0).xzy();
        location.y = world.ground_height(location).map_or(location.y, |ground| ground + clearance);
        with_actor(world, me, |actor| {
            let facing = if left > 0.0 { DQuat::from_rotation_y((-way.x).atan2(-way.y)) } else { pose.rotation };
            (actor.pose.location, actor.pose.rotation) =
                (location, pose.rotation.rotate_towards(facing, 6.0 * seconds));
            if was_walking.replace(is_walking) != Some(is_walking) {
                actor.play_clip(ComponentId::ROOT, if is_walking { "walk" } else { "stand" }, 1.0);
            }
        });
    })
}

pub fn is_portal(project: &Project, name: &Name) -> bool {
    let behaviour = project.object_type(name).and_then(|listed| listed.behaviour.as_deref());
    [Some(project.current_name(name).as_str()), behaviour].into_iter().flatten().any(|it| same_word(it, PORTAL))
}

/// The number of the zone that an object leads to, if it is a stock portal that names one.
pub fn destination(project: &Project, object: Object<'_>) -> Option<u32> {
    let values = is_portal(project, object.type_name()).then(|| values_of(project, &object, DESTINATION))??;
    zone_number(number::parse(values.first()?)?)
}

fn zone_number(number: f64) -> Option<u32> {
    Some(number as u32).filter(|whole| f64::from(*whole) == number)
}

fn portal(spawning: &Spawning<'_>, actor: ActorBuilder) -> ActorBuilder {
    let named = spawning.number(DESTINATION).and_then(zone_number);
    let Some(zone) = named.filter(|number| spawning.level.map.zone_numbered(*number).is_some()) else {
        spawning.warn("its Zone is not the number of a zone");
        return actor;
    };
    let at = spawning.numbers("At").and_then(|numbers| {
        let pair = <[f64; 2]>::try_from(numbers).map_err(|_| spawning.warn("its At must be an X and a Z"));
        pair.ok().map(DVec2::from)
    });
    // One who arrives in a portal must step out of it before it works.
    let (lock, radius, mut was_inside) = (Lock::of(spawning), spawning.number("Radius").unwrap_or(1.0), true);
    actor.behaviour(move |me, world: &mut World, _| {
        if is_near(world, me, PORTAL_NOTICE) {
            world.expect_player_in(zone);
        }
        let is_inside = is_near(world, me, radius);
        if !std::mem::replace(&mut was_inside, is_inside) && is_inside {
            match lock.refusal(world) {
                Some(refusal) => world.send(refusal),
                None => world.send_player_to(zone, at),
            }
        }
    })
}
