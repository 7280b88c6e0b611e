//! Says in a designer's words what happened to an object.

use editor_edit::wording::{object_name, wire_in, wire_title};
use engine_base::path_spelling::same_path;
use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::syntax::number;
use engine_map::syntax::properties::TRANSFORM;
use engine_map::{Declaration, ImageRole, Map, Object, Zone};
use glam::DVec3;

use super::values::{normalized_properties, quantized};

/// How many decimals a map holds, and so how many are compared.
const DECIMALS: i32 = 6;

/// A kind of change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verb {
    Added,
    Removed,
    Moved,
    Turned,
    Scaled,
    Replaced,
    Changed,
    Reordered,
    Renumbered,
    /// Only comments or spelling differ.
    Respelt,
    /// It cannot be read in one version, so whether it differs is not known.
    Unreadable,
}

impl Verb {
    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Moved => "moved",
            Self::Turned => "turned",
            Self::Scaled => "scaled",
            Self::Replaced => "replaced",
            Self::Changed => "changed",
            Self::Reordered => "reordered",
            Self::Renumbered => "renumbered",
            Self::Respelt => "respelt",
            Self::Unreadable => "unreadable",
        }
    }
}

/// One way in which something changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Detail {
    pub verb: Verb,
    pub text: String,
    /// The property of an object that was set, changed or removed.
    property: Option<String>,
}

impl Detail {
    pub(super) fn new(verb: Verb, text: impl Into<String>) -> Self {
        Self { verb, text: text.into(), property: None }
    }

    /// What a change to an object is about: a property's name, or else its verb.
    pub(super) fn topic(&self) -> &str {
        self.property.as_deref().unwrap_or(self.verb.word())
    }
}

/// The texts of some details, as one phrase.
pub fn joined(details: &[Detail]) -> String {
    details.iter().map(|detail| detail.text.as_str()).collect::<Vec<_>>().join(", ")
}

pub fn vector(vector: DVec3) -> String {
    format!("({})", vector.to_array().map(|coordinate| number::write(coordinate, Default::default())).join(", "))
}

fn rounded(vector: DVec3, decimals: i32) -> DVec3 {
    let factor = 10f64.powi(decimals);
    (vector * factor).round() / factor
}

/// A rotation in degrees, with two decimals or as many more as it takes to tell it from another on each axis.
fn degrees(radians: DVec3, other: DVec3) -> String {
    let [own, other] = [radians, other].map(|radians| radians.map(f64::to_degrees));
    let tells_apart = |decimals: &i32| rounded(own, *decimals).cmpne(rounded(other, *decimals)) == own.cmpne(other);
    let decimals = (2..DECIMALS).find(tells_apart).unwrap_or(DECIMALS);
    format!("{} degrees", vector(rounded(own, decimals)))
}

/// Names an object by its index in its zone's draw list, such as "rock 3 in zone 0".
pub fn title(object: &Object<'_>) -> String {
    if object.is_terrain() {
        format!("the terrain of {}", object.zone().title())
    } else {
        format!("{} {} in {}", object_name(object), object.index(), object.zone().title())
    }
}

/// Names a zone's image by what it shows, such as "the holes in zone 0". A LimTex and a GroundTex go by their paths.
pub fn role_title(role: &ImageRole, zone: &Zone) -> Option<String> {
    let shown = match role {
        ImageRole::Heights | ImageRole::Paint => return None,
        ImageRole::Underlay(_) => "ground beneath the shapes".to_owned(),
        ImageRole::Holes => "holes".to_owned(),
        ImageRole::Tint => "colour".to_owned(),
        ImageRole::Texture(name) => format!("paint of {name}"),
        ImageRole::Cover(name) => format!("cover {name}"),
    };
    Some(format!("the {shown} in {}", zone.title()))
}

