//! The objects that shapes generate. Each shape says which it wants, and `sync` changes the map to match.
//!
//! Water and rows are few, so all of a shape's are compared whenever anything near it has changed. A wood may be vast,
//! so it is only grown in the region that has.

mod candidates;
mod gaps;
mod grower;
mod listing;
mod rows;
mod surroundings;
mod sync;
mod wanted;
mod water;
mod wood;

use std::collections::BTreeMap;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{EditError, Map, Object, Uid};
use glam::Vec3Swizzles;

use super::dirty::Dirty;
use super::overrides::omit_property;
use super::region::Region;
use super::site::Site;
use super::site::{require_known, sites_of};
use super::stack::Stack;
use crate::commands::edit::Planner;
use crate::commands::geometry::around;
use crate::commands::relations::references::of_properties;
use crate::commands::scatter::Models;
use crate::shape::Kind;
use sync::Changes;
use wanted::{Context, Wanted};

/// How the objects are brought up to date.
pub struct Placing<'a> {
    pub stack: &'a Stack,
    /// The shapes before the edit.
    pub old: Option<&'a Stack>,
    /// Whether no shape is to have any object.
    pub is_lifting: bool,
    /// A map that says where in its zones' lists the objects of each shape go, if they are not there yet.
    pub like: Option<&'a Map>,
}

impl Placing<'_> {
    /// Drafts the changes, and gives how many objects of each shape they concern.
    pub fn plan(&self, planner: &mut Planner<'_>, dirty: &mut Dirty) -> Result<BTreeMap<Uid, usize>, EditError> {
        let level = planner.level;
        let sites = sites_of(level);
        let context = Context { level, stack: self.stack, sites: &sites, models: Models::of(level) };
        let generated = &level.map.relations().generated;
        let members = |uid: &Uid| level.map.objects(generated.get(uid));
        let mut changes = Changes::new(level);

        let is_due = |uid: &Uid| dirty.objects.is_everywhere() || dirty.shapes.contains(uid);
        for uid in generated.keys().filter(|uid| is_due(uid) && self.stack.index_of(uid).is_none()) {
            changes.remove_all(uid, members(uid));
        }
        let mut laid = BTreeMap::new();
        // A shape that has a fault keeps the objects that it has, until someone has put that right.
        let sound = self.stack.entries.iter().enumerate().filter(|(_, entry)| entry.shape.faults.is_empty());
        for (index, entry) in sound {
            let shape = &entry.shape;
            if self.is_lifting {
                changes.remove_all(&shape.uid, members(&shape.uid));
            } else if shape.kind != Kind::Area && (is_due(&shape.uid) || self.is_disturbed(index, dirty)) {
                let mut wanted = match shape.kind {
                    Kind::River | Kind::Lake => water::surfaces(&context, index),
                    Kind::Road | Kind::Line | Kind::Area | Kind::Route => rows::lay(&context, self.stack, index)?,
                };
                let omitted = gaps::carried(&context, self.old, shape, &wanted)?;
                if omitted != shape.omitted {
                    planner.draft.change([(shape.id, of_properties(vec![omit_property(&omitted)]))])?;
                }
                wanted.retain(|own| !omitted.contains(&own.slot));
                laid.insert(index, wanted.iter().map(Wanted::as_occupant).collect());
                changes.match_whole(shape, members(&shape.uid), wanted);
            }
        }
        if !self.is_lifting {
            for (point, radius) in changes.places() {
                dirty.objects.add(around([point], radius));
            }
            let growth = wood::grow(&context, &dirty.objects, laid, planner.precision)?;
            for (index, wanted) in growth.plants {
                let shape = &self.stack.entries[index].shape;
                let site = &sites[self.stack.entries[index].site];
                changes.match_part(shape, generated_in(level, site, &growth.region, &shape.uid), wanted);
            }
        }
        require_known(&sites)?;
        changes.write(planner, &context.models.templates, self.like)
    }

    /// Whether the ground or the shapes have changed under a shape's rows or water. A lake says so itself.
    fn is_disturbed(&self, index: usize, dirty: &Dirty) -> bool {
        self.stack.entries[index].shape.kind != Kind::Lake && self.stack.may_reach_region(index, &dirty.objects)
    }
}

/// The objects of a shape that stand in a region of its site.
fn generated_in<'a>(level: &'a Level, site: &Site, region: &Region, shape: &Uid) -> Vec<Object<'a>> {
    if region.is_everywhere() {
        return level.map.objects(level.map.relations().generated.get(shape));
    }
    let touched = site.zones.iter().filter(|own| region.touches(own.placed.footprint));
    let objects = touched.filter_map(|own| level.map.zone(own.placed.zone.id())).flat_map(|zone| zone.objects());
    objects
        .filter(|object| region.contains(object.world_transform().pos.xz()) && object.maker() == Some(shape))
        .collect()
}
