//! The canvases of all the zones that one edit reaches, and turning them into a plan.

use std::collections::BTreeMap;
use std::collections::HashMap;
use std::sync::Arc;

use engine_assets::LoadMode;
use engine_base::progress::Stage;
use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::noise::smoothstep;
use engine_map::{Change, EditError, ImageRole, Map, Object, ObjectId, ZoneId};
use glam::{DVec2, Vec3Swizzles};
use rayon::prelude::*;

use super::LandEdit;
use super::canvas::{Canvas, Layer, UnderShapes, Uneditable};
use super::grounded::GroundedObjects;
use super::weld::weld;
use crate::commands::edit::{Planner, Precision};
use crate::commands::geometry::around;
use crate::commands::refusal::require;
use crate::commands::support::{Bodies, riders};
use crate::commands::zone_layout::{PlacedZone, ZoneLayout};

/// One layer of the ground of several zones, while it is being edited.
pub struct CanvasSet {
    /// The level before the edit.
    pub level: Level,
    pub canvases: Vec<Canvas>,
    /// The zones that the edit has reached and cannot change.
    pub skipped: Vec<(PlacedZone, Uneditable)>,
    pub precision: Precision,
    layer: Layer,
    grounded: HashMap<ZoneId, GroundedObjects>,
    /// The map as it was last planned, which the next preview carries on from.
    last_planned: Option<Map>,
}

/// A canvas that differs from what it was.
struct Changed {
    index: usize,
    /// The area that has been touched since the last plan.
    touched: Option<Footprint>,
}

/// The edit asked for heights that some zones cannot hold.
#[derive(Debug, thiserror::Error)]
#[error("the ground has reached the {limit} of HeightRange in {}", zones.join(", "))]
struct RangeReached {
    /// Either "top" or "bottom".
    limit: &'static str,
    zones: Vec<String>,
}

impl CanvasSet {
    pub fn new(level: &Level, layer: Layer) -> Self {
        Self {
            level: level.clone(),
            canvases: Vec::new(),
            skipped: Vec::new(),
            precision: Precision::Exact,
            layer,
            grounded: HashMap::new(),
            last_planned: None,
        }
    }

    /// Opens a canvas for each of these zones, and refuses if one of them cannot be edited.
    pub fn of(level: &Level, layer: Layer, zones: &[ZoneId]) -> Result<Self, EditError> {
        require(!zones.is_empty(), "it needs at least one zone")?;
        let mut set = Self::new(level, layer);
        let stage = Stage::begin("Reading the ground", zones.len());
        for zone in zones {
            set.open(&PlacedZone::of(level, *zone)?);
            stage.advance(1).map_err(EditError::new)?;
        }
        match set.skipped.first() {
            Some((_, reason)) => Err(EditError::new(reason)),
            None => Ok(set),
        }
    }

    /// Opens a canvas for each zone under an area that has none yet, or notes why it cannot have one.
    pub fn open_under(&mut self, layout: &ZoneLayout, area: Footprint) {
        for placed in layout.under(area) {
            self.open(placed);
        }
    }

    fn open(&mut self, placed: &PlacedZone) {
        let id = placed.zone.id();
        if self.has_canvas_for(id) || self.skipped.iter().any(|(skipped, _)| skipped.zone.id() == id) {
            return;
        }
        match Canvas::open_layer(&self.level, placed, &self.layer) {
            Ok(canvases) => self.canvases.extend(canvases),
            Err(reason) => self.skipped.push((placed.clone(), reason)),
        }
    }

    pub fn has_canvas_for(&self, zone: ZoneId) -> bool {
        self.canvases.iter().any(|canvas| canvas.zone.id() == zone)
    }

    /// The height that the edit asks for at a point, taken from the nearest canvas.
    pub fn wanted_height(&self, point: DVec2) -> Option<f64> {
        let distance = |canvas: &Canvas| canvas.lattice.footprint.distance_to(point);
        let nearest = self.canvases.iter().min_by(|left, right| distance(left).total_cmp(&distance(right)))?;
        Some(nearest.lattice.height_at(&nearest.wanted, point))
    }

