//! The objects of a zone that cannot be mere scenery.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_level::prelude::*;
use engine_level::scene::{Marks, Mask};
use engine_map::{Name, Object, ObjectId, Zone};

use super::connections::{Connections, says_it_is_hidden};

pub struct Cast {
    /// The types that have a behaviour.
    types: BTreeSet<Name>,
    /// The objects that start hidden, that wires show, hide or light, or that the player uses.
    objects: BTreeSet<ObjectId>,
}

impl Cast {
    pub fn of(zone: &Zone, connections: &Connections, has_behaviour: impl Fn(&Name) -> bool) -> Self {
        let has_properties = |page: &usize| zone.pages()[*page].content.rows.iter().any(|row| row.has_more);
        let pages = (0..zone.pages().len()).filter(has_properties);
        let hidden = pages.flat_map(|page| zone.objects_of_page(page)).filter(says_it_is_hidden);
        let objects = zone.objects_among(connections.switched()).chain(hidden).filter(|object| !object.is_terrain());
        Self {
            types: zone.object_types().iter().filter(|name| has_behaviour(name)).cloned().collect(),
            objects: objects.map(|object| object.id()).collect(),
        }
    }

    /// The mask that leaves its objects out of the zone's scene.
    pub fn mask(&self) -> Arc<Mask> {
        let hidden = Marks { types: self.types.clone(), objects: self.objects.clone(), ..Marks::default() };
        Arc::new(Mask { hidden, ..Mask::default() })
    }

    pub fn has(&self, object: &Object<'_>) -> bool {
        (self.types.contains(object.type_name()) || self.objects.contains(&object.id())) && !object.is_terrain()
    }

    /// Its objects, in the order of the zone that this was made of.
    pub fn objects<'a>(&'a self, zone: &'a Zone) -> impl Iterator<Item = Object<'a>> {
        let may_have_any = |page: &usize| {
            let page = &zone.pages()[*page];
            page.may_hold_any(&self.objects) || page.content.types.iter().any(|name| self.types.contains(name))
        };
        let pages = (0..zone.pages().len()).filter(may_have_any);
        pages.flat_map(|page| zone.objects_of_page(page)).filter(|object| self.has(object))
    }
}
