//! What keeps a level from being called proven, whatever the search has found.

use std::collections::{BTreeMap, BTreeSet};

use engine_assets::LoadMode;
use engine_base::space::Side;
use engine_level::prelude::*;
use engine_level::scene::{ModelState, Shape};
use engine_map::project::Collision;

use super::finding::{Finding, FindingKind};
use super::search::Search;
use super::setting::Setting;
use crate::navigation::NavMesh;
use crate::wiring::Role;

pub fn find(setting: &Setting, search: &Search, mesh: &NavMesh) -> Vec<Finding> {
    let mut findings = own_behaviours(setting);
    findings.extend(unreadable_files(setting, mesh));
    let mut messages: Vec<_> = search.record.warnings.iter().cloned().collect();
    // The search has gone by a default in place of each such value, which is not what the designer meant.
    let deciding = setting.parts.iter().filter(|part| setting.relevance.objects.contains(&part.id));
    messages.extend(deciding.flat_map(|part| part.warnings.iter().cloned()));
    if setting.flood.is_cut_short {
        messages.push(
            "the land that can be reached is past the limit of about 150 km², and the rest is not searched".to_owned(),
        );
    }
    if search.nodes.is_empty() {
        findings.push(Finding::of_level(
            FindingKind::NoStart,
            "the player dies or is sent to nowhere as play starts".to_owned(),
        ));
    }
    findings.extend(messages.into_iter().map(|message| Finding::of_level(FindingKind::Unknown, message)));
    findings
}

/// One finding for each type that has a game's own behaviour, at its first object.
fn own_behaviours(setting: &Setting) -> Vec<Finding> {
    let own = setting.parts.iter().filter(|part| part.role == Role::Own).map(|part| part.id);
    let mut by_type = BTreeMap::new();
    for object in setting.circuit.level.map.objects(own) {
        by_type.entry(object.type_name()).or_insert(object.id());
    }
    let finding = |(name, object)| {
        let message =
            format!("what a `{name}` does is up to a game, so the proof takes each to stand still and do nothing");
        Finding::of_object(FindingKind::Unknown, object, message)
    };
    by_type.into_iter().map(finding).collect()
}

/// The grounds and the solid models that cannot be read, in the zones that the player could come to and those beside
/// them.
fn unreadable_files(setting: &Setting, mesh: &NavMesh) -> Vec<Finding> {
    let level = &setting.circuit.level;
    let flooded: BTreeSet<_> =
        setting.flood.islands.iter().flat_map(|own| mesh.polys_of(*own).next()).map(|own| mesh.zone_of(own)).collect();
    let zones = || flooded.iter().filter_map(|id| level.map.zone(*id));
    let neighbors = zones().flat_map(|zone| Side::ALL.map(|side| level.map.neighbor(zone, side))).flatten();
    let unentered: BTreeSet<_> = neighbors.map(|zone| zone.id()).filter(|id| !flooded.contains(id)).collect();

    let mut messages = BTreeSet::new();
    for zone in unentered.iter().filter_map(|id| level.map.zone(*id)) {
        let unknown = level.ground(zone, LoadMode::Wait).and_then(|ground| ground.unknown);
        messages.extend(unknown.map(|unknown| format!("{unknown}, so the way on from there is not known")));
    }
    for zone in zones() {
        for name in zone.object_types().iter().filter(|name| !level.map.is_built_in(&level.project, name)) {
            let is_solid = level.project.object_type(name).is_none_or(|listed| listed.collision != Collision::None);
            let shape = level.map.declaration(zone.id(), name).map(|own| Shape::of(level, own, LoadMode::Wait));
            if is_solid && shape.is_none_or(|shape| shape.state != ModelState::Loaded) {
                messages.insert(format!("the model of `{name}` cannot be read, so it is not known what that stops"));
            }
        }
    }
    messages.into_iter().map(|message| Finding::of_level(FindingKind::Unknown, message)).collect()
}
