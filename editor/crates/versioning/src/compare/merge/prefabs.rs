//! Merges prefab files, each as a small map.

use std::collections::BTreeSet;

use engine_level::prefabs::{PrefabFile, Prefabs};
use engine_map::prelude::*;
use engine_map::{Map, Name};

use super::conflict::Conflict;
use super::resolver::{ConflictResolver, Merged, Strategy};
use super::sides::{BASE, OURS, THEIRS};
use crate::compare::subject::Subject;
use crate::compare::version::Version;

/// Merges the prefabs of three versions. Where any version's are not known, ours stay.
pub fn merge(versions: [&Version; 3], project: &[u8], resolver: &ConflictResolver<'_>) -> Option<Prefabs> {
    let [base, ours, theirs] = versions;
    let mut merged = ours.prefabs.clone()?;
    let changed = [ours, theirs].into_iter().flat_map(|side| side.changed_prefabs(base));
    for name in changed.map(|(name, _)| name).collect::<BTreeSet<_>>() {
        if theirs.prefabs.is_some() {
            merged.replace(&name, merge_one(&name, versions, project, resolver));
        }
    }
    Some(merged)
}

fn merge_one(
    name: &Name,
    versions: [&Version; 3],
    project: &[u8],
    resolver: &ConflictResolver<'_>,
) -> Option<PrefabFile> {
    let subject = Subject::Prefab(name.clone());
    let files = versions.map(|version| version.prefab(name));
    let is_newly_placed = |side: usize| has_new_instance(&versions[side].map, &versions[BASE].map, name);
    let is_deleted = files[BASE].is_some() && (files[OURS].is_none() != files[THEIRS].is_none());
    let states = [BASE, OURS, THEIRS].map(|side| (files[side], is_deleted && side != BASE && is_newly_placed(side)));
    if let Some(side) = resolver.choose_trivially(&subject, &states) {
        return files[side].cloned();
    }

    if let [Some(base), Some(ours), Some(theirs)] = files.map(|file| Version::of_prefab(file?, project)) {
        let merge = |strategy: &Strategy| super::merge([&base, &ours, &theirs], strategy);
        let Merged { mut result, conflicts, .. } = merge(&Strategy::default());
        if !conflicts.is_empty() && resolver.report(conflict_within(name, &conflicts)) == THEIRS {
            result = merge(&Strategy::Theirs).result;
        }
        return Some(PrefabFile::Bytes(result.map.to_bytes().into()));
    }
    let descriptions = [OURS, THEIRS].map(|side| match (files[BASE], files[side]) {
        (_, None) => "deleted it",
        (None, Some(_)) => "made it",
        (Some(old), Some(new)) if old == new => "placed it",
        (Some(_), Some(_)) => "changed it",
    });
    files[resolver.report(Conflict::new(subject, format!("the prefab {name}"), descriptions))].cloned()
}

fn has_new_instance(map: &Map, base: &Map, name: &Name) -> bool {
    let instances = map.objects(map.relations().instances.get(name));
    instances.iter().filter_map(|instance| instance.uid()).any(|uid| !base.relations().holders.contains(uid))
}

/// One conflict for all those within a prefab's file.
fn conflict_within(name: &Name, conflicts: &[Conflict]) -> Conflict {
    let describe = |side: usize| {
        let changes = conflicts.iter().map(|conflict| format!("{}: {}", conflict.title, conflict.sides[side]));
        changes.collect::<Vec<_>>().join("; ")
    };
    Conflict::new(Subject::Prefab(name.clone()), format!("the prefab {name}"), [describe(0), describe(1)])
}
