//! Finds the objects of one zone that may reach into a box.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use engine_assets::Model;
use engine_base::space::Bounds;
use engine_map::{Name, Object, Zone};
use foldhash::HashMap;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

const CELL_SIZE: f64 = 8.0;

/// An object that covers more cells than this along a side is tried for every box.
const MOST_CELLS: i32 = 8;

/// A zone is searched object by object this many times before a grid is made for it, which costs as much as that.
const SEARCHES_WITHOUT_GRID: u32 = 8;

/// The model of a type, and how far it extends from its origin along each axis.
pub struct Solid {
    pub model: Arc<Model>,
    pub extent: DVec3,
}

pub struct ZoneBodies<'a> {
    zone: &'a Zone,
    pub solids: HashMap<&'a Name, Solid>,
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
    pub fn new(zone: &'a Zone, solids: HashMap<&'a Name, Solid>) -> Self {
        Self { zone, solids, searches: Cell::new(0), grid: OnceCell::new() }
    }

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
    pub fn candidates(&self, bounds: Bounds) -> Vec<Object<'a>> {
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
