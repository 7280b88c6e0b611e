//! One point of a shape, as in `Point2_5 = 12; -4; 'width 8'; sharp;`.
//!
//! The number in the name is its **rank**, with `_` for the decimal mark. A point that is put between two others takes a
//! rank between theirs, so no other point's text changes, and a merge knows each point by its name.

use engine_map::points::{self, POINT};
use engine_map::syntax::damage::excerpt;
use engine_map::syntax::number::{self, DecimalMark};
use glam::{DAffine2, DVec2};

use super::catalogue::{HEIGHTS, WIDTHS};

const FARTHEST: f64 = 1e9;
/// Points that are closer than this are one.
const SAME_PLACE: f64 = 0.01;
/// Ranks are written with six decimals, so a smaller gap between two cannot be halved for ever.
const SMALLEST_GAP: f64 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Corner {
    Smooth,
    Sharp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// It is 0 until [`rank_points`] gives it one.
    pub rank: f64,
    /// X and Z in the world.
    pub at: DVec2,
    pub width: Option<f64>,
    /// The height in the world of a road, or of a river's water.
    pub height: Option<f64>,
    /// With none, the shape's `Curved` says.
    pub corner: Option<Corner>,
    /// Whether the stretch from here to the next point is a bridge.
    pub is_bridge: bool,
    pub is_gate: bool,
    /// The seconds that whoever follows a route stays here.
    pub wait: f64,
}

#[derive(Debug, thiserror::Error)]
pub enum BadPoint {
    #[error("it must start with X and Z, no further out than 1e9")]
    NoPlace,
    #[error("`{}` is none of: width from 0.5 to 200, height, sharp, smooth, bridge, gate, wait from 0 to 3,600", excerpt(.0))]
    UnknownWord(String),
}

impl From<DVec2> for Point {
    fn from(at: DVec2) -> Self {
        Self { at, ..Self::default() }
    }
}

impl Point {
    /// The rank in the name of a property, if that is a point.
    pub fn rank_in(property: &str) -> Option<f64> {
        points::rank_in(property)
    }

    /// Its rank as a part of a name.
    pub fn spelt_rank(&self) -> String {
        number::write(self.rank, DecimalMark::Point).replace('.', "_")
    }

    pub fn property(&self) -> String {
        format!("{POINT}{}", self.spelt_rank())
    }

    pub(super) fn read(rank: f64, values: &[String], frame: DAffine2) -> Result<Self, BadPoint> {
        let [x, z, words @ ..] = values else { return Err(BadPoint::NoPlace) };
        let local = number::parse(x).zip(number::parse(z)).ok_or(BadPoint::NoPlace)?;
        let mut point = Self { rank, at: frame.transform_point2(local.into()), ..Self::default() };
        if !point.at.abs().cmple(DVec2::splat(FARTHEST)).all() {
            return Err(BadPoint::NoPlace);
        }
        for word in words {
            let lower = word.to_lowercase();
            let (name, amount) = lower.split_once(' ').map_or((&lower[..], None), |(name, rest)| (name, Some(rest)));
            let is_within = |amount: f64, [least, most]: [f64; 2]| (least..=most).contains(&amount);
            match (name, amount.map(|amount| number::parse(amount.trim()))) {
                ("width", Some(Some(width))) if is_within(width, WIDTHS) => point.width = Some(width),
                ("height", Some(Some(height))) if is_within(height, HEIGHTS) => point.height = Some(height),
                ("sharp", None) => point.corner = Some(Corner::Sharp),
                ("smooth", None) => point.corner = Some(Corner::Smooth),
                ("bridge", None) => point.is_bridge = true,
                ("gate", None) => point.is_gate = true,
                _ => point.wait = points::wait_in(word).ok_or_else(|| BadPoint::UnknownWord(word.clone()))?,
            }
        }
        Ok(point)
    }

    /// Its values in a shape that has this frame.
    pub fn written(&self, frame: DAffine2, mark: DecimalMark) -> Vec<String> {
        let text = |number: f64| number::write((number * 1e3).round() / 1e3, mark);
        let mut values: Vec<_> = frame.inverse().transform_point2(self.at).to_array().map(text).into();
        values.extend(self.width.map(|width| format!("width {}", text(width))));
        values.extend(self.height.map(|height| format!("height {}", text(height))));
        values.extend(self.corner.map(|corner| if corner == Corner::Sharp { "sharp" } else { "smooth" }.to_owned()));
        values.extend(self.is_bridge.then(|| "bridge".to_owned()));
        values.extend(self.is_gate.then(|| "gate".to_owned()));
        values.extend((self.wait > 0.0).then(|| format!("wait {}", text(self.wait))));
        values
    }

