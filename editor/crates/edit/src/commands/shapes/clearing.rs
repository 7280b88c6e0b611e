//! Takes plain objects, such as a brush has scattered, off roads, water and clearings, and gives them back.
//!
//! A cleared object keeps its text and its place in the list. Only its type changes, to the built-in `cleared`, which is
//! neither drawn nor played.

use std::collections::BTreeMap;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::{CLEARED, LAYER, is_named_cleared};
use engine_map::{Change, EditError, Name, Object, ObjectId};
use foldhash::{HashMap, HashSet};
use glam::Vec3Swizzles;

use super::region::{Region, footprint_of, tile_of};
use super::site::SiteZone;
use super::stack::{LocalShapes, Stack};
use crate::commands::edit::Planner;
use crate::commands::relations::references::removal;
use crate::commands::relations::references::{of_properties, single};
use crate::commands::zone_queries::is_known_type;
use crate::shape::catalogue::CLEARS;
use crate::shape::{KEPT, WAS, cleared_type};

/// How far from a road or a river objects are cleared.
const MARGIN: f64 = 1.0;

/// Tells which objects the shapes clear.
pub struct Clearing<'a> {
    pub stack: &'a Stack,
    /// Whether the shape at an index of the stack takes part.
    pub counts: &'a (dyn Fn(usize) -> bool + Sync),
}

/// An object that is cleared, or that could be.
pub struct Clearable<'a> {
    pub object: Object<'a>,
    /// The type that it has when it is not cleared.
    own_type: Name,
    /// Whether it should be cleared.
    pub is_in_the_way: bool,
}

/// The type that an object has, or had before it was cleared.
fn own_type(object: &Object<'_>) -> Option<Name> {
    if is_named_cleared(object.type_name()) {
        return cleared_type(object);
    }
    let is_plain = !object.has_properties() || object.properties().iter().all(|own| same_word(&own.name, LAYER));
    (is_plain && object.maker().is_none() && !object.is_terrain()).then(|| object.type_name().clone())
}

impl Clearing<'_> {
    fn clears_type(&self, index: usize, name: &Name) -> bool {
        let entry = &self.stack.entries[index];
        let project = &self.stack.level.project;
        let category = project.object_type(name).and_then(|listed| listed.category.as_deref());
        let is_meant = |word: &String| {
            category.is_some_and(|category| same_word(category, word))
                || project.current_name(&Name::new(word)) == project.current_name(name)
        };
        (self.counts)(index) && !entry.is_sea() && entry.shape.options.names(&CLEARS).iter().any(is_meant)
    }

    /// The objects of a level in a region that are cleared or could be.
    /// That level differs from the stack's only by the shapes having been laid on its ground.
    pub fn survey<'l>(&self, level: &'l Level, region: &Region) -> Vec<Clearable<'l>> {
        let mut found = Vec::new();
        if !level.map.is_built_in(&level.project, &Name::new(CLEARED)) {
            return found;
        }
        for (site, zones) in self.stack.sites.iter().map(|site| &site.zones).enumerate() {
            for SiteZone { placed, .. } in zones.iter().filter(|own| region.touches(own.placed.footprint)) {
                let Some(zone) = level.map.zone(placed.zone.id()) else { continue };
                let near: Vec<_> = (0..self.stack.entries.len())
                    .filter(|index| self.stack.may_reach(*index, placed.footprint))
                    .collect();
                let is_cleared_by_any =
                    |name: &&Name| is_named_cleared(name) || near.iter().any(|index| self.clears_type(*index, name));
                let types: Vec<_> = zone.object_types().iter().filter(is_cleared_by_any).collect();
                let mut locals = HashMap::<_, LocalShapes<'_>>::default();
                for object in
                    zone.objects_of_types(|name| types.contains(&name)).filter(|object| object.maker().is_none())
                {
                    let pos = object.world_transform().pos;
                    if !region.contains(pos.xz()) {
                        continue;
                    }
                    let Some(name) = own_type(&object) else { continue };
                    let tile = tile_of(pos.xz());
                    let local = locals.entry(tile).or_insert_with(|| {
                        self.stack.local(site, self.stack.entries.len(), footprint_of(tile), MARGIN)
                    });
                    let is_in_the_way = local.patches.iter().any(|(index, patch)| {
                        (patch.is_road_at(pos.xz(), MARGIN)
                            || patch.is_water_at(pos.xz(), pos.y, MARGIN)
                            || patch.is_clearing_at(pos.xz()))
                            && self.clears_type(*index, &name)
                    });
                    found.push(Clearable { object, own_type: name, is_in_the_way });
                }
            }
        }
        found
    }

    /// Drafts the changes, and gives the objects that they concern. Those that were `placed_by_hand` are kept where they are.
    pub fn plan(
        &self,
        planner: &mut Planner<'_>,
        region: &Region,
        placed_by_hand: &HashSet<ObjectId>,
    ) -> Result<Vec<ObjectId>, EditError> {
        let level = planner.level;
        let mut changes: Vec<(ObjectId, Change)> = Vec::new();
        let mut by_new_type = BTreeMap::<Name, Vec<ObjectId>>::new();
        for Clearable { object, own_type: name, is_in_the_way } in self.survey(level, region) {
            let (property, new_type) = match (is_named_cleared(object.type_name()), is_in_the_way) {
                (false, true) if placed_by_hand.contains(&object.id()) => (single(KEPT, Some(true)), None),
                (false, true) => (single(WAS, Some(&name)), Some(Name::new(CLEARED))),
                (true, false) if is_known_type(level, &name) => (removal(WAS), Some(name)),
                (true, _) | (false, false) => continue,
            };
            changes.push((object.id(), of_properties(vec![property])));
            if let Some(new_type) = new_type {
                by_new_type.entry(new_type).or_default().push(object.id());
            }
        }
        let changed = changes.iter().map(|(id, _)| *id).collect();
        planner.draft.change(changes)?;
        for (name, ids) in by_new_type {
            planner.draft.replace_type(&ids, &name)?;
        }
        Ok(changed)
    }
}