    /// Changes every canvas, on all cores, as a stage of the work that has this name.
    pub fn change_all(&mut self, name: &'static str, change: impl Fn(&mut Canvas) + Sync) -> Result<(), EditError> {
        let stage = Stage::begin(name, self.canvases.len());
        let change_one = |canvas: &mut Canvas| {
            change(canvas);
            stage.advance(1)
        };
        self.canvases.par_iter_mut().try_for_each(change_one).map_err(EditError::new)
    }

    /// Closes the edges between the canvases. See [`weld`].
    pub fn weld(&mut self, is_forced: &dyn Fn(ZoneId, Side, ZoneId) -> bool) {
        weld(&mut self.canvases, &self.level.map, self.precision, is_forced);
    }

    /// Refuses an edit that has reached only ground that cannot be edited, if some of that is unknown.
    pub fn require_known_ground(&self) -> Result<(), EditError> {
        match self.skipped.iter().find(|(_, reason)| reason.is_unknown()) {
            Some((_, reason)) if self.canvases.is_empty() => Err(EditError::new(reason)),
            _ => Ok(()),
        }
    }

    /// Gives the planner the changed images, the changes to the text, and the warnings. Objects follow the heights of
    /// sculptable ground.
    pub fn plan(&mut self, planner: &mut Planner<'_>) -> Result<(), EditError> {
        let mut is_resumed = false;
        if self.precision == Precision::Preview
            && let Some(map) = &self.last_planned
        {
            planner.draft.resume(map);
            is_resumed = true;
        }
        let all_changed = self.take_changed();
        let mut changes = Vec::new();
        // A zone may have several canvases, and its terrain can take only one change.
        let mut of_terrains = BTreeMap::<ObjectId, Change>::new();
        for changed in &all_changed {
            let canvas = &self.canvases[changed.index];
            let (path, mut change) = canvas.destination(&self.level);
            let underlay = canvas.underlay_destination(&path, &mut change);
            planner.images.extend(underlay.map(|(path, image)| (path, Arc::new(image))));
            planner.images.push((path, Arc::new(canvas.image.clone())));
            if let Some(terrain) = canvas.zone.terrain()
                && change != Change::default()
            {
                of_terrains.entry(terrain.id).or_default().properties.extend(change.properties);
            }
            let is_lifted = matches!(canvas.under_shapes, UnderShapes::Lifted);
            if self.layer == Layer::Heights && canvas.role == ImageRole::Heights && !is_lifted {
                changes.extend(self.move_objects(changed, &all_changed, is_resumed));
            }
        }
        changes.extend(of_terrains);
        if self.precision == Precision::Exact {
            changes.extend(self.lift_riders(&changes));
        }
        planner.draft.change(changes)?;
        self.last_planned = Some(planner.draft.map().clone());
        self.warn_of_unknown_shapes(planner, &all_changed);
        self.offer_to_widen(planner);
        self.warn_of_skipped(planner);
        Ok(())
    }

    fn take_changed(&mut self) -> Vec<Changed> {
        let mut changed = Vec::new();
        for (index, canvas) in self.canvases.iter_mut().enumerate() {
            if canvas.has_changed() {
                changed.push(Changed { index, touched: canvas.take_touched_area() });
            }
        }
        changed
    }

    /// The changes that keep the objects of one zone on its ground. A resumed preview looks only at the touched area.
    fn move_objects(&mut self, own: &Changed, all_changed: &[Changed], is_resumed: bool) -> Vec<(ObjectId, Change)> {
        let canvas = &self.canvases[own.index];
        let new_height = |point: DVec2| {
            let mut canvases = all_changed.iter().map(|changed| &self.canvases[changed.index]);
            let under = canvases
                .find(|canvas| canvas.role == ImageRole::Heights && canvas.lattice.footprint.contains(point))?;
            Some(under.lattice.height_at(&under.image, point))
        };
        let stood_on = match &canvas.under_shapes {
            UnderShapes::Laid { before_lifting: Some(level), .. } => level,
            UnderShapes::No | UnderShapes::Lifted | UnderShapes::Laid { .. } => &self.level,
        };
        let grounded = self.grounded.entry(canvas.zone.id()).or_insert_with(|| GroundedObjects::of(stood_on, canvas));
        let mut changes = Vec::new();
        for object in &grounded.all {
            if is_resumed && !own.touched.is_some_and(|area| area.contains(object.point)) {
                continue;
            }
            let (change, has_moved) = object.follow(canvas, self.level.project.rotation_order, new_height);
            // An object that is back where it began may have moved in the preview that this one carries on from.
            if has_moved || is_resumed {
                changes.push((object.id, change));
            }
        }
        changes
    }

