//! Objects as solids: finding those near a box, and whether two of them touch.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use engine_assets::raster::grid;
use engine_assets::{LoadMode, Model};
use engine_base::space::{Bounds, Ray};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::is_named_water_surface;
use engine_map::{ImageRole, Name, Object, ObjectId, Zone, ZoneId};
use foldhash::{HashMap, HashSet};
use glam::{DAffine3, DVec2, DVec3, IVec2, UVec2, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::query::details::intersection_test_aabb_triangle;
use parry3d::shape::Triangle;

use crate::commands::rounding::tidy;
use crate::commands::survey::{STANDING, Survey};

/// Two objects that are no further apart than this touch.
pub const TOUCHING: f64 = 0.08;
/// How far beyond its own zone an object is looked for.
const OVERHANG: f64 = 32.0;
const CELL_SIZE: f64 = 8.0;
/// An object that covers more cells than this along a side is tried for every box.
const MOST_CELLS: i32 = 8;
/// A zone is searched object by object this many times before a grid is made for it, which costs as much as that.
const SEARCHES_WITHOUT_GRID: u32 = 8;

/// Whether objects of a type keep their own level whatever the ground does, as water and bridges do.
pub fn may_float(project: &Project, name: &Name) -> bool {
    match project.object_type(name) {
        Some(listed) => listed.waive.iter().any(|code| same_word(code, "floating")),
        None => is_named_water_surface(name),
    }
}

/// An object with its model.
#[derive(Clone)]
pub struct Body<'a> {
    pub object: Object<'a>,
    pub model: Arc<Model>,
    /// From its model's space to the world.
    pub matrix: DAffine3,
    /// The box around it in the world.
    pub bounds: Bounds,
}

impl Body<'_> {
    /// Whether two bodies touch. Each must have a triangle in the other's own box, so that a tree's wide crown holds up
    /// nothing that is merely under it.
    fn touches(&self, other: &Self) -> bool {
        self.has_triangle_in_box_of(other) && other.has_triangle_in_box_of(self)
    }

    fn has_triangle_in_box_of(&self, other: &Self) -> bool {
        let to_other = other.matrix.inverse() * self.matrix;
        if !to_other.is_finite() || !to_other.inverse().is_finite() {
            return false;
        }
        let margin = TOUCHING / other.object.transform().scale.abs();
        let Bounds { min, max } = other.model.bounds();
        let their_box = Bounds { min: min - margin, max: max + margin };
        let aabb = Aabb::new(their_box.min.as_vec3(), their_box.max.as_vec3());
        self.model.surface().triangles_in(their_box.transformed(&to_other.inverse())).into_iter().any(|corners| {
            let corners = corners.map(|corner| to_other.transform_point3(corner.as_dvec3()).as_vec3());
            intersection_test_aabb_triangle(&aabb, &Triangle::from(corners))
        })
    }

    /// The height at which a vertical ray from a point first meets it. `way` is 1 for up and -1 for down.
    pub fn height_from(&self, origin: DVec3, way: f64) -> Option<f64> {
        let to_model = self.matrix.inverse();
        if !to_model.is_finite() {
            return None;
        }
        Some(origin.y + way * self.model.cast(&Ray { origin, direction: DVec3::Y * way }.transformed(&to_model))?)
    }
}

/// The model of a type, and how far it extends from its origin along each axis.
struct Solid {
    model: Arc<Model>,
    extent: DVec3,
}

struct ZoneBodies<'a> {
    zone: &'a Zone,
    solids: HashMap<&'a Name, Solid>,
    searches: Cell<u32>,
    grid: OnceCell<Grid<'a>>,
}

#[derive(Default)]
struct Grid<'a> {
    cells: HashMap<IVec2, Vec<Object<'a>>>,
    large: Vec<Object<'a>>,
}

/// The first and the last cell that an area covers.
fn cells_of(min: DVec2, max: DVec2) -> [IVec2; 2] {
    [min, max].map(|corner| (corner / CELL_SIZE).floor().as_ivec2())
}

fn cells_between([first, last]: [IVec2; 2]) -> Option<impl Iterator<Item = IVec2>> {
    let is_small = last.saturating_sub(first).max_element() < MOST_CELLS;
    is_small.then(|| (first.x..=last.x).flat_map(move |x| (first.y..=last.y).map(move |y| IVec2::new(x, y))))
}

impl<'a> ZoneBodies<'a> {
    /// The radius around an object's origin that holds it however it is turned.
    fn radius_of(&self, object: &Object<'a>) -> Option<f64> {
        Some((self.solids.get(object.type_name())?.extent * object.transform().scale).length())
    }

    fn make_grid(&self) -> Grid<'a> {
        let mut grid = Grid::default();
        for object in self.zone.objects() {
            let Some(radius) = self.radius_of(&object) else { continue };
            let at = object.transform().pos.xz();
            match cells_between(cells_of(at - radius, at + radius)) {
                Some(cells) => {
                    for cell in cells {
                        grid.cells.entry(cell).or_default().push(object);
                    }
                }
                None => grid.large.push(object),
            }
        }
        grid
    }

    /// The objects that may reach into a box of the world.
    fn candidates(&self, bounds: Bounds) -> Vec<Object<'a>> {
        let min = bounds.min - self.zone.centre();
        let max = bounds.max - self.zone.centre();
        let is_near = |object: &Object<'a>| {
            let pos = object.transform().pos;
            self.radius_of(object).is_some_and(|radius| pos.distance(pos.max(min).min(max)) <= radius)
        };
        self.searches.set(self.searches.get() + 1);
        if self.searches.get() > SEARCHES_WITHOUT_GRID
            && let Some(cells) = cells_between(cells_of(min.xz(), max.xz()))
        {
            let grid = self.grid.get_or_init(|| self.make_grid());
            let in_cells = cells.filter_map(|cell| grid.cells.get(&cell)).flatten();
            let mut found: Vec<_> = in_cells.chain(&grid.large).copied().filter(is_near).collect();
            found.sort_unstable_by_key(Object::index);
            found.dedup_by_key(|object| object.id());
            return found;
        }
        self.zone.objects().filter(is_near).collect()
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
            let Bounds { min, max } = model.bounds();
            Some((name, Solid { model, extent: min.abs().max(max.abs()) }))
        };
        let make = || {
            let solids = zone.object_types().iter().filter_map(solid).collect();
            Rc::new(ZoneBodies { zone, solids, searches: Cell::new(0), grid: OnceCell::new() })
        };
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
        let candidates = zones.into_iter().flat_map(|zone| self.of_zone(zone).candidates(bounds));
        candidates.filter_map(|object| self.body(object)).filter(|body| overlap(body.bounds, bounds)).collect()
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
            for other in self.near(body.object.zone(), grown(body.bounds, TOUCHING)) {
                if !seen.contains(&other.object.id()) && body.touches(&other) {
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
        self.survey.level.project.ground_tolerance.unwrap_or(STANDING)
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
            examined = examined.union(grown(bounds, TOUCHING));
            let reach = bounds.footprint().size().max_element() / 2.0 + NEAR;
            if self.in_caves.borrow().contains(&current.id())
                || self.survey.has_hole_near(current.zone(), bounds.centre() - current.zone().centre(), reach)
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

pub fn grown(bounds: Bounds, margin: f64) -> Bounds {
    Bounds { min: bounds.min - margin, max: bounds.max + margin }
}

pub fn overlap(first: Bounds, second: Bounds) -> bool {
    first.min.cmple(second.max).all() && second.min.cmple(first.max).all()
}
