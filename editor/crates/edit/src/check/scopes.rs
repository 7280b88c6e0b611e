//! The parts of a level that checks look at.

use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::{Ground, GroundSource};
use engine_map::syntax::relation::Relation;
use engine_map::{Map, Object, Page, Zone};
use glam::{DVec2, Vec3Swizzles};

use super::problem::Problem;
use crate::commands::prefab_links::Templates;
use crate::commands::shapes::Report;
use crate::shape::Shape;

/// The zones as wholes. A check that sees this must not visit objects, since it runs after every change of outline.
pub struct World<'a> {
    pub level: &'a Level,
    /// The footprint of each zone in file order, or `None` where its files or its `Pos` are not there to say.
    pub footprints: Vec<Option<Footprint>>,
}

impl World<'_> {
    pub fn footprint(&self, zone: &Zone) -> Option<Footprint> {
        self.footprints[self.level.map.zone_index(zone.id())?]
    }
}

/// A link from one side of a zone to another zone.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    pub zone: &'a Zone,
    pub side: Side,
    pub other: &'a Zone,
}

impl<'a> Link<'a> {
    /// Every link of a map that leads to a zone.
    pub fn all(map: &'a Map) -> impl Iterator<Item = Self> {
        map.zones().iter().flat_map(move |zone| {
            Side::ALL.into_iter().filter_map(move |side| Some(Self { zone, side, other: map.neighbor(zone, side)? }))
        })
    }

    /// The links of a map, with a link and its answer only once, at the later of the two.
    pub fn without_answers(map: &'a Map) -> impl Iterator<Item = Self> {
        let rank = |link: Self| (map.zone_index(link.zone.id()), link.side as u8);
        Self::all(map).filter(move |link| !link.is_answered(map) || rank(*link) > rank(link.reversed()))
    }

    /// The link that a problem is about, if both its zones are still there.
    pub fn of_problem(map: &'a Map, problem: &Problem) -> Option<Self> {
        Some(Self { zone: map.zone(problem.zone?)?, side: problem.side?, other: map.zone(problem.other?)? })
    }

    /// Whether the other zone links back.
    pub fn is_answered(self, map: &Map) -> bool {
        map.neighbor(self.other, self.side.opposite()).is_some_and(|back| back.id() == self.zone.id())
    }

    /// The link that would answer this one.
    pub fn reversed(self) -> Self {
        Self { zone: self.other, side: self.side.opposite(), other: self.zone }
    }
}

/// One page of the objects of a zone.
pub struct PageScope<'a> {
    pub zone: &'a Zone,
    /// The index of the page in the zone.
    pub index: usize,
    /// The zone's ground, if all its files are there.
    pub ground: Option<&'a GroundSource>,
    /// The same with its images, unless the zone has no object to stand on it.
    pub heights: Option<&'a Ground>,
}

impl<'a> PageScope<'a> {
    pub fn page(&self) -> &'a Page {
        &self.zone.pages()[self.index]
    }

    pub fn objects(&self) -> impl Iterator<Item = Object<'a>> + use<'a> {
        self.zone.objects_of_page(self.index)
    }
}

/// An object that has an id, refers to one, or is on a layer.
pub struct Related<'a> {
    pub object: Object<'a>,
    pub relation: &'a Relation,
    pub templates: &'a Templates,
}

/// The roads, rivers, lakes, areas and lines of a level.
#[derive(Default)]
pub struct Shapes {
    pub faulty: Vec<Shape>,
    /// What generating again would change, unless some file that it needs cannot be read.
    pub stale: Option<Report>,
}

/// The objects of a zone that have the same hash of type and transform as another.
pub struct Duplicates<'a> {
    pub zone: &'a Zone,
    /// The index of each in the zone, in order, with its hash.
    pub objects: Vec<(usize, u64)>,
}

/// Where a walker crosses from one zone into another.
pub struct Border<'a> {
    /// The side of the first zone.
    pub side: Side,
    pub zones: [&'a Zone; 2],
    pub grounds: [&'a Ground; 2],
}

/// How two grounds meet.
#[derive(Clone, Copy)]
pub struct BorderMeasure {
    pub highest_step: f64,
    /// Whether they meet, and cannot be crossed anywhere.
    pub is_blocked: bool,
}

impl Border<'_> {
    /// Pairs of points that meet, each within its own zone. There are none unless the two touch or wrap around.
    fn crossings(&self) -> Vec<[DVec2; 2]> {
        const MOST_STEPS: f64 = 2048.0;
        let side = self.side;
        let along = side.along();
        let [own, theirs] = [0, 1].map(|end| self.grounds[end].footprint.moved(self.zones[end].centre().xz()));
        if !own.touches(&theirs, side) && !own.wraps_to(&theirs, side) {
            return Vec::new();
        }
        let Some((from, to)) = own.shared_along(&theirs, side) else { return Vec::new() };
        let [own_density, their_density] = self.grounds.map(|ground| {
            let cells = ground.cells().map_or(32.0, |cells| cells.as_dvec2().dot(along));
            cells / ground.footprint.size().dot(along)
        });
        let steps = (own_density.max(their_density) * (to - from)).round().clamp(1.0, MOST_STEPS);
        let on_edge = |end: usize, side: Side, in_world: f64| {
            let footprint = self.grounds[end].footprint;
            let local = in_world - self.zones[end].centre().xz().dot(along);
            (footprint.middle_of(side) * (1.0 - along) + along * local).clamp(footprint.min, footprint.max)
        };
        let crossing = |step: u32| {
            let in_world = from + (to - from) * f64::from(step) / steps;
            [on_edge(0, side, in_world), on_edge(1, side.opposite(), in_world)]
        };
        (0..=steps as u32).map(crossing).collect()
    }

    /// How much higher the first zone is at each crossing that has ground on both sides.
    pub fn steps(&self) -> Vec<f64> {
        let height = |end: usize, at: [DVec2; 2]| Some(self.grounds[end].height(at[end])? + self.zones[end].centre().y);
        self.crossings().into_iter().filter_map(|at| Some(height(0, at)? - height(1, at)?)).collect()
    }

    pub(super) fn measure(&self) -> BorderMeasure {
        let crossings = self.crossings();
        let is_blocked =
            |[own, theirs]: &[DVec2; 2]| self.grounds[0].is_blocked(*own) || self.grounds[1].is_blocked(*theirs);
        BorderMeasure {
            highest_step: self.steps().into_iter().map(f64::abs).fold(0.0, f64::max),
            is_blocked: !crossings.is_empty() && crossings.iter().all(is_blocked),
        }
    }
}
