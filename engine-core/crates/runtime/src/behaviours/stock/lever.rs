//! Tilts about its origin each time that the player uses it, and stays there.

use glam::DQuat;

use super::definition::Stock;
use super::shared::{self, KEY, NEEDS, PROMPT, SPENDS};
use crate::behaviours::property::StockProperty;
use crate::behaviours::spawning::Spawning;
use crate::pose::Pose;
use crate::wiring::{Connections, Context, Device, Lock, Part};

const TILT: StockProperty =
    StockProperty::number("Tilt", 60.0, [-180.0, 180.0], "The degrees that it turns about its X");
const STARTS_PULLED: StockProperty = StockProperty::flag("StartsPulled", false, "It is pulled as play starts");

pub const STOCK: Stock = Stock {
    events: &["pulled", "released", Lock::REFUSED],
    actions: &["pull", "release"],
    properties: &[PROMPT, TILT, NEEDS, SPENDS, KEY, STARTS_PULLED],
    read,
    ..Stock::named("lever")
};

const SECONDS_TO_TILT: f64 = 0.25;

struct Lever {
    tilt: f64,
}

fn read(spawning: &Spawning<'_>, _: &Connections, part: &mut Part) {
    part.prompt = shared::prompt(spawning, "Pull the lever");
    part.lock = shared::lock(spawning);
    part.initial.is_on = STARTS_PULLED.is_set(spawning);
    part.travel_time = Some(SECONDS_TO_TILT);
    part.device = Box::new(Lever { tilt: TILT.amount(spawning).to_radians() });
}

fn set_pulled(context: &mut Context<'_>, is_pulled: bool) {
    if context.head_for(is_pulled, SECONDS_TO_TILT) {
        context.fire(if is_pulled { "pulled" } else { "released" });
    }
}

impl Device for Lever {
    fn act(&self, context: &mut Context<'_>, action: &str, _: Option<&str>) {
        match action {
            "pull" => set_pulled(context, true),
            "release" => set_pulled(context, false),
            _ => {}
        }
    }

    fn operate(&self, context: &mut Context<'_>) {
        set_pulled(context, !context.flags.is_on);
    }

    fn pose(&self, home: Pose, progress: f64) -> Pose {
        // Models face -Z, so this brings its top towards whoever stands before it.
        Pose { rotation: home.rotation * DQuat::from_rotation_x(-self.tilt * progress), ..home }
    }
}
