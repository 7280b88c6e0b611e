//! The solid objects of a level: which are near a box, which touch each other, and which reach the ground.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use engine_assets::LoadMode;
use engine_assets::raster::grid;
use engine_base::space::Bounds;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::is_named_water_surface;
use engine_map::{ImageRole, Name, Object, ObjectId, Zone, ZoneId};
use foldhash::{HashMap, HashSet};
use glam::{DVec2, UVec2};

use super::body::{Body, TOUCHING};
use super::zone_bodies::{Solid, ZoneBodies};
use crate::commands::geometry::extent_from_origin;
use crate::commands::rounding::tidy;
use crate::commands::survey::Survey;
use crate::commands::survey::ground_tolerance;

/// How far beyond its own zone an object is looked for.
const OVERHANG: f64 = 32.0;

/// Whether objects of a type keep their own level whatever the ground does, as water and bridges do.
pub fn may_float(project: &Project, name: &Name) -> bool {
    match project.object_type(name) {
        Some(listed) => listed.waive.iter().any(|code| same_word(code, "floating")),
        None => is_named_water_surface(name),
    }
}

/// The bodies of a level. It looks at a zone only when that is first asked about.
pub struct Bodies<'a> {
    pub survey: Survey<'a>,
    load_mode: LoadMode,
    zones: RefCell<HashMap<ZoneId, Rc<ZoneBodies<'a>>>>,
    is_waiting: Cell<bool>,
    has_holes: OnceCell<bool>,
    /// The units that have been found to be parts of caves.
    in_caves: RefCell<HashSet<ObjectId>>,
}

impl<'a> Bodies<'a> {
    pub fn new(level: &'a Level, load_mode: LoadMode) -> Self {
        Self {
            survey: Survey::new(level),
            load_mode,
            zones: RefCell::default(),
            is_waiting: Cell::new(false),
            has_holes: OnceCell::new(),
            in_caves: RefCell::default(),
        }
    }

