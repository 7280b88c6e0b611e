//! Writes the points and the options of a shape into a draft, for the edits of shapes.

use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Change, EditError, Name, Object, ObjectId, Zone, ZoneId};
use glam::{DAffine2, DVec2, Vec3Swizzles};

use crate::commands::edit::Planner;
use crate::commands::objects::targets::existing_object;
use crate::commands::refusal::{check_points, existing_zone, require};
use crate::commands::relations::references::PropertyChange;
use crate::commands::relations::references::as_text;
use crate::commands::rounding::tidy;
use crate::shape::catalogue::CLOSED;
use crate::shape::{self, Kind, MOST_POINTS, Point, Shape, ShapeOption, Value, frame_of, rank_points};

/// An option with its new value, or with `None` its default.
pub type OptionChange = (&'static ShapeOption, Option<Value>);

/// The shape that an object is, with that object.
pub(super) fn existing_shape(level: &Level, id: ObjectId) -> Result<(Shape, Object<'_>), EditError> {
    let object = existing_object(&level.map, id)?;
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
pub(super) fn option_properties(
    level: &Level,
    kind: Kind,
    changes: &[OptionChange],
) -> Result<Vec<PropertyChange>, EditError> {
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
        properties.retain(|(name, _): &PropertyChange| name != own.property);
        properties.push((own.property.to_owned(), values.map(|values| values.into_iter().map(as_text).collect())));
    }
    Ok(properties)
}

/// Ranks the points, and takes a last one that lies on the first to mean that the shape is closed.
pub(super) fn prepared(kind: Kind, points: &[Point]) -> Result<(Vec<Point>, bool), EditError> {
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
