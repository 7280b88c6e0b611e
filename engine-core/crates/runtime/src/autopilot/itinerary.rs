//! A route through a level, as a player would be told it.

use engine_map::ObjectId;
use glam::DVec3;

use crate::navigation::{Traversal, Waypoint};

#[derive(Clone, Debug, Default)]
pub struct Itinerary {
    pub legs: Vec<Leg>,
}

/// A way to somewhere, and what is done there.
#[derive(Clone, Debug)]
pub struct Leg {
    pub(crate) waypoints: Vec<Waypoint>,
    pub(crate) task: Task,
    /// Where the way starts, and where it ends.
    pub from: DVec3,
    pub at: DVec3,
    /// What it is about, if anything, and the words for it, such as "use the lever at 3, 4".
    pub object: Option<ObjectId>,
    pub text: String,
}

/// What the player does at the end of a leg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Task {
    /// Do nothing but be there.
    Arrive,
    Use(ObjectId),
    /// Jump on the spot.
    Leap,
    Wait(f64),
    /// Stay on a lift until it rests at one end, where the player is at some point.
    Ride {
        mover: ObjectId,
        end: bool,
        to: DVec3,
    },
    /// Be sent elsewhere by a portal or a teleport.
    BeSent,
    /// Have the floor go, and land at some height.
    Fall(f64),
    Finish,
}

impl Itinerary {
    /// How far it goes on foot.
    pub fn length(&self) -> f64 {
        self.legs
            .iter()
            .flat_map(Leg::lines)
            .map(|line| line.windows(2).map(|ends| ends[0].distance(ends[1])).sum::<f64>())
            .sum()
    }
}

impl Leg {
    /// Its way, to draw. That is one line, unless a link leads to a zone that lies elsewhere.
    pub fn lines(&self) -> Vec<Vec<DVec3>> {
        let mut lines = vec![vec![self.from]];
        for waypoint in &self.waypoints {
            match lines.last_mut() {
                Some(line) if !matches!(waypoint.traversal, Traversal::Wrap(_)) => line.push(waypoint.at),
                _ => lines.push(vec![waypoint.at]),
            }
        }
        lines
    }
}
