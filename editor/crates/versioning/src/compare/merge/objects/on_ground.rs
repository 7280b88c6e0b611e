//! Writes an object's height so that it stands on the merged ground, or reports that this cannot be known.

use editor_edit::wording::counted;
use engine_map::Object;
use engine_map::syntax::number;
use engine_map::syntax::properties::{POS, ROTATE};
use engine_runtime::prelude::*;

use super::ObjectMerger;
use crate::compare::merge::conflict::Conflict;
use crate::compare::merge::follow_ground::GroundEffect;
use crate::compare::merge::object_versions::ObjectVersions;
use crate::compare::merge::sides::{BASE, OURS, THEIRS, other_side};
use crate::compare::merge::text;
use crate::compare::values::quantized;
use crate::compare::{Figure, Key, Subject};

impl ObjectMerger<'_> {
    /// Changes an object's text so that it goes on standing on the ground as the side that placed it had it.
    pub(super) fn put_on_merged_ground(
        &mut self,
        text: String,
        versions: &ObjectVersions<'_>,
        zone: Key,
        side: usize,
    ) -> String {
        let (Some(heights), Some(object)) = (self.changed_heights.get(&zone), versions.objects[side]) else {
            return text;
        };
        let [base, ours, theirs] = [BASE, OURS, THEIRS].map(|side| versions.written_placement(side));
        if (ours == base && theirs == base) || object.has_damaged(POS) {
            return text;
        }
        let mark = self.sides.map(OURS).decimal_mark();
        let written = |number: f64| Some(number::write(number, mark));
        match heights.effect_on(
            side,
            &object,
            &self.sides.map(side).descendants_of(&object),
            versions.is_newly_placed_by(side),
        ) {
            GroundEffect::None => text,
            GroundEffect::OffTheGround => match self.rise_with_support(side, &object) {
                Some(rise) => {
                    text::with_values(text, POS, &[None, written(object.transform().pos.y + rise), None], true)
                }
                None => text,
            },
            GroundEffect::Follows { y, rotate } => {
                let text = text::with_values(text, POS, &[None, written(y), None], true);
                let rotation_in =
                    |side: usize| versions.objects[side].map(|object| quantized(object.transform().rotate));
                // A rotation that the other side chose is kept.
                match rotate {
                    Some(rotate) if rotation_in(other_side(side)) == rotation_in(BASE) => {
                        text::with_values(text, ROTATE, &rotate.to_array().map(written), true)
                    }
                    _ => text,
                }
            }
            GroundEffect::Unknown => {
                self.on_unknown_ground.entry(zone).or_default()[side - OURS] += 1;
                text
            }
        }
    }

    /// How far the merged ground lifts whatever a side has rested an object on.
    fn rise_with_support(&mut self, side: usize, object: &Object<'_>) -> Option<f64> {
        let map = self.sides.map(side);
        let rise_of = |unit: Object<'_>| {
            let heights = self.changed_heights.get(&self.sides.key_of_zone(side, unit.zone())?)?;
            match heights.effect_on(side, &unit, &map.descendants_of(&unit), false) {
                GroundEffect::Follows { y, .. } => Some(y - unit.transform().pos.y),
                GroundEffect::None | GroundEffect::OffTheGround | GroundEffect::Unknown => None,
            }
        };
        // A member gets its place from its group.
        if map.parent_of(object).is_some() { None } else { self.supports.rise(side, object.id(), rise_of) }
    }

    /// Reports the zones in which objects may no longer stand on the ground.
    pub(super) fn report_objects_on_unknown_ground(&self) {
        for (&key, counts) in &self.on_unknown_ground {
            let Some(zone) = self.sides.zone(key)[OURS] else { continue };
            let heights = self.grounds.of(key).heights();
            let title = match heights.versions.iter().chain([&heights.result]).find_map(|image| image.why_unknown()) {
                Some(cause) => format!("objects in {} may be off the ground, since {cause}", zone.title()),
                None => format!("objects in {} may be out of place, since it was made sculptable", zone.title()),
            };
            let descriptions = counts.map(|count| match count {
                0 => "changed its ground".to_owned(),
                count => format!("placed {}", counted(count, "object")),
            });
            let conflict = Conflict::new(Subject::Fit(key, key), title, descriptions);
            self.resolver.report(conflict.shown_at(Some(Figure::of_zone(zone))));
        }
    }
}
