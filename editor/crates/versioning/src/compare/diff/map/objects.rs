//! Compares one object in two maps, and leaves out what only followed from shapes.

use editor_edit::commands::Survey;
use editor_edit::shape::KEPT;
use editor_edit::shape::OptionKind;
use engine_base::light::Light;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Object;
use engine_map::look::Settings;
use engine_map::project::PropertyKind;
use engine_map::syntax::name::same_word;
use engine_map::syntax::properties::LOCATION;
use engine_runtime::{StockProperty, stock_properties};
use glam::Vec3Swizzles;

use super::{Differ, Indices, revert_key};
use crate::compare::diff::{generated, group_members};
use crate::compare::matching::{NEW, OLD};
use crate::compare::pieces::Piece;
use crate::compare::{Detail, Difference, Key, Subject, Verb, wording};

impl Differ<'_> {
    pub(super) fn diff_object(&mut self, indices: Indices, is_reordered: bool) {
        let maps = self.maps;
        let mut objects = [OLD, NEW].map(|side| indices[side].map(|index| maps[side].object(index)));
        let is_generated = [OLD, NEW]
            .map(|side| objects[side].is_some_and(|own| generated::is_generated(maps[side].map, &self.project, &own)));
        let is_released =
            |side: usize| objects[side].is_some_and(|own| own.maker().is_some() || own.property(KEPT).is_some());
        // A generated object and an ordinary one of its type are only taken for each other by a guess.
        let is_dropped = [(OLD, NEW), (NEW, OLD)]
            .map(|(side, other)| is_generated[side] && (is_generated[other] || !is_released(other)));
        if is_dropped == [true; 2] && objects[OLD].map(|own| own.text()) == objects[NEW].map(|own| own.text()) {
            return;
        }
        for side in [OLD, NEW].into_iter().filter(|side| is_dropped[*side]) {
            objects[side] = None;
        }
        let Some(object) = objects[NEW].or(objects[OLD]) else {
            return self.found.by_shapes.push(Subject::Object(revert_key(indices)));
        };
        let shape = generated::kind_of(maps[NEW].map, &self.project, &object);
        let with_position =
            |verb: Verb| Detail::new(verb, format!("{} at {}", verb.word(), wording::vector(object.transform().pos)));
        let zones = [OLD, NEW].map(|side| indices[side].map(|index| maps[side].zone_of(index)));
        let mut changes = match objects {
            [Some(old), Some(new)] => {
                let has_changed_zone = zones[OLD].and_then(|zone| self.matching.zones.new_of(zone)) != zones[NEW];
                self.object_changes(&old, &new, revert_key(indices), has_changed_zone)
            }
            [None, _] => vec![with_position(Verb::Added)],
            [Some(_), None] => vec![with_position(Verb::Removed)],
        };
        if let [Some(old), Some(new)] = &objects
            && !changes.is_empty()
        {
            let subject = Subject::Object(revert_key(indices));
            let has_only_risen = matches!(&changes[..], [only] if only.verb == Verb::Moved)
                && old.transform().pos.xz() == new.transform().pos.xz();
            if generated::is_cleared_or_given_back([old, new], &changes) || (shape.is_some() && has_only_risen) {
                return self.found.by_shapes.push(subject);
            } else if shape.is_some() {
                generated::reword([old, new], &mut changes);
            } else if self.is_relaid && has_only_risen && !new.is_terrain() {
                if self.stands_on_the_ground(new) {
                    return self.found.by_shapes.push(subject);
                }
                self.riders.push(subject);
            }
        }
        if is_reordered && let Some(old) = objects[OLD] {
            changes.push(Detail::new(Verb::Reordered, format!("listed elsewhere, from place {}", old.index())));
        }
        if object.is_terrain() && matches!(&changes[..], [only] if only.topic().eq_ignore_ascii_case(LOCATION)) {
            self.location_moves.add_possible_consequence(self.next_index(), self.locations(zones));
        }
        if !changes.is_empty() {
            self.note_cause(indices, objects);
            self.found.differences.push(Difference {
                figures: [OLD, NEW].map(|side| indices[side].map(|index| maps[side].object_figure(index))),
                spans: objects.map(|object| object.map(|object| object.text_span(None))),
                object: objects[NEW].map(|object| object.id()),
                shape,
                ..Difference::new(Subject::Object(revert_key(indices)), wording::title(&object), changes)
            });
        }
    }

    /// Whether an object of the new version is known to stand right on its ground.
    fn stands_on_the_ground(&self, object: &Object<'_>) -> bool {
        let Some(level) = self.new_level() else { return false };
        let clearance = Survey::new(level).clearance(object);
        clearance.is_ok_and(|clearance| clearance.is_some_and(|clearance| clearance.abs() < 0.02))
    }

    /// The new version as a level, if it is known where its files are.
    fn new_level(&self) -> Option<&Level> {
        self.new_level.get_or_init(|| self.versions[NEW].as_level()).as_ref()
    }

    /// Whether a property is a flag that says the same in other words, as `1` and `true` do.
    fn is_respelt_flag(&self, old: &Object<'_>, new: &Object<'_>, property: &str) -> bool {
        let [before, after] = [old, new].map(|object| PropertyKind::Flag.read(&object.property(property)?).ok());
        before.is_some() && before == after && self.is_flag(new, property)
    }

    /// Whether a property is known to be a flag. In a game's own data, `1` may well mean something else than `true`.
    fn is_flag(&self, object: &Object<'_>, property: &str) -> bool {
        if let Some(kind) = generated::kind_of(self.maps[NEW].map, &self.project, object) {
            return kind.option_of_property(property).is_some_and(|option| option.kind == OptionKind::Flag);
        }
        let mut specs =
            self.project.object_type(object.type_name()).map(|listed| listed.properties.clone()).unwrap_or_default();
        if let Some(level) = self.new_level() {
            specs.extend(stock_properties(level, object).iter().map(StockProperty::spec));
            if level.is_lamp(object) {
                specs.extend(Light::default().specs());
            }
        }
        specs.iter().find(|spec| spec.answers_to(property)).is_some_and(|spec| spec.kind == PropertyKind::Flag)
    }

    fn note_cause(&mut self, indices: Indices, objects: [Option<Object<'_>>; 2]) {
        let Some((side, group)) =
            group_members::cause_of(self.maps.map(|indexed| indexed.map), objects, self.project.rotation_order)
        else {
            return;
        };
        let Some(index) = self.maps[side].index_of(&group) else { return };
        let group = if side == NEW { [None, Some(index)] } else { [Some(index), self.matching.objects.new_of(index)] };
        self.causes.insert(Subject::Object(revert_key(indices)), Subject::Object(revert_key(group)));
    }

    /// How an object that both versions have has changed. Empty if it has not.
    fn object_changes(&mut self, old: &Object<'_>, new: &Object<'_>, key: Key, has_changed_zone: bool) -> Vec<Detail> {
        let told = if new.is_terrain() { self.diff_images(old.zone(), new.zone()) } else { Vec::new() };
        let told: Vec<_> = told.iter().map(String::as_str).collect();
        let has_other_text = Piece::of_object(old, key).differs_apart_from(&Piece::of_object(new, key), &told);
        if !has_other_text && !has_changed_zone {
            return Vec::new();
        }
        let mut changes = wording::object_changes(old, new, has_changed_zone);
        changes.retain(|change| !told.iter().any(|property| same_word(property, change.topic())));
        changes.retain(|change| !self.is_respelt_flag(old, new, change.topic()));
        if changes.is_empty() {
            changes.push(Detail::new(Verb::Respelt, "comments or spelling changed"));
        }
        changes
    }
}
