//! Where a move takes the player, and while something is still to come, how long that takes.

use foldhash::HashMap;
use glam::Vec3Swizzles;

use super::setting::Setting;
use super::situation::{Move, Situation};
use super::through::way_through;
use crate::navigation::{NavMesh, PolyId, Spot, Traversal};
use crate::player::Input;
use crate::player::input::InputExt;

/// The player is taken to be a little slower than they are, so that a race is only proven if it can be won.
const SPEED: f64 = 0.95 * Input::RUNNING_SPEED;
const SECONDS_A_HOP: f64 = 0.7;
const SECONDS_TO_USE: f64 = 0.1;
/// The most ways that one search measures.
const MOST_WAYS: usize = 4000;
/// How far ahead it looks for the end of what is to come.
const HORIZON: f64 = 3600.0;

#[derive(Default)]
pub struct Stopwatch {
    /// The end of each way that has been measured, and its seconds, by its start, its end, and the move's edge if it
    /// has one.
    known: HashMap<(PolyId, PolyId, Option<usize>), (Spot, f64)>,
    /// The situation that was last asked about, by its key, with the seconds until all is still.
    horizon: Option<(u64, f64)>,
}

impl Stopwatch {
    pub fn is_worn_out(&self) -> bool {
        self.known.len() >= MOST_WAYS
    }

    /// `None` if all will be still before the player can be there. Waiting first then comes to the same.
    pub fn time(
        &mut self,
        setting: &Setting,
        mesh: &mut NavMesh,
        from: &Situation,
        chosen: Move,
    ) -> Option<(Spot, f64)> {
        let region = &setting.regions.all[from.region];
        let (edge, spot) = match chosen {
            Move::Go(index) => (Some(index), region.edges[index].entry_nearest(from.spot.at)),
            Move::Visit(index) => (None, region.contents[index].spot),
            Move::Wait | Move::Die(_) => return Some((from.spot, 0.0)),
            Move::Ride(mover, _) => return Some((from.spot, setting.circuit.part(mover)?.travel_time?)),
        };
        if !from.is_timed() {
            return Some((spot, 0.0));
        }
        if from.spot.at.xz().distance(spot.at.xz()) / SPEED > self.seconds_until_still(from) {
            return None;
        }
        Some(*self.known.entry((from.spot.poly, spot.poly, edge)).or_insert_with(|| {
            let edges = Vec::from_iter(edge.map(|index| &region.edges[index]));
            let (waypoints, end) =
                way_through(setting, mesh, (from.region, from.spot), &edges, edge.is_none().then_some(spot));
            let mut seconds = if edge.is_none() { SECONDS_TO_USE } else { 0.0 };
            let mut last = from.spot.at;
            for waypoint in waypoints {
                let running = last.xz().distance(waypoint.at.xz()) / SPEED;
                seconds += match waypoint.traversal {
                    Traversal::Walk => running,
                    Traversal::Wrap(_) => 0.0,
                    Traversal::Jump | Traversal::Vault | Traversal::Drop | Traversal::Fall => {
                        running.max(SECONDS_A_HOP)
                    }
                };
                last = waypoint.at;
            }
            (end, seconds)
        }))
    }

    fn seconds_until_still(&mut self, from: &Situation) -> f64 {
        const MOST_EVENTS: usize = 32;
        if let Some((_, seconds)) = self.horizon.filter(|(key, _)| *key == from.key) {
            return seconds;
        }
        let mut later = (*from.logic).clone();
        let mut seconds = HORIZON;
        for _ in 0..MOST_EVENTS {
            let Some((wait, _)) = later.pending().next() else {
                seconds = later.time() - from.logic.time();
                break;
            };
            later.run_until(later.time() + wait);
        }
        self.horizon.insert((from.key, seconds)).1
    }
}
