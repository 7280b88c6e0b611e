//! Makes one difference of what happened to a group and all that its members went through with it.

use std::collections::HashMap;

use engine_base::space::RotationOrder;
use engine_map::prelude::*;
use engine_map::syntax::properties::TRANSFORM;
use engine_map::syntax::relation::PARENT;
use engine_map::{Map, Object};

use crate::compare::difference::Difference;
use crate::compare::matching::{NEW, OLD};
use crate::compare::membership::Membership;
use crate::compare::pieces::Piece;
use crate::compare::subject::{Key, Subject};

/// The group that explains all that happened to an object, with the version that it is taken from.
pub fn cause_of<'a>(
    maps: [&'a Map; 2],
    objects: [Option<Object<'a>>; 2],
    order: RotationOrder,
) -> Option<(usize, Object<'a>)> {
    let parent_in = |side: usize| Some((side, maps[side].parent_of(&objects[side]?)?));
    let is_only_in_own_version = |(side, group): &(usize, Object<'_>)| {
        group.uid().is_some_and(|uid| !maps[OLD + NEW - side].relations().holders.contains(uid))
    };
    let added_or_removed = [NEW, OLD].into_iter().filter_map(parent_in).find(is_only_in_own_version);
    let [Some(old), Some(new)] = objects else { return added_or_removed };

    let [before, after] = [old, new].map(|object| Piece::of_object(&object, Key::Base(0)));
    if added_or_removed.is_some() {
        return added_or_removed.filter(|_| !before.differs_apart_from(&after, &[PARENT]));
    }
    let kept_its_place = Membership::of(maps[OLD], &old, order)?.is_same(&Membership::of(maps[NEW], &new, order)?);
    if kept_its_place && !before.differs_apart_from(&after, &TRANSFORM) { parent_in(NEW) } else { None }
}

/// Takes each subject that has a cause off the list, and gives it to the outermost group that explains it.
pub fn fold(differences: &mut Vec<Difference>, causes: &HashMap<Subject, Subject>) {
    if causes.is_empty() {
        return;
    }
    let places: HashMap<_, _> = differences.iter().map(|difference| difference.subject.clone()).zip(0..).collect();
    let mut is_folded = vec![false; differences.len()];
    for (index, is_folded) in is_folded.iter_mut().enumerate() {
        let subject = differences[index].subject.clone();
        let chain = std::iter::successors(causes.get(&subject), |group| causes.get(*group));
        if let Some(&group) = chain.take(engine_map::MAX_DEPTH).filter_map(|group| places.get(group)).last()
            && group != index
        {
            differences[group].consequences.push(subject);
            *is_folded = true;
        }
    }
    let mut is_folded = is_folded.into_iter();
    differences.retain(|_| is_folded.next() != Some(true));
}
