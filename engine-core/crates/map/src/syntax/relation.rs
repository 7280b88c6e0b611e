//! The properties by which an object is tied to others: its id, group, layer, prefab and references.

use std::sync::Arc;

use super::content::PageContent;
use super::generated::{GENERATED_BY, GeneratedTag, start_of_tag};
use super::name::same_word;
use super::properties::{LOCATION, ObjectText, PropertyText};
use super::type_name::Name;
use super::uid::Uid;

/// The built-in type of a group.
pub const GROUP: &str = "group";
/// The built-in type of a lamp.
pub const LIGHT: &str = "light";

/// The built-in type of a named place.
pub const MARKER: &str = "marker";
/// The built-in type of a volume that notices the player.
pub const TRIGGER: &str = "trigger";
/// The built-in type of a remark for colleagues, which is neither played nor exported.
pub const NOTE: &str = "note";
/// The built-in type of the way that a patrol or a platform takes.
pub const ROUTE: &str = "route";
/// The built-in types that a level's gameplay is made of, in the order in which they are offered.
pub const GAMEPLAY: [&str; 12] = [
    MARKER,
    TRIGGER,
    "hazard",
    "checkpoint",
    "teleport",
    "goal",
    "spawner",
    "counter",
    "timer",
    "relay",
    "message",
    NOTE,
];

/// The built-in types of shapes. From all but a route, the editor generates ground and objects.
pub const SHAPES: [&str; 6] = ["road", "river", "lake", "area", "line", ROUTE];
/// The built-in type of the water of a river or a lake, which holds its own outline.
pub const WATER_SURFACE: &str = "water_surface";
/// The built-in type that stands in for an object while a shape is in its place.
pub const CLEARED: &str = "cleared";
pub const UID: &str = "Uid";
pub const PARENT: &str = "Parent";
pub const NAME: &str = "Name";
pub const LAYER: &str = "Layer";
/// Where a group's origin was before its pivot was moved, in the group's own axes.
pub const ORIGIN: &str = "Origin";
/// The prefab that a group is an instance of.
pub const PREFAB: &str = "Prefab";
/// Which of the prefab's objects a piece of an instance stands for: that object's id, without the `@`.
pub const PREFAB_PIECE: &str = "PrefabPiece";
/// The values of a piece that do not follow the prefab.
pub const PREFAB_OVERRIDES: &str = "PrefabOverrides";
/// The prefab's pieces that an instance does without.
pub const PREFAB_REMOVED: &str = "PrefabRemoved";

/// The properties that hold a name, which stays a name even if it looks like an id.
const NAMES: [&str; 4] = [NAME, LAYER, PREFAB, LOCATION];

/// Whether a type is one of those that need no model. It is only built in where nothing gives it one.
pub fn has_built_in_name(type_name: &Name) -> bool {
    is_named_group(type_name)
        || is_named_light(type_name)
        || is_named_for_shapes(type_name)
        || is_named_for_gameplay(type_name)
}

pub fn is_named_for_gameplay(type_name: &Name) -> bool {
    GAMEPLAY.iter().any(|own| type_name.as_str().eq_ignore_ascii_case(own))
}

/// Whether a type has the name of a shape, or of something that only shapes make.
pub fn is_named_for_shapes(type_name: &Name) -> bool {
    is_named_shape(type_name) || is_named_water_surface(type_name) || is_named_cleared(type_name)
}

pub fn is_named_shape(type_name: &Name) -> bool {
    SHAPES.iter().any(|own| type_name.as_str().eq_ignore_ascii_case(own))
}

pub fn is_named_water_surface(type_name: &Name) -> bool {
    type_name.as_str().eq_ignore_ascii_case(WATER_SURFACE)
}

pub fn is_named_cleared(type_name: &Name) -> bool {
    type_name.as_str().eq_ignore_ascii_case(CLEARED)
}

pub fn is_named_group(type_name: &Name) -> bool {
    type_name.as_str().eq_ignore_ascii_case(GROUP)
}

pub fn is_named_light(type_name: &Name) -> bool {
    type_name.as_str().eq_ignore_ascii_case(LIGHT)
}

