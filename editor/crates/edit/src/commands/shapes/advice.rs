//! What a designer is told about the shapes that an edit has changed.

use std::collections::BTreeSet;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::{EditError, Name, Uid};
use glam::DVec2;

use super::earthwork::{Earthwork, Spill};
use super::edits::{Reshape, SetOptions};
use super::stack::Stack;
use super::topology::ReverseShape;
use crate::commands::edit::{AnyEdit, Outcome, Remedy};
use crate::commands::warning::Warning;
use crate::commands::zone_queries::is_known_type;
use crate::shape::catalogue::{CLEARS, COUNT, GRADE, LEVEL, TYPES};
use crate::shape::{Curve, Kind, Point, Shape, Station, Value};

/// A river whose mouth is on ground that is more than this above its source was drawn the wrong way round.
const UPHILL: f64 = 2.0;

#[derive(Debug, thiserror::Error)]
enum Advice {
    #[error("the lake is dry: the ground at its point is above its level")]
    Dry,
    #[error("the lake spills at {:.0}, {:.0} once it is above {:.2}, and reaches the world's edge as a sea", .0.at.x, .0.at.y, .0.height)]
    Spills(Spill),
    #[error("the river is drawn uphill, so it cuts a gorge {0:.0} deep at its last point")]
    Uphill(f64),
    #[error(
        "near {x:.0}, {z:.0} the road rises {rise:.0} in 100, past its grade of {grade}, to meet its heights and junctions"
    )]
    TooSteep { x: f64, z: f64, rise: f64, grade: f64 },
    #[error("near {:.0}, {:.0} the road dams the water that it crosses", .0.x, .0.y)]
    Dams(DVec2),
    #[error("nothing grows in the area: it is too small, or its rules allow none of its ground")]
    Barren,
    #[error("the area has room for only {0} of its {1} objects: lower its spacing, or make it larger")]
    Crowded(usize, f64),
    #[error("`{0}` is neither a type nor a category, so it clears nothing")]
    ClearsNothing(String),
}

/// Refuses an edit that gives a shape a fault. One that it had already, as from a text editor, stops nothing.
pub fn refuse_new_faults(old: &Stack, new: &Stack, changed: &BTreeSet<Uid>) -> Result<(), EditError> {
    for shape in new.entries.iter().map(|entry| &entry.shape).filter(|shape| changed.contains(&shape.uid)) {
        let known = old.index_of(&shape.uid).map_or(&[][..], |index| &old.entries[index].shape.faults);
        if let Some(fault) = shape.faults.iter().find(|fault| !known.contains(fault)) {
            return Err(EditError::new(format!("the {} {fault}", shape.kind.word())));
        }
        if new.level.map.object(shape.id).and_then(|object| object.relation()).is_some_and(|relation| relation.is_piece)
        {
            return Err(EditError::new(format!(
                "shapes cannot be part of a prefab: bake the {} first",
                shape.kind.word()
            )));
        }
    }
    Ok(())
}

pub(in crate::commands) fn give(
    old: &Stack,
    new: &Stack,
    finished: &Level,
    changed: &BTreeSet<Uid>,
    outcome: &mut Outcome,
) {
    for (index, entry) in new.entries.iter().enumerate().filter(|(_, entry)| changed.contains(&entry.shape.uid)) {
        let shape = &entry.shape;
        let is_as_before = |before: &Shape| before.points == shape.points && before.options == shape.options;
        if old.index_of(&shape.uid).is_some_and(|own| is_as_before(&old.entries[own].shape)) {
            continue;
        }
        outcome.warnings.extend(of_objects(finished, shape).into_iter().map(Warning::new));
        let mut offer = |advice: Advice, button: String, edit| {
            outcome.remedies.push(Remedy { warning: Warning::new(advice), button, edit })
        };
        match new.earthwork(index) {
            Some(Earthwork::Lake(lake)) if lake.pieces.is_empty() => outcome.warnings.push(Warning::new(Advice::Dry)),
            Some(Earthwork::Lake(lake)) if lake.reaches_edge && !entry.is_sea() => {
                if let Some(spill) = new.spill(index) {
                    let level = ((spill.height - 0.05) * 20.0).floor() / 20.0;
                    let lower =
                        SetOptions { targets: vec![shape.id], changes: vec![(&LEVEL, Some(Value::Number(level)))] };
                    offer(Advice::Spills(spill), format!("Lower it to {level}"), AnyEdit::new(lower));
                }
            }
            Some(Earthwork::River(river)) if river.climb > UPHILL => {
                offer(Advice::Uphill(river.climb), "Reverse it".to_owned(), AnyEdit::new(ReverseShape(shape.id)));
            }
            Some(Earthwork::Road(road)) => {
                if let Some(ends) = road.dam {
                    let bridge = Reshape { target: shape.id, points: with_bridge(&road.curve, ends) };
                    offer(
                        Advice::Dams(road.curve.stations[ends[0].midpoint(ends[1])].at),
                        "Make it a bridge".to_owned(),
                        AnyEdit::new(bridge),
                    );
                }
                let grade = shape.options.number(&GRADE);
                let advice = road.too_steep.map(|(at, rise)| Advice::TooSteep { x: at.x, z: at.y, rise, grade });
                outcome.warnings.extend(advice.map(Warning::new));
            }
            Some(Earthwork::Lake(_) | Earthwork::River(_) | Earthwork::Plot(_)) | None => {}
        }
    }
}

/// What a shape has not done that its options ask for.
fn of_objects(level: &Level, shape: &Shape) -> Vec<Advice> {
    let is_known = |word: &String| {
        let mut categories = level
            .project
            .types
            .iter()
            .filter_map(|listed| listed.category.as_deref())
            .chain(CLEARS.default.iter().copied());
        categories.any(|category| same_word(category, word)) || is_known_type(level, &Name::new(word))
    };
    let mut advice: Vec<_> = shape
        .options
        .names(&CLEARS)
        .iter()
        .filter(|word| !is_known(word))
        .cloned()
        .map(Advice::ClearsNothing)
        .collect();
    if shape.kind == Kind::Area && !shape.options.types(&TYPES, level).is_empty() {
        let count = level.map.relations().generated.count(&shape.uid) + shape.omitted.len();
        match shape.options.given_number(&COUNT) {
            Some(wanted) if (count as f64) < wanted => advice.push(Advice::Crowded(count, wanted)),
            None if count == 0 => advice.push(Advice::Barren),
            Some(_) | None => {}
        }
    }
    advice
}

/// The points of a curve, with a bridge from one of its stations to another.
fn with_bridge(curve: &Curve, [from, to]: [usize; 2]) -> Vec<Point> {
    let stations = &curve.stations[..curve.stations.len() - usize::from(curve.is_closed)];
    let point = |(index, station): (usize, &Station)| {
        let own = if station.is_point {
            curve.points[station.stretch]
        } else {
            Point { is_bridge: station.is_bridge, ..station.at.into() }
        };
        (station.is_point || index == from || index == to)
            .then_some(Point { is_bridge: own.is_bridge || (from..to).contains(&index), ..own })
    };
    stations.iter().enumerate().filter_map(point).collect()
}
