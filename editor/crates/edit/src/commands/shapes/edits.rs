//! The edits that make a shape, and change its points, its options and its place in the order.
//!
//! Each changes only the shape's own text. What that generates follows once the edit is planned.

use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::relation::{NAME, UID};
use engine_map::{Change, EditError, Name, Object, ObjectId, Uid, Zone, ZoneId, marked_as_text};
use glam::{DAffine2, DVec2, Vec3Swizzles};

use crate::commands::edit::{Edit, Intention, Planner};
use crate::commands::geometry::around;
use crate::commands::objects::targets::{describe, existing};
use crate::commands::refusal::{check_points, existing_zone, require};
use crate::commands::relations::references::{PropertyChange, of_properties, single};
use crate::commands::rounding::tidy;
use crate::shape::catalogue::{CLOSED, ORDER, SEED, TYPES};
use crate::shape::{self, Kind, MOST_POINTS, OMIT, Point, Shape, ShapeOption, Value, frame_of, rank_points};

/// An option with its new value, or with `None` its default.
pub type OptionChange = (&'static ShapeOption, Option<Value>);

/// The shape that an object is, with that object.
pub(super) fn existing_shape(level: &Level, id: ObjectId) -> Result<(Shape, Object<'_>), EditError> {
    let object = existing(&level.map, &[id])?[0];
    match Shape::read(level, &object) {
        Some(shape) => Ok((shape, object)),
        None if level.is_shape(&object) => {
            Err(EditError::new("this shape has no id yet: see the Problems panel, or `check`"))
        }
        None => Err(EditError::new(format!(
            "this {} is not a road, a river, a lake, an area, a line or a route",
            object.type_name()
        ))),
    }
}

/// The properties that make a shape of some kind have these options. A default is not written.
fn option_properties(level: &Level, kind: Kind, changes: &[OptionChange]) -> Result<Vec<PropertyChange>, EditError> {
    let mut properties = Vec::new();
    for (option, value) in changes {
        let own = kind
            .option(option.key)
            .ok_or_else(|| EditError::new(format!("a {} has no `{}`", kind.word(), option.key)))?;
        if let Some(value) = value {
            own.check_names(value, level).map_err(|rule| EditError::new(format!("`{}` is wrong: {rule}", own.key)))?;
        }
        let values =
            value.as_ref().filter(|value| **value != own.usual()).map(|value| value.written(level.map.decimal_mark()));
        let as_text = |value: String| if Uid::is_one(&value) { marked_as_text(&value) } else { value };
        properties.retain(|(name, _): &PropertyChange| name != own.property);
        properties.push((own.property.to_owned(), values.map(|values| values.into_iter().map(as_text).collect())));
    }
    Ok(properties)
}

/// Ranks the points, and takes a last one that lies on the first to mean that the shape is closed.
fn prepared(kind: Kind, points: &[Point]) -> Result<(Vec<Point>, bool), EditError> {
    check_points(&points.iter().map(|point| point.at).collect::<Vec<_>>())?;
    require(points.len() <= MOST_POINTS, "a shape can have at most 2000 points")?;
    require(kind != Kind::Lake || points.len() == 1, "a lake has just one point")?;
    let mut points = points.to_vec();
    let can_close = kind == Kind::Area || kind.option(CLOSED.key).is_some();
    let closes = can_close && points.len() > 3 && points[0].is_at(&points[points.len() - 1]);
    points.truncate(points.len() - usize::from(closes));
    rank_points(&mut points);
    Ok((points, closes && kind != Kind::Area))
}

/// The properties that give a shape these points, which are ranked. Those that it has already are left as they are written.
pub(super) fn point_properties(object: &Object<'_>, points: &[Point], level: &Level) -> Vec<PropertyChange> {
    let frame = frame_of(object);
    let mark = level.map.decimal_mark();
    let old = Shape::read(level, object).map(|shape| shape.points).unwrap_or_default();
    let mut properties = Vec::new();
    let mut names: Vec<_> =
        object.properties().into_iter().filter_map(|own| Some((Point::rank_in(&own.name)?, own.name))).collect();
    for point in points {
        let name = names
            .iter()
            .position(|(rank, _)| *rank == point.rank)
            .map_or_else(|| point.property(), |index| names.remove(index).1);
        let values = point.written(frame, mark);
        if !old.iter().any(|own| own.rank == point.rank && own.written(frame, mark) == values) {
            properties.push((name, Some(values)));
        }
    }
    properties.extend(names.into_iter().map(|(_, name)| (name, None)));
    properties
}

/// The zone that a shape with these points is listed in, and its origin there: the first of them that is on a zone.
fn home<'a>(
    planner: &Planner<'a>,
    near: &'a Zone,
    points: &[Point],
) -> Result<Option<(&'a Zone, Transform)>, EditError> {
    let on_a_zone = |point: DVec2| {
        let zone = planner.survey.zone_for(near, point);
        planner.survey.footprint(zone)?.contains(point).then_some((zone, point))
    };
    let Some((zone, point)) = points.iter().find_map(|point| on_a_zone(point.at)) else { return Ok(None) };
    let pos = (point - zone.centre().xz()).map(tidy).extend(0.0).xzy();
    let height = planner.survey.height(zone, pos)?.unwrap_or(0.0);
    Ok(Some((zone, Transform::at(pos.with_y(tidy(height))))))
}

