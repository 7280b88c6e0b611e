//! The line through a shape's points, as **stations** a pace or two apart.
//!
//! The stations of a stretch depend only on its own ends and their neighbours. So when a point moves, all that lies
//! further away stays the same to the last bit, and is not generated again.

use engine_base::prelude::*;
use engine_base::space::Footprint;
use glam::DVec2;

use super::point::{Point, distinct};

/// The greatest distance between two stations, but for what a bend adds.
const STEP: f64 = 2.0;
/// How many segments share a box, by which a search passes over them.
const SEGMENTS_A_BOX: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
pub struct Station {
    pub at: DVec2,
    pub half_width: f64,
    /// The index among the curve's points of the one at which its stretch starts.
    pub stretch: usize,
    /// Whether it is that very point.
    pub is_point: bool,
    /// Whether the way to the next station is a bridge.
    pub is_bridge: bool,
    /// Its height in the world, once that has been worked out.
    pub height: f64,
    /// How far beyond its edge its banks may go.
    pub bank_width: f64,
    /// Whether it lies in water that was there before.
    pub is_submerged: bool,
}

/// The way from one station to the next.
#[derive(Clone, Copy)]
pub struct Segment {
    pub from: Station,
    pub to: Station,
}

#[derive(Clone, Default)]
pub struct Curve {
    /// A closed curve has its first station at its end again.
    pub stations: Vec<Station>,
    pub points: Vec<Point>,
    /// Whether the corner at each of the points is sharp.
    pub sharp: Vec<bool>,
    pub is_closed: bool,
    boxes: Vec<Footprint>,
}

impl Segment {
    /// How far a point is from it, and its station where that is nearest.
    #[inline]
    pub fn nearest(&self, point: DVec2) -> (f64, Station) {
        let Self { from, to } = self;
        let way = to.at - from.at;
        let share = ((point - from.at).dot(way) / way.length_squared().max(1e-18)).clamp(0.0, 1.0);
        let between = |from: f64, to: f64| from + (to - from) * share;
        let station = Station {
            at: from.at + way * share,
            half_width: between(from.half_width, to.half_width),
            height: between(from.height, to.height),
            bank_width: between(from.bank_width, to.bank_width),
            ..*from
        };
        (station.at.distance(point), station)
    }

    /// The rectangle around it and its banks, with a margin.
    pub fn footprint(&self, margin: f64) -> Footprint {
        let Self { from, to } = self;
        let radius = from.half_width.max(to.half_width) + from.bank_width.max(to.bank_width) + margin;
        Footprint { min: from.at.min(to.at) - radius, max: from.at.max(to.at) + radius }
    }

    /// All that decides what it does to the ground, in a form that can be hashed.
    pub fn signature(&self) -> [[u64; 6]; 2] {
        [self.from, self.to].map(|own| {
            let flags = f64::from(u8::from(own.is_bridge) + 2 * u8::from(own.is_submerged));
            [own.at.x, own.at.y, own.half_width, own.height, own.bank_width, flags].map(f64::to_bits)
        })
    }
}

impl Curve {
    pub fn through(points: &[Point], is_closed: bool, is_curved: bool, width: f64) -> Self {
        let points = distinct(points, is_closed);
        let is_closed = is_closed && points.len() > 2;
        let sharp = points.iter().map(|point| point.is_sharp(is_curved)).collect();
        let mut curve = Self { points, sharp, is_closed, ..Self::default() };
        let stretches = curve.points.len().saturating_sub(usize::from(!is_closed));
        let mut stations: Vec<_> = (0..stretches).flat_map(|stretch| curve.stations_of(stretch, width)).collect();
        if let Some(last) = curve.points.last() {
            let half_width = last.width.unwrap_or(width) / 2.0;
            let end = Station { at: last.at, half_width, stretch: stretches, is_point: true, ..Station::default() };
            stations.push(if is_closed { stations[0] } else { end });
        }
        curve.set_stations(stations);
        curve
    }

    /// The stations of a cubic whose handles are a third of its chord, which keeps it from overshooting.
    fn stations_of(&self, stretch: usize, width: f64) -> impl Iterator<Item = Station> + use<> {
        let next = (stretch + 1) % self.points.len();
        let [from, to] = [stretch, next].map(|index| self.points[index]);
        let chord = to.at - from.at;
        let handle = |index: usize| self.tangent(index).map_or(chord, |tangent| tangent * chord.length()) / 3.0;
        let [from_handle, to_handle] = [from.at + handle(stretch), to.at - handle(next)];
        let [from_width, to_width] = [from, to].map(|point| point.width.unwrap_or(width));
        let steps = (chord.length() / STEP).ceil().max(2.0) as usize;
        (0..steps).map(move |step| {
            let done = step as f64 / steps as f64;

            Station {
                at: bezier([from.at, from_handle, to_handle, to.at], done),
                half_width: (from_width + (to_width - from_width) * done * done * (3.0 - 2.0 * done)) / 2.0,
                stretch,
                is_point: step == 0,
                is_bridge: from.is_bridge,
                ..Station::default()
            }
        })
    }

