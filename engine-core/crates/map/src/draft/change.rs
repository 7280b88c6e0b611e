//! New values for one object, and the splices that give it them.

use std::cell::LazyCell;

use easy_ext::ext;
use engine_base::space::Transform;
use glam::DVec3;

use super::error::{EditError, Refusal};
use crate::map::Map;
use crate::object::{Object, ObjectExt};
use crate::syntax::fast_path;
use crate::syntax::name::same_word;
use crate::syntax::number::{self, LARGEST_WRITTEN};
use crate::syntax::properties::{POS, TRANSFORM};
use crate::syntax::scanner::is_name;
use crate::syntax::splice::{Splice, written_property, written_value};
use crate::syntax::uid::marked_text;

/// The values of `Pos`, `Rotate` and `Scale` where they are not written.
const DEFAULTS: [DVec3; 3] = [Transform::IDENTITY.pos, Transform::IDENTITY.rotate, Transform::IDENTITY.scale];

/// New values for an object. Whatever is `None` or not listed keeps its value and its spelling. Numbers are written to
/// six decimals.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    /// X, Y and Z of `Pos`: relative to the zone's centre, except on a terrain.
    pub pos: [Option<f64>; 3],
    /// X, Y and Z of `Rotate`, in radians.
    pub rotate: [Option<f64>; 3],
    /// X, Y and Z of `Scale`.
    pub scale: [Option<f64>; 3],
    /// Other properties by name, each with its values. `None` removes one.
    pub properties: Vec<(String, Option<Vec<String>>)>,
}

impl Change {
    /// Sets every number of a transform.
    pub fn to(transform: Transform) -> Self {
        let [pos, rotate, scale] = vectors(transform).map(|vector| vector.to_array().map(Some));
        Self { pos, rotate, scale, properties: Vec::new() }
    }

    /// Sets the numbers in which `new` differs from `old`.
    pub fn between(old: Transform, new: Transform) -> Self {
        let differing = |old: DVec3, new: DVec3| {
            std::array::from_fn(|axis| if old[axis] == new[axis] { None } else { Some(new[axis]) })
        };
        Self {
            pos: differing(old.pos, new.pos),
            rotate: differing(old.rotate, new.rotate),
            scale: differing(old.scale, new.scale),
            properties: Vec::new(),
        }
    }

    /// Sets one property.
    pub fn property(name: &str, values: Vec<String>) -> Self {
        Self { properties: vec![(name.to_owned(), Some(values))], ..Self::default() }
    }

    /// Refuses what the map could not hold as a value.
    pub(super) fn validate(&self, map: &Map) -> Result<(), EditError> {
        for (name, numbers) in self.vectors() {
            for number in numbers.into_iter().flatten() {
                if number.is_nan() || number.abs() > LARGEST_WRITTEN {
                    return Err(EditError(Refusal::NumberOutOfRange { property: name, number: format!("{number:e}") }));
                }
            }
        }
        for (index, (name, values)) in self.properties.iter().enumerate() {
            // A line that starts with one of these could pass for a Git conflict marker.
            if !is_name(name) || name.starts_with(['<', '>', '|']) {
                return Err(EditError(Refusal::BadPropertyName(name.clone())));
            }
            if let Some(own) = TRANSFORM.into_iter().find(|own| same_word(own, name)) {
                return Err(EditError(Refusal::TransformAsProperty(own)));
            }
            if self.properties[..index].iter().any(|(earlier, _)| same_word(earlier, name)) {
                return Err(EditError(Refusal::RepeatedProperty(name.clone())));
            }
            map.check_writable(name)?;
            for value in values.as_deref().unwrap_or_default() {
                map.check_writable(value)?;
            }
        }
        Ok(())
    }

    /// The properties of a new object, in their written form. `Pos` is written even where it is zero.
    pub(super) fn written(&self, map: &Map) -> Vec<String> {
        let mut written = Vec::new();
        for ((name, numbers), default) in self.vectors().zip(DEFAULTS) {
            if name == POS || differs(numbers, default) {
                written.push(written_property(name, &written_numbers(numbers, default, map)));
            }
        }
        for (name, values) in &self.properties {
            if let Some(values) = values {
                written.push(written_property(name, &written_strings(values)));
            }
        }
        written
    }

