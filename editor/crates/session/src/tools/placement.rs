//! What can be placed, and where and how large it lands.

use std::sync::Arc;

use editor_edit::commands::{Command, Fragment, Landing, NewObject, Survey, tidy};
use engine_assets::LoadMode;
use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Batch, Instance, ModelState, Placed, Shape};
use engine_level::terrain::UnknownGround;
use engine_map::{Change, Declaration, Name, ObjectId, Zone, ZoneId};
use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3Swizzles};

use super::input::ToolContext;
use super::options::ToolOptions;

/// What a click places.
#[derive(Clone, Debug, PartialEq)]
pub enum Placeable {
    Type(Declaration),
    Prefab(String, Arc<Fragment>),
}

impl Placeable {
    pub fn name(&self) -> &str {
        match self {
            Self::Type(model) => model.name.as_str(),
            Self::Prefab(name, _) => name,
        }
    }

    /// The command that places this. `None` if the zone is gone.
    pub fn command(&self, level: &Level, options: &ToolOptions, placement: Placement) -> Option<Command> {
        let Placement { zone, landing } = placement;
        Some(match self {
            Self::Type(model) => Command::Add(Box::new(NewObject {
                zone,
                type_name: model.name.clone(),
                values: Change::to(transform(level, options, model, level.map.zone(zone)?, landing)),
                model: Some(model.clone()),
            })),
            Self::Prefab(_, fragment) => Command::Paste { fragment: fragment.clone(), zone, landing: Some(landing) },
        })
    }

    /// What [`Placeable::command`] would place, to draw under the pointer.
    pub fn ghost(&self, level: &Level, options: &ToolOptions, placement: Placement) -> Option<Placed> {
        let Placement { zone, landing } = placement;
        let zone = level.map.zone(zone)?;
        let mut shapes = Vec::new();
        let transforms = match self {
            Self::Type(model) => {
                shapes.push(shape_in(level, zone, &model.name, Some(model)));
                vec![transform(level, options, model, zone, landing)]
            }
            Self::Prefab(_, fragment) => {
                for object in fragment.objects().iter() {
                    shapes.push(shape_in(level, zone, object.type_name(), fragment.model_of(level, object)));
                }
                fragment.layout(&Survey::new(level), zone, Some(landing)).ok()?
            }
        };
        let mut instances = Vec::new();
        for (shape, transform) in (0..).zip(transforms) {
            let matrix = transform.matrix(level.project.rotation_order).as_affine3();
            instances.push(Instance { matrix, shape, phase: 0 });
        }
        let batch = Batch::new(shapes, instances);
        Some(Placed { batch: Arc::new(batch), matrix: DAffine3::from_translation(zone.centre()) })
    }
}

/// The shape that a type has in a zone: as the map declares it, else as `own` does, else as the project lists it.
fn shape_in(level: &Level, zone: &Zone, name: &Name, own: Option<&Declaration>) -> Shape {
    let listed = || level.project.object_type(name).map(|object_type| &object_type.declaration);
    match level.map.declaration(zone.id(), name).or(own).or_else(listed) {
        Some(model) => Shape::of(level, model, LoadMode::Background),
        None => Shape::missing(),
    }
}

/// Where in a zone something is to be placed.
#[derive(Clone, Copy)]
pub struct Placement {
    pub zone: ZoneId,
    pub landing: Landing,
}

impl Placement {
    /// The place under a point of the viewport. An origin goes there, not the bottom of a box: a tree's roots belong
    /// under the ground.
    pub fn under(context: &ToolContext<'_>, at: DVec2, inverts_snapping: bool) -> Option<Self> {
        let level = context.document.level();
        let hit = if context.options.place_on_objects {
            context
                .document
                .scene()
                .pick_among(&context.projection.ray(at), context.time, |id| has_its_model(level, id))?
        } else {
            context.ground_at(at)?
        };
        let grid = context.options.snapping(inverts_snapping).grid;
        let snapped = hit.point.xz().map(|value| grid.nearest(value).unwrap_or(value));
        let survey = Survey::new(level);
        let zone = survey.zone_for(level.map.zone(hit.zone)?, snapped);
        let mut pos = (snapped.extend(hit.point.y).xzy() - zone.centre()).map(tidy);
        let follows_ground = hit.object.is_none();
        if follows_ground
            && snapped != hit.point.xz()
            && let Ok(Some(height)) = survey.height(zone, pos)
        {
            pos.y = tidy(height);
        }
        Some(Self { zone: zone.id(), landing: Landing { pos, follows_ground, yaw: 0.0, scale: 1.0 } })
    }

    /// Refuses a place on the stand-in for unknown ground, whose height means nothing.
    pub fn require_ground(&self, level: &Level) -> Result<(), UnknownGround> {
        if self.landing.follows_ground
            && let Some(zone) = level.map.zone(self.zone)
        {
            Survey::new(level).height(zone, self.landing.pos)?;
        }
        Ok(())
    }
}

/// Whether an object is drawn with its own model. A placeholder box says nothing of its shape, so nothing is placed on it.
fn has_its_model(level: &Level, id: ObjectId) -> bool {
    let Some(object) = level.map.object(id) else { return false };
    let Some(model) = level.map.declaration(object.zone().id(), object.type_name()) else { return false };
    Shape::of(level, model, LoadMode::Background).state == ModelState::Loaded
}

/// The transform of a new object of a type.
fn transform(level: &Level, options: &ToolOptions, model: &Declaration, zone: &Zone, landing: Landing) -> Transform {
    let mut rotate = DVec3::Y * landing.yaw;
    if options.place_along_slope
        && landing.follows_ground
        && let Ok(Some(up)) = Survey::new(level).normal(zone, landing.pos)
    {
        let (axis, radians) = DQuat::from_rotation_arc(DVec3::Y, up).to_axis_angle();
        rotate = level.project.rotation_order.turned(rotate, axis, radians);
    }
    Transform { pos: landing.pos, rotate, scale: usual_scale(level, model, zone, options) * landing.scale }
}

/// The scale for a new object, since models come in all sorts of units.
///
/// It is the type's own scale, or else the one that the zone's objects of that type share.
fn usual_scale(level: &Level, model: &Declaration, zone: &Zone, options: &ToolOptions) -> DVec3 {
    const MOST_LOOKED_AT: usize = 1000;
    if let Some(scale) = level.project.object_type(&model.name).and_then(|listed| listed.scale) {
        return DVec3::splat(scale);
    }
    let objects = zone.objects().take(MOST_LOOKED_AT).filter(|object| *object.type_name() == model.name);
    let scales: Vec<_> = objects.map(|object| object.transform().scale).collect();
    let Some(&first) = scales.first() else { return DVec3::ONE };
    // An object that stands alone may have got its scale by chance.
    let is_shared = scales.iter().all(|scale| *scale == first) && (scales.len() > 1 || !options.random_scale);
    if is_shared && first.min_element() > 0.0 { first } else { DVec3::ONE }
}
