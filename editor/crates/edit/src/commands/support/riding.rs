//! Lifting what rests on objects that have risen or sunk with the ground.

use engine_map::Object;
use foldhash::HashSet;

use super::bodies::Bodies;
use crate::commands::survey::STANDING;

/// How far each supported unit among `candidates` rises, with all that it is joined to. `rise_of` knows the units
/// that stand, and that the ground has moved.
///
/// What is joined stays rigid, and lies on the highest of the things that it rests on.
pub fn riders<'a>(
    bodies: &Bodies<'a>,
    candidates: impl IntoIterator<Item = Object<'a>>,
    rise_of: impl Fn(Object<'_>) -> Option<f64>,
) -> Vec<(Object<'a>, f64)> {
    let stands = |unit: Object<'a>| rise_of(unit).is_some() || bodies.stands(unit);
    let mut seen = HashSet::default();
    let mut riders = Vec::new();
    for candidate in candidates {
        if stands(candidate) || !seen.insert(candidate.id()) {
            continue;
        }
        let mut joined = vec![candidate];
        let mut under = Vec::new();
        let mut beside = Vec::new();
        let mut next = 0;
        while let Some(&unit) = joined.get(next) {
            next += 1;
            for neighbour in bodies.neighbours(unit) {
                if stands(neighbour) {
                    let is_under = bodies.bounds_of(neighbour).max.y <= bodies.bounds_of(unit).min.y + STANDING;
                    let rise = rise_of(neighbour).unwrap_or(0.0);
                    if is_under { under.push(rise) } else { beside.push(rise) }
                } else if seen.insert(neighbour.id()) {
                    joined.push(neighbour);
                }
            }
        }
        // A tree that brushes a roof does not lift it off its walls.
        let supports = if under.is_empty() { beside } else { under };
        if let Some(rise) = supports.into_iter().reduce(f64::max).filter(|rise| *rise != 0.0) {
            riders.extend(joined.into_iter().map(|unit| (unit, rise)));
        }
    }
    riders
}
