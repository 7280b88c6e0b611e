//! Roads, rivers, lakes, areas, lines and routes, as a map holds them.
//!
//! A **shape** is one object of a built-in type. Each of its [`Point`]s and each of its [`Options`] is a property of its
//! own, so two designers' changes merge one by one. This module only reads and spells those, and makes a [`Curve`] of
//! them. What a shape does to the level is in `commands::shapes`.

pub mod catalogue;
mod curve;
mod kind;
mod option;
mod point;

use std::collections::BTreeSet;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::{is_named_cleared, is_named_shape};
use engine_map::{Name, Object, ObjectId, Uid, ZoneId};

pub(crate) use curve::bezier;
pub use curve::{Curve, Segment, Station};
pub use engine_map::points::frame_of;
pub use kind::Kind;
pub(crate) use option::split_weight;
pub use option::{BadOption, OptionKind, Options, ShapeOption, Value};
pub use point::{Corner, Point, rank_points, with_ranks_of};

use catalogue::{CLOSED, CURVED, WIDTH};

/// The slots that a shape leaves empty, since their objects were moved, edited or deleted by hand.
pub const OMIT: &str = "Omit";
/// An object that has this is where a designer wants it. No shape clears it, or makes room for it.
pub const KEPT: &str = "Kept";
/// The type that a `cleared` object had, and gets back.
pub const WAS: &str = "Was";

pub const MOST_POINTS: usize = 2000;
const LONGEST: f64 = 100_000.0;

#[derive(Clone, Debug)]
pub struct Shape {
    pub id: ObjectId,
    pub uid: Uid,
    pub zone: ZoneId,
    pub kind: Kind,
    pub layer: Option<Name>,
    /// In the world, and in order.
    pub points: Vec<Point>,
    pub options: Options,
    pub omitted: BTreeSet<String>,
    /// What is wrong with it. An option that is wrong counts as its default, and a point that is wrong is left out.
    pub faults: Vec<Fault>,
}

/// Something wrong with a shape. Its message goes on from the shape's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub property: Option<String>,
    pub message: String,
}

impl Fault {
    pub fn of_whole(message: impl Into<String>) -> Self {
        Self { property: None, message: message.into() }
    }

    fn of_property(property: &str, rule: impl std::fmt::Display) -> Self {
        Self { property: Some(property.to_owned()), message: format!("has a wrong {property}: {rule}") }
    }
}

/// The objects of a level that are shapes, in file order.
pub fn objects(level: &Level) -> impl Iterator<Item = Object<'_>> {
    let zones = level.map.zones().iter().filter(|zone| zone.has_shape_types());
    zones.flat_map(|zone| zone.objects_of_types(is_named_shape)).filter(|object| level.is_shape(object))
}

/// The shapes of a level, in the order in which they apply.
pub fn in_order(level: &Level) -> Vec<Shape> {
    let mut seen = BTreeSet::new();
    let mut shapes: Vec<_> = objects(level).filter_map(|object| Shape::read(level, &object)).collect();
    shapes.retain(|shape| seen.insert(shape.uid.clone()));
    shapes.sort_by(Shape::compare_order);
    shapes
}

/// Whether a property of a shape of some kind is one of its points or options, or its list of empty slots.
pub fn is_own_property(kind: Kind, property: &str) -> bool {
    Point::rank_in(property).is_some() || same_word(property, OMIT) || kind.option_of_property(property).is_some()
}

/// The slots that a shape's object says are left empty.
pub fn omitted_by(object: &Object<'_>) -> BTreeSet<String> {
    object.property(OMIT).into_iter().flatten().filter(|slot| !slot.is_empty()).collect()
}

/// The type that an object had before a shape cleared it. `None` unless one has.
pub fn cleared_type(object: &Object<'_>) -> Option<Name> {
    if !is_named_cleared(object.type_name()) {
        return None;
    }
    Some(Name::new(object.property(WAS)?.first()?))
}

impl Shape {
    /// `None` unless the object is a shape, and has an id.
    pub fn read(level: &Level, object: &Object<'_>) -> Option<Self> {
        let kind = Kind::named(object.type_name()).filter(|_| level.is_shape(object))?;
        let mut shape = Self {
            id: object.id(),
            uid: object.uid()?.clone(),
            zone: object.zone().id(),
            kind,
            layer: object.layer().cloned(),
            points: Vec::new(),
            options: Options::usual(kind.options()),
            omitted: BTreeSet::new(),
            faults: Vec::new(),
        };
        let frame = frame_of(object);
        for property in object.properties() {
            let name = &property.name;
            let values = &property.values;
            if let Some(rank) = Point::rank_in(name) {
                match Point::read(rank, values, frame) {
                    Ok(point) => shape.points.push(point),
                    Err(rule) => shape.faults.push(Fault::of_property(name, rule)),
                }
            } else if same_word(name, OMIT) {
                shape.omitted = values.iter().filter(|slot| !slot.is_empty()).cloned().collect();
            } else if let Some(option) = kind.option_of_property(name) {
                let read = option.read(values).and_then(|value| option.check_names(&value, level).map(|()| value));
                match read {
                    Ok(value) => shape.options.set(option, value),
                    Err(rule) => shape.faults.push(Fault::of_property(name, rule)),
                }
            }
        }
        shape.points.sort_by(|left, right| left.rank.total_cmp(&right.rank));
        shape.check_points();
        Some(shape)
    }

    /// Notes a fault if its points make no shape, and then forgets them, so that it does nothing.
    fn check_points(&mut self) {
        let length: f64 = self.points.windows(2).map(|ends| ends[0].at.distance(ends[1].at)).sum();
        let fewest = self.kind.fewest_points();
        let fault = if point::distinct(&self.points, self.is_closed()).len() < fewest {
            if fewest == 1 { "needs a point".to_owned() } else { format!("needs {fewest} points in different places") }
        } else if self.points.len() > MOST_POINTS {
            format!("has more than the limit of {MOST_POINTS} points")
        } else if length > LONGEST {
            "is longer than the limit of 100,000".to_owned()
        } else {
            return;
        };
        self.faults.push(Fault::of_whole(fault));
        self.points.clear();
    }

    pub fn is_closed(&self) -> bool {
        self.kind == Kind::Area || (self.options.flag(&CLOSED) && self.points.len() > 2)
    }

    pub fn curve(&self) -> Curve {
        Curve::through(&self.points, self.is_closed(), self.options.flag(&CURVED), self.options.number(&WIDTH))
    }

    /// Whether it changes heights or paint, or holds water.
    pub fn changes_ground(&self) -> bool {
        match self.kind {
            Kind::Road | Kind::River | Kind::Lake => true,
            Kind::Area => self.options.flag(&catalogue::FLATTEN) || self.options.name(&catalogue::TEXTURE).is_some(),
            Kind::Line | Kind::Route => false,
        }
    }

    /// Those that change the ground come first. Where `Order` leaves it open, water comes before the roads that cross
    /// it, and a main road or river before those that join it. So the order never depends on when a shape was made.
    fn compare_order(&self, other: &Self) -> std::cmp::Ordering {
        let number = |option| [self, other].map(|shape| shape.options.number(option));
        let [own_order, other_order] = number(&catalogue::ORDER);
        let [own_width, other_width] = number(&WIDTH);
        (other.changes_ground().cmp(&self.changes_ground()))
            .then(own_order.total_cmp(&other_order))
            .then(self.kind.cmp(&other.kind))
            .then(other_width.total_cmp(&own_width))
            .then(self.uid.cmp(&other.uid))
    }
}
