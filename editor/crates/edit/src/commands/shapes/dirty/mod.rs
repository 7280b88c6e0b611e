//! Finds where an edit can have changed what shapes generate, by comparing the level before it with that after it.

mod images;

use std::collections::BTreeSet;

use engine_base::space::Footprint;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::relation::is_named_water_surface;
use engine_map::{Object, Uid, ZoneId};
use foldhash::HashSet;
use glam::Vec3Swizzles;

use super::changes::changed_objects;
use super::earthwork::{Earthwork, WIDEST_BANK};
use super::region::{Region, footprint_of, tiles_under};
use super::stack::Stack;
use crate::commands::edit::Precision;
use crate::commands::geometry::clipped;
use crate::commands::geometry::extent_from_origin;
use crate::commands::geometry::{around, around_all};
use crate::shape::catalogue::EDGE;
use crate::shape::{Curve, Kind, Segment, Shape};

/// How far beyond its edge paint reaches, and a pixel's height is felt.
const NEAR: f64 = 3.0;

/// What is to be generated again.
pub struct Dirty {
    /// Where heights and paint may differ.
    pub ground: Region,
    /// Where objects may differ.
    pub objects: Region,
    /// The zones that have other images, on all of which the shapes must be laid again.
    pub zones: HashSet<ZoneId>,
    /// The shapes that have come, gone or changed, and those whose objects have.
    pub shapes: BTreeSet<Uid>,
}

impl Dirty {
    pub fn everywhere(stack: &Stack) -> Self {
        let everywhere = Region::everywhere(stack.world());
        Self { ground: everywhere.clone(), objects: everywhere, zones: HashSet::default(), shapes: BTreeSet::new() }
    }

    /// The two stacks must have the same sites. Lakes of the new one are flooded again where that is due.
    pub fn between(old: &Stack, new: &Stack, changed: &BTreeSet<Uid>, precision: Precision) -> Self {
        let empty = Region::empty(new.world());
        let mut dirty =
            Self { ground: empty.clone(), objects: empty, zones: HashSet::default(), shapes: changed.clone() };
        dirty.add_images(old, new);
        for (index, _) in old.entries.iter().enumerate().filter(|(_, entry)| new.index_of(&entry.shape.uid).is_none()) {
            dirty.add_whole(old, index);
        }
        // One with other options may have moved in the order, and no longer does what it did to those that came after it.
        for (index, entry) in old.entries.iter().enumerate().filter(|(_, entry)| changed.contains(&entry.shape.uid)) {
            if new.index_of(&entry.shape.uid).is_some_and(|own| !is_alike(&entry.shape, &new.entries[own].shape)) {
                dirty.add_whole(old, index);
            }
        }
        for (index, entry) in new.entries.iter().enumerate() {
            let is_changed = changed.contains(&entry.shape.uid);
            let old_index = old.index_of(&entry.shape.uid);
            let is_disturbed = || old_index.is_some_and(|own| old.may_reach_region(own, &dirty.ground));
            let is_lake = entry.shape.kind == Kind::Lake;
            // A stroke's previews leave a lake as it is, since flooding one can take longer than a frame.
            if !is_changed && ((is_lake && precision == Precision::Preview) || entry.is_sea() || !is_disturbed()) {
                continue;
            }
            if is_lake {
                new.flood_again(index);
                dirty.shapes.insert(entry.shape.uid.clone());
            }
            match old_index.filter(|own| is_alike(&old.entries[*own].shape, &entry.shape)) {
                Some(old_index) => dirty.add_difference([(old, old_index), (new, index)]),
                None => dirty.add_whole(new, index),
            }
        }
        dirty.objects.add_around(&dirty.ground, 0.0);
        dirty
    }

    fn mark(&mut self, stack: &Stack, index: usize, area: Footprint) {
        let entry = &stack.entries[index];
        let region = if entry.shape.changes_ground() { &mut self.ground } else { &mut self.objects };
        region.add(clipped(area, stack.sites[entry.site].bounds.grown(NEAR)));
    }

    fn mark_segments(&mut self, stack: &Stack, index: usize, segments: impl IntoIterator<Item = Segment>) {
        let margin = NEAR.max(stack.entries[index].shape.options.number(&EDGE));
        for segment in segments {
            self.mark(stack, index, segment.footprint(margin));
        }
    }

