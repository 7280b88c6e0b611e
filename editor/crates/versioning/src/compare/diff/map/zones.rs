//! Compares the zones of two maps as wholes, and their declarations.

use std::collections::BTreeMap;

use editor_edit::wording::{counted, location_title};
use engine_level::prelude::*;
use engine_map::{Declaration, Name, TextSpan};

use super::{Differ, Indices, revert_key};
use crate::compare::diff::location_moves::Locations;
use crate::compare::matching::{NEW, OLD};
use crate::compare::{Detail, Difference, Figure, Key, Subject, Verb, wording};

impl Differ<'_> {
    /// Lists what happened to a zone as a whole.
    pub(super) fn diff_zone(&mut self, indices: Indices, is_reordered: bool) {
        let zones = [OLD, NEW].map(|side| indices[side].map(|index| self.maps[side].zone(index)));
        let Some(zone) = zones[NEW].or(zones[OLD]) else { return };
        let with_objects = |verb: Verb| {
            let objects = counted(zone.object_count().saturating_sub(1), "object");
            Detail::new(verb, format!("{}, with {objects}", verb.word()))
        };
        let mut changes = Vec::new();
        match zones {
            [None, _] => changes.push(with_objects(Verb::Added)),
            [_, None] => changes.push(with_objects(Verb::Removed)),
            [Some(old), Some(new)] if old.number() != new.number() => {
                changes.push(Detail::new(Verb::Renumbered, format!("was {}", old.title())));
            }
            [Some(_), Some(_)] => {}
        }
        if is_reordered {
            let locations = self.locations(indices);
            if let [Some(from), Some(to)] = &locations
                && from != to
            {
                changes.push(Detail::new(Verb::Moved, format!("moved from {from} to {to}")));
                self.location_moves.add_move(self.next_index(), locations);
            } else {
                changes.push(Detail::new(Verb::Reordered, "listed elsewhere in the file"));
            }
        }
        if !changes.is_empty() {
            self.found.differences.push(Difference {
                figures: zones.map(|zone| zone.map(Figure::of_zone)),
                spans: zones.map(|zone| zone.map(|zone| zone.text_span())),
                ..Difference::new(Subject::Zone(revert_key(indices)), zone.title(), changes)
            });
        }
    }

    pub(super) fn locations(&self, zones: Indices) -> Locations {
        [OLD, NEW].map(|side| {
            let map = self.maps[side].map;
            Some(location_title(map, map.locations().index_of_zone(zones[side]?)))
        })
    }

    pub(super) fn diff_declarations(&mut self, indices: [usize; 2]) {
        let zones = [OLD, NEW].map(|side| self.maps[side].zone(indices[side]));
        let mut by_name = BTreeMap::<&Name, [Option<(TextSpan, &Declaration)>; 2]>::new();
        for side in [OLD, NEW] {
            for (span, declaration) in zones[side].placed_declarations() {
                by_name.entry(&declaration.name).or_default()[side] = Some((span, declaration));
            }
        }
        for (name, placed) in by_name {
            let declarations = placed.each_ref().map(|placed| placed.as_ref().map(|(_, declaration)| *declaration));
            let change = match declarations.map(|declaration| declaration.map(wording::model)) {
                [None, Some(model)] => Detail::new(Verb::Added, format!("added, as {model}")),
                [Some(_), None] => Detail::new(Verb::Removed, "removed"),
                [Some(from), Some(to)] if from != to => {
                    Detail::new(Verb::Changed, format!("changed from {from} to {to}"))
                }
                [Some(_), Some(_)] | [None, None] => continue,
            };
            if change.verb != Verb::Changed
                && declarations.iter().flatten().all(|declaration| self.is_in_both_maps(declaration))
            {
                self.location_moves.add_possible_consequence(self.next_index(), self.locations(indices.map(Some)));
            }
            let subject = Subject::Model(Key::Base(indices[NEW]), name.clone());
            let title = format!("the declaration of {name} in {}", zones[NEW].title());
            let spans = placed.map(|placed| placed.map(|(span, _)| span));
            self.found.differences.push(Difference { spans, ..Difference::new(subject, title, vec![change]) });
        }
    }

    /// Whether some location of each version has this declaration.
    fn is_in_both_maps(&self, declaration: &Declaration) -> bool {
        self.maps.iter().all(|indexed| {
            let mut locations = indexed.map.locations().all().iter();
            locations.any(|location| location.declaration(&declaration.name) == Some(declaration))
        })
    }
}
