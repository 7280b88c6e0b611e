//! What someone does to a generated object stays so: the object becomes an ordinary one, and its slot stays empty.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use engine_base::content_hash::ContentHash;
use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::generated::{GENERATED_BY, STAMP_LENGTH};
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::{LAYER, ORIGIN, PREFAB, UID};
use engine_map::{Change, Draft, EditError, Map, Name, Object, ObjectChange, Uid};

use crate::commands::relations::references::listing;
use crate::commands::relations::references::removal;
use crate::commands::relations::references::{PropertyChange, of_properties, single};
use crate::shape::{self, KEPT, OMIT, Point};

/// The stamp of an object that is generated with this type or prefab, transform and properties.
pub fn stamp<'a>(
    name: &Name,
    transform: Transform,
    properties: impl Iterator<Item = (&'a str, &'a [String])>,
) -> String {
    let mut bytes = Vec::with_capacity(96);
    bytes.extend(name.folded().bytes());
    for number in [transform.pos, transform.rotate, transform.scale].iter().flat_map(|vector| vector.to_array()) {
        bytes.extend(((number * 1e6).round() as i64).to_le_bytes());
    }
    let mut properties: Vec<_> = properties.collect();
    properties.sort_unstable();
    for (name, values) in properties {
        bytes.extend(format!("{name}={};", values.join(";")).bytes());
    }
    format!("{:06x}", ContentHash::of(&bytes).0 >> (128 - 4 * STAMP_LENGTH))
}

/// Whether a generated object is still as it was made, and so holds nobody's work.
pub fn is_as_made(project: &Project, object: &Object<'_>) -> bool {
    let Some(tag) = object.generated_tag() else { return false };
    let mut properties = if object.has_properties() { object.properties() } else { Vec::new() };
    let unstamped: &[&str] =
        if object.prefab().is_some() { &[GENERATED_BY, LAYER, UID, PREFAB, ORIGIN] } else { &[GENERATED_BY, LAYER] };
    properties.retain(|own| !unstamped.iter().any(|name| same_word(name, &own.name)));
    let stamp_as =
        |name| stamp(name, object.transform(), properties.iter().map(|own| (&own.name[..], &own.values[..])));
    project.synonyms(object.prefab().unwrap_or(object.type_name())).any(|name| stamp_as(name) == tag.stamp)
}

/// The change that makes a generated object an ordinary one, which no shape disturbs.
pub fn release(object: &Object<'_>) -> Change {
    let slot = object.generated_tag().map_or_else(|| true.to_string(), |tag| tag.slot);
    of_properties(vec![removal(GENERATED_BY), single(KEPT, Some(slot))])
}

pub fn omit_property(slots: &BTreeSet<String>) -> PropertyChange {
    listing(OMIT, slots.iter().cloned().collect())
}

/// Adds slots to those that shapes leave empty.
pub fn omit(draft: &mut Draft<'_>, slots: BTreeMap<Uid, BTreeSet<String>>) -> Result<(), EditError> {
    let map = draft.map().clone();
    let change = |(uid, mut slots): (Uid, BTreeSet<String>)| {
        let shape = map.holder(&uid)?;
        slots.extend(shape::omitted_by(&shape));
        Some((shape.id(), of_properties(vec![omit_property(&slots)])))
    };
    draft.change(slots.into_iter().filter_map(change))
}

/// The generated object that an object is, or is a piece of.
pub fn generated_root<'a>(map: &'a Map, object: &Object<'a>) -> Option<Object<'a>> {
    if object.maker().is_some() {
        return Some(*object);
    }
    object.relation()?.parent.as_ref()?;
    map.ancestors(object).into_iter().find(|group| group.maker().is_some())
}

/// The shapes of which an edit has made a copy, which is a new shape with the same points.
fn copied_shapes(before: &Level, after: &Level) -> BTreeSet<Uid> {
    let signature = |object: &Object<'_>| {
        let points = object.properties().into_iter().filter(|own| Point::rank_in(&own.name).is_some());
        (object.type_name().clone(), Vec::from_iter(points.map(|own| own.values)))
    };
    let copies: Vec<_> =
        shape::objects(after).filter(|own| before.map.object(own.id()).is_none()).map(|own| signature(&own)).collect();
    shape::objects(before).filter(|own| copies.contains(&signature(own))).filter_map(|own| own.uid().cloned()).collect()
}

/// Drafts what follows from an edit by hand having moved, changed, copied or deleted generated objects.
pub fn record(draft: &mut Draft<'_>, before: &Level, after: &Level) -> Result<(), EditError> {
    let mut omitted = BTreeMap::<Uid, BTreeSet<String>>::new();
    let mut released = BTreeMap::new();
    let mut discarded = Vec::new();
    let copied = OnceCell::new();
    for ObjectChange { before: old, after: new } in after.map.related_changes_since(&before.map) {
        let Some(old_root) = old.and_then(|old| generated_root(&before.map, &old)) else {
            // This is a copy of one, or something that was put into one.
            let Some(root) = new.and_then(|new| generated_root(&after.map, &new)) else { continue };
            if let Some(tag) = before.map.object(root.id()).and_then(|own| own.generated_tag()) {
                omitted.entry(tag.shape).or_default().insert(tag.slot);
            } else if root
                .maker()
                .is_some_and(|maker| copied.get_or_init(|| copied_shapes(before, after)).contains(maker))
            {
                // The copy of its shape makes its own.
                discarded.push(root);
                continue;
            }
            released.insert(root.id(), release(&root));
            continue;
        };
        let Some(tag) = old_root.generated_tag() else { continue };
        let has_zone_stayed =
            after.map.zone(old_root.zone().id()).is_some_and(|zone| zone.centre() == old_root.zone().centre());
        let [old_shape, new_shape] =
            [before, after].map(|level| level.map.holder(&tag.shape).map(|shape| shape.text()));
        let root = after.map.object(old_root.id()).filter(|root| root.maker().is_some());
        if has_zone_stayed && old_shape == new_shape {
            omitted.entry(tag.shape).or_default().insert(tag.slot);
            released.extend(root.map(|root| (root.id(), release(&root))));
        } else if is_as_made(&before.project, &old_root) {
            // It only went along with its shape or its zone, as when all is selected.
            discarded.extend(root.filter(|root| !is_as_made(&after.project, root)));
        }
    }
    draft.change(released)?;
    draft.remove(&after.map.with_descendants(discarded).iter().map(Object::id).collect::<Vec<_>>())?;
    omit(draft, omitted)
}
