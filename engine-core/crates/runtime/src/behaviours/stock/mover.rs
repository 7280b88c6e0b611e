//! A lift or a platform, which carries the player between its place and a far end. With no wire to move it, it
//! shuttles.

use engine_level::prelude::*;
use engine_map::points::Route;
use engine_map::syntax::relation::ROUTE;
use glam::{DVec3, Vec3Swizzles};

use super::definition::Stock;
use super::shared::STARTS_STOPPED;
use crate::behaviours::property::{ANY, StockProperty};
use crate::behaviours::spawning::Spawning;
use crate::pose::Pose;
use crate::wiring::{Alarm, Connections, Context, Device, Part, Role, Touch};

const TO: StockProperty = StockProperty::object("To", "The marker that it goes to, or the route that it goes along");
const RISE: StockProperty = StockProperty::number("Rise", 4.0, ANY, "How far up it goes, if it has no To");
const SPEED: StockProperty = StockProperty::number("Speed", 2.0, [0.01, 30.0], "Units a second");
const WAIT: StockProperty =
    StockProperty::number("Wait", 2.0, [0.5, 3600.0], "The seconds that it rests at each end, while it shuttles");

/// The events that happen as it comes to its ends.
pub const ARRIVALS: [&str; 2] = ["arrived", "returned"];

pub const STOCK: Stock = Stock {
    events: &[ARRIVALS[0], ARRIVALS[1], "boarded", "left"],
    actions: &["go", "return", "toggle", "start", "stop"],
    properties: &[TO, RISE, SPEED, WAIT, STARTS_STOPPED],
    starts_by_itself: true,
    read,
    ..Stock::named("mover")
};

struct Mover {
    /// The seconds after it set out at which it is at each corner, and how far that is from its home.
    timetable: Vec<(f64, DVec3)>,
    travel_time: f64,
    wait: f64,
}

fn read(spawning: &Spawning<'_>, connections: &Connections, part: &mut Part) {
    let speed = SPEED.amount(spawning);
    let mut timetable = vec![(0.0, DVec3::ZERO)];
    let corners = corners(spawning, part.home.location);
    for (index, &(corner, wait)) in corners.iter().enumerate() {
        let (time, last) = timetable[timetable.len() - 1];
        let arrival = time + last.distance(corner) / speed;
        timetable.push((arrival, corner));
        if wait > 0.0 && index + 1 < corners.len() {
            timetable.push((arrival + wait, corner));
        }
    }
    let travel_time = timetable[timetable.len() - 1].0.max(0.05);
    part.role = Role::Mover;
    part.initial.is_running =
        !STARTS_STOPPED.is_set(spawning) && !connections.has_input(part.id, &["go", "return", "toggle", "start"]);
    part.travel_time = Some(travel_time);
    part.device = Box::new(Mover { timetable, travel_time, wait: WAIT.amount(spawning) });
}

/// The corners of its way, counted from its home, each with the seconds that it waits there.
fn corners(spawning: &Spawning<'_>, home: DVec3) -> Vec<(DVec3, f64)> {
    match TO.target(spawning) {
        Some(route) if route.type_name().folded() == ROUTE => {
            let stops = Route::of(&route).stops;
            stops.iter().map(|stop| ((stop.at - home.xz()).extend(0.0).xzy(), stop.wait)).collect()
        }
        Some(marker) => vec![(marker.world_transform().pos - home, 0.0)],
        None => vec![(DVec3::Y * RISE.amount(spawning), 0.0)],
    }
}

impl Device for Mover {
    fn start(&self, context: &mut Context<'_>) {
        if context.flags.is_running {
            context.set_alarm(self.wait, Alarm::Wait);
        }
    }

    fn act(&self, context: &mut Context<'_>, action: &str, _: Option<&str>) {
        let was_on = context.flags.is_on;
        let (is_running, is_on) = match action {
            "go" => (false, true),
            "return" | "stop" => (false, false),
            "toggle" => (false, !was_on),
            "start" if context.flags.is_running || context.flags.is_moving => (true, was_on),
            "start" => (true, !was_on),
            _ => return,
        };
        context.flags.is_running = is_running;
        context.head_for(is_on, self.travel_time);
    }

    fn touch(&self, context: &mut Context<'_>, touch: Touch) {
        match touch {
            Touch::Enter | Touch::Appear => context.fire("boarded"),
            Touch::Stay => {}
            Touch::Leave => context.fire("left"),
        }
    }

    fn wake(&self, context: &mut Context<'_>, alarm: Alarm) {
        match alarm {
            Alarm::Arrival => {
                context.fire(ARRIVALS[usize::from(!context.flags.is_on)]);
                self.start(context);
            }
            Alarm::Wait if context.flags.is_running => drop(context.head_for(!context.flags.is_on, self.travel_time)),
            Alarm::Wait => {}
        }
    }

    fn pose(&self, home: Pose, progress: f64) -> Pose {
        let time = progress * self.travel_time;
        let next = self.timetable.partition_point(|(arrival, _)| *arrival <= time);
        let (since, from) = self.timetable[next.max(1) - 1];
        let offset =
            self.timetable.get(next).map_or(from, |(until, to)| from.lerp(*to, (time - since) / (until - since)));
        Pose { location: home.location + offset, ..home }
    }
}
