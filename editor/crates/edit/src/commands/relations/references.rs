//! Changes to the properties of objects, and to the values that hold ids.

use engine_level::prelude::*;
use engine_map::marked_as_text;
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::ids_in;
use engine_map::wire::has_wire_name;
use engine_map::{Change, Object, Uid};

/// A property's name and its new values, or `None` if it is to be removed.
pub type PropertyChange = (String, Option<Vec<String>>);

/// What becomes of one value that is an id.
pub enum Rewrite {
    Keep,
    Replace(Uid),
    /// The value goes, and its property with it if that has no other, or is a wire.
    Remove,
}

/// The properties of an object in which `rewrite` changes an id. It is given each id with the name of its property.
pub fn rewritten(object: &Object<'_>, mut rewrite: impl FnMut(&str, &Uid) -> Rewrite) -> Vec<PropertyChange> {
    let mut changes: Vec<PropertyChange> = Vec::new();
    if object.relation().is_none() {
        return changes;
    }
    let scanned = object.scan();
    for property in &scanned.properties {
        let name = &scanned.text[property.name.clone()];
        // Of a repeated property, only the last counts.
        changes.retain(|(earlier, _)| !same_word(earlier, name));
        let mut values: Option<Vec<Option<String>>> = None;
        for (index, uid) in ids_in(property, scanned.text) {
            let new = match rewrite(name, &uid) {
                Rewrite::Keep => continue,
                Rewrite::Replace(new) => Some(new.to_string()),
                Rewrite::Remove => None,
            };
            values.get_or_insert_with(|| property.strings_to_copy(scanned.text).into_iter().map(Some).collect())
                [index] = new;
        }
        if let Some(values) = values {
            let is_broken_wire = has_wire_name(name) && values.contains(&None);
            let kept: Vec<_> = values.into_iter().flatten().collect();
            changes.push((name.to_owned(), if kept.is_empty() || is_broken_wire { None } else { Some(kept) }));
        }
    }
    changes
}

/// The change to an object that has its references to one id replaced, or with `None` removed.
pub fn redirected(object: &Object<'_>, from: &Uid, to: Option<&Uid>) -> Change {
    let properties = rewritten(object, |_, uid| match to {
        _ if uid != from => Rewrite::Keep,
        Some(to) => Rewrite::Replace(to.clone()),
        None => Rewrite::Remove,
    });
    of_properties(properties)
}

/// A property with one value, or with `None` its removal.
pub fn single(name: &str, value: Option<impl ToString>) -> PropertyChange {
    (name.to_owned(), value.map(|value| vec![value.to_string()]))
}

/// The removal of a property.
pub fn removal(name: &str) -> PropertyChange {
    (name.to_owned(), None)
}

/// A property with these values, or its removal if there are none.
pub fn listing(name: &str, values: Vec<String>) -> PropertyChange {
    (name.to_owned(), if values.is_empty() { None } else { Some(values) })
}

/// A value that is never taken for a reference, even if it is spelt like an id.
pub fn as_text(value: String) -> String {
    if Uid::is_one(&value) { marked_as_text(&value) } else { value }
}

/// Adds a change to a list, in place of any to the same property.
pub fn set_in(changes: &mut Vec<PropertyChange>, change: PropertyChange) {
    match changes.iter_mut().find(|(name, _)| same_word(name, &change.0)) {
        Some(earlier) => earlier.1 = change.1,
        None => changes.push(change),
    }
}

/// A change that leaves the transform alone.
pub fn of_properties(properties: Vec<PropertyChange>) -> Change {
    Change { properties, ..Change::default() }
}
