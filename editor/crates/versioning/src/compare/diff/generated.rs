//! Tells what happened to a shape in its own terms, and keeps all that follows from it off the list.

use editor_edit::commands::shapes::{generated_root, is_as_made};
use editor_edit::shape::{Kind, OMIT, Point, WAS};
use editor_edit::wording::counted;
use engine_map::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::is_named_cleared;
use engine_map::{Map, Object};
use glam::Vec3Swizzles;

use crate::compare::{Detail, Difference, Subject, Verb};

/// Whether an object holds nobody's work, being just as a shape made it.
pub fn is_generated(map: &Map, project: &Project, object: &Object<'_>) -> bool {
    generated_root(map, object).is_some_and(|root| is_as_made(project, &root))
}

/// Whether all that happened to an object is that a shape has cleared it, or given it back.
pub fn is_cleared_or_given_back([old, new]: [&Object<'_>; 2], changes: &[Detail]) -> bool {
    let is_of_clearing =
        |change: &Detail| [Verb::Replaced, Verb::Moved].contains(&change.verb) || same_word(change.topic(), WAS);
    (is_named_cleared(old.type_name()) || is_named_cleared(new.type_name()))
        && old.transform().pos.xz() == new.transform().pos.xz()
        && changes.iter().all(is_of_clearing)
}

/// Puts one detail in the place of all those about a shape's points, and counts its empty slots.
pub fn reword([old, new]: [&Object<'_>; 2], changes: &mut Vec<Detail>) {
    let mut counts = [0; 4];
    for change in changes.extract_if(.., |change| Point::rank_in(change.topic()).is_some()) {
        counts[match [old, new].map(|object| object.property(change.topic())) {
            [Some(before), Some(after)] if before.get(..2) != after.get(..2) => 0,
            [None, _] => 1,
            [_, None] => 2,
            [Some(_), Some(_)] => 3,
        }] += 1;
    }
    let told = counts.into_iter().zip(["moved", "added", "removed", "changed"]).filter(|(count, _)| *count > 0);
    let told: Vec<_> = told.map(|(count, word)| format!("{} {word}", counted(count, "point"))).collect();
    if !told.is_empty() {
        let verb = if counts[..3] == [0; 3] { Verb::Changed } else { Verb::Moved };
        changes.insert(0, Detail::new(verb, format!("{}: {}", verb.word(), told.join(", "))));
    }
    for change in changes.iter_mut().filter(|change| same_word(change.topic(), OMIT)) {
        let gaps = new.property(OMIT).map_or(0, |slots| slots.len());
        change.text = format!("now leaves out {}", counted(gaps, "object"));
    }
}

pub fn kind_of(map: &Map, project: &Project, object: &Object<'_>) -> Option<Kind> {
    Kind::named(object.type_name()).filter(|_| !object.is_terrain() && map.is_built_in(project, object.type_name()))
}

/// Makes one difference of the objects that have only gone up or down where shapes have changed the ground.
pub fn fold_riders(differences: &mut Vec<Difference>, riders: &[Subject]) {
    if riders.len() < 2 {
        return;
    }
    let riders: foldhash::HashSet<_> = riders.iter().collect();
    let mut folded = differences.extract_if(.., |difference| riders.contains(&difference.subject));
    let Some(mut first) = folded.next() else { return };
    first.consequences.extend(folded.flat_map(|difference| difference.subjects()));
    first.title = format!("{} near shapes", counted(first.consequences.len() + 1, "object"));
    first.changes = vec![Detail::new(Verb::Moved, "moved up or down, where the ground has changed")];
    differences.push(first);
}
