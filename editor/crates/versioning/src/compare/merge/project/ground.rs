//! Merges the ground's textures, rules and covers.

use engine_map::project::{CoverShape, FILE_NAME, Pattern};
use toml_edit::{ArrayOfTables, Item, Table, value};

use super::ground_faults::faults_of;
use super::ground_keys::{CHANNEL, COVERS, LISTS, RULES, TEXTURE, TEXTURES};
use super::tables::{ListPolicy, entry_ids, forget_positions, merge_entries, merge_key};
use super::types::{NAME, name_of};
use crate::compare::Subject;
use crate::compare::merge::conflict::Conflict;
use crate::compare::merge::resolver::ConflictResolver;
use crate::compare::merge::sides::{OURS, THEIRS};

/// Merges their lists into our project. If the result has a fault that neither side had, all three come from one side,
/// since they refer to each other.
pub fn merge(resolver: &ConflictResolver<'_>, base: &Table, ours: &mut Table, theirs: &Table) {
    let before = ours.clone();
    for key in LISTS {
        let lists = [base, &before, theirs].map(|project| list_in(project, key));
        let merged = match (key, &lists) {
            (TEXTURES, [Some(base), Some(ours), Some(theirs)]) => Some(merge_textures(resolver, [base, ours, theirs])),
            (RULES, [Some(base), Some(ours), Some(theirs)]) => merge_rules(resolver, [base, ours, theirs]),
            (_, [Some(base), Some(ours), Some(theirs)]) => Some(merge_covers(resolver, [base, ours, theirs])),
            _ => None,
        };
        match merged {
            Some(merged) => set_list(ours, key, merged),
            None => merge_key(resolver, key, key, base, ours, theirs),
        }
    }
    let known = [faults_of(&before), faults_of(theirs)].concat();
    let Some(fault) = faults_of(ours).into_iter().find(|fault| !known.contains(fault)) else { return };
    let title = format!("the ground's textures, rules and covers in {FILE_NAME}, since {fault}");
    let conflict = Conflict::new(Subject::Setting("ground".to_owned()), title, ["all of ours", "all of theirs"]);
    let side = resolver.report(conflict);
    for key in LISTS {
        let Some(mut item) = (if side == OURS { &before } else { theirs }).get(key).cloned() else {
            ours.remove(key);
            continue;
        };
        if side == THEIRS {
            forget_positions(&mut item);
        }
        ours.insert(key, item);
    }
}

/// A project's list, which is empty if it has none. `None` if it is written as anything but an array of tables.
fn list_in(project: &Table, key: &str) -> Option<ArrayOfTables> {
    project.get(key).map_or_else(|| Some(ArrayOfTables::new()), |item| item.as_array_of_tables().cloned())
}

/// Tables are written in the order of their positions, so the entries take those that the old ones had.
fn set_list(project: &mut Table, key: &str, mut list: ArrayOfTables) {
    if list.is_empty() {
        project.remove(key);
        return;
    }
    let old = list_in(project, key).unwrap_or_default();
    let mut positions = old.iter().map(Table::position);
    for entry in list.iter_mut() {
        entry.set_position(positions.next().flatten());
    }
    project.insert(key, Item::ArrayOfTables(list));
}

/// Two new entries of one name are two things, unless they change the same built-in one.
fn merge_textures(resolver: &ConflictResolver<'_>, lists: [&ArrayOfTables; 3]) -> ArrayOfTables {
    if !lists.into_iter().any(names_channels) {
        // The order alone says which channel a texture has, so no entry may move to make room for another.
        let ids = lists.map(|list| entry_ids(list, |_| None));
        let policy = ListPolicy { ids, merges_keys: &|_, _| false, takes_their_move: &|_| false };
        return merge_entries(resolver, TEXTURES, lists, &policy);
    }
    let lists = lists.map(with_channels);
    let lists = lists.each_ref();
    let policy = ListPolicy {
        merges_keys: &|id, is_in_base| is_in_base || Pattern::NATURAL.iter().any(|pattern| pattern.name() == id),
        takes_their_move: &|both_moved| !both_moved,
        ..ListPolicy::by_name(lists)
    };
    let mut merged = merge_entries(resolver, TEXTURES, lists, &policy);
    // Without any such key, the order would decide again.
    if !names_channels(&merged)
        && let Some(first) = merged.get_mut(0)
    {
        first.insert(CHANNEL, value(0));
    }
    merged
}

fn names_channels(textures: &ArrayOfTables) -> bool {
    textures.iter().any(|entry| entry.contains_key(CHANNEL))
}

/// The textures with every name and channel that goes without saying, and without a channel that only marks the list
/// as one that names them.
fn with_channels(textures: &ArrayOfTables) -> ArrayOfTables {
    let mut textures = textures.clone();
    if !names_channels(&textures) {
        for (index, pattern) in Pattern::OF_CHANNELS.into_iter().enumerate() {
            if index == textures.len() {
                textures.push(Table::new());
            }
            let Some(entry) = textures.get_mut(index) else { continue };
            if name_of(entry).is_none() {
                entry.insert(NAME, value(pattern.name()));
            }
            entry.insert(CHANNEL, value(index as i64 + 1));
        }
    } else if textures.iter().filter_map(|entry| entry.get(CHANNEL)).all(|channel| channel.as_integer() == Some(0)) {
        for entry in textures.iter_mut() {
            entry.remove(CHANNEL);
        }
    }
    textures
}

/// A rule is known by its texture. `None` where one texture has several, which cannot be told apart.
fn merge_rules(resolver: &ConflictResolver<'_>, lists: [&ArrayOfTables; 3]) -> Option<ArrayOfTables> {
    let ids = lists.map(|list| entry_ids(list, |rule| Some(rule.get(TEXTURE)?.as_str()?.to_lowercase())));
    if ids.iter().flatten().any(|id| id.starts_with('#')) {
        return None;
    }
    let takes_their_move = |both_moved: bool| {
        let title = format!("the order of {RULES} in {FILE_NAME}");
        let conflict = Conflict::new(Subject::Setting(RULES.to_owned()), title, ["moved a rule", "moved it elsewhere"]);
        !both_moved || resolver.report(conflict) == THEIRS
    };
    let policy = ListPolicy { ids, merges_keys: &|_, is_in_base| is_in_base, takes_their_move: &takes_their_move };
    Some(merge_entries(resolver, RULES, lists, &policy))
}

fn merge_covers(resolver: &ConflictResolver<'_>, lists: [&ArrayOfTables; 3]) -> ArrayOfTables {
    let policy = ListPolicy {
        merges_keys: &|id, is_in_base| is_in_base || CoverShape::of_word(id).is_some(),
        takes_their_move: &|both_moved| !both_moved,
        ..ListPolicy::by_name(lists)
    };
    merge_entries(resolver, COVERS, lists, &policy)
}