    /// Whether some answer has had to do without a model that is still loading.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting.get()
    }

    fn of_zone(&self, zone: &'a Zone) -> Rc<ZoneBodies<'a>> {
        let level = self.survey.level;
        let solid = |name: &'a Name| {
            let loaded = level.ask_model(level.map.declaration(zone.id(), name)?, self.load_mode);
            self.is_waiting.set(self.is_waiting.get() || loaded.is_none());
            // A model that cannot be read is among the map's problems, and holds nothing up.
            let model = loaded?.ok().filter(|model| model.triangle_count() > 0)?;
            Some((name, Solid { extent: extent_from_origin(model.bounds()), model }))
        };
        let make = || Rc::new(ZoneBodies::new(zone, zone.object_types().iter().filter_map(solid).collect()));
        self.zones.borrow_mut().entry(zone.id()).or_insert_with(make).clone()
    }

    pub fn body(&self, object: Object<'a>) -> Option<Body<'a>> {
        if object.is_terrain() {
            return None;
        }
        let model = self.of_zone(object.zone()).solids.get(object.type_name())?.model.clone();
        let matrix = object.world_transform().matrix(self.survey.level.project.rotation_order);
        Some(Body { object, bounds: model.bounds().transformed(&matrix), model, matrix })
    }

    /// The bodies of an object and of all that is in it.
    pub fn of_unit(&self, unit: Object<'a>) -> Vec<Body<'a>> {
        let descendants = self.survey.level.map.descendants_of(&unit);
        std::iter::once(unit).chain(descendants).filter_map(|object| self.body(object)).collect()
    }

    /// The box around an object with all that is in it, and around its origin.
    pub fn bounds_of(&self, unit: Object<'a>) -> Bounds {
        let origin = Bounds::around([unit.world_transform().pos]);
        self.of_unit(unit).iter().fold(origin, |all, body| all.union(body.bounds))
    }

    /// The bodies whose boxes reach into a box that lies in or near a zone.
    pub fn near(&self, home: &'a Zone, bounds: Bounds) -> Vec<Body<'a>> {
        self.candidates(home, bounds).filter(|body| body.bounds.meets(&bounds)).collect()
    }

    /// The bodies that reach into a box or have their origins in it, and some others.
    fn candidates(&self, home: &'a Zone, bounds: Bounds) -> impl Iterator<Item = Body<'a>> {
        let area = bounds.footprint();
        let mut zones = vec![home];
        for x in [area.min.x - OVERHANG, area.centre().x, area.max.x + OVERHANG] {
            for z in [area.min.y - OVERHANG, area.centre().y, area.max.y + OVERHANG] {
                let zone = self.survey.zone_for(home, DVec2::new(x, z));
                if zones.iter().all(|known| known.id() != zone.id()) {
                    zones.push(zone);
                }
            }
        }
        let objects = zones.into_iter().flat_map(move |zone| self.of_zone(zone).candidates(bounds));
        objects.filter_map(|object| self.body(object))
    }

    /// The outermost group that an object is in, or else itself.
    pub fn unit_of(&self, object: Object<'a>) -> Object<'a> {
        self.survey.level.map.ancestors(&object).pop().unwrap_or(object)
    }

    /// The bodies outside an object that touch it, or anything in it.
    pub fn touching(&self, object: Object<'a>) -> Vec<Body<'a>> {
        let own = self.of_unit(object);
        let mut seen: HashSet<_> = own.iter().map(|body| body.object.id()).collect();
        let mut found = Vec::new();
        for body in &own {
            let around = body.bounds_with_origin().grown(TOUCHING);
            for other in self.candidates(body.object.zone(), around) {
                if !seen.contains(&other.object.id())
                    && other.bounds_with_origin().meets(&around)
                    && body.touches(&other)
                {
                    seen.insert(other.object.id());
                    found.push(other);
                }
            }
        }
        found
    }

    /// The other units that touch a unit, each once.
    pub fn neighbours(&self, unit: Object<'a>) -> Vec<Object<'a>> {
        let mut seen = HashSet::default();
        let units = self.touching(unit).into_iter().map(|body| self.unit_of(body.object));
        units.filter(|other| seen.insert(other.id())).collect()
    }

    /// How far from the ground an origin may be and still be on it.
    pub fn tolerance(&self) -> f64 {
        ground_tolerance(&self.survey.level.project)
    }

    /// How far above the ground an object's origin is. `None` where there is no ground, or none that is known.
    pub fn clearance(&self, object: &Object<'a>) -> Option<f64> {
        self.survey.clearance(object).ok().flatten().map(tidy)
    }

    /// Whether anything of a unit is on or in the ground, or needs none. What is over unknown ground may well be.
    pub fn stands(&self, unit: Object<'a>) -> bool {
        let level = self.survey.level;
        let stands = |object: &Object<'a>| {
            may_float(&level.project, object.type_name())
                || match self.clearance(object) {
                    Some(clearance) => clearance <= self.tolerance(),
                    None => !self.hangs_over_a_hole(*object),
                }
        };
        stands(&unit) || level.map.descendants_of(&unit).iter().any(stands)
    }

    /// Whether the ground has been cut from under an object. One that lies down in the hole is part of a cave, and one
    /// with solid ground under an edge or a corner bridges it.
    pub fn hangs_over_a_hole(&self, object: Object<'a>) -> bool {
        let clearance = self.survey.clearance_over_hole(object.zone(), object.transform().pos);
        if clearance.is_none_or(|clearance| clearance < -self.tolerance()) {
            return false;
        }
        let area = self.bounds_of(object).footprint();
        let mut points = grid(UVec2::splat(3)).map(|step| area.min + area.size() * step.as_dvec2() / 2.0);
        points.all(|point| matches!(self.survey.height_in_world(object.zone(), point), Ok(None)))
    }

    /// Whether a unit is part of a cave or a cellar, which lies under the ground on purpose: it is near a hole, or
    /// touches something that is, by way of any number of others. Also gives what was looked at.
    pub fn is_in_a_cave(&self, unit: Object<'a>) -> (bool, Bounds) {
        /// How far from a hole something may lie that nothing connects to it.
        const NEAR: f64 = 4.0;
        let mut examined = self.bounds_of(unit);
        let has_holes = |zone: &Arc<Zone>| zone.terrain().is_some_and(|own| own.image(&ImageRole::Holes).is_some());
        if !*self.has_holes.get_or_init(|| self.survey.level.map.zones().iter().any(has_holes)) {
            return (false, examined);
        }
        let mut met = vec![unit];
        let mut seen: HashSet<_> = [unit.id()].into_iter().collect();
        while let Some(current) = met.pop() {
            let bounds = self.bounds_of(current);
            examined = examined.union(bounds.grown(TOUCHING));
            let distance = bounds.footprint().size().max_element() / 2.0 + NEAR;
            if self.in_caves.borrow().contains(&current.id())
                || self.survey.has_hole_near(current.zone(), bounds.centre() - current.zone().centre(), distance)
            {
                self.in_caves.borrow_mut().extend(seen);
                return (true, examined);
            }
            met.extend(self.neighbours(current).into_iter().filter(|other| seen.insert(other.id())));
        }
        (false, examined)
    }

    /// Whether one unit that touches another lies on top of it, more than beside it or below it.
    pub fn is_above(&self, upper: Object<'a>, lower: Object<'a>) -> bool {
        self.bounds_of(upper).min.y > self.bounds_of(lower).min.y + TOUCHING
    }
}
