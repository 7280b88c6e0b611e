//! Puts a conflict in a map into words.

use engine_level::prelude::*;
use engine_map::syntax::name::same_word;

use super::judge::{BASE, Conflict, OURS, THEIRS};
use super::sides::Sides;
use crate::compare::{Key, Subject, Verb, wording};

pub fn conflict(sides: &Sides<'_>, subject: &Subject) -> Conflict {
    match subject {
        Subject::Object(key) => object(sides, *key),
        Subject::Zone(key) => zone(sides, *key),
        Subject::Model(key, name) => {
            let zones = sides.zone(*key);
            let model =
                |side: usize| zones[side]?.declarations().iter().find(|it| it.name == *name).map(wording::model);
            let title = zones.iter().flatten().next().map(|zone| zone.title()).unwrap_or_default();
            let deeds = [OURS, THEIRS].map(|side| model(side).unwrap_or("removed".to_owned()));
            Conflict::new(subject.clone(), format!("the declaration of {name} in {title}"), deeds)
        }
        _ => Conflict::new(subject.clone(), "the text".to_owned(), ["changed".to_owned(), "changed".to_owned()]),
    }
}

fn object(sides: &Sides<'_>, key: Key) -> Conflict {
    let (objects, homes, places) = (sides.object(key), sides.homes(key), sides.objects.places(key));
    let both = [OURS, THEIRS].map(|side| match (&objects[BASE], &objects[side]) {
        (Some(old), Some(new)) => wording::object_changes(old, new, homes[BASE] != homes[side]),
        _ => Vec::new(),
    });
    // What only one side changed is merged whatever the answer, as long as it is surely the same object.
    let is_plain = [OURS, THEIRS].into_iter().all(|side| !sides.is_doubtful(side, key))
        && both.iter().flatten().all(|(verb, _)| *verb != Verb::Replaced);
    // Two places are a conflict whichever object each is, so there is no need to speak of a doubt.
    let have_both_moved = both.iter().all(|changes| changes.iter().any(|(verb, _)| *verb == Verb::Moved));
    let deed = |side: usize| {
        let (mut changes, others) = (both[side - OURS].clone(), &both[THEIRS - side]);
        let is_disputed = |own: &(Verb, String)| {
            others.iter().any(|other| other != own && same_word(wording::topic(other), wording::topic(own)))
        };
        if is_plain && changes.iter().any(is_disputed) {
            changes.retain(is_disputed);
        }
        let words = match objects[side] {
            None if sides.is_doubtful(side, key) => {
                return "removed, unless it became another object like it".to_owned();
            }
            None => "removed".to_owned(),
            Some(object) if changes.is_empty() => format!("kept its values, at place {}", object.index()),
            _ => changes.into_iter().map(|(_, words)| words).collect::<Vec<_>>().join(", "),
        };
        if sides.is_doubtful(side, key) && !have_both_moved {
            format!("{words}, unless that was another object like it")
        } else {
            words
        }
    };
    let title = objects[OURS].or(objects[BASE]).map(|object| wording::title(&object)).unwrap_or_default();
    let figure = |side: usize| places[side].map(|at| sides.listings[side].object_figure(at));
    Conflict {
        figures: [OURS, THEIRS].map(figure),
        object: objects[OURS].map(|object| object.id()),
        ..Conflict::new(Subject::Object(key), title, [OURS, THEIRS].map(deed))
    }
}

fn zone(sides: &Sides<'_>, key: Key) -> Conflict {
    let (zones, places) = (sides.zone(key), sides.zones.places(key));
    let deed = |side: usize| match (zones[BASE], zones[side]) {
        (_, None) => "removed it".to_owned(),
        (Some(old), Some(new)) if old.number() != new.number() => format!("made it {}", new.title()),
        _ if zones.iter().all(Option::is_some) => "listed it elsewhere in the file".to_owned(),
        _ => "worked in it".to_owned(),
    };
    let title = zones.iter().flatten().next().map(|zone| zone.title()).unwrap_or_default();
    let figure = |side: usize| places[side].map(|at| sides.listings[side].zone_figure(at));
    Conflict {
        figures: [OURS, THEIRS].map(figure),
        ..Conflict::new(Subject::Zone(key), title, [OURS, THEIRS].map(deed))
    }
}
