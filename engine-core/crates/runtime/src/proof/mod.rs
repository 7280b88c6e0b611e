//! The proof that a level can be finished.
//!
//! It floods the navmesh from the start, and draws that together into `regions`, within each of which the player can
//! roam with nothing happening. A **situation** is a region and a state of the level's own logic. The `search` tries
//! each move from each situation on the `simulator`, so levers that undo each other, keys that are used up and doors
//! that shut again all count. `relevance` keeps that small, by leaving out the wires that can change nothing that is
//! asked about.
//!
//! What the search never came to gets its `causes`, unless the `relaxed` search finds that it may turn on something
//! that cannot be known. `traps` finds the places and moves from which there is no way on. Last, the real player walks
//! the `route`.

mod causes;
mod finding;
mod regions;
mod relaxed;
mod relevance;
mod rides;
mod route;
mod search;
mod setting;
mod simulator;
mod situation;
mod stopwatch;
mod through;
mod traps;
mod unknowns;
mod way;

use std::sync::Arc;

use engine_base::progress::{Cancelled, check_cancelled};
use engine_level::Level;
use engine_level::scene::Scene;

use crate::autopilot::{Autopilot, Itinerary, Progress};
use crate::behaviours::Behaviours;
use crate::navigation::Navigator;
use crate::play::{Play, PlayExt};
use crate::start::Start;
use search::Search;
use setting::{Setting, start_spots};

pub use finding::{Finding, FindingKind};
pub use way::find_way;

/// How many times a walk is tried again after a guard has caught the player, each time some seconds later.
const MOST_RETRIES: usize = 12;
const SECONDS_LATER: f64 = 1.7;

#[derive(Clone, Debug, Default)]
pub struct Proof {
    pub findings: Vec<Finding>,
    pub has_goal: bool,
    /// The way to a goal, or in a level that has none, past what there is to find.
    pub route: Option<Arc<Itinerary>>,
    /// The game time that the real player took over the route, if they came to its end.
    pub walked_in: Option<f64>,
    /// How many situations were tried, and whether those are all that there are.
    pub situations: usize,
    pub is_exhaustive: bool,
}

/// Works forward from where a game starts. `scene` spares laying the level out again, and may be empty.
pub fn prove(navigator: &mut Navigator, level: &Level, scene: &Scene) -> Result<Proof, Cancelled> {
    let mesh = navigator.mesh(level, scene);
    let setting = match start_spots(mesh, Start::default()) {
        Ok(spots) => Setting::of(mesh, spots)?,
        Err(cause) => {
            let findings = vec![Finding::of_level(FindingKind::NoStart, cause.to_string())];
            return Ok(Proof { findings, ..Proof::default() });
        }
    };
    let search = Search::run(&setting, mesh, |_| false)?;
    let mut findings = causes::of_unreached(&setting, &search, mesh);
    findings.extend(traps::find(&setting, &search, mesh));
    findings.extend(unknowns::find(&setting, &search, mesh));
    let has_goal = !setting.goals.is_empty();
    let moves = if has_goal { search.moves_to_goal() } else { Some(search.tour(&setting)) };
    let itinerary = moves.map(|moves| route::itinerary(&setting, mesh, &moves, !has_goal, None));
    check_cancelled()?;

    let mut proof =
        Proof { findings, has_goal, situations: search.len(), is_exhaustive: search.is_exhaustive, ..Proof::default() };
    if let Some(itinerary) = itinerary {
        walk(&mut proof, itinerary, level, scene)?;
    }
    Ok(proof)
}

/// Has the real player walk a route, so that the proof is more than the navmesh's opinion.
fn walk(proof: &mut Proof, mut itinerary: Itinerary, level: &Level, scene: &Scene) -> Result<(), Cancelled> {
    for retries in 0.. {
        let route = proof.route.insert(Arc::new(itinerary.clone()));
        let mut play = match Play::start_from(level.clone(), scene.clone(), Start::default(), Behaviours::default()) {
            Ok(play) => play,
            Err(error) => {
                proof.findings.push(Finding::of_level(FindingKind::NoStart, error.to_string()));
                break;
            }
        };
        let mut pilot = Autopilot::new(route.clone());
        pilot.run(&mut play)?;
        let trouble = match pilot.progress() {
            Progress::Arrived if proof.has_goal == play.finished_at().is_some() => {
                proof.walked_in = Some(play.finished_at().unwrap_or(play.world().time()));
                break;
            }
            Progress::Killed(_) if retries < MOST_RETRIES => {
                route::delay(&mut itinerary, pilot.leg(), SECONDS_LATER);
                continue;
            }
            Progress::Killed(killer) => format!("the player is killed by {}", play.title_of(*killer)),
            Progress::Failed(why) => why.clone(),
            Progress::Arrived | Progress::Walking => "it ends short of the goal".to_owned(),
        };
        let message = format!("the navmesh has a route, but it could not be walked: {trouble}");
        proof.findings.push(Finding::at(FindingKind::Unknown, play.zone().id(), play.position(), message));
        break;
    }
    Ok(())
}