    /// The changes that keep objects on those that `changes` move with the ground.
    fn lift_riders(&self, changes: &[(ObjectId, Change)]) -> Vec<(ObjectId, Change)> {
        /// How far from the origin of what holds it up an object's own may be.
        const WIDEST_SPAN: f64 = 64.0;
        let off_the_ground = || self.grounded.values().flat_map(|grounded| &grounded.off_the_ground);
        if off_the_ground().next().is_none() {
            return Vec::new();
        }
        let map = &self.level.map;
        let heights: HashMap<_, _> = changes.iter().filter_map(|(id, change)| Some((*id, change.pos[1]?))).collect();
        let moved = map.objects(heights.keys().copied());
        let rises: HashMap<_, _> =
            moved.iter().map(|object| (object.id(), heights[&object.id()] - object.transform().pos.y)).collect();
        let area = around(moved.iter().map(|object| object.world_transform().pos.xz()), WIDEST_SPAN);
        let candidates = map.objects(off_the_ground().filter(|(_, point)| area.contains(*point)).map(|(id, _)| *id));
        let lift = |(rider, rise): (Object<'_>, f64)| {
            (rider.id(), Change { pos: [None, Some(rider.transform().pos.y + rise), None], ..Change::default() })
        };
        riders(&Bodies::new(&self.level, LoadMode::Wait), candidates, |unit| rises.get(&unit.id()).copied())
            .into_iter()
            .map(lift)
            .collect()
    }

    fn warn_of_unknown_shapes(&self, planner: &mut Planner<'_>, all_changed: &[Changed]) {
        let mut said = Vec::new();
        for changed in all_changed {
            let Some(grounded) = self.grounded.get(&self.canvases[changed.index].zone.id()) else { continue };
            for warning in &grounded.warnings {
                if !said.contains(&warning) {
                    said.push(warning);
                    planner.warn(warning.clone());
                }
            }
        }
    }

    fn warn_of_skipped(&self, planner: &mut Planner<'_>) {
        for (placed, reason) in &self.skipped {
            match reason {
                Uneditable::Modelled { .. } => {
                    planner.offer(reason.clone(), "Make it sculptable", LandEdit::Convert(placed.zone.id()));
                }
                Uneditable::Unknown { .. } => planner.warn(reason.clone()),
            }
        }
    }

    fn offer_to_widen(&self, planner: &mut Planner<'_>) {
        let full: Vec<_> =
            self.canvases.iter().filter(|canvas| canvas.overflow.below || canvas.overflow.above).collect();
        let Some(first) = full.first() else { return };
        let warning = RangeReached {
            limit: if first.overflow.above { "top" } else { "bottom" },
            zones: full.iter().map(|canvas| canvas.zone.title()).collect(),
        };
        let button = if full.iter().all(|canvas| canvas.image.is_16_bit()) {
            "Widen it"
        } else {
            "Widen it, in a new 16-bit PNG"
        };
        let ranges = full.iter().map(|canvas| (canvas.zone.id(), wider_range(canvas))).collect();
        planner.offer(warning, button, LandEdit::HeightRange(ranges));
    }
}

/// A canvas's `HeightRange`, with as much room again at each end that has overflowed.
fn wider_range(canvas: &Canvas) -> [f64; 2] {
    let [low, high] = canvas.lattice.limits().map(|height| height - canvas.zone.centre().y);
    let room = (high - low).max(16.0);
    let below = if canvas.overflow.below { room } else { 0.0 };
    let above = if canvas.overflow.above { room } else { 0.0 };
    [(low - below).floor(), (high + above).ceil()]
}

/// How much an edit of this radius acts at a point. It fades to nothing towards the zones that cannot follow it.
pub fn fade_towards(skipped: &[(PlacedZone, Uneditable)], point: DVec2, cell: f64, radius: f64) -> f64 {
    let distances = skipped.iter().map(|(placed, _)| placed.footprint.distance_to(point));
    distances.map(|distance| smoothstep(distance, cell * 0.99, cell + radius / 2.0)).product()
}
