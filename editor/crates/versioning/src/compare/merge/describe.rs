//! Puts a conflict in a map into words.

use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::{Name, Object, Zone};

use super::conflict::Conflict;
use super::sides::{BASE, OURS, Sides, THEIRS};
use crate::compare::{Detail, Figure, Key, Subject, Verb, wording};

pub fn conflict(sides: &Sides<'_>, subject: &Subject) -> Conflict {
    match subject {
        Subject::Object(key) => object_conflict(sides, *key),
        Subject::Zone(key) => zone_conflict(sides, *key),
        Subject::Model(zone, name) => declaration_conflict(sides, *zone, name),
        Subject::File
        | Subject::Comments(_)
        | Subject::Image(_)
        | Subject::Fit(..)
        | Subject::Setting(_)
        | Subject::Prefab(_) => Conflict::new(subject.clone(), "the text", ["changed", "changed"]),
    }
}

/// The title of a zone in the first version that has it.
fn zone_title(zones: [Option<&Zone>; 3]) -> String {
    zones.iter().flatten().next().map(|zone| zone.title()).unwrap_or_default()
}

fn declaration_conflict(sides: &Sides<'_>, zone: Key, name: &Name) -> Conflict {
    let zones = sides.zone(zone);
    let descriptions = [OURS, THEIRS].map(|side| {
        match zones[side].and_then(|zone| zone.declarations().iter().find(|declared| declared.name == *name)) {
            Some(declared) => wording::model(declared),
            None => "removed".to_owned(),
        }
    });
    let title = format!("the declaration of {name} in {}", zone_title(zones));
    Conflict::new(Subject::Model(zone, name.clone()), title, descriptions)
}

fn object_conflict(sides: &Sides<'_>, key: Key) -> Conflict {
    let objects = sides.object(key);
    let zones = sides.zones_of_object(key);
    let [ours, theirs] = [OURS, THEIRS].map(|side| match (&objects[BASE], &objects[side]) {
        (Some(old), Some(new)) => wording::object_changes(old, new, zones[BASE] != zones[side]),
        _ => Vec::new(),
    });
    let has = |changes: &[Detail], verb: Verb| changes.iter().any(|change| change.verb == verb);
    let is_surely_one_object = !sides.is_ambiguous(OURS, key)
        && !sides.is_ambiguous(THEIRS, key)
        && !has(&ours, Verb::Replaced)
        && !has(&theirs, Verb::Replaced);
    // Two positions are a conflict whichever object each is, so there is no need to speak of a doubt.
    let have_both_moved = has(&ours, Verb::Moved) && has(&theirs, Verb::Moved);
    let describe = |side: usize, own: &[Detail], others: &[Detail]| {
        // What only one side changed is merged whatever the resolution, as long as it is surely the same object.
        let conflicting = if is_surely_one_object { conflicting_changes(own, others) } else { Vec::new() };
        let text = describe_changes(objects[side], if conflicting.is_empty() { own } else { &conflicting });
        if !sides.is_ambiguous(side, key) || have_both_moved {
            text
        } else if objects[side].is_none() {
            format!("{text}, unless it became another object like it")
        } else {
            format!("{text}, unless that was another object like it")
        }
    };
    let descriptions = [describe(OURS, &ours, &theirs), describe(THEIRS, &theirs, &ours)];
    let title = objects[OURS].or(objects[BASE]).map(|object| wording::title(&object)).unwrap_or_default();
    let indices = sides.objects.indices(key);
    Conflict {
        figures: [OURS, THEIRS].map(|side| indices[side].map(|index| sides.indexed[side].object_figure(index))),
        object: objects[OURS].map(|object| object.id()),
        ..Conflict::new(Subject::Object(key), title, descriptions)
    }
}

/// Those of a side's changes for which the other side made a different change to the same thing.
fn conflicting_changes(own: &[Detail], others: &[Detail]) -> Vec<Detail> {
    let conflicts = |own: &&Detail| others.iter().any(|other| other != *own && same_word(other.topic(), own.topic()));
    own.iter().filter(conflicts).cloned().collect()
}

fn describe_changes(object: Option<Object<'_>>, changes: &[Detail]) -> String {
    match object {
        None => "removed".to_owned(),
        Some(object) if changes.is_empty() => format!("kept its values, at place {}", object.index()),
        Some(_) => wording::joined(changes),
    }
}

fn zone_conflict(sides: &Sides<'_>, key: Key) -> Conflict {
    let zones = sides.zone(key);
    let descriptions = [OURS, THEIRS].map(|side| match (zones[BASE], zones[side]) {
        (_, None) => "removed it".to_owned(),
        (Some(old), Some(new)) if old.number() != new.number() => format!("made it {}", new.title()),
        _ if zones.iter().all(Option::is_some) => "listed it elsewhere in the file".to_owned(),
        _ => "worked in it".to_owned(),
    });
    Conflict {
        figures: [OURS, THEIRS].map(|side| zones[side].map(Figure::of_zone)),
        ..Conflict::new(Subject::Zone(key), zone_title(zones), descriptions)
    }
}
