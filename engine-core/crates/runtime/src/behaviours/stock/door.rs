//! Swings about its origin, or slides: for a player who is near, for one who uses it, or for a wire.

use engine_level::terrain::noise::smoothstep;
use glam::{DQuat, DVec3};

use super::definition::Stock;
use super::shared::{self, KEY, NEEDS, SPENDS};
use crate::behaviours::property::{NOT_NEGATIVE, SECONDS, StockProperty};
use crate::behaviours::spawning::Spawning;
use crate::pose::Pose;
use crate::volume::Volume;
use crate::wiring::{Alarm, Connections, Context, Device, Effect, Lock, Part, Role, Touch};

const OPENS: StockProperty = StockProperty::choice("Opens", &["inwards", "outwards"], "Which way it swings");
const SLIDES: StockProperty = StockProperty::choice(
    "Slides",
    &["no", "up", "down", "left", "right"],
    "Which way it slides, by its own size, instead of swinging",
);
const RADIUS: StockProperty =
    StockProperty::number("Radius", 3.0, NOT_NEGATIVE, "How near the player must come, unless a wire opens it");
const BY_HAND: StockProperty = StockProperty::flag("ByHand", false, "The player opens and shuts it by using it");
const OPENING_TIME: StockProperty = StockProperty::number("OpeningTime", 0.6, SECONDS, "The seconds that it takes");
const STARTS_OPEN: StockProperty = StockProperty::flag("StartsOpen", false, "It is open as play starts");
const STARTS_LOCKED: StockProperty =
    StockProperty::flag("StartsLocked", false, "Nothing opens it until a wire unlocks it");

pub const STOCK: Stock = Stock {
    events: &["opened", "closed", Lock::REFUSED],
    actions: &["open", "close", "toggle", "lock", "unlock"],
    properties: &[OPENS, SLIDES, BY_HAND, RADIUS, OPENING_TIME, NEEDS, SPENDS, KEY, STARTS_OPEN, STARTS_LOCKED],
    goes_by_name: true,
    read,
    ..Stock::named("door")
};

/// How far it swings, in radians.
const SWING: f64 = 1.66;
/// The share of its size that it slides by. The rest stays in sight, so that the player can tell a door from a gap.
const SLIDE: f64 = 0.97;

struct Door {
    lock: Lock,
    seconds: f64,
    is_by_hand: bool,
    /// How far it has turned when it is wide open, in radians.
    angle: f64,
    /// How far it has moved then.
    shift: DVec3,
}

fn read(spawning: &Spawning<'_>, connections: &Connections, part: &mut Part) {
    let sides = part.body.matrix().matrix3;
    let width = if sides.z_axis.length() > sides.x_axis.length() { sides.z_axis } else { sides.x_axis };
    let shift = match SLIDES.words(spawning).as_str() {
        "up" => sides.y_axis,
        "down" => -sides.y_axis,
        "left" => -width,
        "right" => width,
        _ => DVec3::ZERO,
    } * SLIDE;
    let swing = if OPENS.words(spawning) == "outwards" { SWING } else { -SWING };
    let door = Door {
        lock: shared::lock(spawning),
        seconds: OPENING_TIME.amount(spawning),
        is_by_hand: BY_HAND.is_set(spawning),
        angle: if shift == DVec3::ZERO { swing } else { 0.0 },
        shift,
    };
    if door.is_by_hand {
        part.prompt = shared::prompt(spawning, "Open or shut");
    } else if !connections.has_input(part.id, &["open", "toggle"]) {
        part.sensor = Some(Volume::sphere(part.home.location, RADIUS.amount(spawning)));
    }
    part.role = Role::Door;
    part.initial.is_on = STARTS_OPEN.is_set(spawning);
    part.initial.is_locked = STARTS_LOCKED.is_set(spawning);
    part.lock = door.lock.clone();
    part.travel_time = Some(door.seconds);
    part.device = Box::new(door);
}

impl Door {
    fn set_open(&self, context: &mut Context<'_>, is_open: bool) {
        if context.head_for(is_open, self.seconds) && is_open {
            context.cause(Effect::Opened(context.me));
        }
    }
}

impl Device for Door {
    fn act(&self, context: &mut Context<'_>, action: &str, _: Option<&str>) {
        match action {
            "open" | "toggle" if !context.flags.is_on => {
                let may_open = self.lock.admit(context);
                self.set_open(context, may_open);
            }
            "close" | "toggle" => self.set_open(context, false),
            "lock" => context.flags.is_locked = true,
            "unlock" => context.flags.is_locked = false,
            _ => {}
        }
    }

    fn touch(&self, context: &mut Context<'_>, touch: Touch) {
        let is_open = self.lock.admit_on(touch, context);
        self.set_open(context, is_open);
    }

    fn operate(&self, context: &mut Context<'_>) {
        if self.is_by_hand {
            self.set_open(context, !context.flags.is_on);
        }
    }

    fn wake(&self, context: &mut Context<'_>, _: Alarm) {
        context.fire(if context.flags.is_on { "opened" } else { "closed" });
    }

    fn pose(&self, home: Pose, progress: f64) -> Pose {
        let share = smoothstep(progress, 0.0, 1.0);
        Pose {
            location: home.location + self.shift * share,
            rotation: home.rotation * DQuat::from_rotation_y(self.angle * share),
            ..home
        }
    }
}
