//! Finds the places that cannot be left, and the moves after which the level cannot be finished.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use glam::{DVec2, Vec3Swizzles};

use super::finding::{Finding, FindingKind};
use super::search::{Search, leading_to};
use super::setting::Setting;
use super::situation::Move;
use crate::navigation::{NavMesh, Spot};
use crate::physics::{Body, Walker};
use crate::play::Play;
use crate::player::Input;
use crate::player::input::InputExt;
use crate::stature::{JUMP_HEIGHT, takeoff_speed};
use crate::wiring::Contact;
use crate::wording;

/// Traps that are nearer to each other than this are reported as one.
const APART: f64 = 12.0;
/// Only so many are tried under the real physics, and reported.
const MOST_TRIED: usize = 200;

pub fn find(setting: &Setting, search: &Search, mesh: &mut NavMesh) -> Vec<Finding> {
    if search.nodes.is_empty() || setting.flood.is_cut_short {
        return Vec::new();
    }
    let is_safe = safe_regions(setting, search, mesh);
    let mut findings = traps(setting, search, mesh, &is_safe);
    if search.is_exhaustive && (setting.goals.is_empty() || !search.record.finished.is_empty()) {
        findings.extend(dead_ends(setting, search, mesh, &is_safe));
    }
    findings
}

/// For each region, whether the player can ever get from there to the start or to a goal, if need be by dying.
fn safe_regions(setting: &Setting, search: &Search, mesh: &NavMesh) -> Vec<bool> {
    let regions = &setting.regions.all;
    let mut is_safe = vec![false; regions.len()];
    let mut links = Vec::new();
    for (index, node) in search.nodes.iter().enumerate() {
        is_safe[node.region] |= index == 0 || node.is_finished;
        links.extend(node.successors.iter().map(|(to, _)| (node.region, search.nodes[*to].region)));
    }
    // Where the search has not been shown a way to the end, the way that was meant counts. What shuts that is reported
    // by itself.
    if !search.is_exhaustive || (search.record.finished.is_empty() && !setting.goals.is_empty()) {
        for (index, region) in regions.iter().enumerate() {
            links.extend(region.edges.iter().map(|edge| (index, edge.to)));
            for mark in region.all_marks() {
                links.extend(setting.regions_beyond(mesh, mark).map(|beyond| (index, beyond)));
                is_safe[index] |= setting.goals.contains(&mark.object) || mark.contact == Contact::Deadly;
            }
        }
    }
    leading_to(is_safe, links.into_iter())
}

fn traps(setting: &Setting, search: &Search, mesh: &mut NavMesh, is_safe: &[bool]) -> Vec<Finding> {
    let mut entries = Vec::new();
    let mut seen = BTreeSet::new();
    for node in search.nodes.iter().filter(|node| is_safe[node.region]) {
        let beyond = node.successors.iter().map(|(to, _)| &search.nodes[*to]);
        entries.extend(beyond.filter(|next| !is_safe[next.region] && seen.insert(next.region)).map(|next| next.spot));
    }
    let mut reported: Vec<Spot> = Vec::new();
    for spot in entries.into_iter().take(MOST_TRIED) {
        if reported.iter().all(|known| known.at.distance(spot.at) > APART)
            && !can_scramble_out(setting, mesh, spot, is_safe)
        {
            reported.push(spot);
        }
    }
    let finding = |spot: Spot| {
        let message = format!("the player can get to {}, and can then never leave", wording::point(spot.at));
        Finding::at(FindingKind::Trap, mesh.zone_of(spot.poly), spot.at, message)
    };
    reported.into_iter().map(finding).collect()
}

/// Whether running and jumping some way under the real physics ends somewhere safe. The navmesh errs towards caution,
/// and has no footing on rocks that a real player scrambles over.
fn can_scramble_out(setting: &Setting, mesh: &mut NavMesh, spot: Spot, is_safe: &[bool]) -> bool {
    const DIRECTIONS: u32 = 16;
    const STEPS: u32 = 150;
    let level = mesh.level().clone();
    let Some(zone) = level.map.zone(mesh.zone_of(spot.poly)) else { return false };
    let Some(walker) = Walker::at(&level, zone, spot.at.xz() - zone.centre().xz()) else { return false };
    let jump_speed = takeoff_speed(JUMP_HEIGHT);
    (0..DIRECTIONS).any(|direction| {
        let velocity = DVec2::from_angle(TAU * f64::from(direction) / f64::from(DIRECTIONS)) * Input::RUNNING_SPEED;
        let mut body = Body::at_height(walker.clone(), spot.at.y, true);
        let mut landings = Vec::new();
        for _ in 0..STEPS {
            let Some(solids) = mesh.solids(body.walker.zone().id()) else { break };
            body.advance(&level, solids, velocity, Some(jump_speed), Play::STEP);
            if !body.is_in_the_air() {
                landings.push((body.walker.zone().id(), body.feet()));
            }
        }
        landings.into_iter().any(|(zone, feet)| {
            let under = mesh.spots_under(zone, feet).into_iter().next().filter(|own| own.at.distance(feet) < 0.3);
            under.and_then(|own| setting.region_of(mesh, own.poly)).is_some_and(|region| is_safe[region])
        })
    })
}

fn dead_ends(setting: &Setting, search: &Search, mesh: &NavMesh, is_safe: &[bool]) -> Vec<Finding> {
    // With no goal, it is the way back that must stay open.
    let has_goal = !setting.goals.is_empty();
    let can_finish =
        search.leading_to(|node| if has_goal { node.is_finished } else { node.region == search.nodes[0].region });
    let loss = if has_goal { "the level can no longer be finished" } else { "there is no way back to the start" };
    let mut findings: Vec<Finding> = Vec::new();
    for node in search.nodes.iter().zip(&can_finish).filter(|(_, can)| **can).map(|(node, _)| node) {
        for &(to, chosen) in
            node.successors.iter().filter(|(to, _)| !can_finish[*to] && is_safe[search.nodes[*to].region])
        {
            let next = &search.nodes[to];
            let region = &setting.regions.all[node.region];
            let (object, verb) = match chosen {
                Move::Visit(index) if region.contents[index].mark.contact == Contact::Usable => {
                    (Some(region.contents[index].mark.object), "uses")
                }
                Move::Visit(index) => (Some(region.contents[index].mark.object), "takes"),
                Move::Ride(mover, _) => (Some(mover), "rides"),
                Move::Go(index) => {
                    let beyond = &setting.regions.all[region.edges[index].to].marks;
                    (
                        setting.sensors(beyond).find(|id| !setting.sensors(&region.marks).any(|own| own == *id)),
                        "comes to",
                    )
                }
                Move::Die(hazard) => (Some(hazard), "is killed by"),
                Move::Wait => (None, "is too slow at"),
            };
            let what = object.map_or_else(|| wording::point(next.spot.at), |object| setting.title(object));
            let message = format!("{loss} if the player {verb} {what} at the wrong time");
            let finding = match object {
                Some(object) => Finding::of_object(FindingKind::DeadEnd, object, message),
                None => Finding::at(FindingKind::DeadEnd, mesh.zone_of(next.spot.poly), next.spot.at, message),
            };
            let is_near = |known: &Finding| {
                known.place.zip(finding.place).is_some_and(|(one, other)| one.1.distance(other.1) <= APART)
            };
            if !findings.iter().any(|known| is_near(known) || (object.is_some() && known.object == object)) {
                findings.push(finding);
            }
        }
    }
    findings
}
