//! Finds where an edit can have changed what shapes generate, by comparing the level before it with that after it.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_assets::raster::grid;
use engine_assets::{LoadMode, Raster};
use engine_base::path_spelling::folded_path;
use engine_base::space::Footprint;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::relation::is_named_water_surface;
use engine_map::{ImageRole, Map, Object, Uid, Zone, ZoneId, changed_pages};
use foldhash::{HashMap, HashSet};
use glam::{DVec3, Vec3Swizzles};

use super::earthwork::{Earthwork, WIDEST_BANK};
use super::region::{Region, clipped, footprint_of, tiles_under};
use super::stack::Stack;
use crate::commands::edit::Precision;
use crate::commands::geometry::{around, around_all, with_margin};
use crate::commands::land::Lattice;
use crate::commands::underlay::Underlay;
use crate::commands::zone_layout::PlacedZone;
use crate::shape::catalogue::EDGE;
use crate::shape::{Curve, Kind, Segment, Shape};

/// How far beyond its edge paint reaches, and a pixel's height is felt.
const NEAR: f64 = 3.0;

/// What is to be generated again.
pub struct Dirt {
    /// Where heights and paint may differ.
    pub ground: Region,
    /// Where objects may differ.
    pub objects: Region,
    /// The zones that have other images, on all of which the shapes must be laid again.
    pub zones: HashSet<ZoneId>,
    /// The shapes that have come, gone or changed, and those whose objects have.
    pub shapes: BTreeSet<Uid>,
}

/// The ids of the shapes that only one of two stacks has, or whose text or place differs.
pub fn changed_shapes(old: &Stack, new: &Stack) -> BTreeSet<Uid> {
    fn states(stack: &Stack) -> HashMap<&Uid, Option<(&str, DVec3)>> {
        let state = |id| stack.level.map.object(id).map(|object| (object.text(), object.zone().centre()));
        stack.entries.iter().map(|entry| (&entry.shape.uid, state(entry.shape.id))).collect()
    }
    let [old, new] = [old, new].map(states);
    old.keys().chain(new.keys()).filter(|uid| old.get(*uid) != new.get(*uid)).map(|uid| (*uid).clone()).collect()
}

/// Whether so much has changed that all must be generated again: the project's types or ground, or where zones lie.
pub fn has_changed_throughout(old: &Stack, new: &Stack) -> bool {
    let [before, after] = [old, new].map(|stack| &stack.level);
    let is_placed_alike = |(old, new): (&PlacedZone, &PlacedZone)| {
        let is_modelled = |level: &Level, zone: &Zone| {
            zone.terrain().is_some_and(|terrain| level.map.declaration(zone.id(), &terrain.type_name).is_some())
        };
        Arc::ptr_eq(&old.zone, &new.zone)
            || (old.zone.id() == new.zone.id()
                && (old.footprint, old.zone.centre()) == (new.footprint, new.zone.centre())
                && is_modelled(before, &old.zone) == is_modelled(after, &new.zone))
    };
    let has_same_sites = old.sites.len() == new.sites.len()
        && old.sites.iter().zip(&new.sites).all(|(old, new)| {
            let [old_zones, new_zones] = [old, new].map(|site| site.zones.iter().map(|own| &own.placed));
            old.zones.len() == new.zones.len() && old_zones.zip(new_zones).all(is_placed_alike)
        });
    let has_same_project = Arc::ptr_eq(&before.project, &after.project)
        || (before.project.types == after.project.types
            && before.project.ground == after.project.ground
            && before.project.rotation_order == after.project.rotation_order);
    !has_same_sites || !has_same_project || !after.prefabs.changes_from(&before.prefabs).is_empty()
}

impl Dirt {
    pub fn everywhere(stack: &Stack) -> Self {
        let everywhere = Region::everywhere(stack.world());
        Self { ground: everywhere.clone(), objects: everywhere, zones: HashSet::default(), shapes: BTreeSet::new() }
    }

