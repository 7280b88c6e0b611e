//! Two objects of one type with one transform, in one zone.

use std::hash::BuildHasher;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Object, Zone};
use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

use super::{Rule, Scope};
use crate::check::findings::Findings;
use crate::check::{Fix, Problem};
use crate::commands::Command;

pub const RULE: Rule =
    Rule { codes: &[("duplicate-object", "Objects placed twice")], scope: Scope::Twins(check), fixes };

/// How many of a zone's objects have each likeness, kept up page by page.
#[derive(Default)]
pub struct Twins {
    counts: HashMap<u64, u32>,
    repeated: HashSet<u64>,
}

impl Twins {
    /// Gives the likeness of each object of the page.
    pub fn add(&mut self, zone: &Zone, page: usize) -> Vec<u64> {
        let likenesses: Vec<_> = zone.objects_of_page(page).map(|object| likeness(&object)).collect();
        for &likeness in &likenesses {
            if *self.counts.entry(likeness).and_modify(|count| *count += 1).or_insert(1) == 2 {
                self.repeated.insert(likeness);
            }
        }
        likenesses
    }

    pub fn has_any(&self) -> bool {
        !self.repeated.is_empty()
    }

    pub fn remove(&mut self, likenesses: &[u64]) {
        for likeness in likenesses {
            match self.counts.remove(likeness) {
                None | Some(1) => {}
                Some(count) => {
                    self.counts.insert(*likeness, count - 1);
                    if count == 2 {
                        self.repeated.remove(likeness);
                    }
                }
            }
        }
    }
}

fn likeness(object: &Object<'_>) -> u64 {
    let own = object.transform();
    let numbers = [own.pos, own.rotate, own.scale].map(|vector| vector.to_array().map(|it| (it + 0.0).to_bits()));
    // What is damaged only seems to be at the origin.
    FixedState::default().hash_one((object.type_name(), numbers, object.is_damaged().then(|| object.id())))
}

fn check(zone: &Zone, twins: &Twins, pages: &[&[u64]], findings: &mut Findings<'_>) {
    let all = pages.iter().copied().flatten().enumerate();
    let (mut firsts, mut by_values) = (HashMap::default(), HashMap::default());
    for (index, likeness) in all.filter(|(_, likeness)| twins.repeated.contains(likeness)) {
        let Some(object) = zone.object(index) else { continue };
        let values: Vec<_> = object.properties().into_iter().map(|it| (it.name, it.values)).collect();
        let (first, twin) =
            (*firsts.entry(likeness).or_insert(index), *by_values.entry((likeness, values)).or_insert(object.id()));
        if first != index {
            let message = format!("this {} stands exactly where the one at index {first} does", object.type_name());
            findings.warn_of_object("duplicate-object", &object, None, message).twin =
                Some(twin).filter(|it| *it != object.id());
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let object = problem.anchor.object(&level.map)?;
    // A comment or a value of its own would be lost with it.
    let is_same = |other: &Object<'_>| {
        other.transform() == object.transform()
            && other.type_name() == object.type_name()
            && other.properties() == object.properties()
    };
    let is_plain_copy = !object.text().contains("//")
        && problem.twin.and_then(|id| level.map.object(id)).is_some_and(|it| is_same(&it));
    Some(vec![Fix::new("Remove the double", Command::Remove(vec![object.id()])).safe_if(is_plain_copy)])
}
