//! Finds the player's way to a point, pulling levers and fetching keys if there is no other.

use engine_base::progress::Cancelled;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::Scene;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::route;
use super::search::Search;
use super::setting::{Setting, start_spots};
use crate::autopilot::{Itinerary, Leg, Task};
use crate::navigation::{Corridor, NavMesh, Navigator, PathQuery, PolyId, Spot, Step, Traversal, find_path};
use crate::start::Start;
use crate::wiring::{Contact, Logic, Mark, Role};

/// A polygon that is no further than this from a point is at it.
const AT: f64 = 0.15;

/// The way that sets nothing off, and so needs only the tiles along it.
struct Direct<'a> {
    logic: Logic,
    ends: &'a [Spot],
}

impl PathQuery for Direct<'_> {
    fn stage_after(&self, mesh: &NavMesh, _: usize, step: &Step) -> Option<usize> {
        let sets_off = |mark: &Mark| {
            let is_wired = !mesh.circuit().connections.outputs(mark.object).is_empty();
            let acts = || {
                self.logic
                    .part(mark.object)
                    .is_some_and(|part| matches!(part.role, Role::Goal | Role::Transport(_) | Role::Door))
            };
            matches!(mark.contact, Contact::On(_)) || (mark.contact == Contact::Inside && (is_wired || acts()))
        };
        let mut marks = mesh.label_of(step.to).iter().chain(step.crossing.marks());
        (step.crossing.traversal() != Traversal::Fall && marks.all(|mark| self.logic.allows(mark) && !sets_off(mark)))
            .then_some(0)
    }

    fn is_done(&self, _: &NavMesh, _: usize, poly: PolyId) -> bool {
        self.ends.iter().any(|end| end.poly == poly)
    }

    fn heading(&self, _: usize) -> (DVec3, f64) {
        (self.ends[0].at, 0.0)
    }
}

/// The way from a start to an X and Z, on whichever floor is nearest. `None` if there is none.
pub fn find_way(level: &Level, start: Start, to: DVec2) -> Result<Option<Itinerary>, Cancelled> {
    let mut navigator = Navigator::default();
    let mesh = navigator.mesh(level, &Scene::default());
    let Ok(starts) = start_spots(mesh, start) else { return Ok(None) };
    let zones: Vec<_> = (0..mesh.level().map.locations().all().len()).filter_map(|own| mesh.zone_at(own, to)).collect();
    let mut ends: Vec<_> = zones.into_iter().flat_map(|zone| mesh.spots_near(zone, to)).collect();
    ends.retain(|end| end.at.xz().distance(to) <= AT);
    if ends.is_empty() {
        return Ok(None);
    }
    if let Some(leg) = direct_way(mesh, starts[0], &ends) {
        return Ok(Some(Itinerary { legs: vec![leg] }));
    }
    let setting = Setting::of(mesh, starts)?;
    let ends: Vec<_> = ends.into_iter().filter_map(|end| Some((setting.region_of(mesh, end.poly)?, end))).collect();
    let end_in = |region: usize| ends.iter().find(|(own, _)| *own == region).map(|(_, end)| *end);
    let search = Search::run(&setting, mesh, |region| end_in(region).is_some())?;
    let Some(node) = search.found else { return Ok(None) };
    let end = end_in(search.nodes[node].region);
    Ok(Some(route::itinerary(&setting, mesh, &search.moves_to(node), false, end)))
}

fn direct_way(mesh: &mut NavMesh, from: Spot, ends: &[Spot]) -> Option<Leg> {
    let circuit = mesh.circuit().clone();
    let query = Direct { logic: Logic::start(circuit.clone(), circuit.connections.clone()), ends };
    let path = Some(find_path(mesh, from, &query)).filter(|path| path.arrives)?;
    let mut corridor = Corridor::along(mesh, from, &path);
    let at = ends.iter().find(|end| end.poly == corridor.poly())?.at;
    corridor.pass(mesh, at);
    Some(Leg {
        waypoints: corridor.straightened(),
        task: Task::Arrive,
        from: from.at,
        at,
        object: None,
        text: "arrive".to_owned(),
    })
}
