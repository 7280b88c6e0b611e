//! Says in a designer's words what happened to an object, a zone or an image.

use editor_edit::commands::is_stamp;
use editor_edit::wording::counted;
use engine_assets::Raster;
use engine_assets::raster::grid;
use engine_base::path_spelling::same_path;
use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::syntax::number;
use engine_map::syntax::properties::TRANSFORM;
use engine_map::{Declaration, Map, Object};
use glam::{DVec2, DVec3, UVec2};

use super::listing::{bits, properties, zone_figure};
use super::{Figure, Verb};

pub fn vector(vector: DVec3) -> String {
    format!("({})", vector.to_array().map(|it| number::write(it, Default::default())).join(", "))
}

fn degrees(radians: DVec3) -> String {
    format!("{} degrees", vector(radians.map(|it| (it.to_degrees() * 100.0).round() / 100.0)))
}

/// "rock 3 in zone 0", by its place in the draw list.
pub fn title(object: &Object<'_>) -> String {
    match object.is_terrain() {
        true => format!("the terrain of {}", object.zone().title()),
        false => format!("{} {} in {}", object.type_name(), object.index(), object.zone().title()),
    }
}

pub fn model(declaration: &Declaration) -> String {
    format!("{} {}", declaration.kind.keyword(), declaration.path)
}

/// Each way in which its values changed.
pub fn object_changes(old: &Object<'_>, new: &Object<'_>, has_changed_zone: bool) -> Vec<(Verb, String)> {
    let (was, is, mut changes) = (old.transform(), new.transform(), Vec::new());
    if old.type_name() != new.type_name() {
        changes.push((Verb::Replaced, format!("{} replaced with {}", old.type_name(), new.type_name())));
    }
    if has_changed_zone {
        let (from, to) = (old.zone().title(), new.zone().title());
        changes.push((Verb::Moved, format!("moved from {from} {} to {to} {}", vector(was.pos), vector(is.pos))));
    }
    let vectors =
        [(Verb::Moved, was.pos, is.pos), (Verb::Turned, was.rotate, is.rotate), (Verb::Scaled, was.scale, is.scale)];
    for (name, (verb, from, to)) in TRANSFORM.into_iter().zip(vectors).skip(has_changed_zone.into()) {
        if bits(from) == bits(to) {
            continue;
        }
        let shown = if verb == Verb::Turned { degrees } else { vector };
        let [from, to] = [(old, from), (new, to)].map(|(object, numbers)| match object.has_damaged(name) {
            true => format!("the unreadable `{}`", object.property(name).unwrap_or_default().join("; ")),
            false => shown(numbers),
        });
        changes.push((verb, format!("{} from {from} to {to}", verb.word())));
    }
    let (meant, means, before, after) = (properties(old), properties(new), old.properties(), new.properties());
    for property in after.iter().chain(before.iter().filter(|it| !means.contains_key(&it.name.to_lowercase()))) {
        let (name, folded) = (&property.name, property.name.to_lowercase());
        // A stamp only echoes a change to an image, which is told by itself.
        if new.is_terrain() && is_stamp(name) {
            continue;
        }
        let [from, to] =
            [&before, &after].map(|all| Some(all.iter().find(|it| same_word(&it.name, name))?.values.join("; ")));
        let text = match (from, to) {
            _ if meant.get(&folded) == means.get(&folded) => continue,
            (Some(from), Some(to)) => format!("{name} changed from `{from}` to `{to}`"),
            (None, Some(to)) => format!("{name} set to `{to}`"),
            (_, None) => format!("{name} removed"),
        };
        changes.push((Verb::Changed, text));
    }
    changes
}

/// What one of those is about: a property's name, or else its verb.
pub fn topic((verb, words): &(Verb, String)) -> &str {
    words.split(' ').next().filter(|_| *verb == Verb::Changed).unwrap_or(verb.word())
}

/// Some pixels of an image.
#[derive(Clone, Copy, Default)]
pub struct Pixels {
    pub count: usize,
    bounds: Option<[UVec2; 2]>,
}

impl Pixels {
    pub fn add(&mut self, at: UVec2) {
        self.count += 1;
        self.bounds = Some(self.bounds.map_or([at; 2], |[first, last]| [first.min(at), last.max(at)]));
    }

    /// Those that differ between two images of one size.
    pub fn differing(old: &Raster, new: &Raster) -> Self {
        let mut pixels = Self::default();
        for [first, last] in new.tiles_changed_from(Some(old)).into_iter().filter(|it| !new.matches_in(old, *it)) {
            grid(last - first + 1)
                .map(|at| first + at)
                .filter(|at| old.get(*at) != new.get(*at))
                .for_each(|at| pixels.add(at));
        }
        pixels
    }

    /// Counted from the top left, as a paint program does.
    pub fn describe(&self, size: UVec2) -> String {
        let Some([first, last]) = self.bounds else { return counted(0, "pixel") };
        let [top, bottom] = [last.y, first.y].map(|y| size.y - 1 - y);
        format!("{}, within ({}, {top}) to ({}, {bottom})", counted(self.count, "pixel"), first.x, last.x)
    }

    /// On the first zone that uses the image.
    pub fn figure(&self, map: &Map, path: &str, size: UVec2) -> Option<Figure> {
        let zone =
            map.zones().iter().find(|it| it.terrain().is_some_and(|it| it.images().any(|it| same_path(it, path))))?;
        let mut figure = zone_figure(zone);
        if let Some(([first, last], extent)) = self.bounds.zip(zone.terrain()?.size) {
            let place =
                |at: UVec2| (at.as_dvec2() / (size - 1).max(UVec2::ONE).as_dvec2() - DVec2::splat(0.5)) * extent;
            let middle = place(first).midpoint(place(last));
            figure.at.pos += DVec3::new(middle.x, 0.0, middle.y);
            figure.reach = ((place(last) - place(first)).max_element() / 2.0).max(1.0);
        }
        Some(figure)
    }
}
