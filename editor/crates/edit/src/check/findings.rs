//! What a rule looks at, and where it reports.

use engine_assets::LoadMode;
use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::syntax::properties::NEIGHBORS;
use engine_map::{Object, Zone};
use glam::{DVec2, Vec3Swizzles};

use super::{Anchor, Problem, Severity, waiver};

pub struct Findings<'a> {
    pub level: &'a Level,
    pub load_mode: LoadMode,
    pub problems: Vec<Problem>,
}

impl Findings<'_> {
    pub fn error(&mut self, code: &'static str, zone: Option<&Zone>, anchor: Anchor, message: String) -> &mut Problem {
        let zone = zone.map(Zone::id);
        self.problems.push_mut(Problem {
            code,
            severity: Severity::Error,
            message,
            anchor,
            zone,
            side: None,
            other: None,
            twin: None,
            is_waived: false,
        })
    }

    /// One that the zone's terrain can waive.
    pub fn warn(
        &mut self,
        code: &'static str,
        zone: &Zone,
        (anchor, side): (Anchor, Option<Side>),
        message: String,
    ) -> &mut Problem {
        let level = self.level;
        let problem = self.error(code, Some(zone), anchor, message);
        (problem.severity, problem.side) = (Severity::Warning, side);
        problem.is_waived = waiver::covers(level, zone.terrain_object(), problem);
        problem
    }

    pub fn warn_of_object(
        &mut self,
        code: &'static str,
        object: &Object<'_>,
        property: Option<&str>,
        message: String,
    ) -> &mut Problem {
        let level = self.level;
        let problem =
            self.error(code, Some(object.zone()), Anchor::Object(object.id(), property.map(str::to_owned)), message);
        problem.severity = Severity::Warning;
        problem.is_waived = waiver::covers(level, Some(*object), problem);
        problem
    }

    pub fn warn_of_link(&mut self, code: &'static str, (zone, side, other): (&Zone, Side, &Zone), message: String) {
        self.warn_of_pair(code, [zone, other], (on_terrain(zone, NEIGHBORS), Some(side)), message);
    }

    /// One that either zone's terrain can waive, where it is as much about one as the other.
    pub fn warn_of_pair(
        &mut self,
        code: &'static str,
        [zone, other]: [&Zone; 2],
        place: (Anchor, Option<Side>),
        message: String,
    ) {
        let level = self.level;
        let problem = self.warn(code, zone, place, message);
        problem.other = Some(other.id());
        problem.is_waived |=
            waiver::seen_from_other(problem).is_some_and(|it| waiver::covers(level, other.terrain_object(), &it));
    }
}

pub fn on_terrain(zone: &Zone, property: &str) -> Anchor {
    zone.terrain().map_or(Anchor::Zone(zone.id()), |terrain| Anchor::Object(terrain.id, Some(property.to_owned())))
}

/// The zones as wholes. A rule that sees this must not visit objects.
pub struct World<'a> {
    pub level: &'a Level,
    /// In the order of the zones. `None` where its files or its `Pos` are not there to say.
    pub footprints: Vec<Option<Footprint>>,
}

impl<'a> World<'a> {
    pub fn footprint(&self, zone: &Zone) -> Option<Footprint> {
        self.footprints[self.level.map.zone_index(zone.id())?]
    }

    /// Every link that leads to a zone.
    pub fn links(&self) -> impl Iterator<Item = (&'a Zone, Side, &'a Zone)> + use<'a> {
        let map = &self.level.map;
        map.zones().iter().flat_map(move |zone| {
            Side::ALL.into_iter().filter_map(move |side| Some((&**zone, side, &**map.neighbor(zone, side)?)))
        })
    }

    /// The same, but a link and its answer only once, at the later of the two.
    pub fn joins(&self) -> impl Iterator<Item = (&'a Zone, Side, &'a Zone)> + use<'a> {
        let map = &self.level.map;
        self.links().filter(move |(zone, side, other)| {
            let is_answered = map.neighbor(other, side.opposite()).is_some_and(|back| back.id() == zone.id());
            !is_answered
                || (map.zone_index(zone.id()), *side as u8) > (map.zone_index(other.id()), side.opposite() as u8)
        })
    }
}

/// Where a walker crosses from one zone into another.
pub struct Border<'a> {
    pub side: Side,
    pub zones: [&'a Zone; 2],
    pub grounds: [&'a Ground; 2],
}

impl Border<'_> {
    /// Pairs of points that meet, each within its own zone. There are none unless the two touch or wrap around.
    pub fn crossings(&self) -> Vec<[DVec2; 2]> {
        const MOST: f64 = 2048.0;
        let (side, way) = (self.side, self.side.along());
        let [own, theirs] = [0, 1].map(|end| self.grounds[end].footprint.moved(self.zones[end].centre().xz()));
        let shared =
            own.shared_along(&theirs, side).filter(|_| own.touches(&theirs, side) || own.wraps_to(&theirs, side));
        let Some((from, to)) = shared else { return Vec::new() };
        let density = |ground: &Ground| {
            ground.cells().map_or(32.0, |it| it.as_dvec2().dot(way)) / ground.footprint.size().dot(way)
        };
        let steps = (density(self.grounds[0]).max(density(self.grounds[1])) * (to - from)).round().clamp(1.0, MOST);
        let pair = |step: u32| {
            let along = from + (to - from) * f64::from(step) / steps;
            [(0, side), (1, side.opposite())].map(|(end, side)| {
                let (footprint, along) = (self.grounds[end].footprint, along - self.zones[end].centre().xz().dot(way));
                (footprint.middle_of(side) * (1.0 - way) + way * along).clamp(footprint.min, footprint.max)
            })
        };
        (0..=steps as u32).map(pair).collect()
    }

    /// How much higher the first zone is at each crossing that has ground on both sides.
    pub fn steps(&self) -> Vec<f64> {
        let height = |end: usize, at: [DVec2; 2]| Some(self.grounds[end].height(at[end])? + self.zones[end].centre().y);
        self.crossings().into_iter().filter_map(|at| Some(height(0, at)? - height(1, at)?)).collect()
    }

    pub fn link(&self) -> (&Zone, Side, &Zone) {
        (self.zones[0], self.side, self.zones[1])
    }
}