    fn add_whole(&mut self, stack: &Stack, index: usize) {
        match (stack.entries[index].shape.kind, curve_of(stack, index)) {
            (Kind::Road | Kind::River, Some(curve)) => self.mark_segments(stack, index, curve.segments()),
            (Kind::Area | Kind::Lake, _) => {
                for part in &stack.extent(index).parts {
                    self.mark(stack, index, *part);
                }
            }
            // The pieces of a line mark their own places, as they change.
            (Kind::Road | Kind::River | Kind::Line | Kind::Route, _) => {}
        }
    }

    /// Marks where two states of a shape differ, which have the same options.
    fn add_difference(&mut self, states: [(&Stack, usize); 2]) {
        let [_, (new, index)] = states;
        match states.map(|(stack, index)| stack.earthwork(index)) {
            [Some(Earthwork::Lake(old)), Some(Earthwork::Lake(lake))] if old.level == lake.level => {
                let is_changed = |key: &&String| old.pieces.get(*key) != lake.pieces.get(*key);
                for key in old.pieces.keys().chain(lake.pieces.keys()).filter(is_changed) {
                    let rectangles = [old, lake].into_iter().filter_map(|own| own.pieces.get(key)).flatten();
                    self.mark(new, index, around_all(rectangles.copied()));
                }
                return;
            }
            [Some(Earthwork::Plot(old)), Some(Earthwork::Plot(plot))] if old.level != plot.level => {}
            _ if matches!(new.entries[index].shape.kind, Kind::Line | Kind::Route) => return,
            _ => {
                if let [Some(old_curve), Some(new_curve)] = states.map(|(stack, index)| curve_of(stack, index)) {
                    return self.add_moved_segments(new, index, [old_curve, new_curve]);
                }
            }
        }
        for (stack, index) in states {
            self.add_whole(stack, index);
        }
    }

    fn add_moved_segments(&mut self, stack: &Stack, index: usize, curves: [&Curve; 2]) {
        let signatures =
            curves.map(|curve| curve.segments().map(|segment| segment.signature()).collect::<HashSet<_>>());
        let is_in_both = |segment: &Segment| signatures.iter().all(|own| own.contains(&segment.signature()));
        let moved: Vec<_> = curves.iter().flat_map(|curve| curve.segments()).filter(|own| !is_in_both(own)).collect();
        self.mark_segments(stack, index, moved.iter().copied());
        let entry = &stack.entries[index];
        if entry.shape.kind == Kind::Area && !moved.is_empty() {
            let swept = clipped(around_all(moved.iter().map(|own| own.footprint(0.0))), stack.sites[entry.site].bounds);
            for middle in tiles_under(swept).map(|tile| footprint_of(tile).centre()) {
                if curves[0].encloses(middle) != curves[1].encloses(middle) {
                    self.mark(stack, index, around([middle], 0.0));
                }
            }
        }
    }

    /// Marks the ground that the objects take up which differ between two levels, and notes the shapes that made any.
    pub fn add_objects(&mut self, before: &Level, after: &Level) {
        if self.objects.is_everywhere() {
            return;
        }
        for (level, objects) in [before, after].into_iter().zip(changed_objects(&before.map, &after.map)) {
            for object in objects {
                self.add_object(level, &object);
            }
        }
    }

    fn add_object(&mut self, level: &Level, object: &Object<'_>) {
        let transform = object.world_transform();
        let declaration = level.map.declaration(object.zone().id(), object.type_name());
        // A model that cannot be read is among the map's problems, and takes up no ground.
        let model = declaration.and_then(|declaration| level.model(declaration).ok());
        let bounds = model.map(|model| model.bounds()).filter(|bounds| !bounds.is_empty());
        let mut radius = bounds.map_or(0.0, |bounds| (extent_from_origin(bounds) * transform.scale).length());
        if let Some(maker) = object.maker() {
            self.shapes.insert(maker.clone());
            radius = radius.min(WIDEST_BANK);
        } else if is_named_water_surface(object.type_name()) {
            radius = f64::INFINITY;
        }
        self.objects.add(around([transform.pos.xz()], radius + 1.0));
    }
}

/// Whether two states of a shape differ only in their points, and in slots that have been emptied. The objects that were in
/// those tell of their own places.
fn is_alike(old: &Shape, new: &Shape) -> bool {
    old.options == new.options
        && old.layer == new.layer
        && old.faults == new.faults
        && old.omitted.is_subset(&new.omitted)
}

/// The line that a shape follows, with the heights that it has worked out.
fn curve_of(stack: &Stack, index: usize) -> Option<&Curve> {
    let entry = &stack.entries[index];
    match stack.earthwork(index) {
        Some(earthwork) => earthwork.curve(),
        None => (entry.shape.kind == Kind::Area).then(|| entry.curve()),
    }
}
