//! New values for one object, and the splices that give it them.

use std::cell::LazyCell;

use easy_ext::ext;
use engine_base::space::Transform;
use glam::DVec3;

use super::draft::EditErrorExt;
use super::object::ObjectExt;
use super::{EditError, Map, Object};
use crate::syntax::damage::excerpt;
use crate::syntax::name::same_word;
use crate::syntax::number::{self, LARGEST_WRITTEN};
use crate::syntax::plain;
use crate::syntax::properties::TRANSFORM;
use crate::syntax::scanner::is_name;
use crate::syntax::splice::{Splice, written_property, written_value};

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
        let differing =
            |old: DVec3, new: DVec3| std::array::from_fn(|axis| (old[axis] != new[axis]).then_some(new[axis]));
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
            if let Some(number) = numbers.into_iter().flatten().find(|it| it.is_nan() || it.abs() > LARGEST_WRITTEN) {
                return Err(EditError::new(format!("{name} cannot hold {number:e}: numbers go up to 1e15")));
            }
        }
        for (index, (name, values)) in self.properties.iter().enumerate() {
            if !is_name(name) || name.starts_with(['<', '>', '|']) {
                let rule = "a name is one word, without any of ; = [ ] \\ / or quotes";
                return Err(EditError::new(format!("`{}` cannot name a property: {rule}", excerpt(name))));
            }
            if let Some(own) = TRANSFORM.iter().find(|own| same_word(own, name)) {
                return Err(EditError::new(format!("{own} is set as three numbers, not as a property")));
            }
            if self.properties[..index].iter().any(|(earlier, _)| same_word(earlier, name)) {
                return Err(EditError::new(format!("the property `{name}` is given twice")));
            }
            std::iter::once(name).chain(values.iter().flatten()).try_for_each(|text| map.check_writable(text))?;
        }
        Ok(())
    }

    /// The properties of a new object, in their written form.
    pub(super) fn written(&self, map: &Map) -> Vec<String> {
        let transform = self.vectors().zip(DEFAULTS).enumerate().filter_map(|(rank, ((name, numbers), default))| {
            let values = written_numbers(numbers, default, map);
            (rank == 0 || differs(numbers, default)).then(|| written_property(name, &values))
        });
        let others = (self.properties.iter())
            .filter_map(|(name, values)| Some(written_property(name, &written_strings(values.as_ref()?))));
        transform.chain(others).collect()
    }

    /// It is made in steps that each add or remove one property at most, so that no two splices meet.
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
        if let Some(splices) = self.plain_splices(object, map) {
            return splices;
        }
        let (text, mut splices) = (LazyCell::new(|| object.scan()), Vec::new());
        let all = self.vectors().zip(vectors(object.transform())).zip(DEFAULTS);
        for (((name, numbers), shown), default) in all.filter(|it| it.0.0.1 != [None; 3]) {
            let is_required = name == TRANSFORM[0] && object.is_terrain();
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

    /// The same, and many times as quick, for a plain object that has every number to be set.
    fn plain_splices(&self, object: &Object<'_>, map: &Map) -> Option<Vec<Splice>> {
        let (wanted, old) = ([self.pos, self.rotate, self.scale], vectors(object.transform()));
        let (mut splices, mut found) = (Vec::new(), 0);
        plain::read(object.page().text(), object.span().start, |property, axis, span| {
            let Some(new) = wanted[property][axis] else { return };
            found += 1;
            if !number::same_when_written(old[property][axis], new) {
                splices.push(Splice { span, text: number::write(new, map.decimal_mark) });
            }
        })?;
        (found == wanted.iter().flatten().flatten().count()).then_some(splices)
    }

    /// Whether the object reads as this change asked.
    pub(super) fn holds_for(&self, object: &Object<'_>) -> bool {
        let mut numbers = self.vectors().zip(vectors(object.transform()));
        numbers.all(|((_, numbers), read)| !differs(numbers, read))
            && self.properties.iter().all(|(name, values)| object.property(name) == *values)
    }
}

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

fn differs(numbers: [Option<f64>; 3], from: DVec3) -> bool {
    (0..3).any(|axis| numbers[axis].is_some_and(|number| !number::same_when_written(from[axis], number)))
}

fn written_numbers(numbers: [Option<f64>; 3], default: DVec3, map: &Map) -> Vec<String> {
    (0..3).map(|axis| number::write(numbers[axis].unwrap_or(default[axis]), map.decimal_mark)).collect()
}

fn written_strings(values: &[String]) -> Vec<String> {
    values.iter().map(|value| written_value(value, None)).collect()
}

impl Map {
    /// Refuses text that would not stay one value, or that the file's encoding lacks.
    pub(super) fn check_writable(&self, text: &str) -> Result<(), EditError> {
        let is_line_break = |letter| matches!(letter, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
        let reason = if text.contains(is_line_break) {
            "it holds a line break".to_owned()
        } else if text.contains(|letter: char| letter.is_control() && letter != '\t') {
            "it holds a control character".to_owned()
        } else {
            return self.check_encodable(text);
        };
        Err(EditError::new(format!("`{}` cannot be written: {reason}", excerpt(text))))
    }

    pub(super) fn check_encodable(&self, text: &str) -> Result<(), EditError> {
        let Some(letter) = self.codec.first_unwritable(text) else { return Ok(()) };
        let line = text.lines().find(|line| line.contains(letter)).unwrap_or(text).trim();
        let reason = format!("this map is saved as {}, which has no `{letter}`", self.encoding());
        Err(EditError::new(format!("`{}` cannot be written: {reason}", excerpt(line))))
    }
}