/// All that ties one object to others.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Relation {
    pub uid: Option<Uid>,
    pub parent: Option<Uid>,
    pub layer: Option<Name>,
    /// Only an object of the type `group` has this.
    pub prefab: Option<Name>,
    /// Whether it has a `PrefabPiece`.
    pub is_piece: bool,
    /// The shape that its `GeneratedBy` names.
    pub maker: Option<Uid>,
    /// The ids among the values of all its other properties.
    pub references: Vec<Uid>,
}

/// The ids among the values of a property, each with its index.
pub fn ids_in<'a>(property: &'a PropertyText, text: &'a str) -> impl Iterator<Item = (usize, Uid)> + 'a {
    let name = &text[property.name.clone()];
    let is_a_name = NAMES.iter().any(|own| same_word(own, name));
    let holds_one_id = property.values.len() == 1 && (same_word(name, UID) || same_word(name, PARENT));
    property.values.iter().enumerate().filter_map(move |(index, value)| {
        // Quotes make a value text, except where nothing but an id could be meant.
        if is_a_name || (value.quote.is_some() && !holds_one_id) {
            return None;
        }
        Some((index, Uid::parse(&value.text(text))?))
    })
}

impl Relation {
    fn read(object: &ObjectText<'_>, type_name: &Name) -> Self {
        let text = object.text;
        let mut relation = Self::default();
        for (index, property) in object.properties.iter().enumerate() {
            let name = &text[property.name.clone()];
            let only_value = || match &property.values[..] {
                [value] => Some(value.text(text)).filter(|value| !value.is_empty()),
                _ => None,
            };
            let is_list = property.values.len() != 1;
            if same_word(name, UID) && !is_list {
                relation.uid = only_value().and_then(|value| Uid::parse(&value));
            } else if same_word(name, PARENT) && !is_list {
                relation.parent = only_value().and_then(|value| Uid::parse(&value));
            } else if same_word(name, LAYER) {
                relation.layer = only_value().map(|value| Name::new(&value));
            } else if same_word(name, PREFAB) && is_named_group(type_name) {
                relation.prefab = only_value().map(|value| Name::new(&value));
            } else if same_word(name, PREFAB_PIECE) {
                relation.is_piece = only_value().is_some();
            } else if same_word(name, GENERATED_BY)
                && let Some(tag) = GeneratedTag::read(property.strings(text))
            {
                relation.maker = Some(tag.shape);
            } else {
                let mut ids = ids_in(property, text).map(|(_, id)| id).peekable();
                // Of a repeated property, only the last counts.
                if ids.peek().is_some()
                    && !object.properties[index + 1..].iter().any(|later| later.is_named(text, name))
                {
                    relation.references.extend(ids);
                }
            }
        }
        // A game's own `Prefab` is on an object that has no id.
        if relation.uid.is_none() {
            relation.prefab = None;
        }
        relation
    }

    /// The relation of each row of a page, or an empty list if no row has any. Alike neighbours share one.
    pub(crate) fn of_page(text: &str, content: &PageContent) -> Vec<Option<Arc<Self>>> {
        let mut all = Vec::new();
        let mut last: Option<Arc<Self>> = None;
        let mut last_tag = None;
        for (index, row) in content.rows.iter().enumerate() {
            // The trees of a wood need no scanning after the first.
            let tag = if row.is_tagged && !row.has_more { start_of_tag(&text[row.span()]) } else { None };
            if tag.is_some() && tag == last_tag {
                all[index] = last.clone();
                continue;
            }
            // An id has an @ and `Layer` has a y, so this spares scanning most objects that have neither.
            let may_have_any = || memchr::memchr3(b'@', b'y', b'Y', text[row.span()].as_bytes()).is_some();
            if !(row.is_tagged || (row.has_more && may_have_any())) {
                continue;
            }
            let relation = Self::read(&ObjectText::scan(text, row.span()), &content.types[row.type_index as usize]);
            if relation == Self::default() {
                continue;
            }
            let shared = match last.take() {
                Some(last) if *last == relation => last,
                _ => Arc::new(relation),
            };
            all.resize(content.rows.len(), None);
            all[index] = Some(shared.clone());
            last = Some(shared);
            last_tag = tag;
        }
        all
    }
}