    /// The two stacks must have the same sites. Lakes of the new one are flooded again where that is due.
    pub fn between(old: &Stack, new: &Stack, changed: &BTreeSet<Uid>, precision: Precision) -> Self {
        let empty = Region::empty(new.world());
        let mut dirt =
            Self { ground: empty.clone(), objects: empty, zones: HashSet::default(), shapes: changed.clone() };
        dirt.add_images(old, new);
        for (index, _) in old.entries.iter().enumerate().filter(|(_, entry)| new.index_of(&entry.shape.uid).is_none()) {
            dirt.add_whole(old, index);
        }
        // One with other options may have moved in the order, and no longer does what it did to those that came after it.
        for (index, entry) in old.entries.iter().enumerate().filter(|(_, entry)| changed.contains(&entry.shape.uid)) {
            if new.index_of(&entry.shape.uid).is_some_and(|own| !is_alike(&entry.shape, &new.entries[own].shape)) {
                dirt.add_whole(old, index);
            }
        }
        for (index, entry) in new.entries.iter().enumerate() {
            let is_changed = changed.contains(&entry.shape.uid);
            let old_index = old.index_of(&entry.shape.uid);
            let is_disturbed = || old_index.is_some_and(|own| old.may_reach_region(own, &dirt.ground));
            let is_lake = entry.shape.kind == Kind::Lake;
            // A stroke's previews leave a lake as it is, since flooding one can take longer than a frame.
            if !is_changed && ((is_lake && precision == Precision::Preview) || entry.is_sea() || !is_disturbed()) {
                continue;
            }
            if is_lake {
                new.flood_again(index);
                dirt.shapes.insert(entry.shape.uid.clone());
            }
            match old_index.filter(|own| is_alike(&old.entries[*own].shape, &entry.shape)) {
                Some(old_index) => dirt.add_difference([(old, old_index), (new, index)]),
                None => dirt.add_whole(new, index),
            }
        }
        dirt.objects.add_around(&dirt.ground, 0.0);
        dirt
    }

