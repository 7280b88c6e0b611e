//! Relinking the pieces that leave their instance, by being copied, moved out or unlinked.
//!
//! A nested instance that leaves with its pieces becomes an instance of its own prefab. Any other piece becomes an
//! ordinary object.

use std::collections::BTreeMap;

use engine_level::prelude::*;
use engine_map::{Map, Name, Object, ObjectId, Uid};
use foldhash::{HashMap, HashSet};

use super::instance::Instance;
use super::template::{Template, owner_of};
use super::templates::Templates;
use super::values::{Fields, key_property, removed_property, unlinked};
use crate::commands::relations::references::PropertyChange;

/// What a released instance keeps of the changes that the prefabs around it made to it.
#[derive(Clone, Copy, PartialEq)]
pub enum OuterOverrides {
    /// They become its own overrides, so that it looks as it did.
    Keep,
    Drop,
}

/// A piece that is leaving, as a prefab at some depth knows it.
struct Leaving {
    object: ObjectId,
    key: Uid,
    overrides: Fields,
}

/// The new links of each object that changes them.
pub type Relinks = HashMap<ObjectId, Vec<PropertyChange>>;

/// The links that some objects need once they are taken away from all the others. `objects` has all that is in them.
pub fn release(map: &Map, objects: &[Object<'_>], templates: &Templates, outer: OuterOverrides) -> Relinks {
    let mut release = Release { templates, outer, relinks: Relinks::default() };
    let mut pieces =
        objects.iter().filter(|object| object.relation().is_some_and(|relation| relation.is_piece)).peekable();
    if pieces.peek().is_none() {
        return release.relinks;
    }
    let ids: HashSet<_> = objects.iter().map(Object::id).collect();
    let mut owners = BTreeMap::new();
    for piece in pieces {
        let owner = owner_of(map, piece);
        if owner.is_some_and(|owner| ids.contains(&owner.id())) {
            continue;
        }
        release.relinks.insert(piece.id(), unlinked(piece));
        owners.extend(owner.and_then(|owner| Some((owner.id(), owner.prefab()?))));
    }
    for (owner, prefab) in owners {
        let Some(instance) = Instance::of(map, owner) else { continue };
        let mut absent = instance.removed.clone();
        let mut leaving = Vec::new();
        for member in &instance.members {
            let Some(key) = member.key.clone() else { continue };
            if ids.contains(&member.object.id()) {
                leaving.push(Leaving {
                    object: member.object.id(),
                    key,
                    overrides: Fields::overridden_in(&member.object),
                });
            } else {
                absent.push(key);
            }
        }
        release.descend(prefab, leaving, &absent);
    }
    release.relinks
}

struct Release<'a> {
    templates: &'a Templates,
    outer: OuterOverrides,
    relinks: Relinks,
}

impl Release<'_> {
    /// Links the pieces of a prefab to the instances nested in it that leave too, at whatever depth. `absent` are the
    /// keys of the pieces that do not come along. Where a prefab cannot be read, its pieces stay unlinked.
    fn descend(&mut self, prefab: &Name, leaving: Vec<Leaving>, absent: &[Uid]) {
        let Ok(template) = self.templates.get(prefab) else { return };
        let objects_by_key: HashMap<_, _> = leaving.iter().map(|piece| (piece.key.clone(), piece.object)).collect();
        let mut by_nested: BTreeMap<&Uid, Vec<Leaving>> = BTreeMap::new();
        for Leaving { object, key, mut overrides } in leaving {
            let Some(inner) = template.piece(&key).and_then(|piece| piece.inner.as_ref()) else { continue };
            if self.outer == OuterOverrides::Keep {
                for field in &inner.overrides.0 {
                    overrides.add(field);
                }
            }
            by_nested.entry(&inner.instance).or_default().push(Leaving { object, key: inner.key.clone(), overrides });
        }
        for (nested_key, pieces) in by_nested {
            let Some(nested) = template.piece(nested_key) else { continue };
            let mut absent = inner_keys(&template, nested_key, absent);
            if self.outer == OuterOverrides::Keep {
                absent.extend(nested.removed.iter().cloned());
            }
            match (objects_by_key.get(nested_key), &nested.prefab) {
                (Some(&root), _) => self.link(root, pieces, &absent),
                (None, Some(inner)) => self.descend(inner, pieces, &absent),
                (None, None) => {}
            }
        }
    }

    fn link(&mut self, root: ObjectId, pieces: Vec<Leaving>, absent: &[Uid]) {
        let links = vec![key_property(None), Fields::default().as_overrides(), removed_property(absent)];
        self.relinks.insert(root, links);
        for Leaving { object, key, overrides } in pieces {
            self.relinks.insert(object, vec![key_property(Some(&key)), overrides.as_overrides()]);
        }
    }
}

/// The keys that some of a prefab's pieces have in one of the instances nested in it.
fn inner_keys(template: &Template, nested: &Uid, keys: &[Uid]) -> Vec<Uid> {
    let links = keys.iter().filter_map(|key| template.piece(key)?.inner.as_ref());
    links.filter(|inner| inner.instance == *nested).map(|inner| inner.key.clone()).collect()
}

/// The key in a prefab of the piece that has `key` in the instance nested at `nested`, if that piece is new there.
pub fn outer_key(templates: &Templates, template: &Template, nested: &Uid, key: &Uid) -> Option<Uid> {
    let Some(inner) = &template.piece(nested)?.inner else { return Some(nested.joined(key)) };
    let between = templates.get(template.piece(&inner.instance)?.prefab.as_ref()?).ok()?;
    Some(inner.instance.joined(&outer_key(templates, &between, &inner.key, key)?))
}