    /// How many steps it is made in: one for the transform and one for each property, so that no two splices meet.
    pub(super) fn step_count(&self) -> usize {
        1 + self.properties.len()
    }

    /// The splices that make one step of this change to an object.
    pub(super) fn splices(&self, step: usize, object: &Object<'_>, map: &Map) -> Vec<Splice> {
        let Some(index) = step.checked_sub(1) else { return self.transform_splices(object, map) };
        let Some((name, values)) = self.properties.get(index) else { return Vec::new() };
        let text = object.scan();
        match (values, text.find(name)) {
            (Some(values), Some(found)) => text.replace_strings(found, values),
            (Some(values), None) => vec![text.add_property(name, &written_strings(values))],
            (None, _) => {
                let repeats = text.properties.iter().filter(|property| property.is_named(text.text, name));
                repeats.map(|property| Splice::remove(text.text, &property.span)).collect()
            }
        }
    }

    fn transform_splices(&self, object: &Object<'_>, map: &Map) -> Vec<Splice> {
        if let Some(splices) = self.fast_transform_splices(object, map) {
            return splices;
        }
        let text = LazyCell::new(|| object.scan());
        let old_vectors = vectors(object.transform());
        let mut splices = Vec::new();
        for (index, (name, numbers)) in self.vectors().enumerate() {
            if numbers == [None; 3] {
                continue;
            }
            let shown = old_vectors[index];
            let default = DEFAULTS[index];
            let is_required = name == POS && object.is_terrain();
            match text.find(name) {
                Some(found) => splices.extend(text.replace_numbers(found, numbers, shown.into(), map.decimal_mark)),
                None if is_required || differs(numbers, default) => {
                    splices.push(text.add_property(name, &written_numbers(numbers, default, map)));
                }
                None => {}
            }
        }
        splices
    }

    /// The splices for the transform, found many times as fast. `None` unless the object is simple, and already has
    /// every number that is to be set.
    fn fast_transform_splices(&self, object: &Object<'_>, map: &Map) -> Option<Vec<Splice>> {
        let wanted = [self.pos, self.rotate, self.scale];
        let old = vectors(object.transform());
        let mut splices = Vec::new();
        let mut found = 0;
        fast_path::read(object.page().text(), object.span().start, |property, axis, span| {
            let Some(new) = wanted[property][axis] else { return };
            found += 1;
            if !number::same_when_written(old[property][axis], new) {
                splices.push(Splice { span, text: number::write(new, map.decimal_mark) });
            }
        })?;
        if found == wanted.iter().flatten().flatten().count() { Some(splices) } else { None }
    }

    /// Whether the object reads as this change asked.
    pub(super) fn holds_for(&self, object: &Object<'_>) -> bool {
        let mut numbers = self.vectors().zip(vectors(object.transform()));
        let unmarked = |values: &Vec<String>| {
            values.iter().map(|value| marked_text(value).unwrap_or(value).to_owned()).collect::<Vec<_>>()
        };
        numbers.all(|((_, numbers), read)| !differs(numbers, read))
            && self.properties.iter().all(|(name, values)| object.property(name) == values.as_ref().map(unmarked))
    }
}

/// Going through the numbers of a change.
#[ext(ChangeExt)]
pub impl Change {
    /// `Pos`, `Rotate` and `Scale`, each with its name.
    fn vectors(&self) -> impl Iterator<Item = (&'static str, [Option<f64>; 3])> {
        TRANSFORM.into_iter().zip([self.pos, self.rotate, self.scale])
    }
}

fn vectors(transform: Transform) -> [DVec3; 3] {
    [transform.pos, transform.rotate, transform.scale]
}

/// Whether any of the numbers that are given would be written otherwise than that of `from`.
fn differs(numbers: [Option<f64>; 3], from: DVec3) -> bool {
    (0..3).any(|axis| numbers[axis].is_some_and(|number| !number::same_when_written(from[axis], number)))
}

fn written_numbers(numbers: [Option<f64>; 3], default: DVec3, map: &Map) -> Vec<String> {
    (0..3).map(|axis| number::write(numbers[axis].unwrap_or(default[axis]), map.decimal_mark)).collect()
}

fn written_strings(values: &[String]) -> Vec<String> {
    values.iter().map(|value| written_value(value, None)).collect()
}