    fn mark(&mut self, stack: &Stack, index: usize, area: Footprint) {
        let entry = &stack.entries[index];
        let region = if entry.shape.changes_ground() { &mut self.ground } else { &mut self.objects };
        region.add(clipped(area, with_margin(stack.sites[entry.site].bounds, NEAR)));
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
            (Kind::Area | Kind::Lake, _) => stack.reach(index).1.iter().for_each(|part| self.mark(stack, index, *part)),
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

    /// Marks the pixels that have been edited beneath the shapes.
    fn add_images(&mut self, old: &Stack, new: &Stack) {
        let edited = old.level.images.differing_paths(&new.level.images);
        for (site, sites) in old.sites.iter().zip(&new.sites).enumerate() {
            for (before, after) in sites.0.zones.iter().zip(&sites.1.zones).map(|(old, new)| (&old.placed, &new.placed))
            {
                let (Some(was), Some(terrain)) = (before.zone.terrain(), after.zone.terrain()) else { continue };
                if Arc::ptr_eq(&before.zone, &after.zone) && edited.is_empty() {
                    continue;
                }
                let near = with_margin(after.footprint, NEAR);
                let is_under = |index: usize| {
                    let entry = &new.entries[index];
                    entry.site == site
                        && !entry.is_sea()
                        && (entry.shape.kind == Kind::Lake || new.may_reach(index, near))
                };
                let is_edited = |path: &str| edited.contains(&folded_path(path));
                let has_changed = || was != terrain || terrain.images().any(is_edited);
                if (terrain.has_underlay() || was.has_underlay() || (0..new.entries.len()).any(is_under))
                    && has_changed()
                {
                    self.add_images_of([(&old.level, before), (&new.level, after)]);
                }
            }
        }
    }

    fn add_images_of(&mut self, states: [(&Level, &PlacedZone); 2]) {
        const BLOCK: u32 = 16;
        let [_, (_, PlacedZone { zone, footprint })] = states;
        let terrains = states.map(|(_, placed)| placed.zone.terrain());
        let roles: BTreeSet<_> =
            terrains.iter().flatten().flat_map(|own| own.images_by_role()).map(|(role, _)| role).collect();
        let has_other_range = terrains[0].map(|own| own.height_range) != terrains[1].map(|own| own.height_range);
        for role in roles.iter().filter(|role| role.underlay().is_some() || **role == ImageRole::Holes) {
            let read = |(level, placed): (&Level, &PlacedZone)| {
                let image = level.known_image(&placed.zone, role).ok()??;
                Some((Underlay::of(level, &placed.zone, role, image.size()).ok()?, image))
            };
            let is_heights = *role == ImageRole::Heights;
            let region = if is_heights { &mut self.ground } else { &mut self.objects };
            let [old, new] = states.map(read);
            if old == new && !has_other_range {
                continue;
            }
            self.zones.insert(zone.id());
            let Some((old, new)) = old.zip(new).filter(|(old, new)| old.1.size() == new.1.size() && !has_other_range)
            else {
                region.add(with_margin(*footprint, NEAR));
                continue;
            };
            let size = new.1.size();
            let lattice = Lattice { footprint: *footprint, cells: new.1.cells(), range: [0.0, 1.0] };
            let lifted = |(underlay, image): &(Option<Underlay>, Arc<Raster>), at| {
                underlay.as_ref().map_or(image.get(at), |own| own.lifted_pixel(at, image.get(at)))
            };
            for first in grid(size.map(|side| side.div_ceil(BLOCK))).map(|block| block * BLOCK) {
                let last = (first + BLOCK - 1).min(size - 1);
                let is_untouched = old.0.is_none() && new.0.is_none() && old.1.matches_in(&new.1, [first, last]);
                if !is_untouched
                    && grid(last - first + 1).any(|at| lifted(&old, first + at) != lifted(&new, first + at))
                {
                    region.add(around([first, last].map(|at| lattice.point(at)), lattice.cell().max_element() + NEAR));
                }
            }
        }
    }

    /// Marks the ground that the objects take up which differ between two levels, and notes the shapes that made any.
    pub fn add_objects(&mut self, before: &Level, after: &Level) {
        if self.objects.is_everywhere() {
            return;
        }
        for (level, object) in
            changed_objects([&before.map, &after.map]).into_iter().map(|(side, own)| ([before, after][side], own))
        {
            let transform = object.world_transform();
            let model = level.map.declaration(object.zone().id(), object.type_name());
            let bounds =
                model.and_then(|model| level.ask_model(model, LoadMode::Wait)?.ok()).map(|model| model.bounds());
            let extent =
                bounds.filter(|bounds| !bounds.is_empty()).map(|bounds| bounds.min.abs().max(bounds.max.abs()));
            let radius = match object.maker() {
                Some(maker) => {
                    self.shapes.insert(maker.clone());
                    extent.map_or(0.0, |extent| (extent * transform.scale).length()).min(WIDEST_BANK)
                }
                None if is_named_water_surface(object.type_name()) => f64::INFINITY,
                None => extent.map_or(0.0, |extent| (extent * transform.scale).length()),
            };
            self.objects.add(around([transform.pos.xz()], radius + 1.0));
        }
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

/// The objects that two states of a map do not have alike, terrains apart. Each comes with the index of its state.
pub fn changed_objects(maps: [&Map; 2]) -> Vec<(usize, Object<'_>)> {
    let pages = changed_pages(maps[0].zones(), maps[1].zones());
    let [olds, news] =
        [0, 1].map(|side| maps[side].objects(pages[side].iter().flat_map(|page| page.ids.iter().copied())));
    let mut olds: HashMap<_, _> = olds.into_iter().map(|object| (object.id(), object)).collect();
    let mut changed = Vec::new();
    for new in news {
        if olds.get(&new.id()).is_some_and(|old| old.zone().id() == new.zone().id() && old.text() == new.text()) {
            olds.remove(&new.id());
        } else {
            changed.push((1, new));
        }
    }
    changed.extend(olds.into_values().map(|old| (0, old)));
    changed.retain(|(_, object)| !object.is_terrain());
    changed
}
