//! Counts and titles, as messages spell them.

use engine_level::prelude::*;
use engine_map::syntax::relation::has_built_in_name;
use engine_map::wire::{Wire, has_wire_name};
use engine_map::{Map, Object};

/// A count with its noun, such as "1 object" or "2 objects".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A count in groups of three digits, from five digits on: "9000", but "10,000".
pub fn grouped(count: usize) -> String {
    let mut digits = count.to_string();
    if count >= 10_000 {
        for at in (1..digits.len() - 2).rev().step_by(3) {
            digits.insert(at, ',');
        }
    }
    digits
}

/// The name of a location, or else its place among the map's locations.
pub fn location_title(map: &Map, index: usize) -> String {
    match map.locations().all().get(index).and_then(|location| location.name()) {
        Some(name) if !name.is_empty() => name.to_owned(),
        _ => format!("location {}", index + 1),
    }
}

/// What a designer calls an object: a group by its name or else its prefab, and anything else by its type.
pub fn object_name(object: &Object<'_>) -> String {
    if has_built_in_name(object.type_name())
        && let Some(name) = object.given_name().or_else(|| Some(object.prefab()?.to_string()))
    {
        return name;
    }
    object.type_name().to_string()
}

/// An object with the place where it is listed, such as "the well at index 4 of zone 2".
pub fn object_title(object: &Object<'_>) -> String {
    format!("the {} at index {} of {}", object_name(object), object.index(), object.zone().title())
}

/// An object by its `Name` if it has one, or else by its type, as a list of wires or references shows it.
pub fn short_name(object: &Object<'_>) -> String {
    object.given_name().unwrap_or_else(|| object_name(object))
}

/// The wire that one of an object's properties is, if it is a whole one.
pub fn wire_in(object: &Object<'_>, property: &str) -> Option<Wire> {
    if has_wire_name(property) { Wire::read(&object.property(property)?).ok() } else { None }
}

/// A wire in words, such as "`enter` to `open` @gate after 2 s".
pub fn wire_title(wire: &Wire) -> String {
    format!("`{}` to `{}` {}{}", wire.event, wire.action, wire.target, wire.options)
}

/// A property by its name, or if it is a wire, whose name says nothing, by what that does.
pub fn property_title(object: &Object<'_>, property: &str) -> String {
    wire_in(object, property)
        .map_or(property.to_owned(), |wire| format!("the wire from `{}` to `{}`", wire.event, wire.action))
}
