//! Measures, offsets and smooths lines of points in X and Z.

use glam::DVec2;

use crate::shape::bezier;

/// A place on a line.
pub struct OnLine {
    pub point: DVec2,
    pub direction: DVec2,
}

pub fn length(line: &[DVec2]) -> f64 {
    line.windows(2).map(|ends| ends[0].distance(ends[1])).sum()
}

/// The place at a distance from the start of a line, or else its end. `None` if it has fewer than two points.
pub fn along(line: &[DVec2], mut distance: f64) -> Option<OnLine> {
    let mut segments = line.windows(2).peekable();
    while let Some(ends) = segments.next() {
        let (direction, length) = (ends[1] - ends[0]).normalize_and_length();
        if distance <= length || segments.peek().is_none() {
            return Some(OnLine { point: ends[0] + direction * distance.min(length), direction });
        }
        distance -= length;
    }
    None
}

/// A line that runs beside another at a distance, with mitred corners.
pub fn offset(line: &[DVec2], by: f64) -> Vec<DVec2> {
    let point = |index: usize| {
        let incoming = index.checked_sub(1).map(|previous| line[index] - line[previous]);
        let outgoing = line.get(index + 1).map(|next| next - line[index]);
        let before = incoming.or(outgoing).unwrap_or_default().normalize_or_zero();
        let after = outgoing.or(incoming).unwrap_or_default().normalize_or_zero();
        let mitre = (before + after).normalize_or(before);
        line[index] + mitre.perp() * by / mitre.dot(before).max(0.5)
    };
    (0..line.len()).map(point).collect()
}

/// A Catmull-Rom spline through some points, whose turns are kept from overshooting a short stretch.
pub fn curve_through(points: &[DVec2]) -> Vec<DVec2> {
    const STEPS: u32 = 8;
    let Some(&first) = points.first() else { return Vec::new() };
    let tangent = |index: usize| {
        (points[(index + 1).min(points.len() - 1)] - points[index.saturating_sub(1)]).normalize_or_zero()
    };
    let mut curve = vec![first];
    for index in 1..points.len() {
        let from = points[index - 1];
        let to = points[index];
        let from_handle = from + tangent(index - 1) * from.distance(to) / 3.0;
        let to_handle = to - tangent(index) * from.distance(to) / 3.0;
        for step in 1..=STEPS {
            curve.push(bezier([from, from_handle, to_handle, to], f64::from(step) / f64::from(STEPS)));
        }
    }
    curve
}