    pub fn is_at(&self, other: &Self) -> bool {
        self.at.distance(other.at) < SAME_PLACE
    }

    pub fn is_sharp(&self, is_curved: bool) -> bool {
        self.corner.map_or(!is_curved, |corner| corner == Corner::Sharp)
    }
}

/// The points without those that lie on the one before.
pub(super) fn distinct(points: &[Point], is_closed: bool) -> Vec<Point> {
    let mut points = points.to_vec();
    points.dedup_by(|next, last| next.is_at(last));
    if is_closed && points.len() > 1 && points[0].is_at(&points[points.len() - 1]) {
        points.pop();
    }
    points
}

/// Gives a rank to each point that has none, or one that is out of order. The others keep theirs, if there is room.
pub fn rank_points(points: &mut [Point]) {
    let mut last = 0.0;
    let mut start = 0;
    while start < points.len() {
        let next = (start..points.len()).find(|index| points[*index].rank > last);
        let unranked = start..next.unwrap_or(points.len());
        let step = next.map_or(1.0, |next| (points[next].rank - last) / (unranked.len() + 1) as f64);
        if step < SMALLEST_GAP && !unranked.is_empty() {
            for (rank, point) in (1..).zip(points) {
                point.rank = f64::from(rank);
            }
            return;
        }
        let first = if next.is_some() { last } else { f64::floor(last) };
        for (count, point) in (1..).zip(&mut points[unranked.clone()]) {
            point.rank = ((first + step * f64::from(count)) * 1e6).round() / 1e6;
        }
        last = next.map_or(last, |next| points[next].rank);
        start = unranked.end + 1;
    }
}

/// New points with the ranks of the old ones that they stand for: those at the same places, and between two such, as
/// many as there were.
pub fn with_ranks_of(mut new: Vec<Point>, old: &[Point]) -> Vec<Point> {
    let mut pairs = Vec::new();
    let mut next_old = 0;
    if new.len() != old.len() {
        for (index, point) in new.iter().enumerate() {
            if let Some(found) = (next_old..old.len()).find(|own| old[*own].is_at(point)) {
                pairs.push((index, found));
                next_old = found + 1;
            }
        }
    }
    let mut from_new = 0;
    let mut from_old = 0;
    for (to_new, to_old) in pairs.into_iter().chain([(new.len(), old.len())]) {
        for (own, theirs) in (from_new..to_new).zip(from_old..to_old).chain([(to_new, to_old)]) {
            if let (Some(own), Some(theirs)) = (new.get_mut(own), old.get(theirs)) {
                own.rank = theirs.rank;
            }
        }
        from_new = to_new + 1;
        from_old = to_old + 1;
    }
    new
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranks_after(ranks: &[f64]) -> Vec<f64> {
        let mut points: Vec<_> = ranks.iter().map(|&rank| Point { rank, ..Point::default() }).collect();
        rank_points(&mut points);
        points.iter().map(|point| point.rank).collect()
    }

    #[test]
    fn a_new_point_takes_a_rank_between_its_neighbours() {
        assert_eq!(ranks_after(&[0.0, 1.0, 0.0, 2.5, 0.0, 0.0]), [0.5, 1.0, 1.75, 2.5, 3.0, 4.0]);
        assert_eq!(ranks_after(&[1.0, 0.0, 1.0001]), [1.0, 2.0, 3.0]);
    }

    #[test]
    fn points_that_stay_keep_their_ranks() {
        let at = |x: f64| Point::from(DVec2::new(x, 0.0));
        let old: Vec<_> = [0.0, 10.0, 20.0].into_iter().map(|x| Point { rank: 1.0 + x / 10.0, ..at(x) }).collect();
        let ranks = |places: &[f64]| {
            Vec::from_iter(with_ranks_of(places.iter().copied().map(at).collect(), &old).iter().map(|point| point.rank))
        };
        assert_eq!(ranks(&[0.0, 5.0, 10.0, 21.0]), [1.0, 0.0, 2.0, 3.0]);
        assert_eq!(ranks(&[0.0, 20.0]), [1.0, 3.0]);
        assert_eq!(ranks(&[10.0, 11.0, 12.0]), [1.0, 2.0, 3.0]);
    }
}
