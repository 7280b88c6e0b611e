//! A zone's objects of the type `light`.
//!
//! They are kept apart from the cells, page by page, so that moving a lamp leaves all else in the scene as it is.

use std::sync::Arc;

use engine_base::light::Light;
use engine_base::space::RotationOrder;
use engine_map::prelude::*;
use engine_map::syntax::relation::is_named_light;
use engine_map::{Object, Page, Zone};
use foldhash::HashMap;
use glam::DVec3;

use super::batch::{Batch, Lamp};
use super::mask::Mask;

/// A batch for each page that has lamps. A clone shares them all.
#[derive(Clone, Default)]
pub struct ZoneLamps(Arc<[(Arc<Page>, Arc<Batch>)]>);

impl ZoneLamps {
    /// The lamps that a mask does not hide. The batches of `old` are taken for the pages that it has too.
    pub fn of(zone: &Zone, order: RotationOrder, mask: &Mask, old: &Self) -> Self {
        if !zone.object_types().iter().any(is_named_light) {
            return Self::default();
        }
        let known: HashMap<_, _> = old.0.iter().map(|(page, batch)| (Arc::as_ptr(page), batch)).collect();
        let pages = zone.pages().iter().enumerate().filter(|(_, page)| page.content.types.iter().any(is_named_light));
        let with_batch = |(index, page): (usize, &Arc<Page>)| {
            let read = || Arc::new(batch_of(zone.objects_of_page(index).filter(|object| !mask.hides(object)), order));
            (page.clone(), known.get(&Arc::as_ptr(page)).map_or_else(read, |batch| Arc::clone(batch)))
        };
        Self(pages.map(with_batch).collect())
    }

    pub fn batches(&self) -> impl Iterator<Item = &Arc<Batch>> {
        self.0.iter().map(|(_, batch)| batch)
    }
}

/// A batch of the lamps among some objects of one zone.
pub fn batch_of<'a>(objects: impl Iterator<Item = Object<'a>>, order: RotationOrder) -> Batch {
    let lamps = objects.filter(|object| is_named_light(object.type_name()) && !object.is_terrain());
    Batch::of_lamps(lamps.map(|object| Lamp { object: Some(object.id()), light: light_of(&object, order) }).collect())
}

/// The light of a lamp, relative to its zone's centre.
pub fn light_of(object: &Object<'_>, order: RotationOrder) -> Light {
    let transform = object.transform();
    // A mirrored lamp shines the other way.
    let direction = order.rotation(transform.rotate) * DVec3::NEG_Y * transform.scale.y.signum();
    Light {
        position: transform.pos.as_vec3(),
        direction: direction.as_vec3(),
        ..Light::default().with_those_of(object)
    }
}