/// Drafts a shape with some points, which are ranked, and other properties.
pub(super) fn draft_shape(
    planner: &mut Planner<'_>,
    kind: Kind,
    near: ZoneId,
    points: &[Point],
    mut properties: Vec<PropertyChange>,
) -> Result<ObjectId, EditError> {
    let near = existing_zone(&planner.level.map, near)?;
    // A shape may surround or cross the world with all its points outside.
    let (zone, transform) = home(planner, near, points)?.unwrap_or((near, Transform::IDENTITY));
    let frame = DAffine2::from_translation((zone.centre() + transform.pos).xz());
    let mark = planner.level.map.decimal_mark();
    properties.extend(points.iter().map(|point| (point.property(), Some(point.written(frame, mark)))));
    let ids =
        planner.draft.add(zone.id(), &[(Name::new(kind.word()), Change { properties, ..Change::to(transform) })])?;
    Ok(ids[0])
}

/// The properties of a shape other than its points, to give to another.
pub(super) fn other_properties(object: &Object<'_>) -> Vec<PropertyChange> {
    let properties = object.properties().into_iter().filter(|own| Point::rank_in(&own.name).is_none());
    properties.map(|own| (own.name, Some(own.values))).collect()
}

/// Lists anew each shape that has gone with its zone, while some of its points lie on others.
pub(super) fn keep_shapes_of_removed_zones(planner: &mut Planner<'_>, before: &Level) -> Result<(), EditError> {
    let map = &planner.level.map;
    if map.zones().len() >= before.map.zones().len() {
        return Ok(());
    }
    for object in shape::objects(before).filter(|object| map.zone(object.zone().id()).is_none()) {
        let Some(shape) = Shape::read(before, &object).filter(|shape| map.holder(&shape.uid).is_none()) else {
            continue;
        };
        let location = before.map.location_of(shape.zone).map(|location| location.zones()).unwrap_or_default();
        let Some(near) = before.map.zones()[location].iter().find_map(|zone| map.zone(zone.id())) else { continue };
        if home(planner, near, &shape.points)?.is_some() {
            draft_shape(planner, shape.kind, near.id(), &shape.points, other_properties(&object))?;
        }
    }
    Ok(())
}

#[derive(Clone, Debug, PartialEq)]
pub struct AddShape {
    pub kind: Kind,
    /// The zone that it began in, which decides the location where several lie in the same place.
    pub zone: ZoneId,
    pub points: Vec<Point>,
    pub options: Vec<OptionChange>,
    pub uid: Option<Uid>,
    pub name: Option<String>,
}

impl Edit for AddShape {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let word = self.kind.word();
        let is_built_in = level.map.is_built_in(&level.project, &Name::new(word));
        require(
            is_built_in,
            &format!("`{word}` is a type with a model here: rename that type, so that shapes can have the name"),
        )?;
        let (points, closes) = prepared(self.kind, &self.points)?;
        let mut options = self.options.clone();
        options.extend(closes.then_some((&CLOSED, Some(Value::Flag(true)))));
        options.extend((self.kind == Kind::Area).then(|| (&SEED, Some(Value::Number(self.free_seed(level))))));

        let mut properties =
            vec![single(UID, Some(planner.ids.wanted_or_fresh(self.uid.as_ref())?)), single(NAME, self.name.as_ref())];
        properties.extend(option_properties(level, self.kind, &options)?);
        planner.outcome.added = vec![draft_shape(planner, self.kind, self.zone, &points, properties)?];
        Ok(format!("Add {} {word}", if self.kind == Kind::Area { "an" } else { "a" }))
    }

    fn activity(&self) -> String {
        format!("Laying the {}", self.kind.word())
    }

    fn places_objects(&self) -> bool {
        true
    }
}

impl AddShape {
    /// The seed that was asked for, or the next that no overlapping area has. Two with one seed want the same spots.
    fn free_seed(&self, level: &Level) -> f64 {
        let bounds = |points: &[Point]| around(points.iter().map(|point| point.at), 0.0);
        let mut areas = shape::in_order(level);
        areas.retain(|other| other.kind == Kind::Area && !other.options.types(&TYPES, level).is_empty());
        areas.retain(|other| bounds(&other.points).overlaps(&bounds(&self.points)));
        let asked =
            self.options.iter().rev().find(|(option, _)| option.key == SEED.key).and_then(|(_, value)| value.clone());
        let mut seed = if let Value::Number(seed) = asked.unwrap_or(SEED.usual()) { seed } else { 0.0 };
        while areas.iter().any(|other| other.options.number(&SEED) == seed) {
            seed += 1.0;
        }
        seed
    }
}

