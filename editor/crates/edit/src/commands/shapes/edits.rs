//! The edits that make a shape, and change its points, its options and its place in the order.
//!
//! Each changes only the shape's own text. What that generates follows once the edit is planned.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::relation::{NAME, UID};
use engine_map::{EditError, Name, ObjectId, Uid, ZoneId};

use super::drafting::{OptionChange, draft_shape, existing_shape, option_properties, point_properties, prepared};
use crate::commands::edit::{Edit, Intention, Planner};
use crate::commands::geometry::around;
use crate::commands::objects::targets::describe;
use crate::commands::refusal::require;
use crate::commands::relations::references::removal;
use crate::commands::relations::references::{of_properties, single};
use crate::shape::catalogue::{CLOSED, ORDER, SEED, TYPES};
use crate::shape::{self, Kind, OMIT, Point, Value};

/// Makes a shape.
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

/// Changes some options of some shapes.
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
            planner.draft.change([(target, of_properties(vec![removal(OMIT)]))])?;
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