/// Names an image by what it shows in the first zone that uses it, or else by its path.
pub fn image_title(map: Option<&Map>, path: &str) -> String {
    let role_in = |zone: &Zone| Some(zone.terrain()?.images_by_role().find(|(_, own)| same_path(own, path))?.0);
    let first_use = map.and_then(|map| map.zones().iter().find_map(|zone| Some((role_in(zone)?, zone))));
    first_use.and_then(|(role, zone)| role_title(&role, zone)).unwrap_or_else(|| path.to_owned())
}

pub fn model(declaration: &Declaration) -> String {
    format!("{} {}", declaration.kind.keyword(), declaration.path)
}

/// Each way in which an object's values changed.
pub fn object_changes(old: &Object<'_>, new: &Object<'_>, has_changed_zone: bool) -> Vec<Detail> {
    let mut details = Vec::new();
    if old.type_name() != new.type_name() {
        details.push(Detail::new(Verb::Replaced, format!("{} replaced with {}", old.type_name(), new.type_name())));
    }
    if has_changed_zone {
        let [from, to] =
            [old, new].map(|object| format!("{} {}", object.zone().title(), vector(object.transform().pos)));
        details.push(Detail::new(Verb::Moved, format!("moved from {from} to {to}")));
    }
    let [before, after] = [old, new].map(|object| {
        let transform = object.transform();
        [transform.pos, transform.rotate, transform.scale]
    });
    for (index, verb) in [Verb::Moved, Verb::Turned, Verb::Scaled].into_iter().enumerate() {
        let is_told_already = verb == Verb::Moved && has_changed_zone;
        if is_told_already || quantized(before[index]) == quantized(after[index]) {
            continue;
        }
        let from = transform_value(old, TRANSFORM[index], verb, before[index], after[index]);
        let to = transform_value(new, TRANSFORM[index], verb, after[index], before[index]);
        details.push(Detail::new(verb, format!("{} from {from} to {to}", verb.word())));
    }
    details.extend(property_changes(old, new));
    details
}

/// An object's position, rotation or scale in words. A damaged one is quoted, since its value is only a default.
fn transform_value(object: &Object<'_>, property: &str, verb: Verb, value: DVec3, other: DVec3) -> String {
    // Rounding as the comparison does keeps two values that it found to differ from being written alike.
    let [value, other] = [value, other].map(|vector| rounded(vector, DECIMALS));
    if object.has_damaged(property) {
        format!("the unreadable `{}`", object.property(property).unwrap_or_default().join("; "))
    } else if verb == Verb::Turned {
        degrees(value, other)
    } else {
        vector(value)
    }
}

fn property_changes(old: &Object<'_>, new: &Object<'_>) -> Vec<Detail> {
    let old_values = normalized_properties(old);
    let new_values = normalized_properties(new);
    let before = old.properties();
    let after = new.properties();
    let removed = before.iter().filter(|property| !new_values.contains_key(&property.name.to_lowercase()));
    let mut details = Vec::new();
    for name in after.iter().chain(removed).map(|property| &property.name) {
        // A stamp only echoes a change to an image, which is a difference of its own.
        if new.is_terrain() && ImageRole::is_stamp(name) {
            continue;
        }
        let folded = name.to_lowercase();
        if old_values.get(&folded) == new_values.get(&folded) {
            continue;
        }
        let [from, to] = [&before, &after].map(|properties| {
            let property = properties.iter().find(|property| same_word(&property.name, name))?;
            Some(property.values.join("; "))
        });
        let text = match (from, to) {
            (Some(from), Some(to)) => format!("{name} changed from `{from}` to `{to}`"),
            (None, Some(to)) => format!("{name} set to `{to}`"),
            (_, None) => format!("{name} removed"),
        };
        let text = match [old, new].map(|object| wire_in(object, name).map(|wire| wire_title(&wire))) {
            [Some(from), Some(to)] => format!("the wire {from} changed to {to}"),
            [None, Some(to)] if old.property(name).is_none() => format!("wired {to}"),
            [Some(from), None] if new.property(name).is_none() => format!("the wire {from} removed"),
            _ => text,
        };
        details.push(Detail { verb: Verb::Changed, text, property: Some(name.clone()) });
    }
    details
}