/// Gives a shape other points. One that has the rank of an old point stands for that.
#[derive(Clone, Debug, PartialEq)]
pub struct Reshape {
    pub target: ObjectId,
    pub points: Vec<Point>,
}

impl Edit for Reshape {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let (shape, object) = existing_shape(level, self.target)?;
        let (points, closes) = prepared(shape.kind, &self.points)?;
        let mut properties = point_properties(&object, &points, level);
        properties.extend(closes.then(|| single(CLOSED.property, Some(true))));
        planner.draft.change([(self.target, of_properties(properties))])?;
        Ok(format!("Reshape {}", describe(&level.map, &[self.target])))
    }

    fn activity(&self) -> String {
        "Reshaping".to_owned()
    }

    fn targets(&self) -> Vec<ObjectId> {
        vec![self.target]
    }
}

/// Reshapes several shapes at once, as dragging a junction does. It is named after the first.
#[derive(Clone, Debug, PartialEq)]
pub struct ReshapeTogether(pub Vec<Reshape>);

impl Edit for ReshapeTogether {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let labels: Vec<_> = self.0.iter().map(|reshape| reshape.plan(planner)).collect::<Result<_, _>>()?;
        Ok(labels.into_iter().next().unwrap_or_default())
    }

    fn activity(&self) -> String {
        "Reshaping".to_owned()
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.0.iter().map(|reshape| reshape.target).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SetOptions {
    pub targets: Vec<ObjectId>,
    pub changes: Vec<OptionChange>,
}

impl Edit for SetOptions {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        for &target in &self.targets {
            let (shape, _) = existing_shape(level, target)?;
            planner.draft.change([(target, of_properties(option_properties(level, shape.kind, &self.changes)?))])?;
        }
        let what = if let [(only, _)] = self.changes[..] { only.property } else { "the options" };
        Ok(format!("Set {what} of {}", describe(&level.map, &self.targets)))
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.targets.clone()
    }
}

/// Has a shape apply just before another, or just after it.
#[derive(Clone, Debug, PartialEq)]
pub struct ReorderShapes {
    pub target: ObjectId,
    pub other: ObjectId,
    pub goes_after: bool,
}

impl Edit for ReorderShapes {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let [(own, _), (other, _)] = [existing_shape(level, self.target)?, existing_shape(level, self.other)?];
        require(
            own.changes_ground() == other.changes_ground(),
            "shapes that change the ground always apply before the others",
        )?;
        let mut shapes = shape::in_order(level);
        shapes.retain(|shape| shape.changes_ground() == own.changes_ground() && shape.id != own.id);
        let place = shapes
            .iter()
            .position(|shape| shape.id == other.id)
            .map_or(0, |place| place + usize::from(self.goes_after));
        let order = |index: Option<usize>| Some(shapes.get(index?)?.options.number(&ORDER));
        let mut orders = Vec::new();
        match [order(place.checked_sub(1)), order(Some(place))] {
            [None, None] => {}
            [None, Some(next)] => orders.push((own.id, next - 1.0)),
            [Some(previous), Some(next)] if next - previous > 0.01 => orders.push((own.id, previous.midpoint(next))),
            [Some(previous), _] => {
                // Its neighbours leave no room between them, so all that follow move up.
                orders.push((own.id, previous + 1.0));
                orders.extend(shapes[place..].iter().map(|shape| (shape.id, shape.options.number(&ORDER) + 2.0)));
            }
        }
        for (id, order) in orders {
            let properties = option_properties(level, own.kind, &[(&ORDER, Some(Value::Number(order)))])?;
            planner.draft.change([(id, of_properties(properties))])?;
        }
        Ok(format!("Change the order of {}", describe(&level.map, &[self.target])))
    }
}

/// Has shapes fill again the slots that were emptied by hand. The objects that were moved out of them stay too.
#[derive(Clone, Debug, PartialEq)]
pub struct RestoreOmitted(pub Vec<ObjectId>);

impl Edit for RestoreOmitted {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        for &target in &self.0 {
            existing_shape(planner.level, target)?;
            planner.draft.change([(target, of_properties(vec![single(OMIT, None::<&str>)]))])?;
        }
        Ok(format!("Fill the gaps of {}", describe(&planner.level.map, &self.0)))
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.0.clone()
    }
}

/// Makes all that the shapes generate again, and gives an id to each that has none.
#[derive(Clone, Debug, PartialEq)]
pub struct RemakeShapes;

impl Edit for RemakeShapes {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let nameless = shape::objects(planner.level).filter(|object| object.uid().is_none());
        let changes: Vec<_> =
            nameless.map(|object| (object.id(), of_properties(vec![single(UID, Some(planner.ids.fresh()))]))).collect();
        planner.draft.change(changes)?;
        planner.outcome.intention = Intention::Remake;
        Ok("Bring the shapes up to date".to_owned())
    }

    fn activity(&self) -> String {
        "Laying the shapes".to_owned()
    }

    fn absorb(&mut self, _: &Self) -> bool {
        true
    }
}