    /// The way that it runs through a point. `None` at an end or a sharp corner. It meets a bridge head on.
    fn tangent(&self, index: usize) -> Option<DVec2> {
        let count = self.points.len();
        if self.sharp[index] || (!self.is_closed && (index == 0 || index + 1 == count)) {
            return None;
        }
        let [before, own, after] = [count - 1, 0, 1].map(|step| self.points[(index + step) % count]);
        let [incoming, outgoing] = [own.at - before.at, after.at - own.at].map(DVec2::normalize_or_zero);
        match (before.is_bridge, own.is_bridge) {
            (true, false) => Some(incoming),
            (false, true) => Some(outgoing),
            (true, true) | (false, false) => (incoming + outgoing).try_normalize(),
        }
    }

    /// Gives it other stations, such as the same ones with their heights.
    pub fn set_stations(&mut self, stations: Vec<Station>) {
        self.stations = stations;
        let footprints: Vec<_> = self.segments().map(|segment| segment.footprint(0.0)).collect();
        let union =
            |all: Footprint, own: &Footprint| Footprint { min: all.min.min(own.min), max: all.max.max(own.max) };
        self.boxes = footprints.chunks(SEGMENTS_A_BOX).map(|chunk| chunk.iter().fold(chunk[0], union)).collect();
    }

    pub fn segments(&self) -> impl Iterator<Item = Segment> {
        self.stations.windows(2).map(|ends| Segment { from: ends[0], to: ends[1] })
    }

    pub fn segment(&self, index: usize) -> Segment {
        Segment { from: self.stations[index], to: self.stations[index + 1] }
    }

    /// The indices of the segments whose boxes pass a test, and of some others.
    fn indices_where(&self, may_hold_any: impl Fn(&Footprint) -> bool) -> impl Iterator<Item = usize> {
        let boxes = self.boxes.iter().enumerate().filter(move |(_, own)| may_hold_any(own));
        boxes.flat_map(|(index, _)| (index * SEGMENTS_A_BOX..self.stations.len() - 1).take(SEGMENTS_A_BOX))
    }

    /// The indices of the segments that may reach into an area.
    pub fn indices_near(&self, area: Footprint) -> impl Iterator<Item = usize> {
        self.indices_where(move |own| own.meets(&area))
    }

    /// The segments that come within a margin of an area, with their banks.
    pub fn near(&self, area: Footprint, margin: f64) -> Vec<Segment> {
        let wider = area.grown(margin);
        self.indices_near(wider)
            .map(|index| self.segment(index))
            .filter(|segment| segment.footprint(0.0).meets(&wider))
            .collect()
    }

    /// Whether a point is inside a closed curve. Where that crosses itself, each crossing changes sides.
    pub fn encloses(&self, point: DVec2) -> bool {
        let is_crossed = |Segment { from, to }: &Segment| {
            (from.at.y > point.y) != (to.at.y > point.y)
                && point.x < from.at.x + (to.at.x - from.at.x) * (point.y - from.at.y) / (to.at.y - from.at.y)
        };
        let is_ahead = |own: &Footprint| own.min.y <= point.y && point.y <= own.max.y && point.x <= own.max.x;
        self.indices_where(is_ahead).map(|index| self.segment(index)).filter(is_crossed).count() % 2 == 1
    }

    /// The way that it runs at a station.
    pub fn direction(&self, index: usize) -> DVec2 {
        let last = self.stations.len() - 1;
        let before = if self.is_closed && index == 0 { last - 1 } else { index.saturating_sub(1) };
        let after = if self.is_closed && index == last { 1 } else { (index + 1).min(last) };
        let [before, own, after] = [before, index, after].map(|index| self.stations[index].at);
        ((own - before).normalize_or_zero() + (after - own).normalize_or_zero()).normalize_or(DVec2::X)
    }

    /// The distance from each station to the next.
    pub fn steps(&self) -> Vec<f64> {
        self.segments().map(|Segment { from, to }| from.at.distance(to.at)).collect()
    }
}

/// The point of a cubic Bézier curve at a share of the way from its first control point to its last.
pub(crate) fn bezier([from, from_handle, to_handle, to]: [DVec2; 4], done: f64) -> DVec2 {
    let left = 1.0 - done;
    let pull = (from_handle * left + to_handle * done) * 3.0 * left * done;
    from * left.powi(3) + pull + to * done.powi(3)
}
